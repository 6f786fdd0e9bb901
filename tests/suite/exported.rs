//! Garments as other tools export them: meshes with threads, trims and true UVs, and SVG patterns.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{Inspection, Scene};

use crate::common::*;
use crate::workspace::Workspace;

/// A square of 4 × 4 cells as an OBJ file, whose vertices follow the `first`. Its UVs are its place in the square times `uv`.
fn square(first: usize, uv: f64, place: impl Fn(f64, f64) -> [f64; 3]) -> String {
    let vertices = (0..25).map(|index| {
        let [u, v] = [index % 5, index / 5].map(|cells| f64::from(cells) / 4.0);
        let [x, y, z] = place(u, v);
        format!("v {x} {y} {z}\nvt {} {}\n", u * uv, v * uv)
    });
    let faces = (0..16).map(|cell| {
        let corners = [0, 1, 6, 5].map(|step| format!("{0}/{0}", first + 1 + cell + cell / 4 + step));
        format!("f {}\n", corners.join(" "))
    });
    vertices.chain(faces).collect()
}

fn hung(mesh: &str, more: &str) -> Result<Scene, selvedge::InputError> {
    let text = format!(
        "[[cloth]]\nfabric = 'shirting'\nmesh = 'a.obj'\npin = [{{ line = [[0, 0.1, 0], [0.1, 0.1, 0]] }}]\n{more}"
    );
    scene_with(&text, &[("a.obj", mesh)])
}

fn upper() -> String {
    square(0, 1.0, |u, v| [0.1 * u, 0.1 * v, 0.0])
}

/// The lower square is 4 cm away. It is flat, or rolled about the upright, or drawn from the other side.
#[test]
fn loose_edges_sew_meshed_pieces_together() {
    let threads = |order: [usize; 5]| {
        String::from_iter((1..).zip(order).map(|(top, low)| format!("l {top} {}\n", 46 + low)))
    };
    // Chords of 25 mm.
    let radius = 0.0125 / 0.125_f64.sin();
    for (lower, threads) in [
        (square(25, 1.0, |u, v| [0.1 * u, 0.1 * v - 0.14, 0.0]), threads([0, 1, 2, 3, 4])),
        (square(25, 1.0, |u, v| [0.1 - 0.1 * u, 0.1 * v - 0.14, 0.0]), threads([4, 3, 2, 1, 0])),
        (
            square(25, 1.0, |u, v| [radius * u.sin(), 0.1 * v - 0.14, radius * (1.0 - u.cos())]),
            "l 1 46\nl 5 50\nl 48 3\n".into(),
        ),
    ] {
        let scene = hung(&(upper() + &lower + &threads), "").unwrap();
        assert!(scene.warnings().is_empty(), "{:?}", scene.warnings());
        let mut simulation = scene.simulation();
        let state = simulation.run().unwrap();
        assert_abs_diff_eq!(heights(state, 0)[0], -0.1, epsilon = 3e-4);
        assert_relative_eq!(state.reaction().y, 2.0 * WEIGHT, max_relative = 1e-3);
    }
    let domed = square(25, 1.0, |u, v| [0.1 * u, 0.1 * v - 0.14, 0.8 * u * v * (1.0 - u) * (1.0 - v)]);
    let bare = String::from_iter(
        (upper() + &domed + &threads([0, 1, 2, 3, 4]))
            .lines()
            .filter(|line| !line.starts_with("vt"))
            .map(|line| format!("{line}\n")),
    );
    assert!(hung(&bare, "").unwrap_err().to_string().contains("is not flat"));
    assert!(hung(&(upper() + "l 7 19"), "").unwrap().warnings()[0].contains("1 loose edges"));
}

/// The cloth is level, and swings down about its pins. The button is 2 mm above it.
#[test]
fn a_button_rides_on_its_cloth_or_is_left_out() {
    let workspace = Workspace::new();
    let cloth = square(0, 1.0, |u, v| [0.1 * u, 0.1, 0.1 * v]);
    let button = "usemtl horn\nv 0.06 0.102 0.06\nv 0.068 0.102 0.06\nv 0.06 0.102 0.068\nf 26 27 28\n";
    workspace.write("a.obj", &format!("usemtl cotton\n{cloth}{button}"));
    let run = |more: &str| {
        workspace.write("scene.toml", &format!("[[cloth]]\nfabric = 'shirting'\nmesh = 'a.obj'\npin = [{{ line = [[0, 0.1, 0], [0.1, 0.1, 0]] }}]\n{more}"));
        workspace.selvedge("run scene.toml --out out", 0);
        assert_eq!(workspace.summary()["warnings"], serde_json::json!([]));
        let path = workspace.path("out/a.obj");
        (selvedge::Mesh::load(&path, 1.0).unwrap(), Inspection::of_file(&path, &[]).unwrap().to_string())
    };
    let (whole, facts) = run("");
    assert!(facts.contains("\"horn\": 1 faces") && facts.contains("\"cotton\": 32 faces"), "{facts}");
    assert_abs_diff_eq!(whole.positions()[25], Vec3::new(0.06, 0.04, 0.002), epsilon = 1e-4);
    assert_eq!(run("groups = ['cotton']").0.triangles().len(), 32);
}

/// A square of 100 mm is exported as it is worn, stretched by a quarter.
#[test]
fn uvs_in_millimetres_are_the_pattern_at_its_true_size() {
    let button = "g button\nv 0.05 0.05 0.001\nv 0.055 0.05 0.001\nv 0.05 0.055 0.001\nf 26 27 28\n";
    let mass = |uv: f64, more: &str| {
        let scene = hung(&(square(0, uv, |u, v| [0.1 * u, 0.125 * v - 0.025, 0.0]) + button), more).unwrap();
        scene.simulation().state().cloths().next().unwrap().mass() * 9.81 / WEIGHT
    };
    for (uv, more, exact) in
        [(100.0, "", 1.0), (100.0, "rest = 'uv'", 1.0), (100.0, "rest = 'mesh'", 1.25), (1.0, "", 1.25)]
    {
        assert_relative_eq!(mass(uv, more), exact, max_relative = 1e-6);
    }
}

#[test]
fn an_svg_pattern_has_its_true_pieces() {
    let workspace = Workspace::new();
    let facts = |text: &str| {
        workspace.write("pattern.svg", text);
        Inspection::of_file(workspace.path("pattern.svg"), &[]).map(|found| found.to_string())
    };
    let found = facts(crate::cases::fuzz::SVG).unwrap();
    // Half of 0.4 by 0.3 m on the fold, with a notch, inside its allowance; and a quarter of a disc of 0.1 m that is drawn at half its size.
    assert!(found.contains("\"front\": 0.12 m2, warp at 90.00°, 6 sides"), "{found}");
    assert!(found.contains("\"godet\": 0.00785") && found.contains("warp at 45.00°, 3 sides"), "{found}");
    for (drawing, status) in [("drawn.svg", 0), ("drawn.svg", 0), ("pattern.svg", 2)] {
        workspace.selvedge(&format!("check pattern.svg --svg {drawing}"), status);
    }
    let front = "<path id='front' d='M100 100H400V600H100Z'/>";
    for (more, expected) in [
        (
            "<g id='grainline'><path d='M240 220L250 200L260 220'/><path d='M250 200V500'/></g>",
            "0.15 m2, warp at 90.00°, 4 sides",
        ),
        (
            "<path d='M150 400L350 200' style='marker-end:url(#grainArrow)'/>",
            "0.15 m2, warp at 45.00°, 4 sides",
        ),
        ("<style>.off{display:none}</style><path class='off' d='M110 110H390V590H110Z'/>", "0.15 m2"),
        ("<g><rect x='5' y='5' width='990' height='990'/></g>", "0.15 m2"),
        (
            "<path id='notch1' d='M400 300H406'/><circle id='notch2' cx='100' cy='300' r='2'/>",
            "0.15 m2, warp at 90.00°, 6 sides",
        ),
        ("<path id='cut-on-fold' d='M115 150V550'/>", "0.3 m2"),
        ("<g id='front, cut on fold'><path d='M400 300L300 320L400 340'/></g>", "0.15 m2"),
        (
            "<path id='m' d='M105 105H395V595H105Z'/><path id='s' d='M110 110H390V590H110Z'/>",
            "of other sizes",
        ),
        ("<path d='M0 0A1e50 1e50 0 1 1 1e50 0Z'/>", "cannot be read"),
    ] {
        let said = facts(&format!("<svg width='1000mm' viewBox='0 0 1000 1000'>{front}{more}</svg>"))
            .unwrap_or_else(|error| error.to_string());
        assert!(said.contains(expected) && said.matches("m2").count() < 2, "{more}: {said}");
    }
    let in_pixels = crate::cases::fuzz::SVG.replace("cm\"", "\"");
    assert!(facts(&in_pixels).unwrap_err().to_string().contains("pixels"));
    assert!(
        facts("<svg><g id='a'><use href='#a'/></g></svg>").unwrap_err().to_string().contains("inside itself")
    );
}
