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
use crate::math::{Vec3, add_scaled};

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
    #[inline]
    pub fn angle([start, end, first, second]: [Vec3; 4]) -> f64 {
        let edge = end - start;
        let (a, b) = (edge.cross(&(first - start)), (second - start).cross(&edge));
        b.cross(&a).dot(&edge).atan2(a.dot(&b) * edge.norm())
    }

    #[inline]
    pub(super) fn corners(&self, at: &Configuration<'_>, nodes: &[Node]) -> [Vec3; 4] {
        let [a, b, c, d] = self.points;
        [at.point(nodes[a]), at.point(nodes[b]), at.point(nodes[c]), at.point(nodes[d]) + self.offset]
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
        let over_length = 1.0 / edge.dot(&edge).sqrt();
        let (e, s) = (edge * over_length, [-over_length, over_length, 0.0]);
        // The blocks on the edge's ends, to which both wings add.
        let mut shared = [[[0.0; 3]; 3]; 3];
        for (tip, side) in [(2, 1.0), (3, -1.0)] {
            let reach = corners[tip] - corners[0];
            let foot = reach.dot(&e) * over_length;
            let altitude = reach - edge * foot;
            let over_height = 1.0 / altitude.dot(&altitude).sqrt();
            let m = altitude * over_height;
            let n = e.cross(&m) * side;
            let points = [self.points[0], self.points[1], self.points[tip]];
            let w = [(foot - 1.0) * over_height, -foot * over_height, over_height];
            for i in 0..3 {
                local.add_strain_gradient(strain, points[i], n * (slope * w[i]));
            }
            if local.is_gradient_only {
                continue;
            }
            // Each block is `u nᵀ + n vᵀ`.
            let block = |i: usize, j: usize| {
                let (both, n) = (m * (w[i] * w[j] + s[i] * s[j] / 2.0), n * -moment);
                let (u, v) = (both + e * (w[i] * s[j]), both + e * (s[i] * w[j]));
                [(u * n.x + n * v.x).into(), (u * n.y + n * v.y).into(), (u * n.z + n * v.z).into()]
            };
            for (sum, block) in shared.iter_mut().zip([block(0, 0), block(0, 1), block(1, 1)]) {
                add_scaled::<f64>(sum.as_flattened_mut(), 1.0, block.as_flattened());
            }
            for i in 0..3 {
                local.add_block([points[i], points[2]], i == 2, block(i, 2));
            }
        }
        if !local.is_gradient_only {
            for ((i, j), block) in [(0, 0), (0, 1), (1, 1)].into_iter().zip(shared) {
                local.add_block([self.points[i], self.points[j]], i == j, block);
            }
        }
    }
}
