//! Coulomb friction as elastic–plastic slip.
//!
//! The slip `s` is what was elastic at the end of the last step, plus this step's motion, in the
//! tangent plane. The force is `−μ N q`, with `q = s/max(|s|, ε)`. Only `ε q` is carried to the next
//! step, so a pair that sticks gives by less than `ε` and never creeps. For a given `N` and tangent
//! plane the force has the potential `μ N |s|²/2ε` up to `ε`, and `μ N (|s| − ε/2)` beyond.

use nalgebra::Matrix3;

use crate::numerics::math::Vec3;

#[derive(Clone, Copy, Debug)]
pub struct CoulombFriction {
    /// `μ`.
    pub coefficient: f64,
    /// `μ N`.
    pub limit: f64,
    /// `ε`.
    pub elastic_limit: f64,
    pub normal: Vec3,
    pub slip: Vec3,
    /// The `q` that the last Newton step predicted.
    pub expected: Option<Vec3>,
}

impl CoulombFriction {
    pub fn tangential(&self, vector: Vec3) -> Vec3 {
        vector - self.normal * self.normal.dot(&vector)
    }

    /// The potential after a further `motion`.
    pub fn energy(&self, motion: Vec3) -> f64 {
        let slip = (self.slip + self.tangential(motion)).norm();
        self.limit
            * if slip < self.elastic_limit {
                slip * slip / (2.0 * self.elastic_limit)
            } else {
                slip - self.elastic_limit / 2.0
            }
    }

    /// `q`.
    pub fn direction(&self) -> Vec3 {
        self.slip / self.slip.norm().max(self.elastic_limit)
    }

    /// `dq/ds`, from `max(|s|, ε) q = s` with the expected `q` (Hintermüller and Stadler, 2006).
    /// Unlike the exact one it is stiff along a slip that has just turned round, so the pair can stick.
    pub fn jacobian(&self) -> Matrix3<f64> {
        let plane = Matrix3::identity() - self.normal * self.normal.transpose();
        let length = self.slip.norm();
        if length <= self.elastic_limit {
            return plane / self.elastic_limit;
        }
        let expected = self.expected.map_or(self.direction(), |expected| self.tangential(expected));
        (plane - expected * self.direction().transpose()) / length
    }

    pub fn stiffness(&self) -> Matrix3<f64> {
        self.jacobian().symmetric_part() * self.limit
    }

    /// The `q` that is predicted after a further `motion`.
    pub fn direction_after(&self, motion: Vec3) -> Vec3 {
        (self.direction() + self.jacobian() * motion).cap_magnitude(1.0)
    }
}
