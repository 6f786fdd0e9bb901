//! What covers a point, as seen from the obstacle that it lies on.
//!
//! The nearest way out of a layer that overhangs leads into its fold, and what goes in there cannot agree with what goes over. So layers
//! are ordered along the rays that lead away from the obstacles.

use super::orientation::Orientation;
use super::placement::Points;
use super::posed::{Foot, Posed};
use super::world::World;
use crate::numerics::math::Vec3;

/// A ray has come to another limb once it has gained less than this share of its length in height.
const CLIMB: f64 = 0.5;

/// The obstacles that cloth can go round, which a plane is not.
pub struct Ground<'a>(Vec<(Posed<'a>, &'a Orientation)>);

/// How a point lies over the ground.
struct Plumb {
    /// A unit vector.
    away: Vec3,
    height: f64,
}

/// Where the ray from a point leaves a layer for the last time.
pub struct Cover {
    pub foot: Foot,
    pub away: Vec3,
    pub depth: f64,
    /// Whether it meets the layer nowhere else.
    pub is_alone: bool,
}

impl<'a> Ground<'a> {
    pub fn new(world: &'a World, at: &'a Points, orientations: &'a [Orientation]) -> Self {
        let solids = (world.cloths..world.bodies.len()).filter(|&body| !world.bodies[body].is_half_space);
        Self(solids.map(|body| (world.posed(at, body), &orientations[body])).collect())
    }

    fn plumb(&self, place: Vec3) -> Option<Plumb> {
        let plumbs = self.0.iter().filter_map(|(solid, orientation)| {
            let foot = solid.nearest_on_surface(place, f64::INFINITY)?;
            let way = place - foot.place;
            let sign = (way.dot(&foot.normal) * orientation.sign(0)).signum();
            Some(Plumb { away: way.try_normalize(0.0)? * sign, height: sign * way.norm() })
        });
        plumbs.min_by(|a, b| a.height.abs().total_cmp(&b.height.abs()))
    }

    pub fn cover(
        &self,
        (layer, orientation): (&Posed<'_>, &Orientation),
        point: Vec3,
        reach: f64,
    ) -> Option<Cover> {
        let from = self.plumb(point)?;
        let depth = |foot: &Foot| (foot.place - point).dot(&from.away);
        let mut over = layer.piercings([point, point + from.away * reach]);
        over.retain(|(_, foot)| {
            self.plumb(foot.place).is_some_and(|under| {
                under.away.dot(&from.away) > 0.0 && under.height - from.height >= CLIMB * depth(foot)
            })
        });
        let exits =
            over.iter().filter(|(facet, foot)| foot.normal.dot(&from.away) * orientation.sign(*facet) > 0.0);
        let foot = exits.map(|exit| exit.1).max_by(|a, b| depth(a).total_cmp(&depth(b)))?;
        Some(Cover { foot, away: from.away, depth: depth(&foot), is_alone: over.len() == 1 })
    }
}
