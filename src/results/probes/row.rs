//! What is kept of each step.

use crate::description::Probe;
use crate::state::State;

#[derive(Clone)]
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
    /// The extension and the tension of each description of springs.
    pub springs: Vec<[f64; 2]>,
    /// Each cloth's largest length ratio along warp and weft.
    pub ratios: Vec<[f64; 2]>,
    /// Each member's figures.
    pub members: Vec<[f64; 5]>,
}

impl Row {
    pub fn new(probes: &[Probe], step: usize, state: &State) -> Self {
        Self {
            step,
            time: state.time(),
            energies: state.energies().columns().map(|column| column.1).collect(),
            probes: probes
                .iter()
                .filter_map(|probe| probe.read(state))
                .flatten()
                .map(|reading| reading.value)
                .collect(),
            forces: state.obstacles().map(|obstacle| obstacle.force().into()).collect(),
            supports: state
                .supports()
                .map(|support| [support.force().into(), support.displacement().into()])
                .collect(),
            springs: state.springs().map(|spring| spring.2).collect(),
            members: state.members().map(|member| member.figures()).collect(),
            ratios: state.cloths().map(|cloth| cloth.largest_length_ratio()).collect(),
        }
    }
}
