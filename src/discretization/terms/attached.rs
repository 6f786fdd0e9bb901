//! Masses, drag, velocities, point forces and line loads.

use std::sync::Arc;

use super::parts::Parts;
use crate::description::{CutCloth, Drag, Force, Mass, Material, ModelError, Part, Velocity};
use crate::discretization::curved::Curved;
use crate::discretization::piece::Piece;
use crate::discretization::surface::given::Given;
use crate::discretization::surface::select::select;
use crate::element::{Keyframes, PointForce};
use crate::numerics::math::{Vec3, is_finite, is_non_negative, is_positive};

/// Each vertex's mass: a third of each of its triangles as they were cut, and whatever is attached to it.
pub fn masses(cloth: &CutCloth, given: &Given, piece: &Piece) -> Result<Vec<f64>, ModelError> {
    let mut masses = vec![0.0; piece.nodes.len()];
    if let Material::Lattice(lattice) = &cloth.material {
        masses.fill(lattice.mass);
    } else if let Some(curved) = piece.curved() {
        masses.clone_from(&curved.masses);
    } else {
        for (triangle, corners) in piece.surface.triangles.iter().enumerate() {
            let area = given.pattern.as_ref().map_or(piece.frames[triangle].area, |pattern| {
                pattern.area(&piece.surface, triangle) / piece.prestretch(triangle).product()
            });
            corners.iter().for_each(|&vertex| masses[vertex] += piece.fabric(triangle).density * area / 3.0);
        }
    }
    for (index, Mass { vertices, mass }) in cloth.masses.iter().enumerate() {
        if !is_positive(*mass) {
            return Err(Part::Listed("mass", index)
                .error(format!("a mass of {mass} kg is impossible"), "give a mass above zero"));
        }
        select(vertices, given, Part::Listed("mass", index))?
            .into_iter()
            .for_each(|vertex| masses[vertex] += mass);
    }
    Ok(masses)
}

/// Each vertex's drag coefficient. Refining and tearing keep their sum.
pub fn drags(cloth: &CutCloth, given: &Given, piece: &Piece, masses: &[f64]) -> Result<Vec<f64>, ModelError> {
    let (rate, coefficient) = match cloth.drag {
        Drag::Rate(rate) => (rate, 0.0),
        Drag::Coefficient(coefficient) => (0.0, coefficient),
    };
    if !is_non_negative(rate + coefficient) {
        return Err(Part::Key("drag")
            .error(format!("a drag of {} would add energy", rate + coefficient), "give zero or more"));
    }
    if let Some(Curved { masses: of_nodes, .. }) = piece.curved() {
        let per_mass =
            coefficient * given.original().surface.positions.len() as f64 / of_nodes.iter().sum::<f64>();
        return Ok(masses
            .iter()
            .zip(of_nodes)
            .map(|(mass, of_node)| rate * mass + per_mass * of_node)
            .collect());
    }
    let mut copies = vec![0.0; piece.origins.iter().max().map_or(0, |last| last + 1)];
    piece.origins.iter().for_each(|&origin| copies[origin] += 1.0);
    let share = given.surface.positions.len() as f64 / copies.len() as f64;
    Ok(masses
        .iter()
        .zip(&piece.origins)
        .map(|(mass, &origin)| rate * mass + share * coefficient / copies[origin])
        .collect())
}

/// The velocity at the start of each vertex of the mesh as given.
pub fn velocities(cloth: &CutCloth, given: &Given) -> Result<Vec<Vec3>, ModelError> {
    let mut velocities = vec![Vec3::zeros(); given.surface.positions.len()];
    for (index, Velocity { vertices, velocity }) in cloth.velocities.iter().enumerate() {
        if !is_finite(velocity) {
            return Err(
                Part::Listed("velocity", index).error("is not finite", "give three finite components")
            );
        }
        select(vertices, given, Part::Listed("velocity", index))?
            .into_iter()
            .for_each(|vertex| velocities[vertex] += velocity);
    }
    Ok(velocities)
}

pub fn add_forces(
    cloth: &CutCloth,
    given: &Given,
    piece: &Piece,
    loose: &[bool],
    loaded_lengths: Vec<Vec<(usize, f64)>>,
    parts: &mut Parts,
) -> Result<(), ModelError> {
    let mut elements = Vec::new();
    let mut add = |force: &Force, shares: Vec<(usize, f64)>, part: Part| {
        let keys = force.keyframes();
        let are_sound = !keys.is_empty()
            && keys.is_sorted_by(|a, b| a.0 <= b.0)
            && keys.iter().all(|key| key.0.is_finite() && is_finite(&key.1));
        part.require(
            are_sound,
            "the keyframes are missing, out of order or not finite",
            "list at least one, with times that never decrease",
        )?;
        let keyframes = Arc::new(Keyframes(keys));
        for (vertex, share) in shares {
            let rest = piece.surface.positions[vertex];
            if loose[vertex] {
                return Err(part.error(
                    format!("the vertex at {:?} belongs to no triangle or spring", rest.as_slice()),
                    "choose a vertex of the cloth",
                ));
            }
            elements.push(PointForce { node: [piece.node(vertex)], rest, force: keyframes.clone(), share });
        }
        Ok(())
    };
    for (index, force) in cloth.forces.iter().enumerate() {
        let vertices = select(&force.vertices, given, Part::Listed("force", index))?;
        add(force, vertices.into_iter().map(|vertex| (vertex, 1.0)).collect(), Part::Listed("force", index))?;
    }
    for (index, (load, lengths)) in cloth.line_loads.iter().zip(loaded_lengths).enumerate() {
        add(load, lengths, Part::Listed("line_load", index))?;
    }
    parts.terms.add_load("force", elements);
    Ok(())
}
