//! Why a mesh cannot be cloth.

/// Why a mesh cannot be cloth. Vertices are counted from zero, and faces from one as in a file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum MeshError {
    #[error("the mesh has no vertices")]
    Empty,
    #[error("vertex {vertex} is not at a finite position")]
    #[non_exhaustive]
    NotFinite { vertex: usize },
    #[error("face {face} uses vertex {vertex}, which does not exist")]
    #[non_exhaustive]
    MissingVertex { face: usize, vertex: usize },
    #[error("face {face} has no area: its corners are in line")]
    #[non_exhaustive]
    Sliver { face: usize },
    #[error("face {face} crosses itself")]
    #[non_exhaustive]
    Crossed { face: usize },
    #[error("faces {faces:?} share one edge, and cloth that tears can have only two at an edge")]
    #[non_exhaustive]
    NonManifold { faces: [usize; 3] },
    #[error("the surface is one-sided, like a Möbius strip, at face {face}")]
    #[non_exhaustive]
    OneSided { face: usize },
    #[error("the shape needs {0}")]
    #[non_exhaustive]
    Shape(&'static str),
    #[error("the outline cannot be used: {0}")]
    #[non_exhaustive]
    Outline(String),
}

/// The most vertices that a generated mesh may have.
pub(crate) const MAX_VERTICES: usize = 4_000_000;

pub const TOO_FINE: MeshError = MeshError::Shape("longer edges: it would have over four million vertices");
