//! What a seam's allowances or its zip add to its bending: a rod along it, which stores `½ EI κ²` per length.
//!
//! The curvature of a seam within the cloth cannot change, so the rod only resists that out of it.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::PI;

use super::parts::Parts;
use super::refinement::Level;
use super::supports::Supports;
use crate::description::CutCloth;
use crate::discretization::piece::Piece;
use crate::element::Bend;
use crate::geometry::mesh::{Edge, Wing};
use crate::numerics::math::Vec3;

/// A seam goes on through a vertex if it turns there by less than this in the flat pattern (rad).
const STRAIGHT: f64 = 0.5;

pub fn add(cloth: &CutCloth, level: &Level, piece: &Piece, supports: &Supports, parts: &mut Parts) {
    let (surface, allowance) =
        (&piece.surface, cloth.allowance.filter(|_| piece.panel_names.is_some()).unwrap_or(0.0));
    let of_wing = |Wing { triangle, corner }: Wing| {
        let t = piece.frames[triangle].sides[corner].normalize();
        let along = Vec3::new(t.x * t.x, t.y * t.y, 2.0 * t.x * t.y);
        allowance * along.dot(&(piece.fabric(triangle).bending_stiffness() * along))
    };
    let rigidity = |edge: &Edge| {
        let is_seam = allowance > 0.0 && piece.is_seam(edge);
        let of_allowances = if is_seam { edge.wings().map(of_wing).sum() } else { 0.0 };
        of_allowances + level.joints.get(&edge.key()).map_or(0.0, |joint| joint.rigidity)
    };
    let rigidities =
        BTreeMap::from_iter(surface.edges.iter().map(rigidity).enumerate().filter(|entry| entry.1 > 0.0));
    if rigidities.is_empty() {
        return;
    }
    let (stars, mut bends) = (surface.stars(), Vec::new());
    for vertex in BTreeSet::from_iter(rigidities.keys().flat_map(|&edge| surface.edges[edge].ends)) {
        let is_seam =
            |edge: &usize| rigidities.contains_key(edge) && surface.edges[*edge].ends.contains(&vertex);
        let seams = |triangles: &[usize]| {
            BTreeSet::from_iter(
                triangles.iter().flat_map(|&triangle| surface.sides[triangle]).filter(is_seam),
            )
        };
        let angle = |&triangle: &usize| {
            let (sides, corner) = (
                piece.frames[triangle].sides,
                surface.triangles[triangle].iter().take_while(|&&other| other != vertex).count(),
            );
            PI - sides[(corner + 1) % 3].angle(&sides[(corner + 2) % 3])
        };
        // The sectors of cloth between its seams. Where seams cross, each goes on past two of those.
        let fans = surface.fans(&stars[vertex], |edge| !is_seam(&edge));
        let sectors = Vec::from_iter(fans.iter().map(|fan| (seams(fan), fan.iter().map(angle).sum::<f64>())));
        let doubles = sectors.iter().flat_map(|a| sectors.iter().map(move |b| (&a.0 ^ &b.0, a.1 + b.1)));
        let straight = doubles
            .chain(sectors.iter().cloned())
            .filter(|(edges, angle)| edges.len() == 2 && (angle - PI).abs() < STRAIGHT);
        let far = |edge: usize| surface.edges[edge].ends.iter().sum::<usize>() - vertex;
        let length = |edge: usize| piece.rest_length(&surface.edges[edge]);
        for edges in BTreeSet::from_iter(straight.map(|sector| Vec::from_iter(sector.0))) {
            let [a, b] = [edges[0], edges[1]];
            bends.push(Bend {
                nodes: [far(a), vertex, far(b)].map(|vertex| piece.node(vertex)),
                inverses: [1.0 / length(a), 1.0 / length(b)],
                clamped: Vec3::zeros(),
                stiffness: 2.0 / (length(a) / rigidities[&a] + length(b) / rigidities[&b]),
            });
        }
        let clamped = seams(&stars[vertex])
            .into_iter()
            .filter(|&edge| supports.is_clamped(vertex) && !supports.is_clamped(far(edge)));
        bends.extend(clamped.map(|edge| Bend {
            nodes: [vertex, vertex, far(edge)].map(|vertex| piece.node(vertex)),
            inverses: [0.0, 1.0 / length(edge)],
            clamped: (surface.positions[far(edge)] - surface.positions[vertex]).normalize(),
            stiffness: 2.0 * rigidities[&edge] / length(edge),
        }));
    }
    parts.terms.add("bending", bends);
}
