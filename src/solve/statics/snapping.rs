//! The equilibria that a load step has leapt over.
//!
//! Past a limit point the load falls, so it cannot lead the way. The displacement `q` that does work with it still rises. So `q` is held by a stiff
//! spring, as in a testing machine, and what the spring bears is then added to the load.

use nalgebra::DMatrix;

use crate::forces::Coefficients;
use crate::numerics::linear::{LowRank, SymmetricMatrix};
use crate::numerics::math::{Vec3, add_scaled, difference, dot};
use crate::solve::continuation::driver::Driver;
use crate::solve::continuation::failure::StepFailure;
use crate::solve::continuation::sprung::{Springs, Sprung};
use crate::solve::continuation::stage::{Loads, Stage};
use crate::solve::tuning::TUNING;
use crate::state::State;

impl State {
    /// The force on each unknown: gravity's, the applied ones and the air's.
    pub(crate) fn loads(&self) -> Vec<f64> {
        let mut loads =
            difference(&vec![0.0; self.x.len()], &self.model.0.potential.load_gradient(&self.current()));
        self.air.iter().for_each(|forces| add_scaled(&mut loads, 1.0, forces));
        loads
    }

    /// The loads on each point that has one, and the sum of their magnitudes.
    pub(crate) fn point_loads(&self) -> (Vec<(usize, Vec3)>, f64) {
        let (layout, loads) = (&self.model.0.potential.layout, self.loads());
        let points = layout.nodes().filter(|&node| layout.unknowns(node).len() == 3);
        let forces = points.map(|node| (layout.unknowns(node).start, layout.point(&loads, node)));
        let forces = Vec::from_iter(forces.filter(|force| force.1 != Vec3::zeros()));
        let total = forces.iter().map(|force| force.1.norm()).sum();
        (forces, total)
    }

    /// Its share of the loads, and how far they have moved along themselves on the mean. With no loads, or with supports that move, that is how far
    /// the cloth has.
    pub(crate) fn on_load_path(&self) -> [f64; 2] {
        let (model, total) = (&self.model.0, self.point_loads().1);
        let work = dot(&self.loads(), &difference(&self.x, &model.start.x));
        [self.time, if total > 0.0 && !model.has_moves() { work / total } else { self.mean_displacement() }]
    }
}

/// The points of the [path](State::on_load_path) from one equilibrium toward the `end` of its load step. They end early where a solve fails.
pub fn passage(driver: &mut Driver<'_>, from: &State, end: [f64; 2]) -> Result<Vec<[f64; 2]>, StepFailure> {
    let (tuning, (forces, total), start) = (&TUNING.snapping, from.point_loads(), from.on_load_path());
    let (whole, stride) = (total / from.time, (end[1] - start[1]) / tuning.points as f64);
    let direction = Vec::from_iter(forces.into_iter().map(|(first, force)| (first, force / total)));
    let mut spring = Spring { direction, stiffness: tuning.stiffness * total / start[1].abs(), rest: 0.0 };
    let (mut state, mut points, still) =
        (from.clone(), Vec::new(), vec![Coefficients::default(); from.x.len()]);
    for _ in 1..tuning.points {
        // The air's loads have turned with the cloth, and the spring's have not, so a second solve makes up for that.
        for stride in [stride, 0.0] {
            spring.rest += spring.stretch(&state.x) + stride;
            driver.forces.begin_solve(&state, state.time, &still);
            let stage = Stage::frictionless(Loads::At(state.time), 0.0, tuning.goal);
            let relaxed = driver.relax(&state, &stage, |increment| Sprung(increment, &spring))?;
            (state.time, state.x) =
                (state.time - spring.stiffness * spring.stretch(&relaxed.x) / whole, relaxed.x);
            if relaxed.shortfall.is_some() || state.time >= end[0] {
                return Ok(points);
            }
        }
        let moved = spring.stretch(&state.x) - spring.stretch(&from.x);
        points.push([state.time, start[1] + moved]);
        state = state.with_history_updated();
    }
    Ok(points)
}

/// `k (d·x − rest)²/2`.
struct Spring {
    direction: Vec<(usize, Vec3)>,
    stiffness: f64,
    rest: f64,
}

impl Spring {
    fn stretch(&self, x: &[f64]) -> f64 {
        self.direction.iter().map(|(first, along)| dot(along.as_slice(), &x[*first..][..3])).sum::<f64>()
            - self.rest
    }
}

impl Springs for Spring {
    fn energy(&self, _: &State, x: &[f64]) -> f64 {
        self.stiffness * self.stretch(x).powi(2) / 2.0
    }

    fn linearize(
        &self,
        _: &State,
        x: &[f64],
        gradient: &mut [f64],
        hessian: &mut SymmetricMatrix,
        _: &mut [f64],
    ) {
        let tension = self.stiffness * self.stretch(x);
        self.direction
            .iter()
            .for_each(|(first, along)| add_scaled(&mut gradient[*first..][..3], tension, along.as_slice()));
        hessian.add_low_rank(LowRank {
            columns: vec![self.direction.clone()],
            core: DMatrix::repeat(1, 1, self.stiffness),
        });
    }
}
