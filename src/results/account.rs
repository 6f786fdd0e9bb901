//! A motion's energies in brief, to be compared with another's.

use serde::{Deserialize, Serialize};

use super::probes::row::Row;
use crate::state::State;

/// More moments than this are thinned.
const MOMENTS: usize = 400;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EnergyAccount {
    /// The time; and since the start, the change of the total, the kinetic energy, and the integrator's own loss.
    pub moments: Vec<[f64; 4]>,
    /// Each energy's change and each entry of the ledger, at the end.
    pub entries: Vec<(String, f64)>,
}

impl EnergyAccount {
    /// A motion's account. A static solve has none.
    pub fn of(rows: &[Row], state: &State) -> Option<Self> {
        let names = Vec::from_iter(state.energies().columns().map(|column| column.0));
        let (lost, first, last) =
            (names.iter().position(|&name| name == "numerical_loss")?, rows.first()?, rows.last()?);
        let kept = rows[..rows.len() - 1].iter().step_by(rows.len().div_ceil(MOMENTS)).chain([last]);
        let moment =
            |row: &Row| [row.time, row.energies[1] - first.energies[1], row.energies[0], row.energies[lost]];
        let changes = last.energies.iter().zip(&first.energies).map(|(to, from)| to - from);
        Some(Self {
            moments: kept.map(moment).collect(),
            entries: names.into_iter().map(Into::into).zip(changes).collect(),
        })
    }
}
