//! Triangle meshes: as given, as a checked surface, and as generated from a shape.

mod clean;
mod refine;
mod shape;
mod solid;
mod surface;
#[cfg(test)]
mod tests;

pub(crate) use shape::MAX_VERTICES;
pub use shape::{Curve, Shape};
pub(crate) use surface::{Edge, Surface, Wing};

use crate::math::{Vec3, is_finite};

/// Vertices in metres and the triangles between them, in the order given.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(crate) positions: Vec<Vec3>,
    pub(crate) triangles: Vec<[usize; 3]>,
    /// The face of the file, counted from one, that each triangle came from.
    pub(crate) faces: Vec<usize>,
    /// The length in metres of the unit that the mesh is written in.
    pub(crate) unit: f64,
}

/// Why a mesh cannot be cloth. Vertices are counted from zero, and faces from one as in a file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum MeshError {
    #[error("the mesh has no vertices")]
    Empty,
    #[error("vertex {vertex} is not at a finite position")]
    NotFinite { vertex: usize },
    #[error("face {face} uses vertex {vertex}, which does not exist")]
    MissingVertex { face: usize, vertex: usize },
    #[error("face {face} has no area: its corners are in line")]
    Sliver { face: usize },
    #[error("faces {faces:?} share one edge, and cloth can have only two at an edge")]
    NonManifold { faces: [usize; 3] },
    #[error("the surface is one-sided, like a Möbius strip, at face {face}")]
    OneSided { face: usize },
    #[error("the shape needs {0}")]
    Shape(&'static str),
}

impl Mesh {
    /// A mesh from positions in metres and triangles of vertex indices.
    pub fn new(positions: Vec<Vec3>, triangles: Vec<[usize; 3]>) -> Result<Self, MeshError> {
        if positions.is_empty() {
            return Err(MeshError::Empty);
        }
        if let Some(vertex) = positions.iter().position(|position| !is_finite(position)) {
            return Err(MeshError::NotFinite { vertex });
        }
        let corners = triangles.as_flattened();
        if let Some(corner) = corners.iter().position(|&vertex| vertex >= positions.len()) {
            return Err(MeshError::MissingVertex { face: corner / 3 + 1, vertex: corners[corner] });
        }
        Ok(Self { faces: (1..=triangles.len()).collect(), positions, triangles, unit: 1.0 })
    }

    /// The vertices, in metres.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// The triangles, as indices of vertices.
    pub fn triangles(&self) -> &[[usize; 3]] {
        &self.triangles
    }
}
