//! An `[[obstacle]]` table.

use super::mesh;
use super::reader::Reader;
use crate::description::Obstacle;
use crate::document::{InputError, Value};
use crate::numerics::math::Vec3;
use crate::units::{ANGLE, LENGTH, RATIO, TIME};

const FORMS: [&str; 6] = ["plane", "sphere", "capsule", "cylinder", "box", "mesh"];

impl Reader<'_> {
    pub fn obstacle(&mut self, value: &Value) -> Result<Obstacle, InputError> {
        let table = value.table(
            &[&FORMS[..], &mesh::KEYS, &["name", "friction", "pivot", "keyframes", "poses", "rate", "delay"]]
                .concat(),
        )?;
        let (kind, form) = table.one_of(&FORMS)?;
        if kind != "mesh" {
            mesh::refuse_keys(table)?;
        }
        let mut obstacle = match kind {
            "plane" => {
                let plane = form.table(&["point", "normal"])?;
                Obstacle::plane(point(plane.require("point")?)?, plane.require("normal")?.vector(RATIO)?)
            }
            "sphere" => {
                let sphere = form.table(&["center", "radius"])?;
                Obstacle::sphere(
                    point(sphere.require("center")?)?,
                    sphere.require("radius")?.positive(LENGTH)?,
                )
            }
            "capsule" => rod(form, Obstacle::capsule)?,
            "cylinder" => rod(form, Obstacle::cylinder)?,
            "box" => Obstacle::cuboid(form.array(point)?),
            _ => Obstacle::mesh(self.mesh(table, Vec3::x())?),
        };
        obstacle = table.apply("name", Value::text, obstacle, Obstacle::name)?;
        obstacle =
            table.apply("friction", |friction| friction.quantity(RATIO), obstacle, Obstacle::friction)?;
        obstacle = table.apply("pivot", point, obstacle, Obstacle::pivot)?;
        let keyframes = table.each("keyframes", |key| {
            let key = key.table(&["time", "move", "turn", "mesh"])?;
            let turn = key.optional("turn", |turn| turn.vector(ANGLE))?;
            Ok((key.require("time")?.quantity(TIME)?, key.optional("move", point)?, turn))
        })?;
        obstacle.poses = self.poses(table, &obstacle.form)?;
        Ok(keyframes.into_iter().fold(obstacle, |obstacle, (time, displacement, turn)| {
            obstacle.keyframe(time, displacement.unwrap_or_default(), turn.unwrap_or_default())
        }))
    }
}

fn point(value: &Value) -> Result<Vec3, InputError> {
    value.vector(LENGTH)
}

fn rod(value: &Value, make: fn([Vec3; 2], f64) -> Obstacle) -> Result<Obstacle, InputError> {
    let rod = value.table(&["ends", "radius"])?;
    Ok(make(rod.require("ends")?.array(point)?, rod.require("radius")?.positive(LENGTH)?))
}
