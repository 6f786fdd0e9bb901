//! From a described cloth to its first mesh, which the engine chooses unless the cloth states one.

use std::f64::consts::SQRT_2;

use super::model::up;
use super::rims::rim;
use crate::description::{
    Cloth, CutCloth, Demand, ModelError, Obstacle, Panel, Part, SHAPE_REMEDY, Selection, Setup, Source, Stage,
};
use crate::geometry::mesh::{Mesh, MeshError};
use crate::numerics::math::Vec3;

/// How fine a first mesh is to be. Edges are counted along the side of a square of the cloth's area.
struct Fineness {
    /// The edge, in bending lengths.
    lengths: f64,
    fewest: f64,
    most: f64,
}

/// A cubic triangle follows about half a fold, which is some four bending lengths wide.
const CURVED: Fineness = Fineness { lengths: 4.0, fewest: 8.0, most: 40.0 };
/// A garment on a body must also go round arms and shoulders while it is sewn, on flat triangles.
const SEWN: Fineness = Fineness { fewest: 16.0, ..CURVED };
/// Flat triangles stay as they are, so they must follow the folds themselves.
const FLAT: Fineness = Fineness { lengths: 0.5, fewest: 20.0, most: 100.0 };
/// The first mesh decides how many folds form, and one that barely follows them finds too few. So its edge is this many bending lengths.
const BUCKLING_LENGTHS: f64 = 1.5;
/// Buckling asks for no more than this many edges along a side.
const BUCKLING_EDGES: f64 = 16.0;
/// Folds form in about a hundred iterations on any mesh. So the first has triangles up to this many halvings larger than those that follow folds well.
const MOST_COARSENING: f64 = 2.0;
/// Round a body, where the seams and not the mesh decide on the folds, coarsening may leave about this many edges along a side.
const FEWEST_WORN: f64 = 10.0;
/// A cloth that wrinkles has no folds to follow, and starts with this many edges along a side.
const SMOOTH: f64 = 10.0;
/// A tear's load belongs to the fabric, and not to the mesh, if the edges are no longer than this share of the gauge.
const OF_GAUGE: f64 = 0.7;
/// The usual seam allowance of a garment (m).
const ALLOWANCE: f64 = 0.01;

impl Setup {
    /// `weigh` may refuse the cloths by their size, before any mesh is made.
    pub(crate) fn new(
        cloths: impl IntoIterator<Item = Cloth>,
        mut obstacles: Vec<Obstacle>,
        gravity: Vec3,
        weigh: impl FnOnce(Demand) -> Result<(), ModelError>,
    ) -> Result<Self, ModelError> {
        let cloths = Vec::from_iter(cloths);
        let up = up(gravity);
        let thickness = cloths.iter().map(Cloth::thickness).fold(0.0, f64::max);
        let standing = obstacles
            .iter_mut()
            .enumerate()
            .filter_map(|(index, obstacle)| Some((index, obstacle.stand(up, thickness)?)));
        let figures = Vec::from_iter(standing);
        let figure = figures.first().map(|entry| &entry.1);
        let cloths = each(cloths, |cloth| {
            let allowance = cloth.allowance.or(figure.map(|_| ALLOWANCE));
            Cloth { allowance, ..cloth }.with_found_seams()?.placed_on(figure)?.sized(&obstacles)
        })?;
        Demand::of(&cloths).map_or(Ok(()), weigh)?;
        Ok(Self { cloths: each(cloths, Cloth::cut)?, obstacles, figures, gravity })
    }

    /// With the edges that follow folds, if some first mesh is coarser. Large flat triangles may cut through a limb, or not pass between two.
    pub(super) fn uncoarsened(&self) -> Option<Self> {
        let finer = |cloth: &CutCloth| match cloth.coarsening {
            0 => Some(cloth.clone()),
            _ => {
                cloth.cloth.clone().with_first_edge(cloth.fine_edge(!self.obstacles.is_empty()), 0).cut().ok()
            }
        };
        self.cloths.iter().any(|cloth| cloth.coarsening > 0).then_some(())?;
        Some(Self { cloths: self.cloths.iter().map(finer).collect::<Option<_>>()?, ..self.clone() })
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
        let (cloth, has_body) = (self.expanded()?, !obstacles.is_empty());
        if !cloth.is_free() {
            return Ok(cloth);
        }
        let (edge, coarsening) = (cloth.first_edge(has_body), cloth.coarsening(has_body));
        Ok(cloth.with_first_edge(edge, coarsening))
    }

    fn with_first_edge(self, edge: f64, coarsening: usize) -> Self {
        let mut cloth = Self { coarsening, ..self };
        let chosen = |panel: Panel| {
            panel.with_shape(|shape| if shape.is_free() { shape.with_edge(edge) } else { shape })
        };
        cloth.panels = cloth.panels.into_iter().map(chosen).collect();
        let unplaced_edge = cloth.source.as_ref().map_or(edge, |source| edge / source.scale(&cloth.placing));
        match &mut cloth.source {
            Some(Source::Flat(shape)) if shape.is_free() => *shape = shape.with_edge(unplaced_edge),
            Some(Source::Revolved(surface)) => surface.chosen_edge = Some(unplaced_edge),
            _ => {}
        }
        cloth
    }

    /// Expanded, if the engine chooses its first mesh.
    pub(crate) fn if_free(&self) -> Option<Self> {
        self.clone().expanded().and_then(Self::with_found_seams).ok().filter(Self::is_free)
    }

    pub(crate) fn first_edge(&self, has_body: bool) -> f64 {
        self.resumed_edge
            .unwrap_or_else(|| self.fine_edge(has_body) * SQRT_2.powi(self.coarsening(has_body) as i32))
    }

    /// The edge that follows its folds.
    pub(crate) fn fine_edge(&self, has_body: bool) -> f64 {
        self.edge_with(has_body, BUCKLING_EDGES)
    }

    fn coarsening(&self, has_body: bool) -> usize {
        if self.resumed_edge.is_some() || !self.can_curve() || self.wrinkles() {
            return 0;
        }
        let fewest = if has_body && !self.seams.is_empty() { FEWEST_WORN } else { BUCKLING_EDGES };
        (2.0 * (self.size() / self.fine_edge(has_body) / fewest).log2()).round().clamp(0.0, MOST_COARSENING)
            as usize
    }

    /// The side of a square of its area.
    fn size(&self) -> f64 {
        let panels = self.panels.iter().filter_map(Panel::shape).map(|shape| shape.count().area);
        self.source.iter().map(|source| source.count(&self.placing).area).chain(panels).sum::<f64>().sqrt()
    }

    /// Up to `resolved` edges along a side are as short as buckling asks.
    pub(crate) fn edge_with(&self, has_body: bool, resolved: f64) -> f64 {
        let side = self.size();
        let Fineness { lengths, fewest, most } = match (self.can_curve(), has_body && !self.seams.is_empty())
        {
            (true, false) => CURVED,
            (true, true) => SEWN,
            (false, _) => FLAT,
        };
        let edges = self.bending_length().map_or((fewest * most).sqrt(), |length| {
            (side / (lengths * length)).max((side / (BUCKLING_LENGTHS * length)).min(resolved))
        });
        let edges = self.tear.and(self.gauge).map_or(edges, |gauge| edges.max(side / (OF_GAUGE * gauge)));
        side / if self.wrinkles() && self.can_curve() { SMOOTH } else { edges.clamp(fewest, most) }
    }

    /// It must be [sized](Self::sized).
    pub(crate) fn cut(self) -> Result<CutCloth, ModelError> {
        let mesh = self.source.as_ref().map(|source| self.mesh_of(source)).transpose();
        let mesh = mesh.map_err(|error| Part::Key("mesh").error(error, SHAPE_REMEDY))?;
        CutCloth { mesh, cloth: self, stage: Stage::Given, template: None }.with_mesh_read()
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

    pub(crate) fn selections(&self) -> impl Iterator<Item = &Selection> {
        (self.pins.iter().map(|pin| &pin.vertices))
            .chain(self.handles.iter().map(|handle| &handle.vertices))
            .chain(self.forces.iter().chain(&self.line_loads).map(|force| &force.vertices))
            .chain(self.creases.iter().map(|crease| &crease.vertices))
            .chain(self.masses.iter().map(|mass| &mass.vertices))
            .chain(self.springs.iter().map(|spring| &spring.vertices))
    }
}
