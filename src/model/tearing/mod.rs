//! Where a state is strained past tearing, and the model and state that are left once it has torn.

mod crack;
mod overload;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use overload::Overload;
use overload::Site;

use super::{Assembled, Model, ModelError, Piece, State, build};
use crate::energy::{Node, Spring};
use crate::math::Vec3;

/// The lips of a tear rest this share of the opening apart that the strain of tearing gives an edge.
const KERF: f64 = 0.1;
/// A new tear is opened by this share of that at once, so that contact can tell its lips apart.
const FIRST_OPENING: f64 = 0.05;

/// What has torn of one cloth.
#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Damage {
    /// In turn, each vertex that was split, and the triangles that got the new one.
    pub splits: Vec<(usize, Vec<usize>)>,
    /// The springs, counted as they are made.
    pub broken: BTreeSet<usize>,
}

/// A spring that can break.
pub struct Breakable {
    pub cloth: usize,
    pub index: usize,
    pub spring: Spring,
    pub strain: f64,
}

/// How far the lips of a piece's tears are taken to be cut back, if it tears at `strain`.
pub fn kerf(piece: &Piece, strain: f64) -> f64 {
    let shortest =
        piece.surface.edges.iter().map(|edge| piece.rest_length(edge)).fold(f64::INFINITY, f64::min);
    (KERF * strain.min(1.0) * shortest).min(piece.fabrics[0].thickness)
}

impl Assembled {
    /// This model with more `damage`, and where its nodes came from.
    pub(super) fn damaged(&self, damage: Vec<Damage>) -> Result<(Self, Vec<[Node; 2]>), ModelError> {
        let mut model = build::assemble(self.description.clone(), damage)?;
        let sources = sources(self, &model);
        (model.start, model.reach) = (carried([self, &model], &sources, &self.start), self.reach);
        model.warnings.clone_from(&self.warnings);
        model.contact.world.inherit(&self.contact.world);
        Ok((model, sources))
    }

    /// Whether a sheet may gain vertices.
    pub fn can_split(&self) -> bool {
        self.description
            .cloths
            .iter()
            .zip(&self.pieces)
            .any(|(cloth, piece)| cloth.tear.is_some() && !piece.membrane.is_empty())
    }
}

fn carried([whole, torn]: [&Assembled; 2], sources: &[[Node; 2]], values: &[f64]) -> Vec<f64> {
    let mut carried = vec![0.0; torn.start.len()];
    for &[from, to] in sources {
        carried[torn.potential.layout.unknowns(to)]
            .copy_from_slice(&values[whole.potential.layout.unknowns(from)]);
    }
    carried
}

impl State {
    /// The state once the `overloads` have given way, with no past and nothing in contact, and the nodes on the new lips.
    pub(crate) fn torn(&self, overloads: &[Overload]) -> Result<(Self, Vec<Node>), ModelError> {
        let whole = &*self.model.0;
        let mut damage = whole.damage.clone();
        let mut cracks = vec![Vec::new(); damage.len()];
        for overload in overloads {
            match overload.site {
                Site::Spring(index) => drop(damage[overload.cloth].broken.insert(index)),
                Site::Vertex(vertex, along) => cracks[overload.cloth].push((vertex, along)),
            }
        }
        for ((damage, piece), cracks) in damage.iter_mut().zip(&whole.pieces).zip(&cracks) {
            damage.splits.extend(crack::splits(self, piece, cracks));
        }
        let (model, sources) = whole.damaged(damage)?;
        let [x, velocity, reaction] = [&self.x, &self.velocity, &self.reaction]
            .map(|values| carried([whole, &model], &sources, values));
        let mut torn = Self {
            x,
            velocity,
            reaction,
            air: Default::default(),
            damping: Vec::new(),
            model: Model(Arc::new(model)),
            ..self.clone()
        };
        (torn.bearing.holds, torn.bearing.gradient) = Default::default();
        torn.hold(self.grips.iter().map(Option::is_some));
        let lips = (0..whole.pieces.len())
            .flat_map(|cloth| torn.open(cloth, whole.damage[cloth].splits.len()))
            .collect();
        Ok((torn, lips))
    }

    /// Moves each lip of a cloth's splits after the first `known` a little into its own triangles, and returns them.
    fn open(&mut self, cloth: usize, known: usize) -> Vec<Node> {
        let (model, layout) = (&*self.model.0, &self.model.0.potential.layout);
        let (piece, splits) = (&model.pieces[cloth], &model.damage[cloth].splits[known..]);
        let new = piece.nodes.len() - splits.len()..piece.nodes.len();
        let lips: BTreeSet<_> = splits.iter().map(|split| split.0).chain(new).collect();
        let positions: Vec<Vec3> = piece.nodes.clone().map(|node| layout.point(&self.x, node)).collect();
        let inward = piece.surface.inward(&positions);
        let opening = FIRST_OPENING * kerf(piece, model.description.cloths[cloth].tear.unwrap_or(0.0));
        for &lip in &lips {
            for (unknown, inward) in layout.unknowns(piece.node(lip)).zip(&inward[lip]) {
                self.x[unknown] += opening * inward * f64::from(self.space.free[unknown]);
            }
        }
        lips.into_iter().map(|lip| piece.node(lip)).collect()
    }
}

/// Each point of the `torn` model, after the one of the `whole` that it came from. If no vertex was split, the
/// elements' own unknowns are there too.
fn sources(whole: &Assembled, torn: &Assembled) -> Vec<[Node; 2]> {
    if whole.pieces.iter().zip(&torn.pieces).all(|(before, after)| before.nodes == after.nodes)
        && whole.start.len() == torn.start.len()
    {
        return whole.potential.layout.nodes().map(|node| [node; 2]).collect();
    }
    let mut sources: Vec<_> =
        whole.anchors.iter().zip(&torn.anchors).map(|(&from, &to)| [from, to]).collect();
    for (cloth, (before, after)) in whole.pieces.iter().zip(&torn.pieces).enumerate() {
        let mut nodes: Vec<_> = before.nodes.clone().collect();
        for (vertex, _) in &torn.damage[cloth].splits[whole.damage[cloth].splits.len()..] {
            nodes.push(nodes[*vertex]);
        }
        sources.extend(nodes.into_iter().zip(after.nodes.clone()).map(<[Node; 2]>::from));
    }
    sources
}
