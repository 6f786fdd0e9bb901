//! Where a cloth of cubic triangles is in error.
//!
//! The true surface has no kinks, and its strain has no jumps. A triangle's indicator is a share of the energy of its kinks, and that of the
//! difference between its strain and the mean round each node (Zienkiewicz and Zhu, 1987).

use crate::geometry::mesh::cubic;
use crate::material::MembraneLaw;
use crate::numerics::threads;
use crate::results::ClothState;

/// The element spreads its kinks over its curvature, so only about this share of their energy is error.
const OF_KINKS: f64 = 0.1;
const PER_TASK: usize = 32;

impl ClothState<'_> {
    /// For each cubic triangle (J).
    pub(crate) fn indicators(&self) -> Vec<f64> {
        let (piece, at, Some(curved)) = (self.piece, self.state.current(), self.piece.curved()) else {
            return Vec::new();
        };
        let (strains, mut indicators) = (curved.elastic_strains(&at), vec![0.0; curved.membranes.len()]);
        let laws = Vec::from_iter(piece.fabrics.iter().map(MembraneLaw::of));
        for (patch, mean) in piece.patches.iter().zip(piece.on_patches(curved, &strains)) {
            let fabric = piece.fabric_of[patch.triangles[0]];
            let mut stiffness = piece.fabrics[fabric].membrane_stiffness();
            stiffness.set_diagonal(&laws[fabric].slopes(mean.into()).into());
            for &facet in patch.triangles.iter().filter(|&facet| !curved.is_rigid[cubic::triangle_of(*facet)])
            {
                let jump = curved.at_node(&strains, facet, patch.vertex) - mean;
                indicators[cubic::triangle_of(facet)] +=
                    jump.dot(&(stiffness * jump)) * piece.frames[facet].area / 6.0;
            }
        }
        let kinks = threads::map_many(&curved.plates, PER_TASK, |plate| plate.kink_energy(&at));
        curved
            .bent
            .iter()
            .zip(kinks)
            .for_each(|(&triangle, energy)| indicators[triangle] += OF_KINKS * energy);
        indicators
    }
}
