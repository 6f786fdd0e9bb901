//! Counts and extremes over a whole solve.

use super::substeps::SAME_LENGTH;
use crate::description::Settings;
use crate::discretization::{Piece, Repair};
use crate::numerics::math::Vec3;
use crate::results::Health;
use crate::state::State;

/// A gap below this share of its range is worth a warning: the pressure is then tens of thousands of times the cloth's
/// weight.
const SQUEEZED: f64 = 0.25;
/// So is this extension after sewing, which few woven garments have when they are worn.
const STRETCHED: f64 = 0.02;

#[derive(Clone, Default)]
pub struct Statistics {
    /// The steps, and parts of steps, that were kept.
    pub parts: usize,
    /// The parts whose error stayed above the settings'.
    pub rough_parts: usize,
    pub retries: usize,
    /// The parts that would have made energy, and were taken again by backward Euler.
    pub retaken: usize,
    pub saddles_left: usize,
    /// The most by which a gap fell short of its range, as a share of that.
    pub squeeze: f64,
    pub peak_kinetic: f64,
    /// The largest extension that sewing left.
    pub sewn_strain: f64,
    /// The worst of any step.
    pub health: Health,
    /// The greatest [supply](State::supply) of energy at any step.
    pub peak_supply: f64,
    /// Whether the state is an iterate that has not met the tolerance.
    pub is_unconverged: bool,
    pub repair: Option<Repair>,
    /// The deepest at any step.
    pub dent: Option<Dent>,
    /// See [`Simulation::load_path`](crate::Simulation::load_path).
    pub load_path: Vec<[f64; 2]>,
}

/// Where an obstacle's surface has yielded.
#[derive(Clone, Copy)]
pub struct Dent {
    pub obstacle: usize,
    pub depth: f64,
    pub place: Vec3,
    /// The time of the keyframes.
    pub time: f64,
}

impl Statistics {
    pub fn record(&mut self, state: &State) {
        self.parts += 1;
        self.peak_kinetic = self.peak_kinetic.max(state.kinetic_energy());
        self.health = std::mem::take(&mut self.health).worst(Health::of(state));
        self.peak_supply = self.peak_supply.max(state.supply());
        self.squeeze = self.squeeze.max(1.0 - state.contact.clearance);
        let dents = state.contact.obstacles.iter().enumerate().filter_map(|(obstacle, placement)| {
            let (depth, place) = placement.pose.as_ref()?.deepest_dent()?;
            Some(Dent { obstacle, depth, place, time: state.keyframe_time(state.time) })
        });
        let parted = (self.parts == 1).then(|| parted_round_cloth(state)).into_iter().flatten();
        self.dent = dents.chain(parted).chain(self.dent).max_by(|a, b| a.depth.total_cmp(&b.depth));
    }

    /// The least gap over its range at any step, or one.
    pub fn clearance(&self) -> f64 {
        1.0 - self.squeeze
    }

    pub fn is_squeezed(&self) -> bool {
        self.clearance() < SQUEEZED
    }

    /// A garment that `is_too_tight` is bound to squeeze its gaps, and has a warning of its own.
    pub fn warnings(&self, settings: &Settings, state: &State, is_too_tight: bool) -> Vec<String> {
        let (model, is_static, clearance) = (&*state.model.0, settings.is_static(), self.clearance());
        let has_velocity = model.start.velocity.iter().any(|&speed| speed != 0.0);
        let has_timed_grip =
            model.constraints.handles.iter().any(|handle| handle.schedule.held != (0.0..f64::INFINITY));
        let warnings = [
(self.is_unconverged, "the shape and its forces are those of the last iterate, which is unconverged".into()),
(self.sewn_strain > STRETCHED, format!("the sewn cloth starts stretched by {:.0} %; check that its pins, handles and obstacles let the panels meet", 100.0 * self.sewn_strain)),
(!is_static && state.is_held_from_tearing(), "the strain is far past that of tearing where held vertices cannot split; refine the mesh there".into()),
(!is_static && state.is_too_coarse_to_tear(), "the load at which the cloth tears belongs to its mesh; give it edges no longer than its gauge".into()),
(is_static && state.has_lift() == Some(true), "much of the wind's force is across the wind, and the drag law is no model of lift, so it may be several times too low".into()),
            (is_static && has_velocity, "a static solve ignores velocities".into()),
            (is_static && has_timed_grip, "in a static solve, handles hold from start to end".into()),
            (
                is_static && !state.overloads().is_empty(),
                "the strain is past that of tearing, but only a dynamic solve tears".into(),
            ),
            (
                !is_static
                    && !settings.chooses_steps()
                    && settings.timing.dt.min(settings.timing.duration)
                        > SAME_LENGTH * model.shortest_keyframe_gap(settings.timing.duration),
                "a step is longer than the time between two keyframes, and may miss what happens there"
                    .into(),
            ),
            (!is_static && model.has_imperfection(), "a dynamic solve ignores imperfections".into()),
            (
                self.is_squeezed() && !is_too_tight,
                format!(
                    "contact squeezed a gap to {:.0} % of what the thickness asks for",
                    100.0 * clearance
                ),
            ),
            (
                self.retries > 0,
                format!("{} tries failed, and their steps were cut into smaller parts", self.retries),
            ),
            (
                self.rough_parts > 0,
                format!(
                    "{} of the smallest parts of steps still had more than the step error",
                    self.rough_parts
                ),
            ),
            (
                state.stable == Some(false),
                "the equilibrium is a saddle that the solver could not leave; try an imperfection".into(),
            ),
        ];
        let warnings = warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning));
        // Where panels are placed is no part of the result.
        let is_given = model.setup.cloths.iter().any(|cloth| !cloth.is_drawn() || cloth.untangle.is_some());
        let repair = self.repair.filter(|_| is_given || model.is_layered()).map(
            |Repair { places, distance, held_distance }| {
                let held = (held_distance > 0.0)
                    .then(|| format!(", and held vertices by up to {:.3} mm", 1e3 * held_distance));
                format!(
                    "the start intersected in {places} {}; untangling moved the cloth by up to {:.3} mm{}",
                    if places == 1 { "place" } else { "places" },
                    1e3 * distance,
                    held.unwrap_or_default()
                )
            },
        );
        let dent = self.dent.map(|Dent { obstacle, depth, place, time }| {
            let name = &model.constraints.obstacles[obstacle].name;
            format!("obstacle {name:?} pinched the cloth, and its surface yielded by up to {:.3} mm, at {:.4?} m and {time:.4} s", 1e3 * depth, place.as_slice())
        });
        warnings
            .chain(repair)
            .chain(dent)
            .chain(state.warnings().into_iter().map(|warning| warning.finding))
            .chain(self.health.warnings())
            .collect()
    }
}

/// The dents that have parted a figure's limbs, as far as cloth has gone between those.
fn parted_round_cloth(state: &State) -> Vec<Dent> {
    let (model, mut dents) = (&state.model.0, Vec::new());
    for (obstacle, described) in model.setup.obstacles.iter().enumerate() {
        for &(depth, place) in &described.dents {
            let place = state.contact.obstacles[obstacle].place(place);
            let is_near = |piece: &Piece| {
                let reach = piece.mean_edge();
                piece.nodes.clone().any(|node| (state.point(node) - place).norm() < reach)
            };
            dents.extend(model.pieces.iter().any(is_near).then_some(Dent {
                obstacle,
                depth,
                place,
                time: 0.0,
            }));
        }
    }
    dents
}
