//! How far sewing has come. The names in its record are part of the checkpoint's format.

use crate::discretization::STIFFNESS;
use crate::document::Record;
use crate::solve::tuning::TUNING;

/// The parts of sewing, in order.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Leading,
    Closing,
    Lifting,
    LettingDown,
    Reclosing,
    Done,
}

impl Phase {
    const ALL: [Self; 6] =
        [Self::Leading, Self::Closing, Self::Lifting, Self::LettingDown, Self::Reclosing, Self::Done];
}

#[derive(Clone)]
pub struct Progress {
    pub phase: Phase,
    /// The stages that this phase has taken, and those of them that stalled at its greatest pull.
    pub stages: usize,
    pub stalls: usize,
    /// The threads' force per length of lip (N/m).
    pub pull: f64,
    /// The drag, as a share of that with which the pull on all the lips would take all the panels one stride.
    pub drag_share: f64,
    /// Whether the panels pass through each other.
    pub is_permeable: bool,
    /// The stand-in's unknowns.
    pub x: Vec<f64>,
}

impl Progress {
    pub fn new(x: Vec<f64>) -> Self {
        let pull = TUNING.sewing.first_pull * STIFFNESS;
        Self { phase: Phase::Leading, stages: 0, stalls: 0, pull, drag_share: 1.0, is_permeable: false, x }
    }

    /// The pull carries over to the next phase.
    pub fn end_phase(&mut self) {
        let phase = Phase::ALL.get(self.phase as usize + 1).copied().unwrap_or(Phase::Done);
        *self = Self {
            phase,
            is_permeable: self.is_permeable,
            pull: self.pull,
            ..Self::new(std::mem::take(&mut self.x))
        };
    }

    pub fn to_record(&self) -> Record {
        let mut record = Record::default();
        record.put_integers("sewing/counts", vec![self.phase as usize, self.stages, self.stalls]);
        record.put_integer("sewing/is_permeable", self.is_permeable.into());
        record.put_numbers("sewing/forces", vec![self.pull, self.drag_share]);
        record.put_numbers("sewing/position", self.x.clone());
        record
    }

    pub fn from_record(record: &Record) -> Option<Self> {
        let [phase, stages, stalls] = record.integers("sewing/counts")?.try_into().ok()?;
        let [pull, drag_share] = record.numbers("sewing/forces")?.try_into().ok()?;
        let x = record.numbers("sewing/position")?.into();
        let is_permeable = record.integer("sewing/is_permeable") == Some(1);
        Some(Self { is_permeable, phase: *Phase::ALL.get(phase)?, stages, stalls, pull, drag_share, x })
    }
}
