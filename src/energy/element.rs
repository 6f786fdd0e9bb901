//! What an element is given, and what it gives back.

use nalgebra::Matrix3;

use super::{History, Layout, Node};
use crate::math::{Vec3, add_scaled, vectorized};
use crate::newton::Lag;

/// Values of the unknowns, and the moment at which loads act on them.
#[derive(Clone, Copy)]
pub struct Configuration<'a> {
    pub layout: &'a Layout,
    pub x: &'a [f64],
    pub lag: Option<Lag<'a>>,
    pub time: f64,
    /// The share of every load that is applied.
    pub load_factor: f64,
    /// Whether the rest angles include the imperfection.
    pub imperfect: bool,
    /// The permanent set of each plate that has friction. With none, there is no friction.
    pub sets: &'a [Vec3],
    /// With none, dampers are idle.
    pub history: Option<History<'a>>,
    /// Whether the limit on extension acts.
    pub limited: bool,
}

impl Configuration<'_> {
    #[inline]
    pub fn point(&self, node: Node) -> Vec3 {
        self.layout.point(self.x, node)
    }

    /// From one point to another in `values`, which may be unknowns or a step.
    #[inline(always)]
    pub fn between(&self, values: &[f64], from: Node, to: Node) -> Vec3 {
        self.layout.point(values, to) - self.layout.point(values, from)
    }
}

/// One stencil's energy and its exact derivatives.
pub trait Element: Send + Sync {
    /// Points first, then scalars. A node may appear more than once.
    fn nodes(&self) -> &[Node];

    fn energy(&self, at: &Configuration<'_>) -> f64;

    /// Adds the gradient and the Hessian. It may leave `local` unopened if both are zero.
    fn derive(&self, at: &Configuration<'_>, local: &mut Local);

    /// For an element that is stiff in a strain `e`: adds `∇eᵀ k (e(x + step) − e − ∇e·step)`.
    fn overshoot(&self, _at: &Configuration<'_>, _step: &[f64], _local: &mut Local) {}

    /// The share of `step` at which the energy becomes infinite.
    fn safe_fraction(&self, _at: &Configuration<'_>, _step: &[f64]) -> f64 {
        f64::INFINITY
    }
}

/// An element's dense gradient and Hessian, with its nodes' unknowns in order.
#[derive(Default)]
pub struct Local {
    pub gradient: Vec<f64>,
    /// Square and by columns; empty when only the gradient is wanted.
    pub hessian: Vec<f64>,
    /// Room for the gradients of an element's strains.
    pub scratch: Vec<f64>,
    pub is_gradient_only: bool,
}

impl Local {
    /// Starts a zero gradient of `size` unknowns, and no Hessian.
    #[inline]
    pub fn open_gradient(&mut self, size: usize) {
        self.gradient.clear();
        self.gradient.resize(size, 0.0);
        self.hessian.clear();
    }

    /// Starts a zero gradient and Hessian of `size` unknowns.
    #[inline]
    pub fn open(&mut self, size: usize) {
        self.open_gradient(size);
        if !self.is_gradient_only {
            self.hessian.resize(size * size, 0.0);
        }
    }

    pub fn scale(&mut self, factor: f64) {
        self.gradient.iter_mut().chain(&mut self.hessian).for_each(|entry| *entry *= factor);
    }

    #[inline(always)]
    pub fn add_force(&mut self, point: usize, gradient: Vec3) {
        add_three(&mut self.gradient[3 * point..], gradient.into());
    }

    /// Adds `gradient` at the point `to`, and its opposite at `from`.
    #[inline(always)]
    pub fn add_pull(&mut self, from: usize, to: usize, gradient: Vec3) {
        self.add_force(from, -gradient);
        self.add_force(to, gradient);
    }

    /// Adds a block, by columns, at two points. Unless it is a stencil's own `diagonal` one, its transpose goes across the diagonal.
    #[inline(always)]
    pub fn add_block(&mut self, [row, column]: [usize; 2], is_diagonal: bool, block: [[f64; 3]; 3]) {
        let size = self.gradient.len();
        for (axis, &values) in block.iter().enumerate() {
            add_three(&mut self.hessian[(3 * column + axis) * size + 3 * row..], values);
            if !is_diagonal {
                add_three(
                    &mut self.hessian[(3 * row + axis) * size + 3 * column..],
                    [block[0][axis], block[1][axis], block[2][axis]],
                );
            }
        }
    }

    /// Adds the Hessian of an energy that depends on the vector between two points.
    #[inline(always)]
    pub fn add_link(&mut self, from: usize, to: usize, block: &Matrix3<f64>) {
        if !self.is_gradient_only {
            self.add_block([from; 2], true, (*block).into());
            self.add_block([to; 2], true, (*block).into());
            self.add_block([from, to], false, (-block).into());
        }
    }

    /// The same, for a block that is `tension` times the identity.
    #[inline(always)]
    pub fn add_tension(&mut self, from: usize, to: usize, tension: f64) {
        let size = self.gradient.len();
        for (row, column, value) in
            [(from, from, tension), (to, to, tension), (from, to, -tension), (to, from, -tension)]
        {
            (0..3).for_each(|axis| self.hessian[(3 * column + axis) * size + 3 * row + axis] += value);
        }
    }

    /// Zeroes `scratch` as the gradients of `N` strains, one after another.
    #[inline]
    pub fn open_strains<const N: usize>(&mut self) {
        self.scratch.clear();
        self.scratch.resize(N * self.gradient.len(), 0.0);
    }

    /// Adds to the gradient of one strain at one point.
    #[inline(always)]
    pub fn add_strain_gradient(&mut self, strain: usize, point: usize, gradient: Vec3) {
        let start = strain * self.gradient.len() + 3 * point;
        add_three(&mut self.scratch[start..], gradient.into());
    }

    /// Sets the gradient of one strain at a scalar, given its place in the gradient.
    #[inline]
    pub fn set_strain_gradient(&mut self, strain: usize, place: usize, gradient: f64) {
        self.scratch[strain * self.gradient.len() + place] = gradient;
    }

    /// Adds `factor` times the outer square of one strain's gradient to the Hessian.
    pub fn add_strain_square(&mut self, strain: usize, factor: f64) {
        let size = self.gradient.len();
        let strain = &self.scratch[strain * size..][..size];
        for (column, weight) in self.hessian.chunks_exact_mut(size).zip(strain) {
            add_scaled(column, factor * weight, strain);
        }
    }

    /// With `J` the strains' gradients, adds `Jᵀ stress` to the gradient and `Jᵀ stiffness J` to the Hessian.
    #[inline(always)]
    pub fn add_material<const N: usize>(&mut self, stress: [f64; N], stiffness: [[f64; N]; N]) {
        let size = self.gradient.len();
        let strains: [&[f64]; N] = std::array::from_fn(|strain| &self.scratch[strain * size..][..size]);
        (0..N).for_each(|strain| add_scaled(&mut self.gradient, stress[strain], strains[strain]));
        vectorized(
            #[inline(always)]
            || {
                for (index, column) in self.hessian.chunks_exact_mut(size).enumerate() {
                    let mut weights = [0.0; N];
                    for (strain, stiffness) in strains.iter().zip(&stiffness) {
                        add_scaled(&mut weights, strain[index], stiffness);
                    }
                    // Four rows at a time, which the compiler would not choose for so short a column.
                    let (fours, rest) = column.as_chunks_mut::<4>();
                    for (four, values) in fours.iter_mut().enumerate() {
                        let mut sum = *values;
                        for strain in 0..N {
                            add_scaled(&mut sum, weights[strain], &strains[strain][4 * four..][..4]);
                        }
                        *values = sum;
                    }
                    for (value, row) in rest.iter_mut().zip(size / 4 * 4..) {
                        for strain in 0..N {
                            *value += weights[strain] * strains[strain][row];
                        }
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn add_three(sums: &mut [f64], [x, y, z]: [f64; 3]) {
    let sums = &mut sums[..3];
    (sums[0], sums[1], sums[2]) = (sums[0] + x, sums[1] + y, sums[2] + z);
}
