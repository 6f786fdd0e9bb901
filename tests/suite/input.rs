//! Scenes and cards: what they mean, and how they are refused.

use std::fs;

use approx::assert_relative_eq;
use selvedge::{Fabric, InputError, Scene};

use crate::workspace::Workspace;

const SCENE: &str = r#"format = 1
[solve]
mode = "static"
[[cloth]]
name = "sheet"
mesh = { rectangle = ["1 m", "50 cm"], cells = [2, 1] }
warp = [1, 0, 0]
[cloth.fabric]
density = "200 g/m2"
thickness = 0.0003
stretch = [2000, 1000]
shear = 50
bending = 1e-4
[[cloth.pin]]
vertices = [0, 2, 3, 5]
"#;

/// Beside the scene are a sound card and a bad one.
fn load(text: &str, overrides: &[&str]) -> Result<Scene, InputError> {
    let workspace = Workspace::with_scene(text);
    workspace.write(
        "card.toml",
        "density = 0.4\nthickness = 1e-3\n[isotropic]\nyoung = \"2 MPa\"\npoisson = 0.3\n",
    );
    workspace.write("bad.toml", "density = 0.4\nthickness = 1e-3\n[isotropic]\nyoung = 2e6\npoisson = 0.7\n");
    Scene::load(workspace.path("scene.toml"), overrides)
}

#[test]
fn faults_are_refused_with_the_file_the_line_and_a_remedy() {
    for (from, to, line, expected) in [
        ("format = 1", "format = 2", 1, "upgrade"),
        ("format = 1", "gravity = [0, -9.81]", 1, "a list of 3"),
        ("format = 1", "gravity = [0, nan, 0]", 1, "finite"),
        ("mode = \"static\"", "mode = \"dynamic\"", 2, "`duration` is missing"),
        ("mode = \"static\"", "mode = \"statik\"", 3, "did you mean `static`"),
        ("mode = \"static\"", "mode = static", 3, "in quotes"),
        ("mode = \"static\"", "tolerance = 2", 2, "between 0 and 1"),
        ("\"sheet\"", "\"../sheet\"", 5, "cannot name a file"),
        ("\"50 cm\"", "\"-50 cm\"", 6, "size above zero"),
        ("{ rectangle = [\"1 m\", \"50 cm\"], cells = [2, 1] }", "\"gone.obj\"", 6, "no file"),
        ("[1, 0, 0]", "[0, 1, 0]", 7, "face 1"),
        ("density", "densty", 9, "did you mean `density`"),
        ("g/m2", "g/m3", 9, "mass per area"),
        ("200 g", "-200 g", 9, "above zero"),
        ("shear = 50", "shear = 50\ncoupling = 1500", 13, "coupling²"),
        ("shear = 50", "shear = 50\nlimit = 0.05", 13, "ratio above 1"),
        ("bending = 1e-4\n", "", 8, "`bending` is missing"),
        ("[0, 2, 3, 5]", "[0, 6]", 14, "from 0 to 5"),
        ("[0, 2, 3, 5]", "[-1]", 15, "not negative"),
        ("warp = [1, 0, 0]", "friction = -0.1", 7, "zero or more"),
        ("[0, 2, 3, 5]", "[0]\naxes = \"y\"\nturn = [1, 0, 0]", 14, "cannot turn a roller"),
        ("[0, 2, 3, 5]", "[0]\n[[obstacle]]\nfriction = 1", 16, "exactly one of: plane"),
        ("[0, 2, 3, 5]", "[0]\n[[obstacle]]\nbox = [[0, 1, 0], [1, 1, 1]]", 16, "flat"),
        (
            "[0, 2, 3, 5]",
            "[0]\n[[obstacle]]\nplane = { point = [0, 0, 0], normal = [0, 0, 0] }",
            16,
            "no normal",
        ),
        (
            "[0, 2, 3, 5]",
            "[0]\n[[obstacle]]\nbox = [[0, 1, 0], [1, 2, 1]]\nkeyframes = [{ time = 1 }, { time = 1 }]",
            18,
            "rising times",
        ),
        ("vertices = [0, 2, 3, 5]", "box = [[5, 5, 5], [6, 6, 6]]", 14, "selects no vertex"),
        ("[0, 2, 3, 5]", "[0]\naxes = \"xz\"", 4, "nothing holds"),
        (
            "[0, 2, 3, 5]",
            "[0]\nmove = [1, 0, 0]\n[[cloth.pin]]\nvertices = [0]\nmove = [2, 0, 0]",
            17,
            "differently from pin 0",
        ),
        ("[[cloth.pin]]", "[cloth.pin]", 14, "double brackets"),
    ] {
        assert!(SCENE.contains(from));
        let error = load(&SCENE.replace(from, to), &[]).unwrap_err();
        let message = error.to_string();
        assert!(
            message.contains(&format!("scene.toml:{line}: "))
                && message.contains(expected)
                && message.contains("help: "),
            "{to}: {message}"
        );
    }
}

#[test]
fn a_fault_in_a_card_or_an_override_names_that_source() {
    let error = load(SCENE, &["cloth.fabric=bad.toml"]).unwrap_err();
    assert!(error.file().ends_with("bad.toml") && error.line() == Some(5), "{error}");
    for assignment in
        ["solve.tolerence=1e-8", "cloth.3.name=a", "cloth.0.fabric.shear=5 kg", "solve", "cloth.fabric=tweed"]
    {
        assert_eq!(load(SCENE, &[assignment]).unwrap_err().file(), format!("--set {assignment}"));
    }
}

#[test]
fn overrides_reach_items_by_index_or_name_and_amend_cards() {
    let mass =
        |overrides| load(SCENE, overrides).unwrap().simulation().state().cloths().next().unwrap().mass();
    assert_relative_eq!(mass(&[]), 0.1, max_relative = 1e-12);
    assert_relative_eq!(mass(&["cloth.0.fabric.density=0.3"]), 0.15, max_relative = 1e-12);
    assert_relative_eq!(mass(&["cloth[0].mesh.rectangle[1]=2m"]), 0.4, max_relative = 1e-12);
    assert_relative_eq!(mass(&["cloth.sheet.fabric=card.toml"]), 0.2, max_relative = 1e-12);
    assert_relative_eq!(
        mass(&["cloth.fabric=sailcloth", "cloth.fabric.density=500 gsm"]),
        0.25,
        max_relative = 1e-12
    );
}

#[test]
fn an_isotropic_fabric_needs_no_warp() {
    assert!(load(SCENE, &["cloth.fabric=card.toml", "cloth.warp=[0, 1, 0]"]).is_ok());
    assert!(
        load(SCENE, &["cloth.fabric=card.toml", "cloth.warp=[0, 1, 0]", "cloth.fabric.limit=1.1"]).is_err()
    );
}

#[test]
fn a_card_saved_on_windows_reads_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("card.toml");
    fs::write(&path, "\u{feff}density = 0.25\r\nthickness = 0.5\r\nstretch = [\"2 kN/m\", 1_000]\r\nshear = 50\r\nbending = 0\r\njamming = false\r\n").unwrap();
    assert_eq!(Fabric::load(&path).unwrap(), Fabric::woven(0.25, 0.5, [2e3, 1e3], 50.0, [0.0; 2]));
}
