//! `summary.json`.

use std::time::Duration;

use serde_json::{Map, Value, json};

use crate::description::Sections;
use crate::document::FORMAT;
use crate::geometry::figure::{Figure, LEVELS};
use crate::io::report::fit_sheet::Sheet;
use crate::io::report::{fit, rig};
use crate::numerics::math::bounds;
use crate::results::{Check, ClothState, GarmentFit, Health, Section, Verdict};
use crate::solve::{MeshLevel, Range, STOPPED, Scene, Solution, Spread};

/// A run's summary, and the fit of each cloth if any is a garment.
pub fn summary(solution: &Solution, sheets: &[Sheet<'_>]) -> (Value, Vec<GarmentFit>) {
    let Solution { scene, simulation, failure, wall, .. } = solution;
    let (state, trace, settings) = (simulation.state(), simulation.trace(), scene.settings());
    let named = state.energies().columns();
    let obstacles = state
        .obstacles()
        .map(|obstacle| json!({ "name": obstacle.name(), "force": obstacle.force().as_slice() }));
    let supports = state
        .supports()
        .map(|support| json!({ "name": support.name(), "force": support.force().as_slice() }));
    let cloths = state.cloths().enumerate().map(|(index, cloth)| cloth_entry(solution, index, cloth));
    let entries = json!({
        "mode": if settings.is_static() { "static" } else { "dynamic" },
        "steps": simulation.steps_done(),
        "parts": simulation.statistics.parts,
        "retaken_parts": simulation.statistics.retaken,
        "time": state.time(),
        "stable": state.is_stable(),
        "saddles_left": simulation.saddles_left(),
        "limit_factor": simulation.limit_factor(),
        "tolerance": settings.tolerance,
        "cg_iterations": trace.iter().map(|row| row.cg_iterations).sum::<usize>(),
        "factorizations": trace.iter().map(|row| row.factorizations).sum::<usize>(),
        "unknowns": state.unknowns(),
        "shape_error": simulation.shape_error(),
        "motion_error": simulation.motion_error(),
        "peak_stress_error": simulation.peak_stress_error(),
        "meshes": Vec::from_iter(simulation.mesh_levels().iter().map(mesh_level)),
        "stages": stages(solution, *wall),
        "spread": solution.spread().map(|spread| seed_spread(solution, &spread)),
        "body": state.model.0.setup.figures.first().map(|wearer| body(&wearer.1)),
        "seam_gap": state.seam_gap(),
        "untangled": simulation.statistics.repair.map(|repair| json!({ "places": repair.places, "distance": repair.distance })),
        "yielded": simulation.statistics.dent.map(|dent| dent.depth),
        "reaction": state.reaction().as_slice(),
        "energy": named.map(|(name, energy)| (name.to_owned(), json!(energy))).collect::<Map<_, _>>(),
        "probes": scene.quantities(state).into_iter().collect::<Value>(),
        "cloths": cloths.collect::<Vec<_>>(),
        "supports": supports.collect::<Vec<_>>(),
        "aerodynamics": rig::aerodynamics(simulation),
        "members": Vec::from_iter(state.members().map(rig::member)),
        "broken_springs": state.model.0.broken_springs(),
        "obstacles": obstacles.collect::<Vec<_>>(),
        "contacts": state.contact.pairs.len(),
        "clearance": state.contact.clearance,
    });
    let mut summary = with_head(
        failure.as_ref().map(ToString::to_string),
        trace.len(),
        *wall,
        &simulation.statistics.health,
        (&solution.checks(), &solution.warnings()),
        entries,
    );
    if solution.is_stopped() {
        summary["status"] = "stopped".into();
    }
    let is_worn = simulation.is_dressed() && state.cloths().any(|cloth| cloth.is_garment());
    let fits = Vec::from_iter(state.fine_cloths().filter(|_| is_worn).map(|cloth| cloth.fit()));
    for (index, (cloth, of_cloth)) in
        state.fine_cloths().zip(&fits).enumerate().filter(|entry| entry.1.0.is_garment())
    {
        summary["cloths"][index]["fit"] = fit::summary(cloth, of_cloth);
    }
    for sheet in sheets {
        let index = state.cloths().position(|cloth| cloth.name() == sheet.cloth.name()).unwrap_or(0);
        for (key, value) in sheet.summary().as_object().into_iter().flatten() {
            summary["cloths"][index]["fit"][key] = value.clone();
        }
    }
    (summary, fits)
}

/// The summary of a `cloth`, which is at this `index` among the cloths.
fn cloth_entry(solution: &Solution, index: usize, cloth: ClothState<'_>) -> Value {
    let Solution { scene, rows, .. } = solution;
    // The start of a static solve is no equilibrium.
    let steps = &rows[usize::from(scene.settings.is_static() && rows.len() > 1)..];
    let peak = [0, 1].map(|yarn| steps.iter().map(|row| row.ratios[index][yarn]).fold(0.0, f64::max));
    json!({
        "name": cloth.name(),
        "vertices": cloth.mesh().positions().len(),
        "triangles": cloth.mesh().triangles().len(),
        "mass": cloth.mass(),
        "reaction": cloth.reaction().as_slice(),
        "length_ratio": cloth.largest_length_ratio(),
        "peak_length_ratio": peak,
        "stress_range": stress_range(cloth),
        "peak_stress": cloth.peak_stress().0,
        "peak_displacement": cloth.peak_displacement(),
        "wrinkling": rig::wrinkling(cloth),
        "aerodynamics": cloth.aerodynamics().map(rig::loads),
        "torn_vertices": cloth.torn_vertices(),
        "sections": Vec::from_iter(sections(scene, cloth).into_iter().map(section)),
    })
}

fn body(figure: &Figure) -> Value {
    let named = |values: [f64; 3]| LEVELS.into_iter().zip(values).collect::<Value>();
    json!({ "levels": named(figure.levels()), "girths": named(figure.girths) })
}

/// Where the `wall` time has gone. What no task of a solve took was taken by its output: frames, checkpoints, tables and the report.
pub fn stages(solution: &Solution, wall: Duration) -> Value {
    let (unknowns, others) = (solution.state().unknowns(), solution.other_seeds());
    let costs = solution.simulation.costs().iter();
    let mut stages =
        Vec::from_iter(costs.map(|cost| (cost.name(), cost.unknowns, cost.iterations, cost.seconds)));
    let of_seeds = others.iter().map(|other| other.duration().as_secs_f64()).sum();
    stages.extend((!others.is_empty()).then_some(("other seeds", unknowns, 0, of_seeds)));
    let rest = wall.as_secs_f64() - stages.iter().map(|&(.., seconds)| seconds).sum::<f64>();
    stages.push(("output", unknowns, 0, rest.max(0.0)));
    let stage = |(name, unknowns, iterations, seconds)| json!({ "name": name, "unknowns": unknowns, "newton_iterations": iterations, "wall_seconds": seconds });
    stages.into_iter().map(stage).collect()
}

pub fn seed_folder(offset: usize) -> String {
    format!("seed_{offset}")
}

fn seed_spread(solution: &Solution, spread: &Spread) -> Value {
    let probe = |Range { reading, mean, deviation, bounds }: &Range| {
        (reading.name.clone(), json!({ "mean": mean, "deviation": deviation, "range": bounds }))
    };
    json!({
        "seeds": spread.count,
        "shape": spread.shape,
        "probes": spread.readings.iter().map(probe).collect::<Value>(),
        "folders": Vec::from_iter((1..=solution.other_seeds().len()).map(seed_folder)),
    })
}

fn mesh_level(level: &MeshLevel) -> Value {
    json!({
        "step": level.step,
        "unknowns": level.unknowns,
        "newton_iterations": level.iterations,
        "peak_stress": level.peak_stress,
        "change": level.change,
        "shape_error": level.shape_error,
    })
}

fn stress_range(cloth: ClothState<'_>) -> Value {
    let [low, high] = bounds(&cloth.fine().stresses());
    json!({ "n1": [low.x, high.x], "n2": [low.y, high.y], "n12": [low.z, high.z] })
}

/// The sections that the scene asks for, each with its height. A height that has no section is left out.
pub fn sections(scene: &Scene, cloth: ClothState<'_>) -> Vec<(f64, Section)> {
    let Some(Sections { heights, mast }) = &scene.output.sections else { return Vec::new() };
    let section = |&height: &f64| {
        Some((
            height,
            cloth.section_with(height, cloth.upwind().unwrap_or(*mast), scene.output.up.upright())?,
        ))
    };
    heights.iter().filter_map(section).collect()
}

fn section((height, section): (f64, Section)) -> Value {
    json!({
        "height": height,
        "y": section.y,
        "chord": section.chord,
        "camber": section.camber,
        "draft": section.draft,
        "twist_degrees": section.twist.to_degrees(),
    })
}

/// What every summary has, followed by the other `entries`.
pub fn with_head(
    error: Option<String>,
    iterations: usize,
    wall: Duration,
    health: &Health,
    (checks, warnings): (&[Check], &[String]),
    entries: Value,
) -> Value {
    let status =
        error.as_deref().map_or("converged", |error| if error == STOPPED { "stopped" } else { "failed" });
    let mut summary = json!({
        "format": FORMAT,
        "version": env!("CARGO_PKG_VERSION"),
        "status": status,
        "verdict": Verdict::of(checks, warnings),
        "concerns": Verdict::concerns(checks, warnings),
        "error": error,
        "warnings": warnings,
        "newton_iterations": iterations,
        "wall_seconds": wall.as_secs_f64(),
        "health": {
            "yarn_strain": health.yarn_strain,
            "shear_angle_degrees": health.shear_angle.to_degrees(),
            "limit_used": health.limit_used,
            "sharpest_turn_degrees": health.sharpest_turn.to_degrees(),
            "mesh_too_coarse": health.is_too_coarse(),
        },
    });
    for (key, value) in entries.as_object().into_iter().flatten() {
        summary[key] = value.clone();
    }
    summary
}
