//! Plate bending against closed forms and published curves.

use std::f64::consts::{FRAC_PI_2, PI};

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{Cloth, Curve, Fabric, Model, Pin, Rest, Selection, Shape};

use crate::cases::shells::BENCHMARKS;
use crate::cases::strip::Strip;
use crate::cases::{Elements, Triangles};
use crate::common::*;

/// So light that it stays a linear plate: `B₁ = 4, B₂ = 1, B₁₂ = 0.5, B₆₆ = 0.3`.
fn orthotropic() -> Fabric {
    Fabric::woven(1e-3, 1e-3, [1e3; 2], 500.0, [4.0, 1.0]).bending_coupling(0.5).twist(0.3)
}

/// The patch's bending energy, with the free edges' first-order boundary layer extrapolated away.
fn patch_energy(fabric: &Fabric, bend: impl Fn(Vec3) -> Vec3) -> f64 {
    let [coarse, fine] = [0.02, 0.01].map(|edge| {
        let mesh = Shape::rectangle([0.5, 0.2], edge).mesh().unwrap();
        energy(
            &start(Cloth::new("patch", mesh.clone(), fabric.clone()).start(mapped(&mesh, &bend))),
            "bending",
        )
    });
    2.0 * fine - coarse
}

#[test]
fn a_cylinder_stores_the_same_energy_in_every_direction() {
    for direction in [Vec3::x(), Vec3::z(), Vec3::new(0.6, 0.0, 0.8)] {
        assert_relative_eq!(
            patch_energy(&sailcloth(), |at| rolled(at, direction, 0.5)),
            4e-5,
            max_relative = 0.005
        );
    }
}

#[test]
fn each_rigidity_acts_on_its_own_curvature() {
    for ([warp, weft, twist], twice_density) in
        [([1.0, 0.0, 0.0], 4.0), ([0.0, 1.0, 0.0], 1.0), ([1.0, 1.0, 0.0], 6.0), ([0.0, 0.0, 1.0], 1.2)]
    {
        let bend = |at: Vec3| {
            at + Vec3::y()
                * 1e-3
                * (warp * at.x * at.x / 2.0 + weft * at.z * at.z / 2.0 + twist * at.x * at.z)
        };
        assert_relative_eq!(
            patch_energy(&orthotropic(), bend),
            0.1 * 1e-6 * twice_density / 2.0,
            max_relative = 0.01
        );
    }
}

#[test]
fn lines_of_pins_give_naviers_simply_supported_plate() {
    let (a, b) = (1.0, 0.6);
    let term = |m: f64, n: f64| {
        let stiffness =
            4.0 * (m / a).powi(4) + 2.0 * (0.5 + 2.0 * 0.3) * (m * n / (a * b)).powi(2) + (n / b).powi(4);
        16.0 * 9.81e-3 * (m * FRAC_PI_2).sin() * (n * FRAC_PI_2).sin() / (PI.powi(6) * m * n * stiffness)
    };
    let odd = || (1..60).step_by(2).map(f64::from);
    let navier: f64 = odd().flat_map(|m| odd().map(move |n| term(m, n))).sum();
    let corners = [[0.0, 0.0], [a, 0.0], [a, b], [0.0, b], [0.0, 0.0]].map(|[x, z]| Vec3::new(x, 0.0, z));
    for shape in [Shape::rectangle([a, b], 0.02), Shape::cells([a, b], [50, 30])] {
        let cloth = Cloth::new("plate", shape.mesh().unwrap(), orthotropic());
        let cloth = corners
            .windows(2)
            .fold(cloth, |cloth, side| cloth.pin(Pin::new(Selection::Line(side[0], side[1]))));
        assert_relative_eq!(sag(&settle(cloth, Model::GRAVITY)), navier, max_relative = 0.01);
    }
}

#[test]
fn the_edge_of_a_pinned_region_is_a_true_clamp() {
    let shape = Shape::rectangle([1.2, 0.2], 0.025).guide(Curve::line(vec![[0.2, 0.0], [0.2, 0.2]]), 0.025);
    let region = Selection::Box(Vec3::zeros(), Vec3::repeat(0.2));
    let cloth =
        Cloth::new("beam", shape.mesh().unwrap(), Fabric::woven(1e-3, 1e-3, [1e3; 2], 500.0, [1.0; 2]))
            .pin(Pin::new(region));
    assert_relative_eq!(sag(&settle(cloth, Model::GRAVITY)), 9.81e-3 / 8.0, max_relative = 0.002);
}

#[test]
fn the_cantilever_meets_the_elastica_at_second_order() {
    for gamma in [1.0, 10.0] {
        let [coarse, fine] = [5e-3, 2.5e-3].map(|edge| Strip::new(gamma, edge).mean_tip_error().unwrap());
        assert!(fine < 1e-3, "{fine}");
        assert_abs_diff_eq!((coarse / fine).log2(), 2.0, epsilon = 0.3);
    }
}

#[test]
fn the_cantilever_is_the_same_along_the_warp_the_weft_or_the_bias() {
    let woven = Strip { shear_ratio: 0.025, ..Strip::new(10.0, 2.5e-3) };
    for strip in [
        Strip { cross_rigidity: 0.25, ..woven },
        Strip { cross_rigidity: 4.0, cut: 90.0, ..woven },
        Strip { cut: 45.0, ..woven },
    ] {
        assert!(strip.tip_error().unwrap() < 1e-3, "cut at {}", strip.cut);
    }
}

#[test]
fn coarse_shells_follow_the_published_curves() {
    for benchmark in &BENCHMARKS {
        let (curve, _) =
            benchmark.solve(1.5 * benchmark.edge, Elements::default(), Triangles::Default).unwrap();
        let errors = benchmark.errors(&curve);
        assert!(errors[0].max(errors[1]) < 0.02, "{}: {errors:?}", benchmark.name);
    }
}

#[test]
fn a_crease_folds_to_its_angle_toward_the_normal() {
    let mesh = Shape::cells([0.2, 0.05], [8, 2]).mesh().unwrap();
    for (degrees, times) in [(90.0_f64, 0), (-150.0, 1)] {
        let cloth = Cloth::new("card", mesh.clone(), sailcloth())
            .pin(Pin::new(at_x(0.0)).clamp(true))
            .crease(at_x(0.1), degrees.to_radians());
        // The shape's normal is x × z, which points down.
        let (sin, cos) = degrees.to_radians().sin_cos();
        assert_relative_eq!(
            positions(&settle(cloth.refine(times), NO_GRAVITY))[8],
            Vec3::new(0.1 + 0.1 * cos, -0.1 * sin, 0.0),
            epsilon = 1e-6
        );
    }
}

#[test]
fn a_region_pinned_out_of_its_rest_shape_keeps_its_energy() {
    let flat = Shape::cells([0.5, 0.2], [100, 4]).mesh().unwrap();
    let arch = reshaped(&flat, |at| rolled(at, Vec3::x(), 0.5));
    let cloth = Cloth::new("arch", arch, sailcloth()).rest(Rest::Unbent).pin(pin(0..flat.positions().len()));
    assert_relative_eq!(energy(&settle(cloth, NO_GRAVITY), "bending"), 4e-5, max_relative = 0.02);
}
