//! Rigid motions that are prescribed.

use nalgebra::Rotation3;

use crate::collision::Placement;
use crate::energy::{Keyframes, Node};
use crate::math::Vec3;

/// An obstacle's name and path.
pub struct Course {
    pub name: String,
    pub pivot: Vec3,
    pub displacement: Keyframes,
    /// Axes, whose lengths are angles.
    pub turn: Keyframes,
}

impl Course {
    pub fn placement(&self, time: f64) -> Placement {
        let linear = Rotation3::new(self.turn.at(time)).into_inner();
        Placement { linear, shift: self.displacement.at(time) + (self.pivot - linear * self.pivot) }
    }

    /// The angle that it turns through between two times, at most.
    pub fn angle_between(&self, start: f64, end: f64) -> f64 {
        (self.turn.at(end) - self.turn.at(start)).norm()
    }

    pub fn last_time(&self) -> f64 {
        self.turn.0.last().map_or(0.0, |key| key.0)
    }
}

/// A pinned vertex that goes round a pivot.
pub struct Orbit {
    pub node: Node,
    /// From the pivot to the vertex at rest.
    pub arm: Vec3,
    pub turn: Vec3,
}

impl Orbit {
    pub fn displacement(&self, progress: f64) -> Vec3 {
        Rotation3::new(self.turn * progress) * self.arm - self.arm
    }
}
