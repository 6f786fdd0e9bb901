//! Two simplices that may touch.

use super::closest::Closest;
use crate::numerics::math::Vec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    PointFace,
    EdgeEdge,
    /// A vertex against the axis of a capsule, or the centre of a sphere.
    PointEdge,
    PointPlane,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair {
    pub kind: Kind,
    /// The first simplex's points and then the second's, with the last repeated if there are three.
    pub points: [u32; 4],
}

impl Kind {
    /// Cuts values at a pair's points into those of its two simplices.
    #[inline]
    pub fn sides<T>(self, values: &[T; 4]) -> [&[T]; 2] {
        values.split_at(if self == Self::EdgeEdge { 2 } else { 1 }).into()
    }

    #[inline]
    pub fn closest(self, corners: &[Vec3; 4]) -> Closest {
        match self {
            Self::PointFace => Closest::point_face(corners),
            Self::EdgeEdge => Closest::edge_edge(corners),
            Self::PointEdge => Closest::point_edge(corners, [1, 2]),
            Self::PointPlane => Closest::point_plane(corners),
        }
    }
}

impl Pair {
    #[inline]
    pub fn sides(&self) -> [&[u32]; 2] {
        self.kind.sides(&self.points)
    }
}
