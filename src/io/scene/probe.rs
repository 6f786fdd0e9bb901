//! The `[[probe]]` tables.

use super::attachments::axes;
use crate::description::{AirLoad, Observable, Probe, SideReading};
use crate::document::{InputError, Value};
use crate::units::{LENGTH, RATIO};

const TARGETS: [&str; 12] = [
    "point",
    "vertex",
    "center",
    "reaction",
    "energy",
    "strain",
    "shadow",
    "stress",
    "displacement",
    "member",
    "air",
    "side",
];
const SIDE_READINGS: &[(&str, SideReading)] = &[
    ("mean", SideReading::Mean),
    ("lowest", SideReading::Lowest),
    ("highest", SideReading::Highest),
    ("length", SideReading::Length),
];
const AIR_LOADS: &[(&str, AirLoad)] = &[
    ("force", AirLoad::Force),
    ("moment", AirLoad::Moment),
    ("lift", AirLoad::Lift),
    ("drag", AirLoad::Drag),
    ("drive", AirLoad::Drive),
    ("side_force", AirLoad::SideForce),
    ("heeling_moment", AirLoad::HeelingMoment),
    ("center_of_effort", AirLoad::CenterOfEffort),
];

pub fn read(value: &Value) -> Result<Probe, InputError> {
    let table = value.table(&[&TARGETS[..], &["name", "cloth", "axes", "read"]].concat())?;
    let (kind, what) = table.one_of(&TARGETS)?;
    let reading = table.optional("read", |word| word.choice(SIDE_READINGS))?;
    if reading.is_some() && kind != "side" {
        return Err(table.error("only a `side` has a `read`", "leave it out"));
    }
    let target = match kind {
        "side" => Observable::Side(what.text()?.into(), reading.unwrap_or(SideReading::Mean)),
        "point" => Observable::Point(what.vector(LENGTH)?),
        "vertex" => Observable::Vertex(what.whole()?),
        "center" => what.choice(&[("mass", ())]).map(|()| Observable::CenterOfMass)?,
        "reaction" => {
            Observable::Reaction(Some(what.text()?).filter(|&name| name != "total").map(Into::into))
        }
        "energy" => Observable::Energy(what.text()?.into()),
        "strain" => what.choice(&[("yarn", ())]).map(|()| Observable::YarnStrain)?,
        "stress" => what.choice(&[("peak", ())]).map(|()| Observable::PeakStress)?,
        "displacement" => what.choice(&[("peak", ())]).map(|()| Observable::PeakDisplacement)?,
        "member" => Observable::Member(what.text()?.into()),
        "air" => Observable::Air(what.choice(AIR_LOADS)?),
        _ => Observable::Shadow(what.vector(RATIO)?),
    };
    let usual = if ["member", "air", "side"].contains(&kind) { what.text()? } else { kind };
    let probe = Probe::new(table.optional("name", Value::text)?.unwrap_or(usual), target);
    let probe = table.apply("cloth", Value::text, probe, Probe::cloth)?;
    table.apply("axes", axes, probe, Probe::axes)
}
