//! A tree of boxes round the strokes of curves, so that a question about a point looks only at the strokes near it.

use super::curve::Stroke;
use crate::numerics::math::Vec2;

/// A leaf has at most so many strokes.
const LEAF: usize = 8;

/// What a run of strokes has in common.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub corners: [Vec2; 2],
    /// The least edge length along any of them.
    pub size: f64,
}

impl Bounds {
    pub fn of(stroke: &Stroke, size: f64) -> Self {
        let corners = match *stroke {
            Stroke::Segment(a, b) => [a.inf(&b), a.sup(&b)],
            Stroke::Circle(center, radius) => [center.add_scalar(-radius), center.add_scalar(radius)],
        };
        Self { corners, size }
    }

    fn with(self, other: Self) -> Self {
        let corners = [self.corners[0].inf(&other.corners[0]), self.corners[1].sup(&other.corners[1])];
        Self { corners, size: self.size.min(other.size) }
    }

    /// No point of it is nearer than this to the box with these `corners`.
    pub fn gap(&self, [low, high]: [Vec2; 2]) -> f64 {
        (self.corners[0] - high).sup(&(low - self.corners[1])).sup(&Vec2::zeros()).norm()
    }
}

/// Strokes that follow each other lie together, so each node is simply half of its parent's run.
#[derive(Default)]
pub struct Boxes {
    /// The children of node `n` are `2n + 1` and `2n + 2`, and the leaves come last.
    nodes: Vec<Option<Bounds>>,
    count: usize,
}

impl Boxes {
    pub fn new(strokes: &[(Stroke, f64)]) -> Self {
        let leaves = strokes.len().div_ceil(LEAF).next_power_of_two();
        let mut nodes = vec![None; 2 * leaves - 1];
        for (leaf, run) in strokes.chunks(LEAF).enumerate() {
            nodes[leaves - 1 + leaf] =
                run.iter().map(|(stroke, size)| Bounds::of(stroke, *size)).reduce(Bounds::with);
        }
        for node in (0..leaves - 1).rev() {
            nodes[node] = nodes[2 * node + 1].into_iter().chain(nodes[2 * node + 2]).reduce(Bounds::with);
        }
        Self { nodes, count: strokes.len() }
    }

    /// Shows `visit` the index of each stroke in the boxes that are `wanted`, in order.
    pub fn search(&self, wanted: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(usize)) {
        self.below(0, &wanted, &mut visit);
    }

    fn below(&self, node: usize, wanted: &impl Fn(&Bounds) -> bool, visit: &mut impl FnMut(usize)) {
        if !self.nodes[node].as_ref().is_some_and(wanted) {
            return;
        }
        match node.checked_sub(self.nodes.len() / 2) {
            Some(leaf) => (LEAF * leaf..self.count.min(LEAF * (leaf + 1))).for_each(visit),
            None => [1, 2].into_iter().for_each(|child| self.below(2 * node + child, wanted, visit)),
        }
    }

    /// The least `value` of any stroke, or else `most`. No stroke in a box has less than its `floor`.
    pub fn least(&self, most: f64, floor: impl Fn(&Bounds) -> f64, value: impl Fn(usize) -> f64) -> f64 {
        self.least_below(0, most, &floor, &value)
    }

    fn least_below(
        &self,
        node: usize,
        most: f64,
        floor: &impl Fn(&Bounds) -> f64,
        value: &impl Fn(usize) -> f64,
    ) -> f64 {
        if let Some(leaf) = node.checked_sub(self.nodes.len() / 2) {
            return (LEAF * leaf..self.count.min(LEAF * (leaf + 1))).map(value).fold(most, f64::min);
        }
        let [first, second] = [1, 2]
            .map(|child| 2 * node + child)
            .map(|child| (self.nodes[child].as_ref().map_or(f64::INFINITY, floor), child));
        let order = if second.0 < first.0 { [second, first] } else { [first, second] };
        order.into_iter().fold(most, |most, (low, child)| {
            if low < most { self.least_below(child, most, floor, value) } else { most }
        })
    }
}
