//! The vortex lattice, and the winds that a boat meets.

use std::f64::consts::TAU;

use approx::assert_relative_eq;
use selvedge::{Cloth, Fabric, Field, Model, Pin, Selection, Settings, Shape, Wind};

use crate::cases::sails::{self, INCIDENCE, loads, plate, rigid, solved, surface, wind};
use crate::common::*;

#[test]
fn wings_have_their_known_loads() {
    assert_relative_eq!(sails::warren().unwrap()[..], sails::WARREN[..], max_relative = 0.01);
    assert_relative_eq!(sails::long_plate(1e3).unwrap()[..], [TAU, 0.25][..], max_relative = 0.01);
    assert_relative_eq!(sails::elliptic_drag().unwrap(), 1.0, max_relative = 0.03);
    assert_relative_eq!(sails::rigid_sail().unwrap()[..], sails::AEROSANDBOX[..], max_relative = 0.03);
}

#[test]
fn a_long_sail_holds_its_arch_at_the_known_tension() {
    assert_relative_eq!(sails::arch_tension().unwrap(), sails::ARCH_TENSION, max_relative = 0.02);
}

#[test]
fn a_long_plate_has_the_pressure_of_thin_aerofoil_theory() {
    let mesh = surface([20, 4], |u, v| Vec3::new(u, 0.0, 1e3 * v)).unwrap();
    let pressures = solved([rigid("plate", mesh, wind(INCIDENCE))])
        .unwrap()
        .cloths()
        .next()
        .unwrap()
        .field(Field::AirPressure)
        .values;
    for column in [5, 10, 15] {
        let x = column as f64 / 20.0;
        // The mesh's normal points down.
        assert_relative_eq!(
            -pressures[2 * 21 + column],
            4.0 * INCIDENCE * ((1.0 - x) / x).sqrt(),
            max_relative = 0.05
        );
    }
}

#[test]
fn a_mirror_acts_as_the_image_would() {
    let whole = loads(plate(4.0, Vec3::zeros()).unwrap(), wind(0.1)).unwrap();
    let mirrored = wind(0.1).mirror([0.0; 3], [0.0, 0.0, 1.0]);
    let half = loads(plate(2.0, Vec3::zeros()).unwrap(), mirrored.clone()).unwrap();
    assert_relative_eq!(2.0 * half.lift, whole.lift, max_relative = 0.005);
    let pair = [("one", 0.3), ("image", -2.3)]
        .map(|(name, z)| rigid(name, plate(2.0, Vec3::z() * z).unwrap(), wind(0.1)));
    let of_pair = solved(pair).unwrap().cloth("one").unwrap().aerodynamics().unwrap();
    let apart = loads(plate(2.0, Vec3::z() * 0.3).unwrap(), mirrored).unwrap();
    assert_relative_eq!(apart.force, of_pair.force, epsilon = 1e-9);
    assert!(apart.lift > 1.01 * loads(plate(2.0, Vec3::zeros()).unwrap(), wind(0.1)).unwrap().lift);
}

/// Far apart, each of two long plates is a point vortex to the other. The one behind is in a downwash of `Γ/(2π d)`, with `Γ = π c U α`.
#[test]
fn sails_act_on_each_other() {
    let places = [("front", Vec3::zeros()), ("back", Vec3::new(10.0, 0.0, 0.0))];
    let state =
        solved(places.map(|(name, at)| rigid(name, plate(4e3, at).unwrap(), wind(INCIDENCE)))).unwrap();
    let [front, back] = ["front", "back"].map(|name| state.cloth(name).unwrap().aerodynamics().unwrap().lift);
    assert_relative_eq!((front - back) / (front + back), 0.5 / 10.0, max_relative = 0.1);
}

#[test]
fn the_apparent_wind_has_the_profile_and_the_boats_speed() {
    let high = plate(1.0, up(39.0)).unwrap();
    let (sin, cos) = (0.2_f64 * 3.0).sin_cos();
    // At four times the profile's height, the wind is twice as fast, and has turned by three twists.
    let apparent = Vec3::new(2.0 * cos + 0.5, 0.0, -2.0 * sin);
    for plain in [wind(0.0), Wind::new(Vec3::x())] {
        let sheared = plain
            .clone()
            .mirror([0.0, -1.0, 0.0], [0.0, 1.0, 0.0])
            .profile(10.0, 0.5, 0.2)
            .boat(0.5, [-1.0, 0.0, 0.0]);
        let air = loads(high.clone(), sheared.density(2.0).coefficients([0.0, 0.01])).unwrap();
        assert_relative_eq!(air.force, apparent * apparent.norm() * 0.01, epsilon = 1e-9);
        assert_relative_eq!(
            [air.drive, air.side_force][..],
            [-air.force.x, -air.force.z][..],
            epsilon = 1e-12
        );
        assert_relative_eq!(air.heeling_moment, 40.0 * air.side_force, max_relative = 1e-9);
    }
}

#[test]
fn a_plate_that_sinks_has_the_lift_of_that_incidence() {
    let everything = Selection::Box(Vec3::repeat(-9.0), Vec3::repeat(9.0));
    let cloth =
        Cloth::new("plate", plate(4.0, Vec3::zeros()).unwrap(), Fabric::isotropic(0.1, 1e-4, 1e9, 0.3));
    let cloth = cloth.wind(wind(0.0)).pin(Pin::new(everything).displacement(up(-0.1 * INCIDENCE)));
    let state = solve_traced(cloth, NO_GRAVITY, euler(0.05, 0.1)).0;
    let steady = loads(plate(4.0, Vec3::zeros()).unwrap(), wind(INCIDENCE)).unwrap();
    assert_relative_eq!(state.aerodynamics().unwrap().force.y, steady.force.y, max_relative = 1e-3);
}

#[test]
fn the_supports_balance_the_force_and_the_moment_of_the_air() {
    let mesh = Shape::rectangle([1.0, 2.0], 0.15).mesh().unwrap();
    let cloth = Cloth::new("sail", mesh, Fabric::woven(0.1, 1e-4, [300.0; 2], 100.0, [1e-4; 2]))
        .wind(wind(0.2).coefficients([0.0, 0.01]));
    let (state, trace) = solve_traced(
        cloth.pin(Pin::new(at_x(0.0))).pin(Pin::new(at_x(1.0))),
        NO_GRAVITY,
        Settings::equilibrium(),
    );
    let (air, sail) = (state.aerodynamics().unwrap(), state.cloths().next().unwrap());
    let moment: Vec3 =
        sail.positions().iter().zip(sail.reactions()).map(|(at, force)| at.cross(&force)).sum();
    assert_relative_eq!(air.force, -state.reaction(), epsilon = 1e-4 * air.force.norm());
    assert_relative_eq!(air.moment, -moment, epsilon = 1e-4 * air.moment.norm());
    assert!(trace.len() < 60, "{}", trace.len());
}

fn warnings(cloth: Cloth) -> String {
    let mut simulation = simulation_of([cloth], NO_GRAVITY, Settings::equilibrium());
    simulation.run().unwrap();
    simulation.warnings().concat()
}

#[test]
fn stall_and_a_luff_that_is_aback_are_warned_of() {
    let arch = surface([20, 2], |u, v| Vec3::new(u, 0.4 * u * (1.0 - u), 50.0 * v)).unwrap();
    let at = |angle: f64| warnings(rigid("sail", arch.clone(), wind(angle)));
    assert_eq!(at(0.06), "");
    assert!(at(0.3).contains("has stalled"));
    assert!(at(-0.08).contains("taken aback"));
}

#[test]
fn a_stated_trailing_edge_alone_sheds_the_wake() {
    let skewed = || {
        Wind::new(Vec3::new(1.0, 0.05, 0.5)).coefficients([0.0; 2]).model(selvedge::WindModel::VortexLattice)
    };
    let cloth = || rigid("plate", plate(1.0, Vec3::zeros()).unwrap(), skewed());
    let lift = |cloth: Cloth| solved([cloth]).unwrap().aerodynamics().unwrap().lift;
    let (found, stated) = (lift(cloth()), lift(cloth().trailing_edge(at_x(1.0))));
    assert!(stated < 0.97 * found && stated > 0.5 * found, "{stated}, {found}");
    assert_relative_eq!(lift(cloth().trailing_edge(at_x(1.0)).refine(1)), stated, max_relative = 1e-5);
}

#[test]
fn what_is_no_lifting_surface_is_refused() {
    let flat = |wind: Wind| rigid("a", plate(2.0, Vec3::zeros()).unwrap(), wind);
    let tube = surface([12, 2], |u, v| Vec3::new((6.0 * u).cos(), (6.0 * u).sin(), v)).unwrap();
    let other = rigid("b", plate(2.0, up(1.0)).unwrap(), wind(0.2));
    for (cloths, words) in [
        (vec![flat(wind(TAU / 4.0))], "no wind blows along it"),
        (vec![rigid("a", tube, wind(0.1))], "folded over"),
        (vec![flat(wind(0.1)).trailing_edge(at_x(0.0))], "faces the wind"),
        (vec![flat(Wind::new(Vec3::x())).trailing_edge(at_x(1.0))], "only a vortex lattice"),
        (vec![flat(wind(0.1).mirror([0.0, 0.0, 1.0], [0.0, 0.0, 1.0]))], "passes through the wind's mirror"),
        (vec![flat(wind(0.1).mirror([0.0, -1.0, 0.0], [0.0, 1.0, 0.0]))], "blows through its mirror"),
        (vec![flat(wind(0.1).cells([100, 100]))], "cannot have"),
        (vec![flat(wind(0.1)).tear(0.1)], "tears"),
        (vec![flat(wind(0.1)), other], "differs"),
    ] {
        let error = Model::new(cloths, NO_GRAVITY).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
