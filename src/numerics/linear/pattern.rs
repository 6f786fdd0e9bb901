//! Where a block-sparse symmetric matrix has entries.

use std::ops::Range;
use std::sync::Arc;

use nalgebra_sparse::pattern::SparsityPattern;

use super::graph::Graph;
use crate::numerics::math::{Groups, places, running_total};

/// Columns are cut into at most this many bands, for threads to multiply by.
const MAX_BANDS: usize = 32;
/// A band with fewer values than this is not worth a thread.
const VALUES_PER_BAND: usize = 25_000;

/// One stored block. Its values start at `slot`, and go by rows.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub row: usize,
    pub column: usize,
    pub slot: usize,
}

/// The lower block triangle of a symmetric matrix, with whole diagonal blocks. A block has one or three unknowns.
///
/// The blocks that never change are stored first, by columns. Those that come and go follow, so they move no slot.
#[derive(Debug)]
pub struct Pattern {
    pub(super) fixed: Arc<Fixed>,
    /// In order of their rows and columns.
    pub(super) extra: Vec<Block>,
    pub(super) values: usize,
}

#[derive(Debug)]
pub(super) struct Fixed {
    /// The first unknown of each block, and last the number of unknowns.
    starts: Vec<usize>,
    blocks: SparsityPattern,
    /// The first slot of each stored block, and last the number of values.
    slots: Vec<u32>,
    /// The unknown of each stored row of each column of blocks, and where those of each column start.
    rows: Vec<u32>,
    row_starts: Vec<usize>,
    /// Runs of columns, each with the end of the unknowns that its rows reach.
    pub bands: Vec<(Range<usize>, usize)>,
    /// The slot of each unknown's diagonal entry.
    pub diagonal: Vec<u32>,
}

impl Pattern {
    /// The pattern in which block `b` is the node `order[b]`, with `width(node)` unknowns.
    pub fn new(graph: &Graph, order: &[usize], width: impl Fn(usize) -> usize) -> Self {
        let (block_of, starts) = (places(order), running_total(order.iter().map(|&node| width(node))));
        let (mut offsets, mut blocks, mut slots) = (vec![0], Vec::new(), vec![0]);
        let (mut row_starts, mut rows, mut values) = (vec![0], Vec::new(), 0);
        let mut diagonal = Vec::new();
        for (column, &node) in order.iter().enumerate() {
            diagonal.extend((0..width(node)).map(|index| (values + index * (width(node) + 1)) as u32));
            blocks.extend(
                graph.neighbours[node].iter().map(|&other| block_of[other]).filter(|&row| row >= column),
            );
            blocks[offsets[column]..].sort_unstable();
            for &row in &blocks[offsets[column]..] {
                rows.extend(starts[row] as u32..starts[row + 1] as u32);
                values += width(node) * width(order[row]);
                slots.push(values as u32);
            }
            offsets.push(blocks.len());
            row_starts.push(rows.len());
        }
        let blocks = SparsityPattern::try_from_offsets_and_indices(order.len(), order.len(), offsets, blocks)
            .expect("rows are sorted and in range");
        let mut fixed = Fixed { starts, blocks, slots, rows, row_starts, bands: Vec::new(), diagonal };
        let with_reach = |band: Range<usize>| {
            let last = band.clone().filter_map(|column| fixed.rows(column).last()).max();
            (band, last.map_or(0, |&last| last as usize + 1))
        };
        fixed.bands = fixed
            .split((values / VALUES_PER_BAND).clamp(1, MAX_BANDS).next_power_of_two())
            .into_iter()
            .map(with_reach)
            .collect();
        Self { fixed: Arc::new(fixed), extra: Vec::new(), values }
    }

    /// All its own blocks, and these.
    pub fn with_more(&self, blocks: impl Iterator<Item = (usize, usize)>) -> Self {
        self.with(blocks.chain(self.extra.iter().map(|block| (block.row, block.column))))
    }

    /// The fixed blocks, and these at `(row, column)` below the diagonal.
    pub fn with(&self, blocks: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut blocks: Vec<_> =
            blocks.filter(|&(row, column)| self.fixed.slot(row, column).is_none()).collect();
        blocks.sort_unstable();
        blocks.dedup();
        let mut values = self.slots(0..self.size_in_blocks()).end;
        let stored = |(row, column)| {
            let slot = values;
            values += self.unknowns(row).len() * self.unknowns(column).len();
            Block { row, column, slot }
        };
        Self { fixed: self.fixed.clone(), extra: blocks.into_iter().map(stored).collect(), values }
    }

    /// Where the values of a block on or below the diagonal start, if it is stored.
    pub fn slot(&self, row: usize, column: usize) -> Option<usize> {
        self.fixed.slot(row, column).or_else(|| {
            let index = self.extra.binary_search_by_key(&(row, column), |block| (block.row, block.column));
            Some(self.extra[index.ok()?].slot)
        })
    }

    /// Where the fixed values of a run of columns of blocks are stored.
    #[inline]
    pub fn slots(&self, columns: Range<usize>) -> Range<usize> {
        self.fixed.first_slot(columns.start)..self.fixed.first_slot(columns.end)
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = Block> {
        (0..=self.fixed.bands.len()).flat_map(|band| self.blocks_in(band))
    }

    /// The blocks of one band. The blocks that come and go count as a band after the last.
    pub(super) fn blocks_in(&self, band: usize) -> impl Iterator<Item = Block> {
        let Fixed { blocks, slots, bands, .. } = &*self.fixed;
        let (columns, extra) = bands.get(band).map_or((0..0, &self.extra[..]), |band| (band.0.clone(), &[]));
        let of_column = move |column| {
            let rows = blocks.lane(column).iter().zip(&slots[blocks.major_offsets()[column]..]);
            rows.map(move |(&row, &slot)| Block { row, column, slot: slot as usize })
        };
        columns.flat_map(of_column).chain(extra.iter().copied())
    }

    /// A block's `(row, column, slot)` for each entry on or below the diagonal.
    #[inline]
    pub(super) fn entries(&self, block: Block) -> impl Iterator<Item = (usize, usize, usize)> + use<> {
        let (rows, columns) = (self.unknowns(block.row), self.unknowns(block.column));
        let all =
            rows.flat_map(move |row| columns.clone().map(move |column| (row, column))).zip(block.slot..);
        all.map(|((row, column), slot)| (row, column, slot)).filter(|entry| entry.0 >= entry.1)
    }

    /// The number of unknowns.
    pub fn size(&self) -> usize {
        self.fixed.starts[self.size_in_blocks()]
    }

    pub fn size_in_blocks(&self) -> usize {
        self.fixed.starts.len() - 1
    }

    #[inline]
    pub fn unknowns(&self, block: usize) -> Range<usize> {
        self.span(&(block..block + 1))
    }

    /// The unknowns of a run of blocks.
    #[inline]
    pub fn span(&self, blocks: &Range<usize>) -> Range<usize> {
        self.fixed.starts[blocks.start]..self.fixed.starts[blocks.end]
    }

    /// For each unknown, its block.
    pub fn owners(&self) -> Vec<usize> {
        (0..self.size_in_blocks()).flat_map(|block| self.unknowns(block).map(move |_| block)).collect()
    }

    /// For each unknown, its connected component, counted from zero.
    pub fn components(&self) -> Vec<usize> {
        let mut groups = Groups::new(self.size_in_blocks());
        self.blocks().for_each(|block| groups.join(block.row, block.column));
        let labels = groups.labels();
        self.owners().into_iter().map(|block| labels[block]).collect()
    }

    /// At most `parts` runs of blocks with about the same number of entries in each.
    pub fn split(&self, parts: usize) -> Vec<Range<usize>> {
        self.fixed.split(parts)
    }
}

impl Fixed {
    #[inline]
    pub fn rows(&self, column: usize) -> &[u32] {
        &self.rows[self.row_starts[column]..self.row_starts[column + 1]]
    }

    #[inline]
    fn first_slot(&self, column: usize) -> usize {
        self.slots[self.blocks.major_offsets()[column]] as usize
    }

    fn slot(&self, row: usize, column: usize) -> Option<usize> {
        let depth = self.blocks.lane(column).binary_search(&row).ok()?;
        Some(self.slots[self.blocks.major_offsets()[column] + depth] as usize)
    }

    fn split(&self, parts: usize) -> Vec<Range<usize>> {
        let total = self.first_slot(self.blocks.major_dim());
        let cut = |part| {
            self.blocks
                .major_offsets()
                .partition_point(|&first| (self.slots[first] as usize) < total * part / parts)
        };
        (0..parts).map(|part| cut(part)..cut(part + 1)).filter(|run| !run.is_empty()).collect()
    }
}
