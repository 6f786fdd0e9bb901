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

use super::interface::Stencil;
use super::local::Local;
use crate::numerics::lanes::{LANES, Lanes, Line, Real, Triple, atan2, transposed};
use crate::numerics::math::Vec3;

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

    /// `θ − θ₀`, the short way round, given where each of its points is.
    pub fn turn(&self, position: impl Fn(usize) -> Vec3) -> f64 {
        let [start, end, first, second] = self.points.map(position);
        short_way(Self::angle([start, end, first, second + self.offset]) - self.rest_angle)
    }

    /// Adds what must be alike in the folds of a pack.
    pub(super) fn describe(&self, shape: &mut Vec<usize>) {
        shape.extend(self.points.into_iter().chain([usize::from(self.offset != Vec3::zeros())]));
    }
}

#[inline(always)]
pub(super) fn short_way<V: Real>(turn: V) -> V {
    turn.splat(PI).if_below(turn, turn + -TAU, turn.if_below(turn.splat(-PI), turn + TAU, turn))
}

pub struct Folds {
    rest_angle: Line,
    imperfection: Line,
    points: [usize; 4],
    offset: Option<Box<[Line; 3]>>,
}

impl Folds {
    pub fn new(folds: [&Fold; LANES]) -> Self {
        Self {
            rest_angle: folds.map(|fold| fold.rest_angle),
            imperfection: folds.map(|fold| fold.imperfection),
            points: folds[0].points,
            offset: (folds[0].offset != Vec3::zeros())
                .then(|| Box::new(transposed(folds.map(|fold| fold.offset)))),
        }
    }

    /// From the edge's start to its end and to each tip.
    #[inline(always)]
    fn spans<V: Lanes>(&self, zero: V, x: &[Line]) -> [Triple<V>; 3] {
        let [start, end, first, second] = self.points;
        let mut last = Triple::between(zero, x, start, second);
        if let Some(offset) = &self.offset {
            last += Triple::load(zero, offset);
        }
        [Triple::between(zero, x, start, end), Triple::between(zero, x, start, first), last]
    }

    /// `θ − θ₀`, the short way round.
    #[inline(never)]
    pub fn turn<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> V {
        zero.enter(
            #[inline(always)]
            || {
                let angle = angle(self.spans(zero, stencil.x));
                let imperfection = if stencil.at.imperfect { zero.load(&self.imperfection) } else { zero };
                short_way(angle - (zero.load(&self.rest_angle) + imperfection))
            },
        )
    }

    #[inline(always)]
    pub fn wings<V: Lanes>(&self, zero: V, x: &[Line]) -> Wings<V> {
        Wings::new(self.points, self.spans(zero, x))
    }
}

/// [`Fold::angle`], given the spans from the edge's start to its end and to each tip.
#[inline(always)]
pub(super) fn angle<V: Lanes>([edge, first, second]: [Triple<V>; 3]) -> V {
    let (a, b) = (edge.cross(first), second.cross(edge));
    atan2(b.cross(a).dot(edge), a.dot(b) * edge.dot(edge).sqrt())
}

/// What the derivatives of folds are made of. Here `w` is divided by `h`, and `s` by `l`.
#[derive(Clone, Copy)]
pub struct Wings<V> {
    points: [usize; 4],
    e: Triple<V>,
    s: [V; 3],
    wings: [Wing<V, 3>; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Wing<V, const N: usize> {
    m: Triple<V>,
    pub n: Triple<V>,
    pub w: [V; N],
}

impl<V: Lanes> Wings<V> {
    #[inline(always)]
    pub(super) fn new(points: [usize; 4], [edge, first, second]: [Triple<V>; 3]) -> Self {
        let (zero, over_length) = (edge.0[0].splat(0.0), edge.dot(edge).sqrt().recip());
        let e = edge * over_length;
        let mut wings = [Wing { m: e, n: e, w: [zero; 3] }; 2];
        for (wing, (reach, side)) in wings.iter_mut().zip([(first, e), (second, -e)]) {
            let foot = reach.dot(e) * over_length;
            let altitude = reach.plus_scaled(edge, -foot);
            let over_height = altitude.dot(altitude).sqrt().recip();
            let m = altitude * over_height;
            *wing = Wing {
                m,
                n: side.cross(m),
                w: [(foot + -1.0) * over_height, -foot * over_height, over_height],
            };
        }
        Self { points, e, s: [-over_length, over_length, zero], wings }
    }

    /// Adds `slope ∇θ` to the gradient of one of `local`'s `N` strains.
    #[inline(always)]
    pub fn add_gradient<const N: usize>(&self, strain: usize, slope: V, local: &mut Local<'_>) {
        for (wing, &tip) in self.wings.iter().zip(&self.points[2..]) {
            for (point, w) in [self.points[0], self.points[1], tip].into_iter().zip(wing.w) {
                local.add_strain_gradient::<V, N>(strain, point, wing.n * (slope * w));
            }
        }
    }

    /// Adds `moment ∇²θ` to the Hessian, if that is wanted.
    #[inline(never)]
    pub fn add_curvature(&self, moment: V, local: &mut Local<'_>) {
        moment.enter(
            #[inline(always)]
            || {
                if local.hessian.is_empty() {
                    return;
                }
                for (&wing, &tip) in self.wings.iter().zip(&self.points[2..]) {
                    wing.add_curvature(
                        [self.points[0], self.points[1], tip],
                        (self.e, self.s),
                        moment,
                        local,
                    );
                }
            },
        )
    }

    /// One wing and its `(e, s)`, where the edge and the span to the tip are sums of `N` points with these weights.
    #[inline(always)]
    pub(super) fn spread<const N: usize>(
        &self,
        wing: usize,
        [along, across]: [[V; N]; 2],
    ) -> (Wing<V, N>, (Triple<V>, [V; N])) {
        let (Wing { m, n, w: [_, by_edge, by_tip] }, mut w, mut s) = (self.wings[wing], along, along);
        for point in 0..N {
            w[point] = (by_edge * along[point]).plus_product(by_tip, across[point]);
            s[point] = self.s[1] * along[point];
        }
        (Wing { m, n, w }, (self.e, s))
    }
}

impl<V: Lanes, const N: usize> Wing<V, N> {
    #[inline(always)]
    pub(super) fn add_curvature(
        &self,
        points: [usize; N],
        (e, s): (Triple<V>, [V; N]),
        moment: V,
        local: &mut Local<'_>,
    ) {
        let (m, n, w) = (self.m, self.n * -moment, &self.w);
        for i in 0..N {
            for j in 0..=i {
                let both = m * (w[i] * w[j]).plus_product(s[i] * 0.5, s[j]);
                let (u, v) = (both.plus_scaled(e, w[i] * s[j]), both.plus_scaled(e, s[i] * w[j]));
                local.add_products([points[i], points[j]], i == j, [u, n, v]);
            }
        }
    }
}
