//! The zero of a tensile tester's recording.
//!
//! A tester counts from wherever it was zeroed: with the strip slack, at the jaws' own distance, or under a pretension. The law counts from the
//! length at which the strip begins to bear load. That is found by carrying the first straight part of the pull back to no force.

use super::curves::Rows;
use super::recording::{Recording, SHORT};

/// The zero is sought below this share of the greatest force.
const LOW: f64 = 0.1;
/// The first straight part goes up to this many times the noise.
const CLEAR: f64 = 4.0;
/// A first row is a jaw's position if it lies this many times further from zero than its force can explain.
const FAR: f64 = 10.0;
/// In a short table, it must also be an extension of at least this, since its author may have begun anywhere.
const JAWS_APART: f64 = 0.5;
/// A load cell drifts while the strip is slack by less than this share of the greatest force, and at a slope this many times less than the pull's.
const DRIFT: f64 = 0.005;
const FLATTER: f64 = 20.0;
/// A file's forces are exact to about this share of the greatest.
const DIGITS: f64 = 1e-4;

/// Extensions and forces that count from the length at no load, and the extension that the recording had there.
pub fn tared(rows: &[[f64; 2]]) -> (Rows, f64) {
    let rows = steadied(&forward(rows));
    let Some([extension, force]) = end_of_drift(&rows).or_else(|| zero(&rows)) else { return (rows, 0.0) };
    // The noise of the slack strip is no part of its curve.
    let (shifted, band) = (rows.iter().map(|row| [row[0] - extension, row[1] - force]), noise(start(&rows)));
    (shifted.skip_while(|row| row[0] <= 0.0 || row[1] <= band).collect(), extension)
}

/// A tester may count a pull as negative, or as a position that falls.
fn forward(rows: &[[f64; 2]]) -> Rows {
    let (Some(first), Some(top)) =
        (rows.first(), rows.iter().max_by(|a, b| a[1].abs().total_cmp(&b[1].abs())))
    else {
        return Rows::new();
    };
    let signs = [top[0] < first[0], top[1] < 0.0].map(|is_backward| if is_backward { -1.0 } else { 1.0 });
    rows.iter().map(|row| [signs[0] * row[0], signs[1] * row[1]]).collect()
}

/// The rows with a start whose extension always rises. A pretension may be taken up at one extension, of which the last row stays. A position
/// that has noise, or too few digits, is averaged over as many rows as it takes.
fn steadied(rows: &[[f64; 2]]) -> Rows {
    let rows = &rows[rows.windows(2).take_while(|pair| pair[0][0] == pair[1][0]).count()..];
    let start = start(rows);
    let means = |power: u32| Rows::from_iter(start.chunks(1 << power).map(mean));
    let rising = (0..usize::BITS).map(means).find(|means| means.is_sorted_by(|a, b| a[0] < b[0]));
    [&rising.unwrap_or_default(), &rows[start.len()..]].concat()
}

fn mean(rows: &[[f64; 2]]) -> [f64; 2] {
    [0, 1].map(|axis| rows.iter().map(|row| row[axis]).sum::<f64>() / rows.len() as f64)
}

/// The corner at which a force that drifts along one straight line turns into a pull along another. A weave's crimp has no such corner.
fn end_of_drift(rows: &[[f64; 2]]) -> Option<[f64; 2]> {
    let (start, peak) = (Some(start(rows)).filter(|start| start.len() > SHORT)?, Recording(rows).peak());
    let (first, last) = (start[0], start[start.len() - 1]);
    let below_chord = |row: [f64; 2]| {
        (row[0] - first[0]) * (last[1] - first[1]) - (row[1] - first[1]) * (last[0] - first[0])
    };
    let corner =
        (2..start.len() - 2).max_by(|&a, &b| below_chord(start[a]).total_cmp(&below_chord(start[b])))?;
    let (idle, taut) = (line_through(&start[..corner])?, line_through(&start[corner + 1..])?);
    let force = (taut.at(0.0) - idle.at(0.0)) / (idle.compliance - taut.compliance);
    let (extension, band) = (taut.at(force), noise(start).max(DIGITS * peak));
    let is_on_lines = |row: &[f64; 2]| {
        let line = if row[0] < extension { idle } else { taut };
        (row[1] - force - (row[0] - extension) / line.compliance).abs() <= band
    };
    let is_drift = idle.compliance > FLATTER * taut.compliance && force - first[1] < DRIFT * peak;
    (is_drift && start.iter().all(is_on_lines)).then_some([extension, force])
}

/// The rows before the force has risen far.
fn start(rows: &[[f64; 2]]) -> &[[f64; 2]] {
    let peak = Recording(rows).peak();
    let low = rows.first().map_or(0.0, |first| first[1] + LOW * (peak - first[1]));
    let pull = &rows[..rows.iter().take_while(|row| row[1] <= low).count()];
    // A small first cycle must not pass for noise.
    let mut farthest = f64::NEG_INFINITY;
    let reach = pull.last().zip(pull.first()).map_or(0.0, |(last, first)| LOW * (last[0] - first[0]).abs());
    let goes_on = |row: &&[f64; 2]| {
        farthest = farthest.max(row[0]);
        row[0] >= farthest - reach
    };
    &pull[..pull.iter().take_while(goes_on).count()]
}

/// The most by which the force falls while the strip is pulled further than ever.
fn noise(rows: &[[f64; 2]]) -> f64 {
    let (mut most, mut fall) = ([f64::NEG_INFINITY; 2], 0.0_f64);
    for row in rows {
        if row[0] >= most[0] {
            most = [row[0], most[1].max(row[1])];
            fall = fall.max(most[1] - row[1]);
        }
    }
    fall
}

/// What the recording reads where the strip begins to bear load, unless that is zero already.
fn zero(rows: &[[f64; 2]]) -> Option<[f64; 2]> {
    let (first, start) = (*rows.first()?, start(rows));
    let band = noise(start);
    // The last row at which the force is still that of the first.
    let onset = start.iter().rposition(|row| row[1] <= first[1] + band)?;
    let clear = first[1] + (CLEAR * band).max(first[1]);
    let count = rows[onset + 1..].iter().position(|row| row[1] > clear)? + 1;
    let line = line_through(&rows[if count > 1 { onset + 1 } else { onset }..=onset + count])?;
    let idle = start[..=onset].iter().map(|row| row[1]).sum::<f64>() / (onset + 1) as f64;
    let slack = line.at(idle) - first[0];
    if onset > 0 && slack > CLEAR * band * line.compliance {
        // The load cell's own reading is in the idle force. With noise, the row at the onset may already bear load.
        let after = &rows[onset + 1..rows.len().min(onset + 1 + count.max(2))];
        let taut = line_through(after).unwrap_or(line).at(idle).min(rows[onset + 1][0]);
        return Some([if band > 0.0 { taut } else { taut.max(rows[onset][0]) }, idle]);
    }
    if first[1] <= band {
        return (first[0] != 0.0 && (band == 0.0 || first[0].abs() > FAR * band * line.compliance))
            .then_some([first[0], first[1].min(0.0)]);
    }
    let is_position =
        first[0] > FAR * first[1] * line.compliance && (rows.len() > SHORT || first[0] > JAWS_APART);
    (first[0] <= 0.0 || is_position).then(|| [line.at(0.0), 0.0])
}

/// The extension as a straight function of the force.
#[derive(Clone, Copy)]
struct Line {
    middle: [f64; 2],
    compliance: f64,
}

impl Line {
    fn at(self, force: f64) -> f64 {
        self.middle[0] + (force - self.middle[1]) * self.compliance
    }
}

/// By least squares in the force, which has the noise. There is none unless it rises.
fn line_through(rows: &[[f64; 2]]) -> Option<Line> {
    let middle = mean(rows);
    let moment =
        |axis: usize| rows.iter().map(|row| (row[0] - middle[0]) * (row[axis] - middle[axis])).sum::<f64>();
    Some(Line { middle, compliance: moment(0) / moment(1) })
        .filter(|line| line.compliance > 0.0 && line.compliance.is_finite())
}
