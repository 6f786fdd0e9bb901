//! Material laws that a program supplies.

use approx::assert_relative_eq;
use selvedge::{Bending, Cloth, Fabric, Field, Law, Membrane, Model, Pin, Response, Settings, Shape};

use crate::common::*;
use crate::law_example::ShearFriction;

#[derive(Debug)]
struct Orthotropic([f64; 2], f64, f64);

impl Law for Orthotropic {
    fn respond(&self, strain: [f64; 3], _: &[f64]) -> Response {
        let Self([warp, weft], coupling, shear) = *self;
        let tangent = [[warp, coupling, 0.0], [coupling, weft, 0.0], [0.0, 0.0, shear]];
        let stress = tangent.map(|row| Vec3::from(row).dot(&Vec3::from(strain)));
        Response::new(Vec3::from(stress).dot(&Vec3::from(strain)) / 2.0, stress, tangent)
    }
}

#[test]
fn the_linear_law_from_outside_gives_what_the_built_in_one_does() {
    let (stretch, bending) =
        (Orthotropic([900.0, 400.0], 100.0, 30.0), Orthotropic([4e-3, 1e-3], 5e-4, 8e-4));
    let built_in = Fabric::woven(0.2, 3e-4, stretch.0, stretch.2, bending.0)
        .coupling(stretch.1)
        .bending_coupling(bending.1)
        .twist(bending.2);
    // Its own constants are wrong, so that only the laws can give the answer.
    let outside =
        Fabric::woven(0.2, 3e-4, [500.0; 2], 90.0, [2e-3; 2]).membrane_law(stretch).bending_law(bending);
    let [(expected, _), (found, trace)] = [built_in, outside].map(|fabric| {
        let cloth = Cloth::new("sheet", Shape::rectangle([0.12, 0.08], 0.02).mesh().unwrap(), fabric)
            .warp(Vec3::new(2.0, 0.0, 1.0))
            .membrane(Membrane::ConstantStrain)
            .pin(Pin::new(at_x(0.0)).clamp(true));
        solve_traced(cloth, Model::GRAVITY, Settings::equilibrium().tolerance(1e-9))
    });
    assert!(sag(&expected) > 0.01 && farthest_apart(&positions(&expected), &positions(&found)) < 1e-8);
    assert!(trace.len() < 30, "a wrong tangent would take many more than {}", trace.len());
    let [expected, found] = [expected, found].map(|state| state.cloths().next().unwrap().stresses());
    assert!(farthest_apart(&expected, &found) < 1e-5);
}

#[test]
fn a_slider_in_shear_keeps_its_slip_and_loses_its_friction_times_that() {
    let (law, shear, side) = (ShearFriction { stretch: 2e3, shear: [40.0, 400.0], friction: 2.0 }, 0.03, 0.1);
    let mesh = Shape::cells([side; 2], [2, 2]).mesh().unwrap();
    let frame =
        (0..9).map(|vertex| pin([vertex]).displacement(Vec3::x() * shear * mesh.positions()[vertex].z));
    let fabric = Fabric::woven(0.2, 3e-4, [2e3; 2], 40.0, [0.0; 2]).membrane_law(law);
    let cloth = frame.fold(Cloth::new("sheet", mesh.clone(), fabric), Cloth::pin);
    assert!(Model::new([cloth.clone()], NO_GRAVITY).unwrap().warnings().concat().contains("constant-strain"));
    let state = solve_traced(cloth, NO_GRAVITY, Settings::load_steps(4)).0;
    let (sheet, slip) = (state.cloth("sheet").unwrap(), shear - 2.0 / 400.0);
    let history = sheet.field(Field::MembraneHistory);
    assert_eq!((history.width, history.values.len()), (1, 8));
    history.values.iter().for_each(|slipped| assert_relative_eq!(slipped.abs(), slip, max_relative = 1e-9));
    assert_relative_eq!(sheet.stresses()[4].z.abs(), 40.0 * shear + 2.0, max_relative = 1e-9);
    assert_relative_eq!(entry(&state, "law_loss"), 2.0 * slip * side * side, max_relative = 1e-9);
}

#[test]
fn a_bending_law_needs_a_plate_that_bends_and_no_law_is_read_back() {
    let with = |rigidity| {
        Fabric::woven(0.2, 3e-4, [500.0; 2], 90.0, [rigidity; 2]).bending_law(Orthotropic([1.0; 2], 0.0, 1.0))
    };
    let refusal = |fabric, bending| {
        let cloth =
            Cloth::new("sheet", Shape::cells([0.1; 2], [1, 1]).mesh().unwrap(), fabric).bending(bending);
        Model::new([cloth], NO_GRAVITY).unwrap_err().to_string()
    };
    assert!(refusal(with(1.0), Bending::Hinge).contains("use the plate"));
    assert!(refusal(with(0.0), Bending::Plate).contains("has no rigidity"));
    let read = serde_json::from_value::<Fabric>(serde_json::to_value(with(1.0)).unwrap());
    assert!(read.unwrap_err().to_string().contains("is code"));
}
