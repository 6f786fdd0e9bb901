//! One body where it is, for questions about single points and lines.

use std::borrow::Cow;

use super::body::{Body, Facet};
use super::closest::Closest;
use super::crossing::pierces;
use super::placement::{Placement, Points};
use super::tree::Tree;
use super::world::World;
use crate::numerics::math::Vec3;

pub struct Posed<'a> {
    pub body: &'a Body,
    /// Only the body's own, from its first.
    pub points: Cow<'a, [Vec3]>,
    pub tree: Cow<'a, Tree>,
}

/// A material point of a body. For a sphere or a capsule it is on the axis.
#[derive(Clone, Copy)]
pub struct Foot {
    pub corners: [u32; 3],
    pub weights: Vec3,
    pub place: Vec3,
    /// The normal of its face, or zero.
    pub normal: Vec3,
}

impl Foot {
    /// The point of a facet that is nearest to `point`.
    pub fn new(corners: [u32; 3], [a, b, c]: [Vec3; 3], point: Vec3) -> Self {
        let closest = match corners[1] == corners[2] {
            true => Closest::point_edge(&[point, a, b, c], [1, 2]),
            false => Closest::point_face(&[point, a, b, c]),
        };
        let weights = -closest.weights.fixed_rows::<3>(1);
        let normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default();
        Self { corners, weights, place: point - closest.normal * closest.distance, normal }
    }

    /// Each corner, with its weight times `sign`.
    pub fn terms(&self, sign: f64) -> impl Iterator<Item = (u32, f64)> + use<> {
        self.corners.into_iter().zip(<[f64; 3]>::from(self.weights * sign)).filter(|term| term.1 != 0.0)
    }
}

/// The one of some `feet` that is nearest to a `point`.
pub fn nearest_foot(point: Vec3, feet: impl Iterator<Item = Foot>) -> Option<Foot> {
    feet.min_by(|a, b| (a.place - point).norm().total_cmp(&(b.place - point).norm()))
}

impl World {
    /// An obstacle in the frame in which it has its boxes already: where it rests or, if it deforms, where it is.
    pub(super) fn in_own_frame<'a>(&'a self, body: usize, placement: &'a Placement) -> Posed<'a> {
        let body = &self.bodies[body];
        let (points, tree) = match &placement.pose {
            Some(pose) => (&pose.points[..], pose.tree.get_or_init(|| body.tree_at(&pose.points))),
            None => (&self.rest[body.span()], &body.resting),
        };
        Posed { body, points: points.into(), tree: Cow::Borrowed(tree) }
    }

    pub(super) fn posed<'a>(&'a self, at: &'a Points, index: usize) -> Posed<'a> {
        match index.checked_sub(self.cloths).map(|obstacle| &at.obstacles[obstacle]) {
            Some(placement) if placement.is_in_own_frame() => self.in_own_frame(index, placement),
            _ => {
                let body = &self.bodies[index];
                let points = Vec::from_iter(body.points.clone().map(|point| self.position(at, point)));
                Posed { body, tree: Cow::Owned(body.tree_at(&points)), points: points.into() }
            }
        }
    }
}

impl Placement {
    pub(super) fn is_in_own_frame(&self) -> bool {
        self.pose.is_some() || *self == Self::default()
    }

    pub(super) fn to_own_frame(&self, point: Vec3) -> Vec3 {
        if self.pose.is_some() { point } else { self.rest_of(point) }
    }
}

impl Posed<'_> {
    pub fn corners(&self, facet: &Facet) -> [Vec3; 3] {
        facet.corners.map(|point| self.points[(point - self.body.points.start) as usize])
    }

    /// The nearest point that is within `reach` of `point` and `counts`, with its facet's place in the body.
    pub fn nearest(
        &self,
        point: Vec3,
        mut reach: f64,
        counts: impl Fn(usize, &Foot) -> bool,
    ) -> Option<(usize, Foot)> {
        let mut best = None;
        reach += self.body.core;
        self.tree.walk(point, |bounds, leaves| {
            let is_near = bounds.distance(point) < reach;
            if is_near && leaves.len() == 1 {
                let facet = &self.body.facets[leaves.start];
                let foot = Foot::new(facet.corners, self.corners(facet), point);
                if (foot.place - point).norm() < reach && counts(leaves.start, &foot) {
                    (reach, best) = ((foot.place - point).norm(), Some((leaves.start, foot)));
                }
            }
            is_near
        });
        best
    }

    /// The nearest point of its surface, if that is within `reach`. A plane has one too.
    pub fn nearest_on_surface(&self, point: Vec3, reach: f64) -> Option<Foot> {
        if self.body.is_half_space {
            let normal = (self.points[1] - self.points[0]).normalize();
            let (height, corners) = (normal.dot(&(point - self.points[0])), [self.body.points.start; 3]);
            return (height < reach).then(|| Foot {
                corners,
                weights: Vec3::x(),
                place: point - normal * height,
                normal,
            });
        }
        let foot = self.nearest(point, reach, |_, _| true)?.1;
        let normal = (point - foot.place).try_normalize(0.0).filter(|_| self.body.core > 0.0);
        Some(normal.map_or(foot, |normal| Foot {
            place: foot.place + normal * self.body.core,
            normal,
            ..foot
        }))
    }

    /// Where the straight line between two points goes through its faces, with their places in the body.
    pub fn piercings(&self, ends: [Vec3; 2]) -> Vec<(usize, Foot)> {
        let mut found = Vec::new();
        self.tree.walk(ends[0], |bounds, leaves| {
            let (is_met, facet) = (bounds.is_met_by(ends), &self.body.facets[leaves.start]);
            if is_met && leaves.len() == 1 {
                let corners = self.corners(facet);
                found.extend(
                    pierces(ends, corners)
                        .map(|place| (leaves.start, Foot::new(facet.corners, corners, place))),
                );
            }
            is_met
        });
        found
    }
}
