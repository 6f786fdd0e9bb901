//! The signed angle across an edge, with exact derivatives that stay regular when it is flat.
//!
//! Each wing turns about the edge on its own. For a wing with height `h`, normal `n` and in-plane
//! direction `m` away from an edge of length `l` and direction `e`, the turn is `δθ = n·δp/h`, where
//! `δp = Σ wᵢ δxᵢ` is the tip's motion relative to its foot on the edge. Differentiating again, with
//! `δe = Σ sᵢ δxᵢ` the edge's change,
//!
//! ```text
//! ∂²θ/∂xᵢ∂xⱼ = −(wᵢwⱼ/h² + sᵢsⱼ/2l²)(m nᵀ + n mᵀ) − (wᵢsⱼ e nᵀ + sᵢwⱼ n eᵀ)/hl
//! ```
//!
//! plus a skew part that cancels between the two wings.

use std::f64::consts::{PI, TAU};

use super::Node;
use super::element::{Configuration, Local};
use crate::math::Vec3;

/// An edge with a wing on each side. The first wing runs along the edge from its first end.
#[derive(Clone, Copy, Debug)]
pub struct Fold {
    /// The edge's ends, then the wings' tips, as indices into an element's nodes.
    pub points: [usize; 4],
    /// Added to the second tip. A clamp is a wing whose tip is the edge's first end plus this.
    pub offset: Vec3,
    pub rest_angle: f64,
    /// Added to the rest angle while the imperfection is in force.
    pub imperfection: f64,
}

impl Fold {
    /// Positive when the wings rise toward the side of the normal.
    pub fn angle([start, end, first, second]: [Vec3; 4]) -> f64 {
        let edge = end - start;
        let (a, b) = (edge.cross(&(first - start)), (second - start).cross(&edge));
        b.cross(&a).dot(&edge).atan2(a.dot(&b) * edge.norm())
    }

    #[inline]
    pub(super) fn corners(&self, at: &Configuration<'_>, nodes: &[Node]) -> [Vec3; 4] {
        let mut corners = self.points.map(|point| at.point(nodes[point]));
        corners[3] += self.offset;
        corners
    }

    /// `θ − θ₀`, the short way round.
    #[inline]
    pub(super) fn turn(&self, at: &Configuration<'_>, corners: [Vec3; 4]) -> f64 {
        Self { rest_angle: self.rest_angle + if at.imperfect { self.imperfection } else { 0.0 }, ..*self }
            .turn_at(corners)
    }

    /// The same, with no imperfection.
    #[inline]
    pub fn turn_at(&self, corners: [Vec3; 4]) -> f64 {
        let turn = Self::angle(corners) - self.rest_angle;
        if turn.abs() > PI { turn - TAU.copysign(turn) } else { turn }
    }

    /// Adds `slope ∇θ` to the gradient of `local`'s strain number `strain`, and `moment ∇²θ` to its Hessian.
    pub(super) fn derive(
        &self,
        corners: [Vec3; 4],
        strain: usize,
        slope: f64,
        moment: f64,
        local: &mut Local,
    ) {
        let edge = corners[1] - corners[0];
        let length = edge.norm();
        let e = edge / length;
        for (tip, side) in [(2, 1.0), (3, -1.0)] {
            let reach = corners[tip] - corners[0];
            let foot = reach.dot(&e) / length;
            let altitude = reach - edge * foot;
            let height = altitude.norm();
            let m = altitude / height;
            let n = e.cross(&m) * side;
            let points = [self.points[0], self.points[1], self.points[tip]];
            let w = [foot - 1.0, -foot, 1.0].map(|weight| weight / height);
            let s = [-1.0 / length, 1.0 / length, 0.0];
            (0..3).for_each(|i| local.add_strain_gradient(strain, points[i], n * (slope * w[i])));
            if local.is_gradient_only {
                continue;
            }
            let mn = (m * n.transpose() + n * m.transpose()) * -moment;
            let en = e * n.transpose() * -moment;
            let ne = en.transpose();
            for (i, j) in [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)] {
                let block = mn * (w[i] * w[j] + s[i] * s[j] / 2.0) + en * (w[i] * s[j]) + ne * (s[i] * w[j]);
                local.add_block(points[i], points[j], &block);
                if i != j {
                    local.add_block(points[j], points[i], &block.transpose());
                }
            }
        }
    }
}
