//! The multifrontal factorisation: each front sums its entries and its children's updates, is factorised, and passes
//! an update to its parent (Duff and Reid, 1983).

use std::sync::OnceLock;

use super::buffers::{Buffer, Buffers};
use super::dense;
use super::dense::{Source, Target};
use super::front::{Front, STRIP, Strip, share_out};
use super::precision::Stored;
use crate::numerics::lanes::{LANES, Lanes, Line, with_lanes};
use crate::numerics::linear::error::LinearError;
use crate::numerics::threads;

pub struct Factorization<'a> {
    pub fronts: &'a [Front],
    pub matrix: &'a [f64],
    pub buffers: &'a Buffers,
    /// Why some front failed, after which the others are not worth doing.
    pub failure: OnceLock<LinearError>,
}

impl Factorization<'_> {
    /// Fills a subtree's `values` and `pivots`, and returns the update from its root.
    pub fn subtree<T: Stored>(
        &self,
        index: usize,
        values: &mut [[T; LANES]],
        pivots: &mut [Line],
    ) -> Result<Buffer, LinearError> {
        let root = &self.fronts[index];
        if root.forks {
            let (values, root_values) = share_out(self.fronts, index, values, |front| &front.values);
            let (pivots, root_pivots) = share_out(self.fronts, index, pivots, |front| &front.bands);
            let tasks = root.children.iter().zip(values).zip(pivots);
            let updates =
                threads::map(tasks, |((&child, values), pivots)| self.subtree(child, values, pivots));
            let updates: Result<_, _> = updates.into_iter().collect();
            return self.front(root, updates?, root_values, root_pivots);
        }
        let (first, mut updates) = (&self.fronts[root.first], Vec::new());
        for front in &self.fronts[root.first..=index] {
            let children = updates.split_off(updates.len() - front.children.len());
            let (values, pivots) = (
                &mut values[front.values.start - first.values.start..],
                &mut pivots[front.bands.start - first.bands.start..],
            );
            updates.push(self.front(front, children, values, pivots)?);
        }
        Ok(updates.pop().unwrap_or_default())
    }

    /// An update is stored by columns, with a spare line before and after.
    fn front<T: Stored>(
        &self,
        front: &Front,
        updates: Vec<Buffer>,
        mut values: &mut [[T; LANES]],
        pivots: &mut [Line],
    ) -> Result<Buffer, LinearError> {
        if let Some(&failure) = self.failure.get() {
            return Err(failure);
        }
        if front.width() == 0 {
            return Ok(Buffer::default());
        }
        let (pivot_bands, height) = (front.pivot_bands(), front.bands.len());
        let (width, below) = (pivot_bands * LANES, height - pivot_bands);
        let mut buffers = [self.buffers.take(width * height)?, self.buffers.take(width.min(STRIP) * height)?];
        let mut update = self.buffers.take(LANES * below * below + 2)?;
        let [columns, factor] = &mut buffers;
        let (columns, rest) =
            (&mut columns.lines[..width * height], &mut update.lines[1..][..LANES * below * below]);
        let children = || {
            front
                .children
                .iter()
                .map(|&child| &self.fronts[child])
                .zip(updates.iter().map(|update| &*update.lines))
        };

        let entries = columns.as_flattened_mut();
        entries.fill(0.0);
        front.entries.iter().for_each(|&[slot, place]| entries[place as usize] = self.matrix[slot as usize]);
        (front.width()..width).for_each(|padding| entries[padding * height * LANES + padding] = 1.0);
        children().for_each(|(child, update)| {
            with_lanes!(|zero| add_update(zero, child, update, columns, 0, height))
        });
        for strip in front.strips() {
            let (top, factor) =
                (strip.first / LANES, &mut factor.lines[..strip.padded_width() * strip.bands]);
            let (source, later) = columns[strip.first * height..].split_at_mut(strip.padded_width() * height);
            dense::factorize(strip, Source { lines: &source[top..], height }, factor)
                .map_err(|error| *self.failure.get_or_init(|| error))?;
            dense::subtract_square(
                Target { lines: later, height, top: top + strip.pivot_bands(), is_blank: false },
                strip,
                factor,
            );
            dense::subtract_square(
                Target { lines: rest, height: below, top: 0, is_blank: top == 0 },
                strip,
                factor,
            );
            let stored;
            (stored, values) = values.split_at_mut(strip.before(strip.bands));
            with_lanes!(|zero| store(zero, strip, factor, stored, pivots[top..].as_flattened_mut()));
        }
        if below > 0 {
            children().for_each(|(child, update)| {
                with_lanes!(|zero| add_update(zero, child, update, rest, pivot_bands, below))
            });
        }
        updates.into_iter().chain(buffers).for_each(|buffer| self.buffers.give_back(buffer));
        Ok(update)
    }
}

/// Adds what a child's `update` has in `target`, which is some of its parent's columns from the band `top` on.
#[inline(always)]
fn add_update<V: Lanes>(
    zero: V,
    child: &Front,
    update: &[Line],
    target: &mut [Line],
    top: usize,
    height: usize,
) {
    let (update, stride) = (update.as_flattened(), child.places.len().next_multiple_of(LANES));
    let (first, count) =
        (child.places.partition_point(|&place| (place as usize) < top * LANES), target.len() / height);
    let mut runs = &child.runs[..];
    for (column, &place) in child.places.iter().enumerate().skip(first) {
        let place = place as usize - top * LANES;
        if place >= count {
            break;
        }
        while runs[0].end as usize <= column {
            runs = &runs[1..];
        }
        let (source, target) = (&update[column * stride..], &mut target[place * height..]);
        for run in runs {
            let [from, to] = run.lanes.map(usize::from);
            let line = source[LANES + run.end as usize - to..].first_chunk().expect("a spare line follows");
            zero.load(line).masked(from..to).add_to(&mut target[run.band as usize - top]);
        }
    }
}

/// Keeps a strip as `L D Lᵀ`: the unit triangle `L`, and the inverse of `D`.
#[inline(always)]
fn store<V: Lanes, T: Stored>(
    zero: V,
    strip: Strip,
    factor: &[Line],
    values: &mut [[T; LANES]],
    pivots: &mut [f64],
) {
    let (width, pivots) = (strip.padded_width(), &mut pivots[..strip.width]);
    for (column, scale) in pivots.iter_mut().enumerate() {
        *scale = factor[column / LANES * width + column][column % LANES];
    }
    for (band, lines) in factor.chunks_exact(width).enumerate() {
        let stored = &mut values[strip.before(band)..][..strip.stored_width(band)];
        for ((stored, line), &scale) in stored.iter_mut().zip(lines).zip(&*pivots) {
            *stored = T::round((zero.load(line) * scale).line());
        }
    }
    pivots.iter_mut().for_each(|scale| *scale *= *scale);
}
