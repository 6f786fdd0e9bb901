//! A sparser matrix to factorise, for short time steps in which inertia outweighs bending.
//!
//! Bending couples the tips of an edge's wings, which doubles the width of every separator. Such a block `B` is left out, and
//! `B Bᵀ/|B| + e I` and `Bᵀ B/|B| + e I` are added to its two diagonal blocks, after Ajiz and Jennings (1984). With
//! `e² = |B|² − |B Bᵀ|` the matrix only gains stiffness, so a factor that fails still proves it indefinite. A hinge's block has
//! rank one, for which `e = 0`, and the gain acts as a slight tension.

use std::ops::Range;
use std::sync::Arc;

use nalgebra::Matrix3;

use super::matrix::SymmetricMatrix;
use super::pattern::Pattern;
use crate::numerics::threads;

/// The most that a point's dropped blocks may be of its inertia, on average. The condition number is then about 1.5.
const SLIGHT: f64 = 0.25;
/// That is judged on one block in so many. It is a prime, so that it does not fall in step with the blocks of a
/// node.
const SAMPLED: usize = 7;

/// The columns are filled in this many parts. That is bound by memory, so more threads gain nothing.
const PARTS: usize = 4;

pub struct Thinned {
    pub matrix: SymmetricMatrix,
    /// The pattern that it was thinned from.
    whole: Arc<Pattern>,
    parts: Vec<Part>,
}

/// A run of columns.
struct Part {
    /// The runs of the whole matrix's values that it holds.
    kept: Vec<Range<usize>>,
    /// Where a diagonal block is among those, the slot of a block to add to it, and whether that is in its row.
    lumps: Vec<(usize, usize, bool)>,
}

impl Thinned {
    /// Whether the soft blocks of `matrix` matter little beside its inertia.
    pub fn suits(matrix: &SymmetricMatrix, free: &[bool]) -> bool {
        let (pattern, mut total) = (matrix.pattern(), 0.0);
        if pattern.soft().is_empty() || matrix.inertia.iter().all(|&inertia| inertia == 0.0) {
            return false;
        }
        for block in pattern.soft().iter().step_by(SAMPLED) {
            let size = transposed(matrix.values(), block.slot).norm();
            let ends =
                [block.row, block.column].map(|end| pattern.unknowns(end).find(|&unknown| free[unknown]));
            total += ends.into_iter().flatten().map(|end| size / matrix.inertia[end]).sum::<f64>();
        }
        total * SAMPLED as f64 <= SLIGHT * (free.iter().filter(|&&free| free).count() / 3) as f64
    }

    /// Of `matrix`. An `earlier` one lends its pattern, if it can.
    pub fn new(matrix: &SymmetricMatrix, earlier: Option<Self>) -> Self {
        let mut thinned = match earlier {
            Some(earlier) if Arc::ptr_eq(&earlier.whole, matrix.pattern()) => earlier,
            Some(Self { matrix: earlier, parts, .. }) => {
                Self::zeros(matrix.pattern(), earlier.pattern(), parts)
            }
            None => {
                let thin = matrix.pattern().without_soft();
                let parts = thin
                    .split(PARTS)
                    .into_iter()
                    .map(|run| Part::new(matrix.pattern(), &thin, run))
                    .collect();
                Self::zeros(matrix.pattern(), &thin, parts)
            }
        };
        let (mut rest, values) = (thinned.matrix.values_mut(), matrix.values());
        let tasks = thinned
            .parts
            .iter()
            .map(|part| (part, rest.split_off_mut(..part.kept.iter().map(Range::len).sum())));
        threads::map(tasks, |(part, sums)| {
            part.fill(values, sums.expect("the parts cover the fixed values"))
        });
        // Contact's blocks come last in both.
        rest.copy_from_slice(&values[values.len() - rest.len()..]);
        thinned
    }

    fn zeros(whole: &Arc<Pattern>, thin: &Pattern, parts: Vec<Part>) -> Self {
        let pattern = thin.with(whole.extra.iter().map(|block| (block.row, block.column)));
        Self { matrix: SymmetricMatrix::zeros(Arc::new(pattern)), whole: whole.clone(), parts }
    }
}

impl Part {
    fn new(whole: &Pattern, thin: &Pattern, columns: Range<usize>) -> Self {
        let (slots, first) = (whole.slots(columns.clone()), thin.slots(columns.clone()).start);
        let dropped = whole.soft().iter().map(|block| block.slot).filter(|slot| slots.contains(slot));
        let starts = [slots.start].into_iter().chain(dropped.clone().map(|slot| slot + 9));
        let ends = whole
            .soft()
            .iter()
            .flat_map(|block| [(block.row, block.slot, true), (block.column, block.slot, false)]);
        Self {
            kept: starts
                .zip(dropped.chain([slots.end]))
                .map(|(start, end)| start..end)
                .filter(|run| !run.is_empty())
                .collect(),
            lumps: ends
                .filter(|end| columns.contains(&end.0))
                .map(|(end, slot, is_row)| (thin.slots(end..end + 1).start - first, slot, is_row))
                .collect(),
        }
    }

    fn fill(&self, values: &[f64], sums: &mut [f64]) {
        let mut end = 0;
        for run in &self.kept {
            sums[end..][..run.len()].copy_from_slice(&values[run.clone()]);
            end += run.len();
        }
        for &(place, slot, is_row) in &self.lumps {
            let turned = transposed(values, slot);
            let block = if is_row { turned.transpose() } else { turned };
            let square = block * block.transpose();
            let excess = (square.trace() - square.norm()).max(0.0).sqrt();
            let lump =
                square * square.trace().sqrt().max(f64::MIN_POSITIVE).recip() + Matrix3::identity() * excess;
            sums[place..][..9].iter_mut().zip(lump.as_slice()).for_each(|(sum, value)| *sum += value);
        }
    }
}

/// Of the block between two points that starts at `slot`.
fn transposed(values: &[f64], slot: usize) -> Matrix3<f64> {
    Matrix3::from_column_slice(&values[slot..][..9])
}
