//! A cloth's mesh, pins and start.

use std::collections::BTreeSet;

use crate::description::{Cloth, Cut, Panel, Pin, Placing, Rest, Selection, Source};
use crate::discretization::Piece;
use crate::geometry::mesh::Mesh;
use crate::results::ClothState;
use crate::state::State;

/// Returns whether it is saved as a list of flat triangles. With `as_facets`, cubic ones are.
pub fn put(
    described: &mut Cloth,
    state: &State,
    cloth: ClothState<'_>,
    piece: &Piece,
    as_facets: bool,
) -> Result<bool, String> {
    let as_facets = as_facets && piece.curved().is_some();
    let cloth = if as_facets { cloth.fine() } else { cloth };
    // A scene selects before it refines.
    let has_other_pins = !state.touch.pins.is_empty() || !described.handles.is_empty();
    let is_listed = as_facets
        || !state.model.0.damage[piece.index].splits.is_empty()
        || (described.refine > 0 && has_other_pins);
    if is_listed {
        list_mesh(described, state, cloth, piece)?;
    }
    let vertices = match as_facets {
        true => Vec::from_iter(0..piece.nodes.len()),
        false => state.model.flat().0.pieces[piece.index].vertex_of.clone(),
    };
    // The state is one of the given triangles, which a live page keeps.
    if described.is_remeshed() {
        described.remesh = Some(false);
    }
    described.pins = pins(state, piece, &vertices, is_listed);
    (described.hooks, described.handles, described.velocities, described.imperfection, described.untangle) =
        Default::default();
    (described.start, described.start_velocities) = (Some(cloth.positions()), Some(cloth.velocities()));
    Ok(is_listed)
}

/// Each panel becomes the faces that it has, and keeps its fabric and its grain.
fn list_mesh(
    described: &mut Cloth,
    state: &State,
    cloth: ClothState<'_>,
    piece: &Piece,
) -> Result<(), String> {
    let mut on_points = (described.forces.iter().map(|force| ("force", &force.vertices)))
        .chain(described.masses.iter().map(|mass| ("mass", &mass.vertices)))
        .chain(described.springs.iter().map(|spring| ("spring", &spring.vertices)));
    if let Some((key, _)) =
        on_points.find(|entry| !matches!(entry.1, Selection::Vertices(_) | Selection::Nearest(_)))
    {
        return Err(format!(
            "a `{key}` of cloth {:?} would also act on its new vertices; select it by `vertices`",
            piece.name
        ));
    }
    let mut mesh = Mesh::new(cloth.mesh().positions.clone(), cloth.mesh().triangles.clone())
        .map_err(|error| error.to_string())?;
    let panel = |(index, panel): (usize, &Panel)| {
        let triangles =
            (0..piece.surface.triangles.len()).filter(|&triangle| piece.panel(triangle) == Some(index));
        let faces = Cut::Faces(triangles.map(|triangle| triangle + 1).collect());
        Panel {
            name: panel.name.clone(),
            fabric: panel.fabric.clone(),
            grain: panel.grain,
            ..Panel::stating(faces)
        }
    };
    described.panels = state.model.0.setup.cloths[piece.index].panels.iter().enumerate().map(panel).collect();
    if piece.panel_names.is_some() {
        mesh.uvs.clone_from(&piece.surface.uvs);
        let (is_of_panels, cut) = (described.source.is_none(), &state.model.0.setup.cloths[piece.index]);
        (described.rest, described.uv_unit, described.warp) =
            (Rest::Uv, is_of_panels.then_some(1.0).or(cut.uv_unit), cut.warp);
    }
    (described.source, described.placing, described.weld) =
        (Some(Source::Listed(mesh)), Placing::default(), Some(false));
    (described.refine, described.seams, described.sail) = Default::default();
    Ok(())
}

/// Each pin, hook and handle keeps its name and what it still holds. Every other vertex that is held gets a pin of its own.
/// `vertices` has the surface's for each of the saved mesh's.
fn pins(state: &State, piece: &Piece, vertices: &[usize], is_listed: bool) -> Vec<Pin> {
    let (model, is_held) = (&*state.model.0, |unknown: &usize| !state.space.free[*unknown]);
    let unknowns = |index: usize| state.unknowns_of((piece.index, vertices[index]));
    let (earlier, cloth) = (&model.setup.cloths[..piece.index], &model.setup.cloths[piece.index]);
    let of_pins = model.constraints.supports.iter().skip(earlier.iter().map(|cloth| cloth.pins.len()).sum());
    let handles = model
        .constraints
        .handles
        .iter()
        .zip(&state.handle_moves)
        .skip(earlier.iter().map(|cloth| cloth.handles.len()).sum());
    let holding = cloth.handles.iter().zip(handles).filter(|(_, (_, moved))| moved.is_some());
    let supports = (cloth.pins.iter().cloned().zip(of_pins))
        .chain(holding.map(|(handle, (built, _))| (Pin::new(handle.vertices.clone()), &built.support)));
    let (mut taken, mut pins) = (BTreeSet::new(), Vec::new());
    for (pin, support) in supports {
        let held = BTreeSet::from_iter(support.unknowns.iter().map(|entry| entry.0).filter(is_held));
        let pinned = Vec::from_iter(
            (0..vertices.len()).filter(|&index| unknowns(index).any(|unknown| held.contains(&unknown))),
        );
        if !pinned.is_empty() {
            let is_as_stated = !is_listed && held.len() == support.unknowns.len();
            let vertices = if is_as_stated { pin.vertices } else { Selection::Vertices(pinned) };
            pins.push(Pin::new(vertices).name(&support.name).axes(pin.axes).clamp(pin.clamp));
        }
        taken.extend(held);
    }
    let is_loose =
        |&index: &usize| unknowns(index).any(|unknown| is_held(&unknown) && !taken.contains(&unknown));
    let own_pin =
        |index| Pin::new(Selection::Vertices(vec![index])).name(format!("{}.vertex{index}", piece.name));
    pins.into_iter().chain((0..vertices.len()).filter(is_loose).map(own_pin)).collect()
}
