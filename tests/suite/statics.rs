//! The static solver's promises.

use approx::assert_relative_eq;
use selvedge::{Cause, Cloth, Fabric, Force, LinearSolver, Model, Pin, Settings, Shape, Simulation, Spring};

use crate::common::*;

fn hammock(fabric: Fabric, cells: usize) -> Cloth {
    let corners = [0, cells, cells * (cells + 1), cells * (cells + 2)];
    Cloth::new("hammock", Shape::cells([1.0; 2], [cells; 2]).mesh().unwrap(), fabric).pin(pin(corners))
}

#[test]
fn the_last_iterations_converge_quadratically() {
    let fabric = Fabric::woven(0.22, 3e-4, [200.0; 2], 50.0, [2e-2; 2]);
    let (_, trace) =
        solve_traced(hammock(fabric, 8), Model::GRAVITY, Settings::equilibrium().tolerance(1e-12));
    let residuals: Vec<_> = trace
        .iter()
        .map(|row| row.relative_residual)
        .filter(|residual| (1e-11..0.3).contains(residual))
        .collect();
    let [.., a, b, c] = residuals[..] else { panic!("too few iterations to judge: {residuals:?}") };
    assert!((c / b).ln() / (b / a).ln() > 1.7, "{residuals:?}");
    assert_eq!(trace.last().unwrap().shift, 0.0);
}

#[test]
fn a_flat_singular_start_needs_no_tuning() {
    for (stretch, bending) in [(35.0, 0.0), (2e4, 0.0), (2e4, 2e-4), (2e7, 1e-2)] {
        let fabric = Fabric::woven(0.22, 3e-4, [stretch; 2], stretch / 40.0, [bending; 2]);
        let (state, trace) = solve_traced(hammock(fabric, 10), Model::GRAVITY, Settings::equilibrium());
        assert_relative_eq!(state.reaction().y, 0.22 * 9.81, max_relative = 1e-4);
        assert!(trace.len() < 60, "K = {stretch}: {} iterations", trace.len());
    }
}

#[test]
fn the_three_linear_solvers_agree() {
    let solved = |method| {
        solve_traced(hammock(sailcloth(), 8), Model::GRAVITY, Settings::equilibrium().linear_solver(method))
    };
    let (direct, trace) = solved(LinearSolver::Direct);
    assert!(trace.iter().all(|row| row.cg_iterations == 0));
    for method in [LinearSolver::Cholesky, LinearSolver::BlockJacobi] {
        let (state, trace) = solved(method);
        assert!(farthest_apart(&positions(&state), &positions(&direct)) < 1e-6, "{method:?}");
        assert!(trace.iter().all(|row| row.cg_iterations > 0));
    }
}

#[test]
fn the_thread_count_does_not_change_a_bit() {
    let solved = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| positions(&settle(hammock(sailcloth(), 24), Model::GRAVITY)))
    };
    assert_eq!(solved(1), solved(5));
}

#[test]
fn a_line_of_pins_lets_the_cloth_turn_and_hang_straight() {
    let strip = Cloth::new("strip", Shape::rectangle([0.2, 0.05], 0.0125).mesh().unwrap(), sailcloth())
        .pin(Pin::new(at_x(0.0)));
    let (state, trace) = solve_traced(strip, Model::GRAVITY, Settings::equilibrium());
    let plumb = mapped(state.cloth("strip").unwrap().mesh(), |at| Vec3::new(0.0, -at.x, at.z));
    assert!(farthest_apart(&positions(&state), &plumb) < 1e-5);
    assert!(trace.len() < 40, "{} iterations", trace.len());
}

#[test]
fn rounding_in_a_very_stiff_sheet_is_allowed_for_but_hides_no_load() {
    // Tilted and far from the origin, every coordinate's rounding pulls on a stiff yarn.
    let axes = [Vec3::new(1.0, 0.5, 0.0), Vec3::new(-0.1, 0.2, 1.0)];
    let sag = |origin: Vec3| {
        let mesh = Shape::cells([1.0; 2], [6; 2]).place(origin, axes).mesh().unwrap();
        let cloth = Cloth::new("foil", mesh.clone(), Fabric::isotropic(0.01, 1e-3, 2e11, 0.3))
            .pin(pin([0, 6, 42, 48]));
        let (state, trace) = solve_traced(cloth, Model::GRAVITY, Settings::equilibrium());
        (farthest_apart(&positions(&state), mesh.positions()), trace.last().unwrap().relative_residual)
    };
    let (near, far) = (sag(Vec3::zeros()), sag(Vec3::repeat(100.0)));
    assert!(far.1 > 1e-6, "the case must be limited by rounding");
    assert_relative_eq!(far.0, near.0, max_relative = 1e-4);
}

#[test]
fn an_unloaded_cloth_is_left_alone() {
    let mesh = Shape::disc(0.3, 0.05)
        .place(Vec3::repeat(0.7), [Vec3::new(1.0, 1.0, 0.0), Vec3::z()])
        .mesh()
        .unwrap();
    let (state, trace) =
        solve_traced(Cloth::new("disc", mesh.clone(), sailcloth()), NO_GRAVITY, Settings::equilibrium());
    assert_eq!((positions(&state), trace.len()), (mesh.positions().to_vec(), 0));
}

#[test]
fn a_free_cloth_under_its_own_stress_converges() {
    let sheet = || {
        Cloth::new(
            "sheet",
            Shape::cells([0.2; 2], [6; 2]).mesh().unwrap(),
            Fabric::woven(0.135, 3e-4, [8e3, 4e3], 40.0, [8e-6, 5e-6]),
        )
    };
    let drawn = sheet().spring(Spring::new([0, 48], 10.0).length(0.2));
    for cloth in [drawn, sheet().crease(at_x(0.1), 1.5), sheet().crease(at_x(0.1), 1.5).pin(pin([0]))] {
        let (state, trace) = solve_traced(cloth, NO_GRAVITY, Settings::equilibrium());
        assert!(state.is_stable() == Some(true) && trace.len() < 150, "{} iterations", trace.len());
    }
}

#[test]
fn a_taut_cloth_does_not_loosen_the_tolerance_of_a_light_one() {
    let square = || Shape::cells([1.0; 2], [2; 2]).place(up(1.0), [Vec3::x(), Vec3::z()]).mesh().unwrap();
    let steel = Cloth::new("steel", square(), Fabric::isotropic(7.8, 1e-3, 2e11, 0.3))
        .pin(Pin::new(at_x(0.0)))
        .pin(Pin::new(at_x(1.0)).displacement(Vec3::x() * 1e-3));
    let strip = Cloth::new("strip", Shape::cells([0.1, 0.02], [10, 2]).mesh().unwrap(), sailcloth())
        .pin(Pin::new(at_x(0.0)).clamp(true));
    let model = Model::new([steel, strip], Model::GRAVITY).unwrap();
    let reaction = Simulation::new(&model, Settings::equilibrium())
        .unwrap()
        .run()
        .unwrap()
        .cloth("strip")
        .unwrap()
        .reaction();
    assert_relative_eq!(reaction / (0.22 * 0.002 * 9.81), Vec3::y(), epsilon = 1e-4);
}

fn limited_strip() -> Cloth {
    let fabric = Fabric::woven(0.2, 3e-4, [100.0; 2], 20.0, [1e-3; 2]).limit([1.2, 1.5]);
    Cloth::new("strip", Shape::cells([1.0, 0.2], [10, 2]).mesh().unwrap(), fabric).pin(Pin::new(at_x(0.0)))
}

#[test]
fn a_huge_force_stops_at_the_limit() {
    let state = settle(limited_strip().force(Force::steady(at_x(1.0), Vec3::x() * 1e4)), NO_GRAVITY);
    let [warp, _] = state.cloth("strip").unwrap().largest_length_ratio();
    assert!(1.199 < warp && warp < 1.2, "{warp}");
    assert_relative_eq!(state.reaction().x, -3e4, max_relative = 1e-5);
}

#[test]
fn a_move_past_the_limit_fails_and_keeps_the_last_good_state() {
    let model =
        Model::new([limited_strip().pin(Pin::new(at_x(1.0)).displacement(Vec3::x() * 0.3))], NO_GRAVITY)
            .unwrap();
    let error = Simulation::new(&model, Settings::equilibrium()).unwrap().run().unwrap_err();
    assert_eq!((error.cause(), error.step()), (Cause::MoveBlocked, 1));
    assert_relative_eq!(error.state().time(), 0.2 / 0.3, epsilon = 0.002);
    assert!(error.state().cloth("strip").unwrap().largest_length_ratio()[0] < 1.2);
}

#[test]
fn running_out_of_iterations_is_never_called_convergence() {
    let model = Model::new([hammock(sailcloth(), 8)], Model::GRAVITY).unwrap();
    let error =
        Simulation::new(&model, Settings::equilibrium().max_iterations(2)).unwrap().run().unwrap_err();
    assert_eq!((error.cause(), error.state().time()), (Cause::OutOfIterations, 0.0));
    assert!(!error.trace().is_empty() && error.to_string().contains("of cloth \"hammock\""), "{error}");
}

#[test]
fn pins_that_share_a_vertex_unite() {
    let roller = |axes| pin([4]).axes(axes);
    let cloth = hammock(sailcloth(), 2)
        .pin(roller([true, true, false]))
        .pin(roller([false, true, false]).displacement(Vec3::y() * 0.01));
    let state = settle(cloth.force(Force::steady(vertices([4]), Vec3::z())), NO_GRAVITY);
    assert_eq!(positions(&state)[4].xy(), Vec3::new(0.5, 0.01, 0.0).xy());
    assert_eq!(state.cloth("hammock").unwrap().reactions()[4].z, 0.0);
    assert_relative_eq!(state.reaction(), -Vec3::z(), epsilon = 1e-5);
}
