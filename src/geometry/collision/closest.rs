//! The closest points of two simplices, and the derivatives of their distance.
//!
//! The vector between the points is `r = Σ wᵢ xᵢ`, over the corners of both simplices. The weights
//! minimise `d = |r|`, so `∇ᵢd = wᵢ n` with `n = r/d`. The points can slide along up to two
//! tangents `tₐ = Σ cₐᵢ xᵢ`. With those made orthonormal, and `Q` the projection onto what they and
//! `n` leave of space, eliminating the slides gives
//!
//! ```text
//! ∇ᵢ∇ⱼd = wᵢ wⱼ Q/d − Σₐ (wᵢ cₐⱼ tₐ nᵀ + cₐᵢ wⱼ n tₐᵀ + d cₐᵢ cₐⱼ n nᵀ)
//! ```
//!
//! for a point against a point, an edge or a face, and for an edge against an edge.

use nalgebra::{Matrix3, SMatrix, SVector, Vector4};

use crate::numerics::math::Vec3;

/// Edges whose sine squared is below this are parallel: any place along them is closest.
const PARALLEL: f64 = 1e-20;

#[derive(Clone, Copy, Debug)]
pub struct Closest {
    pub distance: f64,
    /// From the second simplex to the first. It is zero where they meet.
    pub normal: Vec3,
    /// They sum to one on the first simplex, and to minus one on the second.
    pub weights: Vector4<f64>,
    /// For each slide, the two corners that it runs between.
    slides: [Option<[usize; 2]>; 2],
    is_plane: bool,
}

impl Closest {
    fn new(corners: &[Vec3; 4], weights: [f64; 4], slides: [Option<[usize; 2]>; 2]) -> Self {
        let between: Vec3 = (1..4).map(|corner| (corners[corner] - corners[0]) * weights[corner]).sum();
        let distance = between.norm();
        let normal = if distance > 0.0 { between / distance } else { between };
        Self { distance, normal, weights: weights.into(), slides, is_plane: false }
    }

    /// Corner 0 against the edge between two others, which may be one point.
    pub fn point_edge(corners: &[Vec3; 4], [from, to]: [usize; 2]) -> Self {
        let along = share_along(corners[0] - corners[from], corners[to] - corners[from]);
        let mut weights = [1.0, 0.0, 0.0, 0.0];
        weights[from] = along - 1.0;
        weights[to] = -along;
        Self::new(corners, weights, [is_inside(along).then_some([from, to]), None])
    }

    /// Corner 0 against the triangle of the others.
    pub fn point_face(corners: &[Vec3; 4]) -> Self {
        let [point, first, second] = [0, 2, 3].map(|corner| corners[corner] - corners[1]);
        let normal = first.cross(&second);
        let dual = normal / normal.norm_squared();
        let (b, c) = (point.cross(&second).dot(&dual), first.cross(&point).dot(&dual));
        let a = 1.0 - b - c;
        if a > 0.0 && b > 0.0 && c > 0.0 {
            return Self::new(corners, [1.0, -a, -b, -c], [Some([1, 2]), Some([1, 3])]);
        }
        // A triangle with no area has shares that are not numbers, and all its sides are tried.
        [(a, [2, 3]), (b, [3, 1]), (c, [1, 2])]
            .into_iter()
            .filter(|(share, _)| *share <= 0.0 || share.is_nan())
            .map(|(_, side)| Self::point_edge(corners, side))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
            .expect("a point outside a triangle is beyond one of its sides")
    }

    /// The edge from corner 0 to 1 against that from 2 to 3.
    pub fn edge_edge(corners: &[Vec3; 4]) -> Self {
        let (first, second) = (corners[1] - corners[0], corners[3] - corners[2]);
        let (offset, normal) = (corners[2] - corners[0], first.cross(&second));
        let skew = normal.norm_squared() > PARALLEL * first.norm_squared() * second.norm_squared();
        let mut s = if skew {
            (offset.cross(&second).dot(&normal) / normal.norm_squared()).clamp(0.0, 1.0)
        } else {
            0.0
        };
        let t = share_along(first * s - offset, second);
        if !is_inside(t) {
            s = share_along(offset + second * t, first);
        }
        let slides = [is_inside(s).then_some([0, 1]), is_inside(t).then_some([2, 3])];
        Self::new(corners, [1.0 - s, s, t - 1.0, -t], slides)
    }

    /// Corner 0 against the plane through corner 1 that faces corner 2. Behind it the distance is
    /// negative. The derivatives hold for corner 0 only.
    pub fn point_plane(corners: &[Vec3; 4]) -> Self {
        let normal = (corners[2] - corners[1]).normalize();
        let distance = (corners[0] - corners[1]).dot(&normal);
        Self { distance, normal, weights: Vector4::x(), slides: [None; 2], is_plane: true }
    }

    /// The gradient of `vector · r`, with the weights held.
    pub fn spread(&self, vector: Vec3) -> SVector<f64, 12> {
        self.weights.kronecker(&vector)
    }

    /// `r` for other values at the corners, such as their steps.
    pub fn gather(&self, values: &[Vec3; 4]) -> Vec3 {
        (0..4).map(|corner| values[corner] * self.weights[corner]).sum()
    }

    /// How the closest points respond to motion of the `corners`.
    pub fn response(&self, corners: &[Vec3; 4]) -> DistanceHessian {
        let mut slides = [(Vec3::zeros(), Vector4::zeros()); 2];
        let mut across = Matrix3::identity() - self.normal * self.normal.transpose();
        for (index, [from, to]) in self.slides.into_iter().flatten().enumerate() {
            let (side, (earlier, earlier_shares)) = (corners[to] - corners[from], slides[0]);
            let overlap = side.dot(&earlier);
            let tangent = side - earlier * overlap;
            let shares = Vector4::ith(to, 1.0) - Vector4::ith(from, 1.0) - earlier_shares * overlap;
            slides[index] = (tangent.normalize(), shares / tangent.norm());
            across -= slides[index].0 * slides[index].0.transpose();
        }
        let is_round = !self.is_plane && self.slides.contains(&None);
        DistanceHessian {
            closest: *self,
            slides,
            roundness: if is_round { across / self.distance } else { Matrix3::zeros() },
        }
    }
}

pub struct DistanceHessian {
    closest: Closest,
    /// `tₐ` and `cₐ`, or zeros.
    slides: [(Vec3, Vector4<f64>); 2],
    /// `Q/d`.
    roundness: Matrix3<f64>,
}

impl DistanceHessian {
    /// The Hessian of the distance.
    pub fn curvature(&self) -> SMatrix<f64, 12, 12> {
        let Closest { distance, normal, weights, .. } = self.closest;
        let mut hessian = (weights * weights.transpose()).kronecker(&self.roundness);
        for (tangent, shares) in self.slides {
            let (slide, tilt) = (self.closest.spread(tangent), shares.kronecker(&normal));
            hessian.ger(-1.0, &(slide + tilt * distance), &tilt, 1.0);
            hessian.ger(-1.0, &tilt, &slide, 1.0);
        }
        hessian
    }

    /// The changes of the weights and of the normal, to first order in the corners' `steps`.
    pub fn to(&self, steps: &[Vec3; 4]) -> (Vector4<f64>, Vec3) {
        let motion = self.closest.gather(steps);
        let rises = Vector4::from(steps.map(|step| step.dot(&self.closest.normal)));
        self.slides.iter().fold(
            (Vector4::zeros(), self.roundness * motion),
            |(weights, normal), (tangent, shares)| {
                let tilt = shares.dot(&rises);
                (
                    weights - shares * (tangent.dot(&motion) + self.closest.distance * tilt),
                    normal - tangent * tilt,
                )
            },
        )
    }
}

/// How far along `edge` its point closest to `point` is, from zero to one.
fn share_along(point: Vec3, edge: Vec3) -> f64 {
    let (along, whole) = (point.dot(&edge), edge.norm_squared());
    if along <= 0.0 { 0.0 } else { (along / whole).min(1.0) }
}

fn is_inside(share: f64) -> bool {
    share > 0.0 && share < 1.0
}
