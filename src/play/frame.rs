//! What the page is sent.

use serde::Serialize;
use serde_json::{Value, json};

use super::dials::Dials;
use super::session::{Sample, Session};
use crate::description::Material;
use crate::discretization::Elements;
use crate::io::animation::{Animation, Packed, shown};
use crate::io::report::page::view;
use crate::numerics::math::Vec3;
use crate::state::{Spot, State};

/// A lattice with more springs shows none.
const MAX_SPRINGS: usize = 50_000;

/// How the playing goes.
#[derive(Clone, Default, Serialize)]
pub struct Status {
    /// Counts the scenes that have been loaded or reset.
    pub stage: usize,
    pub title: String,
    /// The preset's name, or the file's path.
    pub source: String,
    /// What a preset shows, and the control of the page that makes that plain.
    pub lesson: Option<[&'static str; 2]>,
    pub is_paused: bool,
    pub is_preparing: bool,
    /// The simulated seconds in each real one: those asked for, and those of late.
    pub speed: f64,
    pub reached: f64,
    /// Why it has paused, or why a change was refused.
    pub error: Option<String>,
}

/// One moment. It is encoded only if a page asks for it.
#[derive(Clone, Default)]
pub struct Frame {
    pub number: usize,
    pub status: Status,
    pub moment: Option<Moment>,
}

#[derive(Clone)]
pub struct Moment {
    state: State,
    dials: Dials,
    /// As the scene has them.
    first_dials: Dials,
    samples: Vec<Sample>,
    last_pull: Vec<[f64; 2]>,
    hand: Option<[Vec3; 2]>,
}

impl Moment {
    pub fn of(session: &Session) -> Self {
        Self {
            state: session.state().clone(),
            dials: session.dials,
            first_dials: session.first_dials,
            samples: session.samples.iter().copied().collect(),
            last_pull: session.last_pull.clone(),
            hand: session.hand(),
        }
    }

    /// The ends of the lattices' springs that are on, as places among the vertices that are shown.
    fn springs(&self) -> Vec<u32> {
        let (mut first, mut ends) = (0, Vec::new());
        for piece in &self.state.model.0.pieces {
            let springs = if let Elements::Springs(springs) = &piece.elements { &springs.0[..] } else { &[] };
            for (spring, span) in springs {
                let apart = spring.nodes[0].abs_diff(spring.nodes[1]);
                let is_structural = apart == 1 || piece.mesh.cells.is_some_and(|cells| apart == cells[0] + 1);
                let is_diagonal = span.x * span.y != 0.0;
                let is_on = if is_diagonal { self.dials.shear } else { is_structural || self.dials.bending };
                if is_on {
                    ends.extend(spring.nodes.map(|node| (first + node - piece.nodes.start) as u32));
                }
            }
            first +=
                self.state.cloths().nth(piece.index).map_or(0, |cloth| cloth.fine().mesh().positions().len());
        }
        if ends.len() > 2 * MAX_SPRINGS { Vec::new() } else { ends }
    }
}

impl Frame {
    /// With the scenery, unless the page has that of this `stage`.
    pub fn to_json(&self, stage: Option<usize>) -> Value {
        let mut frame = json!({ "number": self.number, "status": self.status });
        let Some(moment @ Moment { state, dials, first_dials, samples, last_pull, hand }) = &self.moment
        else {
            return frame;
        };
        let (animation, model) =
            (Animation::of([(format!("t = {:.2} s", state.time()), state)]), &state.model.0);
        let series =
            (0..4).map(|column| view::packed(&Packed::new(samples.iter().map(|sample| sample[column]))));
        let has_lattice =
            model.setup.cloths.iter().any(|cloth| matches!(cloth.material, Material::Lattice(_)));
        frame["moment"] = json!({
            "shot": view::shot(&animation.shots[0], 0),
            "mesh": view::corners(&animation.meshes[0]),
            "lattice": has_lattice.then(|| view::words(moment.springs().into_iter())),
            "series": Vec::from_iter(series),
            "pull": ([0, 1].map(|column| view::packed(&Packed::new(last_pull.iter().map(|point| point[column]))))),
            "hand": hand,
            "first_dials": first_dials,
            "dials": dials,
            "tears": model.broken_springs() + model.damage.iter().map(|damage| damage.splits.len()).sum::<usize>(),
        });
        if stage != Some(self.status.stage) {
            frame["scenery"] = view::stage(&animation, state);
        }
        frame
    }
}

/// The cloth and the vertex of one of those that a shot keeps. Among cubic triangles it is the nearest that every mesh of the cloth has.
pub fn spot_shown(state: &State, vertex: usize) -> Option<Spot> {
    let mut vertex = *shown(state).1.get(vertex)?;
    for piece in &state.model.0.pieces {
        let count = piece.curved().map_or(piece.vertex_of.len(), |_| piece.nodes.len());
        if vertex >= count {
            vertex -= count;
            continue;
        }
        let Some(curved) = piece.curved() else { return Some((piece.index, piece.vertex_of[vertex])) };
        let apart = |candidate: &usize| {
            (state.place((piece.index, *candidate)) - state.place((piece.index, vertex))).norm()
        };
        return (0..curved.mesh.first.positions.len())
            .min_by(|a, b| apart(a).total_cmp(&apart(b)))
            .map(|candidate| (piece.index, candidate));
    }
    None
}
