//! A cloth's surface as it was given: its mesh cleaned or its panels cut, and its seams closed.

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
        let needs_pattern = cloth.mesh.is_none() || !cloth.panels.is_empty() || !cloth.seams.is_empty();
        Part::Key("rest").require(
            cloth.rest == Rest::Uv || !needs_pattern,
            "panels and seams need a flat pattern",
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
            let split = cleaned
                .surface
                .twins()
                .into_iter()
                .enumerate()
                .filter(|(vertex, twin)| vertex != twin)
                .count();
            warnings.extend((split > 0).then(|| format!("{split} vertices lie on others along a cut, as at a UV seam; set weld = true to close it, or false if it is a slit")));
            let doubled = mesh.weld().map_or(0, |welded| {
                cleaned.surface.triangles.len().saturating_sub(welded.surface.triangles.len())
            });
            warnings.extend((doubled > 0).then(|| format!("{doubled} triangles lie on others, as in a double-sided sheet; set weld = true to leave them out, or false if they are a layer")));
        }
        let is_something = cloth.is_stand_in()
            || !(cleaned.surface.triangles.is_empty() && cloth.springs.is_empty() && cloth.masses.is_empty());
        Part::Key("mesh").require(is_something, "the mesh has no triangles", "give a mesh with faces")?;
        let pattern = match (cloth.rest, &cloth.mesh) {
            (_, None) => Some(Pattern::of_panels(cloth, &panel_of)?),
            (Rest::Uv, _) => Some(Pattern::of_uvs(cloth, &cleaned.surface, warnings)?),
            _ => None,
        };
        Ok(Self {
            mesh,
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

    /// The original's face for one of its own.
    pub fn original_face(&self, face: usize) -> usize {
        self.laid.as_ref().map_or(face, |laid| laid.1.faces[face - 1])
    }
}
