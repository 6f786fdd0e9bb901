//! Green strain in yarn axes, read from the lengths of edges.
//!
//! In a triangle whose shape functions have the rest gradients `gᵢ`, the Green strain is
//! `−Σ sym(gᵢ ⊗ gⱼ) (lᵢⱼ² − Lᵢⱼ²)/2` over its edges, where `l` is an edge's length and `L` its rest
//! length. So `(p, q, s)` is a weighted sum of the edges' `(l² − L²)/2`, and so is its average over
//! any patch of triangles.

use nalgebra::Vector2;

use super::Node;
use super::element::Configuration;
use crate::math::{Vec3, place_of, places};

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
pub(super) struct Bar {
    /// Indices into the gauge's nodes.
    pub from: usize,
    pub to: usize,
    pub rest_squared: f64,
    pub weight: Vec3,
}

/// Measures `(p, q, s)`.
#[derive(Clone, Debug, Default)]
pub struct Gauge {
    /// Points, then one scalar for each relief.
    nodes: Vec<Node>,
    pub(super) bars: Vec<Bar>,
    /// The strain that a unit of each scalar adds.
    pub(super) reliefs: Vec<Vec3>,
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
        sum.in_standard_order()
    }

    /// From the busiest node round the others, so that patches with as many triangles have one shape.
    fn in_standard_order(mut self) -> Self {
        let mut neighbours = vec![Vec::new(); self.nodes.len()];
        for bar in &self.bars {
            neighbours[bar.from].push(bar.to);
            neighbours[bar.to].push(bar.from);
        }
        let mut order = Vec::from_iter(0..self.nodes.len());
        order.sort_by_key(|&node| neighbours[node].len());
        order.rotate_right(usize::from(!self.nodes.is_empty()));
        for next in 2..order.len() {
            let beside = order[next..].iter().position(|node| neighbours[order[next - 1]].contains(node));
            order.swap(next, next + beside.unwrap_or(0));
        }
        let place = places(&order);
        for bar in &mut self.bars {
            (bar.from, bar.to) = (place[bar.from].min(place[bar.to]), place[bar.from].max(place[bar.to]));
        }
        self.bars.sort_by_key(|bar| (bar.from, bar.to));
        Self { nodes: order.iter().map(|&node| self.nodes[node]).collect(), ..self }
    }

    /// Adds `strain` times a scalar unknown to the reading.
    pub fn relieve(&mut self, scalar: Node, strain: Vec3) {
        self.nodes.push(scalar);
        self.reliefs.push(strain);
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub(super) fn describe(&self, shape: &mut Vec<usize>) {
        shape.extend(self.bars.iter().flat_map(|bar| [bar.from, bar.to]));
    }

    pub fn strain(&self, at: &Configuration<'_>) -> Vec3 {
        let scalars = self.nodes[self.nodes.len() - self.reliefs.len()..].iter().zip(&self.reliefs);
        let relief = scalars.map(|(&node, strain)| strain * at.layout.scalar(at.x, node));
        let stretch = |bar: &Bar| {
            bar.weight
                * ((at.between(self.nodes[bar.from], self.nodes[bar.to]).norm_squared() - bar.rest_squared)
                    / 2.0)
        };
        self.bars.iter().map(stretch).chain(relief).sum()
    }
}
