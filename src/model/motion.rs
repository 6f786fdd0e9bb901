//! What holds the cloths, and the motions that are prescribed.

use std::collections::HashSet;
use std::ops::Range;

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
        let [way, detour] = self.displacement.way(start, end);
        [self.turn.way(start, end)[0], way, detour]
    }
}

/// A named pin, handle or anchor.
pub struct Support {
    pub name: String,
    /// Those that it holds, each with its axis.
    pub unknowns: Vec<(usize, usize)>,
}

/// A handle, and what it does unless a host program says otherwise.
pub struct Grasp {
    pub support: Support,
    pub schedule: Schedule,
}

impl Grasp {
    pub fn shares_vertex(&self, other: &Self) -> bool {
        let own: HashSet<_> = self.support.unknowns.iter().collect();
        other.support.unknowns.iter().any(|unknown| own.contains(unknown))
    }
}

#[derive(Clone)]
pub struct Schedule {
    /// The displacement from where the handle took hold.
    pub path: Keyframes,
    pub held: Range<f64>,
}

impl Schedule {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.held.start.max(other.held.start) < self.held.end.min(other.held.end)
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
