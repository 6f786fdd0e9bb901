//! What a run writes besides its results.

use super::error::{ModelError, Part};
use crate::numerics::math::Vec3;
use crate::schema::Up;

/// A format for the states along the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Frames {
    /// A mesh for each frame.
    Obj,
    /// A mesh with its fields for each frame, and a series for ParaView.
    Vtu,
    /// One point cache, for Blender.
    Pc2,
}

choices!(Frames: "obj" => Obj, "vtu" => Vtu, "pc2" => Pc2);

/// A format for the last state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Export {
    /// Each cloth with its fields.
    Vtu,
    /// The cloths and obstacles, as binary glTF.
    Glb,
    /// The Hessian, in Matrix Market's format.
    Hessian,
}

choices!(Export: "vtu" => Vtu, "glb" => Glb, "hessian" => Hessian);

keys! {
    /// What a run writes into its folder besides its results. The default is nothing.
    pub struct Output() {
        /// A format for the states along the way.
        list frames: Frames => frames(format);
        /// The number of steps from one frame to the next. The last step gets one only if it is a multiple.
        default every: usize [RATIO, positive] = 1 => every(steps);
        /// A format for the last state.
        list exports: Export => export(format);
        /// Level sections of each cloth, which give a sail's shape.
        optional sections: Sections;
        flat up: Up;
    }

    /// Where sections are cut.
    pub struct Sections(
        /// Shares of each cloth's height.
        required heights: Vec<f64> [RATIO, positive];
    ) {
        /// A point of the mast.
        default mast: Vec3 [LENGTH] = Vec3::zeros();
    }
}

impl Default for Output {
    fn default() -> Self {
        Self::stating()
    }
}

impl Output {
    /// Reports level [sections](crate::Section) at these shares of each cloth's height. `mast` is a point of the mast (m).
    #[must_use]
    pub fn sections(self, heights: Vec<f64>, mast: impl Into<Vec3>) -> Self {
        Self { sections: Some(Sections { heights, mast: mast.into() }), ..self }
    }

    /// Takes z as up in sections and in glTF. It does not turn gravity.
    #[must_use]
    pub fn z_up(self, is_z_up: bool) -> Self {
        Self { up: if is_z_up { Up::Z } else { Up::Y }, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), ModelError> {
        let (part, mut heights) =
            (Part::Key("output"), self.sections.iter().flat_map(|sections| &sections.heights));
        part.require(self.every > 0, "frames cannot be no steps apart", "give one or more")?;
        part.require(
            heights.all(|&height| height > 0.0 && height < 1.0),
            "a section is not between the foot and the head",
            "give a share of the height, such as 0.5",
        )
    }
}
