//! The present state and values, as a scene file.
//!
//! It is the description that was played, amended. Whatever followed a script stays as it is now: forces are steady, and handles are pins.

mod shape;

use std::collections::BTreeSet;

use super::dials::Dials;
use super::session::Session;
use crate::description::{Cloth, Course, Description, Form, Material, Observable, Obstacle};
use crate::element::Keyframes;
use crate::geometry::mesh::Mesh;
use crate::numerics::math::Vec3;
use crate::state::State;

/// Cubic triangles start from their corners alone, on a mesh that follows their pins. Where that is no start, their facets are saved.
pub fn scene_text(session: &Session) -> Result<String, String> {
    let text = checked_text(session, false).or_else(|_| checked_text(session, true));
    text.map_err(|error| format!("this state cannot be saved as a scene: {error}"))
}

/// The scene's text, if the scene can be built.
fn checked_text(session: &Session, as_facets: bool) -> Result<String, String> {
    let (mut scene, state) = (Description::clone(&session.described), session.state());
    session.dials.apply(
        &session.first_dials,
        &session.first_model.0,
        &mut scene.gravity,
        scene.cloths.iter_mut(),
    );
    scene.settings = scene.settings.timed(session.simulation.settings.timing);
    drop_probes(&mut scene, state);
    let mut head = format!("# The state after {:.2} s of play.\n", state.time());
    for (index, (described, cloth)) in scene.cloths.iter_mut().zip(state.cloths()).enumerate() {
        for force in described.forces.iter_mut().chain(&mut described.line_loads) {
            force.course = Course::Steady(Keyframes(force.keyframes()).at(state.time()));
        }
        put_lattice(described, &session.dials, &state.model.0.damage[index].broken);
        if shape::put(described, state, cloth, &state.model.0.pieces[index], as_facets)? {
            head += &format!("# Cloth {:?} is a list of flat triangles.\n", cloth.name());
        }
    }
    scene.obstacles.iter_mut().enumerate().for_each(|(index, obstacle)| put_obstacle(obstacle, state, index));
    let text = toml::to_string(&scene).map_err(|error| error.to_string())?;
    scene.build().map(|_| head + &text).map_err(|error| error.to_string())
}

/// Broken springs are known by their numbers, so then those that are switched off must stay.
fn put_lattice(cloth: &mut Cloth, dials: &Dials, broken: &BTreeSet<usize>) {
    cloth.broken = broken.iter().copied().collect();
    if let (Material::Lattice(lattice), true) = (&mut cloth.material, broken.is_empty()) {
        lattice.shear *= f64::from(dials.shear);
        lattice.bending *= f64::from(dials.bending);
    }
}

/// A handle that does not hold is gone, and so is a probe of its force.
fn drop_probes(scene: &mut Description, state: &State) {
    let handles = state.model.0.constraints.handles.iter().zip(&state.handle_moves);
    let gone =
        Vec::from_iter(handles.filter(|handle| handle.1.is_none()).map(|handle| &handle.0.support.name));
    scene.probes.retain(|probe| !matches!(&probe.target, Observable::Reaction(name) if gone.contains(&name)));
}

fn put_obstacle(obstacle: &mut Obstacle, state: &State, index: usize) {
    let motion = &state.model.0.constraints.obstacles[index];
    let [displacement, turn] =
        [&motion.displacement, &motion.turn].map(|keyframes| keyframes.at(state.time()));
    (obstacle.keyframes, obstacle.poses) = Default::default();
    if let (Form::Mesh(mesh), Some(pose)) = (&mut obstacle.form, &state.contact.obstacles[index].pose) {
        *mesh = Mesh { positions: pose.points.clone(), bows: Vec::new(), ..mesh.clone() };
    } else if displacement != Vec3::zeros() || turn != Vec3::zeros() {
        *obstacle = obstacle.clone().keyframe(0.0, displacement, turn);
    }
}
