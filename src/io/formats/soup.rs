//! A mesh file's vertices and polygons, as they are read, and the mesh that they make.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;

use crate::document::InputError;
use crate::geometry::mesh::{FileNotes, MAX_VERTICES, Mesh, triangulate};
use crate::numerics::math::{Vec2, Vec3, is_finite};

pub const CUT_SHORT: &str = "export the mesh again; the file may be cut short";
const MAX_CORNERS: usize = 1000;
const MAX_TRIANGLES: usize = 4 * MAX_VERTICES;

/// A vertex, and the place of its UV if it has one.
pub type Corner = (usize, Option<usize>);

#[derive(Default)]
pub struct Soup {
    file: String,
    unit: f64,
    positions: Vec<Vec3>,
    /// Each with its line, in a text file.
    faces: Vec<(Vec<Corner>, Option<usize>)>,
    triangles: usize,
    pub uvs: Vec<Vec2>,
    /// The objects, groups and materials that the next faces are in, and the faces of each so far.
    pub labels: Vec<String>,
    groups: BTreeMap<String, Vec<usize>>,
    /// The edges that are of no face.
    pub lines: Vec<[usize; 2]>,
    /// What was left out.
    remarks: Vec<String>,
}

impl Soup {
    pub fn new(file: String, unit: f64) -> Self {
        Self { file, unit, ..Self::default() }
    }

    pub fn error(&self, line: Option<usize>, problem: impl Display, remedy: &str) -> InputError {
        InputError::new(&self.file, line, problem, remedy)
    }

    /// Notes what was done to `count` things, if there are any. The count takes the place of `#`.
    pub fn remark(&mut self, count: usize, text: &str) {
        self.remarks.extend((count > 0).then(|| text.replacen('#', &count.to_string(), 1)));
    }

    pub fn vertices(&self) -> usize {
        self.positions.len()
    }

    /// Refuses a mesh that is past the limits.
    pub fn check_size(&self, vertices: usize, triangles: usize) -> Result<(), InputError> {
        if vertices > MAX_VERTICES || triangles > MAX_TRIANGLES {
            let problem = "has over 4 million vertices or 16 million triangles";
            return Err(self.error(None, problem, "make the mesh coarser"));
        }
        Ok(())
    }

    /// `position` is in the file's unit.
    pub fn add_vertex(&mut self, position: Vec3, line: Option<usize>) -> Result<(), InputError> {
        if !is_finite(&(position * self.unit).map(|value| value * value)) {
            return Err(self.error(
                line,
                format!("vertex {} is not at a finite position", self.vertices()),
                "export the mesh again",
            ));
        }
        self.positions.push(position * self.unit);
        self.check_size(self.vertices(), 0)
    }

    pub fn add_face(&mut self, corners: Vec<Corner>, line: Option<usize>) -> Result<(), InputError> {
        if corners.len() > MAX_CORNERS {
            return Err(self.error(
                line,
                format!("face {} has {} corners", self.faces.len() + 1, corners.len()),
                "cut it into faces of at most 1000",
            ));
        }
        self.triangles += corners.len().saturating_sub(2);
        self.faces.push((corners, line));
        for label in self.labels.iter().filter(|label| !label.is_empty()) {
            let faces = self.groups.entry(label.clone()).or_default();
            faces.extend(Some(self.faces.len()).filter(|face| faces.last() != Some(face)));
        }
        self.check_size(0, self.triangles)
    }

    pub fn into_mesh(mut self) -> Result<Mesh, InputError> {
        if self.positions.is_empty() {
            return Err(self.error(
                None,
                "has no vertices",
                "give an OBJ, PLY, STL or glTF file, with that ending",
            ));
        }
        let (mut triangles, mut faces, mut uvs, mut polygons) =
            (Vec::new(), Vec::new(), Vec::new(), HashMap::new());
        let (mut crossed, count) = (Vec::new(), self.faces.iter().filter(|face| face.0.len() < 3).count());
        self.remark(count, "left out # faces with fewer than three corners");
        for (face, (corners, line)) in (1..).zip(&self.faces).filter(|(_, face)| face.0.len() >= 3) {
            let mut vertices: Vec<_> = corners.iter().map(|corner| corner.0).collect();
            if let Some(missing) = vertices.iter().find(|&&vertex| vertex >= self.vertices()) {
                let problem = format!(
                    "face {face} uses vertex {}, counted from one, but the file has {}",
                    missing.saturating_add(1),
                    self.vertices()
                );
                return Err(self.error(*line, problem, CUT_SHORT));
            }
            let cut = triangulate(&vertices.iter().map(|&vertex| self.positions[vertex]).collect::<Vec<_>>());
            let cut = cut.unwrap_or_else(|| {
                crossed.push(face);
                (2..corners.len()).map(|corner| [0, corner - 1, corner]).collect()
            });
            let mut cut: Vec<_> =
                cut.into_iter().map(|triangle| triangle.map(|corner| corners[corner])).collect();
            // The back of a double-sided polygon must be cut as its front was, to be known for a repeat.
            if vertices.len() > 3 {
                vertices.sort_unstable();
                cut = polygons.entry(vertices).or_insert(cut).clone();
            }
            let uv = |corner: Corner| {
                corner.1.and_then(|place| self.uvs.get(place).copied()).unwrap_or(Vec2::repeat(f64::NAN))
            };
            triangles.extend(cut.iter().map(|triangle| triangle.map(|corner| corner.0)));
            uvs.extend(cut.iter().map(|triangle| triangle.map(uv)));
            faces.resize(triangles.len(), face);
        }
        if !uvs.iter().any(has_uvs) {
            uvs.clear();
        }
        Ok(Mesh {
            bows: Vec::new(),
            positions: self.positions,
            triangles,
            faces,
            uvs,
            cells: None,
            unit: self.unit,
            groups: self.groups,
            trims: None,
            notes: Some(FileNotes {
                remarks: self.remarks,
                crossed,
                lines: self.lines,
                ..FileNotes::default()
            }),
        })
    }
}

pub fn has_uvs(corners: &[Vec2; 3]) -> bool {
    corners.iter().all(|uv| uv.norm().is_finite())
}
