//! One time step: a single stage, with inertia.

use super::integrator::backward_difference;
use super::ledger;
use crate::description::Integrator;
use crate::discretization::Schedule;
use crate::forces::ContactMode;
use crate::numerics::linear::cg;
use crate::numerics::math::{add_scaled, difference};
use crate::numerics::newton::Space;
use crate::solve::continuation::driver::{Driver, Outcome};
use crate::solve::continuation::failure::StepFailure;
use crate::solve::continuation::increment::Increment;
use crate::solve::continuation::stage::{Inertia, Loads, Stage, StrainRates, Until};
use crate::solve::continuation::target::Target;
use crate::state::{ContactState, Past, State};

/// The dampers' rates at a fresh start are differences over this share of a step: short enough to be rates, and
/// long enough to keep their digits.
const INSTANT: f64 = 1e-4;

/// The accelerations at a fresh start are found to this relative residual.
const LAUNCHED: f64 = 1e-10;

/// The state at `time`, by a `method` that can follow `from`.
pub fn time_step(
    driver: &mut Driver<'_>,
    from: &State,
    (time, method, until): (f64, Integrator, Until),
    target: &Target,
) -> Result<State, StepFailure> {
    let step = time - from.time;
    // Strain rates by Newmark's own rule would ring, so they are BDF2's, which are as accurate.
    let last = if method == Integrator::BackwardEuler { 0.0 } else { from.past.step };
    let rates =
        rates(from, backward_difference(step, last), [from.x.clone(), difference(&from.x, &from.past.moved)]);
    let inertia = Some(Inertia { coefficients: method.coefficients(from, step), rates });
    let stage = Stage {
        inertia,
        until,
        ..Stage::new(Loads::At(time), ContactMode::Ordinary(1.0 / step), driver.settings.goal())
    };
    let Outcome::Converged(to) = driver.run(from, target, &[], &stage)? else {
        return Err(StepFailure::OutOfIterations);
    };
    Ok(State { ledger: ledger::after_step(from, &to, method), ..to })
}

/// Only a model with dampers needs its strain rates.
fn rates(state: &State, [alpha, gamma]: [f64; 2], past: [Vec<f64>; 2]) -> Option<StrainRates> {
    state.model.0.potential.has_dampers().then_some(StrainRates { alpha, gamma, past })
}

/// Gives a state with no past the forces that a second-order method needs. At the start of the run,
/// it also gives the pins and handles their speed.
pub fn launch(
    driver: &mut Driver<'_>,
    start: &State,
    step: f64,
    schedules: &[Schedule],
) -> Result<State, StepFailure> {
    let mut start = start.clone();
    if driver.settings.method() == Integrator::BackwardEuler {
        return Ok(start);
    }
    let (model, space) = (start.model.0.clone(), start.space.clone());
    if start.time == 0.0 {
        let held = Target::new(&start, step, driver.settings, schedules)?.held;
        for unknown in (0..held.len()).filter(|&unknown| !space.free[unknown]) {
            start.velocity[unknown] = (held[unknown] - start.x[unknown]) / step;
        }
    }
    // No time passes, but the dampers feel the velocities, as over an instant.
    let mut earlier = start.x.clone();
    add_scaled(&mut earlier, -INSTANT * step, &start.velocity);
    let coefficients = Increment::at_rest(&start, start.time).coefficients;
    let inertia = Some(Inertia {
        coefficients,
        rates: rates(&start, backward_difference(INSTANT * step, 0.0), [earlier, Vec::new()]),
    });
    let stage = Stage {
        inertia,
        ..Stage::new(Loads::At(start.time), ContactMode::Ordinary(1.0 / step), driver.settings.goal())
    };
    let increment = Increment::new(&start, &stage);
    driver.forces.contact.begin(&start, stage.contact)?;
    driver.forces.begin_solve(&start, start.time, &increment.coefficients);
    driver
        .minimizer
        .visit(&increment, driver.forces, &start.x)
        .map_err(|failure| StepFailure::of(failure, &driver.forces.contact))?;
    let mut damping = increment.damper_gradient(&start.x);
    let [mut reaction, mut acceleration] = [(); 2].map(|()| vec![0.0; start.x.len()]);
    for (unknown, gradient) in driver.minimizer.gradient().iter().enumerate() {
        let force = gradient + model.drag[unknown] * start.velocity[unknown];
        if !space.free[unknown] {
            reaction[unknown] = force;
        } else if model.space.mass[unknown] > 0.0 {
            acceleration[unknown] = -force / model.space.mass[unknown];
        } else if let Some(damping) = damping.get_mut(unknown) {
            // What has no mass takes at once the speed at which its dampers balance it.
            *damping -= force;
        }
    }
    // Only the forces are new: no time has passed, so the pairs keep their slip and their work.
    let contact = ContactState { gradient: driver.forces.contact.gradient(), ..start.contact.clone() };
    driver.forces.record(&mut start);
    start.reaction = reaction;
    carry_air(&mut start, &mut acceleration);
    Ok(State { damping, contact, past: Past { acceleration, ..Past::default() }, ..start })
}

/// From the `acceleration` of the cloth alone to that with its air: `(M + Mₐ) a = M a₀`.
fn carry_air(start: &mut State, acceleration: &mut [f64]) {
    let (model, Space { mass, free, .. }) = (&start.model.0, &*start.space);
    if model.setup.cloths.iter().all(|cloth| cloth.carried_air().is_none()) {
        return;
    }
    let (by_air, moves) =
        (model.by_added_mass(&start.x), |unknown: usize| free[unknown] && mass[unknown] > 0.0);
    let times = |vector: &[f64], product: &mut [f64]| {
        for (unknown, carried) in by_air(vector).into_iter().enumerate() {
            product[unknown] = f64::from(moves(unknown)) * (mass[unknown] * vector[unknown] + carried);
        }
    };
    let scaled = |forces: &[f64], image: &mut [f64]| {
        (0..forces.len()).for_each(|unknown| {
            image[unknown] = if moves(unknown) { forces[unknown] / mass[unknown] } else { 0.0 }
        });
    };
    let forces =
        Vec::from_iter(mass.iter().zip(&*acceleration).map(|(mass, acceleration)| mass * acceleration));
    cg::solve(&times, &scaled, &forces, acceleration, LAUNCHED, forces.len());
    for (unknown, carried) in by_air(acceleration).into_iter().enumerate() {
        start.air[0][unknown] -= carried;
        start.reaction[unknown] += f64::from(!free[unknown]) * carried;
    }
}
