//! A stable sort that is compiled once.
//!
//! The standard one is compiled anew for each type and each comparison, at about half a second apiece. Only the sorts
//! inside a Newton iteration are worth that.

use std::cmp::Ordering;

pub trait Sorting<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (place, other) in swaps(self.len(), &|a, b| compare(&self[a], &self[b])).into_iter().enumerate() {
            self.swap(place, other);
        }
    }
}

/// For each place in turn, the one to swap it with.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    order.sort_by(|&a, &b| compare(a, b));
    // Where each item now is, and which item each place now has.
    let (mut place_of, mut item_at) = (Vec::from_iter(0..count), Vec::from_iter(0..count));
    for (place, item) in order.iter_mut().enumerate() {
        *item = place_of[*item];
        (place_of[item_at[place]], item_at[*item]) = (*item, item_at[place]);
    }
    order
}

#[test]
fn it_agrees_with_the_standard_stable_sort() {
    let mut random = super::math::Random::new(0);
    for count in 0..60 {
        let mut items = Vec::from_iter((0..count).map(|index| ((9.0 * random.fraction()) as usize, index)));
        let mut expected = items.clone();
        items.order_by_key(|item| item.0);
        expected.sort_by_key(|item| item.0);
        assert_eq!(items, expected);
    }
}
