//! Whether to trust a solve.

use crate::document::rounded;
use crate::results::{Check, Grade, Verdict, of_health};
use crate::solve::adapting::adaptation::TOO_COARSE;
use crate::solve::stepping::simulation::Simulation;
use crate::solve::stepping::track::MotionError;
use crate::state::State;

/// The integrator's loss rivals the real ones from this share of them.
const RIVAL: f64 = 0.5;
/// The integrator's loss shows in the motion from this share of the peak supply of energy, which slows it by a twentieth.
const SHOWING: f64 = 0.1;

fn in_mm(length: f64) -> String {
    rounded(1e3 * length, 2)
}

pub fn of_solve(simulation: &Simulation, error: Option<&str>) -> Vec<Check> {
    let (state, statistics) = (simulation.state(), &simulation.statistics);
    let warnings = state
        .warnings()
        .into_iter()
        .map(|warning| Check::new(Grade::Doubtful, warning.name, format!("In {}.", warning.finding)));
    let snap = simulation
        .snap()
        .map(|finding| Check::new(Grade::Doubtful, "Path", format!("It is not continuous: {finding}.")));
    [convergence(simulation, error), stability(simulation)]
        .into_iter()
        .chain(of_health(&statistics.health))
        .chain(warnings)
        .chain(snap)
        .chain(air(state))
        .chain([contact(simulation)])
        .chain(energy(simulation))
        .collect()
}

fn stability(simulation: &Simulation) -> Check {
    let state = simulation.state();
    match state.is_stable() {
        Some(true)
            if simulation.adaptation.shortfall.is_some() && simulation.settings.misses_wrinkles(state) =>
        {
            Check::new(Grade::Doubtful, "Stable", format!("Perhaps only on this mesh: {TOO_COARSE}."))
        }
        Some(true) => Check::new(
            Grade::Good,
            "Stable",
            "The exact Hessian has no negative curvature. Other stable states may exist.",
        ),
        Some(false) => {
            Check::new(Grade::Bad, "Stable", "No: it is a saddle that the solver could not leave.")
        }
        None => Check::new(Grade::Note, "Stable", "Only an equilibrium is checked."),
    }
}

fn contact(simulation: &Simulation) -> Check {
    let (state, statistics) = (simulation.state(), &simulation.statistics);
    match state.contact.pairs.len() {
        _ if state.model.0.contact.world.is_empty() => {
            Check::new(Grade::Note, "Contact", "It is off, so the cloth may pass through itself.")
        }
        0 if statistics.clearance() == 1.0 => Check::new(Grade::Good, "Contact", "Nothing touched."),
        pairs => {
            let finding = format!(
                "{pairs} pairs touch at the end. No gap fell below {:.0} % of what the thickness asks for.",
                100.0 * statistics.clearance()
            );
            Check::doubtful_if(statistics.is_squeezed(), "Contact", finding)
        }
    }
}

/// What the laws of the air leave out.
fn air(state: &State) -> impl Iterator<Item = Check> {
    let drag = state.has_lift().map(|has_lift| {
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
    let lattice = state.lattice_error().map(|error| {
        let law = "The vortex lattice holds for attached flow, and is rough past stall. It has no mast and no hull.";
        Check::new(
            Grade::Note,
            "Air",
            format!("{law} Its cells leave an estimated {} N of error in the force.", rounded(error, 2)),
        )
    });
    drag.into_iter().chain(lattice)
}

/// A motion's ledger. The integrator's loss is doubtful where it rivals the real ones, and is enough to show in the motion.
fn energy(simulation: &Simulation) -> Option<Check> {
    let (state, statistics) = (simulation.state(), &simulation.statistics);
    let (imbalance, lost) =
        (state.energies().entry("imbalance")?, state.ledger.numerical_loss + state.ledger.transfer_loss);
    let (real, peak) = (state.physical_loss(), statistics.peak_kinetic);
    let is_rival = lost > RIVAL * real
        && lost > SHOWING * statistics.peak_supply
        && lost > simulation.settings.tolerance * state.ledger.opening.abs();
    let mut finding = format!(
        "The integrator and the changes of mesh took {} J, where real losses took {} J and motion held at most {} J. The ledger balances to {} J.",
        rounded(lost, 3),
        rounded(real, 3),
        rounded(peak, 3),
        rounded(imbalance.abs(), 2)
    );
    if statistics.retaken > 0 {
        finding += &format!(
            " {} of the {} steps and parts would have made energy, and were taken again by backward Euler.",
            statistics.retaken, statistics.parts
        );
    }
    if is_rival {
        finding += match simulation.settings.chooses_steps() {
            true => " To lessen its share, lower solve.motion_error.",
            false => " To lessen its share, leave out solve.integrator.",
        };
    }
    Some(Check::doubtful_if(is_rival, "Energy", finding))
}

/// The estimate of a motion's error, which may be of its steps alone.
fn of_motion(simulation: &Simulation) -> Check {
    let (settings, model) = (&simulation.settings, &simulation.state().model);
    let wanted = settings.wanted_motion_error(model);
    let Some(MotionError { worst, parted_at }) = simulation.motion_error else {
        return Check::new(
            Grade::Note,
            "Error",
            "This motion has no estimate. Study the time step and the mesh.",
        );
    };
    let causes = if model.0.curving.is_some() {
        "The steps and the mesh leave"
    } else {
        "On its given mesh, the steps leave"
    };
    let finding = match parted_at {
        Some(time) => format!(
            "The motion is chaotic, or too rough: by {} s it has outrun its estimate, which was {} mm until then. Trust only its broad features after that.",
            rounded(time, 3),
            in_mm(worst)
        ),
        None => format!(
            "{causes} an estimated {} mm of error in the shape at its worst time, where {} {} mm.",
            in_mm(worst),
            if settings.motion_error.is_some() { "the aim was" } else { "the default is" },
            in_mm(wanted)
        ),
    };
    Check::doubtful_if(parted_at.is_some() || worst > wanted, "Error", finding)
}

/// The plot of residuals also has the solves that were not meant to reach the tolerance, or could not, so the finding names those.
fn convergence(simulation: &Simulation, error: Option<&str>) -> Check {
    let (trace, tolerance) = (simulation.trace(), simulation.settings.tolerance);
    let mut check = Check::convergence(error, trace.len());
    let ends = Vec::from_iter(
        trace.chunk_by(|_, next| next.iteration > 1).filter_map(<[_]>::last).filter(|last| last.time > 0.0),
    );
    let above = ends.iter().filter(|last| last.relative_residual > tolerance).count();
    if error.is_none() && above > 0 {
        check.finding += &format!(
            " {above} of the {} solves end above the tolerance: they led to a later solve, or left only what rounding explains.",
            ends.len()
        );
    }
    check
}

/// The mesh's error, and then the spread between patterns of folds: the number of seeds, and how far apart their shapes are.
pub fn of_error(simulation: &Simulation, spread: Option<(usize, f64)>) -> Vec<Check> {
    let settings = &simulation.settings;
    let wanted = settings.wanted_error(simulation.state());
    let error = match (simulation.shape_error(), wanted) {
        (Some(error), Some(wanted)) => {
            let aim = match settings.shape_error {
                Some(_) => format!("{} mm was asked for", in_mm(wanted)),
                None => format!("the default is {} mm", in_mm(wanted)),
            };
            Check::doubtful_if(
                (error > wanted && !simulation.adaptation.has_sought(settings))
                    || simulation.adaptation.shortfall.is_some(),
                "Error",
                format!(
                    "The mesh leaves an estimated {} mm of error in the shape, where {aim}.",
                    in_mm(error)
                ),
            )
        }
        (Some(error), None) => Check::new(
            Grade::Note,
            "Error",
            format!(
                "The mesh does not adapt, and leaves an estimated {} mm of error in the shape.",
                in_mm(error)
            ),
        ),
        (_, Some(_)) => {
            Check::new(Grade::Doubtful, "Error", "It has no estimate, which needs two meshes to be solved.")
        }
        _ if settings.is_static() => Check::new(
            Grade::Note,
            "Error",
            "This mesh does not adapt, and has no estimate. Give solve.shape_error, leave out the edge, or study the mesh.",
        ),
        _ => of_motion(simulation),
    };
    let folds = match spread {
        Some((count, apart)) => format!("The shapes from {count} seeds lie {} mm apart.", in_mm(apart)),
        None => "This is one pattern. Give solve.seeds to see how far others differ.".into(),
    };
    [error].into_iter().chain(settings.is_static().then(|| Check::new(Grade::Note, "Folds", folds))).collect()
}

impl Simulation {
    /// Whether to trust the solve so far, which has ended with this `error` if it failed.
    pub(crate) fn verdict(&self, error: Option<&str>) -> Verdict {
        Verdict::of(&[of_solve(self, error), of_error(self, None)].concat(), &self.warnings())
    }
}
