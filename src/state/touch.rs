//! What a person does to a live cloth: pull on it, pin it and unpin it. None of that changes the model.

use std::collections::BTreeMap;

use crate::numerics::math::Vec3;

/// A cloth, and a vertex of its surface. Tears keep those numbers.
pub type Spot = (usize, usize);

#[derive(Clone, Default)]
pub struct Touch {
    pub pull: Option<Pull>,
    /// The other vertices of that cloth which share the pull, each with its offset from the target.
    pub grip: Vec<(usize, Vec3)>,
    /// Whether each is pinned where it is, or is let go by whatever held it.
    pub pins: BTreeMap<Spot, bool>,
}

/// A spring of no length, from a vertex to a target.
#[derive(Clone, Copy)]
pub struct Pull {
    pub spot: Spot,
    pub target: Vec3,
    pub stiffness: f64,
}
