//! Memory for lines.

use std::collections::TryReserveError;
use std::ops::{Deref, DerefMut, Range};

use super::line::LANES;

/// Lines that each lie within one of the cache's, and so load at full speed.
#[derive(Debug, Default)]
pub struct Lines<T = f64> {
    values: Vec<T>,
    used: Range<usize>,
}

impl<T: Copy + Default> Lines<T> {
    pub fn zeros(count: usize) -> Self {
        Self::aligned(vec![T::default(); (count + 1) * LANES])
    }

    /// `count` lines that begin with whatever these held, and go on with zeros.
    pub fn try_resized(self, count: usize) -> Result<Self, TryReserveError> {
        let (mut values, length) = (self.values, (count + 1) * LANES);
        values.try_reserve_exact(length.saturating_sub(values.len()))?;
        values.resize(length, T::default());
        Ok(Self::aligned(values))
    }

    fn aligned(values: Vec<T>) -> Self {
        let first = values.as_ptr().align_offset(size_of::<[T; LANES]>()) % LANES;
        Self { used: first..first + values.len() - LANES, values }
    }
}

impl<T> Deref for Lines<T> {
    type Target = [[T; LANES]];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.values[self.used.clone()].as_chunks().0
    }
}

impl<T> DerefMut for Lines<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.values[self.used.clone()].as_chunks_mut().0
    }
}
