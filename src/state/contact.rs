//! The active contact pairs and their forces.

use std::sync::Arc;

use crate::geometry::collision::{Pair, Placement};
use crate::numerics::math::Vec3;

/// The active contact pairs and their forces, and where the obstacles are.
#[derive(Clone)]
pub struct ContactState {
    pub obstacles: Vec<Placement>,
    /// In order of their pairs.
    pub pairs: Arc<[ActivePair]>,
    /// Each obstacle's force on the cloths.
    pub forces: Vec<Vec3>,
    /// Minus the contact force on each unknown, or nothing if there is none.
    pub gradient: Vec<f64>,
    /// The energy of the barriers.
    pub energy: f64,
    /// Done against friction since the start.
    pub friction_work: f64,
    /// In the last step: the obstacles' work, and the barriers' last gradient times the motion across them.
    pub obstacle_work: f64,
    pub barrier_work: f64,
    /// The least gap over its range, or one.
    pub clearance: f64,
}

/// A pair in contact.
#[derive(Clone, Copy)]
pub struct ActivePair {
    pub pair: Pair,
    pub force: f64,
    /// The elastic part of the tangential slip of its first side, relative to its second.
    pub slip: Vec3,
}
