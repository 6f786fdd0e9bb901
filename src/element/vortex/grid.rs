//! Where a lattice's rings lie on their sheets, and which of them share each segment.
//!
//! Along the chord, the `n` vortices and their control points alternate at equal steps of `θ`, with `x = (1 − cos θ)/2`, and the last line of
//! corners is the trailing edge. That is Gauss's rule for the weight `√((1 − x)/x)`, which is how a thin section's load ends. The span has the
//! same spacing. So a few cells give what hundreds of even ones would.

use std::f64::consts::PI;

/// A line of vorticity. Its circulation is the first ring's less the second's.
#[derive(Clone, Copy)]
pub struct Segment {
    /// A line of the wake has the same corner twice.
    pub ends: [usize; 2],
    pub rings: [Option<usize>; 2],
    /// How far along it the air's velocity is taken.
    pub share: f64,
}

impl Segment {
    pub fn strength(&self, circulation: &[f64]) -> f64 {
        let [plus, minus] = self.rings.map(|ring| ring.map_or(0.0, |ring| circulation[ring]));
        plus - minus
    }
}

/// Rings and corners are numbered along the span first, then along the chord, and then sheet by sheet.
#[derive(Clone)]
pub struct Grid {
    /// Along the chord, and along the span.
    pub cells: [usize; 2],
    pub sheets: usize,
    pub bound: Vec<Segment>,
    pub wake: Vec<Segment>,
}

impl Grid {
    pub fn new(cells: [usize; 2], sheets: usize) -> Self {
        let ([rows, columns], mut grid) =
            (cells, Self { cells, sheets, bound: Vec::new(), wake: Vec::new() });
        for (sheet, row) in (0..sheets).flat_map(|sheet| (0..rows).map(move |row| (sheet, row))) {
            let ring = |row: Option<usize>, column: Option<usize>| {
                Some((sheet * rows + row?) * columns + column.filter(|&column| column < columns)?)
            };
            for column in 0..=columns {
                let [here, behind] = [row, row + 1].map(|row| grid.corner(sheet, row, column));
                let rings = [ring(Some(row), column.checked_sub(1)), ring(Some(row), Some(column))];
                grid.bound.push(Segment { ends: [here, behind], rings, share: 0.5 });
                grid.wake.extend((row + 1 == rows).then_some(Segment {
                    ends: [behind; 2],
                    rings,
                    share: 0.0,
                }));
                if column < columns {
                    let rings = [rings[1], ring(row.checked_sub(1), Some(column))];
                    grid.bound.push(Segment {
                        ends: [here, here + 1],
                        rings,
                        share: grid.control(1, column),
                    });
                }
            }
        }
        grid
    }

    pub fn rings(&self) -> usize {
        self.sheets * self.cells[0] * self.cells[1]
    }

    pub fn corners_per_sheet(&self) -> usize {
        (self.cells[0] + 1) * (self.cells[1] + 1)
    }

    pub fn corner(&self, sheet: usize, row: usize, column: usize) -> usize {
        sheet * self.corners_per_sheet() + row * (self.cells[1] + 1) + column
    }

    /// The share of the chord, or of the span, at which a line of corners stands.
    pub fn station(&self, axis: usize, line: f64) -> f64 {
        let offset = if axis == 0 { 0.5 } else { 0.0 };
        (1.0 - (PI * (line + offset) / (self.cells[axis] as f64 + offset)).cos()) / 2.0
    }

    /// How far across a cell its control point is.
    fn control(&self, axis: usize, cell: usize) -> f64 {
        let [from, at, to] = [0.0, 0.5, 1.0].map(|step| self.station(axis, cell as f64 + step));
        (at - from) / (to - from)
    }

    /// A ring's corners, each with its weights in the control point and in the tangents there, along the chord and the span.
    pub fn stencil(&self, ring: usize) -> [(usize, [f64; 3]); 4] {
        let [rows, columns] = self.cells;
        let (sheet, row, column) = (ring / (rows * columns), ring / columns % rows, ring % columns);
        let (u, v) = (self.control(0, row), self.control(1, column));
        [[0, 0], [0, 1], [1, 0], [1, 1]].map(|[i, j]| {
            let ([a, by_u], [b, by_v]) = ([[1.0 - u, -1.0], [u, 1.0]][i], [[1.0 - v, -1.0], [v, 1.0]][j]);
            (self.corner(sheet, row + i, column + j), [a * b, by_u * b, a * by_v])
        })
    }

    /// The first vortex's circulation over `U c α`, for a flat section of chord `c` at the angle `α`.
    pub fn leading_weight(&self) -> f64 {
        4.0 * PI / (2.0 * self.cells[0] as f64 + 1.0) * (1.0 - self.station(0, 0.0))
    }
}
