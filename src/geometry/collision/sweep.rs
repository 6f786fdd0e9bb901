//! What a straight step runs into.

use std::collections::BTreeMap;

use super::advance::Path;
use super::pair::{Kind, Pair};
use super::placement::Points;
use super::search::Motion;
use super::tree::Findings;
use super::world::World;
use crate::numerics::threads;

const PAIRS_PER_TASK: usize = 256;

/// The first impact of each simplex of cloth that has one. So its size is bounded by the cloth's, however long the step is.
#[derive(Debug, Default)]
pub struct Sweep(BTreeMap<(Kind, [u32; 3]), (f64, Pair)>);

impl Sweep {
    /// The share of the step that is surely safe; infinite if it all is.
    pub fn safe_fraction(&self) -> f64 {
        self.0.values().fold(f64::INFINITY, |least, impact| least.min(impact.0))
    }

    pub fn hits(&self) -> impl Iterator<Item = Pair> {
        self.0.values().map(|impact| impact.1)
    }

    fn add_impact(&mut self, simplex: (Kind, [u32; 3]), impact: (f64, Pair)) {
        let first = self.0.entry(simplex).or_insert(impact);
        if impact < *first {
            *first = impact;
        }
    }

    fn examine(&mut self, world: &World, ends: [&Points; 2], pair: Pair, range: f64) {
        if let Some(time) = (range > 0.0).then(|| world.path(ends, &pair).impact(range)).flatten() {
            let cloth = pair.sides()[usize::from(!world.is_cloth(pair.points[0]))];
            self.add_impact((pair.kind, [0, 1, 2].map(|index| cloth[index % cloth.len()])), (time, pair));
        }
    }
}

impl Findings for Sweep {
    fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(simplex, impact)| self.add_impact(simplex, impact));
    }
}

impl World {
    pub fn sweep(&self, from: &Points, to: &Points) -> Sweep {
        Motion { world: self, from, to, known: &[] }
            .pairs(|sweep: &mut Sweep, pair| sweep.examine(self, [from, to], pair, self.range(&pair)))
    }

    /// Sweeps for impacts, where `pairs` are all that can meet. Each comes with its range.
    pub fn sweep_among(&self, pairs: &[(Pair, f64)], from: &Points, to: &Points) -> Sweep {
        let parts = threads::map(pairs.chunks(PAIRS_PER_TASK), |chunk| {
            let mut sweep = Sweep::default();
            chunk.iter().for_each(|&(pair, range)| sweep.examine(self, [from, to], pair, range));
            sweep
        });
        parts.into_iter().fold(Sweep::default(), |mut all, more| {
            all.merge(more);
            all
        })
    }

    pub(super) fn path(&self, [from, to]: [&Points; 2], pair: &Pair) -> Path {
        Path {
            kind: pair.kind,
            from: self.corners(from, pair),
            to: self.corners(to, pair),
            core: self.core(pair),
        }
    }
}
