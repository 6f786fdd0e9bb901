//! How large a description is, and the memory that it will take, before anything is built.

use super::cloth::{Bending, Cloth, Material, Membrane};
use super::error::ModelError;
use crate::geometry::mesh::{Count, MAX_VERTICES};
use crate::material::Fabric;

/// What a report takes, and the program itself.
const BESIDES: f64 = 4e7;
/// Less than this fits on any machine, so the system is not asked.
const LITTLE: f64 = 2e8;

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
    pub(crate) fn census(&self) -> Census {
        let own = if let Material::Fabric(fabric) = &self.material { Some(fabric) } else { None };
        let panels = self
            .panels
            .iter()
            .filter_map(|panel| Some((panel.shape()?.count(), panel.fabric.as_ref().or(own))));
        let parts = Vec::from_iter(self.mesh.iter().map(|mesh| (mesh.count(), own)).chain(panels));
        let fabrics =
            parts.iter().filter_map(|part| part.1).filter(|fabric| fabric.bends() && !self.wrinkling);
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
    /// There is none if a mesh is larger than any may be. That is refused at its own key.
    pub fn of(cloths: &[Cloth]) -> Option<Self> {
        let of = |cloth: &Cloth| {
            Some(cloth.census()).filter(|own| own.is_possible).map(|own| (own.size.vertices, cloth.rates()))
        };
        cloths.iter().map(of).collect::<Option<_>>().map(Self)
    }

    /// Of cloths whose numbers of vertices are known.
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

    /// Of a whole run.
    pub fn bytes(&self, factorizes: bool) -> f64 {
        let solve = |&(vertices, rates): &(f64, Rates)| {
            vertices * (rates.solver + f64::from(factorizes) * rates.factor * vertices.max(1.0).log2())
        };
        BESIDES + self.model_bytes() + self.0.iter().map(solve).sum::<f64>()
    }

    /// Refuses a run that is yet to be built.
    pub fn check(&self, factorizes: bool) -> Result<(), ModelError> {
        self.fit(self.bytes(factorizes), 0.0)
    }

    pub fn check_model(&self) -> Result<(), ModelError> {
        self.fit(self.model_bytes(), 0.0)
    }

    /// Refuses to solve a model that is built.
    pub fn check_solve(&self, factorizes: bool) -> Result<(), ModelError> {
        self.fit(self.bytes(factorizes), self.model_bytes())
    }

    fn fit(&self, bytes: f64, taken: f64) -> Result<(), ModelError> {
        let Some(limit) = (bytes > LITTLE).then(|| limit_broken(bytes, bytes - taken)).flatten() else {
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

/// In words, what keeps the process from having `bytes` in all, of which it has yet to ask for `more`.
fn limit_broken(bytes: f64, more: f64) -> Option<String> {
    let machine = sysinfo::System::new().ok().map(|mut system| {
        system.refresh_memory();
        let memory = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
        (memory + system.total_swap()) as f64
    });
    if let Some(memory) = machine.filter(|&memory| memory > 0.0 && bytes > memory) {
        return Some(format!("this machine has {:.1} GB", memory / 1e9));
    }
    // No page is touched, so this costs nothing. It finds a limit on the address space.
    let mut probe = Vec::<u8>::new();
    let is_refused = probe.try_reserve_exact(more as usize).is_err();
    std::hint::black_box(probe);
    is_refused.then(|| "the system does not grant this process so much".into())
}
