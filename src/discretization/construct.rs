//! Makes models from descriptions.

use std::sync::Arc;

use super::build::{assemble, prepare_start};
use super::damage::Damage;
use super::mesh_map::MeshMap;
use super::model::{Discretization, Model};
use super::unsewn;
use crate::description::{Cloth, Demand, ModelDescription, ModelError, Obstacle};
use crate::numerics::math::Vec3;

impl Model {
    /// Checks the cloths and assembles them under `gravity` (m/s²).
    pub fn new(cloths: impl IntoIterator<Item = Cloth>, gravity: Vec3) -> Result<Self, ModelError> {
        Self::with_obstacles(cloths, [], gravity)
    }

    /// The same, with obstacles. A start that intersects is refused.
    pub fn with_obstacles(
        cloths: impl IntoIterator<Item = Cloth>,
        obstacles: impl IntoIterator<Item = Obstacle>,
        gravity: Vec3,
    ) -> Result<Self, ModelError> {
        let description = ModelDescription {
            cloths: Vec::from_iter(cloths),
            obstacles: Vec::from_iter(obstacles),
            gravity,
        };
        Demand::of(&description.cloths).map_or(Ok(()), |demand| demand.check_model())?;
        let damage = vec![Damage::default(); description.cloths.len()];
        let mut assembled = assemble(Arc::new(description), damage)?;
        if assembled.description.cloths.iter().any(Cloth::is_unsewn) {
            unsewn::prepare(&mut assembled)?;
        } else {
            prepare_start(&mut assembled)?;
        }
        Ok(Self(Arc::new(assembled)))
    }
}

impl Discretization {
    /// This model with more `damage`, and how its mesh lies on this one's.
    pub(crate) fn damaged(&self, damage: Vec<Damage>) -> Result<(Self, MeshMap), ModelError> {
        let mut model = assemble(self.description.clone(), damage)?;
        let map = MeshMap::of_tear(self, &model);
        (model.start.x, model.reach) = (map.interpolate([self, &model], &self.start.x), self.reach);
        model.warnings.clone_from(&self.warnings);
        model.contact.world.inherit(&self.contact.world);
        Ok((model, map))
    }

    /// Whether a sheet may gain vertices.
    pub fn can_split(&self) -> bool {
        self.description
            .cloths
            .iter()
            .zip(&self.pieces)
            .any(|(cloth, piece)| cloth.tear.is_some() && !piece.membrane.is_empty())
    }
}

impl Model {
    /// With each triangle cut into four. Springs that are cloth stay as they are.
    pub(crate) fn refined(&self) -> Result<Self, ModelError> {
        self.with_sheets(|cloth| cloth.refine += 1)
    }

    /// With no imperfections.
    pub(crate) fn perfect(&self) -> Result<Self, ModelError> {
        if self.0.has_imperfection() {
            self.with_sheets(|cloth| cloth.imperfection = None)
        } else {
            Ok(self.clone())
        }
    }

    fn with_sheets(&self, change: fn(&mut Cloth)) -> Result<Self, ModelError> {
        let (description, mut cloths) = (&self.0.description, self.0.description.cloths.clone());
        cloths
            .iter_mut()
            .zip(&self.0.pieces)
            .filter(|(_, piece)| !piece.membrane.is_empty())
            .for_each(|(cloth, _)| change(cloth));
        Self::with_obstacles(cloths, description.obstacles.clone(), description.gravity)
    }
}
