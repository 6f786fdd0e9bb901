//! Refinement, the comparison of solvers, and sweeps.

use approx::assert_abs_diff_eq;
use serde_json::Value;

use crate::cases::Triangles;
use crate::cases::reference::Reference;
use crate::cases::studied::Studied;
use crate::workspace::Workspace;

fn quantity(workspace: &Workspace, name: &str) -> Value {
    workspace.summary()["quantities"]
        .as_array()
        .unwrap()
        .iter()
        .find(|quantity| quantity["name"] == name)
        .unwrap()
        .clone()
}

#[track_caller]
fn assert_holds(quantity: &Value, order: f64, exact: f64, widest: f64) {
    let [observed, limit, error] =
        ["order", "extrapolated", "error"].map(|key| quantity[key].as_f64().unwrap_or(f64::NAN));
    assert!((observed - order).abs() < 0.2 && (limit - exact).abs() < error && error < widest, "{quantity}");
}

#[test]
fn the_cantilevers_error_bar_holds_the_elastica() {
    let workspace = Workspace::with_example("cantilever");
    workspace.selvedge("study mesh scene.toml --out out --set cloth.mesh.edge=5mm --tolerance 0.1%", 0);
    assert_holds(&quantity(&workspace, "tip_y"), 2.0, -0.070_019_97, 7e-5);
    assert_holds(&quantity(&workspace, "tip_x"), 2.0, 0.065_635_38, 7e-5);
    let summary = workspace.summary();
    let iterations = |level: usize| summary["levels"][level]["newton_iterations"].as_u64().unwrap();
    assert!(summary["tolerance_met"] == true && iterations(2) < iterations(0), "{summary}");

    workspace.selvedge(
        "study mesh scene.toml --out out --set cloth.mesh.edge=10mm --tolerance 1e-9 --budget 0",
        0,
    );
    assert!(
        workspace.summary()["tolerance_met"] == false && quantity(&workspace, "tip_y")["error"].is_null()
    );
    assert!(workspace.refusal("study time scene.toml --out out").contains("no time step"));
    assert!(workspace.refusal("study mesh scene.toml --out out --levels 12").contains("four million"));
}

/// A mass of 1 kg that is let go on a slack spring of 100 N/m is at `−(g/100)(1 − cos 10 t)`.
#[test]
fn time_studies_show_each_integrators_order() {
    let workspace = Workspace::new();
    workspace.write("bob.obj", "v 0 0 0");
    let bob = "[[cloth]]\nmesh = \"bob.obj\"\nfabric = \"sailcloth\"\nmass = [{ vertices = [0], mass = 1 }]\nspring = [{ vertices = [0], anchor = [0, 1, 0], stiffness = 100 }]";
    workspace
        .write("scene.toml", &format!("solve = {{ mode = \"dynamic\", dt = 0.005, duration = 0.2 }}\n{bob}"));
    for (integrator, order) in [("backward-euler", 1.0), ("bdf2", 2.0), ("newmark", 2.0)] {
        workspace
            .selvedge(&format!("study time scene.toml --out out --set solve.integrator={integrator}"), 0);
        assert_holds(&quantity(&workspace, "center_y"), order, -0.0981 * (1.0 - 2_f64.cos()), 1e-3);
        assert_eq!(quantity(&workspace, "center_x")["extrapolated"], 0.0);
    }
    let pulse = "cloth.force=[{vertices=[0],keyframes=[{time=0.1001,force=[0,0,0]},{time=0.1002,force=[9,0,0]},{time=0.1003,force=[0,0,0]}]}]";
    for (set, doubt) in [
        ("solve={integrator=\"backward-euler\",dt=1,duration=50}", "damps the motion"),
        (pulse, "between two keyframes"),
    ] {
        workspace.selvedge(&format!("study time scene.toml --out out --levels 3 --set {set}"), 0);
        assert!(
            quantity(&workspace, "center_y")["error"].is_null()
                && workspace.summary()["warnings"].to_string().contains(doubt)
        );
    }
    assert!(!workspace.path("out/level_3").exists());
    assert!(
        workspace
            .refusal("study time scene.toml --out out --set cloth.start=out/level_0")
            .contains("would overwrite")
    );
    assert_eq!(workspace.summary()["study"], "time");
}

/// Just short of Greenhill's load, an upright strip of two cells buckles, and a finer one does not.
#[test]
fn a_change_of_branch_gets_no_error_bar() {
    let workspace = Workspace::with_example("cantilever");
    let mesh = "--set cloth.mesh={rectangle=[0.1,0.02],cells=[2,1]} --set gravity=[-9.81,0,0]";
    let verdict = |rigidity: f64| {
        workspace.selvedge(
            &format!("study mesh scene.toml --out out {mesh} --set cloth.fabric.bending={rigidity}"),
            0,
        );
        quantity(&workspace, "tip_y")
    };
    let critical = 0.2 * 9.81 * 1e-3 / 7.837;
    let near = verdict(1.012 * critical);
    assert!(
        near["error"].is_null() && near["verdict"].as_str().unwrap().contains("changed branch"),
        "{near}"
    );
    assert!(verdict(2.0 * critical)["error"].is_f64());
}

#[test]
fn every_solver_finds_the_same_shape() {
    let workspace = Workspace::with_example("cantilever");
    workspace.selvedge("study solver scene.toml --out out --set cloth.mesh.edge=20mm", 0);
    let variants = workspace.summary()["variants"].as_array().unwrap().clone();
    assert!(
        variants.iter().all(|variant| variant["status"] == "converged")
            && workspace.read("out/report.html").contains(r#"<dt class="good">One answer"#)
    );
    let count = |variant: usize, key: &str| variants[variant][key].as_u64().unwrap();
    assert!(count(0, "newton_iterations") < count(5, "newton_iterations"));
    assert!(count(0, "cg_iterations") < count(2, "cg_iterations"));
}

#[test]
fn a_sweep_survives_a_failure_skips_what_is_done_and_merges_from_shards() {
    let workspace = Workspace::new();
    let sweep = "study sweep scene.toml --set cloth.imperfection.amplitude=1mm --set probe=[{reaction=\"total\",axes=\"y\"}] --seeds 2 --vary cloth.fabric.density=0.1,-1,0.3";
    workspace.selvedge(&format!("{sweep} --out out"), 3);
    let table = workspace.read("out/sweep.csv");
    let rows: Vec<Vec<_>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(
        (rows.len(), &rows[0][..4], &rows[4][..3]),
        (7, &["cloth.fabric.density", "seed", "status", "reaction_y"][..], &["-1", "1", "failed"][..])
    );
    assert_abs_diff_eq!(rows[6][3].parse::<f64>().unwrap(), 0.3 * 0.01 * 9.81, epsilon = 1e-7);

    workspace.selvedge(&format!("{sweep} --out a --shard 1/4"), 0);
    assert!(workspace.refusal("study merge a --out merged").contains("4 cases have not been solved"));
    for (shard, status) in [("a --shard 2/4", 0), ("b --shard 3/4", 3), ("c --shard 4/4", 3)] {
        workspace.selvedge(&format!("{sweep} --out {shard}"), status);
    }
    workspace.selvedge("study merge c a b --out merged", 3);
    ["sweep.csv", "sweep.svg", "report.html"].iter().for_each(|file| {
        assert_eq!(workspace.read(&format!("merged/{file}")), workspace.read(&format!("out/{file}")))
    });

    let again = workspace.stdout(&format!("{sweep},0.4 --out out"), 3);
    assert!(again.contains("skipped 4"), "{again}");
    assert!(workspace.refusal("study merge a out --out merged").contains("another sweep"));
    assert!(
        workspace
            .refusal(&format!("{sweep} --out out --vary cloth.imperfection.seed=1,2"))
            .contains("varied twice")
    );
    assert!(
        workspace.refusal("study sweep scene.toml --out out --vary cloth.typo=1,2").contains("unknown key")
    );
}

/// The film's shadow and energy show an order of about two here, and go on to limits that are far from where that leads.
#[test]
fn a_drape_whose_folds_still_slide_gets_estimates_that_hold() {
    let film = Reference { is_film: true, ..Reference::woven([0.04, 0.02], Triangles::Cubic) };
    for claim in Studied::drape(film).unwrap().claims().unwrap() {
        assert!(!claim.is_bar && claim.miss < claim.half_width);
    }
}
