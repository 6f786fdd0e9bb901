//! What can touch, and how firmly.

mod obstacle;
mod start;

pub use start::separate;

use super::Parts;
use crate::collision::{Sheet, World};
use crate::energy::{Contact, Finish};
use crate::math::{Vec3, extent, is_non_negative};
use crate::model::motion::Course;
use crate::model::obstacle::FRICTION;
use crate::model::{Assembled, Cloth, Model, ModelError, Obstacle, Part, Piece};

/// `κ` over the pressure of a cloth's own loads, under which a gap is 1 % short of its range.
const FIRMNESS_PER_LOAD: f64 = 3000.0;
/// `κ` over a cloth's stiffness and size, for the pressure that tension makes on a curve.
const FIRMNESS_PER_STIFFNESS: f64 = 0.1;
/// Friction gives by this share of the mean edge length before it slides.
const GIVE: f64 = 1e-3;

pub fn build(
    cloths: &[Cloth],
    pieces: &[Piece],
    parts: &Parts,
    obstacles: &[Obstacle],
    gravity: Vec3,
) -> Result<(Contact, Vec<Course>), ModelError> {
    let (mut sheets, mut finishes, mut areas) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (cloth, piece)) in cloths.iter().zip(pieces).enumerate() {
        check_friction(cloth.friction.unwrap_or(0.0)).map_err(|error| error.in_cloth(index, &cloth.name))?;
        let masses: Vec<_> =
            parts.vertices[areas.len()..][..piece.nodes.len()].iter().map(|vertex| vertex.mass).collect();
        // An attached mass counts as more cloth, so that it sinks no deeper.
        areas.extend(masses.iter().map(|mass| mass / cloth.fabric.density));
        let stars = piece.surface.stars();
        let beads =
            (0..masses.len()).filter(|&vertex| stars[vertex].is_empty() && masses[vertex] > 0.0).collect();
        sheets.push(Sheet {
            surface: &piece.surface,
            thickness: cloth.fabric.thickness,
            touches_itself: cloth.self_contact,
            beads,
        });
        finishes.push(finish(cloth, piece, gravity));
    }
    let thinnest = sheets.iter().map(|sheet| sheet.thickness).fold(f64::INFINITY, f64::min);
    let (mut solids, mut courses) = (Vec::new(), Vec::<Course>::new());
    for (index, obstacle) in obstacles.iter().enumerate() {
        let name = obstacle.name.clone().unwrap_or_else(|| format!("obstacle{index}"));
        let built = obstacle::check_name(&name, pieces, &courses)
            .and_then(|()| check_friction(obstacle.friction))
            .and_then(|()| obstacle::build(obstacle, &name, thinnest));
        let (solid, course) = built.map_err(|error| error.in_obstacle(index, &name))?;
        solids.push(solid);
        courses.push(course);
        finishes.push(Finish { friction: obstacle.friction, ..finishes[0] });
    }
    let nodes = pieces.iter().flat_map(|piece| piece.nodes.clone()).collect();
    Ok((Contact { world: World::new(&sheets, &solids), nodes, areas, finishes }, courses))
}

/// A length that spans the cloths and obstacles, wherever their moves take them.
pub fn span(model: &Assembled) -> f64 {
    let [start, end] = [0.0, 1.0].map(|progress| {
        let obstacles = model.placements(progress * model.last_keyframe());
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
        false => {
            Err(Part::Friction.error(format!("a friction of {friction} is impossible"), "give zero or more"))
        }
    }
}

fn finish(cloth: &Cloth, piece: &Piece, gravity: Vec3) -> Finish {
    let (fabric, surface) = (&cloth.fabric, &piece.surface);
    let weight = fabric.density * gravity.norm().max(Model::GRAVITY.norm());
    let lengths: f64 = surface.edges.iter().map(|edge| surface.along(edge).norm()).sum();
    let (edge, tension) = match surface.edges.len() {
        0 => (fabric.thickness, 0.0),
        edges => {
            (lengths / edges as f64, fabric.stretch[0].min(fabric.stretch[1]) / extent(&surface.positions))
        }
    };
    Finish {
        firmness: (FIRMNESS_PER_LOAD * weight).max(FIRMNESS_PER_STIFFNESS * tension),
        friction: cloth.friction.unwrap_or(FRICTION),
        own_friction: cloth.friction.unwrap_or(0.0),
        give: GIVE * edge,
        density: fabric.density,
    }
}
