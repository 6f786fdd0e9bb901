use std::sync::Arc;

use approx::assert_relative_eq;

use super::current::State;
use crate::description::{Cloth, Description, Obstacle, Pin, Selection, Settings};
use crate::discretization::Model;
use crate::forces::{ContactMode, Contacts};
use crate::geometry::mesh::Shape;
use crate::material::Fabric;
use crate::numerics::math::Vec3;
use crate::solve::Simulation;

fn settled(model: &Model) -> State {
    Simulation::new(model, Settings::equilibrium()).unwrap().run().unwrap().clone()
}

/// The state on a finer mesh, and on one in which an inner vertex has split.
fn transferred(state: &State) -> [State; 2] {
    let (mut damage, stars) = (state.model.0.damage.clone(), state.model.0.pieces[0].surface.stars());
    let vertex = stars.iter().position(|star| star.len() == 6).unwrap();
    damage[0].splits.push((vertex, stars[vertex][..3].into()));
    let (torn, map) = state.model.0.damaged(damage).unwrap();
    [
        state.carried_to(&state.model.refined(|_| true).unwrap()).0,
        state.transferred(&Model(Arc::new(torn)), &map),
    ]
}

fn strip(fabric: Fabric) -> Cloth {
    Cloth::new("strip", Shape::cells([0.04, 0.02], [4, 2]).mesh().unwrap(), fabric).self_contact(false)
}

#[test]
fn a_sheet_on_a_slope_is_still_held_by_its_friction_on_a_new_mesh() {
    let (gravity, floor) =
        (Vec3::new(2.0, -9.0, 0.0), Obstacle::plane(Vec3::y() * -2e-4, Vec3::y()).friction(0.5));
    let cloth = strip(Fabric::woven(0.2, 3e-4, [2e3; 2], 100.0, [1e-5; 2]));
    for state in transferred(&settled(
        &Description::new("", Settings::equilibrium())
            .cloth(cloth)
            .obstacle(floor)
            .gravity(gravity)
            .model()
            .unwrap(),
    )) {
        let mut contacts = Contacts::new(&state.model.0);
        contacts.begin(&state, ContactMode::Ordinary(0.0)).unwrap();
        let force = contacts.state_after(&state.contact).forces[0];
        assert_relative_eq!(force, -gravity * 0.2 * 0.04 * 0.02, max_relative = 0.03, epsilon = 1e-5);
    }
}

#[test]
fn plastic_curvature_stays_with_its_material_on_a_new_mesh() {
    let fabric = Fabric::woven(0.2, 3e-4, [2e3; 2], 100.0, [5e-6; 2]).bending_friction([5e-5; 2]);
    let root = Pin::new(Selection::Line(Vec3::zeros(), Vec3::z() * 0.02)).clamp(true);
    let state = settled(&Model::new([strip(fabric).pin(root)], Model::GRAVITY).unwrap());
    // The first moment along the strip, which a field that had been moved would not keep.
    let moment = |state: &State| {
        let piece = &state.model.0.pieces[0];
        let of = |(triangle, curvature): (usize, &[f64])| {
            curvature[0]
                * piece.frames[triangle].area
                * piece.surface.corners(triangle).iter().sum::<Vec3>().x
                / 3.0
        };
        state.history.chunks(3).enumerate().map(of).sum::<f64>()
    };
    assert!(moment(&state).abs() > 1e-6);
    for carried in transferred(&state) {
        assert_relative_eq!(moment(&carried), moment(&state), max_relative = 1e-9);
        assert_relative_eq!(carried.reaction(), state.reaction(), epsilon = 1e-12);
    }
}
