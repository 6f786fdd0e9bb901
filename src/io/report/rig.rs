//! What a report tells of the wind's loads, of members and of wrinkles.

use serde_json::{Map, Value, json};

use super::page::Table;
use crate::document::rounded;
use crate::results::{Aerodynamics, ClothState, MEMBER_FIGURES, MemberState};
use crate::solve::Simulation;
use crate::state::State;

pub fn loads(air: Aerodynamics) -> Value {
    json!({
        "force": air.force.as_slice(),
        "moment": air.moment.as_slice(),
        "lift": air.lift,
        "drag": air.drag,
        "center_of_effort": air.center_of_effort.as_slice(),
        "drive": air.drive,
        "side_force": air.side_force,
        "heeling_moment": air.heeling_moment,
    })
}

/// The wind's loads of all the cloths, with their errors.
pub fn aerodynamics(simulation: &Simulation) -> Option<Value> {
    let mut all = loads(simulation.state().aerodynamics()?);
    all["side_force_error"] = simulation.air_force_error().into();
    all["lattice_error"] = simulation.state().lattice_error().into();
    Some(all)
}

pub fn member(member: MemberState<'_>) -> Value {
    let named = [("name", member.name()), ("kind", member.built.kind)].map(|(key, text)| (key, json!(text)));
    let figures = MEMBER_FIGURES.into_iter().zip(member.figures().map(Value::from));
    Map::from_iter(named.into_iter().chain(figures).map(|(key, value)| (key.into(), value))).into()
}

pub fn wrinkling(cloth: ClothState<'_>) -> Option<Value> {
    cloth
        .wrinkling()
        .map(|[taut, wrinkled, slack]| json!({ "taut": taut, "wrinkled": wrinkled, "slack": slack, "compression": cloth.residual_compression() }))
}

pub fn tables(state: &State) -> [Table; 3] {
    let cells = |name: &str, values: &[f64]| {
        [name.into()].into_iter().chain(values.iter().map(|&value| rounded(value, 4))).collect::<Vec<_>>()
    };
    let mut winds =
        Vec::from_iter(state.cloths().filter_map(|cloth| Some((cloth.name(), cloth.aerodynamics()?))));
    winds.extend(state.aerodynamics().filter(|_| winds.len() > 1).map(|air| ("all", air)));
    let winds = winds.into_iter().map(|(name, air)| {
        let center =
            Vec::from_iter(air.center_of_effort.iter().map(|&value| format!("{value:.3}"))).join(", ");
        [cells(name, &[air.lift, air.drag, air.drive, air.side_force, air.heeling_moment]), vec![center]]
            .concat()
    });
    let shares = state.cloths().filter_map(|cloth| {
        Some(
            [cloth.name().into()]
                .into_iter()
                .chain(cloth.wrinkling()?.map(|share| format!("{:.1}", 100.0 * share)))
                .collect(),
        )
    });
    [
        Table::new(
            "The wind's loads",
            &[
                "cloth",
                "lift (N)",
                "drag (N)",
                "drive (N)",
                "side force (N)",
                "heeling moment (N m)",
                "centre of effort (m)",
            ],
            winds,
        ),
        Table::new(
            "Members",
            &[
                "name",
                "greatest force (N)",
                "least tension (N)",
                "length (m)",
                "sag (m)",
                "bending moment (N m)",
            ],
            state.members().map(|member| cells(member.name(), &member.figures())),
        ),
        Table::new("Wrinkling", &["cloth", "taut (%)", "wrinkled (%)", "slack (%)"], shares),
    ]
}
