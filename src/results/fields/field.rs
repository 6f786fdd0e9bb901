//! Every field of a cloth, as an array.

use super::principal::principal;
use crate::discretization::{BENDING_HISTORY, Curved, HistoryField, MEMBRANE_HISTORY, PLASTIC_CURVATURE};
use crate::element::nearest_point;
use crate::geometry::mesh::{Cell, cubic};
use crate::numerics::math::Vec3;
use crate::results::ClothState;

/// A quantity over a cloth, in SI units. Tensors are in yarn axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// x, y and z at each vertex (m).
    Position,
    /// Each vertex's move from the mesh as it was given (m).
    Displacement,
    /// x, y and z at each vertex (m/s).
    Velocity,
    /// The supports' force at each vertex (N).
    Reaction,
    /// `(N₁, N₂, N₁₂)` at each vertex (N/m).
    Stress,
    /// The larger principal force per width at each vertex (N/m).
    ForcePerWidth,
    /// The extensions of the warp and of the weft at each vertex, as shares of their lengths.
    Extension,
    /// The change of the angle between the yarns at each vertex (rad).
    ShearAngle,
    /// `√(κ₁² + κ₂²)` at each vertex (1/m).
    Curvature,
    /// From both sides, at each vertex (Pa).
    ContactPressure,
    /// The pressure of the obstacles other than planes, at each vertex (Pa).
    BodyPressure,
    /// From the cloth's face to the obstacles other than planes, at each vertex (m).
    BodyDistance,
    /// `(κ₁₁, κ₂₂, 2 κ₁₂)` of each triangle (1/m), if there is friction in bending.
    PlasticCurvature,
    /// Each triangle's history, if its [membrane law](crate::Fabric::membrane_law) has one.
    MembraneHistory,
    /// Each triangle's history, if its [bending law](crate::Fabric::bending_law) has one.
    BendingHistory,
    /// The larger and the smaller principal force per width at each vertex (N/m).
    PrincipalStress,
    /// The unit vectors in space along the larger and the smaller principal stress, one after the other.
    PrincipalDirections,
    /// The wind's and the stated pressure at each vertex, along the mesh's normal (Pa).
    AirPressure,
    /// If the cloth has [wrinkling](crate::Cloth::wrinkling), at each vertex: 0 where it is taut, 1 where wrinkled and 2 where slack.
    Wrinkling,
}

/// A [`Field`]'s values: a row for each vertex or triangle, one row after another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldValues {
    /// The numbers in each row. It is zero if the cloth has no such field.
    pub width: usize,
    /// The rows.
    pub values: Vec<f64>,
}

impl ClothState<'_> {
    /// The material point that is nearest to each triangle of the mesh.
    fn material_points(&self) -> Vec<usize> {
        let Some(Curved { mesh, laid, .. }) = self.piece.curved() else {
            return (0..self.piece.frames.len()).collect();
        };
        if self.is_fine {
            return (0..self.piece.frames.len()).map(Curved::point_of).collect();
        }
        let nearest = |root: usize, corners: [Vec3; 3]| {
            let (triangle, at) = mesh.locate(root, corners.iter().sum::<Vec3>() / 3.0);
            6 * triangle + nearest_point(at)
        };
        if let Some(laid) = laid {
            let under = laid.centres().into_iter();
            return under.map(|place| nearest(place.triangle, [place.at; 3])).collect();
        }
        let cloth = &self.state.model.0.setup.cloths[self.piece.index];
        let parts = if cloth.is_free() { &cubic::FACETS[..] } else { &[[0, 1, 2]] };
        let of_cell = |cell: Cell| {
            parts
                .iter()
                .map(move |part| nearest(cell.root(), part.map(|node| cell.in_root(cubic::place(node)))))
        };
        match cloth.is_free() {
            true => mesh.uniform(cloth.coarsening).cells.into_iter().flat_map(of_cell).collect(),
            false => mesh.roots().flat_map(of_cell).collect(),
        }
    }

    /// One field, at the vertices or triangles of its [mesh](Self::mesh).
    pub fn field(&self, field: Field) -> FieldValues {
        let vectors =
            |rows: Vec<Vec3>| FieldValues { width: 3, values: rows.iter().flatten().copied().collect() };
        let scalars = |values| FieldValues { width: 1, values };
        let history = |name| {
            let found = self.state.model.0.history.field(self.piece.index, name);
            let rows = |layout: &HistoryField| {
                let row = |point: usize| {
                    &self.state.history[layout.range.start + point * layout.width..][..layout.width]
                };
                self.material_points().into_iter().flat_map(row).copied().collect()
            };
            let values = found.map_or(Vec::new(), rows);
            FieldValues { width: found.map_or(0, |layout| layout.width), values }
        };
        match field {
            Field::Position => vectors(self.positions()),
            Field::Displacement => vectors(
                self.positions().iter().zip(self.mesh().positions()).map(|(at, rest)| at - rest).collect(),
            ),
            Field::Velocity => vectors(self.velocities()),
            Field::Reaction => vectors(self.reactions()),
            Field::Stress => vectors(self.stresses()),
            Field::ForcePerWidth => scalars(self.forces_per_width()),
            Field::Extension => FieldValues {
                width: 2,
                values: self.yarn_strains().iter().flat_map(|strains| [strains[0], strains[1]]).collect(),
            },
            Field::ShearAngle => scalars(self.yarn_strains().iter().map(|strains| strains[2]).collect()),
            Field::Curvature => scalars(self.per_area(self.bends())),
            Field::ContactPressure => scalars(self.per_area(self.contact_forces(|_| true))),
            Field::BodyPressure => scalars(self.body_pressures()),
            Field::BodyDistance => scalars(self.body_distances()),
            Field::PrincipalStress => {
                FieldValues { width: 2, values: self.stresses().into_iter().flat_map(principal).collect() }
            }
            Field::PrincipalDirections => {
                let [larger, smaller] = self.principal_directions();
                FieldValues {
                    width: 6,
                    ..vectors(larger.into_iter().zip(smaller).flat_map(<[_; 2]>::from).collect())
                }
            }
            Field::AirPressure => scalars(self.air_pressures()),
            Field::Wrinkling if self.piece.wrinkles() => scalars(self.wrinkling_states()),
            Field::Wrinkling => FieldValues { width: 0, values: Vec::new() },
            Field::PlasticCurvature => history(PLASTIC_CURVATURE),
            Field::MembraneHistory => history(MEMBRANE_HISTORY),
            Field::BendingHistory => history(BENDING_HISTORY),
        }
    }
}
