//! The pairs that are near each other along one straight way. They serve any path that stays within a skin of a part of it, and only
//! the points that leave their skins need a new search.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::pair::Pair;
use super::placement::Points;
use super::search::{MARGIN, Motion};
use super::world::World;
use crate::numerics::threads;

/// A way that has more pairs than this for each point of cloth goes through everything, and is not worth a list.
const MOST_PER_POINT: usize = 200;
/// Once there is a search, it is also for the points that are this share of their skins from the way. They would be next.
const STRAYING: f64 = 0.5;
/// The way is cut to a path that uses less than this share of it.
const USED: f64 = 0.5;
const PAIRS_PER_TASK: usize = 256;

#[derive(Clone, Copy)]
struct Neighbours {
    pair: Pair,
    range: f64,
    /// The distance that it can close, anywhere on the way, before it is within range.
    room: f64,
}

#[derive(Default)]
pub struct Near {
    way: [Points; 2],
    /// In order.
    pairs: Vec<Neighbours>,
}

impl World {
    /// The pairs within their range and skins, in order.
    pub fn near(&self, at: &Points) -> Vec<Pair> {
        let mut near = Near::default();
        near.at(self, at);
        near.pairs.into_iter().map(|neighbours| neighbours.pair).collect()
    }

    fn skins(&self, pair: &Pair) -> f64 {
        farthest(&self.skin, pair)
    }

    fn neighbours(&self, way: [&Points; 2], pair: Pair, range: impl FnOnce() -> f64) -> Option<Neighbours> {
        let (gap, skins) = (self.path(way, &pair).least_gap(), self.skins(&pair));
        // The true range is costly, and no longer than the full one.
        if gap >= MARGIN * self.full_range(&pair) + skins {
            return None;
        }
        let range = range();
        let room = if gap.is_nan() { f64::NEG_INFINITY } else { gap - MARGIN * range };
        (range > 0.0 && room < skins).then_some(Neighbours { pair, range, room })
    }
}

/// The sum over a pair's simplices of the greatest of their points' `lengths`.
fn farthest(lengths: &[f64], pair: &Pair) -> f64 {
    let of_side = |side: &[u32]| {
        side.iter().filter_map(|&point| lengths.get(point as usize)).fold(0.0, |a: f64, &b| a.max(b))
    };
    pair.sides().into_iter().map(of_side).sum()
}

impl Near {
    /// The pairs that are within their range and skins `at` a place that it serves.
    pub fn pairs<'a>(&'a self, world: &'a World, at: &'a Points) -> impl Iterator<Item = &'a Pair> {
        let is_near = |neighbours: &&Neighbours| {
            world.gap(at, &neighbours.pair).1 < neighbours.range + world.skins(&neighbours.pair)
        };
        self.pairs.iter().filter(is_near).map(|neighbours| &neighbours.pair)
    }

    /// The pairs that may be within range, in order, each with its range.
    pub fn at(&mut self, world: &World, at: &Points) -> Vec<(Pair, f64)> {
        self.serve(world, [at; 2], 0.0, usize::MAX).unwrap_or_default()
    }

    /// The pairs that come within range anywhere on the straight path between the `ends`, unless they are too many.
    pub fn along(&mut self, world: &World, ends: [&Points; 2]) -> Option<Vec<(Pair, f64)>> {
        self.serve(world, ends, USED, MOST_PER_POINT * ends[0].cloth.len())
    }

    /// The place on the way that is nearest to `at`, and its share of the way.
    fn nearest(&self, at: &Points) -> Option<(Points, f64)> {
        let [from, to] = &self.way;
        if from.cloth.len() != at.cloth.len() || to.obstacles != at.obstacles {
            return None;
        }
        let places = || from.cloth.iter().zip(&to.cloth);
        let (along, whole) = places().zip(&at.cloth).fold((0.0, 0.0), |(along, whole), ((from, to), at)| {
            (along + (at - from).dot(&(to - from)), whole + (to - from).norm_squared())
        });
        let share =
            if whole > 0.0 && from.obstacles == to.obstacles { (along / whole).clamp(0.0, 1.0) } else { 1.0 };
        let cloth = places().map(|(from, to)| from.lerp(to, share)).collect();
        Some((Points { cloth, obstacles: at.obstacles.clone() }, share))
    }

    /// Brings the list up to date for a path, and returns the pairs that may close on it. The way is cut to the path if that
    /// uses less than the share `used`. The search gives up at `most` new pairs.
    fn serve(
        &mut self,
        world: &World,
        ends: [&Points; 2],
        used: f64,
        most: usize,
    ) -> Option<Vec<(Pair, f64)>> {
        let Some(((from, first), (to, last))) = self.nearest(ends[0]).zip(self.nearest(ends[1])) else {
            self.renew(world, ends.map(Points::clone), &[], most)?;
            return Some(self.closing(&[]));
        };
        let mut way = [from, to];
        let stray = |point: usize| {
            let [a, b] = [0, 1].map(|end| (ends[end].cloth[point] - way[end].cloth[point]).norm_squared());
            if a < b || b.is_nan() { b } else { a }.sqrt()
        };
        let mut strays = Vec::from_iter((0..world.skin.len()).map(stray));
        let within =
            |share: f64| strays.iter().zip(&world.skin).map(move |(stray, skin)| *stray <= share * skin);
        let is_served = within(1.0).all(|is_within| is_within);
        if !is_served || ((last - first).abs() < used && self.way[0] != self.way[1]) {
            let known = Vec::from_iter(within(if is_served { 1.0 } else { STRAYING }));
            for point in (0..known.len()).filter(|&point| !known[point]) {
                (way[0].cloth[point], way[1].cloth[point], strays[point]) =
                    (ends[0].cloth[point], ends[1].cloth[point], 0.0);
            }
            self.renew(world, way, &known, most)?;
        }
        Some(self.closing(&strays))
    }

    /// The `known` points keep to a part of the last way.
    fn renew(&mut self, world: &World, way: [Points; 2], known: &[bool], most: usize) -> Option<()> {
        let ([from, to], count) = (&way, AtomicUsize::new(0));
        let (motion, mut pairs) = (Motion { world, from, to, known }, Vec::new());
        if known.is_empty() || known.contains(&false) {
            pairs = motion.pairs(|found: &mut Vec<_>, pair| {
                if count.load(Ordering::Relaxed) <= most
                    && let Some(neighbours) = world.neighbours([from, to], pair, || world.range(&pair))
                {
                    count.fetch_add(1, Ordering::Relaxed);
                    found.push(neighbours);
                }
            });
        }
        if pairs.len() > most {
            return None;
        }
        let is_kept =
            |neighbours: &&Neighbours| neighbours.pair.points.iter().all(|&point| motion.is_known(point));
        let kept =
            threads::map(self.pairs.chunks(PAIRS_PER_TASK), |chunk| {
                Vec::from_iter(chunk.iter().filter(is_kept).filter_map(|neighbours| {
                    world.neighbours([from, to], neighbours.pair, || neighbours.range)
                }))
            });
        pairs.sort_unstable_by_key(|neighbours| neighbours.pair);
        pairs.extend(kept.into_iter().flatten());
        pairs.sort_by_key(|neighbours| neighbours.pair);
        *self = Self { way, pairs };
        Some(())
    }

    /// The pairs that can be within range if the points stray so far from the way.
    fn closing(&self, strays: &[f64]) -> Vec<(Pair, f64)> {
        let may_close = |neighbours: &&Neighbours| {
            neighbours.room < 0.0 || farthest(strays, &neighbours.pair) > neighbours.room
        };
        let of_chunk = |chunk: &[Neighbours]| {
            Vec::from_iter(
                chunk.iter().filter(may_close).map(|neighbours| (neighbours.pair, neighbours.range)),
            )
        };
        threads::map(self.pairs.chunks(4 * PAIRS_PER_TASK), of_chunk).concat()
    }
}
