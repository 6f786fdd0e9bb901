//! The whole way of a garment: sewn round a body with friction, on cubic triangles that adapt. And the retreats from what fails.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use approx::assert_relative_eq;
use selvedge::{
    Cause, Cloth, Fabric, Iteration, Law, Model, Pin, Response, RunError, RunOptions, Settings, Shape,
    Simulation,
};
use serde_json::Value;

use crate::common::*;
use crate::workspace::Workspace;

/// Two trapezia of 0.021 m² each, before and behind a cone.
const SKIRT: &str = r#"
[[cloth]]
fabric = { density = 0.2, thickness = 5e-4, stretch = 2000, shear = 100, bending = 6e-5 }
warp = [0, 1, 0]
seam = [{ sides = ["front.end", "back.start"], direction = "opposite" }, { sides = ["back.end", "front.start"], direction = "opposite" }]
[[cloth.panel]]
name = "front"
polygon = [[-0.13, -0.1], [0.13, -0.1], [0.08, 0], [-0.08, 0]]
sides = { end = [1, 2], start = [3, 0] }
origin = [0, 0.03, 0.08]
axes = [[1, 0, 0], [0, 1, 0]]
[[cloth.panel]]
name = "back"
polygon = [[-0.13, -0.1], [0.13, -0.1], [0.08, 0], [-0.08, 0]]
sides = { end = [1, 2], start = [3, 0] }
origin = [0, 0.03, -0.08]
axes = [[-1, 0, 0], [0, 1, 0]]
[[obstacle]]
mesh = { revolve = [[0, -0.12], [0.065, -0.12], [0.06, -0.04], [0.04, 0.04], [0, 0.04]], edge = 0.012 }
friction = 0.5
"#;

/// The sum of a `key` over the stages whose names are among these, or over all if there are none.
fn total(summary: &Value, key: &str, names: &[&str]) -> f64 {
    let stages = summary["stages"].as_array().unwrap().iter();
    let named = stages.filter(|stage| names.is_empty() || names.iter().any(|name| stage["name"] == *name));
    named.map(|stage| stage[key].as_f64().unwrap()).sum()
}

#[test]
fn a_skirt_is_sewn_hung_and_refined_and_each_stage_is_accounted_for() {
    let workspace = Workspace::with_scene(SKIRT);
    workspace.selvedge("run scene.toml --out out", 0);
    let summary = workspace.summary();
    assert_eq!(summary["verdict"], "passed", "{}", summary["warnings"]);
    assert!(summary["stable"] == true && summary["seam_gap"] == 0.0 && summary["shape_error"].is_f64());
    assert_relative_eq!(
        summary["obstacles"][0]["force"][1].as_f64().unwrap(),
        0.2 * 0.042 * 9.81,
        max_relative = 1e-4
    );

    let stages = summary["stages"].as_array().unwrap();
    assert!(stages[0]["name"] == "sewing" && stages[stages.len() - 1]["name"] == "output");
    let settled = stages.iter().filter(|stage| stage["name"] == "settling").map(|stage| &stage["unknowns"]);
    let meshes = summary["meshes"].as_array().unwrap();
    assert!(meshes.len() > 1 && settled.eq(meshes.iter().map(|mesh| &mesh["unknowns"])), "{stages:?}");
    let rows = workspace.read("out/newton.csv").lines().count() as f64 - 1.0;
    assert_eq!(
        [total(&summary, "newton_iterations", &[]), summary["newton_iterations"].as_f64().unwrap()],
        [rows; 2]
    );
    assert_relative_eq!(
        total(&summary, "wall_seconds", &[]),
        summary["wall_seconds"].as_f64().unwrap(),
        max_relative = 1e-9
    );
}

#[test]
fn a_stop_does_not_lose_the_sewing() {
    let workspace = Workspace::with_scene(SKIRT);
    let scene = workspace.scene("scene.toml");
    // Runs until the first load step begins, or for so many iterations. Returns those that it took, and those of all the sewing so far.
    let run = |resume: bool, most: usize| {
        let (stop, mut taken) = (Arc::new(AtomicBool::new(false)), 0);
        let observe = |at: &Iteration| {
            taken += 1;
            stop.store(taken >= most || at.time > 0.0, Ordering::Relaxed);
        };
        let outcome = scene
            .clone()
            .options(RunOptions::default().resume(resume).stop_on(stop.clone()))
            .run(workspace.path("out"), observe);
        assert!(matches!(outcome, Err(RunError::Solve(error)) if error.cause() == Cause::Stopped));
        (taken, total(&workspace.summary(), "newton_iterations", &["sewing"]) as usize)
    };
    let (whole, sewing) = run(false, usize::MAX);
    let stopped = run(false, 3 * sewing / 4).1;
    assert!(stopped < sewing && workspace.summary()["seam_gap"].as_f64().unwrap() > 0.0);
    let rest = run(true, usize::MAX).0;
    assert!(rest + stopped / 2 < whole, "{rest} after {stopped}, of {whole}");
    assert_eq!(workspace.summary()["seam_gap"], 0.0);
    assert_eq!(workspace.read("out/energy.csv").lines().filter(|row| row.starts_with("0,")).count(), 1);
}

/// A linear law whose tangent is lost once its flag is set.
#[derive(Debug)]
struct Failing(Arc<AtomicBool>);

impl Law for Failing {
    fn respond(&self, strain: [f64; 3], _: &[f64]) -> Response {
        let (stress, has_failed) = (strain.map(|strain| 200.0 * strain), self.0.load(Ordering::Relaxed));
        let slope = if has_failed { f64::NAN } else { 200.0 };
        let energy = strain.iter().map(|strain| 100.0 * strain * strain).sum();
        Response::new(energy, stress, [[slope, 0.0, 0.0], [0.0, slope, 0.0], [0.0, 0.0, slope]])
    }
}

/// A cantilever of 0.2 kg/m² and 0.0018 m².
fn cantilever(fabric: Fabric, settings: Settings) -> Simulation {
    let cloth = Cloth::shaped("strip", Shape::rectangle([0.06, 0.03], 0.01), fabric)
        .pin(Pin::new(at_x(0.0)).clamp(true));
    simulation_of([cloth], Model::GRAVITY, settings)
}

#[test]
fn a_finer_mesh_that_fails_leaves_the_equilibrium_of_the_one_before() {
    let (flag, mut solves) = (Arc::new(AtomicBool::new(false)), 0);
    let fabric = Fabric::woven(0.2, 1e-5, [200.0; 2], 200.0, [2e-3; 2]).membrane_law(Failing(flag.clone()));
    let mut simulation = cantilever(fabric, Settings::equilibrium().shape_error(1e-12));
    let first = simulation.state().unknowns();
    let fail_in_second_solve = |at: &Iteration| {
        solves += usize::from(at.iteration == 1);
        flag.store(solves > 1, Ordering::Relaxed);
    };
    simulation.step(fail_in_second_solve).unwrap();
    let warnings = simulation.warnings().concat();
    assert!(
        warnings.contains("since a finer mesh failed") && simulation.state().unknowns() == first,
        "{warnings}"
    );
    assert_relative_eq!(simulation.state().reaction().y, 0.2 * 0.0018 * 9.81, max_relative = 1e-5);
}

#[test]
fn a_load_step_that_fails_is_taken_in_parts() {
    let solve = |most: usize| {
        let fabric = Fabric::woven(0.2, 1e-5, [200.0; 2], 200.0, [2e-5; 2]);
        let cloth = Cloth::new("strip", Shape::cells([0.06, 0.03], [6, 2]).mesh().unwrap(), fabric)
            .pin(Pin::new(at_x(0.0)).clamp(true));
        let model = Model::new([cloth], Model::GRAVITY).unwrap();
        let mut simulation = Simulation::new(&model, Settings::equilibrium().max_iterations(most)).unwrap();
        simulation.run().unwrap();
        simulation
    };
    let whole = solve(100);
    let parted = solve(whole.trace().len() - 1);
    assert!(
        parted.trace().iter().any(|at| at.time == 0.5)
            && parted.warnings().len() == whole.warnings().len() + 1
    );
    assert_relative_eq!(sag(parted.state()), sag(whole.state()), max_relative = 1e-4);
}

#[test]
fn a_stage_that_is_stuck_is_tried_again_with_more_drag() {
    let band = "[[cloth]]
        mesh = { revolve = [[0.051, 0], [0.051, 0.03]], edge = 0.015 }
        fabric = { density = 0.2, thickness = 5e-4, stretch = 200, shear = 50, bending = 1e-5 }
        warp = [0, 1, 0]
        prestress = [0, 20]
        [[obstacle]]
        cylinder = { ends = [[0, -1, 0], [0, 1, 0]], radius = 0.048 }
        friction = 0.3";
    let workspace = Workspace::with_scene(band);
    let [free, capped] = [2000, 3].map(|cap| {
        workspace.selvedge(&format!("run scene.toml --out out --force --set solve.max_iterations={cap}"), 0);
        let trace = workspace.read("out/newton.csv");
        // Each try from the start begins with the same residual.
        let before = |row: &str| row.split(',').nth(5).unwrap().parse::<f64>().unwrap();
        let residuals = Vec::from_iter(trace.lines().skip(1).map(before));
        let tries = residuals.iter().filter(|&residual| (residual / residuals[0] - 1.0).abs() < 1e-9).count();
        let summary = workspace.summary();
        assert_eq!(summary["parts"], 1);
        (tries, summary["energy"]["membrane"].as_f64().unwrap())
    });
    assert!(free.0 == 1 && capped.0 > 1, "{free:?} {capped:?}");
    assert_relative_eq!(free.1, capped.1, max_relative = 0.02);
}

/// Where they are placed, the pins would stretch the strips to six times their length.
#[test]
fn pins_far_from_a_seam_go_with_their_panels() {
    let strips = "gravity = [0, 0, 0]
        [[cloth]]
        fabric = { density = 0.2, thickness = 5e-4, stretch = 20, shear = 5, bending = 1e-4 }
        panel = [
            { name = 'a', rectangle = [0.02, 0.06], edge = 0.02, sides = { lip = [1, 2], far = [3, 0] } },
            { name = 'b', rectangle = [0.02, 0.06], edge = 0.02, sides = { lip = [3, 0], far = [1, 2] }, origin = [0.22, 0, 0] },
        ]
        seam = [{ sides = ['a.lip', 'b.lip'], direction = 'opposite' }]
        pin = [{ side = 'far' }]";
    let workspace = Workspace::with_scene(strips);
    workspace.selvedge("run scene.toml --out out", 0);
    let summary = workspace.summary();
    assert!(total(&summary, "newton_iterations", &["sewing"]) > 0.0 && summary["seam_gap"] == 0.0);
    assert!(summary["health"]["yarn_strain"].as_f64().unwrap() < 0.02, "{summary}");
}
