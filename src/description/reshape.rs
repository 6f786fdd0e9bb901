//! Changes of a flat shape that are stated beside it, as they must be for a piece of a pattern file or of a sail.

use super::error::{ModelError, Part};
use crate::geometry::mesh::Shape;
use crate::numerics::math::Vec2;

keys! {
    /// A change of a flat shape. Its corners and edges are numbered from zero, and an edge begins at the corner of its number.
    #[derive(Default)]
    pub struct Reshape() {
        /// How far each corner is moved, as in `{ 2 = { x = "1 cm" } }`. The edges that meet there are carried along.
        list corners "corner": (String, Shift);
        /// How far each edge is rounded out at its middle, as a parabola, as in `{ 0 = "5 mm" }`.
        list rounds "round": (String, f64) [LENGTH];
    }

    /// A move in a shape's own plane.
    pub struct Shift() {
        /// Along its first axis.
        default x: f64 [LENGTH] = 0.0;
        /// Along its second axis.
        default y: f64 [LENGTH] = 0.0;
    }
}

impl Reshape {
    /// The move of a corner, and the round of the edge of the same number.
    pub(crate) fn at(&self, number: usize) -> (Vec2, f64) {
        let is_meant = |name: &String| name.parse() == Ok(number);
        let shifts = self.corners.iter().filter(|entry| is_meant(&entry.0));
        (
            shifts.map(|entry| Vec2::new(entry.1.x, entry.1.y)).sum(),
            self.rounds.iter().filter(|entry| is_meant(&entry.0)).map(|entry| entry.1).sum(),
        )
    }

    /// The `shape` with this change. The cloth's `reshape` calls it by this `name`.
    pub(crate) fn applied_to(&self, shape: &Shape, name: &str) -> Result<Shape, ModelError> {
        let count = shape.corners().len();
        for number in
            self.corners.iter().map(|entry| &entry.0).chain(self.rounds.iter().map(|entry| &entry.0))
        {
            Part::Key("reshape").require(
                number.parse().is_ok_and(|number: usize| number < count),
                format!("{name:?} has no corner or edge {number:?}"),
                format!("give a number below {count}"),
            )?;
        }
        Ok(shape.reshaped(|number| self.at(number)))
    }
}

impl Shape {
    /// `change` gives the move of each corner, and the round of the edge that begins there.
    pub(crate) fn reshaped(&self, change: impl Fn(usize) -> (Vec2, f64)) -> Self {
        let outline = self.contour();
        let shift = |edge: usize, share: f64| {
            let ((first, round), last) = (change(edge), change((edge + 1) % outline.edges.len()).0);
            first.lerp(&last, share) + outline.outward(edge, share) * (round * 4.0 * share * (1.0 - share))
        };
        self.with_outline(&outline.shifted(shift, |edge| change(edge).1 != 0.0))
    }
}
