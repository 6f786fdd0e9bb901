//! What is inside a shape, and how large its triangles should be there.

use super::curve::{Curve, Stroke};
use crate::geometry::mesh::error::{MAX_VERTICES, MeshError, TOO_FINE};
use crate::numerics::math::{Vec2, is_positive};

/// How fast the edge length grows with the distance from a finer curve.
const GRADING: f64 = 0.25;
/// The fewest sides that stand for a circle.
const CIRCLE_SIDES: f64 = 12.0;
/// Points closer than this share of the outline's length are one point.
const COINCIDENT: f64 = 1e-9;

/// A guide's end this many edge lengths from another stroke is meant to be on it.
const SNAP: f64 = 0.1;

pub struct Region<'a> {
    outline: &'a Curve,
    holes: &'a [Curve],
    /// Every stroke that the mesh follows, the boundary's first, with the edge length along it.
    pub strokes: Vec<(Stroke, f64)>,
    boundary_strokes: usize,
    pub edge: f64,
    pub tolerance: f64,
    pub bounds: [Vec2; 2],
}

impl<'a> Region<'a> {
    pub fn new(
        outline: &'a Curve,
        holes: &'a [Curve],
        guides: &[(Curve, f64)],
        edge: f64,
    ) -> Result<Self, MeshError> {
        let boundary = || [outline].into_iter().chain(holes);
        if !boundary()
            .all(|curve| curve.closed && curve.strokes.iter().all(|stroke| is_positive(stroke.length())))
        {
            return Err(MeshError::Shape(
                "an outline and holes that are circles with a radius, or polygons of three points or more",
            ));
        }
        let curves = boundary()
            .map(|curve| (curve, edge))
            .chain(guides.iter().map(|(curve, size)| (curve, size.min(edge))));
        let sized = |stroke: &Stroke, size: f64| match stroke {
            Stroke::Segment(a, b) if a == b => (*stroke, size),
            Stroke::Segment(..) => (*stroke, size.min(stroke.length())),
            Stroke::Circle(..) => (*stroke, size.min(stroke.length() / CIRCLE_SIDES)),
        };
        let strokes: Vec<_> = curves
            .flat_map(|(curve, size)| curve.strokes.iter().map(move |stroke| sized(stroke, size)))
            .collect();
        if !strokes.iter().all(|(stroke, size)| is_positive(*size) && stroke.at(0.5).norm().is_finite()) {
            return Err(MeshError::Shape("finite points, and circles with a radius above zero"));
        }
        let corners =
            outline.strokes.iter().flat_map(|stroke| [stroke.ends(), stroke.quarter_points()].concat());
        let bounds = corners.fold([outline.strokes[0].at(0.0); 2], |[low, high], corner| {
            [low.inf(&corner), high.sup(&corner)]
        });
        let tolerance = COINCIDENT * outline.strokes.iter().map(Stroke::length).sum::<f64>();
        let banded: f64 = strokes.iter().map(|(stroke, size)| 2.0 * stroke.length() / (GRADING * size)).sum();
        if (bounds[1] - bounds[0]).product() / (edge * edge) + banded > MAX_VERTICES as f64
            || strokes.iter().any(|stroke| stroke.1 < 100.0 * tolerance)
        {
            return Err(TOO_FINE);
        }
        let boundary_strokes = boundary().map(|curve| curve.strokes.len()).sum();
        let mut region = Self { outline, holes, strokes, boundary_strokes, edge, tolerance, bounds };
        region.check_boundary()?;
        region.snap_guides();
        Ok(region)
    }

    fn check_boundary(&self) -> Result<(), MeshError> {
        let boundary = &self.strokes[..self.boundary_strokes];
        for (index, (stroke, _)) in boundary.iter().enumerate() {
            for (other, _) in &boundary[..index] {
                let joined = matches!((stroke, other), (Stroke::Segment(a, b), Stroke::Segment(c, d)) if a == d || b == c);
                if !joined && !stroke.crossings(other, self.tolerance).is_empty() {
                    return Err(MeshError::Shape("an outline and holes that do not cross or touch"));
                }
            }
        }
        for (index, hole) in self.holes.iter().enumerate() {
            let point = hole.strokes[0].at(0.0);
            if !self.outline.encloses(point)
                || self.holes.iter().enumerate().any(|(other, curve)| other != index && curve.encloses(point))
            {
                return Err(MeshError::Shape("holes that are inside the outline and outside each other"));
            }
        }
        Ok(())
    }

    /// Moves a guide's end onto a stroke that it nearly meets, as when its coordinates are rounded.
    /// The gap would be filled with needles. A line's end moves along the line, if that gets there.
    fn snap_guides(&mut self) {
        for index in self.boundary_strokes..self.strokes.len() {
            let (Stroke::Segment(a, b), size) = self.strokes[index] else { continue };
            let others =
                || self.strokes.iter().enumerate().filter(|other| other.0 != index).map(|other| other.1.0);
            let snap = |end: Vec2| {
                let reach = SNAP * self.size(end);
                let nearest = |points: &mut dyn Iterator<Item = Vec2>| {
                    points
                        .filter(|point| (point - end).norm() <= reach)
                        .min_by(|p, q| (p - end).norm().total_cmp(&(q - end).norm()))
                };
                let ahead = (b - a)
                    .try_normalize(0.0)
                    .map(|along| Stroke::Segment(end - along * reach, end + along * reach));
                nearest(&mut others().flat_map(|other| other.ends()))
                    .or_else(|| {
                        nearest(&mut others().flat_map(|other| {
                            ahead.map(|ahead| ahead.crossings(&other, self.tolerance)).unwrap_or_default()
                        }))
                    })
                    .or_else(|| nearest(&mut others().map(|other| other.at(other.nearest(end)))))
                    .unwrap_or(end)
            };
            self.strokes[index] = (Stroke::Segment(snap(a), snap(b)), size);
        }
    }

    pub fn is_on_boundary(&self, point: Vec2) -> bool {
        self.strokes[..self.boundary_strokes]
            .iter()
            .any(|(stroke, _)| stroke.distance(point) <= self.tolerance)
    }

    /// Strictly inside.
    pub fn contains(&self, point: Vec2) -> bool {
        self.outline.encloses(point)
            && !self.holes.iter().any(|hole| hole.encloses(point))
            && !self.is_on_boundary(point)
    }

    /// The distance to the nearest stroke.
    pub fn clearance(&self, point: Vec2) -> f64 {
        self.strokes.iter().map(|(stroke, _)| stroke.distance(point)).fold(f64::INFINITY, f64::min)
    }

    /// The edge length wanted at a point.
    pub fn size(&self, point: Vec2) -> f64 {
        let finer = self.strokes.iter().filter(|stroke| stroke.1 < self.edge);
        finer.map(|(stroke, size)| size + GRADING * stroke.distance(point)).fold(self.edge, f64::min)
    }
}
