//! A cloth's named supports: its pins and its handles.

use super::parts::{HeldNodes, Parts};
use super::supports::{Pinned, Supports};
use crate::description::{CutCloth, Handle, ModelError, Part};
use crate::discretization::constraints::Schedule;
use crate::discretization::piece::Piece;
use crate::element::Keyframes;
use crate::numerics::math::{Vec3, is_finite};

pub fn add(
    cloth: &CutCloth,
    piece: &Piece,
    pinned: &Pinned,
    supports: &Supports,
    loose: &[bool],
    parts: &mut Parts,
) -> Result<(), ModelError> {
    let (of_pins, of_handles) = pinned.0.split_at(cloth.pins.len());
    let held = |vertices: &[usize], holds: &dyn Fn(usize, usize) -> bool| {
        let all = vertices.iter().flat_map(|&vertex| (0..3).map(move |axis| (vertex, axis)));
        all.filter(|&(vertex, axis)| holds(vertex, axis))
            .map(|(vertex, axis)| (piece.node(vertex), axis))
            .collect::<Vec<_>>()
    };
    for (index, (pin, vertices)) in cloth.pins.iter().zip(of_pins).enumerate() {
        let name = pin.name.clone().unwrap_or_else(|| format!("{}.pin{index}", cloth.name));
        parts.check_support(&name, Part::Listed("pin", index))?;
        parts.supports.push(HeldNodes { name, axes: held(vertices, &|_, axis| pin.axes[axis]) });
    }
    let first = parts.handles.len();
    for (index, (handle, vertices)) in cloth.handles.iter().zip(of_handles).enumerate() {
        let part = Part::Listed("handle", index);
        let is_pinned = |vertex: usize, axis: usize| supports.held[vertex][axis].is_some() || loose[vertex];
        parts.check_support(&handle.name, part)?;
        let schedule = schedule(handle, part)?;
        let axes = held(vertices, &|vertex, axis| !is_pinned(vertex, axis));
        let is_hindered = held(vertices, &is_pinned)
            .into_iter()
            .any(|(_, axis)| handle.keyframes.iter().any(|key| key.displacement[axis] != 0.0));
        part.require(
            !is_hindered && !axes.is_empty(),
            "would move a vertex that is pinned, or is in no triangle",
            "choose free vertices of the cloth",
        )?;
        for (other, _) in parts.handles[first..].iter().filter(|(_, earlier)| earlier.overlaps(&schedule)) {
            let is_shared = axes.iter().any(|held| other.axes.binary_search(held).is_ok());
            part.require(
                !is_shared,
                format!("holds a vertex while handle {:?} does", other.name),
                "make one let go before the other takes hold",
            )?;
        }
        parts.handles.push((HeldNodes { name: handle.name.clone(), axes }, schedule));
    }
    Ok(())
}

fn schedule(handle: &Handle, part: Part) -> Result<Schedule, ModelError> {
    let is_in_order = handle.grab >= 0.0 && (handle.release > handle.grab || handle.grab == f64::INFINITY);
    part.require(
        is_in_order,
        "lets go before it takes hold",
        "give a `grab` of zero or more, and a later `release`",
    )?;
    let first = (handle.grab, Vec3::zeros());
    let keys: Vec<_> = [first]
        .into_iter()
        .chain(
            handle.keyframes.iter().map(|key| (key.time, key.displacement)).skip_while(|&key| key == first),
        )
        .collect();
    let is_smooth = keys.is_sorted_by(|a, b| a.0 < b.0)
        && keys[1..].iter().all(|key| key.0.is_finite() && is_finite(&key.1));
    part.require(
        is_smooth,
        "the keyframes jump, are out of order or are not finite",
        "give times that rise, all after the handle takes hold",
    )?;
    Ok(Schedule { path: Keyframes(keys), held: handle.grab..handle.release })
}
