//! The laws of a cloth that bears no compression, and how closely they are smoothed.

use std::sync::Arc;

use crate::description::{CutCloth, Force, ModelError, Part, Trim};
use crate::discretization::piece::Piece;
use crate::material::{Fabric, TensionField};
use crate::numerics::math::Vec3;

/// The barrier's stress `σ` when a solve begins, as a share of the stress that the loads make. The cloth is then taut all over.
const FIRST_OF_LOADS: f64 = 0.3;
/// The barrier's stress `σ` when a solve ends, as a share of the stress that the loads make.
const LAST_OF_LOADS: f64 = 0.03;
/// The least `σ` at the end of a solve, as a strain.
const LEAST_STRAIN: f64 = 1e-9;
/// The most `σ` at the end of a solve, as a strain.
const MOST_STRAIN: f64 = 1e-4;
/// The last `σ` of cloth with no load but the moves of its pins, as a strain.
const UNLOADED_STRAIN: f64 = 1e-7;
/// The rubber's `η` has this share of the stress that all the loads make.
const RUBBER_OF_LOADS: f64 = 0.02;
/// The rubber's `η` also has this share of the wind's stress, since a wind pushes a slack edge along itself.
const RUBBER_OF_WIND: f64 = 0.3;

/// One for each fabric, or none.
pub fn fields(cloth: &CutCloth, piece: &Piece, gravity: Vec3) -> Result<Vec<Arc<TensionField>>, ModelError> {
    if !cloth.wrinkles() {
        return Ok(Vec::new());
    }
    let part = Part::Key("wrinkling");
    part.require(
        cloth.material.fabric().is_some(),
        "is a law of a fabric, and not of springs",
        "leave it out",
    )?;
    let [stress, of_wind] = stresses_of_loads(cloth, piece, gravity);
    let field = |fabric: &Fabric| {
        let stiffness = fabric.stretch[0].max(fabric.stretch[1]);
        let strain = if stress > 0.0 {
            (LAST_OF_LOADS * stress / stiffness).clamp(LEAST_STRAIN, MOST_STRAIN)
        } else {
            UNLOADED_STRAIN
        };
        let smoothing = [strain * stiffness, (FIRST_OF_LOADS * stress).max(2.0 * MOST_STRAIN * stiffness)];
        let field = TensionField::new(fabric, smoothing, RUBBER_OF_LOADS * stress + RUBBER_OF_WIND * of_wind)
            .map(Arc::new);
        field.ok_or_else(|| {
            part.error("the fabric's stiffness is out of range", "check its values and their units")
        })
    };
    piece.fabrics.iter().map(field).collect()
}

/// All the loads over the cloth's size, and the wind's alone (N/m). A sheet that bears them has about this stress, or more if it is flat.
fn stresses_of_loads(cloth: &CutCloth, piece: &Piece, gravity: Vec3) -> [f64; 2] {
    let size = piece.size();
    let of_wind = cloth.wind.as_ref().map_or(0.0, |wind| wind.density * wind.apparent().norm_squared() / 2.0);
    let by_face = cloth.face_pressures.iter().flatten().fold(0.0, |most, on_face| on_face.abs().max(most));
    let pressure = piece.fabrics[0].density * gravity.norm() + cloth.pressure.abs() + by_face + of_wind;
    let most = |force: &Force| force.keyframes().iter().map(|key| key.1.norm()).fold(0.0, f64::max);
    let pulls =
        cloth.members().map(|(member, _)| if let Trim::Load(load) = member.trim() { load } else { 0.0 });
    let masses = cloth.masses.iter().map(|mass| mass.mass * gravity.norm());
    let forces: f64 = cloth.forces.iter().map(most).chain(pulls).chain(masses).sum();
    let lines: f64 = cloth.line_loads.iter().map(most).chain(cloth.prestress.into_iter().flatten()).sum();
    [pressure * size + forces / size + lines, of_wind * size]
}
