//! The wind's loads on the cloths, as a sailmaker resolves them.

use nalgebra::{Matrix3, Matrix3x2, Matrix4};

use crate::description::AirLoad;
use crate::element::{Node, WindField};
use crate::numerics::math::Vec3;
use crate::results::ClothState;
use crate::state::State;

/// A flat sheet is taken to be this share of its size thick, so that a force along it has a centre too.
const THICKNESS: f64 = 1e-3;
/// The step of a difference in the resultants. It is far below the square of [`THICKNESS`].
const STEP: f64 = 1e-8;

/// The wind's loads, in SI units. A stated pressure is no part of them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aerodynamics {
    /// The whole force.
    pub force: Vec3,
    /// About the origin.
    pub moment: Vec3,
    /// The size of the force across the apparent wind, which is taken at the centre of the cloth's area.
    pub lift: f64,
    /// The force along the apparent wind.
    pub drag: f64,
    /// The force along the boat's heading.
    pub drive: f64,
    /// The level force across the heading, toward the side that the apparent wind blows to.
    pub side_force: f64,
    /// The moment that heels the boat that way, about the heading through the origin, or under it in the wind's mirror.
    pub heeling_moment: f64,
    /// Where the force's line of action meets the cloth's mean plane.
    pub center_of_effort: Vec3,
}

impl Aerodynamics {
    /// A scalar or a vector, and its unit.
    pub(crate) fn load(&self, load: AirLoad) -> (&[f64], &'static str) {
        use std::slice::from_ref;
        match load {
            AirLoad::Force => (self.force.as_slice(), "N"),
            AirLoad::Moment => (self.moment.as_slice(), "N m"),
            AirLoad::Lift => (from_ref(&self.lift), "N"),
            AirLoad::Drag => (from_ref(&self.drag), "N"),
            AirLoad::Drive => (from_ref(&self.drive), "N"),
            AirLoad::SideForce => (from_ref(&self.side_force), "N"),
            AirLoad::HeelingMoment => (from_ref(&self.heeling_moment), "N m"),
            AirLoad::CenterOfEffort => (self.center_of_effort.as_slice(), "m"),
        }
    }

    /// The loads on those of the `cloths` that are in a wind, in the axes of the first's.
    pub(crate) fn of<'a>(cloths: impl Iterator<Item = ClothState<'a>>) -> Option<Self> {
        Resultants::of(cloths)?.resolved()
    }
}

/// The sums over the vertices that all the loads follow from, about a point near the centre of the area.
#[derive(Clone)]
pub(crate) struct Resultants<'a> {
    cloths: Vec<ClothState<'a>>,
    wind: &'a WindField,
    pivot: Vec3,
    /// The force and its moment, as columns.
    loads: Matrix3x2<f64>,
    /// `Σ a r rᵀ`, with `r = (x, y, z, 1)`: the area, and its first and second moments.
    area: Matrix4<f64>,
}

impl<'a> Resultants<'a> {
    pub fn of(cloths: impl Iterator<Item = ClothState<'a>>) -> Option<Self> {
        let cloths = Vec::from_iter(cloths.filter(|cloth| cloth.wind().is_some()));
        let (wind, mut points) = (cloths.first()?.wind()?, Vec::new());
        for cloth in &cloths {
            let loads = cloth.wind_forces().into_iter().zip(cloth.areas());
            points.extend(cloth.each_vertex(&cloth.state.x).zip(loads));
        }
        let pivot = points.iter().map(|point| point.0).sum::<Vec3>() / points.len() as f64;
        let mut sums = Self { cloths, wind, pivot, loads: Matrix3x2::zeros(), area: Matrix4::zeros() };
        for (arm, (force, area)) in points.into_iter().map(|(at, loads)| (at - pivot, loads)) {
            sums.loads += Matrix3x2::from_columns(&[force, arm.cross(&force)]);
            sums.area += arm.push(1.0) * arm.push(1.0).transpose() * area;
        }
        Some(sums)
    }

    pub fn resolved(&self) -> Option<Aerodynamics> {
        let (wind, force) = (self.wind, Vec3::from(self.loads.column(0)));
        let (moment, arm) =
            (self.loads.column(1) + self.pivot.cross(&force), self.area.column(3).xyz() / self.area.m44);
        let center = self.pivot + arm;
        // The point of the line of action that is fewest standard deviations of the area from its centre.
        let spread = self.area.fixed_view::<3, 3>(0, 0) - arm * arm.transpose() * self.area.m44;
        let metric = (spread + Matrix3::identity() * (THICKNESS.powi(2) * spread.trace())).try_inverse()?;
        let offset = force.cross(&(moment - center.cross(&force))) / force.norm_squared();
        let offset = offset - force * (force.dot(&(metric * offset)) / force.dot(&(metric * force)));
        let (apparent, abeam) =
            (wind.steady(center).try_normalize(0.0).unwrap_or_default(), wind.heading.cross(&wind.up));
        let leeward = abeam * if abeam.dot(&apparent) < 0.0 { -1.0 } else { 1.0 };
        Some(Aerodynamics {
            force,
            moment,
            lift: force.cross(&apparent).norm(),
            drag: force.dot(&apparent),
            drive: force.dot(&wind.heading),
            side_force: force.dot(&leeward),
            heeling_moment: (moment - wind.base.cross(&force)).dot(&wind.up.cross(&leeward)),
            center_of_effort: if offset.norm().is_finite() { center + offset } else { center },
        })
    }

    /// The gradient of what is `read` from them: by each node's place, and by the wind's force on it. That by the sums themselves is a central difference.
    pub fn slopes(&self, read: impl Fn(Aerodynamics) -> f64) -> Option<[Vec<(Node, Vec3)>; 2]> {
        let by = |size: f64, entry: &dyn for<'s> Fn(&'s mut Self) -> &'s mut f64| {
            let [ahead, behind] = [STEP, -STEP].map(|step| {
                let mut sums = self.clone();
                *entry(&mut sums) += step * size;
                sums.resolved().map_or(f64::NAN, &read)
            });
            (ahead - behind) / (2.0 * STEP * size)
        };
        let by_loads =
            Matrix3x2::from_fn(|row, column| by(self.loads.norm(), &|sums| &mut sums.loads[(row, column)]));
        let by_area =
            Matrix4::from_fn(|row, column| by(self.area.norm(), &|sums| &mut sums.area[(row, column)]));
        let (by_moment, mut by_places, mut by_forces) =
            (Vec3::from(by_loads.column(1)), Vec::new(), Vec::new());
        for cloth in &self.cloths {
            let arms =
                Vec::from_iter(cloth.each_vertex(&cloth.state.x).map(|at| (at - self.pivot).push(1.0)));
            for (vertex, (force, area)) in cloth.wind_forces().into_iter().zip(cloth.areas()).enumerate() {
                let (node, by_arm) =
                    (cloth.piece.node(vertex), (by_area + by_area.transpose()) * arms[vertex]);
                by_forces.push((node, by_loads.column(0) + by_moment.cross(&arms[vertex].xyz())));
                by_places.push((node, force.cross(&by_moment) + by_arm.xyz() * area));
            }
            for corners in &cloth.piece.surface.triangles {
                let worth =
                    corners.iter().map(|&corner| arms[corner].dot(&(by_area * arms[corner]))).sum::<f64>()
                        / 3.0;
                let side =
                    |corner: usize| (arms[corners[(corner + 2) % 3]] - arms[corners[(corner + 1) % 3]]).xyz();
                let normal = side(0).cross(&side(1)).try_normalize(0.0).unwrap_or_default();
                by_places.extend((0..3).map(|corner| {
                    (cloth.piece.node(corners[corner]), normal.cross(&side(corner)) * (worth / 2.0))
                }));
            }
        }
        (by_loads.norm() + by_area.norm()).is_finite().then_some([by_places, by_forces])
    }
}

impl State {
    /// The wind's loads on all the cloths, if there is a wind.
    pub fn aerodynamics(&self) -> Option<Aerodynamics> {
        Aerodynamics::of(self.cloths())
    }
}

impl<'a> ClothState<'a> {
    /// The wind's loads on this cloth, if it is in one.
    pub fn aerodynamics(&self) -> Option<Aerodynamics> {
        Aerodynamics::of([*self].into_iter())
    }

    /// The wind that it is in, unless the air is still.
    pub(crate) fn wind(&self) -> Option<&'a WindField> {
        let of_cloth = self.state.model.0.airs.iter().find(|air| air.cloth == self.piece.index);
        of_cloth.map(|air| &air.wind).filter(|wind| wind.blows())
    }

    /// Whether a wind or a pressure acts on it.
    pub(crate) fn is_in_air(&self) -> bool {
        self.state.model.0.airs.iter().any(|air| air.cloth == self.piece.index)
    }

    /// The wind's force on each vertex of the surface.
    fn wind_forces(&self) -> Vec<Vec3> {
        self.air_forces(&self.state.air[0])
    }

    /// The wind's or the pressure's `forces` at each vertex of the surface. A start has none yet.
    fn air_forces(&self, forces: &[f64]) -> Vec<Vec3> {
        if forces.is_empty() {
            vec![Vec3::zeros(); self.piece.nodes.len()]
        } else {
            self.each_vertex(forces).collect()
        }
    }

    /// The wind's and the stated pressure along the normal, at each vertex of the mesh.
    pub(crate) fn air_pressures(&self) -> Vec<f64> {
        let (piece, positions) = (self.piece, self.surface_points());
        // A cubic triangle's nodes bear other shares of it than its facets give them.
        let (mut normals, mut masses) = (vec![Vec3::zeros(); positions.len()], vec![0.0; positions.len()]);
        for (triangle, corners) in piece.surface.triangles.iter().enumerate() {
            let [a, b, c] = corners.map(|vertex| positions[vertex]);
            for &vertex in corners {
                normals[vertex] += (b - a).cross(&(c - a));
                masses[vertex] += piece.frames[triangle].area / 3.0;
            }
        }
        let mut borne = if piece.curved().is_some() { vec![0.0; masses.len()] } else { masses.clone() };
        for membrane in piece.curved().into_iter().flat_map(|curved| curved.membranes.iter()) {
            membrane
                .nodes
                .iter()
                .zip(membrane.rest.node_areas())
                .for_each(|(node, area)| borne[node - piece.nodes.start] += area);
        }
        let ([wind, stated], lifting) =
            (self.state.air.each_ref().map(|forces| self.air_forces(forces)), self.state.tractions_on(piece));
        let along = |vertex: usize| {
            // Each normal is twice as long as the area round its vertex, of which that has a third.
            let (normal, share) = (normals[vertex], masses[vertex] / borne[vertex]);
            let of_wind = lifting
                .as_ref()
                .map_or(wind[vertex] * share, |pressures| pressures[vertex] * normal.norm() / 6.0);
            (of_wind + stated[vertex] * share).dot(&normal.normalize())
        };
        self.per_area((0..positions.len()).map(along).collect())
    }
}
