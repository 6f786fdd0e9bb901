//! What every cubic triangle shares, in the coordinates `(ξ, η)` that run from its first corner to the other two.
//!
//! A tensor in these has the components `(t₁₁, t₂₂, 2 t₁₂)`.

use std::array::from_fn;
use std::sync::LazyLock;

use nalgebra::{DMatrix, Matrix6, Vector6};

use crate::geometry::mesh::cubic::shapes;
use crate::numerics::math::Vec3;

/// The material points, with their shares of the area. The rule is exact to the fourth degree (Dunavant, 1985).
pub const POINTS: [(Vec3, f64); 6] = {
    let [[a, b, c], [d, e, f]] = [
        orbit(0.445_948_490_915_964_9, 0.223_381_589_678_011_47),
        orbit(0.091_576_213_509_770_74, 0.109_951_743_655_321_87),
    ];
    [a, b, c, d, e, f]
};
/// Gauss's points along a side, with their shares of its length.
pub const ALONG: [(f64, f64); 3] =
    [(0.112_701_665_379_258_3, 5.0 / 18.0), (0.5, 8.0 / 18.0), (0.887_298_334_620_741_7, 5.0 / 18.0)];

const XI: Vec3 = Vec3::new(-1.0, 1.0, 0.0);
const ETA: Vec3 = Vec3::new(-1.0, 0.0, 1.0);
/// `∇λ ⊗ ∇λ` for each corner's barycentric coordinate `λ`.
pub const ACROSS: [[f64; 3]; 3] = [[1.0, 1.0, 2.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

const fn orbit(near: f64, weight: f64) -> [(Vec3, f64); 3] {
    let far = 1.0 - 2.0 * near;
    [
        (Vec3::new(far, near, near), weight),
        (Vec3::new(near, far, near), weight),
        (Vec3::new(near, near, far), weight),
    ]
}

/// Each entry that is ten long has a weight for each node.
pub struct Reference {
    /// At each material point: the derivatives by `ξ` and `η`, and the tensor of the second derivatives.
    pub first: [[[f64; 10]; 2]; 6],
    pub second: [[[f64; 10]; 3]; 6],
    /// At each of Gauss's points on each side: the derivatives along it, and toward the corner that it faces.
    pub on_sides: [[[[f64; 10]; 2]; 3]; 3],
    /// For each of those and each material point `q`: `ω ℓ_q/w_q`, with `ω` and `w` the shares of the length and the area.
    pub lift: [[[f64; 6]; 3]; 3],
    /// For two nodes, what half their squared distance adds to the strain at each material point.
    pub regge: [[[[f64; 3]; 6]; 10]; 10],
}

pub static REFERENCE: LazyLock<Reference> = LazyLock::new(|| Reference {
    first: POINTS.map(|(at, _)| [XI, ETA].map(|along| shapes(at, &[along]))),
    second: POINTS.map(|(at, _)| [[XI, XI], [ETA, ETA], [XI, 2.0 * ETA]].map(|along| shapes(at, &along))),
    on_sides: from_fn(|side| {
        let (at, [along, inward]) = on_side(side);
        at.map(|at| [shapes(at, &[along]), shapes(at, &[inward])])
    }),
    lift: from_fn(|side| {
        from_fn(|gauss| {
            from_fn(|point| ALONG[gauss].1 * spread(on_side(side).0[gauss])[point] / POINTS[point].1)
        })
    }),
    regge: regge(),
});

/// Gauss's points on a side, and the directions along it and toward the corner that it faces.
fn on_side(side: usize) -> ([Vec3; 3], [Vec3; 2]) {
    let [tip, from, to] = [0, 1, 2].map(|step| Vec3::ith((side + step) % 3, 1.0));
    (ALONG.map(|(share, _)| from.lerp(&to, share)), [to - from, tip - (from + to) / 2.0])
}

/// The `ℓ_q`: the weight of each material point's value in a quadratic field at a place.
pub fn spread(at: Vec3) -> [f64; 6] {
    fn powers(at: Vec3) -> Vector6<f64> {
        Vector6::new(at.x * at.x, at.y * at.y, at.z * at.z, at.x * at.y, at.y * at.z, at.z * at.x)
    }
    static INVERSE: LazyLock<Matrix6<f64>> = LazyLock::new(|| {
        Matrix6::from_columns(&POINTS.map(|point| powers(point.0)))
            .try_inverse()
            .expect("no conic holds all six")
    });
    (*INVERSE * powers(at)).into()
}

pub fn nearest_point(at: Vec3) -> usize {
    (0..6).min_by(|&a, &b| (POINTS[a].0 - at).norm().total_cmp(&(POINTS[b].0 - at).norm())).unwrap_or(0)
}

/// Regge's interpolant is the quadratic field that has a strain's own stretch along each side at Gauss's points, and its own
/// moments against linear tensors. Green's strain is `−Σ sym(gᵢ ⊗ gⱼ) lᵢⱼ²/2` over the pairs of nodes, as in a flat triangle.
fn regge() -> [[[[f64; 3]; 6]; 10]; 10] {
    // Radon's rule, which is exact to the fifth degree.
    let root = 15_f64.sqrt();
    let orbits = [-root, root].map(|root| orbit((6.0 + root) / 21.0, (155.0 + root) / 1200.0));
    let inside = [&[(Vec3::repeat(1.0 / 3.0), 9.0 / 40.0)], orbits.as_flattened()].concat();
    let kept = |strain: &dyn Fn(Vec3) -> Vec3| {
        let stretches = (0..3).map(on_side).flat_map(|(points, [t, _])| {
            points.map(|at| strain(at).dot(&Vec3::new(t.y * t.y, t.z * t.z, t.y * t.z)))
        });
        let moment = |index: usize| {
            inside.iter().map(|&(at, share)| share * at[index / 3] * strain(at)[index % 3]).sum()
        };
        Vec::from_iter(stretches.chain((0..9).map(moment)))
    };
    let of_points = (0..18).flat_map(|index| kept(&|at| Vec3::ith(index % 3, spread(at)[index / 3])));
    let inverse =
        DMatrix::from_iterator(18, 18, of_points).try_inverse().expect("what is kept fixes the field");
    from_fn(|i| {
        from_fn(|j| {
            let values = kept(&|at| {
                let [u, v] = [XI, ETA].map(|along| shapes(at, &[along]));
                -Vec3::new(u[i] * u[j], v[i] * v[j], u[i] * v[j] + v[i] * u[j])
            });
            let field = &inverse * DMatrix::from_vec(18, 1, values);
            from_fn(|point| from_fn(|part| field[3 * point + part]))
        })
    })
}
