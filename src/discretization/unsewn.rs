//! The stand-in whose seams are open, and the model that is made of it once their lips have met.
//!
//! Only the stand-in's last shape is used, so its cloth is whatever is quick and sure to sew: soft enough to close
//! round a body that it is cut too small for, too stiff in bending to crumple, and thick enough to leave room.

use std::sync::Arc;

use super::constraints::Hanger;
use super::construction::{assemble, prepare_start, weld_in_place};
use super::model::{Discretization, Model, Unsewn};
use super::piece::Piece;
use super::waist;
use super::wearing::{check_placement, wearer};
use crate::description::{Bending, Cloth, CutCloth, Material, Membrane, ModelError, Panel, Stage};
use crate::material::Fabric;
use crate::numerics::math::Vec3;

/// The stand-in's stiffness in stretch (N/m) and its mass per area (kg/m²). They only set the scale of its forces.
pub const STIFFNESS: f64 = 100.0;
const DENSITY: f64 = 0.15;
/// The stand-in's rigidity, over its stiffness times the square of its [`scale`]. It then bends over about one
/// cell: stiffer cloth stands off the body like card, and limper cloth crumples into the seams.
const RIGIDITY: f64 = 1.5e-3;
/// The stand-in's least thickness, over its scale.
const THICKNESS: f64 = 0.1;
/// A piece's size is at most this many times its scale.
const CELLS: f64 = 60.0;

/// The size of the smallest bends that sewing needs to make: the mean edge, or more on a fine mesh.
pub fn scale(piece: &Piece) -> f64 {
    piece.mean_edge().max(piece.size() / CELLS)
}

/// Seams whose lips lie within an edge of each other are welded there. Others get a stand-in, unless the panels
/// overlap where they lie, and only welding parts them.
pub fn prepare(model: &mut Discretization) -> Result<(), ModelError> {
    let have_met =
        model.pieces.iter().all(|piece| piece.seams.gap <= piece.mean_edge() && !model.lets_go(piece));
    if have_met && prepare_start(model).is_ok() && !model.start.is_tangled {
        return Ok(());
    }
    model.start.is_tangled = false;
    for piece in model.pieces.iter().filter(|piece| model.setup.cloths[piece.index].is_unsewn()) {
        check_placement(model, piece).map_err(|error| error.in_cloth(piece.index, &piece.name))?;
    }
    match Unsewn::new(model, false) {
        Ok(unsewn) => {
            let overlaps = unsewn.model.0.start.is_tangled && !unsewn.is_worn();
            if have_met || !overlaps || !weld_in_place(model) {
                model.start.unsewn = Some(unsewn);
            }
        }
        Err(error) if have_met || !weld_in_place(model) => return Err(error),
        Err(_) => {}
    }
    Ok(())
}

impl Unsewn {
    /// Fails if the panels intersect where they are placed, and are not to be untangled. Those of one that `is_permeable` pass through each other.
    pub fn new(closed: &Discretization, is_permeable: bool) -> Result<Self, ModelError> {
        let setup = closed.setup_with(|(cloth, piece)| stand_in(cloth, piece, is_permeable));
        let mut open = assemble(Arc::new(setup), closed.damage.clone(), None, Some(closed))?;
        let wearers =
            Vec::from_iter(open.pieces.iter().map(|piece| wearer(piece, &closed.setup.figures).cloned()));
        let free = free_while_sewn(closed);
        let (mut anchors, mut hangers) = (Vec::new(), Vec::new());
        for (sewn, piece) in closed.pieces.iter().zip(&open.pieces) {
            let on_lips = piece.seams.on_lips();
            for (vertex, &joined) in piece.seams.joined.iter().enumerate() {
                let (node, layout) = (sewn.node(joined), &closed.potential.layout);
                let held =
                    Vec3::from_iterator(layout.unknowns(node).map(|unknown| f64::from(!free[unknown])));
                if on_lips[vertex] && held != Vec3::zeros() {
                    anchors.push((piece.node(vertex), layout.point(&closed.start.x, node), held));
                } else {
                    for (unknown, &held) in open.potential.layout.unknowns(piece.node(vertex)).zip(&held) {
                        Arc::make_mut(&mut open.space).free[unknown] &= held == 0.0;
                    }
                }
            }
            if closed.keeps_heights(sewn) {
                let (free, layout) = (closed.free_at_start(), &closed.potential.layout);
                let is_held = |&vertex: &usize| {
                    free[layout.unknowns(sewn.node(piece.seams.joined[vertex]))].contains(&false)
                };
                let pinned = (0..piece.nodes.len()).filter(is_held);
                hangers.extend(pinned.map(|vertex| Hanger {
                    node: piece.node(vertex),
                    lift: 0.0,
                    is_free: false,
                    is_pinned: true,
                }));
            } else if !closed.setup.obstacles.is_empty() && !piece.seams.stitches.is_empty() {
                hangers.extend(waist::hangers(closed, piece, wearers[piece.index].as_ref()));
            }
        }
        if closed.is_layered() {
            open.contact.world.part_cloths();
        }
        prepare_start(&mut open)?;
        for piece in open.pieces.iter().filter(|piece| piece.seams.stitches.is_empty()) {
            for unknown in piece.nodes.clone().flat_map(|node| open.potential.layout.unknowns(node)) {
                Arc::make_mut(&mut open.space).free[unknown] = false;
            }
        }
        Ok(Self { model: Model(Arc::new(open)), anchors, hangers, wearers })
    }

    pub fn is_worn(&self) -> bool {
        self.wearers.iter().any(Option::is_some)
    }
}

fn free_while_sewn(model: &Discretization) -> Vec<bool> {
    let mut free = model.free_at_start();
    for piece in model.pieces.iter().filter(|piece| model.lets_go(piece)) {
        for &vertex in piece.surface.triangles.as_flattened() {
            free[model.potential.layout.unknowns(piece.node(vertex))].fill(true);
        }
    }
    free
}

/// The same panels and seams, with nothing attached.
fn stand_in(cloth: &CutCloth, piece: &Piece, is_permeable: bool) -> CutCloth {
    let (scale, is_open) = (scale(piece), cloth.is_unsewn());
    let true_thickness = piece.thickness();
    let thickness =
        if is_open && !is_permeable { true_thickness.max(THICKNESS * scale) } else { true_thickness };
    let rigidity = if is_open { RIGIDITY * STIFFNESS * scale * scale } else { 0.0 };
    let fabric = Fabric::woven(DENSITY, thickness, [STIFFNESS; 2], STIFFNESS / 2.0, [rigidity; 2]);
    let plain = Cloth {
        panels: cloth.panels.iter().map(|panel| Panel { fabric: None, ..panel.clone() }).collect(),
        seams: cloth.seams.clone(),
        uv_unit: cloth.uv_unit,
        weld: cloth.weld,
        rest: cloth.rest,
        warp: cloth.warp,
        membrane: Membrane::ConstantStrain,
        bending: Bending::Hinge,
        self_contact: cloth.self_contact && !(is_open && is_permeable),
        creases: if is_open { cloth.creases.clone() } else { Vec::new() },
        untangle: cloth.untangle,
        start: cloth.start_positions().map(Vec::from),
        refine: if is_open { 0 } else { cloth.refine },
        ..Cloth::of(&cloth.name, cloth.source.clone(), Material::Fabric(fabric))
    };
    CutCloth { cloth: plain, stage: Stage::StandIn(cloth.strengthened()), ..cloth.clone() }
}

impl Model {
    /// The same cloths, starting where the lips of the stand-in have met, at its unknowns `x`.
    pub(crate) fn sewn(&self, stand_in: &Self, x: &[f64]) -> Result<Self, ModelError> {
        let (closed, open, free) = (&*self.0, &*stand_in.0, free_while_sewn(&self.0));
        self.with_cloths(|(cloth, sewn)| {
            if !cloth.is_unsewn() {
                return cloth.clone();
            }
            let piece = &open.pieces[sewn.index];
            let mut sums =
                vec![(Vec3::zeros(), 0.0); piece.seams.joined.iter().max().map_or(0, |last| last + 1)];
            for (node, &vertex) in piece.nodes.clone().zip(&piece.seams.joined) {
                sums[vertex] = (sums[vertex].0 + open.potential.layout.point(x, node), sums[vertex].1 + 1.0);
            }
            let position = |&vertex: &usize| {
                let ((sum, count), first) =
                    (sums.get(vertex)?, closed.potential.layout.unknowns(sewn.node(vertex)).start);
                Some(Vec3::from_fn(|axis, _| match free[first + axis] {
                    true => sum[axis] / count,
                    false => sewn.surface.positions[vertex][axis],
                }))
            };
            cloth.dressed(sewn.vertex_of.iter().filter_map(position).collect())
        })
    }

    /// For each cloth, where it starts if it has been [sewn](Self::sewn) or untangled.
    pub(crate) fn drawn_starts(&self) -> Vec<Option<Vec<[f64; 3]>>> {
        let start = |cloth: &CutCloth| Some(cloth.dressed_start()?.iter().map(|&at| at.into()).collect());
        self.0.setup.cloths.iter().map(start).collect()
    }

    /// The model that had these [drawn](Self::drawn_starts) `starts`. With none, its seams were welded where the panels lie.
    pub(crate) fn with_drawn_starts(&self, starts: &[Option<Vec<[f64; 3]>>]) -> Option<Self> {
        if self.0.start.unsewn.is_none() && !self.0.start.is_tangled {
            return Some(self.clone());
        }
        if starts.iter().all(Option::is_none) {
            return self.welded().or_else(|| self.uncoarsened()?.welded());
        }
        let mut pairs = starts.iter().zip(&self.0.pieces);
        if pairs
            .any(|(start, piece)| start.as_ref().is_some_and(|start| start.len() != piece.vertex_of.len()))
        {
            return self.uncoarsened()?.with_drawn_starts(starts);
        }
        let started = self.with_cloths(|(cloth, piece)| match &starts[piece.index] {
            Some(start) => cloth.dressed(start.iter().copied().map(Vec3::from).collect()),
            None => cloth.clone(),
        });
        started.ok()
    }

    /// The same model with its seams welded where the panels lie, if nothing then crosses.
    pub(crate) fn welded(&self) -> Option<Self> {
        let mut model = assemble(self.0.setup.clone(), self.0.damage.clone(), None, Some(&self.0)).ok()?;
        weld_in_place(&mut model).then(|| Self(Arc::new(model)))
    }
}
