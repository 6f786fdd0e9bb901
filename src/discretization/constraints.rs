//! What holds the cloths, and the motions that are prescribed.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use nalgebra::Rotation3;

use super::poses::Poses;
use crate::element::{Keyframes, Node};
use crate::geometry::collision::{Placement, Pose};
use crate::numerics::math::Vec3;

/// Everything whose motion is prescribed.
#[derive(Clone)]
pub struct Constraints {
    /// The pins, then the springs' anchors.
    pub supports: Vec<Support>,
    pub anchors: Vec<Node>,
    /// Each held unknown's displacement by the end of the solve.
    pub travel: Vec<f64>,
    pub rotations: Vec<PinRotation>,
    pub handles: Vec<HandleConstraint>,
    pub obstacles: Vec<ObstacleMotion>,
}

impl Constraints {
    pub fn first_placements(&self) -> Vec<Placement> {
        self.obstacles.iter().map(|motion| motion.first.clone()).collect()
    }

    /// Fails if a pose cannot be read.
    pub fn placements(&self, time: f64) -> Result<Vec<Placement>, String> {
        self.obstacles.iter().map(|motion| motion.placement(time)).collect()
    }

    pub fn has_poses(&self) -> bool {
        self.obstacles.iter().any(|motion| motion.poses.is_some())
    }

    /// When the last obstacle or handle stops.
    pub fn last_keyframe(&self) -> f64 {
        let paths = self
            .obstacles
            .iter()
            .map(|motion| &motion.turn)
            .chain(self.handles.iter().map(|handle| &handle.schedule.path));
        let poses = self.obstacles.iter().filter_map(|motion| motion.poses.as_deref().map(Poses::last_time));
        paths.map(|path| path.last_time()).chain(poses).filter(|time| time.is_finite()).fold(0.0, f64::max)
    }
}

/// An obstacle's name and path.
#[derive(Clone)]
pub struct ObstacleMotion {
    pub name: String,
    pub pivot: Vec3,
    pub displacement: Keyframes,
    /// Axes, whose lengths are angles.
    pub turn: Keyframes,
    pub poses: Option<Arc<Poses>>,
    /// Where it starts.
    pub first: Placement,
}

impl ObstacleMotion {
    pub fn placement(&self, time: f64) -> Result<Placement, String> {
        let linear = Rotation3::new(self.turn.at(time)).into_inner();
        let shift = self.displacement.at(time) + (self.pivot - linear * self.pivot);
        let points = self.poses.as_ref().map(|poses| poses.at(time)).transpose()?;
        let pose = points
            .map(|points| Pose::new(points.iter().map(|point| linear * point + shift).collect(), Vec::new()));
        Ok(Placement { linear, shift, pose })
    }

    /// Between two times: the angle that it turns through, how far it goes besides, and how much longer that way is than the
    /// straight one. Ways of over `most` need not be told apart.
    pub fn between(&self, [start, end]: [f64; 2], most: f64) -> Result<[f64; 3], String> {
        let [way, detour] = self.displacement.way(start, end);
        let of_poses = self.poses.as_ref().map_or(Ok([0.0; 2]), |poses| poses.way([start, end], most))?;
        Ok([self.turn.way(start, end)[0], way + of_poses[0], detour + of_poses[1]])
    }
}

/// A named pin, handle or anchor.
#[derive(Clone)]
pub struct Support {
    pub name: String,
    /// The unknowns that it holds, each with its axis.
    pub unknowns: Vec<(usize, usize)>,
}

/// A handle, and what it does unless a host program says otherwise.
#[derive(Clone)]
pub struct HandleConstraint {
    pub support: Support,
    pub schedule: Schedule,
}

impl HandleConstraint {
    pub fn shares_vertex(&self, other: &Self) -> bool {
        let held_here: HashSet<_> = self.support.unknowns.iter().collect();
        other.support.unknowns.iter().any(|unknown| held_here.contains(unknown))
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
#[derive(Clone)]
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

    /// The derivative of the last displacement, when the turn changes at this `rate`.
    pub fn rate(&self, rate: Vec3) -> Vec3 {
        const STEP: f64 = 1e-5;
        let [ahead, behind] = [STEP, -STEP].map(|step| Rotation3::new(self.turn + rate * step) * self.arm);
        (ahead - behind) / (2.0 * STEP)
    }
}

/// A vertex of a stand-in that must not sink.
pub struct Hanger {
    pub node: usize,
    /// How much higher than its place it is to end.
    pub lift: f64,
    /// Whether it is on a free edge, so that lifting it pushes no panel before it.
    pub is_free: bool,
    /// Whether it must not rise either.
    pub is_pinned: bool,
}
