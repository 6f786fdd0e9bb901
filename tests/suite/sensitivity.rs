//! Derivatives of equilibria.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{Cloth, Description, Pin, Probe, RunOptions, Sensitivities, Settings, Shape, Spring};

use crate::cases::derivatives::{CANTILEVER, Case, DRAPE, SAIL, SPHERE};
use crate::common::*;
use crate::workspace::Workspace;

fn agrees(case: &Case, overrides: &[&str], tolerance: f64) {
    let found = case.compare(0, overrides).unwrap();
    assert!(found.worst.0 < tolerance && found.derivatives >= 6, "{}: {:?}", case.name, found.worst);
}

fn sensitivities(text: &str) -> Sensitivities {
    scene_of(text).solve(&RunOptions::default(), |_| ()).sensitivities().unwrap()
}

/// A sheet that hangs from its top edge.
fn hanging(fabric: &str, more: &str) -> String {
    format!(
        "probe = [{{ reaction = \"total\", axes = \"y\" }}, {{ name = \"hem\", vertex = 0, axes = \"y\" }}]\n[[cloth]]\nname = \"c\"\n\
         mesh = {{ rectangle = [0.2, 0.5], cells = [2, 5], axes = [[1, 0, 0], [0, 1, 0]] }}\nfabric = {fabric}\n\
         pin = [{{ line = [[0, 0.5, 0], [0.2, 0.5, 0]] }}]\n{more}"
    )
}

#[test]
fn a_cantilever_agrees_with_differences_on_flat_and_cubic_triangles() {
    agrees(&CANTILEVER, &[], 1e-3);
    agrees(&CANTILEVER, &["solve.shape_error=1", "cloth.fabric.shear=50", "cloth.fabric.coupling=300"], 1e-3);
}

#[test]
fn friction_in_bending_goes_on_yielding() {
    agrees(
        &CANTILEVER,
        &["cloth.fabric.bending_friction=[1e-3,7e-4]", "probe.1={center=\"mass\",axes=\"y\"}"],
        1e-3,
    );
}

#[test]
fn a_drape_agrees_in_its_own_folds() {
    agrees(&DRAPE, &[], 1e-3);
}

#[test]
fn derivatives_include_contact() {
    agrees(&SPHERE, &[], 1e-3);
}

#[test]
fn derivatives_include_the_vortex_lattice() {
    agrees(&SAIL, &["wind.cells=[5,8]"], 1e-3);
}

#[test]
fn derivatives_include_drag_and_pressure() {
    let probes = "probe=[{air=\"force\",axes=\"xy\"},{name=\"tip\",vertex=1},{energy=\"total\"},{reaction=\"total\",axes=\"x\"}]";
    agrees(&CANTILEVER, &["wind={velocity=[0.8,-0.3,0.2],density=1.3}", "cloth.pressure=0.3", probes], 1e-3);
}

#[test]
fn a_shadow_follows_its_outline() {
    agrees(&CANTILEVER, &["probe=[{shadow=[0.3,1,0.2]}]"], 0.05);
}

#[test]
fn a_turn_and_a_handle_are_moves_too() {
    let root = "cloth.pin.root={name=\"root\",box=[[0,0,0],[0.011,0,0.02]],turn=[0.1,0,0.2]}";
    let handle = "cloth.handle=[{nearest=[0.1,0,0.02],keyframes=[{time=1,move=[-0.03,-0.05,0]}]}]";
    agrees(&CANTILEVER, &[root, handle], 1e-3);
}

#[test]
fn the_rows_are_the_independent_numbers_of_the_card() {
    let keys = |fabric: &str| {
        let found = sensitivities(&hanging(fabric, ""));
        let rows = found.rows().iter().filter(|row| row.probe == "hem_y");
        Vec::from_iter(rows.filter_map(|row| row.key.strip_prefix("cloth.c.fabric."))).join(" ")
    };
    assert_eq!(
        keys("{ density = 0.2, thickness = 1e-3, isotropic = { young = 1e6, poisson = 0.3 } }"),
        "density thickness isotropic.young isotropic.poisson"
    );
    assert_eq!(
        keys(
            "{ density = 0.2, thickness = 1e-3, stretch = 500, shear = 50, kes = { B = [0.05, 0.04], MIU = 0.2 } }"
        ),
        "density thickness stretch.warp stretch.weft shear kes.B.warp kes.B.weft"
    );
}

#[test]
fn uncertainties_add_as_squares_and_are_ranked() {
    let card = "{ density = 0.2, thickness = 1e-3, stretch = 500, shear = 50, bending = 1e-5, uncertainty = { density = \"6 g/m2\", stretch = \"4 %\" } }";
    let solution = scene_of(&hanging(card, "")).solve(&RunOptions::default(), |_| ());
    let found = solution.sensitivities().unwrap();
    let [weight, hem] = found.uncertainties() else { panic!() };
    // The hem's drop is nearly in proportion to the density over the stiffness.
    let drop = -solution.probe("hem_y").unwrap()[1];
    assert_relative_eq!(weight.deviation, 0.006 * 9.81 * 0.1, max_relative = 1e-5);
    assert_relative_eq!(hem.deviation, 0.05 * drop, max_relative = 0.03);
    assert_eq!(
        Vec::from_iter(hem.causes.iter().map(|cause| cause.0.as_str())),
        ["cloth.c.fabric.stretch", "cloth.c.fabric.density"]
    );
    for (table, words) in [
        ("density = 0.02", "a share or an amount"),
        ("twist = \"5 %\"", "no such value"),
        ("shear = \"2 mm\"", "shear"),
    ] {
        let error = scene_with(
            &hanging(&format!("{{ card = \"sailcloth\", uncertainty = {{ {table} }} }}"), ""),
            &[],
        )
        .unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_strut_near_its_buckling_load_is_warned_of() {
    // Euler's load for a clamped strip is π² B/4L² for each width.
    let margin = |share: f64| {
        let load = share * std::f64::consts::PI.powi(2) * 1e-4 / 0.04;
        let found = sensitivities(&format!(
            "gravity = [0, 0, 0]\n[[cloth]]\nmesh = {{ rectangle = [0.1, 0.01], cells = [20, 2] }}\n\
             fabric = {{ density = 0.1, thickness = 3e-4, stretch = 2000, shear = 1000, bending = 1e-4 }}\n\
             pin = [{{ box = [[0, 0, 0], [0, 0, 1]], clamp = true }}]\nline_load = [{{ box = [[0.1, 0, 0], [0.1, 0, 1]], force = [-{load}, 0, 0] }}]"
        ));
        (found.buckling_margin(), found.warnings().iter().any(|warning| warning.contains("buckles")))
    };
    let [near, far] = [0.97, 0.5].map(margin);
    assert_abs_diff_eq!(near.0, 0.031, epsilon = 0.005);
    assert_abs_diff_eq!(far.0, 1.0, epsilon = 0.1);
    assert!(near.1 && !far.1);
}

#[test]
fn cloth_that_sticks_to_a_slope_says_what_is_left_out() {
    let found = sensitivities(
        "gravity = [2, -9, 0]\nobstacle = [{ name = \"floor\", plane = { point = [0, -0.001, 0], normal = [0, 1, 0] }, friction = 0.5 }]\n\
         probe = [{ reaction = \"floor\" }, { stress = \"peak\" }]\n[[cloth]]\nmesh = { rectangle = [0.2, 0.1], cells = [4, 2] }\nfabric = \"sailcloth\"",
    );
    let by_density = ["x", "y"]
        .map(|axis| found.derivative(&format!("reaction_{axis}"), "cloth.0.fabric.density").unwrap());
    assert_relative_eq!(by_density[..], [-2.0 * 0.02, 9.0 * 0.02][..], max_relative = 1e-4);
    assert!(
        ["stick where it is", "\"stress\" is a peak"]
            .iter()
            .all(|words| found.warnings().concat().contains(words))
    );
}

#[test]
fn a_described_scene_has_derivatives_of_its_probes_and_its_shape() {
    let mesh = Shape::cells([0.1; 2], [1; 2]).mesh().unwrap();
    let all = || vertices([0, 1, 2, 3]);
    let cloth = Cloth::new("tray", mesh, sailcloth())
        .pin(Pin::new(all()).axes([true, false, true]))
        .spring(Spring::anchored(all(), Vec3::new(0.05, 1e3, 0.05), 2.0));
    let scene =
        Description::new("tray", Settings::equilibrium()).cloth(cloth).probe(Probe::center_of_mass("center"));
    let solution = scene.build().unwrap().solve(&RunOptions::default(), |_| ());
    let (key, sag) = ("cloth.tray.spring.0.stiffness", 0.22 * 0.01 * 9.81 / 8.0);
    assert_relative_eq!(
        solution.sensitivities().unwrap().derivative("center_y", key).unwrap(),
        sag / 2.0,
        max_relative = 0.02
    );
    let of_shape = solution.shape_sensitivities("tray", &[[0.0, 1.0, 0.0]; 4]).unwrap();
    assert_relative_eq!(of_shape.derivative("shape", key).unwrap(), 2.0 * sag, max_relative = 1e-4);
    assert!(solution.shape_sensitivities("tray", &[[0.0; 3]; 3]).unwrap_err().to_string().contains("3 rows"));
}

#[test]
fn a_study_that_is_stopped_at_its_derivatives_says_so_and_leaves_no_earlier_map() {
    let workspace = Workspace::with_scene(&hanging("'wool-plain'", ""));
    selvedge::Folder::claim(workspace.path("out")).unwrap();
    workspace.write("out/cut_2.svg", "of an earlier study");
    let flag = Arc::new(AtomicBool::new(false));
    let options = RunOptions::default().stop_on(flag.clone());
    let stop = |stage: &str| flag.store(stage == "derivatives", Ordering::Relaxed);
    workspace.scene("scene.toml").study_sensitivity(workspace.path("out"), &options, stop).unwrap();
    assert_eq!(workspace.summary()["status"], "stopped");
    assert!(!workspace.path("out/cut_2.svg").exists());
}

#[test]
fn the_command_gives_keys_that_it_can_set() {
    let workspace = Workspace::new();
    let hooks = "hooks = [{ line = [[0, 0.5, 0], [0.2, 0.5, 0]], count = 2, fullness = 1.3 }]";
    let text = hanging("\"wool-plain\"", "imperfection = { amplitude = 0.02 }");
    workspace.write("scene.toml", &text.replace("pin = [{ line = [[0, 0.5, 0], [0.2, 0.5, 0]] }]", hooks));
    workspace.selvedge("study sensitivity scene.toml --out out", 0);
    let summary = workspace.summary();
    let rows = summary["sensitivities"].as_array().unwrap();
    let row =
        rows.iter().find(|row| row["probe"] == "hem_y" && row["key"] == "cloth.c.hooks.0.fullness").unwrap();
    assert!(
        rows.iter().any(
            |row| row["key"].as_str().unwrap().starts_with("cloth.c.fabric.kes.") && row["unit"] == "N m"
        )
    );
    assert!(workspace.read("out/sensitivity.csv").starts_with("probe,key,value,unit,derivative\n"));
    workspace.selvedge("study sensitivity scene.toml --out out --resume", 0);
    let resumed = &workspace.summary()["sensitivities"][rows.iter().position(|own| own == row).unwrap()];
    assert_relative_eq!(
        resumed["derivative"].as_f64().unwrap(),
        row["derivative"].as_f64().unwrap(),
        max_relative = 1e-5
    );
    let [ahead, behind] = [1.301, 1.299].map(|fullness| {
        workspace.selvedge(&format!("run scene.toml --out out --set cloth.c.hooks.0.fullness={fullness}"), 0);
        workspace.summary()["probes"]["hem_y"].as_f64().unwrap()
    });
    assert_relative_eq!(row["derivative"].as_f64().unwrap(), (ahead - behind) / 0.002, max_relative = 0.01);
    let motion = "study sensitivity scene.toml --out out --set solve={mode=\"dynamic\",dt=1,duration=1}";
    assert!(workspace.refusal(motion).contains("no equilibrium"));
}
