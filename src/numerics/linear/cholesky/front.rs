//! The dense fronts, and how the matrix's entries and their children's rows fall into them.

use std::ops::Range;

use rayon::prelude::*;

use super::elimination::Supernode;
use super::ordering::AdjacencyGraph;
use crate::numerics::lanes::LANES;
use crate::numerics::linear::pattern::Pattern;

/// A subtree with fewer lines than this is not shared between threads.
const LINES_PER_TASK: usize = 3000;
/// A subtree that hangs this deep is left to one thread, so that the stack is bounded.
const MAX_DEPTH: usize = 48;

/// Fewer fronts take less time to lay out than to hand to another thread.
const FRONTS_PER_TASK: usize = 16;

/// The most columns that are factorised together, so that their triangle stays in the second-level cache.
pub const STRIP: usize = 128;

/// Rows below a front's own that are neighbours in one band of its parent.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// The row after the last, among those below.
    pub end: u32,
    pub band: u32,
    /// Its first lane in that band, and the one after its last.
    pub lanes: [u8; 2],
}

/// Columns of a front, and its bands from their diagonal down.
#[derive(Clone, Copy)]
pub struct Strip {
    pub first: usize,
    pub width: usize,
    pub bands: usize,
}

impl Strip {
    #[inline(always)]
    pub fn pivot_bands(self) -> usize {
        self.width.div_ceil(LANES)
    }

    #[inline(always)]
    pub fn padded_width(self) -> usize {
        self.pivot_bands() * LANES
    }

    /// The columns that a band stores: none beyond its diagonal.
    #[inline(always)]
    pub fn stored_width(self, band: usize) -> usize {
        self.width.min((band + 1) * LANES)
    }

    /// The lines that are stored before a band's.
    #[inline(always)]
    pub fn before(self, band: usize) -> usize {
        let narrow = band.min(self.pivot_bands() - 1);
        LANES * narrow * (narrow + 1) / 2 + (band - narrow) * self.width
    }
}

/// A front's subtree is a run of fronts that ends with it.
#[derive(Debug, Default)]
pub struct Front {
    /// Its own columns, which are also its first rows. The rows below start a new band.
    pub unknowns: Vec<usize>,
    /// For each of the rows below, its row in the parent.
    pub places: Vec<u32>,
    pub runs: Vec<Run>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// The slot of each entry of the matrix, and its place in the columns.
    pub entries: Vec<[u32; 2]>,
    /// The first front of its subtree.
    pub first: usize,
    /// Its place among the bands of all fronts, and among their stored lines.
    pub bands: Range<usize>,
    pub values: Range<usize>,
    /// Whether its children are separate tasks.
    pub forks: bool,
}

impl Front {
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.unknowns.len()
    }

    #[inline(always)]
    pub fn pivot_bands(&self) -> usize {
        self.width().div_ceil(LANES)
    }

    #[inline(always)]
    pub fn strips(&self) -> impl DoubleEndedIterator<Item = Strip> + use<> {
        let (width, bands) = (self.width(), self.bands.len());
        (0..width).step_by(STRIP).map(move |first| Strip {
            first,
            width: STRIP.min(width - first),
            bands: bands - first / LANES,
        })
    }
}

/// The last front has no rows, and is the parent of the roots.
pub fn fronts(
    pattern: &Pattern,
    free: &[bool],
    graph: &AdjacencyGraph,
    supernodes: &[Supernode],
) -> Vec<Front> {
    let root = supernodes.len();
    let mut fronts: Vec<_> = (0..=root).map(|first| Front { first, ..Front::default() }).collect();
    // The rank of an unknown is its turn to be eliminated.
    let (mut ranks, mut first_ranks) = (vec![usize::MAX; free.len()], vec![0; graph.blocks.len()]);
    let (mut front_of, mut ends) = (Vec::new(), Vec::new());
    for (index, supernode) in supernodes.iter().enumerate() {
        for &node in &supernode.nodes {
            first_ranks[node] = front_of.len();
            for unknown in pattern.unknowns(graph.blocks[node]).filter(|&unknown| free[unknown]) {
                ranks[unknown] = front_of.len();
                front_of.push(index);
                fronts[index].unknowns.push(unknown);
            }
        }
        ends.push(front_of.len());
        let parent = supernode.parent.unwrap_or(root);
        (fronts[index].parent, fronts[parent].first) =
            (Some(parent), fronts[parent].first.min(fronts[index].first));
        fronts[parent].children.push(index);
    }
    // Each block of the matrix goes to the front that eliminates it.
    let mut blocks = vec![Vec::new(); root];
    let mut first_rank_of = vec![None; pattern.size_in_blocks()];
    graph.blocks.iter().zip(&first_ranks).for_each(|(&block, &rank)| first_rank_of[block] = Some(rank));
    pattern.blocks().for_each(|block| {
        if let Some((row, column)) = first_rank_of[block.row].zip(first_rank_of[block.column]) {
            blocks[front_of[row.min(column)]].push(block);
        }
    });
    // A front's rows below its pivots are its nodes' later neighbours, and what its children pass up.
    let (mut below, mut row_of) = (vec![Vec::new(); root], vec![0; front_of.len()]);
    let (mut seen_by, mut bands, mut values) = (vec![root; front_of.len()], 0, 0);
    for (index, supernode) in supernodes.iter().enumerate() {
        let (pivots, children) =
            (ends[index] - fronts[index].width()..ends[index], fronts[index].children.clone());
        let neighbours = supernode.nodes.iter().flat_map(|&node| graph.neighbours(node));
        let coupled = neighbours.flat_map(|&node| first_ranks[node]..first_ranks[node] + graph.weights[node]);
        let inherited = children.iter().flat_map(|&child| &below[child]).copied();
        let is_new =
            |&rank: &usize| rank >= pivots.end && std::mem::replace(&mut seen_by[rank], index) != index;
        let mut later: Vec<_> = inherited.chain(coupled).filter(is_new).collect();
        later.sort_unstable();
        let padded = pivots.len().next_multiple_of(LANES);
        pivots.zip(0..).chain(later.iter().copied().zip(padded..)).for_each(|(rank, row)| row_of[rank] = row);
        for child in children {
            fronts[child].places = below[child].iter().map(|&rank| row_of[rank] as u32).collect();
            fronts[child].runs = runs(&fronts[child].places);
        }
        let (front, height) = (&mut fronts[index], padded + later.len().next_multiple_of(LANES));
        front.bands = bands..bands + height / LANES;
        front.values = values..values + front.strips().map(|strip| strip.before(strip.bands)).sum::<usize>();
        (bands, values, below[index]) = (front.bands.end, front.values.end, later);
    }
    fronts[..root].par_iter_mut().enumerate().with_min_len(FRONTS_PER_TASK).for_each(|(index, front)| {
        let (first, height) = (ends[index] - front.width(), front.bands.len() * LANES);
        let row_of = |rank: usize| match rank < ends[index] {
            true => rank - first,
            false => front.pivot_bands() * LANES + below[index].partition_point(|&other| other < rank),
        };
        let entries = blocks[index].iter().flat_map(|&block| pattern.entries(block));
        let placed = entries.filter(|entry| free[entry.0] && free[entry.1]).map(|(row, column, slot)| {
            let (row, column) = (ranks[row].max(ranks[column]), ranks[row].min(ranks[column]));
            [slot as u32, (row_of(column) * height + row_of(row)) as u32]
        });
        front.entries = placed.collect();
    });
    (fronts[root].bands, fronts[root].values) = (bands..bands, values..values);
    mark_forks(&mut fronts);
    fronts
}

fn runs(places: &[u32]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (&place, end) in places.iter().zip(1..) {
        let (band, lane) = (place / LANES as u32, (place % LANES as u32) as u8);
        match runs.last_mut() {
            Some(run) if (run.band, run.lanes[1]) == (band, lane) => {
                (run.end, run.lanes[1]) = (end, lane + 1)
            }
            _ => runs.push(Run { end, band, lanes: [lane, lane + 1] }),
        }
    }
    runs
}

fn mark_forks(fronts: &mut [Front]) {
    let mut depths = vec![0; fronts.len()];
    for index in (0..fronts.len()).rev() {
        let front = &fronts[index];
        depths[index] = front.parent.map_or(0, |parent| depths[parent] + 1);
        fronts[index].forks = front.values.start - fronts[front.first].values.start > LINES_PER_TASK
            && depths[index] < MAX_DEPTH;
    }
}

/// Cuts `items`, which are those of a subtree, into each child's and the front's own. `range` gives a front's.
pub fn share_out<'a, T>(
    fronts: &[Front],
    index: usize,
    mut items: &'a mut [T],
    range: fn(&Front) -> &Range<usize>,
) -> (Vec<&'a mut [T]>, &'a mut [T]) {
    let cut = |&child: &usize| {
        let (head, tail) = std::mem::take(&mut items)
            .split_at_mut(range(&fronts[child]).end - range(&fronts[fronts[child].first]).start);
        items = tail;
        head
    };
    (fronts[index].children.iter().map(cut).collect(), items)
}
