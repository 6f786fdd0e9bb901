//! A solve's status is true, and an error names its real cause.

use selvedge::{Cause, Simulation, SolveError};

use crate::common::*;
use crate::workspace::Workspace;

fn solved(text: &str) -> Simulation {
    let mut simulation = scene_of(text).simulation();
    simulation.run().unwrap();
    simulation
}

fn failure(text: &str) -> SolveError {
    scene_of(text).simulation().run().map(drop).unwrap_err()
}

const BANNER: &str = r#"[[cloth]]
mesh = { rectangle = [0.8, 0.6], cells = [4, 3], axes = [[1, 0, 0], [0, -1, 0]] }
fabric = "sailcloth"
"#;

#[test]
fn a_pin_moves_in_wind_and_under_pressure() {
    let pins = "pin = [{ vertices = [0] }, { vertices = [4], move = [-0.15, 0, 0] }]\n";
    for air in ["pressure = 0.01", "[wind]\nvelocity = [0.02, 0, 0.05]"] {
        let end = positions(solved(&[BANNER, pins, air].concat()).state());
        assert!((end[4] - Vec3::x() * 0.65).norm() < 1e-12, "{air}");
    }
}

#[test]
fn flutter_is_named_within_a_few_hundred_iterations() {
    let error = failure(
        "wind = { velocity = [0, 0, 1.2] }
        cloth = [{ mesh = { rectangle = [1.1, 0.9], cells = [8, 7] }, fabric = 'shirting', pin = [{ vertices = [0, 8] }] }]",
    );
    assert!(error.cause() == Cause::Flutters && error.trace().len() <= 500, "{error}");
    assert!(["mode = \"dynamic\"", "to and fro"].iter().all(|words| error.to_string().contains(words)));
}

#[test]
fn a_trap_is_named_with_its_place() {
    let error = failure(
        "solve = { mode = 'dynamic', dt = 0.05, duration = 0.5 }
        cloth = [{ mesh = { rectangle = [0.1, 0.1], edge = 0.025, origin = [1, 0.001, 2] }, fabric = 'shirting' }]
        [[obstacle]]
        name = 'bench'
        plane = { point = [0, 0, 0], normal = [0, 1, 0] }
        [[obstacle]]
        name = 'lamp'
        sphere = { center = [1, 1, 2], radius = 0.1 }
        [[obstacle]]
        name = 'stamp'
        sphere = { center = [1.055, 0.03, 2.055], radius = 0.02 }
        keyframes = [{ time = 0 }, { time = 0.5, move = [0, -0.02, 0] }]",
    );
    let said = error.to_string();
    assert!(error.cause() == Cause::Trapped && !said.contains("lamp"), "{said}");
    assert!(["\"bench\"", "\"stamp\"", "at [1.0"].iter().all(|words| said.contains(words)), "{said}");
}

#[test]
fn a_part_that_hangs_free_for_a_split_seam_is_told_to_weld() {
    let workspace = Workspace::new();
    let halves = |gap: f64| {
        let corners = [0.0, 0.1, 0.1 + gap, 0.2].map(|z| format!("v 0 0 {z}\nv 0.1 0 {z}\n"));
        corners.concat() + "f 1 2 4 3\nf 5 6 8 7"
    };
    workspace.write(
        "scene.toml",
        "[[cloth]]\nmesh = 'a.obj'\nfabric = 'sailcloth'\npin = [{ vertices = [0, 1] }]",
    );
    workspace.write("a.obj", &halves(0.01));
    assert!(!workspace.refusal("run scene.toml --out out").contains("weld"));
    workspace.write("a.obj", &halves(0.0));
    assert!(workspace.refusal("run scene.toml --out out").contains("weld = true"));
    workspace.selvedge("run scene.toml --out out --set cloth.weld=true", 0);
}

#[test]
fn a_frictionless_stack_keeps_its_centre_of_mass() {
    let card = |index: u32| {
        format!(
            "[[cloth]]\nname = 'card{index}'\nfriction = 0\nfabric = {{ card = 'shirting', density = 0.{} }}
            mesh = {{ rectangle = [0.05, 0.07], edge = 0.014, seed = {index}, origin = [0, {}, 0] }}\n",
            index + 1,
            4e-4 * f64::from(index + 1)
        )
    };
    let floor = "[[obstacle]]\nplane = { point = [0, 0, 0], normal = [0, 1, 0] }\nfriction = 0\n";
    let workspace = Workspace::with_scene(&([0, 1, 2].map(card).concat() + floor));
    workspace.selvedge("run scene.toml --out out", 0);
    let probes = workspace.summary()["probes"].clone();
    for (axis, middle) in [("x", 0.025), ("z", 0.035)] {
        let centre = probes[format!("center_{axis}")].as_f64().unwrap_or_else(|| panic!("{probes}"));
        assert!((centre - middle).abs() < 1e-6, "{probes}");
    }
}

#[test]
fn an_idle_limit_costs_few_iterations() {
    let [free, limited] = ["", ", limit = 1.02"].map(|limit| {
        solved(&format!(
            "[[cloth]]\nmesh = {{ rectangle = [0.25, 0.08], edge = 0.012 }}\nfabric = {{ card = 'shirting'{limit} }}
            pin = [{{ line = [[0, 0, 0], [0, 0, 1]], clamp = true }}]"
        ))
    });
    assert!(limited.trace().len() <= free.trace().len() + 3);
    assert!(farthest_apart(&positions(free.state()), &positions(limited.state())) < 1e-6);
}

#[test]
fn the_checks_tell_where_a_law_is_out_of_its_range() {
    let workspace = Workspace::new();
    let report = |text: &str| {
        workspace.write("scene.toml", text);
        workspace.selvedge("run scene.toml --out out", 0);
        let page = workspace.read("out/report.html");
        ["is no model of lift", "too low", "far outside the range", "in compression"]
            .map(|words| page.contains(words))
    };
    let strip = |stretch: f64, more: &str| {
        format!(
            "gravity = [0, 0, 0]\n[[cloth]]\nmesh = {{ rectangle = [1, 1], cells = [3, 3] }}
            fabric = {{ density = 0.1, thickness = 3e-4, stretch = 1e4, shear = 500, bending = 0 }}
            pin = [{{ vertices = [0, 4, 8, 12] }}, {{ vertices = [3, 7, 11, 15], move = [{stretch}, 0, 0] }}{more}"
        )
    };
    assert_eq!(report(&strip(0.01, "]")), [false; 4]);
    assert_eq!(report(&strip(0.5, "]")), [false, false, true, false]);
    assert_eq!(
        report(&strip(-0.01, ", { box = [[-1, -1, -1], [2, 1, 2]], axes = 'y' }]")),
        [false, false, false, true]
    );
    assert_eq!(report(&strip(0.01, "]\n[wind]\nvelocity = [0, 3, 0]")), [true, false, false, false]);
    assert_eq!(report(&strip(0.01, "]\n[wind]\nvelocity = [3, 1, 0]")), [true, true, false, false]);
}

#[test]
fn a_start_that_intersects_is_refused_with_its_depth() {
    let sheet = "cloth = [{ mesh = { rectangle = [0.4, 0.4], cells = [8, 8] }, fabric = 'shirting', untangle = false }]\n[[obstacle]]\n";
    for form in [
        "sphere = { center = [0.2, -0.093, 0.2], radius = 0.1 }",
        "plane = { point = [0, 0.007, 0], normal = [0, 1, 0] }",
        "box = [[0.11, -1, 0.11], [0.29, 0.007, 0.29]]",
        "mesh = { revolve = [[0, -1], [0.09, -1], [0.09, 0.007], [0, 0.007]], edge = 0.05, origin = [0.2, 0, 0.2] }",
    ] {
        let said = scene_refusal(&[sheet, form].concat());
        assert!(said.contains("depth is 7.000 mm"), "{said}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_scene_that_does_not_fit_in_memory_is_sized_and_refused_without_being_built() {
    let workspace = Workspace::new();
    let within_a_gigabyte = |arguments: &str| {
        let line = format!("ulimit -v 1000000; \"$0\" {arguments}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &line, env!("CARGO_BIN_EXE_selvedge")]).current_dir(workspace.folder());
        let output = shell.env("RAYON_NUM_THREADS", "1").output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    for mesh in ["rectangle = [2, 1], cells = [1200, 900]", "disc = { radius = 1 }, edge = 0.002"] {
        let cloth =
            format!("[[cloth]]\nmesh = {{ {mesh} }}\nfabric = 'shirting'\npin = [{{ vertices = [0] }}]");
        workspace.write("scene.toml", &cloth);
        let (status, said) = within_a_gigabyte("check scene.toml");
        assert!(status == Some(0) && said.contains("a run would be refused"), "{said}");
        let (status, said) = within_a_gigabyte("run scene.toml --out out --threads 1");
        assert!(status == Some(2) && said.contains("GB of memory"), "{said}");
    }
}

#[test]
fn a_flat_curtain_that_is_gathered_in_its_plane_does_not_creep_toward_the_saddle() {
    let simulation = solved(
        "[[cloth]]
        mesh = { rectangle = [0.9, 0.5], edge = 0.07, axes = [[1, 0, 0], [0, -1, 0]] }
        fabric = { density = 0.2, thickness = 5e-4, stretch = 5e4, shear = 90, bending = 5e-7 }
        pin = [{ nearest = [0, 0, 0] }, { nearest = [0.9, 0, 0], move = [-0.15, 0, 0] }]",
    );
    let depth = positions(simulation.state()).iter().map(|at| at.z.abs()).fold(0.0, f64::max);
    assert!(depth > 0.01 && simulation.trace().len() < 400, "{depth} m after {}", simulation.trace().len());
}

/// The pins of this sheet in wind move together, and its yarns stay far from their limit.
#[test]
fn a_gathering_is_not_blocked_by_its_own_linear_response() {
    let scene = scene_of(&crate::cases::statics::scene(31).toml);
    let cause = scene.simulation().run().err().map(|error| error.cause());
    assert!(matches!(cause, None | Some(selvedge::Cause::Flutters)), "{cause:?}");
}
