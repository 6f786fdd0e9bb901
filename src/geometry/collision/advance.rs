//! Conservative continuous collision detection, for corners that move along straight lines.
//!
//! Two simplices are at least as far apart as their shadows on any direction, and the gap between
//! two corners' shadows is linear in time. So time can advance until the shadows on the present
//! normal come too close. Sliding costs nothing, and an error in the normal only shortens the advance.

use super::pair::Kind;
use crate::numerics::math::{Vec3, first_root};

/// A gap may close to this share of its range, or of its first value if that is less. Nearer, the barrier is too
/// steep for the next step.
const FLOOR: f64 = 0.1;
/// A pair that needs more advances than this is grazing. What it has been advanced by is still safe, so this only shortens a step.
const MAX_ADVANCES: usize = 500;

/// A pair's corners at the start and the end of a step.
pub struct Path {
    pub kind: Kind,
    pub from: [Vec3; 4],
    pub to: [Vec3; 4],
    /// The distance at which the gap is zero.
    pub core: f64,
}

impl Path {
    /// A time before which the gap stays open, unless it stays open throughout.
    pub fn impact(&self, range: f64) -> Option<f64> {
        if self.kind == Kind::PointPlane {
            return self.plane_impact(range);
        }
        if self.least_gap() > FLOOR * range {
            return None;
        }
        let mut closest = self.kind.closest(&self.from);
        let floor = FLOOR * range.min(closest.distance - self.core);
        let mut time = 0.0;
        for _ in 0..MAX_ADVANCES {
            if closest.distance - self.core <= 2.0 * floor || !closest.distance.is_finite() {
                break;
            }
            let advances = self.shadows(closest.normal).map(|(first, last)| {
                let room = first + (last - first) * time - self.core - floor;
                if room > 0.0 { room / (first - last).max(0.0) } else { 0.0 }
            });
            time += advances
                .fold(f64::INFINITY, f64::min)
                .max((closest.distance - self.core - floor) / self.speed());
            if time > 1.0 {
                return None;
            }
            closest = self.kind.closest(&self.at(time));
        }
        Some(time)
    }

    pub fn at(&self, time: f64) -> [Vec3; 4] {
        std::array::from_fn(|index| self.from[index].lerp(&self.to[index], time))
    }

    /// A gap that it never falls below.
    pub fn least_gap(&self) -> f64 {
        let end = self.kind.closest(&self.to);
        match self.kind {
            Kind::PointPlane if self.from[1..] != self.to[1..] => f64::NEG_INFINITY,
            Kind::PointPlane => end.distance.min(self.kind.closest(&self.from).distance),
            _ => {
                self.shadows(end.normal)
                    .fold(f64::INFINITY, |least, (first, last)| least.min(first).min(last))
                    .min(end.distance)
                    - self.core
            }
        }
    }

    /// From each corner of the second simplex to each of the first, at the start and at the end.
    fn spans(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let [first, second] = self.kind.sides(&[0, 1, 2, 3]);
        first.iter().flat_map(move |&a| {
            second.iter().map(move |&b| (self.from[a] - self.from[b], self.to[a] - self.to[b]))
        })
    }

    fn shadows(&self, direction: Vec3) -> impl Iterator<Item = (f64, f64)> {
        self.spans().map(move |(first, last)| (first.dot(&direction), last.dot(&direction)))
    }

    /// A bound on the rate at which the distance changes.
    fn speed(&self) -> f64 {
        self.spans().map(|(first, last)| (last - first).norm_squared()).fold(0.0, f64::max).sqrt()
    }

    /// The height over a plane that turns is quadratic in time.
    fn plane_impact(&self, range: f64) -> Option<f64> {
        let [point, normal] = [0, 2].map(|corner| self.from[corner] - self.from[1]);
        let (velocity, turn) = (self.to[0] - self.to[1] - point, self.to[2] - self.to[1] - normal);
        let height = point.dot(&normal);
        let rate = velocity.dot(&normal) + point.dot(&turn);
        first_root([height - FLOOR * range.min(height), rate, velocity.dot(&turn), 0.0, 0.0])
    }
}
