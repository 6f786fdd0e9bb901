//! A static solve's load against its displacement, and where that snaps.

use super::simulation::Simulation;
use crate::document::rounded;
use crate::solve::continuation::driver::{Driver, Solver};
use crate::solve::continuation::log::{Monitor, Observer, Task};
use crate::solve::error::SolveError;
use crate::solve::statics::snapping::passage;
use crate::state::State;

/// A load step has leapt if it moves the cloth this many times as far as the steps beside it, and by this share of its whole way.
const LEAP_RATIO: f64 = 4.0;
const LEAP_SHARE: f64 = 0.2;

/// Whether the step to the point at `index` has leapt. The first step is not judged, since limp cloth falls most of its way under any load.
fn has_leapt(path: &[[f64; 2]], index: usize) -> bool {
    let at = |index: Option<usize>| index.map_or(Some(0.0), |index| Some(path.get(index)?[1]));
    let moved =
        |to: usize| at(Some(to)).zip(at(to.checked_sub(1))).map_or(0.0, |(to, from)| (to - from).abs());
    index > 0
        && moved(index) > LEAP_RATIO * moved(index - 1).max(moved(index + 1))
        && moved(index) > LEAP_SHARE * path[index][1].abs().max(path[index - 1][1].abs())
}

/// The top of the parabola through three points.
fn summit([[before, left], [load, middle], [after, right]]: [[f64; 2]; 3]) -> f64 {
    let (rise, fall) = ((load - before) / (middle - left), (after - load) / (right - middle));
    let curvature = (fall - rise) / (right - left);
    load - (rise + curvature * (middle - left)).powi(2) / (4.0 * curvature)
}

impl Simulation {
    /// Takes note of a load step that has led from the state `before`, and of the equilibria that it has leapt over. Loads that rise unevenly have
    /// no path.
    pub(super) fn extend_load_path(
        &mut self,
        before: &State,
        observer: &mut dyn Observer,
    ) -> Result<(), SolveError> {
        let (model, end, mut path) =
            (&before.model.0, self.state.on_load_path(), self.statistics.load_path.clone());
        if model.has_uneven_moves() {
            return Ok(());
        }
        path.pop_if(|last| last[0] == end[0]);
        path.push(end);
        let is_free = !model.has_moves() && before.contact.pairs.is_empty() && before.point_loads().1 > 0.0;
        let steps = self.load_steps_in(&path);
        if is_free && before.time < end[0] && has_leapt(&steps, steps.len() - 1) {
            let mut solver = Solver::new(before, &self.settings);
            let mut monitor = Monitor::new(&mut self.log, observer, self.steps_done + 1, end[0]);
            let points = passage(&mut Driver::new(&mut solver, &self.settings, &mut monitor), before, end);
            self.log.charge(Task::Equilibrium, before.unknowns());
            let points = points.map_err(|failure| self.error(failure, end[0]))?;
            path.splice(path.len() - 1..path.len() - 1, points);
        }
        self.statistics.load_path = path;
        Ok(())
    }

    /// The points of a `path` that end load steps.
    fn load_steps_in(&self, path: &[[f64; 2]]) -> Vec<[f64; 2]> {
        let nearest =
            |factor: f64| self.settings.time((factor * self.settings.steps() as f64).round() as usize);
        path.iter()
            .filter(|point| point[0] == nearest(point[0]) || Some(*point) == path.last())
            .copied()
            .collect()
    }

    /// A static solve's equilibria, each as its share of the loads and the distance that those have moved along themselves on the mean (m). It has
    /// each load step's, and those that a step has snapped through, where the load falls. If supports move, the distance is the cloth's own.
    pub fn load_path(&self) -> &[[f64; 2]] {
        &self.statistics.load_path
    }

    /// The share of the loads at the first limit point of that path, past which the load falls.
    pub fn limit_factor(&self) -> Option<f64> {
        let path = [&[[0.0; 2]], self.load_path()].concat();
        let top = path.windows(3).find(|points| points[2][0] < points[1][0])?;
        Some(summit([top[0], top[1], top[2]]))
    }

    /// In words, where the cloth leapt to another branch of equilibria.
    pub(crate) fn snap(&self) -> Option<String> {
        let (path, in_per_cent) = (self.load_path(), |share: f64| rounded(100.0 * share, 3));
        if let Some(factor) = self.limit_factor() {
            let force = factor * self.state.point_loads().1 / self.state.time;
            return Some(format!(
                "the cloth snapped through at {} % of the load, or about {} N, where its path has a limit point",
                in_per_cent(factor),
                rounded(force, 3)
            ));
        }
        // A leap that was followed to its end was only steep.
        let steps = self.load_steps_in(path);
        let mut leaps = (0..steps.len()).filter(|&step| has_leapt(&steps, step));
        let index = leaps.find_map(|step| {
            path.iter().position(|&point| point == steps[step]).filter(|&index| has_leapt(path, index))
        })?;
        Some(format!(
            "the cloth snapped through between {} % and {} % of the load, where it moved by {} mm; the states between are not on this path",
            in_per_cent(path[index - 1][0]),
            in_per_cent(path[index][0]),
            rounded(1e3 * (path[index][1] - path[index - 1][1]).abs(), 3)
        ))
    }
}
