//! A cloth's mesh, pins and start.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::table::{PLACING, Table, remove, tables};
use crate::discretization::Piece;
use crate::results::ClothState;
use crate::state::State;

/// The keys that make a mesh, and those that select by place.
const MAKING: [&str; 8] = ["refine", "pattern", "panel", "seam", "sail", "size", "edge", "uv_unit"];
const REGIONS: [&str; 4] = ["box", "line", "sphere", "side"];

/// Returns whether it is saved as a list of flat triangles. With `as_facets`, cubic ones are.
pub fn put(
    table: &mut Table,
    state: &State,
    cloth: ClothState<'_>,
    piece: &Piece,
    as_facets: bool,
) -> Result<bool, String> {
    let (model, as_facets) = (&*state.model.0, as_facets && piece.curved().is_some());
    let (cloth, described) =
        (if as_facets { cloth.fine() } else { cloth }, &model.description.cloths[piece.index]);
    // A scene selects before it refines.
    let has_other_pins = !state.touch.pins.is_empty() || !described.handles.is_empty();
    let is_listed =
        as_facets || !model.damage[piece.index].splits.is_empty() || (described.refine > 0 && has_other_pins);
    if is_listed {
        list_mesh(table, state, cloth, piece)?;
    }
    let vertices = match as_facets {
        true => Vec::from_iter(0..piece.nodes.len()),
        false => state.model.flat().0.pieces[piece.index].vertex_of.clone(),
    };
    put_pins(table, state, piece, &vertices, is_listed);
    remove(table, &["hooks", "handle", "velocity", "imperfection", "untangle"]);
    table.extend([
        ("start".into(), json!(cloth.positions())),
        ("start_velocities".into(), json!(cloth.velocities())),
    ]);
    Ok(is_listed)
}

fn list_mesh(table: &mut Table, state: &State, cloth: ClothState<'_>, piece: &Piece) -> Result<(), String> {
    for key in ["force", "mass", "spring"] {
        if tables(table, key).any(|entry| REGIONS.iter().any(|region| entry.contains_key(*region))) {
            return Err(format!(
                "a `{key}` of cloth {:?} would also act on its new vertices; select it by `vertices`",
                piece.name
            ));
        }
    }
    let mut mesh = json!({ "positions": cloth.mesh().positions, "triangles": cloth.mesh().triangles });
    remove(table, &[&PLACING[..], &MAKING].concat());
    if piece.panel_names.is_some() {
        let warp = state.model.0.description.cloths[piece.index].warp;
        mesh["uvs"] = json!(piece.surface.uvs);
        table.extend([
            ("rest".into(), "uv".into()),
            ("uv_unit".into(), 1.into()),
            ("warp".into(), json!(warp)),
        ]);
    }
    table.extend([("mesh".into(), mesh), ("weld".into(), false.into())]);
    Ok(())
}

/// Each pin, hook and handle keeps its name and what it still holds. Every other vertex that is held gets a pin of its own.
/// `vertices` has the surface's for each of the saved mesh's.
fn put_pins(table: &mut Table, state: &State, piece: &Piece, vertices: &[usize], is_listed: bool) {
    let (model, is_held) = (&*state.model.0, |unknown: &usize| !state.space.free[*unknown]);
    let (cloths, unknowns) =
        (&model.description.cloths, |index: usize| state.unknowns_of((piece.index, vertices[index])));
    let earlier: usize = cloths[..piece.index].iter().map(|cloth| cloth.pins.len()).sum();
    let holding =
        model.constraints.handles.iter().zip(&state.handle_moves).filter(|handle| handle.1.is_some());
    let supports = model.constraints.supports[earlier..][..cloths[piece.index].pins.len()]
        .iter()
        .chain(holding.map(|handle| &handle.0.support));
    let mut stated = Vec::from_iter(tables(table, "pin").map(std::mem::take)).into_iter();
    let (mut taken, mut pins) = (BTreeSet::new(), Vec::<Value>::new());
    for support in supports {
        let held = BTreeSet::from_iter(support.unknowns.iter().map(|entry| entry.0).filter(is_held));
        let pinned = Vec::from_iter(
            (0..vertices.len()).filter(|&index| unknowns(index).any(|unknown| held.contains(&unknown))),
        );
        let mut pin = stated.next().unwrap_or_default();
        if pin.is_empty() || is_listed || held.len() < support.unknowns.len() {
            pin.retain(|key, _| ["axes", "clamp"].contains(&key.as_str()));
            pin.insert("vertices".into(), json!(pinned));
        }
        remove(&mut pin, &["move", "turn"]);
        pin.insert("name".into(), json!(support.name));
        pins.extend((!pinned.is_empty()).then(|| pin.into()));
        taken.extend(held);
    }
    for index in (0..vertices.len())
        .filter(|&index| unknowns(index).any(|unknown| is_held(&unknown) && !taken.contains(&unknown)))
    {
        pins.push(json!({ "name": format!("{}.vertex{index}", piece.name), "vertices": [index] }));
    }
    table.insert("pin".into(), pins.into());
}
