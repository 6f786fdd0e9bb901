//! How taut a cloth is: its energy of stretching over that of bending.
//!
//! The shape's error goes as the root of an energy's error over a stiffness. So a tight cuff, which has most of a garment's error in energy, has
//! little of that in shape, and its indicators count for less.

use crate::discretization::{Curved, Piece};
use crate::results::ClothState;
use crate::solve::tuning::TUNING;
use crate::state::State;

/// The triangles' indicators, each weighted by how slack its place is.
pub struct Errors {
    /// For each cloth, and each of its triangles (J).
    pub indicators: Vec<Vec<f64>>,
    /// The elastic energy, weighted as the indicators are.
    pub stored: f64,
    pub bending: f64,
}

/// A triangle of the first mesh.
#[derive(Clone, Copy, Default)]
struct Root {
    area: f64,
    /// The energy of its triangles' mean strains.
    stretching: f64,
}

fn roots(cloth: ClothState<'_>, piece: &Piece) -> Vec<Root> {
    let Some(curved) = piece.curved() else { return Vec::new() };
    let mut roots = vec![Root::default(); curved.mesh.first.triangles.len()];
    let triangles = curved.mesh.cells.iter().zip(curved.membranes.iter());
    for ((cell, membrane), energy) in triangles.zip(cloth.energies_of_means()) {
        roots[cell.root()].area += membrane.rest.area();
        roots[cell.root()].stretching += energy;
    }
    roots
}

impl State {
    /// The energy of stretching over that of bending in all its cloths, and at least one.
    pub(super) fn tautness(&self) -> f64 {
        let stretching: f64 = self.cloths().flat_map(|cloth| cloth.energies_of_means()).sum();
        (stretching / self.energies().term("bending").unwrap_or(0.0)).max(1.0)
    }

    /// Whether its triangles were stabilised for a cloth that is much less taut.
    pub(super) fn is_too_soft(&self) -> bool {
        let (model, Some(curving)) = (&self.model.0, &self.model.0.curving) else { return false };
        model.pieces.iter().filter_map(Piece::curved).any(Curved::is_stabilized)
            && self.tautness() > TUNING.meshes.tauter * curving.tautness
    }

    /// A root that is tauter than the geometric mean of all counts for that much less.
    pub(super) fn errors(&self) -> Errors {
        let cloths = || self.cloths().zip(&self.model.0.pieces);
        let (roots, energies) =
            (Vec::from_iter(cloths().map(|(cloth, piece)| roots(cloth, piece))), self.energies());
        let [membrane, bending] = ["membrane", "bending"].map(|term| energies.term(term).unwrap_or(0.0));
        let sum = |of: &dyn Fn(&Root) -> f64| roots.iter().flatten().map(of).sum::<f64>();
        let (area, stretching) = (sum(&|root| root.area), sum(&|root| root.stretching));
        // None is tauter than the whole, since the tip of a fold and a pin's surroundings stretch in any drape.
        let tautness =
            |root: &Root| (root.stretching / root.area * area).min(stretching).max(bending) / bending;
        let usual = sum(&|root| tautness(root).ln() * root.area / area).exp();
        let weight = |root: &Root| if bending > 0.0 { (usual / tautness(root)).min(1.0) } else { 1.0 };
        let weighted = |((cloth, piece), roots): ((ClothState<'_>, &Piece), &Vec<Root>)| {
            let cells = piece.curved().into_iter().flat_map(|curved| &curved.mesh.cells);
            cloth
                .indicators()
                .iter()
                .zip(cells)
                .map(|(indicator, cell)| indicator * weight(&roots[cell.root()]))
                .collect()
        };
        Errors {
            indicators: cloths().zip(&roots).map(weighted).collect(),
            stored: membrane + bending - sum(&|root| (1.0 - weight(root)) * root.stretching),
            bending,
        }
    }
}
