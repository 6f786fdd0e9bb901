//! Which nodes are coupled.

use sprs::CsMat;

use crate::numerics::math::running_total;

/// Which nodes share an element.
pub struct Graph {
    /// A sorted list for each node, itself included.
    pub(super) neighbours: Vec<Vec<usize>>,
}

impl Graph {
    pub fn new(nodes: usize) -> Self {
        Self { neighbours: (0..nodes).map(|node| vec![node]).collect() }
    }

    /// Couples every node of `stencil` to every other.
    pub fn couple(&mut self, stencil: &[usize]) {
        for &node in stencil {
            for &other in stencil {
                if let Err(place) = self.neighbours[node].binary_search(&other) {
                    self.neighbours[node].insert(place, other);
                }
            }
        }
    }

    /// The nodes in reverse Cuthill–McKee order, in which a run of consecutive nodes is a compact
    /// piece of the mesh.
    pub fn banded_order(&self) -> Vec<usize> {
        let starts = running_total(self.neighbours.iter().map(Vec::len));
        let neighbours = self.neighbours.concat();
        let ones = vec![1_u8; neighbours.len()];
        let adjacency = CsMat::new((self.neighbours.len(), self.neighbours.len()), starts, neighbours, ones);
        sprs::linalg::reverse_cuthill_mckee(adjacency.view()).perm.vec()
    }
}
