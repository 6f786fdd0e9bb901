//! A tester's recording, with its noise and its cycles, as a curve and a recovery.

use super::curves::{LEAST_RECOVERY, Rows};
use crate::document::rounded;

/// A rising table with no more rows than this was thinned by its author, and is kept.
pub const SHORT: usize = 32;
/// A recording is read at forces that fall by √2 from the greatest, down to 1/256 of it.
const LEVELS: i32 = 17;
/// Where a curve softens, a gap between those forces is halved, up to so many times, while its middle is this share off the chord.
const HALVINGS: usize = 4;
const OFF_CHORD: f64 = 0.01;
/// A pull that goes on for this share of its extension with no rise in force has a plateau. A shorter one is the break.
const PLATEAU: f64 = 0.1;
/// A way back counts if its force falls below this share of the peak's.
const UNLOADED: f64 = 0.1;

/// Displacement and force, in the order of time.
pub struct Recording<'a>(pub &'a [[f64; 2]]);

impl Recording<'_> {
    /// The displacement at which the force first reached `force`.
    pub fn first_at(&self, force: f64) -> Option<f64> {
        let after = self.0.iter().position(|row| row[1] >= force)?;
        let last = after.checked_sub(1).map_or([0.0; 2], |before| self.0[before]);
        // A cycle with few rows may leap from slack to past the last peak. The first loading goes on from that peak.
        let peak = self.0[..after].iter().copied().max_by(|a, b| a[1].total_cmp(&b[1]));
        let ([from, low], [to, high]) =
            (peak.filter(|peak| peak[0] > last[0]).unwrap_or(last), self.0[after]);
        Some(from + (to - from) * (force - low) / (high - low))
    }

    pub fn peak(&self) -> f64 {
        self.0.iter().map(|row| row[1]).fold(0.0, f64::max)
    }

    /// The first loading. Later cycles count where they go beyond the earlier ones.
    pub fn loading(&self) -> Rows {
        let rows = self.thinned();
        let mut filled = Vec::from_iter(rows.first().copied());
        let halvings = if self.is_table() { 0 } else { HALVINGS };
        rows.windows(2).for_each(|ends| self.fill([ends[0], ends[1]], halvings, &mut filled));
        filled
    }

    /// Whether its author has thinned it.
    fn is_table(&self) -> bool {
        self.loaded().len() <= SHORT && self.loaded().is_sorted_by(|a, b| a[0] < b[0] && a[1] < b[1])
    }

    /// The first loading at a few forces.
    pub fn thinned(&self) -> Rows {
        if self.is_table() {
            return self.loaded().into();
        }
        let mut rows = Rows::new();
        for force in (0..LEVELS).map(|level| self.peak() * 0.5_f64.sqrt().powi(level)) {
            let is_below = |&at: &f64| at > 0.0 && rows.last().is_none_or(|above| at < above[0]);
            rows.extend(self.first_at(force).filter(is_below).map(|at| [at, force]));
        }
        rows.reverse();
        rows
    }

    /// From the first row that is under load.
    fn loaded(&self) -> &[[f64; 2]] {
        &self.0[self.0.iter().take_while(|row| row[0] <= 0.0 || row[1] <= 0.0).count()..]
    }

    /// Adds the `rows` after the first of two, up to the second. A curve that softens goes far for little force, so it needs more of them.
    fn fill(&self, [low, high]: [[f64; 2]; 2], halvings: usize, rows: &mut Rows) {
        let (force, chord) = ((low[1] + high[1]) / 2.0, (low[0] + high[0]) / 2.0);
        match self.first_at(force).filter(|&at| halvings > 0 && at > low[0] && at < (1.0 - OFF_CHORD) * chord)
        {
            Some(at) => {
                self.fill([low, [at, force]], halvings - 1, rows);
                self.fill([[at, force], high], halvings - 1, rows);
            }
            None => rows.push(high),
        }
    }

    /// In words, what the [first loading](Self::loading) passes over because the force does not rise there. A break at the end is not counted.
    pub fn passed_over(&self) -> Option<String> {
        let (rows, peak) = (self.loaded(), self.peak());
        let end = self.first_at(peak)?;
        let (mut farthest, mut top, mut longest) = (0.0, [0.0; 2], [0.0; 3]);
        for &[at, force] in rows {
            if force > top[1] {
                top = [at, force];
            } else if at > farthest && force > top[1] / 2.0 && at - top[0] > longest[0] {
                longest = [at - top[0], top[0], top[1]];
            }
            farthest = at.max(farthest);
        }
        // In a short table every point was meant.
        let least = if rows.len() <= SHORT && self.recovery().is_none() { 0.0 } else { PLATEAU * end };
        (longest[0] > least).then(|| {
            let [from, to, force] = [longest[1], longest[1] + longest[0], longest[2]].map(|value| rounded(value, 3));
            format!("its force does not rise above {force} between {from} and {to}, in SI; no stable law has that, so those points are left out")
        })
    }

    /// The share of the first loading's work that came back from the greatest force that was taken off again.
    pub fn recovery(&self) -> Option<f64> {
        let (mut last, mut work, mut peaks) = ([0.0; 2], 0.0, Vec::new());
        for (index, &row) in self.0.iter().enumerate().filter(|entry| entry.1[0] > 0.0) {
            if row[1] > last[1] {
                work += (row[0] - last[0]) * (row[1] + last[1]) / 2.0;
                last = row;
                peaks.push((index, work));
            }
        }
        let &(peak, work) = peaks.iter().rev().find(|peak| self.way_back(peak.0).is_some())?;
        let steps = self.way_back(peak)?.windows(2);
        let back: f64 =
            steps.map(|ends| (ends[0][0] - ends[1][0]) * (ends[0][1] + ends[1][1]).max(0.0) / 2.0).sum();
        // A strip that breaks also loses its force, but does not come back.
        (back > 0.0 && work > 0.0).then(|| (back / work).clamp(LEAST_RECOVERY, 1.0))
    }

    /// From a peak to the least displacement before the next, if the force is off by then.
    fn way_back(&self, peak: usize) -> Option<&[[f64; 2]]> {
        let (rows, top) = (&self.0[peak..], self.0[peak][1]);
        let rows = &rows[..rows.iter().take_while(|row| row[1] <= top).count()];
        let end = (0..rows.len()).min_by(|&a, &b| rows[a][0].total_cmp(&rows[b][0]))?;
        (rows[end][1] < UNLOADED * top).then(|| &rows[..=end])
    }
}
