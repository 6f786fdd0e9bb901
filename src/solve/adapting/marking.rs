//! The next mesh, from the errors of this one.
//!
//! A triangle's indicator falls as the cube of its area. So the least error for a given number of triangles is had by cutting
//! each into `(η/τ)^⅓`, with one `τ` for all. Where that is below one, earlier cuts are left out.
//!
//! At a point support or a seam's corner the indicator hardly falls, though the shape has long stood still. So that of a triangle which is
//! small beside the default shape error is weighted by its area.

use super::tautness::Errors;
use crate::discretization::Piece;
use crate::geometry::mesh::Cuts;
use crate::results::ClothState;
use crate::solve::tuning::TUNING;
use crate::state::State;

/// `log₂ τ^⅓` is sought so far below the worst triangle's, in so many steps.
const LEVELS: f64 = 12.0;
const BISECTIONS: usize = 10;

pub struct Marks<'a> {
    state: &'a State,
    /// For each cloth, and each of its triangles.
    needs: Vec<Vec<Need>>,
    /// Whether some triangles bear a compression that smaller ones would shed by wrinkling.
    pub misses_wrinkles: bool,
    /// The elastic energy, weighted as the indicators are.
    stored: f64,
}

#[derive(Clone, Copy)]
struct Need {
    indicator: f64,
    /// The logarithm of the weighted indicator's cube root.
    level: f64,
    /// The most halvings that it may have.
    room: f64,
    /// The energy of the compression that it is too large to shed.
    unbuckled: f64,
}

impl<'a> Marks<'a> {
    /// Wrinkles that are finer than the shape error that is `wanted` are not missed.
    pub fn new(state: &'a State, wanted: f64) -> Self {
        let (Errors { indicators, stored, bending }, usual) =
            (state.errors(), state.default_error().unwrap_or(wanted));
        let of_cloth = |((cloth, piece), indicators): ((ClothState<'_>, &Piece), Vec<f64>)| {
            let Some(curved) = piece.curved() else { return Vec::new() };
            let [useful, wrinkling] = [usual, wanted.min(TUNING.meshes.most_of_size * curved.size())]
                .map(|error| (TUNING.meshes.edge_of_error * error).powi(2));
            let least = (TUNING.meshes.least_edge * piece.thickness()).powi(2);
            let need = |(triangle, unbuckled): (usize, f64)| {
                let square = 2.0 * curved.membranes[triangle].rest.area();
                let room = (square / least).log2().floor();
                let weight = (square / useful).min(1.0);
                Need {
                    indicator: indicators[triangle],
                    level: (weight * indicators[triangle]).max(f64::MIN_POSITIVE).log2() / 3.0,
                    room: room.clamp(0.0, TUNING.meshes.most_halvings),
                    unbuckled: if room > 0.0 && square >= wrinkling { unbuckled } else { 0.0 },
                }
            };
            cloth.unbuckled(TUNING.meshes.unbuckled).into_iter().enumerate().map(need).collect()
        };
        let needs = Vec::from_iter(state.cloths().zip(&state.model.0.pieces).zip(indicators).map(of_cloth));
        let unbuckled: f64 = needs.iter().flatten().map(|need| need.unbuckled).sum();
        Self { state, needs, misses_wrinkles: unbuckled > TUNING.meshes.missed * bending, stored }
    }

    /// Raises the needs, so that at a `level` no facet `turn`s by more against the next (rad), as far as edges of the `least` length can see to that.
    /// Returns the share of the area that this halves.
    pub fn bound_turns(&mut self, level: f64, turn: f64, least: f64) -> f64 {
        let (mut sharp, mut whole) = (0.0, 0.0);
        for ((cloth, piece), needs) in
            self.state.cloths().zip(&self.state.model.0.pieces).zip(&mut self.needs)
        {
            let Some(curved) = piece.curved() else { continue };
            for ((need, sharpest), membrane) in
                needs.iter_mut().zip(cloth.turns()).zip(curved.membranes.iter())
            {
                let area = membrane.rest.area();
                let halvings = (sharpest / turn).powi(2).min(2.0 * area / least.powi(2)).log2();
                need.level = need.level.max(level + halvings);
                (sharp, whole) = (sharp + area * f64::from(halvings.min(need.room) >= 1.0), whole + area);
            }
        }
        sharp / whole
    }

    /// The needs of the triangles that may still be cut.
    fn open(&self) -> impl Iterator<Item = &Need> {
        self.needs.iter().flatten().filter(|need| need.room > 0.0)
    }

    /// The sum of the weighted indicators of the triangles that may still be cut.
    pub fn reducible(&self) -> f64 {
        self.open().map(|need| (3.0 * need.level).exp2()).sum()
    }

    /// The sum of the indicators that cuts can lower, over the elastic energy. Small triangles count in full, since the tip of a fold may be caught in those.
    pub fn roughness(&self) -> f64 {
        let sum: f64 = self.open().map(|need| need.indicator).sum();
        if sum < self.stored { sum / self.stored } else { 1.0 }
    }

    fn halvings(&self, need: Need, level: f64) -> f64 {
        let wanted = need.level - level;
        let least =
            if self.misses_wrinkles && need.unbuckled > 0.0 { 1.0 } else { -TUNING.meshes.most_merges };
        (if wanted < 0.0 { (wanted + TUNING.meshes.merging).min(0.0) } else { wanted })
            .round()
            .clamp(least, need.room)
    }

    pub fn cuts_at(&self, level: f64) -> Vec<Option<Cuts>> {
        cuts_of(self.state, |cloth, triangle| self.halvings(self.needs[cloth][triangle], level) as i32)
    }

    /// The triangles at a `level` over those that there are, with the ones that the mesh adds to stay whole.
    pub fn growth_at(&self, level: f64) -> f64 {
        let cloths = self.state.model.0.pieces.iter().zip(self.cuts_at(level));
        let counts = cloths.filter_map(|(piece, cuts)| Some(piece.curved()?.mesh.count_with(&cuts?)));
        counts.sum::<usize>() as f64 / self.needs.iter().map(Vec::len).sum::<usize>() as f64
    }

    /// The level that leaves about this `sum` of the indicators, which is `τ^⅔ Σ η^⅓`.
    pub fn level_for(&self, sum: f64) -> f64 {
        (sum / self.open().map(|need| need.level.exp2()).sum::<f64>().max(f64::MIN_POSITIVE.cbrt())).log2()
            / 2.0
    }

    /// The cuts that give about `growth` times as many triangles.
    pub fn cuts(&self, growth: f64) -> Vec<Option<Cuts>> {
        let most = self.needs.iter().flatten().map(|need| need.level).fold(f64::MIN, f64::max);
        let [mut low, mut high] = [most - LEVELS, most];
        for _ in 0..BISECTIONS {
            let middle = (low + high) / 2.0;
            *if self.growth_at(middle) > growth { &mut low } else { &mut high } = middle;
        }
        self.cuts_at(low)
    }
}

/// The cuts of each cloth's next mesh, given the `halvings` that a cloth's triangle is to have.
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
