//! Natural frequencies and buckling loads, against closed forms.

use std::f64::consts::{PI, TAU};

use approx::assert_relative_eq;
use selvedge::{Modes, RunOptions};

use crate::common::*;
use crate::workspace::Workspace;

/// `√(B/ρL⁴)` is 3.132 rad/s, and `ρ g L³/B` is 10.
const STRIP: &str =
    "fabric = { density = 0.2, thickness = 3e-4, stretch = 2e4, shear = 1e4, bending = 196.2e-6 }
    mesh.rectangle = [0.1, 0.02]\npin = [{ line = [[0, 0, 0], [0, 0, 0.02]], clamp = true }]";

fn modes(text: &str, count: usize) -> Modes {
    scene_of(text).modes(count, &RunOptions::default(), |_| ()).unwrap()
}

/// Its twisting modes lie between those of Euler and Bernoulli.
#[test]
fn a_cantilever_has_the_frequencies_of_a_beam() {
    let found = modes(&format!("gravity = [0, 0, 0]\n[[cloth]]\nname = 'strip'\n{STRIP}"), 4);
    for root in [1.875_104_f64, 4.694_091, 7.854_757] {
        let exact = root * root * (196.2e-6_f64 / 0.2 / 1e-4).sqrt() / TAU;
        assert!(found.vibrations().iter().any(|mode| (mode.value() / exact - 1.0).abs() < 0.002), "{exact}");
    }
    assert!(found.bucklings().is_empty());
    let (shape, places) =
        (found.vibrations()[0].shape("strip").unwrap(), positions(found.solution().state()));
    for (place, moved) in places.iter().zip(shape) {
        // The first mode of a beam, over its move at the tip.
        let along = 18.751_04 * place.x;
        let exact = (along.cosh() - along.cos() - 0.734_096 * (along.sinh() - along.sin())) / 2.0;
        assert!((moved.y.abs() - exact).abs() < 1e-3, "{place}");
    }
}

#[test]
fn a_drum_has_each_of_its_equal_frequencies() {
    let sides = "pin = [{ line = [[0, 0, 0], [1, 0, 0]] }, { line = [[0, 0, 1], [1, 0, 1]] }, { line = [[0, 0, 0], [0, 0, 1]] }, { line = [[1, 0, 0], [1, 0, 1]] }]";
    let fabric = "fabric = { density = 0.05, thickness = 1e-4, stretch = 1e4, shear = 5e3, bending = 0 }";
    let found = modes(
        &format!(
            "gravity = [0, 0, 0]\n[[cloth]]\nmesh = {{ rectangle = [1, 1], cells = [12, 12] }}\nprestress = 1\n{fabric}\n{sides}"
        ),
        4,
    );
    assert_eq!(found.vibrations().len(), 4);
    for (mode, squares) in found.vibrations().iter().zip([2.0, 5.0, 5.0, 8.0]) {
        let exact = f64::sqrt(squares / 0.05) / 2.0;
        assert!(
            (mode.value() - exact).abs() < f64::min(0.005 * exact, 2.0 * mode.error().unwrap() + 1e-3),
            "{}",
            mode.value()
        );
    }
}

#[test]
fn a_free_strip_has_no_stiffness_in_its_rigid_motions() {
    let free = STRIP.split("\npin").next().unwrap();
    let found = modes(&format!("gravity = [0, 0, 0]\n[[cloth]]\n{free}"), 7);
    let (rigid, elastic): (Vec<_>, Vec<_>) =
        found.vibrations().iter().map(|mode| mode.value()).partition(|&value| value < 0.01);
    assert!(!rigid.is_empty());
    assert_relative_eq!(elastic[0], 4.730_041_f64.powi(2) * 3.132_092 / (2.0 * PI), max_relative = 0.002);
}

/// Greenhill's column buckles at `ρ g L³/B` = 7.837, and this one has a half of 10.
#[test]
fn the_command_gives_greenhills_load() {
    let workspace =
        Workspace::with_scene(&format!("gravity = [-4.905, 0, 0]\n[[cloth]]\nname = 'strip'\n{STRIP}"));
    workspace.selvedge("study modes scene.toml --out out --count 2", 0);
    let summary = workspace.summary();
    assert_relative_eq!(
        summary["buckling_factors"][0].as_f64().unwrap(),
        7.837_347 / 5.0,
        max_relative = 0.002
    );
    assert!(summary["frequencies"].as_array().unwrap().len() == 2 && summary["verdict"] == "passed");
    assert!(workspace.read("out/strip_modes.csv").starts_with("vertex,x,y,z,vibration_1_x"));
    assert!(workspace.refusal("study modes scene.toml --out out --count 0").contains("0 modes"));
    assert!(
        workspace
            .refusal("study modes scene.toml --out out --set solve.duration=1")
            .contains("no equilibrium")
    );
}
