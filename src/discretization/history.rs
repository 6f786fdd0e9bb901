//! Where the material's history lies in a state, and the elements that move it on.

use std::ops::Range;
use std::sync::Arc;

use crate::element::{Configuration, CurvedMembrane, CurvedPlate, Membrane, Plate};

/// The names of the fields, which are also their keys in a checkpoint.
pub const PLASTIC_CURVATURE: &str = "plastic_curvature";
pub const MEMBRANE_HISTORY: &str = "membrane_history";
/// The history of the part of a measured law which acts on flat triangles' patches.
pub const PATCH_HISTORY: &str = "patch_history";
pub const BENDING_HISTORY: &str = "bending_history";

/// A field with `width` numbers for each material point of one cloth: one in a flat triangle, and six in a cubic one.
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
    pub curved_plates: Vec<Arc<[CurvedPlate]>>,
    pub curved_membranes: Vec<Arc<[CurvedMembrane]>>,
}

impl HistoryLayout {
    pub fn size(&self) -> usize {
        self.fields.last().map_or(0, |field| field.range.end)
    }

    /// Makes room for a field, unless it has no width. Returns the place of each point's first number.
    pub fn add(
        &mut self,
        cloth: usize,
        name: &'static str,
        width: usize,
        points: usize,
    ) -> impl Fn(usize) -> usize + use<> {
        let start = self.size();
        self.fields.extend((width > 0).then_some(HistoryField {
            cloth,
            name,
            width,
            range: start..start + width * points,
        }));
        move |point| start + width * point
    }

    pub fn field(&self, cloth: usize, name: &str) -> Option<&HistoryField> {
        self.fields.iter().find(|field| field.cloth == cloth && field.name == name)
    }

    /// Whether any law but the friction in bending can lose energy.
    pub fn has_laws(&self) -> bool {
        self.fields.iter().any(|field| field.name != PLASTIC_CURVATURE)
    }

    /// The history after a step that ends `at`, the energy lost to friction in bending, and that lost in other laws.
    pub fn after_step(&self, at: &Configuration<'_>) -> (Vec<f64>, [f64; 2]) {
        let (mut history, [mut to_friction, mut in_laws]) = (at.history.to_vec(), [0.0; 2]);
        if !history.is_empty() {
            let mut lose =
                |losses: [f64; 2]| (to_friction, in_laws) = (to_friction + losses[0], in_laws + losses[1]);
            each(&self.plates).for_each(|plate| lose(plate.update(at, &mut history)));
            each(&self.curved_plates).for_each(|plate| lose(plate.update(at, &mut history)));
            each(&self.membranes).for_each(|membrane| lose([0.0, membrane.update(at, &mut history)]));
            each(&self.curved_membranes).for_each(|membrane| lose([0.0, membrane.update(at, &mut history)]));
        }
        (history, [to_friction, in_laws])
    }
}

fn each<T>(lists: &[Arc<[T]>]) -> impl Iterator<Item = &T> {
    lists.iter().flat_map(|list| list.iter())
}
