//! Three faces at an edge, seams with flaps, hinges and weight, and elastics.

use std::f64::consts::{FRAC_PI_2, TAU};

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{
    Bending, Cloth, Direction, Elastic, Fabric, Mesh, Model, Obstacle, Panel, Pin, Seam, Selection, Settings,
    Shape, Simulation, State,
};

use crate::cases::exact::intersections;
use crate::common::*;

const LENGTH: f64 = 0.04;
const WIDTH: f64 = 0.02;
const RIGIDITY: f64 = 1e-2;
/// Per area (Pa).
const LOAD: f64 = 0.1 * 9.81;

fn card() -> Fabric {
    Fabric::woven(0.1, 1e-4, [1e6; 2], 5e5, [RIGIDITY; 2])
}

/// A strip from `origin` along a direction in the plane of x and y.
fn strip(name: &str, origin: Vec3, along: Vec3, edge: f64) -> Panel {
    let shape = Shape::rectangle([LENGTH, WIDTH], edge).place(origin, [along, Vec3::z()]);
    Panel::new(name, shape).side("tip", [1, 2]).side("root", [3, 0])
}

fn clamp() -> Pin {
    Pin::new(Selection::Side("a.root".into())).clamp(true)
}

/// The equilibrium on each kind of triangle.
fn flat_and_cubic(cloth: Cloth, gravity: Vec3) -> [State; 2] {
    [Settings::equilibrium(), Settings::equilibrium().shape_error(1e-3)]
        .map(|settings| solve_traced(cloth.clone(), gravity, settings).0)
}

/// The mean displacement of the vertices that rest at a place in the plane of x and y.
fn moved_at(state: &State, place: Vec3) -> Vec3 {
    let rest = state.cloths().next().unwrap().mesh().positions().to_vec();
    let moves = Vec::from_iter(
        rest.iter()
            .zip(positions(state))
            .filter(|own| (own.0 - place).xy().norm() < 1e-9)
            .map(|(rest, now)| now - rest),
    );
    mean(&moves)
}

/// At the tip of a cantilever of this `length`, by its own weight.
fn sag_of(length: f64) -> f64 {
    LOAD * length.powi(4) / (8.0 * RIGIDITY)
}

#[test]
fn a_tee_bends_as_a_frame_however_its_faces_are_wound_and_ordered() {
    // A post that hangs from a clamp has an arm to each side. One is loaded at its tip, and the post takes that moment.
    let (post, force) = (up(-LENGTH), 0.002);
    let parts = [(Vec3::zeros(), up(-1.0)), (post, Vec3::x()), (post, -Vec3::x())];
    let meshes = parts.map(|(origin, along)| {
        Shape::cells([LENGTH, WIDTH], [16, 4]).place(origin, [along, Vec3::z()]).mesh().unwrap()
    });
    for order in [[0, 1, 2], [2, 1, 0], [1, 0, 2]] {
        let mesh = crate::cases::dressing::united(&order.map(|part| meshes[part].clone())).unwrap();
        let line = |at: Vec3| Selection::Line(at, at + Vec3::z() * WIDTH);
        let cloth = Cloth::new("tee", mesh, card())
            .weld(true)
            .warp(Vec3::z())
            .pin(Pin::new(line(Vec3::zeros())).clamp(true));
        let cloth = cloth.line_load(selvedge::Force::steady(line(post + Vec3::x() * LENGTH), up(-force)));
        let turn = force * LENGTH * LENGTH / RIGIDITY;
        for state in flat_and_cubic(cloth.clone(), NO_GRAVITY) {
            let [loaded, idle] = [1.0, -1.0].map(|side| moved_at(&state, post + Vec3::x() * side * LENGTH).y);
            assert_relative_eq!(
                [loaded, idle][..],
                [-4.0 / 3.0 * turn * LENGTH, turn * LENGTH][..],
                max_relative = 0.01
            );
        }
        let hinged = settle(cloth.bending(Bending::Hinge), NO_GRAVITY);
        assert_relative_eq!(
            moved_at(&hinged, post - Vec3::x() * LENGTH).y,
            turn * LENGTH,
            max_relative = 0.5
        );
    }
}

#[test]
fn a_seam_is_a_hinge_of_its_stiffness_and_has_its_weight() {
    let panels =
        [strip("a", Vec3::zeros(), Vec3::x(), 0.003), strip("b", Vec3::x() * LENGTH, Vec3::x(), 0.004)];
    let (stiffness, weight) = (0.05, 0.01);
    let seam = Seam::sides(&["a.tip"], &["b.root"], Direction::Opposite).stiffness(stiffness).weight(weight);
    let of_hinge = LOAD * LENGTH.powi(3) / (2.0 * stiffness);
    let of_weight = 9.81 * weight * LENGTH.powi(3) * 5.0 / (6.0 * RIGIDITY);
    for state in flat_and_cubic(Cloth::sewn("strip", panels, card()).seam(seam).pin(clamp()), Model::GRAVITY)
    {
        assert_relative_eq!(
            -moved_at(&state, Vec3::x() * 2.0 * LENGTH).y,
            sag_of(2.0 * LENGTH) + of_hinge + of_weight,
            max_relative = 0.01
        );
        assert_relative_eq!(
            state.cloths().next().unwrap().mass(),
            (0.1 * 2.0 * LENGTH + weight) * WIDTH,
            max_relative = 1e-9
        );
    }
}

#[test]
fn a_hinge_with_no_load_needs_no_finer_mesh() {
    let panels =
        [strip("a", Vec3::zeros(), Vec3::x(), 0.01), strip("b", Vec3::x() * LENGTH, Vec3::x(), 0.01)];
    let seam = Seam::sides(&["a.tip"], &["b.root"], Direction::Opposite).angle(1.0);
    let model =
        Model::new([Cloth::sewn("strip", panels, card()).seam(seam).pin(clamp())], NO_GRAVITY).unwrap();
    let mut simulation =
        Simulation::new(&model, Settings::equilibrium().shape_error(1e-4).max_unknowns(10_000)).unwrap();
    simulation.run().unwrap();
    assert!(simulation.shape_error().unwrap() < 1e-6, "{:?}", simulation.warnings());
}

#[test]
fn a_third_lip_rests_at_the_seams_angle_while_the_first_two_go_on_as_whole_cloth() {
    // The strips' normal is down, so a flap that stands up has a negative angle.
    let (joint, angle) = (Vec3::x() * LENGTH, -1.2_f64);
    let panels = [
        strip("a", Vec3::zeros(), Vec3::x(), 0.007),
        strip("b", joint, Vec3::x(), 0.004),
        strip("c", joint + up(1e-3), up(1.0), 0.01),
    ];
    let seam = Seam::of_sides(&[&["a.tip"], &["b.root"], &["c.root"]], Direction::Opposite).angle(angle);
    for state in flat_and_cubic(Cloth::sewn("tee", panels, card()).seam(seam).pin(clamp()), NO_GRAVITY) {
        let tip = joint + up(1e-3 + LENGTH);
        assert_abs_diff_eq!(
            tip + moved_at(&state, tip),
            joint + Vec3::new(angle.cos(), -angle.sin(), 0.0) * LENGTH,
            epsilon = 1e-5
        );
        assert!(moved_at(&state, 2.0 * joint).norm() < 1e-5);
    }
}

#[test]
fn a_flap_on_a_line_inside_a_panel_hangs_freely_and_loads_it_there() {
    let middle = LENGTH / 2.0;
    let base = strip("a", Vec3::zeros(), Vec3::x(), 0.003).line("flap", vec![[middle, 0.0], [middle, WIDTH]]);
    let flap = strip("b", Vec3::new(middle, -0.01, 0.0), Vec3::new(0.6, -0.8, 0.0), 0.005);
    let cloth = Cloth::sewn("flap", [base, flap], card()).pin(clamp());
    let seam = Seam::sides(&["a.flap"], &["b.root"], Direction::Opposite);
    let of_flap = LOAD * LENGTH * middle.powi(3) * 5.0 / (6.0 * RIGIDITY);
    for state in flat_and_cubic(cloth.clone().seam(seam.clone()), Model::GRAVITY) {
        assert_relative_eq!(
            -moved_at(&state, Vec3::x() * LENGTH).y,
            sag_of(LENGTH) + of_flap,
            max_relative = 0.02
        );
        let lowest = positions(&state).into_iter().min_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
        assert_abs_diff_eq!(lowest.xy(), Vec3::new(middle, -LENGTH, 0.0).xy(), epsilon = 1e-4);
        assert_eq!(intersections(&state, &[]), 0);
    }
    let refusal = |cloth: Cloth| Model::new([cloth], Model::GRAVITY).unwrap_err().to_string();
    assert!(refusal(cloth.clone().seam(seam.clone()).tear(0.2)).contains("share one edge"));
    assert!(refusal(cloth.clone().seam(seam.angle(4.0 * FRAC_PI_2))).contains("angle"));
    let astray =
        strip("a", Vec3::zeros(), Vec3::x(), 0.003).line("flap", vec![[middle, 0.0], [middle, 2.0 * WIDTH]]);
    assert!(refusal(Cloth::sewn("flap", [astray], card())).contains("leaves the panel"));
}

#[test]
fn an_elastic_grips_a_limb_with_its_tension() {
    let (radius, length, stiffness, friction) = (0.05, 0.25, 2.0, 0.3);
    let tube = Mesh::revolved(&[[radius + 4e-4, -0.03], [radius + 4e-4, 0.0]], 0.008).unwrap();
    let top = Selection::Box(Vec3::new(-1.0, -1e-6, -1.0), Vec3::repeat(1.0));
    let cloth = Cloth::new("cuff", tube, Fabric::woven(0.1, 4e-4, [20.0; 2], 10.0, [1e-6; 2])).warp(up(1.0));
    let cloth = cloth.elastic(Elastic::new(top, stiffness).length(length));
    let limb = Obstacle::capsule([up(-1.0), up(1.0)], radius).friction(friction);
    for cloth in [cloth.clone(), cloth.refine(1)] {
        let (_, end, _) = run_with(vec![cloth], vec![limb.clone()], Model::GRAVITY, Settings::equilibrium());
        let strain = TAU * (radius + 2e-4) / length - 1.0;
        assert_relative_eq!(
            energy(&end, "elastic"),
            stiffness * length * strain * strain / 2.0,
            max_relative = 0.03
        );
        assert_abs_diff_eq!(heights(&end, 0)[1], 0.0, epsilon = 1e-3);
    }
}

#[test]
fn the_bundled_pocket_hangs_in_front_of_its_apron() {
    let scene = selvedge::Scene::load(example("pocket"), &["solve.shape_error=5mm"]).unwrap();
    let mut simulation = scene.simulation();
    let state = simulation.run().unwrap();
    assert_eq!((intersections(state, &[]), state.is_stable()), (0, Some(true)));
}
