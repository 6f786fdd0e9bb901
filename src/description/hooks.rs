//! A row of hooks, and the pins that it stands for.

use super::attachments::Pin;
use super::error::{ModelError, Part};
use super::selection::Selection;
use crate::numerics::math::Vec3;

const MAX_HOOKS: usize = 1000;

keys! {
    /// A row of hooks that gathers an edge, as a curtain's rail does. It stands for a pin at the vertex nearest to each hook. The first stays,
    /// and the others move toward it.
    pub struct Hooks(
        /// The places of the first and the last hook on the flat cloth.
        required line: [Vec3; 2] [LENGTH];
        /// How many hooks there are, from 2 to 1,000.
        required count: usize [RATIO, positive];
    ) {
        /// The flat width over the gathered one.
        default fullness: f64 [RATIO, positive] = 1.0;
        /// The hooks stand so far to one side and the other in turn, which sets the way that each pleat falls.
        default pleat: Vec3 [LENGTH] = Vec3::zeros();
        /// The supports are `NAME_0`, `NAME_1` and so on. The default is `hooks_0` for a cloth's first row.
        optional name: String;
    }
}

impl Hooks {
    /// The pins of a cloth's `index`-th row.
    pub(crate) fn pins(&self, index: usize) -> Result<Vec<Pin>, ModelError> {
        let (&Self { line: [first, last], count, fullness, pleat, .. }, part) =
            (self, Part::Listed("hooks", index));
        part.require(
            (2..=MAX_HOOKS).contains(&count),
            "its `count` is out of range",
            format!("give 2 to {MAX_HOOKS} hooks"),
        )?;
        part.require(
            first != last,
            "its `line` has no length",
            "give the places of the first and the last hook on the flat cloth",
        )?;
        part.require(
            fullness >= 1.0,
            "its `fullness` would stretch the cloth",
            "give the flat width over the gathered one, such as 2",
        )?;
        let spacing = (last - first) / (count - 1) as f64;
        let [ahead, behind] = [2.0, -2.0].map(|side| (spacing / fullness + pleat * side).norm());
        part.require(
            ahead.max(behind) <= spacing.norm(),
            format!(
                "its `pleat` puts hooks {:.4} m apart, with {:.4} m of cloth between them",
                ahead.max(behind),
                spacing.norm()
            ),
            "give a shallower pleat, more fullness or fewer hooks",
        )?;
        let name = self.name.clone().unwrap_or_else(|| format!("hooks_{index}"));
        let pin = |hook: usize| {
            let (along, side) = (spacing * hook as f64, if hook.is_multiple_of(2) { 1.0 } else { -1.0 });
            Pin::new(Selection::Nearest(first + along))
                .name(format!("{name}_{hook}"))
                .displacement(along / fullness - along + pleat * side)
        };
        Ok((0..count).map(pin).collect())
    }
}
