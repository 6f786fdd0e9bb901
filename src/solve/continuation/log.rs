//! What is kept of a solve's work: each Newton iteration, and what each task has cost.

use std::ops::ControlFlow;
use std::time::Instant;

use super::trace::Iteration;
use crate::document::Record;
use crate::numerics::newton::Progress;
use crate::state::State;

/// Is shown a solve as it goes.
pub trait Observer {
    fn see(&mut self, _iteration: &Iteration) {}

    /// Is shown the state that a mesh ends with, when another is to follow.
    fn see_mesh(&mut self, _state: &State) {}

    /// Is offered a way to save the solve, with the `trace` up to there. It may stop the solve.
    fn offer(&mut self, _save: &dyn Fn() -> Record, _trace: &[Iteration]) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// Looks at nothing.
impl Observer for () {}

/// The first is shown each iteration, and the second is offered each chance to save.
impl<S, O> Observer for (S, O)
where
    S: FnMut(&Iteration),
    O: FnMut(&dyn Fn() -> Record, &[Iteration]) -> ControlFlow<()>,
{
    fn see(&mut self, iteration: &Iteration) {
        self.0(iteration);
    }

    fn offer(&mut self, save: &dyn Fn() -> Record, trace: &[Iteration]) -> ControlFlow<()> {
        self.1(save, trace)
    }
}

/// What a sequence of stages is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    Untangling,
    Sewing,
    Easing,
    Meshing,
    Equilibrium,
    Settling,
    Motion,
    Checking,
}

impl Task {
    /// A checkpoint stores a task as its place in this list.
    const ALL: [(Self, &str); 8] = [
        (Self::Untangling, "untangling"),
        (Self::Sewing, "sewing"),
        (Self::Easing, "easing"),
        (Self::Meshing, "meshing"),
        (Self::Equilibrium, "equilibrium"),
        (Self::Settling, "settling"),
        (Self::Motion, "motion"),
        (Self::Checking, "checking"),
    ];
}

/// All that one task has cost on one mesh.
#[derive(Clone, Debug)]
pub struct TaskCost {
    task: Task,
    pub unknowns: usize,
    pub iterations: usize,
    /// Only this process's time counts, so a checkpoint does not keep it.
    pub seconds: f64,
}

impl TaskCost {
    pub fn name(&self) -> &'static str {
        Task::ALL[self.task as usize].1
    }
}

#[derive(Clone, Debug)]
pub struct Log {
    pub trace: Vec<Iteration>,
    /// In the order in which they began.
    pub costs: Vec<TaskCost>,
    /// The name of the present task, and its unknowns.
    stage: (&'static str, usize),
    /// The time since this moment, and the iterations past this count, are not yet charged to a task.
    since: Instant,
    charged: usize,
}

impl Default for Log {
    fn default() -> Self {
        Self { trace: Vec::new(), costs: Vec::new(), stage: ("", 0), since: Instant::now(), charged: 0 }
    }
}

impl Log {
    /// The time until now was the caller's, and no task's.
    pub fn resume(&mut self) {
        self.since = Instant::now();
    }

    /// Names the iterations that follow.
    pub fn begin(&mut self, task: Task, unknowns: usize) {
        self.stage = (Task::ALL[task as usize].1, unknowns);
    }

    /// Gives a `task` on a mesh of so many `unknowns` all the work since the last charge. A motion is one task, though it may tear.
    pub fn charge(&mut self, task: Task, unknowns: usize) {
        let is_same =
            |cost: &TaskCost| cost.task == task && (task == Task::Motion || cost.unknowns == unknowns);
        let index = self.costs.iter().position(is_same).unwrap_or_else(|| {
            self.costs.push(TaskCost { task, unknowns, iterations: 0, seconds: 0.0 });
            self.costs.len() - 1
        });
        let cost = &mut self.costs[index];
        cost.unknowns = unknowns;
        cost.iterations += self.trace.len() - std::mem::replace(&mut self.charged, self.trace.len());
        cost.seconds += std::mem::replace(&mut self.since, Instant::now()).elapsed().as_secs_f64();
    }

    /// Each cost is a row of its task, its unknowns and its iterations.
    pub fn rows(&self) -> Vec<usize> {
        self.costs.iter().flat_map(|cost| [cost.task as usize, cost.unknowns, cost.iterations]).collect()
    }

    pub fn restored(trace: Vec<Iteration>, rows: &[usize]) -> Option<Self> {
        let cost = |&[task, unknowns, iterations]: &[usize; 3]| {
            Some(TaskCost { task: Task::ALL.get(task)?.0, unknowns, iterations, seconds: 0.0 })
        };
        let costs: Vec<_> = rows.as_chunks().0.iter().map(cost).collect::<Option<_>>()?;
        let charged = costs.iter().fold(0, |sum, cost| cost.iterations.saturating_add(sum));
        (charged <= trace.len()).then(|| Self { trace, costs, charged, ..Self::default() })
    }
}

/// Numbers the iterations of one solve, and passes them to the log and the observer.
pub struct Monitor<'a> {
    pub log: &'a mut Log,
    observer: &'a mut dyn Observer,
    step: usize,
    time: f64,
    count: usize,
}

impl<'a> Monitor<'a> {
    /// For a solve in this `step`, from one, which is to reach this `time`.
    pub fn new(log: &'a mut Log, observer: &'a mut dyn Observer, step: usize, time: f64) -> Self {
        Self { log, observer, step, time, count: 0 }
    }

    /// For a further solve toward the same time.
    pub fn again(&mut self) -> Monitor<'_> {
        Monitor::new(self.log, self.observer, self.step, self.time)
    }

    pub fn see(&mut self, progress: Progress) {
        self.count += 1;
        let iteration = Iteration::new(self.step, self.time, self.count, self.log.stage, progress);
        self.observer.see(&iteration);
        self.log.trace.push(iteration);
    }

    /// Offers the observer the record that `save` makes, with the costs so far.
    pub fn offer(&mut self, save: &dyn Fn() -> Record) -> ControlFlow<()> {
        let with_costs = || {
            let mut record = save();
            record.put_integers("costs", self.log.rows());
            record
        };
        self.observer.offer(&with_costs, &self.log.trace)
    }
}
