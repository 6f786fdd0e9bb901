//! Orders in which to eliminate the blocks, so that the factor stays sparse.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::amd;
use feral_metis::{CscPattern, MetisOptions, metis_order_full};

use crate::numerics::linear::error::LinearError;
use crate::numerics::linear::pattern::Pattern;
use crate::numerics::math::running_total;

/// The blocks that have a free unknown, as the nodes of a graph.
pub struct AdjacencyGraph {
    /// Each node's block, and its number of free unknowns.
    pub blocks: Vec<usize>,
    pub weights: Vec<usize>,
    starts: Vec<usize>,
    neighbours: Vec<usize>,
}

impl AdjacencyGraph {
    pub fn new(pattern: &Pattern, free: &[bool]) -> Self {
        let weighed = (0..pattern.size_in_blocks())
            .map(|block| (block, free[pattern.unknowns(block)].iter().filter(|&&free| free).count()));
        let (blocks, weights): (Vec<_>, Vec<_>) = weighed.filter(|entry| entry.1 > 0).unzip();
        let mut node_of = vec![None; pattern.size_in_blocks()];
        blocks.iter().enumerate().for_each(|(node, &block)| node_of[block] = Some(node));
        let links = || {
            pattern
                .blocks()
                .filter(|block| block.row != block.column)
                .filter_map(|block| node_of[block.row].zip(node_of[block.column]))
        };
        let mut degrees = vec![0; blocks.len()];
        links().for_each(|(a, b)| [a, b].into_iter().for_each(|end| degrees[end] += 1));
        let starts = running_total(degrees.into_iter());
        let (mut next, mut neighbours) = (starts.clone(), vec![0; starts[blocks.len()]]);
        links().for_each(|(a, b)| {
            (neighbours[next[a]], neighbours[next[b]]) = (b, a);
            (next[a], next[b]) = (next[a] + 1, next[b] + 1);
        });
        starts.windows(2).for_each(|ends| neighbours[ends[0]..ends[1]].sort_unstable());
        Self { blocks, weights, starts, neighbours }
    }

    pub fn neighbours(&self, node: usize) -> &[usize] {
        &self.neighbours[self.starts[node]..self.starts[node + 1]]
    }

    pub fn links(&self) -> usize {
        self.neighbours.len() / 2
    }

    /// Quick to find, and as good as any for a small or narrow mesh.
    pub fn minimum_degree(&self) -> Result<Vec<usize>, LinearError> {
        let size = self.blocks.len();
        let (mut order, mut places) = (vec![0; size], vec![0; size]);
        let structure =
            SymbolicSparseColMatRef::new_checked(size, size, &self.starts, None, &self.neighbours);
        let mut buffer = MemBuffer::try_new(amd::order_scratch::<usize>(size, self.neighbours.len()))
            .map_err(|_| LinearError::OutOfMemory)?;
        amd::order(&mut order, &mut places, structure, Default::default(), MemStack::new(&mut buffer))
            .map_err(|_| LinearError::OutOfMemory)?;
        Ok(order)
    }

    pub fn nested_dissection(&self) -> Option<Vec<usize>> {
        let narrow = |values: &[usize]| {
            values.iter().map(|&value| i32::try_from(value).ok()).collect::<Option<Vec<_>>>()
        };
        let (starts, neighbours) = (narrow(&self.starts)?, narrow(&self.neighbours)?);
        // Less effort than the default finds separators that are as good on a mesh.
        let options = MetisOptions {
            niparts: 2,
            fm_passes: 3,
            nd_to_amd_switch: 600,
            node_refine: false,
            ..Default::default()
        };
        let order = metis_order_full(&CscPattern::new(self.blocks.len(), &starts, &neighbours)?, &options);
        Some(order.ok()?.0.into_iter().map(|node| node as usize).collect())
    }
}
