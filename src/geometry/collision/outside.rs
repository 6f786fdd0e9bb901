//! The way from a point to the outside of an obstacle or of an inner layer.

use super::cover::{Cover, Ground};
use super::orientation::Orientation;
use super::posed::{Foot, Posed};
use super::winding::Winding;
use crate::numerics::math::{Vec3, extent};

/// A point with a winding number above this is inside if it lies behind the nearest face.
const PERHAPS_INSIDE: f64 = 0.1;
/// A point with a winding number above this is inside.
const SURELY_INSIDE: f64 = 0.75;
/// The cosine of 45°, within which a point lies behind a face.
const BEHIND: f64 = 0.7;

/// A surface that cloth belongs outside of.
pub struct Outside<'a> {
    winding: Winding<'a>,
    orientation: &'a Orientation,
    /// For a layer, what it lies over.
    ground: Option<Ground<'a>>,
    size: f64,
}

/// A point's way to the surface.
pub struct Exit {
    pub foot: Foot,
    /// A unit vector, from the inside to the outside.
    pub outward: Vec3,
    /// It is negative outside.
    pub depth: f64,
}

impl<'a> Outside<'a> {
    pub fn new(posed: Posed<'a>, orientation: &'a Orientation, ground: Option<Ground<'a>>) -> Self {
        let size = extent(&posed.points);
        Self { winding: Winding::new(posed, |facet| orientation.sign(facet)), orientation, ground, size }
    }

    fn winding(&self, point: Vec3) -> f64 {
        self.winding.at(point) + self.orientation.offset
    }

    /// Whether a point of a facet is not buried in another part, as where an arm overlaps the chest.
    fn is_exposed(&self, facet: usize, foot: &Foot) -> bool {
        let [a, b, _] = self.winding.posed.corners(&self.winding.posed.body.facets[facet]);
        let step = 1e-3 * (b - a).norm() * self.orientation.sign(facet);
        foot.normal != Vec3::zeros() && self.winding(foot.place + foot.normal * step) < SURELY_INSIDE
    }

    fn is_on_rim(&self, foot: &Foot) -> bool {
        let touches = |corner: usize| {
            let [a, b] = [1, 2].map(|step| foot.corners[(corner + step) % 3]);
            foot.weights[corner] == 0.0 && self.orientation.rim.contains(&[a.min(b), a.max(b)])
        };
        (0..3).any(touches)
    }

    /// The `nearest` way out, unless that would leave the point under the layer, or leads along the ground.
    fn uncovered(&self, point: Vec3, nearest: Option<Exit>) -> Option<Exit> {
        let layer = (&self.winding.posed, self.orientation);
        let cover = self.ground.as_ref().and_then(|ground| ground.cover(layer, point, self.size));
        let Some(Cover { foot, away, depth, is_alone }) = cover else { return nearest };
        nearest
            .filter(|exit| is_alone && exit.depth >= 0.0 && exit.outward.dot(&away) > BEHIND)
            .or(Some(Exit { foot, outward: away, depth }))
    }

    /// The way out from a `point`, unless that is past the rim.
    pub fn exit(&self, point: Vec3) -> Option<Exit> {
        self.uncovered(point, self.nearest_exit(point))
    }

    fn nearest_exit(&self, point: Vec3) -> Option<Exit> {
        let (winding, posed) = (self.winding(point), &self.winding.posed);
        let is_enclosed = winding > SURELY_INSIDE;
        let (facet, foot) = posed
            .nearest(point, f64::INFINITY, |facet, foot| !is_enclosed || self.is_exposed(facet, foot))?;
        let (normal, way) = (foot.normal * self.orientation.sign(facet), foot.place - point);
        let is_behind = winding > PERHAPS_INSIDE && way.dot(&normal) > BEHIND * way.norm();
        let sign = if is_enclosed || is_behind { 1.0 } else { -1.0 };
        let outward = (way * sign).try_normalize(1e-9 * foot.place.norm()).unwrap_or(normal);
        (is_enclosed || !self.is_on_rim(&foot)).then(|| Exit { foot, outward, depth: sign * way.norm() })
    }

    /// For a point on the surface, unless that is buried there.
    pub fn exit_on_surface(&self, point: Vec3) -> Option<Exit> {
        let (facet, foot) = self.winding.posed.nearest(point, f64::INFINITY, |_, _| true)?;
        let outward = foot.normal * self.orientation.sign(facet);
        self.uncovered(point, self.is_exposed(facet, &foot).then_some(Exit { foot, outward, depth: 0.0 }))
    }
}
