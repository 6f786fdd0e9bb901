//! The first mesh of a cloth that states none.

use std::f64::consts::PI;

use super::rims::rim;
use crate::description::{Blank, BlankForm, Cloth, Ends, Material, ModelError, Panel, Part, Selection};
use crate::geometry::mesh::{Mesh, MeshError};
use crate::material::Fabric;
use crate::numerics::math::Vec2;

/// The edge in bending lengths, and the fewest and the most edges along the side of a square of the cloth's area.
/// A cubic triangle follows about half a fold, which is some four bending lengths wide.
const CURVED: (f64, [f64; 2]) = (4.0, [8.0, 40.0]);
/// A garment must also go round arms and shoulders while it is sewn, on flat triangles.
const SEWN: (f64, [f64; 2]) = (4.0, [16.0, 40.0]);
/// A cloth that wrinkles has no folds to follow, and starts with this many.
const SMOOTH: f64 = 10.0;
/// Flat triangles stay as they are, so they must follow the folds themselves.
const FLAT: (f64, [f64; 2]) = (0.5, [20.0, 100.0]);

impl Cloth {
    /// With the meshes that it leaves to the engine.
    pub(crate) fn meshed(mut self) -> Result<Self, ModelError> {
        if !self.is_free() {
            return Ok(self);
        }
        let panels = self.panels.iter().filter_map(Panel::shape).map(|shape| shape.count().area);
        let side = self.blank.iter().map(Blank::area).chain(panels).sum::<f64>().sqrt();
        let (lengths, [fewest, most]) = match (self.can_curve(), self.seams.is_empty()) {
            (true, true) => CURVED,
            (true, false) => SEWN,
            (false, _) => FLAT,
        };
        let edges = self.bending_length().map_or((fewest * most).sqrt(), |length| side / (lengths * length));
        let edge = side / if self.wrinkling && self.can_curve() { SMOOTH } else { edges.clamp(fewest, most) };
        let chosen = |panel: Panel| {
            panel.with_shape(|shape| if shape.is_free() { shape.with_edge(edge) } else { shape })
        };
        self.panels = std::mem::take(&mut self.panels).into_iter().map(chosen).collect();
        if let Some(blank) = &self.blank {
            let strengthened = self.strengthened();
            let mesh = blank.mesh(edge, self.selections().into_iter().chain(&strengthened).collect());
            self.mesh = Some(mesh.map_err(|error| {
                Part::Mesh.error(error, "check the shape's points and lengths, and their units")
            })?);
        }
        Ok(self)
    }

    /// The least of its fabrics', along either yarn. A cloth that wrinkles has none, since its folds are in its law.
    pub(crate) fn bending_length(&self) -> Option<f64> {
        let of_cloth = if let Material::Fabric(fabric) = &self.material { Some(fabric) } else { None };
        let fabrics =
            of_cloth.into_iter().chain(self.panels.iter().filter_map(|panel| panel.fabric.as_ref()));
        fabrics
            .flat_map(Fabric::bending_lengths)
            .filter(|&length| length > 0.0 && !self.wrinkling)
            .reduce(f64::min)
    }

    fn selections(&self) -> Vec<&Selection> {
        let springs = self.springs.iter().filter_map(|spring| match &spring.ends {
            Ends::Pair(_) => None,
            Ends::Anchored(vertices, _) | Ends::Across(vertices, ..) => Some(vertices),
        });
        (self.pins.iter().map(|pin| &pin.vertices))
            .chain(self.handles.iter().map(|handle| &handle.vertices))
            .chain(self.forces.iter().chain(&self.line_loads).map(|force| &force.vertices))
            .chain(self.creases.iter().chain(&self.masses).map(|entry| &entry.0))
            .chain(springs)
            .collect()
    }
}

impl Blank {
    /// The mean factor by which it is scaled.
    fn scale(&self) -> f64 {
        self.placement.matrix().determinant().abs().cbrt()
    }

    fn area(&self) -> f64 {
        let band = |ends: &[[f64; 2]]| {
            PI * (ends[0][0] + ends[1][0]) * (Vec2::from(ends[0]) - Vec2::from(ends[1])).norm()
        };
        self.scale().powi(2)
            * match &self.form {
                BlankForm::Flat(shape) => shape.count().area,
                BlankForm::Revolved(profile) => profile.windows(2).map(band).sum(),
            }
    }

    /// A flat one follows the rims of the `selections`, unless those leave no room for sound triangles.
    fn mesh(&self, edge: f64, selections: Vec<&Selection>) -> Result<Mesh, MeshError> {
        let edge = edge / self.scale();
        let mesh = match &self.form {
            BlankForm::Revolved(profile) => Mesh::revolved(profile, edge)?,
            BlankForm::Flat(shape) => {
                let plain = shape.with_edge(edge);
                let rims =
                    selections.into_iter().filter_map(|selection| rim(&plain, &self.placement, selection));
                let guided = rims.fold(plain.clone(), |shape, rim| shape.following(&rim)).mesh().ok();
                guided.filter(Mesh::is_sound).map_or_else(|| plain.mesh(), Ok)?
            }
        };
        Ok(Mesh { unit: self.unit, ..mesh.mapped(|at| self.placement.transform_point(&at.into()).coords) })
    }
}
