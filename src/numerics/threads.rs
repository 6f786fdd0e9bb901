//! Short tasks on rayon's current pool.
//!
//! A Newton iteration forks dozens of times, for a fraction of a millisecond each. rayon's threads fall asleep
//! between those and take as long to wake, so here they keep looking for work a little longer.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// How long a thread with nothing to do stays awake. It spans the serial work between two forks of a small solve.
const PATIENCE: Duration = Duration::from_millis(2);
/// How long it lingers in all. It may have been waiting for someone else's work, and must go back to that.
const LONGEST_STAY: Duration = Duration::from_millis(10);

thread_local! {
    /// Whether this thread has something to go back to, and so must not linger.
    static IS_ENGAGED: Cell<bool> = const { Cell::new(false) };
}

/// Does the tasks in parallel, and gives their results in order.
pub fn map<T: Send, R: Send>(tasks: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let tasks = Vec::from_iter(tasks);
    let helpers = tasks.len().min(rayon::current_num_threads()).saturating_sub(1);
    if helpers == 0 {
        return tasks.into_iter().map(work).collect();
    }
    if super::parts::Part::Spin.is_off() {
        use rayon::prelude::*;
        return tasks.into_par_iter().with_max_len(1).map(&work).collect();
    }
    let mut results = Vec::from_iter(tasks.iter().map(|_| None));
    let queue = Mutex::new(tasks.into_iter().zip(&mut results));
    // The two ends keep each thread on the data that is in its cache from the last time.
    share(helpers, &|is_helper| {
        let take = || {
            queue.lock().ok().and_then(|mut queue| if is_helper { queue.next_back() } else { queue.next() })
        };
        while let Some((task, result)) = take() {
            *result = Some(work(task));
        }
    });
    drop(queue);
    results.into_iter().flatten().collect()
}

/// The same for many small tasks, which are taken `chunk` at a time.
pub fn map_many<T: Sync, R: Send>(tasks: &[T], chunk: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results = Vec::with_capacity(tasks.len());
    map(tasks.chunks(chunk), |tasks| Vec::from_iter(tasks.iter().map(&work)))
        .into_iter()
        .for_each(|some| results.extend(some));
    results
}

/// Runs `work(false)` here, and `work(true)` for each helper.
fn share(helpers: usize, work: &(dyn Fn(bool) + Sync)) {
    let unfinished = AtomicUsize::new(helpers);
    let was_engaged = IS_ENGAGED.replace(true);
    rayon::in_place_scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(|_| {
                work(true);
                unfinished.fetch_sub(1, Ordering::Release);
                if !IS_ENGAGED.get() {
                    let helper = rayon::current_thread_index();
                    rayon::spawn(move || linger(helper));
                }
            });
        }
        work(false);
        stay_awake(|| unfinished.load(Ordering::Acquire) == 0);
    });
    IS_ENGAGED.set(was_engaged);
}

fn linger(helper: Option<usize>) {
    if rayon::current_thread_index() == helper && !IS_ENGAGED.replace(true) {
        let started = Instant::now();
        stay_awake(|| started.elapsed() > LONGEST_STAY);
        IS_ENGAGED.set(false);
    }
}

/// Takes up the pool's work until `is_done`, or until there has been none for a while.
fn stay_awake(is_done: impl Fn() -> bool) {
    let mut since = Instant::now();
    while !is_done() && since.elapsed() < PATIENCE {
        match rayon::yield_now() {
            Some(rayon::Yield::Executed) => since = Instant::now(),
            _ => std::thread::yield_now(),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn nested_tasks_keep_their_order_in_a_pool_and_outside_one() {
        let triangles =
            || super::map(0..200, |count: usize| super::map(0..=count, |term| term).iter().sum::<usize>());
        let expected = Vec::from_iter((0..200).map(|count| count * (count + 1) / 2));
        assert_eq!(triangles(), expected);
        assert_eq!(
            rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap().install(triangles),
            expected
        );
    }
}
