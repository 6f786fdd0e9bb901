//! From a mesh as given to a surface that can be simulated.

use std::collections::{HashMap, HashSet};

use super::error::MeshError;
use super::surface::{Surface, sides_of};
use super::triangles::{FileNotes, Mesh};
use crate::numerics::math::{Groups, Vec3, bounds, extent};

/// An edge shorter than this share of the mesh's extent has no length.
const ZERO_LENGTH: f64 = 1e-9;
/// A triangle lower than this share of its longest edge has no area.
const ZERO_HEIGHT: f64 = 1e-9;
/// Vertices are welded within this share of the extent: mesh files carry about seven digits.
const WELD: f64 = 1e-6;
/// A triangle lower than this share of its longest edge is a needle, and is warned of.
const NEEDLE: f64 = 0.005;

pub struct Cleaned {
    pub surface: Surface,
    /// The surface's vertex for each vertex of the mesh.
    pub vertex_of: Vec<usize>,
    /// What was repaired or is doubtful, in words.
    pub repairs: Vec<String>,
}

impl Mesh {
    /// Collapses edges of no length, drops the faces that vanish or repeat, and makes the winding agree.
    pub(crate) fn clean(&self) -> Result<Cleaned, MeshError> {
        self.clean_with(Groups::new(self.positions.len()))
    }

    /// Whether it needs no repair.
    pub(crate) fn is_sound(&self) -> bool {
        self.clean().is_ok_and(|cleaned| cleaned.repairs.is_empty())
    }

    /// Cleans the mesh, once the vertices that coincide have been joined.
    pub(crate) fn weld(&self) -> Result<Cleaned, MeshError> {
        let (reach, mut groups) =
            ((WELD * extent(&self.positions)).max(f64::MIN_POSITIVE), Groups::new(self.positions.len()));
        let (low, mut cells) = (bounds(&self.positions)[0], HashMap::<_, Vec<usize>>::new());
        for (vertex, at) in self.positions.iter().enumerate() {
            let cell = |offset: Vec3| ((at - low) / (2.0 * reach) + offset).map(|value| value.floor() as i64);
            let around =
                (0..8).map(|corner| cell(Vec3::from_fn(|axis, _| f64::from(corner >> axis & 1) - 0.5)));
            match around
                .filter_map(|cell| cells.get(&cell))
                .flatten()
                .find(|&&other| (self.positions[other] - at).norm() <= reach)
            {
                Some(&other) => groups.join(vertex, other),
                None => cells.entry(cell(Vec3::zeros())).or_default().push(vertex),
            }
        }
        self.clean_with(groups)
    }

    fn clean_with(&self, joined: Groups) -> Result<Cleaned, MeshError> {
        let mut repairs = Vec::from_iter(self.notes.iter().flat_map(FileNotes::left_out));
        if let Some(&face) = self.notes.as_ref().and_then(|notes| notes.crossed.first()) {
            return Err(MeshError::Crossed { face });
        }
        let (vertex_of, has_collapsed) = self.collapse_short_edges(joined);
        let mut positions = Vec::new();
        for (&vertex, &position) in vertex_of.iter().zip(&self.positions) {
            if vertex == positions.len() {
                positions.push(position);
            }
        }
        if positions.len() < vertex_of.len() {
            repairs.push(format!(
                "{}, leaving {} distinct vertices of {}",
                if has_collapsed { "collapsed edges of zero length" } else { "welded what coincides" },
                positions.len(),
                vertex_of.len()
            ));
        }

        let mut seen = HashSet::new();
        let welded = |triangle: usize| self.triangles[triangle].map(|vertex| vertex_of[vertex]);
        let is_kept = |&triangle: &usize| {
            let mut corners = welded(triangle);
            corners.sort_unstable();
            corners[0] != corners[1] && corners[1] != corners[2] && seen.insert(corners)
        };
        let kept: Vec<_> = (0..self.triangles.len()).filter(is_kept).collect();
        let (triangles, faces): (Vec<_>, Vec<_>) =
            kept.iter().map(|&triangle| (welded(triangle), self.faces[triangle])).unzip();
        let uvs = kept.iter().filter_map(|&triangle| self.uvs.get(triangle).copied()).collect();
        if triangles.len() < self.triangles.len() {
            repairs.push(format!(
                "left out {} collapsed or repeated triangles",
                self.triangles.len() - triangles.len()
            ));
        }

        let surface = Surface::connect(positions, triangles, faces, uvs);
        repairs.extend(check_shapes(&surface)?);
        let (surface, reversed) = surface.oriented()?;
        if reversed > 0 {
            repairs.push(format!("reversed the winding of {reversed} triangles to match their neighbours"));
        }
        Ok(Cleaned { surface, vertex_of, repairs })
    }

    /// Numbers the distinct vertices in order of first appearance, and tells whether any edge had no length.
    fn collapse_short_edges(&self, mut groups: Groups) -> (Vec<usize>, bool) {
        let shortest = ZERO_LENGTH * extent(&self.positions);
        let mut has_collapsed = false;
        for [from, to] in self.triangles.iter().copied().flat_map(sides_of) {
            if (self.positions[from] - self.positions[to]).norm() <= shortest {
                groups.join(from, to);
                has_collapsed = true;
            }
        }
        (groups.labels(), has_collapsed)
    }
}

impl Surface {
    /// With the winding of most of each piece, and the number of triangles that were turned for that.
    pub(super) fn oriented(mut self) -> Result<(Self, usize), MeshError> {
        let reversed = reversed_triangles(&self)?;
        if reversed.is_empty() {
            return Ok((self, 0));
        }
        for &triangle in &reversed {
            self.triangles[triangle].swap(1, 2);
            self.uvs.get_mut(triangle).into_iter().for_each(|uvs| uvs.swap(1, 2));
        }
        Ok((Self::connect(self.positions, self.triangles, self.faces, self.uvs), reversed.len()))
    }
}

/// Refuses a triangle with no area, and warns of needles, which slow the solver and spoil the stresses.
fn check_shapes(surface: &Surface) -> Result<Option<String>, MeshError> {
    let slenderness = |triangle: usize| {
        let lengths = surface.sides[triangle].map(|edge| surface.along(&surface.edges[edge]).norm_squared());
        2.0 * surface.area(triangle) / lengths.into_iter().fold(0.0, f64::max)
    };
    let needles: Vec<_> =
        (0..surface.triangles.len()).filter(|&triangle| slenderness(triangle) < NEEDLE).collect();
    let Some(&worst) = needles.iter().min_by(|&&a, &&b| slenderness(a).total_cmp(&slenderness(b))) else {
        return Ok(None);
    };
    let face = surface.faces[worst];
    if slenderness(worst) <= ZERO_HEIGHT {
        return Err(MeshError::Sliver { face });
    }
    let place = surface.corners(worst)[0];
    Ok(Some(format!(
        "{} triangles are needles, which slow the solve; the worst is face {face}, at {:.4?}",
        needles.len(),
        place.as_slice()
    )))
}

/// The triangles that are wound against most of their piece.
fn reversed_triangles(surface: &Surface) -> Result<Vec<usize>, MeshError> {
    let mut reversed: Vec<Option<bool>> = vec![None; surface.triangles.len()];
    for seed in 0..reversed.len() {
        let mut pending = if reversed[seed].is_none() { vec![(seed, false)] } else { continue };
        let mut piece = Vec::new();
        while let Some((triangle, flip)) = pending.pop() {
            match reversed[triangle].replace(flip) {
                Some(earlier) if earlier == flip => continue,
                Some(_) => return Err(MeshError::OneSided { face: surface.faces[triangle] }),
                None => piece.push(triangle),
            }
            for edge in surface.sides[triangle].map(|edge| &surface.edges[edge]) {
                let Some(second) = edge.second.filter(|_| !edge.is_junction()) else { continue };
                // Triangles that agree run along their common edge in opposite directions.
                let disagree = surface.triangles[second.triangle][(second.corner + 1) % 3] == edge.ends[0];
                pending.push((edge.first.triangle + second.triangle - triangle, flip != disagree));
            }
        }
        if 2 * piece.iter().filter(|&&triangle| reversed[triangle] == Some(true)).count() > piece.len() {
            piece.iter().for_each(|&triangle| reversed[triangle] = reversed[triangle].map(|flip| !flip));
        }
    }
    Ok((0..reversed.len()).filter(|&triangle| reversed[triangle] == Some(true)).collect())
}
