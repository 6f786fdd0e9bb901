//! The fit sheet, starts from an earlier result, derivatives by the cut, sizes and alterations.

use std::f64::consts::TAU;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{RunOptions, Solution};
use serde_json::Value;

use crate::cases::derivatives::{HALVES, SAIL, SEWN, SPHERE, TONGUE};
use crate::common::*;
use crate::workspace::Workspace;

const RADIUS: f64 = 0.1;
const BAR: &str = "gravity = [0, 0, 0]\nobstacle = [{ cylinder = { ends = [[0, -0.2, 0], [0, 0.4, 0]], radius = 0.1 }, friction = 0.3 }]";
const WOVEN: &str =
    "fabric = { density = 0.2, thickness = 3e-4, stretch = 3000, shear = 100, bending = 1e-4 }";

/// Its sag is `ρ g L⁴ / 8 B`, which is a hundredth of its length.
const STRIP: &str = "probe = [{ name = 'tip', point = [0.1, 0, 0.01], axes = 'y' }]\n[[cloth]]\nname = 'strip'\n\
    mesh = { rectangle = [0.1, 0.02], edge = 0.005 }\npin = [{ box = [[0, 0, 0], [0, 0, 0.02]], clamp = true }]\n\
    fabric = { density = 0.2, thickness = 3e-4, stretch = 2e5, shear = 1e5, bending = 0.024525 }\n";

/// Two panels that are sewn into a tube of this `girth` round the bar.
fn tube(girth: f64) -> String {
    let panel = |name: &str, side: f64| {
        format!(
            "[[cloth.panel]]\nname = '{name}'\norigin = [{}, 0, {}]\naxes = [[{side}, 0, 0], [0, 1, 0]]\nedge = 0.04\n\
             polygon = [[0, 0], [{width}, 0], [{width}, 0.15], [0, 0.15]]\nsides = {{ r = [1, 2], top = [2, 3], l = [3, 0] }}\n",
            -side * girth / 4.0,
            side * 0.12,
            width = girth / 2.0
        )
    };
    format!(
        "{BAR}\n[[cloth]]\nname = 'tube'\n{WOVEN}\n\
         seam = [{{ sides = ['f.r', 'b.l'], direction = 'opposite' }}, {{ sides = ['f.l', 'b.r'], direction = 'opposite' }}]\n{}{}",
        panel("f", 1.0),
        panel("b", -1.0)
    )
}

/// The folder in which a `command` has succeeded on the scene.
fn after(command: &str, scene: &str) -> Workspace {
    let workspace = Workspace::with_scene(scene);
    workspace.selvedge(&format!("{command} scene.toml --out out"), 0);
    workspace
}

fn number(summary: &Value, pointer: &str) -> f64 {
    summary.pointer(pointer).and_then(Value::as_f64).unwrap_or_else(|| panic!("no {pointer} in {summary}"))
}

fn solved(text: &str, options: &RunOptions) -> Solution {
    let solution = scene_of(text).solve(options, |_| ());
    assert!(solution.failure().is_none(), "{:?}", solution.failure());
    solution
}

fn tip(solution: &Solution) -> f64 {
    solution.probe("tip_y").unwrap().pop().unwrap()
}

/// The tight one is stretched by a tenth, to 300 N/m.
#[test]
fn a_tubes_ease_is_its_girth_less_the_bars() {
    for (girth, is_wearable) in [(0.7, true), (0.57, false)] {
        let summary = after("run", &tube(girth)).summary();
        let ease = number(&summary, "/cloths/0/fit/girths/waist/ease");
        assert_abs_diff_eq!(ease, girth - TAU * RADIUS, epsilon = 1e-3);
        assert_eq!(summary["cloths"][0]["fit"]["wearable"], is_wearable);
    }
}

#[test]
fn a_cantilevers_sag_goes_as_the_fourth_power_of_its_length() {
    let found = solved(STRIP, &RunOptions::default()).sensitivities().unwrap();
    let slope = found.derivative("tip_y", "cloth.strip.mesh.rectangle.0").unwrap();
    assert_relative_eq!(slope, -4.0 * 0.001 / 0.1, max_relative = 5e-3);
}

#[test]
fn derivatives_by_a_cut_agree_with_differences() {
    let sphere = ["probe.0={center=\"mass\"}"];
    let loads = ["wind.cells=[5,8]", "probe=[{air=\"lift\"},{air=\"side_force\"}]"];
    // A section is a polygon through the mesh's edges, so its slopes have small steps.
    let sections = [loads[0], "cloth.sail.foot_round=0.05", "probe=[{camber=0.47},{twist=0.72}]"];
    let cases = [
        (TONGUE, &[][..], 0.01),
        (SEWN, &[], 0.01),
        (SPHERE, &sphere, 0.01),
        (SAIL, &loads, 0.01),
        (SAIL, &sections, 0.02),
    ];
    for (case, overrides, tolerance) in cases {
        let found = case.compare_cut(overrides).unwrap();
        assert!(found.worst.0 < tolerance && found.derivatives >= 6, "{}: {:?}", case.name, found.worst);
    }
}

/// Each of its eight corners has two coordinates and an edge, and its centre of mass has three readings.
#[test]
fn a_seam_between_equal_coordinates_has_its_derivatives_too() {
    let found = HALVES.compare_cut(&[]).unwrap();
    assert!(
        found.worst.0 < 0.01 && found.derivatives == 8 * 3 * 3,
        "{:?} of {}",
        found.worst,
        found.derivatives
    );
}

/// A parabola adds two thirds of its chord times its depth.
#[test]
fn a_shape_is_reshaped_by_its_corners_and_edges() {
    let area = |reshape: &str| {
        let scene =
            scene_with(&format!("{STRIP}reshape = {reshape}"), &[]).map_err(|error| error.to_string())?;
        Ok::<_, String>(scene.simulation().state().cloths().next().unwrap().mass() / 0.2)
    };
    assert_relative_eq!(area("{ mesh.round.0 = '6 mm' }").unwrap(), 0.002 + 0.0004, max_relative = 2e-3);
    assert_relative_eq!(area("{ mesh.corner.2.y = '1 cm' }").unwrap(), 0.002 + 0.0005, max_relative = 1e-9);
    assert!(area("{ mesh.round.4 = 0.01 }").unwrap_err().contains("below 4"));
    assert!(area("{ front.round.0 = 0.01 }").unwrap_err().contains("[\"mesh\"]"));
}

#[test]
fn a_solve_takes_over_an_earlier_ones_mesh_unless_it_asks_for_another() {
    let first = solved(STRIP, &RunOptions::default());
    let options = RunOptions::default().start_from(&first);
    let longer = solved(&STRIP.replace("[0.1, 0", "[0.105, 0"), &options);
    assert_eq!((longer.state().unknowns(), longer.warnings()), (first.state().unknowns(), Vec::new()));
    assert_relative_eq!(tip(&longer) / tip(&first), 1.05_f64.powi(4), max_relative = 2e-3);
    let finer = solved(&STRIP.replace("0.005", "0.004"), &options);
    assert!(
        finer.warnings()[0].contains("solved afresh") && finer.state().unknowns() > first.state().unknowns()
    );
}

#[test]
fn a_run_from_another_is_not_sewn_again_and_can_be_resumed() {
    let workspace = after("run", &tube(0.6));
    workspace.write("wider.toml", &tube(0.61));
    for more in ["--from out", "--resume"] {
        workspace.selvedge(&format!("run wider.toml --out wider {more}"), 0);
        let summary = workspace.summary_in("wider");
        assert!(!summary["stages"].to_string().contains("sewing"), "{}", summary["stages"]);
        assert_abs_diff_eq!(number(&summary, "/cloths/0/fit/girths/waist/garment"), 0.61, epsilon = 1e-3);
    }
    assert!(workspace.refusal("run wider.toml --out other --from nowhere").contains("nowhere"));
}

#[test]
fn a_strip_is_cut_to_sag_as_wanted() {
    let scene = STRIP.replace("name = 'tip', point = [0.1, 0, 0.01]", "name = 'sag', center = 'mass'");
    // The altered scene stands in another folder, and must still find the card.
    let (scene, fabric) = scene.split_once("fabric = {").unwrap();
    let workspace =
        Workspace::with_scene(&format!("alter.probes.sag_y = '-0.6 mm'\n{scene}fabric = 'card.toml'"));
    workspace.write("card.toml", &format!("format = 1\n{}", fabric.replace(',', "\n").replace('}', "")));
    workspace.selvedge("alter scene.toml --out out", 0);
    workspace.selvedge("run out/altered.toml --out again", 0);
    let again = workspace.summary_in("again");
    assert_relative_eq!(number(&again, "/probes/sag_y"), -6e-4, max_relative = 0.01);
}

#[test]
fn a_hem_is_levelled_at_a_stated_height() {
    let scene = format!(
        "alter.hem = '10 cm'\n[[cloth]]\n{WOVEN}\npin = [{{ line = [[0, 0.5, 0], [0.4, 0.5, 0]] }}]\n\
         mesh = {{ polygon = [[0, 0.05], [0.4, 0.12], [0.4, 0.5], [0, 0.5]], axes = [[1, 0, 0], [0, 1, 0]], edge = 0.05 }}"
    );
    let workspace = after("alter", &scene);
    assert_abs_diff_eq!(number(&workspace.summary(), "/aims/0/before"), 0.07, epsilon = 1e-3);
    let altered = scene_of(&workspace.read("out/altered.toml"));
    let hem = positions(altered.simulation().state()).into_iter().filter(|at| at.y < 0.11);
    let hem = Vec::from_iter(hem);
    assert!(hem.len() > 5 && hem.iter().all(|at| (at.y - 0.1).abs() < 4e-3), "{hem:?}");
    // The scene is not lost by altering it again where it lies.
    assert!(workspace.refusal("alter out/altered.toml --out out").contains("altered.toml"));
    workspace.selvedge("alter out/altered.toml --out again", 0);
    assert!(workspace.read("again/summary.json").contains("\"rounds\": 0"));
}

/// Its mass gives its girth, whatever the fit sheet says.
#[test]
fn a_tube_is_let_out_to_a_stated_ease() {
    let workspace = after("alter", &format!("alter.ease.waist = '5 cm'\n{}", tube(0.64)));
    let altered = scene_of(&workspace.read("out/altered.toml"));
    let area = altered.simulation().state().cloths().next().unwrap().mass() / 0.2;
    assert!((0.65..TAU * RADIUS + 0.053).contains(&(area / 0.15)), "{area}");
    assert_abs_diff_eq!(
        number(&workspace.summary(), "/cloths/0/fit/girths/waist/ease"),
        0.05,
        epsilon = 3e-3
    );
    assert!(workspace.stdout("check out/altered.dxf", 0).contains("\"b\""));
}

#[test]
fn a_sail_is_cut_to_fly_with_a_stated_camber() {
    let scene = SAIL
        .scene
        .replace("probe = [", "alter.probes.camber = '10 %'\nprobe = [{ name = 'camber', camber = 0.5 }, ");
    let workspace = after("alter --set wind.cells=[5,8] --set cloth.sail.edge=0.4", &scene);
    workspace.selvedge("run out/altered.toml --out again --set output.sections.heights=[0.5]", 0);
    let again = workspace.summary_in("again");
    assert_abs_diff_eq!(number(&again, "/cloths/0/sections/0/camber"), 0.1, epsilon = 1e-3);
}

#[test]
fn what_cannot_be_altered_is_refused() {
    let workspace = Workspace::new();
    let of_file = format!("alter.hem = 'level'\n{}", workspace.read("scene.toml"));
    let numbered = STRIP.replace("box = [[0, 0, 0], [0, 0, 0.02]], clamp = true", "vertices = [0, 1]");
    for (scene, cause) in [
        (STRIP.into(), "does not say what to alter"),
        (of_file, "a mesh cannot be altered"),
        (format!("alter.probes.top = 1\n{STRIP}"), "no probe reads"),
        (format!("alter.probes.tip_y = '1 N'\n{STRIP}"), "is no value of"),
        (format!("alter.plumb = true\n{STRIP}"), "no seam hangs"),
        (format!("alter.hem = 'level'\n{numbered}"), "by their numbers"),
    ] {
        workspace.write("scene.toml", &scene);
        let refusal = workspace.refusal("alter scene.toml --out out");
        assert!(refusal.contains(cause), "{refusal}");
    }
}

/// The bar's girth is 62.8 cm, and a waist wants 2.5 cm more.
#[test]
fn the_best_size_is_the_smallest_with_ease_enough() {
    let text = |words: &str| format!("0\nTEXT\n8\n1\n10\n0\n20\n0\n1\n{words}\n");
    let block = |(size, width): (&str, u32)| {
        let corners =
            [[0, 0], [width, 0], [width, 150], [0, 150]].map(|[x, y]| format!("10\n{x}\n20\n{y}\n"));
        let name = text("Piece Name: half") + &text(&format!("Size: {size}"));
        format!("0\nBLOCK\n2\nhalf_{size}\n{name}0\nLWPOLYLINE\n8\n1\n70\n1\n{}0\nENDBLK\n", corners.concat())
    };
    let blocks = [("S", 285), ("M", 320), ("L", 335), ("<XL>", 360)].map(block).concat();
    let about = text("Units: Metric") + &text("Sample Size: M");
    let workspace = Workspace::new();
    workspace.write(
        "p.dxf",
        &format!(
            "0\nSECTION\n2\nBLOCKS\n{blocks}0\nENDSEC\n0\nSECTION\n2\nENTITIES\n{about}0\nENDSEC\n0\nEOF\n"
        ),
    );
    let scene = format!(
        "{BAR}\n[[cloth]]\npattern = 'p.dxf'\nedge = 0.04\n{WOVEN}\n\
         seam = [{{ sides = ['f.1', 'b.3'], direction = 'opposite' }}, {{ sides = ['f.3', 'b.1'], direction = 'opposite' }}]\n\
         panel = [{{ name = 'f', piece = 'half', origin = [0, 0.1, 0.12] }}, {{ name = 'b', piece = 'half', origin = [0, 0.1, -0.12], axes = [[-1, 0, 0], [0, 1, 0]] }}]"
    );
    workspace.write("scene.toml", &scene);
    workspace.selvedge("study sizes scene.toml --out out", 0);
    let summary = workspace.summary();
    let wearable = summary["sizes"].as_array().unwrap().iter().map(|size| size["fit"]["wearable"] == true);
    assert_eq!((Vec::from_iter(wearable), &summary["best"]), (vec![false, true, true, true], &"L".into()));
    assert!(!workspace.read("out/report.html").contains("<XL>"));
    workspace.selvedge("study sizes scene.toml --out out --set alter.ease.waist=8cm", 0);
    assert_eq!(workspace.summary()["best"], "<XL>");
}
