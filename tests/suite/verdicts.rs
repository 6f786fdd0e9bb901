//! One verdict, which is no better than anything under it.

use crate::workspace::Workspace;

/// The verdict of a command's summary, once the terminal and the report are seen to have the same.
#[track_caller]
fn verdict(workspace: &Workspace, command: &str, status: i32) -> String {
    let said = String::from_utf8(workspace.selvedge(&format!("{command} --out out"), status).stderr).unwrap();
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
    for (share, between) in [(0.65, "60 % and 70 %"), (0.95, "90 % and 100 %")] {
        let (verdict, warnings) = truss(limit / share);
        assert!(
            verdict == "caution" && warnings.contains(&format!("snapped through between {between}")),
            "{warnings}"
        );
    }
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
