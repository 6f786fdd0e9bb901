//! Motions whose steps the engine chooses, impacts, and steps that would make energy.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::Integrator::{BackwardEuler, Bdf2, Newmark};
use selvedge::{Cloth, Fabric, Force, Handle, Mesh, Model, Obstacle, Pin, Settings, Shape, Spring};

use crate::common::*;
use crate::workspace::Workspace;

/// A mass of 0.5 kg on a spring, which vibrates at 20 rad/s.
fn unpinned_bob() -> Cloth {
    let mesh = Mesh::new(vec![Vec3::zeros(), -Vec3::y()], Vec::new()).unwrap();
    Cloth::new("bob", mesh, sailcloth()).mass(vertices([1]), 0.5).spring(Spring::new([0, 1], 200.0))
}

fn bob() -> Cloth {
    unpinned_bob().pin(pin([0]))
}

/// `y = −(g/ω²)(1 − cos ω t)`, over three periods.
#[test]
fn a_vibration_keeps_its_phase_and_its_energy_however_far_apart_its_rows_are() {
    let sag = 9.81 / 400.0;
    for dt in [0.01, 0.13, 1.0] {
        let states = each_state(vec![bob()], vec![], Model::GRAVITY, Settings::dynamic(dt, 1.0));
        for state in &states {
            let exact = -1.0 - sag * (1.0 - f64::cos(20.0 * state.time()));
            assert_abs_diff_eq!(positions(state)[1].y, exact, epsilon = 0.005 * 20.0 * sag);
        }
        let (lost, whole) = (entry(&states[states.len() - 1], "numerical_loss"), 100.0 * sag * sag);
        assert!(lost.abs() < 0.03 * whole, "{dt}: {lost} of {whole}");
    }
}

/// It lands at `v = √(2 g h)`, slides on at `u − μ v`, and loses `m v²/2` in the impact besides what friction takes.
#[test]
fn a_thrown_sheet_lands_dead_and_slides_as_far_as_coulomb_says() {
    let (height, speed, friction) = (0.2, 2.0, 0.4);
    let falling = f64::sqrt(2.0 * 9.81 * height);
    let way = speed * falling / 9.81 + (speed - friction * falling).powi(2) / (2.0 * friction * 9.81);
    let every = [0.001, 0.007, 0.02].map(|dt| Settings::dynamic(dt, 0.7));
    let stated = [Bdf2, Newmark].map(|method| Settings::dynamic(0.004, 0.7).integrator(method));
    for settings in every.into_iter().chain(stated).chain([Settings::dynamic(0.01, 0.7).step_error(1e-7)]) {
        let sheet = Cloth::new("sheet", square(0.05, 1, up(height)), sailcloth())
            .velocity(vertices(0..4), Vec3::x() * speed);
        let floor = Obstacle::plane(Vec3::zeros(), Vec3::y()).friction(friction);
        let states = each_state(vec![sheet], vec![floor], Model::GRAVITY, settings.clone());
        let end = &states[states.len() - 1];
        assert_relative_eq!(center(end).x, way, max_relative = 0.01);
        assert!(
            states.iter().filter(|state| state.time() > 0.22).all(|state| center(state).y < 1e-3),
            "{settings}"
        );
        let weight = 0.22 * 0.0025 * 9.81;
        assert!(entry(end, "impact_loss") > 0.95 * weight * height, "{settings}");
        assert!(entry(end, "numerical_loss").abs() < 0.05 * weight * height, "{settings}");
    }
}

/// Newmark's method alone would ring on so stiff a strip, and gain without bound.
#[test]
fn no_integrator_makes_energy() {
    let strip = Cloth::new(
        "strip",
        Shape::cells([0.2, 0.1], [4, 2]).mesh().unwrap(),
        Fabric::isotropic(0.2, 5e-4, 1e6, 0.3),
    );
    let (strip, fall) = (strip.pin(Pin::new(at_x(0.0))).self_contact(false), 0.2 * 0.02 * 9.81 * 0.1);
    let motion = Settings::dynamic(0.01, 1.5);
    for settings in [BackwardEuler, Bdf2, Newmark]
        .map(|method| motion.clone().integrator(method))
        .into_iter()
        .chain([motion])
    {
        let states = each_state(vec![strip.clone()], vec![], Model::GRAVITY, settings.clone());
        let most = states.iter().map(|state| state.energies().total()).fold(0.0, f64::max);
        assert!(most < 0.005 * fall, "{settings}: {most} of {fall}");
    }
}

/// A flat sheet's creases are far from their angles, so its first step is violent.
#[test]
fn pleats_that_spring_shut_make_no_energy() {
    let crease =
        |(x, angle): (f64, f64)| format!("{{ line = [[{x}, 0, 0], [{x}, 0, 0.194]], angle = {angle} }}");
    let text = format!(
        "solve = {{ dt = 0.02, duration = 0.02, integrator = 'newmark' }}\n[[cloth]]\nmesh.rectangle = [0.272, 0.194]\n\
         fabric = {{ density = 0.069, thickness = 2e-4, stretch = [1680, 746.7], shear = 72.7, bending = [2.3515e-5, 7.9176e-6] }}\n\
         pin = [{{ line = [[0, 0, 0], [0.272, 0, 0]] }}]\ncrease = [{}]",
        [(0.136, 1.92), (0.1768, -1.92), (0.2176, 1.92)].map(crease).join(", ")
    );
    let mut simulation = scene_of(&text).simulation();
    let start = simulation.state().energies().total();
    let end = simulation.run().unwrap().energies().total();
    assert!(end < 1.003 * start, "{end} from {start}");
}

/// A sheet that hangs by two corners snaps taut at the bottom of its swing.
#[test]
fn a_sheet_that_snaps_taut_ends_below_its_start() {
    let sheet =
        Cloth::new("sheet", square(0.3, 6, Vec3::zeros()), sailcloth()).pin(pin([0, 6])).self_contact(false);
    for method in [Bdf2, Newmark] {
        let end =
            solve_traced(sheet.clone(), Model::GRAVITY, Settings::dynamic(0.02, 1.0).integrator(method)).0;
        assert!(end.energies().total() <= 0.0, "{method:?}");
    }
}

/// A chain's free end whips round, and so does a strip's. The pins move, to show that they keep their places.
#[test]
fn the_mesh_follows_a_whip_and_the_ledger_counts_it() {
    let text = "solve = { dt = 0.02, duration = 0.7 }\n[[cloth]]\nmesh.rectangle = [0.2, 0.05]\nself_contact = false\n\
        fabric = { density = 0.15, thickness = 3e-4, stretch = 5e3, shear = 50, bending = 1e-6 }\n\
        pin = [{ line = [[0, 0, 0], [0, 0, 0.05]], move = [0, 0, 0.007] }]";
    let mut simulation = scene_of(text).simulation();
    let (fall, first) = (0.15 * 0.01 * 9.81 * 0.1, positions(simulation.state()));
    let (mut counts, mut transferred) = (vec![simulation.state().unknowns()], 0.0);
    while simulation.step(|_| ()).unwrap() {
        let state = simulation.state();
        counts.push(state.unknowns());
        transferred = entry(state, "transfer_loss").abs().max(transferred);
        assert!(entry(state, "imbalance").abs() < 1e-3 * fall);
        assert!(state.energies().total() - entry(state, "support_work") < 0.003 * fall);
        for (now, start) in positions(state).iter().zip(&first).filter(|places| places.1.x == 0.0) {
            assert_abs_diff_eq!(*now, start + Vec3::z() * 0.01 * state.time(), epsilon = 1e-9);
        }
    }
    assert!(counts.iter().any(|&count| count > counts[0]), "{counts:?}");
    assert!(transferred > 0.0 && transferred < 0.05 * fall, "{transferred} of {fall}");
}

/// Its triangles are first stabilised for slack cloth, and then changed for stiffer ones. Its rim bears the whole pressure throughout.
#[test]
fn a_change_of_mesh_keeps_a_drum_under_its_pressure() {
    let text = "gravity = [0, 0, 0]\nsolve = { dt = 0.01, duration = 0.1, integrator = 'backward-euler' }\n[[cloth]]\nfabric = 'sailcloth'\n\
        pressure = 100\nmesh.rectangle = [0.3, 0.3]\npin = [{ line = [[0, 0, 0], [0.3, 0, 0]] }, { line = [[0, 0, 0.3], [0.3, 0, 0.3]] },\n\
        { line = [[0, 0, 0], [0, 0, 0.3]] }, { line = [[0.3, 0, 0], [0.3, 0, 0.3]] }]";
    let mut simulation = scene_of(text).simulation();
    while simulation.step(|_| ()).unwrap() {
        if simulation.state().time() > 0.045 {
            assert_relative_eq!(simulation.state().reaction().norm(), 9.0, max_relative = 0.03);
        }
    }
    let (lost, end) = (entry(simulation.state(), "transfer_loss"), simulation.state());
    assert!(lost != 0.0 && lost.abs() < 0.1 * energy(end, "membrane"), "{lost}");
}

/// Its ends come together by a third, so an elastica stands a third of its length out of the plane.
#[test]
fn a_flat_strip_that_is_pushed_together_leaves_its_plane() {
    let strip = Cloth::new("strip", Shape::cells([0.12, 0.02], [12, 2]).mesh().unwrap(), sailcloth())
        .pin(Pin::new(at_x(0.0)));
    let strip = strip.pin(Pin::new(at_x(0.12)).displacement(Vec3::x() * -0.04));
    let end = solve_traced(strip, NO_GRAVITY, Settings::dynamic(0.1, 1.0)).0;
    let height = positions(&end).iter().map(|at| at.y.abs()).fold(0.0, f64::max);
    assert_relative_eq!(height, 0.04, max_relative = 0.2);
}

/// A force that rises slowly to `F` does `F²/2k`, and the spring has it all.
#[test]
fn a_pull_does_positive_work_while_it_pulls() {
    let pull = Force::keyframed(vertices([1]), vec![(0.0, Vec3::zeros()), (10.0, up(-2.0))]);
    let states = each_state(vec![bob().force(pull)], vec![], NO_GRAVITY, Settings::dynamic(1.0, 10.0));
    assert!(states.windows(2).all(|pair| entry(&pair[1], "force_work") > entry(&pair[0], "force_work")));
    assert_relative_eq!(entry(&states[9], "force_work"), 0.01, max_relative = 0.02);
    assert_relative_eq!(states[9].energies().total(), 0.01, max_relative = 0.02);
    assert_abs_diff_eq!(entry(&states[9], "imbalance"), 0.0, epsilon = 1e-7);
}

#[test]
fn a_run_estimates_its_error_and_says_where_its_energy_went() {
    let workspace = Workspace::with_scene(
        "solve.duration = 1\nprobe = [{ name = 'bob', vertex = 1 }]\n[[cloth]]\nfabric = 'sailcloth'\n\
         mesh = { positions = [[0, 0, 0], [0, -1, 0]], triangles = [] }\npin = [{ vertices = [0] }]\n\
         mass = [{ vertices = [1], mass = 0.5 }]\nspring = [{ vertices = [0, 1], stiffness = 200 }]",
    );
    for (method, is_rival) in
        [("", false), (" --set solve.integrator=backward-euler --set solve.dt=2ms", true)]
    {
        workspace.selvedge(&format!("run scene.toml --out out{method}"), 0);
        let rows = workspace.read("out/probes.csv");
        let miss = |row: &str| {
            let row = Vec::from_iter(row.split(',').map(|cell| cell.parse::<f64>().unwrap()));
            (row[3] + 1.0 + 9.81 / 400.0 * (1.0 - f64::cos(20.0 * row[1]))).abs()
        };
        let (error, summary) = (rows.lines().skip(1).map(miss).fold(0.0, f64::max), workspace.summary());
        let ratio = summary["motion_error"].as_f64().unwrap() / error;
        assert!((1.0 / 3.0..3.0).contains(&ratio), "{method}: {ratio}");
        assert_eq!(summary["concerns"].to_string().contains("Energy"), is_rival);
        assert!(workspace.read("out/report.html").contains("had come from height (100\u{a0}%), and gone to"));
    }
    workspace.selvedge("run scene.toml --out out --set solve.motion_error=0.1mm", 0);
    assert!(workspace.summary()["motion_error"].as_f64().unwrap() < 1e-4);
    workspace.selvedge("study energy scene.toml --out study", 0);
}

/// The pluck lies between two rows, and sets the bob swinging by `2 A (1 − cos ω τ)/(ω τ)`.
#[test]
fn a_brief_move_of_a_handle_is_not_stepped_over() {
    let pluck = [(0.21, 0.0), (0.22, 0.004), (0.23, 0.0)];
    let hand = pluck
        .iter()
        .fold(Handle::new("hand", vertices([0])), |hand, &(time, height)| hand.keyframe(time, up(height)));
    let end =
        solve_traced(unpinned_bob().handle(hand), NO_GRAVITY, Settings::dynamic(0.1, 0.3).motion_error(1e-4))
            .0;
    let amplitude = 2.0 * 0.004 * (1.0 - 0.2_f64.cos()) / 0.2;
    assert_relative_eq!(end.energies().total(), 100.0 * amplitude * amplitude, max_relative = 0.1);
}
