//! From a described cloth to its first mesh, which the engine chooses unless the cloth states one.

use super::rims::rim;
use crate::description::{
    Cloth, CutCloth, Demand, ModelError, Obstacle, Panel, Part, SHAPE_REMEDY, Selection, Setup, Source, Stage,
};
use crate::geometry::mesh::{Mesh, MeshError};
use crate::numerics::math::Vec3;

/// The edge in bending lengths, and the fewest and the most edges along the side of a square of the cloth's area.
/// A cubic triangle follows about half a fold, which is some four bending lengths wide.
const CURVED: (f64, [f64; 2]) = (4.0, [8.0, 40.0]);
/// The first mesh decides how many folds form, and one that barely follows them finds too few. So its edge is this many bending lengths,
/// up to this many edges along that side.
const BUCKLING: (f64, f64) = (1.5, 16.0);
/// A garment on a body must also go round arms and shoulders while it is sewn, on flat triangles.
const SEWN: (f64, [f64; 2]) = (4.0, [16.0, 40.0]);
/// A cloth that wrinkles has no folds to follow, and starts with this many.
const SMOOTH: f64 = 10.0;
/// Flat triangles stay as they are, so they must follow the folds themselves.
const FLAT: (f64, [f64; 2]) = (0.5, [20.0, 100.0]);

impl Setup {
    /// `weigh` may refuse the cloths by their size, before any mesh is made.
    pub(crate) fn new(
        cloths: impl IntoIterator<Item = Cloth>,
        obstacles: Vec<Obstacle>,
        gravity: Vec3,
        weigh: impl FnOnce(Demand) -> Result<(), ModelError>,
    ) -> Result<Self, ModelError> {
        let cloths = each(cloths, |cloth| cloth.sized(&obstacles))?;
        Demand::of(&cloths).map_or(Ok(()), weigh)?;
        Ok(Self { cloths: each(cloths, Cloth::cut)?, obstacles, gravity })
    }
}

fn each<T>(
    cloths: impl IntoIterator<Item = Cloth>,
    work: impl Fn(Cloth) -> Result<T, ModelError>,
) -> Result<Vec<T>, ModelError> {
    let blamed = |(index, cloth): (usize, Cloth)| {
        let name = cloth.name.clone();
        work(cloth).map_err(|error| error.in_cloth(index, &name))
    };
    cloths.into_iter().enumerate().map(blamed).collect()
}

impl Cloth {
    /// Expanded, and with an edge for each shape that leaves that to the engine.
    pub(crate) fn sized(self, obstacles: &[Obstacle]) -> Result<Self, ModelError> {
        let mut cloth = self.expanded()?;
        if !cloth.is_free() {
            return Ok(cloth);
        }
        let edge = cloth.first_edge(!obstacles.is_empty());
        let chosen = |panel: Panel| {
            panel.with_shape(|shape| if shape.is_free() { shape.with_edge(edge) } else { shape })
        };
        cloth.panels = cloth.panels.into_iter().map(chosen).collect();
        let own_edge = cloth.source.as_ref().map_or(edge, |source| edge / source.scale(&cloth.placing));
        match &mut cloth.source {
            Some(Source::Flat(shape)) if shape.is_free() => *shape = shape.with_edge(own_edge),
            Some(Source::Revolved(surface)) => surface.chosen_edge = Some(own_edge),
            _ => {}
        }
        Ok(cloth)
    }

    /// Expanded, if the engine chooses its first mesh.
    pub(crate) fn if_free(&self) -> Option<Self> {
        self.clone().expanded().ok().filter(Self::is_free)
    }

    pub(crate) fn first_edge(&self, has_body: bool) -> f64 {
        self.resumed_edge.unwrap_or_else(|| self.edge_with(has_body, BUCKLING.1))
    }

    /// Up to `resolved` edges along a side are as short as buckling asks.
    pub(crate) fn edge_with(&self, has_body: bool, resolved: f64) -> f64 {
        let panels = self.panels.iter().filter_map(Panel::shape).map(|shape| shape.count().area);
        let side = self
            .source
            .iter()
            .map(|source| source.count(&self.placing).area)
            .chain(panels)
            .sum::<f64>()
            .sqrt();
        let (lengths, [fewest, most]) = match (self.can_curve(), has_body && !self.seams.is_empty()) {
            (true, false) => CURVED,
            (true, true) => SEWN,
            (false, _) => FLAT,
        };
        let edges = self.bending_length().map_or((fewest * most).sqrt(), |length| {
            (side / (lengths * length)).max((side / (BUCKLING.0 * length)).min(resolved))
        });
        side / if self.wrinkling && self.can_curve() { SMOOTH } else { edges.clamp(fewest, most) }
    }

    /// It must be [sized](Self::sized).
    pub(super) fn cut(self) -> Result<CutCloth, ModelError> {
        let mesh = self.source.as_ref().map(|source| self.mesh_of(source)).transpose();
        Ok(CutCloth {
            mesh: mesh.map_err(|error| Part::Key("mesh").error(error, SHAPE_REMEDY))?,
            cloth: self,
            stage: Stage::Given,
        })
    }

    /// A flat mesh that the engine chooses follows the rims of the selections, unless those leave no room for sound triangles.
    fn mesh_of(&self, source: &Source) -> Result<Mesh, MeshError> {
        let (Source::Flat(plain), true) = (source, source.is_free()) else {
            return source.mesh(&self.placing);
        };
        let (strengthened, placement) = (self.strengthened(), self.placing.affine());
        let rims =
            self.selections().chain(&strengthened).filter_map(|selection| rim(plain, &placement, selection));
        let guided = rims.fold(plain.clone(), |shape, rim| shape.following(&rim)).mesh().ok();
        Source::Listed(guided.filter(Mesh::is_sound).map_or_else(|| plain.mesh(), Ok)?).mesh(&self.placing)
    }

    fn selections(&self) -> impl Iterator<Item = &Selection> {
        (self.pins.iter().map(|pin| &pin.vertices))
            .chain(self.handles.iter().map(|handle| &handle.vertices))
            .chain(self.forces.iter().chain(&self.line_loads).map(|force| &force.vertices))
            .chain(self.creases.iter().map(|crease| &crease.vertices))
            .chain(self.masses.iter().map(|mass| &mass.vertices))
            .chain(self.springs.iter().map(|spring| &spring.vertices))
    }
}
