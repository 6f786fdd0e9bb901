//! Scenes with contact, in which every step is searched for intersections.

use std::f64::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use selvedge::{
    Cloth, Fabric, Integrator, Mesh, Model, Obstacle, Pin, Scene, Selection, Settings, Simulation, State,
};

use super::exact::{Shape, faces, intersections};
use super::{Solved, Vec3, example, model_with, positions, up};

pub struct Watched {
    pub last: State,
    pub frames: usize,
    pub iterations: usize,
    pub intersections: usize,
}

/// Solves to the end, and counts the intersections of every frame.
pub fn watch(mut simulation: Simulation, shapes: &[Shape]) -> Solved<Watched> {
    let mut found = intersections(simulation.state(), shapes);
    while simulation.step(|_| ())? {
        found += intersections(simulation.state(), shapes);
    }
    let (frames, iterations) = (simulation.steps_done() + 1, simulation.trace().len());
    Ok(Watched { last: simulation.state().clone(), frames, iterations, intersections: found })
}

pub fn shirting(thickness: f64) -> Fabric {
    Fabric::woven(0.135, thickness, [8e3, 4e3], 40.0, [8e-6, 5e-6])
}

pub fn floor() -> Obstacle {
    Obstacle::plane(Vec3::zeros(), Vec3::y())
}

fn cuboid(half_width: f64, [bottom, top]: [f64; 2]) -> Shape {
    Shape::prism([up(bottom), up(top)], half_width * 2_f64.sqrt(), 4, 0.5)
}

pub const BUNDLED: [&str; 6] = ["sphere", "round-table", "square-table", "ribbon", "layers", "skirt"];

/// A bundled scene, whose obstacles are stated again here.
pub fn bundled(name: &str, overrides: &[&str]) -> Solved<Watched> {
    const FORM: [[f64; 2]; 16] = [
        [0.0, -0.16],
        [0.068, -0.16],
        [0.08, -0.12],
        [0.083, -0.09],
        [0.08, -0.06],
        [0.071, -0.035],
        [0.061, -0.015],
        [0.057, 0.0],
        [0.058, 0.02],
        [0.066, 0.06],
        [0.074, 0.1],
        [0.075, 0.13],
        [0.065, 0.16],
        [0.03, 0.18],
        [0.025, 0.2],
        [0.0, 0.2],
    ];
    let shapes = match name {
        "sphere" => vec![Shape::Ball(up(0.06), 0.06), Shape::Floor(0.0)],
        "round-table" => vec![Shape::prism([up(-0.02), up(0.0)], 0.1, 360, 0.0)],
        "square-table" => vec![cuboid(0.1, [-0.02, 0.0])],
        "layers" => vec![Shape::prism([-0.12, 0.12].map(|z| Vec3::new(0.0, -0.03, z)), 0.03, 360, 0.0)],
        "skirt" => {
            let form = Mesh::revolved(&FORM, 0.012)?;
            let flattened =
                Vec::from_iter(form.positions().iter().map(|at| Vec3::new(at.x, at.y, 0.8 * at.z)));
            vec![faces(&flattened, form.triangles())]
        }
        _ => vec![Shape::Floor(0.0)],
    };
    watch(Scene::load(example(name), overrides)?.simulation(), &shapes)
}

/// A strip of 200 mm × 40 mm, with one end turned twice and brought 20 mm nearer.
pub fn twisted_strip(edge: f64) -> Solved<Watched> {
    let mesh = selvedge::Shape::rectangle([0.2, 0.04], edge).mesh()?;
    let end = |x: f64| Pin::new(Selection::Line(Vec3::x() * x, Vec3::new(x, 0.0, 0.04)));
    let turned = end(0.2).turn(Vec3::x() * 2.0 * TAU).displacement(Vec3::x() * -0.02);
    let model = Model::new(
        [Cloth::new("strip", mesh, shirting(3e-4)).friction(0.2).pin(end(0.0)).pin(turned)],
        Model::GRAVITY,
    )?;
    watch(Simulation::new(&model, Settings::dynamic(0.02, 2.0).integrator(Integrator::BackwardEuler))?, &[])
}

/// One or two sheets, of a random fabric, size and slant, fall onto a random obstacle on the floor for 0.3 s.
/// With no `cells`, the engine chooses cubic triangles.
pub fn random_drop(seed: u64, dt: f64, cells: Option<usize>) -> Solved<Watched> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut between = |low: f64, high: f64| low * (high / low).powf(random.random());
    let (size, friction) = (between(0.12, 0.3), between(0.1, 0.9) - 0.1);
    let radius = size * between(0.12, 0.25);
    let mut sheet = |layer: u64| -> Solved<Cloth> {
        let (turn, slant) = (between(1.0, 7.0), between(0.01, 0.2) * f64::from(layer == 0));
        let axes = [Vec3::new(turn.cos(), slant, turn.sin()), Vec3::new(-turn.sin(), 0.0, turn.cos())];
        let origin = up(2.0 * radius + size * 0.12 * (1 + layer) as f64) - (axes[0] + axes[1]) * size / 2.0;
        let shape = selvedge::Shape::rectangle([size; 2], size / cells.unwrap_or(1) as f64)
            .seed(seed)
            .place(origin, axes);
        let (density, stretch) = (between(0.08, 0.3), between(500.0, 2e4));
        let bending = density * 9.81 * (size * between(0.06, 0.2)).powi(3);
        let fabric = Fabric::woven(
            density,
            between(2e-5, 1e-3),
            [stretch; 2],
            stretch / between(3.0, 100.0),
            [bending; 2],
        );
        let name = format!("sheet{layer}");
        let cloth = match cells {
            Some(_) => Cloth::new(name, shape.mesh()?, fabric),
            None => Cloth::shaped(name, shape, fabric),
        };
        Ok(cloth.friction(friction))
    };
    let cloths = (0..=u64::from(seed.is_multiple_of(3))).map(&mut sheet).collect::<Solved<Vec<_>>>()?;
    let (axis, rail) = ([up(0.0), up(2.0 * radius)], [-size, size].map(|x| Vec3::new(x, radius, 0.0)));
    let cone = Mesh::revolved(&[[radius, 0.0], [0.0, 2.0 * radius]], radius / 2.0)?;
    let (obstacle, shape) = match seed % 5 {
        0 => (Obstacle::sphere(up(radius), radius), Shape::Ball(up(radius), radius)),
        1 => (
            Obstacle::cuboid([Vec3::new(-radius, 0.0, -radius), Vec3::new(radius, 2.0 * radius, radius)]),
            cuboid(radius, [0.0, 2.0 * radius]),
        ),
        2 => (Obstacle::cylinder(axis, radius), Shape::prism(axis, radius, 90, 0.0)),
        3 => (Obstacle::capsule(rail, radius), Shape::prism(rail, radius, 90, 0.0)),
        _ => (Obstacle::mesh(cone.clone()), faces(cone.positions(), cone.triangles())),
    };
    let model =
        model_with(cloths, [obstacle, floor()].map(|obstacle| obstacle.friction(friction)), Model::GRAVITY)?;
    watch(
        Simulation::new(&model, Settings::dynamic(dt, 0.3).integrator(Integrator::BackwardEuler))?,
        &[shape, Shape::Floor(0.0)],
    )
}

/// A sheet is dropped 1 mm onto a slope, in steps of 10 ms. Gives how far it has gone downhill after
/// 1 s, and its acceleration in the second half of that.
pub fn incline(friction: f64, slope: f64) -> Solved<[f64; 2]> {
    let (downhill, normal) =
        (Vec3::new(1.0, -slope, 0.0).normalize(), Vec3::new(slope, 1.0, 0.0).normalize());
    let mesh =
        selvedge::Shape::rectangle([0.1; 2], 0.02).place(normal * 1.15e-3, [downhill, Vec3::z()]).mesh()?;
    let ramp = Obstacle::plane(Vec3::zeros(), normal).friction(friction);
    let model = model_with([Cloth::new("sheet", mesh, shirting(3e-4))], [ramp], Model::GRAVITY)?;
    let mut simulation =
        Simulation::new(&model, Settings::dynamic(0.01, 1.0).integrator(Integrator::BackwardEuler))?;
    let mut places = vec![positions(simulation.state())[0].dot(&downhill)];
    while simulation.step(|_| ())? {
        places.push(positions(simulation.state())[0].dot(&downhill));
    }
    Ok([places[100] - places[0], (places[100] - 2.0 * places[75] + places[50]) / 0.25_f64.powi(2)])
}
