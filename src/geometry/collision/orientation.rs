//! Which side of an obstacle or of an inner layer is its outside.

use std::collections::HashSet;

use super::body::rim;
use super::placement::Points;
use super::winding::Winding;
use super::world::World;
use crate::numerics::math::{Groups, Vec3, bounds, extent};

/// Only the inside of a body has a greater winding number: that of a bowl stays below it.
const ENCLOSED: f64 = 0.9;
/// About so many points vote on which way a surface looks.
const VOTERS: usize = 400;
/// With no obstacle, a layer's outside is where it bulges or, if it is flatter than this slope, up.
const LEVEL: f64 = 0.05;

/// Which way a body's faces are taken to look. It is decided once, at the start.
pub struct Orientation {
    signs: Vec<f64>,
    /// One for a room, whose winding number is minus one where the cloth is.
    pub offset: f64,
    pub rim: HashSet<[u32; 2]>,
}

impl Orientation {
    /// A body's faces look outward. Those of any other mesh look to where most of the cloth is.
    pub fn of_obstacle(world: &World, at: &Points, body: usize) -> Self {
        let winding = Winding::new(world.posed(at, body), |_| 1.0);
        let (posed, voters) = (&winding.posed, || at.cloth.iter().step_by(at.cloth.len() / VOTERS + 1));
        let tetrahedra = posed.body.facets.iter().map(|facet| posed.corners(facet));
        let volume: f64 = tetrahedra.map(|[a, b, c]| a.dot(&b.cross(&c))).sum();
        let is_body =
            (posed.body.is_closed && volume > 0.0) || voters().any(|&point| winding.at(point) > ENCLOSED);
        let vote = |&point: &Vec3| {
            let foot = posed.nearest_on_surface(point, f64::INFINITY)?;
            Some(foot.normal.dot(&(point - foot.place).try_normalize(0.0)?))
        };
        let sign = if is_body || posed.body.is_smooth() {
            1.0
        } else {
            voters().filter_map(vote).sum::<f64>().signum()
        };
        Self {
            signs: vec![sign; posed.body.facets.len()],
            offset: f64::from(posed.body.is_closed && sign * volume < 0.0),
            rim: rim(&posed.body.facets),
        }
    }

    /// Each connected part looks away from the obstacles, given their orientations.
    pub fn of_cloth(world: &World, at: &Points, body: usize, obstacles: &[Self], up: Vec3) -> Self {
        let (posed, facets) = (world.posed(at, body), &world.bodies[body].facets);
        let local = |point: u32| (point - posed.body.points.start) as usize;
        let mut groups = Groups::new(posed.points.len());
        for [a, b, c] in facets.iter().map(|facet| facet.corners.map(local)) {
            groups.join(a, b);
            groups.join(a, c);
        }
        let solids = Vec::from_iter((world.cloths..world.bodies.len()).map(|body| world.posed(at, body)));
        let (middle, size) = (bounds(&posed.points).iter().sum::<Vec3>() / 2.0, extent(&posed.points));
        let outward = |point: Vec3| {
            let normals = solids.iter().zip(obstacles).filter_map(|(solid, orientation)| {
                let foot = solid.nearest_on_surface(point, f64::INFINITY)?;
                Some(((foot.place - point).norm(), foot.normal * orientation.sign(0)))
            });
            let nearest = normals.min_by(|a, b| a.0.total_cmp(&b.0));
            nearest.map_or((point - middle) / size + up * LEVEL, |nearest| nearest.1)
        };
        let (parts, mut votes) = (groups.labels(), vec![0.0; posed.points.len()]);
        for facet in facets {
            let [a, b, c] = posed.corners(facet);
            votes[parts[local(facet.corners[0])]] += (b - a).cross(&(c - a)).dot(&outward((a + b + c) / 3.0));
        }
        let signs = facets.iter().map(|facet| f64::signum(votes[parts[local(facet.corners[0])]]));
        Self { signs: signs.collect(), offset: 0.0, rim: rim(facets) }
    }

    /// One if a facet's own normal is outward, and else minus one.
    pub fn sign(&self, facet: usize) -> f64 {
        self.signs.get(facet).copied().unwrap_or(1.0)
    }
}
