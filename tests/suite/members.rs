//! Cables, battens, sheets, patches and prestress.

use approx::assert_relative_eq;
use selvedge::{Cloth, Fabric, Force, Member, Model, Pin, Reinforcement, Selection, Settings, Shape, State};

use crate::cases::{Triangles, rigging};
use crate::common::*;

/// It is so limp that the member along its edge at z = 0 does all the work.
fn ribbon(member: Member) -> Cloth {
    let mesh = Shape::cells([1.0, 0.1], [10, 1]).mesh().unwrap();
    Cloth::new("ribbon", mesh, Fabric::woven(0.1, 1e-4, [1e-2; 2], 5e-3, [1e-8; 2])).member(member)
}

fn edge() -> Selection {
    vertices(0..=10)
}

fn tensions(state: &State) -> Vec<f64> {
    state.members().next().unwrap().tensions().iter().map(|own| own[1]).collect()
}

#[test]
fn a_batten_follows_the_elastica() {
    for (cells, triangles) in [(24, Triangles::Default), (8, Triangles::Cubic)] {
        assert_relative_eq!(
            rigging::elastica(cells, triangles).unwrap()[..],
            rigging::ELASTICA[..],
            max_relative = 0.005
        );
    }
}

#[test]
fn a_simply_supported_spar_has_its_moment_and_its_sag() {
    let cloth = ribbon(Member::batten("spar", edge(), 10.0))
        .pin(Pin::new(at_x(0.0)))
        .pin(Pin::new(at_x(1.0)).axes([false, true, true]));
    let state = settle(cloth.force(Force::steady(vertices([5]), up(1.0))).refine(1), NO_GRAVITY);
    let spar = state.member("spar").unwrap();
    assert_relative_eq!([spar.moment(), spar.sag()][..], [0.25, 1.0 / 480.0][..], max_relative = 0.01);
}

#[test]
fn a_canopy_keeps_its_prestress_on_every_mesh() {
    for (refine, triangles, is_sliding) in
        [(0, Triangles::Default, false), (1, Triangles::Default, true), (0, Triangles::Cubic, false)]
    {
        let cloth = rigging::canopy(|cable| cable.sliding(is_sliding)).unwrap().refine(refine);
        let errors = rigging::canopy_errors(cloth, triangles).unwrap();
        assert!(errors[0] < 0.03 && errors[1] < 0.01, "{errors:?}");
    }
}

#[test]
fn a_stay_under_a_set_load_sags_as_a_parabola() {
    let stay = Member::cable("stay", edge()).load(500.0).weight(1.0);
    let cloth = ribbon(stay).pin(Pin::new(at_x(0.0))).pin(Pin::new(at_x(1.0)));
    // A cable that keeps its tension does not hold its vertices apart, so rollers do.
    let cloth = cloth.pin(Pin::new(edge()).axes([true, false, true])).pin(pin(11..22));
    let state = settle(cloth, Model::GRAVITY);
    assert_relative_eq!(
        state.member("stay").unwrap().sag(),
        1.005 * 9.81 / (8.0 * 500.0),
        max_relative = 0.01
    );
    assert_eq!(tensions(&state), [500.0; 10]);
}

#[test]
fn a_fixed_cable_takes_a_pull_along_it_and_a_sliding_one_has_one_tension() {
    let solved = |is_sliding: bool, length: f64| {
        let cable = Member::cable("cable", edge()).stiffness(1e4).length(length).sliding(is_sliding);
        let moved = pin([5]).displacement(Vec3::x() * 1e-3);
        let cloth = ribbon(cable).pin(pin([0, 10])).pin(pin(11..22)).pin(moved);
        tensions(&settle(cloth, NO_GRAVITY))
    };
    let (fixed, tension) = (solved(false, 0.99), |length: f64| 1e4 * (length / 0.495 - 1.0));
    assert_relative_eq!([fixed[2], fixed[7]][..], [tension(0.501), tension(0.499)][..], max_relative = 1e-3);
    assert_relative_eq!(solved(true, 0.99)[..], [tension(0.5); 10][..], max_relative = 1e-4);
    assert_relative_eq!(solved(true, 1.02)[..], [0.0; 10][..], epsilon = 1e-6);
}

#[test]
fn sheets_and_anchored_cables_pull_on_their_anchors() {
    let sheet = || Member::sheet("sheet", vertices([10]), [3.0, 0.0, 0.0]);
    let held = |member: Member| settle(ribbon(member).pin(pin(0..22)), NO_GRAVITY);
    for (member, force) in [
        (sheet().stiffness(1e3).length(1.6), 250.0),
        (sheet().stiffness(1e3).length(2.5), 0.0),
        (sheet().load(70.0), 70.0),
    ] {
        let state = held(member);
        assert_relative_eq!(state.member("sheet").unwrap().force(), force, epsilon = 1e-9);
        assert_relative_eq!(state.support("sheet").unwrap().force(), Vec3::x() * force, epsilon = 1e-9);
    }
    let stay = Member::cable("stay", edge()).stiffness(1e3).length(3.2).sliding(true);
    let state = held(stay.anchor([3.0, 0.0, 0.0]).anchor([-1.0, 0.0, 0.0]));
    assert_relative_eq!(tensions(&state)[..], [250.0; 12][..], max_relative = 1e-5);
    assert_relative_eq!(state.support("stay.anchor1").unwrap().force(), Vec3::x() * -250.0, epsilon = 1e-2);
}

#[test]
fn a_cable_can_run_all_round() {
    let rim =
        Member::cable("rim", vertices((0..9).filter(|&vertex| vertex != 4))).stiffness(100.0).length(3.2);
    let cloth = Cloth::new("square", Shape::cells([1.0; 2], [2, 2]).mesh().unwrap(), sailcloth()).member(rim);
    assert_relative_eq!(tensions(&start(cloth))[..], [25.0; 8][..], max_relative = 1e-9);
}

#[test]
fn a_patch_adds_its_layers_to_the_stiffness_and_the_mass() {
    let fabric = Fabric::woven(0.2, 1e-4, [1e5; 2], 1e4, [1e-4; 2]);
    let patch = Reinforcement::new(Selection::Box(Vec3::repeat(-1.0), Vec3::new(0.37, 1.0, 1.0)), 3.0);
    let cloth = Cloth::shaped("strip", Shape::rectangle([1.0, 0.4], 0.1), fabric).reinforcement(patch);
    let cloth = cloth.pin(Pin::new(at_x(0.0))).line_load(Force::steady(at_x(1.0), Vec3::x() * 10.0));
    let state = solve_traced(cloth, NO_GRAVITY, Settings::equilibrium().max_unknowns(1)).0;
    assert_relative_eq!(
        state.cloths().next().unwrap().mass(),
        0.08 * (1.0 + 3.0 * 0.37),
        max_relative = 1e-9
    );
    let length = positions(&state).iter().map(|at| at.x).fold(0.0, f64::max);
    assert_relative_eq!(length - 1.0, 1e-4 * (0.63 + 0.37 / 4.0), max_relative = 1e-3);
}

#[test]
fn members_that_cannot_be_built_are_refused() {
    let cable = |vertices: Selection| Member::cable("cable", vertices).stiffness(1.0);
    for (cloth, words) in [
        (ribbon(Member::cable("cable", edge())), "has no stiffness"),
        (ribbon(cable(vertices([0, 1, 5, 6]))), "several runs"),
        (ribbon(cable(vertices([3]))), "no line of edges"),
        (ribbon(cable(edge()).tension(-1.0)), "impossible value"),
        (ribbon(cable(edge()).anchor([2.0, 0.0, 0.0]).anchor([3.0, 0.0, 0.0])), "nearest to one end"),
        (ribbon(cable(edge())).member(cable(edge())), "taken"),
        (ribbon(cable(edge())).tear(0.1), "tears"),
        (ribbon(Member::batten("batten", edge(), 1.0).sliding(true)), "cannot slide"),
        (ribbon(Member::sheet("sheet", edge(), [0.0, 1.0, 0.0]).load(1.0)), "11 vertices"),
        (ribbon(cable(edge())).reinforcement(Reinforcement::new(edge(), 1.0)), "covers no triangle"),
        (ribbon(cable(edge())).prestress([-1.0, 0.0]), "cannot bear"),
    ] {
        let error = Model::new([cloth], NO_GRAVITY).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
