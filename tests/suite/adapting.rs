//! Meshes that the engine chooses, and what it says of their error.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use approx::assert_relative_eq;
use selvedge::{Model, RunOptions, Scene, Simulation};

use crate::cases::Triangles;
use crate::cases::strip::Strip;
use crate::common::*;
use crate::workspace::Workspace;

/// A small disc on a round support, with no mesh.
const DRAPE: &str = "
[[cloth]]
mesh = { disc = { radius = 0.06 } }
fabric = { density = 0.2, thickness = 5e-4, stretch = 2e3, shear = 60, bending = 1e-5 }
imperfection = { amplitude = 0.005 }
pin = [{ sphere = { center = [0, 0, 0], radius = 0.02 } }]

[[probe]]
name = 'shadow'
shadow = [0, 1, 0]
";

#[test]
fn the_cantilevers_estimate_is_near_its_distance_from_the_elastica() {
    for (gamma, asked) in [(10.0, 1e-5), (100.0, 1e-4), (100.0, 1e-5)] {
        let strip = Strip { stretch: 2e5, triangles: Triangles::Adapting(asked), ..Strip::new(gamma, 0.02) };
        let found = strip.solve(Model::GRAVITY).unwrap();
        let (estimate, error) = (found.estimate.unwrap(), strip.shape_error(&found.state));
        assert!(estimate <= asked && (0.5..5.0).contains(&(estimate / error)), "{estimate} and {error}");
    }
}

#[test]
fn a_shape_with_no_edge_is_resolved_on_its_true_outline() {
    let workspace = Workspace::with_scene(DRAPE);
    workspace.selvedge("run scene.toml --out out", 0);
    let (summary, area) = (workspace.summary(), std::f64::consts::PI * 0.06 * 0.06);
    assert!(summary["warnings"] == serde_json::json!([]) && summary["stable"] == true, "{summary}");
    assert!(summary["shape_error"].as_f64().unwrap() <= 0.005 * area.sqrt());
    assert_relative_eq!(summary["cloths"][0]["mass"].as_f64().unwrap(), 0.2 * area, max_relative = 1e-5);
    let last = summary["meshes"].as_array().unwrap().last().unwrap();
    assert!(last["unknowns"] == summary["unknowns"]);
    let [first, fine] = ["out/cloth.obj", "out/cloth_fine.obj"].map(|name| workspace.mesh(name));
    assert!(first.triangles().len() < fine.triangles().len());
    assert!(first.positions().iter().all(|at| fine.positions().contains(at)));
}

#[test]
fn a_smaller_error_goes_on_through_the_same_meshes() {
    let levels = |more: &str| {
        let workspace = Workspace::with_scene(DRAPE);
        workspace.selvedge(&format!("run scene.toml --out out{more}"), 0);
        workspace.summary()["meshes"].as_array().unwrap().clone()
    };
    let usual = levels("");
    let estimate = usual.last().unwrap()["shape_error"].as_f64().unwrap();
    let finer = levels(&format!(" --set solve.shape_error={}", 0.9 * estimate));
    assert!(finer.len() > usual.len() && finer.starts_with(&usual), "{usual:?} and {finer:?}");
}

#[test]
fn a_large_cloth_starts_coarse_and_is_written_with_the_edges_that_its_folds_ask_for() {
    let workspace = Workspace::with_scene(
        "gravity = [0, -9.81, 0]
        [[cloth]]
        mesh = { rectangle = [1.2, 1.2], axes = [[1, 0, 0], [0, -1, 0]] }
        fabric = { density = 0.2, thickness = 5e-4, stretch = 200, shear = 100, bending = 1e-6 }
        pin = [{ box = [[-1, -1e-6, -1], [2, 1, 1]] }]",
    );
    workspace.selvedge("run scene.toml --out out", 0);
    let (hung, first) = (workspace.mesh("out/cloth.obj"), &workspace.summary()["meshes"][0]);
    assert!(first["unknowns"].as_u64().unwrap() < 3 * hung.positions().len() as u64 / 2, "{first}");
    // Its own weight lengthens it by w L² / 2 K.
    let lowest = hung.positions().iter().map(|at| at.y).fold(0.0, f64::min);
    assert_relative_eq!(-lowest - 1.2, 0.2 * 9.81 * 1.44 / 400.0, max_relative = 0.02);
    // A facet's edge is a third of four bending lengths.
    let facet = (4.0 * 1.44 / 3.0_f64.sqrt() / hung.triangles().len() as f64).sqrt();
    assert_relative_eq!(facet, 4.0 / 3.0 * (1e-6_f64 / 0.2 / 9.81).cbrt(), max_relative = 0.3);
}

/// A chord of `h` lies `h²/8R` inside the tube: 0.6 mm at four bending lengths, and 2.6 mm at eight.
#[test]
fn a_tube_whose_coarse_triangles_would_cut_its_core_starts_finer() {
    let triangles = |core: f64| {
        let scene = format!(
            "[[cloth]]
            mesh = {{ revolve = [[0.2, 0], [0.2, 1.2]] }}
            fabric = {{ density = 0.2, thickness = 2e-4, stretch = 200, shear = 100, bending = 1e-6 }}
            [[obstacle]]
            cylinder = {{ ends = [[0, -1, 0], [0, 2, 0]], radius = {core} }}"
        );
        let scene = scene_of(&scene);
        Simulation::new(scene.model(), scene.settings().clone())
            .unwrap()
            .state()
            .cloths()
            .next()
            .unwrap()
            .fine()
            .mesh()
            .triangles()
            .len() as f64
    };
    assert_relative_eq!(triangles(0.198) / triangles(0.19), 4.0, max_relative = 0.2);
}

#[test]
fn a_run_shows_each_finished_mesh_and_names_its_stages() {
    let workspace = Workspace::with_scene(DRAPE);
    let (out, mut seen) = (workspace.path("out"), Vec::new());
    let watch = |iteration: &selvedge::Iteration| {
        // A brief stage is not shown.
        if seen.is_empty() {
            std::thread::sleep(std::time::Duration::from_millis(1100));
        }
        let is_shown = out.join("preview.png").exists() && out.join("cloth.obj").exists();
        seen.push((iteration.stage, iteration.unknowns, is_shown));
    };
    let run = workspace.scene("scene.toml").run(&out, watch).unwrap();
    let [first, .., last] = run.mesh_levels() else { panic!("it has one mesh") };
    assert_eq!(seen[0], ("equilibrium", first.unknowns, false));
    assert_eq!(seen[seen.len() - 1], ("equilibrium", last.unknowns, true));
}

#[test]
fn a_stated_mesh_keeps_its_vertices_and_a_spent_budget_is_told() {
    let workspace = Workspace::with_example("cantilever");
    let run = |more: &str| {
        workspace.selvedge(&format!("run scene.toml --out out --set cloth.mesh.edge=20mm{more}"), 0);
        (workspace.summary(), workspace.mesh("out/strip.obj"))
    };
    let (flat, stated) = run("");
    assert!(!workspace.path("out/strip_fine.obj").exists());
    let (cubic, mesh) = run(" --set solve.shape_error=1e-5");
    assert!(mesh.triangles() == stated.triangles() && cubic["shape_error"].as_f64().unwrap() < 1e-5);
    assert_relative_eq!(cubic["probes"]["tip_y"].as_f64().unwrap(), -0.070_02, max_relative = 2e-4);
    let (spent, _) = run(" --set solve.shape_error=1e-12 --set solve.max_unknowns=1500");
    assert!(
        spent["unknowns"].as_u64().unwrap() <= 1500 && spent["warnings"].to_string().contains("max_unknowns")
    );
    let (hinged, by_hinges) = run(" --set solve.shape_error=1e-5 --set cloth.bending=hinge");
    assert!(hinged["warnings"].to_string().contains("ignored"));
    for (summary, shape) in [(flat, stated), (hinged, by_hinges)] {
        let squares = shape.positions().iter().zip(mesh.positions()).map(|(a, b)| (a - b).norm_squared());
        let error = (squares.sum::<f64>() / mesh.positions().len() as f64).sqrt();
        let ratio = summary["shape_error"].as_f64().unwrap() / error;
        assert!((0.7..1.5).contains(&ratio), "{ratio}");
    }
}

#[test]
fn a_stop_on_any_mesh_is_resumed() {
    let workspace = Workspace::with_example("cantilever");
    let sets = ["cloth.mesh.edge=20mm", "solve.shape_error=1e-7"];
    let scene = Scene::load(workspace.path("scene.toml"), &sets).unwrap();
    let whole = scene.run(workspace.path("whole"), |_| ()).unwrap();
    let resumed = (0..whole.trace().len()).find_map(|_| {
        let (flag, mut count) = (Arc::new(AtomicBool::new(false)), 0);
        let options = RunOptions::default().resume(true).stop_on(flag.clone());
        let stop_soon = |_: &_| {
            count += 1;
            flag.store(count >= 4, Ordering::Relaxed);
        };
        scene.clone().options(options).run(workspace.path("out"), stop_soon).ok()
    });
    let resumed = resumed.unwrap();
    assert!(whole.mesh_levels().len() > 3 && resumed.shape_error().is_some_and(|error| error <= 1e-7));
    assert!(farthest_apart(&positions(whole.state()), &positions(resumed.state())) < 1e-6);
}

#[test]
fn several_seeds_show_their_spread_apart_from_the_error() {
    let workspace = Workspace::with_scene(DRAPE);
    workspace.selvedge("run scene.toml --out out --set solve.seeds=3 --set cloth.mesh.edge=10mm", 0);
    let summary = workspace.summary();
    let shadow = |folder: &str| workspace.summary_in(folder)["probes"]["shadow"].as_f64().unwrap();
    let mean = ["out", "out/seed_1", "out/seed_2"].map(shadow).iter().sum::<f64>() / 3.0;
    assert_relative_eq!(
        summary["spread"]["probes"]["shadow"]["mean"].as_f64().unwrap(),
        mean,
        max_relative = 1e-12
    );
    assert!(summary["spread"]["seeds"] == 3 && summary["spread"]["shape"].as_f64() > Some(1e-4));
}

#[test]
fn a_limit_that_the_smooth_strain_is_far_below_does_not_stiffen_a_drape() {
    let workspace = Workspace::with_scene(DRAPE);
    for mesh in [" --set cloth.mesh.edge=10mm", ""] {
        let [free, limited] = ["", " --set cloth.fabric.limit=1.01"].map(|limit| {
            workspace.selvedge(&format!("run scene.toml --out out{mesh}{limit}"), 0);
            workspace.summary()["probes"]["shadow"].as_f64().unwrap()
        });
        assert_relative_eq!(limited, free, max_relative = 0.01);
    }
}
