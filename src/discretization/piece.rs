//! One cloth of a model.

use std::ops::Range;
use std::sync::Arc;

use super::curved::{Curved, PointValues};
use crate::element::{Configuration, Fold, LawPoint, Membrane, Node, Spring, StrainOperator, YarnFrame};
use crate::geometry::mesh::{Edge, Mesh, Surface, cubic};
use crate::material::{Fabric, SharedLaw, TensionField};
use crate::numerics::math::{Vec2, Vec3};
use crate::numerics::threads;

const PER_TASK: usize = 256;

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
    /// These three are empty but in a [stand-in](super::unsewn). The first has what each vertex becomes.
    pub joined: Vec<usize>,
    pub stitches: Vec<Stitch>,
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

/// One cloth's mesh, rest shape and elements.
pub struct Piece {
    /// Its place among the model's cloths.
    pub index: usize,
    pub name: String,
    /// The mesh as it is written out.
    pub mesh: Mesh,
    pub surface: Surface,
    /// The surface's vertex for each vertex of the mesh.
    pub vertex_of: Vec<usize>,
    /// For each vertex of the surface, the one that it was before any tear.
    pub origins: Vec<usize>,
    /// The node of each vertex of the surface.
    pub nodes: Range<Node>,
    pub frames: Vec<YarnFrame>,
    /// The cloth's own, then the panels', then those with patches. A lattice has one that stands for it in contact.
    pub fabrics: Vec<Fabric>,
    /// For each of those: the one that it is layers of, its yarns' length ratios under the prestress, and its law if the cloth wrinkles.
    pub bases: Vec<usize>,
    pub prestretches: Vec<Vec2>,
    pub tension_fields: Vec<Arc<TensionField>>,
    /// For each triangle, its place among those.
    pub fabric_of: Vec<usize>,
    /// In the order of their vertices.
    pub patches: Vec<Patch>,
    /// Their points are vertices of the surface.
    pub folds: Vec<Fold>,
    /// One for each triangle, then one for each patch or none. A lattice and cubic triangles have none at all.
    pub membrane: Arc<[Membrane]>,
    /// The strains of flat triangles that a limit on extension acts on, each with its fabric's place. There are none if no fabric has one.
    pub limited: Vec<(StrainOperator, usize)>,
    pub curved: Option<Curved>,
    /// A lattice's springs, each with its span at rest along the grid's axes.
    pub lattice: Vec<(Spring, Vec2)>,
    pub seams: Seams,
    /// Each line that a probe can follow: its panel's name and its own, and its edges.
    pub sides: Vec<([String; 2], Vec<[usize; 2]>)>,
    /// If it rests as a flat pattern. The islands of a mesh have empty names.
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

    pub fn prestretch(&self, triangle: usize) -> Vec2 {
        self.prestretches[self.fabric_of[triangle]]
    }

    pub fn wrinkles(&self) -> bool {
        !self.tension_fields.is_empty()
    }

    /// The membrane's law at a point of a triangle, unless that is the linear one. `first` is the place of its history.
    pub fn membrane_law(&self, triangle: usize, area: f64, first: usize) -> Option<LawPoint> {
        let own = || {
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
            .or_else(own)
    }

    /// The nodes that move a point of a facet, each with its shape function there.
    pub fn shapes_on(&self, facet: usize, weights: Vec3) -> Vec<(Node, f64)> {
        let Some(Curved { mesh, .. }) = &self.curved else {
            return self.surface.triangles[facet]
                .map(|vertex| self.node(vertex))
                .into_iter()
                .zip(weights.iter().copied())
                .collect();
        };
        let at = cubic::within(cubic::FACETS[facet % 9].map(cubic::place), weights);
        mesh.nodes[facet / 9]
            .map(|vertex| self.node(vertex))
            .into_iter()
            .zip(cubic::shapes(at, &[]))
            .collect()
    }

    /// The most numbers of history that any of its fabrics' laws has, if one has such a `law`.
    pub fn history_width(&self, law: fn(&Fabric) -> &Option<SharedLaw>) -> Option<usize> {
        let laws = self.fabric_of.iter().filter_map(|&fabric| law(&self.fabrics[fabric]).as_ref());
        laws.map(|law| law.0.history_size()).max()
    }

    /// Whether it is a mesh of a continuous cloth, and not of springs.
    pub fn is_sheet(&self) -> bool {
        !self.membrane.is_empty() || self.curved.is_some()
    }

    pub fn has_membrane_law(&self) -> bool {
        self.history_width(|fabric| &fabric.membrane_law).is_some()
    }

    /// A triangle's place in the first mesh: the root that it lies in, and its corners' places in that.
    pub fn in_root(&self, triangle: usize) -> (usize, [Vec3; 3]) {
        let own = (triangle, [Vec3::x(), Vec3::y(), Vec3::z()]);
        self.curved.as_ref().map_or(own, |curved| curved.mesh.facet_in_root(triangle))
    }

    /// The corners of its triangle that holds a place in a root, each with its weight.
    pub fn on_surface(&self, root: usize, at: Vec3) -> [(Node, f64); 3] {
        let Some(Curved { mesh, .. }) = &self.curved else {
            return [0, 1, 2].map(|corner| (self.node(self.surface.triangles[root][corner]), at[corner]));
        };
        let (triangle, at) = mesh.locate(root, at);
        cubic::on_facet(at).map(|(node, weight)| (self.node(mesh.nodes[triangle][node]), weight))
    }

    pub fn rest_length(&self, edge: &Edge) -> f64 {
        self.frames[edge.first.triangle].sides[edge.first.corner].norm()
    }

    /// In contact: that of its thickest fabric.
    pub fn thickness(&self) -> f64 {
        let used = self.fabric_of.iter().map(|&fabric| self.fabrics[fabric].thickness);
        used.reduce(f64::max).unwrap_or(self.fabrics[0].thickness)
    }

    /// At rest. It is zero if there are no edges.
    pub fn mean_edge(&self) -> f64 {
        let edges = &self.surface.edges;
        edges.iter().map(|edge| self.rest_length(edge)).sum::<f64>() / edges.len().max(1) as f64
    }

    /// The remedy for a loose part, given by the surface's vertices, if welding would join it to the rest.
    pub fn weld_advice(&self, is_in_part: impl Fn(usize) -> bool) -> Option<&'static str> {
        let welded = self.mesh.weld().ok()?;
        let mut sides = vec![[false; 2]; welded.surface.positions.len()];
        for (&own, &joined) in self.vertex_of.iter().zip(&welded.vertex_of) {
            sides[joined][usize::from(is_in_part(own))] = true;
        }
        sides
            .contains(&[true; 2])
            .then_some("it lies against the rest along a cut, as at a UV seam: set weld = true to join them")
    }

    /// A third of the triangles'.
    pub fn area(&self, triangles: &[usize]) -> f64 {
        triangles.iter().map(|&triangle| self.frames[triangle].area / 3.0).sum()
    }

    pub fn strain_operator(&self, triangle: usize) -> StrainOperator {
        StrainOperator::triangle(
            self.surface.triangles[triangle].map(|vertex| self.node(vertex)),
            &self.frames[triangle],
        )
    }

    /// Each triangle's own `(p, q, s)`, without what wrinkles take up. A facet has that of its nearest material point.
    pub fn triangle_strains(&self, at: &Configuration<'_>) -> Vec<Vec3> {
        if let Some(curved) = &self.curved {
            let strains = curved.elastic_strains(at);
            return (0..self.frames.len())
                .map(|facet| strains.as_flattened()[Curved::point_of(facet)])
                .collect();
        }
        threads::map_many(&Vec::from_iter(0..self.frames.len()), PER_TASK, |&triangle| {
            let strain = self.strain_operator(triangle).strain(at);
            self.membrane.get(triangle).map_or(strain, |element| element.material.elastic(strain, at))
        })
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

    /// The strains that a limit on extension acts on, each with its fabric. There are none if no fabric has one.
    pub fn limited_strains(&self, at: &Configuration<'_>) -> Vec<(Vec3, &Fabric)> {
        if self.fabrics.iter().all(|fabric| fabric.limit.is_none()) {
            return Vec::new();
        }
        match &self.curved {
            Some(curved) => curved
                .strains(at)
                .as_flattened()
                .iter()
                .enumerate()
                .map(|(point, &strain)| (strain, self.fabric(point / 6 * 9)))
                .collect(),
            None => self
                .limited
                .iter()
                .map(|(operator, fabric)| (operator.strain(at), &self.fabrics[*fabric]))
                .collect(),
        }
    }

    /// Each patch's mean `(N₁, N₂, N₁₂)`.
    pub fn stresses(&self, at: &Configuration<'_>) -> Vec<Vec3> {
        if let Some(curved) = &self.curved {
            return self.on_patches(curved, &curved.stresses(at));
        }
        if self.membrane.is_empty() {
            return self.lattice_stresses(at);
        }
        let resultants = threads::map_many(&self.membrane, PER_TASK, |element| element.resultant(at));
        let (of_triangles, of_patches) = resultants.split_at(self.frames.len());
        let stress = |(index, patch): (usize, &Patch)| {
            let own = of_patches.get(index).copied().unwrap_or_default();
            patch.triangles.iter().fold(own, |sum, &triangle| sum + of_triangles[triangle] / 3.0)
                / self.area(&patch.triangles)
        };
        self.patches.iter().enumerate().map(stress).collect()
    }

    /// Each patch's mean of what its triangles have at its vertex. Those that are pinned whole count only among themselves.
    pub fn on_patches(&self, curved: &Curved, values: &PointValues) -> Vec<Vec3> {
        let mean = |patch: &Patch| {
            let is_rigid = patch.triangles.iter().all(|facet| curved.is_rigid[facet / 9]);
            let facets = patch.triangles.iter().filter(|&facet| curved.is_rigid[facet / 9] == is_rigid);
            let weighted = facets
                .clone()
                .map(|&facet| curved.at_node(values, facet, patch.vertex) * self.frames[facet].area);
            weighted.sum::<Vec3>() / facets.map(|&facet| self.frames[facet].area).sum::<f64>()
        };
        threads::map_many(&self.patches, PER_TASK, mean)
    }

    /// `Σ (F/l) L ⊗ L/2` over a vertex's springs, per area.
    fn lattice_stresses(&self, at: &Configuration<'_>) -> Vec<Vec3> {
        let mut sums = vec![Vec3::zeros(); self.nodes.len()];
        for (spring, span) in &self.lattice {
            let length = spring.length * (1.0 + spring.strain(at));
            let half = Vec3::new(span.x * span.x, span.y * span.y, span.x * span.y)
                * spring.tension(length).0
                / (2.0 * length);
            spring.nodes.iter().for_each(|node| sums[node - self.nodes.start] += half);
        }
        self.patches.iter().map(|patch| sums[patch.vertex] / self.area(&patch.triangles)).collect()
    }

    /// Each patch's `(p, q, s)`, from its smooth stress: a triangle's own strain carries the mesh's noise.
    pub fn strains(&self, at: &Configuration<'_>) -> Vec<Vec3> {
        if let Some(curved) = &self.curved {
            return self.on_patches(curved, &curved.elastic_strains(at));
        }
        if self.membrane.is_empty() || self.has_membrane_law() || self.wrinkles() {
            // A patch's own element has the smooth strain.
            if let Some(own) = self.membrane.get(self.frames.len()..).filter(|own| !own.is_empty()) {
                return own.iter().map(|element| element.operator.strain(at)).collect();
            }
            let own = self.triangle_strains(at);
            let mean = |patch: &Patch| {
                patch.triangles.iter().map(|&triangle| own[triangle]).sum::<Vec3>()
                    / patch.triangles.len() as f64
            };
            return self.patches.iter().map(mean).collect();
        }
        let compliances: Vec<_> = self
            .fabrics
            .iter()
            .map(|fabric| fabric.membrane_stiffness().try_inverse().unwrap_or_default())
            .collect();
        let patches = self.patches.iter().zip(self.stresses(at));
        patches.map(|(patch, stress)| compliances[self.fabric_of[patch.triangles[0]]] * stress).collect()
    }
}
