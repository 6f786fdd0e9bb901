//! The area of the union of triangles in a plane, and its gradient.

use nalgebra::Rotation2;

use crate::numerics::math::Vec2;
use crate::numerics::sorting::Sorting;

const LINES: usize = 4096;
/// The angle of the lines (rad), so that no edge of a grid runs along them.
const ASKEW: f64 = 0.6;

/// Where a line crosses a side of a triangle.
#[derive(Clone, Copy)]
struct Cut {
    place: f64,
    triangle: usize,
    /// The corner that the side starts from, and how far along it the line is.
    corner: usize,
    share: f64,
}

/// Each of some parallel lines is cut exactly, so only the distance across them is sampled.
pub fn area(triangles: &[[Vec2; 3]]) -> f64 {
    let (spacing, runs) = covered(triangles, ASKEW);
    runs.iter().map(|[near, far]| far.place - near.place).sum::<f64>() * spacing
}

/// By each corner. The area grows as the ends of the lines' runs move along them, so lines in two directions give both components.
pub fn slopes(triangles: &[[Vec2; 3]]) -> Vec<[Vec2; 3]> {
    let mut slopes = vec![[Vec2::zeros(); 3]; triangles.len()];
    for angle in [ASKEW, ASKEW + std::f64::consts::FRAC_PI_2] {
        let (spacing, runs) = covered(triangles, angle);
        let along = Rotation2::new(-angle) * Vec2::x() * spacing;
        for (cut, sign) in runs.into_iter().flat_map(|[near, far]| [(near, -1.0), (far, 1.0)]) {
            slopes[cut.triangle][cut.corner] += along * (sign * (1.0 - cut.share));
            slopes[cut.triangle][(cut.corner + 1) % 3] += along * (sign * cut.share);
        }
    }
    slopes
}

/// The spacing of level lines across the triangles when those are turned by an `angle`, and the ends of each run that they cover.
fn covered(triangles: &[[Vec2; 3]], angle: f64) -> (f64, Vec<[Cut; 2]>) {
    let turn = Rotation2::new(angle);
    let triangles: Vec<_> = triangles.iter().map(|corners| corners.map(|corner| turn * corner)).collect();
    let reach = |corners: &[Vec2]| {
        corners
            .iter()
            .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], at| [low.min(at.y), high.max(at.y)])
    };
    let [bottom, top] = reach(triangles.as_flattened());
    let (spacing, mut spans) = ((top - bottom).max(0.0) / LINES as f64, vec![Vec::new(); LINES]);
    for (triangle, corners) in triangles.iter().enumerate() {
        let [first, end] = reach(corners).map(|y| (((y - bottom) / spacing).round() as usize).min(LINES));
        for (line, spans) in spans.iter_mut().enumerate().take(end).skip(first) {
            let y = bottom + (line as f64 + 0.5) * spacing;
            let mut cuts = (0..3).filter_map(|corner| {
                let (a, b) = (corners[corner], corners[(corner + 1) % 3]);
                let share = ((a.y < y) != (b.y < y)).then(|| (y - a.y) / (b.y - a.y))?;
                Some(Cut { place: a.x + (b.x - a.x) * share, triangle, corner, share })
            });
            spans.extend(
                cuts.next().zip(cuts.next()).map(|(a, b)| if a.place < b.place { [a, b] } else { [b, a] }),
            );
        }
    }
    let mut runs = Vec::new();
    for mut spans in spans {
        spans.order_by(|a, b| a[0].place.total_cmp(&b[0].place));
        // Neighbours cut their common side at places that differ by rounding.
        spans.dedup_by(|next, run| {
            let joins = next[0].place <= run[1].place + 1e-9 * spacing;
            if joins && next[1].place > run[1].place {
                run[1] = next[1];
            }
            joins
        });
        runs.extend(spans);
    }
    (spacing, runs)
}
