//! Why a sail has no rest, from an iterate of the solve that failed.

use crate::numerics::math::Vec3;
use crate::results::ClothState;
use crate::state::State;

/// A triangle has collapsed if it has less than this share of its area, or has turned its other face to the wind.
const GATHERED: f64 = 0.3;
/// A sail has collapsed if this share of its area has.
const COLLAPSED: f64 = 0.02;

impl State {
    /// In words, for each cloth in a wind of which something can be told.
    pub(crate) fn unsteadiness(&self) -> Vec<String> {
        let of_cloth = |cloth: ClothState<'_>| {
            let is_lifting = self.model.0.setup.cloths[cloth.piece.index].lifting_wind().is_some();
            let flogs = || {
                "where a sail has too little tension for its chord, the wind sends waves through it; give its leech more, with a sheet, a tape or battens".into()
            };
            let finding = cloth.collapse().or_else(|| is_lifting.then(flogs))?;
            Some(format!("cloth {:?}: {finding}", cloth.name()))
        };
        self.cloths().filter(|cloth| cloth.wind().is_some()).filter_map(of_cloth).collect()
    }
}

impl ClothState<'_> {
    fn collapse(&self) -> Option<String> {
        let (piece, wind) = (self.piece, self.wind().filter(|_| self.piece.wrinkles())?);
        let corners = |triangle: usize| {
            piece.surface.triangles[triangle].map(|vertex| self.point(&self.state.x, vertex))
        };
        // Its area, and the flux of the wind through it.
        let exposure = |triangle: usize| {
            let [a, b, c] = corners(triangle);
            let area = (b - a).cross(&(c - a)) / 2.0;
            (area, area.dot(&wind.steady(a)))
        };
        let triangles = 0..piece.frames.len();
        let (mean, flux) = triangles
            .clone()
            .map(exposure)
            .fold((Vec3::zeros(), 0.0), |sum, term| (sum.0 + term.0, sum.1 + term.1));
        let has_collapsed = |&triangle: &usize| {
            let (area, its_flux) = exposure(triangle);
            area.norm() < GATHERED * piece.frames[triangle].area
                || (its_flux * flux < 0.0 && area.dot(&mean) < 0.0)
        };
        let collapsed = Vec::from_iter(triangles.clone().filter(has_collapsed));
        let share = piece.area(&collapsed) / piece.area(&Vec::from_iter(triangles));
        // The one that is nearest to the middle of them all, in the mesh.
        let place = |triangle: &usize| piece.surface.corners(*triangle)[0];
        let middle = collapsed.iter().map(place).sum::<Vec3>() / collapsed.len() as f64;
        let at =
            collapsed.iter().map(place).min_by(|a, b| (a - middle).norm().total_cmp(&(b - middle).norm()))?;
        (share > COLLAPSED).then(|| {
            format!(
                "{:.0} % of it has folded over or collapsed, round {:.2?} m in its mesh; an edge that is not in tension cannot stand against the wind, so cut it hollow, hold it, or turn the sail square to the wind",
                100.0 * share,
                at.as_slice()
            )
        })
    }
}
