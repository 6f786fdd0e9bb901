//! The cloths that are lifting surfaces, and how a vortex lattice lies on their meshes.
//!
//! The lattice is the least-squares fit of its bilinear cells to the cloth, `X = M⁻¹B x`, and the cloth bears `Bᵀ M⁻¹ F` of its forces, as in a mortar
//! method. Both do the same work in any motion, so force and moment are kept to rounding. The cloth gets a continuous traction, however fine its
//! mesh, and the lattice does not see what is smaller than its cells.

use std::collections::BTreeMap;
use std::ops::Range;

use nalgebra::DMatrix;

use super::piece::Piece;
use crate::element::{Flow, Grid, Layout, Node, Stream};
use crate::geometry::mesh::{Planform, PlanformError, Surface};
use crate::numerics::math::{Vec3, add_scaled};
use crate::numerics::threads;

/// Gauss's two points in a unit interval, which make `M` exact.
const GAUSS: [f64; 2] = [0.211_324_865_405_187_1, 0.788_675_134_594_812_9];
/// A cell is integrated in parts about as wide as its narrowest facet, but in no more than this many each way.
const MAX_PARTS: f64 = 24.0;

/// One cloth as it starts, and the vertices of its trailing edges if those are stated.
#[derive(Clone)]
pub struct Lifter {
    pub cloth: usize,
    pub start: Surface,
    pub trailing: Option<Vec<usize>>,
}

#[derive(Clone)]
pub struct Lifting {
    pub stream: Stream,
    pub grid: Grid,
    /// For each sheet.
    pub cloths: Vec<usize>,
    lifters: Vec<Lifter>,
    /// The rows of `B`.
    rows: Vec<Vec<(Node, f64)>>,
    /// `M⁻¹` is the product of one along the chord and one along the span.
    inverses: [DMatrix<f64>; 2],
}

impl Lifting {
    /// Fails with the cloth that is at fault.
    pub fn new(
        stream: Stream,
        cells: [usize; 2],
        lifters: Vec<Lifter>,
        pieces: &[Piece],
    ) -> Result<Self, (usize, PlanformError)> {
        let (one, mut rows, mut cloths) = (Grid::new(cells, 1), Vec::new(), Vec::new());
        for Lifter { cloth, start, trailing } in &lifters {
            let planforms = Planform::all(start, |at| stream.wind.steady(at), trailing.as_deref());
            for planform in planforms.map_err(|error| (*cloth, error))? {
                rows.extend(rows_of(&one, &planform, &pieces[*cloth]));
                cloths.push(*cloth);
            }
        }
        let inverse = |axis: usize| {
            let mut mass = DMatrix::zeros(cells[axis] + 1, cells[axis] + 1);
            for cell in 0..cells[axis] {
                let width = one.station(axis, cell as f64 + 1.0) - one.station(axis, cell as f64);
                let mut block = mass.fixed_view_mut::<2, 2>(cell, cell);
                block += nalgebra::Matrix2::new(2.0, 1.0, 1.0, 2.0) * (width / 6.0);
            }
            mass.try_inverse().expect("every cell has a width")
        };
        Ok(Self {
            stream,
            grid: Grid::new(cells, cloths.len()),
            cloths,
            lifters,
            rows,
            inverses: [0, 1].map(inverse),
        })
    }

    /// These surfaces with other `cells`.
    pub fn with_cells(&self, cells: [usize; 2], pieces: &[Piece]) -> Option<Self> {
        Self::new(self.stream.clone(), cells, self.lifters.clone(), pieces).ok()
    }

    /// These surfaces, laid anew on pieces whose cut has changed from the `old` one.
    pub fn recut(&self, old: &[Piece], new: &[Piece]) -> Option<Self> {
        let mut lifters = self.lifters.clone();
        for Lifter { cloth, start, .. } in &mut lifters {
            let moves = old[*cloth].surface.positions.iter().zip(&new[*cloth].surface.positions);
            start.positions.iter_mut().zip(moves).for_each(|(at, (from, to))| *at += to - from);
        }
        Self::new(self.stream.clone(), self.grid.cells, lifters, new).ok()
    }

    /// From values at the unknowns to values at the lattice's corners.
    pub fn gather(&self, layout: &Layout, values: &[f64]) -> Vec<Vec3> {
        let sum = |row: &Vec<(Node, f64)>| {
            row.iter().map(|&(node, weight)| layout.point(values, node) * weight).sum()
        };
        self.over_mass(self.rows.iter().map(sum).collect())
    }

    /// Adds `factor` times the corners' `forces` to the unknowns' `sums`.
    pub fn scatter(&self, layout: &Layout, forces: Vec<Vec3>, factor: f64, sums: &mut [f64]) {
        for (row, traction) in self.rows.iter().zip(self.over_mass(forces)) {
            for &(node, weight) in row {
                add_scaled(&mut sums[layout.unknowns(node)], factor * weight, traction.as_slice());
            }
        }
    }

    /// The mean of the corners' `values` round each of the `nodes`. Unlike the fit, it does not ripple behind the luff's singular load.
    pub fn means(&self, values: &[Vec3], nodes: Range<Node>) -> Vec<Vec3> {
        let mut sums = vec![(Vec3::zeros(), f64::MIN_POSITIVE); nodes.len()];
        for (row, value) in self.rows.iter().zip(values) {
            for &(node, weight) in row.iter().filter(|entry| nodes.contains(&entry.0)) {
                let (sum, total) = &mut sums[node - nodes.start];
                (*sum, *total) = (*sum + value * weight.abs(), *total + weight.abs());
            }
        }
        sums.into_iter().map(|(sum, total)| sum / total).collect()
    }

    /// Round the cloths at `x`, with their `velocities` and the gusts of a `time`.
    pub fn flow(&self, layout: &Layout, x: &[f64], velocities: &[f64], time: Option<f64>) -> Flow {
        Flow::new(&self.grid, &self.stream, self.gather(layout, x), &self.gather(layout, velocities), time)
    }

    fn over_mass(&self, mut values: Vec<Vec3>) -> Vec<Vec3> {
        let [chord, span] = &self.inverses;
        for sheet in values.chunks_mut(self.grid.corners_per_sheet()) {
            for axis in 0..3 {
                let solved =
                    span * DMatrix::from_iterator(
                        span.nrows(),
                        chord.nrows(),
                        sheet.iter().map(|point| point[axis]),
                    ) * chord;
                sheet.iter_mut().zip(&solved).for_each(|(point, &value)| point[axis] = value);
            }
        }
        values
    }
}

/// `B` for one sheet: the integral of each corner's shape function times each node's.
fn rows_of(grid: &Grid, planform: &Planform<'_>, piece: &Piece) -> Vec<Vec<(Node, f64)>> {
    let cells = Vec::from_iter(
        (0..grid.cells[0]).flat_map(|row| (0..grid.cells[1]).map(move |column| [row, column])),
    );
    let mut rows = vec![BTreeMap::new(); grid.corners_per_sheet()];
    for (&[row, column], sums) in
        cells.iter().zip(threads::map_many(&cells, 8, |&cell| integrals(grid, cell, planform, piece)))
    {
        for (node, weights) in sums {
            for (corner, weight) in weights.into_iter().enumerate() {
                *rows[grid.corner(0, row + corner / 2, column + corner % 2)].entry(node).or_insert(0.0) +=
                    weight;
            }
        }
    }
    rows.into_iter().map(Vec::from_iter).collect()
}

/// The integrals over one cell, for its four corners.
fn integrals(
    grid: &Grid,
    cell: [usize; 2],
    planform: &Planform<'_>,
    piece: &Piece,
) -> BTreeMap<Node, [f64; 4]> {
    let [[front, back], [low, high]] =
        [0, 1].map(|axis| [0.0, 1.0].map(|step| grid.station(axis, cell[axis] as f64 + step)));
    let point = |u: f64, v: f64| planform.point([front + u * (back - front), low + v * (high - low)]);
    let mut near = None;
    let mut locate = |u: f64, v: f64| {
        let found = planform.locate(point(u, v), near);
        near = Some(found.0);
        found
    };
    let probes = [0.1, 0.5, 0.9].into_iter().flat_map(|u| [0.1, 0.5, 0.9].map(|v| (u, v)));
    let breadth = |facet: usize| {
        let [a, b, c] = piece.surface.corners(facet);
        1.5 * piece.frames[facet].area / (b - a).norm().max((c - b).norm()).max((a - c).norm())
    };
    let size = probes.map(|(u, v)| breadth(locate(u, v).0)).fold(f64::INFINITY, f64::min);
    let [along, across] =
        [point(1.0, 0.5) - point(0.0, 0.5), point(0.5, 1.0) - point(0.5, 0.0)].map(|side| {
            let parts = (side.norm() / size).ceil().clamp(1.0, MAX_PARTS);
            Vec::from_iter((0..parts as usize).flat_map(|part| GAUSS.map(|at| (part as f64 + at) / parts)))
        });
    let (share, mut sums) =
        ((back - front) * (high - low) / (along.len() * across.len()) as f64, BTreeMap::new());
    for (u, v) in along.iter().flat_map(|&u| across.iter().map(move |&v| (u, v))) {
        let ((facet, weights), hats) =
            (locate(u, v), [(1.0 - u) * (1.0 - v), (1.0 - u) * v, u * (1.0 - v), u * v]);
        for (node, weight) in piece.shapes_on(facet, weights) {
            add_scaled(sums.entry(node).or_insert([0.0; 4]), share * weight, &hats);
        }
    }
    sums
}
