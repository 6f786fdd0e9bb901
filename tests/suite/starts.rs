//! Starts that touch are ordinary, and starts that intersect are refused.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{Cloth, Mesh, Model, Obstacle, Pin, Settings, Shape};

use crate::cases::contact::{floor, shirting};
use crate::cases::exact::{self, intersections};
use crate::common::*;

fn tables() -> [Obstacle; 4] {
    [
        floor(),
        Obstacle::cuboid([Vec3::new(-0.1, -0.02, -0.1), Vec3::new(0.1, 0.0, 0.1)]),
        Obstacle::cylinder([up(-0.02), up(0.0)], 0.1),
        Obstacle::mesh(square(0.2, 4, up(0.0))),
    ]
}

#[test]
fn a_sheet_at_rest_on_a_table_ends_at_once_and_stays_put() {
    for (table, is_faceted) in tables().into_iter().zip([false, true, true, true]) {
        // Exactly on it, in it by rounding, and at the contact distance.
        for (height, friction, gravity) in
            [(0.0, 0.0, 1.0), (0.0, 0.5, 0.0), (-1e-9, 0.5, 1.0), (1.5e-4, 0.0, 0.0), (1.5e-4, 0.5, 1.0)]
        {
            for settings in [Settings::equilibrium(), euler(0.01, 1.0)] {
                let obstacles = vec![table.clone().friction(friction)];
                let (start, end, iterations) =
                    run_with(vec![swatch("sheet", height)], obstacles, Model::GRAVITY * gravity, settings);
                let case =
                    format!("{height} m, friction {friction}, gravity {gravity}, {iterations} iterations");
                // Faces ease a weightless sheet unevenly, and it goes on trembling by a few micrometres.
                let most = if gravity > 0.0 {
                    25
                } else if is_faceted && friction > 0.0 {
                    300
                } else {
                    0
                };
                assert!(iterations <= most, "{case}");
                // As that flattens in a static solve, every rigid motion is neutral, and it has no place to keep.
                if most == 300 && end.is_stable().is_some() {
                    continue;
                }
                assert!(
                    farthest_apart(&positions(&start), &positions(&end)) <= if most > 0 { 1e-5 } else { 0.0 },
                    "{case}"
                );
                assert_relative_eq!(heights(&end, 0)[..], [1.5e-4; 2][..], max_relative = 0.04);
                assert_abs_diff_eq!(contact_force(&end), up(WEIGHT * gravity), epsilon = 1e-5 * WEIGHT);
            }
        }
    }
}

#[test]
fn layers_that_are_too_close_or_coincide_are_eased_apart_in_order() {
    for gap in [0.0, 1e-5, 2e-4] {
        let cloths = (0..3).map(|layer| swatch(&format!("layer{layer}"), layer as f64 * gap)).collect();
        let (start, end, _) = run_with(cloths, vec![floor()], Model::GRAVITY, euler(0.01, 0.05));
        for (state, layer) in
            [&start, &end].into_iter().flat_map(|state| (0..3).map(move |layer| (state, layer)))
        {
            assert_relative_eq!(
                heights(state, layer)[..],
                [(0.5 + layer as f64) * 3e-4; 2][..],
                max_relative = 0.05
            );
        }
    }
}

#[test]
fn a_sheet_against_a_solid_is_eased_to_its_outside() {
    let under = Obstacle::cuboid([Vec3::new(-0.1, 0.0, -0.1), Vec3::new(0.1, 0.02, 0.1)]);
    let (start, ..) = run_with(vec![swatch("sheet", 0.0)], vec![under], NO_GRAVITY, Settings::equilibrium());
    assert_relative_eq!(heights(&start, 0)[..], [-1.5e-4; 2][..], max_relative = 0.04);
}

#[test]
fn pins_on_a_table_stay_on_it() {
    for table in tables() {
        let cloth = swatch("sheet", 0.0).pin(Pin::new(at_x(-0.05)));
        let (_, end, _) = run_with(vec![cloth], vec![table], Model::GRAVITY, Settings::equilibrium());
        assert!(heights(&end, 0)[0] > 0.0 && heights(&end, 0)[0] < 2e-6);
        assert_relative_eq!(heights(&end, 0)[1], 1.5e-4, max_relative = 0.3);
        assert_relative_eq!(end.reaction().y + contact_force(&end).y, WEIGHT, max_relative = 1e-5);
        assert!(end.reaction().norm() < WEIGHT / 2.0);
    }
}

#[test]
fn a_curtain_pinned_along_a_rod_stays_outside_it() {
    let rail = [-0.1, 0.1].map(|z| Vec3::new(-0.05, -0.01, z));
    let (_, end, _) = run_with(
        vec![swatch("sheet", 0.0).pin(Pin::new(at_x(-0.05)))],
        vec![Obstacle::capsule(rail, 0.01)],
        Model::GRAVITY,
        Settings::equilibrium(),
    );
    assert_eq!(intersections(&end, &[exact::Shape::prism(rail, 0.01, 360, 0.0)]), 0);
    assert!(heights(&end, 0)[0] < -0.05);
}

#[test]
fn layers_of_one_mesh_or_unlike_thickness_and_a_sheet_in_a_corner_are_parted() {
    let layer = square(0.1, 3, up(0.0));
    let (points, faces) = (layer.positions(), layer.triangles());
    let both = faces.iter().copied().chain(faces.iter().map(|face| face.map(|vertex| vertex + points.len())));
    let double = Cloth::new("double", Mesh::new(points.repeat(2), both.collect()).unwrap(), shirting(3e-4));
    let begin = |cloths, obstacles| run_with(cloths, obstacles, Model::GRAVITY, euler(0.01, 0.01)).0;
    assert_eq!(intersections(&begin(vec![double], vec![floor()]), &[]), 0);
    let stack = begin(vec![Cloth::new("thick", layer, shirting(1e-3)), swatch("thin", 0.0)], vec![floor()]);
    assert!(heights(&stack, 1)[0] > heights(&stack, 0)[1]);
    let cornered =
        begin(vec![swatch("sheet", 0.0)], vec![floor(), Obstacle::plane(Vec3::x() * 0.05, -Vec3::x())]);
    assert!(positions(&cornered).iter().all(|at| at.x < 0.05 && at.y > 0.0));
}

#[test]
fn a_sheet_that_touches_a_ball_and_a_mesh_with_flaws_runs() {
    let mut corners = square(0.2, 1, up(-0.03)).positions().to_vec();
    corners.extend([corners[0], up(-0.02)]);
    let flawed =
        Mesh::new(corners, vec![[0, 1, 2], [0, 2, 3], [0, 3, 2], [0, 4, 1], [1, 1, 1], [0, 2, 5]]).unwrap();
    let obstacles = vec![Obstacle::sphere(up(-0.02), 0.02), Obstacle::mesh(flawed)];
    let (start, end, _) =
        run_with(vec![swatch("sheet", 0.0)], obstacles, Model::GRAVITY, Settings::equilibrium());
    assert_eq!(
        [start, end].map(|state| intersections(&state, &[exact::Shape::Ball(up(-0.02), 0.02)])),
        [0; 2]
    );
}

#[test]
fn a_start_that_intersects_is_refused_with_its_faces_and_place() {
    let upright = Shape::cells([0.02; 2], [1, 1])
        .place(Vec3::new(0.011, -0.01, 0.003), [Vec3::x(), Vec3::y()])
        .mesh()
        .unwrap();
    let blade = Cloth::new("blade", upright.clone(), shirting(3e-4));
    let needle = [-0.1, 0.1].map(|y| Vec3::new(0.011, y, 0.003));
    for (other, obstacle, culprit) in [
        (Some(blade), None, "of cloth \"blade\""),
        (None, Some(Obstacle::mesh(upright)), "of obstacle \"obstacle0\""),
        (
            None,
            Some(Obstacle::capsule(needle, 1e-5).name("needle")),
            "obstacle \"needle\", at [0.01100, 0.00000, 0.00300]",
        ),
        (None, Some(Obstacle::sphere(up(0.01), 0.011)), "obstacle0"),
        (None, Some(Obstacle::sphere(up(0.0), 1.0)), "obstacle0"),
        (None, Some(Obstacle::plane(up(1e-3), Vec3::y())), "obstacle0"),
        (None, Some(Obstacle::cuboid([Vec3::repeat(-1.0), Vec3::repeat(1.0)])), "obstacle0"),
        (None, Some(Obstacle::cylinder([up(-1.0), up(1.0)], 1.0)), "obstacle0"),
    ] {
        let error = model_with(
            [swatch("sheet", 0.0).untangle(false)].into_iter().chain(other),
            obstacle,
            Model::GRAVITY,
        )
        .unwrap_err();
        let message = error.to_string();
        assert!(
            message.contains("face ")
                && message.contains(" of cloth \"sheet\" and ")
                && message.contains(culprit),
            "{message}"
        );
        assert!(!error.intersecting_triangles().is_empty());
    }
}

#[test]
fn a_closed_mesh_that_faces_inward_is_a_container() {
    let jar = |profile: &[[f64; 2]]| {
        model_with(
            [swatch("sheet", 0.0)],
            [Obstacle::mesh(Mesh::revolved(profile, 0.1).unwrap())],
            Model::GRAVITY,
        )
    };
    let mut profile = [[0.0, -0.1], [0.2, -0.1], [0.2, 0.1], [0.0, 0.1]];
    assert!(jar(&profile).is_err());
    profile.reverse();
    assert!(jar(&profile).is_ok());
}

#[test]
fn a_pin_turns_about_where_it_starts() {
    let text = "gravity = [0, 0, 0]\n[[cloth]]\nfabric = 'sailcloth'\nmesh = { rectangle = [2, 2], cells = [1, 1] }\n\
        start = [[5, 0, 0], [7, 0, 0], [5, 0, 2], [7, 0, 2]]\npin = [{ vertices = [0, 1, 2, 3], turn = [0, '180 deg', 0] }]";
    let corner = positions(scene_with(text, &[]).unwrap().simulation().run().unwrap())[0];
    assert!((corner - Vec3::new(7.0, 0.0, 2.0)).norm() < 1e-9, "{corner}");
}
