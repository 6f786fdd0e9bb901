//! A sparser matrix to factorise, for short time steps in which inertia outweighs bending.
//!
//! Hinges couple the tips of their wings, which doubles the width of every separator. Such a block `B` has rank one. It is
//! left out, and `B Bᵀ/|B|` and `Bᵀ B/|B|` are added to its two diagonal blocks (Ajiz and Jennings, 1984). What that adds is
//! positive semi-definite, and on a flat sheet acts as a slight tension. CG still solves with the true matrix.

use std::ops::Range;
use std::sync::Arc;

use nalgebra::Matrix3;

use super::{Pattern, SymmetricMatrix};

/// The most that a point's dropped blocks may be of its inertia, on average. The condition number is then about 1.5.
const SLIGHT: f64 = 0.25;
/// That is judged on one block in so many.
const SAMPLED: usize = 7;

pub struct Thinned {
    pub matrix: SymmetricMatrix,
    /// The pattern that it was thinned from, and the runs of its values that are kept.
    whole: Arc<Pattern>,
    kept: Vec<Range<usize>>,
}

impl Thinned {
    /// Whether the soft blocks of `matrix` matter little beside its inertia.
    pub fn suits(matrix: &SymmetricMatrix, free: &[bool]) -> bool {
        let (pattern, mut total) = (matrix.pattern(), 0.0);
        if pattern.soft().is_empty() || matrix.inertia.is_empty() {
            return false;
        }
        for block in pattern.soft().iter().step_by(SAMPLED) {
            let size = transposed(matrix.values(), block.slot).norm();
            let ends = [block.row, block.column].map(|end| pattern.unknowns(end).start);
            total +=
                ends.into_iter().filter(|&end| free[end]).map(|end| size / matrix.inertia[end]).sum::<f64>();
        }
        total * SAMPLED as f64 <= SLIGHT * (free.iter().filter(|&&free| free).count() / 3) as f64
    }

    /// Of `matrix`. An `earlier` one lends its pattern, if it can.
    pub fn new(matrix: &SymmetricMatrix, earlier: Option<Self>) -> Self {
        let (pattern, values) = (matrix.pattern(), matrix.values());
        let mut thinned = match earlier {
            Some(earlier) if Arc::ptr_eq(&earlier.whole, pattern) => earlier,
            earlier => Self::zeros(pattern, earlier.map(|earlier| earlier.matrix.pattern().clone())),
        };
        let (thin, sums) = (thinned.matrix.pattern().clone(), thinned.matrix.values_mut());
        let mut end = 0;
        for run in &thinned.kept {
            sums[end..][..run.len()].copy_from_slice(&values[run.clone()]);
            end += run.len();
        }
        for block in pattern.soft() {
            let turned = transposed(values, block.slot);
            let scaled = turned * turned.norm().max(f64::MIN_POSITIVE).recip();
            for (end, lump) in
                [(block.row, turned.tr_mul(&scaled)), (block.column, turned * scaled.transpose())]
            {
                let diagonal = &mut sums[thin.slots(end..end + 1)][..9];
                diagonal.iter_mut().zip(lump.as_slice()).for_each(|(sum, value)| *sum += value);
            }
        }
        thinned
    }

    fn zeros(whole: &Arc<Pattern>, earlier: Option<Arc<Pattern>>) -> Self {
        let fixed = earlier.unwrap_or_else(|| Arc::new(whole.without_soft()));
        let pattern = fixed.with(whole.extra.iter().map(|block| (block.row, block.column)));
        let starts = [0].into_iter().chain(whole.soft().iter().map(|block| block.slot + 9));
        let ends = whole.soft().iter().map(|block| block.slot).chain([whole.values]);
        Self {
            matrix: SymmetricMatrix::zeros(Arc::new(pattern)),
            whole: whole.clone(),
            kept: starts.zip(ends).map(|(start, end)| start..end).filter(|run| !run.is_empty()).collect(),
        }
    }
}

/// Of the block between two points that starts at `slot`.
fn transposed(values: &[f64], slot: usize) -> Matrix3<f64> {
    Matrix3::from_column_slice(&values[slot..][..9])
}
