//! The pairs in contact during a solve, and what Newton's method has learnt of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::coupling::Coupling;
use crate::collision::{Near, Pair, Placement, Points};
use crate::energy::{Expected, Touch, flat};
use crate::linear::{Pattern, SymmetricMatrix};
use crate::math::Vec3;
use crate::model::{Assembled, Bearing, Hold, Model, State};
use crate::newton::{Failure, Obstruction};

/// A pair out of range is forgotten when it is expected to bear less than this share of its own weight.
const NEGLIGIBLE: f64 = 1e-3;
/// A static cloth that is this many times the size of the scene from its start has fallen off.
const ESCAPE: f64 = 10.0;
const PAIRS_PER_TASK: usize = 256;

/// How one solve treats contact.
#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// With `1/h` for a time step, and zero for a static one.
    Ordinary(f64),
    /// Static, and given up at the first touch with friction.
    UntilFriction,
    /// With no friction, and with every range multiplied by this.
    Swollen(f64),
}

pub struct Contacts {
    model: Arc<Assembled>,
    manner: Manner,
    /// Where the step began, and what held there.
    start: Points,
    holds: Arc<[Hold]>,
    /// Where the obstacles are, and where the next step takes them.
    pub obstacles: [Vec<Placement>; 2],
    near: Near,
    /// The model at `at`, in order of its pairs.
    touches: Vec<Touch>,
    at: Points,
    lagged: bool,
    expected: BTreeMap<Pair, Expected>,
    /// The pairs that trial steps have run into, and the step that was aimed at.
    hits: Vec<Pair>,
    aim: Vec<Vec3>,
    coupling: Coupling,
}

impl Contacts {
    pub fn new(model: &Arc<Assembled>) -> Self {
        Self {
            model: model.clone(),
            manner: Manner::Ordinary(0.0),
            start: Points::default(),
            holds: Arc::default(),
            obstacles: Default::default(),
            near: Near::default(),
            touches: Vec::new(),
            at: Points::default(),
            lagged: false,
            expected: BTreeMap::new(),
            hits: Vec::new(),
            aim: Vec::new(),
            coupling: Coupling::new(model.space.pattern.clone()),
        }
    }

    /// Starts a step, with the forces that `from` ended with.
    pub fn begin(&mut self, from: &State, manner: Manner) -> Result<(), Failure> {
        self.manner = manner;
        self.obstacles = [(); 2].map(|()| from.bearing.obstacles.clone());
        self.start = self.points(&from.x);
        self.holds = from.bearing.holds.clone();
        let expectation = |hold: &Hold| Expected {
            force: hold.force,
            direction: Some(hold.slip / self.model.contact.finish(&hold.pair).give),
        };
        self.expected = self.holds.iter().map(|hold| (hold.pair, expectation(hold))).collect();
        self.hits.clear();
        self.aim.clear();
        self.linearize(&from.x, true).map(|_| ())
    }

    /// What bears on what at the last point, after a step from `from`.
    pub fn bearing(&self, from: &Bearing) -> Bearing {
        let pressing = || self.touches.iter().filter(|touch| touch.clearance < 1.0);
        let hold = |touch: &Touch| Hold {
            pair: touch.pair,
            force: touch.force,
            slip: touch.grip.map_or(Vec3::zeros(), |grip| grip.direction() * grip.give),
        };
        let mut bearing = Bearing {
            obstacles: self.obstacles[0].clone(),
            holds: pressing().map(hold).collect(),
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
            let rubbing = touch
                .grip
                .map_or(0.0, |grip| grip.limit * grip.direction().dot(&touch.closest.gather(&moves)));
            bearing.energy += touch.energy;
            bearing.friction_work += rubbing;
            bearing.barrier_work += touch.gradient.dot(&flat(&moves)) - rubbing;
            if let Some(obstacle) = self.model.contact.world.obstacle_of(&touch.pair) {
                let corners = self.model.contact.stencil(&touch.pair);
                let force = -corners
                    .map(|(corner, _)| touch.gradient.fixed_rows::<3>(3 * corner).into_owned())
                    .sum::<Vec3>();
                bearing.forces[obstacle] += force;
                bearing.obstacle_work +=
                    force.dot(&touch.carried([&self.start.obstacles, &self.at.obstacles]));
            }
        }
        bearing
    }

    /// The pairs at the last point, and where everything then was.
    pub fn touches(&self) -> (&[Touch], &Points) {
        (&self.touches, &self.at)
    }

    /// The least gap over its range at the last point, or one.
    pub fn clearance(&self) -> f64 {
        self.touches.iter().map(|touch| touch.clearance).fold(1.0, f64::min)
    }

    /// Whether an obstacle that is about to move bears on the cloth.
    pub fn is_pushed(&self) -> bool {
        let mut obstacles =
            self.touches.iter().filter_map(|touch| self.model.contact.world.obstacle_of(&touch.pair));
        obstacles.any(|obstacle| self.obstacles[0][obstacle] != self.obstacles[1][obstacle])
    }

    /// At the last point. It is empty if nothing touches.
    pub fn gradient(&self) -> Vec<f64> {
        let mut gradient = vec![0.0; if self.touches.is_empty() { 0 } else { self.model.start.len() }];
        self.touches.iter().for_each(|touch| self.scatter(touch, touch.gradient.as_slice(), &mut gradient));
        gradient
    }

    fn points(&self, x: &[f64]) -> Points {
        self.model.contact.points(&self.model.potential.layout, x, &self.obstacles[0])
    }

    /// Adds values at a touch's corners to a vector over the unknowns.
    fn scatter(&self, touch: &Touch, values: &[f64], sum: &mut [f64]) {
        self.model.contact.scatter(&self.model.potential.layout, &touch.pair, values, sum);
    }

    fn swell(&self) -> f64 {
        if let Manner::Swollen(swell) = self.manner { swell } else { 1.0 }
    }

    /// Each pair within range, and its barrier's energy.
    fn pressing(&mut self, at: &Points) -> Vec<(Pair, f64)> {
        let (contact, swell) = (&self.model.contact, self.swell());
        let pairs = self.near.within_range(&contact.world, [at; 2]).unwrap_or_else(|| {
            self.near = Near::new(&contact.world, at.clone(), contact.world.near(at));
            self.near.pairs().copied().collect()
        });
        let pairs = pairs.par_iter().with_min_len(PAIRS_PER_TASK);
        pairs.filter_map(|pair| Some((*pair, contact.energy(at, pair, swell)?))).collect()
    }

    /// A first guess at the force on a pair: that of its weight, and of stopping its approach.
    fn guess(&self, pair: &Pair) -> Expected {
        let closest = self.model.contact.world.gap(&self.at, pair).0;
        let motion = closest
            .gather(&pair.points.map(|point| self.aim.get(point as usize).copied().unwrap_or_default()));
        let rate = if let Manner::Ordinary(rate) = self.manner { rate } else { 0.0 };
        let braking = rate * rate * (-closest.normal.dot(&motion)).max(0.0);
        Expected { force: self.mass(pair) * (Model::GRAVITY.norm() + braking), direction: None }
    }

    fn mass(&self, pair: &Pair) -> f64 {
        self.model.contact.area(pair) * self.model.contact.finish(pair).density
    }

    fn touch(&self, pair: Pair) -> Touch {
        let learnt = self.expected.get(&pair).copied();
        let expected = self.lagged.then(|| learnt.unwrap_or_else(|| self.guess(&pair)));
        let touch = Touch::new(
            &self.model.contact,
            &self.at,
            pair,
            self.swell(),
            expected.map(|expected| expected.force),
        );
        if !matches!(self.manner, Manner::Ordinary(_)) {
            return touch;
        }
        let held = self
            .holds
            .binary_search_by_key(&pair, |hold| hold.pair)
            .map_or(Vec3::zeros(), |index| self.holds[index].slip);
        // A guess is good enough for a stiffness, but not for a force.
        let expected =
            expected.map(|guess| learnt.unwrap_or(Expected { force: guess.force.min(touch.force), ..guess }));
        touch.with_friction(&self.model.contact, [&self.start, &self.at], held, expected)
    }

    /// A step at a touch's corners, with the obstacles' own.
    fn corner_steps(&self, touch: &Touch, step: &[f64]) -> [Vec3; 4] {
        let of_point = |point: usize| {
            Some(self.model.potential.layout.point(step, *self.model.contact.nodes.get(point)?))
        };
        touch.corner_steps(of_point, [&self.obstacles[0], &self.obstacles[1]])
    }

    fn check_for_escape(&self) -> Result<(), Failure> {
        let is_static = matches!(self.manner, Manner::Ordinary(0.0) | Manner::UntilFriction);
        let start = self
            .model
            .contact
            .nodes
            .iter()
            .map(|&node| self.model.potential.layout.point(&self.model.start, node));
        let mut moves = start.zip(&self.at.cloth).map(|(start, at)| (at - start).norm());
        let could_fall = self.model.contact.finishes.len() > 1;
        if is_static && could_fall && moves.any(|moved| moved > ESCAPE * self.model.reach) {
            Err(Failure::Escaped)
        } else {
            Ok(())
        }
    }
}

impl Obstruction for Contacts {
    fn linearize(&mut self, x: &[f64], lagged: bool) -> Result<Option<Arc<Pattern>>, Failure> {
        if self.model.contact.world.is_empty() {
            return Ok(None);
        }
        let at = self.points(x);
        let mut pairs: Vec<_> = self.pressing(&at).into_iter().map(|pressing| pressing.0).collect();
        (self.at, self.lagged) = (at, lagged);
        self.check_for_escape()?;
        if self.manner == Manner::UntilFriction
            && pairs.iter().any(|pair| self.model.contact.finish(pair).friction > 0.0)
        {
            return Err(Failure::Friction);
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
            pairs.retain(|pair| !self.model.contact.is_redundant(&self.at, pair, self.swell()));
        }
        self.hits.clear();
        self.touches = pairs.par_iter().with_min_len(PAIRS_PER_TASK).map(|&pair| self.touch(pair)).collect();
        let blocks = |pair| self.model.contact.blocks(&self.model.potential.layout, pair);
        Ok(Some(self.coupling.cover(pairs.iter().flat_map(blocks), self.near.pairs().flat_map(blocks))))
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

    fn has_feedback(&self) -> bool {
        self.touches.iter().any(|touch| touch.grip.is_some())
    }

    fn change(&self, step: &[f64]) -> f64 {
        self.touches.iter().map(|touch| touch.change(&self.corner_steps(touch, step))).sum()
    }

    fn add_overshoot(&self, step: &[f64], force: &mut [f64]) {
        for touch in &self.touches {
            let overshoot = touch.overshoot(&self.corner_steps(touch, step));
            self.scatter(touch, overshoot.as_slice(), force);
        }
    }

    fn add_feedback(&self, step: &[f64], force: &mut [f64]) {
        for touch in &self.touches {
            if let Some(feedback) = touch.feedback(&self.corner_steps(touch, step)) {
                self.scatter(touch, feedback.as_slice(), force);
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
            self.touches.iter().filter_map(|touch| Some(touch.grip?.energy(touch.motion(&self.at, &at))));
        pressing.iter().map(|pressing| pressing.1).chain(friction).sum()
    }

    fn sweep(&mut self, x: &[f64], step: &[f64]) -> f64 {
        if self.model.contact.world.is_empty() {
            return f64::INFINITY;
        }
        let from = self.points(x);
        let cloth = from
            .cloth
            .iter()
            .zip(self.model.contact.vertices(&self.model.potential.layout, step))
            .map(|(from, step)| from + step);
        let to = Points { cloth: cloth.collect(), obstacles: self.obstacles[1].clone() };
        let world = &self.model.contact.world;
        let known = self.near.within_range(world, [&from, &to]);
        let sweep = known
            .as_ref()
            .map_or_else(|| world.sweep(&from, &to), |pairs| world.sweep_among(pairs, &from, &to));
        let safe_fraction = sweep.safe_fraction();
        self.hits.extend(sweep.hits());
        if safe_fraction > 1.0 && known.is_none() {
            self.near = Near::new(world, to, sweep.near);
        }
        safe_fraction
    }

    fn learn(&mut self, step: &[f64]) {
        let expect =
            |touch: &Touch| (touch.pair, touch.expect(touch.closest.gather(&self.corner_steps(touch, step))));
        self.expected = self.touches.iter().map(expect).collect();
        self.aim = self.model.contact.vertices(&self.model.potential.layout, step);
    }
}
