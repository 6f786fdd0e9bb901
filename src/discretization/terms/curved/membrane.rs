//! The in-plane terms of cubic triangles.

use std::sync::Arc;

use nalgebra::Matrix3;

use super::bands::Band;
use super::rims::rim;
use super::shell::Shell;
use crate::description::CutCloth;
use crate::discretization::history::MEMBRANE_HISTORY;
use crate::discretization::piece::Piece;
use crate::discretization::terms::parts::Parts;
use crate::element::{
    Collapse, CurvedBarrier, CurvedCollapse, CurvedMembrane, MaterialPoint, Stabilization, YarnLimit,
};
use crate::geometry::mesh::cubic;
use crate::material::{Fabric, MembraneLaw};
use crate::numerics::math::Vec3;

/// The variation of strain within a triangle of area `A` meets at most this many times `B/A`, in cloth that is not taut. A fifth of it drapes
/// too softly, and twice as much traps folds on a mesh whose triangles are half a fold wide.
const VARIATION: f64 = 5e3;
/// A band of width `w` along a gathered line resists shortening with this many times `B/w²`. It stands for the wrinkles that are finer than that.
const GATHERED: f64 = 200.0;

pub fn add(cloth: &CutCloth, shell: &Shell, piece: &Piece, parts: &mut Parts) -> Arc<[CurvedMembrane]> {
    let (count, law_width) = (shell.shapes.len(), piece.history_width(|fabric| &fabric.membrane_law));
    let first = parts.history.add(piece.index, MEMBRANE_HISTORY, law_width.unwrap_or(0), 6 * count);
    let slopes = Vec::from_iter(piece.fabrics.iter().map(|fabric| MembraneLaw::of(fabric).slopes([0.0; 3])));
    let (mut membranes, mut rims, mut limits, mut collapses) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (triangle, rest) in shell.shapes.iter().enumerate() {
        let (fabric, nodes) = (
            piece.fabric(cubic::first_facet(triangle)),
            shell.mesh.nodes[triangle].map(|vertex| piece.node(vertex)),
        );
        let material = std::array::from_fn(|point| {
            let law = piece.membrane_law(
                cubic::first_facet(triangle),
                rest.areas[point],
                first(6 * triangle + point),
            );
            MaterialPoint::new(fabric.membrane_stiffness() * rest.areas[point], law)
        });
        // Nothing is known of a program's law, and cloth that wrinkles or has no rigidity has no folds to lock.
        let rigidity = fabric.bending[0].max(fabric.bending[1]);
        let is_plain = piece.wrinkles() || fabric.has_own_membrane() || rigidity == 0.0;
        let most = if is_plain { f64::INFINITY } else { shell.tautness * VARIATION * rigidity / rest.area() };
        let slopes = slopes[piece.fabric_of[cubic::first_facet(triangle)]];
        let shares = slopes.map(|slope| (most / slope).min(1.0).sqrt());
        let band = shell.bands[shell.mesh.cells[triangle].root()].filter(|_| !is_plain);
        let measured = band.map_or_else(
            || rest.clone(),
            |band| Arc::new(rest.measured_by(&yielding(fabric, band, rigidity))),
        );
        let membrane =
            CurvedMembrane { nodes, rest: measured, material, stabilization: Stabilization(shares.into()) };
        if membrane.stabilization != Stabilization::NONE && band.is_none() {
            let (corners, sides) = (&shell.mesh.corners, piece.frames[cubic::first_facet(triangle)].sides);
            let free =
                (0..3).filter(|&corner| corners.edges[corners.sides[triangle][corner]].second.is_none());
            rims.extend(free.map(|corner| rim(&membrane, corner, sides[corner].normalize(), slopes)));
        }
        membranes.push(membrane);
        if let Some(limit) = fabric.limit {
            limits.push(CurvedBarrier {
                nodes,
                rest: rest.clone(),
                bound: YarnLimit::new(rest.area(), fabric.stretch, limit),
            });
        }
        if fabric.bends() {
            let usual = CurvedCollapse::PINCHED * band.map_or(1.0, |band| band.shortest);
            let onset = if is_plain { Collapse::CRUSHED } else { usual };
            collapses.push(CurvedCollapse { nodes, rest: rest.clone(), shear: fabric.shear, onset });
        }
    }
    let membranes = Arc::from(membranes);
    parts.history.curved_membranes.extend(law_width.map(|_| Arc::clone(&membranes)));
    parts.terms.add_elastic("membrane", &membranes, cloth.damping);
    parts.terms.add("membrane", rims);
    parts.terms.add_limit(limits);
    parts.terms.add("collapse", collapses);
    membranes
}

/// The map that takes from a strain all but the share `s` of its extension along a band: `I − (1 − s) b (K b)ᵀ/(bᵀ K b)`, where `b` is that extension.
fn yielding(fabric: &Fabric, Band { along, width, .. }: Band, rigidity: f64) -> Matrix3<f64> {
    let extension = Vec3::new(along.x * along.x, along.y * along.y, 2.0 * along.x * along.y);
    let stress = fabric.membrane_stiffness() * extension;
    let share = (GATHERED * rigidity / (width * width) / stress.dot(&extension)).min(1.0).sqrt();
    Matrix3::identity() - (1.0 - share) / stress.dot(&extension) * extension * stress.transpose()
}
