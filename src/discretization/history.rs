//! Where the material's history lies in a state, and the elements that move it on.

use std::ops::Range;
use std::sync::Arc;

use crate::element::{Configuration, Membrane, Plate};

/// The names of the fields, which are also their keys in a checkpoint.
pub const PLASTIC_CURVATURE: &str = "plastic_curvature";
pub const MEMBRANE_HISTORY: &str = "membrane_history";
pub const BENDING_HISTORY: &str = "bending_history";

/// A field with `width` numbers for each triangle of one cloth.
pub struct HistoryField {
    pub cloth: usize,
    pub name: &'static str,
    pub width: usize,
    pub range: Range<usize>,
}

#[derive(Default)]
pub struct HistoryLayout {
    pub fields: Vec<HistoryField>,
    pub plates: Vec<Arc<[Plate]>>,
    pub membranes: Vec<Arc<[Membrane]>>,
}

impl HistoryLayout {
    pub fn size(&self) -> usize {
        self.fields.last().map_or(0, |field| field.range.end)
    }

    /// Makes room for a field, unless it has no width. Returns the place of each triangle's first number.
    pub fn add(
        &mut self,
        cloth: usize,
        name: &'static str,
        width: usize,
        triangles: usize,
    ) -> impl Fn(usize) -> usize + use<> {
        let start = self.size();
        self.fields.extend((width > 0).then_some(HistoryField {
            cloth,
            name,
            width,
            range: start..start + width * triangles,
        }));
        move |triangle| start + width * triangle
    }

    pub fn field(&self, cloth: usize, name: &str) -> Option<&HistoryField> {
        self.fields.iter().find(|field| field.cloth == cloth && field.name == name)
    }

    /// Whether a law that a program has supplied can lose energy.
    pub fn has_laws(&self) -> bool {
        self.fields.iter().any(|field| field.name != PLASTIC_CURVATURE)
    }

    /// The history after a step that ends `at`, the energy lost to friction in bending, and that lost in other laws.
    pub fn after_step(&self, at: &Configuration<'_>) -> (Vec<f64>, [f64; 2]) {
        let (mut history, [mut to_friction, mut in_laws]) = (at.history.to_vec(), [0.0; 2]);
        if !history.is_empty() {
            for plate in self.plates.iter().flat_map(|plates| plates.iter()) {
                let losses = plate.update(at, &mut history);
                (to_friction, in_laws) = (to_friction + losses[0], in_laws + losses[1]);
            }
            for membrane in self.membranes.iter().flat_map(|membranes| membranes.iter()) {
                in_laws += membrane.update(at, &mut history);
            }
        }
        (history, [to_friction, in_laws])
    }
}
