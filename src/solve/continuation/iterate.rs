//! An iterate inside a static step, from which a solve that was stopped can go on.

use crate::document::Record;
use crate::forces::{ContactMode, Contacts};
use crate::numerics::math::add_scaled;
use crate::state::State;

/// Where a solve is on the path of a static step.
#[derive(Clone, Copy)]
pub enum Place {
    /// Before friction acts.
    Direct { is_imperfect: bool },
    /// In a stage with friction, before or while the pins and obstacles move.
    Settling { is_moving: bool, drag: f64, drag_share: f64 },
}

#[derive(Clone)]
pub struct Iterate {
    /// Where the step or its stage began.
    pub from: State,
    /// That state with the iterate's unknowns, loads and obstacles.
    pub state: State,
    pub place: Place,
}

impl Iterate {
    /// The record of a solve at the start of its static step, with this iterate.
    pub fn added_to(&self, mut record: Record) -> Record {
        record.nest("midway/from", self.from.to_record());
        record.nest("midway/iterate", self.state.to_record());
        let (flag, sinking) = match self.place {
            Place::Direct { is_imperfect } => (is_imperfect, Vec::new()),
            Place::Settling { is_moving, drag, drag_share } => (is_moving, vec![drag, drag_share]),
        };
        record.put_integer("midway/flag", flag.into());
        record.put_numbers("midway/sinking", sinking);
        record
    }

    /// From the record's part `midway`, in a step that began at `start`.
    pub fn from_record(record: &Record, start: &State) -> Option<Self> {
        // A static solve's states all share one space, by which the solver knows that it may go on.
        let state = |name| {
            let state = State::from_record(&record.part(name)?, &start.model, true)?;
            Some(State { space: start.space.clone(), ..state })
        };
        let flag = record.integer("flag")? != 0;
        let place = match *record.numbers("sinking")? {
            [drag, drag_share] => Place::Settling { is_moving: flag, drag, drag_share },
            _ => Place::Direct { is_imperfect: flag },
        };
        Some(Self { from: state("from")?, state: state("iterate")?, place })
    }

    /// The iterate, with the contact forces and the reactions that it has, though they do not balance.
    pub fn shown(&self) -> State {
        let (mut state, mut contacts) = (self.state.clone(), Contacts::new(&self.state.model.0));
        if contacts.begin(&state, ContactMode::Ordinary(0.0)).is_ok() {
            state.contact = contacts.state_after(&state.contact);
        }
        let mut gradient = state.model.0.potential.gradient(&state.current());
        add_scaled(&mut gradient, 1.0, &state.contact.gradient);
        State { reaction: state.reaction_to(&gradient), stable: None, ..state }
    }
}
