//! What the cloths add to, one after another.

use crate::description::{ModelError, Part};
use crate::discretization::constraints::{PinRotation, Schedule, Support};
use crate::discretization::damage::Breakable;
use crate::discretization::history::HistoryLayout;
use crate::discretization::lifting::Lifter;
use crate::discretization::member::BuiltMember;
use crate::element::{Air, Layout, Node, Nodes, Spring, Terms};
use crate::numerics::math::Vec3;

/// What the cloths add to, one after another.
#[derive(Default)]
pub struct Parts {
    pub nodes: Nodes,
    pub terms: Terms,
    pub vertices: Vec<Vertex>,
    /// Pairs of nodes that an edge or a spring joins, with its length.
    pub links: Vec<([usize; 2], f64)>,
    /// The cubic triangles' slopes, each with the length that its angle is multiplied by.
    pub slopes: Vec<(Node, f64)>,
    pub airs: Vec<Air>,
    pub lifters: Vec<Lifter>,
    pub members: Vec<BuiltMember>,
    pub rotations: Vec<PinRotation>,
    pub history: HistoryLayout,
    pub supports: Vec<HeldNodes>,
    pub handles: Vec<(HeldNodes, Schedule)>,
    pub anchors: Vec<Node>,
    pub springs: Vec<(String, Spring, bool)>,
    pub breakables: Vec<Breakable>,
    pub warnings: Vec<String>,
}

impl Parts {
    /// Refuses a support's `name` that is empty or taken.
    pub fn check_support(&self, name: &str, part: Part) -> Result<(), ModelError> {
        let mut holders = self.supports.iter().chain(self.handles.iter().map(|handle| &handle.0));
        part.require(
            !name.is_empty() && !name.contains(char::is_control) && holders.all(|holder| holder.name != name),
            format!("the name {name:?} is empty, unprintable or taken"),
            "give each pin and handle its own name",
        )
    }
}

pub struct Vertex {
    pub node: usize,
    pub start: Vec3,
    pub velocity: Vec3,
    /// The final displacement along each held axis.
    pub held: [Option<f64>; 3],
    pub mass: f64,
    pub drag: f64,
}

/// A [`Support`], before the unknowns are numbered.
pub struct HeldNodes {
    pub name: String,
    /// Each node that it holds with each of its held axes, in order.
    pub axes: Vec<(Node, usize)>,
}

impl HeldNodes {
    pub fn placed(self, layout: &Layout) -> Support {
        let unknown = |(node, axis)| (layout.unknowns(node).start + axis, axis);
        Support { name: self.name, unknowns: self.axes.into_iter().map(unknown).collect() }
    }
}
