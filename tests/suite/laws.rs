//! The energies against closed forms.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{Bending, Cloth, Fabric, Membrane, Mesh, Model, Pin, Rest, Selection, Shape, Spring};

use crate::common::*;

/// 0.5 m along the warp, 0.2 m along the weft.
fn patch() -> Mesh {
    Shape::rectangle([0.5, 0.2], 0.04).mesh().unwrap()
}

fn at_z(z: f64) -> Selection {
    Selection::Box(Vec3::new(-1.0, -1.0, z), Vec3::new(1.0, 1.0, z))
}

/// The patch stretched 1 % along x between rollers, and free to narrow.
fn pulled(fabric: Fabric) -> Cloth {
    let roller = |vertices| Pin::new(vertices).axes([true, true, false]);
    Cloth::new("patch", patch(), fabric)
        .pin(roller(at_x(0.0)))
        .pin(roller(at_x(0.5)).displacement(Vec3::x() * 0.005))
        .pin(pin([0]))
}

/// The supports' force per width on the side of the patch where `axis` is largest.
fn side_force(state: &selvedge::State, axis: usize) -> f64 {
    let (cloth, size) = (state.cloth("patch").unwrap(), [0.5, 0.0, 0.2]);
    let on_side =
        cloth.mesh().positions().iter().zip(cloth.reactions()).filter(|(at, _)| at[axis] == size[axis]);
    on_side.map(|(_, force)| force[axis]).sum::<f64>() / size[2 - axis]
}

#[test]
fn the_patch_weighs_what_it_should_on_the_earth_and_the_moon() {
    for (gravity, weight) in [(9.81, 0.21582), (1.62, 0.03564)] {
        let state = settle(
            Cloth::new("patch", patch(), sailcloth()).pin(Pin::new(at_x(0.0))).pin(Pin::new(at_x(0.5))),
            -gravity * Vec3::y(),
        );
        assert_relative_eq!(state.reaction(), weight * Vec3::y(), epsilon = 1e-5 * weight);
    }
}

#[test]
fn one_percent_along_the_warp_with_the_weft_held() {
    let held = |z| Pin::new(at_z(z)).axes([false, false, true]);
    let state = settle(pulled(sailcloth()).pin(held(0.0)).pin(held(0.2)), NO_GRAVITY);
    // To first order 0.10 J, 200 N/m and 20 N/m; the Green strain is 1.005 % and the yarn 1.01 long.
    assert_relative_eq!(energy(&state, "membrane"), 0.10 * 1.005 * 1.005, max_relative = 1e-9);
    assert_relative_eq!(side_force(&state, 0), 200.0 * 1.005 * 1.01, max_relative = 1e-5);
    assert_relative_eq!(side_force(&state, 2), 20.0 * 1.005, max_relative = 1e-5);
}

#[test]
fn with_the_weft_free_it_narrows_a_tenth_of_a_percent() {
    let narrowing = (1.0 - 2.0 * 0.1 * 0.01005_f64).sqrt();
    assert_abs_diff_eq!(narrowing, 0.999, epsilon = 1e-5);
    let uniform = mapped(&patch(), |at| Vec3::new(1.01 * at.x, 0.0, narrowing * at.z));
    assert!(farthest_apart(&positions(&settle(pulled(sailcloth()), NO_GRAVITY)), &uniform) < 1e-7);
}

#[test]
fn a_shear_of_a_tenth_stores_a_quarter_joule() {
    let sheared = mapped(&patch(), |at| Vec3::new(at.x + 0.1 * at.z, 0.0, 0.99_f64.sqrt() * at.z));
    assert_relative_eq!(
        energy(&start(Cloth::new("patch", patch(), sailcloth()).start(sheared)), "membrane"),
        0.25,
        max_relative = 1e-10
    );
}

#[test]
fn warp_and_weft_are_not_swapped() {
    let fabric = Fabric::woven(0.2, 3e-4, [9e3, 1e3], 50.0, [1e-4; 2]);
    for (warp, stiffness) in [(Vec3::x(), 9e3), (Vec3::z(), 1e3), (Vec3::new(1.0, 5.0, 0.0), 9e3)] {
        let state = settle(pulled(fabric.clone()).warp(warp), NO_GRAVITY);
        assert_relative_eq!(side_force(&state, 0), stiffness * 0.01005 * 1.01, max_relative = 1e-5);
        let ratios = state.cloth("patch").unwrap().largest_length_ratio();
        assert_relative_eq!(ratios[usize::from(warp == Vec3::z())], 1.01, max_relative = 1e-6);
    }
}

fn hinge_energy(fabric: Fabric, direction: Vec3) -> f64 {
    let mesh = Shape::cells([0.5, 0.2], [200, 80]).mesh().unwrap();
    let bent = mapped(&mesh, |at| rolled(at, direction.normalize(), 0.5));
    energy(
        &start(
            Cloth::new("patch", mesh, fabric)
                .membrane(Membrane::ConstantStrain)
                .bending(Bending::Hinge)
                .start(bent),
        ),
        "bending",
    )
}

#[test]
fn hinges_store_the_plates_energy_along_the_grid_and_three_times_that_across_its_diagonals() {
    // The boundary has no hinges, which leaves out one row of 200 or of 80.
    assert_relative_eq!(hinge_energy(sailcloth(), Vec3::x()), 4e-5 * 199.0 / 200.0, max_relative = 1e-4);
    assert_relative_eq!(hinge_energy(sailcloth(), Vec3::z()), 4e-5 * 79.0 / 80.0, max_relative = 1e-4);
    assert_relative_eq!(hinge_energy(sailcloth(), Vec3::new(1.0, 0.0, 1.0)), 3.0 * 4e-5, max_relative = 0.01);
    let stiff_warp = Fabric::woven(0.22, 3e-4, [2e4; 2], 500.0, [8e-4, 2e-4]);
    assert_relative_eq!(hinge_energy(stiff_warp, Vec3::x()), 16e-5 * 199.0 / 200.0, max_relative = 1e-4);
}

#[test]
fn a_curved_mesh_is_at_rest_unless_it_is_unbent() {
    let flat = Shape::cells([0.5, 0.2], [50, 4]).mesh().unwrap();
    let arch = reshaped(&flat, |at| rolled(at, Vec3::x(), 0.5));
    let cloth = Cloth::new("arch", arch, sailcloth()).bending(Bending::Hinge);
    assert_abs_diff_eq!(start(cloth.clone()).energies().total(), 0.0, epsilon = 1e-20);
    assert_relative_eq!(
        energy(&start(cloth.rest(Rest::Unbent)), "bending"),
        4e-5 * 49.0 / 50.0,
        max_relative = 1e-3
    );
}

#[test]
fn a_hanging_column_lengthens_by_the_closed_form() {
    let (count, mass, stiffness, spacing) = (12, 0.02, 200.0, 0.1);
    let nodes =
        Mesh::new((0..count).map(|node| Vec3::y() * -spacing * node as f64).collect(), Vec::new()).unwrap();
    let column = Cloth::new("column", nodes, sailcloth())
        .mass(Selection::Vertices((0..count).collect()), mass)
        .pin(pin([0]));
    let column =
        (1..count).fold(column, |column, node| column.spring(Spring::new([node - 1, node], stiffness)));
    let lengthening = -positions(&settle(column, Model::GRAVITY))[count - 1].y - spacing * (count - 1) as f64;
    assert_relative_eq!(
        lengthening,
        mass * 9.81 * (count * (count - 1)) as f64 / (2.0 * stiffness),
        max_relative = 1e-6
    );
}

#[test]
fn the_public_hessian_is_in_the_meshs_order() {
    let nodes = Mesh::new(vec![Vec3::zeros(), Vec3::z(), Vec3::x()], Vec::new()).unwrap();
    let hessian = start(
        Cloth::new("vee", nodes, sailcloth())
            .spring(Spring::new([0, 1], 3.0))
            .spring(Spring::new([0, 2], 5.0)),
    )
    .hessian();
    let mut entries: Vec<_> = hessian
        .triplet_iter()
        .filter(|entry| *entry.2 != 0.0)
        .map(|(row, column, &value)| (row, column, value))
        .collect();
    entries.sort_by_key(|entry| (entry.0, entry.1));
    assert_eq!(
        entries,
        [
            (0, 0, 5.0),
            (0, 6, -5.0),
            (2, 2, 3.0),
            (2, 5, -3.0),
            (5, 2, -3.0),
            (5, 5, 3.0),
            (6, 0, -5.0),
            (6, 6, 5.0)
        ]
    );
}
