//! How a step is cut into halves, quarters and so on.

/// The smallest part is one of this many. Parts are counted in whole numbers of it, so that they end exactly on the
/// step.
const PARTS: usize = 1 << 16;
/// Durations within this factor are equal, but for the rounding of a step that is written to a few digits.
pub const SAME_LENGTH: f64 = 1.001;

/// The way from one time to another.
pub struct Substeps {
    times: [f64; 2],
    /// In smallest parts.
    done: usize,
    length: usize,
}

impl Substeps {
    /// Starts with parts that are no longer than `longest`.
    pub fn new(start: f64, end: f64, longest: f64) -> Self {
        let mut substeps = Self { times: [start, end], done: 0, length: PARTS };
        while substeps.duration() > SAME_LENGTH * longest && substeps.shorten(PARTS) {}
        substeps
    }

    /// Where the next part ends, if there is one.
    pub fn next_time(&self) -> Option<f64> {
        let [start, end] = self.times;
        (self.done < PARTS)
            .then(|| end - (end - start) * (PARTS - self.done - self.length) as f64 / PARTS as f64)
    }

    /// The length of the next part.
    pub fn duration(&self) -> f64 {
        (self.times[1] - self.times[0]) * self.length as f64 / PARTS as f64
    }

    /// Halves the next part, unless that would make it less than one in `most`. Returns whether it did.
    pub fn shorten(&mut self, most: usize) -> bool {
        let may = self.length > 1 && self.length > PARTS / most;
        self.length /= if may { 2 } else { 1 };
        may
    }

    /// Moves on. The next part is twice as long if it `may_grow`, and can without straddling a coarser part's end.
    pub fn advance(&mut self, may_grow: bool) {
        self.done += self.length;
        self.length *= if may_grow && self.done.is_multiple_of(2 * self.length) { 2 } else { 1 };
    }
}
