//! Contact: a barrier and friction on each pair of simplices that touches.
//!
//! Pairs come and go, so they are not elements of the potential, whose stencils are fixed.

mod friction;
mod parallel;
mod pressure;
#[cfg(test)]
mod tests;
mod touch;

pub use touch::{Expected, PairModel, flat};

use self::pressure::Pressure;
use super::layout::{Layout, Node};
use crate::geometry::collision::{Pair, Placement, Points, World};
use crate::numerics::math::Vec3;

/// How a cloth or an obstacle behaves in contact.
#[derive(Clone, Copy, Debug)]
pub struct ContactProperties {
    /// The barrier's `κ` (Pa).
    pub barrier_stiffness: f64,
    pub friction: f64,
    /// A cloth's against itself.
    pub self_friction: f64,
    /// The slip up to which friction is elastic (m).
    pub elastic_limit: f64,
    /// Mass per area.
    pub density: f64,
}

#[derive(Clone, Debug)]
pub struct Contact {
    pub world: World,
    /// For each point of a cloth.
    pub nodes: Vec<Node>,
    /// For each point of a cloth, the area that it stands for.
    pub areas: Vec<f64>,
    /// For each body. An obstacle has only a friction.
    pub properties: Vec<ContactProperties>,
}

impl Contact {
    /// The cloths' points in `values`, which may be unknowns or a step.
    pub fn vertices(&self, layout: &Layout, values: &[f64]) -> Vec<Vec3> {
        self.nodes.iter().map(|&node| layout.point(values, node)).collect()
    }

    pub fn points(&self, layout: &Layout, x: &[f64], obstacles: &[Placement]) -> Points {
        Points { cloth: self.vertices(layout, x), obstacles: obstacles.to_vec() }
    }

    /// An obstacle sets the friction against it, and two cloths take the mean of theirs.
    pub fn properties(&self, pair: &Pair) -> ContactProperties {
        let mut bodies = self.world.bodies_of(pair);
        bodies.sort_unstable();
        let [cloth, other] = bodies.map(|body| self.properties[body]);
        if self.world.obstacle_of(pair).is_some() {
            return ContactProperties { friction: other.friction, ..cloth };
        }
        if bodies[0] == bodies[1] {
            return ContactProperties { friction: cloth.self_friction, ..cloth };
        }
        ContactProperties {
            barrier_stiffness: cloth.barrier_stiffness.max(other.barrier_stiffness),
            friction: (cloth.friction + other.friction) / 2.0,
            elastic_limit: cloth.elastic_limit.min(other.elastic_limit),
            density: cloth.density.max(other.density),
            ..cloth
        }
    }

    /// The area of cloth that a pair stands for. Two cloths meet in pairs both ways, which share it.
    pub fn area(&self, pair: &Pair) -> f64 {
        let mean = |side: &[u32]| match self.world.is_cloth(side[0]) {
            true => side.iter().map(|&point| self.areas[point as usize]).sum::<f64>() / side.len() as f64,
            false => f64::INFINITY,
        };
        let [first, second] = pair.sides().map(mean);
        first.min(second) / if (first + second).is_finite() { 2.0 } else { 1.0 }
    }

    /// `range_factor` multiplies the range. It is above one only while a start is eased, which has no friction.
    fn pressure(&self, pair: &Pair, range_factor: f64) -> Pressure {
        Pressure {
            scale: self.area(pair) * self.properties(pair).barrier_stiffness,
            range: range_factor * self.world.range(pair),
        }
    }

    /// Whether the next face in the same plane bears the vertex. Both would make a ridge to slide off.
    /// With friction that does no harm, and a handover would lose the elastic slip.
    pub fn is_redundant(&self, at: &Points, pair: &Pair, range_factor: f64) -> bool {
        (range_factor > 1.0 || self.properties(pair).friction == 0.0)
            && self.world.is_past_flat_seam(at, pair)
    }

    /// The barrier's energy, if the pair is within range.
    pub fn energy(&self, at: &Points, pair: &Pair, range_factor: f64) -> Option<f64> {
        let gap = self.world.gap(at, pair).1;
        if gap >= range_factor * self.world.full_range(pair) || self.is_redundant(at, pair, range_factor) {
            return None;
        }
        let pressure = self.pressure(pair, range_factor);
        (gap < pressure.range).then(|| {
            let share =
                parallel::Skewness::new(&self.world, at, pair).map_or(1.0, |skewness| skewness.value());
            if gap > 0.0 { share * pressure.energy(gap) } else { f64::INFINITY }
        })
    }

    /// The corners of a pair that are points of cloth, with their nodes.
    pub fn stencil(&self, pair: &Pair) -> impl Iterator<Item = (usize, Node)> + Clone {
        pair.points
            .into_iter()
            .enumerate()
            .filter_map(|(corner, point)| Some((corner, *self.nodes.get(point as usize)?)))
    }

    /// The `(row, column)` blocks below the diagonal that a pair fills.
    pub fn blocks(&self, layout: &Layout, pair: &Pair) -> impl Iterator<Item = (usize, usize)> + Clone {
        let blocks = self.stencil(pair).map(|(_, node)| layout.place(node).block as usize);
        blocks.clone().flat_map(move |row| {
            blocks.clone().filter(move |&column| column < row).map(move |column| (row, column))
        })
    }

    /// Adds values at a pair's corners to a vector over the unknowns.
    pub fn scatter(&self, layout: &Layout, pair: &Pair, values: &[f64], sum: &mut [f64]) {
        for (corner, node) in self.stencil(pair) {
            layout
                .unknowns(node)
                .zip(&values[3 * corner..])
                .for_each(|(unknown, value)| sum[unknown] += value);
        }
    }
}
