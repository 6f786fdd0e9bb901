//! The stand-in that a start is untangled with, and the model that starts where that has ended.
//!
//! The stand-in rests as the start lies, so it only resists the repair. Its stiffness and its ties make the repair small and smooth.

use std::sync::Arc;

use super::construction::{assemble, refusal};
use super::damage::Damage;
use super::model::{Discretization, Model, Repair};
use super::piece::Piece;
use super::unsewn::STIFFNESS;
use crate::description::{Bending, Cloth, CutCloth, Membrane, ModelError, Setup, Stage};
use crate::geometry::mesh::{Mesh, MeshError};
use crate::material::Fabric;
use crate::numerics::math::Vec3;

/// What ties each vertex to its place, per mass (1/s²). It only sets the scale of the stand-in's density.
pub const TIE: f64 = 1e5;
/// How far a push spreads in the stand-in's plane, in edges.
const SPREAD_IN_PLANE: f64 = 5.0;
/// How far a push across the stand-in's plane spreads, in edges.
const SPREAD_ACROSS: f64 = 1.0;

impl Discretization {
    /// It has the same points and the same contact, and nothing holds it.
    pub fn untangling_stand_in(&self) -> Result<Self, ModelError> {
        let cloth = |piece: &Piece| {
            let points = piece.nodes.clone().map(|node| self.potential.layout.point(&self.start.x, node));
            let mesh = Mesh::new(points.collect(), piece.surface.triangles.clone())?;
            let edge = piece.mean_edge().max(piece.thickness());
            let tie = STIFFNESS / (SPREAD_IN_PLANE * edge).powi(2);
            let rigidity = tie * (SPREAD_ACROSS * edge).powi(4);
            let fabric =
                Fabric::woven(tie / TIE, piece.thickness(), [STIFFNESS; 2], STIFFNESS / 2.0, [rigidity; 2]);
            let cloth = Cloth::new(&piece.name, mesh.clone(), fabric)
                .membrane(Membrane::ConstantStrain)
                .bending(Bending::Hinge);
            Ok(CutCloth { cloth, mesh: Some(mesh), stage: Stage::StandIn(Vec::new()), template: None })
        };
        let cloths = self.pieces.iter().map(cloth).collect::<Result<_, MeshError>>();
        let unsound = |problem: String| {
            ModelError::new(
                format!("the start cannot be untangled: {problem}"),
                "mend the start's mesh there",
            )
        };
        let cloths = cloths.map_err(|error| unsound(error.to_string()))?;
        let setup = Setup {
            cloths,
            obstacles: self.setup.obstacles.clone(),
            figures: Vec::new(),
            gravity: Vec3::zeros(),
        };
        let damage = vec![Damage::default(); self.pieces.len()];
        let mut stand_in =
            assemble(Arc::new(setup), damage, None, Some(self)).map_err(|error| unsound(error.problem))?;
        if stand_in.contact.nodes.len() != self.contact.nodes.len() {
            return Err(unsound("some of its edges have no length".into()));
        }
        stand_in.contact.world = self.contact.world.clone();
        // A vertex in no triangle is tied as the others are.
        let mass = &mut Arc::make_mut(&mut stand_in.space).mass;
        let heaviest = mass.iter().copied().fold(STIFFNESS / TIE / SPREAD_IN_PLANE.powi(2), f64::max);
        mass.iter_mut().filter(|mass| **mass == 0.0).for_each(|mass| *mass = heaviest);
        Ok(stand_in)
    }

    /// The error for a start that intersects. `is_left` says that untangling could not repair it.
    fn start_refusal(&self, is_left: bool) -> ModelError {
        let at = self.starting_points(&self.start.x);
        refusal(self, &at, &self.faults(&at), is_left)
    }
}

impl Model {
    /// The same model with its start at `x`, if that intersects.
    pub(crate) fn tangled_at(&self, x: &[f64]) -> Option<Discretization> {
        if self.0.faults(&self.0.starting_points(x)).is_empty() {
            return None;
        }
        let mut model = self.0.damaged(self.0.damage.clone()).ok()?.0;
        model.start.x = x.into();
        Some(model)
    }

    /// This model's cloths, starting at these `points` after a `repair`.
    pub(crate) fn untangled(&self, mut points: &[Vec3], repair: Repair) -> Result<Self, ModelError> {
        // A thin obstacle is shallow too, though it may go right through the cloth.
        let (given, dips) = (&*self.0, (0..self.0.pieces.len()).map(|cloth| self.0.deepest_dip(cloth)));
        let is_unasked = !given.is_layered() && given.setup.cloths.iter().all(|cloth| !cloth.is_drawn());
        if is_unasked && repair.distance > 2.0 * dips.fold(0.0, f64::max) {
            return Err(given.start_refusal(false));
        }
        let mut model = Discretization::new(
            self.0.setup_with(|(cloth, piece)| {
                let of_piece = points.split_off(..piece.nodes.len()).unwrap_or_default();
                cloth.dressed(piece.vertex_of.iter().map(|&vertex| of_piece[vertex]).collect())
            }),
            Some(&self.0),
        )?;
        if model.start.is_tangled {
            return Err(model.start_refusal(true));
        }
        model.start.repair = Some(repair);
        Ok(Self(Arc::new(model)))
    }
}
