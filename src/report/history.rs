//! What is kept of each step, and the CSV tables.

use std::io::{self, Write};

use crate::formats::columns::VELOCITIES;
use crate::math::Vec3;
use crate::measure::{ClothState, Energies};
use crate::model::State;
use crate::solve::Iteration;

pub struct Row {
    pub step: usize,
    pub time: f64,
    pub energies: Energies,
    /// Each obstacle's, on the cloths.
    pub forces: Vec<Vec3>,
    /// Each support's force and displacement.
    pub supports: Vec<[Vec3; 2]>,
}

#[derive(Default)]
pub struct History {
    pub rows: Vec<Row>,
    /// For each cloth, the largest length ratio along warp and weft at any step.
    pub peak_ratios: Vec<[f64; 2]>,
}

impl History {
    pub fn record(&mut self, step: usize, state: &State) {
        let forces = state.obstacles().map(|obstacle| obstacle.force()).collect();
        let supports = state.supports().map(|support| [support.force(), support.displacement()]).collect();
        self.rows.push(Row { step, time: state.time(), energies: state.energies(), forces, supports });

        self.peak_ratios.resize(state.cloths().count(), [0.0; 2]);
        for (peak, cloth) in self.peak_ratios.iter_mut().zip(state.cloths()) {
            let [warp, weft] = cloth.largest_length_ratio();
            *peak = [peak[0].max(warp), peak[1].max(weft)];
        }
    }

    pub fn term_names(&self) -> impl Iterator<Item = &'static str> {
        self.rows.first().into_iter().flat_map(|row| row.energies.terms()).map(|term| term.0)
    }

    pub fn ledger_names(&self) -> impl Iterator<Item = &'static str> {
        self.rows.first().into_iter().flat_map(|row| row.energies.ledger()).map(|entry| entry.0)
    }

    pub fn write_energies(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        table.write_record(
            ["step", "time", "kinetic", "total"]
                .into_iter()
                .chain(self.term_names())
                .chain(self.ledger_names()),
        )?;
        for Row { step, time, energies, .. } in &self.rows {
            let terms: Vec<_> = energies.terms().chain(energies.ledger()).map(|term| term.1).collect();
            table.serialize((step, time, energies.kinetic(), energies.total(), terms))?;
        }
        table.flush()
    }

    pub fn write_supports(&self, out: &mut dyn Write, state: &State) -> io::Result<()> {
        writeln!(out, "step,time,support,force_x,force_y,force_z,move_x,move_y,move_z")?;
        let (mut table, names) =
            (csv::Writer::from_writer(out), Vec::from_iter(state.supports().map(|support| support.name())));
        for row in &self.rows {
            for (name, [force, displacement]) in names.iter().zip(&row.supports) {
                table.serialize((row.step, row.time, name, force.as_slice(), displacement.as_slice()))?;
            }
        }
        table.flush()
    }

    pub fn write_forces(&self, out: &mut dyn Write, state: &State) -> io::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        table.write_record(["step", "time", "obstacle", "force_x", "force_y", "force_z"])?;
        for row in &self.rows {
            for (obstacle, force) in state.obstacles().zip(&row.forces) {
                table.serialize((row.step, row.time, obstacle.name(), force.as_slice()))?;
            }
        }
        table.flush()
    }
}

const TRACE_COLUMNS: &str = "step,time,iteration,residual,relative_residual,relative_residual_before,energy,step_norm,shift,refused,cg_iterations,factorizations";

pub fn write_trace(out: &mut dyn Write, trace: &[Iteration]) -> io::Result<()> {
    writeln!(out, "{TRACE_COLUMNS}")?;
    let mut table = csv::Writer::from_writer(out);
    for row in trace {
        table.serialize((
            (row.step, row.time, row.iteration),
            (row.residual, row.relative_residual, row.relative_residual_before),
            (row.energy, row.step_norm, row.shift),
            (row.refused, row.cg_iterations, row.factorizations),
        ))?;
    }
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
