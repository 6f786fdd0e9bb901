//! Where a pack of elements reads its unknowns, and where it adds its derivatives.

use std::ops::Range;

use super::layout::{Layout, Node};
use super::local::{Local, hessian_size};
use crate::numerics::lanes::{LANES, Lanes, Line};
use crate::numerics::linear::{Columns, Pattern};

/// One thread's part of the gradient and, if it is wanted, of the Hessian.
pub struct Share<'a> {
    pub unknowns: Range<usize>,
    pub gradient: &'a mut [f64],
    pub columns: Option<Columns<'a>>,
}

pub struct DofMap {
    /// The lanes that have an element of their own. The rest repeat one, and are not summed.
    pub count: usize,
    pub points: usize,
    /// The least and the greatest of the offsets.
    pub reach: [usize; 2],
    /// The first unknown of each node.
    offsets: Box<[[u32; LANES]]>,
    /// For each block of a [`Local`] Hessian, where it starts in the matrix.
    slots: Box<[[u32; LANES]]>,
}

impl DofMap {
    /// With no `pattern`, there is no Hessian.
    pub fn new(stencils: [&[Node]; LANES], count: usize, layout: &Layout, pattern: Option<&Pattern>) -> Self {
        let places: Vec<_> =
            (0..stencils[0].len()).map(|node| stencils.map(|nodes| layout.place(nodes[node]))).collect();
        let offsets: Box<[_]> = places.iter().map(|places| places.map(|place| place.offset)).collect();
        let slots = |pattern: &Pattern, row: usize, column: usize| {
            std::array::from_fn(|lane| {
                let [a, b] = [row, column].map(|node| places[node][lane].block as usize);
                pattern.slot(a.max(b), a.min(b)).expect("the pattern covers every stencil") as u32
            })
        };
        let blocks = (0..places.len()).flat_map(|row| (0..=row).map(move |column| (row, column)));
        let all = offsets.as_flattened().iter();
        Self {
            count,
            points: places.iter().filter(|places| places[0].width == 3).count(),
            reach: [all.clone().min(), all.max()].map(|offset| offset.map_or(0, |&offset| offset as usize)),
            slots: blocks.filter_map(|(row, column)| Some(slots(pattern?, row, column))).collect(),
            offsets,
        }
    }

    #[inline(always)]
    pub fn unknowns(&self) -> usize {
        2 * self.points + self.offsets.len()
    }

    #[inline(always)]
    pub fn hessian_size(&self) -> usize {
        if self.slots.is_empty() { 0 } else { hessian_size(self.points, self.offsets.len() - self.points) }
    }

    /// Copies the pack's own `values` to the start of `room`.
    #[inline(never)]
    pub fn read<'a>(&self, values: &[f64], room: &'a mut [Line]) -> &'a [Line] {
        let room = &mut room[..self.unknowns()];
        let (points, scalars) = room.split_at_mut(3 * self.points);
        for ([x, y, z], offsets) in points.as_chunks_mut().0.iter_mut().zip(&self.offsets) {
            for lane in 0..LANES {
                let point = &values[offsets[lane] as usize..offsets[lane] as usize + 3];
                (x[lane], y[lane], z[lane]) = (point[0], point[1], point[2]);
            }
        }
        for (line, offsets) in scalars.iter_mut().zip(&self.offsets[self.points..]) {
            for lane in 0..LANES {
                line[lane] = values[offsets[lane] as usize];
            }
        }
        room
    }

    #[inline(never)]
    pub fn add<V: Lanes>(&self, zero: V, local: &mut Local<'_>, share: &mut Share<'_>) {
        zero.enter(
            #[inline(always)]
            || {
                let (points, scalars) = local.gradient.split_at(3 * self.points);
                for (lines, offsets) in points.as_chunks::<3>().0.iter().zip(&self.offsets) {
                    self.add_lines(lines, offsets, share.unknowns.start, share.gradient);
                }
                for (lines, offsets) in scalars.as_chunks::<1>().0.iter().zip(&self.offsets[self.points..]) {
                    self.add_lines(lines, offsets, share.unknowns.start, share.gradient);
                }
                if let Some(columns) = share.columns.as_mut().filter(|_| !local.hessian.is_empty()) {
                    self.add_hessian(zero, local.hessian, columns.first_slot, columns.values);
                }
            },
        )
    }

    #[inline(always)]
    fn add_hessian<V: Lanes>(&self, zero: V, hessian: &mut [Line], first: usize, values: &mut [f64]) {
        let (blocks, mut rest) = hessian.split_at_mut(hessian_size(self.points, 0));
        let (blocks, mut slots) = (blocks.as_chunks_mut::<9>().0, &self.slots[..]);
        let mut unturned = blocks.iter_mut();
        for row in 0..self.points {
            for (column, block) in (0..=row).zip(&mut unturned) {
                if column < row {
                    turn(block, self.rank(zero, row), self.rank(zero, column));
                }
            }
        }
        for (block, slots) in blocks.iter().zip(slots) {
            self.add_lines(block, slots, first, values);
        }
        slots = &slots[blocks.len()..];
        for row in self.points..self.offsets.len() {
            let (its_slots, lines);
            ((its_slots, slots), (lines, rest)) =
                (slots.split_at(row + 1), rest.split_at_mut(2 * self.points + row + 1));
            let (threes, ones) = lines.split_at_mut(3 * self.points);
            for (lines, slots) in threes.as_chunks::<3>().0.iter().zip(its_slots) {
                self.add_lines(lines, slots, first, values);
            }
            for (column, line) in (self.points..row).zip(&mut *ones) {
                // A node that appears twice gets both sides of the diagonal.
                let (value, distance) =
                    (zero.load(line), (self.rank(zero, row) - self.rank(zero, column)).abs());
                *line = zero.if_below(distance, value, value + value).line();
            }
            for (lines, slots) in ones.as_chunks::<1>().0.iter().zip(&its_slots[self.points..]) {
                self.add_lines(lines, slots, first, values);
            }
        }
    }

    /// A node's place in the matrix's order.
    #[inline(always)]
    fn rank<V: Lanes>(&self, zero: V, node: usize) -> V {
        let mut line = [0.0; LANES];
        for (rank, &offset) in line.iter_mut().zip(&self.offsets[node]) {
            *rank = f64::from(offset);
        }
        zero.load(&line)
    }

    /// Adds each lane's `N` numbers at its place, if that is among the `sums`, which start at `first`.
    #[inline(always)]
    fn add_lines<const N: usize>(
        &self,
        lines: &[Line; N],
        places: &[u32; LANES],
        first: usize,
        sums: &mut [f64],
    ) {
        for (lane, &place) in places.iter().enumerate().take(self.count) {
            let rest = sums.get_mut((place as usize).wrapping_sub(first)..);
            if let Some(sums) = rest.and_then(<[f64]>::first_chunk_mut::<N>) {
                for index in 0..N {
                    sums[index] += lines[index][lane];
                }
            }
        }
    }
}

/// Makes a block between two points the one that the matrix stores: itself, its transpose, or the sum of both.
#[inline(always)]
fn turn<V: Lanes>(block: &mut [Line; 9], row: V, column: V) {
    let (zero, known) = (row.splat(0.0), *block);
    for i in 0..3 {
        for j in 0..3 {
            let (direct, transposed) = (zero.load(&known[3 * i + j]), zero.load(&known[3 * j + i]));
            block[3 * i + j] =
                (row.if_below(column, zero, direct) + column.if_below(row, zero, transposed)).line();
        }
    }
}
