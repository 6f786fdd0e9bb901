//! An obstacle that is a human figure.

use nalgebra::Rotation3;

use super::body::{Levels, Mannequin};
use super::error::ModelError;
use super::obstacle::{Form, Obstacle};
use crate::geometry::figure::{Figure, MEASURED_AT};
use crate::geometry::mesh::Mesh;
use crate::numerics::math::{Vec3, bounds};

impl Obstacle {
    /// A smooth figure in an A pose, with the girths of its bust, its waist and its hip (m). It stands on the origin with y up, and faces +z.
    pub fn mannequin(height: f64, [bust, waist, hip]: [f64; 3]) -> Result<Self, ModelError> {
        let mesh = Mannequin { height, bust: Some(bust), waist: Some(waist), hip: Some(hip) }.mesh()?;
        Ok(Self::measured(mesh, Vec3::y()))
    }

    /// A mannequin's `mesh`, which stands along `up`.
    pub(crate) fn measured(mesh: Mesh, up: Vec3) -> Self {
        let heights = || mesh.positions.iter().map(|at| at.dot(&up));
        let [floor, top] = [f64::min, f64::max].map(|pick| heights().reduce(pick).unwrap_or(0.0));
        let [bust, waist, hip] = MEASURED_AT.map(|share| Some(floor + share * (top - floor)));
        Self { levels: Some(Levels { bust, waist, hip }), ..Self::mesh(mesh) }
    }

    /// What is found of it where it starts, if it is a human figure.
    pub(crate) fn figure(&self, up: Vec3) -> Option<Figure> {
        let Form::Mesh(mesh) = &self.form else { return None };
        let Levels { bust, waist, hip } = self.levels.unwrap_or_default();
        let mut first = mesh.clone();
        if let Some((_, pose)) = self.poses.first() {
            first.positions =
                pose.read().ok().filter(|points| points.len() == mesh.positions.len())?.to_vec();
        }
        let (shift, turn) =
            self.keyframes.first().map_or(Default::default(), |key| (key.displacement, key.turn));
        let pivot = self.pivot.unwrap_or(bounds(&mesh.positions).iter().sum::<Vec3>() / 2.0);
        let turn = Rotation3::new(turn);
        Figure::of(
            &first.mapped(|at| pivot + shift + turn * (at - pivot)),
            up,
            self.facing.map(|facing| turn * facing),
            [bust, waist, hip].map(|level| level.map(|level| level + shift.dot(&up))),
        )
    }
}

/// Those of the `obstacles` that are figures, with their places among them.
pub fn figures(obstacles: &[Obstacle], gravity: Vec3) -> impl Iterator<Item = (usize, Figure)> {
    let up = (-gravity).try_normalize(0.0).unwrap_or(Vec3::y());
    obstacles.iter().enumerate().filter_map(move |(index, obstacle)| Some((index, obstacle.figure(up)?)))
}
