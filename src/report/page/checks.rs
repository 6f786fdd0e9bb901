//! Whether to trust a result.

use serde::Serialize;

use super::rounded;
use crate::measure::Health;
use crate::solve::Simulation;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// It is only to be known.
    Note,
    Good,
    Doubtful,
    Bad,
}

#[derive(Serialize)]
pub struct Check {
    pub grade: Grade,
    name: &'static str,
    finding: String,
}

impl Check {
    pub fn new(grade: Grade, name: &'static str, finding: impl Into<String>) -> Self {
        Self { grade, name, finding: finding.into() }
    }

    pub fn doubtful_if(is_doubtful: bool, name: &'static str, finding: impl Into<String>) -> Self {
        Self::new(if is_doubtful { Grade::Doubtful } else { Grade::Good }, name, finding)
    }

    /// From the error, if there was one.
    pub fn convergence(error: Option<&str>, iterations: usize) -> Self {
        match error {
            Some(error) => Self::new(Grade::Bad, "Converged", format!("No: {error}")),
            None => Self::new(
                Grade::Good,
                "Converged",
                format!("Every solve met its tolerance, in {iterations} Newton iterations."),
            ),
        }
    }
}

pub fn of_health(health: &Health) -> [Check; 2] {
    let limit = health
        .limit_used
        .map(|used| format!(" That uses up to {} % of their limit.", rounded(100.0 * used, 3)))
        .unwrap_or_default();
    let strains = format!(
        "The yarns stretch by up to {} % and shear by up to {:.1}°.{limit}",
        rounded(100.0 * health.yarn_strain, 3),
        health.shear_angle.to_degrees()
    );
    let turn = match health.sharpest_turn {
        0.0 => "No edge of a sheet is bent.".into(),
        turn => format!("The sharpest turn across an edge is {:.0}°.", turn.to_degrees()),
    };
    [
        Check::doubtful_if(
            health.is_jammed() || health.is_overstretched(),
            "Limits",
            strains
                + if health.is_jammed() { " Real cloth would have jammed." } else { "" }
                + if health.is_overstretched() {
                    " That is far outside the range of a linear law."
                } else {
                    ""
                },
        ),
        Check::doubtful_if(
            health.is_too_coarse(),
            "Mesh",
            turn + if health.is_too_coarse() { " It is too coarse for its folds." } else { "" },
        ),
    ]
}

pub fn of_solve(simulation: &Simulation, error: Option<&str>) -> Vec<Check> {
    let (state, tally) = (simulation.state(), &simulation.tally);
    let stability = match state.is_stable() {
        Some(true) => Check::new(
            Grade::Good,
            "Stable",
            "The exact Hessian has no negative curvature. Other stable states may exist.",
        ),
        Some(false) => {
            Check::new(Grade::Bad, "Stable", "No: it is a saddle that the solver could not leave.")
        }
        None => Check::new(Grade::Note, "Stable", "Only an equilibrium is checked."),
    };
    let contact = match state.bearing.holds.len() {
        _ if state.model.0.contact.world.is_empty() => {
            Check::new(Grade::Note, "Contact", "It is off, so the cloth may pass through itself.")
        }
        0 if tally.clearance() == 1.0 => Check::new(Grade::Good, "Contact", "Nothing touched."),
        pairs => {
            let finding = format!(
                "{pairs} pairs touch at the end. No gap fell below {:.0} % of what the thickness asks for.",
                100.0 * tally.clearance()
            );
            Check::doubtful_if(tally.is_squeezed(), "Contact", finding)
        }
    };
    let energies = state.energies();
    let ledger =
        energies.entry("imbalance").zip(energies.entry("numerical_loss")).map(|(imbalance, lost)| {
            Check::new(
                if tally.gain(&simulation.settings, state).is_some() { Grade::Bad } else { Grade::Note },
                "Energy",
                format!(
                    "The ledger balances to {} J. The integrator itself took {} J.",
                    rounded(imbalance.abs(), 2),
                    rounded(lost, 3)
                ),
            )
        });
    let doubts = state
        .doubts()
        .into_iter()
        .map(|doubt| Check::new(Grade::Doubtful, doubt.name, format!("In {}.", doubt.finding)));
    let air = state.has_lift().map(|has_lift| {
        let law = "The drag law is no model of lift: it has no circulation, wake or shelter.";
        match has_lift {
            true => Check::new(
                Grade::Doubtful,
                "Air",
                format!("{law} Much of the force here is across the wind, and may be several times too low."),
            ),
            false => Check::new(Grade::Note, "Air", law),
        }
    });
    [Check::convergence(error, simulation.trace().len()), stability]
        .into_iter()
        .chain(of_health(&tally.health))
        .chain(doubts)
        .chain(air)
        .chain([contact])
        .chain(ledger)
        .collect()
}
