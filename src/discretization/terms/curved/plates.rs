//! The bending term of cubic triangles.

use std::collections::BTreeSet;
use std::sync::Arc;

use nalgebra::Matrix3;

use super::shell::Shell;
use crate::description::{CutCloth, Rest};
use crate::discretization::history::{BENDING_HISTORY, PLASTIC_CURVATURE};
use crate::discretization::piece::Piece;
use crate::discretization::terms::bending::{RestBending, jaw};
use crate::discretization::terms::junction::Role;
use crate::discretization::terms::parts::Parts;
use crate::discretization::terms::supports::Supports;
use crate::element::{ALONG, CurvedPlate, CurvedSide, LawPoint, MaterialPoint, Node, RestShape};
use crate::geometry::mesh::cubic;
use crate::geometry::mesh::{Edge, Wing};
use crate::material::SharedLaw;
use crate::numerics::math::Vec3;

/// For each side of a cubic triangle, the facet that has the middle third of it, on its own side of that number.
const MIDDLE_FACETS: [usize; 3] = [4, 3, 1];

pub struct Plates<'a> {
    pub cloth: &'a CutCloth,
    pub shell: &'a Shell,
    pub piece: &'a Piece,
    pub supports: &'a Supports,
    pub resting: &'a RestBending,
    pub is_rigid: &'a [bool],
}

impl Plates<'_> {
    /// Also returns each plate's triangle. One that is pinned whole does not bend, which makes its edge a true clamp.
    pub fn add(&self, parts: &mut Parts) -> (Arc<[CurvedPlate]>, Vec<usize>) {
        let (piece, count) = (self.piece, self.is_rigid.len());
        let edges = self.shell.mesh.corners.edges.iter();
        let roles = Vec::from_iter(edges.map(|edge| self.roles(edge, parts)));
        for (edge, roles) in self.shell.mesh.corners.edges.iter().zip(&roles) {
            let slopes = BTreeSet::from_iter(roles.iter().filter_map(|role| role.slopes).flatten());
            parts.slopes.extend(slopes.into_iter().map(|slope| (slope, self.length(edge))));
        }
        let has_friction = piece.has_bending_friction();
        let law_width = piece.history_width(|fabric| &fabric.bending_law);
        let plastic =
            parts.history.add(piece.index, PLASTIC_CURVATURE, 3 * usize::from(has_friction), 6 * count);
        let of_law = parts.history.add(piece.index, BENDING_HISTORY, law_width.unwrap_or(0), 6 * count);
        let plate = |&triangle: &usize| {
            let (fabric, shape) =
                (piece.fabric(cubic::first_facet(triangle)), self.shell.shapes[triangle].clone());
            let (nodes, points, sides) = self.stencil(triangle, &roles);
            let material = material(&shape, fabric.bending_stiffness(), &fabric.bending_law, |point| {
                of_law(6 * triangle + point)
            });
            let mut plate = CurvedPlate::new(nodes, points, sides, shape, material);
            if self.cloth.rest == Rest::Mesh {
                plate = plate.curved();
            }
            if self.cloth.imperfection.is_some() {
                plate = plate.with_imperfection(|node| {
                    let rest = piece.surface.positions[node - piece.nodes.start];
                    [rest, rest + self.resting.imperfection[node - piece.nodes.start]]
                });
            }
            if let Some(friction) = fabric.friction_stiffness() {
                plate = plate.with_friction(|point| plastic(6 * triangle + point), friction);
            }
            plate
        };
        let bent = Vec::from_iter(
            (0..count).filter(|&triangle| self.has_rigidity(triangle) && !self.is_rigid[triangle]),
        );
        let plates: Arc<[_]> = bent.iter().map(plate).collect();
        parts.terms.add_elastic("bending", &plates, self.cloth.damping);
        parts.history.curved_plates.extend((has_friction || law_width.is_some()).then(|| plates.clone()));
        (plates, bent)
    }

    fn has_rigidity(&self, triangle: usize) -> bool {
        self.piece.fabric(cubic::first_facet(triangle)).bends()
    }

    /// The facets' edge in the middle of an edge.
    fn middle(&self, edge: &Edge) -> usize {
        self.piece.surface.sides[cubic::first_facet(edge.first.triangle) + MIDDLE_FACETS[edge.first.corner]]
            [edge.first.corner]
    }

    fn length(&self, edge: &Edge) -> f64 {
        3.0 * self.piece.rest_length(&self.piece.surface.edges[self.middle(edge)])
    }

    fn jaw(&self, edge: &Edge) -> Option<Vec3> {
        let middle = &self.piece.surface.edges[self.middle(edge)];
        self.supports.clamped_axes(middle).map(|held| jaw(self.piece, middle, held))
    }

    /// A fabric with no rigidity takes no moment from its neighbour.
    fn stiff_wings(&self, edge: &Edge) -> impl Iterator<Item = Wing> {
        edge.wings().filter(|wing| self.has_rigidity(wing.triangle))
    }

    fn turns_freely(&self, edge: &Edge) -> bool {
        self.stiff_wings(edge).count() > 0
            && self.stiff_wings(edge).all(|wing| !self.is_rigid[wing.triangle])
            && self.jaw(edge).is_none()
    }

    /// One for each wing.
    fn roles(&self, edge: &Edge, parts: &mut Parts) -> Vec<Role<3>> {
        if let Some(junction) = self.resting.junctions.get(&self.middle(edge)) {
            let tests = (|triangle| self.has_rigidity(triangle), |triangle: usize| self.is_rigid[triangle]);
            // The junction's length is that of the facets' edge.
            return junction.roles(tests, ALONG.map(|point| point.1 / 3.0), self.cloth.damping, parts);
        }
        let slopes = self.turns_freely(edge).then(|| [(); 3].map(|()| parts.nodes.scalar()));
        let owner = self.stiff_wings(edge).min_by_key(|wing| !self.is_rigid[wing.triangle]);
        edge.wings()
            .map(|wing| Role { triangle: wing.triangle, owner: owner.unwrap_or(wing).triangle, slopes })
            .collect()
    }

    /// The nodes, how many of them are points, and the sides.
    fn stencil(&self, triangle: usize, roles: &[Vec<Role<3>>]) -> (Vec<Node>, usize, [CurvedSide; 3]) {
        let (surface, mut vertices) = (&self.shell.mesh.corners, self.shell.mesh.nodes[triangle].to_vec());
        let role = |edge: usize| {
            *roles[edge].iter().find(|role| role.triangle == triangle).unwrap_or(&roles[edge][0])
        };
        let roles = surface.sides[triangle].map(role);
        let mut sides =
            [0, 1, 2].map(|corner| self.side(Wing { triangle, corner }, roles[corner].owner, &mut vertices));
        let (points, mut nodes) =
            (vertices.len(), Vec::from_iter(vertices.iter().map(|&vertex| self.piece.node(vertex))));
        for (corner, side) in sides.iter_mut().enumerate() {
            let Some([first, middle, last]) = roles[corner].slopes else { continue };
            let edge = &surface.edges[surface.sides[triangle][corner]];
            // The unknowns are φ times the edge's length.
            let factor = surface.sign(Wing { triangle, corner }) / self.length(edge);
            side.slopes = Some((2 * points + nodes.len(), factor));
            nodes.extend(if factor > 0.0 { [first, middle, last] } else { [last, middle, first] });
        }
        (nodes, points, sides)
    }

    /// Adds to the element's `vertices` the centre of the `owner`, which the side's angle is measured from, if that is a neighbour.
    fn side(&self, this_wing: Wing, owner: usize, vertices: &mut Vec<usize>) -> CurvedSide {
        let surface = &self.shell.mesh.corners;
        let edge = &surface.edges[surface.sides[this_wing.triangle][this_wing.corner]];
        let placed = |places: &[Vec3], vertices: &[usize]| {
            Vec::from_iter(vertices.iter().map(|&vertex| places[vertex]))
        };
        let at_rest = |side: CurvedSide, vertices: &[usize]| {
            side.angles(this_wing.corner, &placed(&self.piece.surface.positions, vertices))
        };
        let owner = edge.wings().find(|wing| wing.triangle == owner).unwrap_or(this_wing);
        let (weights, none) = (CurvedSide::WING, Vec3::zeros());
        let mut owners =
            CurvedSide { tip: cubic::CENTRE, weights, offset: none, rest_angles: none, slopes: None };
        if let Some(offset) = self.jaw(edge) {
            let clamp = CurvedSide { weights: none, offset, ..owners };
            return CurvedSide { rest_angles: at_rest(clamp, vertices), ..clamp };
        }
        // Whatever the owner's side rests at, the other makes up the angle between them.
        if self.is_rigid[owner.triangle] || self.cloth.rest == Rest::Mesh {
            let places = if self.is_rigid[owner.triangle] {
                &self.shell.starts
            } else {
                &self.piece.surface.positions
            };
            owners.rest_angles =
                owners.angles(owner.corner, &placed(places, &self.shell.mesh.nodes[owner.triangle]));
        }
        if owner.triangle == this_wing.triangle {
            return owners;
        }
        vertices.push(self.shell.mesh.nodes[owner.triangle][cubic::CENTRE]);
        let is_opposite = surface.sign(this_wing) != surface.sign(owner);
        let side = CurvedSide { tip: vertices.len() - 1, weights: -weights, ..owners };
        let stated = match self.resting.junctions.get(&self.middle(edge)) {
            Some(junction) => junction.rest_angle(this_wing.triangle, owner.triangle),
            None => self.resting.angles[self.middle(edge)],
        };
        let rest_angles = match stated {
            Some(angle) if is_opposite => Vec3::repeat(angle) - owners.rest_angles.zyx(),
            Some(angle) => Vec3::repeat(angle) + owners.rest_angles,
            None => at_rest(side, vertices),
        };
        CurvedSide { rest_angles, ..side }
    }
}

/// `first` gives the place of each point's history in the model's.
fn material(
    shape: &RestShape,
    stiffness: Matrix3<f64>,
    law: &Option<SharedLaw>,
    first: impl Fn(usize) -> usize,
) -> [MaterialPoint; 6] {
    std::array::from_fn(|point| {
        let law =
            law.as_ref().map(|law| LawPoint::new(law, Matrix3::identity(), shape.areas[point], first(point)));
        MaterialPoint::new(stiffness * shape.areas[point], law)
    })
}
