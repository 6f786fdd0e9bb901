//! Principal stresses, and where a cloth is taut, wrinkled or slack.

use crate::discretization::Patch;
use crate::numerics::math::{Vec2, Vec3};
use crate::results::ClothState;

/// A principal stress is none if it is below this many times the law's smoothing, which is about what cloth at rest has.
const IDLE: f64 = 1.25;

/// The larger and the smaller of `(N₁ + N₂)/2 ± r`.
pub fn principal(stress: Vec3) -> [f64; 2] {
    let (mean, radius) = ((stress.x + stress.y) / 2.0, stress.z.hypot((stress.x - stress.y) / 2.0));
    [mean + radius, mean - radius]
}

/// The sine and the cosine of the angle from the warp to the larger principal stress.
fn direction(stress: Vec3) -> (f64, f64) {
    ((2.0 * stress.z).atan2(stress.x - stress.y) / 2.0).sin_cos()
}

/// The nearest stress that has no compression. Values at the nodes are extrapolated, and may have a little where the law has none.
pub fn without_compression(stress: Vec3) -> Vec3 {
    let ([larger, smaller], (sin, cos)) = (principal(stress), direction(stress));
    if smaller >= 0.0 { stress } else { Vec3::new(cos * cos, sin * sin, sin * cos) * larger.max(0.0) }
}

impl ClothState<'_> {
    /// The forces per rest width `(N₁, N₂, N₁₂)` at each vertex of the mesh (N/m), in yarn axes: the
    /// mean over the vertex's share of its triangles. On a seam it is that of the panel with the largest share.
    pub fn stresses(&self) -> Vec<Vec3> {
        let stresses = self.at_vertices(self.piece.stresses(&self.state.current()));
        if self.piece.wrinkles() { stresses.into_iter().map(without_compression).collect() } else { stresses }
    }

    /// The greatest principal force per width, and where that is.
    pub(crate) fn peak_stress(&self) -> (f64, Vec3) {
        let stresses = self.piece.patches.iter().zip(self.piece.stresses(&self.state.current()));
        let peak = stresses
            .map(|(patch, stress)| (principal(stress)[0], patch.vertex))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        peak.map_or_else(Default::default, |(stress, vertex)| (stress, self.point(&self.state.x, vertex)))
    }

    /// The farthest that a vertex is from where it started.
    pub(crate) fn peak_displacement(&self) -> f64 {
        self.farthest_move().0
    }

    /// The farthest move of a vertex from its start, and where that vertex is.
    pub(crate) fn farthest_move(&self) -> (f64, Vec3) {
        let moves = self.each_vertex(&self.state.x).zip(self.each_vertex(&self.state.model.0.start.x));
        moves
            .map(|(now, start)| ((now - start).norm(), now))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default()
    }

    /// The unit vectors in space along the larger and the smaller principal stress, at each vertex of the mesh.
    pub(crate) fn principal_directions(&self) -> [Vec<Vec3>; 2] {
        let (piece, stresses) = (self.piece, self.piece.stresses(&self.state.current()));
        let yarns = |patch: &Patch| {
            let corners =
                patch.triangles.iter().flat_map(|&triangle| (0..3).map(move |corner| (triangle, corner)));
            let terms = corners.map(|(triangle, corner)| {
                let (at, frame) = (
                    self.point(&self.state.x, piece.surface.triangles[triangle][corner]),
                    &piece.frames[triangle],
                );
                at * frame.gradient(corner).transpose() * frame.area
            });
            terms.sum::<nalgebra::Matrix3x2<f64>>()
        };
        [0, 1].map(|which| {
            let along = |(patch, &stress): (&Patch, &Vec3)| {
                let (sin, cos) = direction(stress);
                (yarns(patch) * nalgebra::Vector2::from([[cos, sin], [-sin, cos]][which]))
                    .try_normalize(0.0)
                    .unwrap_or_default()
            };
            self.at_vertices(piece.patches.iter().zip(&stresses).map(along).collect())
        })
    }

    /// If it wrinkles: the compression that its law has left over its tension, each as a mean by area.
    pub(crate) fn residual_compression(&self) -> Option<f64> {
        self.piece.wrinkles().then(|| {
            let parts = self
                .piece
                .triangle_stresses(&self.state.current())
                .into_iter()
                .map(principal)
                .zip(&self.piece.frames);
            let sums: Vec2 = parts
                .map(|([larger, smaller], frame)| {
                    Vec2::new((-smaller).max(0.0), larger.max(0.0)) * frame.area
                })
                .sum();
            sums.x / sums.y.max(f64::MIN_POSITIVE)
        })
    }

    /// For each triangle of the surface, how many of its principal stresses are none: zero if it is taut, one if wrinkled and two if slack.
    fn slackness(&self) -> Vec<usize> {
        let piece = self.piece;
        let count = |(stress, &fabric): (Vec3, &usize)| {
            principal(stress)
                .iter()
                .filter(|&&stress| stress < IDLE * piece.tension_fields[fabric].smoothing[0])
                .count()
        };
        self.piece
            .triangle_stresses(&self.state.current())
            .into_iter()
            .zip(&piece.fabric_of)
            .map(count)
            .collect()
    }

    /// If it has [wrinkling](crate::Cloth::wrinkling): the shares of its area that are taut, wrinkled and slack.
    pub fn wrinkling(&self) -> Option<[f64; 3]> {
        self.piece.wrinkles().then(|| {
            let areas = self
                .slackness()
                .into_iter()
                .zip(&self.piece.frames)
                .map(|(kind, frame)| Vec3::ith(kind, frame.area));
            let areas: Vec3 = areas.sum();
            (areas / areas.sum()).into()
        })
    }

    /// The state of wrinkling at each vertex of the mesh, as the number of the state that most of its triangles have.
    pub(crate) fn wrinkling_states(&self) -> Vec<f64> {
        let kinds = self.slackness();
        let areas = |patch: &Patch| {
            patch
                .triangles
                .iter()
                .map(|&triangle| Vec3::ith(kinds[triangle], self.piece.frames[triangle].area))
                .sum()
        };
        self.at_vertices(self.piece.patches.iter().map(areas).collect())
            .iter()
            .map(|areas| areas.imax() as f64)
            .collect()
    }
}
