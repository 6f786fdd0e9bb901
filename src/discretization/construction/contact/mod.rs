//! What can touch, and its contact properties.

mod obstacle;
mod refusal;
mod start;

pub use refusal::refusal;
pub use start::{separate, tie_pins};

use std::borrow::Cow;

use crate::description::{CutCloth, FRICTION, Form, ModelError, Part, Setup};
use crate::discretization::constraints::ObstacleMotion;
use crate::discretization::damage::kerf;
use crate::discretization::model::{Discretization, Model};
use crate::discretization::piece::Piece;
use crate::discretization::terms::parts::Parts;
use crate::element::{Contact, ContactProperties};
use crate::geometry::collision::{ClothSurface, World};
use crate::geometry::mesh::{Mesh, Surface};
use crate::numerics::math::{Vec3, extent, is_non_negative};

/// `κ` over the pressure of a cloth's own loads, under which a gap is 1 % short of its range.
const BARRIER_PER_LOAD: f64 = 3000.0;
/// `κ` over a cloth's stiffness and size, for the pressure that tension makes on a curve.
const BARRIER_PER_STIFFNESS: f64 = 0.1;
/// Friction gives by this share of the mean edge length before it slides.
const ELASTIC_SLIP: f64 = 1e-3;

/// `known` has the same obstacles, if they have been built before.
pub fn build(
    setup: &Setup,
    known: Option<&World>,
    pieces: &[Piece],
    parts: &mut Parts,
) -> Result<(Contact, Vec<ObstacleMotion>), ModelError> {
    let Setup { cloths, obstacles, gravity, .. } = setup;
    let surfaces: Vec<_> = cloths
        .iter()
        .zip(pieces)
        .map(|(cloth, piece)| with_lips_apart(cloth, piece, resting(cloth, piece, parts)))
        .collect();
    let (mut sheets, mut properties, mut areas) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (cloth, piece)) in cloths.iter().zip(pieces).enumerate() {
        check_friction(cloth.friction.unwrap_or(0.0)).map_err(|error| error.in_cloth(index, &cloth.name))?;
        let masses: Vec<_> =
            parts.vertices[areas.len()..][..piece.nodes.len()].iter().map(|vertex| vertex.mass).collect();
        // An attached mass counts as more cloth, so that it sinks no deeper.
        areas.extend(masses.iter().map(|mass| mass / piece.fabrics[0].density));
        let stars = piece.surface.stars();
        let beads =
            (0..masses.len()).filter(|&vertex| stars[vertex].is_empty() && masses[vertex] > 0.0).collect();
        sheets.push(ClothSurface {
            surface: &surfaces[index].0,
            parted: surfaces[index].1.clone(),
            stitched: piece.seams.stitches.iter().map(|stitch| stitch.ends).collect(),
            thickness: piece.thickness(),
            touches_itself: cloth.self_contact,
            beads,
        });
        properties.push(properties_of(cloth, piece, *gravity));
    }
    let thinnest = sheets.iter().map(|sheet| sheet.thickness).fold(f64::INFINITY, f64::min);
    let (mut solids, mut motions) = (Vec::new(), Vec::<ObstacleMotion>::new());
    for (index, obstacle) in obstacles.iter().enumerate() {
        let name = obstacle.name.clone().unwrap_or_else(|| format!("obstacle{index}"));
        let built = obstacle::check_name(&name, pieces, &motions)
            .and_then(|()| match obstacle.poses.is_empty() {
                true => Ok(()),
                false => obstacle::check_name(&format!("{name}_posed"), pieces, &[]),
            })
            .and_then(|()| check_friction(obstacle.friction))
            .and_then(|()| obstacle::build(obstacle, &name, thinnest));
        let (solid, motion) = built.map_err(|error| error.in_obstacle(index, &name))?;
        if let Form::Mesh(Mesh { notes: Some(notes), .. }) = &obstacle.form {
            parts.warnings.extend(notes.warnings().map(|warning| format!("obstacle {name:?}: {warning}")));
        }
        solids.push(solid);
        motions.push(motion);
        properties.push(ContactProperties { friction: obstacle.friction, ..properties[0] });
    }
    let nodes = pieces.iter().flat_map(|piece| piece.nodes.clone()).collect();
    let world = known.map_or_else(|| World::new(&sheets, &solids), |known| known.with_sheets(&sheets));
    Ok((Contact { world, nodes, areas, properties }, motions))
}

/// The bodies of `contact`, with the thicknesses and the properties of slightly different `pieces`.
pub fn nudged(contact: &Contact, setup: &Setup, pieces: &[Piece], parts: &Parts) -> Contact {
    let (mut nudged_contact, mut vertices) = (contact.clone(), parts.vertices.iter());
    nudged_contact.areas.clear();
    for (cloth, piece) in setup.cloths.iter().zip(pieces) {
        nudged_contact.areas.extend(
            vertices.by_ref().take(piece.nodes.len()).map(|vertex| vertex.mass / piece.fabrics[0].density),
        );
        nudged_contact.properties[piece.index] = properties_of(cloth, piece, setup.gravity);
        nudged_contact.world.set_thickness(piece.index, piece.thickness());
    }
    nudged_contact
}

/// The shape in which contact measures a cloth's edges and neighbours. Where panels lay apart, that is the sewn start.
fn resting<'a>(cloth: &CutCloth, piece: &'a Piece, parts: &Parts) -> Cow<'a, Surface> {
    if cloth.start_positions().is_none() || (!cloth.is_drawn() && piece.seams.gap <= piece.mean_edge()) {
        return Cow::Borrowed(&piece.surface);
    }
    let vertices = parts.vertices.iter().filter(|vertex| piece.nodes.contains(&vertex.node));
    Cow::Owned(Surface { positions: vertices.map(|vertex| vertex.start).collect(), ..piece.surface.clone() })
}

/// The surface with the lips of its tears cut back, so that they touch as other cloth does; and the pairs of those lips.
fn with_lips_apart<'a>(
    cloth: &CutCloth,
    piece: &Piece,
    mut surface: Cow<'a, Surface>,
) -> (Cow<'a, Surface>, Vec<[usize; 2]>) {
    let copies = piece.origins.iter().enumerate().filter(|&(vertex, &origin)| vertex != origin);
    let parted: Vec<_> = copies.map(|(vertex, &origin)| [origin, vertex]).collect();
    if !parted.is_empty() {
        let (whole, kerf) = (surface.positions.clone(), kerf(piece, cloth.tear.unwrap_or(0.0)));
        let inward = surface.inward(&whole);
        for &lip in parted.as_flattened() {
            surface.to_mut().positions[lip] = whole[lip] + inward[lip] * kerf;
        }
    }
    (surface, parted)
}

/// A length that spans the cloths and obstacles, wherever their moves take them.
pub fn span(model: &Discretization) -> f64 {
    let [start, end] = [0.0, 1.0].map(|progress| {
        let obstacles = model.constraints.placements(progress * model.constraints.last_keyframe());
        let obstacles = obstacles.unwrap_or_else(|_| model.constraints.first_placements());
        model.contact.world.positions(&model.contact.points(
            &model.potential.layout,
            &model.pinned_at(progress),
            &obstacles,
        ))
    });
    extent(&[start, end].concat())
}

fn check_friction(friction: f64) -> Result<(), ModelError> {
    match is_non_negative(friction) {
        true => Ok(()),
        false => Err(Part::Key("friction")
            .error(format!("a friction of {friction} is impossible"), "give zero or more")),
    }
}

fn properties_of(cloth: &CutCloth, piece: &Piece, gravity: Vec3) -> ContactProperties {
    let (fabric, surface) = (&piece.fabrics[0], &piece.surface);
    let weight = fabric.density * gravity.norm().max(Model::GRAVITY.norm());
    let (edge, tension) = match surface.edges.len() {
        0 => (fabric.thickness, 0.0),
        _ => (piece.mean_edge(), fabric.stretch[0].min(fabric.stretch[1]) / extent(&surface.positions)),
    };
    ContactProperties {
        barrier_stiffness: (BARRIER_PER_LOAD * weight).max(BARRIER_PER_STIFFNESS * tension),
        friction: cloth.friction.unwrap_or(FRICTION),
        self_friction: cloth.friction.unwrap_or(0.0),
        elastic_limit: ELASTIC_SLIP * edge,
        density: fabric.density,
    }
}
