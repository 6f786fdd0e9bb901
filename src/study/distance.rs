//! How far apart two shapes are.

use crate::state::State;

/// Shapes that differ by less than this share of their size are one.
pub const SAME_SHAPE: f64 = 1e-3;

/// The root mean square of the distance between two shapes, over the vertices that both have, and over their size.
pub fn distance(coarse: &State, fine: &State) -> f64 {
    let pairs = coarse
        .cloths()
        .zip(fine.cloths())
        .flat_map(|(coarse, fine)| coarse.positions().into_iter().zip(fine.positions()));
    let squares: Vec<_> = pairs.map(|(coarse, fine)| (fine - coarse).norm_squared()).collect();
    (squares.iter().sum::<f64>() / squares.len() as f64).sqrt() / coarse.space.length
}
