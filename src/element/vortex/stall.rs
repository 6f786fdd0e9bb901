//! A strip of the lattice past stall, by the model of Viterna and Corrigan (1982).
//!
//! The lattice gives each strip the lift of attached flow. Past the angle `αₛ` at which it stalls, with the lift coefficient `Lₛ`, it has
//!
//! ```text
//! L = D₉₀ sin α cos α + (Lₛ − D₉₀ sin αₛ cos αₛ) (sin αₛ/cos² αₛ) cos² α/sin α
//! D = D₉₀ (sin² α − sin² αₛ cos α/cos αₛ)
//! ```
//!
//! beside its induced drag, with the angles from the line of no lift. So the lift falls from `Lₛ`, and both go over into those of a plate that is
//! square to the wind. The strip's forces are scaled to that lift, and the drag is added. The circulation stays that of attached flow.

use std::f64::consts::{FRAC_PI_2, TAU};

use nalgebra::{SMatrix, SVector};

use super::grid::Grid;
use crate::element::wind::WindField;
use crate::numerics::math::Vec3;

/// The flow leaves a thin section whose leading edge it meets at more than this (rad). Measured limits run from 0.1 for a sharp plate to 0.3 for a
/// round nose (Ramesh and others, 2014).
const STALL_ENTRY: f64 = 0.2;
/// A section that is bent the wrong way still reaches this lift coefficient before it stalls.
const LEAST_STALL_LIFT: f64 = 0.6;
/// The flow leaves a deep section whose lift coefficient is over this.
const MOST_STALL_LIFT: f64 = 2.0;
/// `D₉₀`: Viterna's `1.11 + 0.018 A` at an aspect ratio of five.
const BROADSIDE: f64 = 1.2;
/// The model takes over within this much of the lift coefficient, so that the forces have a continuous slope.
const ONSET: f64 = 0.3;
/// The relative step of the differences that give a strip's Jacobian.
const STEP: f64 = 1e-6;

/// The two corners of a strip's leading line, those of its trailing edge, and the circulations of its first and its last ring.
pub type Inputs = SVector<f64, 14>;
/// The change in the factor on its forces, the drag's part along the chord, and the drag's other part, per density.
pub type Outputs = SVector<f64, 7>;

/// One strip of rings along a chord.
pub struct Station {
    pub sheet: usize,
    pub area: f64,
    /// The angle at which the air meets the leading edge (rad), which is thin-aerofoil theory's `A₀`. It is negative if the luff is aback.
    pub entry: f64,
    /// `2Γ/(U c)` in attached flow, and at stall. Both are positive.
    lift: f64,
    stall_lift: f64,
    /// From the line of no lift (rad).
    angle: f64,
    wind: Vec3,
    /// A unit vector.
    chord: Vec3,
}

/// Where a strip is in its lattice.
#[derive(Clone, Copy)]
pub struct Strip {
    pub sheet: usize,
    pub column: usize,
}

impl Strip {
    pub fn all(grid: &Grid) -> impl Iterator<Item = Self> {
        (0..grid.sheets).flat_map(|sheet| (0..grid.cells[1]).map(move |column| Self { sheet, column }))
    }

    /// The corners and the rings of its [`Inputs`].
    pub fn places(self, grid: &Grid) -> ([usize; 4], [usize; 2]) {
        let [rows, columns] = grid.cells;
        let corners = [(0, 0), (0, 1), (rows, 0), (rows, 1)]
            .map(|(row, side)| grid.corner(self.sheet, row, self.column + side));
        (corners, [0, rows - 1].map(|row| (self.sheet * rows + row) * columns + self.column))
    }

    pub fn inputs(self, grid: &Grid, corners: &[Vec3], circulation: &[f64]) -> Inputs {
        let (places, rings) = self.places(grid);
        let points = places.into_iter().flat_map(|corner| <[f64; 3]>::from(corners[corner]));
        Inputs::from_iterator(points.chain(rings.map(|ring| circulation[ring])))
    }

    pub fn station(self, grid: &Grid, wind: &WindField, inputs: &Inputs) -> Station {
        let [a, b, c, d] = [0, 3, 6, 9].map(|first| inputs.fixed_rows::<3>(first).into_owned());
        let (chord, span) = ((c + d - a - b) / (2.0 * (1.0 - grid.station(0, 0.0))), (b + d - a - c) / 2.0);
        let (wind, normal) = (wind.steady((a + b) / 2.0), chord.cross(&span));
        let (scale, sense) = (chord.norm() * wind.norm(), inputs[13].signum());
        let (lift, entry) =
            (2.0 * inputs[13].abs() / scale, sense * inputs[12] / (grid.leading_weight() * scale));
        // A positive circulation lifts along the normal. The camber's own lift is 2π times the angle from the chord to the line of no lift.
        let incidence =
            (sense * wind.dot(&normal) / normal.norm()).atan2(wind.dot(&chord).abs() / chord.norm());
        Station {
            sheet: self.sheet,
            area: normal.norm(),
            entry,
            lift,
            stall_lift: (lift - TAU * (entry - STALL_ENTRY)).clamp(LEAST_STALL_LIFT, MOST_STALL_LIFT),
            angle: (incidence + lift / TAU - entry).max(lift / TAU).min(FRAC_PI_2),
            wind,
            chord: chord.normalize(),
        }
    }

    /// Adds to the `forces` on the corners what these `outputs` make of the `attached` ones.
    pub fn add(self, grid: &Grid, outputs: &Outputs, attached: &[Vec3], forces: &mut [Vec3]) {
        for (corner, shares) in self.shares(grid) {
            forces[corner] += attached[corner] * (shares[0] * outputs[0])
                + outputs.fixed_rows::<3>(1) * shares[1]
                + outputs.fixed_rows::<3>(4) * shares[2];
        }
    }

    /// The transpose of [`Self::add`]: the gradient of `Σ w · F` by the outputs.
    pub fn gather(self, grid: &Grid, weights: &[Vec3], attached: &[Vec3]) -> Outputs {
        let of_corner = |(corner, shares): (usize, [f64; 3])| {
            let (weight, mut sums) = (weights[corner], Outputs::zeros());
            sums[0] = shares[0] * weight.dot(&attached[corner]);
            sums.fixed_rows_mut::<3>(1).copy_from(&(weight * shares[1]));
            sums.fixed_rows_mut::<3>(4).copy_from(&(weight * shares[2]));
            sums
        };
        self.shares(grid).map(of_corner).sum()
    }

    /// Each of its corners, with its share of each output. The drag along the chord is suction that the leading edge has lost, and the rest is even.
    pub fn shares(self, grid: &Grid) -> impl Iterator<Item = (usize, [f64; 3])> {
        let [rows, columns] = grid.cells;
        let between = move |row: usize| match row {
            0 => 0.0,
            _ if row > rows => 1.0,
            _ => grid.station(0, row as f64 - 0.5),
        };
        (0..=rows).flat_map(move |row| {
            [self.column, self.column + 1].map(|column| {
                let of_factor = if column == 0 || column == columns { 1.0 } else { 0.5 };
                let shares =
                    [of_factor, if row == 0 { 0.5 } else { 0.0 }, (between(row + 1) - between(row)) / 2.0];
                (grid.corner(self.sheet, row, column), shares)
            })
        })
    }
}

impl Station {
    pub fn is_stalled(&self) -> bool {
        self.lift > self.stall_lift
    }

    fn outputs(&self) -> Outputs {
        let way = ((self.lift - self.stall_lift) / ONSET).clamp(0.0, 1.0);
        let blend = way * way * (3.0 - 2.0 * way);
        let ((sin, cos), (stall_sin, stall_cos)) =
            (self.angle.sin_cos(), (self.angle * self.stall_lift / self.lift).sin_cos());
        let peak =
            (self.stall_lift - BROADSIDE * stall_sin * stall_cos) * stall_sin / (stall_cos * stall_cos);
        let lift = BROADSIDE * sin * cos + peak * cos * cos / sin;
        let drag = BROADSIDE * (sin * sin - stall_sin * stall_sin * cos / stall_cos);
        let force = self.wind * (blend * drag * self.wind.norm() * self.area / 2.0);
        let along = self.chord * self.chord.dot(&force);
        Outputs::from_iterator(
            [blend * (lift / self.lift - 1.0)]
                .into_iter()
                .chain(along.iter().chain(&(force - along)).copied()),
        )
    }
}

/// A strip that has stalled.
pub struct Stalled {
    pub strip: Strip,
    pub outputs: Outputs,
    pub jacobian: SMatrix<f64, 7, 14>,
}

/// The strips that have stalled.
pub fn stalled(grid: &Grid, wind: &WindField, corners: &[Vec3], circulation: &[f64]) -> Vec<Stalled> {
    let of_strip = |strip: Strip| {
        let inputs = strip.inputs(grid, corners, circulation);
        let station = Some(strip.station(grid, wind, &inputs)).filter(Station::is_stalled)?;
        let column = |input: usize| {
            let step = STEP * if input < 12 { station.area.sqrt() } else { inputs[13].abs() };
            let [ahead, behind] = [step, -step]
                .map(|step| strip.station(grid, wind, &(inputs + Inputs::ith(input, step))).outputs());
            (ahead - behind) / (2.0 * step)
        };
        let jacobian = SMatrix::from_columns(&std::array::from_fn::<_, 14, _>(column));
        Some(Stalled { strip, outputs: station.outputs(), jacobian })
    };
    Strip::all(grid).filter_map(of_strip).collect()
}
