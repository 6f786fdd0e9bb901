//! The shape of an obstacle that deforms, at one of its keys.

use std::fmt::Debug;
use std::sync::Arc;

use crate::document::{InputError, Table};
use crate::numerics::math::Vec3;
use crate::schema::{Context, Via};

/// Poses that are read when they are needed.
pub trait Recording: Debug + Send + Sync {
    /// Fails with what is wrong with which file.
    fn read(&self, frame: usize) -> Result<Vec<Vec3>, String>;
}

#[derive(Clone, Debug)]
pub enum Pose {
    Given(Arc<[Vec3]>),
    Recorded(Arc<dyn Recording>, usize),
}

impl Pose {
    pub fn read(&self) -> Result<Arc<[Vec3]>, String> {
        match self {
            Self::Given(points) => Ok(points.clone()),
            Self::Recorded(recording, frame) => recording.read(*frame).map(Arc::from),
        }
    }
}

impl From<Vec<Vec3>> for Pose {
    fn from(points: Vec<Vec3>) -> Self {
        Self::Given(points.into())
    }
}

keys! {
    /// The shape of an obstacle's mesh at one time.
    pub struct ListedPose(
        /// The time.
        required time: f64 [TIME];
        /// Where its vertices are, before any keyframe moves it.
        required positions: Vec<Vec3> [LENGTH];
    ) {}
}

impl Via for (f64, Pose) {
    type Keys = ListedPose;

    fn from_keys(keys: ListedPose, _: Table<'_>, _: &mut Context) -> Result<Self, InputError> {
        Ok((keys.time, keys.positions.into()))
    }

    /// One that cannot be read has no vertices, and is refused when it is built.
    fn to_keys(&self) -> ListedPose {
        ListedPose::stating(self.0, self.1.read().map_or(Vec::new(), |points| points.to_vec()))
    }
}
