//! What reading a scene needs, and gathers along the way.

use std::path::PathBuf;

use nalgebra::{Matrix3, Rotation3};

use crate::document::{InputError, Value};
use crate::numerics::math::Vec3;

/// The axis that is up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Up {
    #[default]
    Y,
    Z,
}

impl Up {
    /// Takes y to this axis. With z up, what faced along z faces along −y, as in Blender.
    pub fn upright(self) -> Rotation3<f64> {
        let z_up = Matrix3::new(1.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 1.0, 0.0);
        Rotation3::from_matrix_unchecked(if self == Self::Z { z_up } else { Matrix3::identity() })
    }

    pub fn axis(self) -> Vec3 {
        self.upright() * Vec3::y()
    }
}

#[derive(Default)]
pub struct Context {
    /// What paths are relative to.
    pub folder: PathBuf,
    pub up: Up,
    pub is_motion: bool,
    /// The name of the cloth that is being read, and the warp that its shape's grid follows.
    pub cloth: String,
    pub warp: Option<Vec3>,
    pub warnings: Vec<String>,
    /// The files that were read.
    pub inputs: Vec<PathBuf>,
    /// Each distinct card in SI units.
    pub cards: Vec<String>,
    /// The values of each card's file that is named.
    pub card_files: Vec<serde_json::Value>,
}

impl Context {
    /// The file that a value names, which should be of some `kind`.
    pub fn input(&mut self, value: &Value, kind: &str) -> Result<PathBuf, InputError> {
        let path = self.folder.join(value.text()?);
        if !path.is_file() {
            let remedy = format!("give the path of {kind}, relative to the scene");
            return Err(value.error(format!("there is no file {}", path.display()), remedy));
        }
        self.inputs.push(path.clone());
        Ok(path)
    }

    pub fn warn_of_cloth(&mut self, warnings: &[String]) {
        self.warnings.extend(warnings.iter().map(|warning| format!("cloth {:?}: {warning}", self.cloth)));
    }
}
