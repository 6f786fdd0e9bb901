//! Where a block-sparse symmetric matrix has entries.

use std::ops::Range;

use nalgebra_sparse::pattern::SparsityPattern;
use sprs::CsMat;

use crate::math::Groups;

/// Which nodes share an element: a sorted list for each node, itself included.
pub struct Graph(Vec<Vec<usize>>);

impl Graph {
    pub fn new(nodes: usize) -> Self {
        Self((0..nodes).map(|node| vec![node]).collect())
    }

    /// Couples every node of `stencil` to every other.
    pub fn couple(&mut self, stencil: &[usize]) {
        for &node in stencil {
            for other in stencil {
                if let Err(place) = self.0[node].binary_search(other) {
                    self.0[node].insert(place, *other);
                }
            }
        }
    }

    /// The nodes in reverse Cuthill–McKee order, in which a run of consecutive nodes is a compact
    /// piece of the mesh.
    pub fn banded_order(&self) -> Vec<usize> {
        let starts = running_total(self.0.iter().map(Vec::len));
        let neighbours = self.0.concat();
        let ones = vec![1_u8; neighbours.len()];
        let adjacency = CsMat::new((self.0.len(), self.0.len()), starts, neighbours, ones);
        sprs::linalg::reverse_cuthill_mckee(adjacency.view()).perm.vec()
    }
}

/// The lower block triangle of a symmetric matrix, by columns, with whole diagonal blocks.
/// All the columns of one block have the same rows.
#[derive(Debug)]
pub struct Pattern {
    /// The first unknown of each block, and last the number of unknowns.
    starts: Vec<usize>,
    /// For each block, the blocks in its columns and how far down a column each starts.
    below: Vec<Vec<(u32, u32)>>,
    scalar: SparsityPattern,
}

impl Pattern {
    /// The pattern in which block `b` is the node `order[b]`, with `width(node)` unknowns.
    pub fn new(graph: &Graph, order: &[usize], width: impl Fn(usize) -> usize) -> Self {
        let mut block_of = vec![0; order.len()];
        for (block, &node) in order.iter().enumerate() {
            block_of[node] = block;
        }
        let column = |(block, &node): (usize, &usize)| {
            graph.0[node].iter().map(|&other| block_of[other]).filter(|&other| other >= block).collect()
        };
        Self::from_columns(
            running_total(order.iter().map(|&node| width(node))),
            order.iter().enumerate().map(column).collect(),
        )
    }

    /// This pattern with more `(row, column)` blocks.
    pub fn with(&self, blocks: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut columns: Vec<Vec<_>> =
            self.below.iter().map(|rows| rows.iter().map(|row| row.0 as usize).collect()).collect();
        blocks.for_each(|(row, column)| columns[column].push(row));
        Self::from_columns(self.starts.clone(), columns)
    }

    pub fn has(&self, (row, column): (usize, usize)) -> bool {
        self.below[column].binary_search_by_key(&(row as u32), |entry| entry.0).is_ok()
    }

    fn from_columns(starts: Vec<usize>, columns: Vec<Vec<usize>>) -> Self {
        let width = |block: usize| starts[block + 1] - starts[block];
        let mut below = Vec::with_capacity(columns.len());
        let mut column_starts = vec![0];
        let mut rows = Vec::new();
        for (block, mut blocks) in columns.into_iter().enumerate() {
            blocks.sort_unstable();
            blocks.dedup();
            let depths = running_total(blocks.iter().map(|&other| width(other)));
            below.push(
                blocks.iter().zip(depths).map(|(&other, depth)| (other as u32, depth as u32)).collect(),
            );
            for _ in 0..width(block) {
                rows.extend(blocks.iter().flat_map(|&other| starts[other]..starts[other + 1]));
                column_starts.push(rows.len());
            }
        }
        let size = column_starts.len() - 1;
        let scalar = SparsityPattern::try_from_offsets_and_indices(size, size, column_starts, rows)
            .expect("rows are sorted and in range");
        Self { starts, below, scalar }
    }

    /// The number of unknowns.
    pub fn size(&self) -> usize {
        self.scalar.major_dim()
    }

    pub fn blocks(&self) -> usize {
        self.below.len()
    }

    pub fn unknowns(&self, block: usize) -> Range<usize> {
        self.starts[block]..self.starts[block + 1]
    }

    /// For each unknown, its connected component, counted from zero.
    pub fn components(&self) -> Vec<usize> {
        let mut groups = Groups::new(self.blocks());
        for (column, rows) in self.below.iter().enumerate() {
            rows.iter().for_each(|row| groups.join(row.0 as usize, column));
        }
        groups
            .labels()
            .into_iter()
            .enumerate()
            .flat_map(|(block, label)| self.unknowns(block).map(move |_| label))
            .collect()
    }

    /// At most `parts` runs of blocks with about the same number of entries in each.
    pub fn split(&self, parts: usize) -> Vec<Range<usize>> {
        let offsets = self.scalar.major_offsets();
        let cut =
            |part| self.starts.partition_point(|&start| offsets[start] < self.scalar.nnz() * part / parts);
        (0..parts).map(|part| cut(part)..cut(part + 1)).filter(|run| !run.is_empty()).collect()
    }

    /// The unknowns of a run of blocks.
    pub fn span(&self, blocks: &Range<usize>) -> Range<usize> {
        self.starts[blocks.start]..self.starts[blocks.end]
    }

    pub(super) fn scalar(&self) -> &SparsityPattern {
        &self.scalar
    }

    /// Where the values of a run of columns are stored.
    pub(super) fn slots(&self, columns: Range<usize>) -> Range<usize> {
        let offsets = self.scalar.major_offsets();
        offsets[columns.start]..offsets[columns.end]
    }

    /// How far down the columns of `column` the block `row` starts.
    pub(super) fn depth(&self, row: usize, column: usize) -> usize {
        let below = &self.below[column];
        let index = below
            .binary_search_by_key(&(row as u32), |entry| entry.0)
            .expect("the pattern covers every stencil");
        below[index].1 as usize
    }
}

fn running_total(counts: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut totals = vec![0];
    for count in counts {
        totals.push(totals[totals.len() - 1] + count);
    }
    totals
}
