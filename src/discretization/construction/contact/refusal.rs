//! Names the faces of a start that intersects, and how deep it does.

use std::collections::BTreeSet;

use crate::description::{Form, ModelError};
use crate::discretization::model::Discretization;
use crate::geometry::collision::{Crossing, Points};

const FACES_NAMED: usize = 3;

/// `is_left` says that the `crossings` are what untangling could not repair.
pub fn refusal(model: &Discretization, at: &Points, crossings: &[Crossing], is_left: bool) -> ModelError {
    let (world, cloths) = (&model.contact.world, model.pieces.len());
    let face = |crossing: &Crossing, side: usize| {
        let body = crossing.bodies[side];
        let faces = match body.checked_sub(cloths).map(|index| &model.setup.obstacles[index].form) {
            None => Some(&model.pieces[body].surface.faces),
            Some(Form::Mesh(mesh)) => Some(&mesh.faces),
            Some(_) => None,
        };
        faces.zip(crossing.triangles[side]).map(|(faces, triangle)| faces[triangle.0])
    };
    let describe = |crossing: &Crossing, side: usize| {
        let owner =
            model.owner_of(crossing.bodies[side], crossing.triangles[side].map(|triangle| triangle.1[0]));
        face(crossing, side).map_or(owner.clone(), |face| format!("face {face} of {owner}"))
    };
    let (mut places, mut seen) = (Vec::new(), BTreeSet::new());
    for crossing in crossings {
        if seen.insert((crossing.bodies, [0, 1].map(|side| face(crossing, side))))
            && places.len() < FACES_NAMED
        {
            let [first, second] = [0, 1].map(|side| describe(crossing, side));
            places.push(format!("\n    {first} and {second}, at {:.5?} m", crossing.place.as_slice()));
        }
    }
    let depth = match world.deepest(at, crossings) {
        (depth, place) if depth >= 5e-7 => {
            format!("the greatest depth is {:.3} mm, at {:.5?} m", 1e3 * depth, place.as_slice())
        }
        _ => "the depth is zero: the surfaces coincide there".into(),
    };
    let first = crossings[0];
    let remedy = match first.bodies {
        [a, b] if a == b && !model.setup.cloths[a].seams.is_empty() => {
            "place the panels so that they do not cross each other"
        }
        [a, b] if a == b => "mend the mesh there, or set self_contact = false",
        [_, b] if b < cloths => "move the cloths apart, and check their units",
        _ => {
            "move the cloth out of the obstacle, and check their units; a closed mesh is solid unless its faces look inward"
        }
    };
    let triangles: BTreeSet<_> = crossings
        .iter()
        .flat_map(|crossing| crossing.triangles)
        .flatten()
        .map(|triangle| triangle.1)
        .collect();
    let (head, remedy) = match is_left {
        true => ("the start cannot be untangled, and still intersects", remedy.to_owned()),
        false => (
            "the start intersects",
            format!("{remedy}; or set untangle = true on the cloth, to have it repaired"),
        ),
    };
    let problem = format!("{head} in {} places, among them:{}\n  {depth}", seen.len(), places.concat());
    ModelError {
        crossing: triangles
            .into_iter()
            .map(|corners| corners.map(|point| world.position(at, point)))
            .collect(),
        ..ModelError::new(problem, remedy).in_cloth(first.bodies[0], &model.pieces[first.bodies[0]].name)
    }
}
