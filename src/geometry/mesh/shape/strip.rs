//! The ruled surface between two curves in space, and the same unrolled.

use super::contour::Polyline;
use crate::numerics::math::{Vec2, Vec3};

/// Rungs from the lower curve to the upper. Unrolling keeps the lengths of the rungs and of both curves.
#[derive(Clone, Debug)]
pub struct Strip {
    placed: Vec<[Vec3; 2]>,
    flat: Vec<[Vec2; 2]>,
}

impl Strip {
    /// The lower curve's chord lies along the first axis, from the origin. Both have two or more points, and equally many.
    pub fn new(lower: &[Vec3], upper: &[Vec3]) -> Self {
        let placed = Vec::from_iter(lower.iter().zip(upper).map(|(&lower, &upper)| [lower, upper]));
        let mut flat = vec![[Vec2::zeros(), Vec2::y() * (upper[0] - lower[0]).norm()]];
        for (index, rungs) in placed.windows(2).enumerate() {
            let ([a, b], [c, d]) = (rungs[0], rungs[1]);
            let next = to_the_right(flat[index], [a, b, c]);
            flat.push([next, to_the_right([next, flat[index][1]], [c, b, d])]);
        }
        let chord = flat[flat.len() - 1][0].normalize();
        let level = |at: Vec2| Vec2::new(chord.dot(&at), chord.perp(&at));
        Self { placed, flat: flat.into_iter().map(|rung| rung.map(level)).collect() }
    }

    /// The lower curve and the upper, unrolled.
    pub fn rails(&self) -> [Polyline; 2] {
        [0, 1].map(|rail| self.flat.iter().map(|rung| rung[rail]).collect())
    }

    /// Where a point of the unrolled strip is in space. Beyond the strip, its surface goes straight on.
    pub fn place(&self, point: Vec2) -> Vec3 {
        let past = |[from, to]: &[Vec2; 2]| (point - from).perp(&(to - from).normalize());
        let next = self.flat.partition_point(|rung| past(rung) > 0.0).clamp(1, self.flat.len() - 1);
        let share = past(&self.flat[next - 1]) / (past(&self.flat[next - 1]) - past(&self.flat[next]));
        let [from, to] = [0, 1].map(|rail| self.flat[next - 1][rail].lerp(&self.flat[next][rail], share));
        let [lower, upper] =
            [0, 1].map(|rail| self.placed[next - 1][rail].lerp(&self.placed[next][rail], share));
        lower.lerp(&upper, (point - from).dot(&(to - from)) / (to - from).norm_squared())
    }

    /// The origin and the axes of the tangent plane at the rung's end that is nearest to a point.
    pub fn plane_near(&self, point: Vec3) -> (Vec3, [Vec3; 2]) {
        let ends = self.placed.as_flattened();
        let nearest =
            (0..ends.len()).min_by(|&a, &b| (ends[a] - point).norm().total_cmp(&(ends[b] - point).norm()));
        let (rung, rail) = nearest.map_or((0, 0), |end| (end / 2, end % 2));
        let (at, step) = (self.flat[rung][rail], 1e-3 * (self.flat[rung][1] - self.flat[rung][0]).norm());
        let axes =
            [Vec2::x(), Vec2::y()].map(|axis| (self.place(at + axis * step) - self.place(at)).normalize());
        (self.placed[rung][rail] - axes[0] * at.x - axes[1] * at.y, axes)
    }
}

/// The third corner of a triangle whose first two are unrolled, to the right of the line between those.
fn to_the_right([from, to]: [Vec2; 2], [a, b, c]: [Vec3; 3]) -> Vec2 {
    let (along, base) = ((to - from).normalize(), (b - a).normalize());
    from + along * base.dot(&(c - a)) + Vec2::new(along.y, -along.x) * base.cross(&(c - a)).norm()
}
