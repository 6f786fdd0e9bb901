//! How a load step is cut into halves, quarters and so on.

use crate::solve::tuning::TUNING;

/// Durations within this factor are equal, but for the rounding of a step that is written to a few digits.
pub const SAME_LENGTH: f64 = 1.001;

/// The way from one load factor to another.
pub struct Substeps {
    times: [f64; 2],
    /// In whole numbers of the smallest part, so that they end exactly on the step.
    done: usize,
    length: usize,
}

impl Substeps {
    pub fn new(start: f64, end: f64) -> Self {
        Self { times: [start, end], done: 0, length: TUNING.steps.retry_parts }
    }

    /// Where the next part ends, if there is one.
    pub fn next_time(&self) -> Option<f64> {
        let ([start, end], parts) = (self.times, TUNING.steps.retry_parts);
        (self.done < parts)
            .then(|| end - (end - start) * (parts - self.done - self.length) as f64 / parts as f64)
    }

    /// Halves the next part, unless it is the smallest. Returns whether it did.
    pub fn shorten(&mut self) -> bool {
        let can_halve = self.length > 1;
        if can_halve {
            self.length /= 2;
        }
        can_halve
    }

    /// Moves on. The next part is twice as long if it can be without straddling a coarser part's end.
    pub fn advance(&mut self) {
        self.done += self.length;
        if self.done.is_multiple_of(2 * self.length) {
            self.length *= 2;
        }
    }
}
