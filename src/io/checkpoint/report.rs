//! What a run has gathered for its report, as named arrays. The names are part of the checkpoint's format.

use std::sync::Arc;

use crate::document::Record;
use crate::io::animation::{Animation, Packed, Shot};
use crate::results::Row;

const AXES: [&str; 3] = ["x", "y", "z"];
const FIELD_KEYS: [&str; 5] =
    ["yarn_strain", "shear_angle", "force_per_width", "curvature", "contact_pressure"];

/// Each array has one row after another, all of one width.
pub fn rows_record(rows: &[Row]) -> Record {
    let mut record = Record::default();
    record.put_integers("step", rows.iter().map(|row| row.step).collect());
    let mut put =
        |name, of: fn(&Row) -> &[f64]| record.put_numbers(name, rows.iter().flat_map(of).copied().collect());
    put("time", |row| std::slice::from_ref(&row.time));
    put("energies", |row| &row.energies);
    put("probes", |row| &row.probes);
    put("obstacle_forces", |row| row.forces.as_flattened());
    put("supports", |row| row.supports.as_flattened().as_flattened());
    put("springs", |row| row.springs.as_flattened());
    put("members", |row| row.members.as_flattened());
    put("length_ratios", |row| row.ratios.as_flattened());
    record
}

pub fn rows_of(record: &Record) -> Option<Vec<Row>> {
    let steps = record.integers("step")?;
    let row = |(index, &step): (usize, &usize)| {
        let of_row = |name| {
            record
                .numbers(name)
                .map(|all| &all[index * (all.len() / steps.len())..][..all.len() / steps.len()])
        };
        Some(Row {
            step,
            time: *of_row("time")?.first()?,
            energies: of_row("energies")?.into(),
            probes: of_row("probes")?.into(),
            forces: of_row("obstacle_forces")?.as_chunks().0.into(),
            supports: of_row("supports")?.as_chunks::<3>().0.as_chunks().0.into(),
            springs: of_row("springs")?.as_chunks().0.into(),
            members: of_row("members").unwrap_or_default().as_chunks().0.into(),
            ratios: of_row("length_ratios")?.as_chunks().0.into(),
        })
    };
    steps.iter().enumerate().map(row).collect()
}

pub fn animation_record(animation: &Animation) -> Record {
    let (mut record, widened) = (Record::default(), |points: &[[f32; 3]]| {
        points.iter().flatten().map(|&value| f64::from(value)).collect()
    });
    record.put_integer("doublings", animation.doublings as usize);
    record.put_integers("mesh_of", animation.mesh_of.clone());
    for (index, mesh) in animation.meshes.iter().enumerate() {
        record.put_integers(
            &format!("mesh/{index}/triangles"),
            mesh.iter().flatten().map(|&vertex| vertex as usize).collect(),
        );
    }
    for (index, shot) in animation.shots.iter().enumerate() {
        let mut of_shot = Record::default();
        of_shot.put_bytes("label", shot.label.clone().into());
        let poses = shot
            .poses
            .iter()
            .enumerate()
            .flat_map(|(index, pose)| pose_keys(index).into_iter().zip(pose.iter().flatten()));
        let named = AXES.iter().zip(&shot.positions).chain(FIELD_KEYS.iter().zip(&shot.fields));
        for (name, packed) in named.map(|(name, packed)| (name.to_string(), packed)).chain(poses) {
            of_shot.put_numbers(&format!("{name}/range"), packed.range.into());
            of_shot.put_bytes(&format!("{name}/shares"), packed.shares.as_flattened().into());
        }
        of_shot.put_integers("cloth_ends", shot.ends.clone());
        of_shot.put_numbers("pins", widened(&shot.pins));
        of_shot.put_numbers("springs", widened(shot.springs.as_flattened()));
        of_shot.put_numbers("obstacles", shot.obstacles.as_flattened().as_flattened().into());
        record.nest(&format!("shot/{index}"), of_shot);
    }
    record
}

fn pose_keys(obstacle: usize) -> [String; 3] {
    AXES.map(|axis| format!("pose/{obstacle}/{axis}"))
}

pub fn animation_of(record: &Record) -> Option<Animation> {
    let mesh = |mesh: &Record| {
        let triangles = mesh.integers("triangles")?.as_chunks::<3>().0.iter();
        Some(Arc::new(triangles.map(|corners| corners.map(|vertex| vertex as u32)).collect()))
    };
    Some(Animation {
        shots: record.parts("shot").iter().map(|shot| shot_of(shot).map(Arc::new)).collect::<Option<_>>()?,
        mesh_of: record.integers("mesh_of")?.into(),
        meshes: record.parts("mesh").iter().map(mesh).collect::<Option<_>>()?,
        doublings: record.integer("doublings")? as u32,
    })
}

fn shot_of(record: &Record) -> Option<Shot> {
    let packed = |name: &&str| {
        let range = record.numbers(&format!("{name}/range"))?.try_into().ok()?;
        Some(Packed { range, shares: record.bytes(&format!("{name}/shares"))?.as_chunks().0.into() })
    };
    let all = |names: &[&str]| names.iter().map(packed).collect::<Option<Vec<_>>>();
    let points = |name| {
        Some(Vec::from_iter(record.rows::<3>(name)?.iter().map(|point| point.map(|value| value as f32))))
    };
    let obstacles: Vec<_> = record.rows::<3>("obstacles")?.as_chunks().0.into();
    let pose = |index| all(&pose_keys(index).each_ref().map(String::as_str))?.try_into().ok();
    Some(Shot {
        poses: (0..obstacles.len()).map(pose).collect(),
        label: record.text("label")?,
        ends: record.integers("cloth_ends").unwrap_or_default().into(),
        positions: all(&AXES)?.try_into().ok()?,
        fields: all(&FIELD_KEYS)?.try_into().ok()?,
        pins: points("pins")?,
        springs: points("springs")?.as_chunks().0.into(),
        obstacles,
    })
}
