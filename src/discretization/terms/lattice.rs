//! Cloth that is made of masses and springs on a grid.

use std::collections::HashSet;

use super::batch::Batch;
use super::parts::Parts;
use crate::description::{CutCloth, Lattice, Material, ModelError, Part, Rest, Spring};
use crate::discretization::damage::Damage;
use crate::discretization::piece::Piece;
use crate::discretization::surface::given::Given;
use crate::material::Fabric;
use crate::numerics::math::{Vec2, is_non_negative, is_positive};

/// One spring of a grid.
struct Link {
    ends: [usize; 2],
    /// In cells.
    span: [isize; 2],
    stiffness: f64,
}

/// Checks a lattice, and gives the fabric that it is taken for in contact.
pub fn stand_in(cloth: &CutCloth, lattice: &Lattice, given: &Given) -> Result<Fabric, ModelError> {
    let part = Part::Key("lattice");
    part.require(
        given.mesh.cells.is_some() && cloth.refine == 0,
        "springs need a grid",
        "give a rectangle with `cells`, and do not refine it",
    )?;
    part.require(
        given.surface.positions.len() == given.mesh.positions.len(),
        "the cells have no size one way",
        "check the rectangle's sides and their units",
    )?;
    let is_plain = cloth.rest == Rest::Mesh && cloth.creases.is_empty() && cloth.imperfection.is_none();
    part.require(is_plain, "springs rest as the grid is", "leave out `rest`, creases and the imperfection")?;
    let is_possible = [lattice.mass, lattice.structural, lattice.thickness].into_iter().all(is_positive)
        && [lattice.shear, lattice.bending, lattice.stiffening, lattice.damping]
            .into_iter()
            .all(is_non_negative);
    part.require(
        is_possible,
        "a value is impossible",
        "give a mass, a structural stiffness and a thickness above zero, and nothing below zero",
    )?;
    part.require(
        matches!(lattice.reach, 2 | 3),
        format!("bending springs cannot reach {} nodes away", lattice.reach),
        "give 2 or 3",
    )?;
    let area: f64 = (0..given.surface.triangles.len()).map(|triangle| given.surface.area(triangle)).sum();
    let density = lattice.mass * given.surface.positions.len() as f64 / area;
    Ok(Fabric::woven(density, lattice.thickness, [lattice.structural; 2], lattice.structural, [0.0; 2]))
}

/// There are none unless the cloth is a lattice.
fn links(cloth: &CutCloth, given: &Given) -> Vec<Link> {
    let (Material::Lattice(lattice), Some([columns, rows])) = (&cloth.material, given.mesh.cells) else {
        return Vec::new();
    };
    let reach = lattice.reach as isize;
    let kinds = [
        ([[1, 0], [0, 1]], lattice.structural),
        ([[1, 1], [-1, 1]], lattice.shear),
        ([[reach, 0], [0, reach]], lattice.bending),
    ];
    let spans = kinds
        .into_iter()
        .filter(|kind| kind.1 > 0.0)
        .flat_map(|(spans, stiffness)| spans.map(|span| (span, stiffness)));
    let from_each_node = |(span, stiffness): ([isize; 2], f64)| {
        (0..(columns + 1) * (rows + 1)).filter_map(move |node| {
            let column =
                (node % (columns + 1)).checked_add_signed(span[0]).filter(|&column| column <= columns)?;
            let row = (node / (columns + 1)).checked_add_signed(span[1]).filter(|&row| row <= rows)?;
            Some(Link { ends: [node, column + row * (columns + 1)], span, stiffness })
        })
    };
    spans.flat_map(from_each_node).collect()
}

pub fn count(cloth: &CutCloth, given: &Given) -> usize {
    links(cloth, given).len()
}

/// If the cloth is a lattice, the triangles that still have both their structural springs.
pub fn sound_triangles(cloth: &CutCloth, given: &Given, damage: &Damage) -> Option<Vec<usize>> {
    let (links, surface) = (links(cloth, given), &given.surface);
    let broken = damage
        .broken
        .iter()
        .filter_map(|&index| links.get(index))
        .filter(|link| matches!(link.span, [1, 0] | [0, 1]));
    let gone: HashSet<_> = broken.map(|link| link.ends).collect();
    let is_sound = |&triangle: &usize| {
        surface.sides[triangle].iter().all(|&edge| !gone.contains(&surface.edges[edge].key()))
    };
    (!gone.is_empty()).then(|| (0..surface.triangles.len()).filter(is_sound).collect())
}

/// Returns the springs that are whole, each with its span at rest.
pub fn add(
    cloth: &CutCloth,
    damage: (usize, &Damage),
    given: &Given,
    piece: &Piece,
    parts: &mut Parts,
) -> Vec<(crate::element::Spring, Vec2)> {
    let (mut batch, mut whole) = (Batch::new(damage, 0), Vec::new());
    if let (Material::Lattice(lattice), Some([columns, _])) = (&cloth.material, given.mesh.cells) {
        let positions = &piece.surface.positions;
        let cell = Vec2::from([1, columns + 1].map(|next| (positions[next] - positions[0]).norm()));
        for Link { ends, span, stiffness } in links(cloth, given) {
            let spring = Spring::new(ends, stiffness)
                .stiffening(lattice.stiffening)
                .damping(lattice.damping + cloth.damping * stiffness);
            let span = cell.component_mul(&Vec2::from(span.map(|cells| cells as f64)));
            let added = batch.push(
                &Spring { tear: cloth.tear, ..spring },
                ends.map(|end| piece.node(end)),
                span.norm(),
                parts,
            );
            whole.extend(added.map(|spring| (spring, span)));
        }
    }
    batch.finish(parts);
    whole
}
