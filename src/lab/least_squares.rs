//! Gauss–Newton for a few unknowns and costly residuals, which leaves alone what they do not determine.
//!
//! The unknowns are logarithms, and the residuals are in units of their uncertainty.

use nalgebra::{DMatrix, DVector};

/// The step of the differences that stand in for a Jacobian that is not known. It is wide, because a cycle's response is rough at a finer scale.
const DIFFERENCE_STEP: f64 = 0.2;
/// A combination is undetermined if changing it by a factor of `e` moves the residuals by less than this.
const UNSEEN_CHANGE: f64 = 1.0;
/// A combination is also undetermined if it moves the residuals by less than this share of what the best-determined one does.
const UNSEEN_SHARE: f64 = 1e-3;
/// With no slope, a residual of this many uncertainties means a plateau, and not a minimum.
const PLATEAU: f64 = 3.0;
const MAX_STEP: f64 = 1.5;
const MAX_ITERATIONS: usize = 30;
const MAX_HALVINGS: usize = 3;

pub struct Minimum {
    pub unknowns: DVector<f64>,
    /// Each unknown's standard error, if it is determined.
    pub errors: Vec<Option<f64>>,
    /// Whether it stopped with nothing more to gain.
    pub converged: bool,
}

/// The residuals at one point, and their Jacobian if that is known.
pub struct Residuals(pub DVector<f64>, pub Option<DMatrix<f64>>);

impl From<DVector<f64>> for Residuals {
    fn from(residuals: DVector<f64>) -> Self {
        Self(residuals, None)
    }
}

/// The root mean square of some `residuals`, by which a fit shows its progress.
pub fn misfit(residuals: &DVector<f64>) -> f64 {
    residuals.norm() / (residuals.len() as f64).sqrt()
}

/// Starts from zero, and stops when a step would change the residuals by less than `enough`.
pub fn minimize<T: Into<Residuals>, E>(
    count: usize,
    enough: f64,
    is_fatal: fn(&E) -> bool,
    mut attempt: impl FnMut(&DVector<f64>) -> Result<T, E>,
) -> Result<Minimum, E> {
    let mut x = DVector::zeros(count);
    let mut residuals = |x: &DVector<f64>| attempt(x).map(Into::<Residuals>::into);
    let Residuals(mut here, mut jacobian) = residuals(&x)?;
    let (mut is_fresh, mut converged) = (true, false);
    let mut errors: Vec<Option<f64>> = Vec::new();
    for _ in 0..MAX_ITERATIONS {
        let slopes: &mut DMatrix<f64> = match &mut jacobian {
            Some(slopes) => slopes,
            none => {
                let column = |unknown| {
                    let step = DVector::from_fn(count, |row, _| DIFFERENCE_STEP * f64::from(row == unknown));
                    Ok((residuals(&(&x + step))?.0 - &here) / DIFFERENCE_STEP)
                };
                is_fresh = true;
                none.insert(DMatrix::from_columns(&(0..count).map(column).collect::<Result<Vec<_>, E>>()?))
            }
        };
        let (inverse, seen) = invert(slopes);
        errors =
            (0..count).map(|unknown| (seen[unknown] > 0.99).then(|| inverse.row(unknown).norm())).collect();
        let mut step = -&inverse * &here;
        if (&*slopes * &step).norm() < enough {
            // With no slope at all and a large miss, it may only be on a plateau.
            converged = seen.max() > 0.0 || here.amax() < PLATEAU;
            break;
        }
        step *= (MAX_STEP / step.amax()).min(1.0);
        let mut lower = None;
        for _ in 0..=MAX_HALVINGS {
            lower = match residuals(&(&x + &step)) {
                Err(error) if is_fatal(&error) => return Err(error),
                // A trial that cannot be solved is only too long a step.
                trial => trial.ok().filter(|there| there.0.norm() < here.norm()),
            };
            if lower.is_some() || !is_fresh {
                break;
            }
            step /= 2.0;
        }
        match lower {
            Some(Residuals(there, Some(new_slopes))) => {
                (x, here, *slopes, is_fresh) = (x + step, there, new_slopes, true)
            }
            Some(Residuals(there, None)) => {
                // Broyden's update spares new differences while it works.
                *slopes += (&there - &here - &*slopes * &step) * step.transpose() / step.norm_squared();
                (x, here, is_fresh) = (x + step, there, false);
            }
            None if is_fresh => {
                converged = (&*slopes * &inverse * &here).norm() < 1.0;
                break;
            }
            None => jacobian = None,
        }
    }
    // A law that misses the data is less sure than their uncertainties say, by Birge's ratio.
    let birge = (here.norm_squared() / here.len().saturating_sub(count).max(1) as f64).sqrt().max(1.0);
    errors.iter_mut().flatten().for_each(|error| *error *= birge);
    Ok(Minimum { unknowns: x, errors, converged })
}

/// The pseudo-inverse, and the share of each unknown that lies in determined combinations.
fn invert(jacobian: &DMatrix<f64>) -> (DMatrix<f64>, DVector<f64>) {
    let least = UNSEEN_CHANGE.max(UNSEEN_SHARE * jacobian.singular_values().max());
    let inverse = jacobian.clone().pseudo_inverse(least).expect("the threshold is positive");
    let seen = (&inverse * jacobian).diagonal();
    (inverse, seen)
}

#[test]
fn it_finds_what_is_determined_and_leaves_the_rest() {
    // Only the first unknown and the sum of the next two have any effect.
    let residuals = |x: &DVector<f64>| {
        Ok::<_, ()>(
            DVector::from_vec(vec![x[0].exp() - 5.0, x[0].exp() - 7.0, (x[1] + x[2]).exp() - 4.0]) * 10.0,
        )
    };
    let minimum = minimize(4, 1e-6, |()| false, residuals).unwrap();
    approx::assert_relative_eq!(
        minimum.unknowns.map(f64::exp).as_slice(),
        &[6.0, 2.0, 2.0, 1.0][..],
        max_relative = 1e-5
    );
    assert_eq!(minimum.errors.iter().map(Option::is_some).collect::<Vec<_>>(), [true, false, false, false]);
    assert!(minimum.converged);
}
