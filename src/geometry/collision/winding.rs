//! The generalised winding number: the solid angle of a surface over 4π (Jacobson and others, 2013).
//!
//! It is one inside a closed surface whose faces look outward, two where that overlaps itself, and zero outside. Holes only blur it.
//! Faces that are far away act together as a dipole (Barill and others, 2018), which leaves an error of a few hundredths.

use std::f64::consts::PI;

use nalgebra::SVector;

use super::posed::Posed;
use crate::numerics::math::Vec3;

/// A box is far from what is more than this share of its diagonal outside it.
const FAR: f64 = 0.75;

pub struct Winding<'a> {
    pub posed: Posed<'a>,
    /// For each facet, minus one if it is taken to look the other way.
    pub signs: Vec<f64>,
    /// Running sums over the facets of the area vector, the first moment of the area, and the area.
    sums: Vec<SVector<f64, 7>>,
}

impl<'a> Winding<'a> {
    pub fn new(posed: Posed<'a>, sign: impl Fn(usize) -> f64) -> Self {
        let signs = Vec::from_iter((0..posed.body.facets.len()).map(sign));
        let mut sums = vec![SVector::zeros()];
        for (facet, sign) in posed.body.facets.iter().zip(&signs) {
            let [a, b, c] = posed.corners(facet);
            let area = (b - a).cross(&(c - a)) * (sign / 2.0);
            let moment = (a + b + c) * (area.norm() / 3.0);
            let of_facet = SVector::from_iterator(area.iter().chain(&moment).copied().chain([area.norm()]));
            sums.push(sums[sums.len() - 1] + of_facet);
        }
        Self { posed, signs, sums }
    }

    pub fn at(&self, point: Vec3) -> f64 {
        let mut angle = 0.0;
        self.posed.tree.walk(point, |bounds, leaves| {
            if leaves.len() == 1 {
                // Van Oosterom and Strackee, 1983.
                let corners = self.posed.corners(&self.posed.body.facets[leaves.start]);
                let [a, b, c] = corners.map(|corner| (corner - point).try_normalize(0.0).unwrap_or_default());
                let half = a.dot(&b.cross(&c)).atan2(1.0 + a.dot(&b) + b.dot(&c) + c.dot(&a));
                angle += 2.0 * self.signs[leaves.start] * half;
                return false;
            }
            let sum = self.sums[leaves.end] - self.sums[leaves.start];
            let is_far = bounds.distance(point) > FAR * bounds.diagonal() && sum[6] > 0.0;
            if is_far {
                let reach = sum.fixed_rows::<3>(3) / sum[6] - point;
                angle += sum.fixed_rows::<3>(0).dot(&reach) / reach.norm().powi(3);
            }
            !is_far
        });
        angle / (4.0 * PI)
    }
}
