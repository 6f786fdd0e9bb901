use std::path::{Path, PathBuf};

use selvedge::{
    Cloth, Fabric, Integrator, Iteration, Mesh, Model, Obstacle, Pin, Selection, Settings, Shape, Simulation,
    State, Vector3,
};

use crate::cases::contact::shirting;
pub use crate::cases::model_with;

pub type Vec3 = Vector3<f64>;

pub const NO_GRAVITY: Vec3 = Vec3::new(0.0, 0.0, 0.0);

pub fn sailcloth() -> Fabric {
    Fabric::woven(0.22, 3e-4, [2e4; 2], 500.0, [2e-4; 2]).coupling(2e3)
}

pub fn example(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name).with_extension("toml")
}

pub fn pin(vertices: impl IntoIterator<Item = usize>) -> Pin {
    Pin::new(Selection::Vertices(vertices.into_iter().collect()))
}

/// The vertices that rest at this x.
pub fn at_x(x: f64) -> Selection {
    Selection::Box(Vec3::new(x, -99.0, -99.0), Vec3::new(x, 99.0, 99.0))
}

pub fn mapped(mesh: &Mesh, map: impl Fn(Vec3) -> Vec3) -> Vec<Vec3> {
    mesh.positions().iter().copied().map(map).collect()
}

/// A motion in equal steps of backward Euler.
pub fn euler(dt: f64, duration: f64) -> Settings {
    Settings::dynamic(dt, duration).integrator(Integrator::BackwardEuler)
}

/// The state before any step.
pub fn start(cloth: Cloth) -> State {
    Simulation::new(&Model::new([cloth], NO_GRAVITY).unwrap(), Settings::equilibrium())
        .unwrap()
        .state()
        .clone()
}

pub fn solve_traced(cloth: Cloth, gravity: Vec3, settings: Settings) -> (State, Vec<Iteration>) {
    let model = Model::new([cloth], gravity).unwrap();
    let mut simulation = Simulation::new(&model, settings).unwrap();
    (simulation.run().unwrap().clone(), simulation.trace().to_vec())
}

pub fn settle(cloth: Cloth, gravity: Vec3) -> State {
    solve_traced(cloth, gravity, Settings::equilibrium()).0
}

pub fn positions(state: &State) -> Vec<Vec3> {
    state.cloths().next().unwrap().positions()
}

pub fn energy(state: &State, term: &str) -> f64 {
    state.energies().term(term).unwrap()
}

pub fn farthest_apart(a: &[Vec3], b: &[Vec3]) -> f64 {
    assert_eq!(a.len(), b.len());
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

pub fn up(y: f64) -> Vec3 {
    Vec3::y() * y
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

pub fn vertices(indices: impl IntoIterator<Item = usize>) -> Selection {
    Selection::Vertices(indices.into_iter().collect())
}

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

pub fn entry(state: &State, name: &str) -> f64 {
    state.energies().entry(name).unwrap()
}

/// A scene from its text, in a folder that also has the `files`.
pub fn scene_with(text: &str, files: &[(&str, &str)]) -> Result<selvedge::Scene, selvedge::InputError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files.iter().chain(&[("scene.toml", text)]) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    selvedge::Scene::load(folder.path().join("scene.toml"), &[])
}
