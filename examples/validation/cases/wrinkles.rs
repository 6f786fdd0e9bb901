//! The sheared Kapton sheet of Y. W. Wong and S. Pellegrino, Wrinkled membranes I: experiments
//! (2006), as transcribed in dumux/dumux.

use selvedge::{Cloth, Fabric, Pin, Shape, State};

use super::{Elements, Solved, Vec3, equilibria, plane, positions};

const LENGTH: f64 = 0.38;
const HEIGHT: f64 = 0.128;
const THICKNESS: f64 = 25e-6;

/// The shear displacement, and the wrinkles counted on the mid-line.
pub const MEASURED: [(f64, usize); 2] = [(1e-3, 17), (3e-3, 19)];

/// Shears the flat sheet, with its long edges clamped. A grid's diagonals run along the wrinkles.
pub fn shear(displacement: f64, edge: f64, grid: bool, elements: Elements) -> Solved<State> {
    let shape = Shape::rectangle([LENGTH, HEIGHT], edge);
    let mesh = if grid { shape.grid(Vec3::x()) } else { shape }.mesh()?;
    let cloth = Cloth::new("kapton", mesh, Fabric::isotropic(1420.0 * THICKNESS, THICKNESS, 3.5e9, 0.31))
        .pin(Pin::new(plane(2, 0.0)).clamp(true))
        .pin(Pin::new(plane(2, HEIGHT)).clamp(true).displacement(Vec3::x() * displacement));
    Ok(equilibria(elements.on(cloth), Vec3::zeros(), 1)?.remove(0))
}

/// `(x, height)` wherever an edge crosses the mid-line.
pub fn mid_line(state: &State) -> Vec<(f64, f64)> {
    let (now, mut profile) = (positions(state), Vec::new());
    for mesh in state.cloths().map(|cloth| cloth.mesh()) {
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
