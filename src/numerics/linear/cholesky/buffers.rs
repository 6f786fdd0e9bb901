//! Dense buffers that are kept for the next front, since fresh memory is slow to touch.

use std::sync::{Mutex, MutexGuard};

use crate::numerics::lanes::Lines;
use crate::numerics::linear::error::LinearError;

/// A buffer of more lines is freed: the work in it outweighs the cost of fresh memory.
const KEPT: usize = 1 << 18;

#[derive(Default)]
pub struct Buffer {
    pub lines: Lines,
    /// The shelf that it goes back to.
    home: usize,
}

/// A stack for each power of two.
type Stacks = [Vec<Lines>; KEPT.ilog2() as usize + 1];

#[derive(Default)]
#[repr(align(128))]
struct Shelf(Mutex<Stacks>);

/// Each thread has a shelf, so that what it takes is likely to be in its own cache.
pub struct Buffers(Vec<Shelf>);

impl Buffers {
    pub fn new() -> Self {
        Self((0..rayon::current_num_threads()).map(|_| Shelf::default()).collect())
    }

    /// One with at least `count` lines, which may hold anything.
    pub fn take(&self, count: usize) -> Result<Buffer, LinearError> {
        let home = rayon::current_thread_index().unwrap_or(0) % self.0.len();
        let count = if count <= KEPT { count.next_power_of_two() } else { count };
        let spare = self.shelf(home, count).and_then(|mut shelf| shelf[count.ilog2() as usize].pop());
        Ok(Buffer { lines: spare.map_or_else(|| zeros(count), Ok)?, home })
    }

    pub fn give_back(&self, Buffer { lines, home }: Buffer) {
        if let Some(mut shelf) = self.shelf(home, lines.len()) {
            shelf[lines.len().ilog2() as usize].push(lines);
        }
    }

    /// The shelf for buffers of `count` lines, if those are kept.
    fn shelf(&self, home: usize, count: usize) -> Option<MutexGuard<'_, Stacks>> {
        (1..=KEPT).contains(&count).then(|| self.0[home].0.lock().ok())?
    }
}

pub fn zeros<T: Copy + Default>(count: usize) -> Result<Lines<T>, LinearError> {
    resized(Lines::default(), count)
}

pub fn resized<T: Copy + Default>(lines: Lines<T>, count: usize) -> Result<Lines<T>, LinearError> {
    lines.try_resized(count).map_err(|_| LinearError::OutOfMemory)
}
