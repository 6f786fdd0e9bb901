//! A hierarchy of moving boxes. Its shape is fixed, and its boxes are fitted anew for each search.

use std::array::from_fn;
use std::ops::Range;

use crate::numerics::math::Vec3;

/// Subtrees with fewer leaves than this are left to one thread.
const LEAVES_PER_TASK: usize = 256;

/// Boxes at the start and at the end of a step. Points that move along straight lines stay in the
/// box that does, so things that move together are told apart however far they go.
///
/// Each corner has a fourth coordinate, in which boxes that are [known](Self::known) lie apart and all others overlap.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    low: [f32; 8],
    high: [f32; 8],
}

impl Bounds {
    #[inline]
    pub fn around(from: Vec3, to: Vec3, margin: f64) -> Self {
        let center = [from.x, from.y, from.z, 0.0, to.x, to.y, to.z, 0.0];
        let reach = center.map(|value| margin + f64::from(f32::EPSILON) * (value.abs() + margin));
        let mut bounds = Self {
            low: from_fn(|index| (center[index] - reach[index]) as f32),
            high: from_fn(|index| (center[index] + reach[index]) as f32),
        };
        (bounds.low[3], bounds.low[7], bounds.high[3], bounds.high[7]) = (0.0, 0.0, 1.0, 1.0);
        bounds
    }

    /// These bounds, for something whose meetings with others that are known need no search.
    #[inline]
    pub fn known(mut self) -> Self {
        (self.low[3], self.low[7], self.high[3], self.high[7]) = (1.0, 1.0, 0.0, 0.0);
        self
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        let (a, b) = (self, other);
        Self {
            low: from_fn(|index| if a.low[index] < b.low[index] { a.low[index] } else { b.low[index] }),
            high: from_fn(|index| if a.high[index] > b.high[index] { a.high[index] } else { b.high[index] }),
        }
    }

    /// The least and the greatest corner at the start.
    fn corners(&self) -> [Vec3; 2] {
        [self.low, self.high].map(|corner| Vec3::from_fn(|axis, _| corner[axis].into()))
    }

    pub fn diagonal(&self) -> f64 {
        let [low, high] = self.corners();
        (high - low).norm()
    }

    pub fn distance(&self, point: Vec3) -> f64 {
        let [low, high] = self.corners();
        (point.sup(&low).inf(&high) - point).norm()
    }

    /// Whether the straight line between two points meets the box at the start.
    pub fn is_met_by(&self, [from, to]: [Vec3; 2]) -> bool {
        let [low, high] = self.corners().map(|corner| (corner - from).component_div(&(to - from)));
        let slabs = low.iter().zip(&high).map(|(&a, &b)| (a.min(b), a.max(b)));
        let (enters, leaves) =
            slabs.fold((0.0, 1.0), |(enters, leaves), slab| (slab.0.max(enters), slab.1.min(leaves)));
        enters <= leaves
    }

    /// False if a coordinate keeps the boxes apart at both ends of the step.
    #[inline]
    pub fn may_meet(&self, other: &Self) -> bool {
        let is_below = |a: &Self, b: &Self, axis: usize| {
            u32::from(a.high[axis] < b.low[axis]) & u32::from(a.high[axis + 4] < b.low[axis + 4])
        };
        from_fn::<_, 4, _>(|axis| is_below(self, other, axis) | is_below(other, self, axis)) == [0; 4]
    }
}

/// Puts `items` in the order of a tree's leaves, by halving them across their longest extent.
pub fn arrange<T>(items: &mut [T], center: &impl Fn(&T) -> Vec3) {
    if items.len() < 2 {
        return;
    }
    let first = center(&items[0]);
    let (low, high) =
        items.iter().map(center).fold((first, first), |(low, high), at| (low.inf(&at), high.sup(&at)));
    let (axis, half) = ((high - low).imax(), items.len() / 2);
    items.select_nth_unstable_by(half, |a, b| center(a)[axis].total_cmp(&center(b)[axis]));
    let (left, right) = items.split_at_mut(half);
    arrange(left, center);
    arrange(right, center);
}

/// The boxes, each before those of its two halves.
#[derive(Clone, Debug, Default)]
pub struct Tree(Vec<Bounds>);

impl Tree {
    pub fn fit(leaves: usize, leaf: impl Fn(usize) -> Bounds + Sync) -> Self {
        fn fit(boxes: &mut [Bounds], first: usize, leaf: &(impl Fn(usize) -> Bounds + Sync)) {
            let Some((root, below)) = boxes.split_first_mut() else { return };
            let leaves = below.len() / 2 + 1;
            if leaves == 1 {
                *root = leaf(first);
                return;
            }
            let (left, right) = below.split_at_mut(leaves / 2 * 2 - 1);
            if leaves > 4 * LEAVES_PER_TASK {
                rayon::join(|| fit(left, first, leaf), || fit(right, first + leaves / 2, leaf));
            } else {
                fit(left, first, leaf);
                fit(right, first + leaves / 2, leaf);
            }
            *root = left[0].union(&right[0]);
        }
        let mut boxes = vec![Bounds::default(); (2 * leaves).saturating_sub(1)];
        fit(&mut boxes, 0, &leaf);
        Self(boxes)
    }

    pub fn may_hold(&self, point: Vec3) -> bool {
        self.0.first().is_some_and(|root| root.distance(point) == 0.0)
    }

    /// Shows `enters` each box with its leaves, and goes on into those that it accepts. Of two halves, the one that is nearer to `point` is first.
    pub fn walk(&self, point: Vec3, mut enters: impl FnMut(&Bounds, Range<usize>) -> bool) {
        let mut pending = Vec::from_iter(self.root());
        while let Some(branch) = pending.pop() {
            if enters(&branch.boxes[0], branch.first..branch.first + branch.leaves()) && branch.leaves() > 1 {
                let [left, right] = branch.halves();
                let is_left_nearer = left.boxes[0].distance(point) <= right.boxes[0].distance(point);
                pending.extend(if is_left_nearer { [right, left] } else { [left, right] });
            }
        }
    }

    pub fn root(&self) -> Option<Branch<'_>> {
        (!self.0.is_empty()).then_some(Branch { boxes: &self.0, first: 0 })
    }
}

#[derive(Clone, Copy)]
pub struct Branch<'a> {
    boxes: &'a [Bounds],
    /// The index of its first leaf.
    first: usize,
}

/// What a search keeps. Candidates are shown to it as they are found, and are never stored.
pub trait Findings: Default + Send {
    fn merge(&mut self, other: Self);
}

impl<T: Send> Findings for Vec<T> {
    fn merge(&mut self, other: Self) {
        self.extend(other);
    }
}

impl Branch<'_> {
    fn leaves(self) -> usize {
        self.boxes.len() / 2 + 1
    }

    fn halves(self) -> [Self; 2] {
        let half = self.leaves() / 2;
        let (left, right) = self.boxes[1..].split_at(2 * half - 1);
        [Self { boxes: left, first: self.first }, Self { boxes: right, first: self.first + half }]
    }

    /// Visits each pair of its own leaves that may meet.
    pub fn within<F: Findings>(self, found: &mut F, visit: &(impl Fn(&mut F, usize, usize) + Sync)) {
        if self.leaves() > 1 && self.boxes[0].may_meet(&self.boxes[0]) {
            let [left, right] = self.halves();
            both(self.leaves(), found, |found| left.within(found, visit), |found| right.within(found, visit));
            left.against(right, found, visit);
        }
    }

    /// Visits each of its leaves with each leaf of `other` that it may meet.
    #[inline]
    pub fn against<F: Findings>(
        self,
        other: Self,
        found: &mut F,
        visit: &(impl Fn(&mut F, usize, usize) + Sync),
    ) {
        if self.boxes[0].may_meet(&other.boxes[0]) {
            self.descend(other, found, visit);
        }
    }

    fn descend<F: Findings>(
        self,
        other: Self,
        found: &mut F,
        visit: &(impl Fn(&mut F, usize, usize) + Sync),
    ) {
        let leaves = self.leaves().max(other.leaves());
        if leaves == 1 {
            return visit(found, self.first, other.first);
        }
        let [(a, b), (c, d)] = if self.leaves() == leaves {
            self.halves().map(|half| (half, other))
        } else {
            other.halves().map(|half| (self, half))
        };
        both(leaves, found, |found| a.against(b, found, visit), |found| c.against(d, found, visit));
    }
}

/// Runs two searches, at once if they are large. The findings merge in one order for any number of threads.
#[inline]
fn both<F: Findings>(
    leaves: usize,
    found: &mut F,
    first: impl FnOnce(&mut F) + Send,
    second: impl FnOnce(&mut F) + Send,
) {
    if leaves < LEAVES_PER_TASK {
        first(found);
        second(found);
    } else {
        let mut more = F::default();
        rayon::join(|| first(found), || second(&mut more));
        found.merge(more);
    }
}
