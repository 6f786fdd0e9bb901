//! Triangle meshes: as given, as a checked surface, and as generated from a shape.

mod bisection;
mod clean;
mod count;
pub mod cubic;
mod error;
mod fans;
mod girth;
mod planform;
mod polygon;
mod refine;
mod remesh;
mod sew;
mod shape;
mod shelves;
mod smooth;
mod solid;
mod surface;
#[cfg(test)]
mod tests;
mod threads;
mod triangles;
mod trims;
mod tube;

pub use bisection::{Cell, CubicMesh, Cuts};
pub use count::Count;
pub(crate) use error::MAX_VERTICES;
pub use error::MeshError;
pub use girth::Ring;
pub use planform::{Planform, PlanformError};
pub use polygon::triangulate;
pub use remesh::{Bound, Brief, Mark, Place, Remeshing, Walk};
pub use sew::{Lip, Sewing};
pub(crate) use shape::contour;
pub use shape::{
    Contour, Curve, Drawn, Morph, Outline, Polyline, Shape, Strip, arc, arc_through, at_share, bezier,
    corners_of, divided, length, middle, nearest_share, turn,
};
pub use shelves::shelved;
pub use smooth::{Smooth, flat_swerve, swerves_in};
pub use surface::{Edge, Surface, Wing};
pub(super) use surface::{edge_key, sides_of};
pub use triangles::Mesh;
pub(crate) use triangles::{Bow, FileNotes};
pub use trims::{Rider, Trims};
