//! A description's serde form is a scene file, from which nothing is lost.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use selvedge::{
    Cloth, Curve, Description, Direction, Fabric, Handle, Member, Mesh, Obstacle, Outline, Output, Panel,
    Pin, RunOptions, Sail, Scene, Seam, Selection, Settings, Shape, Wind,
};
use serde_json::{json, to_value};

use crate::common::*;
use crate::workspace::Workspace;

/// Its meshes, their masses and their start, to the last digit. The solve is stopped before it has begun.
fn built(scene: &Scene) -> String {
    let parts = |cloth: selvedge::ClothState<'_>| format!("{:?} {}", cloth.mesh().triangles(), cloth.mass());
    let stopped = RunOptions::default().stop_on(Arc::new(AtomicBool::new(true)));
    let solution = scene.solve(&stopped, |_| ());
    format!("{:?} {:?}", positions(solution.state()), Vec::from_iter(solution.state().cloths().map(parts)))
}

/// The description is written as TOML into an empty folder, and is read from there.
fn assert_kept(description: Description) {
    let (workspace, text) = (Workspace::new(), toml::to_string(&description).unwrap());
    workspace.write("saved.toml", &text);
    let from_json: Description = serde_json::from_str(&serde_json::to_string(&description).unwrap()).unwrap();
    assert!(toml::to_string(&from_json).unwrap() == text, "{text:.2000}");
    let read = workspace.scene("saved.toml");
    assert!(built(&read) == built(&description.build().unwrap()), "{text:.2000}");
}

#[test]
fn every_bundled_scene_is_written_and_read_back_whole() {
    let paths =
        fs::read_dir(example("hammock").parent().unwrap()).unwrap().map(|entry| entry.unwrap().path());
    let scenes = Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|ending| ending == "toml")));
    assert!(scenes.len() > 10);
    scenes.into_iter().for_each(|path| assert_kept(Description::load(path, &[]).unwrap()));
}

#[test]
fn what_only_a_program_could_state_is_written_and_read_back_whole() {
    let (wool, all) = (Fabric::load("wool-plain").unwrap(), Vec3::repeat(f64::INFINITY));
    let arch =
        || Outline::new([0.0; 2]).line_to([0.2, 0.0]).arc_to([0.1, 0.1], [0.0; 2]).curve(0.03).unwrap();
    let holed = Shape::disc(0.3, 0.05)
        .hole(arch())
        .guide(Curve::line(vec![[-0.1, -0.1]]), 0.02)
        .grid([1.0, 0.0, 1.0])
        .seed(u64::MAX);
    let disc = Cloth::new("disc", holed.mesh().unwrap(), wool.clone())
        .refine(1)
        .handle(Handle::new("never", Selection::Box(-all, all)).grab(f64::INFINITY));
    let half = |name, x| {
        Panel::new(name, Shape::new(arch(), 0.03))
            .place([x, 1.0, 0.0], [[x, 0.0, 0.0], [0.0, 0.0, 1.0]])
            .side("rim", [0, 1])
            .side("rim", [1, 0])
    };
    let sewn = Cloth::sewn("sewn", [half("a", 1.0), half("b", 2.0).grain(0.3)], wool.clone())
        .pin(Pin::new(Selection::Side("rim".into())));
    let sail = Cloth::sail(
        "sail",
        &Sail::new(3.0, 1.0).section(0.5, 0.1, 0.4, 0.1).place([5.0, 0.0, 0.0], 0.1, 0.2),
        wool,
    )
    .unwrap();
    let rope = Member::sheet("rope", Selection::Side("clew".into()), [7.0, -1.0, 0.0]).load(20.0);
    let sail = sail.member(rope).wind(Wind::new([5.0, 0.0, 1.0]).gusts(1.0, 2.0, 3));
    let body = Shape::cells([1.0; 2], [1, 1]).place([0.0, -2.0, 0.0], [Vec3::x(), Vec3::z()]).mesh().unwrap();
    let posed = Obstacle::mesh(body.clone()).pose(0.5, body.positions().iter().copied());
    let scene = Description::new("all", Settings::dynamic(0.1, 1.0)).output(Output::default().z_up(true));
    assert_kept(scene.cloth(disc).cloth(sewn).cloth(sail).obstacle(posed));
    let seam = to_value(Seam::sides(&["a.rim"], &["-b.rim"], Direction::Same).weight(0.5)).unwrap();
    assert_eq!(seam, json!({ "sides": [["a.rim"], ["-b.rim"]], "direction": "same", "weight": 0.5 }));
}

#[test]
fn a_card_keeps_every_digit_and_curve() {
    for name in ["polyester-twill", "wool-plain", "polyester-viscose", "sailcloth", "moon-flag", "shirting"] {
        let fabric = Fabric::load(name)
            .unwrap()
            .stretch_curves([&[(0.01, 1e4 / 3.0), (0.02, 3e4)], &[]])
            .recovery([0.7, 0.3]);
        assert_eq!(serde_json::from_value::<Fabric>(to_value(&fabric).unwrap()).unwrap(), fabric, "{name}");
    }
}

#[test]
fn serde_reads_a_scene_file_with_its_units_and_its_errors() {
    let text = fs::read_to_string(example("cantilever")).unwrap();
    let read: Description = toml::from_str(&text).unwrap();
    assert!(built(&read.build().unwrap()) == built(&Scene::load(example("cantilever"), &[]).unwrap()));
    let error = toml::from_str::<Description>(&text.replace("clamp", "clmap")).unwrap_err().to_string();
    assert!(error.contains("cloth.pin.clmap") && error.contains("did you mean `clamp`"), "{error}");
}

#[test]
fn a_mesh_that_could_not_have_been_made_is_not_read() {
    let sound = to_value(Shape::cells([1.0; 2], [1, 1]).mesh().unwrap()).unwrap();
    for (key, value) in [
        ("triangles", json!([[0, 1, 9], [0, 1, 2]])),
        ("faces", json!([1])),
        ("cells", json!([2, 1])),
        ("unit", json!(0)),
        ("uvs", json!([[[0, 0]], []])),
    ] {
        let mut mesh = sound.clone();
        mesh[key] = value;
        assert!(serde_json::from_value::<Mesh>(mesh).is_err(), "{key}");
    }
    assert!(serde_json::from_value::<Mesh>(sound).is_ok());
}
