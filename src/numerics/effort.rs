//! Where a solve's time goes, how it is cancelled and saved, and how solves are run side by side.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::sorting::Sorting;

/// Checkpoints are at least this far apart.
const LEAST_SPACING: Duration = Duration::from_secs(2);
/// Checkpoints are at least this many times as far apart as one takes to write.
const SPACING_IN_WRITES: u32 = 30;

#[derive(Clone, Copy)]
pub enum Phase {
    Assembly,
    Trials,
    Contact,
    Analysis,
    Factorization,
    Solves,
}

/// The seconds spent in each [`Phase`].
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Clock {
    seconds: [f64; 6],
    /// The operations of floating point, in the factorisations that succeeded.
    pub operations: f64,
}

impl Clock {
    pub const NAMES: [&str; 6] = ["assembly", "trials", "contact", "analysis", "factorization", "solves"];

    pub fn time<T>(&mut self, phase: Phase, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.charge(phase, started);
        result
    }

    pub fn charge(&mut self, phase: Phase, started: Instant) {
        self.seconds[phase as usize] += started.elapsed().as_secs_f64();
    }

    pub fn add(&mut self, other: Self) {
        self.seconds.iter_mut().zip(other.seconds).for_each(|(sum, other)| *sum += other);
        self.operations += other.operations;
    }

    pub fn phases(&self) -> impl Iterator<Item = (&'static str, f64)> + use<> {
        Self::NAMES.into_iter().zip(self.seconds)
    }
}

/// When to give up a solve from outside.
#[derive(Clone, Debug, Default)]
pub struct Cancellation {
    pub flag: Arc<AtomicBool>,
    pub deadline: Option<Instant>,
}

impl Cancellation {
    pub fn is_due(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }
}

/// Keeps checkpoints to a small share of the time.
pub struct Spacing {
    due: Instant,
}

impl Spacing {
    pub fn new() -> Self {
        Self { due: Instant::now() + LEAST_SPACING }
    }

    pub fn if_due<T>(&mut self, write: impl FnOnce() -> T) -> Option<T> {
        let now = Instant::now();
        let written = (now > self.due).then(write)?;
        self.due = Instant::now() + LEAST_SPACING.max(now.elapsed() * SPACING_IN_WRITES);
        Some(written)
    }
}

/// Runs the jobs side by side, and gives their results in order.
///
/// Each has a thread to itself. In a shared pool, a thread that waits inside one solve would take up
/// another, and hold up the first until that ended.
pub fn side_by_side<J: Sync, T: Send>(jobs: &[J], run: impl Fn(&J) -> T + Sync) -> Vec<T> {
    let queue = Mutex::new(jobs.iter().enumerate());
    let (workers, threads) = (rayon::current_num_threads().min(jobs.len()), rayon::current_num_threads());
    let work = || {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads / workers).build();
        let attempt =
            |(index, job)| (index, pool.as_ref().map_or_else(|_| run(job), |pool| pool.install(|| run(job))));
        std::iter::from_fn(|| queue.lock().ok()?.next()).map(attempt).collect::<Vec<_>>()
    };
    let mut results: Vec<_> = std::thread::scope(|scope| {
        let handles: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
        handles
            .into_iter()
            .flat_map(|handle| handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.order_by_key(|result| result.0);
    results.into_iter().map(|result| result.1).collect()
}
