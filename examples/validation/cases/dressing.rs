//! A garment on a body that has swollen or shifted, and must be untangled from it.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use selvedge::{Cloth, Mesh, Model, Obstacle, Settings, Simulation};

use super::contact::shirting;
use super::exact::{faces, intersections};
use super::{Solved, Vec3, model_with};

/// Several meshes as one, which may then cross itself.
pub fn united(meshes: &[Mesh]) -> Solved<Mesh> {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for mesh in meshes {
        triangles
            .extend(mesh.triangles().iter().map(|corners| corners.map(|vertex| vertex + positions.len())));
        positions.extend(mesh.positions());
    }
    Ok(Mesh::new(positions, triangles)?)
}

/// By up to `most`: swollen along its normals for an even seed, and shifted for an odd one. Also returns by how much.
pub fn disturbed(body: &Mesh, seed: u64, most: f64) -> Solved<(Mesh, f64)> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let amount = most * random.random_range(0.1..=1.0);
    let mut ways = vec![Vec3::from_fn(|_, _| random.random_range(-1.0..1.0)); body.positions().len()];
    if seed.is_multiple_of(2) {
        ways.fill(Vec3::zeros());
        for corners in body.triangles() {
            let [a, b, c] = corners.map(|vertex| body.positions()[vertex]);
            corners.iter().for_each(|&vertex| ways[vertex] += (b - a).cross(&(c - a)));
        }
    }
    let positions = body.positions().iter().zip(ways).map(|(at, way)| at + way.normalize() * amount);
    Ok((Mesh::new(positions.collect(), body.triangles().into())?, amount))
}

pub struct Repaired {
    pub intersections: usize,
    /// The longest move of a vertex (m).
    pub distance: f64,
}

pub fn repair(garment: &Mesh, body: &Mesh) -> Solved<Repaired> {
    let cloth = Cloth::new("garment", garment.clone(), shirting(3e-4))
        .warp(Vec3::new(0.31, 1.0, 0.17))
        .untangle(true);
    let model = model_with([cloth], [Obstacle::mesh(body.clone())], Model::GRAVITY)?;
    let simulation = Simulation::new(&model, Settings::dynamic(0.01, 0.01))?;
    let positions = super::positions(simulation.state());
    Ok(Repaired {
        intersections: intersections(simulation.state(), &[faces(body.positions(), body.triangles())]),
        distance: positions
            .iter()
            .zip(garment.positions())
            .map(|(to, from)| (to - from).norm())
            .fold(0.0, f64::max),
    })
}
