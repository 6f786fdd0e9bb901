//! Where the points of cloths and obstacles are.

use nalgebra::Matrix3;

use crate::numerics::math::Vec3;

/// An affine map from where an obstacle rests. It is rigid except part of the way through a move,
/// when each point is on the straight line between its two places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub linear: Matrix3<f64>,
    pub shift: Vec3,
}

impl Default for Placement {
    fn default() -> Self {
        Self { linear: Matrix3::identity(), shift: Vec3::zeros() }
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
        Self {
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
