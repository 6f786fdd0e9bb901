//! Uniform refinement carries supports, loads and curvature along.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{Cloth, Fabric, Force, Mesh, Model, Shape};

use crate::cases::strip::ELASTICA;
use crate::common::*;

#[test]
fn a_clamp_given_by_index_converges_at_second_order() {
    let fabric = Fabric::woven(0.2, 3e-4, [2e5; 2], 1e5, [1.962e-4; 2]);
    let cloth = Cloth::new("strip", Shape::cells([0.1, 0.02], [10, 2]).mesh().unwrap(), fabric)
        .pin(pin([0, 11, 22]).clamp(true));
    let errors = [0, 1, 2].map(|times| {
        -positions(&settle(cloth.clone().refine(times), Model::GRAVITY))[21].y / 0.1 - ELASTICA[1].1[1]
    });
    for pair in errors.windows(2) {
        assert_abs_diff_eq!((pair[0] / pair[1]).log2(), 2.0, epsilon = 0.1);
    }
}

#[test]
fn moves_spread_and_loads_keep_their_sum() {
    let mesh = Shape::cells([1.0; 2], [2; 2]).mesh().unwrap();
    let lifted =
        Cloth::new("sheet", mesh.clone(), sailcloth()).pin(pin([0, 3, 6]).displacement(Vec3::y() * 0.01));
    let cloth = lifted.force(Force::steady(at_x(1.0), Vec3::x())).mass(vertices([4]), 0.1).refine(2);
    let state = settle(cloth, Model::GRAVITY);
    assert_relative_eq!(state.reaction(), Vec3::new(-3.0, 0.32 * 9.81, 0.0), epsilon = 1e-4);
    let fine = state.cloth("sheet").unwrap().mesh().positions();
    assert_eq!((fine.len(), &fine[..9]), (81, mesh.positions()));
    for (rest, now) in fine.iter().zip(positions(&state)).filter(|(rest, _)| rest.x == 0.0) {
        assert_relative_eq!(now, rest + Vec3::y() * 0.01, epsilon = 1e-15);
    }
}

#[test]
fn separate_pins_are_not_joined() {
    let cloth = Cloth::new("sheet", Shape::cells([0.2; 2], [1; 2]).mesh().unwrap(), sailcloth())
        .pin(pin([0, 1]))
        .pin(pin([2, 3]));
    let moved = positions(&settle(cloth.refine(2), Model::GRAVITY)).iter().filter(|at| at.y < 0.0).count();
    assert_eq!(moved, 3 * 5);
}

#[test]
fn the_corner_between_two_lines_of_pins_stays_free() {
    let cloth = Cloth::new("sheet", Shape::cells([1.0; 2], [2; 2]).mesh().unwrap(), sailcloth())
        .pin(pin([0, 1, 2, 3, 5, 6, 7, 8]));
    let moved = positions(&settle(cloth.refine(2), Model::GRAVITY)).iter().filter(|at| at.y < 0.0).count();
    assert_eq!(moved, 7 * 7);
}

#[test]
fn a_curved_mesh_is_refined_toward_its_surface_and_a_folded_one_keeps_its_facets() {
    let refined = |mesh: Mesh| {
        start(Cloth::new("shell", mesh, sailcloth()).warp(Vec3::new(1.0, 0.3, 0.6)).refine(1))
            .cloth("shell")
            .unwrap()
            .mesh()
            .clone()
    };
    let flat = Shape::disc(0.6, 0.1).mesh().unwrap();
    let dome = refined(reshaped(&flat, |at| (at + Vec3::y()).normalize()));
    // The chords' middles are 1e-3 inside the sphere.
    assert!(dome.positions().iter().filter(|at| at.y > 0.92).all(|at| (at.norm() - 1.0).abs() < 1e-5));

    let flat = Shape::cells([2.0, 1.0], [4, 2]).mesh().unwrap();
    let roof = refined(reshaped(&flat, |at| at + Vec3::y() * (at.x - 1.0).abs()));
    assert!(roof.positions().iter().all(|at| (at.y - (at.x - 1.0).abs()).abs() < 1e-14));
}
