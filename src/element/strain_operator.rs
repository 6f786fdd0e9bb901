//! Green strain in yarn axes, read from the lengths of edges.
//!
//! In a triangle whose shape functions have the rest gradients `gᵢ`, the Green strain is
//! `−Σ sym(gᵢ ⊗ gⱼ) (lᵢⱼ² − Lᵢⱼ²)/2` over its edges, where `l` is an edge's length and `L` its rest
//! length. So `(p, q, s)` is a weighted sum of the edges' `(l² − L²)/2`, and so is its average over
//! any patch of triangles.

use nalgebra::Vector2;

use super::interface::Configuration;
use super::layout::Node;
use crate::numerics::math::{Vec3, place_of, places};
use crate::numerics::sorting::Sorting;

/// A warp within this angle (rad) of the normal has no direction in the plane that the digits of a file would fix.
const LEAST_TILT: f64 = 1e-3;
/// Squared rest lengths within this share are one, but for rounding.
const SAME_LENGTH: f64 = 1e-9;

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
        let weft = normal.cross(&warp).try_normalize(LEAST_TILT * warp.norm())?;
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

    /// Cut smaller, so that this shape stretches the yarns by these `ratios`.
    #[must_use]
    pub fn prestretched(&self, ratios: Vector2<f64>) -> Self {
        Self { sides: self.sides.map(|side| side.component_div(&ratios)), area: self.area / ratios.product() }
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
pub(super) struct EdgeTerm {
    /// Indices into the operator's nodes.
    pub from: usize,
    pub to: usize,
    pub rest_squared: f64,
    pub weight: Vec3,
}

/// The strain operator: takes the unknowns to Green's strain `(p, q, s)`.
#[derive(Clone, Debug, Default)]
pub struct StrainOperator {
    /// Points, then one scalar for each enhanced mode.
    nodes: Vec<Node>,
    pub(super) edges: Vec<EdgeTerm>,
    /// The strain that a unit of each scalar adds.
    pub(super) enhanced_modes: Vec<Vec3>,
}

impl StrainOperator {
    pub fn triangle(corners: [Node; 3], frame: &YarnFrame) -> Self {
        let edge = |corner: usize| {
            let (from, to) = ((corner + 1) % 3, (corner + 2) % 3);
            let (g, h) = (frame.gradient(from), frame.gradient(to));
            let weight = -Vec3::new(g.x * h.x, g.y * h.y, g.x * h.y + g.y * h.x);
            EdgeTerm { from, to, rest_squared: frame.sides[corner].norm_squared(), weight }
        };
        Self { nodes: corners.into(), edges: (0..3).map(edge).collect(), enhanced_modes: Vec::new() }
    }

    /// Green's strain of the vector `Σ wᵢ xᵢ` as `p`, given each node's weight and rest position. The weights add up to zero, so the vector's
    /// square is `−Σ wᵢ wⱼ lᵢⱼ²` over the pairs.
    pub fn along(points: &[(Node, f64, Vec3)]) -> Self {
        let square = points.iter().map(|point| point.2 * point.1).sum::<Vec3>().norm_squared();
        let edge = |(from, to): (usize, usize)| EdgeTerm {
            from,
            to,
            rest_squared: (points[to].2 - points[from].2).norm_squared(),
            weight: Vec3::x() * (-points[from].1 * points[to].1 / square),
        };
        let pairs = (0..points.len()).flat_map(|to| (0..to).map(move |from| (from, to)));
        Self {
            nodes: points.iter().map(|point| point.0).collect(),
            edges: pairs.map(edge).collect(),
            enhanced_modes: Vec::new(),
        }
    }

    /// The weighted sum of operators that have no enhanced modes.
    pub fn mean(operators: impl Iterator<Item = (Self, f64)>) -> Self {
        let mut sum = Self::default();
        for (operator, share) in operators {
            for edge in operator.edges {
                let [from, to] =
                    [edge.from, edge.to].map(|end| place_of(&mut sum.nodes, operator.nodes[end]));
                // The two sides of a dart need not have one length.
                let is_same = |known: &&mut EdgeTerm| {
                    (known.from, known.to) == (to, from)
                        && (known.rest_squared / edge.rest_squared - 1.0).abs() < SAME_LENGTH
                };
                match sum.edges.iter_mut().find(is_same) {
                    Some(known) => known.weight += edge.weight * share,
                    None => sum.edges.push(EdgeTerm { from, to, weight: edge.weight * share, ..edge }),
                }
            }
        }
        sum.in_standard_order()
    }

    /// From the busiest node round the others, so that patches with as many triangles have one shape.
    fn in_standard_order(mut self) -> Self {
        let mut neighbours = vec![Vec::new(); self.nodes.len()];
        for edge in &self.edges {
            neighbours[edge.from].push(edge.to);
            neighbours[edge.to].push(edge.from);
        }
        let mut order = Vec::from_iter(0..self.nodes.len());
        order.order_by_key(|&node| neighbours[node].len());
        order.rotate_right(usize::from(!self.nodes.is_empty()));
        for next in 2..order.len() {
            let beside = order[next..].iter().position(|node| neighbours[order[next - 1]].contains(node));
            order.swap(next, next + beside.unwrap_or(0));
        }
        let place = places(&order);
        for edge in &mut self.edges {
            (edge.from, edge.to) =
                (place[edge.from].min(place[edge.to]), place[edge.from].max(place[edge.to]));
        }
        self.edges.order_by_key(|edge| (edge.from, edge.to));
        Self { nodes: order.iter().map(|&node| self.nodes[node]).collect(), ..self }
    }

    /// Adds `strain` times a scalar unknown to the strain.
    pub fn enhance(&mut self, scalar: Node, strain: Vec3) {
        self.nodes.push(scalar);
        self.enhanced_modes.push(strain);
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub(super) fn describe(&self, shape: &mut Vec<usize>) {
        shape.extend(self.edges.iter().flat_map(|edge| [edge.from, edge.to]));
    }

    pub fn strain(&self, at: &Configuration<'_>) -> Vec3 {
        let scalars =
            self.nodes[self.nodes.len() - self.enhanced_modes.len()..].iter().zip(&self.enhanced_modes);
        let enhanced = scalars.map(|(&node, strain)| strain * at.layout.scalar(at.x, node));
        let stretch = |edge: &EdgeTerm| {
            edge.weight
                * ((at.between(self.nodes[edge.from], self.nodes[edge.to]).norm_squared()
                    - edge.rest_squared)
                    / 2.0)
        };
        self.edges.iter().map(stretch).chain(enhanced).sum()
    }
}
