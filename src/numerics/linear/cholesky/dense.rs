//! The dense work in one front.
//!
//! Rows go in bands of eight, so a band's part of one column is a line. A front is stored by columns, and
//! factorised a strip of columns at a time. A finished strip is stored by bands, which is the order in which
//! products and solves read it.

use super::front::{STRIP, Strip};
use crate::numerics::lanes::{LANES, Lanes, Line, with_lanes};
use crate::numerics::linear::error::LinearError;
use crate::numerics::threads;

/// With 32 registers, a tile of this many bands and eight columns stays in them.
const TALLEST_TILE: usize = 3;
/// Work on more lines than this is shared between threads. No sum's order depends on that.
const SHARED: usize = 1200;
/// A whole number of tiles, so that no task ends in a short one.
const BANDS_PER_TASK: usize = 2 * TALLEST_TILE;
/// Gives a strip enough tasks to even out between threads.
const COLUMNS_PER_TASK: usize = STRIP / 4;

/// Some columns of a front, each of `height` lines, from a strip's first band and column on.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub lines: &'a [Line],
    pub height: usize,
}

/// Sets `factor` to a strip of the Cholesky factor, once the earlier strips have been subtracted from `source`.
pub fn factorize(strip: Strip, source: Source<'_>, factor: &mut [Line]) -> Result<(), LinearError> {
    let (width, diagonal_bands) = (strip.padded_width(), strip.pivot_bands());
    let (top, below) = factor.split_at_mut(diagonal_bands * width);
    with_lanes!(|zero| factorize_top(zero, source, top, width))?;
    let solve = |(task, bands): (usize, &mut [Line])| {
        let source = Source { lines: &source.lines[diagonal_bands + task * BANDS_PER_TASK..], ..source };
        with_lanes!(|zero| solve_bands(zero, source, top, bands, width));
    };
    match below.len() > SHARED {
        true => drop(threads::map(below.chunks_mut(BANDS_PER_TASK * width).enumerate(), solve)),
        false => solve((0, below)),
    }
    Ok(())
}

#[inline(always)]
fn factorize_top<V: Lanes>(
    zero: V,
    source: Source<'_>,
    top: &mut [Line],
    width: usize,
) -> Result<(), LinearError> {
    for band in 0..width / LANES {
        let (done, this_band) = top[..(band + 1) * width].split_at_mut(band * width);
        solve_tile::<V, 1>(zero, Source { lines: &source.lines[band..], ..source }, done, this_band, width);
        let first = band * LANES;
        let [mut tile] = load(zero, &source.lines[first * source.height + band..], source.height);
        tile = subtract(zero, [tile], this_band, width, &this_band[..first])[0];
        for column in 0..LANES {
            let pivot = tile[column].line()[column];
            if !(pivot > 0.0 && pivot.is_finite()) {
                return Err(LinearError::Indefinite);
            }
            let (values, weights) = (tile[column], (tile[column] * (1.0 / pivot)).line());
            for later in column + 1..LANES {
                tile[later] = tile[later].minus_product(values, zero.splat(weights[later]));
            }
            let scale = 1.0 / pivot.sqrt();
            this_band[first + column] = (values * scale).masked(column + 1..LANES).line();
            // The diagonal holds its own inverse.
            this_band[first + column][column] = scale;
        }
    }
    Ok(())
}

#[inline(always)]
fn solve_bands<V: Lanes>(zero: V, mut source: Source<'_>, top: &[Line], bands: &mut [Line], width: usize) {
    let tallest = if V::IS_NATIVE { TALLEST_TILE } else { 1 };
    for tile in bands.chunks_mut(tallest * width) {
        match tile.len() / width {
            3 if V::IS_NATIVE => solve_tile::<V, 3>(zero, source, top, tile, width),
            2 if V::IS_NATIVE => solve_tile::<V, 2>(zero, source, top, tile, width),
            _ => solve_tile::<V, 1>(zero, source, top, tile, width),
        }
        source.lines = source.lines.get(tallest..).unwrap_or_default();
    }
}

/// Sets the first columns of `N` bands to `A L⁻ᵀ`, where `A` is the source and `L` the bands in `top`.
#[inline(always)]
fn solve_tile<V: Lanes, const N: usize>(
    zero: V,
    source: Source<'_>,
    top: &[Line],
    bands: &mut [Line],
    width: usize,
) {
    for (known, first) in top.chunks_exact(width).zip((0..).step_by(LANES)) {
        let tile = load::<V, N>(zero, &source.lines[first * source.height..], source.height);
        let (mut tile, diagonal) =
            (subtract(zero, tile, bands, width, &known[..first]), &known[first..][..LANES]);
        for (band, tile) in tile.iter_mut().enumerate() {
            let diagonal_block = &mut bands[band * width + first..][..LANES];
            for column in 0..LANES {
                let values = tile[column] * diagonal[column][column];
                diagonal_block[column] = values.line();
                for later in column + 1..LANES {
                    tile[later] = tile[later].minus_product(values, zero.splat(diagonal[column][later]));
                }
            }
        }
    }
}

/// Columns of `height` lines, whose first has its diagonal in the band `top`.
pub struct Target<'a> {
    pub lines: &'a mut [Line],
    pub height: usize,
    pub top: usize,
    /// Whether its values are to be taken as zero.
    pub is_blank: bool,
}

/// Subtracts `B Bᵀ` on and below the diagonal, where `B` is the last bands of a strip's `factor`.
pub fn subtract_square(target: Target<'_>, strip: Strip, factor: &[Line]) {
    let Target { lines, height, top, is_blank } = target;
    let subtract = |(task, lines): (usize, &mut [Line])| {
        let top = top + task * COLUMNS_PER_TASK / LANES;
        let bands = &factor[factor.len() - (height - top) * strip.padded_width()..];
        with_lanes!(|zero| subtract_columns(zero, Target { lines, height, top, is_blank }, strip, bands));
    };
    match lines.len() {
        0 => {}
        _ if factor.len() > SHARED => {
            drop(threads::map(lines.chunks_mut(COLUMNS_PER_TASK * height).enumerate(), subtract))
        }
        _ => subtract((0, lines)),
    }
}

#[inline(always)]
fn subtract_columns<V: Lanes>(zero: V, mut target: Target<'_>, strip: Strip, bands: &[Line]) {
    let (count, mut first) = (target.height - target.top, 0);
    while first < count {
        // The first tile is the short one, since it has the fewest columns.
        let tall = if V::IS_NATIVE { (count - first - 1) % TALLEST_TILE + 1 } else { 1 };
        match tall {
            3 if V::IS_NATIVE => subtract_bands::<V, 3>(zero, &mut target, strip, bands, first),
            2 if V::IS_NATIVE => subtract_bands::<V, 2>(zero, &mut target, strip, bands, first),
            _ => subtract_bands::<V, 1>(zero, &mut target, strip, bands, first),
        }
        first += tall;
    }
}

/// For `N` bands from the `first` on. A little above the diagonal is changed too.
#[inline(always)]
fn subtract_bands<V: Lanes, const N: usize>(
    zero: V,
    target: &mut Target<'_>,
    strip: Strip,
    bands: &[Line],
    first: usize,
) {
    let (width, height) = (strip.padded_width(), target.height);
    for band in 0..(first + N).min(target.lines.len() / (LANES * height)) {
        let lines = &mut target.lines[band * LANES * height + target.top + first..];
        let tile = if target.is_blank { [[zero; LANES]; N] } else { load(zero, lines, height) };
        let tile =
            subtract(zero, tile, &bands[first * width..], width, &bands[band * width..][..strip.width]);
        for column in 0..LANES {
            for (line, values) in lines[column * height..][..N].iter_mut().zip(&tile) {
                *line = values[column].line();
            }
        }
    }
}

#[inline(always)]
fn load<V: Lanes, const N: usize>(zero: V, lines: &[Line], height: usize) -> [[V; LANES]; N] {
    let mut tile = [[zero; LANES]; N];
    for column in 0..LANES {
        for (values, line) in tile.iter_mut().zip(&lines[column * height..][..N]) {
            values[column] = zero.load(line);
        }
    }
    tile
}

/// `tile − A Bᵀ`, where `A` is `N` bands that are `width` apart, and `B` one.
#[inline(always)]
fn subtract<V: Lanes, const N: usize>(
    zero: V,
    mut tile: [[V; LANES]; N],
    a: &[Line],
    width: usize,
    b: &[Line],
) -> [[V; LANES]; N] {
    let mut bands = [b; N];
    for (index, band) in bands.iter_mut().enumerate() {
        *band = &a[index * width..][..b.len()];
    }
    if V::IS_NATIVE {
        subtract_some::<V, N, 0, LANES>(zero, &mut tile, bands, b);
    } else {
        subtract_some::<V, N, 0, 4>(zero, &mut tile, bands, b);
        subtract_some::<V, N, 4, LANES>(zero, &mut tile, bands, b);
    }
    tile
}

#[inline(always)]
fn subtract_some<V: Lanes, const N: usize, const FROM: usize, const TO: usize>(
    zero: V,
    tile: &mut [[V; LANES]; N],
    a: [&[Line]; N],
    b: &[Line],
) {
    for (index, weights) in b.iter().enumerate() {
        let mut values = [zero; N];
        for band in 0..N {
            values[band] = zero.load(&a[band][index]);
        }
        for column in FROM..TO {
            let weight = zero.splat(weights[column]);
            for band in 0..N {
                tile[band][column] = tile[band][column].minus_product(values[band], weight);
            }
        }
    }
}
