//! Green strain in yarn axes, read from the lengths of edges.
//!
//! In a triangle whose shape functions have the rest gradients `gᵢ`, the Green strain is
//! `−Σ sym(gᵢ ⊗ gⱼ) (lᵢⱼ² − Lᵢⱼ²)/2` over its edges, where `l` is an edge's length and `L` its rest
//! length. So `(p, q, s)` is a weighted sum of the edges' `(l² − L²)/2`, and so is its average over
//! any patch of triangles.

use nalgebra::{Matrix3, Vector2};

use super::Node;
use super::element::{Configuration, Local};
use crate::math::{Vec3, place_of};

/// A rest triangle in the plane of its yarns.
#[derive(Clone, Copy, Debug)]
pub struct YarnFrame {
    /// The side that faces each corner, anticlockwise, as (warp, weft) components.
    pub sides: [Vector2<f64>; 3],
    pub area: f64,
}

impl YarnFrame {
    /// Projects `warp` onto the triangle. There is no frame if it is within a milliradian of the normal.
    pub fn new([a, b, c]: [Vec3; 3], warp: Vec3) -> Option<Self> {
        let doubled = (b - a).cross(&(c - a));
        let normal = doubled.normalize();
        let weft = normal.cross(&warp).try_normalize(1e-3 * warp.norm())?;
        let warp = weft.cross(&normal);
        Some(Self {
            sides: [c - b, a - c, b - a].map(|side| Vector2::new(side.dot(&warp), side.dot(&weft))),
            area: doubled.norm() / 2.0,
        })
    }

    /// From corners that are anticlockwise in yarn axes.
    pub fn flat([a, b, c]: [Vector2<f64>; 3]) -> Self {
        Self { sides: [c - b, a - c, b - a], area: (b - a).perp(&(c - a)) / 2.0 }
    }

    /// The gradient of a corner's shape function.
    pub fn gradient(&self, corner: usize) -> Vector2<f64> {
        Vector2::new(-self.sides[corner].y, self.sides[corner].x) / (2.0 * self.area)
    }

    /// `t ⊗ t` as `(t₁², t₂², 2 t₁ t₂)`, where `t` is the unit normal of the side facing `corner`.
    pub fn across(&self, corner: usize) -> Vec3 {
        let t = self.gradient(corner).normalize();
        Vec3::new(t.x * t.x, t.y * t.y, 2.0 * t.x * t.y)
    }
}

#[derive(Clone, Debug)]
struct Bar {
    /// Indices into the gauge's nodes.
    from: usize,
    to: usize,
    rest_squared: f64,
    weight: Vec3,
}

/// Measures `(p, q, s)`.
#[derive(Clone, Debug, Default)]
pub struct Gauge {
    /// Points, then one scalar for each relief.
    nodes: Vec<Node>,
    bars: Vec<Bar>,
    /// The strain that a unit of each scalar adds.
    reliefs: Vec<Vec3>,
}

impl Gauge {
    pub fn triangle(corners: [Node; 3], frame: &YarnFrame) -> Self {
        let bar = |corner: usize| {
            let (from, to) = ((corner + 1) % 3, (corner + 2) % 3);
            let (g, h) = (frame.gradient(from), frame.gradient(to));
            let weight = -Vec3::new(g.x * h.x, g.y * h.y, g.x * h.y + g.y * h.x);
            Bar { from, to, rest_squared: frame.sides[corner].norm_squared(), weight }
        };
        Self { nodes: corners.into(), bars: (0..3).map(bar).collect(), reliefs: Vec::new() }
    }

    /// The weighted sum of gauges that have no reliefs.
    pub fn mean(gauges: impl Iterator<Item = (Self, f64)>) -> Self {
        let mut sum = Self::default();
        for (gauge, share) in gauges {
            for bar in gauge.bars {
                let [from, to] = [bar.from, bar.to].map(|end| place_of(&mut sum.nodes, gauge.nodes[end]));
                // The two sides of a dart need not have one length.
                let is_same = |known: &&mut Bar| {
                    (known.from, known.to) == (to, from)
                        && (known.rest_squared / bar.rest_squared - 1.0).abs() < 1e-9
                };
                match sum.bars.iter_mut().find(is_same) {
                    Some(known) => known.weight += bar.weight * share,
                    None => sum.bars.push(Bar { from, to, weight: bar.weight * share, ..bar }),
                }
            }
        }
        sum
    }

    /// Adds `strain` times a scalar unknown to the reading.
    pub fn relieve(&mut self, scalar: Node, strain: Vec3) {
        self.nodes.push(scalar);
        self.reliefs.push(strain);
    }

    fn points(&self) -> usize {
        self.nodes.len() - self.reliefs.len()
    }

    #[inline(always)]
    fn relief(&self, at: &Configuration<'_>, values: &[f64]) -> Vec3 {
        let scalars = self.nodes[self.points()..].iter().zip(&self.reliefs);
        scalars.fold(Vec3::zeros(), |sum, (&node, strain)| sum + strain * at.layout.scalar(values, node))
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Visits each bar with its span in each of `values`. A triangle's corners are looked up only once.
    #[inline(always)]
    fn each_bar<const N: usize>(
        &self,
        at: &Configuration<'_>,
        values: [&[f64]; N],
        mut visit: impl FnMut(&Bar, [Vec3; N]),
    ) {
        let mut spans = [Vec3::zeros(); N];
        if let [a, b, c] = self.nodes[..self.points()] {
            let mut corners = [[Vec3::zeros(); 3]; N];
            for (corners, values) in corners.iter_mut().zip(values) {
                *corners =
                    [at.layout.point(values, a), at.layout.point(values, b), at.layout.point(values, c)];
            }
            for bar in &self.bars {
                for (span, corners) in spans.iter_mut().zip(&corners) {
                    *span = corners[bar.to] - corners[bar.from];
                }
                visit(bar, spans);
            }
        } else {
            for bar in &self.bars {
                for (span, values) in spans.iter_mut().zip(values) {
                    *span = at.between(values, self.nodes[bar.from], self.nodes[bar.to]);
                }
                visit(bar, spans);
            }
        }
    }

    #[inline]
    pub fn strain(&self, at: &Configuration<'_>, x: &[f64]) -> Vec3 {
        let mut strain = Vec3::zeros();
        self.each_bar(at, [x], |bar, [span]| {
            strain += bar.weight * ((span.dot(&span) - bar.rest_squared) / 2.0)
        });
        strain + self.relief(at, x)
    }

    /// `[strain, rate, excess]`: along `x + t step` the strain is exactly `strain + t rate + t² excess`.
    #[inline]
    pub(super) fn path(&self, at: &Configuration<'_>, x: &[f64], step: &[f64]) -> [Vec3; 3] {
        let mut path = [self.relief(at, x), self.relief(at, step), Vec3::zeros()];
        self.each_bar(at, [x, step], |bar, [span, change]| {
            path[0] += bar.weight * ((span.dot(&span) - bar.rest_squared) / 2.0);
            path[1] += bar.weight * span.dot(&change);
            path[2] += bar.weight * (change.dot(&change) / 2.0);
        });
        path
    }

    #[inline]
    pub(super) fn excess(&self, at: &Configuration<'_>, step: &[f64]) -> Vec3 {
        let mut excess = Vec3::zeros();
        self.each_bar(at, [step], |bar, [change]| excess += bar.weight * (change.dot(&change) / 2.0));
        excess
    }

    /// Opens `local` with the gradient `∇eᵀ stress`.
    pub(super) fn pull(&self, at: &Configuration<'_>, stress: Vec3, local: &mut Local) {
        local.open_gradient(3 * self.points());
        local.gradient.extend(self.reliefs.iter().map(|strain| strain.dot(&stress)));
        self.each_bar(at, [at.x], |bar, [span]| {
            local.add_pull(bar.from, bar.to, span * bar.weight.dot(&stress))
        });
    }

    /// Opens `local` with the derivatives of an energy `W(e)`, given `stress = W′` and
    /// `stiffness = W″`. The Hessian is `∇eᵀ W″ ∇e + geometric · ∇²e`, exact if `geometric = W′`.
    pub(super) fn derive(
        &self,
        at: &Configuration<'_>,
        stress: Vec3,
        stiffness: &Matrix3<f64>,
        geometric: Vec3,
        local: &mut Local,
    ) {
        if local.is_gradient_only {
            return self.pull(at, stress, local);
        }
        local.open(3 * self.points() + self.reliefs.len());
        local.open_strains::<3>();
        for (place, relief) in (3 * self.points()..).zip(&self.reliefs) {
            (0..3).for_each(|strain| local.set_strain_gradient(strain, place, relief[strain]));
        }
        self.each_bar(at, [at.x], |bar, [span]| {
            for (strain, weight) in [bar.weight.x, bar.weight.y, bar.weight.z].into_iter().enumerate() {
                local.add_strain_gradient(strain, bar.to, span * weight);
                local.add_strain_gradient(strain, bar.from, span * -weight);
            }
            local.add_tension(bar.from, bar.to, bar.weight.dot(&geometric));
        });
        local.add_material(stress.into(), (*stiffness).into());
    }
}
