//! The shape of an obstacle that deforms, at one of its keys.

use std::fmt::Debug;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::numerics::math::Vec3;

/// Poses that are read when they are needed.
pub trait Recording: Debug + Send + Sync {
    /// Fails with what is wrong with which file.
    fn read(&self, frame: usize) -> Result<Vec<Vec3>, String>;
}

/// Serde sees only its vertices.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Vec<Vec3>", from = "Vec<Vec3>")]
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

/// One that cannot be read has no vertices, and is refused when it is built.
impl From<Pose> for Vec<Vec3> {
    fn from(pose: Pose) -> Self {
        pose.read().map_or(Self::new(), |points| points.to_vec())
    }
}
