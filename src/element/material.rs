//! The material at an element's point: how its generalised strains give energy, stress and tangent.
//!
//! Elements supply only kinematics. The linear law is evaluated on all the lanes at once. A `Law` that a program
//! supplies is called for one lane after another, and the rest of the element stays on the vector path.

use std::ops::Range;

use nalgebra::Matrix3;

use super::interface::Configuration;
use crate::material::SharedLaw;
use crate::numerics::lanes::{LANES, Lanes, Line, Symmetric, Triple};
use crate::numerics::math::Vec3;

pub struct MaterialPoint {
    /// The linear law on the element's own strains, times its area. Dampers use it even beside another law.
    pub stiffness: Matrix3<f64>,
    law: Option<Box<LawPoint>>,
}

/// With the element's strains `r`, the energy is `A W(K r)`.
#[derive(Clone)]
pub struct LawPoint {
    law: SharedLaw,
    /// `K`.
    to_strain: Matrix3<f64>,
    area: f64,
    /// Its place in the model's history.
    history: Range<usize>,
}

impl LawPoint {
    pub fn new(law: &SharedLaw, to_strain: Matrix3<f64>, area: f64, first: usize) -> Self {
        Self { law: law.clone(), to_strain, area, history: first..first + law.0.history_size() }
    }

    /// The energy and its derivatives by `r`, given the whole model's history.
    fn respond(&self, strain: Vec3, history: &[f64]) -> (f64, Vec3, Matrix3<f64>) {
        let strain = (self.to_strain * strain).into();
        let response = match history.get(self.history.clone()) {
            Some(own) => self.law.0.respond(strain, own),
            None => self.law.0.respond(strain, &vec![0.0; self.history.len()]),
        };
        let back = self.to_strain.transpose() * self.area;
        let tangent = back * Matrix3::from(response.tangent) * self.to_strain;
        (self.area * response.energy, back * Vec3::from(response.stress), tangent)
    }
}

impl MaterialPoint {
    pub fn new(stiffness: Matrix3<f64>, law: Option<LawPoint>) -> Self {
        Self { stiffness, law: law.map(Box::new) }
    }

    pub fn has_law(&self) -> bool {
        self.law.is_some()
    }

    /// The energy's gradient by the element's strains.
    pub fn stress(&self, strain: Vec3, at: &Configuration<'_>) -> Vec3 {
        self.law.as_ref().map_or_else(|| self.stiffness * strain, |law| law.respond(strain, at.history).1)
    }

    /// Moves its part of the `history` on to the end of a step, and returns the energy that was lost.
    pub fn update(&self, strain: impl FnOnce() -> Vec3, history: &mut [f64]) -> f64 {
        let Some(point) = self.law.as_deref().filter(|point| !point.history.is_empty()) else { return 0.0 };
        let strain = strain();
        let before = point.respond(strain, history).0;
        point.law.0.update((point.to_strain * strain).into(), &mut history[point.history.clone()]);
        before - point.respond(strain, history).0
    }
}

/// Eight points, which all have a law of their own or all have none.
pub struct MaterialPoints {
    pub linear: Symmetric,
    laws: Option<Box<[LawPoint]>>,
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
        Self {
            linear: Symmetric::new(points.map(|point| &point.stiffness)),
            laws: points.iter().map(|point| point.law.as_deref().cloned()).collect(),
        }
    }

    #[inline(always)]
    pub fn is_linear(&self) -> bool {
        self.laws.is_none()
    }

    #[inline(always)]
    pub fn energy<V: Lanes>(&self, strain: Triple<V>, at: &Configuration<'_>) -> V {
        match &self.laws {
            None => self.linear.half_form(strain),
            Some(laws) => strain.0[0].load(&respond_each(laws, &strain.lines(), at.history).energy),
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
        let Some(laws) = &self.laws else {
            let stiffness = self.linear.load(zero);
            return (strain.by(&stiffness), stiffness);
        };
        let Responses { stress, tangent: [a, b, c], .. } = &respond_each(laws, &strain.lines(), at.history);
        (Triple::load(zero, stress), [Triple::load(zero, a), Triple::load(zero, b), Triple::load(zero, c)])
    }
}

/// It is kept out of line, so that it is compiled once and not for each instruction set.
#[inline(never)]
fn respond_each(laws: &[LawPoint], strains: &[Line; 3], history: &[f64]) -> Responses {
    let mut all = Responses::default();
    for (lane, law) in laws.iter().enumerate() {
        let (energy, stress, tangent) = law.respond(Vec3::from_fn(|row, _| strains[row][lane]), history);
        all.energy[lane] = energy;
        for row in 0..3 {
            all.stress[row][lane] = stress[row];
            (0..3).for_each(|column| all.tangent[row][column][lane] = tangent[(row, column)]);
        }
    }
    all
}
