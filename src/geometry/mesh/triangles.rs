//! A mesh as it is given: vertices, and the triangles between them.

use std::collections::BTreeMap;

use super::error::MeshError;
use super::surface::Surface;
use crate::numerics::math::{Vec2, Vec3, extent, is_finite, is_positive};

/// Few things of cloth are larger (m).
const LARGE: f64 = 20.0;

/// Vertices in metres and the triangles between them, in the order given.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(crate) positions: Vec<Vec3>,
    pub(crate) triangles: Vec<[usize; 3]>,
    /// The face of the file, counted from one, that each triangle came from.
    pub(crate) faces: Vec<usize>,
    /// The UVs of each triangle's corners, which are not numbers where a face has none; or nothing.
    pub(crate) uvs: Vec<[Vec2; 3]>,
    /// The cells each way, if it was made as a grid.
    pub(crate) cells: Option<[usize; 2]>,
    /// The length in metres of the unit that the mesh is written in.
    pub(crate) unit: f64,
    /// What its file said, if it is from one.
    pub(crate) notes: Option<FileNotes>,
    /// If it was made from a shape: the edges that stand for curves.
    pub(crate) bows: Vec<Bow>,
}

/// The true course of an edge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bow {
    pub ends: [usize; 2],
    /// A third and two thirds of the way along.
    pub points: [Vec3; 2],
    /// How far those are from the chord, in the UVs.
    pub bulge: [Vec2; 2],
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
        Ok(Self {
            faces: (1..=triangles.len()).collect(),
            bows: Vec::new(),
            positions,
            triangles,
            uvs: Vec::new(),
            cells: None,
            notes: None,
            unit: 1.0,
        })
    }

    /// Gives each triangle's corners their places in a flat pattern, as an OBJ file's UVs do.
    pub fn with_uvs(self, uvs: Vec<[[f64; 2]; 3]>) -> Result<Self, MeshError> {
        if uvs.len() != self.triangles.len() {
            return Err(MeshError::Shape("UVs for each of its triangles"));
        }
        Ok(Self { uvs: uvs.into_iter().map(|corners| corners.map(Vec2::from)).collect(), ..self })
    }

    /// A surface as a mesh with these of its vertices. Of those that repeat, the faces use the first.
    pub(crate) fn of_surface(surface: &Surface, vertex_of: &[usize], unit: f64) -> Self {
        let mut index_of = vec![0; surface.positions.len()];
        vertex_of.iter().enumerate().rev().for_each(|(index, &vertex)| index_of[vertex] = index);
        Self {
            bows: Vec::new(),
            positions: vertex_of.iter().map(|&vertex| surface.positions[vertex]).collect(),
            triangles: surface
                .triangles
                .iter()
                .map(|corners| corners.map(|vertex| index_of[vertex]))
                .collect(),
            faces: surface.faces.clone(),
            uvs: surface.uvs.clone(),
            cells: None,
            notes: None,
            unit,
        }
    }

    /// The same mesh scaled about the origin along each axis, then turned about it, and then moved (m). `turn` is
    /// an axis whose length is the angle (rad).
    pub fn placed(&self, scale: [f64; 3], turn: [f64; 3], shift: [f64; 3]) -> Result<Self, MeshError> {
        if !scale.into_iter().all(is_positive) {
            return Err(MeshError::Shape("a scale above zero"));
        }
        let rotation = nalgebra::Rotation3::new(Vec3::from(turn));
        let mesh = self.mapped(|at| rotation * at.component_mul(&Vec3::from(scale)) + Vec3::from(shift));
        let lost = mesh.positions.iter().position(|position| !is_finite(position));
        lost.map_or(Ok(mesh), |vertex| Err(MeshError::NotFinite { vertex }))
    }

    /// This mesh, with each vertex moved.
    pub(crate) fn mapped(&self, map: impl Fn(Vec3) -> Vec3) -> Self {
        let bows = self.bows.iter().map(|bow| Bow { points: bow.points.map(&map), ..*bow }).collect();
        Self { positions: self.positions.iter().copied().map(&map).collect(), bows, ..self.clone() }
    }

    /// With only the faces that are kept. Its vertices all stay, and keep their numbers.
    pub(crate) fn with_faces(mut self, is_kept: impl Fn(usize) -> bool) -> Self {
        let kept = Vec::from_iter((0..self.faces.len()).filter(|&triangle| is_kept(self.faces[triangle])));
        self.notes.iter_mut().for_each(|notes| notes.crossed.retain(|&face| is_kept(face)));
        Self {
            triangles: kept.iter().map(|&triangle| self.triangles[triangle]).collect(),
            faces: kept.iter().map(|&triangle| self.faces[triangle]).collect(),
            uvs: kept.iter().filter_map(|&triangle| self.uvs.get(triangle).copied()).collect(),
            ..self
        }
    }

    /// Each edge once, in order, and whether it is on the boundary.
    pub(super) fn edges(&self) -> Vec<([usize; 2], bool)> {
        let sides = self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut sides = Vec::from_iter(sides.map(|[a, b]| [a.min(b), a.max(b)]));
        sides.sort_unstable();
        sides.chunk_by(PartialEq::eq).map(|same| (same[0], same.len() == 1)).collect()
    }

    /// A warning if it is of a size that suggests another unit.
    pub(crate) fn doubtful_size(&self) -> Option<String> {
        let size = extent(&self.positions);
        (size > LARGE).then(|| {
            format!(
                "it is {size:.0} m across; if it is in centimetres or millimetres, give that as its `unit`"
            )
        })
    }

    /// The unit normal at each vertex, by area. It is y where there is none.
    pub(crate) fn normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::zeros(); self.positions.len()];
        for corners in &self.triangles {
            let [a, b, c] = corners.map(|vertex| self.positions[vertex]);
            corners.iter().for_each(|&vertex| sums[vertex] += (b - a).cross(&(c - a)));
        }
        sums.iter().map(|sum| sum.try_normalize(0.0).unwrap_or(Vec3::y())).collect()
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

/// What could not be taken from a file as it stood.
#[derive(Clone, Debug, Default)]
pub(crate) struct FileNotes {
    /// What was left out, in words.
    pub remarks: Vec<String>,
    /// The faces that cross themselves. They are cut as fans, which serves an obstacle but not cloth.
    pub crossed: Vec<usize>,
    /// The faces of each object, group and material, in order.
    pub groups: BTreeMap<String, Vec<usize>>,
}

impl FileNotes {
    /// For a mesh that is not cloth.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let crossed = self.crossed.first().map(|first| {
            format!(
                "{} faces cross themselves, and were cut as fans; the first is face {first}",
                self.crossed.len()
            )
        });
        self.remarks.iter().cloned().chain(crossed)
    }
}
