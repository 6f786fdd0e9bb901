//! How large a description is, and the memory that it will take, before anything is built.

use std::ops::RangeInclusive;

use super::cloth::{Bending, Cloth, Material, Membrane};
use super::error::ModelError;
use crate::geometry::mesh::{Count, MAX_VERTICES};
use crate::material::Fabric;
use crate::numerics::memory::Memory;

/// The bytes that a report and the program itself take.
const BESIDES: f64 = 4e7;
/// Less than this fits on any machine, so the system is not asked.
const LITTLE: f64 = 2e8;
/// The bytes for each unknown of cubic triangles, from a sheet that touches nothing to a garment on a body.
const PER_UNKNOWN: RangeInclusive<f64> = 6e3..=16e3;
/// About this share of a mesh's memory is its solver's, and is free again when the next mesh is solved.
const FREED: f64 = 0.5;

/// Bytes for each vertex, measured as the peak of whole runs on square sheets of 26,000 to 100,000 vertices.
#[derive(Clone, Copy)]
struct Rates {
    model: f64,
    solver: f64,
    /// For each doubling of the vertices: nested dissection of a sheet fills as `n log n`.
    factor: f64,
}

const LOCKING_FREE: Rates = Rates { model: 12e3, solver: 9e3, factor: 900.0 };
const PLATE: Rates = Rates { model: 11e3, solver: 8e3, factor: 900.0 };
const HINGE: Rates = Rates { model: 7.5e3, solver: 4.5e3, factor: 500.0 };

/// What a cloth's description tells of its size.
pub struct Census {
    pub name: String,
    pub size: Count,
    pub mass: Option<f64>,
    pub bending_length: Option<f64>,
    /// Whether no mesh of it is larger than any may be.
    is_possible: bool,
}

impl Cloth {
    /// Its size, without meshing it. The edges of its shapes must have been chosen.
    pub(crate) fn census(&self) -> Census {
        let of_cloth = self.material.fabric();
        let whole = self.source.iter().map(|source| source.count(&self.placing));
        let panels = self
            .panels
            .iter()
            .filter_map(|panel| Some((panel.shape()?.count(), panel.fabric.as_ref().or(of_cloth))));
        let parts = Vec::from_iter(whole.map(|count| (count, of_cloth)).chain(panels));
        let fabrics =
            parts.iter().filter_map(|part| part.1).filter(|fabric| fabric.bends() && !self.wrinkles());
        let size = parts.iter().map(|part| part.0).fold(Count::default(), Count::plus).refined(self.refine);
        let mut meshes = parts.iter().map(|part| part.0).chain((self.refine > 0).then_some(size));
        Census {
            name: self.name.clone(),
            size,
            is_possible: meshes.all(|mesh| mesh.vertices <= MAX_VERTICES as f64),
            mass: parts.iter().map(|part| Some(part.0.area * part.1?.density)).sum(),
            bending_length: fabrics.flat_map(Fabric::bending_lengths).reduce(f64::min),
        }
    }

    fn rates(&self) -> Rates {
        match (&self.material, self.membrane, self.bending) {
            (Material::Fabric(_), Membrane::LockingFree, _) => LOCKING_FREE,
            (Material::Fabric(_), _, Bending::Plate) => PLATE,
            _ => HINGE,
        }
    }
}

/// Each cloth's vertices, and what they cost.
pub struct Demand(Vec<(f64, Rates)>);

impl Demand {
    /// What the `cloths` need, unless a mesh is larger than any may be. That is refused at its own key.
    pub fn of<'a>(cloths: impl IntoIterator<Item = &'a Cloth>) -> Option<Self> {
        let of = |cloth: &Cloth| {
            Some(cloth.census())
                .filter(|census| census.is_possible)
                .map(|census| (census.size.vertices, cloth.rates()))
        };
        cloths.into_iter().map(of).collect::<Option<_>>().map(Self)
    }

    /// The demand of cloths whose numbers of vertices are known.
    pub fn of_built<'a>(cloths: impl Iterator<Item = (usize, &'a Cloth)>) -> Self {
        Self(cloths.map(|(vertices, cloth)| (vertices as f64, cloth.rates())).collect())
    }

    /// With each triangle cut into four, so many `times`.
    pub fn refined(mut self, times: usize) -> Self {
        self.0.iter_mut().for_each(|cloth| cloth.0 *= 4_f64.powf(times as f64));
        self
    }

    pub fn vertices(&self) -> f64 {
        self.0.iter().map(|cloth| cloth.0).sum()
    }

    fn model_bytes(&self) -> f64 {
        self.0.iter().map(|(vertices, rates)| vertices * rates.model).sum()
    }

    /// The memory of a whole run.
    pub fn bytes(&self, factorizes: bool) -> f64 {
        let solve = |&(vertices, rates): &(f64, Rates)| {
            vertices * (rates.solver + f64::from(factorizes) * rates.factor * vertices.max(1.0).log2())
        };
        BESIDES + self.model_bytes() + self.0.iter().map(solve).sum::<f64>()
    }

    /// Refuses a run that is yet to be built.
    pub fn check(&self, factorizes: bool) -> Result<(), ModelError> {
        self.check_room(self.bytes(factorizes), 0.0)
    }

    pub fn check_model(&self) -> Result<(), ModelError> {
        self.check_room(self.model_bytes(), 0.0)
    }

    /// Refuses to solve a model that is built.
    pub fn check_solve(&self, factorizes: bool) -> Result<(), ModelError> {
        self.check_room(self.bytes(factorizes), self.model_bytes())
    }

    /// Refuses to need so many `bytes` if the machine lacks them. Some are `taken` already.
    fn check_room(&self, bytes: f64, taken: f64) -> Result<(), ModelError> {
        let Some(limit) = (bytes > LITTLE).then(|| Memory::now().obstacle(bytes, bytes - taken)).flatten()
        else {
            return Ok(());
        };
        let problem = format!(
            "{:.0} vertices need about {:.1} GB of memory, and {limit}",
            self.vertices(),
            bytes / 1e9
        );
        Err(ModelError::new(problem, "use longer edges, and check their unit"))
    }
}

/// In words, why a mesh of cubic triangles with so many `unknowns` cannot grow by this factor, if memory would run out. The solve so far shows what an unknown costs.
pub fn memory_for_growth(unknowns: f64, growth: f64) -> Option<String> {
    let memory = Memory::now();
    let rate = ((memory.resident - BESIDES) / unknowns).clamp(*PER_UNKNOWN.start(), *PER_UNKNOWN.end());
    let more = rate * unknowns * (growth - FREED);
    let obstacle = memory.obstacle(memory.resident + more, more)?;
    Some(format!("needs about {:.2} GB more, and {obstacle}", more / 1e9))
}

/// The most that cubic triangles with so many `unknowns` are expected to take, with the program itself (bytes).
pub fn bytes_at_most(unknowns: usize) -> f64 {
    BESIDES + PER_UNKNOWN.end() * unknowns as f64
}
