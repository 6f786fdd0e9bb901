//! What is kept of each step, and the CSV tables.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::formats::columns::VELOCITIES;
use crate::formats::text::in_cell;
use crate::measure::ClothState;
use crate::model::State;
use crate::scene::Scene;
use crate::solve::Iteration;

/// More springs than this cannot be told apart in a plot.
const SPRINGS: usize = 8;

/// Its fields and their order are part of the checkpoint's format.
#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    pub step: usize,
    pub time: f64,
    /// The columns of `energy.csv`, and those of `probes.csv`.
    pub energies: Vec<f64>,
    pub probes: Vec<f64>,
    /// Each obstacle's, on the cloths.
    pub forces: Vec<[f64; 3]>,
    /// Each support's force and displacement.
    pub supports: Vec<[[f64; 3]; 2]>,
    /// The first springs' extension and tension.
    pub springs: Vec<[f64; 2]>,
    /// Each cloth's largest length ratio along warp and weft.
    pub ratios: Vec<[f64; 2]>,
}

impl Row {
    pub fn new(scene: &Scene, step: usize, state: &State) -> Self {
        Self {
            step,
            time: state.time(),
            energies: state.energies().columns().map(|column| column.1).collect(),
            probes: scene.readings(state).iter().map(|reading| reading.value).collect(),
            forces: state.obstacles().map(|obstacle| obstacle.force().into()).collect(),
            supports: state
                .supports()
                .map(|support| [support.force().into(), support.displacement().into()])
                .collect(),
            springs: state.springs().take(SPRINGS).map(|spring| spring.1).collect(),
            ratios: state.cloths().map(|cloth| cloth.largest_length_ratio()).collect(),
        }
    }
}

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

const TRACE_COLUMNS: &str = "step,time,iteration,residual,relative_residual,relative_residual_before,energy,step_norm,shift,refused,cg_iterations,factorizations";

pub fn write_trace(out: &mut dyn Write, trace: &[Iteration]) -> io::Result<()> {
    writeln!(out, "{TRACE_COLUMNS}")?;
    let mut table = csv::Writer::from_writer(out);
    trace.iter().try_for_each(|iteration| table.serialize(iteration.row()))?;
    table.flush()
}

pub fn write_vertices(out: &mut dyn Write, cloth: ClothState<'_>) -> io::Result<()> {
    writeln!(out, "vertex,n1,n2,n12,reaction_x,reaction_y,reaction_z,{}", VELOCITIES.join(","))?;
    let mut table = csv::Writer::from_writer(out);
    for (vertex, ((stress, reaction), velocity)) in
        cloth.stresses().iter().zip(cloth.reactions()).zip(cloth.velocities()).enumerate()
    {
        table.serialize((vertex, stress.as_slice(), reaction.as_slice(), velocity.as_slice()))?;
    }
    table.flush()
}
