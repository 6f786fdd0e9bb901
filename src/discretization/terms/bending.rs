//! A cloth's bending term.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::imperfection;
use super::junction::{Junction, Role};
use super::parts::Parts;
use super::refinement::Level;
use super::supports::Supports;
use crate::description::{Bending, CutCloth, ModelError, Rest};
use crate::discretization::history::{BENDING_HISTORY, PLASTIC_CURVATURE};
use crate::discretization::piece::Piece;
use crate::element::{Fold, Hinge, Node, Plate, Side};
use crate::geometry::mesh::{Edge, Wing};
use crate::material::Fabric;
use crate::numerics::math::{Vec3, place_of};

/// A pinned region that is bent by less than this angle at rest stores no energy.
const FLAT: f64 = 1e-6;

/// What a cloth's edges would do unloaded, besides what its rest shape says.
pub struct RestBending {
    /// For each edge, its rest angle, unless it rests as it lies in the mesh.
    pub angles: Vec<Option<f64>>,
    /// For each vertex, the displacement whose curvature is the imperfection.
    pub imperfection: Vec<Vec3>,
    /// By their edges.
    pub junctions: BTreeMap<usize, Junction>,
}

impl RestBending {
    /// So many triangles of the surface, `per_element`, make one that bends.
    pub fn new(
        cloth: &CutCloth,
        level: &Level,
        piece: &Piece,
        supports: &Supports,
        per_element: usize,
    ) -> Result<Self, ModelError> {
        let imperfection =
            imperfection::displacements(cloth.imperfection.as_ref(), &piece.surface, supports)?;
        let uncreased = (cloth.rest != Rest::Mesh).then_some(0.0);
        let angles =
            Vec::from_iter(level.crease_angles(cloth).into_iter().map(|crease| crease.or(uncreased)));
        let junction = |(index, edge): (usize, &Edge)| {
            let (joint, length) = (level.joints.get(&edge.key())?, piece.rest_length(edge));
            Some((index, Junction::new(&piece.surface, (edge, length), joint, angles[index], per_element)))
        };
        let junctions = piece.surface.edges.iter().enumerate().filter_map(junction).collect();
        Ok(Self { angles, imperfection, junctions })
    }
}

/// One for each edge that has one, with vertices of the surface as its points. A junction has none.
pub fn folds(piece: &Piece, supports: &Supports, resting: &RestBending) -> Vec<Option<Fold>> {
    let fold = |(index, edge): (usize, &Edge)| {
        let (second_tip, offset) = match edge.second {
            _ if resting.junctions.contains_key(&index) => return None,
            Some(wing) => (piece.surface.tip(wing), Vec3::zeros()),
            None => (edge.ends[0], jaw(piece, edge, supports.clamped_axes(edge)?)),
        };
        Some(fold(piece, edge.first, (second_tip, offset), resting.angles[index], &resting.imperfection))
    };
    piece.surface.edges.iter().enumerate().map(fold).collect()
}

pub fn add(
    cloth: &CutCloth,
    piece: &Piece,
    (supports, resting): (&Supports, &RestBending),
    folds: Vec<Option<Fold>>,
    parts: &mut Parts,
) {
    let mesh = BendingMesh::new(piece, supports, resting, folds);
    match cloth.bending {
        Bending::Hinge => add_hinges(&mesh, cloth.damping, parts),
        Bending::Plate => add_plates(&mesh, cloth.damping, parts),
    }
}

fn add_hinges(mesh: &BendingMesh<'_>, damping: f64, parts: &mut Parts) {
    let BendingMesh { piece, resting, folds, bends } = mesh;
    if piece.has_bending_friction() {
        parts.warnings.push("the hinge law has no friction in bending; use the plate for that".into());
    }
    let plain = piece.surface.edges.iter().zip(folds).filter(|(edge, _)| !mesh.is_beside_limp(edge));
    let plain = plain.filter_map(|(edge, fold)| mesh.hinge(edge.wings(), (*fold)?, 0.0));
    let at_junctions = resting.junctions.iter().flat_map(|(&edge, junction)| {
        let owners = junction.owners(|triangle| piece.fabric(triangle).bends(), |triangle| !bends[triangle]);
        owners.into_iter().filter_map(move |triangles| {
            let wings = triangles.map(|triangle| mesh.wing(edge, triangle));
            mesh.hinge(
                wings.into_iter(),
                mesh.junction_fold(edge, triangles)?,
                junction.compliance(triangles),
            )
        })
    });
    parts.terms.add_elastic("bending", &plain.chain(at_junctions).collect(), damping);
}

fn add_plates(mesh: &BendingMesh<'_>, damping: f64, parts: &mut Parts) {
    let BendingMesh { piece, resting, folds, bends } = mesh;
    let slopes =
        Vec::from_iter((0..folds.len()).map(|edge| mesh.turns_freely(edge).then(|| parts.nodes.scalar())));
    let tests = (|triangle| piece.fabric(triangle).bends(), |triangle: usize| !bends[triangle]);
    let roles = resting
        .junctions
        .iter()
        .map(|(&edge, junction)| (edge, junction.roles(tests, [1.0], damping, parts)));
    let roles = BTreeMap::from_iter(roles);
    let frictions = Vec::from_iter(piece.fabrics.iter().map(Fabric::friction_stiffness));
    let (count, has_friction) = (piece.frames.len(), piece.has_bending_friction());
    let law_width = piece.history_width(|fabric| &fabric.bending_law);
    let plastic = parts.history.add(piece.index, PLASTIC_CURVATURE, 3 * usize::from(has_friction), count);
    let of_law = parts.history.add(piece.index, BENDING_HISTORY, law_width.unwrap_or(0), count);
    let plate = |triangle: usize| {
        let (mut plate, frame) = (mesh.plate(triangle, &slopes, &roles), &piece.frames[triangle]);
        if let Some(law) = &piece.fabric(triangle).bending_law {
            plate = plate.with_law(law, of_law(triangle), frame);
        }
        if let Some(friction) = frictions[piece.fabric_of[triangle]] {
            plate = plate.with_friction(plastic(triangle), frame, friction);
        }
        plate
    };
    let plates: Arc<[Plate]> = (0..count).filter(|&triangle| bends[triangle]).map(plate).collect();
    parts.terms.add_elastic("bending", &plates, damping);
    if has_friction || law_width.is_some() {
        parts.history.plates.push(plates);
    }
}

/// The fold from a wing to a vertex plus an offset. With no `rest_angle` it rests as it is in the mesh.
fn fold(
    piece: &Piece,
    wing: Wing,
    (second_tip, offset): (usize, Vec3),
    rest_angle: Option<f64>,
    imperfection: &[Vec3],
) -> Fold {
    let (surface, [from, to]) = (&piece.surface, piece.surface.ends(wing));
    let points = [from, to, surface.tip(wing), second_tip];
    let angle = |share: f64| {
        let mut corners = points.map(|vertex| surface.positions[vertex] + imperfection[vertex] * share);
        corners[3] += offset;
        Fold::angle(corners)
    };
    Fold {
        points,
        offset,
        rest_angle: rest_angle.unwrap_or(angle(0.0)),
        imperfection: angle(1.0) - angle(0.0),
    }
}

/// The fixed direction in which a clamp continues the cloth past a boundary edge.
pub fn jaw(piece: &Piece, edge: &Edge, held: [bool; 3]) -> Vec3 {
    let outward =
        piece.surface.along(edge).cross(&piece.surface.area_vector(edge.first.triangle).normalize());
    // On a plane of symmetry the edge slides and turns in the plane, and only the plane's normal
    // stays square to it.
    let along_held = Vec3::from_fn(|axis, _| if held[axis] { outward[axis] } else { 0.0 });
    if along_held.norm() > 0.9 * outward.norm() { along_held } else { outward }
}

struct BendingMesh<'a> {
    piece: &'a Piece,
    resting: &'a RestBending,
    folds: Vec<Option<Fold>>,
    /// For each triangle. One of a pinned region does not bend, which makes its edge a true clamp.
    bends: Vec<bool>,
}

impl<'a> BendingMesh<'a> {
    fn new(
        piece: &'a Piece,
        supports: &Supports,
        resting: &'a RestBending,
        folds: Vec<Option<Fold>>,
    ) -> Self {
        let surface = &piece.surface;
        let pinned = |triangle| supports.is_pinned_region(surface, triangle);
        // A region that is pinned out of its rest shape keeps the energy of that.
        let is_strained = |edge: usize| {
            let inside = surface.edges[edge].second.is_some()
                && surface.edges[edge].wings().all(|wing| pinned(wing.triangle));
            inside
                && folds[edge].is_some_and(|fold| {
                    (Fold::angle(fold.points.map(|vertex| surface.positions[vertex])) - fold.rest_angle).abs()
                        > FLAT
                })
        };
        let bends = |triangle| {
            piece.fabric(triangle).bends()
                && (!pinned(triangle) || surface.sides[triangle].into_iter().any(is_strained))
        };
        Self { piece, resting, bends: (0..surface.triangles.len()).map(bends).collect(), folds }
    }

    fn wing(&self, edge: usize, triangle: usize) -> Wing {
        Wing {
            triangle,
            corner: self.piece.surface.sides[triangle]
                .iter()
                .position(|&side_edge| side_edge == edge)
                .unwrap_or(0),
        }
    }

    /// From a wing of a junction to its owner, if that is another.
    fn junction_fold(&self, edge: usize, [flap, owner]: [usize; 2]) -> Option<Fold> {
        let tip = (self.piece.surface.tip(self.wing(edge, owner)), Vec3::zeros());
        let rest_angle = self.resting.junctions[&edge].rest_angle(flap, owner);
        (flap != owner)
            .then(|| fold(self.piece, self.wing(edge, flap), tip, rest_angle, &self.resting.imperfection))
    }

    /// `D` is the rigidity for curvature across the edge, and only the wings that bend count in the area. A seam adds its `compliance`.
    fn hinge(&self, wings: impl Iterator<Item = Wing> + Clone, fold: Fold, compliance: f64) -> Option<Hinge> {
        let length =
            wings.clone().next().map(|wing| self.piece.frames[wing.triangle].sides[wing.corner].norm())?;
        let (mut area, mut weighted) = (0.0, 0.0);
        for wing in wings.filter(|wing| self.bends[wing.triangle]) {
            let frame = &self.piece.frames[wing.triangle];
            let across = frame.across(wing.corner);
            area += frame.area;
            weighted +=
                frame.area * across.dot(&(self.piece.fabric(wing.triangle).bending_stiffness() * across));
        }
        let stiffness = weighted / area * length.powi(2) / area;
        let stiffness = stiffness / (1.0 + stiffness * compliance);
        let nodes = fold.points.map(|vertex| self.piece.node(vertex));
        (weighted > 0.0).then_some(Hinge { nodes, fold: Fold { points: [0, 1, 2, 3], ..fold }, stiffness })
    }

    /// Whether the edge's normal is an unknown, and not held by a clamp or a pinned region.
    fn turns_freely(&self, index: usize) -> bool {
        let edge = &self.piece.surface.edges[index];
        if self.resting.junctions.contains_key(&index) {
            return false;
        }
        if self.is_beside_limp(edge) {
            return edge.wings().any(|wing| self.bends[wing.triangle]);
        }
        edge.wings().all(|wing| self.bends[wing.triangle])
            && (edge.second.is_some() || self.folds[index].is_none())
    }

    /// A fabric with no rigidity takes no moment from its neighbour.
    fn is_beside_limp(&self, edge: &Edge) -> bool {
        edge.wings().any(|wing| !self.piece.fabric(wing.triangle).bends())
    }

    fn plate(
        &self,
        triangle: usize,
        slopes: &[Option<Node>],
        roles: &BTreeMap<usize, Vec<Role<1>>>,
    ) -> Plate {
        let (surface, frame) = (&self.piece.surface, &self.piece.frames[triangle]);
        let mut nodes = surface.triangles[triangle].map(|vertex| self.piece.node(vertex)).to_vec();
        // Each side's fold, the share of it that this triangle takes, and its slope.
        let turns = surface.sides[triangle].map(|edge| {
            match roles.get(&edge).and_then(|roles| roles.iter().find(|role| role.triangle == triangle)) {
                Some(role) => (
                    self.junction_fold(edge, [triangle, role.owner]),
                    1.0,
                    role.slopes.map(|slopes| slopes[0]),
                ),
                None => (self.folds[edge], if slopes[edge].is_some() { 0.5 } else { 1.0 }, slopes[edge]),
            }
        });
        let mut sides = turns.map(|(fold, share, _)| {
            let local = |fold: Fold| Fold {
                points: fold.points.map(|vertex| place_of(&mut nodes, self.piece.node(vertex))),
                ..fold
            };
            Side { fold: fold.map(local).map(|fold| (fold, share)), slope: None }
        });
        let points = nodes.len();
        for (corner, (.., slope)) in turns.into_iter().enumerate() {
            // The unknown is φ times the edge's length.
            let factor = surface.sign(Wing { triangle, corner }) / frame.sides[corner].norm();
            sides[corner].slope = slope.map(|node| (2 * points + place_of(&mut nodes, node), factor));
        }
        Plate::new(nodes, points, sides, frame, &self.piece.fabric(triangle).bending_stiffness())
    }
}
