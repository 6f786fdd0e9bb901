//! Work that is stopped, killed or crowded loses nothing.

use std::process::{Child, Stdio};
use std::time::Duration;

use selvedge::{Cause, RunError};

use crate::common::*;
use crate::workspace::Workspace;

const STRIP: &str = "[[cloth]]\nmesh = { rectangle = [0.2, 0.05], edge = 0.0125 }\nfabric = 'shirting'\n";
const CLAMP: &str = "pin = [{ line = [[0, 0, 0], [0, 0, 1]], clamp = true }]\n";
const RAIL: &str = "[[obstacle]]\ncapsule = { ends = [[0.1, -0.025, -1], [0.1, -0.025, 1]], radius = 0.02 }\nfriction = 0.5\n";
const ENDLESS: &str =
    "run scene.toml --out out --threads 1 --set solve={mode=\"dynamic\",dt=1e-3,duration=1e3}";

#[test]
fn a_static_step_shows_its_last_iterate_and_goes_on_from_there() {
    for (support, tolerance) in [(CLAMP, 1e-6), (RAIL, 1e-3)] {
        let workspace = Workspace::with_scene(&[STRIP, support].concat());
        let (whole, iterations) = workspace.run_for("whole", usize::MAX);
        let (stopped, _) = workspace.run_for("out", iterations * 2 / 3);
        assert!(matches!(stopped, Err(RunError::Solve(error)) if error.cause() == Cause::Stopped));
        let summary = workspace.summary();
        assert!(summary["status"] == "stopped" && summary["warnings"].to_string().contains("unconverged"));
        let shown = workspace.mesh("out/cloth.obj");
        assert!(shown.positions().iter().any(|at| at.y < -0.03));

        let (resumed, more) = workspace.run_for("out", usize::MAX);
        let [whole, resumed] = [whole, resumed].map(|run| positions(run.unwrap().state()));
        assert!(more <= iterations * 2 / 3, "{more} more, of {iterations}");
        assert!(farthest_apart(&whole, &resumed) < tolerance);
        assert!(!workspace.summary()["warnings"].to_string().contains("unconverged"));
    }
}

#[test]
fn a_stopped_motion_goes_on_from_its_last_finished_step() {
    let workspace = Workspace::with_scene(
        &["solve = { mode = 'dynamic', dt = 0.01, duration = 0.2 }\n", STRIP, CLAMP].concat(),
    );
    let Err(RunError::Solve(error)) = workspace.run_for("out", 100).0 else { panic!("it was not stopped") };
    let (_, first) = resume(&workspace.scene("scene.toml"), workspace.path("out"));
    assert!(first == error.step() && first > 2);
}

#[test]
fn a_closed_standard_error_is_no_panic() {
    let workspace = Workspace::new();
    for (arguments, status) in
        [("run scene.toml --out out", 0), ("run gone.toml --out out", 2), ("check scene.toml", 0)]
    {
        let writer = std::io::pipe().unwrap().1;
        let output = workspace.command(arguments).stderr(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}");
    }
}

/// The command, once `is_ready` holds.
fn under_way(workspace: &Workspace, arguments: &str, is_ready: impl Fn() -> bool) -> Child {
    let mut child = workspace.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !is_ready() {
        assert!(child.try_wait().unwrap().is_none(), "{arguments} ended too soon");
        std::thread::sleep(Duration::from_millis(1));
    }
    child
}

#[test]
fn a_folder_has_one_writer_and_a_killed_one_leaves_no_lock() {
    let workspace = Workspace::new();
    let has_begun = || workspace.path("out/frames/square_00000.obj").exists();
    let mut first = under_way(
        &workspace,
        &format!("{ENDLESS} --set output={{frames=[\"obj\"],every=100000}}"),
        has_begun,
    );
    let others = [
        "run scene.toml",
        "study mesh scene.toml",
        "study sweep scene.toml --vary solve.tolerance=1e-5,1e-6",
        "lab shear sailcloth",
    ];
    let said = others.map(|other| workspace.command(&format!("{other} --out out --force")).output().unwrap());
    first.kill().unwrap();
    first.wait().unwrap();
    for output in said {
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains("another run"), "{said}");
    }
    assert!(has_begun());
    workspace.selvedge("run scene.toml --out out", 0);
}

/// Sends the signal twice at once, as `timeout` does.
#[cfg(unix)]
fn interrupt(mut child: Child) {
    let line = format!("kill -INT {0}; kill -INT {0}", child.id());
    std::process::Command::new("sh").args(["-c", &line]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[cfg(unix)]
#[test]
fn labs_fits_and_studies_keep_what_they_have_finished() {
    for (arguments, finished, result) in [
        ("lab cusick sailcloth --edge 18mm --specimens 3", "unfinished", "drape_coefficient"),
        ("fit shirting --vary bending --bending-length 20mm", "unfinished", "varied"),
        ("study mesh scene.toml", "level_0/summary.json", "quantities"),
    ] {
        let workspace = Workspace::with_scene(&[STRIP, CLAMP].concat());
        let into = |out: &str| format!("{arguments} --threads 1 --out {out}");
        workspace.selvedge(&into("out"), 0);
        let whole = workspace.summary()[result].clone();
        std::fs::remove_dir_all(workspace.path("out")).unwrap();

        let path = workspace.path("out").join(finished);
        interrupt(under_way(&workspace, &into("out"), || path.exists()));
        assert!(workspace.summary()["status"] == "stopped" && path.exists(), "{arguments}");
        workspace.selvedge(&into("out --resume"), 0);
        assert!(is_close(&workspace.summary()[result], &whole) && !whole.is_null(), "{arguments}");
        assert!(!workspace.path("out/unfinished").exists());
    }
}

#[cfg(unix)]
fn is_close(a: &serde_json::Value, b: &serde_json::Value) -> bool {
    use serde_json::Value::{Array, Number, Object};
    match (a, b) {
        (Number(a), Number(b)) => {
            approx::relative_eq!(
                a.as_f64().unwrap(),
                b.as_f64().unwrap(),
                epsilon = 1e-6,
                max_relative = 1e-3
            )
        }
        (Array(a), Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_close(a, b)),
        (Object(a), Object(b)) => a.iter().all(|(key, a)| is_close(a, &b[key])),
        _ => a == b,
    }
}
