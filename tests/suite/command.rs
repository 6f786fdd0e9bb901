//! The command, as a user runs it.

use std::fs;

use approx::assert_relative_eq;

use crate::common::*;
use crate::workspace::Workspace;

#[test]
fn a_run_writes_every_input_vertex_in_order_and_in_its_unit() {
    let workspace = Workspace::new();
    let output = workspace.selvedge("run scene.toml --out out --threads 2", 0);
    assert!(
        output.stdout.is_empty()
            && String::from_utf8_lossy(&output.stderr).contains("warning: cloth \"square\": collapsed")
    );

    let result = workspace.mesh("out/square.obj");
    let hanging = [
        [0.0, 0.0, 0.0],
        [0.0, -100.0, 0.0],
        [0.0, -100.0, 0.0],
        [0.0, -100.0, 100.0],
        [0.0, 0.0, 100.0],
        [7.0, 8.0, 9.0],
    ];
    assert!(farthest_apart(result.positions(), &hanging.map(Into::into)) < 0.01);

    let summary = workspace.summary();
    assert_eq!((&summary["format"], &summary["status"]), (&1.into(), &"converged".into()));
    assert_relative_eq!(summary["reaction"][1].as_f64().unwrap(), 0.0022 * 9.81, max_relative = 1e-5);
    assert_eq!(summary["newton_iterations"], workspace.read("out/newton.csv").lines().count() - 1);
    assert!(
        summary["wall_seconds"].as_f64().unwrap() > 0.0 && summary["warnings"].as_array().unwrap().len() == 3
    );
    assert!(
        workspace.read("out/convergence.svg").contains("Newton iteration")
            && workspace.read("out/energy.svg").contains("energy (J)")
    );
}

#[test]
fn a_dynamic_run_writes_frames_and_a_row_for_each_step() {
    let workspace = Workspace::new();
    let run = "run scene.toml --out out --set solve.mode=dynamic --set solve.dt=10ms --set output.frames=[\"obj\"] --set output.every=2";
    workspace.selvedge(&format!("{run} --set solve.duration=0.1"), 0);
    assert_eq!(workspace.frames(), 6);
    assert!(workspace.read("out/frames/square_00000.obj").starts_with("v 0.0 0.0 0.0\nv 100.0 0.0 0.0\n"));
    assert_eq!(workspace.read("out/frames/square_00005.obj"), workspace.read("out/square.obj"));

    let table = workspace.read("out/energy.csv");
    assert!(table.starts_with("step,time,kinetic,total,membrane,") && table.lines().count() == 12);
    let last: Vec<f64> = table.lines().last().unwrap().split(',').map(|cell| cell.parse().unwrap()).collect();
    assert_relative_eq!(last[3], last[2] + last[4..12].iter().sum::<f64>(), max_relative = 1e-12);
    assert!(last[1] == 0.1 && last[2] > 0.0);

    workspace.selvedge(&format!("{run} --set solve.duration=0.04"), 0);
    assert_eq!(workspace.frames(), 3, "an earlier run's frames must not pass for this run's");
}

#[test]
fn a_run_reports_each_obstacles_force_and_the_energy_of_contact() {
    let workspace = Workspace::new();
    let cloth = "[[cloth]]\nmesh = { rectangle = [0.1, 0.1], cells = [2, 2] }\nfabric = \"sailcloth\"\n";
    let far =
        "[[obstacle]]\nmesh = \"square.obj\"\nunit = \"mm\"\nkeyframes = [{ time = 0, move = [0, -1, 0] }]\n";
    let floor = "[[obstacle]]\nname = \"floor\"\nplane = { point = [0, 0, 0], normal = [0, 2, 0] }\n";
    workspace.write("scene.toml", &[cloth, far, floor].concat());
    workspace.selvedge("run scene.toml --out out", 0);
    let obstacles = &workspace.summary()["obstacles"];
    assert_eq!((&obstacles[0]["force"][1], &obstacles[1]["name"]), (&0.0.into(), &"floor".into()));
    assert_relative_eq!(obstacles[1]["force"][1].as_f64().unwrap(), 0.0022 * 9.81, max_relative = 1e-5);
    assert!(workspace.read("out/contact.csv").lines().last().unwrap().starts_with("1,1.0,floor,"));
    assert!(
        workspace
            .read("out/energy.csv")
            .lines()
            .next()
            .unwrap()
            .ends_with(",contact,friction_work,bending_loss")
    );
}

#[test]
fn a_start_that_intersects_exits_with_2_and_writes_the_triangles() {
    let workspace = Workspace::new();
    let ball = "[[obstacle]]\nsphere = { center = [0.08, 0, 0.08], radius = \"1 cm\" }\n";
    workspace.write("scene.toml", &(workspace.read("scene.toml") + ball));
    let message = workspace.refusal("run scene.toml --out out");
    assert!(
        message.contains("face 3 of cloth \"square\"") && message.contains("[0.08000, 0.00000, 0.08000]"),
        "{message}"
    );
    let shown = workspace.mesh("out/intersections.obj");
    assert_eq!(shown.positions(), [[0.1, 0.0, 0.0], [0.1, 0.0, 0.1], [0.0, 0.0, 0.1]].map(Vec3::from));
}

#[test]
fn a_failed_solve_exits_with_3_and_keeps_its_trace() {
    let workspace = Workspace::new();
    let output = workspace.selvedge("run scene.toml --out out --set solve.max_iterations=1", 3);
    assert!(String::from_utf8_lossy(&output.stderr).contains("ran out of iterations"));
    assert_eq!(workspace.summary()["status"], "failed");
    assert!(
        workspace.read("out/newton.csv").lines().count() > 1
            && workspace.read("out/square.obj").contains("v 100.0 0.0 100.0")
    );
}

#[test]
fn bad_input_exits_with_2_and_touches_nothing() {
    let workspace = Workspace::new();
    let mesh = workspace.read("square.obj");
    for arguments in [
        "run gone.toml --out out",
        "run scene.toml --out out --set typo=1",
        "run scene.toml --out out --threads 0",
        "run scene.toml --out .",
        "example tweed",
    ] {
        workspace.selvedge(arguments, 2);
    }
    assert_eq!((fs::read_dir(workspace.folder()).unwrap().count(), workspace.read("square.obj")), (2, mesh));
}

#[test]
fn every_bundled_scene_loads_outside_the_checkout() {
    let workspace = Workspace::new();
    let list = workspace.stdout("example", 0);
    assert!(list.contains("moon-flag"));
    for name in list.lines().map(|line| line.split(' ').next().unwrap()) {
        workspace.write("bundled.toml", &workspace.stdout(&format!("example {name}"), 0));
        assert_eq!(workspace.scene("bundled.toml").warnings(), [""; 0]);
    }
}

#[test]
fn health_has_the_strain_the_shear_the_limit_and_a_coarse_mesh() {
    let workspace = Workspace::new();
    let cloth = "[[cloth]]\nmesh = { rectangle = [0.1, 0.1], cells = [1, 1] }\nfabric = { card = \"sailcloth\", limit = 1.2 }\n";
    let pins =
        "[[cloth.pin]]\nvertices = [0, 2]\n[[cloth.pin]]\nvertices = [1, 3]\nmove = [0.003, 0, 0.02]\n";
    workspace.write("scene.toml", &[cloth, pins].concat());
    workspace.selvedge("run scene.toml --out out", 0);
    let (health, strain) = (&workspace.summary()["health"], f64::hypot(1.03, 0.2) - 1.0);
    let read = ["yarn_strain", "shear_angle_degrees", "limit_used"].map(|key| health[key].as_f64().unwrap());
    assert_relative_eq!(
        read[..],
        [strain, f64::atan2(0.2, 1.03).to_degrees(), strain / 0.2][..],
        max_relative = 1e-9
    );

    workspace.write("scene.toml", &workspace.stdout("example cantilever", 0));
    for (edge, is_coarse) in [("20mm", true), ("3mm", false)] {
        let run =
            format!("run scene.toml --out out --set cloth.fabric.bending=2e-6 --set cloth.mesh.edge={edge}");
        assert_eq!(workspace.stderr(&run, 0).contains("too coarse"), is_coarse);
        assert_eq!(workspace.summary()["health"]["mesh_too_coarse"], is_coarse);
    }
}

#[test]
fn the_lab_shows_a_card_tests_it_and_fits_it() {
    let workspace = Workspace::new();
    let shown = workspace.stdout("fabric wool-plain", 0);
    assert!(shown.contains("kes.B = ") && shown.contains("# not used: kes.EM"), "{shown}");
    workspace.selvedge("fabric silk", 2);

    workspace.selvedge("lab shear wool-plain --out out --angle 0,1.5708rad", 0);
    assert_relative_eq!(
        workspace.summary()["specimens"][1]["shear_rigidity"].as_f64().unwrap(),
        33.0,
        max_relative = 0.01
    );

    let coarse = "--out out --diameter 24cm --edge 25mm --specimens 2 --seed 7 --folds 6";
    workspace.selvedge(&format!("lab cusick polyester-viscose {coarse} --mesh grid"), 0);
    let summary = workspace.summary();
    let [first, second] =
        [0, 1].map(|index| summary["specimens"][index]["drape_coefficient"].as_f64().unwrap());
    assert_relative_eq!(
        summary["drape_coefficient"].as_f64().unwrap(),
        (first + second) / 2.0,
        max_relative = 1e-12
    );
    assert!(
        summary["specimens"][1]["folds"].is_u64() && workspace.read("out/shadows.svg").contains("seed 8")
    );
    workspace.selvedge("lab cusick wool-plain --out out --edge 5", 2);

    workspace.selvedge(&format!("fit polyester-viscose {coarse} --vary bending --drape 0.7"), 0);
    workspace.selvedge("fit out/fitted.toml --out out --vary shear --drape 0.5", 2);
    workspace.write("card.toml", &workspace.read("out/fitted.toml"));
    workspace.selvedge(&format!("lab cusick card.toml {coarse}"), 0);
    assert_relative_eq!(workspace.summary()["drape_coefficient"].as_f64().unwrap(), 0.7, epsilon = 0.01);

    workspace.write("weft.csv", "\u{feff}Weft\rForce (gf/cm);Extension [%]\r0;0;\r500;9.58\r");
    workspace.selvedge("fit wool-plain --out out --vary stretch.weft,shear --tensile weft.csv@90", 0);
    assert!(
        workspace.read("out/fitted.toml").contains(", 445")
            && workspace.read("out/residuals.csv").lines().count() == 2
    );
    assert_eq!(workspace.summary()["undetermined"][0], "shear");
}
