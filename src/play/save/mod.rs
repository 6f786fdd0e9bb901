//! The present state and values, as a scene file.
//!
//! It is the scene that was played, amended. Whatever followed a script stays as it is now: forces are steady, and handles are pins.

mod shape;
mod table;

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use self::table::{PLACING, Table, remove, tables};
use super::dials::Dials;
use super::session::{Session, Source};
use crate::description::{Cloth, Drag, Force, Form, Material};
use crate::document;
use crate::element::Keyframes;
use crate::io::scene::fabric_sites;
use crate::material::{Card, Fabric};
use crate::numerics::math::Vec3;
use crate::state::State;

/// The keys of `[solve]` that a motion has not.
const STATIC: [&str; 5] = ["load_steps", "shape_error", "seeds", "stride", "path_tolerance"];

/// Cubic triangles start from their corners alone, on a mesh that follows their pins. Where that is no start, their facets are saved.
pub fn scene_text(session: &Session) -> Result<String, String> {
    let text = stated(session, false).or_else(|_| stated(session, true));
    text.map_err(|error| format!("this state cannot be saved as a scene: {error}"))
}

/// It is checked by building it.
fn stated(session: &Session, as_facets: bool) -> Result<String, String> {
    let (Source(stated, path), state) = (&session.source, session.state());
    let (mut root, description, settings) =
        (stated.to_json(), &state.model.0.description, &session.simulation.settings);
    anchor_paths(
        &mut root,
        &std::path::absolute(path).map_err(|error| error.to_string())?.with_file_name(""),
    );
    root["gravity"] = json!(description.gravity);
    let mut solve = root["solve"].as_object().cloned().unwrap_or_default();
    remove(&mut solve, &STATIC);
    solve.extend(
        [("mode", json!("dynamic")), ("dt", json!(settings.dt)), ("duration", json!(settings.duration))]
            .map(|(key, value)| (key.into(), value)),
    );
    root["solve"] = solve.into();
    drop_probes(&mut root, state);
    for (key, (cloth, panel)) in fabric_sites(stated, description) {
        let cloth = &description.cloths[cloth];
        let of_cloth = if let Material::Fabric(fabric) = &cloth.material { Some(fabric) } else { None };
        let fabric = panel.map_or(of_cloth, |panel| cloth.panels[panel].fabric.as_ref());
        root.pointer_mut(&format!("/{}", key.replace('.', "/")))
            .into_iter()
            .zip(fabric)
            .for_each(|(at, of_panel)| *at = card(of_panel));
    }
    let (wind, mut head) =
        (root["wind"].clone(), format!("# The state after {:.2} s of play.\n", state.time()));
    for (index, cloth) in state.cloths().enumerate() {
        let Some(table) = root["cloth"][index].as_object_mut() else { continue };
        put_values(table, &description.cloths[index], state.time(), &wind);
        put_lattice(table, &session.dials, &state.model.0.damage[index].broken);
        if shape::put(table, state, cloth, &state.model.0.pieces[index], as_facets)? {
            head += &format!("# Cloth {:?} is a list of flat triangles, with no panels.\n", cloth.name());
        }
    }
    (0..description.obstacles.len())
        .for_each(|index| put_obstacle(&mut root["obstacle"][index], state, index));
    if let Some(root) = root.as_object_mut() {
        root.retain(|key, value| key != "wind" && !value.is_null());
    }
    let text = toml::to_string(&root).map_err(|error| error.to_string())?;
    let built = document::parse(&text, "the saved scene").and_then(|root| Source(root, path.clone()).build());
    built.map(|_| head + &text).map_err(|error| error.to_string())
}

/// The file may be kept anywhere, so it names others by their whole paths.
fn anchor_paths(value: &mut Value, folder: &Path) {
    for (key, entry) in value.as_object_mut().into_iter().flatten() {
        match entry {
            Value::String(name)
                if ["mesh", "pattern", "pressure"].contains(&key.as_str())
                    && folder.join(&name).is_file() =>
            {
                *name = folder.join(&name).to_string_lossy().into();
            }
            Value::Array(items) => items.iter_mut().for_each(|item| anchor_paths(item, folder)),
            _ => anchor_paths(entry, folder),
        }
    }
}

fn card(fabric: &Fabric) -> Value {
    let text = Card::of(None, fabric.clone(), Vec::new()).to_string();
    document::parse(&text, "").map(|card| card.to_json()).unwrap_or_default()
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
    if let Some(stated) = &cloth.wind {
        table.entry("wind").or_insert(wind.clone())["velocity"] = json!(stated.velocity);
    }
    for (key, forces) in [("force", &cloth.forces), ("line_load", &cloth.line_loads)] {
        for (stated, Force { keyframes, .. }) in tables(table, key).zip(forces) {
            remove(stated, &["keyframes"]);
            stated.insert("force".into(), json!(Keyframes(keyframes.clone()).at(time)));
        }
    }
}

/// Broken springs are known by their numbers, so then those that are switched off must stay.
fn put_lattice(table: &mut Table, dials: &Dials, broken: &BTreeSet<usize>) {
    if !broken.is_empty() {
        table.insert("broken".into(), json!(broken));
    } else if let Some(lattice) = table.get_mut("lattice") {
        let off = [("shear", dials.shear), ("bending", dials.bending)].into_iter().filter(|dial| !dial.1);
        off.for_each(|(key, _)| lattice[key] = 0.into());
    }
}

/// A handle that does not hold is gone, and so is a probe of its force.
fn drop_probes(root: &mut Value, state: &State) {
    let handles = state.model.0.constraints.handles.iter().zip(&state.handle_moves);
    let gone = Vec::from_iter(
        handles.filter(|handle| handle.1.is_none()).map(|handle| json!(handle.0.support.name)),
    );
    if let Some(probes) = root["probe"].as_array_mut() {
        probes.retain(|probe| !gone.contains(&probe["reaction"]));
    }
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
    } else if [&motion.displacement, &motion.turn].iter().any(|keyframes| keyframes.at(time) != Vec3::zeros())
    {
        table.insert(
            "keyframes".into(),
            json!([{ "time": 0, "move": motion.displacement.at(time), "turn": motion.turn.at(time) }]),
        );
    }
}
