//! Whether a cloth's pins can stay where its panels are placed, once those are sewn.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::model::Discretization;
use super::piece::Piece;
use super::terms::supports::STRETCHED;
use crate::numerics::math::Vec3;

impl Discretization {
    /// For each unknown, whether nothing holds it at the start.
    pub fn free_at_start(&self) -> Vec<bool> {
        let mut free = self.space.free.clone();
        let holding = self.constraints.handles.iter().filter(|handle| handle.schedule.held.contains(&0.0));
        holding.flat_map(|handle| &handle.support.unknowns).for_each(|held| free[held.0] = false);
        free
    }

    /// Whether the pins of a piece with open seams would stretch it where they are placed. They then let go until it is sewn.
    pub(super) fn lets_go(&self, piece: &Piece) -> bool {
        self.is_held_apart(piece, |apart| apart.norm())
    }

    /// Whether it lets go, and its pins can keep their heights all the same.
    pub(super) fn keeps_heights(&self, piece: &Piece) -> bool {
        self.lets_go(piece) && !self.is_held_apart(piece, |apart| apart.dot(&self.up()).abs())
    }

    /// Whether two held vertices are farther apart, by some `measure`, than the sewn cloth reaches.
    fn is_held_apart(&self, piece: &Piece, measure: impl Fn(Vec3) -> f64) -> bool {
        if !self.setup.cloths[piece.index].is_unsewn() || !piece.has_gaps() {
            return false;
        }
        let (surface, layout) = (&piece.surface, &self.potential.layout);
        let free = Vec::from_iter(self.free_at_start().into_iter().map(f64::from));
        let held = |vertex: usize| layout.point(&free, piece.node(vertex)).map(|free| 1.0 - free);
        let mut links = vec![Vec::new(); piece.nodes.len()];
        for edge in &surface.edges {
            let [a, b] = edge.ends;
            [[a, b], [b, a]]
                .into_iter()
                .for_each(|[from, to]| links[from].push((to, piece.rest_length(edge))));
        }
        // Each vertex's nearest held one across the cloth, and how far that is. Numbers that are not negative sort as their bits do.
        let mut nearest = vec![None; links.len()];
        let mut front = BinaryHeap::from_iter(
            (0..links.len())
                .filter(|&vertex| held(vertex).max() > 0.0)
                .map(|vertex| Reverse((0, vertex, vertex))),
        );
        while let Some(Reverse((bits, vertex, source))) = front.pop() {
            if nearest[vertex].is_none() {
                let way = f64::from_bits(bits);
                nearest[vertex] = Some((source, way));
                front.extend(
                    links[vertex]
                        .iter()
                        .map(|&(next, length)| Reverse(((way + length).to_bits(), next, source))),
                );
            }
        }
        surface.edges.iter().any(|edge| {
            let [Some((a, to_a)), Some((b, to_b))] = edge.ends.map(|end| nearest[end]) else { return false };
            let apart =
                (surface.positions[a] - surface.positions[b]).component_mul(&held(a)).component_mul(&held(b));
            measure(apart) > (1.0 + STRETCHED) * (to_a + piece.rest_length(edge) + to_b)
        })
    }
}

impl Piece {
    /// Whether closing its seams in place would stretch it.
    pub fn has_gaps(&self) -> bool {
        self.seams.gap > STRETCHED * self.mean_edge()
    }
}
