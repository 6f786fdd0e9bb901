//! The step controller of pseudo-transient continuation: the drag with which a stage moves the cloth about one stride.

use std::ops::RangeInclusive;

/// The next stage's drag, after one with this `drag` has moved a vertex by `farthest`. One stage says little of how far the next will go,
/// so the drag is divided by a factor within `easing`.
pub fn next_drag(drag: f64, farthest: f64, stride: f64, easing: RangeInclusive<f64>) -> f64 {
    drag / (stride / farthest).clamp(*easing.start(), *easing.end())
}
