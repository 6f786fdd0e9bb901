//! A flat shape's keys.

use serde_json::json;

use crate::document::{InputError, Table, Value};
use crate::geometry::mesh::{Contour, Curve, Drawn, Shape, arc_through, bezier};
use crate::numerics::math::{Vec2, Vec3};
use crate::schema::{Context, Definitions, Json, Stated, Unit, Up, Via};
use crate::units::LENGTH;

keys! {
    /// A flat shape, along its own two axes. It lies level unless it is placed otherwise.
    pub struct FlatShape(flat boundary: Boundary;) {
        /// The mean length of the triangles' sides. For a cloth, the engine chooses by default.
        optional edge: f64 [LENGTH, positive];
        /// Instead of an edge, a rectangle's grid of `[n, m]` cells. Vertex `(i, j)` has the index `i + j (n + 1)`.
        optional cells: [usize; 2] [RATIO, positive];
        /// An irregular mesh, which is the default, is constrained Delaunay. A grid lays squares along the warp wherever they fit.
        optional pattern: Fill;
        /// A direction in space along which to lay a grid, in the place of the warp.
        optional grid: Vec3;
        /// It chooses among irregular meshes.
        default seed: u64 = 0;
        /// A closed figure that is cut out.
        list holes "hole": Figure;
        /// A figure that the mesh has edges along, so that a pin or a crease can follow it.
        list guides "guide": Guide;
        flat location: Location;
    }

    /// Where a flat shape lies.
    #[derive(Default)]
    pub struct Location() {
        /// Where its origin is. For a pattern's piece that is the middle of its bounding box, and the default is the file's place.
        optional origin: Vec3 [LENGTH];
        /// The directions of its axes, whose cross product is its normal. By default they are x and z, or x and y if z is up.
        /// A pattern's piece that is given an origin stands upright, as it is drawn.
        optional axes: [Vec3; 2];
        /// The radius of a cylinder that it is bent round, which lies behind its origin and along its second axis. A negative one is in front.
        optional wrap: f64 [LENGTH];
    }

    /// A figure that a mesh follows.
    pub struct Guide(flat figure: Figure;) {
        /// A finer edge along it. Away from it the edge grows by a quarter of the distance.
        optional edge: f64 [LENGTH, positive];
    }

    /// A circle.
    pub struct Circle(
        /// Its radius.
        required radius: f64 [LENGTH, positive];
    ) {
        /// Its centre.
        default center: [f64; 2] [LENGTH] = [0.0; 2];
    }

    /// A corner of an outline, and the curve that leads to it.
    pub struct CurvedCorner(
        /// The corner.
        required to: Vec2 [LENGTH];
        flat course: CurveCourse;
    ) {}
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fill {
    Irregular,
    Grid,
}

choices!(Fill: "irregular" => Irregular, "grid" => Grid);

#[derive(Clone, Debug)]
pub enum Boundary {
    Rectangle([f64; 2]),
    Disc(Circle),
    Polygon(Vec<[f64; 2]>),
    Outline(Contour),
}

one_of! {
    Boundary {
        /// A width and a height, with a corner at the origin.
        "rectangle": [f64; 2] [LENGTH, or_one] = (size) => (Self::Rectangle(size));
        /// A circle.
        "disc": Circle = (circle) => (Self::Disc(circle));
        /// Its corners, in either direction.
        "polygon": Vec<[f64; 2]> [LENGTH] = (corners) => (Self::Polygon(corners));
        /// A polygon in which a corner may be a table, with the curve that leads to it.
        "outline": Contour = (contour) => (Self::Outline(contour));
    }
}

#[derive(Clone, Debug)]
pub enum Figure {
    Circle(Circle),
    Polygon(Vec<[f64; 2]>),
    Outline(Contour),
    Line(Vec<[f64; 2]>),
    Point([f64; 2]),
}

one_of! {
    /// A figure in a shape's plane.
    Figure {
        /// A circle.
        "circle": Circle = (circle) => (Self::Circle(circle));
        /// A polygon's corners.
        "polygon": Vec<[f64; 2]> [LENGTH] = (corners) => (Self::Polygon(corners));
        /// A polygon in which a corner may be a table, with the curve that leads to it.
        "outline": Contour = (contour) => (Self::Outline(contour));
        /// The points of an open line, which can only be a guide.
        "line": Vec<[f64; 2]> [LENGTH] = (points) => (Self::Line(points));
        /// One point, which can only be a guide.
        "point": [f64; 2] [LENGTH] = (point) => (Self::Point(point));
    }
}

#[derive(Clone, Debug)]
pub enum CurveCourse {
    Arc(Vec2),
    Bezier(Vec<Vec2>),
    Chords(Vec<Vec2>),
}

one_of! {
    CurveCourse {
        /// A point of a circular arc.
        "through": Vec2 [LENGTH] = (point) => (Self::Arc(point));
        /// The one or two control points of a Bézier curve.
        "control": Vec<Vec2> [LENGTH] = (points) => (Self::Bezier(points));
        /// The points between the corners of a curve that is drawn as short chords.
        "via": Vec<Vec2> [LENGTH] = (points) => (Self::Chords(points));
    }
}

impl Figure {
    fn curve(self, edge: f64) -> Curve {
        match self {
            Self::Circle(circle) => Curve::circle(circle.center, circle.radius),
            Self::Polygon(corners) => Curve::polygon(corners),
            Self::Outline(contour) => contour.curve(edge),
            Self::Line(points) => Curve::line(points),
            Self::Point(point) => Curve::line(vec![point]),
        }
    }

    fn of(curve: &Curve) -> Self {
        match curve.drawn() {
            Drawn::Circle(center, radius) => Self::Circle(Circle { radius, center: center.into() }),
            Drawn::Polygon(corners) => Self::Polygon(corners),
            Drawn::Outline(contour) => Self::Outline(contour),
            Drawn::Line(points) => Self::Line(points),
        }
    }
}

impl Location {
    /// The origin and the axes, with these as their defaults. It refuses a `table` whose `wrap` is zero.
    pub fn or(
        &self,
        (origin, axes): (Vec3, [Vec3; 2]),
        table: Table<'_>,
    ) -> Result<(Vec3, [Vec3; 2]), InputError> {
        match table.get("wrap").filter(|_| self.wrap == Some(0.0)) {
            Some(wrap) => Err(wrap.error("is no radius", "give one such as \"6 cm\"")),
            None => Ok((self.origin.unwrap_or(origin), self.axes.unwrap_or(axes))),
        }
    }
}

impl Via for Shape {
    type Keys = FlatShape;

    fn from_keys(keys: FlatShape, table: Table<'_>, context: &mut Context) -> Result<Self, InputError> {
        let (edge, refuse_cells) = (keys.edge.unwrap_or(f64::MAX), |problem, remedy| {
            Err(table.require("cells")?.error(problem, remedy))
        });
        if keys.cells.is_some() {
            table.one_of(&["edge", "cells"])?;
        }
        let mut shape = match (keys.boundary, keys.cells) {
            (_, Some(_)) if keys.pattern == Some(Fill::Irregular) => {
                return refuse_cells("cells make a grid", "give `edge` for an irregular mesh");
            }
            (Boundary::Rectangle(size), Some(cells)) => Self::cells(size, cells),
            (_, Some(_)) => {
                return refuse_cells(
                    "only a rectangle has cells",
                    "give `edge`, the length of the triangles' sides",
                );
            }
            (Boundary::Rectangle(size), _) => Self::rectangle(size, edge),
            (Boundary::Disc(circle), _) => Self::new(Figure::Circle(circle).curve(edge), edge),
            (Boundary::Polygon(corners), _) => Self::new(Curve::polygon(corners), edge),
            (Boundary::Outline(contour), _) => Self::new(contour.curve(edge), edge),
        };
        shape.holes = keys.holes.into_iter().map(|hole| hole.curve(edge)).collect();
        if keys.cells.is_none() && keys.edge.is_none() {
            shape = shape.freed();
        }
        for guide in keys.guides {
            let finer = guide.edge.unwrap_or(f64::MAX);
            shape.guides.push((guide.figure.curve(finer.min(shape.edge)), finer));
        }
        shape.grid =
            keys.grid.or((keys.pattern == Some(Fill::Grid)).then(|| context.warp.unwrap_or(Vec3::x())));
        let level = if context.up == Up::Y { Vec3::z() } else { Vec3::y() };
        let (origin, axes) = keys.location.or((Vec3::zeros(), [Vec3::x(), level]), table)?;
        Ok(shape.seed(keys.seed).place(origin, axes).wrapped(keys.location.wrap))
    }

    fn to_keys(&self) -> FlatShape {
        let boundary = match (self.rectangle, Figure::of(&self.outline)) {
            (Some(size), _) => Boundary::Rectangle(size.into()),
            (_, Figure::Circle(circle)) => Boundary::Disc(circle),
            (_, Figure::Outline(contour)) => Boundary::Outline(contour),
            (_, Figure::Polygon(points) | Figure::Line(points)) => Boundary::Polygon(points),
            (_, Figure::Point(point)) => Boundary::Polygon(vec![point]),
        };
        let guide = |(curve, edge): &(Curve, f64)| Guide {
            figure: Figure::of(curve),
            edge: Some(*edge).filter(|&edge| edge < f64::MAX),
        };
        FlatShape {
            edge: (!self.is_free() && self.cells.is_none()).then_some(self.edge),
            cells: self.cells,
            grid: self.grid,
            seed: self.seed,
            holes: self.holes.iter().map(Figure::of).collect(),
            guides: self.guides.iter().map(guide).collect(),
            location: Location { origin: Some(self.origin), axes: Some(self.axes), wrap: self.wrap },
            ..FlatShape::stating(boundary)
        }
    }
}

serde_as_stated!(Shape);

/// Each item is a corner that a straight edge leads to, or a table of a corner and its curve.
impl Stated for Contour {
    fn read(value: &Value, _: Unit, context: &mut Context) -> Result<Self, InputError> {
        let corners = value.list(|item| match item.entries() {
            Ok(_) => {
                CurvedCorner::read(item, Unit::NONE, context).map(|corner| (corner.to, corner.course, item))
            }
            Err(_) => Vec2::read(item, Unit::of(LENGTH), context)
                .map(|to| (to, CurveCourse::Chords(Vec::new()), item)),
        })?;
        let edges =
            corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&(from, ..), (to, course, item))| {
                let between = |points: &[Vec2]| [&[from], points, &[*to]].concat();
                match course {
                    CurveCourse::Chords(points) => Ok(between(points)),
                    CurveCourse::Arc(point) => arc_through([from, *point, *to]).ok_or_else(|| {
                        item.error(
                            "no arc leads through its point",
                            "give a point on the arc, between its ends",
                        )
                    }),
                    CurveCourse::Bezier(controls) if matches!(controls.len(), 1 | 2) => {
                        Ok(bezier(&between(controls)))
                    }
                    CurveCourse::Bezier(_) => Err(item
                        .error("is no Bézier curve", "give one or two control points, as in [[0.1, 0.2]]")),
                }
            });
        let outline = Self { edges: edges.collect::<Result<_, _>>()? };
        let remedy = "edge n runs from corner n to the next, counted from zero";
        outline.check().map(|()| outline).map_err(|problem| value.error(problem, remedy))
    }

    fn write(&self, unit: Unit) -> Json {
        let leading = self.edges.last().into_iter().chain(&self.edges).take(self.edges.len());
        let corner = |edge: &Vec<Vec2>| match edge[..] {
            [_, ref between @ .., to] if !between.is_empty() => {
                CurvedCorner::stating(to, CurveCourse::Chords(between.into())).write(unit)
            }
            _ => edge[edge.len() - 1].write(unit),
        };
        leading.map(corner).collect()
    }

    fn schema(unit: Unit, definitions: &mut Definitions) -> Json {
        let corners = [Vec2::schema(Unit::of(LENGTH), definitions), CurvedCorner::schema(unit, definitions)];
        json!({ "type": "array", "items": { "anyOf": corners } })
    }
}
