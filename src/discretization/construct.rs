//! Makes models from descriptions.

use std::sync::Arc;

use super::construction::{assemble, given, prepare_start, tie_pins};
use super::damage::Damage;
use super::mesh_map::MeshMap;
use super::model::{Curving, Discretization, Model};
use super::piece::Piece;
use super::surface::morphing::kept_places;
use super::terms::curved;
use super::unsewn;
use crate::description::{Cloth, CutCloth, Demand, Description, Imperfection, ModelError, Setup};
use crate::geometry::mesh::Remeshing;
use crate::numerics::math::{Vec2, Vec3};

/// An imperfection that the engine adds is at most this share of the cloth's size.
const WAVES: f64 = 0.05;

impl Model {
    /// Checks the cloths and assembles them under `gravity` (m/s²). A start that intersects is refused, unless it is to be
    /// [untangled](Cloth::untangle) when a solve is set up.
    pub fn new(
        cloths: impl IntoIterator<Item = Cloth>,
        gravity: impl Into<Vec3>,
    ) -> Result<Self, ModelError> {
        Self::first(Setup::new(cloths, Vec::new(), gravity.into(), |demand| demand.check_model())?)
    }

    /// The model of cloths as they were described, on the coarsest first meshes that will do.
    pub(crate) fn first(setup: Setup) -> Result<Self, ModelError> {
        let coarse = Self::of(setup.clone());
        // It may be only the large triangles that dip into an obstacle.
        let dips = |model: &Self| model.0.start.is_tangled && !model.0.is_layered();
        if coarse.as_ref().is_ok_and(|model| !dips(model)) {
            coarse
        } else {
            setup.uncoarsened().map_or(coarse, Self::of)
        }
    }

    /// With first meshes that follow folds, if its own are coarser.
    pub(crate) fn uncoarsened(&self) -> Option<Self> {
        Self::of(self.0.setup.uncoarsened()?).ok()
    }

    pub(crate) fn of(setup: Setup) -> Result<Self, ModelError> {
        Ok(Self(Arc::new(Discretization::new(setup, None)?)))
    }

    /// The model of cloths that take over an earlier state. Their own start is never solved from, and may intersect.
    pub(crate) fn taken_over(setup: Setup) -> Result<Self, ModelError> {
        let damage = vec![Damage::default(); setup.cloths.len()];
        let mut model = assemble(Arc::new(setup), damage, None, None)?;
        _ = prepare_start(&mut model);
        model.start.is_tangled = false;
        Ok(Self(Arc::new(model)))
    }

    pub(crate) fn is_morphed(&self) -> bool {
        self.0.setup.cloths.iter().any(|cloth| cloth.template.is_some())
    }

    /// The model of the same obstacles and gravity, with each of its cloths changed.
    pub(super) fn with_cloths(
        &self,
        change: impl FnMut((&CutCloth, &Piece)) -> CutCloth,
    ) -> Result<Self, ModelError> {
        Ok(Self(Arc::new(Discretization::new(self.0.setup_with(change), Some(&self.0))?)))
    }
}

impl Description {
    /// The [model](Model::new) of its cloths and its obstacles.
    pub fn model(&self) -> Result<Model, ModelError> {
        Model::first(Setup::new(self.cloths.clone(), self.obstacles.clone(), self.gravity, |demand| {
            demand.check_model()
        })?)
    }
}

impl Discretization {
    pub(super) fn setup_with(&self, change: impl FnMut((&CutCloth, &Piece)) -> CutCloth) -> Setup {
        let Setup { cloths, obstacles, figures, gravity } = &*self.setup;
        Setup {
            cloths: cloths.iter().zip(&self.pieces).map(change).collect(),
            obstacles: obstacles.clone(),
            figures: figures.clone(),
            gravity: *gravity,
        }
    }

    /// A model that is `alike` has the same obstacles.
    pub(super) fn new(setup: Setup, alike: Option<&Self>) -> Result<Self, ModelError> {
        let broken =
            |cloth: &CutCloth| Damage { broken: cloth.broken.iter().copied().collect(), ..Damage::default() };
        let damage = setup.cloths.iter().map(broken).collect();
        let mut assembled = assemble(Arc::new(setup), damage, None, alike)?;
        if assembled.setup.cloths.iter().any(CutCloth::is_unsewn) {
            unsewn::prepare(&mut assembled)?;
        } else {
            prepare_start(&mut assembled)?;
        }
        Ok(assembled)
    }

    /// This model with more `damage`, and how its mesh lies on this one's.
    pub(crate) fn damaged(&self, damage: Vec<Damage>) -> Result<(Self, MeshMap), ModelError> {
        self.rebuilt(self.setup.clone(), damage)
    }

    /// This model with another `setup` and more `damage`, and how its mesh lies on this one's.
    pub(crate) fn rebuilt(
        &self,
        setup: Arc<Setup>,
        damage: Vec<Damage>,
    ) -> Result<(Self, MeshMap), ModelError> {
        let flat = self.curving.as_ref().map(|curving| &*curving.flat.0);
        let mut model = assemble(setup, damage, self.curving.clone(), flat)?;
        let map = MeshMap::of_tear(self, &model);
        (model.start.x, model.reach) = (map.interpolate([self, &model], &self.start.x), self.reach);
        model.warnings.clone_from(&self.warnings);
        model.contact.world.inherit(&self.contact.world);
        Ok((model, map))
    }

    /// Whether a sheet may gain vertices.
    pub fn can_split(&self) -> bool {
        self.setup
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
        let mut model = assemble(flat.setup.clone(), flat.damage.clone(), Some(self), Some(&flat))?;
        (model.reach, model.warnings) = (flat.reach, flat.warnings.clone());
        tie_pins(&mut model);
        Ok(Model(Arc::new(model)))
    }
}

impl Model {
    /// The model of flat triangles that this one is made of, or itself.
    pub(crate) fn flat(&self) -> &Self {
        self.0.curving.as_ref().map_or(self, |curving| &curving.flat)
    }

    /// For each shape of a cloth, the points that pins and loads have chosen by their place. A change of the cut must leave them where they are.
    pub(crate) fn kept_places(&self, index: usize) -> Result<Vec<Vec<Vec2>>, ModelError> {
        let Setup { cloths, gravity, .. } = &*self.0.setup;
        Ok(kept_places(&cloths[index], &given(&cloths[index], &[], *gravity, &mut Vec::new())?.0))
    }

    /// The engine's own mesh for a cloth of flat triangles whose vertices have these `starts`, if that needs no more than the `most` triangles.
    /// Its edges aim at no less than the `least`.
    pub(crate) fn remeshing(
        &self,
        index: usize,
        starts: &[Vec3],
        (least, most): (f64, usize),
    ) -> Result<Remeshing, ModelError> {
        let Setup { cloths, gravity, .. } = &*self.0.setup;
        let (given, _, level) = given(&cloths[index], starts, *gravity, &mut Vec::new())?;
        curved::remeshing(
            (&cloths[index], cloths),
            (&given, &level),
            (cloths[index].fine_edge(false).max(least), most),
        )?
        .ok_or_else(|| {
            let problem = format!(
                "the details of cloth {:?} would take over {most} cubic triangles",
                cloths[index].name
            );
            ModelError::new(problem, "raise solve.max_unknowns, or set remesh = false")
        })
    }

    /// With the elements that cubic triangles can stand for.
    pub(crate) fn curvable(&self) -> Result<Self, ModelError> {
        if self
            .0
            .setup
            .cloths
            .iter()
            .zip(&self.0.pieces)
            .all(|(cloth, piece)| cloth.can_curve() || !piece.is_sheet())
        {
            return Ok(self.clone());
        }
        self.with_cloths(|(cloth, piece)| {
            let mut cloth = cloth.clone();
            if piece.is_sheet() {
                (cloth.membrane, cloth.bending, cloth.tear) = Default::default();
            }
            cloth
        })
    }

    /// With each sheet's imperfection from the seed that is `offset` past its own. One that has none gets waves about as high as
    /// its bending length.
    pub(crate) fn reseeded(&self, offset: u64) -> Result<Self, ModelError> {
        self.with_cloths(|(cloth, piece)| {
            let (mut cloth, size) = (cloth.clone(), piece.size());
            let waves = cloth.bending_length().map(|length| Imperfection::new(length.min(WAVES * size), 0));
            let stated = cloth.imperfection.take().or(waves.filter(|_| piece.is_sheet()));
            cloth.imperfection =
                stated.map(|waves| Imperfection { seed: waves.seed.wrapping_add(offset), ..waves });
            cloth
        })
    }

    /// With each triangle of the sheets that are `chosen` cut into four. Springs that are cloth stay as they are.
    pub(crate) fn refined(&self, chosen: impl Fn(usize) -> bool) -> Result<Self, ModelError> {
        let setup = self.0.setup_with(|(cloth, piece)| {
            let mut cloth = cloth.clone();
            cloth.refine += usize::from(piece.is_sheet() && chosen(piece.index));
            cloth
        });
        Demand::of(setup.cloths.iter().map(|cut| &cut.cloth))
            .map_or(Ok(()), |demand| demand.check_model())?;
        Self::of(setup)
    }
}
