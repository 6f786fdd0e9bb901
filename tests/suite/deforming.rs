//! Obstacles that go from pose to pose.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{Cause, Cloth, Mesh, Model, Obstacle, Pin, Selection, Settings, Simulation, State};

use crate::cases::contact::shirting;
use crate::cases::dressing::united;
use crate::cases::exact::{faces, intersections};
use crate::cases::fuzz::pc2;
use crate::common::*;
use crate::workspace::Workspace;

fn posed(mesh: &Mesh, time: f64, map: impl Fn(Vec3) -> Vec3) -> Obstacle {
    Obstacle::mesh(mesh.clone()).pose(0.0, mesh.positions().to_vec()).pose(time, mapped(mesh, map))
}

fn obstacle_positions(state: &State) -> Vec<Vec3> {
    state.obstacles().next().unwrap().positions().unwrap().into_iter().map(Vec3::from).collect()
}

fn crossings(state: &State, mesh: &Mesh) -> usize {
    intersections(state, &[faces(&obstacle_positions(state), mesh.triangles())])
}

#[test]
fn a_belt_drags_a_sheet_by_coulombs_law_and_its_work_is_in_the_ledger() {
    let (belt, speed, friction) = (square(0.6, 3, up(0.0)), 0.5, 0.4);
    let obstacle = posed(&belt, 1.0, |at| at + Vec3::x() * speed).friction(friction);
    let states = each_state(vec![swatch("sheet", 1.5e-4)], vec![obstacle], Model::GRAVITY, euler(0.005, 0.1));
    let (last, pull) = (&states[states.len() - 1], friction * WEIGHT);
    assert_relative_eq!(contact_force(last).x, pull, max_relative = 0.01);
    assert_relative_eq!(entry(last, "obstacle_work"), pull * speed * 0.1, max_relative = 0.03);
    assert!(entry(last, "imbalance").abs() < 1e-4 * entry(last, "obstacle_work"));
}

#[test]
fn friction_follows_a_surface_that_stretches_under_a_sheet() {
    // The sheet lies where the table moves by half its distance from the origin.
    let table = square(0.8, 4, up(0.0));
    let cloth = Cloth::new("sheet", square(0.02, 2, Vec3::new(0.2, 1.5e-4, 0.0)), shirting(3e-4));
    let obstacle = posed(&table, 1.0, |at| Vec3::new(1.5 * at.x, 0.0, at.z));
    let (start, end, _) = run_with(vec![cloth], vec![obstacle], Model::GRAVITY, Settings::equilibrium());
    assert_abs_diff_eq!((center(&end) - center(&start)).x, 0.1, epsilon = 0.003);
}

#[test]
fn a_static_solve_has_the_whole_weight_at_each_pose() {
    let table = square(0.3, 6, up(0.0));
    let obstacle = posed(&table, 2.0, |at| at + up(0.04) * (1.0 - (at.x / 0.15).powi(2)));
    let states =
        each_state(vec![swatch("sheet", 1.5e-4)], vec![obstacle], Model::GRAVITY, Settings::load_steps(2));
    for (state, top) in states.iter().zip([0.02, 0.04]) {
        assert_abs_diff_eq!(heights(state, 0)[1], top, epsilon = 1e-3);
        assert_relative_eq!(contact_force(state).y, WEIGHT, max_relative = 1e-4);
        assert_eq!(crossings(state, &table), 0);
    }
}

#[test]
fn jaws_that_would_cross_yield_grip_the_cloth_and_spring_back() {
    let jaws = [0.025, -0.025].map(|y| Mesh::tube(&[[0.0, y, -0.04, 0.02], [0.0, y, 0.04, 0.02]]).unwrap());
    let body = united(&jaws).unwrap();
    let obstacle = posed(&body, 0.2, |at| at - up(0.009) * at.y.signum())
        .pose(0.4, mapped(&body, |at| at - up(0.009) * at.y.signum()));
    let obstacle = obstacle.pose(0.6, body.positions().iter().copied());
    let held = [-0.05, 0.05].map(at_x).map(Pin::new);
    let sheet = Cloth::new("sheet", square(0.1, 16, up(0.0)), shirting(3e-4));
    let cloth = held.into_iter().fold(sheet, Cloth::pin);
    let model = model_with([cloth], [obstacle], Model::GRAVITY).unwrap();
    let mut simulation = Simulation::new(&model, euler(0.02, 0.6)).unwrap();
    let dent = |state: &State, share: f64| {
        farthest_apart(
            &obstacle_positions(state),
            &mapped(&body, |at| at - up(0.009) * share * at.y.signum()),
        )
    };
    while simulation.step(|_| ()).unwrap() {
        assert_eq!(crossings(simulation.state(), &body), 0);
        if simulation.steps_done() == 20 {
            // Each jaw would be 4 mm past the sheet, whose facets take up to half an edge more.
            assert!((0.004..0.007).contains(&dent(simulation.state(), 1.0)));
            assert!(energy(simulation.state(), "contact") > 0.0);
        }
    }
    assert!(dent(simulation.state(), 0.0) < 1e-12);
    assert!(simulation.warnings().concat().contains("yielded"), "{:?}", simulation.warnings());
    assert!(entry(simulation.state(), "imbalance").abs() < 1e-7);

    // In one static step the jaws close on a sheet that is then held by them alone.
    let cloth = swatch("sheet", 0.0).pin(Pin::new(Selection::Nearest(Vec3::x() * 0.05)));
    let (_, end, _) = run_with(
        vec![cloth],
        vec![posed(&body, 1.0, |at| at - up(0.009) * at.y.signum())],
        Model::GRAVITY,
        Settings::equilibrium(),
    );
    assert_eq!(crossings(&end, &body), 0);
}

#[test]
fn jaws_that_keep_still_hold_a_swatch_that_is_let_go() {
    let jaw = |x: f64| {
        let tube =
            |x: f64| format!("mesh.tube = [[{x}, 0, -0.08, 0.03], [{x}, 0, 0, 0.03], [{x}, 0, 0.08, 0.03]]");
        format!(
            "[[obstacle]]\nfriction = 0.5\n{}\nkeyframes = [{{ time = 0 }}, {{ time = 0.3, {} }}]\n",
            tube(0.04 * x),
            tube(0.025 * x)
        )
    };
    let head = "solve = { integrator = 'backward-euler', dt = 0.02, duration = 0.8 }\n[[cloth]]\nfabric = 'shirting'\nwarp = [0, 1, 0]\n\
        mesh = { rectangle = [0.08, 0.12], edge = 0.012, origin = [0, -0.08, -0.04], axes = [[0, 0, 1], [0, 1, 0]] }\n\
        handle = [{ box = [[-1, 0.039, -1], [1, 1, 1]], release = 0.4 }]\n";
    let mut simulation = scene_of(&[head.into(), jaw(-1.0), jaw(1.0)].concat()).simulation();
    let lowest = positions(simulation.run().unwrap()).iter().map(|at| at.y).fold(0.0, f64::min);
    assert!((lowest + 0.08).abs() < 2e-3, "{lowest}");
}

/// A table in centimetres, whose middle rises.
fn table(rise: f32) -> Vec<[f32; 3]> {
    vec![[-16.0, 0.0, -16.0], [16.0, 0.0, -16.0], [16.0, 0.0, 16.0], [-16.0, 0.0, 16.0], [0.0, rise, 0.0]]
}

fn obj(points: &[[f32; 3]]) -> String {
    String::from_iter(points.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n")))
        + "f 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n"
}

fn workspace() -> Workspace {
    let workspace = Workspace::new();
    let frames = [0.0, 0.5, 0.75].map(table);
    (8..)
        .zip(&frames)
        .for_each(|(number, frame)| workspace.write(&format!("table_{number}.obj"), &obj(frame)));
    workspace.write("table.pc2", &pc2(&frames));
    let head = "solve = { mode = 'dynamic', dt = 0.05, duration = 0.2 }\noutput.frames = ['obj']\n\
        cloth = [{ fabric = 'shirting', mesh = { rectangle = [0.1, 0.1], edge = 0.025, origin = [-0.05, 0.101, -0.05] } }]\n\
        [[obstacle]]\nname = 'table'\nmesh = 'table_8.obj'\nunit = 'cm'\nmove = [0, 0.1, 0]\n";
    for (name, poses) in [
        (
            "keys",
            "keyframes = [{ time = 0 }, { time = 0.1, mesh = 'table_9.obj' }, { time = 0.2, mesh = 'table_10.obj' }]",
        ),
        ("sequence", "poses = 'table_##.obj'\nrate = 10"),
        ("cache", "poses = 'table.pc2'\nrate = 10"),
    ] {
        workspace.write(&format!("{name}.toml"), &[head, poses].concat());
    }
    workspace
}

#[test]
fn keyframes_a_sequence_and_a_cache_give_one_motion() {
    let workspace = workspace();
    let ends = ["keys", "sequence", "cache"].map(|name| {
        workspace.selvedge(&format!("run {name}.toml --out out"), 0);
        ["out/cloth.obj", "out/table_posed.obj", "out/frames/table_posed_00002.obj"]
            .map(|file| workspace.mesh(file).positions().to_vec())
    });
    assert!(ends.iter().all(|end| farthest_apart(&end.concat(), &ends[0].concat()) < 1e-7));
    assert_abs_diff_eq!([ends[0][1][4].y, ends[0][2][4].y][..], [10.75, 10.5][..], epsilon = 1e-6);
    let finished = workspace.read("out/cloth.obj");
    workspace.selvedge("run cache.toml --out out --resume", 0);
    assert_eq!(workspace.read("out/cloth.obj"), finished);
}

#[test]
fn poses_that_do_not_fit_are_refused_by_file() {
    let workspace = workspace();
    let refused = |scene: &str, words: &[&str]| {
        let refusal = workspace.refusal(&format!("check {scene}"));
        assert!(words.iter().all(|word| refusal.contains(word)), "{refusal}");
    };
    // With more poses than are kept in memory.
    (12..20).for_each(|number| workspace.write(&format!("late_{number}.obj"), &obj(&table(0.0))));
    workspace.write("late.toml", &workspace.read("sequence.toml").replace("table_##", "late_##"));
    let scene = workspace.scene("late.toml");
    std::fs::remove_file(workspace.path("late_14.obj")).unwrap();
    workspace.write("table_10.obj", &format!("{}v 0 0 1\n", obj(&table(1.0))));
    ["keys.toml", "sequence.toml"]
        .into_iter()
        .for_each(|scene| refused(scene, &["table_10.obj", "6 vertices", "has 5"]));
    std::fs::rename(workspace.path("table_10.obj"), workspace.path("table_11.obj")).unwrap();
    refused("sequence.toml", &["number 10 is missing"]);
    // Poses are read as they are needed, so a solve finds that out too.
    let failure = scene.simulation().run().map(drop).unwrap_err();
    assert!(
        failure.cause() == Cause::PoseUnreadable
            && failure.step() == 3
            && failure.to_string().contains("late_14.obj"),
        "{failure}"
    );

    let cache = pc2(&[0.0, 1.0].map(table));
    workspace.write("table.pc2", &cache[..cache.len() - 4]);
    refused("cache.toml", &["table.pc2", "1 whole frames"]);
    workspace.write("table.pc2", &pc2(&[table(0.0)[..4].into()]));
    refused("cache.toml", &["table.pc2", "4 vertices"]);
    workspace.write("table.pc2", &pc2(&[table(0.0).iter().map(|at| at.map(|cm| 10.0 * cm)).collect()]));
    refused("cache.toml", &["table.pc2", "10.000 times as long"]);
    workspace.write("table_10.obj", &obj(&table(1.0)).replace("f 1 5 2\n", ""));
    refused("keys.toml", &["table_10.obj", "faces"]);
    let short = Obstacle::mesh(square(1.0, 1, up(-1.0))).pose(1.0, [[0.0; 3]]);
    assert!(
        model_with([swatch("sheet", 0.0)], [short], Model::GRAVITY)
            .unwrap_err()
            .to_string()
            .contains("1 vertices")
    );
}
