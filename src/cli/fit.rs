//! `selvedge fit`.

use std::f64::consts::FRAC_PI_2;
use std::path::PathBuf;

use indicatif::ProgressBar;
use selvedge::{Fit, Fitted, RawReadings, parse_angle, parse_length, read_tensile_curve};

use super::console::Failure;
use super::lab::{DrapeOptions, Outcome, Setup};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    setup: Setup,
    /// The card's values to adjust, such as bending or stretch.warp,stretch.weft,shear. U3M readings, a .u3m, .u3ma or .json file in the card's place, need none.
    #[arg(long, value_name = "KEYS", value_delimiter = ',')]
    vary: Vec<String>,
    /// A measured drape coefficient, from 0 to 1.
    #[arg(long, value_name = "COEFFICIENT")]
    drape: Option<f64>,
    /// Measured bending lengths along the warp and then the weft, as in 16mm,13mm; or at an angle, as in 14mm@45.
    #[arg(long, value_name = "LENGTH[@ANGLE]", value_delimiter = ',', value_parser = |text: &str| at_angle(text, parse_length))]
    bending_length: Vec<(f64, Option<f64>)>,
    /// CSV or .xlsx tables of extension and force, along the warp and then the weft; or at an angle, as in bias.csv@45.
    #[arg(long, value_name = "FILE[@ANGLE]", value_parser = |text: &str| at_angle(text, |path| Ok::<_, String>(PathBuf::from(path))))]
    tensile: Vec<(PathBuf, Option<f64>)>,
    #[command(flatten, next_help_heading = "The drape test")]
    options: DrapeOptions,
}

fn at_angle<T, E: ToString>(
    text: &str,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<(T, Option<f64>), String> {
    let split =
        text.rsplit_once('@').and_then(|(value, angle)| Some((value, Some(parse_angle(angle).ok()?))));
    let (value, angle) = split.unwrap_or((text, None));
    Ok((parse(value).map_err(|error| error.to_string())?, angle))
}

/// Gives the first two items that have no angle those of the warp and the weft.
fn with_angles<T>(items: &[(T, Option<f64>)]) -> Result<Vec<(&T, f64)>, Failure> {
    let mut yarns = [0.0, FRAC_PI_2].into_iter();
    let placed = items.iter().map(|(item, angle)| Some((item, angle.or_else(|| yarns.next())?)));
    placed
        .collect::<Option<_>>()
        .ok_or_else(|| Failure::bad_input("only the warp and the weft need no angle; add one, as in @45"))
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let (setup, bar) = (&arguments.setup, ProgressBar::new_spinner());
    let observe = |misfit: f64| {
        bar.inc(1);
        bar.set_message(format!(
            "trial {}: the residuals are {misfit:.2} times their uncertainty",
            bar.position()
        ));
    };
    let ending = setup.card.card.extension().unwrap_or_default();
    let is_raw = ["json", "u3m", "u3ma"].iter().any(|known| ending.eq_ignore_ascii_case(known));
    let outcome = if is_raw { from_raw(arguments, observe) } else { from_card(arguments, observe) };
    bar.finish_and_clear();
    let outcome = outcome?;
    let fitted = &outcome.result;
    setup.conclude(fitted.card().warnings().len(), &outcome, fitted.write(&setup.output.out), false)?;
    if fitted.converged() {
        Ok(())
    } else {
        Err(Failure::solve(
            "the fit found no minimum; its best card was written\n  help: start nearer the measurements, or vary a value that they depend on",
        ))
    }
}

fn from_raw(arguments: &Arguments, observe: impl Fn(f64) + Send + Sync) -> Result<Outcome<Fitted>, Failure> {
    let Arguments { setup, vary, drape, bending_length, tensile, .. } = arguments;
    if vary.len() + drape.iter().count() + bending_length.len() + tensile.len() > 0 {
        return Err(Failure::bad_input(
            "raw readings are fitted alone\n  help: leave out --vary and the measurements, and then fit the fitted.toml to those",
        ));
    }
    let readings = RawReadings::load(&setup.card.card).map_err(Failure::bad_input)?;
    setup.conduct(&[], |kept| readings.options(kept.clone()).fit(observe))
}

fn from_card(arguments: &Arguments, observe: impl Fn(f64) + Send) -> Result<Outcome<Fitted>, Failure> {
    if arguments.vary.is_empty() {
        return Err(Failure::bad_input(
            "a card's fit needs --vary\n  help: name the values to adjust, as in --vary bending,shear",
        ));
    }
    let (setup, card) = (&arguments.setup, arguments.setup.card.load()?);
    let mut fit = arguments.vary.iter().fold(Fit::default(), Fit::vary);
    if let Some(coefficient) = arguments.drape {
        fit = fit.drape(coefficient, arguments.options.test());
    }
    for (&length, angle) in with_angles(&arguments.bending_length)? {
        fit = fit.bending_length(angle, length);
    }
    for (path, angle) in with_angles(&arguments.tensile)? {
        fit = fit.tensile(angle, &read_tensile_curve(path).map_err(Failure::bad_input)?);
    }
    let curves = Vec::from_iter(arguments.tensile.iter().map(|curve| &curve.0));
    setup.conduct(&curves, |kept| fit.options(kept.clone()).run(&card, observe))
}
