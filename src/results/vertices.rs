//! From the vertices of the surface that is solved to those of the mesh that is written out.

use std::borrow::Cow;
use std::iter::Sum;
use std::ops::{AddAssign, Mul};

use super::ClothState;
use crate::discretization::Output;
use crate::element::Node;
use crate::numerics::math::Vec3;
use crate::numerics::threads;

const PER_TASK: usize = 256;

impl<'a> ClothState<'a> {
    /// The surface's nearest vertex for each vertex of the mesh.
    pub(super) fn vertex_of(&self) -> Cow<'a, [usize]> {
        if self.is_fine {
            (0..self.piece.nodes.len()).collect()
        } else {
            Cow::Borrowed(&self.piece.vertex_of)
        }
    }

    /// There are none if each vertex of the mesh is one of the surface.
    pub(super) fn outputs(&self) -> Option<&'a [Output]> {
        self.piece.outputs().filter(|_| !self.is_fine)
    }

    /// The nodes that make a vertex of the mesh, each with its weight.
    pub(super) fn nodes_of(&self, index: usize) -> Option<Vec<(Node, f64)>> {
        let weights = match self.outputs() {
            Some(outputs) => outputs.get(index)?.weights().collect(),
            None => vec![(if self.is_fine { index } else { *self.piece.vertex_of.get(index)? }, 1.0)],
        };
        Some(weights.into_iter().map(|(vertex, weight)| (self.piece.node(vertex), weight)).collect())
    }

    /// From `values` at the surface's vertices to those at the mesh's.
    pub(super) fn on_mesh<T: Copy + Mul<f64, Output = T> + Sum>(&self, values: &[T]) -> Vec<T> {
        let between = |output: &Output| {
            output.facet_weights().into_iter().map(|(vertex, weight)| values[vertex] * weight).sum()
        };
        match self.outputs() {
            Some(outputs) => outputs.iter().map(between).collect(),
            None => self.vertex_of().iter().map(|&vertex| values[vertex]).collect(),
        }
    }

    /// A vertex lies on the cubic surface. Contact only keeps the facets clear, so near an obstacle it stays as close to those as it must.
    pub(super) fn placed_vertices(&self) -> Vec<Vec3> {
        let nodes = self.surface_points();
        let Some(outputs) = self.outputs() else { return self.on_mesh(&nodes) };
        let (world, half_thickness) = (&self.state.model.0.contact.world, self.piece.thickness() / 2.0);
        threads::map_many(outputs, PER_TASK, |output| {
            let smooth: Vec3 = output.weights().map(|(vertex, weight)| nodes[vertex] * weight).sum();
            let flat: Vec3 =
                output.facet_weights().into_iter().map(|(vertex, weight)| nodes[vertex] * weight).sum();
            let room = (world.distance(&self.state.contact.obstacles, flat) - half_thickness).max(0.0);
            let is_clear = output.is_held || (smooth - flat).norm() <= room;
            if is_clear { smooth + output.offset } else { flat + (smooth - flat).cap_magnitude(room) }
        })
    }

    /// Gives each of the surface's `amounts` to the nearest vertex of the mesh that `takes` any, and so keeps their sum.
    pub(super) fn gathered<T: Copy + Default + AddAssign>(
        &self,
        amounts: Vec<T>,
        takes: impl Fn(usize) -> bool,
    ) -> Vec<T> {
        let (vertex_of, mut takers) = (self.vertex_of(), vec![None; amounts.len()]);
        (0..vertex_of.len())
            .rev()
            .filter(|&index| takes(index))
            .for_each(|index| takers[vertex_of[index]] = Some(index));
        let sources = self.piece.surface.nearest_sources(|vertex| takers[vertex].is_some());
        let mut sums = vec![T::default(); vertex_of.len()];
        for (amount, taker) in
            amounts.into_iter().zip(sources).filter_map(|(amount, source)| Some((amount, takers[source?]?)))
        {
            sums[taker] += amount;
        }
        sums
    }

    /// Gives each of the surface's `forces` to the nearest vertex of the mesh that a support holds.
    pub(super) fn gathered_on_held(&self, forces: Vec<Vec3>) -> Vec<Vec3> {
        let is_held = |(node, _): (Node, f64)| self.state.is_held(node);
        self.gathered(forces, |index| self.nodes_of(index).into_iter().flatten().all(is_held))
    }
}
