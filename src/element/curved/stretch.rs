//! Regge's interpolant of Green's strain, in yarn axes, and the derivatives of any energy of it.
//!
//! It keeps only as many conditions as the nodes can meet while the triangle bends, so a stiff sheet does not lock. It is a fixed linear
//! map of the squared distances between the nodes, so along `x + t step` it is exactly `strain + t rate + t² excess`.

use super::reference::REFERENCE;
use super::rest::{RestShape, ToYarns, at_points};
use super::stabilization::{Stabilization, Stabilizations};
use super::tensors::{Tangents, Tensors};
use crate::element::local::Local;
use crate::geometry::mesh::cubic::Net;
use crate::numerics::lanes::{LANES, Lanes, Line, Triple};
use crate::numerics::math::Vec3;

impl RestShape {
    /// With the nodes at `net`.
    pub fn strains(&self, net: &Net<3>) -> [Vec3; 6] {
        let [now, rest] = [self.half_metric(net), self.unstrained()];
        std::array::from_fn(|point| now[point] - rest[point])
    }

    fn unstrained(&self) -> [Vec3; 6] {
        self.half_metric(&self.net).map(|metric| metric - self.prestrain)
    }

    fn half_metric(&self, net: &Net<3>) -> [Vec3; 6] {
        let mut sums = [Vec3::zeros(); 6];
        for (i, j) in (0..10).flat_map(|i| (0..i).map(move |j| (i, j))) {
            let half = (net[i] - net[j]).norm_squared() / 2.0;
            sums.iter_mut()
                .zip(REFERENCE.regge[i][j])
                .for_each(|(sum, weights)| *sum += Vec3::from(weights) * half);
        }
        std::array::from_fn(|point| self.to_yarns[point] * sums[point])
    }
}

/// Eight triangles' strain operators.
pub struct Stretches {
    to_yarns: ToYarns,
    rest: [[Line; 3]; 6],
    pub stabilizations: Stabilizations,
}

impl Stretches {
    pub fn new(shapes: [&RestShape; LANES], stabilizations: [Stabilization; LANES]) -> Self {
        Self {
            to_yarns: ToYarns::new(shapes),
            rest: at_points(shapes.map(RestShape::unstrained)),
            stabilizations: Stabilizations::new(stabilizations),
        }
    }

    /// The interpolant of `factor sym(∇aᵀ ∇b)`.
    #[inline(never)]
    fn product<V: Lanes>(&self, factor: V, a: &[Line], b: &[Line]) -> Tensors<V> {
        factor.enter(
            #[inline(always)]
            || {
                let (zero, regge) = (factor.splat(0.0), &REFERENCE.regge);
                let mut sums = [Triple([zero; 3]); 6];
                for (i, row) in regge.iter().enumerate() {
                    for (j, weights) in row[..i].iter().enumerate() {
                        let product = Triple::between(zero, a, i, j).dot(Triple::between(zero, b, i, j));
                        for (sum, weights) in sums.iter_mut().zip(weights) {
                            *sum = sum.plus_scaled(Triple::splat(zero, weights), product);
                        }
                    }
                }
                for (point, sum) in sums.iter_mut().enumerate() {
                    *sum = self.to_yarns.strain(point, *sum * factor);
                }
                sums
            },
        )
    }

    #[inline(always)]
    pub fn strain<V: Lanes>(&self, zero: V, x: &[Line]) -> Tensors<V> {
        let mut strains = self.product(zero.splat(0.5), x, x);
        for (strain, rest) in strains.iter_mut().zip(&self.rest) {
            *strain = *strain - Triple::load(zero, rest);
        }
        self.stabilizations.strains(strains)
    }

    #[inline(always)]
    pub fn rate<V: Lanes>(&self, zero: V, x: &[Line], step: &[Line]) -> Tensors<V> {
        self.stabilizations.strains(self.product(zero.splat(1.0), x, step))
    }

    #[inline(always)]
    pub fn excess<V: Lanes>(&self, zero: V, step: &[Line]) -> Tensors<V> {
        self.stabilizations.strains(self.product(zero.splat(0.5), step, step))
    }

    /// Adds `stresses · ∇²e` to the Hessian or, given the positions, `∇eᵀ stresses` to the gradient.
    #[inline(never)]
    fn add_tensions<V: Lanes>(&self, mut stresses: Tensors<V>, x: Option<&[Line]>, local: &mut Local<'_>) {
        let zero = stresses[0].0[0].splat(0.0);
        zero.enter(
            #[inline(always)]
            || {
                stresses = self.stabilizations.stresses(stresses);
                for (point, stress) in stresses.iter_mut().enumerate() {
                    *stress = self.to_yarns.stress(point, *stress);
                }
                for (i, row) in REFERENCE.regge.iter().enumerate() {
                    for (j, weights) in row[..i].iter().enumerate() {
                        let mut tension = zero;
                        for (stress, weights) in stresses.iter().zip(weights) {
                            tension += stress.dot(Triple::splat(zero, weights));
                        }
                        match x {
                            Some(x) => local.add_pull(i, j, Triple::between(zero, x, i, j) * tension),
                            None => local.add_tension(i, j, tension),
                        }
                    }
                }
            },
        )
    }

    /// Fills `local` with the gradient `∇eᵀ stresses`.
    #[inline(always)]
    pub fn pull<V: Lanes>(&self, x: &[Line], stresses: Tensors<V>, local: &mut Local<'_>) {
        self.add_tensions(stresses, Some(x), local);
    }

    /// Fills `local` with the derivatives of an energy `W(e)`, given `stresses = W′` and `tangents = W″`.
    /// The Hessian is `∇eᵀ W″ ∇e + geometric · ∇²e`, exact if `geometric = W′`.
    #[inline(never)]
    pub fn derive<V: Lanes>(
        &self,
        x: &[Line],
        [stresses, geometric]: [Tensors<V>; 2],
        tangents: &Tangents<V>,
        local: &mut Local<'_>,
    ) {
        let zero = stresses[0].0[0].splat(0.0);
        zero.enter(
            #[inline(always)]
            || {
                if local.hessian.is_empty() {
                    return self.pull(x, stresses, local);
                }
                for (i, row) in REFERENCE.regge.iter().enumerate() {
                    let mut gradients = [stresses; 3];
                    for point in 0..6 {
                        let mut by_axis = [Triple([zero; 3]); 3];
                        for (j, weights) in row.iter().enumerate() {
                            let (span, weights) =
                                (Triple::between(zero, x, j, i), Triple::splat(zero, &weights[point]));
                            for (sum, span) in by_axis.iter_mut().zip(span.0) {
                                *sum = sum.plus_scaled(weights, span);
                            }
                        }
                        for (gradients, gradient) in gradients.iter_mut().zip(by_axis) {
                            gradients[point] = self.to_yarns.strain(point, gradient);
                        }
                    }
                    for (axis, gradients) in gradients.into_iter().enumerate() {
                        for (point, gradient) in
                            self.stabilizations.strains(gradients).into_iter().enumerate()
                        {
                            set_gradient::<V, 18>(local, 3 * i + axis, point, gradient);
                        }
                    }
                }
                let (stress, stiffness) = by_strain::<V, 18>(&stresses, tangents);
                local.set_material(stress, stiffness);
                self.add_tensions(geometric, None, local);
            },
        )
    }
}

/// Sets the derivative of one material point's strains by one unknown, in an element with `N` strains.
#[inline(always)]
pub fn set_gradient<V: Lanes, const N: usize>(
    local: &mut Local<'_>,
    unknown: usize,
    point: usize,
    gradient: Triple<V>,
) {
    local.strains::<N>()[unknown].as_chunks_mut().0[point] = gradient.lines();
}

/// As [`Local::set_material`] takes them. Strains past the material points' have zeros.
#[inline(always)]
pub fn by_strain<V: Lanes, const N: usize>(
    stresses: &Tensors<V>,
    tangents: &Tangents<V>,
) -> ([V; N], [[V; 3]; N]) {
    let zero = stresses[0].0[0].splat(0.0);
    let (mut stress, mut stiffness) = ([zero; N], [[zero; 3]; N]);
    for index in 0..18 {
        (stress[index], stiffness[index]) =
            (stresses[index / 3].0[index % 3], tangents[index / 3][index % 3].0);
    }
    (stress, stiffness)
}
