//! Small numerical pieces that several layers share.

use nalgebra::{Vector2, Vector3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub type Vec2 = Vector2<f64>;
pub type Vec3 = Vector3<f64>;

/// Summed in eight lanes, so that the additions need not wait for each other.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<8>(), b[..length].as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    let rest = a_rest.iter().zip(b_rest).fold(0.0, |sum, (a, b)| sum + a * b);
    let halves = [0, 1, 2, 3].map(|lane| lanes[lane] + lanes[lane + 4]);
    (halves[0] + halves[2]) + (halves[1] + halves[3]) + rest
}

/// The Euclidean length.
#[inline]
pub fn norm(vector: &[f64]) -> f64 {
    dot(vector, vector).sqrt()
}

pub fn sum(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

/// `to − from`.
pub fn difference(to: &[f64], from: &[f64]) -> Vec<f64> {
    to.iter().zip(from).map(|(to, from)| to - from).collect()
}

/// `target += factor × source`.
#[inline(always)]
pub fn add_scaled(target: &mut [f64], factor: f64, source: &[f64]) {
    for (target, &source) in target.iter_mut().zip(source) {
        *target += factor * source;
    }
}

/// The index of `item` in `list`, to which it is added if it is new.
pub fn place_of(list: &mut Vec<usize>, item: usize) -> usize {
    list.iter().position(|&known| known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

pub fn is_finite(vector: &Vec3) -> bool {
    vector.iter().all(|component| component.is_finite())
}

/// The largest value from zero to `high` that `is_below` the answer, to twelve digits.
pub fn bisect(high: f64, is_below: impl Fn(f64) -> bool) -> f64 {
    (1..=40).fold(0.0, |low, level| {
        let middle = low + high / (1_u64 << level) as f64;
        if is_below(middle) { middle } else { low }
    })
}

pub fn is_positive(value: f64) -> bool {
    value > 0.0 && value.is_finite()
}

pub fn is_non_negative(value: f64) -> bool {
    value >= 0.0 && value.is_finite()
}

/// The lowest and highest corners of the box that holds the points.
pub fn bounds(points: &[Vec3]) -> [Vec3; 2] {
    let first = points.first().copied().unwrap_or_default();
    points.iter().fold([first; 2], |[low, high], point| [low.inf(point), high.sup(point)])
}

/// The least and the greatest of some `values`, or zeros if there are none.
pub fn range_of(values: impl Iterator<Item = f64> + Clone) -> [f64; 2] {
    [f64::min, f64::max].map(|pick| values.clone().reduce(pick).unwrap_or(0.0))
}

/// A key that equal points share. Adding zero makes the two signs of zero one, as on the plane of a mirror.
pub fn point_key(point: Vec3) -> [u64; 3] {
    point.map(|coordinate| (coordinate + 0.0).to_bits()).into()
}

/// The diagonal of the box that holds the points.
pub fn extent(points: &[Vec3]) -> f64 {
    let [low, high] = bounds(points);
    (high - low).norm()
}

/// A close lower bound on the first root in [0, 1] of `Σ cₖ tᵏ`, which is positive at zero.
///
/// A polynomial lies above the least of its Bernstein coefficients, so only the halves in which
/// one of them is not positive need a closer look.
#[inline]
pub fn first_root([a, b, c, d, e]: [f64; 5]) -> Option<f64> {
    fn search(mut right: [f64; 5], start: f64, width: f64) -> Option<f64> {
        if right.iter().all(|&coefficient| coefficient > 0.0) {
            return None;
        }
        if width <= 1e-3 * start || width < 1e-12 {
            return Some(start);
        }
        let mut left = right;
        for (level, coefficient) in left.iter_mut().enumerate().skip(1) {
            (0..5 - level).for_each(|index| right[index] = (right[index] + right[index + 1]) / 2.0);
            *coefficient = right[0];
        }
        search(left, start, width / 2.0).or_else(|| search(right, start + width / 2.0, width / 2.0))
    }
    search(
        [a, a + b / 4.0, a + b / 2.0 + c / 6.0, a + 0.75 * b + c / 2.0 + d / 4.0, a + b + c + d + e],
        0.0,
        1.0,
    )
}

/// Seeded random numbers that are the same on every platform.
pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// Uniform in [0, 1).
    pub fn fraction(&mut self) -> f64 {
        self.0.random()
    }

    /// Uniform in [−1, 1).
    pub fn signed(&mut self) -> f64 {
        2.0 * self.fraction() - 1.0
    }

    /// A vector of `size` entries, each uniform in [−1, 1).
    pub fn noise(&mut self, size: usize) -> Vec<f64> {
        (0..size).map(|_| self.signed()).collect()
    }

    /// Uniform in the cube [−1, 1)³.
    pub fn vector(&mut self) -> Vec3 {
        Vec3::from_fn(|_, _| self.signed())
    }
}

/// Disjoint sets of indices, each named by its smallest member.
pub struct Groups(Vec<usize>);

impl Groups {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn leader(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// Numbers the sets in order of first appearance, and gives each member its set's number.
    pub fn labels(mut self) -> Vec<usize> {
        let (mut labels, mut sets) = (Vec::with_capacity(self.0.len()), 0);
        for member in 0..self.0.len() {
            let leader = self.leader(member);
            labels.push(if leader == member { sets } else { labels[leader] });
            sets += usize::from(leader == member);
        }
        labels
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a.max(b)] = a.min(b);
    }
}

/// Zero, and then the sum so far after each count.
pub fn running_total(counts: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut totals = vec![0];
    for count in counts {
        totals.push(totals[totals.len() - 1] + count);
    }
    totals
}

/// The place of each item of a permutation.
pub fn places(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &item)| places[item] = place);
    places
}

/// The 64-bit FNV-1a hash, which is the same in every version. It guards against accidents, not against forgery.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    fingerprint_after(0xcbf2_9ce4_8422_2325, bytes)
}

/// The fingerprint of `bytes` after others that had this `hash`.
pub fn fingerprint_after(hash: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
