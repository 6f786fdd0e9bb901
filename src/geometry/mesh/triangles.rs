//! A mesh as it is given: vertices, and the triangles between them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::error::MeshError;
use super::surface::{Surface, edge_key, sides_of};
use super::trims::Trims;
use crate::numerics::math::{Vec2, Vec3, extent, is_finite, is_positive, point_key};

/// Few things of cloth are larger (m).
const LARGE: f64 = 20.0;
/// UVs are in millimetres if they leave the edges stretched or shrunk by less than each of these factors, on that share of the area.
const AS_WORN: [(f64, f64); 2] = [(1.35, 0.5), (1.7, 0.8)];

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
    /// The faces of each object, group, material or panel, in order.
    pub(crate) groups: BTreeMap<String, Vec<usize>>,
    /// What rides on it. That has vertices among its own, but none of its triangles.
    pub(crate) trims: Option<Arc<Trims>>,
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
            groups: BTreeMap::new(),
            trims: None,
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
            groups: BTreeMap::new(),
            trims: None,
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
        let triangles = Vec::from_iter(kept.iter().map(|&triangle| self.triangles[triangle]));
        for notes in self.notes.iter_mut() {
            notes.crossed.retain(|&face| is_kept(face));
            notes.idle.extend(self.triangles.as_flattened());
            triangles.as_flattened().iter().for_each(|vertex| _ = notes.idle.remove(vertex));
            notes.lines.retain(|ends| !ends.iter().any(|end| notes.idle.contains(end)));
        }
        Self {
            triangles,
            faces: kept.iter().map(|&triangle| self.faces[triangle]).collect(),
            uvs: kept.iter().filter_map(|&triangle| self.uvs.get(triangle).copied()).collect(),
            ..self
        }
    }

    /// Each edge once, in order, and whether it is on the boundary.
    pub(super) fn edges(&self) -> Vec<([usize; 2], bool)> {
        let sides = self.triangles.iter().copied().flat_map(sides_of);
        let mut sides = Vec::from_iter(sides.map(edge_key));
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

    /// Whether its UVs are its flat pattern in millimetres, as CLO and Marvelous Designer export them. A texture's are some hundred times smaller,
    /// and a trim may have such UVs or none.
    pub(crate) fn has_uvs_in_millimetres(&self) -> bool {
        let (mut whole, mut within) = (0.0, [0.0; 2]);
        for (corners, uvs) in self.triangles.iter().zip(&self.uvs) {
            let at = corners.map(|vertex| self.positions[vertex]);
            let area = (at[1] - at[0]).cross(&(at[2] - at[0])).norm();
            let strains = [[0, 1], [1, 2], [2, 0]]
                .map(|[a, b]| ((at[a] - at[b]).norm() / (1e-3 * (uvs[a] - uvs[b]).norm())).ln().abs());
            whole += area;
            for (sum, (most, _)) in within.iter_mut().zip(AS_WORN) {
                *sum += area * f64::from(strains.iter().all(|&strain| strain < most.ln()));
            }
        }
        within.into_iter().zip(AS_WORN).all(|(area, (_, share))| area > share * whole)
    }

    /// For each vertex, the first that is in the very same place. Files split vertices along the seams of their UVs.
    pub(crate) fn first_copies(&self) -> Vec<usize> {
        let mut places = HashMap::new();
        let key = |vertex: usize| point_key(self.positions[vertex]);
        (0..self.positions.len()).map(|vertex| *places.entry(key(vertex)).or_insert(vertex)).collect()
    }

    /// With triangles that use only the [first copies](Self::first_copies).
    pub(crate) fn with_copies_joined(&self) -> Self {
        let firsts = self.first_copies();
        Self {
            triangles: self.triangles.iter().map(|corners| corners.map(|vertex| firsts[vertex])).collect(),
            ..self.clone()
        }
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
    /// The edges that are of no face.
    pub lines: Vec<[usize; 2]>,
    /// The vertices whose faces were all left out.
    pub idle: BTreeSet<usize>,
}

impl FileNotes {
    /// All that was left out, in words.
    pub fn left_out(&self) -> impl Iterator<Item = String> {
        let lines = (!self.lines.is_empty())
            .then(|| format!("left out {} loose edges, which are neither faces nor seams", self.lines.len()));
        self.remarks.iter().cloned().chain(lines)
    }

    /// For a mesh that is not cloth.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let crossed = self.crossed.first().map(|first| {
            format!(
                "{} faces cross themselves, and were cut as fans; the first is face {first}",
                self.crossed.len()
            )
        });
        self.left_out().chain(crossed)
    }
}
