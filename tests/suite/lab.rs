//! The test rigs, friction in bending, and fitting.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, FRAC_PI_6};

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{Bench, Cloth, Cusick, Fabric, Fit, Shape};

use crate::cards::{FAST, HEAD, KES, YARNS, card, shown};
use crate::cases::drape;
use crate::common::*;
use crate::workspace::Workspace;

fn bending_length(rigidity: f64) -> f64 {
    (rigidity / (0.162 * 9.81)).cbrt()
}

#[test]
fn each_bench_gives_back_a_single_tables_own_readings() {
    // KES's rigidity has no friction in it, and FAST's has all of it.
    for (table, bending, (load, extension), shear) in [
        (["bending_friction = 0\n", KES], [3.236e-6, 1.608e-6], ("extension_500", [0.0302, 0.0958]), 41.80),
        (
            ["bending_friction = 'kes-fast'\n", FAST],
            [7.6e-6, 3.9e-6],
            ("extension_100", [0.014, 0.049]),
            33.0,
        ),
    ] {
        let card = card(&[HEAD, table[0], table[1]]).unwrap();
        let read = |bench: Bench, name| bench.run(card.fabric(), &YARNS).unwrap().get(name);
        assert_relative_eq!(
            read(Bench::Cantilever, "bending_length")[..],
            bending.map(bending_length)[..],
            max_relative = 0.01
        );
        assert_relative_eq!(read(Bench::Tensile, load)[..], extension[..], max_relative = 1e-3);
        assert_relative_eq!(read(Bench::Shear, "shear_rigidity")[..], [shear; 2][..], max_relative = 0.01);
    }
}

#[test]
fn a_cut_at_an_angle_follows_the_rotated_moduli() {
    let (fabric, (sin, cos)) = (Fabric::woven(0.162, 4e-4, [4e4, 2e4], 5e3, [5e-6; 2]), FRAC_PI_6.sin_cos());
    let read = |bench: Bench, name| bench.run(&fabric, &[FRAC_PI_6]).unwrap().get(name)[0];
    let (mixed, apart) = ((sin * cos).powi(2), (cos * cos - sin * sin).powi(2));
    assert_relative_eq!(
        read(Bench::Tensile, "extension_5"),
        4.903 * (cos.powi(4) / 4e4 + sin.powi(4) / 2e4 + mixed / 5e3),
        max_relative = 0.01
    );
    assert_relative_eq!(read(Bench::Shear, "shear_rigidity"), 6e4 * mixed + 5e3 * apart, max_relative = 0.01);
    assert_relative_eq!(read(Bench::Cantilever, "bending_length"), bending_length(5e-6), max_relative = 0.01);
}

#[test]
fn a_bias_specimen_does_not_buckle_in_shear_and_one_that_fails_leaves_the_rest() {
    let fabric = Fabric::woven(0.162, 4e-4, [8e3, 2e3], 30.0, [5e-6; 2]);
    let rigidities = Bench::Shear.run(&fabric, &[FRAC_PI_4, -FRAC_PI_4]).unwrap().get("shear_rigidity");
    assert_relative_eq!(rigidities[..], [2500.0; 2][..], max_relative = 0.01);
    let limited = Bench::Shear.run(&fabric.limit([1.02; 2]), &[FRAC_PI_4, 0.0]).unwrap();
    assert!(limited.get("shear_rigidity").len() == 1 && limited.failures()[0].contains("45°"));
}

#[test]
fn friction_from_the_pair_gives_kes_slope_fasts_bending_length() {
    let card = card(&[HEAD, "bending_friction = \"kes-fast\"\n", KES, FAST]).unwrap();
    assert_relative_eq!(shown(&card, "bending")[0], 3.236e-6, max_relative = 1e-3);
    let lengths = Bench::Cantilever.run(card.fabric(), &YARNS).unwrap().get("bending_length");
    assert_relative_eq!(lengths[..], [7.6e-6, 3.9e-6].map(bending_length)[..], max_relative = 0.01);
}

/// Let go from a curvature `κ`, a strip springs back until its spring balances its friction, at `M₀/B`.
/// On the way its slider is elastic over twice the yield curvature, which is 20 /m, and loses the rest.
#[test]
fn a_rolled_strip_keeps_a_set_and_loses_the_loops_area() {
    let (mesh, curvature) = (Shape::cells([0.015, 0.001], [60, 2]).mesh().unwrap(), 150.0);
    let released = |friction: f64| {
        let fabric = Fabric::woven(0.1, 1e-4, [1e3; 2], 500.0, [1e-6; 2]).bending_friction([friction; 2]);
        let cloth = Cloth::new("strip", mesh.clone(), fabric)
            .start(mapped(&mesh, |at| rolled(at, Vec3::x(), 1.0 / curvature)));
        let state = settle(cloth, NO_GRAVITY);
        let [a, b, c] = [71, 91, 111].map(|vertex| positions(&state)[vertex]);
        (
            2.0 * (b - a).cross(&(c - b)).norm() / ((b - a).norm() * (c - b).norm() * (c - a).norm()),
            state.energies(),
        )
    };
    assert_abs_diff_eq!(released(0.0).0, 0.0, epsilon = 1e-3);
    let (left, energies) = released(4e-5);
    assert_relative_eq!(left, 40.0, max_relative = 0.01);
    assert_relative_eq!(
        energies.entry("bending_loss").unwrap(),
        1.5e-5 * 4e-5 * (curvature - 40.0 - 40.0),
        max_relative = 0.05
    );
    assert_relative_eq!(
        energies.term("bending").unwrap(),
        1.5e-5 * (1e-6 * 1600.0 + 4e-5 * 20.0) / 2.0,
        max_relative = 0.02
    );
}

/// The validation page finds its shadow another way, in straight strips.
#[test]
fn drape_falls_with_rigidity_and_specimens_differ_by_their_seeds() {
    let test = Cusick::default().diameter(0.24).edge(0.02).specimens(2);
    let run = |test: &Cusick, rigidity| {
        test.run(&Fabric::woven(0.2, 5e-4, [3e3; 2], 50.0, [rigidity; 2]), || ()).unwrap()
    };
    assert_abs_diff_eq!(run(&test, 0.1).coefficient(), 1.0, epsilon = 0.02);
    let (stiff, limp) = (run(&test, 4e-5), run(&test.clone().folds(8), 4e-6));
    assert!(limp.coefficient() < stiff.coefficient() - 0.1);
    let specimens: Vec<_> = limp.specimens().collect();
    assert_ne!(specimens[0].0, specimens[1].0);
    assert_eq!(specimens[0].1, 8);

    let whole = run(&test.diameter(0.3).specimens(1), 2e-5);
    let (coefficient, _, state) = whole.specimens().next().unwrap();
    assert_abs_diff_eq!(coefficient, drape::coefficient(state), epsilon = 0.005);
}

/// The woven is the validation page's reference, which two independent methods put at 0.329 ± 0.002.
#[test]
fn a_drape_coefficient_is_within_its_estimated_error() {
    let woven = Fabric::woven(0.162, 4e-4, [8e3; 2], 42.0, [2.5e-6; 2]);
    let drape = Cusick::default().specimens(1).folds(8).run(&woven, || ()).unwrap();
    let error = drape.error().unwrap();
    assert!(error <= 0.015, "{error}");
    assert_abs_diff_eq!(drape.coefficient(), 0.329, epsilon = error + 0.002);
}

#[test]
fn a_result_does_not_replace_a_curve_that_its_card_names() {
    let (workspace, curve) = (Workspace::new(), "extension (%),force (N/m)\n0,0\n1,50\n2,120\n8,900\n");
    workspace.write("tensile_0.csv", curve);
    let keys =
        "shear = 30\nbending = 3e-6\nstretch_curve = { warp = 'tensile_0.csv', weft = 'tensile_0.csv' }";
    workspace.write("card.toml", &[HEAD, keys].concat());
    let refusal = workspace.refusal("lab tensile card.toml --out . --force --angle 0");
    assert!(refusal.contains("would overwrite the input"), "{refusal}");
    assert_eq!(workspace.read("tensile_0.csv"), curve);
}

#[test]
fn a_fit_finds_what_its_data_determine_and_says_what_they_do_not() {
    let curve = [0.005, 0.01, 0.02].map(|extension: f64| {
        (extension, 5e3 * (1.0 + extension) * (extension + extension * extension / 2.0))
    });
    let fit = Fit::default().bending_length(0.0, 0.02).bending_length(FRAC_PI_2, 0.01).tensile(0.0, &curve);
    let fit = ["bending.warp", "bending.weft", "stretch.warp", "stretch.weft", "shear"]
        .into_iter()
        .fold(fit, Fit::vary);
    let fitted = fit.run(&card(&[HEAD, "bending_friction = 0\n", FAST]).unwrap(), |_| ()).unwrap();
    assert!(fitted.converged());
    assert_relative_eq!(
        shown(fitted.card(), "bending").map(bending_length)[..],
        [0.02, 0.01][..],
        max_relative = 0.01
    );
    assert_relative_eq!(shown(fitted.card(), "stretch")[0], 5e3, max_relative = 2e-3);
    assert_eq!(fitted.undetermined().collect::<Vec<_>>(), ["stretch.weft", "shear"]);
    assert_relative_eq!(shown(fitted.card(), "shear")[0], 33.0, max_relative = 0.01);

    let from_afar = Fit::default()
        .bending_length(0.0, 0.5)
        .vary("bending")
        .run(&card(&[HEAD, FAST]).unwrap(), |_| ())
        .unwrap();
    assert_relative_eq!(bending_length(shown(from_afar.card(), "bending")[0]), 0.5, max_relative = 0.01);
    assert!(
        !Fit::default()
            .bending_length(0.0, 0.5)
            .vary("shear")
            .run(fitted.card(), |_| ())
            .unwrap()
            .converged()
    );

    let on_the_bias =
        Fit::default().bending_length(FRAC_PI_4, 0.02).vary("bending.warp").vary("bending.weft");
    assert_eq!(on_the_bias.run(&card(&[HEAD, FAST]).unwrap(), |_| ()).unwrap().undetermined().count(), 2);
}
