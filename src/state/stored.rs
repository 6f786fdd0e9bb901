//! A state as named fields on its mesh. The names are part of the checkpoint's format.
//!
//! A field on the nodes is two arrays: `point/NAME` for the cloths' vertices and the springs' anchors, and `element/NAME` for
//! the elements' own unknowns. Both go in the order of the nodes, which does not depend on how the solver numbers the unknowns.

use std::sync::Arc;

use nalgebra::Matrix3;

use super::contact::{ActivePair, ContactState};
use super::current::State;
use super::{stored_mesh, template};
use crate::discretization::{Curving, Damage, Discretization, Model, Piece};
use crate::document::Record;
use crate::geometry::collision::{Kind, Pair, Placement, Pose};

/// A pair's kind is stored as its place in this list.
const KINDS: [Kind; 4] = [Kind::PointFace, Kind::EdgeEdge, Kind::PointEdge, Kind::PointPlane];

impl State {
    /// Each has a value for every unknown. All but the first three may be empty instead.
    fn nodal_fields(&mut self) -> [(&'static str, &mut Vec<f64>); 10] {
        let [wind, pressure] = &mut self.air;
        [
            ("position", &mut self.x),
            ("velocity", &mut self.velocity),
            ("reaction", &mut self.reaction),
            ("wind_force", wind),
            ("pressure_force", pressure),
            ("damping_gradient", &mut self.damping),
            ("last_displacement", &mut self.past.moved),
            ("last_velocity_change", &mut self.past.velocity_change),
            ("acceleration", &mut self.past.acceleration),
            ("contact_gradient", &mut self.contact.gradient),
        ]
    }

    fn scalars(&mut self) -> [(&'static str, &mut f64); 20] {
        let (ledger, contact) = (&mut self.ledger, &mut self.contact);
        [
            ("time", &mut self.time),
            ("last_step", &mut self.past.step),
            ("ledger/opening", &mut ledger.opening),
            ("ledger/support_work", &mut ledger.support_work),
            ("ledger/handle_work", &mut ledger.handle_work),
            ("ledger/obstacle_work", &mut ledger.obstacle_work),
            ("ledger/force_work", &mut ledger.force_work),
            ("ledger/wind_work", &mut ledger.wind_work),
            ("ledger/pressure_work", &mut ledger.pressure_work),
            ("ledger/drag_loss", &mut ledger.drag_loss),
            ("ledger/damping_loss", &mut ledger.damping_loss),
            ("ledger/tear_loss", &mut ledger.tear_loss),
            ("ledger/numerical_loss", &mut ledger.numerical_loss),
            ("ledger/bending_loss", &mut self.bending_loss),
            ("ledger/law_loss", &mut self.law_loss),
            ("contact/energy", &mut contact.energy),
            ("contact/friction_work", &mut contact.friction_work),
            ("contact/obstacle_work", &mut contact.obstacle_work),
            ("contact/barrier_work", &mut contact.barrier_work),
            ("contact/clearance", &mut contact.clearance),
        ]
    }

    pub(crate) fn to_record(&self) -> Record {
        let (model, mut state) = (&*self.model.0, self.clone());
        let mut record = mesh_record(&self.model);
        if self.is_static {
            record.merge(template::record(&self.model));
        }
        for (name, values) in state.nodal_fields().into_iter().filter(|field| !field.1.is_empty()) {
            for (place, unknowns) in nodal_arrays(model) {
                record.put_numbers(
                    &format!("{place}/{name}"),
                    unknowns.map(|unknown| values[unknown]).collect(),
                );
            }
        }
        for field in &model.history.fields {
            record.put_numbers(
                &format!("cloth/{}/{}", field.cloth, field.name),
                self.history[field.range.clone()].into(),
            );
        }
        if !self.past.history.is_empty() {
            record.put_numbers("earlier_history", self.past.history.to_vec());
        }
        state.scalars().into_iter().for_each(|(name, value)| record.put_number(name, *value));
        record.put_number("ledger/impact_loss", self.ledger.impact_loss);
        record.put_number("ledger/transfer_loss", self.ledger.transfer_loss);
        record.put_integer("has_landed", self.past.has_landed.into());
        record.put_integers("stable", self.stable.map(usize::from).into_iter().collect());
        for (index, moved) in self.handle_moves.iter().enumerate() {
            record.put_numbers(&format!("handle/{index}/move"), moved.iter().flatten().copied().collect());
        }
        put_contact(&self.contact, &mut record);
        record
    }

    /// The state that a `record` holds, if that fits the `model`, which is the one that [`model_of`] gives.
    pub(crate) fn from_record(record: &Record, model: &Model, is_static: bool) -> Option<Self> {
        let (mut state, model) = (Self::start(model, is_static), &*model.0);
        for (index, moved) in state.handle_moves.iter_mut().enumerate() {
            *moved = record.rows::<3>(&format!("handle/{index}/move"))?.first().map(|&moved| moved.into());
        }
        state.hold(state.handle_moves.clone().iter().map(Option::is_some));
        for (name, values) in state.nodal_fields() {
            if values.is_empty() && record.numbers(&format!("point/{name}")).is_none() {
                continue;
            }
            *values = vec![0.0; model.start.x.len()];
            for (place, unknowns) in nodal_arrays(model) {
                let stored = record
                    .numbers(&format!("{place}/{name}"))
                    .filter(|stored| stored.len() == unknowns.clone().count())?;
                unknowns.zip(stored).for_each(|(unknown, &value)| values[unknown] = value);
            }
        }
        let history = model.history.fields.iter().map(|field| {
            record
                .numbers(&format!("cloth/{}/{}", field.cloth, field.name))
                .filter(|stored| stored.len() == field.range.len())
        });
        state.history = history.collect::<Option<Vec<_>>>()?.concat().into();
        state.past.history = record.numbers("earlier_history").unwrap_or_default().into();
        for (name, value) in state.scalars() {
            *value = record.number(name)?;
        }
        state.ledger.impact_loss = record.number("ledger/impact_loss").unwrap_or(0.0);
        state.ledger.transfer_loss = record.number("ledger/transfer_loss").unwrap_or(0.0);
        state.past.has_landed = record.integer("has_landed") == Some(1);
        state.stable = record.integer("stable").map(|stable| stable != 0);
        state.contact.obstacles = placements_of(record, model)?;
        state.contact.forces =
            record.rows::<3>("obstacle/force")?.iter().map(|&force| force.into()).collect();
        state.contact.pairs = pairs_of(record)?.into();
        let counts = [state.contact.obstacles.len(), state.contact.forces.len()];
        let state = (counts == [model.constraints.obstacles.len(); 2]).then_some(state)?;
        // Release 0.2.0, which stored no tautness, measured the cubic triangles' slopes from other wings.
        if model.curving.is_some() && record.number("tautness").is_none() {
            state.relaxed()
        } else {
            Some(state)
        }
    }
}

/// Stores the obstacles' places and forces, and the active pairs.
fn put_contact(ContactState { obstacles, forces, pairs, .. }: &ContactState, record: &mut Record) {
    record.put_numbers("obstacle/rotation", obstacles.iter().flat_map(|at| &at.linear).copied().collect());
    record.put_numbers("obstacle/shift", obstacles.iter().flat_map(|at| &at.shift).copied().collect());
    for (index, pose) in
        obstacles.iter().enumerate().filter_map(|(index, at)| Some((index, at.pose.as_ref()?)))
    {
        for (name, values) in [("points", &pose.points), ("dents", &pose.dents)] {
            record.put_numbers(&format!("pose/{index}/{name}"), values.iter().flatten().copied().collect());
        }
    }
    record.put_numbers("obstacle/force", forces.iter().flatten().copied().collect());
    let kind = |active: &ActivePair| KINDS.iter().position(|&kind| kind == active.pair.kind);
    record.put_integers("pair/kind", pairs.iter().filter_map(kind).collect());
    record.put_integers(
        "pair/points",
        pairs.iter().flat_map(|active| active.pair.points).map(|point| point as usize).collect(),
    );
    record.put_numbers("pair/force", pairs.iter().map(|active| active.force).collect());
    record.put_numbers("pair/slip", pairs.iter().flat_map(|active| &active.slip).copied().collect());
}

fn placements_of(record: &Record, model: &Discretization) -> Option<Vec<Placement>> {
    let placements = record.rows::<9>("obstacle/rotation")?.iter().zip(record.rows::<3>("obstacle/shift")?);
    let placement = |(index, (linear, &shift)): (usize, (&[f64; 9], &[f64; 3]))| {
        let values = |name| {
            Some(Vec::from_iter(
                record.rows::<3>(&format!("pose/{index}/{name}"))?.iter().map(|&row| row.into()),
            ))
        };
        let pose = values("points").zip(values("dents")).map(|(points, dents)| Pose::new(points, dents));
        let count =
            |pose: &Option<Arc<Pose>>| pose.as_ref().map(|pose| pose.points.len().max(pose.dents.len()));
        let fits = count(&pose) == count(&model.constraints.obstacles.get(index)?.first.pose);
        fits.then(|| Placement { linear: Matrix3::from_column_slice(linear), shift: shift.into(), pose })
    };
    placements.enumerate().map(placement).collect()
}

fn pairs_of(record: &Record) -> Option<Vec<ActivePair>> {
    let pairs = record.integers("pair/kind")?.iter().zip(record.integers("pair/points")?.as_chunks::<4>().0);
    let forces = record.numbers("pair/force")?.iter().zip(record.rows::<3>("pair/slip")?);
    let active = pairs.zip(forces).map(|((&kind, points), (&force, &slip))| {
        let pair = Pair { kind: *KINDS.get(kind)?, points: points.map(|point| point as u32) };
        Some(ActivePair { pair, force, slip: slip.into() })
    });
    active.collect()
}

/// The two arrays of a field on the nodes, each with its unknowns.
pub fn nodal_arrays(model: &Discretization) -> [(&'static str, impl Iterator<Item = usize> + Clone); 2] {
    let layout = &model.potential.layout;
    [("point", 3), ("element", 1)].map(|(place, width)| {
        let nodes = layout.nodes().map(|node| layout.unknowns(node));
        (place, nodes.filter(move |unknowns| unknowns.len() == width).flatten())
    })
}

/// Each cloth's mesh, and how sewing, cutting and tearing made it from the one that was described.
fn mesh_record(model: &Model) -> Record {
    let mut record = Record::default();
    model.0.curving.iter().for_each(|curving| record.put_number("tautness", curving.tautness));
    for ((piece, damage), sewn) in model.0.pieces.iter().zip(&model.0.damage).zip(model.drawn_starts()) {
        let mut of_cloth = damage_record(damage);
        of_cloth.put_numbers("rest_positions", piece.surface.positions.iter().flatten().copied().collect());
        of_cloth.put_integers("triangles", piece.surface.triangles.concat());
        sewn.into_iter().for_each(|start| of_cloth.put_numbers("sewn_start", start.concat()));
        if let Some(Curving { starts, remeshings, cuts, .. }) = &model.0.curving {
            remeshings[piece.index].iter().for_each(|laid| of_cloth.nest("laid", stored_mesh::record(laid)));
            of_cloth.put_numbers("first_start", starts[piece.index].iter().flatten().copied().collect());
            let branches = cuts[piece.index]
                .iter()
                .map(|cuts| cuts.iter().flat_map(|&(root, path)| [root, path]).collect());
            branches.for_each(|branches| of_cloth.put_integers("cuts", branches));
        }
        record.nest(&format!("cloth/{}", piece.index), of_cloth);
    }
    record
}

pub fn damage_record(damage: &Damage) -> Record {
    let mut record = Record::default();
    record.put_integers("split/vertex", damage.splits.iter().map(|split| split.0).collect());
    record.put_integers("split/count", damage.splits.iter().map(|split| split.1.len()).collect());
    record
        .put_integers("split/triangles", damage.splits.iter().flat_map(|split| &split.1).copied().collect());
    record.put_integers("broken_springs", damage.broken.iter().copied().collect());
    record
}

fn damage_of(record: &Record) -> Option<Damage> {
    let mut triangles = record.integers("split/triangles")?;
    let splits = record.integers("split/vertex")?.iter().zip(record.integers("split/count")?);
    Some(Damage {
        splits: splits
            .map(|(&vertex, &count)| Some((vertex, triangles.split_off(..count)?.into())))
            .collect::<Option<_>>()?,
        broken: record.integers("broken_springs")?.iter().copied().collect(),
    })
}

/// The model that has the record's mesh: the `described` one, sewn, cut and torn as that was. There is none if its triangles then differ.
pub fn model_of(record: &Record, described: &Model) -> Option<Model> {
    if record.integer("is_morphed") == Some(1) && !described.is_morphed() {
        return model_of(record, &template::morphed_model(record, described).filter(Model::is_morphed)?);
    }
    let cloths = Some(record.parts("cloth")).filter(|cloths| cloths.len() == described.0.pieces.len())?;
    // Contact measures a sewn cloth in the shape that sewing gave it.
    let starts = Vec::from_iter(cloths.iter().map(|cloth| cloth.rows::<3>("sewn_start").map(Vec::from)));
    let damage: Vec<_> = cloths.iter().map(damage_of).collect::<Option<_>>()?;
    let whole = curved_as(record, &cloths, described.flat().with_drawn_starts(&starts)?)?;
    let model =
        if damage == whole.0.damage { whole } else { Model(Arc::new(whole.0.damaged(damage).ok()?.0)) };
    let is_same = |(cloth, piece): (&Record, &Piece)| {
        cloth
            .integers("triangles")
            .is_none_or(|triangles| triangles == piece.surface.triangles.as_flattened())
    };
    cloths.iter().zip(&model.0.pieces).all(is_same).then_some(model)
}

/// The `flat` model with the cubic triangles of a `record` and its `cloths`, if those have any.
fn curved_as(record: &Record, cloths: &[Record], flat: Model) -> Option<Model> {
    let start = |(cloth, piece): (&Record, &Piece)| {
        let rows = cloth.rows::<3>("first_start").filter(|rows| rows.len() == piece.nodes.len())?;
        Some(rows.iter().map(|&row| row.into()).collect())
    };
    let Some(starts) = cloths.iter().zip(&flat.0.pieces).map(start).collect() else { return Some(flat) };
    let cuts = |cloth: &Record| {
        Some(cloth.integers("cuts")?.as_chunks().0.iter().map(|&[root, path]| (root, path)).collect())
    };
    // Release 0.2.0 had triangles that were softened or of the whole stiffness.
    let released = if record.integer("softened") == Some(1) { 1.0 } else { f64::INFINITY };
    let tautness = record.number("tautness").unwrap_or(released);
    let laid = |(cloth, piece): (&Record, &Piece)| match cloth.part("laid") {
        Some(laid) => Some(Some(stored_mesh::remeshing(&laid, &piece.surface)?.into())),
        None => Some(None),
    };
    let remeshings = cloths.iter().zip(&flat.0.pieces).map(laid).collect::<Option<_>>()?;
    Curving { flat, starts, remeshings, cuts: cloths.iter().map(cuts).collect(), tautness }.build().ok()
}
