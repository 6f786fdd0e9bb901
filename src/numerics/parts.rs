//! Switches for the hand-written parts, with which a benchmark measures what each gains. They exist only with the feature `internals`.

use std::sync::atomic::{AtomicU8, Ordering};

static OFF: AtomicU8 = AtomicU8::new(0);

/// A part that stands in for a library's.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    /// For faer's supernodal Cholesky factor.
    Factor,
    /// For plain loops.
    Lanes,
}

impl Part {
    #[inline(always)]
    pub(crate) fn is_off(self) -> bool {
        cfg!(feature = "internals") && OFF.load(Ordering::Relaxed) >> self as u8 & 1 == 1
    }

    /// Turns these off, and the others on, in the whole process.
    #[cfg(feature = "internals")]
    pub fn turn_off(parts: &[Self]) {
        OFF.store(parts.iter().map(|&part| 1 << part as u8).sum(), Ordering::Relaxed);
    }
}
