//! Curved outlines that a program draws, and what a curve was drawn as.

use super::contour::{Contour, Polyline, arc_through, bezier};
use super::curve::{Curve, Stroke};
use crate::geometry::mesh::error::MeshError;
use crate::numerics::math::{Vec2, is_positive};

/// A closed outline of straight edges, arcs and Bézier curves, in metres. Each edge leads to the next corner.
#[derive(Clone, Debug)]
pub struct Outline {
    corners: Vec<Vec2>,
    /// Each edge as a line, but for an arc that cannot be drawn.
    edges: Vec<Option<Polyline>>,
}

impl Outline {
    /// Starts at corner zero.
    pub fn new(start: [f64; 2]) -> Self {
        Self { corners: vec![start.into()], edges: Vec::new() }
    }

    /// Adds a straight edge.
    #[must_use]
    pub fn line_to(self, to: [f64; 2]) -> Self {
        self.with(to, |from| Some(vec![from, to.into()]))
    }

    /// Adds the circular arc that passes `through` a point.
    #[must_use]
    pub fn arc_to(self, through: [f64; 2], to: [f64; 2]) -> Self {
        self.with(to, |from| arc_through([from, through.into(), to.into()]))
    }

    /// Adds the Bézier curve with these control points.
    #[must_use]
    pub fn bezier_to(self, controls: &[[f64; 2]], to: [f64; 2]) -> Self {
        let points = controls.iter().copied().chain([to]).map(Vec2::from);
        self.with(to, |from| Some(bezier(&Vec::from_iter([from].into_iter().chain(points)))))
    }

    fn with(mut self, to: [f64; 2], edge: impl FnOnce(Vec2) -> Option<Polyline>) -> Self {
        self.edges.push(edge(self.corners[self.edges.len()]));
        self.corners.push(to.into());
        self
    }

    /// The curve for a [`Shape`](crate::Shape) whose triangles have sides of `edge`. A straight edge closes an outline
    /// that has not come back to its start.
    pub fn curve(self, edge: f64) -> Result<Curve, MeshError> {
        let start = self.corners[0];
        let closed = if self.corners.last() == Some(&start) { self } else { self.line_to(start.into()) };
        let edges = closed.edges.into_iter().enumerate().map(|(index, edge)| {
            edge.ok_or_else(|| MeshError::Outline(format!("edge {index}: no arc leads through its point")))
        });
        let contour = Contour { edges: edges.collect::<Result<_, _>>()? };
        if !is_positive(edge) {
            return Err(MeshError::Shape("an edge length above zero"));
        }
        contour.check().map(|()| contour.curve(edge)).map_err(MeshError::Outline)
    }
}

/// What a curve was made from.
pub enum Drawn {
    Circle(Vec2, f64),
    Polygon(Vec<[f64; 2]>),
    Line(Vec<[f64; 2]>),
    Outline(Contour),
}

impl Curve {
    pub(crate) fn drawn(&self) -> Drawn {
        let ends = Vec::from_iter(self.strokes.iter().flat_map(Stroke::ends));
        let points =
            ends.iter().step_by(2).chain(ends.last().filter(|_| !self.closed)).map(|&point| point.into());
        match (&self.curved, &self.strokes[..]) {
            (Some(_), _) => Drawn::Outline(self.contour()),
            (_, &[Stroke::Circle(center, radius)]) => Drawn::Circle(center, radius),
            _ if self.closed => Drawn::Polygon(points.collect()),
            _ => Drawn::Line(points.collect()),
        }
    }
}
