//! What a fit gives.

use serde::{Deserialize, Serialize};

use super::Log;
use crate::material::Card;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measurement {
    pub name: String,
    pub value: f64,
    pub uncertainty: f64,
}

impl Measurement {
    /// Lengths and extensions are compared by their logarithms, so that a start that is far too small still
    /// has a slope. Near the measurement that is the miss over the uncertainty.
    pub fn residual(&self, simulated: f64) -> f64 {
        match self.value > self.uncertainty {
            true => (simulated / self.value).max(1e-12).ln() * self.value / self.uncertainty,
            false => (simulated - self.value) / self.uncertainty,
        }
    }
}

pub struct Varied {
    pub name: String,
    /// Its value over the given card's. Of a pair, it is the geometric mean.
    pub factor: f64,
    /// Its relative standard error, if the data determine it.
    pub error: Option<f64>,
    /// What the card now has, in SI: one number, or one for each yarn.
    pub values: Vec<f64>,
    pub unit: &'static str,
}

/// A measured curve beside the fitted one, in the units of its axes' labels.
pub struct Comparison {
    pub title: String,
    pub axes: [&'static str; 2],
    /// Each has a name, what was measured, and what the fitted card gives.
    pub curves: Vec<(String, [Vec<[f64; 2]>; 2])>,
}

impl Comparison {
    /// From extensions and forces per width, in SI.
    pub fn tensile(title: String, curves: [&[[f64; 2]]; 2]) -> Self {
        let curves =
            curves.map(|rows| rows.iter().map(|&[extension, force]| [100.0 * extension, force]).collect());
        Self {
            title,
            axes: ["extension (%)", "force per width (N/m)"],
            curves: vec![(String::new(), curves)],
        }
    }
}

/// A fitted card, its residuals, and what the data leave open.
pub struct Fitted {
    pub(crate) card: Card,
    pub(crate) varied: Vec<Varied>,
    /// Each with what the fitted card gives.
    pub(crate) measurements: Vec<(Measurement, f64)>,
    pub(crate) comparisons: Vec<Comparison>,
    pub(crate) converged: bool,
    pub(crate) log: Log,
}

impl Fitted {
    /// The card.
    pub fn card(&self) -> &Card {
        &self.card
    }

    /// The varied values that the data do not determine, alone or apart from each other.
    pub fn undetermined(&self) -> impl Iterator<Item = &str> {
        self.varied.iter().filter(|varied| varied.error.is_none()).map(|varied| varied.name.as_str())
    }

    /// Each varied value's key, the factor that it was multiplied by, and its relative standard error if the data determine it.
    pub fn factors(&self) -> impl Iterator<Item = (&str, f64, Option<f64>)> {
        self.varied.iter().map(|varied| (varied.name.as_str(), varied.factor, varied.error))
    }

    /// Each measurement's name, its value, and what the fitted card gives for it.
    pub fn residuals(&self) -> impl Iterator<Item = (&str, f64, f64)> {
        self.measurements.iter().map(|(real, fitted)| (real.name.as_str(), real.value, *fitted))
    }

    /// Whether the search ended with nothing more to gain. The residuals may be large all the same.
    pub fn converged(&self) -> bool {
        self.converged
    }
}
