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

    /// Between two times: the angle that it turns through, how far its pivot goes, and how much longer
    /// that way is than the straight one.
    pub fn between(&self, start: f64, end: f64) -> [f64; 3] {
        let way = |keys: &Keyframes| {
            let inner = keys.0.iter().filter(|key| key.0 > start && key.0 < end).map(|key| key.1);
            inner
                .chain([keys.at(end)])
                .fold((0.0, keys.at(start)), |(length, from), to| (length + (to - from).norm(), to))
                .0
        };
        let straight = (self.displacement.at(end) - self.displacement.at(start)).norm();
        [way(&self.turn), way(&self.displacement), way(&self.displacement) - straight]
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
