//! Starts that intersect are repaired when that is asked for.

use approx::assert_abs_diff_eq;
use selvedge::{Cloth, Mesh, Model, Obstacle, Pin, Simulation, State};

use crate::cases::contact::{floor, shirting};
use crate::cases::dressing::{disturbed, repair, united};
use crate::cases::exact::{Shape, faces, intersections};
use crate::common::*;
use crate::workspace::Workspace;

/// Half the thickness.
const RANGE: f64 = 1.5e-4;

fn begin(cloths: Vec<Cloth>, obstacles: Vec<Obstacle>) -> State {
    let model = model_with(cloths, obstacles, Model::GRAVITY).unwrap();
    Simulation::new(&model, euler(0.01, 0.01)).unwrap().state().clone()
}

fn tube(radius: f64, edge: f64) -> Mesh {
    Mesh::revolved(&[[radius, -0.05], [radius, 0.05]], edge).unwrap()
}

fn sleeve(name: &str, mesh: Mesh) -> Cloth {
    Cloth::new(name, mesh, shirting(3e-4)).warp(up(1.0)).untangle(true)
}

fn inside_out(mesh: &Mesh) -> Mesh {
    Mesh::new(mesh.positions().into(), mesh.triangles().iter().map(|&[a, b, c]| [a, c, b]).collect()).unwrap()
}

/// The least and the greatest distance of a cloth from the y axis.
fn radii(state: &State, cloth: usize) -> [f64; 2] {
    let positions = state.cloths().nth(cloth).unwrap().positions();
    [f64::min, f64::max].map(|pick| positions.iter().map(|at| at.xz().norm()).reduce(pick).unwrap())
}

#[test]
fn a_dip_into_any_obstacle_is_lifted_by_its_depth_and_the_rest_stays() {
    let flat = square(0.2, 20, up(1e-3));
    let dipped = mapped(&flat, |at| at - up(4e-3) * (-(at.xz().norm() / 0.02).powi(2)).exp());
    let depth = -dipped.iter().map(|at| at.y).fold(0.0, f64::min);
    let table = square(0.4, 3, up(0.0));
    let reversed = inside_out(&table);
    for obstacle in [
        floor(),
        Obstacle::sphere(up(-10.0), 10.0),
        Obstacle::cuboid([Vec3::new(-0.2, -0.1, -0.2), Vec3::new(0.2, 0.0, 0.2)]),
        Obstacle::mesh(table),
        Obstacle::mesh(reversed),
    ] {
        let cloth = Cloth::new("sheet", flat.clone(), shirting(3e-4)).start(dipped.clone());
        let refusal =
            model_with([cloth.clone().untangle(false)], [obstacle.clone()], Model::GRAVITY).unwrap_err();
        assert!(refusal.to_string().contains("untangle = true"), "{refusal}");
        let state = begin(vec![cloth.untangle(true)], vec![obstacle]);
        assert_eq!(intersections(&state, &[Shape::Floor(0.0)]), 0);
        assert_abs_diff_eq!(
            farthest_apart(&positions(&state), &dipped),
            depth + RANGE,
            epsilon = 0.15 * depth
        );
        let far = positions(&state).into_iter().zip(&dipped).filter(|own| own.1.xz().norm() > 0.09);
        assert!(far.into_iter().all(|(now, given)| (now - given).norm() < 0.05 * depth));
        // It still rests as the flat mesh.
        assert_eq!(state.cloths().next().unwrap().mesh().positions(), flat.positions());
    }
}

#[test]
fn a_sleeve_leaves_a_limb_that_is_closed_open_or_wound_inside_out() {
    let closed = Mesh::revolved(&[[0.0, -0.2], [0.05, -0.2], [0.05, 0.2], [0.0, 0.2]], 0.008).unwrap();
    let open = Mesh::revolved(&[[0.05, -0.2], [0.05, 0.2]], 0.008).unwrap();
    let reversed = inside_out(&open);
    for (limb, radius) in [(&closed, 0.052), (&open, 0.052), (&reversed, 0.052), (&closed, 0.04)] {
        let given = reshaped(&tube(radius, 0.012), |at| at + Vec3::x() * 0.006);
        let repaired = repair(&given, limb).unwrap();
        assert_eq!(repaired.intersections, 0);
        assert_abs_diff_eq!(repaired.distance, 0.056 - radius + RANGE, epsilon = 1.5e-3);
    }
}

#[test]
fn a_cloth_in_the_crease_of_a_body_that_crosses_itself_is_repaired() {
    let limbs = [-0.025, 0.025].map(|x| Mesh::tube(&[[x, 0.0, -0.1, 0.03], [x, 0.0, 0.1, 0.03]]).unwrap());
    let body = united(&limbs).unwrap();
    let cloth = Cloth::new(
        "sheet",
        square(0.12, 12, up(0.032)),
        selvedge::Fabric::woven(0.135, 3e-4, [500.0; 2], 40.0, [1e-7; 2]),
    );
    let (_, end, _) =
        run_with(vec![cloth], vec![Obstacle::mesh(body.clone())], Model::GRAVITY, euler(0.02, 0.2));
    let draped = Mesh::new(positions(&end), end.cloths().next().unwrap().mesh().triangles().into()).unwrap();
    for seed in 0..6 {
        let (body, amount) = disturbed(&body, seed, 0.01).unwrap();
        let repaired = repair(&draped, &body).unwrap();
        assert_eq!(repaired.intersections, 0, "{seed}");
        assert!(repaired.distance < 2.5 * amount + 1e-3, "{seed}: {} for {amount}", repaired.distance);
    }
}

#[test]
fn layers_end_in_their_order_which_is_that_of_the_cloths_unless_stated() {
    let limb = Obstacle::capsule([up(-0.2), up(0.2)], 0.04);
    // Each is outside the other for half its height.
    let [first, second] = [0.1, -0.1].map(|flare| {
        reshaped(&tube(0.05, 0.01), |at| at + at.xz().insert_row(1, 0.0).normalize() * flare * at.y)
    });
    for (layer, outer) in [(None, 1), (Some(5), 0)] {
        let cloth = layer.into_iter().fold(sleeve("first", first.clone()), Cloth::layer);
        let state = begin(vec![cloth, sleeve("second", second.clone())], vec![limb.clone()]);
        assert_eq!(intersections(&state, &[]), 0);
        let [inside, outside] =
            [1 - outer, outer].map(|cloth| state.cloths().nth(cloth).unwrap().positions());
        for (inner, outer) in inside.iter().zip(&outside) {
            assert!(inner.xz().norm() < outer.xz().norm(), "{inner:?} {outer:?}");
        }
        assert!(radii(&state, 1 - outer)[0] > 0.04);
    }
}

#[test]
fn stated_layers_are_put_in_order_though_they_nest_or_coincide() {
    for radius in [0.05, 0.055] {
        let cloths = vec![sleeve("over", tube(0.05, 0.01)).layer(2), sleeve("under", tube(radius, 0.01))];
        let state = begin(cloths, vec![Obstacle::capsule([up(-0.2), up(0.2)], 0.04)]);
        let [over, under] = [0, 1].map(|cloth| radii(&state, cloth));
        assert!(
            over[0] > under[0] && over[1] > under[1] && intersections(&state, &[]) == 0,
            "{over:?} {under:?}"
        );
    }
    let sheet = |name| Cloth::new(name, square(0.1, 5, up(1e-3)), shirting(3e-4));
    let state = begin(vec![sheet("over").layer(2), sheet("under")], vec![floor()]);
    let [over, under] = [0, 1].map(|cloth| state.cloths().nth(cloth).unwrap().positions());
    assert!(over.iter().zip(under).all(|(over, under)| over.y > under.y));
}

#[test]
fn a_layer_goes_over_a_fold_and_not_into_it() {
    let profile =
        [[0.043, -0.06], [0.043, 0.0], [0.05, 0.004], [0.062, -0.035], [0.072, -0.03], [0.055, 0.06]];
    let blouse = Mesh::revolved(&profile, 0.01).unwrap();
    // Its hem is in the fold on one side, and outside on the other.
    let over = reshaped(&tube(0.062, 0.01), |at| Vec3::new(at.x + 0.013, 0.7 * at.y + 0.012, at.z));
    let limb = Obstacle::capsule([up(-0.2), up(0.2)], 0.04);
    let state = begin(vec![sleeve("blouse", blouse), sleeve("over", over)], vec![limb]);
    assert_eq!(intersections(&state, &[]), 0);
    let [inside, outside] = [0, 1].map(|cloth| state.cloths().nth(cloth).unwrap().positions());
    for outer in outside {
        let is_beside = |inner: &&Vec3| {
            (0.0..0.015).contains(&(inner.y - outer.y)) && inner.xz().angle(&outer.xz()) < 0.15
        };
        let widest = inside.iter().filter(is_beside).map(|inner| inner.xz().norm()).reduce(f64::max);
        assert!(widest.is_some_and(|widest| widest < outer.xz().norm() + 5e-3), "{outer:?} {widest:?}");
    }
}

#[test]
fn a_fold_that_pokes_through_itself_is_parted_there_and_pins_stay() {
    let flat = square(0.2, 24, up(0.0));
    for depth in [1e-4, 1e-3, 3e-3] {
        let fold = |at: Vec3| {
            let bump = (0.01 + depth) * (-((at.x - 0.06).hypot(at.z) / 0.025).powi(2)).exp();
            Vec3::new(at.x.hypot(0.01), 0.005 * (at.x / 0.01).tanh() - 1.05 * bump, at.z)
        };
        let start = mapped(&flat, fold);
        let cloth =
            Cloth::new("sheet", flat.clone(), shirting(3e-4)).start(start.clone()).pin(Pin::new(at_x(-0.1)));
        assert!(Model::new([cloth.clone()], Model::GRAVITY).is_err());
        let state = begin(vec![cloth.untangle(true)], Vec::new());
        assert_eq!(intersections(&state, &[]), 0);
        assert!(farthest_apart(&positions(&state), &start) < 1.5 * depth + 1e-3);
        let pinned = flat
            .positions()
            .iter()
            .zip(positions(&state).into_iter().zip(&start))
            .filter(|own| own.0.x < -0.0999);
        assert!(pinned.into_iter().all(|(_, (now, given))| (now - given).norm() < 1e-12));
    }
}

#[test]
fn a_repair_is_reported_and_resumed_and_what_cannot_be_repaired_is_refused() {
    let workspace = Workspace::new();
    let scene = "solve = { mode = 'dynamic', dt = 0.01, duration = 0.02 }\n\
        cloth = [{ fabric = 'shirting', untangle = true, mesh = { rectangle = [0.1, 0.1], edge = 0.02, origin = [0, -0.002, 0] } }]\n\
        [[obstacle]]\nplane = { point = [0, 0, 0], normal = [0, 1, 0] }\n";
    workspace.write("scene.toml", scene);
    for flags in ["", " --resume"] {
        workspace.selvedge(&format!("run scene.toml --out out{flags}"), 0);
        let summary = workspace.summary();
        assert_abs_diff_eq!(
            summary["untangled"]["distance"].as_f64().unwrap(),
            0.002 + RANGE,
            epsilon = 2e-4
        );
        assert!(
            summary["untangled"]["places"].as_u64() > Some(0)
                && summary["warnings"].to_string().contains("untangling moved")
        );
    }
    workspace.write(
        "scene.toml",
        &format!("{scene}[[obstacle]]\nplane = {{ point = [0, -0.004, 0], normal = [0, -1, 0] }}\n"),
    );
    let refusal = workspace.refusal("run scene.toml --out out");
    assert!(
        refusal.contains("cannot be untangled") && refusal.contains("the greatest depth is"),
        "{refusal}"
    );
}

#[test]
fn patterns_are_sewn_each_on_its_own_and_then_put_in_layers() {
    let cloth = |name: &str, layer: i32, distance: f64| {
        let panel = |name: &str, side: f64| {
            format!(
                "{{ name = '{name}', rectangle = [0.17, 0.1], edge = 0.02, origin = [{}, 0, {}], axes = [[{side}, 0, 0], [0, 1, 0]], sides = {{ right = [1, 2], left = [3, 0] }} }}",
                -0.085 * side,
                distance * side
            )
        };
        format!(
            "[[cloth]]\nname = '{name}'\nlayer = {layer}\nfabric = 'shirting'\npanel = [{}, {}]\n\
            seam = [{{ sides = ['a.right', 'b.left'], direction = 'opposite' }}, {{ sides = ['a.left', 'b.right'], direction = 'opposite' }}]\n",
            panel("a", 1.0),
            panel("b", -1.0)
        )
    };
    let limb = Mesh::tube(&[[0.0, -0.2, 0.0, 0.045], [0.0, 0.3, 0.0, 0.045]]).unwrap();
    let rest = "[[obstacle]]\nmesh.tube = [[0, -0.2, 0, 0.045], [0, 0.3, 0, 0.045]]\n[solve]\nmode = 'dynamic'\ndt = 0.01\nduration = 0.01\n";
    let scene = scene_of(&[&cloth("outer", 2, 0.06), &cloth("inner", 1, 0.08), rest].concat());
    let mut simulation = scene.simulation();
    let state = simulation.run().unwrap();
    assert_eq!(intersections(state, &[faces(limb.positions(), limb.triangles())]), 0);
    let [outer, inner] = [0, 1].map(|cloth| {
        state.cloths().nth(cloth).unwrap().positions().iter().map(|at| at.xz().norm()).sum::<f64>()
    });
    assert!(outer > inner);
}
