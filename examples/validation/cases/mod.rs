//! Problems with known answers. The validation page solves them in full, and the tests coarsely.

pub mod analyzer;
pub mod contact;
pub mod derivatives;
pub mod drape;
pub mod dressing;
pub mod exact;
pub mod fuzz;
pub mod reference;
pub mod rigging;
pub mod sails;
pub mod shells;
pub mod statics;
pub mod strip;
pub mod studied;
pub mod wrinkles;

use std::path::{Path, PathBuf};
use std::time::Instant;

use selvedge::{
    Bending, Cloth, ClothState, Description, Membrane, Mesh, Model, ModelError, Obstacle, Selection,
    Settings, Simulation, State, Vector3,
};

pub type Vec3 = Vector3<f64>;
pub type Solved<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A gram-force for each centimetre, in N/m.
pub const GF_PER_CM: f64 = 0.980_665;

/// A choice of elements.
#[derive(Clone, Copy, Default)]
pub struct Elements(pub Membrane, pub Bending);

impl Elements {
    fn on(self, cloth: Cloth) -> Cloth {
        cloth.membrane(self.0).bending(self.1)
    }
}

/// What is made of a case's mesh.
#[derive(Clone, Copy, PartialEq)]
pub enum Triangles {
    /// Flat ones on a stated mesh, and else cubic ones that adapt.
    Default,
    /// On the mesh as it is.
    Cubic,
    /// Cubic ones that adapt to this shape error.
    Adapting(f64),
    /// The same, with at most so many unknowns.
    Within(f64, usize),
}

impl Triangles {
    fn settings(self, steps: usize) -> Settings {
        let settings = Settings::load_steps(steps);
        match self {
            Self::Default => settings,
            Self::Cubic => settings.shape_error(1.0).max_unknowns(1),
            Self::Adapting(error) => settings.shape_error(error),
            Self::Within(error, unknowns) => settings.shape_error(error).max_unknowns(unknowns),
        }
    }
}

/// A stable equilibrium.
pub struct Equilibrium {
    pub state: State,
    pub estimate: Option<f64>,
    /// Of the whole solve so far.
    pub seconds: f64,
}

impl Equilibrium {
    pub fn unknowns(&self) -> usize {
        self.state.unknowns()
    }
}

/// The equilibrium after each load step.
fn equilibria(cloth: Cloth, gravity: Vec3, steps: usize, triangles: Triangles) -> Solved<Vec<Equilibrium>> {
    let (started, model) = (Instant::now(), Model::new([cloth], gravity)?);
    let mut simulation = Simulation::new(&model, triangles.settings(steps))?;
    let mut found = Vec::new();
    while simulation.step(|_| ())? {
        if simulation.state().is_stable() != Some(true) {
            return Err("the equilibrium is not stable".into());
        }
        let (state, estimate) = (simulation.state().clone(), simulation.shape_error());
        found.push(Equilibrium { state, estimate, seconds: started.elapsed().as_secs_f64() });
    }
    Ok(found)
}

/// The equilibrium under the whole load, in one step.
fn equilibrium(cloth: Cloth, gravity: Vec3, triangles: Triangles) -> Solved<Equilibrium> {
    Ok(equilibria(cloth, gravity, 1, triangles)?.remove(0))
}

/// The path of a bundled scene.
pub fn example(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name).with_extension("toml")
}

pub fn up(y: f64) -> Vec3 {
    Vec3::y() * y
}

/// The surfaces that were solved.
pub fn surfaces(state: &State) -> impl Iterator<Item = ClothState<'_>> {
    state.cloths().map(ClothState::fine)
}

pub fn model_with(
    cloths: impl IntoIterator<Item = Cloth>,
    obstacles: impl IntoIterator<Item = Obstacle>,
    gravity: Vec3,
) -> Result<Model, ModelError> {
    let scene = cloths.into_iter().fold(Description::new("", Settings::equilibrium()), Description::cloth);
    obstacles.into_iter().fold(scene, Description::obstacle).gravity(gravity).model()
}

fn positions(state: &State) -> Vec<Vec3> {
    surfaces(state).flat_map(|cloth| cloth.positions()).collect()
}

fn bent(flat: &Mesh, map: impl Fn(&Vec3) -> Vec3) -> Solved<Mesh> {
    Ok(Mesh::new(flat.positions().iter().map(map).collect(), flat.triangles().to_vec())?)
}

/// The vertices on the plane where coordinate `axis` is `value`.
fn plane(axis: usize, value: f64) -> Selection {
    let corner = |far: f64| Vec3::from_fn(|row, _| if row == axis { value } else { far });
    Selection::Box(corner(-1e3), corner(1e3))
}

/// Each vertex on the side `x = value` of a level rectangle, by rising z, with its share of the side's length.
fn side(mesh: &Mesh, value: f64) -> Vec<(usize, f64)> {
    let z = |vertex: usize| mesh.positions()[vertex].z;
    let mut vertices: Vec<_> = (0..mesh.positions().len())
        .filter(|&vertex| (mesh.positions()[vertex].x - value).abs() < 1e-9)
        .collect();
    vertices.sort_by(|&a, &b| z(a).total_cmp(&z(b)));
    let last = vertices.len() - 1;
    let span = |from: usize, to: usize| z(vertices[to]) - z(vertices[from]);
    (0..=last)
        .map(|index| {
            (vertices[index], span(index.saturating_sub(1), last.min(index + 1)) / (2.0 * span(0, last)))
        })
        .collect()
}

/// The mean position of the [`side`] that rests at `x = value`.
fn mean_of(state: &State, value: f64) -> Vec3 {
    let (positions, side) = (positions(state), surfaces(state).flat_map(|cloth| side(cloth.mesh(), value)));
    side.map(|(vertex, share)| positions[vertex] * share).sum()
}

/// How many times the values rise by `prominence` and then fall by it.
fn crests(values: impl Iterator<Item = f64>, prominence: f64) -> usize {
    let (mut count, mut rising, mut extreme) = (0, false, f64::INFINITY);
    for value in values {
        let gain = if rising { value - extreme } else { extreme - value };
        if gain < -prominence {
            count += usize::from(rising);
            rising = !rising;
        }
        if gain > 0.0 || gain < -prominence {
            extreme = value;
        }
    }
    count
}
