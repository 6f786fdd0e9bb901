//! The area of the union of triangles in a plane.

use crate::numerics::math::Vec2;
use crate::numerics::sorting::Sorting;

const LINES: usize = 4096;

/// Each of some parallel lines is cut exactly, so only the distance across them is sampled.
pub fn area(triangles: &[[Vec2; 3]]) -> f64 {
    // Askew, so that no edge of a grid runs along the lines.
    let turn = nalgebra::Rotation2::new(0.6);
    let triangles: Vec<_> = triangles.iter().map(|corners| corners.map(|corner| turn * corner)).collect();
    let reach = |corners: &[Vec2]| {
        corners
            .iter()
            .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], at| [low.min(at.y), high.max(at.y)])
    };
    let [bottom, top] = reach(triangles.as_flattened());
    let (spacing, mut spans) = ((top - bottom).max(0.0) / LINES as f64, vec![Vec::new(); LINES]);
    for corners in &triangles {
        let [first, end] = reach(corners).map(|y| (((y - bottom) / spacing).round() as usize).min(LINES));
        for (line, spans) in spans.iter_mut().enumerate().take(end).skip(first) {
            let y = bottom + (line as f64 + 0.5) * spacing;
            let sides = (0..3)
                .map(|corner| (corners[corner], corners[(corner + 1) % 3]))
                .filter(|(a, b)| (a.y < y) != (b.y < y));
            let cuts = sides.map(|(a, b)| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y));
            spans.push(
                cuts.fold((f64::INFINITY, f64::NEG_INFINITY), |(near, far), cut| {
                    (cut.min(near), cut.max(far))
                }),
            );
        }
    }
    let length = |mut spans: Vec<(f64, f64)>| {
        spans.order_by(|a, b| a.0.total_cmp(&b.0));
        let add = |(length, reached): (f64, f64), (near, far): (f64, f64)| {
            (length + (far - near.max(reached)).max(0.0), reached.max(far))
        };
        spans.into_iter().fold((0.0, f64::NEG_INFINITY), add).0
    };
    spans.into_iter().map(length).sum::<f64>() * spacing
}
