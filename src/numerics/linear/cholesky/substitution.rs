//! Solves with the factor: up the tree with `L` and `D`, and down with `Lᵀ`. Each front has its own copy of its rows.

use super::front::{Front, STRIP, Strip, share_out};
use super::precision::Stored;
use crate::numerics::lanes::{LANES, Lanes, Line, total, with_lanes};
use crate::numerics::threads;

/// Bands that are worked on together, so that their sums need not wait for each other.
const TOGETHER: usize = 4;

pub struct Substitution<'a, T> {
    pub fronts: &'a [Front],
    pub values: &'a [[T; LANES]],
    pub pivots: &'a [Line],
}

impl<T: Stored> Substitution<'_, T> {
    pub fn solve(&self, rhs: &[f64], solution: &mut [f64], bands: &mut [Line]) {
        self.up(self.fronts.len() - 1, rhs, bands);
        self.down(self.fronts.len() - 1, &[], bands);
        solution.fill(0.0);
        for front in self.fronts {
            let rows = bands[front.bands.clone()].as_flattened();
            front.unknowns.iter().zip(rows).for_each(|(&unknown, &value)| solution[unknown] = value);
        }
    }

    /// `bands` are those of the subtree.
    fn up(&self, index: usize, rhs: &[f64], bands: &mut [Line]) {
        let (root, start) = (&self.fronts[index], self.fronts[self.fronts[index].first].bands.start);
        if root.forks {
            let shares = share_out(self.fronts, index, bands, |front| &front.bands).0;
            threads::map(root.children.iter().zip(shares), |(&child, bands)| self.up(child, rhs, bands));
        }
        for front in &self.fronts[if root.forks { index } else { root.first }..=index] {
            let (earlier, of_front) =
                bands[..front.bands.end - start].split_at_mut(front.bands.start - start);
            let rows = of_front.as_flattened_mut();
            rows.fill(0.0);
            rows.iter_mut().zip(&front.unknowns).for_each(|(row, &unknown)| *row = rhs[unknown]);
            for child in front.children.iter().map(|&child| &self.fronts[child]) {
                let below = earlier[child.bands.start - start + child.pivot_bands()..].as_flattened();
                child.places.iter().zip(below).for_each(|(&place, value)| rows[place as usize] += value);
            }
            let mut values = &self.values[front.values.clone()];
            for strip in front.strips() {
                with_lanes!(|zero| forward(zero, strip, values, &mut of_front[strip.first / LANES..]));
                values = &values[strip.before(strip.bands)..];
            }
            let pivots = self.pivots[front.bands.start..][..front.pivot_bands()].as_flattened();
            of_front.as_flattened_mut().iter_mut().zip(pivots).for_each(|(row, pivot)| *row *= pivot);
        }
    }

    fn down(&self, index: usize, parent: &[Line], bands: &mut [Line]) {
        let (root, start) = (&self.fronts[index], self.fronts[self.fronts[index].first].bands.start);
        let sums = &mut Sums([[0.0; LANES]; STRIP]);
        self.backward(root, parent, &mut bands[root.bands.start - start..], sums);
        if root.forks {
            let (shares, of_front) = share_out(self.fronts, index, bands, |front| &front.bands);
            threads::map(root.children.iter().zip(shares), |(&child, bands)| {
                self.down(child, of_front, bands)
            });
            return;
        }
        for front in self.fronts[root.first..index].iter().rev() {
            let (of_front, later) = bands[front.bands.start - start..].split_at_mut(front.bands.len());
            self.backward(
                front,
                &later[self.fronts[front.parent.unwrap_or(index)].bands.start - front.bands.end..],
                of_front,
                sums,
            );
        }
    }

    fn backward(&self, front: &Front, parent: &[Line], bands: &mut [Line], sums: &mut Sums) {
        let (below, parent) = (bands[front.pivot_bands()..].as_flattened_mut(), parent.as_flattened());
        below.iter_mut().zip(&front.places).for_each(|(row, &place)| *row = parent[place as usize]);
        let mut end = front.values.end;
        for strip in front.strips().rev() {
            end -= strip.before(strip.bands);
            let sums = &mut sums.0[..strip.width];
            with_lanes!(|zero| backward(
                zero,
                strip,
                &self.values[end..],
                &mut bands[strip.first / LANES..],
                sums
            ));
        }
    }
}

/// For each column of a strip, its products with the known rows, lane by lane.
#[repr(align(64))]
struct Sums([Line; STRIP]);

#[inline(always)]
fn forward<V: Lanes, T: Stored>(zero: V, strip: Strip, values: &[[T; LANES]], bands: &mut [Line]) {
    let (pivots, below) = bands[..strip.bands].split_at_mut(strip.pivot_bands());
    for band in 0..pivots.len() {
        let (known, rest) = pivots.split_at_mut(band);
        let (left, diagonal) =
            values[strip.before(band)..][..strip.stored_width(band)].split_at(band * LANES);
        eliminate::<V, T, 1>(zero, left, known.as_flattened(), rest);
        let mut rows = rest[0];
        for column in 0..LANES - 1 {
            if let Some(line) = diagonal.get(column) {
                for row in column + 1..LANES {
                    rows[row] -= line[row].into() * rows[column];
                }
            }
        }
        rest[0] = rows;
    }
    let (known, mut values) = (&pivots.as_flattened()[..strip.width], &values[strip.before(pivots.len())..]);
    for bands in below.chunks_mut(TOGETHER) {
        match bands.len() {
            1 => eliminate::<V, T, 1>(zero, values, known, bands),
            2 => eliminate::<V, T, 2>(zero, values, known, bands),
            3 => eliminate::<V, T, 3>(zero, values, known, bands),
            _ => eliminate::<V, T, TOGETHER>(zero, values, known, bands),
        }
        values = &values[bands.len() * strip.width..];
    }
}

/// Subtracts the product of `N` bands of `values` with `known`.
#[inline(always)]
fn eliminate<V: Lanes, T: Stored, const N: usize>(
    zero: V,
    values: &[[T; LANES]],
    known: &[f64],
    bands: &mut [Line],
) {
    let (mut sums, lines) = ([zero; N], split::<T, N>(values, known.len()));
    for (column, &weight) in known.iter().enumerate() {
        for band in 0..N {
            sums[band] =
                sums[band].minus_product(zero.load(&T::widen(lines[band][column])), zero.splat(weight));
        }
    }
    for band in 0..N {
        sums[band].add_to(&mut bands[band]);
    }
}

#[inline(always)]
fn backward<V: Lanes, T: Stored>(
    zero: V,
    strip: Strip,
    values: &[[T; LANES]],
    bands: &mut [Line],
    sums: &mut [Line],
) {
    let (pivots, below) = bands[..strip.bands].split_at_mut(strip.pivot_bands());
    sums.fill([0.0; LANES]);
    for (bands, first) in below.chunks(TOGETHER).zip((pivots.len()..).step_by(TOGETHER)) {
        let values = &values[strip.before(first)..];
        match bands.len() {
            1 => accumulate::<V, T, 1>(zero, values, bands, sums),
            2 => accumulate::<V, T, 2>(zero, values, bands, sums),
            3 => accumulate::<V, T, 3>(zero, values, bands, sums),
            _ => accumulate::<V, T, TOGETHER>(zero, values, bands, sums),
        }
    }
    for band in (0..pivots.len()).rev() {
        let (left, diagonal) =
            values[strip.before(band)..][..strip.stored_width(band)].split_at(band * LANES);
        let mut rows = pivots[band];
        for column in (0..LANES).rev() {
            if let Some(line) = diagonal.get(column) {
                rows[column] -= total(&sums[left.len() + column]);
                for row in (column + 1..LANES).rev() {
                    rows[column] -= line[row].into() * rows[row];
                }
            }
        }
        pivots[band] = rows;
        accumulate::<V, T, 1>(zero, left, &pivots[band..], &mut sums[..left.len()]);
    }
}

/// Adds the products of `N` bands of `values` with their rows.
#[inline(always)]
fn accumulate<V: Lanes, T: Stored, const N: usize>(
    zero: V,
    values: &[[T; LANES]],
    bands: &[Line],
    sums: &mut [Line],
) {
    let (mut rows, lines) = ([zero; N], split::<T, N>(values, sums.len()));
    for band in 0..N {
        rows[band] = zero.load(&bands[band]);
    }
    for (column, line) in sums.iter_mut().enumerate() {
        let mut sum = zero.load(line);
        for band in 0..N {
            sum = sum.plus_product(zero.load(&T::widen(lines[band][column])), rows[band]);
        }
        *line = sum.line();
    }
}

#[inline(always)]
fn split<T, const N: usize>(values: &[[T; LANES]], width: usize) -> [&[[T; LANES]]; N] {
    let mut bands = [values; N];
    for (index, band) in bands.iter_mut().enumerate() {
        *band = &values[index * width..][..width];
    }
    bands
}
