//! Springs and cables, between vertices of any cloths or to fixed points.

use super::batch::{Batch, spring_element};
use super::lattice;
use super::parts::{HeldNodes, Parts, Vertex};
use crate::description::{CutCloth, FarEnd, ModelError, Part, Selection, Spring};
use crate::discretization::damage::Damage;
use crate::discretization::piece::Piece;
use crate::discretization::surface::given::Given;
use crate::discretization::surface::select::{nearest, select, vertex};
use crate::element::Node;
use crate::numerics::math::{Vec3, is_non_negative, is_positive};

/// Marks the vertices with neither mass nor spring, whose motion nothing would decide.
pub fn loose_vertices(cloth: &CutCloth, given: &Given, masses: &[f64]) -> Vec<bool> {
    let mut loose: Vec<_> = masses.iter().map(|&mass| mass == 0.0).collect();
    let ends = cloth
        .springs
        .iter()
        .flat_map(|spring| near_ends(spring, given, Part::Listed("spring", 0)).unwrap_or_default());
    ends.for_each(|vertex| loose[vertex] = false);
    loose
}

/// The vertices that a spring starts from. One with no far end has both of its own.
pub fn near_ends(spring: &Spring, given: &Given, part: Part) -> Result<Vec<usize>, ModelError> {
    match (&spring.far_end, &spring.vertices) {
        (Some(_), vertices) => select(vertices, given, part),
        (None, Selection::Vertices(ends)) if ends.len() == 2 => {
            ends.iter().map(|&end| vertex(end, given, part)).collect()
        }
        (None, _) => {
            Err(part.error("has one end only", "give two `vertices`, or the other end as `anchor` or `to`"))
        }
    }
}

/// `damage` comes with the cloth's place among the `pieces`.
pub fn add(
    cloth: &CutCloth,
    damage: (usize, &Damage),
    pieces: &[Piece],
    givens: &[Given],
    parts: &mut Parts,
) -> Result<(), ModelError> {
    let (piece, given) = (&pieces[damage.0], &givens[damage.0]);
    let mut batch = Batch::new(damage, lattice::count(cloth, given));
    let end = |piece: &Piece, vertex: usize| (piece.node(vertex), piece.surface.positions[vertex]);
    for (index, spring) in cloth.springs.iter().enumerate() {
        let part = Part::Listed("spring", index);
        let first_ends = near_ends(spring, given, part)?;
        let others: Vec<_> = match &spring.far_end {
            None => vec![end(piece, first_ends[1])],
            Some(FarEnd::Anchor(point)) => {
                vec![
                    (add_anchor(format!("{}.spring{index}", cloth.name), *point, parts), *point);
                    first_ends.len()
                ]
            }
            Some(FarEnd::Nearest(partners)) => {
                let (name, vertices) = (partners.cloth.as_ref().unwrap_or(&cloth.name), &partners.vertices);
                let missing =
                    || part.error(format!("there is no cloth {name:?}"), "give the name of a cloth");
                let other = pieces.iter().position(|piece| piece.name == *name).ok_or_else(missing)?;
                let among = select(vertices, &givens[other], part)?;
                let nearest = |&vertex: &usize| {
                    nearest(&pieces[other].surface.positions, among.iter().copied(), end(piece, vertex).1)
                };
                first_ends.iter().filter_map(nearest).map(|vertex| end(&pieces[other], vertex)).collect()
            }
        };
        let is_possible = is_positive(spring.stiffness)
            && is_non_negative(spring.stiffening)
            && is_non_negative(spring.damping);
        part.require(
            is_possible,
            "would release energy when stretched",
            "give a stiffness above zero, and a stiffening and a damping of zero or more",
        )?;
        part.require(spring.tear.is_none_or(is_positive), "would break at rest", "give a strain above zero")?;
        for (from, to) in first_ends.iter().map(|&vertex| end(piece, vertex)).zip(others) {
            let distance = (to.1 - from.1).norm();
            let has_length = is_positive(distance) && spring.length.is_none_or(is_positive);
            part.require(
                has_length,
                "has no length",
                "join two points that are apart, and give a length above zero",
            )?;
            let is_whole = batch.push(spring, [from.0, to.0], distance, parts).is_some();
            let element = spring_element(spring, [from.0, to.0], distance);
            parts.springs.push((format!("{}.spring{index}", cloth.name), element, is_whole));
        }
    }
    Part::Key("broken").require(
        cloth.broken.iter().all(|&spring| spring < batch.count),
        format!("the cloth has only {} springs", batch.count),
        "count them from zero",
    )?;
    batch.finish(parts);
    Ok(())
}

pub fn add_anchor(name: String, point: Vec3, parts: &mut Parts) -> Node {
    let node = parts.nodes.points(1).start;
    parts.vertices.push(Vertex {
        node,
        start: point,
        velocity: Vec3::zeros(),
        held: [Some(0.0); 3],
        mass: 0.0,
        drag: 0.0,
    });
    parts.supports.push(HeldNodes { name, axes: (0..3).map(|axis| (node, axis)).collect() });
    parts.anchors.push(node);
    node
}
