//! Where the points of cloths and obstacles are.

use std::sync::{Arc, OnceLock};

use nalgebra::Matrix3;

use super::tree::Tree;
use crate::numerics::math::Vec3;

/// An affine map from where an obstacle rests. It is rigid except part of the way through a move,
/// when each point is on the straight line between its two places.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    pub linear: Matrix3<f64>,
    pub shift: Vec3,
    /// Its shape, if it deforms. The map is then a part of this.
    pub pose: Option<Arc<Pose>>,
}

/// Where the vertices of an obstacle that deforms are.
#[derive(Debug, Default)]
pub struct Pose {
    pub points: Vec<Vec3>,
    /// How far each has yielded from where it was to be, or nothing.
    pub dents: Vec<Vec3>,
    pub(super) tree: OnceLock<Tree>,
}

impl Pose {
    pub fn new(points: Vec<Vec3>, dents: Vec<Vec3>) -> Arc<Self> {
        Arc::new(Self { points, dents, tree: OnceLock::new() })
    }

    /// The depth of the deepest dent, and its place.
    pub fn deepest_dent(&self) -> Option<(f64, Vec3)> {
        let dents = self.dents.iter().zip(&self.points).map(|(dent, &place)| (dent.norm(), place));
        dents.max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

impl PartialEq for Pose {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.points == other.points
    }
}

impl Default for Placement {
    fn default() -> Self {
        Self { linear: Matrix3::identity(), shift: Vec3::zeros(), pose: None }
    }
}

impl Placement {
    #[inline]
    pub fn place(&self, rest: Vec3) -> Vec3 {
        self.linear * rest + self.shift
    }

    /// Where the material that is now at `point` rests.
    pub fn rest_of(&self, point: Vec3) -> Vec3 {
        self.linear.try_inverse().unwrap_or_default() * (point - self.shift)
    }

    pub fn toward(&self, other: &Self, share: f64) -> Self {
        let between = |from: &[Vec3], to: &[Vec3]| {
            let at = |values: &[Vec3], index| values.get(index).copied().unwrap_or_default();
            (0..from.len().max(to.len()))
                .map(|index| at(from, index) + (at(to, index) - at(from, index)) * share)
                .collect()
        };
        let poses = self.pose.as_ref().zip(other.pose.as_ref());
        Self {
            pose: poses.map(|(from, to)| {
                Pose::new(between(&from.points, &to.points), between(&from.dents, &to.dents))
            }),
            linear: self.linear + (other.linear - self.linear) * share,
            shift: self.shift + (other.shift - self.shift) * share,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Points {
    /// The vertices of every cloth, in order.
    pub cloth: Vec<Vec3>,
    pub obstacles: Vec<Placement>,
}
