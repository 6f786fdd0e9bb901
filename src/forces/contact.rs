//! The pairs in contact during a solve, and what Newton's method has learnt of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::model::ForceModel;
use super::sparsity::Coupling;
use crate::discretization::{Discretization, Model};
use crate::element::{Expected, PairModel, flat};
use crate::geometry::collision::{Near, Pair, Placement, Points};
use crate::numerics::linear::{Pattern, SymmetricMatrix};
use crate::numerics::math::{Vec3, add_scaled};
use crate::numerics::newton::{Failure, Interaction};
use crate::state::{ActivePair, ContactState, State};

/// A pair out of range is forgotten when it is expected to bear less than this share of its own weight. Keeping
/// more only fills the matrix.
const NEGLIGIBLE: f64 = 1e-3;
/// A static cloth that is this many times the size of the scene from its start has fallen off: nothing is left
/// there to stop it.
const ESCAPE: f64 = 10.0;
/// Fewer pairs take less time than handing them to another thread.
const PAIRS_PER_TASK: usize = 64;

/// Why contact ends a solve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interruption {
    /// A pair with friction has come within range, in [`ContactMode::UntilFriction`].
    FrictionBegins,
    /// In a static solve, a cloth has moved off without bound.
    Escaped,
}

/// How one solve treats contact.
#[derive(Clone, Copy, PartialEq)]
pub enum ContactMode {
    /// With `1/h` for a time step, and zero for a static one.
    Ordinary(f64),
    /// Static, and given up at the first touch with friction.
    UntilFriction,
    /// With no friction, and with every range multiplied by this.
    Frictionless(f64),
}

pub struct Contacts {
    model: Arc<Discretization>,
    mode: ContactMode,
    /// Where the step began, and what held there.
    start: Points,
    previous: Arc<[ActivePair]>,
    /// Where the obstacles are, and where the next step takes them.
    pub obstacles: [Vec<Placement>; 2],
    near: Near,
    /// The last point that was asked about, and its pairs within range with their energies. Each iterate is asked about three times.
    pressed: Option<(Points, Vec<(Pair, f64)>)>,
    /// The model at `at`, in order of its pairs.
    touches: Vec<PairModel>,
    at: Points,
    lagged: bool,
    expected: BTreeMap<Pair, Expected>,
    /// The pairs that trial steps have run into, and the step that was aimed at.
    hits: Vec<Pair>,
    aim: Vec<Vec3>,
    coupling: Coupling,
    /// Why it last ended a minimisation.
    pub interruption: Option<Interruption>,
}

impl Contacts {
    pub fn new(model: &Arc<Discretization>) -> Self {
        Self {
            model: model.clone(),
            mode: ContactMode::Ordinary(0.0),
            start: Points::default(),
            previous: Arc::default(),
            obstacles: Default::default(),
            near: Near::default(),
            pressed: None,
            touches: Vec::new(),
            at: Points::default(),
            lagged: false,
            expected: BTreeMap::new(),
            hits: Vec::new(),
            aim: Vec::new(),
            coupling: Coupling::new(model.space.pattern.clone()),
            interruption: None,
        }
    }

    /// Starts a step, with the forces that `from` ended with.
    pub fn begin(&mut self, from: &State, mode: ContactMode) -> Result<(), Interruption> {
        self.interruption = None;
        (self.mode, self.pressed) = (mode, None);
        self.obstacles = [(); 2].map(|()| from.contact.obstacles.clone());
        self.start = self.points(&from.x);
        self.previous = from.contact.pairs.clone();
        let expectation = |active: &ActivePair| Expected {
            force: active.force,
            direction: Some(active.slip / self.model.contact.properties(&active.pair).elastic_limit),
        };
        self.expected = self.previous.iter().map(|active| (active.pair, expectation(active))).collect();
        self.hits.clear();
        self.aim.clear();
        self.update(&from.x, true).map(drop)
    }

    /// The active pairs and their forces at the last point, after a step from `from`.
    pub fn state_after(&self, from: &ContactState) -> ContactState {
        let pressing = || self.touches.iter().filter(|touch| touch.clearance < 1.0);
        let active = |touch: &PairModel| ActivePair {
            pair: touch.pair,
            force: touch.force,
            slip: match (touch.friction, self.mode) {
                (Some(friction), _) => friction.direction() * friction.elastic_limit,
                (None, ContactMode::Ordinary(_)) => Vec3::zeros(),
                // A solve that leaves friction out leaves its slip as it was.
                (None, _) => self.previous_slip(&touch.pair),
            },
        };
        let mut contact = ContactState {
            obstacles: self.obstacles[0].clone(),
            pairs: pressing().map(active).collect(),
            forces: vec![Vec3::zeros(); self.obstacles[0].len()],
            gradient: self.gradient(),
            energy: 0.0,
            friction_work: from.friction_work,
            obstacle_work: 0.0,
            barrier_work: 0.0,
            clearance: self.clearance(),
        };
        for touch in pressing() {
            let moves = touch.corner_moves(&self.start, &self.at);
            let rubbing = touch.friction.map_or(0.0, |friction| {
                friction.limit * friction.direction().dot(&touch.closest.gather(&moves))
            });
            contact.energy += touch.energy;
            contact.friction_work += rubbing;
            contact.barrier_work += touch.gradient.dot(&flat(&moves)) - rubbing;
            if let Some(obstacle) = self.model.contact.world.obstacle_of(&touch.pair) {
                let corners = self.model.contact.stencil(&touch.pair);
                let force = -corners
                    .map(|(corner, _)| touch.gradient.fixed_rows::<3>(3 * corner).into_owned())
                    .sum::<Vec3>();
                contact.forces[obstacle] += force;
                contact.obstacle_work +=
                    force.dot(&touch.carried([&self.start.obstacles, &self.at.obstacles]));
            }
        }
        contact
    }

    /// What the barriers of a state's own pairs do in its model.
    pub fn barriers_of(state: &State) -> ContactState {
        let mut contacts = Self::new(&state.model.0);
        (contacts.mode, contacts.obstacles[0]) =
            (ContactMode::Frictionless(1.0), state.contact.obstacles.clone());
        (contacts.start, contacts.at) = (contacts.points(&state.x), contacts.points(&state.x));
        contacts.touches = state.contact.pairs.iter().map(|active| contacts.touch(active.pair)).collect();
        contacts.state_after(&state.contact)
    }

    /// Adds the gradient of an obstacle's force on the cloths along an axis, at the last point.
    pub fn add_force_slope(&self, obstacle: usize, axis: usize, sums: &mut [f64]) {
        let world = &self.model.contact.world;
        for touch in self.touches.iter().filter(|touch| world.obstacle_of(&touch.pair) == Some(obstacle)) {
            let along = touch.pair.points.map(|point| Vec3::ith(axis, -f64::from(world.is_cloth(point))));
            self.scatter(touch, (touch.hessian * flat(&along)).as_slice(), sums);
        }
    }

    /// The pairs at the last point, and where everything then was.
    pub fn touches(&self) -> (&[PairModel], &Points) {
        (&self.touches, &self.at)
    }

    /// The least gap over its range at the last point, or one.
    pub fn clearance(&self) -> f64 {
        self.touches.iter().map(|touch| touch.clearance).fold(1.0, f64::min)
    }

    /// Sends the obstacles `to` their next places, with the cloth at `x`. Those that deform yield where they would pinch it.
    /// A move that is not new is the rest of the last.
    pub fn send(&mut self, x: &[f64], to: &[Placement], is_new: bool) {
        if to == self.obstacles[0] {
            self.obstacles[1] = self.obstacles[0].clone();
        } else if to.iter().all(|placement| placement.pose.is_none()) {
            self.obstacles[1] = to.into();
        } else {
            let (world, from) = (&self.model.contact.world, self.points(x));
            let mut clearances = vec![1.0; from.cloth.len()];
            for touch in self.touches.iter().filter(|touch| world.obstacle_of(&touch.pair).is_some()) {
                for point in touch.pair.points.into_iter().filter(|&point| world.is_cloth(point)) {
                    clearances[point as usize] = touch.clearance.min(clearances[point as usize]);
                }
            }
            self.obstacles[1] = world.yielded(&from, to, &clearances, is_new);
        }
    }

    /// Whether an obstacle that is about to move bears on the cloth.
    pub fn is_pushed(&self) -> bool {
        let mut obstacles =
            self.touches.iter().filter_map(|touch| self.model.contact.world.obstacle_of(&touch.pair));
        obstacles.any(|obstacle| self.obstacles[0][obstacle] != self.obstacles[1][obstacle])
    }

    /// The gradient over the unknowns at the last point. It is empty if nothing touches.
    pub fn gradient(&self) -> Vec<f64> {
        let mut gradient = vec![0.0; if self.touches.is_empty() { 0 } else { self.model.start.x.len() }];
        self.touches.iter().for_each(|touch| self.scatter(touch, touch.gradient.as_slice(), &mut gradient));
        gradient
    }

    fn points(&self, x: &[f64]) -> Points {
        self.model.contact.points(&self.model.potential.layout, x, &self.obstacles[0])
    }

    /// Where a step begins and ends.
    fn ends(&self, x: &[f64], step: &[f64]) -> [Points; 2] {
        let (from, steps) = (self.points(x), self.model.contact.vertices(&self.model.potential.layout, step));
        let cloth = from.cloth.iter().zip(steps).map(|(from, step)| from + step).collect();
        [from, Points { cloth, obstacles: self.obstacles[1].clone() }]
    }

    /// Adds values at a touch's corners to a vector over the unknowns.
    fn scatter(&self, touch: &PairModel, values: &[f64], sum: &mut [f64]) {
        self.model.contact.scatter(&self.model.potential.layout, &touch.pair, values, sum);
    }

    fn of_touches<T: Send>(&self, work: impl Fn(&PairModel) -> T + Send + Sync) -> Vec<T> {
        self.touches.par_iter().with_min_len(PAIRS_PER_TASK).map(work).collect()
    }

    fn range_factor(&self) -> f64 {
        if let ContactMode::Frictionless(range_factor) = self.mode { range_factor } else { 1.0 }
    }

    /// Each pair within range, and its barrier's energy.
    fn pressing(&mut self, at: &Points) -> Vec<(Pair, f64)> {
        if let Some((_, pressing)) = self.pressed.as_ref().filter(|pressed| pressed.0 == *at) {
            return pressing.clone();
        }
        let (contact, range_factor) = (&self.model.contact, self.range_factor());
        let pairs = self.near.at(&contact.world, at);
        let pairs = pairs.par_iter().with_min_len(PAIRS_PER_TASK);
        let pressing = pairs.filter_map(|(pair, _)| Some((*pair, contact.energy(at, pair, range_factor)?)));
        self.pressed.insert((at.clone(), pressing.collect())).1.clone()
    }

    /// A first guess at the force on a pair: that of its weight, and of stopping its approach.
    fn guess(&self, pair: &Pair) -> Expected {
        let closest = self.model.contact.world.gap(&self.at, pair).0;
        let motion = closest
            .gather(&pair.points.map(|point| self.aim.get(point as usize).copied().unwrap_or_default()));
        let rate = if let ContactMode::Ordinary(rate) = self.mode { rate } else { 0.0 };
        let braking = rate * rate * (-closest.normal.dot(&motion)).max(0.0);
        Expected { force: self.mass(pair) * (Model::GRAVITY.norm() + braking), direction: None }
    }

    fn previous_slip(&self, pair: &Pair) -> Vec3 {
        let index = self.previous.binary_search_by_key(pair, |active| active.pair);
        index.map_or(Vec3::zeros(), |index| self.previous[index].slip)
    }

    fn mass(&self, pair: &Pair) -> f64 {
        self.model.contact.area(pair) * self.model.contact.properties(pair).density
    }

    fn touch(&self, pair: Pair) -> PairModel {
        let learnt = self.expected.get(&pair).copied();
        let expected = self.lagged.then(|| learnt.unwrap_or_else(|| self.guess(&pair)));
        let touch = PairModel::new(
            &self.model.contact,
            &self.at,
            pair,
            self.range_factor(),
            expected.map(|expected| expected.force),
        );
        if !matches!(self.mode, ContactMode::Ordinary(_)) {
            return touch;
        }
        let held = self.previous_slip(&pair);
        // A guess is good enough for a stiffness, but not for a force.
        let expected =
            expected.map(|guess| learnt.unwrap_or(Expected { force: guess.force.min(touch.force), ..guess }));
        touch.with_friction(&self.model.contact, [&self.start, &self.at], held, expected)
    }

    /// A step at a touch's corners, with the obstacles' own.
    fn corner_steps(&self, touch: &PairModel, step: &[f64]) -> [Vec3; 4] {
        let of_point = |point: usize| {
            Some(self.model.potential.layout.point(step, *self.model.contact.nodes.get(point)?))
        };
        touch.corner_steps(of_point, [&self.obstacles[0], &self.obstacles[1]])
    }

    /// Finds the pairs at `x`, and makes their models.
    fn update(&mut self, x: &[f64], lagged: bool) -> Result<Option<Arc<Pattern>>, Interruption> {
        if self.model.contact.world.is_empty() {
            return Ok(None);
        }
        let at = self.points(x);
        let mut pairs: Vec<_> = self.pressing(&at).into_iter().map(|pressing| pressing.0).collect();
        (self.at, self.lagged) = (at, lagged);
        self.check_for_escape()?;
        if self.mode == ContactMode::UntilFriction
            && pairs.iter().any(|pair| self.model.contact.properties(pair).friction > 0.0)
        {
            return Err(Interruption::FrictionBegins);
        }
        if lagged {
            let matters = |pair: &Pair, expected: &Expected| {
                expected.force > NEGLIGIBLE * self.mass(pair) * Model::GRAVITY.norm()
            };
            pairs.extend(
                self.expected.iter().filter(|(pair, expected)| matters(pair, expected)).map(|entry| *entry.0),
            );
            pairs.append(&mut self.hits);
            pairs.sort_unstable();
            pairs.dedup();
            pairs.retain(|pair| !self.model.contact.is_redundant(&self.at, pair, self.range_factor()));
        }
        self.hits.clear();
        self.touches = pairs.par_iter().with_min_len(PAIRS_PER_TASK).map(|&pair| self.touch(pair)).collect();
        let blocks = |pair| self.model.contact.blocks(&self.model.potential.layout, pair);
        Ok(Some(self.coupling.cover(
            pairs.iter().flat_map(blocks),
            self.near.pairs(&self.model.contact.world, &self.at).flat_map(blocks),
        )))
    }

    fn check_for_escape(&self) -> Result<(), Interruption> {
        let is_static = matches!(self.mode, ContactMode::Ordinary(0.0) | ContactMode::UntilFriction);
        let start = self
            .model
            .contact
            .nodes
            .iter()
            .map(|&node| self.model.potential.layout.point(&self.model.start.x, node));
        let mut moves = start.zip(&self.at.cloth).map(|(start, at)| (at - start).norm());
        let could_fall = self.model.contact.properties.len() > 1;
        if is_static && could_fall && moves.any(|moved| moved > ESCAPE * self.model.reach) {
            Err(Interruption::Escaped)
        } else {
            Ok(())
        }
    }
}

impl ForceModel for Contacts {
    fn record(&self, state: &mut State) {
        state.contact = self.state_after(&state.contact);
    }
}

impl Interaction for Contacts {
    fn linearize(&mut self, x: &[f64], lagged: bool) -> Result<Option<Arc<Pattern>>, Failure> {
        let updated = self.update(x, lagged);
        self.interruption = updated.as_ref().err().copied();
        updated.map_err(|_| Failure::Interrupted)
    }

    fn add_to(&self, gradient: &mut [f64], hessian: &mut SymmetricMatrix, loads: &mut [f64]) {
        for touch in &self.touches {
            self.model.potential.layout.add_blocks(
                self.model.contact.stencil(&touch.pair),
                touch.hessian.as_slice(),
                12,
                hessian,
            );
        }
        for ((gradient, load), force) in gradient.iter_mut().zip(loads).zip(self.gradient()) {
            *gradient += force;
            *load += force.abs();
        }
    }

    fn is_nonconservative(&self) -> bool {
        self.touches.iter().any(|touch| touch.friction.is_some())
    }

    fn change(&self, step: &[f64]) -> f64 {
        self.of_touches(|touch| touch.change(&self.corner_steps(touch, step))).iter().sum()
    }

    fn add_overshoot(&self, step: &[f64], force: &mut [f64]) {
        let overshoots = self.of_touches(|touch| touch.overshoot(&self.corner_steps(touch, step)));
        for (touch, overshoot) in self.touches.iter().zip(overshoots) {
            self.scatter(touch, overshoot.as_slice(), force);
        }
    }

    fn add_nonsymmetric(&self, step: &[f64], force: &mut [f64]) {
        let forces = self.of_touches(|touch| touch.nonsymmetric(&self.corner_steps(touch, step)));
        for (touch, nonsymmetric) in self.touches.iter().zip(forces) {
            if let Some(nonsymmetric) = nonsymmetric {
                self.scatter(touch, nonsymmetric.as_slice(), force);
            }
        }
    }

    fn add_push(&self, force: &mut [f64]) {
        let still = vec![0.0; force.len()];
        for touch in &self.touches {
            let push = touch.hessian * flat(&self.corner_steps(touch, &still));
            self.scatter(touch, push.as_slice(), force);
        }
    }

    fn value(&mut self, x: &[f64]) -> f64 {
        if self.model.contact.world.is_empty() {
            return 0.0;
        }
        let at = self.model.contact.points(&self.model.potential.layout, x, &self.obstacles[1]);
        let pressing = self.pressing(&at);
        if at != self.at {
            self.hits.extend(pressing.iter().map(|pressing| pressing.0));
        }
        let friction =
            self.touches.iter().filter_map(|touch| Some(touch.friction?.energy(touch.motion(&self.at, &at))));
        pressing.iter().map(|pressing| pressing.1).chain(friction).sum()
    }

    fn sweep(&mut self, x: &[f64], step: &[f64]) -> f64 {
        if self.model.contact.world.is_empty() {
            return f64::INFINITY;
        }
        let ([from, to], world) = (self.ends(x, step), &self.model.contact.world);
        let sweep = match self.near.along(world, [&from, &to]) {
            Some(pairs) => world.sweep_among(&pairs, &from, &to),
            None => world.sweep(&from, &to),
        };
        self.hits.extend(sweep.hits());
        sweep.safe_fraction()
    }

    fn deflect(&mut self, x: &[f64], step: &mut [f64], free: &[bool]) -> Result<(), f64> {
        let ([from, mut to], contact, layout) =
            (self.ends(x, step), &self.model.contact, &self.model.potential.layout);
        let free = contact.vertices(layout, &Vec::from_iter(free.iter().map(|&free| f64::from(free))));
        let aimed = to.cloth.clone();
        contact.world.deflect(&mut self.near, &from, &mut to, &free)?;
        for ((&node, aimed), at) in contact.nodes.iter().zip(aimed).zip(to.cloth) {
            add_scaled(&mut step[layout.unknowns(node)], 1.0, (at - aimed).as_slice());
        }
        Ok(())
    }

    fn learn(&mut self, step: &[f64]) {
        let expect = |touch: &PairModel| {
            (touch.pair, touch.expect(touch.closest.gather(&self.corner_steps(touch, step))))
        };
        self.expected = self.of_touches(expect).into_iter().collect();
        self.aim = self.model.contact.vertices(&self.model.potential.layout, step);
    }
}
