//! What must hold of seeded random scenes.

use nalgebra::Rotation3;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use selvedge::Integrator::{BackwardEuler, Bdf2, Newmark};
use selvedge::{Cloth, Fabric, Mesh, Model, Obstacle, Pin, Settings, Shape, Wind};

use crate::common::*;

fn between(random: &mut ChaCha8Rng, low: f64, high: f64) -> f64 {
    low * (high / low).powf(random.random())
}

/// A sheet hangs by its corners onto a ball, in a wind. `length` and `mass` are the units that it is given in.
fn hammock(
    seed: u64,
    turn: Rotation3<f64>,
    shift: Vec3,
    [length, mass]: [f64; 2],
    shuffled: bool,
    settings: Settings,
) -> Vec<Vec3> {
    let mesh = Shape::rectangle([0.2, 0.15], 0.04).seed(seed).mesh().unwrap();
    let (mut order, mut triangles) = (Vec::from_iter(0..mesh.positions().len()), mesh.triangles().to_vec());
    if shuffled {
        order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        triangles.reverse();
        triangles.iter_mut().for_each(|corners| corners.rotate_left(1));
    }
    let (place, new) = (
        |at: Vec3| (turn * at + shift) / length,
        |old: usize| order.iter().position(|&own| own == old).unwrap(),
    );
    let moved = Mesh::new(
        order.iter().map(|&old| place(mesh.positions()[old])).collect(),
        triangles.iter().map(|corners| corners.map(new)).collect(),
    )
    .unwrap();
    let fabric = Fabric::woven(
        0.3 * length * length / mass,
        1e-3 / length,
        [60.0 / mass, 30.0 / mass],
        8.0 / mass,
        [2e-4 / (mass * length * length); 2],
    );
    let corners = (0..order.len())
        .filter(|&old| (mesh.positions()[old] - Vec3::new(0.1, 0.0, 0.075)).norm() > 0.1249)
        .map(new);
    let wind = Wind::new(turn * Vec3::new(0.1, -0.5, 0.0) / length).density(1.2 * length.powi(3) / mass);
    let cloth =
        Cloth::new("sheet", moved, fabric).warp(turn * Vec3::new(2.0, 0.0, 1.0)).pin(pin(corners)).wind(wind);
    let ball = Obstacle::sphere(place(Vec3::new(0.09, -0.057, 0.07)), 0.05 / length).friction(0.0);
    let end = run_with(vec![cloth], vec![ball], turn * Model::GRAVITY / length, settings.tolerance(1e-8)).1;
    assert!(contact_force(&end).norm() > 0.0);
    (0..order.len()).map(|old| turn.inverse() * (positions(&end)[new(old)] * length - shift)).collect()
}

#[test]
fn moving_turning_renumbering_and_other_units_change_nothing() {
    for seed in 0..4 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut vector = || Vec3::from_fn(|_, _| random.random_range(-3.0..3.0));
        let settings = if seed % 2 == 0 {
            Settings::equilibrium()
        } else {
            Settings::dynamic(0.02, 0.2).integrator(Bdf2)
        };
        let solve = |turn, shift, units, shuffled| {
            hammock(seed, Rotation3::new(turn), shift, units, shuffled, settings.clone())
        };
        let (still, si) = (Vec3::zeros(), [1.0; 2]);
        let plain = solve(still, still, si, false);
        for (case, other) in [
            solve(still, vector(), si, false),
            solve(vector(), still, si, false),
            solve(still, still, si, true),
            solve(still, still, [0.01, 1e-3], false),
        ]
        .iter()
        .enumerate()
        {
            assert!(
                farthest_apart(&plain, other) < 1e-7,
                "seed {seed}, case {case}: {}",
                farthest_apart(&plain, other)
            );
        }
    }
}

#[test]
fn random_scenes_converge_or_fail_with_a_cause_and_stay_finite() {
    let converges = |&seed: &u64| {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (size, stretch) = (between(random, 0.05, 5.0), between(random, 10.0, 1e6));
        let fabric = Fabric::woven(
            between(random, 0.02, 2.0),
            between(random, 2e-5, 2e-3),
            [stretch, stretch * between(random, 0.2, 5.0)],
            stretch * between(random, 1e-3, 0.5),
            [between(random, 1e-7, 1e-2); 2],
        );
        let mesh =
            Shape::rectangle([size, size * between(random, 0.4, 1.0)], size / 4.0).seed(seed).mesh().unwrap();
        let cloth = Cloth::new("sheet", mesh, fabric)
            .warp(Vec3::new(1.0, 0.0, random.random()))
            .pin(Pin::new(at_x(0.0)).clamp(random.random()));
        let dt = between(random, 1e-4, 0.3);
        let settings = [BackwardEuler, Bdf2, Newmark]
            .get(seed as usize % 4)
            .map_or(Settings::equilibrium(), |&method| Settings::dynamic(dt, 5.0 * dt).integrator(method));
        let mut simulation = simulation_of([cloth], Model::GRAVITY, settings);
        let converged = simulation.run().is_ok();
        assert!(
            simulation.state().energies().total().is_finite()
                && positions(simulation.state()).iter().all(|at| at.norm().is_finite()),
            "seed {seed}"
        );
        converged
    };
    assert!((0..60).filter(converges).count() >= 58);
}
