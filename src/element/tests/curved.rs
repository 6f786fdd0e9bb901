//! The cubic triangle's derivatives against central differences.

use std::array::from_fn;
use std::sync::Arc;

use approx::assert_relative_eq;
use nalgebra::{DVector, Matrix3};

use super::{Probe, deformed, seeds, triangle};
use crate::element::damper::Damper;
use crate::element::{
    CurvedBarrier, CurvedCollapse, CurvedMembrane, CurvedPlate, CurvedSide, MaterialPoint, RestShape,
    Stabilization, YarnLimit,
};
use crate::geometry::mesh::cubic::{self, Net};
use crate::numerics::math::{Random, Vec3};

const STIFFNESS: Matrix3<f64> = Matrix3::new(9.0, 2.0, 0.0, 2.0, 4.0, 0.0, 0.0, 0.0, 0.5);
const STABILIZATION: Stabilization = Stabilization(Vec3::new(0.2, 0.5, 1.0));

/// The nodes of a straight triangle, each moved at random by up to `roughness`.
fn net(corners: [Vec3; 3], roughness: f64, random: &mut Random) -> Net<3> {
    from_fn(|node| cubic::within(corners, cubic::place(node)) + roughness * random.vector())
}

fn shape(net: Net<3>) -> Arc<RestShape> {
    Arc::new(RestShape::new(net, &[Vec3::x()]).unwrap())
}

fn material(rest: &RestShape) -> [MaterialPoint; 6] {
    rest.areas.map(|area| MaterialPoint::new(STIFFNESS * area, None))
}

fn membrane(rest: &Arc<RestShape>) -> CurvedMembrane {
    let (nodes, material) = (from_fn(|node| node), material(rest));
    CurvedMembrane { nodes, rest: rest.clone(), material, stabilization: STABILIZATION }
}

#[test]
fn membrane_derivatives_with_a_curved_rest_shape() {
    for mut random in seeds().take(6) {
        let (corners, _) = triangle(&mut random);
        let (rest, points) = (shape(net(corners, 0.02, &mut random)), net(corners, 0.2, &mut random));
        Probe::new(membrane(&rest), &points).check_derivatives(1e-5).check_rigid_motion(&mut random);
        Probe::new(Damper::beside(&[membrane(&rest)].into(), 0.1).remove(0), &points).check_derivatives(1e-5);
    }
}

#[test]
fn a_uniform_strain_stores_its_whole_energy() {
    let mut random = Random::new(0);
    let (corners, _) = triangle(&mut random);
    let stretched = deformed(corners, [1.55, 0.8], std::f64::consts::FRAC_PI_3, &mut random);
    let (rest, strain) = (shape(net(corners, 0.0, &mut random)), Vec3::new(0.70125, -0.18, 0.62));
    let area = (corners[1] - corners[0]).cross(&(corners[2] - corners[0])).norm() / 2.0;
    let probe = Probe::new(membrane(&rest), &net(stretched, 0.0, &mut random));
    assert_relative_eq!(
        probe.energy(&probe.x),
        area * strain.dot(&(STIFFNESS * strain)) / 2.0,
        max_relative = 1e-10
    );
}

#[test]
fn barrier_derivatives_and_safe_step() {
    for mut random in seeds().take(6) {
        let (corners, _) = triangle(&mut random);
        let (nodes, rest) = (from_fn(|node| node), shape(net(corners, 0.0, &mut random)));
        let bound = || YarnLimit::new(rest.area(), [35.0, 20.0], [1.55, 1.1]);
        let limit = || CurvedBarrier { nodes, rest: rest.clone(), bound: bound() };
        let taut = net(deformed(corners, [1.545, 1.096], 1.2, &mut random), 3e-5, &mut random);
        for limit_floor in [0.0, 0.8] {
            Probe { limit_floor, ..Probe::new(limit(), &taut) }
                .check_derivatives(1e-7)
                .check_rigid_motion(&mut random);
        }
        let collapse =
            CurvedCollapse { nodes, rest: rest.clone(), shear: 2.0, onset: CurvedCollapse::PINCHED };
        let sheared = net(deformed(corners, [1.2, 0.9], 0.3, &mut random), 1e-5, &mut random);
        Probe::new(collapse, &sheared).check_derivatives(1e-7);

        let probe = Probe::new(limit(), &net(corners, 0.0, &mut random));
        let step = DVector::from_fn(30, |_, _| random.signed());
        let safe = probe.potential.safe_fraction(&probe.at(&probe.x), step.as_slice());
        assert!(probe.energy(&(&probe.x + &step * safe * (1.0 - 1e-8))).is_finite());
        assert!(probe.energy(&(&probe.x + &step * safe * (1.0 + 1e-8))).is_infinite());
    }
}

#[test]
fn a_pinched_triangle_is_held_open_and_a_sheared_one_is_not() {
    for mut random in seeds().take(3) {
        let (corners, _) = triangle(&mut random);
        let flat = net(corners, 0.0, &mut random);
        let energy = |points: [Vec3; 10]| {
            let (nodes, rest, onset) = (from_fn(|node| node), shape(flat), CurvedCollapse::PINCHED);
            let probe = Probe::new(CurvedCollapse { nodes, rest, shear: 2.0, onset }, &points);
            probe.energy(&probe.x)
        };
        let (sine, cosine) = 55_f64.to_radians().sin_cos();
        assert_eq!(energy(flat.map(|at| Vec3::new(at.x + at.y * sine, at.y * cosine, 0.0))), 0.0);
        let height = corners[2] - corners[0].lerp(&corners[1], 0.5);
        let normal = Vec3::z().cross(&(corners[1] - corners[0]));
        // The share `t` of the height becomes `0.3 t + 0.7 t²`, which leaves 0.3 of the area along the base.
        let pinched = flat.map(|at| {
            let share = (at - corners[0]).dot(&normal) / height.dot(&normal);
            at + height * (0.7 * share * (share - 1.0))
        });
        assert!(energy(pinched) > 0.0);
        // The wing of the first side is all but gone.
        let mut wingless = flat;
        wingless[cubic::CENTRE] = flat[3].lerp(&flat[4], 0.5).lerp(&flat[cubic::CENTRE], 1e-4);
        assert!(energy(wingless) > 1e5 * energy(pinched));
    }
}

#[test]
fn plate_derivatives_from_flat_to_sharply_folded() {
    for mut random in seeds().take(3) {
        for angle in [1e-7, 0.4, -1.5, 2.5] {
            let (corners, _) = triangle(&mut random);
            let rest = shape(net(corners, 0.01, &mut random));
            let flap = |side: usize| {
                let (from, to) = (corners[(side + 1) % 3], corners[(side + 2) % 3]);
                let outward = (to - from).cross(&Vec3::z());
                from.lerp(&to, 0.3) + outward * f64::cos(angle) + Vec3::z() * outward.norm() * f64::sin(angle)
            };
            let side = |tip, sign: f64, slopes| CurvedSide {
                tip,
                weights: Vec3::new(-0.7, -0.3, 1.0) * sign,
                offset: Vec3::zeros(),
                rest_angles: Vec3::new(0.1, 0.0, -0.05),
                slopes,
            };
            // An inner edge, the edge of a pinned region, and a free edge.
            let sides =
                [side(10, 1.0, Some((36, -0.8))), side(11, 1.0, None), side(2, -1.0, Some((39, 1.1)))];
            let plate =
                || CurvedPlate::new((0..18).collect(), 12, sides, rest.clone(), material(&rest)).curved();
            let points = [&net(corners, 0.03, &mut random)[..], &[flap(0), flap(1)]].concat();
            let rubbing = |limit| {
                plate().with_friction(|_| 0, (Matrix3::from_diagonal(&Vec3::new(9.0, 4.0, 3.0)), limit))
            };
            let slopes = [(); 6].map(|()| 0.1 * random.signed());
            for plate in [plate(), rubbing(1e9), rubbing(1e-4)] {
                Probe::with_scalars(plate, &points, &slopes)
                    .check_derivatives(1e-6)
                    .check_rigid_motion(&mut random);
            }
            let damper = Damper::beside(&[plate()].into(), 0.1).remove(0);
            Probe::with_scalars(damper, &points, &slopes).check_derivatives(1e-6);
        }
    }
}
