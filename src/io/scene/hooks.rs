//! A row of hooks that gathers an edge, as on a curtain's rail. It stands for a pin at each hook.

use crate::description::{Pin, Selection};
use crate::document::{InputError, Value};
use crate::units::{LENGTH, RATIO};

const MAX_HOOKS: usize = 1000;

/// The `index`-th row of a cloth. Its first hook stays, and the others move toward that.
pub fn hooks(value: &Value, index: usize) -> Result<Vec<Pin>, InputError> {
    let table = value.table(&["name", "line", "count", "fullness", "pleat"])?;
    let (line, count) = (table.require("line")?, table.require("count")?);
    let [first, last] = line.array(|end| end.vector(LENGTH))?;
    let hooks = count.count()?;
    if !(2..=MAX_HOOKS).contains(&hooks) {
        return Err(count.error("is out of range", format!("give 2 to {MAX_HOOKS} hooks")));
    }
    if first == last {
        return Err(
            line.error("has no length", "give the places of the first and the last hook on the flat cloth")
        );
    }
    let read_fullness =
        |value: &Value| match value.positive(RATIO)? {
            fullness if fullness >= 1.0 => Ok(fullness),
            _ => Err(value
                .error("would stretch the cloth", "give the flat width over the gathered one, such as 2")),
        };
    let (spacing, fullness) =
        ((last - first) / (hooks - 1) as f64, table.optional("fullness", read_fullness)?.unwrap_or(1.0));
    let read_pleat = |value: &Value| {
        let pleat = value.vector(LENGTH)?;
        let longest = [1.0, -1.0]
            .map(|side| (spacing / fullness + pleat * (2.0 * side)).norm())
            .into_iter()
            .fold(0.0, f64::max);
        let problem =
            format!("puts hooks {longest:.4} m apart, with {:.4} m of cloth between them", spacing.norm());
        (longest <= spacing.norm())
            .then_some(pleat)
            .ok_or_else(|| value.error(problem, "give a shallower pleat, more fullness or fewer hooks"))
    };
    let pleat = table.optional("pleat", read_pleat)?.unwrap_or_default();
    let name = table.optional("name", Value::text)?.map_or_else(|| format!("hooks_{index}"), str::to_owned);
    let pin = |hook: usize| {
        let (along, side) = (spacing * hook as f64, if hook.is_multiple_of(2) { 1.0 } else { -1.0 });
        Pin::new(Selection::Nearest(first + along))
            .name(format!("{name}_{hook}"))
            .displacement(along / fullness - along + pleat * side)
    };
    Ok((0..hooks).map(pin).collect())
}
