//! A cloth's surface as it was given: its mesh cleaned or its panels cut, and its seams closed.

use super::pattern::Pattern;
use super::seams;
use crate::math::Vec2;
use crate::mesh::{Mesh, Shape, Surface};
use crate::model::panel::Cut;
use crate::model::{Cloth, ModelError, Panel, Part, Rest};

/// A named stretch of a panel's outline.
pub struct Side {
    /// The panel's, and its own.
    pub names: [String; 2],
    /// In order, until the seams are closed.
    pub vertices: Vec<usize>,
}

impl Side {
    pub fn full_name(&self) -> String {
        self.names.join(".")
    }
}

/// Selections are made on this. Refining and tearing keep its vertices' numbers.
pub struct Given {
    pub mesh: Mesh,
    pub surface: Surface,
    /// The surface's vertex for each vertex of the mesh.
    pub vertex_of: Vec<usize>,
    pub pattern: Option<Pattern>,
    pub sides: Vec<Side>,
}

impl Given {
    pub fn new(cloth: &Cloth, warnings: &mut Vec<String>) -> Result<Self, ModelError> {
        let is_misplaced = |panel: &Panel| matches!(panel.cut, Cut::Shape(_)) == cloth.mesh.is_some();
        if let Some(index) = cloth.panels.iter().position(is_misplaced) {
            let remedy = "give either a mesh, whose panels are islands of its UVs, or panels that are shapes";
            return Err(Part::Panel(index).error("is not of the kind that the cloth needs", remedy));
        }
        let needs_pattern = cloth.mesh.is_none() || !cloth.panels.is_empty() || !cloth.seams.is_empty();
        Part::Rest.require(
            cloth.rest == Rest::Uv || !needs_pattern,
            "panels and seams need a flat pattern",
            "set rest = \"uv\"",
        )?;
        let (mesh, panel_of, sides) = match &cloth.mesh {
            Some(mesh) => (mesh.clone(), Vec::new(), Vec::new()),
            None => cut_panels(cloth)?,
        };
        let cleaned = if cloth.weld == Some(true) { mesh.weld() } else { mesh.clean() }
            .map_err(|error| Part::Mesh.error(error, "remove or mend that face in a mesh editor"))?;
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
        let is_something =
            !(cleaned.surface.triangles.is_empty() && cloth.springs.is_empty() && cloth.masses.is_empty());
        Part::Mesh.require(is_something, "the mesh has no triangles", "give a mesh with faces")?;
        let pattern = match (cloth.rest, &cloth.mesh) {
            (_, None) => Some(Pattern::of_panels(cloth, &panel_of)?),
            (Rest::Uv, _) => Some(Pattern::of_uvs(cloth, &cleaned.surface, warnings)?),
            _ => None,
        };
        let given = Self { mesh, surface: cleaned.surface, vertex_of: cleaned.vertex_of, pattern, sides };
        if cloth.seams.is_empty() { Ok(given) } else { seams::close(cloth, given, warnings) }
    }
}

/// One mesh of all the panels, each triangle's panel, and the named sides.
fn cut_panels(cloth: &Cloth) -> Result<(Mesh, Vec<usize>, Vec<Side>), ModelError> {
    let (mut positions, mut triangles, mut uvs, mut panel_of, mut sides) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, panel) in cloth.panels.iter().enumerate() {
        let (part, first) = (Part::Panel(index), positions.len());
        let Cut::Shape(shape) = &panel.cut else { continue };
        let is_own = cloth.panels[..index].iter().all(|other| other.name != panel.name);
        part.require(
            is_own && is_plain(&panel.name),
            format!("the name {:?} is taken or cannot be used", panel.name),
            "give each panel its own name, with no dot or leading minus",
        )?;
        let warp = panel.grain.map_or(cloth.warp.xy(), |angle| Vec2::new(angle.cos(), angle.sin()));
        let mesh = shape
            .mesh_along(warp.try_normalize(0.0))
            .map_err(|error| part.error(error, "check the shape's points and lengths"))?;
        for (name, vertices) in outline_sides(panel, shape, &mesh, part)? {
            sides.push(Side {
                names: [panel.name.clone(), name],
                vertices: vertices.iter().map(|vertex| first + vertex).collect(),
            });
        }
        triangles.extend(mesh.triangles.iter().map(|corners| corners.map(|vertex| first + vertex)));
        panel_of.resize(triangles.len(), index);
        positions.extend(mesh.positions);
        uvs.extend(mesh.uvs);
    }
    let mesh = Mesh::new(positions, triangles)
        .map_err(|error| Part::Mesh.error(error, "give a mesh, or at least one panel"))?;
    Ok((Mesh { uvs, ..mesh }, panel_of, sides))
}

fn is_plain(name: &str) -> bool {
    !(name.is_empty() || name.contains('.') || name.starts_with('-'))
}

fn outline_sides(
    panel: &Panel,
    shape: &Shape,
    mesh: &Mesh,
    part: Part,
) -> Result<Vec<(String, Vec<usize>)>, ModelError> {
    let surface = mesh.clean().map_err(|error| part.error(error, "give shorter edges"))?.surface;
    let corners = shape.corners();
    let is_anticlockwise =
        corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, b)| a.perp(b)).sum::<f64>() > 0.0;
    let vertex_at = |corner: &Vec2| {
        let vertices = surface.triangles.as_flattened().iter().zip(surface.uvs.as_flattened());
        vertices
            .min_by(|a, b| (a.1 - corner).norm().total_cmp(&(b.1 - corner).norm()))
            .map(|nearest| *nearest.0)
    };
    let side = |(name, ends): &(String, [usize; 2])| {
        part.require(is_plain(name), format!("{name:?} cannot name a side"), "use no dot or leading minus")?;
        let [from, to] = ends.map(|end| corners.get(end).and_then(vertex_at));
        let vertices = from.zip(to).and_then(|(from, to)| surface.rim(from, to, is_anticlockwise));
        let missing = || {
            part.error(
                format!(
                    "side {name:?} runs between the corners {ends:?}, but the outline has {}",
                    corners.len()
                ),
                "count a polygon's or a rectangle's corners from zero",
            )
        };
        Ok((name.clone(), vertices.ok_or_else(missing)?))
    };
    panel.sides.iter().map(side).collect()
}
