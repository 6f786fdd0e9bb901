//! The present state and values, as a scene file.
//!
//! It is the scene that was played, amended. Whatever followed a script stays as it is now: forces are steady, and handles are pins.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::dials::OFF;
use super::session::{Session, Source};
use crate::description::{Cloth, Drag, Force, Form, Material};
use crate::discretization::Piece;
use crate::document;
use crate::element::Keyframes;
use crate::io::scene::fabric_sites;
use crate::material::{Card, Fabric};
use crate::numerics::math::Vec3;
use crate::results::ClothState;
use crate::state::State;

type Table = Map<String, Value>;

/// The keys that place a mesh, or make one.
const PLACING: [&str; 4] = ["unit", "scale", "turn", "move"];
const MAKING: [&str; 8] = ["refine", "pattern", "panel", "seam", "sail", "size", "edge", "uv_unit"];

/// It is checked by building it.
pub fn scene_text(session: &Session) -> Result<String, String> {
    let (Source(stated, path), state) = (&session.source, session.state());
    let (mut root, description, settings) =
        (stated.to_json(), &state.model.0.description, &session.simulation.settings);
    anchor_paths(
        &mut root,
        &std::path::absolute(path).map_err(|error| error.to_string())?.with_file_name(""),
    );
    root["gravity"] = json!(description.gravity);
    root["solve"] = json!({ "mode": "dynamic", "integrator": settings.integrator, "dt": settings.dt, "duration": settings.duration });
    for (key, (cloth, panel)) in fabric_sites(stated, description) {
        let cloth = &description.cloths[cloth];
        let own = if let Material::Fabric(fabric) = &cloth.material { Some(fabric) } else { None };
        let fabric = panel.map_or(own, |panel| cloth.panels[panel].fabric.as_ref());
        root.pointer_mut(&format!("/{}", key.replace('.', "/")))
            .into_iter()
            .zip(fabric)
            .for_each(|(at, own)| *at = card(own));
    }
    let wind = root["wind"].clone();
    for (index, cloth) in state.cloths().enumerate() {
        let Some(table) = root["cloth"][index].as_object_mut() else { continue };
        put_values(table, &description.cloths[index], state.time(), &wind);
        put_state(table, state, cloth, &state.model.0.pieces[index]);
    }
    (0..description.obstacles.len())
        .for_each(|index| put_obstacle(&mut root["obstacle"][index], state, index));
    if let Some(root) = root.as_object_mut() {
        root.retain(|key, value| key != "wind" && !value.is_null());
    }
    let text = toml::to_string(&root).map_err(|error| error.to_string())?;
    let built = document::parse(&text, "the saved scene").and_then(|root| Source(root, path.clone()).build());
    built.map_err(|error| format!("this state cannot be saved as a scene: {error}"))?;
    Ok(format!("# The state after {:.2} s of play.\n{text}", state.time()))
}

/// The file may be kept anywhere, so it names others by their whole paths.
fn anchor_paths(value: &mut Value, folder: &Path) {
    for (key, own) in value.as_object_mut().into_iter().flatten() {
        match own {
            Value::String(name)
                if ["mesh", "pattern", "pressure"].contains(&key.as_str())
                    && folder.join(&name).is_file() =>
            {
                *name = folder.join(&name).to_string_lossy().into();
            }
            Value::Array(items) => items.iter_mut().for_each(|item| anchor_paths(item, folder)),
            _ => anchor_paths(own, folder),
        }
    }
}

fn card(fabric: &Fabric) -> Value {
    let text = Card::of(None, fabric.clone(), Vec::new()).to_string();
    document::parse(&text, "").map(|card| card.to_json()).unwrap_or_default()
}

fn tables<'a>(table: &'a mut Table, key: &str) -> impl Iterator<Item = &'a mut Table> + use<'a> {
    table.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
}

fn remove(table: &mut Table, keys: &[&str]) {
    table.retain(|key, _| !keys.contains(&key.as_str()));
}

/// `wind` is the scene's table.
fn put_values(table: &mut Table, cloth: &Cloth, time: f64, wind: &Value) {
    if let Material::Lattice(lattice) = &cloth.material {
        table["lattice"] = json!(lattice);
    }
    let drag = match cloth.drag {
        Drag::Rate(rate) => json!({ "rate": rate }),
        Drag::Coefficient(coefficient) => json!({ "coefficient": coefficient }),
    };
    table.insert("drag".into(), drag);
    if let Some(own) = &cloth.wind {
        table.entry("wind").or_insert(wind.clone())["velocity"] = json!(own.velocity);
    }
    for (key, forces) in [("force", &cloth.forces), ("line_load", &cloth.line_loads)] {
        for (stated, Force { keyframes, .. }) in tables(table, key).zip(forces) {
            remove(stated, &["keyframes"]);
            stated.insert("force".into(), json!(Keyframes(keyframes.clone()).at(time)));
        }
    }
}

fn put_state(table: &mut Table, state: &State, cloth: ClothState<'_>, piece: &Piece) {
    let damage = &state.model.0.damage[piece.index];
    let is_torn = !damage.splits.is_empty();
    if is_torn {
        let mut mesh = json!({ "positions": piece.mesh.positions, "triangles": piece.mesh.triangles });
        if piece.panel_names.is_some() {
            mesh["uvs"] = json!(piece.mesh.uvs);
            table.insert("rest".into(), "uv".into());
        }
        remove(table, &[&PLACING[..], &MAKING].concat());
        table.extend([("mesh".into(), mesh), ("weld".into(), false.into())]);
    }
    if !damage.broken.is_empty() {
        table.insert("broken".into(), json!(damage.broken));
    } else if let Some(lattice) = table.get_mut("lattice") {
        let least = OFF.sqrt() * lattice["structural"].as_f64().unwrap_or(0.0) * 1e-3;
        for key in ["shear", "bending"] {
            lattice[key] = lattice[key].as_f64().filter(|&own| own > least).unwrap_or(0.0).into();
        }
    }
    put_pins(table, state, piece, is_torn);
    remove(table, &["hooks", "handle", "velocity", "imperfection", "untangle"]);
    table.extend([
        ("start".into(), json!(cloth.positions())),
        ("start_velocities".into(), json!(cloth.velocities())),
    ]);
}

/// A stated pin is kept, without its move, unless one of its vertices has been let go. Every other vertex that is held gets its own.
fn put_pins(table: &mut Table, state: &State, piece: &Piece, is_torn: bool) {
    let model = &*state.model.0;
    let earlier: usize = model.description.cloths[..piece.index].iter().map(|cloth| cloth.pins.len()).sum();
    let (mut left, mut pins) =
        (Vec::from_iter(state.space.free.iter().map(|free| !free)), Vec::<Value>::new());
    for (stated, support) in tables(table, "pin").zip(&model.constraints.supports[earlier..]) {
        if support.unknowns.iter().all(|held| !state.space.free[held.0])
            && !(is_torn && stated.contains_key("side"))
        {
            remove(stated, &["move", "turn"]);
            support.unknowns.iter().for_each(|held| left[held.0] = false);
            pins.push(json!(stated));
        }
    }
    let first = &state.model.flat().0.pieces[piece.index];
    for (index, &vertex) in first.vertex_of.iter().enumerate() {
        let axes = state.unknowns_of((piece.index, vertex)).zip("xyz".chars()).filter(|own| left[own.0]);
        let axes = String::from_iter(axes.map(|own| own.1));
        let (key, place) = if is_torn {
            ("vertices", json!([index]))
        } else {
            ("nearest", json!(first.surface.positions[vertex]))
        };
        pins.extend((!axes.is_empty()).then(|| json!({ key: place, "axes": axes })));
    }
    table.insert("pin".into(), pins.into());
}

fn put_obstacle(table: &mut Value, state: &State, index: usize) {
    let (model, Some(table)) = (&*state.model.0, table.as_object_mut()) else { return };
    let (motion, time) = (&model.constraints.obstacles[index], state.time());
    remove(table, &["keyframes", "poses", "rate", "delay"]);
    if let (Form::Mesh(mesh), Some(pose)) =
        (&model.description.obstacles[index].form, &state.contact.obstacles[index].pose)
    {
        remove(table, &PLACING);
        table.insert("mesh".into(), json!({ "positions": pose.points, "triangles": mesh.triangles }));
    } else if [&motion.displacement, &motion.turn].iter().any(|own| own.at(time) != Vec3::zeros()) {
        table.insert(
            "keyframes".into(),
            json!([{ "time": 0, "move": motion.displacement.at(time), "turn": motion.turn.at(time) }]),
        );
    }
}
