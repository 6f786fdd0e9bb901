//! How much memory the process has, and may have.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// In bytes.
pub struct Memory {
    pub resident: f64,
    /// The least of the machine's memory with its swap, and of every control group that the process is in, as a batch system nests them.
    limit: Option<(f64, &'static str)>,
}

impl Memory {
    pub fn now() -> Self {
        let (Ok(mut system), Ok(id)) = (System::new(), sysinfo::get_current_pid()) else {
            return Self { resident: 0.0, limit: None };
        };
        system.refresh_memory();
        let _ = system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[id]),
            false,
            ProcessRefreshKind::nothing().with_memory(),
        );
        let process = system.process(id);
        let groups =
            process.and_then(|process| process.cgroup_limits()).into_iter().chain(system.cgroup_limits());
        let limit = match groups
            .map(|limits| limits.total_memory)
            .min()
            .filter(|&least| least < system.total_memory())
        {
            Some(least) => (least as f64, "this job or container is limited to"),
            None => ((system.total_memory() + system.total_swap()) as f64, "this machine has"),
        };
        Self {
            resident: process.map_or(0.0, |process| process.memory() as f64),
            limit: Some(limit).filter(|limit| limit.0 > 0.0),
        }
    }

    /// In words, what keeps the process from having `bytes` in all, of which it has yet to ask for `more`.
    pub fn obstacle(&self, bytes: f64, more: f64) -> Option<String> {
        if let Some((limit, whose)) = self.limit.filter(|limit| bytes > limit.0) {
            return Some(format!("{whose} {:.1} GB", limit / 1e9));
        }
        // No page is touched, so this costs nothing. It finds a limit on the address space.
        let mut probe = Vec::<u8>::new();
        let is_refused = probe.try_reserve_exact(more as usize).is_err();
        std::hint::black_box(probe);
        is_refused.then(|| "the system does not grant this process so much".into())
    }
}
