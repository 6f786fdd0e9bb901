//! The material at an element's point: how its generalised strains give energy, stress and tangent.
//!
//! Elements supply only kinematics. The linear law is evaluated on all the lanes at once. A `Law` that a program
//! supplies is called for one lane after another, and the rest of the element stays on the vector path.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use nalgebra::Matrix3;

use super::interface::Configuration;
use crate::material::{Relaxed, Response, SharedLaw, TensionField};
use crate::numerics::lanes::{LANES, Lanes, Line, Symmetric, Triple};
use crate::numerics::math::Vec3;

pub struct MaterialPoint {
    /// The linear law on the element's own strains, times its area. Dampers use it even beside another law.
    pub stiffness: Matrix3<f64>,
    law: Option<Box<LawPoint>>,
}

#[derive(Clone)]
enum PointLaw {
    Plain(SharedLaw),
    Wrinkling(Arc<TensionField>),
}

/// With the element's strains `r`, the energy is `A W(K r)`.
#[derive(Clone)]
pub struct LawPoint {
    law: PointLaw,
    /// `K`.
    to_strain: Matrix3<f64>,
    area: f64,
    /// Its place in the model's history.
    history: Range<usize>,
    /// Whether the law goes slack. Along its tangent it could then have a compression that it never has.
    goes_slack: bool,
}

impl LawPoint {
    pub fn new(law: &SharedLaw, to_strain: Matrix3<f64>, area: f64, first: usize) -> Self {
        Self {
            law: PointLaw::Plain(law.clone()),
            to_strain,
            area,
            history: first..first + law.0.history_size(),
            goes_slack: false,
        }
    }

    pub fn wrinkling(field: &Arc<TensionField>, area: f64, first: usize) -> Self {
        let history = first..first + field.law.as_ref().map_or(0, |law| law.0.history_size());
        Self {
            law: PointLaw::Wrinkling(field.clone()),
            to_strain: Matrix3::identity(),
            area,
            history,
            goes_slack: true,
        }
    }

    /// A point of a law that has no history.
    pub fn slackening(law: &SharedLaw) -> Self {
        Self { goes_slack: true, ..Self::new(law, Matrix3::identity(), 1.0, 0) }
    }

    /// By `r`, given the whole model's history and the factor on the smoothing of wrinkles.
    fn respond(&self, strain: Vec3, history: &[f64], smoothing: f64) -> Relaxed {
        let strain = self.to_strain * strain;
        let history = history
            .get(self.history.clone())
            .map_or_else(|| vec![0.0; self.history.len()].into(), Cow::Borrowed);
        let response = match &self.law {
            PointLaw::Wrinkling(field) => field.respond(strain, &history, smoothing),
            PointLaw::Plain(law) => {
                let Response { energy, stress, tangent } = law.0.respond(strain.into(), &history);
                Relaxed { energy, stress: stress.into(), tangent: tangent.into(), elastic: strain }
            }
        };
        let back = self.to_strain.transpose() * self.area;
        Relaxed {
            energy: self.area * response.energy,
            stress: back * response.stress,
            tangent: back * response.tangent * self.to_strain,
            ..response
        }
    }
}

impl MaterialPoint {
    pub fn new(stiffness: Matrix3<f64>, law: Option<LawPoint>) -> Self {
        Self { stiffness, law: law.map(Box::new) }
    }

    /// Points of one kind can share a pack.
    pub fn kind(&self) -> usize {
        self.law.as_ref().map_or(0, |law| 1 + usize::from(law.goes_slack))
    }

    /// The energy's gradient by the element's strains.
    pub fn stress(&self, strain: Vec3, at: &Configuration<'_>) -> Vec3 {
        self.law.as_ref().map_or_else(
            || self.stiffness * strain,
            |law| law.respond(strain, at.history, at.smoothing).stress,
        )
    }

    /// The strain without what wrinkles have taken up.
    pub fn elastic(&self, strain: Vec3, at: &Configuration<'_>) -> Vec3 {
        let wrinkling = self.law.as_ref().filter(|point| matches!(point.law, PointLaw::Wrinkling(_)));
        wrinkling.map_or(strain, |law| law.respond(strain, at.history, at.smoothing).elastic)
    }

    /// Moves its part of the `history` on to the end of a step, and returns the energy that was lost.
    pub fn update(&self, strain: impl FnOnce() -> Vec3, history: &mut [f64]) -> f64 {
        let Some(point) = self.law.as_deref().filter(|point| !point.history.is_empty()) else { return 0.0 };
        let strain = strain();
        let before = point.respond(strain, history, 1.0);
        let law = match &point.law {
            PointLaw::Plain(law) => Some(law),
            PointLaw::Wrinkling(field) => field.law.as_ref(),
        };
        law.iter().for_each(|law| law.0.update(before.elastic.into(), &mut history[point.history.clone()]));
        before.energy - point.respond(strain, history, 1.0).energy
    }
}

/// Eight points, which all have a law of their own or all have none.
pub struct MaterialPoints {
    pub linear: Symmetric,
    laws: Option<Box<[LawPoint]>>,
    /// The third strain below which each of those is the linear law.
    linear_range: f64,
}

/// The responses of eight points.
#[derive(Default)]
struct Responses {
    energy: Line,
    stress: [Line; 3],
    tangent: [[Line; 3]; 3],
}

impl MaterialPoints {
    pub fn new(points: [&MaterialPoint; LANES]) -> Self {
        let range = |point: &MaterialPoint| match point.law.as_ref().map(|point| &point.law) {
            Some(PointLaw::Plain(law)) => law.0.linear_range(),
            _ => 0.0,
        };
        Self {
            linear_range: points.map(range).into_iter().fold(f64::INFINITY, f64::min),
            linear: Symmetric::new(points.map(|point| &point.stiffness)),
            laws: points.iter().map(|point| point.law.as_deref().cloned()).collect(),
        }
    }

    #[inline(always)]
    pub fn is_linear(&self) -> bool {
        self.laws.is_none()
    }

    /// There are none if the linear law holds at this `strain`.
    #[inline(always)]
    fn laws_at<V: Lanes>(&self, strain: Triple<V>) -> Option<&[LawPoint]> {
        let laws = self.laws.as_deref()?;
        let shears = strain.lines()[2];
        (0..LANES).any(|lane| shears[lane].abs() >= self.linear_range).then_some(laws)
    }

    /// The stress for the geometric stiffness, given the response at `strain` and the strain that the last step predicted.
    #[inline(always)]
    pub fn lagged_stress<V: Lanes>(
        &self,
        [strain, lagged]: [Triple<V>; 2],
        (stress, tangent): (Triple<V>, &[Triple<V>; 3]),
        at: &Configuration<'_>,
    ) -> Triple<V> {
        match &self.laws {
            Some(laws) if laws[0].goes_slack && at.lag.is_some() => {
                Triple::load(strain.0[0], &respond_each(laws, &lagged.lines(), at).stress)
            }
            _ => stress + (lagged - strain).by(tangent),
        }
    }

    #[inline(always)]
    pub fn energy<V: Lanes>(&self, strain: Triple<V>, at: &Configuration<'_>) -> V {
        match self.laws_at(strain) {
            None => self.linear.half_form(strain),
            Some(laws) => strain.0[0].load(&respond_each(laws, &strain.lines(), at).energy),
        }
    }

    /// The stress and the tangent.
    #[inline(always)]
    pub fn respond<V: Lanes>(
        &self,
        zero: V,
        strain: Triple<V>,
        at: &Configuration<'_>,
    ) -> (Triple<V>, [Triple<V>; 3]) {
        let Some(laws) = self.laws_at(strain) else {
            let stiffness = self.linear.load(zero);
            return (strain.by(&stiffness), stiffness);
        };
        let Responses { stress, tangent: [a, b, c], .. } = &respond_each(laws, &strain.lines(), at);
        (Triple::load(zero, stress), [Triple::load(zero, a), Triple::load(zero, b), Triple::load(zero, c)])
    }
}

/// It is kept out of line, so that it is compiled once and not for each instruction set.
#[inline(never)]
fn respond_each(laws: &[LawPoint], strains: &[Line; 3], at: &Configuration<'_>) -> Responses {
    let mut all = Responses::default();
    for (lane, law) in laws.iter().enumerate() {
        let Relaxed { energy, stress, tangent, .. } =
            law.respond(Vec3::from_fn(|row, _| strains[row][lane]), at.history, at.smoothing);
        all.energy[lane] = energy;
        for row in 0..3 {
            all.stress[row][lane] = stress[row];
            (0..3).for_each(|column| all.tangent[row][column][lane] = tangent[(row, column)]);
        }
    }
    all
}
