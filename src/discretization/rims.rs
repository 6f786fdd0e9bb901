//! The rims of selections, for a generated mesh to follow.

use nalgebra::Affine3;

use crate::description::{Cloth, Selection};
use crate::geometry::mesh::{Curve, Shape};
use crate::numerics::math::Vec3;

/// A sphere that cuts a circle of less than this share of an edge from the cloth is meant to select a point.
const SPOT: f64 = 0.1;

impl Cloth {
    /// The lines of its members, and the regions of its patches as far as those are known before there is a mesh.
    pub(crate) fn strengthened(&self) -> Vec<Selection> {
        let corner = |name: &str| {
            self.panels.iter().find_map(|panel| {
                let (shape, corner) =
                    (panel.shape()?, panel.corners.iter().find(|corner| corner.0 == name)?.1);
                shape.placed(*shape.corners().get(corner)?)
            })
        };
        let patches = self.reinforcements.iter().filter_map(|patch| match (&patch.region, patch.radius) {
            (region, None) => Some(region.clone()),
            (Selection::Nearest(point), Some(radius)) => Some(Selection::Sphere(*point, radius)),
            (Selection::Side(name), Some(radius)) => Some(Selection::Sphere(corner(name)?, radius)),
            _ => None,
        });
        self.members().map(|(member, _)| member.vertices.clone()).chain(patches).collect()
    }
}

/// Where a selection meets the plane of a shape that is placed once more, in the shape's own axes.
pub fn rim(shape: &Shape, placement: &Affine3<f64>, selection: &Selection) -> Option<Curve> {
    let (origin, axes) =
        shape.plane(if let Selection::Sphere(center, _) = selection { Some(*center) } else { None })?;
    let (origin, axes) =
        (placement.transform_point(&origin.into()).coords, axes.map(|axis| placement * axis));
    let in_plane = |at: Vec3| axes.map(|axis| axis.dot(&(at - origin)) / axis.norm_squared());
    let placed = |[u, v]: [f64; 2]| origin + axes[0] * u + axes[1] * v;
    Some(match *selection {
        Selection::Nearest(point) => Curve::line(vec![in_plane(point)]),
        Selection::Line(from, to) => Curve::line(vec![in_plane(from), in_plane(to)]),
        Selection::Sphere(center, radius) => {
            let radius = (radius * radius - (placed(in_plane(center)) - center).norm_squared()).sqrt()
                / axes[0].norm();
            match radius.partial_cmp(&(SPOT * shape.edge()))?.is_lt() {
                true => Curve::line(vec![in_plane(center)]),
                false => Curve::circle(in_plane(center), radius),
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
            Curve::polygon(polygon.into_iter().map(in_plane).collect())
        }
        _ => return None,
    })
}

/// The part of a convex polygon in which a linear function is not negative.
fn clipped(polygon: &[Vec3], inside: impl Fn(Vec3) -> f64) -> Vec<Vec3> {
    let side = |(&from, &to): (&Vec3, &Vec3)| {
        let [start, end] = [from, to].map(&inside);
        [(start >= 0.0).then_some(from), (start * end < 0.0).then(|| from.lerp(&to, start / (start - end)))]
    };
    polygon.iter().zip(polygon.iter().cycle().skip(1)).flat_map(side).flatten().collect()
}
