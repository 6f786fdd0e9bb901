//! The `[[probe]]` tables.

use super::attachments::axes;
use crate::document::{InputError, Value};
use crate::measure::{Probe, Target};
use crate::model::State;
use crate::units::{LENGTH, RATIO};

const TARGETS: [&str; 7] = ["point", "vertex", "center", "reaction", "energy", "strain", "shadow"];

/// A probe of what is in the state at the `start`, with another name than the `taken` ones.
pub fn read(value: &Value, start: &State, taken: &mut Vec<String>) -> Result<Probe, InputError> {
    let table = value.table(&[&TARGETS[..], &["name", "cloth", "axes"]].concat())?;
    let (kind, what) = table.one_of(&TARGETS)?;
    let target = match kind {
        "point" => Target::Point(what.vector(LENGTH)?),
        "vertex" => Target::Vertex(what.whole()?),
        "center" => what.choice(&[("mass", ())]).map(|()| Target::CenterOfMass)?,
        "reaction" => Target::Reaction(Some(what.text()?).filter(|&name| name != "total").map(Into::into)),
        "energy" => Target::Energy(what.text()?.into()),
        "strain" => what.choice(&[("yarn", ())]).map(|()| Target::YarnStrain)?,
        _ => Target::Shadow(what.vector(RATIO)?),
    };
    let cloth = table.optional("cloth", |name| {
        name.choice(&start.cloths().map(|cloth| (cloth.name(), cloth.name())).collect::<Vec<_>>())
    })?;
    if cloth.is_some() && matches!(target, Target::Energy(_) | Target::Reaction(Some(_))) {
        return Err(table.error("this is not measured for one cloth", "leave out `cloth`"));
    }
    let name = table.optional("name", Value::text)?.unwrap_or(kind).into();
    let probe = Probe {
        name,
        target,
        cloth: cloth.map(Into::into),
        axes: table.optional("axes", axes)?.unwrap_or([true; 3]),
    };
    let missing = || {
        let supports = start
            .supports()
            .map(|support| support.name())
            .chain(start.obstacles().map(|obstacle| obstacle.name()));
        let remedy = match kind {
            "reaction" => format!("give one of {:?}", Vec::from_iter(["total"].into_iter().chain(supports))),
            "energy" => {
                format!("give one of {:?}", Vec::from_iter(start.energies().columns().map(|column| column.0)))
            }
            "vertex" => "count from zero, in the mesh's order".into(),
            _ => "give a direction, such as [0, 1, 0]".into(),
        };
        what.error("is not in the scene", remedy)
    };
    for reading in probe.read(start).ok_or_else(missing)? {
        if probe.name.is_empty() || probe.name.contains(char::is_control) || taken.contains(&reading.name) {
            return Err(table.error(
                format!("the name {:?} is empty, unprintable or taken", probe.name),
                "give each probe its own `name`",
            ));
        }
        taken.push(reading.name);
    }
    Ok(probe)
}
