//! Lifting surfaces with known loads. The wind's dynamic pressure is 1 Pa, and there is no skin friction.

use std::f64::consts::{PI, SQRT_2};

use selvedge::{
    Aerodynamics, Cloth, Fabric, Mesh, Model, Pin, Selection, Settings, Shape, Simulation, State, Wind,
    WindModel,
};

use super::{Solved, Triangles, Vec3, bent, equilibrium, plane};

/// Small enough that the loads are linear in it (rad).
pub const INCIDENCE: f64 = 0.01;
/// Per radian, about the apex with a chord of 1, as quoted in OpenVSP's tests.
pub const WARREN: [f64; 2] = [2.743, -3.10];
/// The tension at which a long sail holds a single arch at no incidence, over `½ ρ U² c`.
pub const ARCH_TENSION: f64 = 1.7275;
/// The rigid sail's lift, drag and moment about its foot, from `benches/peers/with_aerosandbox.py`.
pub const AEROSANDBOX: [f64; 3] = [8.741, 1.100, 18.17];

/// Along x, and toward y by the angle.
pub fn wind(angle: f64) -> Wind {
    Wind::new(Vec3::new(angle.cos(), angle.sin(), 0.0))
        .density(2.0)
        .coefficients([0.0; 2])
        .model(WindModel::VortexLattice)
}

/// The surface through the shares of its chord and its span.
pub fn surface(cells: [usize; 2], at: impl Fn(f64, f64) -> Vec3) -> Solved<Mesh> {
    bent(&Shape::cells([1.0; 2], cells).mesh()?, |flat| at(flat.x, flat.z))
}

/// A flat rectangle with a chord of 1.
pub fn plate(span: f64, offset: Vec3) -> Solved<Mesh> {
    surface([2, 4], |u, v| Vec3::new(u, 0.0, span * v) + offset)
}

pub fn rigid(name: &str, mesh: Mesh, wind: Wind) -> Cloth {
    let everything = Selection::Box(Vec3::repeat(-1e4), Vec3::repeat(1e4));
    Cloth::new(name, mesh, Fabric::isotropic(0.1, 1e-4, 1e9, 0.3)).pin(Pin::new(everything)).wind(wind)
}

pub fn solved(cloths: impl IntoIterator<Item = Cloth>) -> Solved<State> {
    Ok(Simulation::new(&Model::new(cloths, Vec3::zeros())?, Settings::equilibrium())?.run()?.clone())
}

pub fn loads(mesh: Mesh, wind: Wind) -> Solved<Aerodynamics> {
    Ok(solved([rigid("wing", mesh, wind)])?.aerodynamics().ok_or("there is no wind")?)
}

/// The Warren-12 wing's slopes of lift and moment.
pub fn warren() -> Solved<[f64; 2]> {
    let wing = surface([2, 8], |u, v| {
        let out = (2.0 * v - 1.0).abs();
        Vec3::new(
            out * SQRT_2 * 53.54_f64.to_radians().tan() + u * (1.5 - out),
            0.0,
            SQRT_2 * (2.0 * v - 1.0),
        )
    })?;
    let air = loads(wing, wind(INCIDENCE))?;
    Ok([air.lift, -air.moment.z].map(|load| load / (2.0 * SQRT_2 * INCIDENCE)))
}

/// A plate's slope of lift, and the share of its chord at which that acts.
pub fn long_plate(aspect: f64) -> Solved<[f64; 2]> {
    let air = loads(plate(aspect, Vec3::zeros())?, wind(INCIDENCE))?;
    Ok([air.lift / (aspect * INCIDENCE), air.center_of_effort.x])
}

/// An elliptic wing's induced drag over `L²/(π q b²)`, which is Prandtl's.
pub fn elliptic_drag() -> Solved<f64> {
    let wing = surface([2, 64], |u, v| {
        let (sin, cos) = (PI * (0.005 + 0.99 * v)).sin_cos();
        Vec3::new((u - 0.25) * sin, 0.0, -5.0 * cos)
    })?;
    let air = loads(wing, wind(INCIDENCE))?;
    Ok(air.drag * PI * 100.0 / air.lift.powi(2))
}

/// The chordwise tension in the middle of a sail that is 400 chords long, is held along both edges, and has a camber of 2 %.
pub fn arch_tension() -> Solved<f64> {
    let mesh = surface([24, 20], |u, v| Vec3::new(u, 0.08 * u * (1.0 - u), 400.0 * v))?;
    let cloth = Cloth::new("sail", mesh, Fabric::woven(0.1, 1e-4, [1e6, 1e3], 1e2, [0.0; 2]));
    let cloth =
        cloth.pin(Pin::new(plane(0, 0.0))).pin(Pin::new(plane(0, 1.0))).self_contact(false).wind(wind(0.0));
    let state = equilibrium(cloth, Vec3::zeros(), Triangles::Default)?.state;
    Ok(state.cloth("sail").ok_or("it is gone")?.stresses()[10 * 25 + 12].x)
}

/// The loads of [`AEROSANDBOX`]. The sail is 5 m high, tapers from 2.5 m to 0.5 m, has a camber of 10 % and a twist of 12°, and is at 15° to the wind.
pub fn rigid_sail() -> Solved<[f64; 3]> {
    let sail = surface([60, 24], |u, v| {
        let ((sin, cos), chord, depth) =
            ((12.0 * v).to_radians().sin_cos(), 2.5 - 2.0 * v, 0.4 * u * (1.0 - u));
        Vec3::new(chord * (u * cos - depth * sin), chord * (u * sin + depth * cos), 5.0 * v)
    })?;
    let air = loads(sail, wind(15_f64.to_radians()))?;
    Ok([air.lift, air.drag, -air.moment.x])
}
