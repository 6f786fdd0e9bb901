//! The limit of a sequence in which the edge or the step is halved, and how far to trust it.
//!
//! If the error is `C hᵖ`, the last two changes `d₁` and `d₂` give `p = log₂(d₁/d₂)`, and the limit is `d₂/(2ᵖ − 1)`
//! past the last value. The error bar is Roache's grid convergence index (1994): that distance, for an order no
//! higher than the method's own, times a factor of safety.
//!
//! A sequence that is not asymptotic gets an estimate about its finest value instead: the same index for an order of one at most.

use crate::results::Reading;

/// Roache's cautious factor. At second order it makes the error bar as wide as the last change.
const SAFETY: f64 = 3.0;
/// An order is believed within this share of the method's own, or of the order that the levels before gave.
const AGREEMENT: f64 = 0.25;
/// Below this order, the limit is too far from the values to be told.
const LEAST_ORDER: f64 = 0.5;
/// Changes of up to this many times the solver's own error tell nothing of an order.
const NOISE: f64 = 4.0;
/// Changes that go one way and do not shrink are a trend, down to this share of that error.
const DRIFT: f64 = 1e-3;

/// Why a quantity has an error bar or none, and what would get it one.
#[derive(Clone, Copy, Debug)]
pub struct Diagnosis {
    pub finding: &'static str,
    pub advice: &'static str,
}

impl Diagnosis {
    pub const fn new(finding: &'static str, advice: &'static str) -> Self {
        Self { finding, advice }
    }
}

const TOO_FEW: Diagnosis = Diagnosis::new("needs three levels", "add a level");
const TO_AND_FRO: Diagnosis = Diagnosis::new("not yet asymptotic: it goes to and fro", "add two levels");
const SLOW: Diagnosis = Diagnosis::new("not yet asymptotic", "add a level, to see whether the order holds");
const GROWING: Diagnosis = Diagnosis::new(
    "not converging: the changes grow",
    "add a level; at a point load or a sharp corner it may have no limit",
);

/// One quantity at each level of a study, in SI.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Quantity {
    /// The probe's, with its axis.
    pub name: String,
    /// Such as `"m"`.
    pub unit: String,
    /// From the coarsest level on.
    pub values: Vec<f64>,
    /// The order that the last three levels show, if they change steadily one way.
    pub order: Option<f64>,
    /// The estimate of the limit. There is none unless the sequence is asymptotic.
    pub extrapolated: Option<f64>,
    /// The half-width of the error bar about that.
    pub error: Option<f64>,
    /// Where there is no error bar, a cautious half-width about the finest value. It needs two levels.
    pub estimate: Option<f64>,
    pub(crate) verdict: Diagnosis,
    /// What its error is judged against.
    pub(crate) scale: f64,
}

impl Quantity {
    /// Why it has an error bar or none, in words that may change.
    pub fn verdict(&self) -> &str {
        self.verdict.finding
    }

    /// `last` is the finest level's reading. A `doubt` is a reason why the levels cannot be compared.
    pub(crate) fn new(
        last: &Reading,
        values: Vec<f64>,
        expected_order: f64,
        tolerance: f64,
        doubt: Option<Diagnosis>,
    ) -> Self {
        let changes: Vec<_> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let (name, unit, noise) = (last.name.clone(), last.unit.clone(), tolerance * last.scale);
        let none = |verdict, order| Self {
            name: name.clone(),
            unit: unit.clone(),
            values: values.clone(),
            order,
            extrapolated: None,
            error: None,
            estimate: estimate(&changes).map(|estimate| estimate + noise),
            verdict,
            scale: last.scale,
        };
        let barred = |finding, order, limit, error| Self {
            extrapolated: Some(limit),
            error: Some(error + noise),
            estimate: None,
            ..none(Diagnosis::new(finding, ""), order)
        };
        let [ref earlier @ .., first, second] = changes[..] else { return none(TOO_FEW, None) };
        if let Some(doubt) = doubt {
            return none(doubt, None);
        }
        let is_drifting = second / first > (-LEAST_ORDER).exp2() && second.abs() > DRIFT * noise;
        if first.abs().max(second.abs()) <= NOISE * noise && !is_drifting {
            return barred("settled to the solver's tolerance", None, last.value, first.abs() + second.abs());
        }
        let Some(order) = order_of(first, second) else { return none(TO_AND_FRO, None) };
        let is_steady = earlier.last().is_some_and(|&before| is_steady([before, first, second]));
        let beyond = |order: f64| second / (order.exp2() - 1.0);
        let (limit, index) = (last.value + beyond(order), SAFETY * beyond(order.min(expected_order)).abs());
        if order >= LEAST_ORDER && (agrees(order, expected_order) || is_steady) {
            barred("asymptotic", Some(order), limit, index)
        } else if order > expected_order {
            // Two errors of opposite signs may have made the last change small.
            barred("faster than the method's order", Some(order), limit, index.max(first.abs() / 2.0))
        } else {
            none(if order > 0.0 { SLOW } else { GROWING }, Some(order))
        }
    }

    /// Whether the error bar is within a share of the value. A value near zero is judged as one of a hundredth of its scale.
    pub(crate) fn meets(&self, tolerance: f64) -> bool {
        self.extrapolated
            .zip(self.error)
            .is_some_and(|(value, error)| error <= tolerance * value.abs().max(0.01 * self.scale))
    }
}

/// Whether the last of three changes from level to level shows an order that can be believed. The first is zero if there were only three levels.
pub fn is_asymptotic(changes @ [_, first, second]: [f64; 3], expected_order: f64) -> bool {
    order_of(first, second).is_some_and(|order| order >= (1.0 - AGREEMENT) * expected_order)
        || is_steady(changes)
}

/// Whether three changes show the same order twice.
fn is_steady([before, first, second]: [f64; 3]) -> bool {
    order_of(first, second)
        .zip(order_of(before, first))
        .is_some_and(|(order, earlier)| agrees(order, earlier))
}

fn agrees(order: f64, other: f64) -> bool {
    (order - other).abs() <= AGREEMENT * other
}

fn order_of(first: f64, second: f64) -> Option<f64> {
    Some((first / second).log2()).filter(|order| order.is_finite())
}

/// The last change may be small by chance, so half of the one before counts too.
fn estimate(changes: &[f64]) -> Option<f64> {
    let (&second, earlier) = changes.split_last()?;
    let first = earlier.last().copied().unwrap_or(0.0);
    let order = order_of(first, second).map_or(1.0, |order| order.clamp(LEAST_ORDER, 1.0));
    Some(SAFETY * (second.abs() / (order.exp2() - 1.0)).max(first.abs() / 2.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(levels: i32, value: impl Fn(f64) -> f64) -> Quantity {
        let values: Vec<_> = (0..levels).map(|level| value(0.5_f64.powi(level))).collect();
        let last =
            Reading { name: String::new(), unit: String::new(), value: values[values.len() - 1], scale: 1.0 };
        Quantity::new(&last, values, 2.0, 1e-9, None)
    }

    #[test]
    fn an_error_bar_holds_the_limit_whatever_the_next_term() {
        let mut barred = 0;
        for (levels, next) in
            (3..6).flat_map(|levels| (-40..40).map(move |tenths| (levels, f64::from(tenths) / 10.0)))
        {
            let quantity = of(levels, |h| 7.0 + h * h + next * h.powi(3));
            barred += usize::from(quantity.error.is_some());
            assert!(
                quantity
                    .extrapolated
                    .zip(quantity.error)
                    .is_none_or(|(value, error)| (value - 7.0).abs() < error),
                "{quantity:?}"
            );
        }
        assert!(barred > 80);
    }

    #[test]
    fn a_high_order_gets_a_bar_and_whatever_has_none_gets_an_estimate() {
        for order in [2.8, 4.0, 9.0] {
            let quantity = of(3, |h| 7.0 + h.powf(order));
            assert!((quantity.extrapolated.unwrap() - 7.0).abs() < 1e-12 && quantity.estimate.is_none());
        }
        // A soft error of the first order, against a stiff one of the second.
        for (levels, stiff) in (3..6).flat_map(|levels| (-40..40).map(move |tenths| (levels, tenths))) {
            let quantity = of(levels, |h| 7.0 - h + f64::from(stiff) / 10.0 * h * h);
            let (center, width) = quantity
                .extrapolated
                .zip(quantity.error)
                .or(quantity.values.last().copied().zip(quantity.estimate))
                .unwrap();
            assert!(quantity.error.is_some() || (center - 7.0).abs() < width, "{quantity:?}");
        }
        assert_eq!([of(1, |h| h).estimate, of(2, |h| h).estimate], [None, Some(1.5 + 1e-9)]);
    }

    #[test]
    fn an_unexpected_order_needs_a_fourth_level_and_a_logarithm_never_gets_a_bar() {
        assert_eq!(of(3, |h| 7.0 + h).error, None);
        assert_eq!(of(4, |h| 7.0 + h).extrapolated, Some(7.0));
        assert_eq!(
            [
                of(6, f64::ln).error,
                of(5, |h| 1.0 / h).error,
                of(4, |h| (1.0 / h).sin()).error,
                of(2, |h| h * h).error
            ],
            [None; 4]
        );
        assert_eq!([of(3, |_| 7.0).error, of(3, |h| 1e-9 * h.ln()).error], [Some(1e-9), None]);
    }
}
