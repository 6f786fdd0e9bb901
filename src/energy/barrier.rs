//! Elements that are idle until a triangle's strain nears a bound.

use nalgebra::Matrix3;

use super::element::{Configuration, Element, Local};
use super::{Gauge, Node};
use crate::math::Vec3;

/// An energy, and its first and second derivatives by `(p, q, s)`.
pub struct Response {
    pub energy: f64,
    pub stress: Vec3,
    pub stiffness: Matrix3<f64>,
}

pub trait Bound: Send + Sync {
    /// Nothing while the bound is out of range.
    fn respond(&self, strain: Vec3) -> Option<Response>;

    /// The least `t > 0` at which `strain + t rate + t² excess` reaches the bound; any value above one if that is.
    fn reached_at(&self, strain: Vec3, rate: Vec3, excess: Vec3) -> f64;
}

pub struct Barrier<B> {
    pub gauge: Gauge,
    pub bound: B,
}

impl<B: Bound> Barrier<B> {
    fn respond(&self, at: &Configuration<'_>) -> Option<Response> {
        self.bound.respond(self.gauge.strain(at, at.x))
    }
}

impl<B: Bound> Element for Barrier<B> {
    fn nodes(&self) -> &[Node] {
        self.gauge.nodes()
    }

    fn energy(&self, at: &Configuration<'_>) -> f64 {
        self.respond(at).map_or(0.0, |response| response.energy)
    }

    fn derive(&self, at: &Configuration<'_>, local: &mut Local) {
        if let Some(Response { stress, stiffness, .. }) = self.respond(at) {
            self.gauge.derive(at, stress, &stiffness, stress, local);
        }
    }

    fn overshoot(&self, at: &Configuration<'_>, step: &[f64], local: &mut Local) {
        if let Some(response) = self.respond(at) {
            self.gauge.pull(at, response.stiffness * self.gauge.excess(at, step), local);
        }
    }

    fn safe_fraction(&self, at: &Configuration<'_>, step: &[f64]) -> f64 {
        let [strain, rate, excess] = self.gauge.path(at, at.x, step);
        self.bound.reached_at(strain, rate, excess)
    }
}
