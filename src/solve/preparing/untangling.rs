//! Repairs a start that intersects, in stages.
//!
//! Each stage finds what is on the wrong side, and pushes it back with stiff springs that only push. Those places may pass through what
//! they cross, and everywhere else contact holds as usual, so the rest of the cloth is carried along and never tangled. A
//! stand-in resists with ties and stiffness, from where the last stage left it.

use std::collections::BTreeSet;
use std::sync::Arc;

use nalgebra::{DMatrix, DVector};

use crate::description::{ModelError, Settings};
use crate::discretization::{Discretization, Model, Repair, STIFFNESS, TIE, refusal};
use crate::element::Node;
use crate::forces::ContactMode;
use crate::geometry::collision::{Push, Tangle};
use crate::numerics::linear::SymmetricMatrix;
use crate::numerics::math::Vec3;
use crate::solve::continuation::driver::{Driver, Solver};
use crate::solve::continuation::failure::StepFailure;
use crate::solve::continuation::log::{Monitor, Task};
use crate::solve::continuation::sprung::{Springs, Sprung};
use crate::solve::continuation::stage::{Loads, Stage};
use crate::solve::error::{Cause, Unfinished};
use crate::solve::tuning::TUNING;
use crate::state::State;

/// Why a start is still tangled.
pub enum Tangled {
    Refused(ModelError),
    Interrupted(StepFailure),
}

impl From<Tangled> for Unfinished {
    fn from(tangled: Tangled) -> Self {
        match tangled {
            Tangled::Refused(error) => Self::new(Cause::Tangled, error.problem),
            Tangled::Interrupted(failure) => Self::new(failure, "the start was being untangled"),
        }
    }
}

/// The model, with a start that does not intersect.
pub fn untangle(model: &Model, settings: &Settings, monitor: &mut Monitor<'_>) -> Result<Model, Tangled> {
    if !model.0.start.is_tangled {
        return Ok(model.clone());
    }
    let (points, repair) = repaired(&model.0, settings, monitor)?;
    model.untangled(&points, repair).map_err(Tangled::Refused)
}

/// Where the points of cloth are to start.
pub fn repaired(
    model: &Discretization,
    settings: &Settings,
    monitor: &mut Monitor<'_>,
) -> Result<(Vec<Vec3>, Repair), Tangled> {
    monitor.log.begin(Task::Untangling, 3 * model.contact.nodes.len());
    let repaired = push_apart(model, settings, monitor);
    monitor.log.charge(Task::Untangling, 3 * model.contact.nodes.len());
    repaired
}

fn push_apart(
    model: &Discretization,
    settings: &Settings,
    monitor: &mut Monitor<'_>,
) -> Result<(Vec<Vec3>, Repair), Tangled> {
    let (contact, layout) = (&model.contact, &model.potential.layout);
    let given = contact.points(layout, &model.start.x, &model.constraints.first_placements());
    let untangler = model.untangler(&given);
    let mut stand_in = Model(Arc::new(model.untangling_stand_in().map_err(Tangled::Refused)?));
    let free = Vec::from_iter(model.free_at_start().into_iter().map(f64::from));
    let is_held = Vec::from_iter(contact.vertices(layout, &free).iter().map(|free| free.min() == 0.0));
    let (mut at, mut x, mut stays) = (given.clone(), stand_in.0.start.x.clone(), is_held.clone());
    let mut faults = model.faults(&at);
    let places = BTreeSet::from_iter(faults.iter().map(|fault| (fault.bodies, fault.triangles))).len();
    let (mut best, mut best_stage) = ((at.clone(), faults.clone()), 0);
    for stage in 0..TUNING.untangling.max_stages {
        if faults.is_empty() {
            // With nothing left to push, the barriers alone open the last gaps.
            x = push(&mut stand_in, x, (Tangle::default(), &stays), settings, monitor)
                .map_err(Tangled::Interrupted)?;
            at.cloth = stand_in.0.contact.vertices(&stand_in.0.potential.layout, &x);
            let moves = || at.cloth.iter().zip(&given.cloth).map(|(to, from)| (to - from).norm());
            let held_distance =
                moves().zip(&is_held).filter(|entry| *entry.1).fold(0.0, |far, entry| entry.0.max(far));
            let repair = Repair { places, distance: moves().fold(0.0, f64::max), held_distance };
            return Ok((at.cloth, repair));
        }
        if faults.len() < best.1.len() {
            (best, best_stage) = ((at.clone(), faults.clone()), stage);
        } else if stage > best_stage + TUNING.untangling.patience {
            break;
        }
        let tangle = untangler.tangle(&at, &faults, TUNING.untangling.bolder.powi(stage as i32));
        // A support moves only if it is itself in the way.
        let pushed = tangle.pushes.iter().filter(|push| push.length > 0.0).flat_map(|push| &push.terms);
        pushed.for_each(|&(point, _)| stays[point as usize] = false);
        x = push(&mut stand_in, x, (tangle, &stays), settings, monitor).map_err(Tangled::Interrupted)?;
        at.cloth = stand_in.0.contact.vertices(&stand_in.0.potential.layout, &x);
        faults = model.faults(&at);
    }
    Err(Tangled::Refused(refusal(model, &best.0, &best.1, true)))
}

/// One stage from `x`, in which some points of cloth stay where they are.
fn push(
    stand_in: &mut Model,
    x: Vec<f64>,
    (tangle, stays): (Tangle, &[bool]),
    settings: &Settings,
    monitor: &mut Monitor<'_>,
) -> Result<Vec<f64>, StepFailure> {
    let Tangle { mut pushes, exempt } = tangle;
    let model = Arc::get_mut(&mut stand_in.0).expect("each stage drops the states that share the stand-in");
    let (layout, nodes, space) =
        (&model.potential.layout, &model.contact.nodes, Arc::make_mut(&mut model.space));
    let couples = pushes.iter().flat_map(|push| {
        let node = |term: &(u32, f64)| nodes[term.0 as usize];
        push.terms.iter().flat_map(move |a| push.terms.iter().map(move |b| [node(a), node(b)]))
    });
    space.pattern = Arc::new(
        model.potential.pattern.with(couples.filter(|[a, b]| a < b).map(|nodes| layout.block(nodes))),
    );
    nodes.iter().zip(stays).for_each(|(&node, &stays)| space.free[layout.unknowns(node)].fill(!stays));
    model.contact.world.exempt = exempt;
    let stride = TUNING.untangling.stride
        * model.pieces.iter().map(|piece| piece.mean_edge().max(piece.thickness())).fold(0.0, f64::max);
    pushes.iter_mut().for_each(|push| push.length = push.length.min(stride));

    let state = State::start_at(stand_in, false, x);
    let contact = ContactMode::Frictionless(if pushes.is_empty() { TUNING.easing.range_factor } else { 1.0 });
    let stage = Stage { contact, ..Stage::frictionless(Loads::Balancing, TIE, TUNING.untangling.stage) };
    let mut solver = Solver::in_still_air(&state, settings);
    Ok(Driver::new(&mut solver, settings, monitor)
        .relax(&state, &stage, |increment| Sprung(increment, &pushes))?
        .x)
}

fn nodes<'p>(from: &'p State, push: &'p Push) -> impl Iterator<Item = (Node, f64)> + Clone {
    push.terms.iter().map(|&(point, weight)| (from.model.0.contact.nodes[point as usize], weight))
}

fn shortfalls<'p>(
    pushes: &'p [Push],
    from: &'p State,
    x: &'p [f64],
) -> impl Iterator<Item = (&'p Push, f64)> {
    let layout = &from.model.0.potential.layout;
    let shortfall = move |push: &'p Push| {
        let moves = nodes(from, push)
            .map(|(node, weight)| (layout.point(x, node) - layout.point(&from.x, node)) * weight);
        (push, push.length - moves.sum::<Vec3>().dot(&push.direction))
    };
    pushes.iter().map(shortfall).filter(|&(_, shortfall)| shortfall > 0.0)
}

/// `k s²/2` for each push that falls short by `s`.
impl Springs for Vec<Push> {
    const IS_TETHERED: bool = true;

    fn energy(&self, from: &State, x: &[f64]) -> f64 {
        let squares: f64 = shortfalls(self, from, x).map(|(_, shortfall)| shortfall * shortfall).sum();
        TUNING.untangling.spring * STIFFNESS * squares / 2.0
    }

    fn linearize(
        &self,
        from: &State,
        x: &[f64],
        gradient: &mut [f64],
        hessian: &mut SymmetricMatrix,
        loads: &mut [f64],
    ) {
        let (layout, stiffness) = (&from.model.0.potential.layout, TUNING.untangling.spring * STIFFNESS);
        for (push, shortfall) in shortfalls(self, from, x) {
            for (node, weight) in nodes(from, push) {
                for (unknown, along) in layout.unknowns(node).zip(&push.direction) {
                    gradient[unknown] -= stiffness * shortfall * weight * along;
                    loads[unknown] += (stiffness * shortfall * weight * along).abs();
                }
            }
            let slope = DVector::from_iterator(push.terms.len(), push.terms.iter().map(|term| term.1))
                .kronecker(&push.direction);
            let blocks: DMatrix<f64> = &slope * slope.transpose() * stiffness;
            layout.add_blocks(
                nodes(from, push).map(|term| term.0).enumerate(),
                blocks.as_slice(),
                slope.len(),
                hessian,
            );
        }
    }
}
