//! The air that a sheet carries with it, in potential flow.
//!
//! A sheet that moves along its normal `n` at `w` has a jump `μ` in the air's potential across it, which vanishes at its rim. With the vorticity
//! `γ = n × ∇μ`, the air's kinetic energy is the greatest value of
//!
//! ```text
//! ρ ∫ μ w dA − ρ/8π ∬ γ(x)·γ(y) / |x − y| dA dA
//! ```
//!
//! On a few smooth functions `φ` that is `ρ (μᵀ Bᵀ v − μᵀ A μ/2)`, so the added mass is `ρ B A⁻¹ Bᵀ`. `B` turns with the cloth, and `A` is that of
//! its start.

use std::f64::consts::PI;

use nalgebra::{DMatrix, SVector, Vector6};

use super::piece::Piece;
use crate::geometry::mesh::Surface;
use crate::numerics::math::Vec3;

/// So many functions follow about four half waves each way.
const FUNCTIONS: usize = 64;
/// Each function reaches this many times as far as any vertex is from the nearest one's centre.
const OVERLAP: f64 = 2.0;
/// The vorticity is gathered into at most so many cells, which costs 1 % of the mass.
const CELLS: usize = 800;
/// On a lattice of cells of area `a`, a sum of `1/r` equals its integral if each cell is `√a` over this from itself.
const SELF: f64 = 3.9;
/// `μ` rises as the root of the distance from the rim. Linear triangles miss that as if the sheet ended this share of their height sooner.
const RIM: f64 = 0.215;
/// A combination of the functions whose square is below this share of the largest is no new one.
const DEPENDENT: f64 = 1e-8;

pub struct AddedMass {
    pub cloth: usize,
    /// For each function, the vertices that it reaches, each with `∫ φ dA` over its share of the cloth.
    pub functions: Vec<Vec<(usize, f64)>>,
    /// `ρ A⁻¹`.
    pub inverse: DMatrix<f64>,
}

impl AddedMass {
    /// There is none if every vertex of the `start` is on its rim.
    pub fn new(piece: &Piece, start: &Surface, density: f64) -> Option<Self> {
        let (area, areas) = (
            (0..start.triangles.len()).map(|triangle| start.area(triangle)).sum::<f64>(),
            piece.vertex_areas(),
        );
        let values = functions(start, area.sqrt());
        let mut gram = DMatrix::<f64>::zeros(FUNCTIONS, FUNCTIONS);
        let mut functions = vec![Vec::new(); FUNCTIONS];
        for (vertex, values) in values.iter().enumerate() {
            for &(row, value) in values {
                functions[row].push((vertex, areas[vertex] * value));
                values
                    .iter()
                    .for_each(|&(column, other)| gram[(row, column)] += areas[vertex] * value * other);
            }
        }
        let gram = gram.symmetric_eigen();
        let largest = Some(gram.eigenvalues.max()).filter(|&largest| largest > 0.0)?;
        let scales = gram
            .eigenvalues
            .map(|square| if square > DEPENDENT * largest { square.sqrt().recip() } else { 0.0 });
        let orthonormal = gram.eigenvectors * DMatrix::from_diagonal(&scales);
        let modes = (orthonormal.transpose() * induction(start, &values) * &orthonormal).symmetric_eigen();
        // Each mode carries a layer of air. That of an open sheet is half its size thick at most, and that of a closed one's volume would have no bound.
        let layers = modes.eigenvalues.map(|value| value.max(area.sqrt().recip()).recip());
        let shapes = orthonormal * modes.eigenvectors;
        let rim = start.edges.iter().filter(|edge| edge.second.is_none());
        let missed = 2.0 * RIM * rim.map(|edge| start.area(edge.first.triangle)).sum::<f64>() / area;
        // The mass goes as the area to the power 3/2.
        let density = density * (1.0 - missed.min(0.5)).powf(-1.5);
        let inverse = &shapes * DMatrix::from_diagonal(&(layers * density)) * shapes.transpose();
        Some(Self { cloth: piece.index, functions, inverse })
    }
}

/// For each vertex, the functions that reach it and their values. They sum to `(∮ ds/r²)^−½` round the rim, which is a disc's own `μ`.
fn functions(start: &Surface, size: f64) -> Vec<Vec<(usize, f64)>> {
    // Layers that lie on each other, face to face, count as half the size apart.
    let apart = |(at, normal): (&Vec3, Vec3)| {
        Vector6::from_iterator(at.iter().chain(&(normal * size / 4.0)).copied())
    };
    let points = Vec::from_iter(start.positions.iter().zip(start.normals()).map(apart));
    let (centres, nearest) = spread(&points, FUNCTIONS);
    let farthest =
        nearest.iter().map(|nearest| nearest.1).fold(size / (2.0 * (FUNCTIONS as f64).sqrt()), f64::max);
    let rim = Vec::from_iter(
        start
            .edges
            .iter()
            .filter(|edge| edge.second.is_none())
            .map(|edge| edge.ends.map(|end| start.positions[end])),
    );
    let at_vertex = |(point, at): (&Vector6<f64>, &Vec3)| {
        let closeness: f64 =
            rim.iter().map(|[a, b]| (b - a).norm() / ((a - at).norm() * (b - at).norm())).sum();
        let height = if rim.is_empty() { 1.0 } else { closeness.sqrt().recip() };
        let bump = |&centre: &usize| {
            (1.0 - (points[centre] - point).norm_squared() / (OVERLAP * farthest).powi(2)).max(0.0).powi(2)
        };
        let total: f64 = centres.iter().map(bump).sum();
        centres
            .iter()
            .map(|centre| height * bump(centre) / total)
            .enumerate()
            .filter(|value| value.1 > 0.0)
            .collect()
    };
    points.iter().zip(&start.positions).map(at_vertex).collect()
}

/// `A`, from the functions' `values` at each vertex.
fn induction(start: &Surface, values: &[Vec<(usize, f64)>]) -> DMatrix<f64> {
    let centroids = Vec::from_iter(
        (0..start.triangles.len()).map(|triangle| start.corners(triangle).iter().sum::<Vec3>() / 3.0),
    );
    let (centres, nearest) = spread(&centroids, CELLS);
    let (mut cells, mut vorticity) = (
        vec![(0.0, Vec3::zeros()); centres.len()],
        [(); 3].map(|()| DMatrix::zeros(centres.len(), FUNCTIONS)),
    );
    for (triangle, &(cell, _)) in nearest.iter().enumerate() {
        let (area, corners) = (start.area(triangle), start.corners(triangle));
        cells[cell] = (cells[cell].0 + area, cells[cell].1 + centroids[triangle] * area);
        // `∫ n × ∇μ dA` is each corner's `μ` times half of the side that faces it.
        for (corner, &vertex) in start.triangles[triangle].iter().enumerate() {
            let half = (corners[(corner + 1) % 3] - corners[(corner + 2) % 3]) / 2.0;
            for &(function, value) in &values[vertex] {
                (0..3).for_each(|axis| vorticity[axis][(cell, function)] += value * half[axis]);
            }
        }
    }
    let kernel = DMatrix::from_fn(cells.len(), cells.len(), |row, column| {
        let [(first, a), (second, b)] = [cells[row], cells[column]];
        (4.0 * PI * (a / first - b / second).norm().max(((first + second) / 2.0).sqrt() / SELF)).recip()
    });
    vorticity.iter().map(|part| part.transpose() * (&kernel * part)).sum()
}

/// At most `count` of the `points`, each the farthest from those before it. Also each point's nearest among them, and its distance.
fn spread<const D: usize>(points: &[SVector<f64, D>], count: usize) -> (Vec<usize>, Vec<(usize, f64)>) {
    let (mut chosen, mut nearest) = (Vec::new(), vec![(0, f64::INFINITY); points.len()]);
    while chosen.len() < count {
        let left = (0..points.len()).filter(|&point| nearest[point].1 > 0.0);
        let Some(next) = left.max_by(|&a, &b| nearest[a].1.total_cmp(&nearest[b].1)) else { break };
        for (nearest, point) in nearest.iter_mut().zip(points) {
            let distance = (point - points[next]).norm();
            *nearest = if distance < nearest.1 { (chosen.len(), distance) } else { *nearest };
        }
        chosen.push(next);
    }
    (chosen, nearest)
}
