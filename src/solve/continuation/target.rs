//! Where the pins, handles and obstacles must be at the end of a step.

use super::failure::StepFailure;
use crate::description::Settings;
use crate::discretization::Schedule;
use crate::geometry::collision::Placement;
use crate::solve::tuning::TUNING;
use crate::state::State;

/// Where what is prescribed must be at the end of a step.
pub struct Target {
    /// For every unknown, though only the held ones count.
    pub held: Vec<f64>,
    pub obstacles: Vec<Placement>,
    /// About how far they have to go.
    pub travel: f64,
}

impl Target {
    /// Everything stays where it is.
    pub fn still(state: &State) -> Self {
        Self { held: state.x.clone(), obstacles: state.contact.obstacles.clone(), travel: 0.0 }
    }

    /// `schedules` has one for each handle. Fails if the way there is too far from straight for one solve.
    pub fn new(
        from: &State,
        time: f64,
        settings: &Settings,
        schedules: &[Schedule],
    ) -> Result<Self, StepFailure> {
        let model = &*from.model.0;
        let [start, end] = [from.time, time].map(|time| from.keyframe_time(time));
        let (mut held, length) = (model.pinned_at(settings.progress(time)), model.space.length);
        let ways = model.constraints.obstacles.iter().map(|motion| motion.between([start, end], length));
        let mut ways: Vec<_> = ways.collect::<Result<_, _>>().map_err(|_| StepFailure::Unreadable)?;
        let turns =
            model.constraints.rotations.iter().map(|rotation| {
                rotation.turn.norm() * (settings.progress(time) - settings.progress(from.time))
            });
        ways.extend(turns.map(|angle| [angle, 0.0, 0.0]));
        for ((handle, schedule), moved) in
            model.constraints.handles.iter().zip(schedules).zip(&from.handle_moves)
        {
            let Some(displacement) = moved else { continue };
            let [way, detour] = schedule.path.way(start, end);
            ways.push([0.0, way, detour]);
            let motion = schedule.path.at(end) - displacement;
            for &(unknown, axis) in &handle.support.unknowns {
                held[unknown] = from.x[unknown] + motion[axis];
            }
        }
        for unknown in from.touch.pins.keys().flat_map(|&spot| from.unknowns_of(spot)) {
            held[unknown] = from.x[unknown];
        }
        let pins = (0..held.len()).filter(|&unknown| !from.space.free[unknown]);
        let mut travel = pins.map(|unknown| (held[unknown] - from.x[unknown]).abs()).fold(0.0, f64::max);
        for [angle, way, detour] in ways {
            if angle > TUNING.prediction.max_turn || detour > TUNING.prediction.max_detour * length {
                return Err(StepFailure::TooFar);
            }
            travel = travel.max(way + angle * length / 2.0);
        }
        let obstacles = model.constraints.placements(end).map_err(|_| StepFailure::Unreadable)?;
        Ok(Self { held, obstacles, travel })
    }
}
