//! Figures, and garments that are dressed by what is known of them.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use selvedge::{Cause, Inspection, State};

use crate::common::*;
use crate::workspace::Workspace;

const MANNEQUIN: &str =
    "[[obstacle]]\nfriction = 0.5\nmannequin = { height = 1.7, bust = 0.92, waist = 0.74, hip = 1.0 }";

/// The start of a scene, once it is sewn.
fn sewn(text: &str) -> Result<State, selvedge::SolveError> {
    let mut simulation =
        scene_of(&format!("solve = {{ dt = 1e-4, duration = 1e-4, integrator = 'backward-euler' }}\n{text}"))
            .simulation();
    simulation.run().cloned()
}

/// Two halves of a circle with a waist of 0.78 m, whose sides lie level across the arms.
fn circle_skirt(height: f64) -> String {
    let panel = |name: &str, side: f64| {
        format!(
            "[[cloth.panel]]\nname = '{name}'\norigin = [0, {height}, {}]\naxes = [[{side}, 0, 0], [0, 1, 0]]\n\
             outline = [[-0.6, 0], {{ to = [0.6, 0], through = [0, -0.6] }}, [0.124, 0], {{ to = [-0.124, 0], through = [0, -0.124] }}]\n\
             sides = {{ r = [1, 2], waist = [2, 3], l = [3, 0] }}\nedge = 0.07\n",
            0.2 * side
        )
    };
    format!(
        "[[cloth]]\nfabric = 'shirting'\nseam = [{{ sides = ['f.r', 'b.l'], direction = 'opposite' }}, {{ sides = ['f.l', 'b.r'], direction = 'opposite' }}]\n{}{}",
        panel("f", 1.0),
        panel("b", -1.0)
    )
}

/// Its pieces are drawn on their sides, and the back the other way round.
fn tee() -> String {
    let trunk = |name: &str, sense: f64, neck: f64| {
        format!(
            "[[cloth.panel]]\nname = '{name}'\non = '{name}'\nedge = 0.06\noutline = [[0, -0.26], [{a}, -0.26], {{ to = [{b}, -0.21], through = [{c}, -0.21] }}, [{d}, -0.085],\n\
             {{ to = [{d}, 0.085], through = [{e}, 0] }}, [{b}, 0.21], {{ to = [{a}, 0.26], through = [{c}, 0.21] }}, [0, 0.26]]\n",
            a = 0.4 * sense,
            b = 0.61 * sense,
            c = 0.52 * sense,
            d = 0.65 * sense,
            e = neck * sense
        )
    };
    let sleeve = |side: &str| {
        format!(
            "[[cloth.panel]]\nname = '{side}'\non = '{side} arm'\nedge = 0.06\noutline = [[0, -0.17], [0.12, -0.19], {{ to = [0.12, 0.19], through = [0.23, 0] }}, [0, 0.17]]\n"
        )
    };
    format!(
        "[[cloth]]\nname = 'tee'\nfabric = 'shirting'\n{}{}{}{}",
        trunk("front", 1.0, 0.57),
        trunk("back", -1.0, 0.62),
        sleeve("left"),
        sleeve("right")
    )
}

/// It is found again in its mesh alone, in another unit and facing another way.
#[test]
fn a_mannequin_has_its_measurements() {
    let workspace = Workspace::new();
    let sheet = "solve = { dt = 1e-3, duration = 1e-3 }\n[[cloth]]\nfabric = 'shirting'\nmesh = { rectangle = [1, 1], cells = [1, 1], origin = [5, 0, 0] }";
    let body = |obstacle: &str| {
        workspace.write("scene.toml", &format!("{sheet}\n{obstacle}"));
        workspace.selvedge("run scene.toml --out out", 0);
        workspace.summary()["body"].clone()
    };
    let (stated, found) =
        (body(MANNEQUIN), body(&format!("{MANNEQUIN}\nlevels = {{}}\nturn = [0, 2, 0]\nscale = 0.1")));
    for (name, girth) in [("bust", 0.92), ("waist", 0.74), ("hip", 1.0)] {
        assert_relative_eq!(stated["girths"][name].as_f64().unwrap(), girth, max_relative = 0.005);
        assert_relative_eq!(10.0 * found["girths"][name].as_f64().unwrap(), girth, max_relative = 0.02);
        assert_abs_diff_eq!(
            10.0 * found["levels"][name].as_f64().unwrap(),
            stated["levels"][name].as_f64().unwrap(),
            epsilon = 0.02
        );
    }
    assert_abs_diff_eq!(
        body(&format!("{MANNEQUIN}\nlevels.waist = 1"))["levels"]["waist"].as_f64().unwrap(),
        1.0,
        epsilon = 1e-9
    );
    assert!(body("[[obstacle]]\nmesh.tube = [[0, 0, 0, 0.2], [0, 1.7, 0, 0.1]]").is_null());
    assert!(
        scene_refusal(&format!("{sheet}\n{}", MANNEQUIN.replace("0.92", "92")))
            .contains("has a bust of 92 m")
    );
}

#[test]
fn a_body_in_another_unit_or_place_is_named() {
    let scene = |more: &str| format!("{}{MANNEQUIN}\n{more}", circle_skirt(1.1));
    assert!(scene_refusal(&scene("scale = 100")).contains("different units"));
    assert!(scene_refusal(&scene("move = [0, -1.2, 0]")).contains("is not where its panels are"));
    assert!(scene_refusal(&tee()).contains("no obstacle is a human figure"));
    let brought_back = "move = [2, 0, 0]\nkeyframes = [{ time = 0, move = [-2, 0, 0] }]";
    for more in [brought_back, &format!("move = [2, 0, 0]\n{MANNEQUIN}")] {
        assert!(scene_with(&scene(more), &[]).is_ok(), "{more}");
    }
}

/// Two panels, `width` by 0.15 m and `depth` apart, that are sewn at their sides.
fn tube([x, y]: [f64; 2], width: f64, depth: f64) -> String {
    let panel = |name: &str, side: f64| {
        format!(
            "[[cloth.panel]]\nname = '{name}'\norigin = [{}, {y}, {}]\naxes = [[{side}, 0, 0], [0, 1, 0]]\nedge = 0.05\n\
             polygon = [[0, 0], [{width}, 0], [{width}, 0.15], [0, 0.15]]\nsides = {{ r = [1, 2], l = [3, 0] }}\n",
            x - side * width / 2.0,
            side * depth / 2.0
        )
    };
    format!(
        "[[cloth]]\nfabric = 'shirting'\nseam = [{{ sides = ['f.r', 'b.l'], direction = 'opposite' }}, {{ sides = ['f.l', 'b.r'], direction = 'opposite' }}]\n{}{}",
        panel("f", 1.0),
        panel("b", -1.0)
    )
}

/// A snood, and a cuff that is beside the figure.
#[test]
fn a_tube_that_is_not_round_the_trunk_is_sewn_where_it_is_placed() {
    for (place, width) in [([0.0, 1.48], 0.4), ([1.3, 0.8], 0.12)] {
        let places = positions(&sewn(&format!("{}{MANNEQUIN}", tube(place, width, 0.3))).unwrap());
        let middle = mean(&places);
        assert_abs_diff_eq!(middle, Vec3::new(place[0], place[1] + 0.075, 0.0), epsilon = 0.05);
    }
}

/// Its waist fits between the figure's waist, at 1.08 m, and its hip.
#[test]
fn a_circle_skirt_goes_under_the_arms_wherever_it_is_placed() {
    for height in [1.06, 1.16] {
        let places = positions(&sewn(&format!("{}{MANNEQUIN}", circle_skirt(height))).unwrap());
        let highest = places.iter().filter(|at| at.xz().norm() < 0.17).map(|at| at.y).fold(0.0, f64::max);
        assert!((1.0..1.17).contains(&highest), "{height}: {highest}");
    }
}

#[test]
fn a_waist_that_closes_round_the_neck_fails() {
    let error = sewn(&format!("{}{MANNEQUIN}", circle_skirt(1.75).replace("0.6", "0.3"))).unwrap_err();
    assert_eq!(error.cause(), Cause::WornWrongly, "{error}");
}

#[test]
fn panels_that_say_what_they_are_on_are_stood_up_sewn_and_worn() {
    let (workspace, text) = (Workspace::new(), format!("{}{MANNEQUIN}", tee()));
    workspace.write("tee.toml", &text);
    let facts = Inspection::of_file(workspace.path("tee.toml"), &[]).unwrap().to_string();
    // Two sides, two shoulders, two underarms and two armholes.
    assert_eq!(facts.matches("direction = \"opposite\"").count(), 8, "{facts}");
    let places = positions(&sewn(&text).unwrap());
    let [lowest, highest] = bounds(&places).map(|corner| corner.y);
    assert!(
        (1.39..1.48).contains(&highest) && (0.55..0.66).contains(&(highest - lowest)),
        "{lowest}, {highest}"
    );
    for side in [-1.0, 1.0] {
        assert!(places.iter().any(|at| side * at.x > 0.3 && at.y > 1.2));
    }
    assert!(
        scene_refusal(&text.replace("'right arm'", "'left arm'"))
            .contains("another panel is on the same part")
    );
}

/// Trousers whose four panels are all drawn facing one way, for a leg of this `length` and a hip of about 1.1 m.
fn trousers(length: f64) -> String {
    let panel = |(name, side, back): (&str, &str, f64)| {
        let [crotch, rise, through, top] = [0.0, 0.09, 0.025, 0.27].map(|height| length + height);
        format!(
            "[[cloth.panel]]\nname = '{name}'\non = '{side} leg'\nedge = 0.06\noutline = [[0, 0], [0.24, 0], [{}, {crotch}], {{ to = [0.26, {rise}], through = [{}, {through}] }}, [0.22, {top}], [0.02, {top}], [0, {rise}]]\n",
            0.31 + back,
            0.28 + back / 4.0
        )
    };
    let panels =
        [("lf", "left", 0.0), ("lb", "left", 0.05), ("rb", "right", 0.05), ("rf", "right", 0.0)].map(panel);
    format!("[[cloth]]\nname = 'trousers'\nfabric = 'shirting'\nwarp = [0, 1, 0]\n{}", panels.concat())
}

/// The fronts are the narrower panels, and each is a group of the mesh that is written.
#[test]
fn legs_of_two_pieces_are_worn_with_their_backs_behind() {
    let workspace = Workspace::with_scene(&format!(
        "solve = {{ dt = 1e-4, duration = 1e-4, integrator = 'backward-euler' }}\n{}{MANNEQUIN}",
        trousers(0.65)
    ));
    workspace.selvedge("run scene.toml --out out", 0);
    let (mesh, text) = (workspace.mesh("out/trousers.obj"), workspace.read("out/trousers.obj"));
    let (mut triangles, mut group, mut sums) =
        (mesh.triangles().iter(), "", std::collections::BTreeMap::<_, Vec3>::new());
    for line in text.lines() {
        group = line.strip_prefix("g ").unwrap_or(group);
        if line.starts_with("f ") {
            *sums.entry(group).or_default() += mesh.positions()[triangles.next().unwrap()[0]];
        }
    }
    let sides = Vec::from_iter(sums.iter().map(|(name, sum)| (*name, sum.x > 0.0, sum.z > 0.0)));
    assert_eq!(sides, [("lb", true, false), ("lf", true, true), ("rb", false, false), ("rf", false, true)]);
}

#[test]
fn a_front_in_two_halves_is_sewn_down_its_centre() {
    let half = |name: &str| {
        format!(
            "[[cloth.panel]]\nname = '{name}'\non = 'front'\nedge = 0.06\noutline = [[0, -0.26], [0.4, -0.26], {{ to = [0.61, -0.21], through = [0.52, -0.21] }}, [0.65, -0.085], [0.55, 0], [0, 0]]\n"
        )
    };
    let whole = tee();
    let (start, end) =
        (whole.find("[[cloth.panel]]").unwrap(), whole.find("[[cloth.panel]]\nname = 'back'").unwrap());
    let places = positions(
        &sewn(&[&whole[..start], &half("a"), &half("b"), &whole[end..], MANNEQUIN].concat()).unwrap(),
    );
    let lowest_at_neck =
        places.iter().filter(|at| at.x.abs() < 0.015 && at.z > 0.0).map(|at| at.y).fold(0.0, f64::max);
    let shoulder = places.iter().map(|at| at.y).fold(0.0, f64::max);
    assert!(
        (1.39..1.48).contains(&shoulder) && (0.03..0.1).contains(&(shoulder - lowest_at_neck)),
        "{shoulder}, {lowest_at_neck}"
    );
}

/// The mannequin's thighs are drawn together until they overlap by 2 mm.
#[test]
fn thighs_that_touch_yield_to_trousers() {
    let workspace = Workspace::new();
    let still = "solve = { dt = 1e-4, duration = 1e-4, integrator = 'backward-euler' }\n";
    let body = selvedge::Obstacle::mannequin(1.7, [0.92, 0.74, 1.0]).unwrap();
    let mut body = serde_json::to_value(body).unwrap();
    for at in body["mesh"]["positions"].as_array_mut().unwrap() {
        let [x, y] = [0, 1].map(|axis| at[axis].as_f64().unwrap());
        let nearness = (1.0 - ((y - 0.72) / 0.12).powi(4)).max(0.0) * (1.0 - (x / 0.09).powi(2)).max(0.0);
        at[0] = (x.signum() * (x.abs() - 0.04 * nearness).max(-0.001)).into();
    }
    serde_json::from_value::<selvedge::Mesh>(body["mesh"].take())
        .unwrap()
        .save(workspace.path("body.obj"))
        .unwrap();
    workspace.write(
        "scene.toml",
        &format!("{still}{}[[obstacle]]\nname = 'body'\nmesh = 'body.obj'", trousers(0.5)),
    );
    workspace.selvedge("run scene.toml --out out", 0);
    // Each thigh gives half of the overlap and of the room, which is 4 mm.
    let yielded = workspace.summary()["yielded"].as_f64().unwrap();
    assert!((0.003..0.008).contains(&yielded), "{yielded}");
    assert!(workspace.path("out/body_posed.obj").exists());
}

/// Two panels of 0.1 m square that hang side by side, with a `gap`.
fn pair(gap: f64, more: &str) -> String {
    let panel = |name: &str, x: f64| {
        format!(
            "[[cloth.panel]]\nname = '{name}'\norigin = [{x}, 0, 0]\naxes = [[1, 0, 0], [0, 1, 0]]\nedge = 0.025\npolygon = [[0, 0], [0.1, 0], [0.1, 0.1], [0, 0.1]]\n\
             sides = {{ r = [1, 2], top = [2, 3], l = [3, 0] }}\n"
        )
    };
    format!(
        "[[cloth]]\nfabric = 'shirting'\n{more}\n{}{}",
        panel("a", -0.1 - gap / 2.0),
        panel("b", gap / 2.0)
    )
}

#[test]
fn pins_hold_where_the_sewing_leaves_their_panels() {
    for gap in [0.01, 0.08] {
        let text = pair(
            gap,
            "pin = [{ side = 'top' }]\nseam = [{ sides = ['a.r', 'b.l'], direction = 'opposite' }]",
        );
        let scene = scene_of(&text);
        assert!(scene.warnings().is_empty(), "{:?}", scene.warnings());
        let places = positions(scene.simulation().run().unwrap());
        let [low, high] = bounds(&places);
        assert_abs_diff_eq!(low, Vec3::new(-0.1, 0.0, 0.0), epsilon = 1e-3);
        assert_abs_diff_eq!(high, Vec3::new(0.1, 0.1, 0.0), epsilon = 1e-3);
    }
}

#[test]
fn buttons_join_two_lips_only_at_their_places() {
    for (count, heights) in [(1, vec![0.05]), (4, vec![0.0, 0.1 / 3.0, 0.2 / 3.0, 0.1])] {
        let state = sewn(&pair(
            0.0,
            &format!("seam = [{{ sides = ['a.r', 'b.l'], direction = 'opposite', buttons = {count} }}]"),
        ))
        .unwrap();
        let mut ys = Vec::from_iter(positions(&state).iter().filter(|at| at.x.abs() < 1e-3).map(|at| at.y));
        ys.sort_by(f64::total_cmp);
        let single = Vec::from_iter(
            ys.chunk_by(|a, b| b - a < 2e-3).filter(|same| same.len() == 1).map(|same| same[0]),
        );
        assert_abs_diff_eq!(&single[..], &heights[..], epsilon = 1e-3);
    }
}

/// A cantilever of two strips, each 2 mm wide, sags by `w L⁴/8 EI`, where the seam adds to `w` and to `EI`.
#[test]
fn a_seam_has_the_rigidity_of_its_allowances_or_its_zip() {
    let (density, rigidity, length) = (0.5, 2e-3, 0.02_f64);
    let zip = 0.015 * 9.81 * 0.06_f64.powi(3);
    for (of_cloth, of_seam, mass, added) in
        [("allowance = 0.01", "", 0.0, 0.02 * rigidity), ("", ", zip = true", 0.015, zip)]
    {
        for edge in ["", "edge = 0.001"] {
            let strip = |name: &str, z: f64| {
                format!(
                    "[[cloth.panel]]\nname = '{name}'\norigin = [0, 0, {z}]\n{edge}\npolygon = [[0, 0], [{length}, 0], [{length}, 0.002], [0, 0.002]]\nsides = {{ near = [0, 1], far = [2, 3], root = [3, 0] }}\n"
                )
            };
            let text = format!(
                "[[cloth]]\nfabric = {{ density = {density}, thickness = 1e-4, stretch = 1e5, shear = 1e4, bending = {rigidity}, twist = {rigidity} }}\n{of_cloth}\npin = [{{ side = 'root', clamp = true }}]\n\
                 seam = [{{ sides = ['a.far', 'b.near'], direction = 'opposite'{of_seam} }}]\n{}{}",
                strip("a", 0.0),
                strip("b", 0.002)
            );
            let exact = (density * 0.004 + mass) * 9.81 * length.powi(4) / (8.0 * (rigidity * 0.004 + added));
            assert_relative_eq!(sag(scene_of(&text).simulation().run().unwrap()), exact, max_relative = 0.04);
        }
    }
}

#[test]
fn a_hem_is_turned_up_and_stitched() {
    let text = "[[cloth]]\nfabric = 'shirting'\npin = [{ side = 'top' }]\ncrease = [{ side = 'fold', angle = '170 deg' }]\n\
        seam = [{ sides = ['p.stitch', 'p.hem'], direction = 'same' }]\n[[cloth.panel]]\nname = 'p'\npolygon = [[0, 0], [0.1, 0], [0.1, 0.15], [0, 0.15]]\n\
        sides = { hem = [0, 1], top = [2, 3] }\nlines = { fold = [[0, 0.02], [0.1, 0.02]], stitch = [[0, 0.04], [0.1, 0.04]] }\naxes = [[1, 0, 0], [0, 1, 0]]";
    let lowest = positions(&sewn(text).unwrap()).iter().map(|at| at.y).fold(1.0, f64::min);
    assert_abs_diff_eq!(lowest, 0.02, epsilon = 0.003);
}

#[test]
fn a_shallow_start_is_repaired_unless_that_is_forbidden() {
    let scene = |depth: f64, more: &str| {
        format!(
            "[[cloth]]\nfabric = 'shirting'\n{more}\nmesh = {{ rectangle = [0.2, 0.2], cells = [8, 8] }}\n[[obstacle]]\nsphere = {{ center = [0.1, {}, 0.1], radius = 0.1 }}",
            depth - 0.1
        )
    };
    assert!(scene_with(&scene(0.002, ""), &[]).is_ok());
    assert!(scene_refusal(&scene(0.002, "untangle = false")).contains("intersects"));
    assert!(scene_refusal(&scene(0.02, "")).contains("intersects"));
    let needle = scene(-1.0, "")
        + "\n[[obstacle]]\ncapsule = { ends = [[0.11, -1, 0.093], [0.11, 1, 0.093]], radius = 1e-4 }";
    let said = scene_with(&needle, &[])
        .map_or_else(|error| error.to_string(), |scene| scene.simulation().run().unwrap_err().to_string());
    assert!(said.contains("intersects"), "{said}");
}

#[test]
fn groups_choose_the_parts_of_a_file() {
    let floors = "v 0 0 0\nv 0 0 1\nv 1 0 0\nv 0 0.03 0\nv 0 0.03 1\nv 1 0.03 0\ng body\nf 1 2 3\ng helper\nusemtl see through\nf 4 5 6\n";
    let rest = |groups: &str| {
        let text = format!(
            "[[cloth]]\nfabric = 'shirting'\nmesh = {{ rectangle = [0.1, 0.1], cells = [2, 2], origin = [0.1, 0.04, 0.1] }}\n[[obstacle]]\nmesh = 'a.obj'\n{groups}"
        );
        scene_with(&text, &[("a.obj", floors)]).map(|scene| positions(scene.simulation().run().unwrap())[0].y)
    };
    assert_abs_diff_eq!(rest("groups = ['body']").unwrap(), 0.0, epsilon = 1e-3);
    assert_abs_diff_eq!(rest("groups = ['see through']").unwrap(), 0.03, epsilon = 1e-3);
    let posed = "groups = ['body']\nkeyframes = [{ time = 0, mesh = 'a.obj' }]";
    assert_abs_diff_eq!(rest(posed).unwrap(), 0.0, epsilon = 1e-3);
    assert!(rest("groups = ['bdy']").unwrap_err().to_string().contains("body"));
}

/// A triangle of unit sides along x and z, in a node that is doubled and turned by a right angle inside one that is moved.
#[test]
fn a_gltf_file_may_have_an_escaped_buffer_and_compact_uvs() {
    let (workspace, corners) = (Workspace::new(), [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
    workspace
        .write("ö 1.bin", &[corners.map(f32::to_le_bytes).concat(), vec![0, 255, 51, 255, 0, 204]].concat());
    workspace.write(
        "mesh.gltf",
        r#"{"scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "buffers": [{"uri": "%C3%B6%201.bin"}], "bufferViews": [{"buffer": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3},
        {"bufferView": 0, "byteOffset": 36, "componentType": 5121, "normalized": true, "count": 3}]}"#,
    );
    // The UVs span a fifth of their range, so the triangle is cut with legs of 1 m.
    let cloth = "mesh = 'mesh.gltf', fabric = 'sailcloth', rest = 'uv', uv_unit = 5, remesh = false";
    workspace.write("scene.toml", &format!("cloth = [{{ {cloth}, pin = [{{ vertices = [0, 1, 2] }}] }}]"));
    workspace.selvedge("run scene.toml --out out", 0);
    assert_relative_eq!(
        workspace.summary()["cloths"][0]["mass"].as_f64().unwrap(),
        0.11,
        max_relative = 1e-6
    );
}

#[test]
fn a_gltf_file_has_its_nodes_places() {
    let workspace = Workspace::new();
    for name in ["mesh.gltf", "mesh.glb"] {
        workspace.write(name, &sample(name));
        let mesh = workspace.mesh(name);
        for (found, exact) in
            mesh.positions().iter().zip([[0.0, 1.0, 0.0], [0.0, 1.0, -2.0], [2.0, 1.0, 0.0]])
        {
            assert_abs_diff_eq!(*found, Vec3::from(exact), epsilon = 1e-6);
        }
        assert_eq!(mesh.triangles(), [[0, 1, 2]]);
    }
}
