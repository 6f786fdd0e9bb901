//! The load at which a sheet tears.

use approx::assert_relative_eq;

use crate::common::*;

/// The greatest force on a sheet of 20 kN/m, 0.2 m long and 0.1 m wide, that is slowly pulled until it first tears. It tears at 3 %.
fn tearing_load(notch: &str, edge: impl Into<Option<f64>>, more: &str) -> f64 {
    let edge = edge.into().map(|edge| format!(", edge = {edge}")).unwrap_or_default();
    let text = format!(
        "gravity = [0, 0, 0]\nsolve = {{ dt = 0.005, duration = 1, integrator = 'backward-euler' }}\n[[cloth]]\ntear = 0.03\nself_contact = false\n{more}\n\
         mesh = {{ polygon = [[0, 0], [0.2, 0], [0.2, 0.1], {notch}[0, 0.1]]{edge} }}\n\
         fabric = {{ density = 0.2, thickness = 2e-4, isotropic = {{ young = 1e8, poisson = 0 }} }}\n\
         pin = [{{ line = [[0, 0, 0], [0, 0, 0.1]] }}, {{ box = [[-1, -1, -1], [1, 1, 1]], axes = 'y' }}]\n\
         handle = [{{ name = 'hand', line = [[0.2, 0, 0], [0.2, 0, 0.1]], keyframes = [{{ time = 1, move = [0.007, 0, 0] }}] }}]"
    );
    let (mut simulation, mut load) = (scene_of(&text).simulation(), 0.0);
    while entry(simulation.state(), "tear_loss") == 0.0 {
        load = simulation.state().supports().find(|support| support.name() == "hand").unwrap().force().x;
        assert!(simulation.step(|_| ()).unwrap());
    }
    load
}

const NOTCH: &str = "[0.102, 0.1], [0.1, 0.07], [0.098, 0.1], ";

#[test]
fn a_notched_sheet_tears_at_one_load_on_any_mesh() {
    let loads = [0.01, 0.005, 0.003].map(|edge| tearing_load(NOTCH, edge, ""));
    let [least, most] = [f64::min, f64::max].map(|pick| loads.into_iter().reduce(pick).unwrap());
    assert!(most < 1.1 * least, "{loads:?}");
}

/// The strain at a crack's tip goes as the distance to the power −½, so the load goes as the root of a small gauge.
#[test]
fn a_longer_gauge_is_a_tougher_sheet() {
    let [short, long] = [0.007, 0.014].map(|gauge| tearing_load(NOTCH, 0.005, &format!("gauge = {gauge}")));
    assert_relative_eq!(long / short, 2_f64.sqrt(), max_relative = 0.1);
}

#[test]
fn the_engines_mesh_follows_a_short_gauge() {
    let [chosen, stated] = [None, Some(0.0025)].map(|edge| tearing_load(NOTCH, edge, "gauge = 0.004"));
    assert_relative_eq!(chosen, stated, max_relative = 0.1);
}

/// The law is linear in Green's strain, so the force is `Y w λ (λ² − 1)/2`.
#[test]
fn a_sheet_with_no_notch_tears_at_its_strain() {
    for edge in [0.03, 0.01] {
        assert_relative_eq!(
            tearing_load("", edge, ""),
            2e3 * 1.03 * (1.03 * 1.03 - 1.0) / 2.0,
            max_relative = 0.02
        );
    }
}

/// The sheet is pulled apart along the elastic's line. Its halves are held, so the elastic keeps its strain of a quarter.
#[test]
fn an_elastic_keeps_its_energy_where_the_cloth_tears_along_it() {
    let text = "gravity = [0, 0, 0]\nsolve = { dt = 0.02, duration = 1, integrator = 'backward-euler' }\n\
        [[cloth]]\ntear = 0.03\nself_contact = false\nmesh = { rectangle = [0.2, 0.1], cells = [2, 1] }\n\
        fabric = { density = 0.2, thickness = 2e-4, isotropic = { young = 1e8, poisson = 0 } }\n\
        elastic = [{ line = [[0.1, 0, 0], [0.1, 0, 0.1]], stiffness = 0.01, length = 0.08 }]\n\
        pin = [{ vertices = [0, 3] }, { vertices = [2, 5], move = [0.01, 0, 0] }]";
    let mut simulation = scene_with(text, &[]).unwrap().simulation();
    let state = simulation.run().unwrap();
    assert!(entry(state, "tear_loss") > 0.0);
    let stored = state.energies().term("elastic").unwrap();
    assert_relative_eq!(stored, 0.01 / 0.08 * 0.02 * 0.02 / 2.0, max_relative = 0.01);
}
