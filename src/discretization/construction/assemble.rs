//! Builds every cloth, and numbers the unknowns.

use std::sync::Arc;

use super::cloth;
use super::contact;
use super::names::{check_for_windows, check_name};
use crate::description::{ModelError, Setup};
use crate::discretization::constraints::{Constraints, HandleConstraint};
use crate::discretization::damage::Damage;
use crate::discretization::model::{Curving, Discretization, Start, TrackedSprings};
use crate::discretization::piece::Piece;
use crate::discretization::terms::parts::Parts;
use crate::discretization::terms::{air, members, metric, springs};
use crate::element::Potential;
use crate::numerics::linear::Pattern;
use crate::numerics::math::{extent, is_finite};
use crate::numerics::newton::Space;

/// Each cloth's piece, and all their nodes and terms.
pub(crate) fn gather(
    setup: &Setup,
    damage: &[Damage],
    curving: Option<&Curving>,
) -> Result<(Vec<Piece>, Parts), ModelError> {
    let Setup { cloths, gravity, .. } = setup;
    if cloths.is_empty() {
        return Err(ModelError::new("there is no cloth", "add a [[cloth]]"));
    }
    if !is_finite(gravity) {
        return Err(ModelError::new("gravity is not finite", "give three finite components"));
    }
    let mut parts = Parts::default();
    let (mut pieces, mut givens, mut tracks) = (Vec::<Piece>::new(), Vec::new(), Vec::new());
    for (index, cloth) in cloths.iter().enumerate() {
        let known = parts.warnings.len();
        let added = check_name(&cloth.name, pieces.iter().map(|piece| &piece.name))
            .and_then(|()| check_for_windows(&cloth.name, &mut parts.warnings))
            .and_then(|()| cloth::add(cloth, (index, &damage[index]), curving, *gravity, &mut parts));
        let (piece, given, of_members) = added.map_err(|error| error.in_cloth(index, &cloth.name))?;
        pieces.push(piece);
        givens.push(given);
        tracks.push(of_members);
        parts.warnings[known..]
            .iter_mut()
            .for_each(|warning| *warning = format!("cloth {:?}: {warning}", cloth.name));
    }

    for (index, cloth) in cloths.iter().enumerate() {
        springs::add(cloth, (index, &damage[index]), &pieces, &givens, &mut parts)
            .and_then(|()| members::add(cloth, &tracks[index], &pieces[index], &mut parts))
            .map_err(|error| error.in_cloth(index, &cloth.name))?;
    }
    Ok((pieces, parts))
}

/// A model that is `alike` has the same obstacles, which need not be built again.
pub fn assemble(
    setup: Arc<Setup>,
    damage: Vec<Damage>,
    curving: Option<Curving>,
    alike: Option<&Discretization>,
) -> Result<Discretization, ModelError> {
    let (pieces, mut parts) = gather(&setup, &damage, curving.as_ref())?;
    let lifting = air::lifting(&setup, std::mem::take(&mut parts.lifters), &pieces)?.map(Arc::new);
    let known = alike.map(|model| &model.contact.world);
    let (contact, motions) = contact::build(&setup, known, &pieces, &mut parts)?;
    // No spring need join a lattice's triangle, but the air does.
    let in_air = parts.airs.iter().filter(|air| !pieces[air.cloth].is_sheet());
    let potential = Potential::new(&parts.nodes, parts.terms, in_air.flat_map(|air| air.nodes.chunks(3)));
    let size = potential.pattern.size();
    let [mut start, mut velocity, mut travel, mut mass, mut drag] = [(); 5].map(|()| vec![0.0; size]);
    let mut free = vec![true; size];
    for vertex in &parts.vertices {
        for (axis, unknown) in potential.layout.unknowns(vertex.node).enumerate() {
            start[unknown] = vertex.start[axis];
            free[unknown] = vertex.held[axis].is_none();
            velocity[unknown] = if free[unknown] { vertex.velocity[axis] } else { 0.0 };
            travel[unknown] = vertex.held[axis].unwrap_or(0.0);
            mass[unknown] = vertex.mass;
            drag[unknown] = vertex.drag;
        }
    }
    let largest = pieces.iter().map(|piece| extent(&piece.surface.positions)).fold(0.0, f64::max);
    // A lone point mass has no size, and any length serves.
    let length = if largest > 0.0 { largest } else { 1.0 };
    let metric = metric::rotation_metric(&potential, &parts.links, &parts.slopes, length);
    let space = Space {
        pattern: with_stitches(&potential, &pieces),
        free,
        body: potential.pattern.components(),
        mass,
        metric,
        length,
    };
    let layout = &potential.layout;
    let constraints = Constraints {
        supports: parts.supports.into_iter().map(|held| held.placed(layout)).collect(),
        anchors: parts.anchors,
        travel,
        rotations: parts.rotations,
        handles: parts
            .handles
            .into_iter()
            .map(|(held, schedule)| HandleConstraint { support: held.placed(layout), schedule })
            .collect(),
        obstacles: motions,
    };
    let is_newly_sewn = setup.cloths.iter().any(|cloth| cloth.is_unsewn() || cloth.is_drawn());
    Ok(Discretization {
        setup,
        damage,
        curving,
        pieces,
        potential,
        history: parts.history,
        springs: TrackedSprings { named: parts.springs, breakable: parts.breakables },
        space: Arc::new(space),
        constraints,
        contact,
        airs: parts.airs,
        added_mass: Default::default(),
        lifting,
        members: parts.members,
        drag,
        start: Start { x: start, velocity, is_newly_sewn, unsewn: None, is_tangled: false, repair: None },
        reach: length,
        warnings: parts.warnings,
    })
}

/// The Hessian's pattern, with room for the threads that close open seams.
fn with_stitches(potential: &Potential, pieces: &[Piece]) -> Arc<Pattern> {
    let stitches = pieces.iter().flat_map(|piece| {
        piece
            .seams
            .stitches
            .iter()
            .map(|stitch| potential.layout.block(stitch.ends.map(|end| piece.node(end))))
    });
    let mut stitches = stitches.peekable();
    if stitches.peek().is_some() {
        Arc::new(potential.pattern.with(stitches))
    } else {
        potential.pattern.clone()
    }
}
