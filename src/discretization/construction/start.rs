//! Checks a start, and makes it one that a solve can begin from.

use nalgebra_sparse::CscMatrix;

use super::contact;
use crate::description::{ModelError, Rest};
use crate::discretization::model::Discretization;
use crate::element::{Configuration, Potential};
use crate::numerics::linear::{LinearError, LinearSolver, Solver, SymmetricMatrix};
use crate::numerics::math::add_scaled;

/// Prepares a start whose seams are welded where the panels lie, and tells whether that is a valid one.
pub fn weld_in_place(model: &mut Discretization) -> bool {
    let points = model.starting_points(&model.start.x);
    model.contact.world.crossings(&points).is_empty()
        && prepare_start(model).is_ok()
        && !model.start.is_tangled
}

/// Checks the start, sets the elements' own unknowns, and opens every gap.
pub fn prepare_start(model: &mut Discretization) -> Result<(), ModelError> {
    let (potential, limited) = (&model.potential, !model.start.is_newly_sewn);
    let energies = potential.energies(&Configuration { limited, ..potential.at(&model.start.x, 0.0, 1.0) });
    if let Some((term, _)) = energies.iter().find(|term| !term.1.is_finite()) {
        if model.start.is_newly_sewn {
            let remedy =
                "check the seams' directions, and make a tube of two or more panels that face each other";
            return Err(ModelError::new("closing the seams folds the cloth flat onto itself", remedy));
        }
        let remedy =
            "start within the extension limit, and check the sizes and units of the mesh and the fabric";
        return Err(ModelError::new(format!("the {term} energy is not finite at the start"), remedy));
    }
    let mut cloths = model.setup.cloths.iter();
    if cloths.any(|cloth| {
        cloth.start_positions().is_some()
            || cloth.rest != Rest::Mesh
            || !cloth.creases.is_empty()
            || cloth.members().next().is_some()
    }) {
        let singular = |error| match error {
            LinearError::OutOfMemory => {
                ModelError::new("the elements do not fit in memory", "use a coarser mesh")
            }
            _ => ModelError::new("the elements cannot be set up", "check the mesh for slivers"),
        };
        relax(potential, &model.space.metric, &mut model.start.x).map_err(singular)?;
    }
    model.reach += contact::span(model);
    contact::separate(model)
}

/// Sets the elements' own unknowns to their best for the vertices at `x`.
/// Without the penalty on kinks the energy is quadratic in them, so one solve does it.
pub fn relax(potential: &Potential, metric: &CscMatrix<f64>, x: &mut [f64]) -> Result<(), LinearError> {
    let (mut gradient, mut hessian) = (vec![0.0; x.len()], SymmetricMatrix::zeros(potential.pattern.clone()));
    potential.linearize(
        &Configuration { limited: false, penalized: false, ..potential.at(x, 0.0, 1.0) },
        &mut gradient,
        &mut hessian,
    );
    let mut internal = vec![false; x.len()];
    potential.layout.scalars().for_each(|node| internal[potential.layout.unknowns(node).start] = true);
    let mut solver = Solver::new(LinearSolver::Direct, potential.pattern.clone(), internal, metric);
    solver.set_matrix(&hessian, 0.0, false);
    add_scaled(x, -1.0, &solver.solve(&gradient, 0.0)?);
    Ok(())
}
