//! The cloths' added masses, turned as the cloths lie.

use super::added_mass::AddedMass;
use super::model::Discretization;
use super::piece::Piece;
use crate::geometry::mesh::Surface;
use crate::numerics::linear::LowRank;

impl Discretization {
    /// The added mass of each cloth that has one, with the unknowns at `x`.
    pub fn added_masses(&self, x: &[f64]) -> Vec<(usize, LowRank)> {
        let of_cloth = |piece: &Piece| {
            let density = self.setup.cloths[piece.index].carried_air()?;
            AddedMass::new(piece, &self.surface_at(piece, &self.start.x), density)
        };
        let turned = |mass: &AddedMass| {
            let piece = &self.pieces[mass.cloth];
            let normals = self.surface_at(piece, x).normals();
            let entry = |&(vertex, weight): &(usize, f64)| {
                (self.potential.layout.unknowns(piece.node(vertex)).start, normals[vertex] * weight)
            };
            let columns = mass.functions.iter().map(|function| function.iter().map(entry).collect());
            (mass.cloth, LowRank { columns: columns.collect(), core: mass.inverse.clone() })
        };
        self.added_mass
            .get_or_init(|| self.pieces.iter().filter_map(of_cloth).collect())
            .iter()
            .map(turned)
            .collect()
    }

    /// The product of the added mass with a vector, with the unknowns at `x`.
    pub fn by_added_mass(&self, x: &[f64]) -> impl Fn(&[f64]) -> Vec<f64> + use<> {
        let terms = Vec::from_iter(self.added_masses(x).into_iter().map(|mass| mass.1));
        move |vector| LowRank::product(&terms, vector)
    }

    fn surface_at(&self, piece: &Piece, x: &[f64]) -> Surface {
        let positions = piece.nodes.clone().map(|node| self.potential.layout.point(x, node)).collect();
        Surface { positions, ..piece.surface.clone() }
    }
}
