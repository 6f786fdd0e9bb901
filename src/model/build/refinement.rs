//! A cloth's surface and all that is tied to its vertices and edges, refined together.

use std::collections::HashMap;
use std::f64::consts::PI;

use super::select::select;
use super::supports::Pinned;
use crate::math::{Vec3, is_finite};
use crate::mesh::{MAX_VERTICES, Mesh, Surface};
use crate::model::{Cloth, ModelError, Part};

/// The surface as it was given, on which selections are made. Refinement keeps its vertices' numbers.
pub struct Given {
    pub surface: Surface,
    /// The surface's vertex for each vertex of the mesh.
    pub vertex_of: Vec<usize>,
}

pub struct Level {
    pub surface: Surface,
    pub pinned: Pinned,
    /// For each edge, the rest angle of its crease.
    pub creases: Vec<Option<f64>>,
    /// For each vertex, its displacement and its velocity at the start.
    pub offsets: Vec<Vec3>,
    pub velocities: Vec<Vec3>,
}

impl Level {
    /// The finest level that the cloth asks for.
    pub fn new(cloth: &Cloth, given: &Given) -> Result<Self, ModelError> {
        if given.surface.triangles.len() as f64 * 4_f64.powf(cloth.refine as f64) > 2.0 * MAX_VERTICES as f64
            || cloth.refine > 16
        {
            return Err(Part::Refine.error(
                "the mesh would have over four million vertices",
                "refine fewer times: each makes four triangles of one",
            ));
        }
        let level = Self {
            surface: given.surface.clone(),
            pinned: Pinned::new(cloth, given)?,
            creases: creases(cloth, given)?,
            offsets: offsets(cloth, given)?,
            velocities: super::attached::velocities(cloth, given)?,
        };
        (0..cloth.refine).try_fold(level, |level, _| level.refined())
    }

    fn refined(mut self) -> Result<Self, ModelError> {
        let coarse = self.surface;
        let surface =
            coarse.refined().map_err(|error| Part::Refine.error(error, "mend that face in a mesh editor"))?;
        self.pinned.refine(&coarse);
        let mut halves = HashMap::new();
        for (index, (edge, crease)) in coarse.edges.iter().zip(self.creases).enumerate() {
            for values in [&mut self.offsets, &mut self.velocities] {
                values.push((values[edge.ends[0]] + values[edge.ends[1]]) / 2.0);
            }
            halves.extend(
                crease
                    .into_iter()
                    .flat_map(|angle| edge.ends.map(|end| ((end, coarse.positions.len() + index), angle))),
            );
        }
        let creases = surface
            .edges
            .iter()
            .map(|edge| {
                halves.get(&(edge.ends[0].min(edge.ends[1]), edge.ends[0].max(edge.ends[1]))).copied()
            })
            .collect();
        Ok(Self { surface, creases, ..self })
    }

    /// The mesh to write out, and the surface's vertex for each of its own: those that were given, then the new ones.
    pub fn output(&self, mesh: &Mesh, given: &Given) -> (Mesh, Vec<usize>) {
        let new = given.surface.positions.len()..self.surface.positions.len();
        let vertex_of: Vec<_> = given.vertex_of.iter().copied().chain(new.clone()).collect();
        if new.is_empty() {
            return (mesh.clone(), vertex_of);
        }
        let mut index_of = vec![0; self.surface.positions.len()];
        vertex_of.iter().enumerate().rev().for_each(|(index, &vertex)| index_of[vertex] = index);
        let positions = vertex_of.iter().map(|&vertex| self.surface.positions[vertex]).collect();
        let triangles =
            self.surface.triangles.iter().map(|corners| corners.map(|vertex| index_of[vertex])).collect();
        (Mesh { positions, triangles, faces: self.surface.faces.clone(), unit: mesh.unit }, vertex_of)
    }
}

fn creases(cloth: &Cloth, given: &Given) -> Result<Vec<Option<f64>>, ModelError> {
    let mut creases = vec![None; given.surface.edges.len()];
    for (index, (vertices, angle)) in cloth.creases.iter().enumerate() {
        let part = Part::Crease(index);
        if angle.abs() >= PI || angle.is_nan() {
            return Err(part.error(
                format!("a fold of {angle} rad would pass through itself"),
                "give an angle between -180 and 180 degrees, such as \"90 deg\"",
            ));
        }
        let vertices = select(vertices, given, part)?;
        let edges = given.surface.edges.iter().zip(&mut creases);
        let along = edges.filter(|(edge, _)| {
            edge.second.is_some() && edge.ends.iter().all(|end| vertices.binary_search(end).is_ok())
        });
        if along.map(|(_, crease)| *crease = Some(*angle)).count() == 0 {
            return Err(part.error(
                "no inner edge joins two of its vertices",
                "make the mesh follow the crease, as a shape's `guide` does",
            ));
        }
    }
    Ok(creases)
}

fn offsets(cloth: &Cloth, given: &Given) -> Result<Vec<Vec3>, ModelError> {
    let mut offsets = vec![Vec3::zeros(); given.surface.positions.len()];
    if let Some(start) = &cloth.start {
        if start.len() != given.vertex_of.len() || !start.iter().all(is_finite) {
            let remedy =
                format!("give a finite position for each of the mesh's {} vertices", given.vertex_of.len());
            return Err(Part::Start.error(format!("{} positions do not make a start", start.len()), remedy));
        }
        given
            .vertex_of
            .iter()
            .zip(start)
            .for_each(|(&vertex, position)| offsets[vertex] = position - given.surface.positions[vertex]);
    }
    Ok(offsets)
}
