//! The in-plane terms of cubic triangles.

use std::sync::Arc;

use super::shell::Shell;
use crate::description::CutCloth;
use crate::discretization::history::MEMBRANE_HISTORY;
use crate::discretization::piece::Piece;
use crate::discretization::terms::parts::Parts;
use crate::element::{CurvedBarrier, CurvedCollapse, CurvedMembrane, MaterialPoint, Softening, YarnLimit};
use crate::geometry::mesh::cubic;
use crate::material::{Fabric, MembraneLaw};

/// A softened triangle is as stiff as the fabric is in shear, but between these multiples of `B/l²`, the tension of a fold of the
/// bending length `l`. In that range the iterations and the folds are much the same.
const STIFFNESS: [f64; 2] = [1000.0, 4000.0];
/// Yarns that are not this many times as stiff as that are left as they are.
const WORTH_SOFTENING: f64 = 4.0;

pub fn add(cloth: &CutCloth, shell: &Shell, piece: &Piece, parts: &mut Parts) -> Arc<[CurvedMembrane]> {
    let (count, law_width) = (shell.shapes.len(), piece.history_width(|fabric| &fabric.membrane_law));
    let first = parts.history.add(piece.index, MEMBRANE_HISTORY, law_width.unwrap_or(0), 6 * count);
    let softenings = Vec::from_iter(piece.fabrics.iter().map(softening));
    let (mut membranes, mut limits, mut collapses) = (Vec::new(), Vec::new(), Vec::new());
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
        let softening = if piece.wrinkles() {
            Softening::NONE
        } else {
            softenings[piece.fabric_of[cubic::first_facet(triangle)]]
        };
        membranes.push(CurvedMembrane { nodes, rest: rest.clone(), material, softening });
        if let Some(limit) = fabric.limit {
            let bounds = rest.areas.map(|area| YarnLimit::new(area, fabric.stretch, limit));
            limits.push(CurvedBarrier { nodes, rest: rest.clone(), bounds, softening });
        }
        if fabric.bends() {
            collapses.push(CurvedCollapse { nodes, rest: rest.clone(), shear: fabric.shear });
        }
    }
    let membranes = Arc::from(membranes);
    parts.history.curved_membranes.extend(law_width.map(|_| Arc::clone(&membranes)));
    parts.terms.add_elastic("membrane", &membranes, cloth.damping);
    parts.terms.add_limit(limits);
    parts.terms.add("collapse", collapses);
    membranes
}

/// Curves are softened by their slopes at rest. Nothing is known of a program's law, or of what it would keep in its history.
fn softening(fabric: &Fabric) -> Softening {
    let tensions = fabric
        .bending
        .iter()
        .zip(fabric.bending_lengths())
        .map(|(rigidity, length)| rigidity / (length * length));
    let tension = tensions.fold(0.0, f64::max);
    let [least, most] = STIFFNESS.map(|factor| factor * tension);
    let cap = if tension > 0.0 { fabric.shear.clamp(least, most) } else { fabric.shear };
    let share =
        |stiffness: f64| if stiffness > WORTH_SOFTENING * cap { (cap / stiffness).sqrt() } else { 1.0 };
    match fabric.has_own_membrane() {
        false => Softening(MembraneLaw::of(fabric).slopes([0.0; 3]).map(share).into()),
        true => Softening::NONE,
    }
}
