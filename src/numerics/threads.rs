//! Tasks on rayon's current pool, with their results in order.

use rayon::prelude::*;

/// Each task may go to a thread of its own.
pub fn map<T: Send, R: Send>(tasks: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let tasks = Vec::from_iter(tasks);
    if tasks.len().min(rayon::current_num_threads()) <= 1 {
        return tasks.into_iter().map(work).collect();
    }
    tasks.into_par_iter().with_max_len(1).map(&work).collect()
}

/// Maps many small tasks, which are taken `chunk` at a time.
pub fn map_many<T: Sync, R: Send>(tasks: &[T], chunk: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results = Vec::with_capacity(tasks.len());
    map(tasks.chunks(chunk), |tasks| Vec::from_iter(tasks.iter().map(&work)))
        .into_iter()
        .for_each(|some| results.extend(some));
    results
}

#[test]
fn nested_tasks_keep_their_order_in_a_pool_and_outside_one() {
    let triangles = || map(0..200, |count: usize| map(0..=count, |term| term).iter().sum::<usize>());
    let expected = Vec::from_iter((0..200).map(|count| count * (count + 1) / 2));
    assert_eq!(triangles(), expected);
    assert_eq!(rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap().install(triangles), expected);
}
