//! Nothing passes through anything, and what rests is held at its thickness.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{Cause, Cloth, Fabric, Mesh, Model, Obstacle, Pin, Selection, Settings, Shape, Simulation};

use crate::cases::contact::{self, floor, shirting};
use crate::cases::exact::{self, intersections};
use crate::common::*;

#[test]
fn the_exact_tests_tell_one_bit_from_none() {
    let flat = [Vec3::zeros(), Vec3::x(), Vec3::z()].map(|corner| corner + up(1.0));
    let spike = |tip: f64| [Vec3::new(0.2, tip, 0.2), Vec3::new(0.2, 2.0, 0.3), Vec3::new(0.9, 2.0, 0.2)];
    assert_eq!([0.5, 1.0, 1_f64.next_up()].map(|tip| exact::meet(flat, spike(tip))), [true, true, false]);
    let beside = |x: f64| [Vec3::new(x, 1.0, 0.5), Vec3::new(2.0, 1.0, 0.0), Vec3::new(2.0, 1.0, 2.0)];
    assert_eq!([0.5, 0.5_f64.next_up()].map(|x| exact::meet(flat, beside(x))), [true, false]);
    for (center, radius) in
        [(Vec3::new(0.2, 0.5, 0.2), 0.5), (Vec3::new(0.5, 4.0, -4.0), 5.0), (Vec3::new(-3.0, 5.0, 0.0), 5.0)]
    {
        assert_eq!(
            [radius, f64::next_down(radius)].map(|radius| exact::meets_ball(flat, center, radius)),
            [true, false]
        );
    }
}

#[test]
fn a_strip_folded_onto_itself_passes_through_only_without_self_contact() {
    let crossings = |self_contact| {
        let mesh = Shape::rectangle([0.2, 0.03], 0.012).mesh().unwrap();
        let looped = mapped(&mesh, |at| {
            let curled = rolled(Vec3::new((at.x - 0.1).max(0.0), 0.0, at.z), Vec3::x(), 0.025);
            curled + Vec3::x() * at.x.min(0.1)
        });
        let tip = Selection::Line(Vec3::x() * 0.2, Vec3::new(0.2, 0.0, 0.03));
        let base = Pin::new(Selection::Box(Vec3::zeros(), Vec3::new(0.1, 0.0, 1.0)));
        let cloth = Cloth::new("strip", mesh, shirting(3e-4)).start(looped).pin(base).mass(tip, 1e-3);
        let (_, end, _) =
            run_with(vec![cloth.self_contact(self_contact)], vec![], Model::GRAVITY, euler(0.02, 0.1));
        intersections(&end, &[])
    };
    assert!(crossings(false) > 0);
    assert_eq!(crossings(true), 0);
}

#[test]
fn random_drops_never_intersect_at_any_step() {
    for (seed, dt) in [(0, 0.1), (1, 0.001), (2, 0.01), (3, 0.03), (4, 0.01), (5, 0.003), (6, 0.1)] {
        let drop = contact::random_drop(seed, dt, Some(5)).unwrap();
        assert_eq!(drop.intersections, 0, "seed {seed}");
        assert!(contact_force(&drop.last).y > 0.0, "seed {seed} has not landed");
    }
}

#[test]
fn cubic_triangles_that_fold_double_go_on_and_never_intersect() {
    assert_eq!(contact::random_drop(4, 0.01, None).unwrap().intersections, 0);
}

#[test]
fn a_strip_twisted_two_turns_does_not_intersect() {
    let twisted = contact::twisted_strip(0.013).unwrap();
    assert_eq!(twisted.intersections, 0);
    assert!(energy(&twisted.last, "contact") > 0.0);
}

#[test]
fn coarse_copies_of_the_bundled_drapes_rest_on_their_obstacles() {
    for (name, overrides) in [
        ("sphere", &["cloth.mesh.edge=45mm", "solve.mode=static"][..]),
        ("round-table", &["cloth.mesh.edge=35mm", "cloth.mesh.guide.edge=30mm"]),
        ("square-table", &["cloth.mesh.edge=35mm"]),
        ("layers", &["cloth.0.mesh.edge=30mm", "cloth.1.mesh.edge=30mm"]),
        ("skirt", &["cloth.mesh.edge=35mm"]),
    ] {
        let drape = contact::bundled(name, overrides).unwrap();
        assert_eq!((drape.intersections, drape.last.is_stable()), (0, Some(true)), "{name}");
        let weight = 9.81 * drape.last.cloths().map(|cloth| cloth.mass()).sum::<f64>();
        assert_abs_diff_eq!(contact_force(&drape.last), up(weight), epsilon = 1e-5 * weight);
    }
}

#[test]
fn layers_rest_at_their_thickness_however_thin_or_finely_meshed() {
    // In the last case the edges are under half the thickness.
    for (thickness, size) in [(2e-5, 0.1), (3e-4, 0.1), (2e-3, 0.1), (2e-3, 0.004)] {
        let sheet = |name, size, height, thickness| {
            Cloth::new(name, square(size, 5, up(height)), shirting(thickness))
        };
        let cloths = vec![
            sheet("lower", size, 2.0 * thickness, thickness),
            sheet("upper", 0.8 * size, 6.0 * thickness, 2.0 * thickness),
        ];
        let (start, end, _) = run_with(cloths, vec![floor()], Model::GRAVITY, Settings::equilibrium());
        assert_eq!(energy(&start, "contact"), 0.0);
        for (cloth, height) in [(0, 0.5), (1, 2.0)] {
            assert_relative_eq!(heights(&end, cloth)[..], [height * thickness; 2][..], max_relative = 0.05);
        }
    }
}

#[test]
fn a_mesh_finer_than_its_thickness_bends_as_if_it_had_no_self_contact() {
    let cantilever = |self_contact| {
        let fabric = Fabric::woven(0.2, 4e-3, [2e3; 2], 1e3, [1e-6; 2]);
        let cloth = Cloth::new("strip", Shape::rectangle([0.02, 0.005], 1.2e-3).mesh().unwrap(), fabric);
        settle(cloth.pin(Pin::new(at_x(0.0)).clamp(true)).self_contact(self_contact), Model::GRAVITY)
    };
    assert!(sag(&cantilever(true)) > 0.01);
    assert_eq!(positions(&cantilever(true)), positions(&cantilever(false)));
}

#[test]
fn the_contact_distance_and_energy_converge_with_the_mesh() {
    let resting = |cells| {
        let cloth = Cloth::new("sheet", square(0.1, cells, up(1e-3)), shirting(3e-4));
        let end = run_with(vec![cloth], vec![floor()], Model::GRAVITY, Settings::equilibrium()).1;
        [heights(&end, 0)[0], energy(&end, "contact")]
    };
    assert_relative_eq!(resting(3)[..], resting(12)[..], max_relative = 1e-4);
}

#[test]
fn a_distant_obstacle_changes_nothing() {
    for settings in [Settings::equilibrium(), euler(0.01, 0.1)] {
        let hung = |obstacles| {
            positions(
                &run_with(
                    vec![swatch("sheet", 0.0).pin(pin([0, 1]))],
                    obstacles,
                    Model::GRAVITY,
                    settings.clone(),
                )
                .1,
            )
        };
        assert_eq!(
            hung(vec![Obstacle::sphere(up(5.0), 1.0), Obstacle::plane(up(-9.0), Vec3::y())]),
            hung(vec![])
        );
    }
}

#[test]
fn a_rising_obstacle_of_each_kind_lifts_the_sheet_without_shorter_steps() {
    let (axis, rail) = ([up(-0.02), up(-0.01)], [-0.1, 0.1].map(|x| Vec3::new(x, -0.21, 0.0)));
    let tray = Mesh::new(
        square(0.2, 2, up(-0.01)).positions().to_vec(),
        square(0.2, 2, up(0.0)).triangles().to_vec(),
    );
    for obstacle in [
        Obstacle::plane(up(-0.01), Vec3::y()),
        Obstacle::sphere(up(-0.51), 0.5),
        Obstacle::capsule(rail, 0.2),
        Obstacle::cylinder(axis, 0.1),
        Obstacle::cuboid([Vec3::new(-0.1, -0.02, -0.1), Vec3::new(0.1, -0.01, 0.1)]),
        Obstacle::mesh(tray.unwrap()),
    ] {
        let rising =
            obstacle.keyframe(0.0, Vec3::zeros(), Vec3::zeros()).keyframe(1.0, up(1.0), Vec3::zeros());
        let model = model_with([swatch("sheet", 0.0)], [rising], Model::GRAVITY).unwrap();
        let mut simulation = Simulation::new(&model, euler(0.03, 0.3)).unwrap();
        assert_abs_diff_eq!(heights(simulation.run().unwrap(), 0)[1], 0.29 + 1.5e-4, epsilon = 5e-4);
        assert_relative_eq!(contact_force(simulation.state()).y, WEIGHT, max_relative = 0.02);
        assert!(simulation.trace().iter().all(|row| (row.time - 0.03 * row.step as f64).abs() < 1e-12));
    }
}

#[test]
fn a_sheet_that_cannot_come_to_rest_or_get_away_is_a_typed_failure() {
    let press = Obstacle::sphere(up(0.06), 0.05).keyframe(0.0, Vec3::zeros(), Vec3::zeros()).keyframe(
        0.1,
        up(-0.02),
        Vec3::zeros(),
    );
    for (obstacles, settings, cause) in [
        (vec![Obstacle::sphere(Vec3::x(), 0.05)], Settings::equilibrium(), Cause::FallsAway),
        (
            vec![Obstacle::plane(up(-0.1), Vec3::new(1.0, 1.0, 0.0))],
            Settings::equilibrium(),
            Cause::FallsAway,
        ),
        (vec![floor(), press], euler(0.02, 0.1), Cause::Trapped),
    ] {
        let model = model_with([swatch("sheet", 1e-3)], obstacles, Model::GRAVITY).unwrap();
        assert_eq!(Simulation::new(&model, settings).unwrap().run().unwrap_err().cause(), cause);
    }
}

#[test]
fn contact_gives_the_same_bits_on_any_number_of_threads() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let sheet =
            |name, height| Cloth::new(name, square(0.1, 13, up(height)), shirting(3e-4)).friction(0.3);
        let (cloths, ball) =
            (vec![sheet("lower", 0.0), sheet("upper", 1e-3)], Obstacle::sphere(up(-0.05), 0.05));
        pool.install(|| positions(&run_with(cloths, vec![ball], Model::GRAVITY, euler(0.01, 0.02)).1))
    };
    assert_eq!(on(1), on(3));
}
