//! The `mesh` of a cloth or an obstacle, with its unit, scale and place.

use nalgebra::{Affine3, Isometry3, Matrix4};

use super::reader::Reader;
use super::shape;
use crate::document::{InputError, Table, Value};
use crate::geometry::mesh::Mesh;
use crate::numerics::math::Vec3;
use crate::units;
use crate::units::{ANGLE, LENGTH, RATIO};

/// The keys that say how large a mesh or a pattern is, and where.
pub const KEYS: [&str; 4] = ["unit", "scale", "turn", "move"];

impl Reader<'_> {
    pub fn mesh(&mut self, owner: Table<'_>, warp: Vec3) -> Result<Mesh, InputError> {
        self.mesh_of(owner, owner.require("mesh")?, warp)
    }

    /// The file or the shape that `source` is, where its `owner` puts it.
    pub fn mesh_of(&mut self, owner: Table<'_>, source: &Value, warp: Vec3) -> Result<Mesh, InputError> {
        let Some(name) = source.as_text() else {
            let mesh = shape::read(source, warp, self.upright, self.most_vertices)?;
            self.is_rough |= mesh.stands_for.is_some();
            return placed(owner, Mesh { unit: unit(owner)?, ..mesh });
        };
        let mesh = self.mesh_file(owner, source, "a mesh file")?;
        let doubt = mesh.doubtful_size().filter(|_| owner.get("unit").is_none());
        self.warnings.extend(doubt.map(|doubt| format!("{name}: {doubt}")));
        Ok(mesh)
    }

    /// The file that `source` names, which should be of some `kind`, where its `owner` puts it.
    pub fn mesh_file(&mut self, owner: Table<'_>, source: &Value, kind: &str) -> Result<Mesh, InputError> {
        placed(owner, Mesh::load(self.input(source, kind)?, unit(owner)?)?)
    }
}

pub fn unit(owner: Table<'_>) -> Result<f64, InputError> {
    let Some(unit) = owner.get("unit") else { return Ok(1.0) };
    units::factor_in_any_case(unit.text()?, LENGTH)
        .map_err(|error| unit.error(error, "give the unit of the mesh file, such as \"m\", \"cm\" or \"mm\""))
}

/// Scales about the origin, then turns about it, and then moves.
pub fn placement(owner: Table<'_>) -> Result<Affine3<f64>, InputError> {
    let scale = owner.optional("scale", |scale| match scale.item(0) {
        Some(_) => scale.array(|factor| factor.positive(RATIO)).map(Vec3::from),
        None => scale.positive(RATIO).map(Vec3::repeat),
    })?;
    let turn = owner.optional("turn", |turn| turn.vector(ANGLE))?.unwrap_or_default();
    let shift = owner.optional("move", |shift| shift.vector(LENGTH))?.unwrap_or_default();
    let scaling = Matrix4::new_nonuniform_scaling(&scale.unwrap_or(Vec3::repeat(1.0)));
    Ok(Affine3::from_matrix_unchecked(Isometry3::new(shift, turn).to_homogeneous() * scaling))
}

fn placed(owner: Table<'_>, mut mesh: Mesh) -> Result<Mesh, InputError> {
    let placement = placement(owner)?;
    if placement != Affine3::identity() {
        mesh = mesh.mapped(|at| placement.transform_point(&at.into()).coords);
    }
    match mesh.positions.iter().all(crate::numerics::math::is_finite) {
        true => Ok(mesh),
        false => Err(owner.error("its mesh is not of a finite size", "check its `scale`, `turn` and `move`")),
    }
}

/// Refuses those keys where there is no mesh or pattern for them to apply to.
pub fn refuse_keys(owner: Table<'_>) -> Result<(), InputError> {
    match KEYS.into_iter().find_map(|key| Some((key, owner.get(key)?))) {
        Some(("unit", value)) => {
            Err(value.error("only a mesh has a unit", "write the unit with each length, as in \"10 cm\""))
        }
        Some((_, value)) => {
            Err(value.error("only a mesh or a pattern has this", "give each point where it is to be"))
        }
        None => Ok(()),
    }
}
