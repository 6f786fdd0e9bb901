//! Sails from their designs, through the library and the command.

use approx::assert_relative_eq;
use selvedge::{Cause, Cloth, Pin, RunOptions, Sail, Scene, Selection, SewingPattern};

use crate::common::*;
use crate::workspace::Workspace;

fn held(sail: &Sail) -> Cloth {
    let cloth =
        Cloth::sail("sail", sail, selvedge::Fabric::woven(0.2, 3e-4, [1e6; 2], 2e5, [1e-4; 2])).unwrap();
    ["luff", "foot", "leech", "head"]
        .into_iter()
        .fold(cloth, |cloth, side| cloth.pin(Pin::new(Selection::Side(side.into()))))
}

#[test]
fn flat_panels_inflate_to_the_designed_sections() {
    let sail = Sail::new(4.0, 2.0).head(0.6).panels(8).edge(0.1);
    let sail = sail.section(0.0, 0.0, 0.5, 0.0).section(0.5, 0.12, 0.4, 0.1).section(1.0, 0.0, 0.5, 0.2);
    let state = settle(held(&sail).pressure(10.0), NO_GRAVITY);
    let section = state.cloths().next().unwrap().section(0.5, Vec3::zeros()).unwrap();
    assert_relative_eq!([section.chord, section.twist][..], [1.3, 0.1][..], max_relative = 0.01);
    assert_relative_eq!(section.camber, 0.12, max_relative = 0.03);
}

#[test]
fn a_sail_flies_fuller_for_the_camber_that_is_cut_into_it() {
    let [full, flat] = ["12 %", "0"].map(|camber| {
        let overrides = [&format!("cloth.sail.sections.1.camber={camber}"), "cloth.sail.edge=0.2"];
        let state = Scene::load(example("sail"), &overrides).unwrap().simulation().run().unwrap().clone();
        state.cloths().next().unwrap().section(0.5, Vec3::zeros()).unwrap().camber
    });
    assert!(full > 0.12 && full > 1.3 * flat, "{full}, {flat}");
}

#[test]
fn a_sail_has_its_edges_and_its_place() {
    let sail = Sail::new(4.0, 2.0)
        .leech(3.8)
        .rounds([0.0, 0.1, 0.2])
        .edge(0.2)
        .place([1.0, 2.0, 3.0], 0.3, 0.2)
        .mirrored(true);
    let rope =
        |corner: &str| selvedge::Member::sheet(corner, Selection::Side(corner.into()), [0.0; 3]).load(1.0);
    let state =
        start(Cloth::sail("sail", &sail, sailcloth()).unwrap().member(rope("tack")).member(rope("clew")));
    let [tack, clew] = ["tack", "clew"].map(|name| state.member(name).unwrap().path()[1]);
    let head = tack + Vec3::new(0.3_f64.sin(), 0.3_f64.cos(), 0.0) * 4.0;
    assert_relative_eq!(tack, Vec3::new(1.0, 2.0, 3.0), epsilon = 1e-9);
    assert_relative_eq!(
        [(clew - tack).norm(), (clew - head).norm()][..],
        [2.0, 3.8][..],
        max_relative = 1e-6
    );
    assert!(clew.z < 2.7 && positions(&state).iter().any(|at| (at - head).norm() < 1e-6));
    // The triangle, the head, and two thirds of each round times its edge.
    let area = 3.734 + 0.15 + (0.1 * 2.0 + 0.2 * 3.8) * 2.0 / 3.0;
    assert_relative_eq!(state.cloths().next().unwrap().mass(), 0.22 * area, max_relative = 0.01);
}

#[test]
fn the_panels_are_written_for_a_cutter() {
    let workspace = Workspace::new();
    workspace.write(
        "sail.toml",
        "[[cloth]]\nfabric = \"sailcloth\"\nsail = { luff = 4, foot = 2, head = 1, panels = 2 }",
    );
    workspace.selvedge("check sail.toml --dxf cut.dxf --svg cut.svg --set gravity=[0,0,0]", 0);
    let pattern = SewingPattern::load(workspace.path("cut.dxf"), None, None).unwrap();
    for (name, area) in [("1", 3.5), ("2", 2.5)] {
        let cloth = Cloth::sewn("read", [pattern.panel(name, name, 0.3, false).unwrap()], sailcloth());
        assert_relative_eq!(start(cloth).cloths().next().unwrap().mass(), 0.22 * area, max_relative = 1e-5);
    }
    workspace.selvedge("check sail.toml --dxf cut.dxf --set gravity=[0,0,0]", 0);
    workspace.write("theirs.dxf", "0\nSECTION\n");
    assert!(workspace.refusal("check sail.toml --dxf theirs.dxf").contains("another program"));
    assert_eq!(workspace.read("theirs.dxf"), "0\nSECTION\n");
}

#[test]
fn the_bundled_sail_is_reported_with_its_error_and_its_members() {
    let workspace = Workspace::with_example("sail");
    let probes = "probe=[{air=\"side_force\"},{member=\"leech\\u0020line\",name=\"line\"},{stress=\"peak\"},{displacement=\"peak\"}]";
    let run = format!(
        "run scene.toml --out out --set cloth.sail.angle=7deg --set {probes} --set output.exports=[\"vtu\"]"
    );
    workspace.selvedge(&run, 0);
    let (summary, members) = (workspace.summary(), workspace.read("out/members.csv"));
    let number = |pointer: &str| summary.pointer(pointer).and_then(serde_json::Value::as_f64).unwrap();
    let side = number("/aerodynamics/side_force");
    // Lifting-line theory gives a coefficient of about 1.3 for this camber, incidence and aspect ratio.
    assert_relative_eq!(number("/aerodynamics/lift"), 1.3 * 22.05 * 6.27, max_relative = 0.15);
    assert_relative_eq!(number("/reaction/2"), -side, max_relative = 1e-4);
    assert!((1e-4..0.03).contains(&(number("/aerodynamics/side_force_error") / side)));
    for (probe, other) in [
        ("side_force", "/aerodynamics/side_force"),
        ("line", "/members/0/force"),
        ("stress", "/cloths/0/peak_stress"),
        ("displacement", "/cloths/0/peak_displacement"),
    ] {
        assert!(number(other) > 0.0 && number(&format!("/probes/{probe}")) == number(other), "{probe}");
    }
    assert!(members.starts_with("step,time,member,force,least_tension,length,sag,moment\n0,0.0,leech line,"));
    assert!(workspace.read("out/main_vertices.csv").contains(",n_major,n_minor,major_x,"));
    assert!(
        workspace.read("out/main.vtu").contains("major_direction")
            && workspace.read("out/members.svg").contains("leech line")
    );
    workspace.selvedge(&format!("{run} --resume"), 0);
    assert_eq!(workspace.read("out/members.csv"), members);
    assert_eq!(workspace.summary()["aerodynamics"], summary["aerodynamics"]);
}

#[test]
fn easing_the_sheet_adds_twist() {
    let text = std::fs::read_to_string(example("sloop")).unwrap();
    let main = text[..text.rfind("[[cloth]]").unwrap()].replace("roach =", "edge = 0.2\nroach =");
    let [hard, eased] = ["600 N", "300 N"].map(|load| {
        let state = scene_of(&main.replace("450 N", load)).simulation().run().unwrap().clone();
        let sail = state.cloths().next().unwrap();
        let [low, high] = [0.05, 0.75].map(|height| sail.section(height, Vec3::zeros()).unwrap().twist);
        (high - low, state.aerodynamics().unwrap().side_force)
    });
    assert!(eased.0 > hard.0 + 0.03 && eased.1 < hard.1, "{eased:?}, {hard:?}");
}

#[test]
fn a_sail_that_runs_before_the_wind_has_an_equilibrium_by_default() {
    let scene = Scene::load(example("sail"), &["cloth.tape=[]", "wind.velocity=[0.5, 0, 6]"]).unwrap();
    let solution = scene.solve(&RunOptions::default(), |_| ());
    assert!(solution.failure().is_none() && solution.warnings().is_empty());
}

#[test]
fn a_sail_with_a_slack_leech_is_said_to_flog() {
    let overrides =
        ["cloth.tape=[]", "cloth.fabric=sailcloth", "cloth.sail.edge=0.2", "cloth.wrinkling=false"];
    let solution = Scene::load(example("sail"), &overrides).unwrap().solve(&RunOptions::default(), |_| ());
    let error = solution.failure().unwrap();
    assert!(error.cause() == Cause::Flutters && error.to_string().contains("leech"), "{error}");
}

#[test]
fn impossible_designs_are_refused_at_their_key() {
    for (design, words) in [
        ("leech = 7", "no triangle"),
        ("sections = [{ height = 0.5, camber = 12 }]", "out of range"),
        ("sections = [{ height = 0.5, camber = 0.1 }, { height = 0.5, camber = 0.2 }]", "one height"),
        ("battens = [1.2]", "not between"),
        ("roach = -1", "cannot be cut"),
        ("angle = 10", "with their unit"),
    ] {
        let text = format!("[[cloth]]\nfabric = \"sailcloth\"\nsail = {{ luff = 4, foot = 2, {design} }}");
        let error = scene_refusal(&text);
        assert!(error.contains(words) && error.contains("sail"), "{error}");
    }
}

#[test]
fn a_section_that_the_cloth_falls_below_keeps_its_column() {
    let workspace = Workspace::with_scene(
        "solve = { dt = 0.1, duration = 0.5, integrator = 'newmark' }\n\
         probe = [{ name = 'depth', camber = 0.5 }, { name = 'corner', vertex = 0, axes = 'y' }]\n\
         cloth = [{ fabric = 'sailcloth', mesh = { rectangle = [0.2, 0.2], cells = [3, 3], axes = [[1, 0, 0], [0, 1, 0]] } }]",
    );
    for command in ["run", "run --resume"] {
        workspace.selvedge(&format!("{command} scene.toml --out out"), 0);
        let probes = &workspace.summary()["probes"];
        assert!(probes["depth"].is_null());
        assert_relative_eq!(probes["corner_y"].as_f64().unwrap(), -9.81 / 8.0, max_relative = 1e-3);
    }
    workspace.selvedge("study time scene.toml --out time", 0);
    workspace.selvedge("study sweep scene.toml --out sweep --vary solve.dt=0.1,0.05", 0);
}
