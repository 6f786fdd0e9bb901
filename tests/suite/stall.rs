//! A sail's default law, and the lattice past stall.

use std::f64::consts::PI;

use approx::assert_relative_eq;
use serde_json::Value;

use crate::workspace::Workspace;

/// The summary of a flat plate of 1 m by 5 m that is held all over, in a wind whose dynamic pressure is 0.2 Pa. So its forces are their coefficients.
fn plate(degrees: f64, model: &str) -> Value {
    let (workspace, (sin, cos)) = (Workspace::new(), degrees.to_radians().sin_cos());
    workspace.write(
        "scene.toml",
        &format!(
            "gravity = [0, 0, 0]\nwind = {{ velocity = [{cos}, 0, {sin}], density = 0.4, coefficients = [1.2, 0]{model} }}\n\
             [[cloth]]\nfabric = 'sailcloth'\nsail = {{ luff = 5, foot = 1, head = 1, panels = 1, edge = 0.25 }}\npin = [{{ box = [[-9, -9, -9], [9, 9, 9]] }}]"
        ),
    );
    workspace.selvedge("run scene.toml --out out", 0);
    workspace.summary()
}

/// Helmbold's slope of lift, at an aspect ratio of five, is within a few per cent of a rectangle's.
fn slope() -> f64 {
    10.0 * PI / (2.0 + 29_f64.sqrt())
}

fn coefficients(summary: &Value) -> [f64; 2] {
    ["lift", "drag"].map(|load| summary["aerodynamics"][load].as_f64().unwrap())
}

#[test]
fn a_sail_lifts_by_default_unless_it_is_square_to_the_wind() {
    for (degrees, model) in [(6.0, "vortex-lattice"), (-40.0, "vortex-lattice"), (80.0, "drag")] {
        assert_eq!(
            coefficients(&plate(degrees, "")),
            coefficients(&plate(degrees, &format!(", model = '{model}'")))
        );
    }
    assert_relative_eq!(coefficients(&plate(6.0, ""))[0], slope() * 6_f64.to_radians(), max_relative = 0.08);
}

#[test]
fn past_stall_the_lift_and_the_drag_follow_the_published_model() {
    let [attached, stalled, deep] = [8.0, 30.0, 55.0].map(|degrees| plate(degrees, ""));
    assert_eq!(attached["verdict"], "passed");
    assert!(stalled["verdict"] == "caution" && stalled["warnings"].to_string().contains("stalled"));
    // Viterna and Corrigan's formulas for the whole wing, which stalls at the lift `0.4 π` with its induced drag. Attached flow has a lift of 1.9 and 2.9.
    let (peak, broadside) = (0.4 * PI, 1.2);
    let (stall_sin, stall_cos) = (peak / slope()).sin_cos();
    let of_lift = (peak - broadside * stall_sin * stall_cos) * stall_sin / stall_cos.powi(2);
    let of_drag = (peak * peak / (5.0 * PI) - broadside * stall_sin.powi(2)) / stall_cos;
    for (summary, degrees) in [(stalled, 30_f64), (deep, 55.0)] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let expected =
            [broadside * sin * cos + of_lift * cos * cos / sin, broadside * sin * sin + of_drag * cos];
        assert_relative_eq!(coefficients(&summary)[..], expected[..], max_relative = 0.15);
    }
}
