//! A prestress is what the cloth has in the shape that is given.

use std::f64::consts::TAU;

use approx::assert_relative_eq;
use serde_json::Value;

use crate::workspace::Workspace;

const FABRIC: &str = "fabric = { density = 0.7, thickness = 6e-4, stretch = ['600 kN/m', '400 kN/m'], shear = '20 kN/m', bending = 1e-3 }";

fn summary(cloth: &str) -> Value {
    let workspace = Workspace::with_scene(&format!("gravity = [0, 0, 0]\n[[cloth]]\n{FABRIC}\n{cloth}"));
    workspace.selvedge("run scene.toml --out out", 0);
    workspace.summary()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_flat_sheet_keeps_its_stress_up_to_its_pinned_edges() {
    let pins = "pin = [{ line = [[0, 0, 0], [3, 0, 0]] }, { line = [[0, 0, 2], [3, 0, 2]] }, { line = [[0, 0, 0], [0, 0, 2]] }, { line = [[3, 0, 0], [3, 0, 2]] }]";
    for mesh in ["cells = [9, 6]", "edge = 0.3"] {
        let summary =
            summary(&format!("mesh = {{ rectangle = [3, 2], {mesh} }}\nprestress = [2000, 1000]\n{pins}"));
        for (stress, stated) in [("n1", 2000.0), ("n2", 1000.0)] {
            let range = [0, 1].map(|end| number(&summary["cloths"][0]["stress_range"][stress][end]));
            assert_relative_eq!(range[..], [stated; 2][..], max_relative = 1e-6);
        }
        assert_eq!(summary["verdict"], "passed");
    }
}

/// A stress that comes from the start, and not from a prestress, also stays even up to the pinned edges.
#[test]
fn a_start_that_is_stretched_evenly_stays_so() {
    let start = Vec::from_iter(
        (0..25).map(|vertex| [1.01 * f64::from(vertex % 5), 0.0, 1.01 * f64::from(vertex / 5)]),
    );
    let rim = Vec::from_iter((0..25).filter(|vertex| vertex % 5 % 4 == 0 || vertex / 5 % 4 == 0));
    let summary = summary(&format!(
        "mesh = {{ rectangle = [4, 4], cells = [4, 4] }}\nstart = {start:?}\npin = [{{ vertices = {rim:?} }}]"
    ));
    let range = [0, 1].map(|end| number(&summary["cloths"][0]["stress_range"]["n1"][end]));
    assert_relative_eq!(range[..], [6e5 * (1.01 * 1.01 - 1.0) / 2.0; 2][..], max_relative = 1e-6);
}

#[test]
fn a_catenoid_bears_an_even_prestress_and_a_cylinder_is_said_not_to() {
    let rings = |radius: fn(f64) -> f64| {
        let profile = Vec::from_iter(
            (-12..=12).map(|step| f64::from(step) / 24.0).map(|height| [radius(height), height]),
        );
        let pins = "pin = [{ box = [[-2, -0.5, -2], [2, -0.5, 2]] }, { box = [[-2, 0.5, -2], [2, 0.5, 2]] }]";
        summary(&format!(
            "mesh = {{ revolve = {profile:?}, edge = 0.1 }}\nwarp = [0, 1, 0]\nprestress = 2000\n{pins}"
        ))
    };
    let catenoid = rings(|height| 0.9 * (height / 0.9).cosh());
    assert_relative_eq!(
        number(&catenoid["supports"][1]["force"][1]),
        TAU * 0.9 * 2000.0,
        max_relative = 0.02
    );
    assert_eq!(catenoid["verdict"], "passed", "{}", catenoid["warnings"]);
    let cylinder = rings(|_| 1.0);
    assert_eq!(cylinder["verdict"], "caution");
    assert!(cylinder["warnings"].to_string().contains("prestress along the weft has fallen from 2000"));
}
