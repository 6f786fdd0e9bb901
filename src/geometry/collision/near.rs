//! The pairs that are near each other at one place, which serve until a vertex leaves its skin.

use super::pair::Pair;
use super::placement::Points;
use super::world::World;

/// Pairs are offered from this many ranges, which covers the longer ranges of a start that is being eased.
const MARGIN: f64 = 1.05;

#[derive(Default)]
pub struct Near {
    anchor: Points,
    /// In order, each with the distance that it can close before it is within range.
    pairs: Vec<(Pair, f64)>,
}

impl Near {
    /// `pairs` are those that a search found near at `anchor`.
    pub fn new(world: &World, anchor: Points, pairs: Vec<Pair>) -> Self {
        let with_room = |pair| (pair, world.gap(&anchor, &pair).1 - MARGIN * world.full_range(&pair));
        Self { pairs: pairs.into_iter().map(with_room).collect(), anchor }
    }

    pub fn pairs(&self) -> impl Iterator<Item = &Pair> {
        self.pairs.iter().map(|entry| &entry.0)
    }

    /// The pairs that may be within range on the straight way between the `ends`, in order.
    /// There is no answer if the ends are too far from the anchor.
    pub fn within_range(&self, world: &World, ends: [&Points; 2]) -> Option<Vec<Pair>> {
        if ends
            .iter()
            .any(|end| end.cloth.len() != self.anchor.cloth.len() || end.obstacles != self.anchor.obstacles)
        {
            return None;
        }
        let moved = |(point, &skin): (usize, &f64)| {
            let [first, last] = ends.map(|end| (end.cloth[point] - self.anchor.cloth[point]).norm_squared());
            Some(first.max(last).sqrt()).filter(|&moved| moved <= skin)
        };
        let moves: Vec<_> = world.skin.iter().enumerate().map(moved).collect::<Option<_>>()?;
        let farthest = |side: &[u32]| {
            side.iter().filter_map(|&point| moves.get(point as usize)).fold(0.0, |a: f64, &b| a.max(b))
        };
        let may_close =
            |(pair, room): &&(Pair, f64)| pair.sides().into_iter().map(farthest).sum::<f64>() > *room;
        Some(self.pairs.iter().filter(may_close).map(|entry| entry.0).collect())
    }
}
