//! One pair's forces, and their quadratic model.
//!
//! A barrier's own Hessian is a poor guide: it is zero until the pair is within range, and too stiff
//! once it is too close. Given the force `λ` that the last Newton step predicted, the model instead
//! has the stiffness that leads to the gap where the barrier gives `λ`. The gradient is always exact,
//! and the Hessian becomes so as the prediction comes true.
//!
//! Round an edge or a corner the force turns within a thickness, and between parallel edges it fades within a few degrees. The negative
//! curvature of that is gone after the least step, but the shift that it needs would stop the whole cloth. So until a pair
//! has settled, the model has little of it.

use nalgebra::{SMatrix, SVector};

use super::Contact;
use super::friction::CoulombFriction;
use super::parallel::Skewness;
use super::pressure::Pressure;
use crate::geometry::collision::{Closest, DistanceHessian, Pair, Placement, Points};
use crate::numerics::math::Vec3;

/// Friction is modelled for a pair that is within this many ranges, since the next step may land it.
const FRICTION_RANGES: f64 = 2.0;
/// A pair has settled if its force is within this share of what was predicted.
const SETTLED: f64 = 0.05;
/// Until a pair has settled, its force turns by at most this many radians over the side of its area.
const MOST_TURNING: f64 = 10.0;

/// What a Newton step predicts of a pair.
#[derive(Clone, Copy, Debug)]
pub struct Expected {
    pub force: f64,
    /// The friction over its limit, reversed.
    pub direction: Option<Vec3>,
}

#[derive(Clone, Copy)]
enum Anchor {
    /// Where it rests.
    Rigid(Vec3),
    /// The vertices that it lies between, with their weights.
    Deforming([(usize, f64); 4]),
}

pub struct PairModel {
    pub pair: Pair,
    pub closest: Closest,
    response: DistanceHessian,
    /// How each corner has moved in the step, as seen from the obstacle.
    travel: [Vec3; 4],
    /// The gap over the range.
    pub clearance: f64,
    /// The barrier's energy, without friction's.
    pub energy: f64,
    pub force: f64,
    stiffness: f64,
    /// The gradient of the force as parallel edges fade it.
    fading: SVector<f64, 12>,
    pub friction: Option<CoulombFriction>,
    /// The obstacle, and its material at the contact.
    anchor: Option<(usize, Anchor)>,
    pub gradient: SVector<f64, 12>,
    pub hessian: SMatrix<f64, 12, 12>,
}

impl PairModel {
    /// The barrier's part. With nothing `expected`, the Hessian is exact.
    pub fn new(contact: &Contact, at: &Points, pair: Pair, range_factor: f64, expected: Option<f64>) -> Self {
        let (corners, (closest, gap)) = (contact.world.corners(at, &pair), contact.world.gap(at, &pair));
        let (full, skewness) =
            (contact.pressure(&pair, range_factor), Skewness::new(&contact.world, at, &pair));
        let share = skewness.as_ref().map_or(1.0, Skewness::value);
        let pressure = Pressure { scale: full.scale * share, ..full };
        let aim =
            expected.filter(|_| share > 0.0).map_or(gap.min(full.range), |force| pressure.gap_under(force));
        let (force, stiffness, along) =
            (pressure.force(gap), pressure.secant(gap, aim), closest.spread(closest.normal));

        let is_settled = expected.is_none_or(|expected| (expected - force).abs() <= SETTLED * force);
        let response = closest.response(&corners);
        let mut gradient = along * -force;
        let mut hessian = along * along.transpose() * stiffness;
        // Where the force is too large or yet to come, its turning would only mislead.
        let turning = gap.max(aim);
        if turning < full.range {
            let curvature = response.curvature();
            let kept =
                if is_settled { 1.0 } else { MOST_TURNING / contact.area(&pair).sqrt() / curvature.norm() };
            hessian -= curvature * (kept.min(1.0) * pressure.force(turning));
        }
        let mut fading = SVector::zeros();
        if let Some((slope, curvature)) =
            skewness.filter(|_| gap < full.range).as_ref().map(Skewness::derivatives)
        {
            gradient += slope * full.energy(gap);
            fading = slope * full.force(turning);
            hessian += curvature * full.energy(turning)
                - (slope * along.transpose() + along * slope.transpose()) * full.force(turning);
            if !is_settled {
                let mut eigen = hessian.symmetric_eigen();
                eigen.eigenvalues.apply(|value| *value = value.max(0.0));
                hessian = eigen.recompose();
            }
        }
        let anchor = contact.world.obstacle_of(&pair).map(|obstacle| {
            if at.obstacles[obstacle].pose.is_some() {
                let term = |corner: usize| {
                    let vertex = contact.world.vertex_of_obstacle(pair.points[corner]);
                    vertex.map_or((0, 0.0), |vertex| (vertex, closest.weights[corner].abs()))
                };
                return (obstacle, Anchor::Deforming(std::array::from_fn(term)));
            }
            let on_cloth =
                contact.stencil(&pair).map(|(corner, _)| corners[corner] * closest.weights[corner].abs());
            (obstacle, Anchor::Rigid(at.obstacles[obstacle].rest_of(on_cloth.sum())))
        });
        let (clearance, energy) = (gap / full.range, pressure.energy(gap));
        Self {
            pair,
            closest,
            response,
            travel: [Vec3::zeros(); 4],
            clearance,
            energy,
            force,
            stiffness,
            fading,
            friction: None,
            anchor,
            gradient,
            hessian,
        }
    }

    /// Adds friction, for a step from `start` that began with the elastic slip `held`.
    pub fn with_friction(
        mut self,
        contact: &Contact,
        [start, at]: [&Points; 2],
        held: Vec3,
        expected: Option<Expected>,
    ) -> Self {
        let properties = contact.properties(&self.pair);
        let normal_force = expected.map_or(self.force, |expected| expected.force);
        let limit = properties.friction * normal_force;
        if limit > 0.0 && self.clearance < FRICTION_RANGES {
            let (normal, expected) = (self.closest.normal, expected.and_then(|expected| expected.direction));
            self.travel = self.corner_moves(start, at);
            let mut friction = CoulombFriction {
                coefficient: properties.friction,
                limit,
                elastic_limit: properties.elastic_limit,
                normal,
                slip: Vec3::zeros(),
                expected,
            };
            friction.slip = friction.tangential(held + self.closest.gather(&self.travel));
            self.gradient += self.closest.spread(friction.direction() * limit);
            self.hessian +=
                (self.closest.weights * self.closest.weights.transpose()).kronecker(&friction.stiffness());
            self.friction = Some(friction);
        }
        self
    }

    /// How the obstacle's material at the contact moves, if there is one.
    pub fn carried(&self, [from, to]: [&[Placement]; 2]) -> Vec3 {
        let place = |placement: &Placement, anchor: Anchor| match (anchor, &placement.pose) {
            (Anchor::Rigid(rest), _) => placement.place(rest),
            (Anchor::Deforming(terms), Some(pose)) => {
                terms.iter().map(|&(vertex, weight)| pose.points[vertex] * weight).sum()
            }
            (Anchor::Deforming(_), None) => Vec3::zeros(),
        };
        self.anchor.map_or(Vec3::zeros(), |(obstacle, anchor)| {
            place(&to[obstacle], anchor) - place(&from[obstacle], anchor)
        })
    }

    /// How each corner of cloth moves, as seen from the obstacle's material if there is one.
    pub fn corner_steps(
        &self,
        step: impl Fn(usize) -> Option<Vec3>,
        obstacles: [&[Placement]; 2],
    ) -> [Vec3; 4] {
        let carried = self.carried(obstacles);
        self.pair.points.map(|point| step(point as usize).map_or(Vec3::zeros(), |step| step - carried))
    }

    /// The motion of the first simplex's material at the contact, relative to the second's.
    pub fn motion(&self, from: &Points, to: &Points) -> Vec3 {
        self.closest.gather(&self.corner_moves(from, to))
    }

    pub fn corner_moves(&self, from: &Points, to: &Points) -> [Vec3; 4] {
        self.corner_steps(
            |point| Some(to.cloth.get(point)? - from.cloth[point]),
            [&from.obstacles, &to.obstacles],
        )
    }

    /// What the Hessian leaves out of friction's change over the corners' `steps`: that of the normal
    /// force, of the tangent plane, and of the points in contact.
    pub fn nonsymmetric(&self, steps: &[Vec3; 4]) -> Option<SVector<f64, 12>> {
        let (friction, (weights, turn)) = (self.friction?, self.response.to(steps));

        let limit = friction.coefficient
            * (self.expect(self.closest.gather(steps)).force + self.fading.dot(&flat(steps)));
        let approach = self.closest.gather(&self.travel).dot(&friction.normal);
        let slip = (0..4).map(|corner| self.travel[corner] * weights[corner]).sum::<Vec3>() - turn * approach;
        let swing = friction.jacobian() * slip - friction.normal * turn.dot(&friction.direction());
        let force = friction.direction() * (limit - friction.limit) + swing * friction.limit;
        Some(self.closest.spread(force) + weights.kronecker(&(friction.direction() * friction.limit)))
    }

    /// The second-order part of the gap's change over the corners' `steps`, while the same simplices
    /// stay closest.
    fn excess(&self, steps: &[Vec3; 4]) -> f64 {
        let (weights, turn) = self.response.to(steps);
        if weights.amax() > 1.0 || turn.norm() > 0.5 {
            return 0.0;
        }
        let slide: Vec3 = (0..4).map(|corner| steps[corner] * weights[corner]).sum();
        (turn.dot(&self.closest.gather(steps)) + self.closest.normal.dot(&slide)) / 2.0
    }

    /// The model's change of energy, in which the stiffness acts on the gap's excess too.
    pub fn change(&self, steps: &[Vec3; 4]) -> f64 {
        let (step, excess) = (flat(steps), self.excess(steps));
        let linear = self.closest.normal.dot(&self.closest.gather(steps));
        (self.gradient + self.hessian * step / 2.0).dot(&step)
            + self.stiffness * (linear + excess / 2.0) * excess
    }

    /// The force that the gap's excess raises.
    pub fn overshoot(&self, steps: &[Vec3; 4]) -> SVector<f64, 12> {
        self.closest.spread(self.closest.normal * (self.stiffness * self.excess(steps)))
    }

    /// The model's forces after a relative `motion`.
    pub fn expect(&self, motion: Vec3) -> Expected {
        Expected {
            force: (self.force - self.stiffness * self.closest.normal.dot(&motion)).max(0.0),
            direction: self.friction.map(|friction| friction.direction_after(motion)),
        }
    }
}

pub fn flat(corners: &[Vec3; 4]) -> SVector<f64, 12> {
    SVector::from_fn(|row, _| corners[row / 3][row % 3])
}
