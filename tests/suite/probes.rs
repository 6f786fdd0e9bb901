//! Probes, the fields of the exports, and names in every kind of file.

use approx::assert_relative_eq;
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::common::*;
use crate::workspace::Workspace;

#[test]
fn probes_read_a_tilted_plate_as_geometry_says() {
    let cloth = "[[cloth]]\nmesh = { rectangle = [2, 1], cells = [3, 2], axes = [[3, 4, 0], [0, 0, 1]] }\nfabric = \"sailcloth\"\npin = [{ box = [[0, 0, 0], [9, 9, 9]], move = [0, 1, 0], name = \"all\" }]";
    let probes = "probe = [{ point = [0.3, 0.4, 0.1], axes = \"yz\" }, { vertex = 3, axes = \"x\" }, { center = \"mass\", axes = \"y\" }, { reaction = \"all\", axes = \"y\" }, { energy = \"gravity\" }, { shadow = [0, 1, 0] }]\n";
    let scene = scene_of(&[probes, cloth].concat());
    let (names, values): (Vec<_>, Vec<_>) =
        scene.quantities(scene.simulation().run().unwrap()).into_iter().unzip();
    assert_eq!(names, ["point_y", "point_z", "vertex_x", "center_y", "reaction_y", "energy", "shadow"]);
    assert_relative_eq!(
        values[..],
        [1.4, 0.1, 1.2, 1.8, 0.44 * 9.81, 0.44 * 9.81 * 1.8, 1.2][..],
        max_relative = 1e-6
    );
    for (from, to, fault) in [
        ("\"all\"", "\"none\"", "one of [\"total\", \"all\"]"),
        ("vertex = 3", "vertex = 12", "count from zero"),
        ("shadow =", "name = \"energy\", shadow =", "taken"),
    ] {
        assert!(scene_refusal(&[&probes.replace(from, to), cloth].concat()).contains(fault), "{to}");
    }
}

fn field(vtu: &str, name: &str) -> Vec<f64> {
    let data =
        vtu.split(&format!(r#"Name="{name}" format="binary">"#)).nth(1).unwrap().split('<').next().unwrap();
    BASE64_STANDARD.decode(data).unwrap()[8..]
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| f64::from_le_bytes(bytes))
        .collect()
}

#[test]
fn contact_pressure_is_the_weight_and_curvature_is_that_of_a_tube() {
    let workspace = Workspace::new();
    let flat = "[[cloth]]\nname = \"flat\"\nmesh = { rectangle = [0.1, 0.1], cells = [2, 2] }\nfabric = \"shirting\"\n[[obstacle]]\nplane = { point = [0, 0, 0], normal = [0, 1, 0] }\n";
    let tube = "[[cloth]]\nname = \"tube\"\nmesh = { revolve = [[0.05, 1], [0.05, 1.05]], edge = 0.01 }\nfabric = \"sailcloth\"\nwarp = [0, 1, 0]\npin = [{ box = [[-1, 0, -1], [1, 2, 1]] }]";
    workspace.write("scene.toml", &["output.exports = [\"vtu\"]\n", flat, tube].concat());
    workspace.selvedge("run scene.toml --out out", 0);
    assert_relative_eq!(
        field(&workspace.read("out/flat.vtu"), "contact_pressure")[..],
        [0.135 * 9.81; 9][..],
        max_relative = 1e-3
    );
    let curvatures = field(&workspace.read("out/tube.vtu"), "curvature");
    assert_relative_eq!(curvatures[curvatures.len() / 2], 20.0, max_relative = 0.01);
}

#[test]
fn names_stay_plain_text_and_inside_the_folder() {
    let workspace = Workspace::new();
    let scene = workspace.read("scene.toml").replace("\"square\"", "\"<b>=1+1\"")
        + "name = \"=1+1<b>\"\nmove = [0, 0.01, 0]\n[[probe]]\nname = \"@<b></script>\"\nenergy = \"total\"";
    workspace.write("scene.toml", &scene);
    workspace.selvedge("run scene.toml --out out --set output.frames=[\"vtu\"] --set solve.load_steps=2", 0);
    for file in ["report.html", "probes.svg", "forces.svg", "<b>=1+1.pvd"] {
        let text = workspace.read(&format!("out/{file}"));
        assert!(!text.contains("<b>") && text.contains("&lt;b&gt;"), "{file}");
    }
    assert!(
        workspace.read("out/supports.csv").contains(",'=1+1<b>,")
            && workspace.read("out/probes.csv").starts_with("step,time,'@<b>")
    );
    for name in ["../up", "/root", "..", "a\\b", "C:x"] {
        assert!(
            workspace
                .refusal(&format!("run scene.toml --out other --set cloth.name={name}"))
                .contains("cannot name a file")
        );
    }
}
