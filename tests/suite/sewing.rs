//! Panels that start apart, and garments on bodies.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{
    Cause, Cloth, Curve, Direction, Fabric, Mesh, Model, Obstacle, Panel, Pin, RunOptions, Scene, Seam,
    Selection, Settings, Shape, Simulation, State,
};
use serde_json::Value;

use crate::cases::exact;
use crate::common::*;

fn jersey() -> Fabric {
    Fabric::woven(0.2, 6e-4, [150.0; 2], 40.0, [2e-6; 2])
}

/// An upright rectangle that faces along z, or against it, with the middle of its lower side at `foot`.
fn upright(name: &str, size: [f64; 2], edge: f64, foot: Vec3) -> Panel {
    let across = Vec3::x() * foot.z.signum();
    let shape = Shape::rectangle(size, edge).place(foot - across * size[0] / 2.0, [across, Vec3::y()]);
    Panel::new(name, shape).side("right", [1, 2]).side("top", [2, 3]).side("left", [3, 0])
}

fn seam(first: &str, second: &str) -> Seam {
    Seam::sides(&[first], &[second], Direction::Opposite)
}

/// A tube of two panels that stand `apart`, about the y axis.
fn band(size: [f64; 2], edge: f64, apart: f64, fabric: Fabric) -> Cloth {
    let panels = [("front", 0.5), ("back", -0.5)]
        .map(|(name, side)| upright(name, size, edge, Vec3::z() * side * apart));
    Cloth::sewn("band", panels, fabric)
        .seam(seam("front.right", "back.left"))
        .seam(seam("front.left", "back.right"))
}

fn worn(cloth: Cloth, obstacles: Vec<Obstacle>) -> State {
    assert_borne(run_with(vec![cloth], obstacles, Model::GRAVITY, Settings::equilibrium()).1)
}

fn assert_borne(state: State) -> State {
    let weight = 9.81 * state.cloths().map(|cloth| cloth.mass()).sum::<f64>();
    assert_abs_diff_eq!(contact_force(&state), up(weight), epsilon = 1e-3 * weight);
    assert_eq!(exact::intersections(&state, &[]), 0);
    state
}

/// For each free edge of the cloth, how often it goes round a line, either way. They are in rising order.
fn windings(state: &State, [from, to]: [Vec3; 2]) -> Vec<i32> {
    let (at, axis) = (positions(state), (to - from).normalize());
    let triangles = state.cloths().next().unwrap().mesh().triangles();
    let edges: Vec<_> = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    let mut rim: Vec<_> = edges.iter().filter(|&&[a, b]| !edges.contains(&[b, a])).collect();
    let mut windings = Vec::new();
    while let Some(mut edge) = rim.pop() {
        let mut angle = 0.0;
        loop {
            let [a, b] = edge.map(|end| axis.cross(&(at[end] - from)));
            angle += a.cross(&b).dot(&axis).atan2(a.dot(&b));
            let Some(next) = rim.iter().position(|next| next[0] == edge[1]) else { break };
            edge = rim.swap_remove(next);
        }
        windings.push((angle / TAU).abs().round() as i32);
    }
    windings.sort_unstable();
    windings
}

fn summary(scene: &Scene) -> (Value, tempfile::TempDir) {
    let out = tempfile::tempdir().unwrap();
    let _ = scene.run(&out, |_| ());
    (serde_json::from_slice(&std::fs::read(out.path().join("summary.json")).unwrap()).unwrap(), out)
}

/// Three quarters of a disc make a cone whose radius is three quarters of its slant.
#[test]
fn a_dart_in_a_flat_panel_closes_into_a_cone() {
    let scene = "gravity = [0, 0, 0]\n[[cloth]]\nfabric = { density = 0.1, thickness = 1e-4, stretch = 1e4, shear = 5e3, bending = 1e-4 }\n\
        seam = [{ sides = ['a.first', 'a.last'], direction = 'opposite' }]\n[[cloth.panel]]\nname = 'a'\nedge = 0.02\n\
        outline = [[0, 0], [0.1, 0], { to = [0, -0.1], through = [-0.1, 0] }]\nsides = { first = [0, 1], last = [2, 0] }";
    let at = positions(scene_of(scene).simulation().run().unwrap());
    let rim: Vec<_> = at.iter().filter(|point| (*point - at[0]).norm() > 0.097).collect();
    let center = rim.iter().copied().sum::<Vec3>() / rim.len() as f64;
    assert_eq!(rim.len(), 24);
    assert_abs_diff_eq!((center - at[0]).norm(), 0.1 * f64::sqrt(1.0 - 0.75 * 0.75), epsilon = 0.003);
}

#[test]
fn one_panel_closes_round_an_arm_whether_it_is_wrapped_or_flat() {
    let arm = [Vec3::x() * -0.3, Vec3::x() * 0.3];
    for wrap in ["wrap = 0.06", ""] {
        let scene = format!(
            "[[obstacle]]\ncapsule = {{ ends = [[-0.3, 0, 0], [0.3, 0, 0]], radius = 0.035 }}\n\
            [[cloth]]\nfabric = 'sailcloth'\nseam = [{{ sides = ['a.right', 'a.left'], direction = 'opposite' }}]\n\
            [[cloth.panel]]\nname = 'a'\npolygon = [[-0.15, 0], [0.15, 0], [0.15, 0.1], [-0.15, 0.1]]\nedge = 0.025\n\
            sides = {{ right = [1, 2], left = [3, 0] }}\norigin = [0, 0.05, 0]\naxes = [[0, 0, 1], [1, 0, 0]]\n{wrap}"
        );
        let end = assert_borne(scene_of(&scene).simulation().run().unwrap().clone());
        assert_eq!(windings(&end, arm), [1, 1], "{wrap}");
    }
}

#[test]
fn a_flat_panel_sewn_to_itself_opens_into_a_round_tube() {
    let tube = Cloth::sewn("tube", [upright("a", [0.3, 0.1], 0.025, Vec3::z())], sailcloth())
        .seam(seam("a.right", "a.left"));
    let at = positions(&settle(tube, NO_GRAVITY));
    let center = mean(&at);
    // The first two vertices are the ends of the seam.
    let axis = (at[0] - at[1]).normalize();
    at.iter().for_each(|point| {
        assert_relative_eq!((point - center).cross(&axis).norm(), 0.3 / TAU, max_relative = 0.1)
    });
}

/// The panels are placed 7 cm too low, with the waist on the hips.
#[test]
fn trousers_close_round_each_leg_and_are_pulled_up_to_the_waist() {
    let panel = |name: &str, x: f64, z: f64| {
        let corners = [[0.012, -0.3], [0.13, -0.3], [0.135, -0.04], [0.09, 0.07], [0.0, 0.07], [0.0, -0.12]];
        let shape = Shape::new(Curve::polygon(corners.into()), 0.03)
            .place(Vec3::new(0.0, -0.07, z), [Vec3::x() * x, Vec3::y()]);
        Panel::new(name, shape)
            .side("outside", [1, 3])
            .side("waist", [3, 4])
            .side("middle", [4, 5])
            .side("inside", [5, 0])
    };
    let panels =
        [panel("fl", 1.0, 0.1), panel("fr", -1.0, 0.1), panel("bl", 1.0, -0.1), panel("br", -1.0, -0.1)];
    let pairs =
        [("fl", "bl", "outside"), ("fr", "br", "outside"), ("fl", "bl", "inside"), ("fr", "br", "inside")];
    let seams = pairs.into_iter().chain([("fl", "fr", "middle"), ("bl", "br", "middle")]).map(
        |(first, second, side)| {
            Seam::sides(&[&format!("{first}.{side}")], &[&format!("{second}.{side}")], Direction::Same)
        },
    );
    let trousers = seams.fold(Cloth::sewn("trousers", panels, sailcloth()), Cloth::seam);
    // The waist's 36 cm go round the trunk from y = 0.05 up.
    let trunk =
        [[0.0, -0.045], [0.06, -0.04], [0.07, 0.0], [0.057, 0.05], [0.05, 0.1], [0.07, 0.2], [0.0, 0.2]];
    let legs = [0.04, -0.04].map(|x| [Vec3::new(x, -0.03, 0.0), Vec3::new(1.8 * x, -0.5, 0.0)]);
    let mut body = Vec::from(legs.map(|leg| Obstacle::capsule(leg, 0.022)));
    body.push(Obstacle::mesh(Mesh::revolved(&trunk, 0.015).unwrap()));
    let end = worn(trousers, body);
    legs.iter().for_each(|&leg| assert_eq!(windings(&end, leg), [0, 1, 1]));
    assert_abs_diff_eq!(heights(&end, 0)[1], 0.055, epsilon = 0.02);
}

#[test]
fn a_seam_that_is_placed_below_the_top_of_a_bar_closes_over_it() {
    let panels = [("front", 0.1), ("back", -0.1)]
        .map(|(name, z)| upright(name, [0.1, 0.15], 0.02, Vec3::new(0.0, -0.16, z)));
    let bar = Obstacle::capsule([Vec3::x() * -0.2, Vec3::x() * 0.2], 0.03);
    let end = worn(Cloth::sewn("towel", panels, jersey()).seam(seam("front.top", "back.top")), vec![bar]);
    // Each half hangs from the top, round a quarter of the bar.
    assert_abs_diff_eq!(heights(&end, 0)[..], [0.03 * FRAC_PI_2 - 0.15, 0.03][..], epsilon = 0.01);
}

#[test]
fn a_wide_limp_band_does_not_walk_off_its_limb_while_it_closes() {
    for (edge, start) in [(0.02, 0.1015), (0.015, 0.102), (0.012, 0.1025)] {
        let rest = Mesh::revolved(&[[0.08, 0.0], [0.08, 0.06]], edge).unwrap();
        let stretched = mapped(&rest, |at| Vec3::new(at.x * start / 0.08, at.y, at.z * start / 0.08));
        let band = Cloth::new("band", rest, Fabric::woven(0.18, 6e-4, [160.0; 2], 40.0, [2e-6; 2]));
        let end =
            worn(band.warp(Vec3::y()).start(stretched), vec![Obstacle::capsule([up(-0.5), up(0.2)], 0.1)]);
        assert_abs_diff_eq!(heights(&end, 0)[..], [0.0, 0.06][..], epsilon = 2e-3);
    }
}

#[test]
fn a_band_that_is_cut_too_small_grips_where_it_starts() {
    let round = Mesh::revolved(&[[0.04, 0.0], [0.04, 0.03]], 0.012).unwrap();
    let [rest, start] = [0.04, 0.052]
        .map(|radius| reshaped(&round, |at| Vec3::new(at.x * radius / 0.04, at.y, at.z * radius / 0.04)));
    let band = Cloth::new("band", rest, jersey()).warp(Vec3::y()).start(start.positions().to_vec());
    let floor = Obstacle::plane(up(-0.5), Vec3::y());
    for (foot, floors) in [(-0.6, vec![floor.clone()]), (-0.6, vec![]), (-0.01, vec![floor.friction(0.0)])] {
        let leg = Obstacle::capsule([up(foot), up(0.2)], 0.05);
        let end = worn(band.clone(), [vec![leg], floors].concat());
        assert_abs_diff_eq!(heights(&end, 0)[..], [0.0, 0.03][..], epsilon = 1e-3);
    }
}

#[test]
fn a_tight_band_is_sewn_round_a_tapering_leg_and_does_not_slide_off() {
    let leg = Mesh::revolved(&[[0.0, -0.2], [0.02, -0.2], [0.065, 0.1], [0.0, 0.1]], 0.012).unwrap();
    let end = worn(band([0.13, 0.04], 0.014, 0.16, jersey()), vec![Obstacle::mesh(leg).friction(0.4)]);
    assert_eq!(windings(&end, [up(0.0), up(1.0)]), [1, 1]);
    assert_abs_diff_eq!(heights(&end, 0)[1], 0.04, epsilon = 0.01);
}

/// A hoop of stretch `λ` has the tension `T = K λ (λ² − 1)/2` per rest width, and presses with `T/R`.
#[test]
fn the_fit_of_a_tight_band_is_that_of_a_hoop() {
    let model = model_with(
        [band([0.13, 0.04], 0.01, 0.16, jersey())],
        [Obstacle::capsule([up(-0.2), up(0.2)], 0.05), Obstacle::plane(up(-0.01), Vec3::y())],
        Model::GRAVITY,
    );
    let (summary, out) = summary(&Scene::new(model.unwrap(), Settings::equilibrium()).unwrap());
    let mean = |field: &str| summary["cloths"][0]["fit"][field]["mean"].as_f64().unwrap();
    let stretch = TAU * 0.0504 / 0.26;
    assert_relative_eq!(mean("stretch"), stretch - 1.0, max_relative = 0.03);
    assert_relative_eq!(
        mean("body_pressure"),
        75.0 * (stretch * stretch - 1.0) * stretch / 0.0504,
        max_relative = 0.05
    );
    assert!(mean("body_distance") < 5e-4 && summary["seam_gap"] == 0.0, "{summary}");
    let table = std::fs::read_to_string(out.path().join("band_fit.csv")).unwrap();
    assert_eq!(summary["cloths"][0]["vertices"], table.lines().count() - 1);
    assert!(std::fs::read_to_string(out.path().join("band_fit.svg")).unwrap().contains(">front<"));
}

#[test]
fn the_distance_from_the_body_is_from_the_cloths_face() {
    let panel = upright("a", [0.1; 2], 0.05, Vec3::z() * 0.08);
    let cloth = Cloth::sewn("c", [panel], jersey())
        .pin(Pin::new(Selection::Box(Vec3::repeat(-1.0), Vec3::repeat(1.0))));
    let bodies =
        [Obstacle::cuboid([Vec3::repeat(-1.0), Vec3::new(1.0, 1.0, 0.01)]), Obstacle::sphere(Vec3::z(), 0.1)];
    let model = model_with([cloth], bodies, Model::GRAVITY).unwrap();
    let fit = &summary(&Scene::new(model, Settings::equilibrium()).unwrap()).0["cloths"][0]["fit"];
    assert_abs_diff_eq!(fit["body_distance"]["mean"].as_f64().unwrap(), 0.07 - 3e-4, epsilon = 1e-12);
    assert_eq!(fit["body_pressure"]["max"], 0.0);
}

#[test]
fn a_seam_that_cannot_close_is_named_with_what_is_in_its_way() {
    let wall = Obstacle::cuboid([Vec3::new(-2.0, -2.0, -0.02), Vec3::new(2.0, 2.0, 0.02)]).name("wall");
    let model = model_with([band([0.1; 2], 0.05, 0.2, jersey())], [wall], Model::GRAVITY).unwrap();
    let error = Simulation::new(&model, Settings::equilibrium()).err().unwrap().to_string();
    assert!(
        error.contains("seam 0 (front.right to back.left)") && error.contains("obstacle \"wall\""),
        "{error}"
    );
    let scene = Scene::new(model, Settings::equilibrium()).unwrap();
    assert_eq!(scene.simulation().run().unwrap_err().cause(), Cause::SeamOpen);
    let (summary, out) = summary(&scene);
    assert_eq!(summary["status"], "failed");
    assert_abs_diff_eq!(summary["seam_gap"].as_f64().unwrap(), 0.043, epsilon = 0.003);
    assert!(out.path().join("band.obj").exists() && !out.path().join("checkpoint.bin").exists());
}

/// Six gores meet at a point. Each has an edge of half a millimetre in its seams, and one lip a tenth longer than the other.
#[test]
fn many_panels_meet_at_a_point_with_short_edges_and_unequal_lips() {
    for key in ["polygon", "outline"] {
        let gore = |index: i32| {
            let (sin, cos) = (f64::from(index) * PI / 3.0).sin_cos();
            format!(
                "[[cloth.panel]]\nname = '{index}'\n{key} = [[0, 0], [-0.025, -0.05], [-0.0252, -0.0505], [-0.04, -0.09], [0.04, -0.1], [0.0252, -0.0555], [0.025, -0.055]]\n\
                sides = {{ a = [0, 1], b = [1, 2], c = [2, 3], C = [4, 5], B = [5, 6], A = [6, 0] }}\nedge = 0.025\n\
                origin = [{}, 0.08, {}]\naxes = [[{cos}, 0, {}], [{}, 1, {}]]\n",
                0.04 * sin,
                0.04 * cos,
                -sin,
                -sin,
                -cos
            )
        };
        let seams = (0..6).flat_map(|index| {
            ["a", "b", "c"].map(|side| {
                format!(
                    "{{ sides = ['{index}.{}', '{}.{side}'], direction = 'opposite' }},",
                    side.to_uppercase(),
                    (index + 1) % 6
                )
            })
        });
        let scene = format!(
            "obstacle = [{{ sphere = {{ center = [0, 0, 0], radius = 0.06 }} }}]\n[[cloth]]\nfabric = 'sailcloth'\nseam = [{}]\n{}",
            String::from_iter(seams),
            String::from_iter((0..6).map(gore))
        );
        let cap = scene_of(&scene).simulation().state().clone();
        assert_eq!(windings(&cap, [up(0.0), up(1.0)]), [1], "{key}");
        assert_eq!(exact::intersections(&cap, &[exact::Shape::Ball(Vec3::zeros(), 0.06)]), 0);
        // Only a polygon has a vertex at each end of every edge, with small triangles round it.
        assert_eq!(positions(&cap).len() < 150, key == "outline");
    }
}

/// Each corner of its grids has one triangle, which would fall on the other panel's.
#[test]
fn a_pillow_closes_at_its_corners() {
    let panel = |name: &str, z: f64| {
        let shape = Shape::cells([0.1; 2], [3, 3]).place(Vec3::z() * z, [Vec3::x(), Vec3::y()]);
        Panel::new(name, shape).side("round", [0, 3])
    };
    let bag = Cloth::sewn("bag", [panel("a", 0.0), panel("b", 0.1)], jersey());
    let end = start(bag.seam(Seam::sides(&["a.round"], &["b.round"], Direction::Same)));
    assert_relative_eq!(end.cloths().next().unwrap().mass(), 0.2 * 0.02, max_relative = 1e-12);
    assert_eq!(exact::intersections(&end, &[]), 0);
}

#[test]
fn pins_hold_where_they_are_placed_and_a_pinned_seam_ends_between_its_lips() {
    let panels =
        [("a", -0.09), ("b", 0.09)].map(|(name, x)| upright(name, [0.1; 2], 0.025, Vec3::new(x, 0.0, 1.0)));
    let cloth = Cloth::sewn("pair", panels, jersey()).seam(seam("a.right", "b.left"));
    let [middle, outer] = [Vec3::new(0.0, 0.1, 1.0), Vec3::new(-0.14, 0.1, 1.0)];
    // Both at once would stretch a panel by 40 %, and would let go.
    for place in [middle, outer] {
        let end = start(cloth.clone().pin(Pin::new(Selection::Nearest(place))));
        assert!(positions(&end).iter().any(|at| (at - place).norm() < 1e-12), "{place}");
    }
}

#[test]
fn a_sewn_run_resumes_to_the_same_bytes() {
    let scene = "solve = { integrator = 'backward-euler', dt = 0.01, duration = 0.6 }\nobstacle = [{ capsule = { ends = [[-1, 0, 0], [1, 0, 0]], radius = 0.03 } }]\n\
        [[cloth]]\nfabric = 'shirting'\nseam = [{ sides = ['a.right', 'a.left'], direction = 'opposite' }]\n\
        [[cloth.panel]]\nname = 'a'\nrectangle = [0.25, 0.06]\nedge = 0.03\nsides = { right = [1, 2], left = [3, 0] }\n\
        origin = [0, 0.05, 0]\naxes = [[0, 0, 1], [1, 0, 0]]\nwrap = 0.05";
    let (scene, stop) = (scene_of(scene), Arc::new(AtomicBool::new(false)));
    let [whole, parts] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    scene.run(&whole, |_| ()).unwrap();
    let stoppable = scene.clone().options(RunOptions::default().stop_on(stop.clone()));
    assert!(stoppable.run(&parts, |at| stop.store(at.step > 30, Ordering::Relaxed)).is_err());
    resume(&scene, &parts);
    let [first, second] = [whole, parts].map(|out| std::fs::read(out.path().join("cloth.obj")).unwrap());
    assert!(first == second);
}
