//! What an engineer asks first of a run.

use super::page::{Highlight, with_unit};
use crate::description::Observable;
use crate::document::rounded;
use crate::numerics::math::Vec3;
use crate::numerics::sorting::Sorting;
use crate::results::Reading;
use crate::solve::Solution;

/// With more supports and obstacles than this, only the one that bears most stands here. The table has all.
const FORCES: usize = 3;
/// So many of the probes' readings do.
const READINGS: usize = 5;

/// In the unit, or a thousandth or a thousand of it.
fn in_units(value: f64, unit: &str) -> String {
    match value.abs() {
        1e-6..1.0 => format!("{} m{unit}", rounded(1e3 * value, 3)),
        1e3.. => format!("{} k{unit}", rounded(1e-3 * value, 3)),
        _ => format!("{} {unit}", rounded(value, 3)),
    }
}

fn place(at: Vec3) -> String {
    let text = |coordinate: &f64| format!("{:.3}", (coordinate * 1e3).round() / 1e3 + 0.0);
    format!("({}) m", Vec::from_iter(at.iter().map(text)).join(", "))
}

/// Each support's and obstacle's name and force, the largest first.
pub fn forces(solution: &Solution) -> Vec<(&str, Vec3)> {
    let state = solution.state();
    let of_obstacles = state.obstacles().map(|obstacle| (obstacle.name(), obstacle.force()));
    let mut forces =
        Vec::from_iter(state.supports().map(|support| (support.name(), support.force())).chain(of_obstacles));
    forces.order_by(|a, b| b.1.norm().total_cmp(&a.1.norm()));
    forces
}

/// What is known of a reading's error: the mesh's or the steps', and the spread between seeds.
fn error_of(solution: &Solution, reading: &Reading) -> String {
    let probes = solution.scene.probes.iter().filter(|probe| {
        probe.read(solution.state()).into_iter().flatten().any(|own| own.name == reading.name)
    });
    let of_mesh = probes.into_iter().find_map(|probe| match probe.target {
        Observable::Air(_) => solution.air_force_error().filter(|_| reading.unit == "N"),
        Observable::PeakStress => solution.simulation.peak_stress_error(),
        _ => solution
            .simulation
            .shape_error()
            .or(solution.simulation.motion_error())
            .filter(|_| reading.unit == "m"),
    });
    let spread = solution.spread().and_then(|spread| {
        Some(spread.readings.iter().find(|range| range.reading.name == reading.name)?.deviation)
    });
    let parts = [(of_mesh, "estimated"), (spread, "between seeds")].into_iter();
    let parts = Vec::from_iter(
        parts.filter_map(|(error, cause)| Some(format!("± {} {cause}", with_unit(error?, &reading.unit, 2)))),
    );
    if parts.is_empty() { "a study gives its error".into() } else { parts.join(", ") }
}

/// The readings that were `asked` for come first, and then a sail's forces.
pub fn of(solution: &Solution, asked: &[Reading]) -> Vec<Highlight> {
    let (state, mut all) = (solution.state(), Vec::new());
    let when = if state.is_static { "" } else { " at the end" };
    let mut add = |name: String, value: String, note: String| all.push(Highlight { name, value, note });
    let located = |name: &str, at: Vec3| match state.cloths().count() {
        1 => format!("at {}", place(at)),
        _ => format!("in {name}, at {}", place(at)),
    };
    for reading in asked.iter().take(READINGS) {
        add(
            format!("{}{when}", reading.name),
            with_unit(reading.value, &reading.unit, 4),
            error_of(solution, reading),
        );
    }
    if let Some(air) = state.aerodynamics().filter(|_| state.model.0.lifting.is_some()) {
        let error =
            solution.air_force_error().map_or(String::new(), |error| format!("± {}", in_units(error, "N")));
        add("Side force".into(), in_units(air.side_force, "N"), error.clone());
        add("Drive".into(), in_units(air.drive, "N"), error);
    }
    let sheets = state.cloths().filter(|cloth| !cloth.mesh().triangles().is_empty());
    if let Some((name, (stress, at))) =
        sheets.map(|cloth| (cloth.name(), cloth.peak_stress())).max_by(|a, b| a.1.0.total_cmp(&b.1.0))
    {
        let error =
            solution.simulation.peak_stress_error().map(|error| format!("± {}, ", in_units(error, "N/m")));
        add(
            format!("Peak principal stress{when}"),
            in_units(stress, "N/m"),
            error.unwrap_or_default() + &located(name, at),
        );
    }
    let moves = state.cloths().map(|cloth| (cloth.name(), cloth.farthest_move()));
    if let Some((name, (distance, at))) = moves.max_by(|a, b| a.1.0.total_cmp(&b.1.0)) {
        add(format!("Largest displacement{when}"), in_units(distance, "m"), located(name, at));
    }
    match solution.simulation.shape_error().or(solution.simulation.motion_error()) {
        Some(error) => {
            let note =
                if state.is_static { "estimated, from the mesh" } else { "estimated, at its worst time" };
            add("Error of the shape".into(), in_units(error, "m"), note.into());
        }
        None => add("Error of the shape".into(), "not estimated".into(), "see the checks below".into()),
    }
    let forces = forces(solution);
    let is_many = forces.len() > FORCES;
    for (name, force) in forces.iter().take(if is_many { 1 } else { FORCES }) {
        let note =
            if is_many { format!("the largest of {}; all are below", forces.len()) } else { String::new() };
        add(format!("Force of {name}{when}"), in_units(force.norm(), "N"), note);
    }
    all
}
