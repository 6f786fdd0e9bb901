//! What reading a scene needs, and gathers along the way.

use std::path::{Path, PathBuf};

use nalgebra::Rotation3;

use crate::description::Output;
use crate::document::{InputError, Value};

/// What reading a scene needs and gathers along the way.
pub struct Reader<'a> {
    pub folder: &'a Path,
    pub is_static: bool,
    /// Takes y to the axis that is up.
    pub upright: Rotation3<f64>,
    /// A shape with more vertices gets only a rough mesh; and whether one has.
    pub most_vertices: f64,
    pub is_rough: bool,
    pub warnings: Vec<String>,
    pub inputs: Vec<PathBuf>,
    /// Each distinct card in SI, and the values of each card's file that is named.
    pub cards: Vec<String>,
    pub card_files: Vec<serde_json::Value>,
}

impl<'a> Reader<'a> {
    pub fn new(root: &Value, path: &'a Path, is_static: bool) -> Result<Self, InputError> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let upright = Output::default().z_up(is_z_up(root)?).upright();
        Ok(Self {
            folder,
            is_static,
            upright,
            most_vertices: LARGE,
            is_rough: false,
            warnings: Vec::new(),
            inputs: Vec::new(),
            cards: Vec::new(),
            card_files: Vec::new(),
        })
    }
}

/// With more vertices than this, a scene or a mesh is weighed before it is built, and `check` does not build it.
pub(crate) const LARGE: f64 = 5e4;

pub fn is_z_up(root: &Value) -> Result<bool, InputError> {
    root.get("up").map_or(Ok(false), |up| up.choice(&[("y", false), ("z", true)]))
}
