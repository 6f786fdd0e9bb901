//! The shadow of a drape under a light straight above, in polar coordinates about the y axis.

use std::f64::consts::TAU;

use crate::numerics::math::Vec3;
use crate::numerics::sorting::Sorting;

const RAYS: usize = 2880;

#[derive(Clone, Debug)]
pub struct Shadow {
    /// The area of the union of the support and every triangle, since folds overhang.
    pub area: f64,
    /// How far it reaches along each of some evenly spaced rays, from x toward z.
    pub outline: Vec<f64>,
}

impl Shadow {
    /// No triangle may lie over the axis. Each ray is cut exactly, so only the angle is sampled.
    pub fn new(triangles: impl Iterator<Item = [Vec3; 3]>, support: f64) -> Self {
        let mut spans = vec![Vec::new(); RAYS];
        let turn = TAU / RAYS as f64;
        for corners in triangles.map(|corners| corners.map(|corner| corner.xz())) {
            let first = corners[0].y.atan2(corners[0].x);
            let angles = corners
                .map(|corner| (first + corners[0].perp(&corner).atan2(corners[0].dot(&corner))) / turn - 0.5);
            let [low, high] = [f64::min, f64::max].map(|pick| pick(pick(angles[0], angles[1]), angles[2]));
            for ray in low.ceil() as i64..=high.floor() as i64 {
                let (sin, cos) = ((ray as f64 + 0.5) * turn).sin_cos();
                let along_and_across =
                    corners.map(|corner| (corner.x * cos + corner.y * sin, corner.y * cos - corner.x * sin));
                let sides =
                    (0..3).map(|corner| (along_and_across[corner], along_and_across[(corner + 1) % 3]));
                let cuts = sides
                    .filter(|(a, b)| (a.1 < 0.0) != (b.1 < 0.0))
                    .map(|(a, b)| a.0 + (b.0 - a.0) * a.1 / (a.1 - b.1));
                spans[ray.rem_euclid(RAYS as i64) as usize]
                    .push(cuts.fold((f64::INFINITY, 0.0), |(near, far), cut| (cut.min(near), cut.max(far))));
            }
        }
        let mut area = 0.0;
        let reach = |mut spans: Vec<(f64, f64)>| {
            spans.push((0.0, support));
            spans.order_by(|a, b| a.0.total_cmp(&b.0));
            spans.into_iter().fold(0.0_f64, |reached, (near, far)| {
                area += (far * far - near.max(reached).powi(2)).max(0.0) * turn / 2.0;
                reached.max(far)
            })
        };
        let outline = spans.into_iter().map(reach).collect();
        Self { area, outline }
    }

    /// The depth of each fold: how far its crest stands out from the mean of the troughs beside it.
    /// A ripple lower than `least` is no fold.
    pub fn fold_depths(&self, least: f64) -> Vec<f64> {
        let deepest = (0..RAYS).min_by(|&a, &b| self.outline[a].total_cmp(&self.outline[b])).unwrap_or(0);
        // Troughs and crests by turns, from the deepest trough round to itself.
        let mut extremes = vec![self.outline[deepest]];
        for radius in (1..=RAYS).map(|ray| self.outline[(deepest + ray) % RAYS]) {
            let last = extremes.len() - 1;
            let beyond = (radius - extremes[last]) * if last % 2 == 1 { 1.0 } else { -1.0 };
            if beyond > 0.0 {
                extremes[last] = radius;
            } else if -beyond > least {
                extremes.push(radius);
            }
        }
        extremes.windows(3).step_by(2).map(|fold| fold[1] - (fold[0] + fold[2]) / 2.0).collect()
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    /// A band from the radius 0.5 out to `1 + 0.2 cos 7θ`, with a ripple.
    fn flower(height: f64) -> impl Iterator<Item = [Vec3; 3]> {
        let at = move |step: usize, is_outer: bool| {
            let angle = TAU * step as f64 / 700.0;
            let radius =
                if is_outer { 1.0 + 0.2 * (7.0 * angle).cos() + 0.002 * (140.0 * angle).cos() } else { 0.5 };
            Vec3::new(radius * angle.cos(), height, radius * angle.sin())
        };
        (0..700).flat_map(move |step| {
            [
                [at(step, false), at(step, true), at(step + 1, true)],
                [at(step, false), at(step + 1, true), at(step + 1, false)],
            ]
        })
    }

    #[test]
    fn overlaps_count_once_and_gaps_not_at_all() {
        let whole = TAU / 2.0 * (1.0 + 0.2 * 0.2 / 2.0);
        let twice = Shadow::new(flower(0.0).chain(flower(1.0)), 0.6);
        assert_relative_eq!(twice.area, whole, max_relative = 1e-4);
        assert_relative_eq!(twice.fold_depths(0.02)[..], [0.4; 7][..], max_relative = 0.01);
        assert_relative_eq!(
            Shadow::new(flower(0.0), 0.3).area,
            whole - TAU / 2.0 * (0.25 - 0.09),
            max_relative = 1e-4
        );
        assert!(Shadow::new(flower(0.0), 2.0).fold_depths(0.02).is_empty());
    }
}
