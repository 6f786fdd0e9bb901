//! What a run writes besides its results.

use nalgebra::{Matrix3, Rotation3};
use serde::{Deserialize, Serialize};

use super::error::{ModelError, Part};
use crate::numerics::math::Vec3;

/// A format for the states along the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Frames {
    /// A mesh for each frame.
    Obj,
    /// A mesh with its fields for each frame, and a series for ParaView.
    Vtu,
    /// One point cache, for Blender.
    Pc2,
}

/// A format for the last state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Export {
    /// Each cloth with its fields.
    Vtu,
    /// The cloths and obstacles, as binary glTF.
    Glb,
    /// The Hessian, in Matrix Market's format.
    Hessian,
}

/// What a run writes into its folder besides its results. The default is nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Output {
    pub(crate) frames: Vec<Frames>,
    pub(crate) every: usize,
    pub(crate) exports: Vec<Export>,
    pub(crate) sections: Option<(Vec<f64>, Vec3)>,
    pub(crate) is_z_up: bool,
}

impl Default for Output {
    fn default() -> Self {
        Self { frames: Vec::new(), every: 1, exports: Vec::new(), sections: None, is_z_up: false }
    }
}

impl Output {
    /// Adds a format of frames.
    #[must_use]
    pub fn frames(mut self, format: Frames) -> Self {
        self.frames.push(format);
        self
    }

    /// Sets the number of steps from one frame to the next.
    #[must_use]
    pub fn every(self, steps: usize) -> Self {
        Self { every: steps, ..self }
    }

    /// Adds a format of the last state.
    #[must_use]
    pub fn export(mut self, format: Export) -> Self {
        self.exports.push(format);
        self
    }

    /// Reports level [sections](crate::Section) at these shares of each cloth's height. `mast` is a point of the mast (m).
    #[must_use]
    pub fn sections(self, heights: Vec<f64>, mast: [f64; 3]) -> Self {
        Self { sections: Some((heights, mast.into())), ..self }
    }

    /// Takes z as up in sections and in glTF. It does not turn gravity.
    #[must_use]
    pub fn z_up(self, is_z_up: bool) -> Self {
        Self { is_z_up, ..self }
    }

    /// Takes y to the axis that is up. With z up, what faced along z faces along −y, as in Blender.
    pub(crate) fn upright(&self) -> Rotation3<f64> {
        let z_up =
            Rotation3::from_matrix_unchecked(Matrix3::new(1.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 1.0, 0.0));
        if self.is_z_up { z_up } else { Rotation3::identity() }
    }

    pub(crate) fn check(&self) -> Result<(), ModelError> {
        let (part, mut heights) =
            (Part::Key("output"), self.sections.iter().flat_map(|sections| &sections.0));
        part.require(self.every > 0, "frames cannot be no steps apart", "give one or more")?;
        part.require(
            heights.all(|&height| height > 0.0 && height < 1.0),
            "a section is not between the foot and the head",
            "give a share of the height, such as 0.5",
        )
    }
}
