//! Integrators, the energy ledger, wind and pressure.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::Integrator::{BackwardEuler, Bdf2, Newmark};
use selvedge::{
    Cloth, Drag, Fabric, Force, Handle, Mesh, Model, Obstacle, Pin, Scene, Settings, Shape, Spring, State,
    Wind,
};

use crate::cases::contact::shirting;
use crate::common::*;

/// Masses of 20 g at `points`, joined by springs of 200 N/m.
fn lattice(points: Vec<Vec3>, links: impl Iterator<Item = [usize; 2]>, stiffening: f64) -> Cloth {
    let all = vertices(0..points.len());
    let cloth = Cloth::new("lattice", Mesh::new(points, Vec::new()).unwrap(), sailcloth())
        .mass(all, 0.02)
        .self_contact(false);
    links.fold(cloth, |cloth, ends| cloth.spring(Spring::new(ends, 200.0).stiffening(stiffening)))
}

/// `x = (v/ω) exp(−ζ t) sin ω t`. The duration is no multiple of the step, so the last one is shorter.
#[test]
fn the_orders_on_a_damped_oscillator_are_one_two_and_two() {
    let (decay, time) = (5.0, 0.100_03);
    let frequency = f64::sqrt(200.0 / 0.02 - decay * decay);
    let exact = 0.1 + 0.5 / frequency * (-decay * time).exp() * (frequency * time).sin();
    for (integrator, order) in [(BackwardEuler, 1.0), (Bdf2, 2.0), (Newmark, 2.0)] {
        let [coarse, fine] = [2e-4, 1e-4].map(|dt| {
            let bob = lattice(vec![Vec3::zeros(), Vec3::x() * 0.1], [[0, 1]].into_iter(), 0.0).pin(pin([0]));
            let bob = bob.drag(Drag::Rate(2.0 * decay)).velocity(vertices([1]), Vec3::x() * 0.5);
            positions(
                &solve_traced(
                    bob,
                    NO_GRAVITY,
                    Settings::dynamic(dt, time).integrator(integrator).tolerance(1e-10),
                )
                .0,
            )[1]
            .x - exact
        });
        assert_abs_diff_eq!((coarse / fine).log2(), order, epsilon = 0.1);
    }
}

#[test]
fn second_order_methods_fall_as_galileo_says() {
    for (integrator, tolerance) in [(Newmark, 1e-9), (Bdf2, 2e-4)] {
        let end = solve_traced(
            swatch("sheet", 0.0),
            Model::GRAVITY,
            Settings::dynamic(0.01, 1.0).integrator(integrator),
        )
        .0;
        assert_relative_eq!(sag(&end), 9.81 / 2.0, max_relative = tolerance);
    }
}

#[test]
fn the_stiffening_lattice_keeps_its_energy_under_newmark() {
    let points =
        (0..144).map(|node| Vec3::new((node % 12) as f64, -((node / 12) as f64), 0.0) * 0.1).collect();
    let links = (0..144)
        .flat_map(|node| {
            [(node % 12 < 11).then_some([node, node + 1]), (node < 132).then_some([node, node + 12])]
        })
        .flatten();
    let sheet = lattice(points, links, 10.0).pin(pin(0..12));
    let states =
        each_state(vec![sheet], vec![], Model::GRAVITY, Settings::dynamic(1e-3, 5.0).integrator(Newmark));
    let largest = |of: fn(&State) -> f64| states.iter().map(of).fold(0.0, f64::max);
    assert!(
        largest(|state| entry(state, "numerical_loss").abs())
            < 1e-3 * largest(|state| state.energies().kinetic())
    );
    // The weight's potential at the start is that of 132 nodes, at a mean depth of 0.6 m.
    let drift = largest(|state| (state.energies().total() + 132.0 * 0.02 * 9.81 * 0.6).abs());
    assert!(drift < 1e-3 * largest(|state| state.energies().kinetic()));
}

#[test]
fn a_pulse_runs_along_a_chain_at_the_lattices_speed() {
    let chain = lattice(
        (0..24).map(|node| Vec3::x() * 0.1 * node as f64).collect(),
        (0..23).map(|node| [node, node + 1]),
        0.0,
    );
    let states = each_state(
        vec![chain.velocity(vertices([0]), Vec3::x() * 0.1)],
        vec![],
        NO_GRAVITY,
        Settings::dynamic(5e-4, 0.3).integrator(Newmark),
    );
    let speeds: Vec<_> =
        states.iter().map(|state| state.cloths().next().unwrap().velocities()[23].x).collect();
    let peak = speeds.windows(2).find(|pair| pair[0] > 1e-3 && pair[1] < pair[0]).unwrap()[0];
    let arrival = states[speeds.iter().position(|&speed| speed >= peak / 2.0).unwrap()].time();
    assert_relative_eq!(2.3 / arrival, 0.1 * f64::sqrt(200.0 / 0.02), max_relative = 0.05);
}

/// A soft flag that is blown, pressed, pulled, dragged and moved by its pins.
fn busy_flag(fabric: Fabric) -> Cloth {
    let pull = Force::keyframed(vertices([2]), vec![(0.0, Vec3::zeros()), (0.2, up(2e-3))]);
    let cloth =
        Cloth::new("flag", square(0.1, 4, up(0.0)), fabric).force(pull).drag(Drag::Rate(2.0)).pressure(0.3);
    cloth
        .wind(Wind::new(Vec3::new(2.0, 0.5, 0.0)).gusts(0.5, 0.3, 1))
        .pin(Pin::new(at_x(-0.05)).displacement(up(0.01)))
}

#[test]
fn the_ledger_balances_with_every_entry_at_work() {
    let still = Vec3::zeros();
    let belt = Obstacle::plane(up(-0.02), Vec3::y()).keyframe(0.0, still, still).keyframe(
        1.0,
        Vec3::new(0.0, 0.02, 0.1),
        still,
    );
    for integrator in [BackwardEuler, Bdf2, Newmark] {
        let hand = Handle::new("hand", vertices([1])).grab(0.0123).keyframe(0.1, up(-0.01)).release(0.1517);
        let flag = busy_flag(shirting(3e-4).bending_friction([1e-4; 2])).damping(1e-3).handle(hand);
        let settings = Settings::dynamic(0.005, 0.2).integrator(integrator).tolerance(1e-10);
        let states = each_state(vec![flag], vec![belt.clone()], Model::GRAVITY, settings);
        for (name, value) in states[39].energies().ledger() {
            assert!(
                ["imbalance", "tear_loss", "transfer_loss"].contains(&name) || value.abs() > 1e-9,
                "{integrator:?}: {name} is {value}"
            );
        }
        let worst = states.iter().map(|state| entry(state, "imbalance").abs()).fold(0.0, f64::max);
        let largest = states[39].energies().ledger().map(|entry| entry.1.abs()).fold(0.0, f64::max);
        assert!(worst < 1e-8 * largest, "{integrator:?}: {worst} of {largest}");
    }
}

#[test]
fn the_numerical_loss_of_the_second_order_methods_is_of_second_order() {
    for integrator in [Bdf2, Newmark] {
        let [coarse, fine] = [4e-4, 2e-4].map(|dt| {
            let flag = busy_flag(Fabric::woven(0.135, 3e-4, [2.0; 2], 1.0, [1e-5; 2]));
            let states = each_state(
                vec![flag],
                vec![],
                Model::GRAVITY,
                Settings::dynamic(dt, 0.1).integrator(integrator),
            );
            states.iter().map(|state| entry(state, "numerical_loss").abs()).fold(0.0, f64::max)
        });
        assert!((coarse / fine).log2() > 1.8, "{integrator:?}: {coarse}, {fine}");
    }
}

#[test]
fn a_level_sheet_falls_at_its_terminal_speed() {
    // Nothing rights a sheet that tilts, so its mesh must be symmetric.
    let mesh = Shape::cells([0.1; 2], [3; 2]).mesh().unwrap();
    let sheet = Cloth::new("sheet", mesh, sailcloth()).wind(Wind::new(Vec3::zeros()));
    let end = solve_traced(sheet, Model::GRAVITY, euler(0.02, 1.5)).0;
    assert_relative_eq!(
        end.cloths().next().unwrap().velocities()[0].y,
        -f64::sqrt(2.0 * 0.22 * 9.81 / (1.225 * 1.2)),
        max_relative = 1e-4
    );
}

/// The wind's normal force `½ ρ A U² Cₙ cos θ` holds up the weight's part `m g sin θ`.
#[test]
fn a_hinged_board_leans_in_the_wind_as_statics_says() {
    let mesh = Shape::cells([0.1; 2], [3; 2]).place(Vec3::zeros(), [Vec3::z(), -Vec3::y()]).mesh().unwrap();
    let board = Cloth::new("board", mesh, Fabric::isotropic(0.5, 2e-3, 1e9, 0.3)).pin(pin(0..4));
    let end = settle(board.wind(Wind::new(Vec3::x() * 3.0).coefficients([1.2, 0.0])), Model::GRAVITY);
    assert_relative_eq!(
        -positions(&end)[15].x / positions(&end)[15].y,
        0.5 * 1.225 * 9.0 * 1.2 / (0.5 * 9.81),
        max_relative = 1e-3
    );
    assert_eq!(end.is_stable(), Some(true));
}

#[test]
fn a_pressurised_round_membrane_rises_as_hencky_says() {
    for (poisson, factor) in [(0.0, 0.7183), (0.3, 0.6534)] {
        let mesh =
            Shape::disc(0.1, 0.008).guide(selvedge::Curve::line(vec![[0.0; 2]]), 0.008).mesh().unwrap();
        let drum = Cloth::new("drum", mesh.clone(), Fabric::isotropic(0.01, 1e-5, 1e9, poisson))
            .pin(pin(rim(&mesh, 0.1)))
            .pressure(20.0);
        assert_relative_eq!(
            sag(&settle(drum, NO_GRAVITY)),
            factor * 0.1 * f64::cbrt(20.0 * 0.1 / 1e4),
            max_relative = 0.01
        );
    }
}

#[test]
fn a_damped_sheet_falls_at_g_and_keeps_its_spin() {
    let mesh = square(0.1, 3, up(0.0));
    let spin = mapped(&mesh, |at| Vec3::y().cross(&at) * 5.0);
    let sheet = Cloth::new("sheet", mesh, sailcloth()).damping(0.01).start_velocities(spin);
    let states =
        each_state(vec![sheet], vec![], Model::GRAVITY, Settings::dynamic(0.002, 0.2).integrator(Bdf2));
    let end = states[99].cloths().next().unwrap();
    for (at, velocity) in end.positions().iter().zip(end.velocities()) {
        assert_relative_eq!(velocity, Vec3::y().cross(at) * 5.0 - up(9.81 * 0.2), epsilon = 1e-4);
    }
}

/// A damper of `c = 2 m ζ` along the spring acts as that drag would.
#[test]
fn a_springs_damper_gives_the_decay_of_the_closed_form_within_the_step_error() {
    let frequency = f64::sqrt(200.0 / 0.02 - 25.0);
    let exact = 0.1 + 0.5 / frequency * (-0.5_f64).exp() * (frequency * 0.1).sin();
    for (integrator, is_cable) in [(Bdf2, false), (Newmark, false), (Bdf2, true)] {
        // A steady pull keeps a cable taut.
        let bob = lattice(vec![Vec3::zeros(), Vec3::x() * 0.1], [].into_iter(), 0.0)
            .spring(Spring::new([0, 1], 200.0).damping(0.2).length(0.09).cable(is_cable))
            .force(Force::steady(vertices([1]), Vec3::x() * 2.0));
        let bob = bob.pin(pin([0])).velocity(vertices([1]), Vec3::x() * 0.5);
        let (end, trace) = solve_traced(
            bob,
            NO_GRAVITY,
            Settings::dynamic(0.05, 0.1).integrator(integrator).step_error(1e-8),
        );
        assert!((100..3000).contains(&trace.len()), "{}", trace.len());
        assert_abs_diff_eq!(positions(&end)[1].x, exact, epsilon = 2e-8 * trace.len() as f64);
    }
}

#[test]
fn a_run_that_starts_from_a_result_goes_on_as_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let run = |name: &str, more: &[&str]| {
        let common = [
            "solve.integrator=backward-euler",
            "solve.dt=5ms",
            "solve.tolerance=1e-9",
            "cloth.mesh.edge=10mm",
        ];
        let scene = Scene::load(example("cantilever"), &[&common, more].concat()).unwrap();
        positions(scene.run(folder.path().join(name), |_| ()).unwrap().state())
    };
    let (half, start) = (
        run("half", &["solve.duration=0.05"]),
        format!("cloth.start={}", folder.path().join("half").display()),
    );
    let whole = run("whole", &["solve.duration=0.1"]);
    assert!(farthest_apart(&half, &whole) > 0.01);
    assert!(farthest_apart(&run("rest", &["solve.duration=0.05", &start]), &whole) < 1e-8);
}

#[test]
fn pressures_by_face_and_line_loads_reach_the_supports() {
    let text = "gravity = [0, 0, 0]\n[[cloth]]\nmesh = { rectangle = [2, 1], cells = [1, 1] }\nfabric = \"sailcloth\"\npressure = \"p.csv\"\n\
        pin = [{ vertices = [0, 1, 2, 3] }]\nline_load = [{ vertices = [0, 1], force = [\"3 N/m\", 0, 0] }]";
    let state = scene_with(text, &[("p.csv", "face;pressure (kPa)\n2;0.005\n1;0.002")])
        .unwrap()
        .simulation()
        .run()
        .unwrap()
        .clone();
    assert_relative_eq!(state.reaction(), Vec3::new(-6.0, 7.0, 0.0), epsilon = 1e-12);
    // Vertex 1 is only in the first face, which has an area of one.
    assert_relative_eq!(
        state.cloths().next().unwrap().reactions()[1],
        Vec3::new(-3.0, 2.0 / 3.0, 0.0),
        epsilon = 1e-12
    );
    assert!(
        scene_with(text, &[("p.csv", "pressure\n1")])
            .unwrap_err()
            .to_string()
            .contains("1 pressures for 2 faces")
    );
}

/// After a step of 2 N at `t₀`, `x = (F/k)(1 − cos ω (t − t₀))`.
#[test]
fn a_jump_of_a_force_keeps_the_second_order_and_the_balance() {
    for (integrator, jump) in [(Bdf2, 0.02), (Newmark, 0.02), (Newmark, 0.020_07)] {
        let [coarse, fine] = [4e-4, 2e-4].map(|dt| {
            let push = Force::keyframed(vertices([1]), vec![(jump, Vec3::zeros()), (jump, Vec3::x() * 2.0)]);
            let bob = lattice(vec![Vec3::zeros(), Vec3::x() * 0.1], [[0, 1]].into_iter(), 0.0)
                .pin(pin([0]))
                .force(push);
            let end = solve_traced(
                bob,
                NO_GRAVITY,
                Settings::dynamic(dt, 0.1).integrator(integrator).tolerance(1e-10),
            )
            .0;
            assert_abs_diff_eq!(entry(&end, "imbalance"), 0.0, epsilon = 1e-11);
            positions(&end)[1].x - 0.1 - 0.01 * (1.0 - f64::cos(100.0 * (0.1 - jump)))
        });
        assert_abs_diff_eq!((coarse / fine).log2(), 2.0, epsilon = 0.15);
    }
}
