//! Turns a checkpoint of format 1 into the record of format 2.
//!
//! That format has no names, only the order of its values. The types here state that order, and must never change.

use std::sync::Arc;

use serde::Deserialize;

use super::report::{animation_record, rows_record};
use crate::discretization::{Damage, Model, PLASTIC_CURVATURE};
use crate::document::Record;
use crate::element::curvature_map;
use crate::io::animation::{Animation, Packed, Shot};
use crate::numerics::math::{Vec3, places};
use crate::results::Row;
use crate::solve::{Iteration, TraceRow, with_trace};
use crate::state::{State, damage_record, model_of, nodal_arrays};

type Xyz = [f64; 3];
type OldPacked = ([f64; 2], Vec<[u8; 2]>);
/// Its label, positions, fields, pins, springs and obstacles.
type OldShot = (String, [OldPacked; 3], [OldPacked; 5], Vec<[f32; 3]>, Vec<[[f32; 3]; 2]>, Vec<[Xyz; 4]>);
/// Its step, time, energies, probes, obstacles' forces, supports, springs and length ratios.
type OldRow = (usize, f64, Vec<f64>, Vec<f64>, Vec<Xyz>, Vec<[Xyz; 2]>, Vec<[f64; 2]>, Vec<[f64; 2]>);
/// The vertices that were split, each with its triangles, and the springs that broke.
type OldDamage = (Vec<(usize, Vec<usize>)>, Vec<usize>);

const NODAL: [&str; 10] = [
    "position",
    "velocity",
    "reaction",
    "wind_force",
    "pressure_force",
    "damping_gradient",
    "last_displacement",
    "last_velocity_change",
    "acceleration",
    "contact_gradient",
];
const LEDGER: [&str; 12] = [
    "bending_loss",
    "opening",
    "support_work",
    "handle_work",
    "obstacle_work",
    "force_work",
    "wind_work",
    "pressure_work",
    "drag_loss",
    "damping_loss",
    "tear_loss",
    "numerical_loss",
];
const CONTACT: [&str; 5] = ["energy", "friction_work", "obstacle_work", "barrier_work", "clearance"];
const COUNTS: [&str; 4] = ["parts", "rough_parts", "retries", "saddles_left"];
const EXTREMES: [&str; 5] = ["squeeze", "peak_kinetic", "sewn_strain", "yarn_strain", "shear_angle"];

#[derive(Deserialize)]
pub struct Contents {
    pub scene: u64,
    state: OldState,
    steps_done: usize,
    longest: f64,
    counts: [usize; 4],
    extremes: [f64; 5],
    limit_used: Option<f64>,
    sharpest_turn: f64,
    coarse: (f64, Option<String>),
    shots: Vec<OldShot>,
    mesh_of: Vec<usize>,
    meshes: Vec<Vec<[u32; 3]>>,
    doublings: u32,
    rows: Vec<OldRow>,
    trace: Vec<TraceRow>,
}

#[derive(Deserialize)]
struct OldState {
    damage: Vec<OldDamage>,
    handle_moves: Vec<Option<Xyz>>,
    /// In the order of the nodes, points and scalars mixed.
    nodal: [Vec<f64>; 10],
    time: f64,
    last_step: f64,
    stable: Option<bool>,
    /// The plastic curvature, as the rotations of each triangle's sides.
    plastic_rotations: Vec<Xyz>,
    ledger: [f64; 12],
    /// Each one's rotation, shift and force.
    obstacles: Vec<([Xyz; 3], Xyz, Xyz)>,
    /// Each one's kind, points, force and slip.
    pairs: Vec<(usize, [usize; 4], f64, Xyz)>,
    contact: [f64; 5],
}

/// The record of `old`, if that is of this model.
pub fn migrate(old: Contents, model: &Model) -> Option<Record> {
    let mut record =
        with_trace(Record::default(), &Vec::from_iter(old.trace.into_iter().map(Iteration::from_row)));
    let state = state_record(old.state, model)?;
    // That release followed only eight springs.
    let spring_count = State::start(&model_of(&state, model)?, true).springs().count();
    record.nest("state", state);
    record.put_integer("steps_done", old.steps_done);
    record.put_number("longest_substep", old.longest);

    let mut statistics = Record::default();
    COUNTS.iter().zip(old.counts).for_each(|(name, count)| statistics.put_integer(name, count));
    // The energy that was supplied was not kept. It is at least what was once kinetic.
    let others = [
        ("sharpest_turn", old.sharpest_turn),
        ("coarse_share", old.coarse.0),
        ("peak_supply", old.extremes[1]),
    ];
    EXTREMES
        .into_iter()
        .zip(old.extremes)
        .chain(others)
        .for_each(|(name, value)| statistics.put_number(name, value));
    statistics.put_numbers("limit_used", old.limit_used.into_iter().collect());
    old.coarse.1.into_iter().for_each(|warning| statistics.put_bytes("coarse_warning", warning.into()));
    record.nest("statistics", statistics);

    let row = |(step, time, energies, probes, forces, supports, springs, ratios): OldRow| Row {
        step,
        time,
        energies,
        probes,
        forces,
        supports,
        springs: springs.into_iter().chain(std::iter::repeat([f64::NAN; 2])).take(spring_count).collect(),
        ratios,
        members: Vec::new(),
    };
    record.nest("rows", rows_record(&Vec::from_iter(old.rows.into_iter().map(row))));
    let packed = |(range, shares)| Packed { range, shares };
    let shot = |(label, positions, fields, pins, springs, obstacles): OldShot| {
        Arc::new(Shot {
            ends: Vec::new(),
            poses: obstacles.iter().map(|_| None).collect(),
            label,
            positions: positions.map(packed),
            fields: fields.map(packed),
            pins,
            springs,
            obstacles,
        })
    };
    let (shots, meshes) =
        (old.shots.into_iter().map(shot).collect(), old.meshes.into_iter().map(Arc::new).collect());
    record.nest(
        "film",
        animation_record(&Animation { shots, mesh_of: old.mesh_of, meshes, doublings: old.doublings }),
    );
    Some(record)
}

fn state_record(old: OldState, described: &Model) -> Option<Record> {
    let mut record = Record::default();
    for (index, (splits, broken)) in old.damage.into_iter().enumerate() {
        record.nest(
            &format!("cloth/{index}"),
            damage_record(&Damage { splits, broken: broken.into_iter().collect() }),
        );
    }
    let model = model_of(&record, described)?.0;
    let place_of = places(&Vec::from_iter(model.potential.layout.in_order()));
    for (name, values) in NODAL.iter().zip(&old.nodal).filter(|field| !field.1.is_empty()) {
        for (place, unknowns) in nodal_arrays(&model) {
            let values = unknowns.map(|unknown| values.get(place_of[unknown]).copied());
            record.put_numbers(&format!("{place}/{name}"), values.collect::<Option<_>>()?);
        }
    }
    let mut rotations = old.plastic_rotations.into_iter();
    for field in &model.history.fields {
        let frames = model.pieces[field.cloth].frames.iter().zip(&mut rotations);
        let curvatures =
            frames.flat_map(|(frame, of_sides)| Xyz::from(curvature_map(frame) * Vec3::from(of_sides)));
        record.put_numbers(&format!("cloth/{}/{PLASTIC_CURVATURE}", field.cloth), curvatures.collect());
    }
    for (index, moved) in old.handle_moves.into_iter().enumerate() {
        record.put_numbers(&format!("handle/{index}/move"), moved.into_iter().flatten().collect());
    }
    record.put_number("time", old.time);
    record.put_number("last_step", old.last_step);
    record.put_integers("stable", old.stable.map(usize::from).into_iter().collect());
    for (name, value) in LEDGER.into_iter().zip(old.ledger).chain([("law_loss", 0.0)]) {
        record.put_number(&format!("ledger/{name}"), value);
    }
    CONTACT
        .iter()
        .zip(old.contact)
        .for_each(|(name, value)| record.put_number(&format!("contact/{name}"), value));
    record.put_numbers(
        "obstacle/rotation",
        old.obstacles.iter().flat_map(|obstacle| obstacle.0).flatten().collect(),
    );
    record.put_numbers("obstacle/shift", old.obstacles.iter().flat_map(|obstacle| obstacle.1).collect());
    record.put_numbers("obstacle/force", old.obstacles.iter().flat_map(|obstacle| obstacle.2).collect());
    record.put_integers("pair/kind", old.pairs.iter().map(|pair| pair.0).collect());
    record.put_integers("pair/points", old.pairs.iter().flat_map(|pair| pair.1).collect());
    record.put_numbers("pair/force", old.pairs.iter().map(|pair| pair.2).collect());
    record.put_numbers("pair/slip", old.pairs.iter().flat_map(|pair| pair.3).collect());
    Some(record)
}
