//! Scenes, solves and readings that several files of tests share.

use std::path::{Path, PathBuf};

use selvedge::{
    Cloth, Fabric, InputError, Integrator, Iteration, Mesh, Model, Obstacle, Pin, RunOptions, Scene,
    Selection, Settings, Shape, Simulation, State,
};

use crate::cases::contact::shirting;
use crate::cases::fuzz;
pub use crate::cases::{Vec3, example, model_with, up};

pub const NO_GRAVITY: Vec3 = Vec3::new(0.0, 0.0, 0.0);

pub fn sailcloth() -> Fabric {
    Fabric::woven(0.22, 3e-4, [2e4; 2], 500.0, [2e-4; 2]).coupling(2e3)
}

/// A file that an earlier release wrote or read.
pub fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name)
}

/// One of the valid files that the mutations start from.
pub fn sample(name: &str) -> Vec<u8> {
    fuzz::samples().into_iter().find(|sample| sample.0 == name).unwrap().1
}

pub fn vertices(indices: impl IntoIterator<Item = usize>) -> Selection {
    Selection::Vertices(indices.into_iter().collect())
}

pub fn pin(indices: impl IntoIterator<Item = usize>) -> Pin {
    Pin::new(vertices(indices))
}

/// The vertices on the edge of a disc about the origin.
pub fn rim(disc: &Mesh, radius: f64) -> Vec<usize> {
    (0..disc.positions().len()).filter(|&vertex| disc.positions()[vertex].norm() > radius - 1e-9).collect()
}

/// The vertices that rest at this x.
pub fn at_x(x: f64) -> Selection {
    Selection::Box(Vec3::new(x, -99.0, -99.0), Vec3::new(x, 99.0, 99.0))
}

pub fn mapped(mesh: &Mesh, map: impl Fn(Vec3) -> Vec3) -> Vec<Vec3> {
    mesh.positions().iter().copied().map(map).collect()
}

/// The same triangles on the mapped vertices.
pub fn reshaped(mesh: &Mesh, map: impl Fn(Vec3) -> Vec3) -> Mesh {
    Mesh::new(mapped(mesh, map), mesh.triangles().to_vec()).unwrap()
}

/// A motion in equal steps of backward Euler.
pub fn euler(dt: f64, duration: f64) -> Settings {
    Settings::dynamic(dt, duration).integrator(Integrator::BackwardEuler)
}

pub fn simulation_of(
    cloths: impl IntoIterator<Item = Cloth>,
    gravity: Vec3,
    settings: Settings,
) -> Simulation {
    Simulation::new(&Model::new(cloths, gravity).unwrap(), settings).unwrap()
}

/// The state before any step.
pub fn start(cloth: Cloth) -> State {
    simulation_of([cloth], NO_GRAVITY, Settings::equilibrium()).state().clone()
}

pub fn solve_traced(cloth: Cloth, gravity: Vec3, settings: Settings) -> (State, Vec<Iteration>) {
    let mut simulation = simulation_of([cloth], gravity, settings);
    (simulation.run().unwrap().clone(), simulation.trace().to_vec())
}

pub fn settle(cloth: Cloth, gravity: Vec3) -> State {
    solve_traced(cloth, gravity, Settings::equilibrium()).0
}

/// The first cloth's vertices.
pub fn positions(state: &State) -> Vec<Vec3> {
    state.cloths().next().unwrap().positions()
}

/// A term of the stored energy.
pub fn energy(state: &State, term: &str) -> f64 {
    state.energies().term(term).unwrap()
}

/// An entry of the ledger of work and losses.
pub fn entry(state: &State, name: &str) -> f64 {
    state.energies().entry(name).unwrap()
}

pub fn mean(points: &[Vec3]) -> Vec3 {
    points.iter().sum::<Vec3>() / points.len() as f64
}

/// The mean of the first cloth's vertices.
pub fn center(state: &State) -> Vec3 {
    mean(&positions(state))
}

/// The lowest and the highest corner of the box round the points.
pub fn bounds(points: &[Vec3]) -> [Vec3; 2] {
    [Vec3::inf, Vec3::sup].map(|pick| points.iter().fold(points[0], |corner, point| pick(&corner, point)))
}

pub fn farthest_apart(a: &[Vec3], b: &[Vec3]) -> f64 {
    assert_eq!(a.len(), b.len());
    // `f64::max` would pass over a NaN.
    assert!(a.iter().chain(b).all(|point| point.norm().is_finite()));
    a.iter().zip(b).map(|(a, b)| (a - b).norm()).fold(0.0, f64::max)
}

/// Rolls the plane y = 0 into a cylinder that curves along `direction`.
pub fn rolled(at: Vec3, direction: Vec3, radius: f64) -> Vec3 {
    let angle = at.dot(&direction) / radius;
    at + (direction * (angle.sin() - angle) + Vec3::y() * (1.0 - angle.cos())) * radius
}

/// The largest downward displacement of a cloth that rests at y = 0.
pub fn sag(state: &State) -> f64 {
    positions(state).iter().map(|at| -at.y).fold(0.0, f64::max)
}

/// A level square of shirting, 10 cm wide and 0.3 mm thick, with its centre at this height.
pub fn swatch(name: &str, height: f64) -> Cloth {
    Cloth::new(name, square(0.1, 5, up(height)), shirting(3e-4))
}

/// The weight of a swatch.
pub const WEIGHT: f64 = 0.135 * 0.01 * 9.81;

/// The start, the end and the number of iterations.
pub fn run_with(
    cloths: Vec<Cloth>,
    obstacles: Vec<Obstacle>,
    gravity: Vec3,
    settings: Settings,
) -> (State, State, usize) {
    let model = model_with(cloths, obstacles, gravity).unwrap();
    let mut simulation = Simulation::new(&model, settings).unwrap();
    let (start, prepared) = (simulation.state().clone(), simulation.trace().len());
    (start, simulation.run().unwrap().clone(), simulation.trace().len() - prepared)
}

/// The lowest and highest y of a cloth.
pub fn heights(state: &State, cloth: usize) -> [f64; 2] {
    let positions = state.cloths().nth(cloth).unwrap().positions();
    [f64::min, f64::max].map(|pick| positions.iter().map(|at| at.y).reduce(pick).unwrap())
}

pub fn contact_force(state: &State) -> Vec3 {
    state.obstacles().map(|obstacle| obstacle.force()).sum()
}

/// A level square with its centre at `center`.
pub fn square(size: f64, cells: usize, center: Vec3) -> Mesh {
    let origin = center - Vec3::new(size, 0.0, size) / 2.0;
    Shape::rectangle([size; 2], size / cells as f64).place(origin, [Vec3::x(), Vec3::z()]).mesh().unwrap()
}

/// The state after each step.
pub fn each_state(
    cloths: Vec<Cloth>,
    obstacles: Vec<Obstacle>,
    gravity: Vec3,
    settings: Settings,
) -> Vec<State> {
    let model = model_with(cloths, obstacles, gravity).unwrap();
    let mut simulation = Simulation::new(&model, settings).unwrap();
    std::iter::from_fn(|| simulation.step(|_| ()).unwrap().then(|| simulation.state().clone())).collect()
}

/// A scene from its text, in a folder that also has the `files`.
pub fn scene_with(text: &str, files: &[(&str, &str)]) -> Result<Scene, InputError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files.iter().chain(&[("scene.toml", text)]) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    Scene::load(folder.path().join("scene.toml"), &[])
}

#[track_caller]
pub fn scene_of(text: &str) -> Scene {
    scene_with(text, &[]).unwrap()
}

/// Why a scene is refused.
#[track_caller]
pub fn scene_refusal(text: &str) -> String {
    scene_with(text, &[]).map(drop).unwrap_err().to_string()
}

/// Goes on from the checkpoint in `out` to the end. Also gives the first step that had to be solved.
pub fn resume(scene: &Scene, out: impl AsRef<Path>) -> (Simulation, usize) {
    let (scene, mut first) = (scene.clone().options(RunOptions::default().resume(true)), usize::MAX);
    let simulation = scene.run(out, |at| first = first.min(at.step)).unwrap();
    (simulation, first)
}
