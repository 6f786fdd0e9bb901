//! A specimen that is cut along x, with the warp at an angle to it.

use super::Log;
use crate::description::{Cloth, Selection};
use crate::geometry::mesh::Mesh;
use crate::material::Fabric;
use crate::numerics::math::Vec3;
use crate::state::State;

pub struct Rig<'a> {
    pub fabric: &'a Fabric,
    pub angle: f64,
    pub log: &'a mut Log,
}

impl Rig<'_> {
    pub fn cloth(&self, mesh: Mesh) -> Cloth {
        self.cut(Cloth::new("specimen", mesh, self.fabric.clone()))
    }

    pub fn cut(&self, cloth: Cloth) -> Cloth {
        let (sin, cos) = self.angle.sin_cos();
        cloth.warp(Vec3::new(cos, 0.0, sin)).self_contact(false)
    }
}

pub fn positions(state: &State) -> Vec<Vec3> {
    state.cloths().flat_map(|cloth| cloth.positions()).collect()
}

pub fn reactions(state: &State) -> Vec<Vec3> {
    state.cloths().flat_map(|cloth| cloth.reactions()).collect()
}

pub fn vertices(indices: impl IntoIterator<Item = usize>) -> Selection {
    Selection::Vertices(indices.into_iter().collect())
}

/// How far a hinged frame at this `angle` has moved a point at `z`, and the rate of that with the angle.
pub fn in_frame(angle: f64, z: f64) -> [Vec3; 2] {
    let (sin, cos) = angle.sin_cos();
    [Vec3::new(sin, 0.0, cos - 1.0) * z, Vec3::new(cos, 0.0, -sin) * z]
}

/// The frame's force per width: the work of the reactions, per area and angle.
pub fn frame_force(state: &State, square: &Mesh, side: f64, angle: f64) -> f64 {
    let works = reactions(state).into_iter().zip(&square.positions);
    works.map(|(force, rest)| force.dot(&in_frame(angle, rest.z)[1])).sum::<f64>() / (side * side)
}
