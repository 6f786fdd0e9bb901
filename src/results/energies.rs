//! A state's energies, and its ledger.

use crate::state::{Ledger, State};

/// A state's energies, in joules.
#[derive(Clone, Debug)]
pub struct Energies {
    kinetic: f64,
    terms: Vec<(&'static str, f64)>,
    friction_work: f64,
    bending_loss: f64,
    /// The loss in laws other than the friction in bending, if any has a history.
    law_loss: Option<f64>,
    /// In a dynamic solve.
    ledger: Option<Ledger>,
}

impl Energies {
    /// `½ Σ m v²`.
    pub fn kinetic(&self) -> f64 {
        self.kinetic
    }

    /// Each potential, by the name of its column in `energy.csv`.
    pub fn terms(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.terms.iter().copied()
    }

    /// One potential, such as `"membrane"` or `"bending"`.
    pub fn term(&self, name: &str) -> Option<f64> {
        self.terms().find(|term| term.0 == name).map(|term| term.1)
    }

    /// The losses and the work done on the cloths since the start, by the names of their columns in `energy.csv`.
    /// Last is the `imbalance`: the change of the total that they do not explain. A static solve has only
    /// the losses to friction, and `law_loss` is there only if there is friction in stretch or shear, or a [`Law`](crate::Law) has a history.
    pub fn ledger(&self) -> impl Iterator<Item = (&'static str, f64)> + use<> {
        let mut rubbing = vec![("friction_work", self.friction_work), ("bending_loss", self.bending_loss)];
        rubbing.extend(self.law_loss.map(|loss| ("law_loss", loss)));
        let dynamic = self.ledger.map(|ledger| {
            let losses = [
                ("drag_loss", ledger.drag_loss),
                ("damping_loss", ledger.damping_loss),
                ("tear_loss", ledger.tear_loss),
                ("impact_loss", ledger.impact_loss),
                ("transfer_loss", ledger.transfer_loss),
                ("numerical_loss", ledger.numerical_loss),
            ];
            let works = [
                ("support_work", ledger.support_work),
                ("handle_work", ledger.handle_work),
                ("obstacle_work", ledger.obstacle_work),
                ("force_work", ledger.force_work),
                ("wind_work", ledger.wind_work),
                ("pressure_work", ledger.pressure_work),
            ];
            let sum = |entries: &[(&str, f64)]| entries.iter().map(|entry| entry.1).sum::<f64>();
            let imbalance = self.total() - ledger.opening + sum(&rubbing) + sum(&losses) - sum(&works);
            [&losses[..], &works, &[("imbalance", imbalance)]].concat()
        });
        rubbing.into_iter().chain(dynamic.unwrap_or_default())
    }

    /// One entry of the [ledger](Self::ledger), such as `"friction_work"`.
    pub fn entry(&self, name: &str) -> Option<f64> {
        self.ledger().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// Every column of `energy.csv` after the time.
    pub(crate) fn columns(&self) -> impl Iterator<Item = (&'static str, f64)> + use<> {
        [("kinetic", self.kinetic), ("total", self.total())]
            .into_iter()
            .chain(self.terms.clone())
            .chain(self.ledger())
    }

    /// The kinetic energy plus every potential.
    pub fn total(&self) -> f64 {
        self.terms().fold(self.kinetic, |sum, term| sum + term.1)
    }
}

impl State {
    pub(crate) fn kinetic_energy(&self) -> f64 {
        self.model
            .0
            .space
            .mass
            .iter()
            .zip(&self.velocity)
            .map(|(mass, velocity)| mass * velocity * velocity / 2.0)
            .sum()
    }

    /// All that has been lost since the start, but to the integrator.
    pub(crate) fn physical_loss(&self) -> f64 {
        let Ledger { drag_loss, damping_loss, tear_loss, impact_loss, wind_work, .. } = self.ledger;
        let rubbing = [self.contact.friction_work, self.bending_loss, self.law_loss];
        let losses = [drag_loss, damping_loss, tear_loss, impact_loss, -wind_work];
        rubbing.iter().chain(&losses).map(|loss| loss.max(0.0)).sum()
    }

    /// The kinetic energy or, if that is more, what pins, handles, obstacles, pulls and the air have done.
    pub(crate) fn supply(&self) -> f64 {
        let Ledger { support_work, handle_work, obstacle_work, force_work, wind_work, pressure_work, .. } =
            self.ledger;
        let work = support_work + handle_work + obstacle_work + force_work + wind_work + pressure_work;
        self.kinetic_energy().max(work.abs())
    }

    /// Whether its forces change with time. They are then no store of energy, and count by the work that they do.
    pub(crate) fn is_pulled(&self) -> bool {
        !self.is_static && self.model.0.force_keys().any(|(time, _)| time > 0.0)
    }

    /// The kinetic energy and every potential, that of pulls included.
    pub(crate) fn whole_energy(&self) -> f64 {
        self.whole_energy_from(&self.model.0.potential.energies(&self.current()))
    }

    /// The whole energy, given the potential's `terms`.
    fn whole_energy_from(&self, terms: &[(&str, f64)]) -> f64 {
        terms.iter().map(|term| term.1).sum::<f64>() + self.kinetic_energy() + self.contact.energy
    }

    /// The kinetic energy and every potential.
    pub fn energies(&self) -> Energies {
        let (potential, mut ledger) = (&self.model.0.potential, self.ledger);
        let mut terms = potential.energies(&self.current());
        if self.time == 0.0 {
            ledger.opening = self.whole_energy_from(&terms);
        }
        terms.push(("contact", self.contact.energy));
        if let Some(place) = potential.place_of("force").filter(|_| self.is_pulled()) {
            let at_first = potential.energies(&self.configuration(&self.model.0.start.x, 0.0))[place].1;
            ledger.force_work += at_first - std::mem::take(&mut terms[place].1);
            ledger.opening -= at_first;
        }
        Energies {
            kinetic: self.kinetic_energy(),
            terms,
            friction_work: self.contact.friction_work,
            bending_loss: self.bending_loss,
            law_loss: self.model.0.history.has_laws().then_some(self.law_loss),
            ledger: (!self.is_static).then_some(ledger),
        }
    }
}
