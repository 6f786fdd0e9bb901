use approx::assert_relative_eq;

use super::bending::BendingLaw;
use super::dials::{FAST, KES};
use super::fabric::Fabric;
use super::law::Law;
use super::membrane::MembraneLaw;
use super::recording::Recording;
use super::spline::Spline;
use crate::numerics::math::Random;

fn fabric() -> Fabric {
    Fabric::woven(0.1, 3e-4, [1.0; 2], 1.0, [1.0; 2])
        .stretch_curves([&[(0.02, 5.0), (0.05, 40.0), (0.06, 300.0)], &[(0.1, 20.0), (0.3, 200.0)]])
        .shear_curve(&[(0.1, 2.0), (0.3, 4.0), (0.5, 30.0)])
        .bending_curves([&[(20.0, 2e-4), (100.0, 5e-4)], &[(50.0, 1e-4), (90.0, 4e-4)]])
        .recovery([0.4, 0.7])
        .shear_recovery(0.5)
        .shear_friction(0.8)
        .jamming(0.6)
        .coupling(20.0)
        .bending_coupling(2e-7)
}

#[test]
fn a_spline_passes_through_any_rising_points_and_rises_everywhere() {
    let mut random = Random::new(0);
    for count in (1..=8).cycle().take(200) {
        let mut last = [0.0; 2];
        let points = Vec::from_iter((0..count).map(|_| {
            last = last.map(|value| value + 1e-3_f64.powf(random.fraction()));
            last
        }));
        let spline = Spline::through(&points);
        points
            .iter()
            .for_each(|&[x, y]| assert_relative_eq!(spline.at(x * (1.0 - 1e-14))[1], y, max_relative = 1e-8));
        let mut slopes = (-20..400).map(|step| spline.at(last[0] * f64::from(step) / 300.0)[2]);
        assert!(
            spline.least_slope() > 0.0 && slopes.all(|slope| slope >= spline.least_slope() * (1.0 - 1e-9))
        );
    }
}

#[test]
fn stresses_and_tangents_are_the_energys_derivatives_after_any_history() {
    let (fabric, mut random) = (fabric(), Random::new(1));
    fabric.check().unwrap();
    let laws: [(&dyn Law, [f64; 3]); 2] =
        [(&MembraneLaw::of(&fabric), [0.1, 0.5, 0.9]), (&BendingLaw::of(&fabric), [150.0; 3])];
    for (law, sizes) in laws {
        let (mut history, mut strain) = (vec![0.0; law.history_size()], [0.0; 3]);
        for step in 0..2000 {
            let share = [1.0, 0.05, 0.004][step % 3];
            strain = [0, 1, 2].map(|part| {
                strain[part] + share * (sizes[part] * (2.0 * random.fraction() - 1.0) - strain[part])
            });
            let here = law.respond(strain, &history);
            for (part, size) in sizes.map(|size| 1e-8 * size).into_iter().enumerate() {
                let [below, above] = [-size, size].map(|change| {
                    let mut moved = strain;
                    moved[part] += change;
                    law.respond(moved, &history)
                });
                let noise = 1e-13 * here.energy.abs() / size;
                assert_relative_eq!(
                    (above.energy - below.energy) / (2.0 * size),
                    here.stress[part],
                    max_relative = 1e-5,
                    epsilon = noise
                );
                let column = [0, 1, 2].map(|row| (above.stress[row] - below.stress[row]) / (2.0 * size));
                assert_relative_eq!(
                    column[..],
                    here.tangent[part][..],
                    max_relative = 1e-3,
                    epsilon = 1e-4 * here.tangent[part][part]
                );
            }
            assert!(nalgebra::Matrix3::from(here.tangent).cholesky().is_some(), "{strain:?}");
            law.update(strain, &mut history);
            let after = law.respond(strain, &history);
            assert!(after.energy <= here.energy + 1e-12 * here.energy.abs());
            assert_relative_eq!(after.stress[..], here.stress[..], max_relative = 1e-9);
        }
    }
}

#[test]
fn straight_bending_curves_give_the_linear_plate() {
    let linear = Fabric::woven(0.1, 3e-4, [1e3; 2], 40.0, [4e-6, 1e-6]).twist(3e-7).bending_coupling(5e-7);
    let law =
        BendingLaw::of(&linear.clone().bending_curves([&[(10.0, 4e-5), (30.0, 12e-5)], &[(10.0, 1e-5)]]));
    for curvature in [[0.0; 3], [70.0, -20.0, 45.0]] {
        let tangent = nalgebra::Matrix3::from(law.respond(curvature, &[]).tangent);
        assert_relative_eq!(tangent, linear.bending_stiffness(), epsilon = 1e-16);
    }
}

/// Out along `x²` and back along `x⁴`, which gives back 3/5 of the work.
#[test]
fn a_recording_gives_its_first_loading_and_the_work_that_comes_back() {
    let cycle = |top: f64| {
        let shares = (0..=200).map(|step| f64::from(step) / 200.0);
        let back = shares.clone().rev().map(move |share| [top * share, top * top * share.powi(4)]);
        shares.map(move |share| [top * share, (top * share).powi(2)]).chain(back)
    };
    let rows = Vec::from_iter([0.5, 1.0].into_iter().flat_map(cycle));
    let loading = Recording(&rows).loading();
    assert_eq!(loading.last(), Some(&[1.0; 2]));
    loading.iter().for_each(|&[x, y]| assert_relative_eq!(x * x, y, max_relative = 0.01));
    assert_relative_eq!(Recording(&rows).recovery().unwrap(), 0.6, max_relative = 0.01);
    assert_eq!(Recording(&[[0.1, 1.0], [0.2, 3.0], [0.21, 0.0]]).recovery(), None);
}

#[test]
fn every_dial_has_a_unit_of_its_dimension() {
    assert!(KES.iter().chain(FAST).all(|dial| dial.factor() > 0.0));
}

#[test]
fn a_first_loading_goes_on_from_the_last_peak_however_few_rows_a_cycle_has() {
    let rows = [[0.01, 10.0], [0.02, 20.0], [-0.01, 0.0], [0.04, 40.0]];
    for [extension, force] in Recording(&rows).loading() {
        assert_relative_eq!(force, 1e3 * extension, max_relative = 1e-12);
    }
}
