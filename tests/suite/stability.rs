//! Saddles are left, and imperfections choose among stable states.

use std::f64::consts::TAU;

use nalgebra::DMatrix;
use selvedge::{Cloth, Fabric, Imperfection, LinearSolver, Mesh, Model, Pin, Settings, Shape, Simulation};

use crate::cases::drape;
use crate::cases::strip::{GREENHILL, Strip};
use crate::cases::wrinkles;
use crate::common::*;

#[test]
fn the_upright_strip_buckles_unaided_within_two_percent_of_greenhills_load() {
    assert!(Strip::new(0.98 * GREENHILL, 5e-3).lean().unwrap() < 1e-9);
    assert!(Strip::new(1.02 * GREENHILL, 5e-3).lean().unwrap() > 0.1);
}

/// Stands along x, with `Γ = 12`.
fn upright() -> Cloth {
    let fabric = Fabric::woven(0.2, 3e-4, [2e3; 2], 1e3, [1.635e-4; 2]);
    Cloth::new("strip", Shape::cells([0.1, 0.02], [10, 2]).mesh().unwrap(), fabric)
        .pin(Pin::new(at_x(0.0)).clamp(true))
}

#[test]
fn every_linear_solver_ends_where_a_dense_eigensolver_finds_no_negative_curvature() {
    for method in [LinearSolver::Cholesky, LinearSolver::BlockJacobi, LinearSolver::Direct] {
        let model = Model::new([upright()], -9.81 * Vec3::x()).unwrap();
        let mut simulation = Simulation::new(&model, Settings::equilibrium().linear_solver(method)).unwrap();
        let state = simulation.run().unwrap().clone();
        assert_eq!((state.is_stable(), simulation.saddles_left()), (Some(true), 1), "{method:?}");
        let held: Vec<_> = [0, 11, 22].iter().flat_map(|vertex| 3 * vertex..3 * vertex + 3).collect();
        let free = DMatrix::from(&state.hessian()).remove_rows_at(&held).remove_columns_at(&held);
        assert!(free.symmetric_eigenvalues().min() > 0.0);
    }
}

#[test]
fn seeds_choose_the_side_and_leave_no_trace_in_the_result() {
    let tip = |cloth| positions(&settle(cloth, -9.81 * Vec3::x()))[21].y;
    let perfect = tip(upright()).abs();
    let tips: Vec<_> =
        (0..8).map(|seed| tip(upright().imperfection(Imperfection::new(1e-3, seed)))).collect();
    assert!(tips.iter().any(|&tip| tip > 0.0) && tips.iter().any(|&tip| tip < 0.0), "{tips:?}");
    assert!(tips.iter().all(|tip| (tip.abs() - perfect).abs() < 1e-6), "{tips:?}");
}

#[test]
fn a_perfectly_symmetric_disc_folds() {
    const SPOKES: usize = 60;
    let point = |index: usize| {
        let (ring, spoke) = ((index / SPOKES) as f64, (index % SPOKES) as f64);
        let angle = TAU * (spoke + ring / 2.0) / SPOKES as f64;
        Vec3::new(angle.cos(), 0.0, angle.sin()) * (0.09 + 0.01 * ring)
    };
    let cell = |at: usize| {
        let next = at - at % SPOKES + (at + 1) % SPOKES;
        [[at, next, at + SPOKES], [next, next + SPOKES, at + SPOKES]]
    };
    let mesh =
        Mesh::new((0..7 * SPOKES).map(point).collect(), (0..6 * SPOKES).flat_map(cell).collect()).unwrap();
    let cloth = Cloth::new("ring", mesh, Fabric::woven(0.162, 4e-4, [200.0; 2], 100.0, [1e-5; 2]))
        .pin(pin(0..SPOKES).clamp(true));
    let state = settle(cloth, Model::GRAVITY);
    assert!(state.is_stable() == Some(true) && drape::folds(&state) >= 3);
}

#[test]
fn a_drape_takes_the_folds_of_its_imperfection() {
    assert_eq!(drape::folds(&drape::coarse(8e3, 1).unwrap()), 8);
}

#[test]
fn a_flat_sheared_foil_wrinkles_unaided() {
    // Far too coarse for the true count, which the validation page has.
    let state = wrinkles::shear(1e-3, 1, wrinkles::Pattern::Grid, 8e-3).unwrap().remove(0);
    assert!(wrinkles::count(&wrinkles::mid_line(&state)) >= 8);
}
