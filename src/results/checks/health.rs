//! Whether a result is within what its law and its mesh can describe.

use super::range::Reach;
use crate::element::Fold;
use crate::material::Fabric;
use crate::numerics::math::Vec3;
use crate::numerics::threads;
use crate::results::ClothState;
use crate::state::State;

/// An edge is sharp if it turns by more than this (rad).
const SHARP_TURN: f64 = std::f64::consts::FRAC_PI_4;
/// A mesh is too coarse if more than this share of its edges are sharp.
const SHARP_SHARE: f64 = 0.01;

/// The shear angle past which the law is not to be trusted, in degrees.
const JAMMING: f64 = 45.0;
/// Past this extension, the force of the law is a third above its own first slope, and no fabric follows either.
const LINEAR_RANGE: f64 = 0.2;

/// A strain may be this many times the last one that was measured, so that the test itself gets no warning.
const MEASURED: f64 = 1.05;

/// The extremes of a state or of a run.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Health {
    /// The largest extension along warp or weft, as a share of the length.
    pub yarn_strain: f64,
    /// The largest change in the angle between the yarns (rad).
    pub shear_angle: f64,
    /// The largest share of the extension that a limit allows.
    pub limit_used: Option<f64>,
    /// The largest turn across an edge (rad).
    pub sharpest_turn: f64,
    /// The largest share of a cloth's edges that turn too sharply, and a warning if that is too many.
    pub coarse: (f64, Option<String>),
    /// The extension and the shear that are held against the linear law's range, if those are not the largest of all.
    #[serde(default)]
    pub linear: Option<[f64; 2]>,
    /// The largest strain over the last one that was measured, and a warning if that is well beyond.
    #[serde(default)]
    pub unmeasured: (f64, Option<String>),
}

impl Health {
    pub fn of(state: &State) -> Self {
        state.cloths().map(Self::of_cloth).fold(Self::default(), Self::worst)
    }

    #[must_use]
    pub fn worst(self, other: Self) -> Self {
        let (ours, others) = (self.of_linear(), other.of_linear());
        Self {
            linear: self.linear.or(other.linear).map(|_| [ours[0].max(others[0]), ours[1].max(others[1])]),
            yarn_strain: self.yarn_strain.max(other.yarn_strain),
            shear_angle: self.shear_angle.max(other.shear_angle),
            limit_used: self.limit_used.into_iter().chain(other.limit_used).reduce(f64::max),
            sharpest_turn: self.sharpest_turn.max(other.sharpest_turn),
            unmeasured: if other.unmeasured.0 > self.unmeasured.0 {
                other.unmeasured
            } else {
                self.unmeasured
            },
            coarse: if other.coarse.0 > self.coarse.0 { other.coarse } else { self.coarse },
        }
    }

    /// The extension and the shear that the linear law's range is held against.
    fn of_linear(&self) -> [f64; 2] {
        self.linear.unwrap_or([self.yarn_strain, self.shear_angle])
    }

    pub fn is_too_coarse(&self) -> bool {
        self.coarse.1.is_some()
    }

    pub fn is_jammed(&self) -> bool {
        self.of_linear()[1].to_degrees() > JAMMING
    }

    pub fn is_overstretched(&self) -> bool {
        self.of_linear()[0] > LINEAR_RANGE
    }

    pub fn warnings(&self) -> Vec<String> {
        let degrees = self.of_linear()[1].to_degrees();
        let jammed = format!(
            "the yarns shear by {degrees:.0}°; real cloth jams by about {JAMMING}°, and the law does not; give the card a `jamming` angle"
        );
        let stretched = format!(
            "the yarns stretch by {:.0} %, far outside the range of a linear law; check the loads, and that `stretch` was measured there",
            100.0 * self.of_linear()[0]
        );
        // Whoever sets a limit there expects such strains.
        let law = self
            .is_jammed()
            .then_some(jammed)
            .into_iter()
            .chain((self.is_overstretched() && self.limit_used.is_none()).then_some(stretched));
        self.coarse.1.clone().into_iter().chain(law).chain(self.unmeasured.1.clone()).collect()
    }

    pub(crate) fn of_cloth(cloth: ClothState<'_>) -> Self {
        let (piece, mut health) = (cloth.piece, Health::default());
        let at = cloth.state.current();
        let Reach { all, linear, measured: (beyond, words) } = cloth.reach();
        [health.yarn_strain, health.shear_angle] = all;
        // A lattice has no yarns, and no law to leave.
        health.linear = if piece.is_sheet() {
            (piece.has_membrane_law() || piece.curved().is_some()).then_some(linear)
        } else {
            Some([0.0; 2])
        };
        let warning = || format!("cloth {:?} leaves its measured range: {words}", piece.name);
        health.unmeasured = (beyond, (beyond > MEASURED).then(warning));
        let limit_used = |(strain, fabric): (Vec3, &Fabric)| {
            let limit = fabric.limit?;
            Some(
                (0..2)
                    .map(|yarn| ((1.0 + 2.0 * strain[yarn]).sqrt() - 1.0) / (limit[yarn] - 1.0))
                    .fold(0.0, f64::max),
            )
        };
        health.limit_used = piece.limited_strains(&at).into_iter().filter_map(limit_used).reduce(f64::max);
        health.note_turns(cloth);
        health
    }

    /// Sets the sharpest turn, and how coarse the mesh is for its folds.
    fn note_turns(&mut self, cloth: ClothState<'_>) {
        let (piece, positions) = (cloth.piece, cloth.surface_points());
        let turn = |fold: &Fold| (fold.turn(|vertex| positions[vertex]).abs(), positions[fold.points[0]]);
        // A lattice is its own model, and no mesh of another.
        let turns = threads::map_many(if !piece.is_sheet() { &[] } else { &piece.folds[..] }, 512, turn);
        let Some(&(sharpest, place)) = turns.iter().max_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        // A mesh that adapts has most of its edges where the folds are sharpest, so there they count by their area.
        let weights = piece.folds.iter().map(|fold| {
            let [a, b, c, d] = fold.points.map(|point| positions[point]);
            if piece.curved().is_some() {
                (b - a).cross(&(c - a)).norm() + (b - a).cross(&(d - a)).norm()
            } else {
                1.0
            }
        });
        let sharp = weights.clone().zip(&turns).filter(|entry| entry.1.0 > SHARP_TURN).map(|entry| entry.0);
        let share = sharp.sum::<f64>() / weights.sum::<f64>();
        let warning = format!(
            "cloth {:?}: the mesh is too coarse for its curvature: {:.1} % of the edges turn by over {:.0}°, and one by {:.0}° at {:.4?} m; refine it",
            piece.name,
            100.0 * share,
            SHARP_TURN.to_degrees(),
            sharpest.to_degrees(),
            place.as_slice()
        );
        self.sharpest_turn = sharpest;
        self.coarse = (share, (share > SHARP_SHARE).then_some(warning));
    }
}
