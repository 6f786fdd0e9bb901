//! Which side of an obstacle or of an inner layer is its outside, and the shortest way there.

use std::collections::HashSet;

use super::body::rim;
use super::placement::Points;
use super::posed::{Foot, Posed};
use super::winding::Winding;
use super::world::World;
use crate::numerics::math::{Groups, Vec3, bounds, extent};

/// A point with a winding number above the second is inside. From the first, it is if it lies behind the nearest face.
const INSIDE: [f64; 2] = [0.1, 0.75];
/// Only the inside of a body has a greater winding number: that of a bowl stays below it.
const ENCLOSED: f64 = 0.9;
/// The cosine of 45°, within which a point lies behind a face.
const BEHIND: f64 = 0.7;
/// About so many points vote on which way a surface looks.
const VOTERS: usize = 400;
/// With no obstacle, a layer's outside is where it bulges or, if it is flatter than this slope, up.
const LEVEL: f64 = 0.05;

/// Which way a body's faces are taken to look. It is decided once, at the start.
pub struct Orientation {
    signs: Vec<f64>,
    /// One for a room, whose winding number is minus one where the cloth is.
    offset: f64,
    rim: HashSet<[u32; 2]>,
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
        let sign =
            if is_body || posed.is_smooth() { 1.0 } else { voters().filter_map(vote).sum::<f64>().signum() };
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
            let normals = solids.iter().zip(obstacles).filter_map(|(solid, own)| {
                let foot = solid.nearest_on_surface(point, f64::INFINITY)?;
                Some(((foot.place - point).norm(), foot.normal * own.signs.first().copied().unwrap_or(1.0)))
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
}

/// A surface that cloth belongs outside of.
pub struct Outside<'a> {
    winding: Winding<'a>,
    orientation: &'a Orientation,
}

/// A point's nearest way to the surface.
pub struct Exit {
    pub foot: Foot,
    /// A unit vector, from the inside to the outside.
    pub outward: Vec3,
    /// It is negative outside.
    pub depth: f64,
}

impl<'a> Outside<'a> {
    pub fn new(posed: Posed<'a>, orientation: &'a Orientation) -> Self {
        Self { winding: Winding::new(posed, |facet| orientation.signs[facet]), orientation }
    }

    fn winding(&self, point: Vec3) -> f64 {
        self.winding.at(point) + self.orientation.offset
    }

    /// Whether a point of a facet is not buried in another part, as where an arm overlaps the chest.
    fn is_exposed(&self, facet: usize, foot: &Foot) -> bool {
        let [a, b, _] = self.winding.posed.corners(&self.winding.posed.body.facets[facet]);
        let step = 1e-3 * (b - a).norm() * self.orientation.signs[facet];
        foot.normal != Vec3::zeros() && self.winding(foot.place + foot.normal * step) < INSIDE[1]
    }

    fn is_on_rim(&self, foot: &Foot) -> bool {
        let touches = |corner: usize| {
            let [a, b] = [1, 2].map(|step| foot.corners[(corner + step) % 3]);
            foot.weights[corner] == 0.0 && self.orientation.rim.contains(&[a.min(b), a.max(b)])
        };
        (0..3).any(touches)
    }

    /// There is none for a point that is past the rim.
    pub fn exit(&self, point: Vec3) -> Option<Exit> {
        let (winding, posed) = (self.winding(point), &self.winding.posed);
        let is_enclosed = winding > INSIDE[1];
        let (facet, foot) = posed
            .nearest(point, f64::INFINITY, |facet, foot| !is_enclosed || self.is_exposed(facet, foot))?;
        let (normal, way) = (foot.normal * self.orientation.signs[facet], foot.place - point);
        let is_behind = winding > INSIDE[0] && way.dot(&normal) > BEHIND * way.norm();
        let sign = if is_enclosed || is_behind { 1.0 } else { -1.0 };
        let outward = (way * sign).try_normalize(1e-9 * foot.place.norm()).unwrap_or(normal);
        (is_enclosed || !self.is_on_rim(&foot)).then(|| Exit { foot, outward, depth: sign * way.norm() })
    }

    /// For a point on the surface, unless that is buried there.
    pub fn exit_on_surface(&self, point: Vec3) -> Option<Exit> {
        let (facet, foot) = self.winding.posed.nearest(point, f64::INFINITY, |_, _| true)?;
        let outward = foot.normal * self.orientation.signs[facet];
        self.is_exposed(facet, &foot).then_some(Exit { foot, outward, depth: 0.0 })
    }
}
