//! How a garment sits on its body.

use std::collections::BTreeMap;

use super::colouring::{Legend, larger_extension};
use crate::numerics::math::{Vec2, dot};
use crate::numerics::threads;
use crate::results::ClothState;

pub const FIT_FIELDS: [Legend; 3] = [
    ("stretch", "stretch", "%", 100.0),
    ("body_pressure", "pressure on the body", "Pa", 1.0),
    ("body_distance", "distance from the body", "mm", 1e3),
];

/// The value at which the map of each of the [`FIT_FIELDS`] ends, so that two runs can be compared: what a knit is stretched by in wear, a pressure that is
/// severe, and a hand's breadth. The colours go as the square root, since most of a garment is far below those.
pub const FIT_SCALES: [f64; 3] = [0.16, 2500.0, 0.1];

const PER_TASK: usize = 64;

/// The [`FIT_FIELDS`] of one cloth. The body is all the obstacles but planes.
pub struct GarmentFit {
    /// At each vertex of the mesh, in SI: the larger extension of the two yarns, the body's normal force per area, and
    /// the gap between the cloth's face and the body.
    pub fields: [Vec<f64>; 3],
    /// The area that each vertex stands for.
    areas: Vec<f64>,
}

/// One panel's triangles as they were cut, each corner with its vertex of the mesh.
pub struct FlatPanel {
    pub name: String,
    pub triangles: Vec<[(usize, Vec2); 3]>,
}

impl GarmentFit {
    /// A field's mean by area, its greatest value, and the vertex that has that.
    pub fn summary(&self, field: usize) -> (f64, f64, usize) {
        let values = &self.fields[field];
        let on_cloth = (0..values.len()).filter(|&vertex| self.areas[vertex] > 0.0);
        let peak = on_cloth.max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0);
        (dot(values, &self.areas) / self.areas.iter().sum::<f64>(), values[peak], peak)
    }
}

impl ClothState<'_> {
    /// Whether it rests as a flat pattern, and there is a body to wear it.
    pub(crate) fn is_garment(&self) -> bool {
        let world = &self.state.model.0.contact.world;
        self.piece.panel_names.is_some()
            && (0..self.state.contact.obstacles.len()).any(|index| !world.is_plane(index))
    }

    pub(crate) fn body_pressures(&self) -> Vec<f64> {
        let world = &self.state.model.0.contact.world;
        self.per_area(
            self.contact_forces(|pair| world.obstacle_of(pair).is_some_and(|index| !world.is_plane(index))),
        )
    }

    pub(crate) fn body_distances(&self) -> Vec<f64> {
        let (world, half_thickness) = (&self.state.model.0.contact.world, self.piece.thickness() / 2.0);
        threads::map_many(&self.positions(), PER_TASK, |&at| {
            (world.distance(&self.state.contact.obstacles, at) - half_thickness).max(0.0)
        })
    }

    pub(crate) fn fit(&self) -> GarmentFit {
        GarmentFit {
            fields: [
                self.yarn_strains().iter().map(larger_extension).collect(),
                self.body_pressures(),
                self.body_distances(),
            ],
            areas: self.gathered(self.areas(), |_| true),
        }
    }

    /// A garment's panels, or the islands of its UVs.
    pub(crate) fn flat_panels(&self) -> Vec<FlatPanel> {
        let (piece, mut panels) = (self.piece, BTreeMap::new());
        let mut index_of = vec![0; piece.nodes.len()];
        self.vertex_of().iter().enumerate().for_each(|(index, &vertex)| index_of[vertex] = index);
        for (triangle, island) in piece.surface.islands().into_iter().enumerate() {
            let (index, names) = (piece.panel(triangle), piece.panel_names.as_deref().unwrap_or_default());
            let name = || index.map_or(String::new(), |panel| names[panel].clone());
            let panel = panels
                .entry((index, island))
                .or_insert_with(|| FlatPanel { name: name(), triangles: Vec::new() });
            let (corners, uvs) = (piece.surface.triangles[triangle], piece.surface.uvs[triangle]);
            panel.triangles.push([0, 1, 2].map(|corner| (index_of[corners[corner]], uvs[corner])));
        }
        panels.into_values().collect()
    }
}
