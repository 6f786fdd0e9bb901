//! What holds the cloths, and the motions that are prescribed.

use std::collections::HashSet;
use std::ops::Range;

use nalgebra::Rotation3;

use crate::element::{Keyframes, Node};
use crate::geometry::collision::Placement;
use crate::numerics::math::Vec3;

/// Everything whose motion is prescribed.
pub struct Constraints {
    /// The pins, then the springs' anchors.
    pub supports: Vec<Support>,
    pub anchors: Vec<Node>,
    /// Each held unknown's displacement by the end of the solve.
    pub travel: Vec<f64>,
    pub rotations: Vec<PinRotation>,
    pub handles: Vec<HandleConstraint>,
    pub obstacles: Vec<RigidMotion>,
}

impl Constraints {
    pub fn placements(&self, time: f64) -> Vec<Placement> {
        self.obstacles.iter().map(|motion| motion.placement(time)).collect()
    }

    /// When the last obstacle or handle stops.
    pub fn last_keyframe(&self) -> f64 {
        let paths = self
            .obstacles
            .iter()
            .map(|motion| &motion.turn)
            .chain(self.handles.iter().map(|handle| &handle.schedule.path));
        paths.map(|path| path.last_time()).filter(|time| time.is_finite()).fold(0.0, f64::max)
    }
}

/// An obstacle's name and path.
pub struct RigidMotion {
    pub name: String,
    pub pivot: Vec3,
    pub displacement: Keyframes,
    /// Axes, whose lengths are angles.
    pub turn: Keyframes,
}

impl RigidMotion {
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
pub struct HandleConstraint {
    pub support: Support,
    pub schedule: Schedule,
}

impl HandleConstraint {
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
pub struct PinRotation {
    pub node: Node,
    /// From the pivot to the vertex at rest.
    pub arm: Vec3,
    pub turn: Vec3,
}

impl PinRotation {
    pub fn displacement(&self, progress: f64) -> Vec3 {
        Rotation3::new(self.turn * progress) * self.arm - self.arm
    }
}

/// A vertex of a stand-in that must not sink.
pub struct Hanger {
    pub node: usize,
    /// How much higher than its place it is to end.
    pub lift: f64,
    /// Whether it is on a free edge, so that lifting it pushes no panel before it.
    pub is_free: bool,
}
