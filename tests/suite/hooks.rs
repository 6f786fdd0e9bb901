//! A row of hooks that gathers an edge.

use approx::assert_relative_eq;

use crate::common::*;

fn curtain(hooks: &str) -> String {
    format!(
        "[[cloth]]
        mesh = {{ rectangle = [0.2, 0.1], axes = [[1, 0, 0], [0, 1, 0]] }}
        fabric = {{ density = 0.2, thickness = 5e-4, stretch = 2e3, shear = 60, bending = 6e-5 }}
        hooks = [{{ line = [[0, 0.1, 0], [0.2, 0.1, 0]], {hooks} }}]"
    )
}

#[test]
fn hooks_gather_an_edge_into_pleats_and_bear_the_weight() {
    let mut simulation = scene_of(&curtain("count = 3, fullness = 1.25, pleat = [0, 0, 0.01]")).simulation();
    let state = simulation.run().unwrap();
    for hook in [[0.0, 0.1, 0.01], [0.08, 0.1, -0.01], [0.16, 0.1, 0.01]].map(Vec3::from) {
        assert!(positions(state).iter().any(|at| (at - hook).norm() < 1e-12), "{hook}");
    }
    assert!(state.unknowns() < 20_000);
    let names = Vec::from_iter(state.supports().map(|support| support.name().to_owned()));
    assert_eq!(names, ["hooks_0_0", "hooks_0_1", "hooks_0_2"]);
    let force: Vec3 = state.supports().map(|support| support.force()).sum();
    assert_relative_eq!(force.y.abs(), 0.2 * 0.02 * 9.81, max_relative = 1e-5);
}

#[test]
fn hooks_that_cannot_be_are_refused_with_the_cause() {
    for (hooks, cause) in [
        ("count = 1", "2 to 1000"),
        ("count = 3, fullness = 0.5", "would stretch"),
        ("count = 3, fullness = 1.25, pleat = [0, 0, 0.04]", "0.1131 m apart"),
    ] {
        let error = scene_refusal(&curtain(hooks));
        assert!(error.contains(cause), "{error}");
    }
}
