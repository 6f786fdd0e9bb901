//! Makes models from descriptions.

use std::sync::Arc;

use super::construction::{assemble, prepare_start, tie_pins};
use super::damage::Damage;
use super::mesh_map::MeshMap;
use super::model::{Curving, Discretization, Model};
use super::unsewn;
use crate::description::{Cloth, Demand, Imperfection, ModelDescription, ModelError, Obstacle};
use crate::numerics::math::Vec3;

/// An imperfection that the engine adds is at most this share of the cloth's size.
const WAVES: f64 = 0.05;

impl Model {
    /// Checks the cloths and assembles them under `gravity` (m/s²).
    pub fn new(cloths: impl IntoIterator<Item = Cloth>, gravity: Vec3) -> Result<Self, ModelError> {
        Self::with_obstacles(cloths, [], gravity)
    }

    /// Checks the cloths and the obstacles, and assembles them under `gravity` (m/s²). A start that intersects is refused, unless it is to be [untangled](Cloth::untangle) when a solve is set up.
    pub fn with_obstacles(
        cloths: impl IntoIterator<Item = Cloth>,
        obstacles: impl IntoIterator<Item = Obstacle>,
        gravity: Vec3,
    ) -> Result<Self, ModelError> {
        Ok(Self(Arc::new(Discretization::new(Vec::from_iter(cloths), Vec::from_iter(obstacles), gravity)?)))
    }
}

impl Discretization {
    pub(super) fn new(
        cloths: Vec<Cloth>,
        obstacles: Vec<Obstacle>,
        gravity: Vec3,
    ) -> Result<Self, ModelError> {
        let meshed = |(index, cloth): (usize, Cloth)| {
            let name = cloth.name.clone();
            cloth.meshed().map_err(|error| error.in_cloth(index, &name))
        };
        let description = ModelDescription {
            cloths: cloths.into_iter().enumerate().map(meshed).collect::<Result<_, _>>()?,
            obstacles,
            gravity,
        };
        Demand::of(&description.cloths).map_or(Ok(()), |demand| demand.check_model())?;
        let broken =
            |cloth: &Cloth| Damage { broken: cloth.broken.iter().copied().collect(), ..Damage::default() };
        let damage = description.cloths.iter().map(broken).collect();
        let mut assembled = assemble(Arc::new(description), damage, None)?;
        if assembled.description.cloths.iter().any(Cloth::is_unsewn) {
            unsewn::prepare(&mut assembled)?;
        } else {
            prepare_start(&mut assembled)?;
        }
        Ok(assembled)
    }

    /// This model with more `damage`, and how its mesh lies on this one's.
    pub(crate) fn damaged(&self, damage: Vec<Damage>) -> Result<(Self, MeshMap), ModelError> {
        self.rebuilt(self.description.clone(), damage)
    }

    /// This model with another `description` and more `damage`, and how its mesh lies on this one's.
    pub(crate) fn rebuilt(
        &self,
        description: Arc<ModelDescription>,
        damage: Vec<Damage>,
    ) -> Result<(Self, MeshMap), ModelError> {
        let mut model = assemble(description, damage, self.curving.clone())?;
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
            .any(|(cloth, piece)| cloth.tear.is_some() && piece.is_sheet())
    }
}

impl Curving {
    /// The model's start is smooth, and may pass through what the flat one's does not. Only a state is kept apart.
    pub(crate) fn build(self) -> Result<Model, ModelError> {
        let flat = self.flat.0.clone();
        let mut model = assemble(flat.description.clone(), flat.damage.clone(), Some(self))?;
        (model.reach, model.warnings) = (flat.reach, flat.warnings.clone());
        tie_pins(&mut model);
        Ok(Model(Arc::new(model)))
    }
}

impl Model {
    /// The one with its first meshes.
    pub(crate) fn flat(&self) -> &Self {
        self.0.curving.as_ref().map_or(self, |curving| &curving.flat)
    }

    /// With each sheet's imperfection from the seed that is `offset` past its own. One that has none gets waves about as high as
    /// its bending length.
    pub(crate) fn reseeded(&self, offset: u64) -> Result<Self, ModelError> {
        let (description, mut cloths) = (&self.0.description, self.0.description.cloths.clone());
        for (cloth, piece) in cloths.iter_mut().zip(&self.0.pieces) {
            let size = piece.frames.iter().map(|frame| frame.area).sum::<f64>().sqrt();
            let waves = cloth.bending_length().map(|length| Imperfection::new(length.min(WAVES * size), 0));
            let stated = cloth.imperfection.take().or(waves.filter(|_| piece.is_sheet()));
            cloth.imperfection = stated.map(|imperfection| Imperfection {
                seed: imperfection.seed.wrapping_add(offset),
                ..imperfection
            });
        }
        Self::with_obstacles(cloths, description.obstacles.clone(), description.gravity)
    }

    /// With each triangle of the sheets that are `chosen` cut into four. Springs that are cloth stay as they are.
    pub(crate) fn refined(&self, chosen: impl Fn(usize) -> bool) -> Result<Self, ModelError> {
        let (description, mut cloths) = (&self.0.description, self.0.description.cloths.clone());
        let sheets = self.0.pieces.iter().filter(|piece| piece.is_sheet() && chosen(piece.index));
        sheets.for_each(|piece| cloths[piece.index].refine += 1);
        Self::with_obstacles(cloths, description.obstacles.clone(), description.gravity)
    }
}
