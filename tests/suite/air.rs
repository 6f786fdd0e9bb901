//! The inertia of the air, against potential flow.

use std::f64::consts::PI;

use approx::assert_relative_eq;
use selvedge::RunOptions;

use crate::common::*;

/// The mass that a stiff plate of 1 kg/m² and this `area` seems to have besides its own, in air of 1 kg/m³, when a force starts it `along` an axis.
fn added_mass(mesh: &str, area: f64, along: usize, [solve, wind]: [&str; 2]) -> f64 {
    let mut gravity = [0; 3];
    gravity[along] = 1;
    let text = format!(
        "gravity = {gravity:?}\nsolve = {{ dt = 0.01, duration = 0.03{solve} }}\nwind = {{ density = 1, coefficients = [0, 0]{wind} }}\n\
         [[cloth]]\nmesh = {mesh}\nself_contact = false\nfabric = {{ density = 1, thickness = 1e-3, stretch = 1e7, shear = 5e6, bending = 1e4 }}"
    );
    let scene = scene_of(&text);
    let end = scene.simulation().run().unwrap().clone();
    let (energies, speed) = (end.energies(), f64::sqrt(2.0 * end.energies().kinetic() / area));
    let mass = area * 0.03 / speed - area;
    // The air's work is minus its own kinetic energy.
    assert_relative_eq!(
        -entry(&end, "wind_work"),
        mass * speed * speed / 2.0,
        max_relative = 0.01,
        epsilon = 1e-9
    );
    assert!(energies.entry("imbalance").unwrap().abs() < 1e-5 * energies.kinetic());
    mass
}

/// A disc carries `8 ρ a³/3` (Lamb, 1932), and a square `0.579 ρ π a³/4` (Meyerhoff, 1970).
#[test]
fn a_plate_carries_the_air_of_potential_flow() {
    let disc = "{ disc = { radius = 0.5 } }";
    for solve in ["", ", integrator = 'backward-euler'", ", integrator = 'newmark'"] {
        assert_relative_eq!(added_mass(disc, PI / 4.0, 1, [solve, ""]), 1.0 / 3.0, max_relative = 0.03);
    }
    for cells in [8, 30] {
        let square = format!("{{ rectangle = [1, 1], cells = [{cells}, {cells}] }}");
        assert_relative_eq!(added_mass(&square, 1.0, 1, ["", ""]), 0.579 * PI / 4.0, max_relative = 0.03);
    }
}

#[test]
fn no_air_is_carried_edge_on_or_if_that_is_switched_off() {
    let square = "{ rectangle = [1, 1], cells = [6, 6] }";
    assert!(added_mass(square, 1.0, 0, ["", ""]).abs() < 1e-4);
    assert!(added_mass(square, 1.0, 1, ["", ", added_mass = false"]).abs() < 1e-4);
}

/// Rayleigh's quotient of a stiff plate on soft springs, which moves as a whole.
#[test]
fn the_modes_have_the_air_too() {
    let text = "gravity = [0, 0, 0]\nwind = { density = 1 }\n[[cloth]]\nmesh = { rectangle = [1, 1], cells = [10, 10] }\n\
        fabric = { density = 0.1, thickness = 1e-3, stretch = 1e6, shear = 5e5, bending = 1e3 }\npin = [{ box = [[-1, -1, -1], [2, 1, 2]], axes = 'xz' }]\n\
        spring = [{ vertices = [0], anchor = [0, -1, 0], stiffness = 1 }, { vertices = [10], anchor = [1, -1, 0], stiffness = 1 },\n\
        { vertices = [110], anchor = [0, -1, 1], stiffness = 1 }, { vertices = [120], anchor = [1, -1, 1], stiffness = 1 }]";
    let modes = scene_of(text).modes(1, &RunOptions::default(), |_| ()).unwrap();
    let exact = f64::sqrt(4.0 / (0.1 + 0.579 * PI / 4.0)) / (2.0 * PI);
    assert_relative_eq!(modes.vibrations()[0].value(), exact, max_relative = 0.015);
}

/// Potential flow has no drag, so a plate that its pins move steadily along its normal feels nothing.
#[test]
fn a_steady_move_meets_no_force() {
    let text = "gravity = [0, 0, 0]\nsolve = { dt = 0.01, duration = 0.05 }\nwind.coefficients = [0, 0]\n[[cloth]]\nfabric = 'sailcloth'\n\
        mesh = { rectangle = [1, 1], cells = [4, 4] }\npin = [{ box = [[-1, -1, -1], [2, 1, 2]], move = [0, 0.05, 0] }]\n\
        [[cloth]]\nname = 'free'\nfabric = 'sailcloth'\nmesh = { rectangle = [1, 1], cells = [1, 1], origin = [5, 0, 0] }";
    let end = scene_of(text).simulation().run().unwrap().clone();
    assert!(end.reaction().norm() < 1e-6, "{}", end.reaction());
}
