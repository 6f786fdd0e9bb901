//! Lays flat pieces out side by side.

use super::shape::corners_of;
use crate::numerics::math::Vec2;

/// The rows are about this many times as wide as all of them are high.
const ASPECT: f64 = 1.6;
/// The room between pieces, as a share of the side of a square that their boxes would fill.
const ROOM: f64 = 0.06;

/// For each piece's points, the shift that takes it to its place: in rows from left to right, which go down from the origin.
pub fn shelved(pieces: impl Iterator<Item: IntoIterator<Item = Vec2>>) -> Vec<Vec2> {
    let boxes: Vec<_> = pieces.map(|points| corners_of(points.into_iter())).collect();
    let side = boxes.iter().map(|[low, high]| (high - low).product()).sum::<f64>().sqrt();
    let (mut left, mut top, mut bottom) = (0.0, 0.0, 0.0_f64);
    let shift = |&[low, high]: &[Vec2; 2]| {
        if left > 0.0 && left + high.x - low.x > ASPECT * side {
            (left, top) = (0.0, bottom - ROOM * side);
        }
        let shift = Vec2::new(left - low.x, top - high.y);
        (left, bottom) = (left + high.x - low.x + ROOM * side, bottom.min(low.y + shift.y));
        shift
    };
    boxes.iter().map(shift).collect()
}
