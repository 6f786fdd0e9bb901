//! Checkpoints, and folders that lose nothing.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use approx::assert_relative_eq;
use selvedge::{Cause, RunError, RunOptions, State};
use serde_json::Value;

use crate::common::*;
use crate::workspace::Workspace;

/// It has tears, a handle, dampers, gusts, friction and a moving obstacle.
const BUSY: &str = include_str!("../stored/format-1/scene.toml");

fn busy() -> Workspace {
    let workspace =
        Workspace::with_scene(&format!("output = {{ frames = [\"obj\", \"vtu\"], every = 10 }}\n{BUSY}"));
    workspace.write("card.toml", include_str!("../stored/format-1/card.toml"));
    workspace
}

/// Every file's bytes, without the line that has the time.
fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let paths = [folder.into(), folder.join("frames")]
        .into_iter()
        .flat_map(|folder| fs::read_dir(folder).unwrap())
        .map(|entry| entry.unwrap().path());
    let timeless = |bytes: Vec<u8>| {
        bytes
            .split(|&byte| byte == b'\n')
            .filter(|line| !line.trim_ascii_start().starts_with(b"\"wall_seconds"))
            .flatten()
            .copied()
            .collect()
    };
    paths
        .filter(|path| path.is_file())
        .map(|path| (path.file_name().unwrap().display().to_string(), timeless(fs::read(path).unwrap())))
        .collect()
}

#[track_caller]
fn assert_same(workspace: &Workspace, folders: [&str; 2]) {
    let [first, second] = folders.map(|folder| contents(&workspace.path(folder)));
    assert!(first.keys().eq(second.keys()), "{:?}", second.keys());
    assert_eq!(first.keys().filter(|name| first[*name] != second[*name]).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_run_that_is_stopped_again_and_again_ends_with_the_bytes_of_an_unbroken_one() {
    let workspace = busy();
    let scene = workspace.scene("scene.toml");
    scene.run(workspace.path("whole"), |_| ()).unwrap();
    let mut first_steps = Vec::new();
    for stop in [2, 40, 70, 95, usize::MAX, usize::MAX] {
        let (flag, mut first) = (Arc::new(AtomicBool::new(false)), None);
        let outcome = scene.clone().options(RunOptions::default().resume(true).stop_on(flag.clone())).run(
            workspace.path("out"),
            |at| {
                first.get_or_insert(at.step);
                flag.store(at.step >= stop, Ordering::Relaxed);
            },
        );
        assert_eq!(
            matches!(outcome, Err(RunError::Solve(error)) if error.cause() == Cause::Stopped),
            stop < 100
        );
        assert_eq!(workspace.summary()["status"], if stop < 100 { "stopped" } else { "converged" });
        first_steps.push(first);
    }
    assert!(first_steps[4] > Some(40) && first_steps[5].is_none(), "{first_steps:?}");
    assert!(workspace.summary()["broken_springs"] == 1);
    assert_same(&workspace, ["whole", "out"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_and_a_kill_lose_nothing() {
    let workspace = busy();
    workspace.selvedge("run scene.toml --out whole --threads 1", 0);
    for (signal, frame, status) in [("-INT", "00003", Some(130)), ("-KILL", "00006", None)] {
        let mut run = workspace
            .command("run scene.toml --out out --resume")
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        while !workspace.path(&format!("out/frames/sheet_{frame}.obj")).exists() {
            assert!(run.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        std::process::Command::new("sh")
            .args(["-c", &format!("kill {signal} {}", run.id())])
            .status()
            .unwrap();
        assert_eq!(run.wait().unwrap().code(), status);
        assert_eq!(workspace.path("out/report.html").exists(), status.is_some());
    }
    workspace.selvedge("run scene.toml --out out --resume --threads 2", 0);
    assert_same(&workspace, ["whole", "out"]);
    fs::remove_file(workspace.path("out/frames/sheet_00004.vtu")).unwrap();
    assert!(
        workspace.refusal("run scene.toml --out out --resume").contains("sheet_00004.vtu, which is missing")
    );
}

#[test]
fn a_changed_scene_and_a_damaged_checkpoint_are_noticed() {
    let workspace = Workspace::new();
    workspace.selvedge("run scene.toml --out out", 0);
    workspace.write("scene.toml", &(workspace.read("scene.toml") + "# A comment changes nothing."));
    workspace.selvedge("run scene.toml --out out --resume", 0);
    assert!(
        workspace
            .refusal("run scene.toml --out out --resume --set cloth.fabric.shear=9")
            .contains("another scene")
    );
    let path = workspace.path("out/checkpoint.bin");
    let bytes = fs::read(&path).unwrap();
    for damaged in [&bytes[..bytes.len() / 2], &[], &[&bytes[..99], &[!bytes[99]], &bytes[100..]].concat()] {
        fs::write(&path, damaged).unwrap();
        assert!(workspace.refusal("run scene.toml --out out --resume").contains("is damaged"));
    }
    fs::write(&path, bytes).unwrap();
    workspace.write("square.obj", &workspace.read("square.obj").replace("v 7", "v 6"));
    assert!(workspace.refusal("run scene.toml --out out --resume").contains("another scene"));
    assert_eq!(workspace.summary()["status"], "converged");
}

#[test]
fn a_folder_of_other_things_is_written_only_when_forced() {
    let workspace = Workspace::new();
    fs::create_dir(workspace.path("out")).unwrap();
    workspace.write("out/energy.csv", "mine");
    workspace.write("out/scene.glb", "mine");
    for command in ["run scene.toml", "study mesh scene.toml", "lab shear sailcloth"] {
        assert!(workspace.refusal(&format!("{command} --out out")).contains("--force"));
    }
    workspace.selvedge("run gone.toml --out out --force", 2);
    workspace.selvedge("run scene.toml --out out", 2);
    assert_eq!(workspace.read("out/energy.csv"), "mine");
    workspace.selvedge("run scene.toml --out out --force", 0);
    assert!(workspace.read("out/scene.glb") == "mine" && workspace.read("out/energy.csv") != "mine");
    workspace.selvedge("run scene.toml --out out --set cloth.name=other", 0);
    assert!(workspace.read("out/scene.glb") == "mine" && !workspace.path("out/square.obj").exists());
    assert!(workspace.refusal("run scene.toml --out . --force").contains("would overwrite the input"));
    for name in ["other_fit.csv", "other_vertices.csv"] {
        workspace.write(name, "pressure\n1\n1\n1\n");
        let run =
            format!("run scene.toml --out . --force --set cloth.name=other --set cloth.pressure={name}");
        assert!(workspace.refusal(&run).contains("would overwrite the input"));
    }
}

/// The summary and the last state of the busy scene, once it has gone on from a stored checkpoint.
fn busy_from(checkpoint: &str) -> (Value, State) {
    let workspace = busy();
    workspace.write("scene.toml", BUSY);
    workspace.put_checkpoint(checkpoint);
    let (end, first) = resume(&workspace.scene("scene.toml"), workspace.path("out"));
    assert!((30..100).contains(&first) && workspace.read("out/energy.csv").lines().count() == 102);
    let (summary, end) = (workspace.summary(), end.state().clone());
    assert!(summary["cloths"][0]["torn_vertices"].as_u64() > Some(0));
    // The ledger would not balance if any part of the state had been misread.
    assert!(entry(&end, "imbalance").abs() < 1e-5 * entry(&end, "handle_work"));
    (summary, end)
}

#[test]
fn the_stored_checkpoint_of_format_1_goes_on_to_the_end() {
    let (summary, end) = busy_from("format-1/checkpoint.bin");
    assert_eq!(summary["broken_springs"], 1);
    assert_relative_eq!(end.cloths().next().unwrap().mass(), 0.135 * 0.08 * 0.04, max_relative = 1e-12);
}

#[test]
fn the_stored_checkpoint_of_format_2_goes_on_to_the_end() {
    busy_from("format-2/checkpoint.bin");
}

#[test]
fn the_stored_checkpoint_of_a_static_solve_goes_on_to_the_end() {
    let workspace = Workspace::new();
    workspace.write("apron.toml", include_str!("../stored/format-1/apron.toml"));
    workspace.write("measured.toml", include_str!("../stored/format-1/measured.toml"));
    workspace.put_checkpoint("format-2/apron.bin");
    let (_, first) = resume(&workspace.scene("apron.toml"), workspace.path("out"));
    assert!((2..12).contains(&first) && workspace.read("out/probes.csv").lines().count() == 14);
    let (summary, weight) = (workspace.summary(), 9.81 * 0.06 * (0.15 * 0.08 + 0.005));
    assert_relative_eq!(summary["reaction"][1].as_f64().unwrap(), weight, max_relative = 1e-5);
    assert_relative_eq!(summary["probes"]["hem"].as_f64().unwrap(), 0.06, max_relative = 1e-3);
}

#[test]
fn the_stored_state_of_a_live_page_runs() {
    let workspace = Workspace::with_scene(include_str!("../stored/format-1/played.toml"));
    workspace.selvedge("run scene.toml --out out", 0);
    let cloth = &workspace.summary()["cloths"][0];
    assert_relative_eq!(cloth["mass"].as_f64().unwrap(), 0.5, max_relative = 1e-9);
}

#[test]
fn neither_the_order_of_keys_nor_the_spelling_of_a_number_makes_another_scene() {
    let workspace = Workspace::new();
    let scene = |solve: &str| {
        let cloth = "mesh = { rectangle = [0.1, 0.1], cells = [1, 1] }, fabric = 'shirting'";
        workspace.write("scene.toml", &format!("solve = {{ {solve} }}\ncloth = [{{ {cloth} }}]"));
    };
    scene("mode = 'dynamic', dt = 0.5, duration = 1");
    workspace.selvedge("run scene.toml --out out", 0);
    scene("duration = 1.0, dt = 5e-1, mode = \"dynamic\"");
    workspace.selvedge("run scene.toml --out out --resume", 0);
    scene("mode = 'dynamic', duration = 0.5, dt = 1");
    assert!(workspace.refusal("run scene.toml --out out --resume").contains("another scene"));
}
