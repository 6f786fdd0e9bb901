//! The sheared Kapton sheet of Y. W. Wong and S. Pellegrino, Wrinkled membranes I: experiments
//! (2006), as transcribed in dumux/dumux.

use selvedge::{Cloth, Curve, Fabric, Mesh, Pin, Shape, State};

use super::{Elements, Solved, Triangles, Vec3, bent, equilibria, plane, positions, surfaces};

const LENGTH: f64 = 0.38;
const HEIGHT: f64 = 0.128;
const THICKNESS: f64 = 25e-6;

/// The shear displacement, and the wrinkles counted on the mid-line.
pub const MEASURED: [(f64, usize); 2] = [(1e-3, 17), (3e-3, 19)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Irregular,
    /// Irregular, with triangles three times as long along the tension as across it.
    Stretched,
    /// Its diagonals run along the tension.
    Grid,
}

fn mesh(pattern: Pattern, edge: f64) -> Solved<Mesh> {
    let rectangle = Shape::rectangle([LENGTH, HEIGHT], edge);
    let scaled = |at: Vec3, factor: f64| at + Vec3::new(1.0, 0.0, 1.0) * (at.x + at.z) / 2.0 * (factor - 1.0);
    match pattern {
        Pattern::Irregular => Ok(rectangle.mesh()?),
        Pattern::Grid => Ok(rectangle.grid(Vec3::x()).mesh()?),
        Pattern::Stretched => {
            let corners = [[0.0, 0.0], [LENGTH, 0.0], [LENGTH, HEIGHT], [0.0, HEIGHT]];
            let squeezed = corners.map(|[x, z]| scaled(Vec3::new(x, 0.0, z), 1.0 / 3.0).xz().into());
            bent(&Shape::new(Curve::polygon(squeezed.into()), edge).mesh()?, |&at| scaled(at, 3.0))
        }
    }
}

/// Shears the flat sheet in equal steps, with its long edges clamped.
pub fn shear(displacement: f64, steps: usize, pattern: Pattern, edge: f64) -> Solved<Vec<State>> {
    let cloth = Elements::default().on(Cloth::new("kapton", mesh(pattern, edge)?, kapton()));
    sheared(cloth, displacement, steps)
}

/// Shears it with every default, so in one step and on the engine's own meshes. The `seed` is the first mesh's.
pub fn shear_adapting(displacement: f64, seed: u64) -> Solved<State> {
    let shape = Shape::rectangle([LENGTH, HEIGHT], HEIGHT).seed(seed);
    Ok(sheared(Cloth::shaped("kapton", shape, kapton()), displacement, 1)?.remove(0))
}

fn kapton() -> Fabric {
    Fabric::isotropic(1420.0 * THICKNESS, THICKNESS, 3.5e9, 0.31)
}

fn sheared(cloth: Cloth, displacement: f64, steps: usize) -> Solved<Vec<State>> {
    let cloth = cloth
        .pin(Pin::new(plane(2, 0.0)).clamp(true))
        .pin(Pin::new(plane(2, HEIGHT)).clamp(true).displacement(Vec3::x() * displacement));
    Ok(equilibria(cloth, Vec3::zeros(), steps, Triangles::Default)?
        .into_iter()
        .map(|found| found.state)
        .collect())
}

/// `(x, height)` wherever an edge crosses the mid-line.
pub fn mid_line(state: &State) -> Vec<(f64, f64)> {
    let (now, mut profile) = (positions(state), Vec::new());
    for mesh in surfaces(state).map(|cloth| cloth.mesh()) {
        for (from, to) in mesh.triangles().iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
            let [below, above] = [from, to].map(|vertex| mesh.positions()[vertex].z - HEIGHT / 2.0);
            if below <= 0.0 && above > 0.0 {
                let crossing = now[from].lerp(&now[to], below / (below - above));
                profile.push((crossing.x, crossing.y));
            }
        }
    }
    profile.sort_by(|a, b| a.0.total_cmp(&b.0));
    profile
}

/// The crests of a profile: rises and falls of more than the sheet's thickness.
pub fn count(profile: &[(f64, f64)]) -> usize {
    super::crests(profile.iter().map(|point| point.1), THICKNESS)
}
