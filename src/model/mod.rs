//! What is simulated: descriptions of cloths, the checked model made from them, and its state.

mod attachments;
mod build;
mod cloth;
mod error;
mod motion;
mod obstacle;
mod state;
#[cfg(test)]
mod tests;
mod wind;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub use attachments::{Drag, Force, Imperfection, Pin, Selection, Spring};
pub use cloth::{Bending, Cloth, Membrane, Rest};
pub use error::ModelError;
pub(crate) use error::{Part, require};
pub use obstacle::Obstacle;
pub use state::State;
pub(crate) use state::{Bearing, Hold, Ledger, Past};
pub use wind::Wind;

use self::motion::{Course, Orbit};
use crate::collision::Placement;
use crate::energy::{self, Air, Contact, Fold, Gauge, Node, Plate, Potential, YarnFrame};
use crate::fabric::Fabric;
use crate::math::{Vec3, add_scaled};
use crate::mesh::{Mesh, Surface};
use crate::newton::Space;

/// Cloths with their supports and loads, checked and ready to solve. It never changes, and clones
/// share it.
#[derive(Clone)]
pub struct Model(pub(crate) Arc<Assembled>);

/// Every vector of numbers here has an entry for each unknown.
pub(crate) struct Assembled {
    pub pieces: Vec<Piece>,
    pub potential: Potential,
    pub contact: Contact,
    /// One for each obstacle.
    pub courses: Vec<Course>,
    pub orbits: Vec<Orbit>,
    /// The plates that have friction, in the order of their sets.
    pub frictional: Vec<Arc<[Plate]>>,
    /// A length that spans the cloths, their moves and the obstacles.
    pub reach: f64,
    pub space: Space,
    pub airs: Vec<Air>,
    pub start: Vec<f64>,
    pub velocity: Vec<f64>,
    /// Each held unknown's displacement by the end of the solve.
    pub travel: Vec<f64>,
    pub mass: Vec<f64>,
    pub drag: Vec<f64>,
    pub has_imperfection: bool,
    pub warnings: Vec<String>,
}

impl Assembled {
    pub fn placements(&self, time: f64) -> Vec<Placement> {
        self.courses.iter().map(|course| course.placement(time)).collect()
    }

    /// When the last obstacle stops.
    pub fn last_keyframe(&self) -> f64 {
        self.courses.iter().map(Course::last_time).fold(0.0, f64::max)
    }

    /// The start, with the held unknowns `progress` of the way through their moves.
    pub fn pinned_at(&self, progress: f64) -> Vec<f64> {
        let mut x = self.start.clone();
        add_scaled(&mut x, progress, &self.travel);
        for orbit in &self.orbits {
            add_scaled(
                &mut x[self.potential.layout.unknowns(orbit.node)],
                1.0,
                orbit.displacement(progress).as_slice(),
            );
        }
        x
    }
}

/// One cloth of a model.
pub(crate) struct Piece {
    pub name: String,
    /// The mesh as it is written out.
    pub mesh: Mesh,
    pub surface: Surface,
    /// The surface's vertex for each vertex of the mesh.
    pub vertex_of: Vec<usize>,
    /// The node of each vertex of the surface.
    pub nodes: Range<Node>,
    pub frames: Vec<YarnFrame>,
    pub fabric: Fabric,
    /// Their points are vertices of the surface.
    pub folds: Vec<Fold>,
    /// One for each triangle, then one for each vertex or none.
    pub membrane: Arc<[energy::Membrane]>,
}

impl Piece {
    pub fn node(&self, vertex: usize) -> Node {
        self.nodes.start + vertex
    }

    pub fn gauge(&self, triangle: usize) -> Gauge {
        Gauge::triangle(
            self.surface.triangles[triangle].map(|vertex| self.node(vertex)),
            &self.frames[triangle],
        )
    }
}

impl Model {
    /// The Earth's gravity in m/s², with y up.
    pub const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

    /// Checks the cloths and assembles them under `gravity` (m/s²).
    pub fn new(cloths: impl IntoIterator<Item = Cloth>, gravity: Vec3) -> Result<Self, ModelError> {
        Self::with_obstacles(cloths, [], gravity)
    }

    /// The same, with obstacles. A start that intersects is refused.
    pub fn with_obstacles(
        cloths: impl IntoIterator<Item = Cloth>,
        obstacles: impl IntoIterator<Item = Obstacle>,
        gravity: Vec3,
    ) -> Result<Self, ModelError> {
        build::assemble(&Vec::from_iter(cloths), &Vec::from_iter(obstacles), gravity)
            .map(|assembled| Self(Arc::new(assembled)))
    }

    /// What was repaired or ignored in the input.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cloths: Vec<_> = self.0.pieces.iter().map(|piece| &piece.name).collect();
        f.debug_struct("Model").field("cloths", &cloths).field("unknowns", &self.0.start.len()).finish()
    }
}
