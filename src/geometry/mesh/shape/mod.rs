//! Flat shapes, and meshes of them.

mod boxes;
pub mod contour;
mod course;
mod curve;
mod fill;
mod morph;
mod path;
mod region;
mod strip;
mod wireframe;

pub use contour::{
    Contour, Polyline, arc, arc_through, at_share, bezier, corners_of, divided, length, middle,
    nearest_share, turn,
};
pub use curve::Curve;
pub use morph::Morph;
pub use path::{Drawn, Outline};
pub use strip::Strip;

use std::f64::consts::TAU;

use nalgebra::Matrix2;

use self::course::Courses;
use self::fill::Triangulation;
use self::region::Region;
use super::count::Count;
use super::error::{MAX_VERTICES, MeshError, TOO_FINE};
use super::triangles::{Bow, Mesh};
use crate::numerics::math::{Vec2, Vec3, is_finite, is_positive};

/// A shape with no edge of its own has this many along the side of a square of its area, until one is chosen.
const PROVISIONAL: f64 = 20.0;
/// A curve that stays within this share of an edge from those that the mesh follows already is taken to mean them.
const ALONGSIDE: f64 = 0.25;

/// A flat piece of cloth to be meshed. Lengths are in metres, along the shape's own two axes.
///
/// It lies level unless [placed](Self::place) otherwise, with its axes along x and z.
#[derive(Clone, Debug)]
pub struct Shape {
    pub(crate) outline: Curve,
    /// The size, if the outline is a rectangle.
    pub(crate) rectangle: Option<Vec2>,
    pub(crate) edge: f64,
    /// Whether the engine is to choose the edge.
    is_free: bool,
    pub(crate) holes: Vec<Curve>,
    pub(crate) guides: Vec<(Curve, f64)>,
    pub(crate) grid: Option<Vec3>,
    pub(crate) cells: Option<[usize; 2]>,
    pub(crate) seed: u64,
    pub(crate) origin: Vec3,
    pub(crate) axes: [Vec3; 2],
    /// The radius of the cylinder that it is wrapped round.
    pub(crate) wrap: Option<f64>,
    /// The surface that it was unrolled from, and is placed on.
    mould: Option<Strip>,
    /// If it is turned or mirrored in its plane before it is placed: by what, and the point that then is at its origin.
    pose: Option<(Matrix2<f64>, Vec2)>,
}

impl Shape {
    /// A polygon or a circle, to be filled with irregular triangles whose sides average `edge`.
    pub fn new(outline: Curve, edge: f64) -> Self {
        Self {
            outline,
            wrap: None,
            mould: None,
            pose: None,
            rectangle: None,
            edge,
            is_free: false,
            holes: Vec::new(),
            guides: Vec::new(),
            grid: None,
            cells: None,
            seed: 0,
            origin: Vec3::zeros(),
            axes: [Vec3::x(), Vec3::z()],
        }
    }

    /// A polygon, a circle or an [outline](Outline) with no edge length. The engine chooses the mesh of a [panel](crate::Panel::new)
    /// or a [cloth](crate::Cloth::shaped) of it.
    pub fn outlined(outline: Curve) -> Self {
        Self::new(outline, 1.0).freed()
    }

    pub(crate) fn freed(self) -> Self {
        Self { is_free: true, cells: None, ..self.with_edge(self.count().area.sqrt() / PROVISIONAL) }
    }

    pub(crate) fn is_free(&self) -> bool {
        self.is_free
    }

    pub(crate) fn with_edge(&self, edge: f64) -> Self {
        let traced = |curve: &Curve| match curve.curved {
            Some(_) if is_positive(edge) => curve.contour().curve(edge),
            _ => curve.clone(),
        };
        Self {
            edge,
            outline: traced(&self.outline),
            holes: self.holes.iter().map(traced).collect(),
            cells: None,
            ..self.clone()
        }
    }

    /// With the outline, the holes and the mesh of another, in its own place.
    pub(crate) fn cut_as(&self, other: &Self) -> Self {
        let Self { origin, axes, wrap, pose, .. } = *self;
        Self { origin, axes, wrap, pose, mould: self.mould.clone(), ..other.clone() }
    }

    /// With another outline. It has no grid of cells then.
    pub(crate) fn with_outline(&self, outline: &Contour) -> Self {
        Self { outline: outline.curve(self.edge), rectangle: None, cells: None, ..self.clone() }
    }

    /// Whether a `point` is nearer to one of its holes than to its outline.
    pub(crate) fn is_nearer_a_hole(&self, point: Vec2) -> bool {
        let distance = |curve: &Curve| {
            let feet = curve.strokes.iter().map(|stroke| (stroke.at(stroke.nearest(point)) - point).norm());
            feet.fold(f64::INFINITY, f64::min)
        };
        self.holes.iter().any(|hole| distance(hole) < distance(&self.outline))
    }

    pub(crate) fn moulded(self, mould: Strip) -> Self {
        Self { mould: Some(mould), ..self }
    }

    pub(crate) fn posed(self, frame: Matrix2<f64>, anchor: Vec2) -> Self {
        Self { pose: Some((frame, anchor)), ..self }
    }

    /// Its axes, as square unit vectors.
    fn unit_axes(&self) -> [Vec3; 2] {
        let [first, second] = self.axes.map(|axis| axis.normalize());
        [first, (second - first * first.dot(&second)).normalize()]
    }

    fn in_pose(&self, point: Vec2) -> Vec2 {
        self.pose.map_or(point, |(frame, anchor)| frame * point - anchor)
    }

    /// Where a point of it is in space.
    pub(crate) fn position(&self, point: Vec2) -> Vec3 {
        let ([first, second], at) = (self.unit_axes(), self.in_pose(point));
        let across = self.wrap.map_or(first * at.x, |radius| {
            (first * (at.x / radius).sin() + first.cross(&second) * ((at.x / radius).cos() - 1.0)) * radius
        });
        self.mould.as_ref().map_or(self.origin + across + second * at.y, |mould| mould.place(point))
    }

    /// Where a point of it is placed, unless it is wrapped.
    pub(crate) fn placed(&self, point: Vec2) -> Option<Vec3> {
        let on_plane =
            || self.plane(None).map(|(origin, axes)| origin + axes[0] * point.x + axes[1] * point.y);
        self.mould.as_ref().map(|mould| mould.place(point)).or_else(on_plane)
    }

    /// Where its origin and its unit axes are, unless it is wrapped. One that is moulded has them only `near` a point.
    pub(crate) fn plane(&self, near: Option<Vec3>) -> Option<(Vec3, [Vec3; 2])> {
        match &self.mould {
            Some(mould) => near.map(|point| mould.plane_near(point)),
            None => (self.wrap.is_none() && self.pose.is_none())
                .then(|| (self.origin, self.axes.map(|axis| axis.normalize()))),
        }
    }

    /// With a guide along the rim of a region that is to be selected. Where the mesh has a curve there already, only
    /// the rim's corners are marked on that.
    pub(crate) fn following(self, rim: &Curve) -> Self {
        let Ok(region) = Region::new(&self.outline, &self.holes, &self.guides, self.edge) else {
            return self;
        };
        let (reach, mut guides) = (ALONGSIDE * self.edge, Vec::new());
        for stroke in &rim.strokes {
            let samples = (stroke.length() / reach).ceil().clamp(1.0, 1e4) as usize;
            let mut points = (0..=samples).map(|sample| stroke.at(sample as f64 / samples as f64));
            if points.any(|point| region.contains(point) && region.clearance(point, 2.0 * reach) > reach) {
                guides.push(Curve { strokes: vec![*stroke], closed: false, curved: None });
                continue;
            }
            for end in stroke.ends() {
                let feet = region.strokes.iter().map(|(other, _)| other.at(other.nearest(end)));
                let foot = feet.min_by(|a, b| (a - end).norm().total_cmp(&(b - end).norm()));
                // A lone point stands for the cloth that is nearest to it, however far that is.
                let is_meant = |foot: &Vec2| stroke.length() == 0.0 || (foot - end).norm() <= reach;
                guides.extend(foot.filter(is_meant).map(|foot| Curve::line(vec![foot.into()])));
            }
        }
        guides.into_iter().fold(self, |shape, guide| shape.guide(guide, f64::MAX))
    }

    /// A rectangle with a corner at the origin.
    pub fn rectangle([width, height]: [f64; 2], edge: f64) -> Self {
        let outline = Curve::polygon(vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]]);
        Self { rectangle: Some(Vec2::new(width, height)), ..Self::new(outline, edge) }
    }

    /// A rectangle of `cells`, each cut along its rising diagonal. Vertex `(i, j)` has the index
    /// `i + j × (cells[0] + 1)`.
    pub fn cells(size: [f64; 2], cells: [usize; 2]) -> Self {
        Self { cells: Some(cells), ..Self::rectangle(size, size[0] / cells[0] as f64) }
    }

    /// A disc about the origin.
    pub fn disc(radius: f64, edge: f64) -> Self {
        Self::new(Curve::circle([0.0; 2], radius), edge)
    }

    /// Cuts out a polygon or a circle.
    #[must_use]
    pub fn hole(mut self, hole: Curve) -> Self {
        self.holes.push(hole);
        self
    }

    /// Makes the mesh follow a curve, such as the rim of a support, with sides of `edge` along it
    /// that grow gradually away from it.
    #[must_use]
    pub fn guide(mut self, curve: Curve, edge: f64) -> Self {
        self.guides.push((curve, edge));
        self
    }

    /// Fills the shape with a square grid along `warp`, a direction in space, wherever one fits.
    #[must_use]
    pub fn grid(self, warp: impl Into<Vec3>) -> Self {
        Self { grid: Some(warp.into()), ..self }
    }

    /// Chooses among irregular meshes.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Puts the shape's origin at `origin` and its axes along two perpendicular directions.
    #[must_use]
    pub fn place(self, origin: impl Into<Vec3>, axes: [impl Into<Vec3>; 2]) -> Self {
        Self { origin: origin.into(), axes: axes.map(Into::into), ..self }
    }

    /// Generates the mesh. Its normal is the cross product of the axes, and its UVs are the shape's own coordinates.
    pub fn mesh(&self) -> Result<Mesh, MeshError> {
        self.mesh_along(None)
    }

    /// About the size of its mesh. Finer edges along guides are not counted.
    pub(crate) fn count(&self) -> Count {
        let holes: f64 = self.holes().iter().map(|hole| hole.signed_area().abs()).sum();
        let area = (self.contour().signed_area().abs() - holes).max(0.0);
        if let Some([columns, rows]) = self.cells.map(|cells| cells.map(|count| count as f64)) {
            return Count { vertices: (columns + 1.0) * (rows + 1.0), triangles: 2.0 * columns * rows, area };
        }
        match self.grid {
            Some(_) => Count::of_triangles(2.0 * area / self.edge.powi(2), area),
            None => Count::of_area(area, self.edge),
        }
    }

    /// Bends the first axis round a cylinder of this radius (m), which runs along the second axis, behind the origin.
    /// A negative radius puts the cylinder in front.
    #[must_use]
    pub fn wrap(self, radius: f64) -> Self {
        self.wrapped(Some(radius))
    }

    pub(crate) fn wrapped(self, radius: Option<f64>) -> Self {
        Self { wrap: radius, ..self }
    }

    pub(crate) fn bounds(&self) -> [Vec2; 2] {
        contour::corners_of(self.contour().points())
    }

    pub(crate) fn edge(&self) -> f64 {
        self.edge
    }

    pub(crate) fn is_curved(&self) -> bool {
        self.outline.curved.is_some()
    }

    /// The true outline.
    pub(crate) fn contour(&self) -> Contour {
        self.outline.contour()
    }

    pub(crate) fn holes(&self) -> Vec<Contour> {
        self.holes.iter().map(Curve::contour).collect()
    }

    /// The outline's corners, in its order. A circle has none.
    pub(crate) fn corners(&self) -> Vec<Vec2> {
        let is_circle = matches!(self.outline.strokes[..], [curve::Stroke::Circle(..)]);
        if is_circle { Vec::new() } else { self.contour().corners() }
    }

    /// This shape, with a vertex only at each corner of a curved outline that `stands_for` itself.
    pub(crate) fn merging(&self, stands_for: &[usize]) -> Self {
        let polygon = self.is_curved().then(|| self.contour().polygon(self.edge, stands_for));
        Self { outline: polygon.unwrap_or_else(|| self.outline.clone()), ..self.clone() }
    }

    /// Refuses axes, sizes and a radius that no mesh can be made with.
    fn check(&self) -> Result<(), MeshError> {
        let [first, second] = self.axes.map(|axis| axis.normalize());
        if !is_finite(&first) || !is_finite(&second) || first.dot(&second).abs() > 1e-3 {
            return Err(MeshError::Shape("two perpendicular axes"));
        }
        if self.rectangle.is_some_and(|size| !size.iter().all(|&side| is_positive(side))) {
            return Err(MeshError::Shape("a size above zero"));
        }
        if !is_positive(self.edge) || !self.guides.iter().all(|guide| is_positive(guide.1)) {
            return Err(MeshError::Shape("an edge length above zero"));
        }
        let [low, high] = contour::corners_of(self.contour().points().map(|point| self.in_pose(point)));
        if self.wrap.is_some_and(|radius| high.x - low.x > TAU * radius.abs()) {
            return Err(MeshError::Shape(
                "a larger radius to be wrapped round: it would go round more than once",
            ));
        }
        Ok(())
    }

    /// Generates the mesh. A `warp` in the shape's own axes overrules that of a grid.
    pub(crate) fn mesh_along(&self, warp: Option<Vec2>) -> Result<Mesh, MeshError> {
        self.check()?;
        let [first, second] = self.unit_axes();
        let grain = self.grid.map(|direction| {
            let projected = Vec2::new(direction.dot(&first), direction.dot(&second))
                .try_normalize(1e-3 * direction.norm());
            warp.or(projected).unwrap_or(Vec2::x())
        });
        let plain = self.holes.is_empty() && self.guides.is_empty();
        let grid = match (self.rectangle, self.cells, grain) {
            (_, Some(_), _) if !plain => {
                return Err(MeshError::Shape("an edge length instead of cells, to have holes or guides"));
            }
            (Some(size), Some(cells), _) => Some((size, cells)),
            (Some(size), None, Some(grain)) if plain && (grain.x * grain.y).abs() < 1e-9 => {
                Some((size, [size.x, size.y].map(|side| (side / self.edge).round().max(1.0) as usize)))
            }
            _ => None,
        };
        let (points, triangles) = match grid {
            Some((size, cells)) => lattice(size, cells)?,
            None => fill::triangulate(
                &Region::new(&self.outline, &self.holes, &self.guides, self.edge)?,
                grain,
                self.seed,
            )?,
        };
        let uvs = triangles.iter().map(|corners| corners.map(|vertex| points[vertex])).collect();
        let mesh = Mesh::new(points.iter().map(|&point| self.position(point)).collect(), triangles)?;
        Ok(Mesh { uvs, cells: grid.map(|grid| grid.1), bows: self.bows(&mesh, &points), ..mesh })
    }

    pub(crate) fn courses(&self) -> Courses {
        Courses::new([&self.outline].into_iter().chain(&self.holes), self.guides.iter().map(|guide| &guide.0))
    }

    /// The true courses of the curved edges of its `mesh`, whose vertices are at these `points` in its plane.
    fn bows(&self, mesh: &Mesh, points: &[Vec2]) -> Vec<Bow> {
        let courses = self.courses();
        if courses.is_empty() && self.wrap.is_none() {
            return Vec::new();
        }
        let bow = |(ends, is_on_boundary): ([usize; 2], bool)| {
            let [from, to] = ends.map(|end| points[end]);
            let bulge =
                courses.bulge([from, to], is_on_boundary).or(self.wrap.map(|_| Default::default()))?;
            let point = |third: usize| self.position(from.lerp(&to, (third + 1) as f64 / 3.0) + bulge[third]);
            Some(Bow { ends, points: [0, 1].map(point), bulge })
        };
        mesh.edges().into_iter().filter_map(bow).collect()
    }
}

fn lattice(size: Vec2, [columns, rows]: [usize; 2]) -> Result<Triangulation, MeshError> {
    if columns == 0 || rows == 0 {
        return Err(MeshError::Shape("at least one cell each way"));
    }
    let stride = columns.saturating_add(1);
    if stride.saturating_mul(rows.saturating_add(1)) > MAX_VERTICES {
        return Err(TOO_FINE);
    }
    let point = |index: usize| {
        Vec2::new((index % stride) as f64 / columns as f64, (index / stride) as f64 / rows as f64)
            .component_mul(&size)
    };
    let corners = (0..rows).flat_map(|row| (0..columns).map(move |column| column + row * stride));
    let triangles =
        corners.flat_map(|at| [[at, at + 1, at + stride + 1], [at, at + stride + 1, at + stride]]);
    Ok(((0..stride * (rows + 1)).map(point).collect(), triangles.collect()))
}
