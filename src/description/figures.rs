//! An obstacle that is a human figure.

use nalgebra::Rotation3;

use super::body::{Levels, Mannequin};
use super::error::ModelError;
use super::obstacle::{Form, Obstacle};
use crate::geometry::figure::{Figure, MEASURED_AT};
use crate::geometry::mesh::Mesh;
use crate::numerics::math::{Vec3, bounds, range_of};

impl Obstacle {
    /// A smooth figure in an A pose, with the girths of its bust, its waist and its hip (m). It stands on the origin with y up, and faces +z.
    pub fn mannequin(height: f64, [bust, waist, hip]: [f64; 3]) -> Result<Self, ModelError> {
        let mesh = Mannequin { height, bust: Some(bust), waist: Some(waist), hip: Some(hip) }.mesh()?;
        Ok(Self::measured(mesh, Vec3::y()))
    }

    /// A mannequin's `mesh`, which stands along `up`.
    pub(crate) fn measured(mesh: Mesh, up: Vec3) -> Self {
        let heights = || mesh.positions.iter().map(|at| at.dot(&up));
        let [floor, top] = range_of(heights());
        let [bust, waist, hip] = MEASURED_AT.map(|share| Some(floor + share * (top - floor)));
        Self { levels: Some(Levels { bust, waist, hip }), ..Self::mesh(mesh) }
    }

    /// Measures it where it starts, if it is a human figure. Its limbs yield where they leave no room for cloth of this `thickness`.
    pub(crate) fn stand(&mut self, up: Vec3, thickness: f64) -> Option<Figure> {
        let Form::Mesh(mesh) = &mut self.form else { return None };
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
        let placed = first.mapped(|at| pivot + shift + turn * (at - pivot));
        let levels = [bust, waist, hip].map(|level| level.map(|level| level + shift.dot(&up)));
        let figure = Figure::of(&placed, up, self.facing.map(|facing| turn * facing), levels)?;
        if let Some(dents) = figure.parting(&placed, thickness) {
            let parted = Vec::from_iter(
                first.positions.iter().zip(&dents).map(|(at, dent)| at + turn.inverse() * dent),
            );
            let depths = dents.iter().map(Vec3::norm).zip(parted.iter().copied());
            self.dents = depths.filter(|dent| dent.0 > thickness / 2.0).collect();
            match self.poses.first_mut() {
                Some((_, pose)) => *pose = parted.into(),
                None => mesh.positions = parted,
            }
        }
        Some(figure)
    }
}
