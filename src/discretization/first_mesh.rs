//! The first mesh of a cloth that states none.

use std::f64::consts::PI;

use crate::description::{Blank, BlankForm, Cloth, Ends, Material, ModelError, Panel, Part, Selection};
use crate::geometry::mesh::{Curve, Mesh, MeshError, Shape};
use crate::material::Fabric;
use crate::numerics::math::{Vec2, Vec3};

/// The edge in bending lengths, and the fewest and the most edges along the side of a square of the cloth's area.
/// A cubic triangle follows about half a fold, which is some four bending lengths wide.
const CURVED: (f64, [f64; 2]) = (4.0, [8.0, 40.0]);
/// A garment must also go round arms and shoulders while it is sewn, on flat triangles.
const SEWN: (f64, [f64; 2]) = (4.0, [16.0, 40.0]);
/// Flat triangles stay as they are, so they must follow the folds themselves.
const FLAT: (f64, [f64; 2]) = (0.5, [20.0, 100.0]);
/// A sphere that cuts a circle of less than this share of an edge from the cloth is meant to select a point.
const SPOT: f64 = 0.1;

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
        let edge = side / edges.clamp(fewest, most);
        let chosen = |panel: Panel| {
            panel.with_shape(|shape| if shape.is_free() { shape.with_edge(edge) } else { shape })
        };
        self.panels = std::mem::take(&mut self.panels).into_iter().map(chosen).collect();
        if let Some(blank) = &self.blank {
            let mesh = blank.mesh(edge, self.selections());
            self.mesh = Some(mesh.map_err(|error| {
                Part::Mesh.error(error, "check the shape's points and lengths, and their units")
            })?);
        }
        Ok(self)
    }

    /// The least of its fabrics', along either yarn.
    pub(crate) fn bending_length(&self) -> Option<f64> {
        let own = if let Material::Fabric(fabric) = &self.material { Some(fabric) } else { None };
        let fabrics = own.into_iter().chain(self.panels.iter().filter_map(|panel| panel.fabric.as_ref()));
        fabrics.flat_map(Fabric::bending_lengths).filter(|&length| length > 0.0).reduce(f64::min)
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
                let rims = selections.into_iter().filter_map(|selection| self.rim(&plain, selection));
                let guided = rims.fold(plain.clone(), |shape, rim| shape.following(&rim)).mesh().ok();
                let is_sound = |mesh: &Mesh| mesh.clean().is_ok_and(|cleaned| cleaned.repairs.is_empty());
                guided.filter(is_sound).map_or_else(|| plain.mesh(), Ok)?
            }
        };
        Ok(Mesh { unit: self.unit, ..mesh.mapped(|at| self.placement.transform_point(&at.into()).coords) })
    }

    /// Where a selection meets the shape's plane, in the shape's own axes.
    fn rim(&self, shape: &Shape, selection: &Selection) -> Option<Curve> {
        let (origin, axes) = shape.plane()?;
        let (origin, axes) =
            (self.placement.transform_point(&origin.into()).coords, axes.map(|axis| self.placement * axis));
        let own = |at: Vec3| axes.map(|axis| axis.dot(&(at - origin)) / axis.norm_squared());
        let placed = |[u, v]: [f64; 2]| origin + axes[0] * u + axes[1] * v;
        Some(match *selection {
            Selection::Nearest(point) => Curve::line(vec![own(point)]),
            Selection::Line(from, to) => Curve::line(vec![own(from), own(to)]),
            Selection::Sphere(center, radius) => {
                let radius =
                    (radius * radius - (placed(own(center)) - center).norm_squared()).sqrt() / axes[0].norm();
                match radius.partial_cmp(&(SPOT * shape.edge()))?.is_lt() {
                    true => Curve::line(vec![own(center)]),
                    false => Curve::circle(own(center), radius),
                }
            }
            Selection::Box(a, b) => {
                let [low, high] = shape.bounds().map(|corner| corner.data.0[0]);
                let margin = shape.edge();
                let ([u, v], [w, z]) = (low.map(|least| least - margin), high.map(|most| most + margin));
                let mut polygon = Vec::from([[u, v], [w, v], [w, z], [u, z]].map(placed));
                for axis in 0..3 {
                    polygon = clipped(&polygon, |at| at[axis] - a[axis].min(b[axis]));
                    polygon = clipped(&polygon, |at| a[axis].max(b[axis]) - at[axis]);
                }
                Curve::polygon(polygon.into_iter().map(own).collect())
            }
            _ => return None,
        })
    }
}

/// The part of a convex polygon in which a linear function is not negative.
fn clipped(polygon: &[Vec3], inside: impl Fn(Vec3) -> f64) -> Vec<Vec3> {
    let side = |(&from, &to): (&Vec3, &Vec3)| {
        let [start, end] = [from, to].map(&inside);
        [(start >= 0.0).then_some(from), (start * end < 0.0).then(|| from.lerp(&to, start / (start - end)))]
    };
    polygon.iter().zip(polygon.iter().cycle().skip(1)).flat_map(side).flatten().collect()
}
