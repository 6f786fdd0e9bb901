//! The dense gradient and Hessian of a pack of elements.

use std::cmp::Ordering;

use crate::numerics::lanes::{Lanes, Line, Triple};

pub struct Local<'a> {
    pub points: usize,
    /// Zero at first.
    pub gradient: &'a mut [Line],
    /// The lower triangle: the blocks between points, row by row, and then each scalar's row.
    /// It holds anything at first, and is empty when only the gradient is wanted.
    pub hessian: &'a mut [Line],
    /// Room for the gradients of its strains, unknown by unknown.
    pub strains: &'a mut [Line],
}

/// The lines of a Hessian.
#[inline(always)]
pub fn hessian_size(points: usize, scalars: usize) -> usize {
    9 * points * (points + 1) / 2 + 3 * points * scalars + scalars * (scalars + 1) / 2
}

impl Local<'_> {
    #[inline(always)]
    pub fn scale<V: Lanes>(&mut self, factor: V) {
        for lines in [&mut *self.gradient, &mut *self.hessian] {
            for line in lines {
                *line = (factor.load(line) * factor).line();
            }
        }
    }

    #[inline(always)]
    pub fn add_force<V: Lanes>(&mut self, point: usize, gradient: Triple<V>) {
        gradient.add_to(&mut self.gradient.as_chunks_mut().0[point]);
    }

    /// Adds `gradient` at the point `to`, and its opposite at `from`.
    #[inline(always)]
    pub fn add_pull<V: Lanes>(&mut self, from: usize, to: usize, gradient: Triple<V>) {
        self.add_force(from, -gradient);
        self.add_force(to, gradient);
    }

    /// By rows. Needs `row ≥ column`.
    #[inline(always)]
    pub fn block(&mut self, row: usize, column: usize) -> &mut [Line; 9] {
        &mut self.hessian.as_chunks_mut().0[row * (row + 1) / 2 + column]
    }

    /// Adds `u nᵀ + n vᵀ` at two points. Unless they are one `corner` of a stencil, the transpose goes across the diagonal.
    #[inline(always)]
    pub fn add_products<V: Lanes>(
        &mut self,
        [row, column]: [usize; 2],
        corner: bool,
        [u, n, v]: [Triple<V>; 3],
    ) {
        let (block, u, v) = match row.cmp(&column) {
            Ordering::Less => (self.block(column, row), v, u),
            Ordering::Equal if !corner => (self.block(row, row), u + v, u + v),
            _ => (self.block(row, column), u, v),
        };
        for i in 0..3 {
            for j in 0..3 {
                let known = n.0[0].load(&block[3 * i + j]);
                block[3 * i + j] = known.plus_product(u.0[i], n.0[j]).plus_product(n.0[i], v.0[j]).line();
            }
        }
    }

    /// Adds the Hessian of `½ tension |to − from|²`, for two different points.
    #[inline(always)]
    pub fn add_tension<V: Lanes>(&mut self, from: usize, to: usize, tension: V) {
        for (row, column, value) in
            [(from, from, tension), (to, to, tension), (from.max(to), from.min(to), -tension)]
        {
            let block = self.block(row, column);
            for axis in 0..3 {
                value.add_to(&mut block[4 * axis]);
            }
        }
    }

    /// The gradients of `N` strains.
    #[inline(always)]
    pub fn strains<const N: usize>(&mut self) -> &mut [[Line; N]] {
        &mut self.strains.as_chunks_mut().0[..self.gradient.len()]
    }

    #[inline(always)]
    pub fn clear_strains<V: Lanes, const N: usize>(&mut self, zero: V) {
        for unknown in self.strains::<N>() {
            *unknown = [zero.line(); N];
        }
    }

    /// Adds to the gradient of one strain of `N`, at one point.
    #[inline(always)]
    pub fn add_strain_gradient<V: Lanes, const N: usize>(
        &mut self,
        strain: usize,
        point: usize,
        gradient: Triple<V>,
    ) {
        let unknowns = &mut self.strains::<N>().as_chunks_mut::<3>().0[point];
        for (unknown, value) in unknowns.iter_mut().zip(gradient.0) {
            value.add_to(&mut unknown[strain]);
        }
    }

    /// Adds `factor` times the outer square of the gradient of one strain of three, among the points.
    #[inline(always)]
    pub fn add_strain_square<V: Lanes>(&mut self, strain: usize, factor: V) {
        for row in 0..3 * self.points {
            let weight = factor * factor.load(&self.strains::<3>()[row][strain]);
            for column in 0..row / 3 * 3 + 3 {
                let value = weight * factor.load(&self.strains::<3>()[column][strain]);
                value.add_to(&mut self.block(row / 3, column / 3)[row % 3 * 3 + column % 3]);
            }
        }
    }

    /// With `J` the strains' gradients, sets the gradient to `Jᵀ stress` and the Hessian to `Jᵀ stiffness J`.
    /// The stiffness has blocks of `B` strains along its diagonal, and each row lists its own block's entries.
    #[inline(never)]
    pub fn set_material<V: Lanes, const B: usize, const N: usize>(
        &mut self,
        stress: [V; N],
        stiffness: [[V; B]; N],
    ) {
        stress[0].enter(
            #[inline(always)]
            || {
                let strains = &self.strains.as_chunks::<N>().0[..self.gradient.len()];
                for (gradient, strains) in self.gradient.iter_mut().zip(strains) {
                    *gradient = weigh(stress, strains).line();
                }
                if self.hessian.is_empty() {
                    return;
                }
                let (blocks, mut rest) = self.hessian.split_at_mut(hessian_size(self.points, 0));
                let (points, mut blocks) =
                    (strains[..3 * self.points].as_chunks::<3>().0, blocks.as_chunks_mut::<9>().0.iter_mut());
                for (row, of_row) in points.iter().enumerate() {
                    let weights = [
                        times(&stiffness, &of_row[0]),
                        times(&stiffness, &of_row[1]),
                        times(&stiffness, &of_row[2]),
                    ];
                    for (other, block) in points[..=row].iter().zip(&mut blocks) {
                        let other = *other;
                        for i in 0..3 {
                            for j in 0..3 {
                                block[3 * i + j] = weigh(weights[i], &other[j]).line();
                            }
                        }
                    }
                }
                for row in 3 * self.points..strains.len() {
                    let (weights, lines);
                    (weights, (lines, rest)) = (times(&stiffness, &strains[row]), rest.split_at_mut(row + 1));
                    for (line, other) in lines.iter_mut().zip(strains) {
                        *line = weigh(weights, other).line();
                    }
                }
            },
        )
    }
}

#[inline(always)]
fn weigh<V: Lanes, const N: usize>(weights: [V; N], lines: &[Line; N]) -> V {
    let mut sum = weights[0] * weights[0].load(&lines[0]);
    for index in 1..N {
        sum = sum.plus_product(weights[index], sum.load(&lines[index]));
    }
    sum
}

#[inline(always)]
fn times<V: Lanes, const B: usize, const N: usize>(matrix: &[[V; B]; N], lines: &[Line; N]) -> [V; N] {
    let mut product = [matrix[0][0]; N];
    for (index, (value, &row)) in product.iter_mut().zip(matrix).enumerate() {
        *value = weigh(row, &lines.as_chunks().0[index / B]);
    }
    product
}
