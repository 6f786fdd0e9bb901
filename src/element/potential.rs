//! The whole potential energy, as named terms.

use std::sync::Arc;

use super::assembly::{Batch, Elements};
use super::damper::{Damper, Elastic};
use super::dof_map::Share;
use super::interface::{Configuration, Element};
use super::layout::{Layout, Nodes};
use crate::numerics::linear::{Columns, Graph, Pattern, SymmetricMatrix};
use crate::numerics::threads;

/// A thread with fewer unknowns than this costs more than it saves.
const UNKNOWNS_PER_THREAD: usize = 500;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Stored,
    Limit,
    /// Its forces come from outside the cloth.
    Load,
    /// Its energy only gives a time step's forces, and is not stored.
    Damping,
}

/// A named sum of elements. Each but the damping is one column of the energy report.
struct Term<B: ?Sized = dyn Batch> {
    name: &'static str,
    kind: Kind,
    batches: Vec<Box<B>>,
}

impl Term {
    fn batches(&self, at: &Configuration<'_>) -> impl Iterator<Item = &dyn Batch> {
        let acts = match self.kind {
            Kind::Stored | Kind::Load => true,
            Kind::Limit => at.limited,
            Kind::Damping => at.past_steps.is_some(),
        };
        self.batches.iter().filter(move |_| acts).map(Box::as_ref)
    }

    fn energy(&self, at: &Configuration<'_>) -> f64 {
        self.batches(at).fold(0.0, |sum, batch| sum + batch.energy(at))
    }
}

/// Gathers terms while a model is built.
#[derive(Default)]
pub struct Terms(Vec<Term<dyn Elements>>);

impl Terms {
    pub fn add<E: Element + 'static>(&mut self, name: &'static str, elements: Vec<E>) {
        self.insert(name, Kind::Stored, elements.into());
    }

    pub fn add_shared<E: Element + 'static>(&mut self, name: &'static str, elements: &Arc<[E]>) {
        self.insert(name, Kind::Stored, elements.clone());
    }

    /// Adds elements, and beside each a damper with the relaxation time `damping`.
    pub fn add_elastic<E: Element<Pack: Elastic> + 'static>(
        &mut self,
        name: &'static str,
        elements: &Arc<[E]>,
        damping: f64,
    ) {
        self.insert(name, Kind::Stored, elements.clone());
        self.add_dampers(Damper::beside(elements, damping));
    }

    pub fn add_dampers<E: Element + 'static>(&mut self, elements: Vec<E>) {
        self.insert("damping", Kind::Damping, elements.into());
    }

    pub fn add_limit<E: Element + 'static>(&mut self, elements: Vec<E>) {
        self.insert("limit", Kind::Limit, elements.into());
    }

    pub fn add_load<E: Element + 'static>(&mut self, name: &'static str, elements: Vec<E>) {
        self.insert(name, Kind::Load, elements.into());
    }

    fn insert<E: Element + 'static>(&mut self, name: &'static str, kind: Kind, elements: Arc<[E]>) {
        let index = self.0.iter().position(|term| term.name == name).unwrap_or_else(|| {
            self.0.push(Term { name, kind, batches: Vec::new() });
            self.0.len() - 1
        });
        if !elements.is_empty() {
            self.0[index].batches.push(Box::new(elements));
        }
    }
}

fn packed(terms: Vec<Term<dyn Elements>>, layout: &Layout, pattern: Option<&Pattern>) -> Vec<Term> {
    let pack = |Term { name, kind, batches }: Term<dyn Elements>| Term {
        name,
        kind,
        batches: batches.into_iter().map(|batch| batch.pack(layout, pattern)).collect(),
    };
    terms.into_iter().map(pack).collect()
}

/// Chooses terms.
type Wanted<'a> = &'a (dyn Fn(&Term) -> bool + Sync);

pub struct Potential {
    terms: Vec<Term>,
    pub layout: Layout,
    pub pattern: Arc<Pattern>,
}

impl Potential {
    /// Numbers the unknowns and builds the Hessian's pattern, with room for the stencils of `loads` that are no term.
    pub fn new<'a>(nodes: &Nodes, Terms(terms): Terms, loads: impl IntoIterator<Item = &'a [usize]>) -> Self {
        let mut graph = Graph::new(nodes.count());
        loads.into_iter().for_each(|stencil| graph.couple(stencil));
        terms.iter().flat_map(|term| &term.batches).for_each(|batch| batch.couple(&mut graph));
        let order = graph.banded_order();
        let pattern = Pattern::new(&graph, &order, |node| nodes.width(node));
        let layout = Layout::new(&pattern, &order);
        Self { terms: packed(terms, &layout, Some(&pattern)), layout, pattern: Arc::new(pattern) }
    }

    /// Other terms on the same nodes. It gives energies and gradients, but no Hessian.
    pub fn with_terms(&self, Terms(terms): Terms) -> Self {
        Self {
            terms: packed(terms, &self.layout, None),
            layout: self.layout.clone(),
            pattern: self.pattern.clone(),
        }
    }

    pub fn at<'a>(&'a self, x: &'a [f64], time: f64, load_factor: f64) -> Configuration<'a> {
        Configuration {
            layout: &self.layout,
            x,
            lag: None,
            time,
            load_factor,
            penalized: true,
            imperfect: false,
            history: &[],
            past_steps: None,
            limited: true,
            limit_floor: 0.0,
            smoothing: 1.0,
        }
    }

    /// Each term's name and energy.
    pub fn energies(&self, at: &Configuration<'_>) -> Vec<(&'static str, f64)> {
        let stored = self.terms.iter().filter(|term| term.kind != Kind::Damping);
        stored.map(|term| (term.name, term.energy(at))).collect()
    }

    /// The place of a term among those [energies](Self::energies).
    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.terms.iter().filter(|term| term.kind != Kind::Damping).position(|term| term.name == name)
    }

    pub fn load_energy(&self, at: &Configuration<'_>) -> f64 {
        self.energy_of(at, Kind::Load)
    }

    /// The energy of the limit on extension, if any fabric has one.
    pub fn limit_energy(&self, at: &Configuration<'_>) -> Option<f64> {
        let limit = self.terms.iter().find(|term| term.kind == Kind::Limit && !term.batches.is_empty());
        limit.map(|term| term.energy(at))
    }

    /// The energy whose gradient is the dampers'.
    pub fn dissipation(&self, at: &Configuration<'_>) -> f64 {
        self.energy_of(at, Kind::Damping)
    }

    pub fn has_dampers(&self) -> bool {
        self.terms.iter().any(|term| term.kind == Kind::Damping && !term.batches.is_empty())
    }

    pub fn safe_fraction(&self, at: &Configuration<'_>, step: &[f64]) -> f64 {
        self.batches(at, &|_| true).map(|batch| batch.safe_fraction(at, step)).fold(f64::INFINITY, f64::min)
    }

    pub fn linearize(&self, at: &Configuration<'_>, gradient: &mut [f64], hessian: &mut SymmetricMatrix) {
        self.assemble(at, None, &|_| true, gradient, Some(hessian));
    }

    pub fn overshoot(&self, at: &Configuration<'_>, step: &[f64], gradient: &mut [f64]) {
        self.assemble(at, Some(step), &|term| term.kind != Kind::Load, gradient, None);
    }

    pub fn gradient(&self, at: &Configuration<'_>) -> Vec<f64> {
        self.gradient_of(at, &|_| true)
    }

    /// The gradient of one term, which is zero if there is none of that `name`.
    pub fn term_gradient(&self, at: &Configuration<'_>, name: &str) -> Vec<f64> {
        self.gradient_of(at, &|term| term.name == name)
    }

    /// Minus the dampers' force on each unknown.
    pub fn damper_gradient(&self, at: &Configuration<'_>) -> Vec<f64> {
        self.gradient_of(at, &|term| term.kind == Kind::Damping)
    }

    /// The gradient of the loads' potential: minus their force on each unknown.
    pub fn load_gradient(&self, at: &Configuration<'_>) -> Vec<f64> {
        self.gradient_of(at, &|term| term.kind == Kind::Load)
    }

    fn energy_of(&self, at: &Configuration<'_>, kind: Kind) -> f64 {
        self.terms.iter().filter(|term| term.kind == kind).map(|term| term.energy(at)).sum()
    }

    fn gradient_of(&self, at: &Configuration<'_>, wanted: Wanted<'_>) -> Vec<f64> {
        let mut gradient = vec![0.0; at.x.len()];
        self.assemble(at, None, wanted, &mut gradient, None);
        gradient
    }

    fn batches<'a>(
        &'a self,
        at: &'a Configuration<'_>,
        wanted: Wanted<'a>,
    ) -> impl Iterator<Item = &'a dyn Batch> {
        self.terms.iter().filter(move |term| wanted(term)).flat_map(|term| term.batches(at))
    }

    fn assemble(
        &self,
        at: &Configuration<'_>,
        step: Option<&[f64]>,
        wanted: Wanted<'_>,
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
        threads::map(&mut shares, |share| {
            share.gradient.fill(0.0);
            share.columns.iter_mut().for_each(Columns::clear);
            self.batches(at, wanted).for_each(|batch| batch.add_to(share, at, step));
        });
    }
}
