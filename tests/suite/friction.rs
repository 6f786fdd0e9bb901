//! Coulomb's law.

use std::f64::consts::PI;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{Cloth, Fabric, Mesh, Model, Obstacle, Pin, Selection, Settings, Shape};

use crate::cases::contact::{floor, incline, shirting};
use crate::common::*;

#[test]
fn a_sheet_sticks_below_the_friction_angle_and_slides_above_it() {
    for friction in [0.2, 0.5, 1.0] {
        let [creep, acceleration] = incline(friction, 0.97 * friction).unwrap();
        assert!(creep.abs() < 2e-3 && acceleration.abs() < 1e-9, "{creep} m, {acceleration} m/s²");
        for slope in [1.03 * friction, 1.5 * friction] {
            let theory = 9.81 * (slope - friction) / f64::hypot(1.0, slope);
            assert_relative_eq!(incline(friction, slope).unwrap()[1], theory, max_relative = 1e-3);
        }
    }
}

#[test]
fn a_dragged_sheet_takes_mu_times_its_weight_and_that_much_work() {
    let edge = Pin::new(at_x(0.05)).axes([true, false, false]).displacement(Vec3::x() * 0.02);
    for settings in [Settings::load_steps(4), euler(0.05, 1.0)] {
        let (_, end, _) = run_with(
            vec![swatch("sheet", 0.0).pin(edge.clone())],
            vec![floor().friction(0.4)],
            Model::GRAVITY,
            settings,
        );
        assert_abs_diff_eq!(contact_force(&end), Vec3::new(-0.4, 1.0, 0.0) * WEIGHT, epsilon = 1e-4 * WEIGHT);
        assert_relative_eq!(end.reaction().x, 0.4 * WEIGHT, max_relative = 1e-4);
        // In the static solve the weight rises with the move, in four steps.
        let (mean_load, tolerance) = if end.is_stable().is_some() { (2.5 / 4.0, 0.05) } else { (1.0, 0.002) };
        assert_relative_eq!(
            end.energies().entry("friction_work").unwrap(),
            0.4 * mean_load * WEIGHT * 0.02,
            max_relative = tolerance
        );
    }
}

#[test]
fn two_cloths_take_the_mean_of_their_frictions() {
    let all = Selection::Sphere(Vec3::zeros(), 1.0);
    let lower = Cloth::new("lower", square(0.3, 3, up(0.0)), shirting(3e-4)).friction(0.1).pin(Pin::new(all));
    let edge = Pin::new(at_x(0.05)).axes([true, false, false]).displacement(Vec3::x() * 0.02);
    let upper = swatch("upper", 3e-4).friction(0.5).pin(edge);
    let (_, end, _) = run_with(vec![lower, upper], vec![], Model::GRAVITY, euler(0.05, 1.0));
    assert_relative_eq!(end.cloth("upper").unwrap().reaction().x, 0.3 * WEIGHT, max_relative = 0.02);
}

#[test]
fn one_static_step_carries_a_sheet_along_every_keyframe() {
    let still = Vec3::zeros();
    let moved = |obstacles| {
        let (start, end, _) =
            run_with(vec![swatch("sheet", 0.0)], obstacles, Model::GRAVITY, Settings::equilibrium());
        positions(&end)[0].x - positions(&start)[0].x
    };
    let going =
        |obstacle: Obstacle, x: f64| obstacle.keyframe(0.0, still, still).keyframe(1.0, Vec3::x() * x, still);
    assert_relative_eq!(moved(vec![going(floor(), 0.1)]), 0.1, max_relative = 1e-3);
    // A wall pushes the sheet 10 mm, and goes back.
    let wall = going(Obstacle::plane(Vec3::x() * -0.06, Vec3::x()), 0.02).keyframe(2.0, still, still);
    assert_relative_eq!(moved(vec![floor().friction(0.1), wall]), 0.01015, max_relative = 0.02);
}

#[test]
fn a_turntable_carries_the_sheet_round() {
    let still = Vec3::zeros();
    let table = Obstacle::cylinder([up(-0.01), up(0.0)], 0.1)
        .friction(0.8)
        .keyframe(0.0, still, still)
        .keyframe(4.0, still, up(PI));
    let (start, end, _) = run_with(vec![swatch("sheet", 0.0)], vec![table], Model::GRAVITY, euler(0.1, 2.0));
    let turned: Vec<_> = positions(&start).iter().map(|at| Vec3::new(at.z, at.y, -at.x)).collect();
    assert!(farthest_apart(&positions(&end), &turned) < 1e-4);
}

/// Euler and Eytelwein: the tension across a wrap of angle `θ` grows by `exp(μ θ)`.
#[test]
fn a_tape_pulled_over_a_rod_obeys_the_capstan_equation() {
    let (radius, cells) = (0.0201, 48);
    let flat = Shape::cells([2.0 * PI * radius, 0.01], [cells, 1]).mesh().unwrap();
    let wrapped = mapped(&flat, |at| {
        let angle = (at.x / radius - PI / 2.0).clamp(0.0, PI);
        let hanging = (at.x - (angle + PI / 2.0) * radius).abs();
        Vec3::new(-radius * angle.cos(), radius * angle.sin() - hanging, at.z)
    });
    let tape = Cloth::new(
        "tape",
        Mesh::new(wrapped, flat.triangles().to_vec()).unwrap(),
        Fabric::woven(1e-3, 2e-4, [2e4; 2], 1e4, [0.0; 2]),
    );
    let pulled = pin([cells, 2 * cells + 1]).displacement(up(-0.01));
    let tape = tape.warp(Vec3::z()).mass(vertices([0, cells + 1]), 0.005).pin(pulled);
    let rod = Obstacle::capsule([Vec3::z() * -0.1, Vec3::z() * 0.1], 0.02).friction(0.3);
    let (_, end, _) = run_with(vec![tape], vec![rod], Model::GRAVITY, Settings::load_steps(10));
    assert_relative_eq!(-end.reaction().y, 0.01 * 9.81 * (0.3 * PI).exp(), max_relative = 0.02);
}

#[test]
fn a_finer_path_takes_longer_and_drags_a_sheet_to_about_the_same_place() {
    let lay = |settings: Settings| {
        let model = model_with(
            [swatch("sheet", 0.0).pin(pin([0]).displacement(Vec3::x() * -0.02))],
            [floor()],
            Model::GRAVITY,
        )
        .unwrap();
        let mut simulation = selvedge::Simulation::new(&model, settings)?;
        Ok::<_, selvedge::ModelError>((positions(simulation.run().unwrap()), simulation.trace().len()))
    };
    let (usual, fine) = (Settings::equilibrium(), Settings::equilibrium().stride(0.01).path_tolerance(0.025));
    let [usual, fine] = [usual, fine].map(|settings| lay(settings).unwrap());
    assert!(farthest_apart(&usual.0, &fine.0) < 2e-3);
    assert!(fine.1 > usual.1, "{} and {}", fine.1, usual.1);
    assert!(lay(Settings::equilibrium().stride(2.0)).unwrap_err().to_string().contains("stride"));
    assert!(
        lay(Settings::equilibrium().path_tolerance(1.0))
            .unwrap_err()
            .to_string()
            .contains("path's tolerance")
    );
}
