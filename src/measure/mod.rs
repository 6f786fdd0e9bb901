//! What can be read from a state.

mod health;

pub use health::Health;
use nalgebra_sparse::{CooMatrix, CscMatrix};

use crate::linear::SymmetricMatrix;
use crate::math::Vec3;
use crate::mesh::Mesh;
use crate::model::{Ledger, Piece, State};

/// A state's energies, in joules.
#[derive(Clone, Debug)]
pub struct Energies {
    kinetic: f64,
    terms: Vec<(&'static str, f64)>,
    friction_work: f64,
    bending_loss: f64,
    /// In a dynamic solve.
    ledger: Option<Ledger>,
}

impl Energies {
    /// `½ Σ m v²`.
    pub fn kinetic(&self) -> f64 {
        self.kinetic
    }

    /// Each potential, by the name of its column in `energy.csv`.
    pub fn terms(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.terms.iter().copied()
    }

    /// One potential, such as `"membrane"` or `"bending"`.
    pub fn term(&self, name: &str) -> Option<f64> {
        self.terms().find(|term| term.0 == name).map(|term| term.1)
    }

    /// The losses and the work done on the cloths since the start, by the names of their columns in `energy.csv`.
    /// Last is the `imbalance`: the change of the total that they do not explain. A static solve has only
    /// the losses to friction.
    pub fn ledger(&self) -> impl Iterator<Item = (&'static str, f64)> + use<> {
        let rubbing = [("friction_work", self.friction_work), ("bending_loss", self.bending_loss)];
        let dynamic = self.ledger.map(|ledger| {
            let losses = [("drag_loss", ledger.drag_loss), ("numerical_loss", ledger.numerical_loss)];
            let works = [
                ("support_work", ledger.support_work),
                ("obstacle_work", ledger.obstacle_work),
                ("force_work", ledger.force_work),
                ("wind_work", ledger.wind_work),
                ("pressure_work", ledger.pressure_work),
            ];
            let sum = |entries: &[(&str, f64)]| entries.iter().map(|entry| entry.1).sum::<f64>();
            let imbalance = self.total() - ledger.opening + sum(&rubbing) + sum(&losses) - sum(&works);
            [&losses[..], &works, &[("imbalance", imbalance)]].concat()
        });
        rubbing.into_iter().chain(dynamic.unwrap_or_default())
    }

    /// One entry of the [ledger](Self::ledger), such as `"friction_work"`.
    pub fn entry(&self, name: &str) -> Option<f64> {
        self.ledger().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// The kinetic energy plus every potential.
    pub fn total(&self) -> f64 {
        self.terms().fold(self.kinetic, |sum, term| sum + term.1)
    }
}

impl State {
    /// Each cloth, in the model's order.
    pub fn cloths(&self) -> impl Iterator<Item = ClothState<'_>> {
        self.model.0.pieces.iter().map(|piece| ClothState { state: self, piece })
    }

    /// The cloth of that name.
    pub fn cloth(&self, name: &str) -> Option<ClothState<'_>> {
        self.cloths().find(|cloth| cloth.name() == name)
    }

    /// Each obstacle, in the model's order.
    pub fn obstacles(&self) -> impl Iterator<Item = ObstacleState<'_>> {
        (0..self.model.0.courses.len()).map(|index| ObstacleState { state: self, index })
    }

    /// The supports' total force on the cloths (N).
    pub fn reaction(&self) -> Vec3 {
        self.cloths().map(|cloth| cloth.reaction()).sum()
    }

    /// The kinetic energy and every potential.
    pub fn energies(&self) -> Energies {
        let kinetic = self
            .model
            .0
            .mass
            .iter()
            .zip(&self.velocity)
            .map(|(mass, velocity)| mass * velocity * velocity / 2.0)
            .sum();
        let mut terms = self.model.0.potential.energies(&self.current());
        terms.push(("contact", self.bearing.energy));
        let energies = Energies {
            kinetic,
            terms,
            friction_work: self.bearing.friction_work,
            bending_loss: self.bending_loss,
            ledger: None,
        };
        let opening = if self.time == 0.0 { energies.total() } else { self.ledger.opening };
        Energies { ledger: (!self.is_static).then_some(Ledger { opening, ..self.ledger }), ..energies }
    }

    /// The exact Hessian of the potential energy (N/m), without regard to supports or contact.
    ///
    /// Each cloth has x, y and z of each distinct vertex in turn, then its elements' own unknowns.
    pub fn hessian(&self) -> CscMatrix<f64> {
        let potential = &self.model.0.potential;
        let mut hessian = SymmetricMatrix::zeros(potential.pattern.clone());
        potential.linearize(&self.current(), &mut vec![0.0; self.x.len()], &mut hessian);
        let mut index_of = vec![0; self.x.len()];
        for (index, unknown) in
            potential.layout.nodes().flat_map(|node| potential.layout.unknowns(node)).enumerate()
        {
            index_of[unknown] = index;
        }
        let mut full = CooMatrix::new(self.x.len(), self.x.len());
        for (row, column, value) in hessian.lower_entries() {
            full.push(index_of[row], index_of[column], value);
            if row != column {
                full.push(index_of[column], index_of[row], value);
            }
        }
        CscMatrix::from(&full)
    }
}

/// One obstacle of a [`State`].
#[derive(Clone, Copy)]
pub struct ObstacleState<'a> {
    state: &'a State,
    index: usize,
}

impl<'a> ObstacleState<'a> {
    /// The obstacle's name.
    pub fn name(&self) -> &'a str {
        &self.state.model.0.courses[self.index].name
    }

    /// Its total force on the cloths (N), friction included.
    pub fn force(&self) -> Vec3 {
        self.state.bearing.forces[self.index]
    }

    /// Where the point of it that rests at `point` is now (m).
    pub fn place(&self, point: Vec3) -> Vec3 {
        self.state.bearing.obstacles[self.index].place(point)
    }
}

/// One cloth of a [`State`].
#[derive(Clone, Copy)]
pub struct ClothState<'a> {
    state: &'a State,
    piece: &'a Piece,
}

impl<'a> ClothState<'a> {
    /// The cloth's name.
    pub fn name(&self) -> &'a str {
        &self.piece.name
    }

    /// The mesh at rest.
    pub fn mesh(&self) -> &'a Mesh {
        &self.piece.mesh
    }

    /// Where each vertex of the mesh is (m).
    pub fn positions(&self) -> Vec<Vec3> {
        self.piece.vertex_of.iter().map(|&vertex| self.point(&self.state.x, vertex)).collect()
    }

    /// How fast each vertex of the mesh moves (m/s).
    pub fn velocities(&self) -> Vec<Vec3> {
        self.piece.vertex_of.iter().map(|&vertex| self.point(&self.state.velocity, vertex)).collect()
    }

    /// The supports' force on each vertex of the mesh (N). Of vertices that were merged, the first has it all.
    pub fn reactions(&self) -> Vec<Vec3> {
        let mut remaining: Vec<_> = self.each_vertex(&self.state.reaction).collect();
        self.piece.vertex_of.iter().map(|&vertex| std::mem::take(&mut remaining[vertex])).collect()
    }

    /// The supports' total force on this cloth (N).
    pub fn reaction(&self) -> Vec3 {
        self.each_vertex(&self.state.reaction).sum()
    }

    /// The mass (kg), attached masses included.
    pub fn mass(&self) -> f64 {
        self.each_vertex(&self.state.model.0.mass).map(|mass| mass.x).sum()
    }

    /// The forces per rest width `(N₁, N₂, N₁₂)` at each vertex of the mesh (N/m), in yarn axes: the
    /// mean over the vertex's share of its triangles.
    pub fn stresses(&self) -> Vec<Vec3> {
        let (piece, at) = (self.piece, self.state.current());
        let (triangles, vertices) = piece.membrane.split_at(piece.frames.len());
        let mut sums = vec![(Vec3::zeros(), 0.0); piece.nodes.len()];
        sums.iter_mut().zip(vertices).for_each(|(sum, element)| sum.0 = element.resultant(&at));
        for ((element, corners), frame) in triangles.iter().zip(&piece.surface.triangles).zip(&piece.frames) {
            let resultant = element.resultant(&at);
            for &vertex in corners {
                sums[vertex].0 += resultant / 3.0;
                sums[vertex].1 += frame.area / 3.0;
            }
        }
        piece
            .vertex_of
            .iter()
            .map(|&vertex| sums[vertex].0 / f64::max(sums[vertex].1, f64::MIN_POSITIVE))
            .collect()
    }

    /// The largest ratio of length to rest length in any triangle, along the warp and the weft.
    /// A cloth without triangles gives zero.
    pub fn largest_length_ratio(&self) -> [f64; 2] {
        let at = self.state.current();
        let strains =
            (0..self.piece.frames.len()).map(|triangle| self.piece.gauge(triangle).strain(&at, at.x));
        let largest = strains.fold(Vec3::repeat(-0.5), |largest, strain| largest.sup(&strain));
        [largest.x, largest.y].map(|strain| (1.0 + 2.0 * strain).sqrt())
    }

    fn point(&self, values: &[f64], vertex: usize) -> Vec3 {
        self.state.model.0.potential.layout.point(values, self.piece.node(vertex))
    }

    fn each_vertex(&self, values: &[f64]) -> impl Iterator<Item = Vec3> {
        (0..self.piece.nodes.len()).map(|vertex| self.point(values, vertex))
    }
}
