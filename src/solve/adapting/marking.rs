//! The next mesh, from the errors of this one.
//!
//! A triangle's indicator falls as the cube of its area. So the least error for a given number of triangles is had by cutting
//! each into `(η/τ)^⅓`, with one `τ` for all. Where that is below one, earlier cuts are left out.

use crate::discretization::Piece;
use crate::element::CurvedMembrane;
use crate::geometry::mesh::Cuts;
use crate::solve::tuning::TUNING;
use crate::state::State;

/// `log₂ τ^⅓` is sought so far below the worst triangle's, in so many steps.
const LEVELS: f64 = 12.0;
const BISECTIONS: usize = 10;

pub struct Marks<'a> {
    state: &'a State,
    /// For each cloth and each of its triangles: the logarithm of the indicator's cube root, and the most halvings that it may have.
    needs: Vec<Vec<[f64; 2]>>,
}

impl<'a> Marks<'a> {
    pub fn new(state: &'a State, indicators: &[Vec<f64>]) -> Self {
        let of_cloth = |(piece, indicators): (&Piece, &Vec<f64>)| {
            let least_edge = TUNING.meshes.least_edge * piece.thickness();
            let membranes = piece.curved().into_iter().flat_map(|curved| curved.membranes.iter());
            let need = |(membrane, indicator): (&CurvedMembrane, &f64)| {
                let room = (2.0 * membrane.rest.area() / least_edge.powi(2)).log2().floor();
                [indicator.max(f64::MIN_POSITIVE).log2() / 3.0, room.clamp(0.0, TUNING.meshes.most_halvings)]
            };
            membranes.zip(indicators).map(need).collect()
        };
        Self { state, needs: state.model.0.pieces.iter().zip(indicators).map(of_cloth).collect() }
    }

    /// The sum of the indicators of the triangles that may still be cut.
    pub fn reducible(&self) -> f64 {
        self.needs.iter().flatten().filter(|need| need[1] > 0.0).map(|need| (3.0 * need[0]).exp2()).sum()
    }

    fn halvings([need, room]: [f64; 2], level: f64) -> f64 {
        let wanted = need - level;
        (if wanted < 0.0 { (wanted + TUNING.meshes.merging).min(0.0) } else { wanted })
            .round()
            .clamp(-TUNING.meshes.most_merges, room)
    }

    /// The cuts that give about `growth` times as many triangles, with the ones that the mesh adds to stay whole.
    pub fn cuts(&self, growth: f64) -> Vec<Option<Cuts>> {
        let model = &self.state.model;
        let at = |level| {
            cuts_of(self.state, |cloth, triangle| Self::halvings(self.needs[cloth][triangle], level) as i32)
        };
        let count = |cuts: Vec<Option<Cuts>>| {
            let cloths = model.0.pieces.iter().zip(&model.flat().0.pieces).zip(cuts);
            let counts = cloths.filter_map(|((piece, first), cuts)| {
                Some(piece.curved()?.mesh.count_with(&first.surface, &cuts?))
            });
            counts.sum::<usize>() as f64
        };
        let needs = self.needs.concat();
        let most = needs.iter().map(|need| need[0]).fold(f64::MIN, f64::max);
        let [mut low, mut high] = [most - LEVELS, most];
        for _ in 0..BISECTIONS {
            let middle = (low + high) / 2.0;
            *if count(at(middle)) > growth * needs.len() as f64 { &mut low } else { &mut high } = middle;
        }
        at(low)
    }
}

/// Given the halvings of each cloth's each triangle.
pub fn cuts_of(state: &State, halvings: impl Fn(usize, usize) -> i32) -> Vec<Option<Cuts>> {
    let pieces = state.model.0.pieces.iter();
    let of_piece = pieces.map(|piece| {
        let (cells, mut cuts) = (&piece.curved()?.mesh.cells, Cuts::new());
        cells
            .iter()
            .enumerate()
            .for_each(|(triangle, cell)| cell.request(halvings(piece.index, triangle), &mut cuts));
        Some(cuts)
    });
    of_piece.collect()
}
