//! A model whose numbers differ slightly from another's.

use std::sync::Arc;

use super::assemble::gather;
use super::contact;
use crate::description::{ModelError, Setup, require};
use crate::discretization::model::{Discretization, Start, TrackedSprings};
use crate::discretization::terms::air;
use crate::numerics::newton::Space;

impl Discretization {
    /// It has this one's meshes, numbering and constraints, and gives forces and energies but no Hessian. So it takes a part of the time to build.
    pub fn nudged(&self, setup: Setup) -> Result<Self, ModelError> {
        let (pieces, parts) = gather(&setup, &self.damage, self.curving.as_ref())?;
        require(
            parts.nodes.count() == self.potential.layout.nodes().len()
                && parts.history.size() == self.history.size(),
            "the least change of it changes the elements",
            "give it a slightly different value",
        )?;
        let mut mass = vec![0.0; self.space.mass.len()];
        parts
            .vertices
            .iter()
            .for_each(|vertex| mass[self.potential.layout.unknowns(vertex.node)].fill(vertex.mass));
        Ok(Self {
            contact: contact::nudged(&self.contact, &setup, &pieces, &parts),
            lifting: self
                .lifting
                .as_ref()
                .map(|lifting| air::nudged(lifting, &setup, [&self.pieces, &pieces]))
                .transpose()?,
            setup: Arc::new(setup),
            damage: self.damage.clone(),
            curving: self.curving.clone(),
            pieces,
            potential: self.potential.with_terms(parts.terms),
            history: parts.history,
            springs: TrackedSprings { named: parts.springs, breakable: parts.breakables },
            space: Arc::new(Space { mass, ..Space::clone(&self.space) }),
            constraints: self.constraints.clone(),
            airs: parts.airs,
            added_mass: Default::default(),
            members: parts.members,
            drag: Vec::new(),
            start: Start { x: self.start.x.clone(), velocity: Vec::new(), unsewn: None, ..self.start },
            reach: self.reach,
            warnings: Vec::new(),
        })
    }
}
