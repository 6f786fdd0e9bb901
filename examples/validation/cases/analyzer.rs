//! A U3M physics file of a made-up fabric, whose readings come from closed forms.

use std::f64::consts::FRAC_PI_2;

use serde_json::{Value, json};

/// Along the warp, the weft and the bias (N m).
pub const RIGIDITIES: [f64; 3] = [2e-5, 1e-5, 1.2e-5];
/// The share of the force that a strip has on its way back.
pub const RECOVERY: f64 = 0.7;
const TARE: f64 = 0.4;
const GRAM_FORCE: f64 = 9.80665e-3;

/// Of a direction's strip, under a force in N/m.
pub fn extension(direction: usize, force: f64) -> f64 {
    [0.03, 0.08, 0.07][direction] * (force / [10.0, 6.0, 3.0][direction]).ln_1p()
}

/// `K(k)` and `E(k)`, by the midpoint rule.
fn elliptic(k: f64) -> [f64; 2] {
    let roots =
        (0..64).map(|step| (1.0 - (k * (FRAC_PI_2 * (f64::from(step) + 0.5) / 64.0).sin()).powi(2)).sqrt());
    [roots.clone().map(f64::recip).sum::<f64>(), roots.sum()].map(|sum| sum * FRAC_PI_2 / 64.0)
}

/// Each stroke has `samples` of them. The cloth is so light that its loops are Euler's elastica, with the push `B (4 K/L)²` at the
/// distance `L (2 E/K − 1)`.
pub fn physics(samples: usize) -> String {
    let shares = || (0..=samples).map(|step| step as f64 / samples as f64);
    let test = |length: f64, strokes: Vec<Vec<[f64; 2]>>| {
        let stroke = |rows: &Vec<[f64; 2]>| {
            Vec::from_iter(rows.iter().flat_map(|row| [length * row[0], row[1] * 0.05 / GRAM_FORCE + TARE]))
        };
        json!({ "length": length.to_string(), "width": 5, "samplesTree": Vec::from_iter(strokes.iter().map(stroke)) })
    };
    let direction = |index: usize| -> Value {
        let cycle = |top: f64| {
            let taut =
                shares().map(|share| top * share.powi(3)).map(|force| [1.0 + extension(index, force), force]);
            let out = Vec::from_iter([[0.98, 0.0], [0.985, 0.0]].into_iter().chain(taut));
            let back = out.iter().rev().map(|row| [row[0], RECOVERY * row[1]]).collect();
            [out, back]
        };
        let pushed = |length: f64| {
            let row = |share: f64| {
                let [first, second] = elliptic(0.15 + 0.45 * share);
                [2.0 * second / first - 1.0, -RIGIDITIES[index] * (4.0 * first / (0.01 * length)).powi(2)]
            };
            test(length, vec![shares().map(row).collect(), shares().rev().map(row).collect()])
        };
        json!({ "S2": test(8.0, [cycle(25.0), cycle(100.0)].concat()), "U1": pushed(2.0), "D2": pushed(8.0) })
    };
    let raw = json!({ "L": direction(0), "W": direction(1), "B": direction(2), "M": "20", "T": { "samplesTree": [[0.02, -500]] } });
    json!({ "raw_data": raw }).to_string()
}
