//! Where a state is strained past tearing, and the model and state that are left once it has torn.

mod crack;
mod overload;

pub use overload::Overload;

use std::collections::BTreeSet;
use std::sync::Arc;

use self::overload::Site;
use super::current::State;
use crate::description::ModelError;
use crate::discretization::{Model, kerf};
use crate::element::Node;

/// A new tear is opened by this share of its [`kerf`] at once, so that contact can tell its lips apart.
const FIRST_OPENING: f64 = 0.05;

impl State {
    /// The state once the `overloads` have given way, and the nodes on the new lips.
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
        let (model, map) = whole.damaged(damage)?;
        let mut torn = self.transferred(&Model(Arc::new(model)), &map);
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
        let inward = piece.surface.inward(&self.vertices_of(piece));
        let opening = FIRST_OPENING * kerf(piece, model.setup.cloths[cloth].tear.unwrap_or(0.0));
        for &lip in &lips {
            for (unknown, inward) in layout.unknowns(piece.node(lip)).zip(&inward[lip]) {
                self.x[unknown] += opening * inward * f64::from(self.space.free[unknown]);
            }
        }
        lips.into_iter().map(|lip| piece.node(lip)).collect()
    }
}
