//! What is asked of a new mesh.

use crate::geometry::mesh::cubic::Net;
use crate::geometry::mesh::surface::Surface;
use crate::numerics::math::Vec3;

/// What the new mesh must follow.
pub struct Brief<'a> {
    pub surface: &'a Surface,
    /// Each triangle's shape at rest, in which lengths are measured. Triangles must agree on each side that is no line.
    pub rest: &'a [Net<3>],
    /// Each triangle's shape at the start, which is followed more loosely.
    pub start: &'a [Net<3>],
    /// For each edge: zero, or the kind of line that it is part of. Outlines and junctions are kept in any case.
    pub lines: Vec<usize>,
    /// The vertices that must stay.
    pub points: Vec<usize>,
    pub marks: Vec<Mark<'a>>,
    pub edge: f64,
    pub most_triangles: usize,
}

/// A signed distance, which is negative inside.
pub type Bound<'a> = Box<dyn Fn(Vec3) -> f64 + 'a>;

/// A part of the surface that is to be made of whole vertices, edges and triangles.
pub enum Mark<'a> {
    /// Its vertices in order, and whether it has each edge. It has each triangle whose three edges it has.
    Listed { vertices: Vec<usize>, edges: Vec<bool> },
    /// What is inside all the `bounds`, none of which is curved more sharply than by the `radius`.
    Region { bounds: Vec<Bound<'a>>, radius: f64 },
}
