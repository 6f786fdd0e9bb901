//! The whole potential energy, as named terms.

use std::sync::Arc;

use rayon::prelude::*;

use super::assembly::{Batch, Share};
use super::element::{Configuration, Element};
use super::{Layout, Nodes};
use crate::linear::{Columns, Graph, Pattern, SymmetricMatrix};

/// A thread with fewer unknowns than this costs more than it saves.
const UNKNOWNS_PER_THREAD: usize = 400;

/// A named sum of elements, and one column of the energy report.
struct Term {
    name: &'static str,
    /// Whether its forces come from outside the cloth.
    is_load: bool,
    batches: Vec<Box<dyn Batch>>,
}

/// Gathers terms while a model is built.
#[derive(Default)]
pub struct Terms(Vec<Term>);

impl Terms {
    pub fn add<E: Element + 'static>(&mut self, name: &'static str, elements: Vec<E>) {
        self.insert(name, false, elements.into());
    }

    /// Adds elements that the caller goes on using.
    pub fn add_shared<E: Element + 'static>(&mut self, name: &'static str, elements: Arc<[E]>) {
        self.insert(name, false, elements);
    }

    pub fn add_load<E: Element + 'static>(&mut self, name: &'static str, elements: Vec<E>) {
        self.insert(name, true, elements.into());
    }

    fn insert<E: Element + 'static>(&mut self, name: &'static str, is_load: bool, elements: Arc<[E]>) {
        let index = self.0.iter().position(|term| term.name == name).unwrap_or_else(|| {
            self.0.push(Term { name, is_load, batches: Vec::new() });
            self.0.len() - 1
        });
        if !elements.is_empty() {
            self.0[index].batches.push(Box::new(elements));
        }
    }
}

pub struct Potential {
    terms: Vec<Term>,
    pub layout: Layout,
    pub pattern: Arc<Pattern>,
}

impl Potential {
    /// Numbers the unknowns and builds the Hessian's pattern.
    pub fn new(nodes: &Nodes, Terms(terms): Terms) -> Self {
        let mut graph = Graph::new(nodes.count());
        terms.iter().flat_map(|term| &term.batches).for_each(|batch| batch.couple(&mut graph));
        let order = graph.banded_order();
        let pattern = Pattern::new(&graph, &order, |node| nodes.width(node));
        Self { terms, layout: Layout::new(&pattern, &order), pattern: Arc::new(pattern) }
    }

    pub fn at<'a>(&'a self, x: &'a [f64], time: f64, load_factor: f64) -> Configuration<'a> {
        Configuration { layout: &self.layout, x, lag: None, time, load_factor, imperfect: false, sets: &[] }
    }

    /// Each term's name and energy.
    pub fn energies(&self, at: &Configuration<'_>) -> Vec<(&'static str, f64)> {
        self.terms
            .iter()
            .map(|term| (term.name, term.batches.iter().fold(0.0, |sum, batch| sum + batch.energy(at))))
            .collect()
    }

    pub fn safe_fraction(&self, at: &Configuration<'_>, step: &[f64]) -> f64 {
        self.batches(|_| true).map(|batch| batch.safe_fraction(at, step)).fold(f64::INFINITY, f64::min)
    }

    pub fn linearize(&self, at: &Configuration<'_>, gradient: &mut [f64], hessian: &mut SymmetricMatrix) {
        self.assemble(at, None, |_| true, gradient, Some(hessian));
    }

    #[cfg(feature = "internals")]
    pub fn evaluate(&self, at: &Configuration<'_>) {
        self.batches(|_| true).for_each(|batch| batch.evaluate(at));
    }

    pub fn overshoot(&self, at: &Configuration<'_>, step: &[f64], gradient: &mut [f64]) {
        self.assemble(at, Some(step), |term| !term.is_load, gradient, None);
    }

    pub fn gradient(&self, at: &Configuration<'_>) -> Vec<f64> {
        let mut gradient = vec![0.0; at.x.len()];
        self.assemble(at, None, |_| true, &mut gradient, None);
        gradient
    }

    /// The gradient of the loads' potential: minus their force on each unknown.
    pub fn load_gradient(&self, at: &Configuration<'_>) -> Vec<f64> {
        let mut gradient = vec![0.0; at.x.len()];
        self.assemble(at, None, |term| term.is_load, &mut gradient, None);
        gradient
    }

    fn batches(&self, wanted: fn(&Term) -> bool) -> impl Iterator<Item = &dyn Batch> {
        self.terms.iter().filter(move |term| wanted(term)).flat_map(|term| &term.batches).map(Box::as_ref)
    }

    fn assemble(
        &self,
        at: &Configuration<'_>,
        step: Option<&[f64]>,
        wanted: fn(&Term) -> bool,
        mut gradient: &mut [f64],
        hessian: Option<&mut SymmetricMatrix>,
    ) {
        let runs = self
            .pattern
            .split(rayon::current_num_threads().min(gradient.len().div_ceil(UNKNOWNS_PER_THREAD)));
        let mut columns = hessian.map(|hessian| hessian.split_mut(&runs)).unwrap_or_default().into_iter();
        let mut shares = Vec::new();
        for unknowns in runs.iter().map(|run| self.pattern.span(run)) {
            let (owned, rest) = gradient.split_at_mut(unknowns.len());
            gradient = rest;
            shares.push(Share { unknowns, gradient: owned, columns: columns.next() });
        }
        shares.par_iter_mut().for_each(|share| {
            share.gradient.fill(0.0);
            share.columns.iter_mut().for_each(Columns::clear);
            self.batches(wanted).for_each(|batch| batch.add_to(share, at, step));
        });
    }
}
