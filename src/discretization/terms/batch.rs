//! Springs as they are made, less those that have broken.

use super::parts::Parts;
use crate::description::Spring;
use crate::discretization::damage::{Breakable, Damage};
use crate::element::{Dashpot, Node};

/// A run of one cloth's springs, which are counted whether they are whole or not.
pub struct Batch<'a> {
    cloth: usize,
    damage: &'a Damage,
    pub count: usize,
    springs: Vec<crate::element::Spring>,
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
    ) -> Option<crate::element::Spring> {
        let (&Spring { damping, tear, .. }, spring, index) =
            (described, spring_element(described, nodes, distance), self.count);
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

    /// Adds the springs that are whole, and their dashpots, to the terms.
    pub fn finish(self, parts: &mut Parts) {
        parts.terms.add("spring", self.springs);
        parts.terms.add_dampers(self.dashpots);
    }
}

pub fn spring_element(described: &Spring, nodes: [Node; 2], distance: f64) -> crate::element::Spring {
    let Spring { stiffness, stiffening, length, is_cable, .. } = *described;
    crate::element::Spring { nodes, stiffness, stiffening, length: length.unwrap_or(distance), is_cable }
}
