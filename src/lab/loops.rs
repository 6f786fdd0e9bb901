//! The rigidity and the friction in bending, from strips whose clamped ends were pushed together into a loop and drawn back.
//!
//! The load cell's tare is as large as a limp loop's push. It is taken to be the same for a direction's loops, and is fitted with them. A long
//! loop hangs by its weight and so tells the tare, and a short one then tells the rigidity.

use std::f64::consts::TAU;

use nalgebra::DVector;

use super::fitted::{Comparison, Varied};
use super::least_squares::{minimize, misfit};
use super::raw::{Direction, Trial};
use super::rig::{Rig, vertices};
use super::{LabError, Log};
use crate::description::{Membrane, Pin, require};
use crate::geometry::mesh::Shape;
use crate::material::{Fabric, Rows};
use crate::numerics::math::Vec3;
use crate::units::STANDARD_GRAVITY;

/// The cells along the strip. Its push then errs by under 1 %.
const CELLS: usize = 24;
/// The moves of each stroke. The first is not compared, since the cycles before it have left their set there.
const MOVES: usize = 5;
/// A force is uncertain by this share of the push of loops of its length.
const OF_PUSH: f64 = 0.1;
/// The load cell's noise (N).
const CELL_NOISE: f64 = 2e-4;
/// The bending length that is expected of cloth which the loops say nothing of (m).
const USUAL_LENGTH: f64 = 0.015;
/// The friction over the rigidity that is expected of cloth which the loops say nothing of (1/m).
const USUAL_FRICTION: f64 = 20.0;
/// A rigidity or a friction may well be off the usual one by `e` to this power.
const DOUBT: f64 = 2.0;
/// The strip's stiffness in its plane, over its buckling load. It then shortens by nothing that matters.
const STIFF: f64 = 1e4;
/// The change in the residuals, in uncertainties, that is not worth a step.
const ENOUGH: f64 = 0.1;

pub struct Bent {
    pub rigidity: Varied,
    pub friction: Varied,
    pub comparison: Comparison,
    pub converged: bool,
}

/// A loop's last cycle.
struct Pushed<'a> {
    trial: &'a Trial,
    is_upward: bool,
    /// The distances between the jaws that are stopped at, in and out again, each with the force that was read there.
    rows: Rows,
}

impl<'a> Pushed<'a> {
    fn new((trial, is_upward): &'a (Trial, bool)) -> Option<Self> {
        let [inward, outward] = trial.strokes.as_chunks().0.last()?;
        let (from, to) = (inward[0][0].min(0.99 * trial.length), inward[inward.len() - 1][0]);
        let distance = |step: usize| from + (to - from) * step as f64 / MOVES as f64;
        let rows = (0..=MOVES).map(|step| (inward, step)).chain((1..MOVES).rev().map(|step| (outward, step)));
        let rows = rows.map(|(stroke, step)| [distance(step), force_at(stroke, distance(step))]).collect();
        (to < from && to > 0.0).then_some(Self { trial, is_upward: *is_upward, rows })
    }

    fn mean(&self) -> f64 {
        self.rows[1..].iter().map(|row| row[1]).sum::<f64>() / (self.rows.len() - 1) as f64
    }

    /// The force at each row. A strip that is bent evenly across its width needs only one cell there.
    fn simulate(
        &self,
        density: f64,
        [rigidity, friction]: [f64; 2],
        log: &mut Log,
    ) -> Result<Vec<f64>, LabError> {
        let (length, cell) = (self.trial.length, self.trial.length / CELLS as f64);
        let stretch = STIFF * (rigidity * (TAU / length).powi(2)).max(density * STANDARD_GRAVITY * length);
        let fabric = Fabric::woven(density, cell / 100.0, [stretch; 2], stretch / 2.0, [rigidity; 2])
            .bending_friction([friction; 2]);
        let mesh = Shape::cells([length, cell], [CELLS, 1]).mesh()?;
        // It starts with the slope θ₀ sin(2π s/L), which shortens it by about θ₀²/4.
        let steepest =
            2.0 * (1.0 - self.rows[0][0] / length).sqrt() * if self.is_upward { 1.0 } else { -1.0 };
        let mut line = vec![Vec3::zeros()];
        for index in 0..CELLS {
            let (sin, cos) = (steepest * (TAU * (index as f64 + 0.5) / CELLS as f64).sin()).sin_cos();
            line.push(line[index] + Vec3::new(cos, sin, 0.0) * cell);
        }
        let start = Vec::from_iter(
            mesh.positions
                .iter()
                .enumerate()
                .map(|(vertex, rest)| line[vertex % (CELLS + 1)] + Vec3::z() * rest.z),
        );
        let ends = [0, CELLS].map(|column| vec![column, column + CELLS + 1]);
        let cloth = Rig { fabric: &fabric, angle: 0.0, log }
            .cloth(mesh)
            .membrane(Membrane::ConstantStrain)
            .pin(Pin::new(vertices(0..start.len())).axes([false, false, true]))
            .pin(Pin::new(vertices(ends[0].clone())).clamp(true))
            .pin(Pin::new(vertices(ends[1].clone())).axes([false, true, true]).clamp(true))
            .start(start);
        let forces = log.drive(cloth, [vertices(ends[1].clone())], 1.0, |driver| {
            self.rows
                .iter()
                .map(|row| Ok(driver.pull(row[0] - line[CELLS].x)? * self.trial.width / cell))
                .collect()
        })?;
        Ok(forces.0)
    }
}

/// Between the two samples that a distance lies between, or else at the nearest.
fn force_at(stroke: &[[f64; 2]], distance: f64) -> f64 {
    let between = stroke.windows(2).find(|ends| (ends[0][0] - distance) * (ends[1][0] - distance) < 0.0);
    let nearest = || stroke.iter().min_by(|a, b| (a[0] - distance).abs().total_cmp(&(b[0] - distance).abs()));
    match between {
        Some(&[[from, first], [to, second]]) => first + (second - first) * (distance - from) / (to - from),
        _ => nearest().map_or(0.0, |row| row[1]),
    }
}

pub fn fit_loops(
    direction: &Direction,
    density: f64,
    log: &mut Log,
    observe: impl Fn(f64),
) -> Result<Bent, LabError> {
    let loops = Vec::from_iter(direction.loops.iter().filter_map(Pushed::new));
    require(
        !loops.is_empty(),
        format!("no {} loop is pushed together and drawn back", direction.name),
        "check that its strokes have distances in cm, below its `length`",
    )?;
    let slack = direction.strips.last().and_then(Trial::tare).unwrap_or(0.0);
    let push_of_like = |specimen: &Pushed<'_>| {
        let like = Vec::from_iter(
            loops.iter().filter(|other| (other.trial.length / specimen.trial.length - 1.0).abs() < 0.2),
        );
        like.iter().map(|other| slack - other.mean()).sum::<f64>() / like.len() as f64
    };
    let weights = Vec::from_iter(
        loops.iter().map(|specimen| (OF_PUSH * push_of_like(specimen)).hypot(CELL_NOISE).recip()),
    );
    // Euler's load on the shortest gives the first guess.
    let usual = density * STANDARD_GRAVITY * USUAL_LENGTH.powi(3);
    let shortest = loops.iter().min_by(|a, b| a.trial.length.total_cmp(&b.trial.length)).unwrap_or(&loops[0]);
    let first = (push_of_like(shortest) / shortest.trial.width * (shortest.trial.length / TAU).powi(2))
        .max(usual / 10.0);
    let constants = |logarithms: &DVector<f64>| {
        [first * logarithms[0].exp(), first * USUAL_FRICTION * logarithms[1].exp()]
    };

    // Each loop's simulated forces with the tare that suits them best, and the residuals.
    let mut compare = |logarithms: &DVector<f64>| {
        let forces = loops.iter().map(|specimen| specimen.simulate(density, constants(logarithms), log));
        let mut forces = forces.collect::<Result<Vec<_>, _>>()?;
        let misses = loops.iter().zip(&forces).zip(&weights).flat_map(|((specimen, forces), &weight)| {
            specimen.rows.iter().zip(forces).skip(1).map(move |(row, force)| (row[1] - force, weight))
        });
        let misses = Vec::from_iter(misses);
        let sum =
            |of: fn(f64) -> f64| misses.iter().map(|&(miss, weight)| of(miss) * weight * weight).sum::<f64>();
        let tare = sum(|miss| miss) / sum(|_| 1.0);
        forces.iter_mut().flatten().for_each(|force| *force += tare);
        let expected =
            [(constants(logarithms)[0] / usual).ln(), logarithms[1] - logarithms[0]].map(|off| off / DOUBT);
        let residuals = misses.iter().map(|(miss, weight)| (miss - tare) * weight).chain(expected);
        Ok::<_, LabError>((forces, DVector::from_vec(residuals.collect())))
    };
    let minimum = minimize(2, ENOUGH, LabError::is_stop, |logarithms| {
        let residuals = compare(logarithms)?.1;
        observe(misfit(&residuals));
        Ok(residuals)
    })?;
    let curves = loops.iter().zip(compare(&minimum.unknowns)?.0).map(|(specimen, forces)| {
        let name = format!(
            "{:.0} mm {}",
            1e3 * specimen.trial.length,
            if specimen.is_upward { "up" } else { "down" }
        );
        let shown =
            |distance: f64, force: f64| [100.0 * (1.0 - distance / specimen.trial.length), 1e3 * force];
        let simulated = specimen.rows.iter().zip(forces).map(|(row, force)| shown(row[0], force)).collect();
        (name, [specimen.rows.iter().map(|row| shown(row[0], row[1])).collect(), simulated])
    });
    // A loop's readings share their drift, so they count as one.
    let shared = ((2 * MOVES - 1) as f64).sqrt();
    let [rigidity, friction] =
        [(0, "bending", "N m"), (1, "bending_friction", "N m/m")].map(|(index, key, unit)| Varied {
            name: format!("{key}.{}", direction.name),
            factor: 1.0,
            error: minimum.errors[index].map(|error| error * shared),
            values: vec![constants(&minimum.unknowns)[index]],
            unit,
        });
    let (title, axes) =
        (format!("The {} loops", direction.name), ["shortening (%)", "force, with its tare (mN)"]);
    Ok(Bent {
        rigidity,
        friction,
        comparison: Comparison { title, axes, curves: curves.collect() },
        converged: minimum.converged,
    })
}
