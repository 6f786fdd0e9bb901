//! Where Newton's method starts.

use super::increment::Increment;
use crate::math::add_scaled;
use crate::model::State;
use crate::newton::{Failure, Minimizer, Objective};

/// A first guess at the step to `time`, inside the barriers and with the pins `progress` of the way.
/// The cloth only follows the pins, or coasts, or flies freely: whichever has the least energy.
pub fn predict(
    minimizer: &mut Minimizer<'_>,
    increment: &Increment<'_>,
    from: &State,
    time: f64,
    progress: f64,
) -> Result<Vec<f64>, Failure> {
    let model = &*from.model.0;
    let with_pins = |free_motion: &dyn Fn(usize) -> f64| -> Vec<f64> {
        let pin_motion =
            |unknown: usize| model.start[unknown] + progress * model.travel[unknown] - from.x[unknown];
        (0..from.x.len())
            .map(|unknown| if model.space.free[unknown] { free_motion(unknown) } else { pin_motion(unknown) })
            .collect()
    };
    let pins = with_pins(&|_| 0.0);
    let following = if pins.iter().all(|&motion| motion == 0.0) {
        Ok(pins)
    } else {
        minimizer.carry(increment, &from.x, &pins)
    };
    if from.is_static || following == Err(Failure::TooFar) {
        return following;
    }
    let coasting = with_pins(&|unknown| (time - from.time) * from.velocity[unknown]);
    let flying = with_pins(&|unknown| increment.flight(unknown));
    let safe = [coasting, flying].into_iter().filter(|step| increment.safe_fraction(&from.x, step) > 1.0);
    let with_energy = |step: Vec<f64>| {
        let mut x = from.x.clone();
        add_scaled(&mut x, 1.0, &step);
        (increment.value(&x).total, step)
    };
    let best = following.iter().cloned().chain(safe).map(with_energy).min_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(following, |best| Ok(best.1))
}
