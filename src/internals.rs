//! What the benchmarks and the validation page need. Not part of the stable interface.

use crate::numerics::linear::{LinearSolver, Solver, SymmetricMatrix};
use crate::solve::Simulation;
use crate::state::State;

pub use crate::io::plot::{Axis, Panel, Scale, Series, svg};
pub use crate::numerics::effort::side_by_side;
pub use crate::numerics::parts::Part;

/// The seconds that a solve has spent in each phase, and the floating-point operations of its factorisations.
pub fn costs(simulation: &Simulation) -> (Vec<(&'static str, f64)>, f64) {
    (simulation.clock.phases().collect(), simulation.clock.operations)
}

/// The linear system at one state.
pub struct Phases<'a> {
    state: &'a State,
    gradient: Vec<f64>,
    hessian: SymmetricMatrix,
    solver: Solver,
}

impl<'a> Phases<'a> {
    /// `state` must be a stable equilibrium, so that its Hessian is positive definite.
    pub fn new(state: &'a State, method: LinearSolver) -> Self {
        let space = &state.model.0.space;
        let solver = Solver::new(method, space.pattern.clone(), space.free.clone(), &space.metric);
        let mut phases = Self {
            state,
            gradient: state.x.clone(),
            hessian: SymmetricMatrix::zeros(space.pattern.clone()),
            solver,
        };
        phases.assemble();
        phases
    }

    /// Evaluates and sums the gradient alone.
    pub fn gradient(&self) -> Vec<f64> {
        self.state.model.0.potential.gradient(&self.state.current())
    }

    /// Evaluates and sums the gradient and the Hessian.
    pub fn assemble(&mut self) {
        self.state.model.0.potential.linearize(&self.state.current(), &mut self.gradient, &mut self.hessian);
    }

    /// Solves for the response to a uniform acceleration, with the last factor if `reuse`.
    pub fn solve(&mut self, reuse: bool) -> Option<Vec<f64>> {
        let model = &self.state.model.0;
        self.solver.set_matrix(&self.hessian, 0.0, reuse);
        self.solver.solve(&model.space.mass, 1e-4).ok()
    }
}
