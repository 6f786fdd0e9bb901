//! Pattern files, and outlines with curves.

use std::f64::consts::PI;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{InputError, Inspection, Scene};

use crate::cases::fuzz::{PATTERN, graded_dxf};
use crate::common::*;
use crate::workspace::Workspace;

/// A weightless scene of the pattern `file`, whose cloth weighs a kilogram a square metre and has these `keys` too.
fn scene(file: (&str, &str), keys: &str) -> Result<Scene, InputError> {
    let fabric = "{ density = 1, thickness = 1e-4, stretch = 1e3, shear = 50, bending = 1e-5 }";
    scene_with(
        &format!(
            "gravity = [0, 0, 0]\n[[cloth]]\npattern = {:?}\nfabric = {fabric}\nedge = 0.01\n{keys}",
            file.0
        ),
        &[file],
    )
}

fn area(scene: &Scene) -> f64 {
    scene.simulation().state().cloths().next().unwrap().mass()
}

fn corners(scene: &Scene) -> [Vec3; 2] {
    bounds(&positions(scene.simulation().state()))
}

/// What `check` finds in a file, or why it is refused.
fn facts(name: &str, text: &str) -> String {
    let workspace = Workspace::new();
    workspace.write(name, text);
    Inspection::of_file(workspace.path(name), &[])
        .map_or_else(|error| error.to_string(), |found| found.to_string())
}

fn unsewn() -> String {
    PATTERN[..PATTERN.find("\"stitches\"").unwrap()].to_owned() + "\"stitches\": []}}"
}

/// A parabola has two thirds of its control triangle's area, and the cubic over a control rectangle three fifths of that's.
#[test]
fn garment_codes_curves_have_their_areas_and_its_panels_their_places() {
    let scene = scene(("p.json", &unsewn()), "").unwrap();
    let (front, back) = (200.0 + 50.0 * PI + 40.0, 200.0 - 20.0 + 24.0);
    assert_relative_eq!(area(&scene), 1e-4 * (front + back), max_relative = 2e-3);
    assert_abs_diff_eq!(
        corners(&scene)[..],
        [Vec3::new(0.0, -0.1, -0.05), Vec3::new(0.2, 0.13, 0.05)][..],
        epsilon = 3e-4
    );
    assert!(facts("p.json", PATTERN).contains("\"back\": 0.0203"), "{}", facts("p.json", PATTERN));

    // About x, then y, then z: the panel's first axis ends along −z, and its second along y.
    let turned =
        unsewn().replace("[0, 0, 5], \"rotation\": [0, 0, 0]", "[50, 0, 0], \"rotation\": [90, 90, 90]");
    let [low, high] = corners(&self::scene(("p.json", &turned), "").unwrap());
    assert_abs_diff_eq!([high.x, high.y, low.z][..], [0.5, 0.13, -0.2][..], epsilon = 3e-4);
}

#[test]
fn a_patterns_panel_can_have_its_own_fabric_and_the_whole_its_own_size_and_place() {
    let plain = area(&scene(("p.json", &unsewn()), "").unwrap());
    let heavy = "panel = [{ name = 'back', fabric = { density = 3, thickness = 1e-4, stretch = 1e3, shear = 50, bending = 1e-5 } }]";
    assert_relative_eq!(
        area(&scene(("p.json", &unsewn()), heavy).unwrap()) - plain,
        2.0 * 0.0204,
        max_relative = 2e-3
    );
    let moved =
        scene(("p.json", &unsewn()), "scale = 2\nturn = [0, '180 deg', 0]\nmove = [0, 1, 0]").unwrap();
    assert_abs_diff_eq!(
        corners(&moved)[..],
        [Vec3::new(-0.4, 0.8, -0.1), Vec3::new(0.0, 1.26, 0.1)][..],
        epsilon = 3e-4
    );
}

#[test]
fn a_broken_pattern_is_refused_by_panel_and_edge() {
    for (old, new, cause) in [
        ("[10, 0, 1]", "[9, 0, 1]", "panel \"front\": edge 0: no arc of radius 9"),
        ("\"cubic\"", "\"spline\"", "panel \"back\": edge 2: the curvature"),
        ("[3, 0]", "[3, 7]", "panel \"front\": edge 3: there is no vertex 7"),
        ("[1, 2]", "[1, 3]", "panel \"front\": edge 1: does not end where edge 2 begins"),
        ("[0.5, 0.15]", "[0.5, 1.5]", "panel \"back\": edge 0: crosses edge 2"),
        ("\"edge\": 3", "\"edge\": 4", "stitch 0: panel \"back\": edge 4"),
        ("\"edge\": 3", "\"edge\": 1", "panel \"back\": edge 1: is in stitch 0 and in stitch 1"),
        ("\"panel\": \"back\"", "\"panel\": \"side\"", "stitch 0: there is no panel \"side\""),
        ("\"units_in_meter\": 100", "", "units_in_meter"),
        ("]]}}", "]]}", "not valid JSON"),
    ] {
        let message = facts("p.json", &PATTERN.replacen(old, new, 1));
        assert!(message.contains(cause), "{message}");
    }
    let dxf = graded_dxf();
    for (old, new, cause) in [
        ("LWPOLYLINE", "SPLINE", "panel \"Yoke\": a SPLINE on layer 11"),
        ("10\n100\n20\n200\n", "10\n90\n20\n200\n", "panel \"Yoke\": layer 14: its outline is in 2 parts"),
        ("Units: Metric", "Author: none", "METRIC or ENGLISH"),
        ("Sample Size: M", "Author: none", "has several sizes"),
        ("\n40\n", "\n4,0\n", "\"4,0\" is not a finite number"),
        ("0\nEOF\n", "", "ends before its EOF"),
    ] {
        let message = facts("p.dxf", &dxf.replacen(old, new, 1));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_dxf_piece_is_its_sewing_line_unfolded_in_the_chosen_size() {
    let (dxf, holes) = (graded_dxf(), 2.0 * PI * 1e-4);
    // Its sides lie between four corners and two notches.
    let found = facts("p.DXF", &dxf.replace('\n', "\r\n"));
    assert!(found.contains("\"Yoke\": 0.03937") && found.contains("warp at 45.00°, 6 sides"), "{found}");
    assert_relative_eq!(
        area(&scene(("p.dxf", &dxf), "size = 'l'").unwrap()),
        0.06 - holes,
        max_relative = 1e-3
    );
    assert!(facts("p.dxf", &dxf.replace("Metric", "ENGLISH")).contains("\"Yoke\": 25.40"));
    assert!(scene(("p.dxf", &dxf), "size = 'XL'").unwrap_err().to_string().contains("[\"M\", \"L\"]"));
}

#[test]
fn a_scene_places_and_sews_the_pieces_of_a_dxf_file() {
    let keys = "panel = [{ name = 'a', piece = 'Yoke', origin = [0, 1, 0], edge = 0.03 }, { name = 'b', piece = 'Yoke', mirror = true, origin = [0.2, 1, 0], edge = 0.03 }]\n\
        seam = [{ sides = [['a.0', 'a.1'], ['b.0', 'b.1']], direction = 'same' }]";
    let pair = scene(("p.dxf", &graded_dxf()), keys).unwrap();
    assert_abs_diff_eq!(
        corners(&pair)[..],
        [Vec3::new(-0.1, 0.9, 0.0), Vec3::new(0.3, 1.1, 0.0)][..],
        epsilon = 1e-4
    );
    assert!(pair.warnings().iter().all(|warning| warning.contains("sample size")), "{:?}", pair.warnings());
}

#[test]
fn the_drawing_names_panels_sides_and_seams_as_text_though_a_seam_is_wrong() {
    let scene = "[[cloth]]\nfabric = 'shirting'\nseam = [{ sides = ['<a>.hem', '<a>.none'], direction = 'same' }]\n\
        [[cloth.panel]]\nname = '<a>'\nedge = 0.1\noutline = [[0, 0], { to = [0.2, 0], through = [0.1, -0.1] }]\nsides = { hem = [0, 1] }";
    let svg = Inspection::pattern_svg(Workspace::with_scene(scene).path("scene.toml"), &[]).unwrap();
    for words in [">&lt;a&gt;<", ">hem: 314<", "seam 0 (&lt;a&gt;.hem to &lt;a&gt;.none): 314.1 and 0.0 mm"] {
        assert!(svg.contains(words), "{words} in {svg}");
    }
}

#[test]
fn a_panel_that_is_placed_out_of_all_reach_is_refused() {
    let workspace = Workspace::new();
    workspace.write("far.json", &PATTERN.replace("[0, 0, 5]", "[4e9, 0, 5]"));
    workspace.write("scene.toml", "cloth = [{ pattern = 'far.json', fabric = 'shirting', edge = 0.05 }]");
    assert!(workspace.refusal("check scene.toml").contains("so far apart"));
}
