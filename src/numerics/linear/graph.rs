//! Which nodes are coupled.

use sprs::CsMat;

use crate::numerics::math::running_total;

/// Which nodes share an element.
pub struct Graph {
    /// A sorted list for each node, itself included.
    pub(super) neighbours: Vec<Vec<usize>>,
    /// The pairs that only soft elements couple.
    pub(super) soft: Vec<[u32; 2]>,
}

impl Graph {
    pub fn new(nodes: usize) -> Self {
        Self { neighbours: (0..nodes).map(|node| vec![node]).collect(), soft: Vec::new() }
    }

    /// Couples every node of `stencil` to every other. The soft stencils must come last.
    pub fn couple(&mut self, stencil: &[usize], is_soft: bool) {
        for &node in stencil {
            for &other in stencil {
                if let Err(place) = self.neighbours[node].binary_search(&other) {
                    self.neighbours[node].insert(place, other);
                    self.soft.extend((is_soft && node < other).then_some([node as u32, other as u32]));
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
