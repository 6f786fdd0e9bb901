//! Mesh files as people have them, and `selvedge check`.

use std::fs;

use approx::assert_relative_eq;
use selvedge::{Inspection, Mesh, Scene};

use crate::cases::fuzz::{self, binary_stl, ply};
use crate::common::*;
use crate::workspace::Workspace;

const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [0.5, 0.0, 0.0], [0.5, 0.0, 0.25], [0.0, 0.0, 0.25]];
const VERTICES: &str = "v 0 0 0\nv 0.5 0 0\nv 0.5 0 0.25\nv 0 0 0.25\n";

/// The first four vertices of a sheet that hangs from one side under pressure, and the warnings.
fn hung(name: &str, bytes: &[u8], overrides: &[&str]) -> (Vec<Vec3>, String) {
    let workspace = Workspace::new();
    workspace.write(name, bytes);
    workspace.write("scene.toml", &format!("[[cloth]]\nmesh = \"{name}\"\nfabric = \"sailcloth\"\npressure = 1\npin = [{{ line = [[0, 0, 0], [0, 0, 1]] }}]"));
    let scene = Scene::load(workspace.path("scene.toml"), overrides).unwrap();
    (positions(scene.simulation().run().unwrap())[..4].to_vec(), scene.warnings().join("\n"))
}

#[test]
fn every_form_of_a_file_gives_the_clean_files_result() {
    let obj = |rest: &str| format!("{VERTICES}{rest}").into_bytes();
    let (clean, warnings) = hung("a.obj", &obj("f 1 2 3\nf 1 3 4"), &[]);
    assert_eq!(warnings, "");
    let facet = |corners: [usize; 3]| {
        format!(
            "facet normal 0 0 0\r\nouter loop\r\n{}endloop\r\nendfacet\r\n",
            corners.map(|at| format!("\tVERTEX {} -0 {}\r\n", SQUARE[at][0], SQUARE[at][2])).concat()
        )
    };
    let wide = format!("\u{feff}{VERTICES}f 1 2 3 4").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let text_ply = |old: &str, new: &str| {
        String::from_utf8(ply("ascii", SQUARE)).unwrap().replace(old, new).into_bytes()
    };
    let amended =
        |bytes: Vec<u8>, old: &str, new: &str| String::from_utf8(bytes).unwrap().replace(old, new).into();
    let mut uncounted = binary_stl(SQUARE);
    uncounted[80] = 0;
    for (name, bytes, overrides, warning) in [
        ("a.obj", obj("mtllib gone.mtl\no a\nf -4 -3 -2\no b\nf 1 \\\r\n\t3 4"), &[][..], ""),
        ("a.obj", wide, &[], ""),
        ("a.obj", format!("mtllib C:\\dir\\\n{VERTICES}o a\rf 1 2 3 4").into_bytes(), &[], ""),
        (
            "a.ply",
            [&b"ply\ncomment caf\xe9\n\n"[..], &ply("binary_little_endian", SQUARE)[4..]].concat(),
            &[],
            "",
        ),
        ("a.stl", [binary_stl(SQUARE), vec![0; 72]].concat(), &[], "72 bytes"),
        ("a.obj", obj("f 1 2 3\nf 4 3 1"), &[], "reversed the winding of 1"),
        ("a.obj", obj("f 1 2 3 4\nf 4 3 2 1"), &[], "left out 2"),
        ("a.obj", obj("v 9 9 9\nf 1 2 3 4\nl 1 5"), &[], "left out 1 loose edges"),
        ("a.obj", obj("v 0 0 0\nv 0.5 0 0.2500001\nf 1 2 3\nf 5 6 4"), &["cloth.weld=true"], "welded"),
        ("a.obj", b"v 0 0 0\nv 500 0 0\nv 500 0 250\nv 0 0 250\nf 1 2 3 4".to_vec(), &["cloth.unit=mm"], ""),
        (
            "a.stl",
            format!("solid a\r\n{}{}endsolid", facet([0, 1, 2]), facet([0, 2, 3])).into_bytes(),
            &[],
            "",
        ),
        (
            "a.stl",
            format!("solid a\n{}{}endsolid", facet([0, 1, 2]), facet([0, 2, 3]).replace("-0", "0"))
                .into_bytes(),
            &[],
            "",
        ),
        ("A.STL", [binary_stl(SQUARE), vec![0]].concat(), &[], ""),
        ("a.ply", ply("ascii", SQUARE), &[], ""),
        (
            "a.ply",
            String::from_utf8(ply("ascii", SQUARE)).unwrap().replace('\n', "\r\n").into_bytes(),
            &[],
            "",
        ),
        ("a.ply", ply("binary_little_endian", SQUARE), &[], ""),
        ("a.ply", ply("binary_big_endian", SQUARE), &[], ""),
        ("a.ply", text_ply("0.5 0 ", ".5 0. "), &[], ""),
        ("a.ply", text_ply("red", "Mean curvature (0.1)"), &[], ""),
        (
            "a.ply",
            text_ply("element vertex", "Saved by a scanner\nelement vertex"),
            &[],
            "1 lines of the header",
        ),
        (
            "a.ply",
            [text_ply("end_", "element edge 1\nproperty int a\nend_"), b"2\n".into()].concat(),
            &[],
            "`edge`",
        ),
        (
            "a.ply",
            amended(
                text_ply("face 1\nproperty list uchar", "tristrips 1\nproperty list int"),
                "4 0 1 2 3",
                "5 1 2 0 3 -1",
            ),
            &[],
            "",
        ),
        ("a.obj", obj("vt 0.5\nf 1 2 3 4\nf 1 2"), &[], "fewer than three"),
        ("a.obj", obj("f 1 2 3 4\ncstype bezier\ndeg 1\ncurv 0 1 1 2\nend"), &[], "free-form"),
        ("a.stl", uncounted, &[], "2 more triangles"),
        (
            "a.stl",
            format!("solid a\0\0\n{}{}endsolid", facet([0, 1, 2]), facet([0, 2, 3])).into_bytes(),
            &[],
            "",
        ),
    ] {
        let ((result, warnings), case) = (hung(name, &bytes, overrides), String::from_utf8_lossy(&bytes));
        assert!(
            farthest_apart(&result, &clean) < 1e-6
                && warnings.contains(warning)
                && warnings.is_empty() == warning.is_empty(),
            "{case}: {warnings}"
        );
    }
}

#[test]
fn a_comb_is_cut_into_triangles_that_fill_it() {
    let workspace = Workspace::new();
    let outline = [
        [0, 0],
        [2, 0],
        [5, 0],
        [5, 3],
        [4, 3],
        [4, 1],
        [3, 1],
        [3, 3],
        [2, 3],
        [2, 1],
        [1, 1],
        [1, 3],
        [0, 3],
    ];
    workspace.write(
        "comb.obj",
        &(outline.map(|[x, y]| format!("v {x} {y} 0\n")).concat() + "f 1 2 3 4 5 6 7 8 9 10 11 12 13"),
    );
    let mesh = workspace.mesh("comb.obj");
    let areas: Vec<_> = mesh
        .triangles()
        .iter()
        .map(|corners| corners.map(|vertex| mesh.positions()[vertex]))
        .map(|[a, b, c]| (b - a).cross(&(c - a)).z / 2.0)
        .collect();
    assert!(areas.len() == 11 && areas.iter().all(|&area| area > 0.0));
    assert_relative_eq!(areas.iter().sum::<f64>(), 11.0);
}

#[test]
fn a_file_that_is_cut_short_or_too_large_is_refused() {
    let workspace = Workspace::new();
    let boastful = String::from_utf8(ply("ascii", SQUARE)).unwrap().replace("vertex 4", "vertex 4000000000");
    for (name, bytes) in [
        ("a.stl", &binary_stl(SQUARE)[..150]),
        ("a.stl", &sample("text.stl")[..90]),
        ("a.ply", &ply("binary_big_endian", SQUARE)[..220]),
        ("a.ply", boastful.as_bytes()),
    ] {
        workspace.write(name, bytes);
        assert!(workspace.refusal(&format!("check {name}")).contains("cut short"));
    }
    fs::File::create(workspace.path("huge.obj")).unwrap().set_len(2 << 30).unwrap();
    assert!(workspace.refusal("check huge.obj").contains("1 GiB"));
    for (limit, set) in [
        ("million steps", "solve={mode=\"dynamic\",dt=1e-9,duration=1}"),
        ("million vertices", "cloth.refine=12"),
    ] {
        assert!(workspace.refusal(&format!("check scene.toml --set {set}")).contains(limit));
    }
}

#[test]
fn check_tells_what_a_run_would_stumble_on() {
    let workspace = Workspace::new();
    let findings = |file: &str, overrides: &[&str]| {
        Inspection::of_file(workspace.path(file), overrides)
            .map(|found| format!("{found}{:?}", found.warnings()))
            .unwrap()
    };
    let scene = findings("scene.toml", &["cloth.remesh=false"]);
    assert!(
        ["0.0022 kg", "0.01 m2", "GB", "times the bending length"].iter().all(|fact| scene.contains(fact)),
        "{scene}"
    );
    assert!(findings("square.obj", &[]).contains("m across"));
    for (faces, finding) in [
        ("v 0 0 0\nv 0.5 0 0.25\nf 1 2 3\nf 5 6 4", "set weld = true"),
        (&format!("{VERTICES}f 1 2 3\nf 7 6 5"), "double-sided"),
        ("v 0.2 1 0.1\nv 0.2 -1 0.1\nv 9 0 9\nf 1 2 3 4\nf 5 6 7", "intersects"),
    ] {
        workspace.write("a.obj", &[VERTICES, faces].concat());
        assert!(findings("a.obj", &[]).contains(finding), "{}", findings("a.obj", &[]));
    }
    for (set, fault) in [
        ("cloth.pin=[]", "nothing holds"),
        ("cloth.warp=[0,1,0]", "no direction"),
        ("cloth.pin=[{box=[[5,5,5],[6,6,6]]}]", "selects no vertex"),
    ] {
        assert!(workspace.refusal(&format!("check scene.toml --set {set}")).contains(fault));
    }
    assert!(workspace.stdout("check wool-plain", 0).contains("bending length"));
    assert!(workspace.stdout("completions bash", 0).contains("--resume"));
}

#[test]
fn no_mutation_of_a_file_makes_its_reader_panic() {
    let folder = tempfile::tempdir().unwrap();
    for sample in fuzz::samples() {
        let accepted = (0..300).filter(|&seed| fuzz::attempt(folder.path(), &sample, seed).unwrap()).count();
        assert!((1..300).contains(&accepted), "{}: {accepted}", sample.0);
    }
}

#[test]
fn a_twisted_face_refuses_cloth_but_no_obstacle() {
    let twisted = [("a.obj", &*format!("{VERTICES}f 1 2 4 3\nf 1 2"))];
    let sheet =
        "cloth = [{ fabric = 'shirting', mesh = { rectangle = [1, 1], edge = 0.5, origin = [0, 1, 0] } }]";
    let scene = scene_with(&format!("{sheet}\nobstacle = [{{ mesh = 'a.obj' }}]"), &twisted).unwrap();
    assert!(["face 1", "fewer than three"].iter().all(|words| scene.warnings().concat().contains(words)));
    let refusal =
        scene_with("cloth = [{ fabric = 'shirting', mesh = 'a.obj' }]", &twisted).map(drop).unwrap_err();
    assert!(refusal.to_string().contains("face 1 crosses itself"));
}

#[test]
fn a_name_that_windows_refuses_gets_a_warning_elsewhere() {
    for (name, is_fit) in [("aux", false), ("what?", false), ("Com1.left", false), ("console", true)] {
        let scene = scene_with(
            &format!(
                "cloth = [{{ name = '{name}', mesh = 'a.obj', fabric = 'shirting', pin = [{{ vertices = [0] }}] }}]"
            ),
            &[("a.obj", &format!("{VERTICES}f 1 2 3 4"))],
        );
        assert_eq!(scene.is_ok(), is_fit || !cfg!(windows));
        let said = scene.map_or_else(|error| error.to_string(), |scene| scene.warnings().concat());
        assert_eq!(said.contains("Windows"), !is_fit, "{name}");
    }
}

#[test]
fn a_point_cache_has_the_vertices_that_are_in_faces() {
    let workspace = Workspace::new();
    let motion = "--set solve={mode=\"dynamic\",dt=0.01,duration=0.01} --set output.frames=[\"pc2\"]";
    workspace.selvedge(&format!("run scene.toml --out out {motion}"), 0);
    let (mesh, cache) = ["obj", "pc2"].map(|ending| workspace.path(&format!("out/square.{ending}"))).into();
    let (mesh, cache) = (Mesh::load(mesh, 1.0).unwrap(), fs::read(cache).unwrap());
    let used = std::collections::BTreeSet::from_iter(mesh.triangles().as_flattened());
    let last =
        cache[32 + 12 * used.len()..].as_chunks().0.iter().map(|&bytes| f64::from(f32::from_le_bytes(bytes)));
    let (last, expected) =
        (Vec::from_iter(last), used.iter().flat_map(|&&vertex| mesh.positions()[vertex].data.0[0]));
    assert!(used.len() < mesh.positions().len() && cache[16] as usize == used.len());
    assert_relative_eq!(last[..], Vec::from_iter(expected)[..], epsilon = 1e-4);
}
