//! What can be read from a state.

mod account;
pub mod budget;
mod checks;
mod energies;
mod fields;
mod garment;
mod loads;
mod probes;
mod vertices;

pub use account::EnergyAccount;
pub use checks::check::{Check, Grade, of_health};
pub use checks::health::Health;
pub use checks::verdict::Verdict;
pub use energies::Energies;
pub use fields::colouring::{FIELDS, Legend};
pub use fields::field::{Field, FieldValues};
pub use fields::fit::{FIT_FIELDS, FIT_SCALES, FlatPanel, GarmentFit};
pub use garment::{FitSheet, Hemline, Lever, Place};
pub use loads::aerodynamics::Aerodynamics;
pub use loads::member::{MEMBER_FIGURES, MemberState};
pub use loads::section::Section;
pub use loads::support::SupportState;
pub use probes::gradient::{ProbeGradient, shadow_gradient};
pub use probes::probe::{Reading, check_probes};
pub use probes::row::Row;

use nalgebra_sparse::{CooMatrix, CscMatrix};

use crate::description::Form;
use crate::discretization::Piece;
use crate::geometry::mesh::Mesh;
use crate::numerics::linear::SymmetricMatrix;
use crate::numerics::math::Vec3;
use crate::state::State;

impl State {
    /// How many numbers a solve has to find. What the supports hold is known.
    pub fn unknowns(&self) -> usize {
        self.space.free.iter().filter(|&&is_free| is_free).count()
    }

    /// Whether a pin, a handle or an anchor holds it. Vertices that are of no cloth are held too, and do not count.
    pub(crate) fn is_supported(&self) -> bool {
        let mut unknowns = self.space.free.iter().zip(&self.space.mass);
        !self.model.0.constraints.anchors.is_empty()
            || unknowns.any(|(&is_free, &mass)| !is_free && mass > 0.0)
    }

    /// Each cloth, in the model's order.
    pub fn cloths(&self) -> impl Iterator<Item = ClothState<'_>> {
        self.model.0.pieces.iter().map(|piece| ClothState { state: self, piece, is_fine: false })
    }

    /// Each cloth, as the surface that was solved.
    pub(crate) fn fine_cloths(&self) -> impl Iterator<Item = ClothState<'_>> {
        self.cloths().map(ClothState::fine)
    }

    /// The cloth of that name.
    pub fn cloth(&self, name: &str) -> Option<ClothState<'_>> {
        self.cloths().find(|cloth| cloth.name() == name)
    }

    /// Each obstacle, in the model's order.
    pub fn obstacles(&self) -> impl Iterator<Item = ObstacleState<'_>> {
        (0..self.model.0.constraints.obstacles.len()).map(|index| ObstacleState { state: self, index })
    }

    /// The total force of the pins, handles and springs' anchors on the cloths (N).
    pub fn reaction(&self) -> Vec3 {
        let anchors = self
            .model
            .0
            .constraints
            .anchors
            .iter()
            .map(|&node| self.model.0.potential.layout.point(&self.reaction, node));
        self.cloths().map(|cloth| cloth.reaction()).chain(anchors).sum()
    }

    /// The largest distance between two lips of a seam (m). It is zero once they are joined.
    pub(crate) fn seam_gap(&self) -> f64 {
        let gaps = self.cloths().flat_map(|cloth| {
            let stitches = cloth.piece.seams.stitches.iter();
            stitches.map(move |stitch| {
                (cloth.point(&self.x, stitch.ends[0]) - cloth.point(&self.x, stitch.ends[1])).norm()
            })
        });
        gaps.fold(0.0, f64::max)
    }

    /// The exact Hessian of the potential energy (N/m), without regard to supports or contact.
    ///
    /// Each cloth has x, y and z of each distinct vertex in turn, then its elements' own unknowns. The springs' anchors come last.
    pub fn hessian(&self) -> CscMatrix<f64> {
        let potential = &self.model.0.potential;
        let mut hessian = SymmetricMatrix::zeros(potential.pattern.clone());
        potential.linearize(&self.current(), &mut vec![0.0; self.x.len()], &mut hessian);
        let mut index_of = vec![0; self.x.len()];
        for (index, unknown) in potential.layout.in_order().enumerate() {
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

    /// The diagonal matrix of the masses (kg), in the order of the [Hessian](Self::hessian). The elements' own unknowns have none.
    pub fn mass_matrix(&self) -> CscMatrix<f64> {
        let mut matrix = CscMatrix::identity(self.x.len());
        let masses = self.model.0.potential.layout.in_order().map(|unknown| self.space.mass[unknown]);
        matrix.values_mut().iter_mut().zip(masses).for_each(|(entry, mass)| *entry = mass);
        matrix
    }

    /// Each obstacle that deforms or was parted: the name of its files, its mesh, and where that one's vertices are.
    pub(crate) fn posed_obstacles(&self) -> impl Iterator<Item = (String, &Mesh, Vec<Vec3>)> {
        self.obstacles().zip(&self.model.0.setup.obstacles).filter_map(|(obstacle, described)| {
            let Form::Mesh(mesh) = &described.form else { return None };
            let parted = || {
                (!described.dents.is_empty())
                    .then(|| mesh.positions.iter().map(|&at| obstacle.place(at)).collect())
            };
            let posed = self.contact.obstacles[obstacle.index].pose.as_ref().map(|pose| pose.points.clone());
            Some((format!("{}_posed", obstacle.name()), mesh, posed.or_else(parted)?))
        })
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
        &self.state.model.0.constraints.obstacles[self.index].name
    }

    /// Its total force on the cloths (N), friction included.
    pub fn force(&self) -> Vec3 {
        self.state.contact.forces[self.index]
    }

    /// Where the point of it that rests at `point` is now (m), by its keyframes' moves and turns.
    pub fn place(&self, point: Vec3) -> Vec3 {
        self.state.contact.obstacles[self.index].place(point)
    }

    /// If it has [poses](crate::Obstacle::pose): where its mesh's vertices are (m), with all that they have yielded.
    pub fn positions(&self) -> Option<Vec<[f64; 3]>> {
        let pose = self.state.contact.obstacles[self.index].pose.as_ref()?;
        Some(pose.points.iter().map(|&point| point.into()).collect())
    }
}

/// One cloth of a [`State`].
#[derive(Clone, Copy)]
pub struct ClothState<'a> {
    state: &'a State,
    piece: &'a Piece,
    /// Whether it shows the facets of cubic triangles, and not the mesh that was given.
    is_fine: bool,
}

impl<'a> ClothState<'a> {
    /// The cloth's name.
    pub fn name(&self) -> &'a str {
        &self.piece.name
    }

    /// The mesh as it was given or sewn, with the vertices and triangles that it has now.
    pub fn mesh(&self) -> &'a Mesh {
        self.piece.curved().filter(|_| self.is_fine).map_or(&self.piece.mesh, |curved| &curved.fine)
    }

    /// This cloth, with the surface that was solved as its [mesh](Self::mesh): the flat triangles that contact uses.
    /// That differs only if it has cubic triangles.
    #[must_use]
    pub fn fine(self) -> Self {
        Self { is_fine: self.piece.curved().is_some(), ..self }
    }

    /// Where each vertex of the mesh is (m).
    pub fn positions(&self) -> Vec<Vec3> {
        let mut positions = self.placed_vertices();
        self.mesh().trims.iter().for_each(|trims| trims.carry(&mut positions));
        positions
    }

    /// How fast each vertex of the mesh moves (m/s).
    pub fn velocities(&self) -> Vec<Vec3> {
        self.on_mesh(&Vec::from_iter(self.each_vertex(&self.state.velocity)))
    }

    /// The supports' force on each vertex of the mesh (N). Of vertices that were merged, the first has it all.
    pub fn reactions(&self) -> Vec<Vec3> {
        self.gathered_on_held(self.each_vertex(&self.state.reaction).collect())
    }

    /// The pins' and handles' total force on this cloth (N).
    pub fn reaction(&self) -> Vec3 {
        self.each_vertex(&self.state.reaction).sum()
    }

    /// The mass (kg), attached masses included.
    pub fn mass(&self) -> f64 {
        self.each_vertex(&self.state.model.0.space.mass).map(|mass| mass.x).sum()
    }

    /// From values for each patch to those of each vertex's largest.
    fn at_vertices(&self, values: Vec<Vec3>) -> Vec<Vec3> {
        let mut largest = vec![(0.0, Vec3::zeros()); self.piece.nodes.len()];
        for (patch, value) in self.piece.patches.iter().zip(values) {
            let area = self.piece.area(&patch.triangles);
            if area > largest[patch.vertex].0 {
                largest[patch.vertex] = (area, value);
            }
        }
        self.on_mesh(&Vec::from_iter(largest.into_iter().map(|largest| largest.1)))
    }

    /// The largest ratio of length to rest length in any triangle, along the warp and the weft.
    /// With a limit on extension, it is of the strain that the limit acts on. A cloth without triangles gives zero.
    pub fn largest_length_ratio(&self) -> [f64; 2] {
        let at = self.state.current();
        let limited = Vec::from_iter(
            self.piece.limited_strains(&at).into_iter().map(|limited_strain| limited_strain.0),
        );
        let strains = if limited.is_empty() { self.piece.triangle_strains(&at) } else { limited };
        let largest = strains.into_iter().fold(Vec3::repeat(-0.5), |largest, strain| largest.sup(&strain));
        [largest.x, largest.y].map(|strain| (1.0 + 2.0 * strain).sqrt())
    }

    /// How many vertices tears have added.
    pub(crate) fn torn_vertices(&self) -> usize {
        self.piece.origins.iter().enumerate().filter(|&(vertex, &origin)| vertex != origin).count()
    }

    /// Where each vertex of the surface is.
    fn surface_points(&self) -> Vec<Vec3> {
        self.state.vertices_of(self.piece)
    }

    fn point(&self, values: &[f64], vertex: usize) -> Vec3 {
        self.state.model.0.potential.layout.point(values, self.piece.node(vertex))
    }

    fn each_vertex(&self, values: &[f64]) -> impl Iterator<Item = Vec3> {
        (0..self.piece.nodes.len()).map(|vertex| self.point(values, vertex))
    }
}
