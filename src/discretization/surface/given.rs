//! A cloth's surface as it was given: its mesh cleaned or its panels cut, and its seams closed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::cutting::{Side, cut_panels};
use super::joints::Joints;
use super::laid::Laid;
use super::pattern::Pattern;
use crate::description::{CutCloth, ModelError, Panel, Part, Rest};
use crate::discretization::piece::Seams;
use crate::geometry::mesh::{Mesh, Surface};

/// Selections are made on this. Refining and tearing keep its vertices' numbers.
pub struct Given {
    pub mesh: Mesh,
    pub surface: Surface,
    /// The surface's vertex for each vertex of the mesh.
    pub vertex_of: Vec<usize>,
    /// The vertices of the surface that are only those of trims, or of groups that were left out.
    pub idle: BTreeSet<usize>,
    pub pattern: Option<Pattern>,
    pub sides: Vec<Side>,
    pub seams: Seams,
    pub joints: Joints,
    /// Whether the engine has chosen the mesh.
    pub is_free: bool,
    /// If the engine has laid this surface on another: that one, and how this lies on it.
    pub laid: Option<(Box<Self>, Arc<Laid>)>,
}

impl Given {
    pub fn new(cloth: &CutCloth, warnings: &mut Vec<String>) -> Result<Self, ModelError> {
        let is_misplaced = |panel: &Panel| panel.shape().is_some() == cloth.mesh.is_some();
        if let Some(index) = cloth.panels.iter().position(is_misplaced) {
            let remedy = "give either a mesh, whose panels are islands of its UVs, or panels that are shapes";
            return Err(Part::Listed("panel", index).error("is not of the kind that the cloth needs", remedy));
        }
        let needs_pattern = cloth.mesh.is_none() || !cloth.panels.is_empty();
        Part::Key("rest").require(
            cloth.rest == Rest::Uv || !needs_pattern,
            "panels need a flat pattern",
            "set rest = \"uv\"",
        )?;
        let (mesh, panel_of, sides) = match &cloth.mesh {
            Some(mesh) => (mesh.clone(), Vec::new(), Vec::new()),
            None => cut_panels(cloth)?,
        };
        let cleaned = if cloth.weld == Some(true) { mesh.weld() } else { mesh.clean() }
            .map_err(|error| Part::Key("mesh").error(error, "remove or mend that face in a mesh editor"))?;
        // Sides name the panels' own vertices, and cleaning merges those that are close beside the whole cloth's size.
        Part::Key("mesh").require(
            sides.is_empty() || cleaned.vertex_of.iter().copied().eq(0..mesh.positions.len()),
            "the panels lie so far apart that their edges are lost to rounding",
            "check where each is placed, and in which unit",
        )?;
        warnings.extend(cleaned.repairs);
        if cloth.weld.is_none() && cloth.seams.is_empty() && mesh.notes.is_some() {
            warn_of_copies(&mesh, &cleaned.surface, warnings);
        }
        let is_something = cloth.is_stand_in()
            || !(cleaned.surface.triangles.is_empty() && cloth.springs.is_empty() && cloth.masses.is_empty());
        Part::Key("mesh").require(is_something, "the mesh has no triangles", "give a mesh with faces")?;
        let pattern = match (cloth.rest, &cloth.mesh) {
            (_, None) => Some(Pattern::of_panels(cloth, &panel_of)?),
            (Rest::Uv, _) => Some(Pattern::of_uvs(cloth, &cleaned.surface, warnings)?),
            _ => None,
        };
        let mut idle = BTreeSet::from_iter(
            mesh.notes.iter().flat_map(|notes| &notes.idle).map(|&vertex| cleaned.vertex_of[vertex]),
        );
        cleaned.surface.triangles.as_flattened().iter().for_each(|vertex| _ = idle.remove(vertex));
        Ok(Self {
            mesh,
            idle,
            surface: cleaned.surface,
            vertex_of: cleaned.vertex_of,
            pattern,
            sides,
            seams: Seams::default(),
            joints: Joints::new(),
            is_free: cloth.is_free(),
            laid: None,
        })
    }

    /// The one whose vertices and faces the description counts.
    pub fn original(&self) -> &Self {
        self.laid.as_ref().map_or(self, |laid| &laid.0)
    }

    /// The faces of each of its named panels, or else of each group of its mesh.
    pub fn groups(&self, cloth: &CutCloth) -> BTreeMap<String, Vec<usize>> {
        let (original, mut groups) = (self.original(), BTreeMap::<_, Vec<_>>::new());
        for &face in BTreeSet::from_iter(&original.surface.faces) {
            let panel = original.pattern.as_ref().and_then(|pattern| pattern.fabric_of(face).checked_sub(1));
            if let Some(name) = panel.map(|panel| &cloth.panels[panel].name).filter(|name| !name.is_empty()) {
                groups.entry(name.clone()).or_default().push(face);
            }
        }
        cloth.mesh.as_ref().filter(|_| groups.is_empty()).map_or(groups, |mesh| mesh.groups.clone())
    }

    /// The original's face for one of its own.
    pub fn original_face(&self, face: usize) -> usize {
        self.laid.as_ref().map_or(face, |laid| laid.1.faces[face - 1])
    }
}

/// Warns of the vertices and triangles of a `mesh` that welding would merge. `surface` is that mesh, cleaned.
fn warn_of_copies(mesh: &Mesh, surface: &Surface, warnings: &mut Vec<String>) {
    let split = surface.twins().into_iter().enumerate().filter(|(vertex, twin)| vertex != twin).count();
    if split > 0 {
        warnings.push(format!("{split} vertices lie on others along a cut, as at a UV seam; set weld = true to close it, or false if it is a slit"));
    }
    let doubled = mesh
        .weld()
        .map_or(0, |welded| surface.triangles.len().saturating_sub(welded.surface.triangles.len()));
    if doubled > 0 {
        warnings.push(format!("{doubled} triangles lie on others, as in a double-sided sheet; set weld = true to leave them out, or false if they are a layer"));
    }
}
