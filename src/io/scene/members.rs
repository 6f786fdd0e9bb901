//! The tables of cables, tapes, battens, sheets and patches.

use super::attachments::selecting;
use crate::description::{Cloth, Member, MemberKind, Reinforcement};
use crate::document::{InputError, Table, Value};
use crate::units::{BEAM_RIGIDITY, FORCE, LENGTH, LINEAR_DENSITY, RATIO};

/// Each kind, and the keys that it has besides a name, a stiffness and a length.
const KINDS: [(MemberKind, &[&str]); 4] = [
    (MemberKind::Cable, &["tension", "load", "sliding", "anchors", "weight"]),
    (MemberKind::Tape, &["tension", "weight"]),
    (MemberKind::Batten(0.0), &["tension", "bending", "weight"]),
    (MemberKind::Sheet, &["tension", "load", "anchor"]),
];

/// Adds those of a `[[cloth]]` table.
pub fn add(table: Table<'_>, mut cloth: Cloth) -> Result<Cloth, InputError> {
    for (kind, keys) in KINDS {
        let mut names = (0..).map(|index| format!("{}.{}{index}", cloth.name, kind.key()));
        let members =
            table.each(kind.key(), |value| member(value, kind, keys, &names.next().unwrap_or_default()))?;
        cloth = members.into_iter().fold(cloth, Cloth::member);
    }
    Ok(table.each("patch", patch)?.into_iter().fold(cloth, Cloth::reinforcement))
}

/// `name` serves if it has none.
fn member(value: &Value, kind: MemberKind, keys: &[&str], name: &str) -> Result<Member, InputError> {
    let (table, vertices) = selecting(value, &[&["name", "stiffness", "length"], keys].concat())?;
    let name = table.optional("name", Value::text)?.unwrap_or(name);
    let mut member = match kind {
        MemberKind::Batten(_) => {
            Member::batten(name, vertices, table.require("bending")?.positive(BEAM_RIGIDITY)?)
        }
        MemberKind::Sheet => Member::sheet(name, vertices, table.require("anchor")?.vector(LENGTH)?.into()),
        _ => Member::new(name, kind, vertices),
    };
    let trims = ["length", "tension", "load"];
    if trims.iter().any(|key| table.get(key).is_some()) {
        member = match table.one_of(&trims)? {
            ("length", length) => member.length(length.positive(LENGTH)?),
            ("tension", tension) => member.tension(tension.quantity(FORCE)?),
            (_, load) => member.load(load.positive(FORCE)?),
        };
    }
    member = table.apply("stiffness", |stiffness| stiffness.positive(FORCE), member, Member::stiffness)?;
    member = table.apply("sliding", Value::flag, member, Member::sliding)?;
    member = table.apply("weight", |weight| weight.quantity(LINEAR_DENSITY), member, Member::weight)?;
    Ok(table
        .each("anchors", |point| point.vector(LENGTH))?
        .into_iter()
        .map(Into::into)
        .fold(member, Member::anchor))
}

fn patch(value: &Value) -> Result<Reinforcement, InputError> {
    let (table, region) = selecting(value, &["layers", "radius"])?;
    let patch = Reinforcement::new(region, table.require("layers")?.positive(RATIO)?);
    table.apply("radius", |radius| radius.positive(LENGTH), patch, Reinforcement::radius)
}
