//! What is inside a shape, and how large its triangles should be there.

use super::boxes::{Bounds, Boxes};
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

pub struct Region {
    /// Every stroke that the mesh follows, the boundary's first, with the edge length along it.
    pub strokes: Vec<(Stroke, f64)>,
    boundary_strokes: usize,
    boxes: Boxes,
    pub edge: f64,
    pub tolerance: f64,
    pub bounds: [Vec2; 2],
}

impl Region {
    pub fn new(
        outline: &Curve,
        holes: &[Curve],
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
        let mut region =
            Self { boxes: Boxes::new(&strokes), strokes, boundary_strokes, edge, tolerance, bounds };
        region.check_boundary(outline, holes)?;
        region.snap_guides();
        region.boxes = Boxes::new(&region.strokes);
        Ok(region)
    }

    /// The strokes whose boxes are within `reach` of the box with these `corners`, and perhaps a few more, in order.
    pub fn near(&self, corners: [Vec2; 2], reach: f64) -> Vec<usize> {
        let mut found = Vec::new();
        self.boxes.search(|bounds| bounds.gap(corners) <= reach, |index| found.push(index));
        found
    }

    /// The strokes before this one that may meet it.
    pub fn earlier(&self, index: usize) -> impl Iterator<Item = &Stroke> {
        let near = self.near(Bounds::of(&self.strokes[index].0, 0.0).corners, 2.0 * self.tolerance);
        near.into_iter().take_while(move |&other| other < index).map(|other| &self.strokes[other].0)
    }

    fn check_boundary(&self, outline: &Curve, holes: &[Curve]) -> Result<(), MeshError> {
        for (index, (stroke, _)) in self.strokes[..self.boundary_strokes].iter().enumerate() {
            for other in self.earlier(index) {
                let joined = matches!((stroke, other), (Stroke::Segment(a, b), Stroke::Segment(c, d)) if a == d || b == c);
                if !joined && !stroke.crossings(other, self.tolerance).is_empty() {
                    return Err(MeshError::Shape("an outline and holes that do not cross or touch"));
                }
            }
        }
        let mut first = outline.strokes.len();
        for hole in holes {
            let (point, its) = (hole.strokes[0].at(0.0), first..first + hole.strokes.len());
            if !self.is_enclosed(point, |index| index < outline.strokes.len())
                || !self.is_enclosed(point, |index| !its.contains(&index))
            {
                return Err(MeshError::Shape("holes that are inside the outline and outside each other"));
            }
            first = its.end;
        }
        Ok(())
    }

    /// Whether an odd number of the boundary's curves go round a point. Only the strokes that `count` are looked at.
    fn is_enclosed(&self, point: Vec2, counts: impl Fn(usize) -> bool) -> bool {
        let (mut is_inside, ray) = (false, [point, Vec2::new(f64::INFINITY, point.y)]);
        self.boxes.search(
            |bounds| bounds.gap(ray) <= self.tolerance,
            |index| {
                is_inside ^=
                    index < self.boundary_strokes && counts(index) && self.strokes[index].0.toggles(point)
            },
        );
        is_inside
    }

    /// Moves a guide's end onto a stroke that it nearly meets, as when its coordinates are rounded.
    /// The gap would be filled with needles. A line's end moves along the line, if that gets there.
    fn snap_guides(&mut self) {
        for index in self.boundary_strokes..self.strokes.len() {
            let (Stroke::Segment(a, b), size) = self.strokes[index] else { continue };
            let snap = |end: Vec2| {
                let reach = SNAP * self.size(end);
                // The boxes are of the guides before they were moved, which is by less than this margin.
                let near = self.near([end; 2], reach + SNAP * self.edge);
                let others =
                    || near.iter().filter(|&&other| other != index).map(|&other| self.strokes[other].0);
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
        let distance = |index: usize| {
            if index < self.boundary_strokes { self.strokes[index].0.distance(point) } else { f64::INFINITY }
        };
        self.boxes.least(2.0 * self.tolerance, |bounds| bounds.gap([point; 2]), distance) <= self.tolerance
    }

    /// Strictly inside.
    pub fn contains(&self, point: Vec2) -> bool {
        self.is_enclosed(point, |_| true) && !self.is_on_boundary(point)
    }

    /// Inside, or on the boundary.
    pub fn covers(&self, point: Vec2) -> bool {
        self.contains(point) || self.is_on_boundary(point)
    }

    /// The distance to the nearest stroke, or `enough` if that is less.
    pub fn clearance(&self, point: Vec2, enough: f64) -> f64 {
        self.boxes.least(
            enough,
            |bounds| bounds.gap([point; 2]),
            |index| self.strokes[index].0.distance(point),
        )
    }

    /// The edge length wanted at a point.
    pub fn size(&self, point: Vec2) -> f64 {
        let wanted = |index: usize| match self.strokes[index] {
            (stroke, size) if size < self.edge => size + GRADING * stroke.distance(point),
            _ => self.edge,
        };
        self.boxes.least(self.edge, |bounds| bounds.size + GRADING * bounds.gap([point; 2]), wanted)
    }
}
