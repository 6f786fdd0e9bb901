//! Runs that go on after a change of release, of budget, of memory or of a file.

use std::fs;

use approx::assert_relative_eq;
use selvedge::{Cause, RunError, RunOptions, Scene};
use serde_json::Value;

use crate::common::*;
use crate::workspace::Workspace;

/// The summary and the report of a stored scene that goes on from a stored checkpoint to its end.
fn resumed(scene: &str, checkpoint: &str) -> (Value, String) {
    let (workspace, scene) = (Workspace::new(), stored(scene));
    workspace.put_checkpoint(checkpoint);
    let (out, options) = (workspace.path("out"), RunOptions::default().resume(true));
    let changed = Scene::load(&scene, &["cloth.0.fabric.thickness=1e-3"]).unwrap().options(options.clone());
    assert!(changed.run(&out, |_| ()).is_err_and(|error| error.to_string().contains("another scene")));
    let scene = Scene::load(&scene, &["solve.max_unknowns=5000"]).unwrap();
    let (_, first) = resume(&scene, &out);
    assert!((3..300).contains(&first), "{first}");
    let report = workspace.read("out/report.html");
    // The checkpoint that this release has written keeps the same values.
    scene.options(options).run(&out, |_| panic!("it had ended")).unwrap();
    assert_eq!(
        workspace.read("out/report.html").split("A fabric").skip(1).collect::<String>(),
        report.split("A fabric").skip(1).collect::<String>()
    );
    (workspace.summary(), report)
}

#[test]
fn every_bundled_card_goes_on_from_both_releases_with_the_values_that_it_had() {
    // The wool's friction, as `selvedge fabric` of each release prints it.
    for (checkpoint, friction) in
        [("format-1/cards.bin", "[6.48e-5, 3.22e-5]"), ("format-2/cards.bin", "[0.000124324, 8.34806e-5]")]
    {
        let (summary, report) = resumed("format-1/cards.toml", checkpoint);
        assert!(
            report.contains(&format!("bending_friction = {friction}"))
                && report.contains("bending = [7.6e-6, 3.9e-6]")
        );
        assert!(summary["warnings"].to_string().contains("that its checkpoint has"));
        // The ledger would not balance if a stored energy had changed on the way.
        let [imbalance, lost] =
            ["imbalance", "numerical_loss"].map(|name| summary["energy"][name].as_f64().unwrap());
        assert!(imbalance.abs() < 1e-3 * lost, "{imbalance} of {lost}");
    }
}

#[test]
fn curves_a_sail_and_a_prestress_go_on_from_the_second_release() {
    let (_, report) = resumed("format-2/curves.toml", "format-2/curves.bin");
    assert!(report.contains("The drag law") && !report.contains("The vortex lattice"));
}

/// The summary of a stored scene that goes on from its checkpoint, and the step of its first new iteration.
fn finished(name: &str) -> (Value, usize) {
    let (workspace, mut first) = (Workspace::new(), None);
    workspace.put_checkpoint(&format!("format-2/{name}.bin"));
    let scene = Scene::load(stored(&format!("format-1/{name}.toml")), &[]).unwrap();
    let observe = |at: &selvedge::Iteration| _ = first.get_or_insert((at.step, at.time));
    scene.options(RunOptions::default().resume(true)).run(workspace.path("out"), observe).unwrap();
    let (step, time) = first.unwrap();
    assert!(time > 0.0, "its start was prepared again");
    (workspace.summary(), step)
}

#[test]
fn a_tailored_garment_goes_on_from_inside_its_drape() {
    let (summary, _) = finished("tailored");
    let number = |pointer: &str| summary.pointer(pointer).and_then(Value::as_f64).unwrap();
    assert!(summary["status"] == "converged" && summary["cloths"][0]["fit"]["wearable"] == true);
    // Two trapezia, and two thirds of the round times its edge.
    let area = 2.0 * 0.47 * 0.25 + 0.01 * 0.56 * 2.0 / 3.0;
    assert_relative_eq!(number("/obstacles/0/force/1"), 9.81 * 0.4 * area, max_relative = 0.005);
}

#[test]
fn a_motion_that_chooses_its_steps_and_its_mesh_goes_on() {
    let (summary, first_step) = finished("controlled");
    let energy = |name: &str| summary["energy"][name].as_f64().unwrap();
    assert!(first_step > 2 && summary["time"] == 0.3 && summary["motion_error"].is_number());
    assert!(energy("imbalance").abs() < 0.01 * energy("gravity").abs());
}

fn hung() -> Workspace {
    let workspace = Workspace::new();
    let cloth = "mesh = { rectangle = [0.06, 0.03] }\nfabric = 'card.toml'\npin = [{ line = [[0, 0, 0], [0, 0, 0.03]], clamp = true }]";
    workspace.write("scene.toml", &format!("solve.shape_error = 1e-12\n[[cloth]]\n{cloth}\n"));
    workspace
        .write("card.toml", "density = 0.2\nthickness = 1e-5\nstretch = 2e3\nshear = 100\nbending = 1e-4\n");
    workspace
}

#[test]
fn a_run_that_spent_its_budget_goes_on_with_a_larger_one_but_not_with_another_card() {
    let workspace = hung();
    let unknowns = |arguments: &str| {
        workspace.selvedge(&format!("run scene.toml --out out {arguments}"), 0);
        workspace.summary()["unknowns"].as_u64().unwrap()
    };
    let first = unknowns("--set solve.max_unknowns=4000");
    assert_eq!(unknowns("--set solve.max_unknowns=3000 --set solve.max_iterations=50 --resume"), first);
    assert!((4001..=8000).contains(&unknowns("--set solve.max_unknowns=8000 --resume")));
    assert_eq!(workspace.read("out/probes.csv").lines().count(), 3);
    assert_relative_eq!(
        workspace.summary()["reaction"][1].as_f64().unwrap(),
        9.81 * 0.2 * 0.0018,
        max_relative = 1e-5
    );
    workspace.write("card.toml", &workspace.read("card.toml").replace("100", "101"));
    assert!(workspace.refusal("run scene.toml --out out --resume").contains("another scene"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_ends_on_the_last_mesh_that_fits_in_memory() {
    let workspace = hung();
    let limited = format!(
        "ulimit -v 330000; exec {} run scene.toml --out out --threads 1",
        env!("CARGO_BIN_EXE_selvedge")
    );
    let output = std::process::Command::new("sh")
        .args(["-c", &limited])
        .current_dir(workspace.folder())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let summary = workspace.summary();
    assert!(
        summary["verdict"] == "caution"
            && summary["warnings"].to_string().contains("last mesh that fits in memory")
    );
}

#[test]
fn a_checkpoint_that_cannot_be_written_ends_the_run_at_once() {
    let workspace = hung();
    let (scene, mut iterations) = (workspace.scene("scene.toml"), 0);
    let outcome = scene.run(workspace.path("out"), |_| {
        if iterations == 0 {
            // A folder in its place refuses it, as a full disk does. The wait makes it due.
            fs::create_dir(workspace.path("out/checkpoint.bin")).unwrap();
            std::thread::sleep(std::time::Duration::from_millis(2100));
        }
        iterations += 1;
    });
    assert!(outcome.is_err_and(|error| error.to_string().contains("checkpoint.bin")) && iterations == 1);
}

#[test]
fn a_pose_that_changes_during_a_run_stops_it_until_it_is_put_back() {
    let workspace = Workspace::new();
    let pose = |frame: i32, height: f64| {
        workspace.write(
            &format!("floor{frame}.obj"),
            &format!("v -1 {height} -1\nv 0 {height} 1\nv 1 {height} -1\nf 1 2 3\n"),
        )
    };
    (0..12).for_each(|frame| pose(frame, -0.5));
    workspace.write(
        "scene.toml",
        "solve = { dt = 0.01, duration = 0.1 }\ncloth = [{ fabric = 'shirting', mesh = { rectangle = [0.1, 0.1], cells = [1, 1] } }]\n\
         obstacle = [{ mesh = 'floor0.obj', poses = 'floor#.obj', rate = 100 }]",
    );
    let (scene, options) = (workspace.scene("scene.toml"), RunOptions::default().resume(true));
    pose(8, -0.49);
    let Err(RunError::Solve(error)) = scene.run(workspace.path("out"), |_| ()) else { panic!("it ran on") };
    assert!(
        error.cause() == Cause::PoseUnreadable && error.to_string().contains("floor8.obj: has changed"),
        "{error}"
    );
    pose(8, -0.5);
    scene.options(options).run(workspace.path("out"), |at| assert!(at.step > 5)).unwrap();
}

/// Windows and SMB refuse every other handle to a file that is locked.
#[test]
fn the_file_that_is_locked_is_not_one_that_is_written() {
    let workspace = Workspace::new();
    let is_locked = |name: &str| fs::File::open(workspace.path(name)).unwrap().try_lock().is_err();
    let scene = workspace.scene("scene.toml");
    scene
        .run(workspace.path("out"), |_| {
            assert!(is_locked("out/.selvedge-lock") && !is_locked("out/.selvedge"))
        })
        .unwrap();
    assert_eq!(workspace.read("out/.selvedge-lock"), "");
}
