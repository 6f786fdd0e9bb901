//! From an obstacle's description to its shape and path.

use crate::description::{Form, ModelError, Obstacle, Part, require};
use crate::discretization::constraints::ObstacleMotion;
use crate::discretization::piece::Piece;
use crate::discretization::poses::Poses;
use crate::element::Keyframes;
use crate::geometry::collision::{Placement, Solid};
use crate::geometry::mesh::{Mesh, MeshError};
use crate::numerics::math::{Vec3, bounds, is_finite, is_positive};

/// A cylinder's flat sides are within this share of the thinnest cloth of its true surface.
const FACETING: f64 = 0.05;

pub fn check_name(name: &str, pieces: &[Piece], earlier: &[ObstacleMotion]) -> Result<(), ModelError> {
    let taken = pieces.iter().map(|piece| &piece.name).chain(earlier.iter().map(|motion| &motion.name));
    crate::discretization::construction::names::check_name(name, taken)
}

pub fn build(obstacle: &Obstacle, name: &str, thinnest: f64) -> Result<(Solid, ObstacleMotion), ModelError> {
    let (mut solid, center) = solid(&obstacle.form, thinnest)?;
    let (keys, pivot) = (&obstacle.keyframes, obstacle.pivot.unwrap_or(center));
    if !keys.is_sorted_by(|a, b| a.time < b.time)
        || !keys
            .iter()
            .all(|key| key.time.is_finite() && is_finite(&key.displacement) && is_finite(&key.turn))
        || !is_finite(&pivot)
    {
        return Err(Part::Key("keyframes")
            .error("the keyframes are out of order or not finite", "list them with rising times"));
    }
    let [displacement, turn] = [0, 1].map(|part| {
        Keyframes(keys.iter().map(|key| (key.time, [key.displacement, key.turn][part])).collect())
    });
    let first = Placement::default();
    let mut motion = ObstacleMotion { name: name.into(), pivot, displacement, turn, poses: None, first };
    let unusable = |fault: String| {
        Part::Key("keyframes").error(fault, "give every pose the mesh's vertices, in the same order")
    };
    if !obstacle.poses.is_empty() {
        let Form::Mesh(mesh) = &obstacle.form else {
            return Err(Part::Key("keyframes").error("only a mesh can deform", "give the obstacle a `mesh`"));
        };
        Part::Key("keyframes").require(
            obstacle.poses.is_sorted_by(|a, b| a.0 < b.0)
                && obstacle.poses.iter().all(|key| key.0.is_finite()),
            "the poses are out of order or not at finite times",
            "list them with rising times",
        )?;
        let poses = motion.poses.insert(Poses::new(obstacle.poses.clone(), mesh.positions.len()).into());
        poses.given_fault().map_or(Ok(()), Err).map_err(unusable)?;
        solid = Solid::Deforming(mesh.positions.clone(), mesh.triangles.clone());
    }
    motion.first = motion.placement(0.0).map_err(unusable)?;
    Ok((solid, motion))
}

/// The shape and its centre.
fn solid(form: &Form, thinnest: f64) -> Result<(Solid, Vec3), ModelError> {
    let faces = |mesh: Result<Mesh, MeshError>| {
        let mesh = mesh.map_err(|error| ModelError::new(error, "give finite coordinates"))?;
        require(!mesh.triangles.is_empty(), "the mesh has no triangles", "give a mesh with faces")?;
        let [low, high] = bounds(&mesh.positions);
        let corners = mesh.triangles.iter().map(|corners| corners.map(|vertex| mesh.positions[vertex]));
        Ok((Solid::Faces(corners.collect()), (low + high) / 2.0))
    };
    if let Form::Capsule(ends, radius) | Form::Cylinder(ends, radius) = form {
        require(
            is_positive(*radius) && ends.iter().all(is_finite),
            "it has no size, or no place",
            "give a radius above zero, and finite points",
        )?;
    }
    match *form {
        Form::Sphere(center, radius) => solid(&Form::Capsule([center; 2], radius), thinnest),
        Form::Plane(point, normal) => {
            require(
                is_finite(&point) && is_positive(normal.norm()),
                "the plane has no normal, or no place",
                "give a finite point, and a normal such as [0, 1, 0]",
            )?;
            Ok((Solid::HalfSpace(point, normal.normalize()), point))
        }
        Form::Capsule(ends, radius) => Ok((Solid::Capsule(ends, radius), (ends[0] + ends[1]) / 2.0)),
        Form::Cylinder(ends, radius) => {
            require(ends[0] != ends[1], "the cylinder has no length", "give two different ends")?;
            Ok((faces(Mesh::cylinder(ends, radius, FACETING * thinnest))?.0, (ends[0] + ends[1]) / 2.0))
        }
        Form::Cuboid(corners) => {
            require(
                (corners[1] - corners[0]).abs().min() > 0.0,
                "the box is flat",
                "give corners that differ in x, y and z",
            )?;
            faces(Mesh::cuboid(corners))
        }
        Form::Mesh(ref mesh) => faces(Ok(mesh.clone())),
    }
}
