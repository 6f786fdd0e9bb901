//! The curvature of a cubic triangle, with the kinks at its sides (Hellan, Herrmann and Johnson), and the derivatives of any energy of it.
//!
//! It is the quadratic field with `∫ κ:M = ∫ b:M + ∮ r M_νν` for every quadratic `M`. Here `b = n·∇²x`, `ν` is a side's normal at rest,
//! and `r = θ ± φ` as in the [flat plate](crate::element::plate). `θ` is the angle from the triangle's tangent plane to a wing
//! that both triangles of the edge share. Any such wing gives the same minimum over `φ`; one that moves with the cloth makes `φ`
//! indifferent to rigid motion. `θ` has no meaning where the side's tangent is along the wing, and a [barrier](super::collapse) prevents that.
//!
//! With `gᵢ` the gradient of a node's shape function `Nᵢ` in the deformed surface, `h = M:∇²x` and `cᵢ = M:∇²Nᵢ − gᵢ·h`,
//!
//! ```text
//! ∂(M:b)/∂xᵢ = cᵢ n,     ∂²(M:b)/∂xᵢ∂xⱼ = −cᵢ gⱼ nᵀ − cⱼ n gᵢᵀ − (n·h)(gᵢ·gⱼ) n nᵀ
//! ```

use std::array::from_fn;

use super::kinks::Kinks;
use super::reference::{ACROSS, REFERENCE};
use super::rest::{RestShape, ToYarns, at_points};
use super::stretch::{by_strain, set_gradient};
use super::tensors::{Tangents, Tensors};
use crate::element::dihedral::{Fold, Wings, angle, short_way};
use crate::element::interface::Stencil;
use crate::element::local::Local;
use crate::geometry::mesh::cubic;
use crate::geometry::mesh::cubic::{Net, combine};
use crate::numerics::lanes::{LANES, Lanes, Line, Triple, transposed};
use crate::numerics::math::Vec3;

/// Ten nodes and three neighbours' centres, and nine slopes.
const MAX_UNKNOWNS: usize = 48;
/// Three curvatures at each material point, and then the kinks.
pub const STRAINS: usize = 27;

/// What turns the normal at one side of a cubic triangle.
#[derive(Clone, Copy)]
pub struct CurvedSide {
    /// Among the element's points. The wing points away from the triangle, along the sum of the side's inner nodes and this
    /// tip with these `weights`, plus the `offset`.
    pub tip: usize,
    pub weights: Vec3,
    pub offset: Vec3,
    /// `θ` at rest, at each of Gauss's points.
    pub rest_angles: Vec3,
    /// The place of the first of three `φ` among the element's unknowns, and `∂r` by each. A clamp has none.
    pub slopes: Option<(usize, f64)>,
}

impl CurvedSide {
    /// The usual `weights`: from a triangle's centre to the middle of its side.
    pub const WING: Vec3 = Vec3::new(0.5, 0.5, -1.0);

    /// `θ` at the side that faces `corner`, with the element's `points` there.
    pub fn angles(&self, corner: usize, points: &[Vec3]) -> Vec3 {
        let ([_, from, to, _], net) = (cubic::side(corner), from_fn(|node| points[node]));
        let wing = cubic::within([from, to, self.tip].map(|point| points[point]), self.weights) + self.offset;
        Vec3::from(REFERENCE.on_sides[corner].map(|[along, inward]| {
            Fold::angle([Vec3::zeros(), combine(&net, &along), combine(&net, &inward), wing])
        }))
    }
}

impl RestShape {
    /// `b` in yarn axes, with the nodes at `net`.
    pub fn smooth_curvatures(&self, net: &Net<3>) -> [Vec3; 6] {
        from_fn(|point| {
            let [a, b] = REFERENCE.first[point].map(|weights| combine(net, &weights));
            let normal = a.cross(&b).normalize();
            self.to_yarns[point]
                * Vec3::from(REFERENCE.second[point].map(|weights| normal.dot(&combine(net, &weights))))
        })
    }

    /// What the sides add to the curvature, with the element's `points` there and each side's `slopes`.
    pub(super) fn kinks(&self, sides: &[CurvedSide; 3], points: &[Vec3], slopes: [Vec3; 3]) -> [Vec3; 6] {
        let mut sums = [Vec3::zeros(); 6];
        for (corner, side) in sides.iter().enumerate() {
            let turns = (side.angles(corner, points) - side.rest_angles + slopes[corner]).map(short_way);
            for (turn, lift) in
                turns.component_mul(&self.doubled_heights(corner)).iter().zip(REFERENCE.lift[corner])
            {
                sums.iter_mut()
                    .zip(lift)
                    .for_each(|(sum, lift)| *sum += Vec3::from(ACROSS[corner]) * (lift * turn));
            }
        }
        from_fn(|point| self.to_yarns[point] * sums[point])
    }

    /// At Gauss's points. A side's length over the area, times `ν ⊗ ν`, is this times `∇λ ⊗ ∇λ`.
    pub(super) fn doubled_heights(&self, corner: usize) -> Vec3 {
        Vec3::from(REFERENCE.on_sides[corner].map(|weights| {
            let [along, inward] = weights.map(|weights| combine(&self.net, &weights));
            2.0 * along.normalize().cross(&inward).norm()
        }))
    }
}

/// Eight of [`CurvedSide`].
struct Sides {
    /// The side's nodes, and the tip.
    points: [usize; 5],
    weights: [Line; 3],
    offset: [Line; 3],
    rest_angles: [Line; 3],
    doubled_heights: [Line; 3],
    slopes: Option<(usize, Line)>,
}

/// Eight triangles' curvature operators.
pub struct Bends {
    to_yarns: ToYarns,
    sides: [Sides; 3],
    /// `b` at rest, and what the imperfection adds to the curvature at rest.
    rest: [[[Line; 3]; 6]; 2],
}

/// The sum of the nodes with weights that add up to zero. It is taken about the centre, to keep its digits.
#[inline(always)]
pub(super) fn derivative<V: Lanes>(spans: &[Triple<V>; 9], weights: &[f64; 10]) -> Triple<V> {
    let zero = spans[0].0[0].splat(0.0);
    let mut sum = Triple([zero; 3]);
    for (&span, &weight) in spans.iter().zip(weights) {
        sum = sum.plus_scaled(span, zero.splat(weight));
    }
    sum
}

#[inline(always)]
pub(super) fn from_centre<V: Lanes>(zero: V, x: &[Line]) -> [Triple<V>; 9] {
    let mut spans = [Triple([zero; 3]); 9];
    for (node, span) in spans.iter_mut().enumerate() {
        *span = Triple::between(zero, x, 9, node);
    }
    spans
}

/// The deformed surface at a material point.
#[derive(Clone, Copy)]
struct Tangent<V> {
    normal: Triple<V>,
    /// The gradients of `ξ` and `η`.
    duals: [Triple<V>; 2],
    second: [Triple<V>; 3],
}

impl<V: Lanes> Tangent<V> {
    #[inline(always)]
    fn new(spans: &[Triple<V>; 9], point: usize) -> Self {
        let ([by_xi, by_eta], [xx, yy, xy]) = (&REFERENCE.first[point], &REFERENCE.second[point]);
        let (a, b) = (derivative(spans, by_xi), derivative(spans, by_eta));
        let over_area = a.cross(b).dot(a.cross(b)).sqrt().recip();
        let normal = a.cross(b) * over_area;
        Self {
            normal,
            duals: [b.cross(normal) * over_area, normal.cross(a) * over_area],
            second: [derivative(spans, xx), derivative(spans, yy), derivative(spans, xy)],
        }
    }

    /// `gᵢ`, and the derivative of `b` by a node's motion along the normal.
    #[inline(always)]
    fn by_node(&self, point: usize, node: usize) -> [Triple<V>; 2] {
        let (zero, [by_xi, by_eta], [xx, yy, xy]) =
            (self.normal.0[0], &REFERENCE.first[point], &REFERENCE.second[point]);
        let gradient =
            (self.duals[0] * zero.splat(by_xi[node])).plus_scaled(self.duals[1], zero.splat(by_eta[node]));
        [gradient, Triple::splat(zero, &[xx[node], yy[node], xy[node]]) - gradient.by(&self.second)]
    }
}

impl Sides {
    /// The side's tangent, the way into the triangle, and the wing.
    #[inline(always)]
    fn spans<V: Lanes>(
        &self,
        spans: &[Triple<V>; 9],
        x: &[Line],
        [along, inward]: &[[f64; 10]; 2],
    ) -> [Triple<V>; 3] {
        let (zero, [_, from, to, _, tip]) = (spans[0].0[0], self.points);
        let wing = Triple::load(zero, &self.offset)
            .plus_scaled(Triple::between(zero, x, from, to), zero.load(&self.weights[1]))
            .plus_scaled(Triple::between(zero, x, from, tip), zero.load(&self.weights[2]));
        [derivative(spans, along), derivative(spans, inward), wing]
    }

    /// At the one of Gauss's points that has these `weights`.
    #[inline(never)]
    fn derive<V: Lanes>(
        &self,
        (spans, x): (&[Triple<V>; 9], &[Line]),
        weights: &[[f64; 10]; 2],
        wanted: Wanted<'_, '_, V>,
    ) {
        let zero = spans[0].0[0].splat(0.0);
        zero.enter(
            #[inline(always)]
            || {
                let wings = Wings::new([0; 4], self.spans(spans, x, weights));
                let (mut of_nodes, mut shared) = ([[zero; 10]; 2], [[zero; 5]; 2]);
                for node in 0..10 {
                    (of_nodes[0][node], of_nodes[1][node]) =
                        (zero.splat(weights[0][node]), zero.splat(weights[1][node]));
                }
                for (along, &node) in shared[0].iter_mut().zip(&self.points[..4]) {
                    *along = of_nodes[0][node];
                }
                let Triple([from, to, tip]) = Triple::load(zero, &self.weights);
                shared[1] = [zero, from, to, zero, tip];
                let ((of_side, side_edge), (shared, shared_edge)) =
                    (wings.spread(0, of_nodes), wings.spread(1, shared));
                match wanted {
                    Wanted::Gradient(turns) => {
                        let turns = turns.as_chunks_mut().0;
                        for (turn, &w) in turns.iter_mut().zip(&of_side.w) {
                            (of_side.n * w).add_to(turn);
                        }
                        for (&point, &w) in self.points.iter().zip(&shared.w) {
                            (shared.n * w).add_to(&mut turns[point]);
                        }
                    }
                    Wanted::Curvature(moment, local) => {
                        of_side.add_curvature([0, 1, 2, 3, 4, 5, 6, 7, 8, 9], side_edge, moment, local);
                        shared.add_curvature(self.points, shared_edge, moment, local);
                    }
                }
            },
        )
    }
}

enum Wanted<'a, 'b, V> {
    /// `∇θ`, added to a line for each unknown.
    Gradient(&'a mut [Line]),
    /// `∇²θ` times a moment, added to the Hessian.
    Curvature(V, &'a mut Local<'b>),
}

impl Bends {
    pub fn new(
        shapes: [&RestShape; LANES],
        sides: [&[CurvedSide; 3]; LANES],
        rest: [[[Vec3; 6]; 2]; LANES],
    ) -> Self {
        let pack = |corner: usize| {
            let (of_lanes, [a, b, c, d]) = (sides.map(|sides| sides[corner]), cubic::side(corner));
            Sides {
                points: [a, b, c, d, of_lanes[0].tip],
                weights: transposed(of_lanes.map(|side| side.weights)),
                offset: transposed(of_lanes.map(|side| side.offset)),
                rest_angles: transposed(of_lanes.map(|side| side.rest_angles)),
                doubled_heights: transposed(shapes.map(|shape| shape.doubled_heights(corner))),
                slopes: of_lanes[0]
                    .slopes
                    .map(|first| (first.0, of_lanes.map(|side| side.slopes.unwrap_or(first).1))),
            }
        };
        Self {
            to_yarns: ToYarns::new(shapes),
            sides: from_fn(pack),
            rest: from_fn(|kind| at_points(rest.map(|rest| rest[kind]))),
        }
    }

    /// The change of curvature from rest, and the kinks `r`.
    #[inline(never)]
    pub fn curvatures<V: Lanes>(
        &self,
        zero: V,
        Stencil { x, at, .. }: Stencil<'_>,
    ) -> (Tensors<V>, Kinks<V>) {
        zero.enter(
            #[inline(always)]
            || {
                let mut kinks = [zero; 9];
                let (spans, reference, mut sums) =
                    (from_centre(zero, x), &*REFERENCE, [Triple([zero; 3]); 6]);
                for (corner, side) in self.sides.iter().enumerate() {
                    for (gauss, weights) in reference.on_sides[corner].iter().enumerate() {
                        let mut turn =
                            angle(side.spans(&spans, x, weights)) - zero.load(&side.rest_angles[gauss]);
                        if let Some((first, factor)) = &side.slopes {
                            turn += zero.load(factor) * zero.load(&x[first + gauss]);
                        }
                        kinks[3 * corner + gauss] = short_way(turn);
                        let kink = Triple::splat(zero, &ACROSS[corner])
                            * (kinks[3 * corner + gauss] * zero.load(&side.doubled_heights[gauss]));
                        for (sum, &lift) in sums.iter_mut().zip(&reference.lift[corner][gauss]) {
                            *sum = sum.plus_scaled(kink, zero.splat(lift));
                        }
                    }
                }
                for (point, sum) in sums.iter_mut().enumerate() {
                    let Tangent { normal, second, .. } = Tangent::new(&spans, point);
                    *sum = self.to_yarns.strain(point, *sum + normal.by(&second));
                    for rest in &self.rest[..1 + usize::from(at.imperfect)] {
                        *sum = *sum - Triple::load(zero, &rest[point]);
                    }
                }
                (sums, kinks)
            },
        )
    }

    /// Fills `local` with the derivatives of an energy `W(κ) + P(r)`, given `moments = W′`, `tangents = W″` and `penalty = [P′, P″]`.
    #[inline(never)]
    pub fn derive<V: Lanes>(
        &self,
        x: &[Line],
        (mut moments, tangents): (Tensors<V>, Tangents<V>),
        penalty: [Kinks<V>; 2],
        local: &mut Local<'_>,
    ) {
        let zero = moments[0].0[0].splat(0.0);
        zero.enter(
            #[inline(always)]
            || {
                let spans = from_centre(zero, x);
                let mut surface =
                    [Tangent { normal: spans[0], duals: [spans[0]; 2], second: [spans[0]; 3] }; 6];
                for (point, tangent) in surface.iter_mut().enumerate() {
                    *tangent = Tangent::new(&spans, point);
                }
                self.set_gradients((&spans, x), &surface, local);
                let (mut stress, mut stiffness) = by_strain::<V, STRAINS>(&moments, &tangents);
                for kink in 0..9 {
                    (stress[18 + kink], stiffness[18 + kink][kink % 3]) =
                        (penalty[0][kink], penalty[1][kink]);
                }
                local.set_material(stress, stiffness);
                if local.hessian.is_empty() {
                    return;
                }
                for (point, moment) in moments.iter_mut().enumerate() {
                    *moment = self.to_yarns.stress(point, *moment);
                    add_inner_curvature(&surface[point], point, *moment, local);
                }
                for (corner, side) in self.sides.iter().enumerate() {
                    for (gauss, weights) in REFERENCE.on_sides[corner].iter().enumerate() {
                        let mut sum = Triple([zero; 3]);
                        for (&moment, &lift) in moments.iter().zip(&REFERENCE.lift[corner][gauss]) {
                            sum = sum.plus_scaled(moment, zero.splat(lift));
                        }
                        let moment = sum.dot(Triple::splat(zero, &ACROSS[corner]))
                            * zero.load(&side.doubled_heights[gauss])
                            + penalty[0][3 * corner + gauss];
                        side.derive((&spans, x), weights, Wanted::Curvature(moment, local));
                    }
                }
            },
        )
    }

    #[inline(always)]
    fn set_gradients<V: Lanes>(
        &self,
        (spans, x): (&[Triple<V>; 9], &[Line]),
        surface: &[Tangent<V>; 6],
        local: &mut Local<'_>,
    ) {
        let (zero, reference) = (spans[0].0[0].splat(0.0), &*REFERENCE);
        let mut turns = [[[zero.line(); MAX_UNKNOWNS]; 3]; 3];
        for (corner, side) in self.sides.iter().enumerate() {
            for (gauss, turns) in turns[corner].iter_mut().enumerate() {
                side.derive((spans, x), &reference.on_sides[corner][gauss], Wanted::Gradient(turns));
                if let Some((first, factor)) = side.slopes {
                    turns[first + gauss] = factor;
                }
            }
        }
        for (unknown, strains) in local.strains::<STRAINS>().iter_mut().enumerate() {
            for (index, turns) in turns.as_flattened().iter().enumerate() {
                strains[18 + index] = turns[unknown];
            }
        }
        for (point, tangent) in surface.iter().enumerate() {
            let (mut lifts, mut smooth) = ([[zero; 3]; 3], [Triple([zero; 3]); 10]);
            for (index, lift) in lifts.as_flattened_mut().iter_mut().enumerate() {
                let (corner, gauss) = (index / 3, index % 3);
                *lift = zero.load(&self.sides[corner].doubled_heights[gauss])
                    * reference.lift[corner][gauss][point];
            }
            for (node, smooth) in smooth.iter_mut().enumerate() {
                *smooth = tangent.by_node(point, node)[1];
            }
            for unknown in 0..x.len() {
                let mut kinks = [zero; 3];
                for (index, turns) in turns.as_flattened().iter().enumerate() {
                    kinks[index / 3] = kinks[index / 3]
                        .plus_product(lifts[index / 3][index % 3], zero.load(&turns[unknown]));
                }
                // The sum of each side's kink times its `ACROSS`.
                let mut gradient = Triple([kinks[0] + kinks[1], kinks[0] + kinks[2], kinks[0] * 2.0]);
                if let Some(&smooth) = smooth.get(unknown / 3) {
                    gradient = gradient.plus_scaled(smooth, tangent.normal.0[unknown % 3]);
                }
                set_gradient::<V, STRAINS>(local, unknown, point, self.to_yarns.strain(point, gradient));
            }
        }
    }
}

/// Adds `moment : ∇²b` to the Hessian.
#[inline(always)]
fn add_inner_curvature<V: Lanes>(
    tangent: &Tangent<V>,
    point: usize,
    moment: Triple<V>,
    local: &mut Local<'_>,
) {
    let n = tangent.normal;
    let (work, mut g, mut c) = (n.by(&tangent.second).dot(moment), [n; 10], [n.0[0]; 10]);
    for node in 0..10 {
        let [gradient, smooth] = tangent.by_node(point, node);
        (g[node], c[node]) = (gradient, smooth.dot(moment));
    }
    for i in 0..10 {
        for j in 0..=i {
            local.add_products(
                [i, j],
                i == j,
                [(g[j] * c[i]).plus_scaled(n, work * g[i].dot(g[j])), -n, g[i] * c[j]],
            );
        }
    }
}
