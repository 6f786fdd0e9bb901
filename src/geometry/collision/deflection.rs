//! Bends a step round what it would run into.
//!
//! A long step of a sheet that slides over facets grazes some of them, by a fraction of a millimetre. To stop at the first would waste the
//! step everywhere else, while a push along the normal costs a sheet almost nothing. So those pairs are pushed apart at the step's end.

use super::near::Near;
use super::pair::{Kind, Pair};
use super::placement::Points;
use super::world::World;
use crate::numerics::math::Vec3;
use crate::numerics::threads;

/// Each round looks for the pairs that the last one has pushed together.
const ROUNDS: usize = 6;
/// The passes of Gauss and Seidel's method over the pairs of a round.
const PASSES: usize = 8;
/// The longest push, in skins. A longer one would bend the sheet more than the step gains.
const LONGEST_PUSH: f64 = 4.0;
/// A pair is stopped if its gap falls below this share of what it was, or of its range.
const DEEP: f64 = 0.85;
/// A pair that is stopped is put back to at most this share of its range, where the barrier bears a sheet's weight a few times over.
const LANDING: f64 = 0.97;
const PAIRS_PER_TASK: usize = 256;

/// The least distance along a normal between two material points.
struct Stop {
    points: [u32; 4],
    weights: [f64; 4],
    normal: Vec3,
    distance: f64,
}

impl World {
    /// Moves the points of cloth at the end of a step, along the axes that are `free`. If that would take too long a push, it returns
    /// about what share of the penetration could be undone.
    pub fn deflect(&self, near: &mut Near, from: &Points, to: &mut Points, free: &[Vec3]) -> Result<(), f64> {
        let (aimed, mut stops) = (to.cloth.clone(), Vec::new());
        for _ in 0..ROUNDS {
            let pairs = near.along(self, [from, to]).ok_or(0.0)?;
            let found = threads::map_many(&pairs, PAIRS_PER_TASK, |&(pair, range)| {
                self.stop([from, to], pair, range)
            });
            let count = stops.len();
            stops.extend(found.into_iter().flatten());
            if stops.len() == count {
                return Ok(());
            }
            for _ in 0..PASSES {
                stops.iter().for_each(|stop| self.push(stop, to, free));
            }
            let pushes = aimed.iter().zip(&to.cloth).zip(&self.skin);
            let worst = pushes.map(|((aimed, at), skin)| (at - aimed).norm() / skin).fold(0.0, f64::max)
                / LONGEST_PUSH;
            if worst > 1.0 {
                return Err(1.0 / worst);
            }
        }
        Ok(())
    }

    /// For a pair that collides, or ends much deeper in its barrier than it began.
    fn stop(&self, ends: [&Points; 2], pair: Pair, range: f64) -> Option<Stop> {
        let path = self.path(ends, &pair);
        if path.least_gap() > DEEP * range {
            return None;
        }
        let gap = (pair.kind.closest(&path.from).distance - path.core).min(range);
        let closest = match path.impact(range) {
            Some(time) => pair.kind.closest(&path.at(time)),
            None => Some(pair.kind.closest(&path.to)).filter(|end| end.distance - path.core < DEEP * gap)?,
        };
        Some(Stop {
            points: pair.points,
            weights: closest.weights.into(),
            normal: closest.normal,
            distance: path.core
                + gap.min(LANDING * range)
                + if pair.kind == Kind::PointPlane { closest.normal.dot(&path.to[1]) } else { 0.0 },
        })
    }

    fn push(&self, stop: &Stop, at: &mut Points, free: &[Vec3]) {
        let corners = || stop.points.into_iter().zip(stop.weights);
        let way = |point: u32| {
            free.get(point as usize).map_or(Vec3::zeros(), |free| free.component_mul(&stop.normal))
        };
        let distance: f64 =
            corners().map(|(point, weight)| weight * self.position(at, point).dot(&stop.normal)).sum();
        let ease: f64 = corners().map(|(point, weight)| weight * weight * way(point).norm_squared()).sum();
        if distance < stop.distance && ease > 0.0 {
            for (point, weight) in corners().filter(|corner| self.is_cloth(corner.0)) {
                at.cloth[point as usize] += way(point) * (weight * (stop.distance - distance) / ease);
            }
        }
    }
}
