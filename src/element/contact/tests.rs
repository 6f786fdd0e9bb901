//! The derivatives of one pair's energy and forces, against central differences.

use approx::assert_relative_eq;
use nalgebra::{Rotation3, SVector};

use super::touch::{PairModel, flat};
use super::{Contact, ContactProperties};
use crate::geometry::collision::{ClothSurface, Kind, Pair, Points, World};
use crate::geometry::mesh::Mesh;
use crate::numerics::math::{Random, Vec3};

const PAIRS: [Pair; 2] = [
    Pair { kind: Kind::PointFace, points: [0, 3, 4, 5] },
    Pair { kind: Kind::EdgeEdge, points: [0, 1, 3, 4] },
];

/// Two triangles so thick that any pair nearby is within range.
fn contact() -> Contact {
    let surface = Mesh::new(vec![Vec3::zeros(), Vec3::x(), Vec3::y()], vec![[0, 1, 2]])
        .unwrap()
        .clean()
        .unwrap()
        .surface;
    let sheet = || ClothSurface {
        surface: &surface,
        thickness: 4.0,
        touches_itself: true,
        beads: Vec::new(),
        parted: Vec::new(),
        stitched: Vec::new(),
    };
    let properties = ContactProperties {
        barrier_stiffness: 3.0,
        friction: 0.4,
        self_friction: 0.0,
        elastic_limit: 0.3,
        density: 1.0,
    };
    Contact {
        world: World::new(&[sheet(), sheet()], &[]),
        nodes: (0..6).collect(),
        areas: vec![0.5; 6],
        properties: vec![properties; 2],
    }
}

fn points(random: &mut Random) -> Points {
    Points { cloth: (0..6).map(|_| random.vector()).collect(), obstacles: Vec::new() }
}

fn moved(at: &Points, pair: Pair, steps: &[Vec3; 4], factor: f64) -> Points {
    let mut at = at.clone();
    pair.points.iter().zip(steps).for_each(|(&point, step)| at.cloth[point as usize] += step * factor);
    at
}

#[track_caller]
fn check_barrier(contact: &Contact, at: &Points, pair: Pair, random: &mut Random) {
    let steps = [(); 4].map(|()| random.vector());
    let [behind, here, ahead] = [-1e-7, 0.0, 1e-7]
        .map(|factor| PairModel::new(contact, &moved(at, pair, &steps, factor), pair, 1.0, None));
    assert_relative_eq!(contact.energy(at, &pair, 1.0).unwrap(), here.energy, max_relative = 1e-12);
    let tolerance = 1e-5 * here.hessian.norm();
    assert_relative_eq!(
        here.gradient.dot(&flat(&steps)),
        (ahead.energy - behind.energy) / 2e-7,
        epsilon = 1e-2 * tolerance,
        max_relative = 1e-6
    );
    assert_relative_eq!(
        here.hessian * flat(&steps),
        (ahead.gradient - behind.gradient) / 2e-7,
        epsilon = tolerance
    );

    let (turn, shift) = (Rotation3::new(random.vector()), random.vector());
    let turned =
        Points { cloth: at.cloth.iter().map(|point| turn * point + shift).collect(), obstacles: Vec::new() };
    assert_relative_eq!(
        contact.energy(&turned, &pair, 1.0).unwrap(),
        here.energy,
        epsilon = 1e-12,
        max_relative = 1e-8
    );
    // A prediction that has come true leaves the Hessian exact.
    assert_relative_eq!(
        PairModel::new(contact, at, pair, 1.0, Some(here.force)).hessian,
        here.hessian,
        epsilon = tolerance
    );
}

#[test]
fn barrier_derivatives_wherever_the_closest_points_are() {
    let (contact, mut random) = (contact(), Random::new(0));
    let mut seen = std::collections::BTreeSet::new();
    for pair in PAIRS.repeat(300) {
        let at = points(&mut random);
        check_barrier(&contact, &at, pair, &mut random);
        seen.insert((
            pair.kind,
            contact.world.gap(&at, &pair).0.weights.iter().map(|weight| *weight != 0.0).collect::<Vec<_>>(),
        ));
    }
    // A face has seven regions, and two edges have nine.
    assert_eq!(seen.len(), 16);
}

#[test]
fn the_barrier_fades_smoothly_as_edges_become_parallel() {
    let (contact, mut random) = (contact(), Random::new(1));
    let crossing = |angle: f64| {
        let along = Vec3::new(angle.cos(), angle.sin(), 0.0) / 2.0;
        let cloth = vec![
            -Vec3::x() / 2.0,
            Vec3::x() / 2.0,
            Vec3::y(),
            Vec3::z() - along,
            Vec3::z() + along,
            Vec3::y(),
        ];
        Points { cloth, obstacles: Vec::new() }
    };
    for angle in [0.06, 0.05, 0.02, 0.005] {
        check_barrier(&contact, &crossing(angle), PAIRS[1], &mut random);
    }
    let [near, nearer, parallel] =
        [1e-6, 1e-9, 0.0].map(|angle| PairModel::new(&contact, &crossing(angle), PAIRS[1], 1.0, None));
    assert_eq!((parallel.energy, parallel.gradient), (0.0, SVector::zeros()));
    assert_relative_eq!(near.gradient.norm(), 1e3 * nearer.gradient.norm(), max_relative = 1e-3);
    assert_relative_eq!(parallel.hessian.norm(), nearer.hessian.norm(), max_relative = 0.5);
}

#[test]
fn the_hessian_and_the_feedback_make_up_frictions_exact_jacobian() {
    let (contact, mut random, mut sticking) = (contact(), Random::new(2), 0);
    for pair in PAIRS.repeat(100) {
        let (at, steps) = (points(&mut random), [(); 4].map(|()| random.vector()));
        let start = moved(&at, pair, &[(); 4].map(|()| random.vector()), 0.4);
        let [behind, here, ahead] = [-1e-7, 0.0, 1e-7].map(|factor| {
            let at = moved(&at, pair, &steps, factor);
            PairModel::new(&contact, &at, pair, 1.0, None).with_friction(
                &contact,
                [&start, &at],
                Vec3::zeros(),
                None,
            )
        });
        let predicted =
            here.hessian * flat(&steps) + here.nonsymmetric(&steps.map(|step| step * 1e-7)).unwrap() / 1e-7;
        assert_relative_eq!(
            predicted,
            (ahead.gradient - behind.gradient) / 2e-7,
            epsilon = 1e-5 * here.hessian.norm()
        );
        let friction = here.friction.unwrap();
        let slope = (friction.energy(steps[0] * 1e-7) - friction.energy(steps[0] * -1e-7)) / 2e-7;
        assert_relative_eq!(
            friction.limit * friction.direction().dot(&steps[0]),
            slope,
            epsilon = 1e-6 * friction.limit
        );
        sticking += usize::from(friction.slip.norm() < friction.elastic_limit);
    }
    assert!((20..180).contains(&sticking));
}
