//! The mesh on which a cloth that its pins stretch is let wrinkle.
//!
//! Finer meshes keep the number of wrinkles that a coarse one has made. So a solve that [misses wrinkles](super::marking) is made again from its
//! start, on triangles that can follow them. Cloth that stays smooth is spared that mesh.

use std::f64::consts::PI;

use super::first_mesh::PER_TRIANGLE;
use super::marking::cuts_of;
use crate::description::Settings;
use crate::discretization::{Model, Piece};
use crate::element::Node;
use crate::solve::tuning::TUNING;
use crate::state::State;

/// Of more pinned vertices than this, only some are compared.
const SAMPLED_PINS: usize = 200;

impl Settings {
    /// The `start` of a solve on a finer mesh, if its `end` calls for one.
    pub(crate) fn fit_to_wrinkle(&self, start: &State, end: &State) -> Option<State> {
        self.wanted_error(end)?;
        let model = &start.model;
        let room = self.max_unknowns as f64 / PER_TRIANGLE / model.0.pieces.len() as f64;
        let halvings = Vec::from_iter(model.0.pieces.iter().map(|piece| {
            let (cloth, curved) = (&model.0.setup.cloths[piece.index], piece.curved()?);
            let (size, is_chosen) = (curved.size(), cloth.is_free() || self.remeshes(cloth));
            let wavelength = (is_chosen && !piece.wrinkles()).then(|| wavelength(model, piece))??;
            let edge =
                (TUNING.meshes.of_wavelength * wavelength).max(TUNING.meshes.finest_for_wrinkles * size);
            // An equilateral triangle has √3/4 of its edge's square.
            let count = (size / edge).powi(2) * 4.0 / 3.0_f64.sqrt();
            Some((count.min(room) / curved.membranes.len() as f64).log2() as i32).filter(|&count| count > 0)
        }));
        if halvings.iter().all(Option::is_none) || !self.misses_wrinkles(end) {
            return None;
        }
        let cuts = cuts_of(start, |cloth, _| halvings[cloth].unwrap_or(0));
        let finer = start.recut(cuts, model.0.curving.as_ref()?.tautness).ok()?;
        (finer.unknowns() <= self.max_unknowns).then_some(finer)
    }
}

/// The wavelength of the wrinkles between the two pins that stretch the cloth most: `2 √(π L) (B/T)^¼`, for a span `L` under a tension `T` (Cerda and Mahadevan, 2003).
fn wavelength(model: &Model, piece: &Piece) -> Option<f64> {
    let (layout, moved) = (&model.0.potential.layout, model.0.pinned_at(1.0));
    let is_pinned = |&node: &Node| layout.unknowns(node).any(|unknown| !model.0.space.free[unknown]);
    let pinned = Vec::from_iter(piece.nodes.clone().filter(is_pinned));
    let sample = || pinned.iter().step_by(1 + pinned.len() / SAMPLED_PINS);
    let stretched = |a: Node, b: Node| {
        let [span, after] =
            [&model.0.start.x, &moved].map(|x| (layout.point(x, a) - layout.point(x, b)).norm());
        (after > span && span > 0.0).then(|| (span, after / span - 1.0))
    };
    let pairs = sample().flat_map(|&a| sample().filter_map(move |&b| stretched(a, b)));
    let (span, strain) = pairs.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let fabric = piece.fabrics.first().filter(|fabric| fabric.bends())?;
    let tension = fabric.stretch[0].min(fabric.stretch[1]) * strain;
    Some(2.0 * (PI * span).sqrt() * (fabric.bending[0].max(fabric.bending[1]) / tension).powf(0.25))
}
