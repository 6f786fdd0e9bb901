//! What is simulated: descriptions of cloths, the checked model made from them, and its state.

mod attachments;
mod build;
mod cloth;
mod error;
mod state;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub use attachments::{Drag, Force, Imperfection, Pin, Selection, Spring};
pub use cloth::{Bending, Cloth, Membrane, Rest};
pub use error::ModelError;
pub(crate) use error::Part;
pub use state::State;

use crate::energy::{self, Gauge, Node, Potential, YarnFrame};
use crate::math::Vec3;
use crate::mesh::{Mesh, Surface};
use crate::newton::Space;

/// Cloths with their supports and loads, checked and ready to solve. It never changes, and clones
/// share it.
#[derive(Clone)]
pub struct Model(pub(crate) Arc<Assembled>);

/// Every vector here has an entry for each unknown.
pub(crate) struct Assembled {
    pub pieces: Vec<Piece>,
    pub potential: Potential,
    pub space: Space,
    pub start: Vec<f64>,
    /// Each held unknown's displacement by the end of the solve.
    pub travel: Vec<f64>,
    pub mass: Vec<f64>,
    pub drag: Vec<f64>,
    pub has_imperfection: bool,
    pub warnings: Vec<String>,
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
        build::assemble(&cloths.into_iter().collect::<Vec<_>>(), gravity)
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
