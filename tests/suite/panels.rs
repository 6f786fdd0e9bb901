//! Flat patterns, seams and sails.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{
    Cloth, Curve, Direction, Fabric, Mesh, Model, Panel, Pin, Rest, Scene, Seam, Selection, Shape,
};

use crate::common::*;

/// The edges that have one triangle, as their total length.
fn perimeter(mesh: &Mesh, positions: &[Vec3]) -> f64 {
    let edges: Vec<_> = mesh.triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    edges
        .iter()
        .filter(|&&[a, b]| !edges.contains(&[b, a]))
        .map(|&[a, b]| (positions[a] - positions[b]).norm())
        .sum()
}

fn panel(name: &str, size: [f64; 2], edge: f64, x: f64) -> Panel {
    let shape = Shape::rectangle(size, edge).place(Vec3::x() * x, [Vec3::x(), Vec3::z()]);
    Panel::new(name, shape).side("right", [1, 2]).side("left", [3, 0])
}

#[test]
fn panels_of_two_fabrics_and_grains_stretch_as_springs_in_series() {
    let soft = Fabric::woven(0.1, 3e-4, [900.0, 100.0], 50.0, [1e-4; 2]);
    let panels = [
        panel("a", [0.1; 2], 0.05, 0.0),
        panel("b", [0.1; 2], 0.03, 0.1).fabric(soft).grain(std::f64::consts::FRAC_PI_2),
    ];
    let cloth = Cloth::sewn("pair", panels, Fabric::woven(0.2, 3e-4, [300.0; 2], 50.0, [1e-4; 2]))
        .seam(Seam::sides(&["a.right"], &["b.left"], Direction::Opposite))
        .pin(Pin::new(Selection::Side("a.left".into())))
        .pin(Pin::new(Selection::Side("b.right".into())).name("pull").displacement(Vec3::x() * 1e-5));
    let end = settle(cloth, NO_GRAVITY);
    assert_relative_eq!(
        end.support("pull").unwrap().force().x,
        1e-5 / (1.0 / 300.0 + 1.0 / 100.0),
        max_relative = 1e-3
    );
    assert_relative_eq!(end.cloths().next().unwrap().mass(), 0.003, max_relative = 1e-12);
}

#[test]
fn a_seam_of_unequal_lips_closes_fully_and_keeps_the_mass() {
    let panels = [panel("a", [0.1; 2], 0.03, 0.0), panel("b", [0.1, 0.11], 0.02, 0.105)];
    let state = start(Cloth::sewn("pair", panels, sailcloth()).seam(Seam::sides(
        &["a.right"],
        &["b.left"],
        Direction::Opposite,
    )));
    let cloth = state.cloths().next().unwrap();
    assert_relative_eq!(perimeter(cloth.mesh(), &cloth.positions()), 0.61, max_relative = 0.003);
    assert_relative_eq!(cloth.mass(), 0.22 * 0.021, max_relative = 1e-9);
}

/// Three quarters of a disc make a cone whose radius is three quarters of its slant.
#[test]
fn a_dart_makes_a_cone() {
    let arc = (0..=18)
        .map(|step| (15.0 * f64::from(step)).to_radians())
        .map(|angle| [0.1 * angle.cos(), 0.1 * angle.sin()]);
    let shape = Shape::new(Curve::polygon([[0.0; 2]].into_iter().chain(arc).collect()), 0.026);
    let mesh = shape.mesh().unwrap();
    let flat: Vec<_> = mesh
        .triangles()
        .iter()
        .map(|corners| corners.map(|vertex| mesh.positions()[vertex].xz().into()))
        .collect();
    let wrap = |at: Vec3| {
        let (slant, angle) = (at.norm(), (at.z + 1e-12).atan2(at.x).rem_euclid(std::f64::consts::TAU) * 1.3);
        Vec3::new(0.8 * angle.cos(), -0.6, 0.8 * angle.sin()) * slant
    };
    let nearest = |x: f64, z: f64| {
        mesh.positions().iter().position(|at| (at - Vec3::new(x, 0.0, z)).norm() < 1e-9).unwrap()
    };
    let tip = nearest(0.0, 0.0);
    let dart = Seam::vertices(vec![tip, nearest(0.1, 0.0)], vec![tip, nearest(0.0, -0.1)], Direction::Same);
    let placed = reshaped(&mesh, wrap).with_uvs(flat).unwrap();
    let paper = Fabric::isotropic(0.1, 1e-4, 1e9, 0.3);
    let at = positions(&settle(
        Cloth::new("cone", placed, paper).rest(Rest::Uv).uv_unit(1.0).seam(dart).pin(pin([tip])),
        Model::GRAVITY,
    ));
    for rim in (0..at.len()).filter(|&vertex| mesh.positions()[vertex].norm() > 0.0999) {
        assert_abs_diff_eq!(at[tip].y - at[rim].y, 0.1 * f64::sqrt(1.0 - 0.75 * 0.75), epsilon = 0.004);
    }
}

#[test]
fn mirrored_and_overlapping_islands_are_a_pattern_and_stretched_ones_are_not() {
    let mesh = Shape::cells([0.2, 0.1], [4, 2]).mesh().unwrap();
    let with = |uv: &dyn Fn(Vec3) -> [f64; 2]| {
        let uvs = mesh.triangles().iter().map(|corners| corners.map(|vertex| uv(mesh.positions()[vertex])));
        Cloth::new("sheet", mesh.clone().with_uvs(uvs.collect()).unwrap(), sailcloth()).rest(Rest::Uv)
    };
    let folded = start(with(&|at| [3.0 * (at.x - 0.1).abs(), 3.0 * at.z]));
    assert_abs_diff_eq!(folded.energies().total(), 0.0, epsilon = 1e-20);
    assert_relative_eq!(folded.cloths().next().unwrap().mass(), 0.22 * 0.02, max_relative = 1e-12);
    for stretch in [0.0, 3.0] {
        let error = Model::new([with(&|at| [at.x, stretch * at.z])], NO_GRAVITY).unwrap_err();
        assert!(error.to_string().contains("cannot be a flat pattern"), "{error}");
    }
}

#[test]
fn a_section_has_the_camber_draft_and_twist_of_its_shape() {
    let mesh = Shape::cells([1.0; 2], [40, 10]).place(Vec3::zeros(), [Vec3::x(), Vec3::y()]).mesh().unwrap();
    let twisted = |at: Vec3| {
        let (depth, (sin, cos)) = (0.4 * at.x * (1.0 - at.x), (0.2 * at.y).sin_cos());
        Vec3::new(at.x * cos - depth * sin, at.y, at.x * sin + depth * cos)
    };
    let state = start(Cloth::new("sail", mesh.clone(), sailcloth()).start(mapped(&mesh, twisted)));
    let section = state.cloths().next().unwrap().section(0.55, Vec3::zeros()).unwrap();
    assert_abs_diff_eq!(
        [section.chord, section.camber, section.draft, section.twist][..],
        [1.0, 0.1, 0.5, 0.11][..],
        epsilon = 1e-3
    );
}

#[test]
fn the_sails_fullness_comes_from_its_cut() {
    let flat = "[[cloth]]\nfabric = \"sailcloth\"\ndrag = { rate = 10 }\npin = [{ side = \"luff\" }, { side = \"foot\" }]\n[[cloth.panel]]\nname = \"all\"\n\
        polygon = [[0, 0], [3.2, 0], [0.25, 4.4], [0, 4.4]]\nsides = { foot = [0, 1], luff = [3, 0] }\nedge = 0.2\naxes = [[1, 0, 0], [0, 1, 0]]";
    let bundled = include_str!("../stored/format-1/sail.toml").replace("1.5 s", "0.6 s");
    let bundled = bundled.replace("[wind]", "[wind]\nadded_mass = false");
    // The sail still ripples, so one section's camber is a matter of chance.
    let camber = |scene: Scene| {
        let mut simulation = scene.simulation();
        let sail = simulation.run().unwrap().cloths().next().unwrap();
        (1..8)
            .map(|eighths| sail.section(f64::from(eighths) / 8.0, Vec3::zeros()).unwrap().camber)
            .sum::<f64>()
            / 7.0
    };
    let [full, flat] = [bundled.clone(), bundled[..bundled.find("[[cloth]]").unwrap()].to_owned() + flat]
        .map(|text| camber(scene_of(&text)));
    assert!(full > 1.5 * flat && full < 0.113, "{full}, {flat}");
}

#[test]
fn a_gather_between_panels_in_one_plane_buckles() {
    let panels = [panel("a", [0.1; 2], 0.03, 0.0), panel("b", [0.1, 0.15], 0.03, 0.11)];
    let cloth = Cloth::sewn("pair", panels, crate::cases::contact::shirting(3e-4)).seam(Seam::sides(
        &["a.right"],
        &["b.left"],
        Direction::Opposite,
    ));
    assert!(energy(&start(cloth), "membrane") < 1e-4);
}
