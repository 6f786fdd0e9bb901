//! The list of forces, which Newton's method sees as one.

use std::sync::Arc;

use super::air::Airflow;
use super::carried::CarriedAir;
use super::coefficients::Coefficients;
use super::contact::Contacts;
use super::hand::Hand;
use super::lift::Lift;
use super::model::ForceModel;
use crate::discretization::Discretization;
use crate::numerics::linear::{Pattern, SymmetricMatrix};
use crate::numerics::newton::{Failure, Interaction};
use crate::state::State;

pub struct Forces {
    /// The first entry. It has a name because the solve also moves its obstacles, and chooses its mode.
    pub contact: Contacts,
    /// The other entries, which keep to the potential's own sparsity pattern.
    loads: Vec<Box<dyn ForceModel>>,
    /// The hand of the state which the solve began with.
    hand: Option<Hand>,
}

impl Forces {
    pub fn new(model: &Arc<Discretization>) -> Self {
        let mut loads = Vec::<Box<dyn ForceModel>>::new();
        if !model.airs.is_empty() {
            loads.push(Box::new(Airflow::new(model)));
        }
        if let Some(lift) = Lift::new(model) {
            loads.push(Box::new(lift));
        }
        if let Some(carried) = CarriedAir::new(model) {
            loads.push(Box::new(carried));
        }
        Self { contact: Contacts::new(model), loads, hand: None }
    }

    pub fn of_contact(model: &Arc<Discretization>) -> Self {
        Self { contact: Contacts::new(model), loads: Vec::new(), hand: None }
    }

    pub fn begin_solve(&mut self, from: &State, time: f64, coefficients: &[Coefficients]) {
        self.hand = Hand::of(from);
        self.entries_mut().for_each(|entry| entry.begin_solve(from, time, coefficients));
    }

    pub fn record(&self, state: &mut State) {
        self.entries().for_each(|entry| entry.record(state));
    }

    /// Gives an iterate of a static step the forces besides contact.
    pub fn record_loads(state: &mut State) {
        let coefficients = vec![Coefficients::default(); state.x.len()];
        for mut load in Self::new(&state.model.0).loads {
            load.begin_solve(state, state.time, &coefficients);
            load.record(state);
        }
    }

    /// Whether there are forces besides contact. Having no potential, those can keep a static solve going round.
    pub fn has_loads(&self) -> bool {
        !self.loads.is_empty()
    }

    /// Minus the work of the forces besides contact over a step, by their linear models.
    pub fn load_change(&self, step: &[f64]) -> f64 {
        self.entries().skip(1).map(|load| load.change(step)).sum()
    }

    /// See [`ForceModel::transpose`].
    pub fn transpose(&mut self) {
        self.loads.iter_mut().for_each(|load| load.transpose());
    }

    /// See [`ForceModel::add_transposed`].
    pub fn add_transposed(&self, weights: &[f64], sums: &mut [f64]) {
        self.loads.iter().for_each(|load| load.add_transposed(weights, sums));
    }

    /// See [`ForceModel::add_wind_slope`].
    pub fn add_wind_slope(&self, weights: &[f64], sums: &mut [f64]) {
        self.loads.iter().for_each(|load| load.add_wind_slope(weights, sums));
    }

    fn entries(&self) -> impl Iterator<Item = &(dyn ForceModel + 'static)> {
        let hand = self.hand.iter().map(|hand| hand as &dyn ForceModel);
        [&self.contact as &dyn ForceModel].into_iter().chain(self.loads.iter().map(Box::as_ref)).chain(hand)
    }

    fn entries_mut(&mut self) -> impl Iterator<Item = &mut (dyn ForceModel + 'static)> {
        let hand = self.hand.iter_mut().map(|hand| hand as &mut dyn ForceModel);
        [&mut self.contact as &mut dyn ForceModel]
            .into_iter()
            .chain(self.loads.iter_mut().map(Box::as_mut))
            .chain(hand)
    }
}

impl Interaction for Forces {
    fn linearize(&mut self, x: &[f64], lagged: bool) -> Result<Option<Arc<Pattern>>, Failure> {
        self.entries_mut().try_fold(None, |pattern, entry| Ok(pattern.or(entry.linearize(x, lagged)?)))
    }

    fn add_to(&self, gradient: &mut [f64], hessian: &mut SymmetricMatrix, loads: &mut [f64]) {
        self.entries().for_each(|entry| entry.add_to(gradient, hessian, loads));
    }

    fn is_nonconservative(&self) -> bool {
        self.entries().any(|entry| entry.is_nonconservative())
    }

    fn has_unfactored_stiffness(&self) -> bool {
        self.entries().any(|entry| entry.has_unfactored_stiffness())
    }

    fn change(&self, step: &[f64]) -> f64 {
        self.entries().map(|entry| entry.change(step)).sum()
    }

    fn add_overshoot(&self, step: &[f64], force: &mut [f64]) {
        self.entries().for_each(|entry| entry.add_overshoot(step, force));
    }

    fn add_nonsymmetric(&self, step: &[f64], force: &mut [f64]) {
        self.entries().for_each(|entry| entry.add_nonsymmetric(step, force));
    }

    fn add_push(&self, force: &mut [f64]) {
        self.entries().for_each(|entry| entry.add_push(force));
    }

    fn value(&mut self, x: &[f64]) -> f64 {
        self.entries_mut().map(|entry| entry.value(x)).sum()
    }

    fn sweep(&mut self, x: &[f64], step: &[f64]) -> f64 {
        self.entries_mut().map(|entry| entry.sweep(x, step)).fold(f64::INFINITY, f64::min)
    }

    fn deflect(&mut self, x: &[f64], step: &mut [f64], free: &[bool]) -> Result<(), f64> {
        self.contact.deflect(x, step, free)
    }

    fn learn(&mut self, step: &[f64]) {
        self.entries_mut().for_each(|entry| entry.learn(step));
    }
}
