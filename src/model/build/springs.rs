//! Springs and cables, between vertices of any cloths or to fixed points.

use super::given::Given;
use super::select::{self, select};
use super::{Holder, Parts, Vertex, lattice};
use crate::energy::{self, Dashpot, Node};
use crate::math::{Vec3, is_non_negative, is_positive};
use crate::model::springs::Ends;
use crate::model::tearing::{Breakable, Damage};
use crate::model::{Cloth, ModelError, Part, Piece, Spring};

/// A run of one cloth's springs, which are counted whether they are whole or not.
pub struct Batch<'a> {
    cloth: usize,
    damage: &'a Damage,
    count: usize,
    springs: Vec<energy::Spring>,
    dashpots: Vec<Dashpot>,
}

impl<'a> Batch<'a> {
    /// `count` of the cloth's springs come before these.
    pub fn new((cloth, damage): (usize, &'a Damage), count: usize) -> Self {
        Self { cloth, damage, count, springs: Vec::new(), dashpots: Vec::new() }
    }

    /// Adds one between nodes that rest `distance` apart, unless it has broken.
    pub fn push(
        &mut self,
        described: &Spring,
        nodes: [Node; 2],
        distance: f64,
        parts: &mut Parts,
    ) -> Option<energy::Spring> {
        let (&Spring { damping, tear, .. }, spring, index) =
            (described, element(described, nodes, distance), self.count);
        self.count += 1;
        if self.damage.broken.contains(&index) {
            return None;
        }
        parts.links.push((nodes, distance));
        parts.breakables.extend(tear.map(|strain| Breakable { cloth: self.cloth, index, spring, strain }));
        self.dashpots.extend((damping > 0.0).then_some(Dashpot { spring, damping }));
        self.springs.push(spring);
        Some(spring)
    }

    pub fn finish(self, parts: &mut Parts) {
        parts.terms.add("spring", self.springs);
        parts.terms.add_dampers(self.dashpots);
    }
}

fn element(described: &Spring, nodes: [Node; 2], distance: f64) -> energy::Spring {
    let Spring { stiffness, stiffening, length, is_cable, .. } = *described;
    energy::Spring { nodes, stiffness, stiffening, length: length.unwrap_or(distance), is_cable }
}

/// Marks the vertices with neither mass nor spring, whose motion nothing would decide.
pub fn loose_vertices(cloth: &Cloth, given: &Given, masses: &[f64]) -> Vec<bool> {
    let mut loose: Vec<_> = masses.iter().map(|&mass| mass == 0.0).collect();
    let ends =
        cloth.springs.iter().flat_map(|spring| own_ends(spring, given, Part::Spring(0)).unwrap_or_default());
    ends.for_each(|vertex| loose[vertex] = false);
    loose
}

fn own_ends(spring: &Spring, given: &Given, part: Part) -> Result<Vec<usize>, ModelError> {
    match &spring.ends {
        Ends::Pair(ends) => ends.iter().map(|&end| select::vertex(end, given, part)).collect(),
        Ends::Anchored(vertices, _) | Ends::Across(vertices, ..) => select(vertices, given, part),
    }
}

/// `damage` comes with the cloth's place among the `pieces`.
pub fn add(
    cloth: &Cloth,
    damage: (usize, &Damage),
    pieces: &[Piece],
    givens: &[Given],
    parts: &mut Parts,
) -> Result<(), ModelError> {
    let (piece, given) = (&pieces[damage.0], &givens[damage.0]);
    let mut batch = Batch::new(damage, lattice::count(cloth, given));
    let end = |piece: &Piece, vertex: usize| (piece.node(vertex), piece.surface.positions[vertex]);
    for (index, spring) in cloth.springs.iter().enumerate() {
        let part = Part::Spring(index);
        let own = own_ends(spring, given, part)?;
        let others: Vec<_> = match &spring.ends {
            Ends::Pair(_) => vec![end(piece, own[1])],
            Ends::Anchored(_, point) => {
                vec![(add_anchor(format!("{}.spring{index}", cloth.name), *point, parts), *point); own.len()]
            }
            Ends::Across(_, name, vertices) => {
                let missing =
                    || part.error(format!("there is no cloth {name:?}"), "give the name of a cloth");
                let other = pieces.iter().position(|piece| piece.name == *name).ok_or_else(missing)?;
                let among = select(vertices, &givens[other], part)?;
                let nearest = |&vertex: &usize| {
                    select::nearest(
                        &pieces[other].surface.positions,
                        among.iter().copied(),
                        end(piece, vertex).1,
                    )
                };
                own.iter().filter_map(nearest).map(|vertex| end(&pieces[other], vertex)).collect()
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
        let known = parts.springs.len();
        for (from, to) in own.iter().map(|&vertex| end(piece, vertex)).zip(others) {
            let distance = (to.1 - from.1).norm();
            let has_length = is_positive(distance) && spring.length.is_none_or(is_positive);
            part.require(
                has_length,
                "has no length",
                "join two points that are apart, and give a length above zero",
            )?;
            let is_whole = batch.push(spring, [from.0, to.0], distance, parts).is_some();
            if parts.springs.len() == known {
                parts.springs.push((
                    format!("{}.spring{index}", cloth.name),
                    element(spring, [from.0, to.0], distance),
                    is_whole,
                ));
            }
        }
    }
    batch.finish(parts);
    Ok(())
}

fn add_anchor(name: String, point: Vec3, parts: &mut Parts) -> Node {
    let node = parts.nodes.points(1).start;
    parts.vertices.push(Vertex {
        node,
        start: point,
        velocity: Vec3::zeros(),
        held: [Some(0.0); 3],
        mass: 0.0,
        drag: 0.0,
    });
    parts.supports.push(Holder(name, (0..3).map(|axis| (node, axis)).collect()));
    parts.anchors.push(node);
    node
}
