//! What a fabric analyser records.

use crate::material::Rows;
use crate::solve::RunOptions;

/// One specimen's recording, in SI.
#[derive(Clone, Debug)]
pub struct Trial {
    /// Between the jaws, when it is just taut.
    pub length: f64,
    pub width: f64,
    /// Out and back in turn. Each row is the distance between the jaws, and the force with its tare in it.
    pub strokes: Vec<Rows>,
}

impl Trial {
    /// The median force of the first half of the slack.
    pub fn tare(&self) -> Option<f64> {
        let first = &self.strokes[0];
        let slack = first.iter().take_while(|row| row[0] < (first[0][0] + self.length) / 2.0);
        let mut forces = Vec::from_iter(slack.map(|row| row[1]));
        let middle = forces.len().checked_sub(1)? / 2;
        Some(*forces.select_nth_unstable_by(middle, f64::total_cmp).1)
    }
}

/// The specimens of one direction.
#[derive(Clone, Debug)]
pub struct Direction {
    pub name: &'static str,
    /// The longest is last, and there is at least one.
    pub strips: Vec<Trial>,
    /// Each with whether it bends upward. There is at least one.
    pub loops: Vec<(Trial, bool)>,
}

/// A fabric analyser's raw readings: strips that are stretched in cycles, and pushed into loops, along the warp, the weft and the bias.
#[derive(Clone, Debug)]
pub struct RawReadings {
    pub(crate) name: Option<String>,
    pub(crate) density: f64,
    pub(crate) thickness: f64,
    pub(crate) directions: [Direction; 3],
    pub(crate) options: RunOptions,
}
