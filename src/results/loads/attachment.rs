//! The flow round a vortex lattice: its pressure, whether it would stay attached, and how much of the force is its cells' doing.

use crate::discretization::{Lifting, Piece};
use crate::element::{Flow, Station};
use crate::numerics::math::Vec3;
use crate::results::checks::check::Warning;
use crate::state::State;

/// A luff is aback if the air meets its other face at more than this (rad).
const ABACK: f64 = 0.035;
/// Less of the area than this is only a tip.
const NOTABLE: f64 = 0.15;

impl State {
    fn flow_on(&self, lifting: &Lifting) -> Flow {
        lifting.flow(
            &self.model.0.potential.layout,
            &self.x,
            &self.velocity,
            (!self.is_static).then_some(self.time),
        )
    }

    /// The lattice's force per area at each vertex of a cloth's surface, if it is a lifting one.
    pub(crate) fn tractions_on(&self, piece: &Piece) -> Option<Vec<Vec3>> {
        let lifting = self
            .model
            .0
            .lifting
            .as_ref()
            .filter(|lattice| self.time > 0.0 && lattice.cloths.contains(&piece.index))?;
        let factor = lifting.stream.density * if self.is_static { self.time } else { 1.0 };
        let means = lifting.means(&self.flow_on(lifting).tractions(&lifting.grid), piece.nodes.clone());
        Some(means.into_iter().map(|traction| traction * factor).collect())
    }

    pub(crate) fn flow_warnings(&self) -> Vec<Warning> {
        let (model, mut warnings) = (&self.model.0, Vec::new());
        let Some(lifting) = model.lifting.as_ref().filter(|_| self.time > 0.0) else { return warnings };
        let stations = self.flow_on(lifting).stations(&lifting.grid, &lifting.stream.wind);
        for piece in &model.pieces {
            let of_cloth = || stations.iter().filter(|station| lifting.cloths[station.sheet] == piece.index);
            let share = |holds: &dyn Fn(&Station) -> bool| {
                of_cloth().filter(|station| holds(station)).map(|station| station.area).sum::<f64>()
                    / of_cloth().map(|station| station.area).sum::<f64>()
            };
            let (stalled, aback) = (share(&Station::is_stalled), share(&|station| station.entry < -ABACK));
            let findings = [
                (
                    "Stall",
                    stalled,
                    "it has stalled, as the flow does not stay attached",
                    "where its lift is capped and its drag raised by the section model of Viterna and Corrigan, which is only a rough one; ease the sheet, or point higher",
                ),
                (
                    "Luff",
                    aback,
                    "the luff is taken aback",
                    "where a soft sail would flog; sheet in, bear away, or flatten the entry",
                ),
            ];
            warnings.extend(findings.into_iter().filter(|finding| finding.1 > NOTABLE).map(
                |(name, share, fault, remedy)| Warning {
                    name,
                    finding: format!(
                        "cloth {:?}: {fault} over {:.0} % of its area, {remedy}",
                        piece.name,
                        100.0 * share
                    ),
                },
            ));
        }
        warnings
    }

    /// The error that the lattice's cells leave in the wind's force (N), in this shape. A lattice with about two thirds as many each way is
    /// compared. The error is of second order, so it is about their difference.
    pub(crate) fn lattice_error(&self) -> Option<f64> {
        let fine = self.model.0.lifting.as_ref().filter(|_| self.time > 0.0)?;
        let [rows, columns] = fine.grid.cells;
        // A line of corners stays in the middle of the span, where a swept wing has its kink.
        let coarse = fine.with_cells([2 * rows / 3, columns / 3 * 2], &self.model.0.pieces)?;
        let force = |lifting: &Lifting| {
            self.flow_on(lifting).forces(&lifting.grid).iter().sum::<Vec3>() * lifting.stream.density
        };
        Some((force(fine) - force(&coarse)).norm() * if self.is_static { self.time } else { 1.0 })
    }
}
