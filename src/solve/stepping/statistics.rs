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
/// An extension above this after sewing is worth a warning, since few woven garments have it when they are worn.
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
        let model = &*state.model.0;
        let (sewn_strain, clearance) = (100.0 * self.sewn_strain, 100.0 * self.clearance());
        let Self { retries, rough_parts, .. } = *self;
        let of_state = [
            (
                self.is_unconverged,
                "the shape and its forces are those of the last iterate, which is unconverged".into(),
            ),
            (
                self.sewn_strain > STRETCHED,
                format!(
                    "the sewn cloth starts stretched by {sewn_strain:.0} %; check that its pins, handles and obstacles let the panels meet"
                ),
            ),
        ];
        let of_mode =
            if settings.is_static() { static_warnings(state) } else { motion_warnings(settings, state) };
        let of_steps = [
            (
                self.is_squeezed() && !is_too_tight,
                format!("contact squeezed a gap to {clearance:.0} % of what the thickness asks for"),
            ),
            (retries > 0, format!("{retries} tries failed, and their steps were cut into smaller parts")),
            (
                rough_parts > 0,
                format!("{rough_parts} of the smallest parts of steps still had more than the step error"),
            ),
            (
                state.stable == Some(false),
                "the equilibrium is a saddle that the solver could not leave; try an imperfection".into(),
            ),
        ];
        // Where panels are placed is no part of the result.
        let is_given = model.setup.cloths.iter().any(|cloth| !cloth.is_drawn() || cloth.untangle.is_some());
        of_state
            .into_iter()
            .chain(of_mode.map(|(applies, warning)| (applies, String::from(warning))))
            .chain(of_steps)
            .filter_map(|(applies, warning)| applies.then_some(warning))
            .chain(self.repair.filter(|_| is_given || model.is_layered()).map(repair_warning))
            .chain(self.dent.map(|dent| dent_warning(dent, state)))
            .chain(state.warnings().into_iter().map(|warning| warning.finding))
            .chain(self.health.warnings())
            .collect()
    }
}

/// The warnings that only a static solve can have, each with whether it applies.
fn static_warnings(state: &State) -> [(bool, &'static str); 4] {
    let model = &state.model.0;
    let has_timed_grip =
        model.constraints.handles.iter().any(|handle| handle.schedule.held != (0.0..f64::INFINITY));
    [
        (
            state.has_lift() == Some(true),
            "much of the wind's force is across the wind, and the drag law is no model of lift, so it may be several times too low",
        ),
        (model.start.velocity.iter().any(|&speed| speed != 0.0), "a static solve ignores velocities"),
        (has_timed_grip, "in a static solve, handles hold from start to end"),
        (!state.overloads().is_empty(), "the strain is past that of tearing, but only a dynamic solve tears"),
    ]
}

/// The warnings that only a motion can have, each with whether it applies.
fn motion_warnings(settings: &Settings, state: &State) -> [(bool, &'static str); 4] {
    let (model, timing) = (&state.model.0, &settings.timing);
    let skips_keyframes = !settings.chooses_steps()
        && timing.dt.min(timing.duration) > SAME_LENGTH * model.shortest_keyframe_gap(timing.duration);
    [
        (
            state.is_held_from_tearing(),
            "the strain is far past that of tearing where held vertices cannot split; refine the mesh there",
        ),
        (
            state.is_too_coarse_to_tear(),
            "the load at which the cloth tears belongs to its mesh; give it edges no longer than its gauge",
        ),
        (
            skips_keyframes,
            "a step is longer than the time between two keyframes, and may miss what happens there",
        ),
        (model.has_imperfection(), "a dynamic solve ignores imperfections"),
    ]
}

fn repair_warning(Repair { places, distance, held_distance }: Repair) -> String {
    let held =
        (held_distance > 0.0).then(|| format!(", and held vertices by up to {:.3} mm", 1e3 * held_distance));
    format!(
        "the start intersected in {places} {}; untangling moved the cloth by up to {:.3} mm{}",
        if places == 1 { "place" } else { "places" },
        1e3 * distance,
        held.unwrap_or_default()
    )
}

fn dent_warning(Dent { obstacle, depth, place, time }: Dent, state: &State) -> String {
    let name = &state.model.0.constraints.obstacles[obstacle].name;
    format!(
        "obstacle {name:?} pinched the cloth, and its surface yielded by up to {:.3} mm, at {:.4?} m and {time:.4} s",
        1e3 * depth,
        place.as_slice()
    )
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
