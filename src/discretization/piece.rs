//! One cloth of a model.

use std::ops::Range;
use std::sync::Arc;

use super::curved::{Curved, Output};
use crate::element::{Fold, LawPoint, Membrane, Node, Spring, StrainOperator, YarnFrame};
use crate::geometry::mesh::{Edge, Mesh, Surface, Wing};
use crate::material::{Fabric, SharedLaw, TensionField};
use crate::numerics::math::Vec2;

/// Triangles round a vertex that are of one panel, so that their strains share their axes.
pub struct Patch {
    pub vertex: usize,
    pub triangles: Vec<usize>,
}

/// Two vertices that a seam joins.
#[derive(Clone, Copy)]
pub struct Stitch {
    pub seam: usize,
    pub ends: [usize; 2],
}

/// What a cloth's seams do to the vertices of its panels, which are numbered as they are while those are open.
#[derive(Clone, Default)]
pub struct Seams {
    /// The greatest distance between two lips, where the panels are placed.
    pub gap: f64,
    /// What each vertex becomes once it is sewn. Like `stitches` and `waist`, it is empty but in a [stand-in](super::unsewn).
    pub joined: Vec<usize>,
    pub stitches: Vec<Stitch>,
    /// The vertices of the sides that are named as the waist.
    pub waist: Vec<usize>,
}

impl Seams {
    /// For each vertex, whether it is joined to another.
    pub fn on_lips(&self) -> Vec<bool> {
        let mut marks = vec![false; self.joined.len()];
        self.stitches.iter().flat_map(|stitch| stitch.ends).for_each(|vertex| marks[vertex] = true);
        marks
    }
}

/// What bears a cloth's forces in its plane. Each kind is read through [one interface](super::sheet).
pub enum Elements {
    Flat(Flat),
    Cubic(Box<Curved>),
    Springs(Springs),
}

pub struct Flat {
    /// One for each triangle, then one for each patch or none.
    pub membranes: Arc<[Membrane]>,
    /// The strains that a limit on extension acts on, each with its fabric's place. There are none if no fabric has one.
    pub limited: Vec<(StrainOperator, usize)>,
}

/// A lattice's springs, each with its span at rest along the grid's axes.
#[derive(Default)]
pub struct Springs(pub Vec<(Spring, Vec2)>);

/// One cloth's mesh, rest shape and elements.
pub struct Piece {
    /// Its place among the model's cloths.
    pub index: usize,
    pub name: String,
    /// The mesh as it is written out.
    pub mesh: Mesh,
    pub surface: Surface,
    /// The surface's vertex for each vertex of the mesh, or the nearest if the surface is laid on that.
    pub vertex_of: Vec<usize>,
    /// For each vertex of the surface, the one that it was before any tear.
    pub origins: Vec<usize>,
    /// The node of each vertex of the surface.
    pub nodes: Range<Node>,
    pub frames: Vec<YarnFrame>,
    /// The cloth's own, then the panels', then those with patches. A lattice has one that stands for it in contact.
    pub fabrics: Vec<Fabric>,
    /// For each fabric, the one that it is layers of.
    pub bases: Vec<usize>,
    /// For each fabric, its yarns' length ratios under the prestress.
    pub prestretches: Vec<Vec2>,
    /// For each fabric, its law of wrinkling. There are none unless the cloth wrinkles.
    pub tension_fields: Vec<Arc<TensionField>>,
    /// For each triangle, its place in `fabrics`.
    pub fabric_of: Vec<usize>,
    /// In the order of their vertices.
    pub patches: Vec<Patch>,
    /// Their points are vertices of the surface.
    pub folds: Vec<Fold>,
    pub elements: Elements,
    pub seams: Seams,
    /// Each line that a probe can follow: its panel's name and its own, and its edges.
    pub sides: Vec<([String; 2], Vec<[usize; 2]>)>,
    /// The panels' names, if it rests as a flat pattern. The islands of a mesh have empty names.
    pub panel_names: Option<Vec<String>>,
}

impl Piece {
    pub fn node(&self, vertex: usize) -> Node {
        self.nodes.start + vertex
    }

    pub fn fabric(&self, triangle: usize) -> &Fabric {
        &self.fabrics[self.fabric_of[triangle]]
    }

    /// The index of a triangle's panel, if it is in one.
    pub fn panel(&self, triangle: usize) -> Option<usize> {
        self.bases[self.fabric_of[triangle]].checked_sub(1)
    }

    /// Whether an edge is where two outlines meet. Two panels may have the same flat coordinates there.
    pub fn is_seam(&self, edge: &Edge) -> bool {
        let is_parted = |second: Wing| {
            self.panel(second.triangle) != self.panel(edge.first.triangle)
                || (self.panel_names.is_some() && self.surface.wings_of_island(edge).is_none())
        };
        edge.second.is_some_and(is_parted)
    }

    pub fn prestretch(&self, triangle: usize) -> Vec2 {
        self.prestretches[self.fabric_of[triangle]]
    }

    pub fn wrinkles(&self) -> bool {
        !self.tension_fields.is_empty()
    }

    /// The membrane's law at a point of a triangle, unless that is the linear one. `first` is the place of its history.
    pub fn membrane_law(&self, triangle: usize, area: f64, first: usize) -> Option<LawPoint> {
        let of_fabric = || {
            Some(LawPoint::new(
                self.fabric(triangle).membrane_law.as_ref()?,
                nalgebra::Matrix3::identity(),
                area,
                first,
            ))
        };
        self.tension_fields
            .get(self.fabric_of[triangle])
            .map(|field| LawPoint::wrinkling(field, area, first))
            .or_else(of_fabric)
    }

    /// The most numbers of history that any of its fabrics' laws has, if one has such a `law`.
    pub fn history_width(&self, law: fn(&Fabric) -> &Option<SharedLaw>) -> Option<usize> {
        let laws = self.fabric_of.iter().filter_map(|&fabric| law(&self.fabrics[fabric]).as_ref());
        laws.map(|law| law.0.history_size()).max()
    }

    /// Whether it is a mesh of a continuous cloth, and not of springs.
    pub fn is_sheet(&self) -> bool {
        !matches!(self.elements, Elements::Springs(_))
    }

    /// Its cubic triangles, if it has them.
    pub fn curved(&self) -> Option<&Curved> {
        if let Elements::Cubic(curved) = &self.elements { Some(curved) } else { None }
    }

    /// Where the mesh's vertices are on the surface, unless each is one of its own.
    pub fn outputs(&self) -> Option<&[Output]> {
        self.curved()?.outputs.as_deref()
    }

    pub fn has_limit(&self) -> bool {
        self.fabrics.iter().any(|fabric| fabric.limit.is_some())
    }

    pub fn has_bending_friction(&self) -> bool {
        let rubs = Vec::from_iter(self.fabrics.iter().map(|fabric| fabric.friction_stiffness().is_some()));
        self.fabric_of.iter().any(|&fabric| rubs[fabric])
    }

    pub fn has_membrane_law(&self) -> bool {
        self.history_width(|fabric| &fabric.membrane_law).is_some()
    }

    pub fn rest_length(&self, edge: &Edge) -> f64 {
        self.frames[edge.first.triangle].sides[edge.first.corner].norm()
    }

    /// Its thickness in contact, which is that of its thickest fabric.
    pub fn thickness(&self) -> f64 {
        let used = self.fabric_of.iter().map(|&fabric| self.fabrics[fabric].thickness);
        used.reduce(f64::max).unwrap_or(self.fabrics[0].thickness)
    }

    /// The mean length of its edges at rest. It is zero if there are no edges.
    pub fn mean_edge(&self) -> f64 {
        let edges = &self.surface.edges;
        edges.iter().map(|edge| self.rest_length(edge)).sum::<f64>() / edges.len().max(1) as f64
    }

    /// The remedy for a loose part, given by the surface's vertices, if welding would join it to the rest.
    pub fn weld_advice(&self, is_in_part: impl Fn(usize) -> bool) -> Option<&'static str> {
        let welded = self.mesh.weld().ok()?;
        let mut sides = vec![[false; 2]; welded.surface.positions.len()];
        for (&before, &joined) in self.vertex_of.iter().zip(&welded.vertex_of) {
            sides[joined][usize::from(is_in_part(before))] = true;
        }
        sides
            .contains(&[true; 2])
            .then_some("it lies against the rest along a cut, as at a UV seam: set weld = true to join them")
    }

    /// The side of a square of its area at rest.
    pub fn size(&self) -> f64 {
        self.frames.iter().map(|frame| frame.area).sum::<f64>().sqrt()
    }

    /// A vertex's share of the area of some triangles round it: a third of each, at rest.
    pub fn area(&self, triangles: &[usize]) -> f64 {
        triangles.iter().map(|&triangle| self.frames[triangle].area / 3.0).sum()
    }

    /// Each vertex's share of the area at rest.
    pub fn vertex_areas(&self) -> Vec<f64> {
        let of_stars = || self.surface.stars().iter().map(|star| self.area(star)).collect();
        self.curved().map_or_else(of_stars, |curved| curved.areas.clone())
    }

    pub fn strain_operator(&self, triangle: usize) -> StrainOperator {
        StrainOperator::triangle(
            self.surface.triangles[triangle].map(|vertex| self.node(vertex)),
            &self.frames[triangle],
        )
    }

    /// The mean strain of some triangles round a vertex.
    pub fn mean_operator(&self, triangles: &[usize]) -> StrainOperator {
        let area = 3.0 * self.area(triangles);
        StrainOperator::mean(
            triangles
                .iter()
                .map(|&triangle| (self.strain_operator(triangle), self.frames[triangle].area / area)),
        )
    }
}
