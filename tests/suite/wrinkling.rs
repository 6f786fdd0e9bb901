//! Membranes that bear no compression.

use approx::assert_relative_eq;
use selvedge::{Cloth, Fabric, Field, Force, Model, Pin, Shape};

use crate::cases::{Triangles, rigging};
use crate::common::*;
use crate::workspace::Workspace;

#[test]
fn two_discs_inflate_to_the_known_balloon() {
    assert_relative_eq!(
        rigging::balloon(0.2, Triangles::Cubic).unwrap()[..],
        rigging::BALLOON[..],
        max_relative = 0.01
    );
}

#[test]
fn a_sheared_sheet_has_one_tension_at_45_degrees() {
    for triangles in [Triangles::Default, Triangles::Cubic] {
        let [larger, smaller, angle] = rigging::sheared_sheet(triangles).unwrap();
        assert_relative_eq!([larger, angle][..], [1.0, 45.0][..], max_relative = 0.01);
        assert!((0.0..1e-4).contains(&smaller), "{smaller}");
    }
}

/// A square whose boundary is moved to a uniform strain.
fn strained(fabric: Fabric, [x, z]: [f64; 2]) -> selvedge::State {
    let mesh = Shape::cells([1.0; 2], [2, 2]).mesh().unwrap();
    let moved = |vertex: usize| {
        pin([vertex]).displacement(mesh.positions()[vertex].component_mul(&Vec3::new(x, 0.0, z)))
    };
    let pins = [0, 1, 2, 3, 5, 6, 7, 8].map(moved);
    settle(pins.into_iter().fold(Cloth::new("square", mesh, fabric).wrinkling(true), Cloth::pin), NO_GRAVITY)
}

#[test]
fn taut_wrinkled_and_slack_regions_are_told_apart() {
    for (kind, strains) in [[0.01, 0.01], [0.01, -0.01], [-0.01, -0.01]].into_iter().enumerate() {
        let state = strained(sailcloth(), strains);
        let cloth = state.cloths().next().unwrap();
        assert_relative_eq!(cloth.wrinkling().unwrap()[kind], 1.0);
        assert_eq!(cloth.field(Field::Wrinkling).values, [kind as f64; 9]);
    }
}

#[test]
fn wrinkled_cloth_has_the_stress_of_a_free_strip() {
    let state = strained(sailcloth(), [0.01, -0.05]);
    // K − C²/K times Green's strain. The weft's own extension is only Poisson's.
    let cloth = state.cloths().next().unwrap();
    assert_relative_eq!(cloth.stresses()[4], Vec3::x() * (2e4 - 200.0) * 0.01005, epsilon = 1e-2);
    assert_relative_eq!(cloth.field(Field::Extension).values[9], -0.001, max_relative = 0.01);
}

#[test]
fn a_measured_curve_holds_along_the_wrinkles() {
    let card = "density = 0.1\nthickness = 1e-4\nshear = 50\nbending = 0\nstretch_curve = [[0.02, 10], [0.04, 60], [0.05, 120]]";
    let workspace = Workspace::new();
    workspace.write("card.toml", card);
    let state = strained(Fabric::load(workspace.path("card.toml")).unwrap(), [0.04, -0.05]);
    assert_relative_eq!(
        state.cloths().next().unwrap().stresses()[4],
        Vec3::x() * 60.0 / 1.04,
        epsilon = 0.05
    );
}

#[test]
fn a_hanging_sheet_bears_its_load_and_a_swinging_one_keeps_its_ledger() {
    let cloth = || {
        Cloth::new("sheet", Shape::cells([1.0, 0.5], [6, 3]).mesh().unwrap(), sailcloth())
            .wrinkling(true)
            .pin(Pin::new(at_x(0.0)))
    };
    let state = settle(cloth().line_load(Force::steady(at_x(1.0), Vec3::x() * 20.0)), NO_GRAVITY);
    assert_relative_eq!(state.cloths().next().unwrap().stresses()[10].x, 20.0, max_relative = 0.01);
    let state = solve_traced(cloth(), Model::GRAVITY, euler(0.02, 0.3)).0;
    assert!(entry(&state, "imbalance").abs() < 1e-5 * state.energies().kinetic());
}
