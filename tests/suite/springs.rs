//! Spring cloth, cables, handles and tearing.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{
    Cause, Cloth, Drag, Fabric, Handle, Lattice, Mesh, Model, Obstacle, Pin, Settings, Shape, Simulation,
    Spring,
};

use crate::cases::exact::intersections;
use crate::common::*;

fn upright(size: [f64; 2], cells: [usize; 2]) -> Mesh {
    Shape::cells(size, cells).place(Vec3::zeros(), [Vec3::x(), -Vec3::y()]).mesh().unwrap()
}

fn bob() -> Cloth {
    Cloth::new("bob", Mesh::new(vec![Vec3::zeros()], Vec::new()).unwrap(), sailcloth())
        .mass(vertices([0]), 0.5)
}

#[test]
fn a_hanging_lattice_lengthens_as_its_columns_do() {
    let sheet =
        Cloth::of_springs("sheet", upright([0.2, 1.1], [2, 11]), Lattice::new(0.02, 200.0)).pin(pin(0..3));
    assert_relative_eq!(
        sag(&settle(sheet, Model::GRAVITY)) - 1.1,
        0.02 * 9.81 * 12.0 * 11.0 / 400.0,
        max_relative = 1e-5
    );
}

#[test]
fn a_lattice_stores_what_its_three_kinds_of_spring_do() {
    for (reach, long_springs) in [(2, 16.0), (3, 8.0)] {
        let mesh = upright([0.3; 2], [3; 2]);
        let swollen = mapped(&mesh, |at| at * 1.1);
        let sheet =
            Cloth::of_springs("sheet", mesh, Lattice::new(0.02, 200.0).shear(100.0).bending(7.0, reach));
        let squares = 24.0 * 200.0 + 18.0 * 100.0 * 2.0 + long_springs * 7.0 * (reach * reach) as f64;
        assert_relative_eq!(
            energy(&start(sheet.start(swollen)), "spring"),
            squares * 1e-4 / 2.0,
            max_relative = 1e-12
        );
    }
}

#[test]
fn a_cable_pulls_but_never_pushes() {
    let cable = |height: f64| Spring::anchored(vertices([0]), up(height), 100.0).cable(true);
    let end = settle(bob().spring(cable(1.0)).spring(cable(-1.0)), Model::GRAVITY);
    assert_relative_eq!(sag(&end), 0.5 * 9.81 / 100.0, max_relative = 1e-5);
    assert_eq!(end.support("bob.spring1").unwrap().force(), Vec3::zeros());
}

#[test]
fn a_spring_breaks_at_its_strain_and_its_energy_is_the_loss() {
    let thread = Spring::anchored(vertices([0]), up(1.0), 100.0).tear(0.03);
    let end = solve_traced(bob().spring(thread), Model::GRAVITY, euler(1e-3, 0.3).tolerance(1e-9)).0;
    assert_relative_eq!(entry(&end, "tear_loss"), 100.0 * 0.03 * 0.03 / 2.0, max_relative = 0.05);
    assert_abs_diff_eq!(entry(&end, "imbalance"), 0.0, epsilon = 1e-9);
    assert_eq!((energy(&end, "spring"), end.reaction()), (0.0, Vec3::zeros()));
}

#[test]
fn a_host_drags_a_handle_and_lets_go() {
    let cloth = bob()
        .spring(Spring::anchored(vertices([0]), up(1.0), 100.0))
        .handle(Handle::new("hand", vertices([0])).grab(f64::INFINITY));
    let mut simulation = simulation_of([cloth], NO_GRAVITY, euler(0.01, 1.0));
    for _ in 0..3 {
        simulation.move_handle("hand", up(-0.1)).unwrap();
        simulation.step(|_| ()).unwrap();
    }
    assert_relative_eq!(simulation.state().support("hand").unwrap().force(), up(-10.0), epsilon = 1e-9);
    simulation.release_handle("hand").unwrap();
    simulation.step(|_| ()).unwrap();
    assert_relative_eq!(sag(simulation.state()), 0.1 / (1.0 + 200.0 * 1e-4), max_relative = 1e-6);
    assert!(simulation.move_handle("foot", up(0.0)).is_err());
}

#[test]
fn a_handle_that_asks_for_more_than_the_limit_is_named() {
    let strip = Cloth::new("strip", upright([0.2, 0.1], [4, 2]), sailcloth().limit([1.1; 2]))
        .pin(Pin::new(at_x(0.0)));
    let model =
        Model::new([strip.handle(Handle::new("hand", at_x(0.2)).keyframe(1.0, Vec3::x() * 0.1))], NO_GRAVITY)
            .unwrap();
    for settings in [euler(0.03, 1.0), Settings::equilibrium()] {
        let error = Simulation::new(&model, settings).unwrap().run().unwrap_err();
        assert!(error.cause() == Cause::MoveBlocked && error.to_string().contains("\"hand\""), "{error}");
        assert_abs_diff_eq!(error.state().time(), 0.2, epsilon = 0.005);
    }
}

#[test]
fn a_torn_sheet_keeps_its_mass_and_its_freed_piece_lands() {
    let rubber = Fabric::isotropic(0.5, 1e-3, 1e5, 0.3);
    let mesh = || upright([0.1, 0.04], [5, 2]);
    for (sheet, mass) in [
        (Cloth::new("sheet", mesh(), rubber), 0.002),
        (Cloth::of_springs("sheet", mesh(), Lattice::new(1e-4, 100.0).shear(20.0).bending(1.0, 2)), 0.0018),
    ] {
        let hand = Handle::new("hand", at_x(0.1)).keyframe(0.2, Vec3::x() * 0.06).release(0.2);
        let sheet =
            sheet.tear(0.15).drag(Drag::Rate(10.0)).damping(1e-3).pin(Pin::new(at_x(0.0))).handle(hand);
        let floor = Obstacle::plane(up(-0.2), Vec3::y());
        let states = each_state(vec![sheet], vec![floor], Model::GRAVITY, euler(0.01, 0.7));
        assert!(states.iter().all(|state| intersections(state, &[]) == 0));
        let end = &states[69];
        assert_relative_eq!(end.cloths().next().unwrap().mass(), mass, max_relative = 1e-12);
        assert_abs_diff_eq!(heights(end, 0)[0], -0.1995, epsilon = 1e-4);
        assert!(
            entry(end, "tear_loss") > 0.0 && entry(end, "imbalance").abs() < 1e-5 * entry(end, "handle_work"),
            "{:?}",
            end.energies()
        );
    }
}

#[test]
fn a_lattice_with_no_diagonals_bears_a_pressure() {
    let text = "gravity = [0, 0, 0]\nprobe = [{ reaction = 'total', axes = 'y' }]\n[[cloth]]\npressure = 2
        mesh = { rectangle = [1, 1], cells = [2, 2] }\nlattice = { mass = 0.01, structural = 100 }
        pin = [{ vertices = [0, 1, 2, 3, 5, 6, 7, 8] }]";
    let scene = scene_of(text);
    assert_relative_eq!(scene.quantities(scene.simulation().run().unwrap())[0].1, 2.0, max_relative = 1e-5);
}
