//! The locking-free membrane: soft where constant-strain triangles lock, and nowhere else.

use approx::assert_relative_eq;
use nalgebra::{Matrix3, Rotation3};
use selvedge::{Bending, Cloth, Curve, Fabric, Force, Membrane, Mesh, Model, Pin, Shape, State};

use crate::cases::Elements;
use crate::cases::drape;
use crate::cases::strip::Strip;
use crate::common::*;

fn woven() -> Fabric {
    Fabric::woven(0.162, 4e-4, [8e3, 5e3], 42.0, [2.5e-6; 2]).coupling(300.0)
}

fn foil() -> Fabric {
    Fabric::isotropic(0.035, 25e-6, 3.5e9, 0.3)
}

#[test]
fn uniform_strain_is_exact_on_a_graded_mesh_at_an_angle_to_the_yarns() {
    let mesh = Shape::disc(0.2, 0.04).guide(Curve::line(vec![[0.05, 0.03]]), 0.005).mesh().unwrap();
    let deformation = Matrix3::new(1.03, 0.0, 0.01, 0.0, 1.0, 0.0, 0.004, 0.0, 1.02);
    let (warp, weft) = (Vec3::new(0.8, 0.0, 0.6), Vec3::new(-0.6, 0.0, 0.8));
    let rim = mesh.positions().iter().enumerate().filter(|(_, at)| at.norm() > 0.2 - 1e-9);
    let cloth = Cloth::new("disc", mesh.clone(), woven()).warp(warp);
    let state = settle(
        rim.fold(cloth, |cloth, (vertex, at)| cloth.pin(pin([vertex]).displacement(deformation * at - at))),
        NO_GRAVITY,
    );

    let (u, v) = (deformation * warp, deformation * weft);
    let (p, q, s) = ((u.dot(&u) - 1.0) / 2.0, (v.dot(&v) - 1.0) / 2.0, u.dot(&v));
    assert!(farthest_apart(&positions(&state), &mapped(&mesh, |at| deformation * at)) < 1e-8);
    for stress in state.cloth("disc").unwrap().stresses() {
        assert_relative_eq!(
            stress,
            Vec3::new(8e3 * p + 300.0 * q, 300.0 * p + 5e3 * q, 42.0 * s),
            max_relative = 1e-4
        );
    }
}

#[test]
fn a_stiff_strip_does_not_lock_whatever_its_weave() {
    for (stretch, shear_ratio, cut) in
        [(2e3, 0.5, 0.0), (2e6, 0.5, 0.0), (2e6, 0.025, 45.0), (2e6, 0.005, 30.0)]
    {
        let error = Strip { stretch, shear_ratio, cut, ..Strip::new(100.0, 2.5e-3) }.tip_error().unwrap();
        assert!(error < 3e-3, "K = {stretch}, cut at {cut}: {error}");
    }
    let elements = Elements(Membrane::ConstantStrain, Bending::Plate);
    assert!(
        Strip { stretch: 2e6, elements, ..Strip::new(100.0, 2.5e-3) }.tip_error().unwrap() > 6e-3,
        "the case must be one that locks"
    );
}

#[test]
fn ten_times_the_yarn_stiffness_hardly_changes_a_coarse_drape() {
    let [soft, stiff] = [8e3, 8e4].map(|stretch| drape::coarse(stretch, 0).unwrap());
    // The stiffer one has many minima on this mesh, which lie 0.035 to 0.05 above the softer.
    assert!((drape::coefficient(&soft) - drape::coefficient(&stiff)).abs() < 0.06);
}

/// A square held along one side and pulled gently in its plane at the middle of the other.
fn tugged(fabric: Fabric, membrane: Membrane) -> (Mesh, State) {
    let mesh = Shape::cells([1.0; 2], [16; 2]).mesh().unwrap();
    let in_plane = pin(0..17 * 17).axes([false, true, false]);
    let cloth =
        Cloth::new("square", mesh.clone(), fabric).membrane(membrane).pin(Pin::new(at_x(0.0))).pin(in_plane);
    (mesh, settle(cloth.force(Force::steady(vertices([17 * 8 + 16]), 1e-3 * Vec3::x())), NO_GRAVITY))
}

#[test]
fn a_flat_isotropic_sheet_answers_a_point_load_as_constant_strain_triangles_do() {
    let ((mesh, ours), (_, plain)) =
        (tugged(foil(), Membrane::LockingFree), tugged(foil(), Membrane::ConstantStrain));
    assert!(
        farthest_apart(&positions(&ours), &positions(&plain))
            < 1e-3 * farthest_apart(&positions(&plain), mesh.positions())
    );
}

#[test]
fn a_point_load_raises_no_hourglass_pattern_in_a_woven() {
    for fabric in [woven(), sailcloth()] {
        let (mesh, state) = tugged(fabric, Membrane::LockingFree);
        let pull: Vec<_> =
            positions(&state).iter().zip(mesh.positions()).map(|(now, rest)| now.x - rest.x).collect();
        assert!(
            pull[17 * 8..17 * 9].is_sorted(),
            "the loaded yarn must stretch all along: {:?}",
            &pull[17 * 8..17 * 9]
        );
    }
}

#[test]
fn a_sheet_hung_by_its_corners_sags_as_it_does_on_constant_strain_triangles() {
    // Tension carries this sheet, so plain triangles do not lock and serve as the reference.
    let slack = Fabric::woven(0.22, 3e-4, [2e4; 2], 1e4, [0.0; 2]);
    for fabric in [sailcloth(), slack] {
        let cloth = Cloth::new("hammock", Shape::cells([1.0; 2], [20; 2]).mesh().unwrap(), fabric)
            .pin(pin([0, 20, 420, 440]));
        let [ours, plain] = [Membrane::LockingFree, Membrane::ConstantStrain]
            .map(|membrane| sag(&settle(cloth.clone().membrane(membrane), Model::GRAVITY)));
        assert_relative_eq!(ours, plain, max_relative = 0.04);
    }
}

#[test]
fn a_round_foil_sags_by_henckys_formula() {
    // At small slopes, weight acts as a pressure.
    let mesh = Shape::disc(0.5, 0.03).mesh().unwrap();
    let state =
        settle(Cloth::new("foil", mesh.clone(), foil()).pin(pin(rim(&mesh, 0.5))), 100.0 * Model::GRAVITY);
    assert_relative_eq!(
        sag(&state),
        0.6534 * 0.5 * (0.035 * 981.0 * 0.5 / (3.5e9 * 25e-6_f64)).cbrt(),
        max_relative = 0.01
    );
}

#[test]
fn stresses_in_a_bent_stiff_strip_are_those_of_statics() {
    // Off the root the strip hangs almost plumb, and carries the weight below. Each triangle's own
    // strain is far noisier than that.
    let mesh = Shape::rectangle([0.1, 0.02], 2.5e-3).mesh().unwrap();
    let fabric = Fabric::woven(0.2, 3e-4, [2e5; 2], 1e5, [2e-6; 2]);
    let state = settle(
        Cloth::new("strip", mesh.clone(), fabric).pin(Pin::new(at_x(0.0)).clamp(true)),
        Model::GRAVITY,
    );
    let stresses = state.cloth("strip").unwrap().stresses();
    for (at, stress) in mesh.positions().iter().zip(stresses).filter(|(at, _)| at.x > 0.06) {
        assert_relative_eq!(stress, Vec3::x() * 1.962 * (0.1 - at.x), epsilon = 0.005);
    }
}

#[test]
fn a_turned_and_renumbered_scene_gives_the_same_answer() {
    let mesh = Shape::rectangle([0.1, 0.04], 0.01).mesh().unwrap();
    let solved = |turn: Rotation3<f64>, label: &dyn Fn(usize) -> usize| {
        let points =
            (0..mesh.positions().len()).map(|vertex| turn * mesh.positions()[label(vertex)]).collect();
        let moved =
            Mesh::new(points, mesh.triangles().iter().rev().map(|corners| corners.map(label)).collect())
                .unwrap();
        let root = (0..mesh.positions().len()).filter(|&vertex| mesh.positions()[vertex].x == 0.0).map(label);
        let cloth = Cloth::new("strip", moved, woven())
            .warp(turn * Vec3::new(1.0, 0.0, 0.3))
            .pin(pin(root).clamp(true));
        let now = positions(&settle(cloth, turn * Model::GRAVITY / 10.0));
        (0..now.len()).map(|vertex| turn.inverse() * now[label(vertex)]).collect::<Vec<_>>()
    };
    let reversed = |vertex| mesh.positions().len() - 1 - vertex;
    assert!(
        farthest_apart(
            &solved(Rotation3::identity(), &|vertex| vertex),
            &solved(Rotation3::new(Vec3::new(0.3, -1.0, 2.0)), &reversed)
        ) < 1e-7
    );
}
