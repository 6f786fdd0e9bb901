//! Masses, drag, velocities, air, springs and point forces.

use std::sync::Arc;

use super::Parts;
use super::refinement::Given;
use super::select::{self, select};
use crate::energy::{self, Air, Gust, Keyframes, PointForce};
use crate::math::{Vec3, is_finite, is_non_negative, is_positive};
use crate::model::{Cloth, Drag, ModelError, Part, Piece, Wind};

/// Each vertex's mass: a third of each of its triangles, and whatever is attached to it.
pub fn masses(cloth: &Cloth, given: &Given, piece: &Piece) -> Result<Vec<f64>, ModelError> {
    let mut masses = vec![0.0; piece.nodes.len()];
    for (corners, frame) in piece.surface.triangles.iter().zip(&piece.frames) {
        corners.iter().for_each(|&vertex| masses[vertex] += cloth.fabric.density * frame.area / 3.0);
    }
    for (index, (vertices, mass)) in cloth.masses.iter().enumerate() {
        if !is_positive(*mass) {
            return Err(Part::Mass(index)
                .error(format!("a mass of {mass} kg is impossible"), "give a mass above zero"));
        }
        select(vertices, given, Part::Mass(index))?.into_iter().for_each(|vertex| masses[vertex] += mass);
    }
    Ok(masses)
}

/// Each vertex's drag coefficient. Refinement keeps their sum.
pub fn drags(cloth: &Cloth, given: &Given, masses: &[f64]) -> Result<Vec<f64>, ModelError> {
    let (rate, coefficient) = match cloth.drag {
        Drag::Rate(rate) => (rate, 0.0),
        Drag::Coefficient(coefficient) => (0.0, coefficient),
    };
    if !is_non_negative(rate + coefficient) {
        return Err(Part::Drag
            .error(format!("a drag of {} would add energy", rate + coefficient), "give zero or more"));
    }
    let share = given.surface.positions.len() as f64 / masses.len() as f64;
    Ok(masses.iter().map(|mass| rate * mass + share * coefficient).collect())
}

/// The velocity at the start of each vertex of the mesh as given.
pub fn velocities(cloth: &Cloth, given: &Given) -> Result<Vec<Vec3>, ModelError> {
    let mut velocities = vec![Vec3::zeros(); given.surface.positions.len()];
    for (index, (vertices, velocity)) in cloth.velocities.iter().enumerate() {
        if !is_finite(velocity) {
            return Err(Part::Velocity(index).error("is not finite", "give three finite components"));
        }
        select(vertices, given, Part::Velocity(index))?
            .into_iter()
            .for_each(|vertex| velocities[vertex] += velocity);
    }
    Ok(velocities)
}

pub fn air(cloth: &Cloth, piece: &Piece) -> Result<Option<Air>, ModelError> {
    let Wind { velocity, density, coefficients, gusts } =
        cloth.wind.clone().unwrap_or(Wind::new(Vec3::zeros()).density(0.0));
    let has_gusts =
        gusts.is_none_or(|(strength, period, _)| is_non_negative(strength) && is_positive(period));
    if !(has_gusts
        && is_finite(&velocity)
        && cloth.pressure.is_finite()
        && [density, coefficients[0], coefficients[1]].into_iter().all(is_non_negative))
    {
        let remedy =
            "give finite values, with no density, coefficient or gust below zero, and a period above zero";
        return Err(Part::Wind.error("the wind or the pressure is impossible", remedy));
    }
    Ok((density > 0.0 || cloth.pressure != 0.0).then(|| Air {
        triangles: piece
            .surface
            .triangles
            .iter()
            .map(|corners| corners.map(|vertex| piece.node(vertex)))
            .collect(),
        pressure: cloth.pressure,
        velocity,
        resistance: coefficients.map(|coefficient| density * coefficient / 2.0),
        gusts: gusts.map_or(Vec::new(), |(strength, period, seed)| Gust::waves(strength, period, seed)),
    }))
}

/// Marks the vertices with neither mass nor spring, whose motion nothing would decide.
pub fn loose_vertices(cloth: &Cloth, given: &Given, masses: &[f64]) -> Vec<bool> {
    let mut loose: Vec<_> = masses.iter().map(|&mass| mass == 0.0).collect();
    let ends = cloth.springs.iter().flat_map(|spring| spring.ends);
    ends.filter_map(|end| given.vertex_of.get(end)).for_each(|&vertex| loose[vertex] = false);
    loose
}

pub fn add_springs(cloth: &Cloth, given: &Given, piece: &Piece, parts: &mut Parts) -> Result<(), ModelError> {
    let mut elements = Vec::new();
    for (index, spring) in cloth.springs.iter().enumerate() {
        let part = Part::Spring(index);
        let ends =
            [select::vertex(spring.ends[0], given, part)?, select::vertex(spring.ends[1], given, part)?];
        let distance = (piece.surface.positions[ends[1]] - piece.surface.positions[ends[0]]).norm();
        let length = spring.length.unwrap_or(distance);
        if !is_positive(distance) || !is_positive(length) {
            return Err(
                part.error("has no length", "join two vertices that are apart, and give a length above zero")
            );
        }
        if !is_positive(spring.stiffness) || !is_non_negative(spring.stiffening) {
            return Err(part.error(
                "would release energy when stretched",
                "give a stiffness above zero, and a stiffening of zero or more",
            ));
        }
        let nodes = ends.map(|end| piece.node(end));
        parts.links.push((nodes, distance));
        elements.push(energy::Spring {
            nodes,
            stiffness: spring.stiffness,
            stiffening: spring.stiffening,
            length,
        });
    }
    parts.terms.add("spring", elements);
    Ok(())
}

pub fn add_forces(
    cloth: &Cloth,
    given: &Given,
    piece: &Piece,
    loose: &[bool],
    parts: &mut Parts,
) -> Result<(), ModelError> {
    let mut elements = Vec::new();
    for (index, force) in cloth.forces.iter().enumerate() {
        let (part, keys) = (Part::Force(index), &force.keyframes);
        if keys.is_empty()
            || !keys.is_sorted_by(|a, b| a.0 <= b.0)
            || !keys.iter().all(|key| key.0.is_finite() && is_finite(&key.1))
        {
            return Err(part.error(
                "the keyframes are missing, out of order or not finite",
                "list at least one, with times that never decrease",
            ));
        }
        let keyframes = Arc::new(Keyframes(keys.clone()));
        for vertex in select(&force.vertices, given, part)? {
            let rest = piece.surface.positions[vertex];
            if loose[vertex] {
                return Err(part.error(
                    format!("the vertex at {:?} belongs to no triangle or spring", rest.as_slice()),
                    "choose a vertex of the cloth",
                ));
            }
            elements.push(PointForce { node: [piece.node(vertex)], rest, force: keyframes.clone() });
        }
    }
    parts.terms.add_load("force", elements);
    Ok(())
}
