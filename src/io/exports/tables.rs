//! A run's CSV tables.

use std::io;
use std::io::Write;

use serde::Serialize;

use crate::io::formats::columns::VELOCITIES;
use crate::io::formats::text::in_cell;
use crate::results::{ClothState, Field, Row};
use crate::solve::Iteration;

/// A row for each step, with a column for each of the `names`.
pub fn write_columns(
    out: &mut dyn Write,
    rows: &[Row],
    names: &[&str],
    of: fn(&Row) -> &[f64],
) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["step", "time"].iter().chain(names).map(|name| in_cell(name).into_owned()))?;
    rows.iter().try_for_each(|row| table.serialize((row.step, row.time, of(row))))?;
    table.flush()
}

/// A row for each step and each of the `names`, with the `headings` after the time.
pub fn write_named<T: Serialize>(
    out: &mut dyn Write,
    rows: &[Row],
    headings: &str,
    names: &[&str],
    of: fn(&Row) -> &[T],
) -> io::Result<()> {
    writeln!(out, "step,time,{headings}")?;
    let mut table = csv::Writer::from_writer(out);
    for row in rows {
        names
            .iter()
            .zip(of(row))
            .try_for_each(|(name, values)| table.serialize((row.step, row.time, in_cell(name), values)))?;
    }
    table.flush()
}

pub fn write_load_path(out: &mut dyn Write, path: &[[f64; 2]]) -> io::Result<()> {
    writeln!(out, "load_factor,displacement")?;
    let mut table = csv::Writer::from_writer(out);
    path.iter().try_for_each(|point| table.serialize(point))?;
    table.flush()
}

pub const TRACE_COLUMNS: &str = "step,time,iteration,residual,relative_residual,relative_residual_before,energy,step_norm,shift,refused,cg_iterations,factorizations";

pub fn write_trace(out: &mut dyn Write, trace: &[Iteration]) -> io::Result<()> {
    writeln!(out, "{TRACE_COLUMNS}")?;
    let mut table = csv::Writer::from_writer(out);
    trace.iter().try_for_each(|iteration| table.serialize(iteration.row()))?;
    table.flush()
}

/// The fields of `NAME_vertices.csv`, each with its headings. A cloth that has no such field has no such columns.
const VERTEX_FIELDS: [(Field, &[&str]); 7] = [
    (Field::Stress, &["n1", "n2", "n12"]),
    (Field::Reaction, &["reaction_x", "reaction_y", "reaction_z"]),
    (Field::Velocity, &VELOCITIES),
    (Field::PrincipalStress, &["n_major", "n_minor"]),
    (Field::PrincipalDirections, &["major_x", "major_y", "major_z", "minor_x", "minor_y", "minor_z"]),
    (Field::AirPressure, &["air_pressure"]),
    (Field::Wrinkling, &["wrinkling"]),
];

pub fn write_vertices(out: &mut dyn Write, cloth: ClothState<'_>) -> io::Result<()> {
    let fields = VERTEX_FIELDS.map(|(field, headings)| (cloth.field(field), headings));
    let headings = fields.iter().flat_map(|(field, headings)| &headings[..field.width]);
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["vertex"].iter().chain(headings))?;
    for vertex in 0..cloth.mesh().positions().len() {
        table.serialize((
            vertex,
            fields.each_ref().map(|(field, _)| &field.values[vertex * field.width..][..field.width]),
        ))?;
    }
    table.flush()
}
