//! A short length of a cable or a batten, in tension: `E = k (l − L − s)²/2 + T l`.
//!
//! `s` is the length that has slid into it, and `T` a load that keeps it taut. It is a membrane's element with one strain.

use std::sync::Arc;

use nalgebra::Matrix3;

use super::curved::ALONG;
use super::layout::Node;
use super::material::{LawPoint, MaterialPoint};
use super::membrane::Membrane;
use super::strain_operator::StrainOperator;
use crate::geometry::mesh::cubic::{shapes, side};
use crate::material::{Law, Response, SharedLaw};
use crate::numerics::math::Vec3;

/// Its nodes, each with its weight in the strand's vector and its place at rest.
#[derive(Clone, Default)]
pub struct Strand(Vec<(Node, f64, Vec3)>);

/// Its strains are Green's along the strand, and `s`.
#[derive(Clone, Copy, Debug)]
pub struct StrandLaw {
    /// `l` at no strain, and `L`.
    pub span: f64,
    pub length: f64,
    pub stiffness: f64,
    pub load: f64,
    /// Whether it has no stiffness while it is too long.
    pub goes_slack: bool,
}

impl Strand {
    /// The strands of an edge with two nodes or with four, each with its place at rest.
    pub fn of_edge(points: &[(Node, Vec3)]) -> Vec<Self> {
        let weighted = |weights: &[f64]| {
            Self(points.iter().zip(weights).map(|(point, &weight)| (point.0, weight, point.1)).collect())
        };
        // These are the points at which a cubic triangle takes its edges' strain, so the two pull alike.
        let of_cubic = |(at, share): (f64, f64)| {
            let slopes = shapes(Vec3::x().lerp(&Vec3::y(), at), &[Vec3::y() - Vec3::x()]);
            weighted(&side(2).map(|node| slopes[node] * share))
        };
        if points.len() == 2 { vec![weighted(&[-1.0, 1.0])] } else { ALONG.map(of_cubic).into() }
    }

    /// Its length at rest.
    pub fn span(&self) -> f64 {
        self.0.iter().map(|point| point.2 * point.1).sum::<Vec3>().norm()
    }

    /// `slips` are the unknowns that add to `s`, each with its sign.
    pub fn element(&self, law: StrandLaw, slips: impl IntoIterator<Item = (Node, f64)>) -> Membrane {
        let mut operator = StrainOperator::along(&self.0);
        slips.into_iter().for_each(|(slip, sign)| operator.enhance(slip, Vec3::y() * sign));
        let point = LawPoint::slackening(&SharedLaw(Arc::new(law)));
        Membrane { operator, material: MaterialPoint::new(Matrix3::zeros(), Some(point)) }
    }
}

impl StrandLaw {
    /// The length and the tension.
    pub fn state(&self, strain: [f64; 3]) -> [f64; 2] {
        let (ratio, stretch, stiffness) = self.terms(strain);
        [self.span * ratio, stiffness * stretch + self.load]
    }

    /// `l` over its span; `l − L − s`; and `k`, or zero if it is slack.
    fn terms(&self, [strain, slip, _]: [f64; 3]) -> (f64, f64, f64) {
        let ratio = (1.0 + 2.0 * strain).max(f64::EPSILON).sqrt();
        let stretch = self.span * 2.0 * strain / (1.0 + ratio) + (self.span - self.length) - slip;
        (ratio, stretch, if self.goes_slack && stretch < 0.0 { 0.0 } else { self.stiffness })
    }
}

impl Law for StrandLaw {
    fn respond(&self, strain: [f64; 3], _: &[f64]) -> Response {
        let (ratio, stretch, stiffness) = self.terms(strain);
        let (rate, elastic) = (self.span / ratio, stiffness * stretch);
        let along = (stiffness * rate - (elastic + self.load) / (ratio * ratio)) * rate;
        Response::new(
            elastic * stretch / 2.0 + self.load * self.span * (ratio - 1.0),
            [(elastic + self.load) * rate, -elastic, 0.0],
            [[along, -stiffness * rate, 0.0], [-stiffness * rate, stiffness, 0.0], [0.0; 3]],
        )
    }
}
