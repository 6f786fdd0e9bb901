//! Backward Euler against its own closed forms.

use approx::assert_relative_eq;
use selvedge::{Cloth, Drag, Mesh, Model, Pin, Scene, Shape, Simulation, Spring};

use crate::common::*;

fn sheet() -> Cloth {
    Cloth::new("sheet", Shape::rectangle([0.5, 0.2], 0.1).mesh().unwrap(), sailcloth())
}

#[test]
fn free_fall_is_backward_eulers_exactly() {
    let (steps, dt) = (40.0, 0.025);
    let (state, _) = solve_traced(sheet(), Model::GRAVITY, euler(dt, steps * dt));
    let sheet = state.cloth("sheet").unwrap();
    for (position, velocity) in sheet.positions().iter().zip(sheet.velocities()) {
        assert_relative_eq!(position.y, -9.81 * dt * dt * steps * (steps + 1.0) / 2.0, max_relative = 1e-9);
        assert_relative_eq!(velocity, Model::GRAVITY * steps * dt, epsilon = 1e-8);
    }
    // Each step loses ½ m (g dt)².
    assert_relative_eq!(
        state.energies().total(),
        -steps * 0.022 * (9.81 * dt).powi(2) / 2.0,
        max_relative = 1e-6
    );
}

#[test]
fn a_long_step_of_free_fall_is_not_cut() {
    let (state, _) = solve_traced(sheet(), Model::GRAVITY, euler(10.0, 100.0));
    assert_relative_eq!(positions(&state)[0].y, -9.81 * 100.0 * 55.0, max_relative = 1e-9);
}

fn bob() -> Cloth {
    let mesh = Mesh::new(vec![Vec3::zeros(), -Vec3::y()], Vec::new()).unwrap();
    Cloth::new("bob", mesh, sailcloth()).mass(vertices([1]), 0.5)
}

#[test]
fn both_kinds_of_drag_approach_the_terminal_speed() {
    for cloth in [sheet().drag(Drag::Rate(4.0)), bob().drag(Drag::Coefficient(2.0))] {
        let (state, _) = solve_traced(cloth, Model::GRAVITY, euler(0.05, 0.5));
        let speed = -state.cloths().next().unwrap().velocities()[1].y;
        assert_relative_eq!(speed, 9.81 / 4.0 * (1.0 - 1.2_f64.powi(-10)), max_relative = 1e-6);
    }
}

#[test]
fn a_spring_follows_the_discrete_oscillator_and_its_support_feels_it() {
    let cloth = bob().spring(Spring::new([0, 1], 200.0)).pin(pin([0]));
    let (state, _) = solve_traced(cloth, Model::GRAVITY, euler(0.01, 0.3));
    // Each step multiplies the complex amplitude by 1/(1 + iωh), with ωh = 0.2.
    let remaining = 1.04_f64.powi(-15) * (30.0 * 0.2_f64.atan()).cos();
    assert_relative_eq!(state.reaction().y, 0.5 * 9.81 * (1.0 - remaining), max_relative = 1e-6);
}

#[test]
fn moving_pins_arrive_on_time_even_when_the_last_step_is_short() {
    let travel = Vec3::new(-0.1, 0.05, 0.0);
    let model = Model::new([sheet().pin(Pin::new(at_x(0.0)).displacement(travel))], Model::GRAVITY).unwrap();
    let mut simulation = Simulation::new(&model, euler(0.03, 0.1)).unwrap();
    for time in [0.03, 0.06, 0.09, 0.1] {
        assert!(simulation.step(|_| ()).unwrap());
        assert_relative_eq!(positions(simulation.state())[0], travel * time / 0.1, epsilon = 1e-15);
    }
    assert!(!simulation.step(|_| ()).unwrap());
}

#[test]
fn a_failed_step_is_retried_in_smaller_parts() {
    let model = Model::new([sheet().pin(Pin::new(at_x(0.0)))], Model::GRAVITY).unwrap();
    let mut simulation = Simulation::new(&model, euler(0.2, 0.2).max_iterations(4)).unwrap();
    assert_eq!(simulation.run().unwrap().time(), 0.2);
    assert!(simulation.trace().iter().any(|row| row.time <= 0.1));
    assert_eq!((simulation.steps_done(), simulation.warnings().len()), (1, 1));
}

#[test]
fn the_moon_flag_nears_its_limit_never_reaches_it_and_recoils() {
    let scene = Scene::load(example("moon-flag"), &[]).unwrap();
    let mut simulation = scene.simulation();
    let (mut peak, mut previous_energy) = ([0.0_f64; 2], f64::INFINITY);
    while simulation.step(|_| ()).unwrap() {
        assert!(simulation.trace().last().unwrap().relative_residual <= 1e-6);
        // Measured here from the grid's own sides: each is the warp or the weft of its triangles.
        let (state, at) = (simulation.state(), positions(simulation.state()));
        for vertex in 0..at.len() {
            for (yarn, neighbour) in
                [(vertex % 25 < 24).then_some(vertex + 1), (vertex < 350).then_some(vertex + 25)]
                    .into_iter()
                    .enumerate()
            {
                peak[yarn] =
                    peak[yarn].max(neighbour.map_or(0.0, |other| (at[other] - at[vertex]).norm() / 0.1));
            }
        }
        if state.time() > 2.0 {
            assert!(state.energies().total() < previous_energy, "energy was made at {} s", state.time());
            previous_energy = state.energies().total();
        }
    }
    assert!(peak.iter().all(|ratio| (1.53..1.55).contains(ratio)), "{peak:?}");
    // No step was retried, and the only warnings are of strains that real cloth would not reach.
    let warnings = simulation.warnings();
    assert!(
        simulation.steps_done() == 480
            && warnings.len() == 2
            && warnings[0].contains("is shortened")
            && warnings[1].contains("only assumed"),
        "{warnings:?}"
    );
    assert!(simulation.state().cloth("flag").unwrap().largest_length_ratio()[0] < 1.3);
}
