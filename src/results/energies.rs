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

    /// The kinetic energy and every potential.
    pub fn energies(&self) -> Energies {
        let kinetic = self.kinetic_energy();
        let mut terms = self.model.0.potential.energies(&self.current());
        terms.push(("contact", self.contact.energy));
        let energies = Energies {
            kinetic,
            terms,
            friction_work: self.contact.friction_work,
            bending_loss: self.bending_loss,
            law_loss: self.model.0.history.has_laws().then_some(self.law_loss),
            ledger: None,
        };
        let opening = if self.time == 0.0 { energies.total() } else { self.ledger.opening };
        Energies { ledger: (!self.is_static).then_some(Ledger { opening, ..self.ledger }), ..energies }
    }
}
