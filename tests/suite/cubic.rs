//! Cubic triangles against closed forms, with all that a cloth can have.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::Integrator::{BackwardEuler, Bdf2, Newmark};
use selvedge::{
    Cloth, Curve, Drag, Fabric, Force, Handle, Model, Obstacle, Pin, Rest, Selection, Settings, Shape, State,
    Wind,
};

use crate::cases::contact::{floor, shirting, watch};
use crate::cases::shells::BENCHMARKS;
use crate::cases::strip::Strip;
use crate::cases::{Elements, Triangles, exact};
use crate::common::*;
use crate::law_example::ShearFriction;

/// The equilibrium on cubic triangles, with the mesh kept as it is.
fn solved(cloth: Cloth, gravity: Vec3) -> State {
    solve_traced(cloth, gravity, Settings::equilibrium().shape_error(1.0).max_unknowns(1)).0
}

/// The rest and current positions of the mesh that was solved.
fn fine(state: &State) -> (Vec<Vec3>, Vec<Vec3>) {
    let cloth = state.cloths().next().unwrap().fine();
    (cloth.mesh().positions().to_vec(), cloth.positions())
}

#[test]
fn a_uniform_strain_is_exact() {
    let roller = |vertices| Pin::new(vertices).axes([true, true, false]);
    let cloth = Cloth::new("patch", Shape::rectangle([0.5, 0.2], 0.12).mesh().unwrap(), sailcloth())
        .pin(roller(at_x(0.0)))
        .pin(roller(at_x(0.5)).displacement(Vec3::x() * 0.005))
        .pin(pin([0]));
    let (rest, now) = fine(&solved(cloth, NO_GRAVITY));
    let narrowing = (1.0 - 2.0 * 0.1 * 0.01005_f64).sqrt();
    let uniform = Vec::from_iter(rest.iter().map(|at| Vec3::new(1.01 * at.x, 0.0, narrowing * at.z)));
    assert!(farthest_apart(&now, &uniform) < 1e-7);
}

#[test]
fn a_few_triangles_meet_the_elastica_in_any_cut() {
    let woven = Strip { shear_ratio: 0.025, triangles: Triangles::Cubic, ..Strip::new(10.0, 0.0105) };
    for strip in [
        Strip { cross_rigidity: 0.25, ..woven },
        Strip { cross_rigidity: 4.0, cut: 90.0, ..woven },
        Strip { cut: 45.0, ..woven },
    ] {
        assert!(strip.tip_error().unwrap() < 1e-4, "cut at {}", strip.cut);
    }
}

#[test]
fn shells_follow_the_published_curves() {
    for benchmark in &BENCHMARKS {
        let (curve, _) =
            benchmark.solve(benchmark.cubic_edge, Elements::default(), Triangles::Cubic).unwrap();
        let errors = benchmark.errors(&curve);
        assert!(errors[0].max(errors[1]) < 0.01, "{}: {errors:?}", benchmark.name);
    }
}

#[test]
fn a_curved_mesh_stands_for_its_surface_up_to_the_boundary() {
    let flat = Shape::disc(0.6, 0.15).mesh().unwrap();
    let dome = reshaped(&flat, |at| (at + Vec3::y()).normalize());
    let state = solved(Cloth::new("dome", dome, sailcloth()).pin(pin([0])), NO_GRAVITY);
    // The chords' middles are 3e-3 inside the sphere.
    assert!(fine(&state).1.iter().all(|at| (at.norm() - 1.0).abs() < 2e-5));
    assert_abs_diff_eq!(state.energies().total(), 0.0, epsilon = 1e-18);
}

#[test]
fn an_unbent_arch_unrolls() {
    let flat = Shape::cells([0.5, 0.1], [6, 2]).mesh().unwrap();
    let arch = reshaped(&flat, |at| rolled(at, Vec3::x(), 0.5));
    let cloth = Cloth::new("arch", arch, sailcloth()).rest(Rest::Unbent).pin(Pin::new(at_x(0.0)).clamp(true));
    assert_abs_diff_eq!(positions(&solved(cloth, NO_GRAVITY))[6], Vec3::x() * 0.5, epsilon = 5e-4);
}

#[test]
fn a_crease_folds_to_its_angle() {
    let cloth = Cloth::new("card", Shape::cells([0.2, 0.05], [4, 1]).mesh().unwrap(), sailcloth())
        .pin(Pin::new(at_x(0.0)).clamp(true))
        .crease(at_x(0.1), 90_f64.to_radians());
    assert_relative_eq!(positions(&solved(cloth, NO_GRAVITY))[4], Vec3::new(0.1, -0.1, 0.0), epsilon = 1e-6);
}

#[test]
fn a_pressurised_round_membrane_rises_as_hencky_says() {
    let shape = Shape::disc(0.1, 0.025).guide(Curve::line(vec![[0.0; 2]]), 0.025);
    let mesh = shape.mesh().unwrap();
    let drum =
        Cloth::new("drum", mesh.clone(), Fabric::isotropic(0.01, 1e-5, 1e9, 0.3)).pin(pin(rim(&mesh, 0.1)));
    let rise = sag(&solved(drum.pressure(20.0), NO_GRAVITY));
    assert_relative_eq!(rise, 0.6534 * 0.1 * f64::cbrt(20.0 * 0.1 / 1e4), max_relative = 0.01);
}

/// Without the limit, the strip would stretch by 30 %.
#[test]
fn a_limit_holds_a_heavy_load() {
    let fabric = Fabric::woven(0.1, 3e-4, [100.0; 2], 50.0, [1e-5; 2]).limit([1.1; 2]);
    let cloth = Cloth::new("strip", Shape::rectangle([0.2, 0.05], 0.05).mesh().unwrap(), fabric)
        .pin(Pin::new(at_x(0.0)))
        .line_load(Force::steady(at_x(0.2), Vec3::x() * 45.0));
    let end = positions(&solved(cloth, NO_GRAVITY)).iter().map(|at| at.x).fold(0.0, f64::max);
    assert!((1.09..1.1).contains(&(end / 0.2)), "{end}");
}

/// Friction that never yields adds `M₀/κᵧ` to the rigidity.
#[test]
fn friction_in_bending_stiffens_a_beam_that_hardly_bends() {
    let fabric = Fabric::woven(1e-3, 1e-3, [1e3; 2], 500.0, [1.0; 2]).bending_friction([60.0; 2]);
    let cloth = Cloth::new("beam", Shape::rectangle([1.0, 0.2], 0.2).mesh().unwrap(), fabric)
        .pin(Pin::new(at_x(0.0)).clamp(true));
    assert_relative_eq!(sag(&solved(cloth, Model::GRAVITY)), 9.81e-3 / 8.0 / 4.0, max_relative = 1e-3);
}

#[test]
fn a_law_of_ones_own_keeps_its_history() {
    let (law, shear, side) = (ShearFriction { stretch: 2e3, shear: [40.0, 400.0], friction: 2.0 }, 0.03, 0.1);
    let fabric = Fabric::woven(0.2, 3e-4, [2e3; 2], 40.0, [0.0; 2]).membrane_law(law);
    let frame = pin([0, 1, 2, 3]);
    let mesh = Shape::cells([side; 2], [1, 1]).mesh().unwrap();
    let sheared = mapped(&mesh, |at| at + Vec3::x() * shear * at.z);
    let state = solved(Cloth::new("sheet", mesh, fabric).start(sheared).pin(frame), NO_GRAVITY);
    let stresses = state.cloth("sheet").unwrap().stresses();
    assert_relative_eq!(stresses[0].z.abs(), 40.0 * shear + 2.0, max_relative = 1e-2);
}

fn swatch_of(fabric: Fabric, height: f64) -> Cloth {
    let shape =
        Shape::rectangle([0.1, 0.04], 1.0).place(Vec3::new(-0.05, height, -0.02), [Vec3::x(), Vec3::z()]);
    Cloth::shaped("sheet", shape, fabric)
}

#[test]
fn the_ledger_balances_with_every_entry_at_work() {
    let still = Vec3::zeros();
    let belt = Obstacle::plane(up(-0.002), Vec3::y()).keyframe(0.0, still, still).keyframe(
        1.0,
        Vec3::new(0.0, 0.02, 0.1),
        still,
    );
    for integrator in [BackwardEuler, Bdf2, Newmark] {
        let corner = |z| Selection::Nearest(Vec3::new(0.05, 0.0, z));
        let flag = swatch_of(shirting(3e-4).bending_friction([1e-4; 2]), 0.0)
            .force(Force::keyframed(corner(0.02), vec![(0.0, still), (0.2, up(2e-3))]))
            .handle(Handle::new("hand", corner(-0.02)).grab(0.0123).keyframe(0.1, up(0.005)))
            .wind(Wind::new(Vec3::new(2.0, 0.5, 0.0)))
            .pin(Pin::new(at_x(-0.05)).displacement(up(0.005)));
        let flag = flag.drag(Drag::Rate(2.0)).pressure(0.3).damping(1e-3);
        let settings = Settings::dynamic(0.005, 0.1).integrator(integrator).tolerance(1e-9);
        let end = each_state(vec![flag], vec![belt.clone()], Model::GRAVITY, settings).pop().unwrap();
        let largest = end.energies().ledger().map(|entry| entry.1.abs()).fold(0.0, f64::max);
        for (name, value) in end.energies().ledger() {
            match name {
                "imbalance" => assert!(value.abs() < 1e-7 * largest, "{integrator:?}: {value} of {largest}"),
                "tear_loss" | "transfer_loss" => {}
                _ => assert!(value.abs() > 1e-12, "{integrator:?}: {name} is {value}"),
            }
        }
    }
}

#[test]
fn a_damped_sheet_falls_as_galileo_says() {
    let settings = Settings::dynamic(0.1, 1.0).integrator(Newmark);
    let end = solve_traced(swatch_of(sailcloth(), 0.0).damping(0.01), Model::GRAVITY, settings).0;
    assert!(fine(&end).1.iter().all(|at| (at.y + 9.81 / 2.0).abs() < 1e-6));
}

#[test]
fn a_sheet_that_falls_over_a_ball_never_intersects() {
    let obstacles = [Obstacle::sphere(up(0.015), 0.015), floor()];
    let model = model_with([swatch_of(shirting(3e-4), 0.035)], obstacles, Model::GRAVITY).unwrap();
    let shapes = [exact::Shape::Ball(up(0.015), 0.015), exact::Shape::Floor(0.0)];
    let run = watch(selvedge::Simulation::new(&model, euler(0.03, 0.3)).unwrap(), &shapes).unwrap();
    assert!(run.intersections == 0 && energy(&run.last, "contact") > 0.0 && heights(&run.last, 0)[0] < 0.01);
}
