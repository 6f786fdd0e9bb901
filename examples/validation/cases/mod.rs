//! Problems with known answers. The validation page solves them in full, and the tests coarsely.

pub mod contact;
pub mod drape;
pub mod exact;
pub mod fuzz;
pub mod shells;
pub mod statics;
pub mod strip;
pub mod wrinkles;

use selvedge::{Bending, Cloth, Membrane, Mesh, Model, Selection, Settings, Simulation, State, Vector3};

pub type Vec3 = Vector3<f64>;
pub type Solved<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A choice of elements.
#[derive(Clone, Copy, Default)]
pub struct Elements(pub Membrane, pub Bending);

impl Elements {
    fn on(self, cloth: Cloth) -> Cloth {
        cloth.membrane(self.0).bending(self.1)
    }
}

/// The stable equilibrium after each load step.
fn equilibria(cloth: Cloth, gravity: Vec3, steps: usize) -> Solved<Vec<State>> {
    let model = Model::new([cloth], gravity)?;
    let mut simulation = Simulation::new(&model, Settings::load_steps(steps))?;
    let mut states = Vec::new();
    while simulation.step(|_| ())? {
        if simulation.state().is_stable() != Some(true) {
            return Err("the equilibrium is not stable".into());
        }
        states.push(simulation.state().clone());
    }
    Ok(states)
}

fn positions(state: &State) -> Vec<Vec3> {
    state.cloths().flat_map(|cloth| cloth.positions()).collect()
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

fn mean_of(side: &[(usize, f64)], state: &State) -> Vec3 {
    let positions = positions(state);
    side.iter().map(|&(vertex, share)| positions[vertex] * share).sum()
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
