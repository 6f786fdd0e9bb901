//! The `[[probe]]` tables.

use super::attachments::axes;
use crate::description::{Observable, Probe};
use crate::document::{InputError, Value};
use crate::units::{LENGTH, RATIO};

const TARGETS: [&str; 7] = ["point", "vertex", "center", "reaction", "energy", "strain", "shadow"];

pub fn read(value: &Value) -> Result<Probe, InputError> {
    let table = value.table(&[&TARGETS[..], &["name", "cloth", "axes"]].concat())?;
    let (kind, what) = table.one_of(&TARGETS)?;
    let target = match kind {
        "point" => Observable::Point(what.vector(LENGTH)?),
        "vertex" => Observable::Vertex(what.whole()?),
        "center" => what.choice(&[("mass", ())]).map(|()| Observable::CenterOfMass)?,
        "reaction" => {
            Observable::Reaction(Some(what.text()?).filter(|&name| name != "total").map(Into::into))
        }
        "energy" => Observable::Energy(what.text()?.into()),
        "strain" => what.choice(&[("yarn", ())]).map(|()| Observable::YarnStrain)?,
        _ => Observable::Shadow(what.vector(RATIO)?),
    };
    let probe = Probe::new(table.optional("name", Value::text)?.unwrap_or(kind), target);
    let probe = table.apply("cloth", Value::text, probe, Probe::cloth)?;
    table.apply("axes", axes, probe, Probe::axes)
}
