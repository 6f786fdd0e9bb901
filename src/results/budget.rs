//! Where a motion's energy came from, and where it went.

use super::probes::row::Row;
use crate::document::rounded;
use crate::numerics::sorting::Sorting;
use crate::state::State;

/// A share below this is not named.
const NEGLIGIBLE: f64 = 0.005;

/// In words, for a column of `energy.csv`.
fn meaning(column: &str) -> Option<&'static str> {
    Some(match column {
        "total" | "imbalance" => return None,
        "kinetic" => "motion",
        "gravity" => "height",
        "force" | "force_work" => "applied forces",
        "friction_work" => "friction in contact",
        "bending_loss" | "law_loss" => "friction in the fabric",
        "drag_loss" => "drag",
        "damping_loss" => "damping",
        "tear_loss" => "tearing",
        "impact_loss" => "impacts",
        "transfer_loss" => "changes of mesh",
        "numerical_loss" => "the integrator",
        "support_work" => "moving pins",
        "handle_work" => "handles",
        "obstacle_work" => "moving obstacles",
        "wind_work" => "the air",
        "pressure_work" => "pressure",
        _ => "elastic strain",
    })
}

/// The net flows from the first of the `rows` to the last, as a sentence. There is none in a static solve, or if nothing has changed.
pub fn in_words(rows: &[Row], state: &State) -> Option<String> {
    let (first, last, mut flows) =
        (rows.first().filter(|_| !state.is_static)?, rows.last()?, Vec::<(&str, f64)>::new());
    for ((column, _), (before, after)) in
        state.energies().columns().zip(first.energies.iter().zip(&last.energies))
    {
        let Some(name) = meaning(column) else { continue };
        let is_work = column.ends_with("_work") && column != "friction_work";
        let taken = if is_work { before - after } else { after - before };
        match flows.iter_mut().find(|flow| flow.0 == name) {
            Some(flow) => flow.1 += taken,
            None => flows.push((name, taken)),
        }
    }
    flows.order_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let whole = flows.iter().map(|flow| flow.1.abs()).sum::<f64>() / 2.0;
    let listed = |sign: f64| {
        let shares = flows
            .iter()
            .map(|&(name, taken)| (name, sign * taken / whole))
            .filter(|share| share.1 >= NEGLIGIBLE);
        let mut named =
            Vec::from_iter(shares.map(|(name, share)| format!("{name} ({:.0}\u{a0}%)", 100.0 * share)));
        let last = named.pop()?;
        Some(if named.is_empty() { last } else { format!("{} and {last}", named.join(", ")) })
    };
    Some(format!(
        "By the end, {} J had come from {}, and gone to {}.",
        rounded(whole, 3),
        listed(-1.0)?,
        listed(1.0)?
    ))
}
