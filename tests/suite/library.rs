//! A program can state all that a scene can, and gets its results with no folder.

use std::f64::consts::PI;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use approx::assert_relative_eq;
use selvedge::{
    Cause, Cloth, Description, Fabric, Field, Frames, Grade, Mesh, Outline, Output, Panel, Pin, Probe,
    Refinement, RunError, RunOptions, Scene, Settings, SewingPattern, Shape, Simulation, SolverTrial, Sweep,
    Wind,
};
use serde_json::to_value;

use crate::common::*;
use crate::workspace::Workspace;

const LENGTH: f64 = 0.1;
const RIGIDITY: f64 = 0.05;

/// A stiff cantilever, whose tip drops by `w L⁴/8B`.
fn cantilever(density: f64, settings: Settings) -> Description {
    let fabric = Fabric::woven(density, 3e-4, [2e4; 2], 1e4, [RIGIDITY; 2]);
    let strip = Cloth::new("strip", Shape::cells([LENGTH, 0.02], [10, 2]).mesh().unwrap(), fabric);
    let root = Pin::new(at_x(0.0)).clamp(true).name("root");
    Description::new("strip", settings).cloth(strip.pin(root)).probe(Probe::point("tip", [LENGTH, 0.0, 0.01]))
}

fn drop_of(density: f64) -> f64 {
    density * 9.81 * LENGTH.powi(4) / (8.0 * RIGIDITY)
}

#[test]
fn a_solution_has_its_series_fields_and_checks() {
    let solution =
        cantilever(0.2, Settings::load_steps(2)).build().unwrap().solve(&RunOptions::default(), |_| ());
    assert!(solution.failure().is_none() && solution.times() == [0.0, 0.5, 1.0]);
    let (drops, forces) = (solution.probe("tip_y").unwrap(), solution.force("root").unwrap());
    for (step, share) in solution.times().into_iter().enumerate() {
        assert_relative_eq!(-drops[step], share * drop_of(0.2), max_relative = 0.02);
        assert_relative_eq!(forces[step][1], share * 0.2 * 9.81 * LENGTH * 0.02, max_relative = 1e-5);
    }
    // Clapeyron: the loads lose twice what is stored.
    let [stored, fallen] = ["bending", "gravity"].map(|name| solution.energy(name).unwrap()[2]);
    assert_relative_eq!(-fallen, 2.0 * stored, max_relative = 1e-3);
    let strip = solution.state().cloth("strip").unwrap();
    assert_relative_eq!(strip.field(Field::Displacement).values[3 * 21 + 1], drops[2], max_relative = 1e-9);
    // Half way along, the moment is w L²/8.
    assert_relative_eq!(
        strip.field(Field::Curvature).values[16],
        0.2 * 9.81 * LENGTH * LENGTH / 8.0 / RIGIDITY,
        max_relative = 0.05
    );
    assert_eq!([Field::Extension, Field::PlasticCurvature].map(|field| strip.field(field).width), [2, 0]);
    assert!(solution.checks().iter().any(|check| check.name == "Stable" && check.grade == Grade::Good));
}

#[test]
fn a_description_is_refused_with_its_part_and_a_remedy() {
    let refusal = |description: Description| description.build().unwrap_err().to_string();
    let sound = || cantilever(0.2, Settings::equilibrium());
    assert!(
        refusal(sound().probe(Probe::reaction("pull", Some("hook"))))
            .contains("probe \"pull\": reaction: is not in")
    );
    assert!(refusal(sound().probe(Probe::center_of_mass("tip"))).contains("its own `name`"));
    assert!(refusal(sound().probe(Probe::yarn_strain("most").cloth("skirt"))).contains("[\"strip\"]"));
    assert!(refusal(sound().output(Output::default().frames(Frames::Obj).every(0))).contains("one or more"));
}

#[test]
fn a_scene_that_a_program_made_is_resumed_and_another_is_refused() {
    let (folder, flag) = (tempfile::tempdir().unwrap(), Arc::new(AtomicBool::new(false)));
    let scene = |density| cantilever(density, euler(1e-3, 0.01)).build().unwrap();
    let resuming = RunOptions::default().resume(true);
    let stopped = scene(0.2)
        .options(resuming.clone().stop_on(flag.clone()))
        .run(&folder, |at| flag.store(at.step > 4, Ordering::Relaxed));
    assert!(matches!(stopped, Err(RunError::Solve(error)) if error.cause() == Cause::Stopped));
    assert!(
        scene(0.3)
            .options(resuming)
            .run(&folder, |_| ())
            .err()
            .unwrap()
            .to_string()
            .contains("another scene")
    );
    let (resumed, first) = resume(&scene(0.2), &folder);
    assert!(
        first > 4
            && positions(resumed.state())
                == positions(scene(0.2).solve(&RunOptions::default(), |_| ()).state())
    );
}

#[test]
fn another_thread_cancels_a_solve() {
    let (flag, (tell, told)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    let scene = cantilever(0.2, euler(1e-4, 100.0).stop_on(flag.clone())).build().unwrap();
    let solver = std::thread::spawn(move || {
        let mut simulation = scene.simulation();
        simulation.step(|_| ()).unwrap();
        tell.send(()).unwrap();
        simulation.run().unwrap_err()
    });
    told.recv().unwrap();
    flag.store(true, Ordering::Relaxed);
    let error = solver.join().unwrap();
    assert!(error.cause() == Cause::Stopped && error.state().time() > 0.0);
}

#[test]
fn studies_need_no_folder() {
    let (options, described) =
        (RunOptions::default(), |density| cantilever(density, Settings::equilibrium()));
    let scene = described(0.2).build().unwrap();
    let found = Refinement::mesh().solve(&scene, &options, |_| ()).unwrap();
    let tip = found.quantities().iter().find(|quantity| quantity.name == "tip_y").unwrap();
    assert!(found.failure().is_none() && found.states().count() == 3);
    assert_relative_eq!(-tip.values[2], drop_of(0.2), max_relative = 2e-3);

    let sweep = Sweep::over(
        "density",
        [0.1, -1.0, 0.3].map(|density: f64| (density.to_string(), described(density))),
    );
    let cases = sweep.solve(&options, |_| ()).unwrap();
    assert!(cases[1].values() == ["-1"] && cases[1].failure().unwrap().contains("impossible"));
    assert_relative_eq!(-cases[2].probe("tip_y").unwrap(), drop_of(0.3), max_relative = 0.02);
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(sweep.run(&folder, |_| ()).unwrap().failure(), Some("1 of 3 cases failed"));
    assert!(sweep.seeds(2).solve(&options, |_| ()).is_err());

    let trials = SolverTrial::all(&scene, &options, |_| ());
    assert!(trials.len() == 6 && trials[0].name() == "default" && trials[0].status() == "converged");
}

#[test]
fn a_program_draws_curved_outlines_and_reads_patterns() {
    let fabric = Fabric::load("shirting").unwrap();
    let area = |cloth: Cloth| {
        let simulation = simulation_of([cloth], NO_GRAVITY, Settings::equilibrium());
        simulation.state().cloths().next().unwrap().mass() / fabric.constants().density
    };
    // Half a disc on a parabolic segment, which has two thirds of its box.
    let outline =
        Outline::new([0.1, 0.0]).arc_to([0.0, 0.1], [-0.1, 0.0]).bezier_to(&[[0.0, -0.1]], [0.1, 0.0]);
    let panel = Panel::new("pocket", Shape::new(outline.curve(0.01).unwrap(), 0.01)).wrap(0.2);
    assert_relative_eq!(
        area(Cloth::sewn("bag", [panel], fabric.clone())),
        PI * 0.005 + 0.02 / 3.0,
        max_relative = 5e-3
    );
    let crossed =
        Outline::new([0.0; 2]).line_to([1.0, 1.0]).line_to([1.0, 0.0]).line_to([0.0, 2.0]).curve(0.1);
    assert!(crossed.unwrap_err().to_string().contains("crosses"));
    assert!(
        Shape::rectangle([1.0; 2], 0.5).wrap(0.1).mesh().unwrap_err().to_string().contains("more than once")
    );

    let workspace = Workspace::new();
    workspace.write("pillow.json", crate::cases::fuzz::PATTERN);
    let pattern = SewingPattern::load(workspace.path("pillow.json"), None, None).unwrap();
    assert_eq!((pattern.placed_panels(0.02).len(), pattern.seams().len()), (2, 2));
    // A rectangle, half a disc, and a parabolic segment that is 3 cm high.
    let front = pattern
        .panel("front", "left", 0.01, true)
        .unwrap()
        .place([0.0; 3], [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
    assert_relative_eq!(
        area(Cloth::sewn("half", [front], fabric.clone())),
        0.02 + PI * 0.005 + 0.004,
        max_relative = 5e-3
    );
}

#[test]
fn a_scene_lists_a_mesh_and_gives_a_cloth_its_own_wind_as_a_program_does() {
    let workspace = Workspace::new();
    let text = "wind = { velocity = [9, 0, 0] }
        cloth = [{ name = 'flag', fabric = 'shirting', wind = { velocity = [0, 0, 2] }, scale = 2, move = [0, 1, 0], mesh = { positions = [[0, 0, 0], [1, 0, 0], [0, '50 cm', 0]], triangles = [[0, 1, 2]] } }]";
    workspace.write("flag.toml", text);
    let mesh = Mesh::new(vec![Vec3::zeros(), Vec3::x(), Vec3::y() / 2.0], vec![[0, 1, 2]]).unwrap();
    let flag = Cloth::new(
        "flag",
        mesh.placed([2.0; 3], [0.0; 3], [0.0, 1.0, 0.0]).unwrap(),
        Fabric::load("shirting").unwrap(),
    );
    let stated =
        Description::new("flag", Settings::equilibrium()).cloth(flag.wind(Wind::new(Vec3::z() * 2.0)));
    let read = Description::load(workspace.path("flag.toml"), &[]).unwrap();
    let [read, stated] = [read, stated].map(|scene| {
        let simulation = Simulation::new(&scene.model().unwrap(), euler(0.1, 0.1)).unwrap();
        let cloth = to_value(scene).unwrap()["cloth"][0].clone();
        let kept = [cloth["fabric"].clone(), cloth["mesh"]["triangles"].clone()];
        assert!(kept[0].is_object() && kept[1].is_array());
        (positions(simulation.state()), cloth["wind"].clone(), kept)
    });
    assert!(read == stated && read.1["velocity"][2] == 2.0, "{read:?} {stated:?}");
    workspace.write("flag.toml", &text.replace("1, 2]]", "1, 3]]"));
    assert_eq!(Scene::load(workspace.path("flag.toml"), &[]).unwrap_err().line(), Some(2));
}

#[test]
fn a_mesh_study_of_cloth_that_yields_ends_where_a_solve_on_its_finest_mesh_does() {
    let fabric = Fabric::woven(0.2, 3e-4, [2e3; 2], 100.0, [5e-6; 2]).bending_friction([5e-5; 2]);
    let strip = Cloth::new("strip", Shape::cells([0.04, 0.01], [3, 1]).mesh().unwrap(), fabric)
        .pin(Pin::new(at_x(0.0)).clamp(true));
    let scene = |cloth| Description::new("strip", Settings::equilibrium()).cloth(cloth).build().unwrap();
    let found = Refinement::mesh().solve(&scene(strip.clone()), &RunOptions::default(), |_| ()).unwrap();
    let direct = scene(strip.refine(2)).solve(&RunOptions::default(), |_| ());
    let [found, direct] = [found.states().last().unwrap(), direct.state()];
    assert!(entry(direct, "bending_loss") > 0.0);
    assert!(farthest_apart(&positions(found), &positions(direct)) < 1e-6);
}

#[test]
fn a_description_that_was_loaded_still_guards_its_inputs() {
    let workspace = Workspace::new();
    let (path, folder) = (workspace.path("scene.toml"), workspace.folder());
    selvedge::Folder::claim(folder).unwrap();
    let run = Description::load(path, &[]).unwrap().build().unwrap().run(folder, |_| ());
    assert!(matches!(run, Err(RunError::WouldOverwrite(_))));
}
