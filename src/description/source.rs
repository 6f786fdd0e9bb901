//! What a mesh is made from, and where it is put.

use std::f64::consts::PI;

use nalgebra::{Affine3, Isometry3, Matrix4};
use serde_json::json;

use crate::document::{InputError, Value};
use crate::geometry::mesh::{Count, Mesh, MeshError, Shape};
use crate::numerics::math::{Vec2, Vec3, is_finite};
use crate::schema::{Context, Definitions, Json, Keys, Stated, Unit, Up};
use crate::units::{self, LENGTH};

pub const SHAPE_REMEDY: &str = "check the shape's points and lengths, and their units";

#[derive(Clone, Debug)]
pub enum Source {
    Listed(Mesh),
    Flat(Shape),
    Revolved(Revolution),
}

keys! {
    /// A surface of revolution about the axis that is up, such as a skirt or a dress form.
    pub struct Revolution(
        /// Its profile, as `[radius, height]` points. A radius of zero closes an end, and the faces of a rising profile look outward.
        required profile "revolve": Vec<[f64; 2]> [LENGTH];
    ) {
        /// The mean length of the triangles' sides. For a cloth, the engine chooses by default.
        optional edge: f64 [LENGTH, positive];
        /// The edge that the engine has chosen.
        hidden chosen_edge: Option<f64>;
        /// It multiplies the depth, which makes the sections ellipses.
        default depth: f64 [RATIO, positive] = 1.0;
        /// Where the foot of its axis is.
        default origin: Vec3 [LENGTH] = Vec3::zeros();
        flat up: Up;
    }

    /// A closed limb round a smooth line. Tubes with as many points have the same triangles, and so serve as each other's poses.
    pub struct Tube(
        /// The points of the line, each as `[x, y, z, radius]`.
        required tube: Vec<[f64; 4]> [LENGTH];
    ) {}

    /// How large a mesh or a pattern is, and where. It is scaled, then turned about the origin, and then moved.
    #[derive(Default)]
    pub struct Placing() {
        /// The unit of its file and of the output meshes, such as `"cm"`. Every other length stays SI. The default is the metre, or a pattern's own.
        optional unit: LengthUnit;
        /// One factor, or for a mesh one along each axis.
        optional scale: Vec3 [RATIO, positive, or_one];
        /// An axis, whose length is the angle.
        optional turn: Vec3 [ANGLE];
        /// A displacement.
        optional shift "move": Vec3 [LENGTH];
    }
}

impl Source {
    /// Whether the engine chooses its edge.
    pub fn is_free(&self) -> bool {
        match self {
            Self::Listed(_) => false,
            Self::Flat(shape) => shape.is_free(),
            Self::Revolved(revolution) => revolution.edge.is_none(),
        }
    }

    /// What takes its own coordinates to the scene's.
    pub fn placement(&self, placing: &Placing) -> Affine3<f64> {
        let Self::Revolved(Revolution { depth, origin, up, .. }) = self else { return placing.affine() };
        let flattening = Matrix4::new_nonuniform_scaling(&Vec3::new(1.0, 1.0, *depth));
        let standing = Matrix4::new_translation(origin) * up.upright().to_homogeneous() * flattening;
        placing.affine() * Affine3::from_matrix_unchecked(standing)
    }

    /// The mean factor by which it is scaled.
    pub fn scale(&self, placing: &Placing) -> f64 {
        self.placement(placing).matrix().determinant().abs().cbrt()
    }

    /// About the size of its mesh, which is not made for that.
    pub fn count(&self, placing: &Placing) -> Count {
        let band = |ends: &[[f64; 2]]| {
            PI * (ends[0][0] + ends[1][0]) * (Vec2::from(ends[0]) - Vec2::from(ends[1])).norm()
        };
        let count = match self {
            Self::Listed(mesh) => mesh.count(),
            Self::Flat(shape) => shape.count(),
            Self::Revolved(surface) => {
                Count::of_area(surface.profile.windows(2).map(band).sum(), surface.mean_edge())
            }
        };
        Count { area: self.scale(placing).powi(2) * count.area, ..count }
    }

    /// Its mesh, in its place.
    pub fn mesh(&self, placing: &Placing) -> Result<Mesh, MeshError> {
        let mut mesh = match self {
            Self::Listed(mesh) => mesh.clone(),
            Self::Flat(shape) => shape.mesh()?,
            Self::Revolved(surface) => Mesh::revolved(&surface.profile, surface.mean_edge())?,
        };
        let placement = self.placement(placing);
        if placement != Affine3::identity() {
            mesh = mesh.mapped(|at| placement.transform_point(&at.into()).coords);
        }
        match mesh.positions.iter().all(is_finite) {
            true => Ok(Mesh { unit: placing.unit.map_or(mesh.unit, |unit| unit.0), ..mesh }),
            false => Err(MeshError::Shape("a `scale`, a `turn` and a `move` that leave it of a finite size")),
        }
    }
}

/// The kinds are told apart by a key that only one of them has.
impl Stated for Source {
    fn read(value: &Value, unit: Unit, context: &mut Context) -> Result<Self, InputError> {
        if value.get("revolve").is_some() {
            return Stated::read(value, unit, context).map(Self::Revolved);
        }
        if value.get("positions").is_some() {
            return Stated::read(value, unit, context).map(Self::Listed);
        }
        if value.get("tube").is_some() {
            let mesh = Mesh::tube(&Tube::read(value, unit, context)?.tube);
            return mesh
                .map(Self::Listed)
                .map_err(|error| value.error(error, "give each point as [x, y, z, radius]"));
        }
        let table = value.table(&[Shape::names(), vec!["revolve", "tube", "positions"]].concat())?;
        Shape::read_keys(table, unit, context).map(Self::Flat)
    }

    fn write(&self, unit: Unit) -> Json {
        match self {
            Self::Listed(mesh) => Stated::write(mesh, unit),
            Self::Flat(shape) => Stated::write(shape, unit),
            Self::Revolved(revolution) => Stated::write(revolution, unit),
        }
    }

    fn schema(unit: Unit, definitions: &mut Definitions) -> Json {
        let kinds = [Shape::schema, Revolution::schema, Tube::schema, Mesh::schema];
        json!({ "anyOf": kinds.map(|schema| schema(unit, definitions)) })
    }
}

impl Revolution {
    fn mean_edge(&self) -> f64 {
        self.edge.or(self.chosen_edge).unwrap_or(f64::MAX)
    }
}

impl Placing {
    pub fn metres(&self) -> f64 {
        self.unit.map_or(1.0, |unit| unit.0)
    }

    pub fn affine(&self) -> Affine3<f64> {
        let scaling = Matrix4::new_nonuniform_scaling(&self.scale.unwrap_or(Vec3::repeat(1.0)));
        let motion = Isometry3::new(self.shift.unwrap_or_default(), self.turn.unwrap_or_default());
        Affine3::from_matrix_unchecked(motion.to_homogeneous() * scaling)
    }
}

/// A unit of length, in metres.
#[derive(Clone, Copy, Debug)]
pub struct LengthUnit(pub f64);

/// It is a unit's symbol, or a number of metres.
impl Stated for LengthUnit {
    fn read(value: &Value, _: Unit, _: &mut Context) -> Result<Self, InputError> {
        let Some(symbol) = value.as_text() else { return value.positive(LENGTH).map(Self) };
        let remedy = "give the unit of the mesh file, such as \"m\", \"cm\" or \"mm\"";
        units::factor_in_any_case(symbol, LENGTH).map(Self).map_err(|error| value.error(error, remedy))
    }

    fn write(&self, _: Unit) -> Json {
        self.0.into()
    }

    fn schema(_: Unit, _: &mut Definitions) -> Json {
        json!({ "title": "a unit of length", "type": ["string", "number"] })
    }
}

/// A source that is meshed as it is read, as an obstacle's is.
pub struct Meshed(pub Mesh);

impl Meshed {
    /// The mesh of a `source` that was read from this `value`.
    pub fn of(source: &Source, placing: &Placing, value: &Value) -> Result<Mesh, InputError> {
        if source.is_free() {
            return Err(
                value.error("`edge` is missing", "add `edge = ...`; the engine only chooses a cloth's")
            );
        }
        source.mesh(placing).map_err(|error| value.error(error, SHAPE_REMEDY))
    }
}

impl Stated for Meshed {
    fn read(value: &Value, unit: Unit, context: &mut Context) -> Result<Self, InputError> {
        Self::of(&Source::read(value, unit, context)?, &Placing::default(), value).map(Self)
    }

    fn write(&self, unit: Unit) -> Json {
        Stated::write(&self.0, unit)
    }

    fn schema(unit: Unit, definitions: &mut Definitions) -> Json {
        Source::schema(unit, definitions)
    }
}
