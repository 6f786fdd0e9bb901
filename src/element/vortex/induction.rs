//! The velocity that each ring induces at a point, by Biot and Savart's law.

use std::f64::consts::PI;

use nalgebra::Matrix3;

use super::grid::{Grid, Segment};
use crate::element::wind::WindField;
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

    /// From each corner to a `point`, with the distance.
    fn arms(&self, point: Vec3) -> Vec<(Vec3, f64)> {
        self.corners.iter().map(|corner| (point - corner, (point - corner).norm())).collect()
    }

    /// The core, at a `receiver`, of the line of the wake that leaves a `corner`.
    fn wake_core(&self, corner: usize, receiver: &Receiver) -> f64 {
        let sheet = corner / self.grid.corners_per_sheet();
        if sheet == receiver.sheet { receiver.core } else { self.wake_cores[sheet] }
    }

    /// The velocities at a `point` without the mirror's images.
    fn direct(&self, point: Vec3, receiver: &Receiver) -> Vec<Vec3> {
        let (arms, core) = (self.arms(point), receiver.core);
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
            let (arm, distance) = arms[segment.ends[0]];
            let core = self.wake_core(segment.ends[0], receiver);
            add(
                segment,
                direction.cross(&arm),
                (distance * (distance - direction.dot(&arm))).max(core * core / 2.0),
            );
        }
        velocities
    }

    /// The derivatives of the velocity that a `circulation` induces: by each corner, and by the receiver's place. The cores keep their sizes.
    pub fn slopes(
        &self,
        receiver: &Receiver,
        circulation: &[f64],
        wind: &WindField,
    ) -> (Vec<Matrix3<f64>>, Matrix3<f64>) {
        let (mut by_corners, mut by_place) = self.direct_slopes(receiver.at, receiver, circulation, wind);
        if let Some([point, normal]) = self.mirror {
            let reflection = Matrix3::identity() - normal * normal.transpose() * 2.0;
            let image =
                self.direct_slopes(point + reflection * (receiver.at - point), receiver, circulation, wind);
            by_corners.iter_mut().zip(image.0).for_each(|(sum, of_image)| *sum += reflection * of_image);
            by_place += reflection * image.1 * reflection;
        }
        (by_corners, by_place)
    }

    /// Each velocity of [`Self::direct`] is `t/4πn`, whose derivative is `(∂t − t ∂n/n)/4πn`.
    fn direct_slopes(
        &self,
        point: Vec3,
        receiver: &Receiver,
        circulation: &[f64],
        wind: &WindField,
    ) -> (Vec<Matrix3<f64>>, Matrix3<f64>) {
        let (arms, core) = (self.arms(point), receiver.core);
        let (mut by_corners, mut by_place) = (vec![Matrix3::zeros(); arms.len()], Matrix3::zeros());
        for segment in &self.grid.bound {
            let [(a, first), (b, second)] = segment.ends.map(|end| arms[end]);
            let (product, normal, sum) = (first * second, a.cross(&b), first + second);
            let (plain, least) =
                (product * (product + a.dot(&b)), core * core * (a - b).norm_squared() / 2.0);
            let nearness = plain.max(least) + f64::MIN_POSITIVE;
            let factor = segment.strength(circulation) / (4.0 * PI * nearness);
            for (end, arm, length, other, sign) in [(0, a, first, b, -1.0), (1, b, second, a, 1.0)] {
                let nearer = match plain >= least {
                    true => arm * ((plain + product * product) / (length * length)) + other * product,
                    false => (arm - other) * (core * core),
                };
                let slope = (other * (sign * sum * factor)).cross_matrix()
                    + normal * ((arm / length - nearer * (sum / nearness)) * factor).transpose();
                by_corners[segment.ends[end]] -= slope;
                by_place += slope;
            }
        }
        for (segment, direction) in self.grid.wake.iter().zip(&self.downwind) {
            let (corner, (arm, distance)) = (segment.ends[0], arms[segment.ends[0]]);
            let core = self.wake_core(corner, receiver);
            let (plain, least) = (distance * (distance - direction.dot(&arm)), core * core / 2.0);
            let factor = segment.strength(circulation) / (4.0 * PI * plain.max(least));
            let turn = if plain >= least { direction.cross(&arm) / plain } else { Vec3::zeros() };
            let nearer = arm * (2.0 - direction.dot(&arm) / distance) - direction * distance;
            let slope = (direction.cross_matrix() - turn * nearer.transpose()) * factor;
            // The line follows the wind at the height of its corner.
            let [velocity, shear] = wind.with_shear(self.corners[corner]);
            let veer = (shear - direction * direction.dot(&shear)) / velocity.norm().max(f64::MIN_POSITIVE);
            by_corners[corner] +=
                (veer.cross(&arm) + turn * (distance * arm.dot(&veer))) * factor * wind.up.transpose()
                    - slope;
            by_place += slope;
        }
        (by_corners, by_place)
    }
}
