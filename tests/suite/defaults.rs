//! Scenes that leave everything to the engine, at the places where a mesh is most easily wrong.

use std::f64::consts::PI;

use approx::assert_relative_eq;
use selvedge::{Refinement, RunOptions};
use serde_json::{Value, json};

use crate::common::*;
use crate::workspace::Workspace;

/// The summary of a run that has met its error with no warning, and the vertices of its fine mesh.
fn solved(scene: &str, more: &str) -> (Value, Vec<Vec3>) {
    let workspace = Workspace::with_scene(scene);
    workspace.selvedge(&format!("run scene.toml --out out{more}"), 0);
    let summary = workspace.summary();
    assert!(summary["warnings"] == json!([]) && summary["stable"] == true, "{summary}");
    (summary, workspace.mesh("out/cloth_fine.obj").positions().to_vec())
}

/// A mesh that is chosen by its size is too coarse to buckle.
const STRETCHED: &str = "gravity = [0, 0, 0]
    [[cloth]]
    mesh = { rectangle = [0.25, 0.1] }
    fabric = { density = 0.092, thickness = 5e-5, isotropic = { young = 2e8, poisson = 0.45 } }
    pin = [{ line = [[0, 0, 0], [0, 0, 0.1]], clamp = true }, { line = [[0.25, 0, 0], [0.25, 0, 0.1]], clamp = true, move = [0.025, 0, 0] }]";

#[test]
fn a_mesh_that_cannot_wrinkle_is_not_called_stable_or_converged() {
    let workspace = Workspace::new();
    // Its wavelength is 6 mm, and the study's finest edges are 10 mm.
    let thin = STRETCHED.replace("0.092, thickness = 5e-5", "0.018, thickness = 1e-5");
    workspace.write(
        "scene.toml",
        &(thin.replace("0.1] }", "0.1], edge = 0.04 }") + "\n[solve]\nshape_error = 1e-3"),
    );
    workspace.selvedge("run scene.toml --out out --set solve.max_unknowns=1", 0);
    let summary = workspace.summary();
    assert!(summary["warnings"][0].as_str().unwrap().contains("too coarse to wrinkle"), "{summary}");
    assert!(summary["concerns"].as_array().unwrap().contains(&json!("Stable")), "{summary}");
    let scene = workspace.scene("scene.toml");
    let study = Refinement::mesh().solve(&scene, &RunOptions::default(), |_| ()).unwrap();
    assert!(
        study.warnings().iter().any(|warning| warning.contains("too coarse to wrinkle")),
        "{:?}",
        study.warnings()
    );
}

/// The woven reference drape has a coefficient of 0.329 and an energy of −1.5154 mJ. Scallops between triangles would lower both.
#[test]
fn a_drape_is_near_its_answer_on_the_first_mesh() {
    let scene = "probe = [{ name = 'shadow', shadow = [0, 1, 0] }]
        [[cloth]]
        mesh = { disc = { radius = 0.15 } }
        fabric = { density = 0.162, thickness = 3e-4, stretch = 8e3, shear = 42, bending = 2.5e-6 }
        pin = [{ sphere = { center = [0, 0, 0], radius = 0.09001 } }]";
    let workspace = Workspace::with_scene(scene);
    workspace.selvedge("run scene.toml --out out --set solve.max_unknowns=1", 0);
    let summary = workspace.summary();
    let coefficient = (summary["probes"]["shadow"].as_f64().unwrap() / PI - 0.0081) / (0.0225 - 0.0081);
    assert!((coefficient - 0.329).abs() < 0.035, "{coefficient}");
    assert_relative_eq!(summary["energy"]["total"].as_f64().unwrap(), -1.5154e-3, max_relative = 0.03);
}

/// Cerda and Mahadevan (2003), equation 5.
#[test]
fn a_stretched_sheet_wrinkles_at_the_wavelength_of_the_theory() {
    let mut across = solved(STRETCHED, "").1;
    across.retain(|at| (at.x - 0.1375).abs() < 0.003);
    across.sort_by(|a, b| a.z.total_cmp(&b.z));
    let height = across.iter().map(|at| at.y.abs()).fold(0.0, f64::max);
    let waves = across.chunk_by(|a, b| (a.y > 0.0) == (b.y > 0.0));
    let crests = waves.filter_map(|wave| wave.iter().max_by(|a, b| a.y.abs().total_cmp(&b.y.abs())));
    let crests = Vec::from_iter(crests.filter(|at| at.y.abs() > 0.01 * height).map(|at| at.z));
    // The theory's lengths are those at rest.
    let narrowing = (across[across.len() - 1].z - across[0].z) / 0.1;
    let wavelength = 2.0 * (crests[crests.len() - 1] - crests[0]) / (crests.len() - 1) as f64 / narrowing;
    let expected = (2.0 * PI * 0.25 * 5e-5_f64).sqrt() / (3.0 * (1.0 - 0.45 * 0.45) * 0.1_f64).powf(0.25);
    assert!(height > 1e-4 && (wavelength / expected - 1.0).abs() < 0.15, "{height} {wavelength}");
}

/// Its yarns do not narrow it, so nothing is compressed, and the tension is `K e (1 + e/2)(1 + e)` at an extension `e`.
#[test]
fn a_stretched_sheet_that_stays_smooth_is_not_meshed_for_wrinkles() {
    let fabric = "stretch = 1e4, shear = 40, bending = 3e-6";
    let woven = STRETCHED.replace("isotropic = { young = 2e8, poisson = 0.45 }", fabric);
    let summary = solved(&woven, "").0;
    let pull = summary["supports"][1]["force"][0].as_f64().unwrap();
    assert_relative_eq!(pull, 0.1 * 1e4 * 0.1 * 1.05 * 1.1, max_relative = 1e-3);
    assert!(summary["unknowns"].as_u64().unwrap() < 10_000, "{summary}");
}

#[test]
fn cloth_that_has_slid_keeps_the_error_of_the_mesh_that_it_slid_on() {
    let scene = "solve = { load_steps = 3, shape_error = 1.1e-3 }
        [[cloth]]
        mesh = { disc = { radius = 0.075 }, origin = [0, 0.002, 0.001] }
        fabric = { density = 0.13, thickness = 4.5e-4, stretch = 4e3, shear = 20, bending = 2e-5 }
        [[obstacle]]
        sphere = { center = [0, -0.05, 0], radius = 0.05 }
        friction = 0.7";
    let (summary, error) = (solved(scene, "").0, |of: &Value| of["shape_error"].as_f64().unwrap());
    let meshes = summary["meshes"].as_array().unwrap();
    let ended = |step: usize| error(meshes.iter().rfind(|mesh| mesh["step"] == step).unwrap());
    let earlier = ended(1).max(ended(2));
    assert!(error(&summary) >= earlier && earlier > error(&meshes[meshes.len() - 1]), "{summary}");
}

/// Its weight of 0.08 N could stretch a strip of 5 mm by 0.2 %, so it rests where the cone is as wide as its waist.
#[test]
fn a_waist_is_not_stretched_down_a_cone() {
    let scene = "[[cloth]]
        mesh = { revolve = [[0.14, -0.05], [0.055, 0]] }
        fabric = { density = 0.135, thickness = 3e-4, stretch = 4e3, shear = 40, bending = 8e-6 }
        warp = [0, 1, 0]
        [[obstacle]]
        friction = 0.4
        mesh = { revolve = [[0, -0.12], [0.08, -0.12], [0.04, 0.04], [0, 0.04]], edge = 0.006 }";
    let top = solved(scene, "").1.iter().map(|at| at.y).fold(f64::MIN, f64::max);
    assert!((top + 0.02).abs() < 0.003, "{top}");
}

#[test]
fn the_peak_stress_at_a_point_support_has_a_limit_and_an_error() {
    let scene = "[[cloth]]
        mesh = { rectangle = [0.15, 0.12] }
        fabric = 'shirting'
        pin = [{ nearest = [0, 0, 0] }, { nearest = [0.15, 0, 0] }, { nearest = [0, 0, 0.12] }, { nearest = [0.15, 0, 0.12] }]";
    let [coarse, fine] = ["", " --set solve.shape_error=1e-4"].map(|more| solved(scene, more).0);
    let peak = |summary: &Value| summary["cloths"][0]["peak_stress"].as_f64().unwrap();
    assert!(fine["unknowns"].as_f64().unwrap() > 2.0 * coarse["unknowns"].as_f64().unwrap());
    assert_relative_eq!(peak(&coarse), peak(&fine), max_relative = 0.15);
    assert!((peak(&coarse) - peak(&fine)).abs() < 2.0 * coarse["peak_stress_error"].as_f64().unwrap());
    assert!(peak(&solved(scene, " --set cloth.gauge=4cm").0) < 0.8 * peak(&coarse));
}

#[test]
fn a_gathered_seam_is_not_crushed_and_keeps_within_its_limit() {
    let scene = "[[cloth]]
        fabric = { density = 0.14, thickness = 4e-4, stretch = 6e3, shear = 35, bending = 4e-5, limit = 1.02 }
        warp = [0, 1, 0]
        panel = [
            { name = 'band', polygon = [[-0.09, 0.15], [0.09, 0.15], [0.09, 0.19], [-0.09, 0.19]], sides = { low = [0, 1], top = [2, 3] }, axes = [[1, 0, 0], [0, 1, 0]] },
            { name = 'skirt', polygon = [[-0.11, -0.005], [0.11, -0.005], [0.11, 0.145], [-0.11, 0.145]], sides = { top = [2, 3] }, axes = [[1, 0, 0], [0, 1, 0]] },
        ]
        seam = [{ sides = ['band.low', 'skirt.top'], direction = 'opposite' }]
        pin = [{ side = 'band.top' }]";
    let (summary, points) = solved(scene, "");
    assert!(
        summary["health"]["yarn_strain"].as_f64().unwrap() < 0.02
            && summary["unknowns"].as_u64().unwrap() < 40_000,
        "{summary}"
    );
    // Its spare width has to go somewhere.
    assert!(points.iter().any(|at| at.z.abs() > 0.003));
}

#[test]
fn a_sheet_that_is_pushed_together_in_its_plane_leaves_that() {
    let scene = "[[cloth]]
        fabric = 'shirting'
        mesh = { rectangle = [0.4, 0.4], axes = [[1, 0, 0], [0, -1, 0]] }
        pin = [{ nearest = [0, 0, 0] }, { nearest = [0.4, 0, 0], move = [-0.1, 0, 0] }]";
    let (summary, points) = solved(scene, " --set solve.shape_error=2cm");
    assert!(
        summary["newton_iterations"].as_u64().unwrap() < 500 && points.iter().any(|at| at.z.abs() > 0.01),
        "{summary}"
    );
}

#[test]
fn a_sheet_above_a_rail_that_rises_lands_on_it() {
    for height in [0.002, 0.01] {
        let scene = format!(
            "[[cloth]]
            fabric = {{ density = 0.1, thickness = 2e-4, stretch = 2e3, shear = 30, bending = 2e-5 }}
            mesh = {{ rectangle = [0.2, 0.18], origin = [-0.1, {height}, -0.09] }}
            [[obstacle]]
            cylinder = {{ ends = [[0, -0.015, -1], [0, -0.015, 1]], radius = 0.015 }}
            friction = 0.46
            keyframes = [{{ time = 0 }}, {{ time = 1, move = [0.02, 0.02, 0] }}]"
        );
        let top = solved(&scene, "").1.iter().map(|at| at.y).fold(f64::MIN, f64::max);
        assert!((top - 0.02).abs() < 1e-3, "{top}");
    }
}

/// The seams are closed on a coarse mesh, whose kinks must not set as creases.
#[test]
fn friction_in_bending_keeps_no_trace_of_the_sewing() {
    let scene = "[[cloth]]
        fabric = { density = 0.23, thickness = 4e-4, stretch = 400, shear = 90, bending = 7e-5, bending_friction = 3e-3 }
        warp = [0, 1, 0]
        panel = [
            { name = 'band', polygon = [[-0.09, 0.15], [0.09, 0.15], [0.09, 0.19], [-0.09, 0.19]], sides = { low = [0, 1], top = [2, 3] }, axes = [[1, 0, 0], [0, 1, 0]] },
            { name = 'skirt', polygon = [[-0.1, -0.005], [0.1, -0.005], [0.1, 0.145], [-0.1, 0.145]], sides = { top = [2, 3] }, axes = [[1, 0, 0], [0, 1, 0]] },
        ]
        seam = [{ sides = ['band.low', 'skirt.top'], direction = 'opposite' }]
        pin = [{ side = 'band.top' }]";
    let summary = solved(scene, "").0;
    assert!(summary["unknowns"].as_u64().unwrap() < 25_000, "{summary}");
}

/// The strain at a pin grows from mesh to mesh, so each starts far past the limit.
#[test]
fn a_limit_that_bears_a_point_support_holds_through_every_mesh() {
    let scene = "[[cloth]]
        mesh = { rectangle = [0.15, 0.12] }
        fabric = { density = 0.3, thickness = 5e-4, stretch = [900, 300], shear = 80, bending = 7e-5, limit = 1.05 }
        pressure = -25
        pin = [{ nearest = [0, 0, 0] }, { nearest = [0.15, 0, 0] }, { nearest = [0, 0, 0.12] }, { nearest = [0.15, 0, 0.12] }]";
    let summary = solved(scene, "").0;
    let used = summary["health"]["limit_used"].as_f64().unwrap();
    assert!((0.8..1.0).contains(&used) && summary["newton_iterations"].as_u64().unwrap() < 200, "{summary}");
}
