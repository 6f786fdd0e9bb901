//! The velocity that each ring induces at a point, by Biot and Savart's law.

use std::f64::consts::PI;

use super::grid::{Grid, Segment};
use crate::numerics::math::Vec3;

/// A point at which the air's velocity is wanted.
pub struct Receiver {
    pub at: Vec3,
    pub sheet: usize,
    /// A vortex that passes nearer than this turns as a solid body there. The point's own lattice is further off.
    pub core: f64,
}

pub struct Induction<'a> {
    pub grid: &'a Grid,
    pub corners: &'a [Vec3],
    /// The direction of each line of the wake.
    pub downwind: Vec<Vec3>,
    /// For each sheet, the core of its wake at another's points. Those lines stand for a continuous sheet, and may pass anywhere.
    pub wake_cores: Vec<f64>,
    /// A point and a unit normal.
    pub mirror: Option<[Vec3; 2]>,
}

impl Induction<'_> {
    /// For a unit circulation of each ring, with its wake and its image.
    pub fn at(&self, receiver: &Receiver) -> Vec<Vec3> {
        let mut velocities = self.direct(receiver.at, receiver);
        if let Some([point, normal]) = self.mirror {
            let reflected = |vector: Vec3| vector - normal * (2.0 * normal.dot(&vector));
            let images = self.direct(point + reflected(receiver.at - point), receiver);
            velocities.iter_mut().zip(images).for_each(|(sum, image)| *sum += reflected(image));
        }
        velocities
    }

    fn direct(&self, point: Vec3, &Receiver { sheet, core, .. }: &Receiver) -> Vec<Vec3> {
        let arms =
            Vec::from_iter(self.corners.iter().map(|corner| (point - corner, (point - corner).norm())));
        let mut velocities = vec![Vec3::zeros(); self.grid.rings()];
        let mut add = |segment: &Segment, turn: Vec3, nearness: f64| {
            let velocity = turn / (4.0 * PI * nearness + f64::MIN_POSITIVE);
            segment.rings[0].iter().for_each(|&ring| velocities[ring] += velocity);
            segment.rings[1].iter().for_each(|&ring| velocities[ring] -= velocity);
        };
        // At a distance h beside a segment of length L, the divisor is h² L²/2. Beside a line of the wake it is h²/2.
        for segment in &self.grid.bound {
            let [(a, first), (b, second)] = segment.ends.map(|end| arms[end]);
            let nearness = first * second * (first * second + a.dot(&b));
            add(
                segment,
                a.cross(&b) * (first + second),
                nearness.max(core * core * (a - b).norm_squared() / 2.0),
            );
        }
        for (segment, direction) in self.grid.wake.iter().zip(&self.downwind) {
            let ((arm, distance), own) =
                (arms[segment.ends[0]], segment.ends[0] / self.grid.corners_per_sheet());
            let core = if own == sheet { core } else { self.wake_cores[own] };
            add(
                segment,
                direction.cross(&arm),
                (distance * (distance - direction.dot(&arm))).max(core * core / 2.0),
            );
        }
        velocities
    }
}
