//! A cubic triangle at rest, and the way from its own coordinates to its yarns.

use std::array::from_fn;

use nalgebra::Matrix3;

use super::reference::{POINTS, REFERENCE};
use crate::element::strain_operator::YarnFrame;
use crate::geometry::mesh::cubic::{Net, combine, shapes};
use crate::numerics::lanes::{LANES, Lanes, Line, Triple, transposed};
use crate::numerics::math::{Vec2, Vec3};

#[derive(Clone)]
pub struct RestShape {
    pub(super) net: Net<3>,
    /// At each material point, what takes a tensor to yarn axes.
    pub(super) to_yarns: [Matrix3<f64>; 6],
    /// The area that each stands for.
    pub areas: [f64; 6],
    /// The strain that it has in its net's shape.
    pub(super) prestrain: Vec3,
}

impl RestShape {
    /// The first of the `warps` that has a direction in the surface is projected onto it. There is no shape if
    /// none has, or if the net folds over.
    pub fn new(net: Net<3>, warps: &[Vec3]) -> Option<Self> {
        let (mut to_yarns, mut areas) = ([Matrix3::zeros(); 6], [0.0; 6]);
        let normal = (net[1] - net[0]).cross(&(net[2] - net[0]));
        for (point, first) in REFERENCE.first.iter().enumerate() {
            let [a, b] = first.map(|weights| combine(&net, &weights));
            let frame = warps.iter().find_map(|&warp| YarnFrame::new([Vec3::zeros(), a, b], warp));
            let frame = frame.filter(|_| a.cross(&b).dot(&normal) > 0.0)?;
            let (g, h) = (frame.gradient(1), frame.gradient(2));
            let square = |g: nalgebra::Vector2<f64>| Vec3::new(g.x * g.x, g.y * g.y, 2.0 * g.x * g.y);
            let mixed = Vec3::new(g.x * h.x, g.y * h.y, g.x * h.y + g.y * h.x);
            to_yarns[point] = Matrix3::from_columns(&[square(g), square(h), mixed]);
            areas[point] = frame.area * POINTS[point].1;
        }
        Some(Self { net, to_yarns, areas, prestrain: Vec3::zeros() })
    }

    /// Cut smaller, so that its net stretches the yarns by these `ratios`.
    #[must_use]
    pub fn prestretched(&self, ratios: Vec2) -> Self {
        let scales = Vec3::new(ratios.x * ratios.x, ratios.y * ratios.y, ratios.product());
        Self {
            net: self.net,
            to_yarns: self.to_yarns.map(|matrix| Matrix3::from_diagonal(&scales) * matrix),
            areas: self.areas.map(|area| area / scales.z),
            prestrain: Vec3::new(scales.x - 1.0, scales.y - 1.0, 0.0) / 2.0,
        }
    }

    /// With its strain `e` measured as `map e`.
    #[must_use]
    pub fn measured_by(&self, map: &Matrix3<f64>) -> Self {
        Self {
            to_yarns: self.to_yarns.map(|matrix| map * matrix),
            prestrain: map * self.prestrain,
            ..self.clone()
        }
    }

    /// With its strain at each material point measured by that point's map, whose mean must be zero.
    #[must_use]
    pub fn varying_by(&self, maps: [Matrix3<f64>; 6]) -> Self {
        Self {
            to_yarns: from_fn(|point| maps[point] * self.to_yarns[point]),
            prestrain: Vec3::zeros(),
            ..self.clone()
        }
    }

    pub fn node(&self, node: usize) -> Vec3 {
        self.net[node]
    }

    pub fn area(&self) -> f64 {
        self.areas.iter().sum()
    }

    /// The integral of each node's shape function. With straight sides, those are 1/30, 3/40 and 9/20 of the area.
    pub fn node_areas(&self) -> [f64; 10] {
        let shapes = POINTS.map(|point| shapes(point.0, &[]));
        from_fn(|node| (0..6).map(|point| shapes[point][node] * self.areas[point]).sum())
    }
}

/// The `to_yarns` of eight triangles, by rows.
#[repr(align(64))]
pub struct ToYarns([[[Line; 3]; 3]; 6]);

impl ToYarns {
    pub fn new(shapes: [&RestShape; LANES]) -> Self {
        Self(from_fn(|point| {
            from_fn(|row| transposed(shapes.map(|shape| shape.to_yarns[point].row(row).transpose())))
        }))
    }

    #[inline(always)]
    pub fn strain<V: Lanes>(&self, point: usize, in_element: Triple<V>) -> Triple<V> {
        let ([a, b, c], zero) = (&self.0[point], in_element.0[0]);
        in_element.by(&[Triple::load(zero, a), Triple::load(zero, b), Triple::load(zero, c)])
    }

    /// From a stress in yarn axes to the one that does the same work on the triangle's own strains.
    #[inline(always)]
    pub fn stress<V: Lanes>(&self, point: usize, Triple([p, q, s]): Triple<V>) -> Triple<V> {
        let [a, b, c] = &self.0[point];
        (Triple::load(p, a) * p).plus_scaled(Triple::load(p, b), q).plus_scaled(Triple::load(p, c), s)
    }
}

/// A value at each material point of eight triangles.
pub fn at_points(values: [[Vec3; 6]; LANES]) -> [[Line; 3]; 6] {
    from_fn(|point| transposed(values.map(|values| values[point])))
}
