//! One verdict, which is no better than anything under it.

use crate::common::*;
use crate::workspace::Workspace;

/// The verdict of a command's summary, once the terminal and the report are seen to have the same.
#[track_caller]
fn verdict(workspace: &Workspace, command: &str, status: i32) -> String {
    let said = workspace.stderr(&format!("{command} --out out"), status);
    let verdict = workspace.summary()["verdict"].as_str().unwrap().to_owned();
    assert!(said.contains(&format!("verdict: {verdict}")), "{said}");
    assert!(workspace.read("out/report.html").contains(&format!("Verdict: {verdict}.")));
    verdict
}

fn strip() -> Workspace {
    let workspace = Workspace::new();
    let cloth = "mesh = { rectangle = [0.03, 0.01], cells = [6, 2] }\nfabric = 'sailcloth'\npin = [{ line = [[0, 0, 0], [0, 0, 0.01]], clamp = true }]";
    workspace.write("scene.toml", &format!("[[cloth]]\n{cloth}\n"));
    workspace
}

#[test]
fn a_run_and_a_lab_count_their_warnings_and_their_failures() {
    let workspace = strip();
    assert_eq!(verdict(&workspace, "run scene.toml", 0), "passed");
    assert_eq!(verdict(&workspace, "run scene.toml --set solve.step_error=1", 0), "caution");
    assert_eq!(
        verdict(&workspace, "run scene.toml --set solve.shape_error=1e-12 --set solve.max_unknowns=900", 0),
        "caution"
    );
    assert_eq!(verdict(&workspace, "run scene.toml --set solve.max_iterations=1", 3), "unreliable");
    assert_eq!(verdict(&workspace, "lab shear sailcloth", 0), "passed");
    assert_eq!(verdict(&workspace, "lab tensile shirting --angle 45", 0), "caution");
}

#[test]
fn a_study_is_no_better_than_its_worst_case() {
    let workspace = strip();
    let sweep = |values: &str, status| {
        verdict(&workspace, &format!("study sweep scene.toml --vary {values}"), status)
    };
    assert_eq!(sweep("cloth.fabric.density=0.1,0.2", 0), "passed");
    // The second has only a warning, which no check repeats.
    assert_eq!(sweep("cloth.fabric.thickness=3e-4,1e-6", 0), "caution");
    let table = workspace.read("out/sweep.csv");
    assert_eq!(
        Vec::from_iter(table.lines().map(|row| row.rsplit(',').next().unwrap())),
        ["verdict", "passed", "caution"]
    );
    assert_eq!(sweep("solve.max_iterations=100,1", 3), "unreliable");
    assert_ne!(verdict(&workspace, "study mesh scene.toml --set cloth.fabric.thickness=1e-6", 0), "passed");
    assert_eq!(workspace.summary()["levels"][0]["verdict"], "caution");
}

/// Two springs that rise by `h` over a half span of one bear at most `2 k h³/(3√3)`, if they are shallow.
#[test]
fn a_snap_between_load_steps_is_named_with_its_load() {
    let (workspace, limit) = (Workspace::new(), 2.0 * 1e4 * 0.05_f64.powi(3) / 27_f64.sqrt());
    let truss = |force: f64| {
        let scene = format!(
            "gravity = [0, 0, 0]\nsolve.load_steps = 10\n[[cloth]]\nfabric = 'shirting'\nmesh = {{ positions = [[0, 0.05, 0]], triangles = [] }}\n\
             mass = [{{ vertices = [0], mass = 1 }}]\npin = [{{ vertices = [0], axes = 'xz' }}]\nforce = [{{ vertices = [0], force = [0, {}, 0] }}]\n\
             spring = [{{ vertices = [0], anchor = [-1, 0, 0], stiffness = 1e4 }}, {{ vertices = [0], anchor = [1, 0, 0], stiffness = 1e4 }}]",
            -force
        );
        workspace.write("scene.toml", &scene);
        (verdict(&workspace, "run scene.toml", 0), workspace.summary()["warnings"].to_string())
    };
    assert_eq!(truss(0.95 * limit).0, "passed");
    for share in [0.65, 0.95] {
        let (verdict, warnings) = truss(limit / share);
        assert!(verdict == "caution" && warnings.contains("snapped through at"), "{warnings}");
        approx::assert_relative_eq!(
            workspace.summary()["limit_factor"].as_f64().unwrap(),
            share,
            max_relative = 0.01
        );
        // All along the path, the force is `k y (h² − y²)` at the height `y`.
        let (table, mut least) = (workspace.read("out/path.csv"), 0.0);
        for (factor, moved) in table.lines().skip(1).filter_map(|row| row.split_once(',')) {
            let (force, height) =
                (factor.parse::<f64>().unwrap() * limit / share, 0.05 - moved.parse::<f64>().unwrap());
            assert!((force - 1e4 * height * (0.0025 - height * height)).abs() < 0.01 * limit, "{factor}");
            least = force.min(least);
        }
        assert!(
            least < -0.95 * limit && workspace.read("out/path.svg").contains("Load against displacement")
        );
    }
}

/// The hinged roof of Sze, Liu and Lo (2004) bears 2,225 N, and then as little as 510 N.
#[test]
fn a_roof_is_followed_through_its_snap() {
    let text = "gravity = [0, 0, 0]\nsolve.load_steps = 10\n[[cloth]]\nself_contact = false\nturn = [0, 0, -0.1]\n\
        mesh = { rectangle = [0.508, 0.508], wrap = 2.54, guide = [{ point = [0.254, 0.254] }] }\n\
        fabric = { density = 10, thickness = 0.0127, isotropic = { young = 3102.75e6, poisson = 0.3 } }\n\
        pin = [{ box = [[-1, -1, -1], [1e-4, 1, 1]] }, { box = [[0.5071, -1, -1], [1, 1, 1]] }]\n\
        force = [{ nearest = [0.2536, -0.0127, 0.254], force = [0, 3000, 0] }]";
    let mut simulation = scene_of(text).simulation();
    simulation.run().unwrap();
    approx::assert_relative_eq!(3000.0 * simulation.limit_factor().unwrap(), 2225.0, max_relative = 0.01);
    let past = simulation.load_path().iter().filter(|point| point[1] > 0.012).map(|point| 3000.0 * point[0]);
    approx::assert_relative_eq!(past.fold(f64::INFINITY, f64::min), 510.0, max_relative = 0.05);
}

#[test]
fn a_time_step_with_no_mode_makes_a_motion() {
    let workspace = strip();
    workspace.selvedge("run scene.toml --out out --set solve.dt=0.01 --set solve.duration=0.03", 0);
    assert!(workspace.summary()["mode"] == "dynamic" && workspace.summary()["steps"] == 3);
    assert!(
        workspace.refusal("run scene.toml --out out --set solve.dt=0.01").contains("`duration` is missing")
    );
}
