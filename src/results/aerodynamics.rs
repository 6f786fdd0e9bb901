//! The wind's loads on the cloths, as a sailmaker resolves them.

use nalgebra::Matrix3;

use super::ClothState;
use crate::description::AirLoad;
use crate::element::WindField;
use crate::numerics::math::Vec3;
use crate::state::State;

/// A flat sheet is taken to be this share of its size thick, so that a force along it has a centre too.
const THICKNESS: f64 = 1e-3;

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
    /// The force along that.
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

    /// Of those of the `cloths` that are in a wind, in the axes of the first's.
    pub(super) fn of<'a>(cloths: impl Iterator<Item = ClothState<'a>>) -> Option<Self> {
        let cloths = Vec::from_iter(cloths.filter(|cloth| cloth.wind().is_some()));
        let (wind, mut points) = (cloths.first()?.wind()?, Vec::new());
        for cloth in &cloths {
            let loads = cloth.air_forces(0).into_iter().zip(cloth.areas());
            points.extend(cloth.each_vertex(&cloth.state.x).zip(loads));
        }
        let area: f64 = points.iter().map(|(_, (_, area))| area).sum();
        let center = points.iter().map(|(at, (_, area))| at * *area).sum::<Vec3>() / area;
        let force: Vec3 = points.iter().map(|(_, (force, _))| force).sum();
        let moment: Vec3 = points.iter().map(|(at, (force, _))| at.cross(force)).sum();
        // The point of the line of action that is fewest standard deviations of the area from its centre.
        let spread: Matrix3<f64> =
            points.iter().map(|(at, (_, area))| (at - center) * (at - center).transpose() * *area).sum();
        let metric = (spread + Matrix3::identity() * (THICKNESS.powi(2) * spread.trace())).try_inverse()?;
        let offset = force.cross(&(moment - center.cross(&force))) / force.norm_squared();
        let offset = offset - force * (force.dot(&(metric * offset)) / force.dot(&(metric * force)));
        let (apparent, abeam) =
            (wind.steady(center).try_normalize(0.0).unwrap_or_default(), wind.heading.cross(&wind.up));
        let leeward = abeam * if abeam.dot(&apparent) < 0.0 { -1.0 } else { 1.0 };
        Some(Self {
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

    /// Still air is none.
    pub(super) fn wind(&self) -> Option<&'a WindField> {
        let own = self.state.model.0.airs.iter().find(|air| air.cloth == self.piece.index);
        own.map(|air| &air.wind).filter(|wind| wind.blows())
    }

    /// Whether a wind or a pressure acts on it.
    pub(crate) fn is_in_air(&self) -> bool {
        self.state.model.0.airs.iter().any(|air| air.cloth == self.piece.index)
    }

    /// The wind's or the pressure's, at each vertex of the surface. A start has none yet.
    pub(super) fn air_forces(&self, kind: usize) -> Vec<Vec3> {
        let forces = &self.state.air[kind];
        if forces.is_empty() {
            vec![Vec3::zeros(); self.piece.nodes.len()]
        } else {
            self.each_vertex(forces).collect()
        }
    }

    /// The wind's and the stated pressure along the normal, at each vertex of the mesh.
    pub(super) fn air_pressures(&self) -> Vec<f64> {
        let (piece, positions) = (self.piece, Vec::from_iter(self.each_vertex(&self.state.x)));
        // A cubic triangle's nodes bear other shares of it than its facets give them.
        let (mut normals, mut masses) = (vec![Vec3::zeros(); positions.len()], vec![0.0; positions.len()]);
        for (triangle, corners) in piece.surface.triangles.iter().enumerate() {
            let [a, b, c] = corners.map(|vertex| positions[vertex]);
            for &vertex in corners {
                normals[vertex] += (b - a).cross(&(c - a));
                masses[vertex] += piece.frames[triangle].area / 3.0;
            }
        }
        let mut borne = if piece.curved.is_some() { vec![0.0; masses.len()] } else { masses.clone() };
        for membrane in piece.curved.iter().flat_map(|curved| curved.membranes.iter()) {
            membrane
                .nodes
                .iter()
                .zip(membrane.rest.node_areas())
                .for_each(|(node, area)| borne[node - piece.nodes.start] += area);
        }
        let ([wind, stated], lifting) =
            ([0, 1].map(|kind| self.air_forces(kind)), self.state.tractions_on(piece));
        let along = |vertex: usize| {
            // Each normal is twice as long as the area round its vertex, of which that has a third.
            let (normal, share) = (normals[vertex], masses[vertex] / borne[vertex]);
            let of_wind =
                lifting.as_ref().map_or(wind[vertex] * share, |own| own[vertex] * normal.norm() / 6.0);
            (of_wind + stated[vertex] * share).dot(&normal.normalize())
        };
        self.per_area((0..positions.len()).map(along).collect())
    }
}
