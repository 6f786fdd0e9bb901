//! Testers' files, the cards that name them, and cards that amend others.

use approx::assert_relative_eq;
use selvedge::{Bench, Card, Fit, RawReadings};

use crate::cards::{FAST, HEAD, KES, card, shown};
use crate::cases::GF_PER_CM;
use crate::cases::analyzer::physics;
use crate::cases::fuzz::{MATERIAL, material_archive, workbook, worksheet};
use crate::common::*;
use crate::workspace::Workspace;

/// A card whose `stretch_curve` has these keys beside its file.
fn with_file(name: &str, bytes: &[u8], keys: &str) -> Result<Card, String> {
    let workspace = Workspace::new();
    workspace.write(name, bytes);
    workspace.write(
        "card.toml",
        &format!("{HEAD}shear = 40\nbending = 1e-5\nstretch_curve = {{ file = {name:?}{keys} }}"),
    );
    Card::load(workspace.path("card.toml")).map_err(|error| error.to_string())
}

/// The card of a strip of 100 mm by 50 mm, from its rows in mm and N.
fn recorded(rows: impl Iterator<Item = [f64; 2]>) -> Card {
    let text = "Extension (mm),Load (N)\n".to_owned()
        + &String::from_iter(rows.map(|[at, force]| format!("{at:.4},{force:.4}\n")));
    with_file("a.csv", text.as_bytes(), ", length = 0.1, width = 0.05").unwrap()
}

/// The warp's extensions at 5 and at 100 gf/cm.
fn extensions(card: &Card) -> [f64; 2] {
    let pulled = Bench::Tensile.run(card.fabric(), &[0.0]).unwrap();
    ["extension_5", "extension_100"].map(|name| pulled.get(name)[0])
}

#[test]
fn a_recording_is_tared_for_slack_the_jaws_position_and_a_pretension() {
    // The strip takes 3 N for each mm, which is 6 kN/m.
    let noise = |row: i32| 0.02 * (f64::from(row) * 2.4).sin();
    for (what, slack, zero, preload, offset, noisy, rows) in [
        ("none", 0.0, 0.0, 0.0, 0.0, 0.0, 100),
        ("noise", 0.0, 0.0, 0.0, 0.0, 1.0, 100),
        ("slack", 3.05, 0.0, 0.0, 0.0, 0.0, 100),
        ("slack and noise", 3.05, 0.0, 0.0, 0.0, 1.0, 100),
        ("slack and dense noise", 3.05, 0.0, 0.0, 0.0, 1.0, 5000),
        ("slack and a load cell's offset", 3.05, 0.0, 0.0, 0.7, 1.0, 100),
        ("the jaws", 0.0, 100.0, 0.0, 0.0, 0.0, 100),
        ("a pretension", 0.0, 0.0, 1.5, 0.0, 0.0, 100),
        ("a pretension and dense noise", 0.0, 0.0, 1.5, 0.0, 1.0, 5000),
        ("the jaws and a pretension", 0.0, 100.0, 1.5, 0.0, 0.0, 100),
        ("the same in a short table", 0.0, 100.0, 1.5, 0.0, 0.0, 5),
        ("slack in a short table", 3.0, 0.0, 0.0, 0.0, 0.0, 20),
    ] {
        let row = |row: i32| {
            let at = 20.0 * f64::from(row) / f64::from(rows);
            [zero + at, offset + preload + 3.0 * (at - slack).max(0.0) + noisy * noise(row)]
        };
        let card = recorded((0..=rows).map(row));
        let ([low, high], share) = (extensions(&card), 0.01 + 0.15 * noisy);
        assert!((low * 6e3 / (5.0 * GF_PER_CM) - 1.0).abs() < share, "{what}: {low}\n{card}");
        assert!((high * 6e3 / (100.0 * GF_PER_CM) - 1.0).abs() < 0.01, "{what}: {high}\n{card}");
        assert_eq!(card.warnings(), [""; 0], "{what}");
    }
    let pull = |at: f64| 3.0 * (at - 4.0).max(0.0);
    for (what, row) in [
        (
            "a position with few digits",
            &(|at: f64| [100.0 + (10.0 * at).round() / 10.0, pull(at)]) as &dyn Fn(f64) -> [f64; 2],
        ),
        ("a position with noise", &|at| [at + 0.02 * (1e3 * at).sin(), pull(at)]),
        ("a position that falls", &|at| [350.0 - at, pull(at)]),
        ("a load cell that drifts", &|at| [at, 0.03 * at.min(4.0) + pull(at)]),
        ("a pretension that is taken up in place", &|at| [(at - 5.0).max(0.0), pull(at)]),
    ] {
        let card = recorded((0..=2000).map(|step| row(0.01 * f64::from(step))));
        assert!((extensions(&card)[1] * 6e3 / (100.0 * GF_PER_CM) - 1.0).abs() < 0.02, "{what}\n{card}");
    }
    // A weave's crimp is no slack.
    let toe = recorded((0..=400).map(|row| [0.02 * f64::from(row), 0.1 * (f64::from(row) / 60.0).exp_m1()]));
    assert_relative_eq!(extensions(&toe)[0], 0.012 * (0.5 * 5.0 * GF_PER_CM).ln_1p(), max_relative = 0.01);
}

#[test]
fn a_curve_that_softens_is_followed_to_its_end_and_one_that_falls_is_named() {
    // F = 120 √(e/2) N/m at the extension e, so its stress falls past e = 1.
    let soft = recorded((0..=200).map(|row| [f64::from(row), 6.0 * (f64::from(row) / 200.0).sqrt()]));
    assert_relative_eq!(extensions(&soft)[1], 2.0 * (100.0 * GF_PER_CM / 120.0).powi(2), max_relative = 0.01);
    assert_eq!(soft.warnings(), [""; 0]);
    let yielding = recorded([[1.0, 5.0], [2.0, 9.0], [4.0, 8.0], [6.0, 7.0]].into_iter());
    assert!(
        yielding.warnings()[0].contains("does not rise above 180 between 0.02 and 0.06"),
        "{:?}",
        yielding.warnings()
    );
}

#[test]
fn testers_tables_and_workbooks_give_the_same_curve() {
    let (specimen, table) =
        (", length = 0.2, width = 0.05", "Test 7\nTime (s),Stroke (mm),Force (kN)\n1,10,0.1\n2,30,1.25");
    let sheets = [worksheet("Operator,Date\nA,B"), worksheet(table), worksheet(&table.replace("1.25", "2"))];
    let book = |count: usize| workbook(&Vec::from_iter(sheets[..count].iter().map(String::as_bytes)));
    let check = |card: Result<Card, String>| {
        let text = card.unwrap().to_string();
        assert!(text.contains("[0.05, 2000.0], [0.15, 25000.0],\n"), "{text}");
    };
    check(with_file("a.xlsx", &book(2), specimen));
    let heading = |text| format!("<c t='inlineStr'><is><t>{text}</t></is></c>");
    let rows = [(0.05, 100), (0.15, 1250)]
        .map(|(strain, force)| format!("<row><c s='1'><v>{strain}</v></c><c><v>{force}</v></c></row>"));
    let sheet = format!(
        "<worksheet><sheetData><row>{}{}</row>{}</sheetData></worksheet>",
        heading("Strain (%)"),
        heading("Load (N)"),
        rows.concat()
    );
    check(with_file("a.xlsx", &workbook(&[sheet.as_bytes()]), specimen));
    check(with_file("a.xlsx", &book(3), &format!("{specimen}, sheet = 's1'")));
    assert!(with_file("a.xlsx", &book(3), specimen).unwrap_err().contains("[\"S1\", \"S2\"]"));
    for (text, keys) in [
        (table, ""),
        (
            "Maximum load,Extension at break\n1250,30\nTensile strain (Extension),Tensile extension,Load\n(%),(mm),(N)\n5,10,100\n15,30,\"1,250.0\"",
            "",
        ),
        ("Standardweg [mm];Standardkraft [N]\n10,0;100\n30,0;1.250", ""),
        ("\"Displacement, mm\"\tForce / N\n10\t100\n30\t1\u{a0}250", ""),
        ("Strain (%),Force (N/m),Force (kN/m)\n5,2000,2\n15,25'000,25", ""),
        ("No,extension (mm),force (N)\n1,10,100\n2,30,1250\nMean,20,675", ""),
        ("extension,force\n1,kN/m\n0.05,2\n0.15,25", ""),
        ("No,Grip separation (mm),force (N)\n1,10,100\n2,30,1250\n\nGauge length / Width,200,5000", ""),
        ("extension (mm),force (N)\n10,100\n30,1250\nPeak load (N),1250", ""),
        ("L (mm),P (N)\n10,100\n30,1250", ", columns = ['l', 'P']"),
        ("extension,force,extension,force\nmm,N,mm,N\n1,1,10,100\n2,2,30,1250\n3,3,,", ", columns = [3, 4]"),
    ] {
        check(with_file("a.csv", text.as_bytes(), &format!("{specimen}{keys}")));
    }
    for (bytes, cause) in [
        (&b"L (mm),P (N)\n10,100\n"[..], "seem to be [\"L (mm)\", \"P (N)\"]"),
        (
            b"extension (mm),force (N),extension (mm),force (N)\n1,1,10,100\n",
            "columns 1 (\"extension (mm)\") and 3",
        ),
        (b"extension (\xb5m),force (N)\n1,1\n", "not saved as UTF-8"),
        (b"extension (mm),Force lbs\n1,1\n", "\"Force lbs\" has no unit"),
    ] {
        let said = with_file("a.csv", bytes, specimen).unwrap_err();
        assert!(said.contains(cause), "{said}");
    }
    let summed =
        with_file("a.csv", b"extension,force\n0.01,1\n0.02,3\n0.03,7\n0.04,20\n0.1,31\n", "").unwrap();
    assert!(summed.warnings()[0].contains("a.csv:6") && summed.to_string().contains("[0.04, 20.0],\n"));
}

#[test]
fn a_u3m_material_and_its_archive_lead_to_their_physics() {
    let workspace = Workspace::new();
    std::fs::create_dir(workspace.path("data")).unwrap();
    workspace.write("data/physics.json", &physics(2));
    workspace.write("a.u3m", MATERIAL);
    workspace.write("a.u3ma", &material_archive(MATERIAL.as_bytes(), &physics(2)));
    let [direct, named, packed] = ["data/physics.json", "a.u3m", "a.u3ma"]
        .map(|name| format!("{:?}", RawReadings::load(workspace.path(name)).unwrap()));
    assert!(direct == named && direct == packed);
    assert!(workspace.refusal("fabric a.u3ma").contains("selvedge fit a.u3ma"));
    workspace.write("a.u3m", &MATERIAL.replace("\"data/physics.json\"", "null"));
    assert!(workspace.refusal("fit a.u3m --out out").contains("no measured physics"));
}

#[test]
fn a_lone_instrument_gives_what_both_would_at_their_usual_ratio() {
    let (kes, fast) =
        ("[kes]\nEM = 3\nG = 0.7\nB = ['4 uN m', '2 uN m']\n", "[fast]\nE100 = 1\nG = 30\nB = [10, 5]\n");
    let both = card(&[HEAD, kes, fast]).unwrap();
    for lone in [kes, fast].map(|sheet| card(&[HEAD, sheet]).unwrap()) {
        assert!(
            ["bending", "bending_friction"].iter().all(|key| shown(&lone, key) == shown(&both, key)),
            "{lone}"
        );
    }
    assert!(shown(&both, "bending_friction")[1] > 0.0);
}

#[test]
fn what_amends_a_card_is_not_overruled_by_it() {
    let base = [HEAD, "stretch = [9000, 4000]\nshear = 80\nbending = 3e-5\n"].concat();
    let constants = |keys: &str| {
        let text = format!(
            "gravity = [0, 0, 0]\n[[cloth]]\nmesh = {{ rectangle = [1, 1], cells = [1, 1] }}\nfabric = {{ card = 'base.toml', {keys} }}"
        );
        let workspace = Workspace::new();
        workspace.write("base.toml", &base);
        workspace.write("scene.toml", &text);
        workspace.selvedge("run scene.toml --out out", 0);
        assert_eq!(workspace.summary()["warnings"], serde_json::json!([]));
        let report = workspace.read("out/report.html");
        let resolved = report
            .split_once("A fabric, in SI units</summary><pre>")
            .unwrap()
            .1
            .split_once("</pre>")
            .unwrap()
            .0;
        card(&[resolved]).unwrap().fabric().constants()
    };
    // The constant of a curve with one point is its stress over its Green strain.
    let own = 10.0 / 1.05 / 0.05125;
    assert_relative_eq!(
        constants("stretch_curve = [[0.05, 10]]").stretch[..],
        [own; 2][..],
        max_relative = 1e-5
    );
    assert_relative_eq!(
        constants("stretch_curve.weft = [[0.05, 10]]").stretch[..],
        [9000.0, own][..],
        max_relative = 1e-5
    );
    assert_relative_eq!(
        constants("bending_curve = [[100, 2e-4]]").bending[0],
        2e-6,
        max_relative = 1e-5,
        epsilon = 0.0
    );
    assert_relative_eq!(constants("fast.G = 25").shear, 25.0, max_relative = 1e-5);
}

#[test]
fn a_fit_of_a_curve_gives_the_factor_on_the_card_that_it_was_given() {
    let start = card(&[HEAD, KES, FAST]).unwrap();
    let curve = [(0.1, 4.0), (0.2, 12.0), (0.3, 40.0), (0.4, 150.0)];
    let fitted = Fit::default().vary("stretch.warp").tensile(0.0, &curve).run(&start, |_| ()).unwrap();
    let [before, after] = [&start, fitted.card()].map(|card| card.fabric().constants().stretch[0]);
    assert_relative_eq!(after, 150.0 / 1.4 / 0.48, max_relative = 0.01);
    assert_relative_eq!(fitted.factors().next().unwrap().1, after / before, max_relative = 1e-9);
}

#[test]
fn a_sheet_with_a_recovery_converges_in_load_steps() {
    let scene = "solve.load_steps = 4\n[[cloth]]\nmesh = { rectangle = [0.12, 0.09] }\npin = [{ line = [[0, 0, 0], [0, 0, 0.09]], clamp = true }]\n\
        fabric = { density = 0.25, thickness = 8e-4, kes = { EM = [3, 9], B = [0.9, 0.6], 2HB = 0, G = 1.2, LT = 0.75, RT = 45 } }";
    let [elastic, looped] = [scene.replace(", RT = 45", ""), scene.into()].map(|text| {
        let mut simulation = scene_of(&text).simulation();
        (sag(simulation.run().unwrap()), simulation.trace().len())
    });
    // The yarns bear almost nothing, so their loops cannot change the sag.
    assert_relative_eq!(looped.0, elastic.0, max_relative = 1e-3);
    assert!(looped.1 < 3 * elastic.1, "{looped:?} and {elastic:?}");
}

#[test]
fn files_and_words_are_named_for_what_they_are() {
    let workspace = Workspace::new();
    workspace.write("body.fbx", "; FBX 7.4.0 project file");
    for command in ["check body.fbx", "fabric body.fbx", "run scene.toml --out out --set cloth.mesh=body.fbx"]
    {
        let said = workspace.refusal(command);
        assert!(
            said.contains(".fbx file, which is an unknown kind") && !said.contains("valid TOML"),
            "{said}"
        );
    }
    workspace.selvedge("check scene.toml --set solve.mode=Static --set cloth.membrane=Constant_Strain --set cloth.fabric=Shirting", 0);
    let latin =
        [b"# \xe9 in a comment does no harm\n".as_slice(), workspace.read("scene.toml").as_bytes()].concat();
    workspace.write("scene.toml", &latin);
    workspace.selvedge("check scene.toml", 0);
    workspace.write("scene.toml", &[b"title = 'Robe d\xe9t\xe9'\n".as_slice(), &latin].concat());
    assert!(
        workspace
            .refusal("check scene.toml")
            .contains("scene.toml:1: \"Robe d\u{fffd}t\u{fffd}\" has a character that was lost")
    );
}

#[test]
fn a_card_may_end_its_lines_in_any_way_and_a_sign_that_only_looks_right_is_named() {
    let text = format!("{HEAD}stretch = 100\nshear = 10\nbending = '1 uN m'\n");
    assert_eq!(card(&[&text.replace('\n', "\r")]).unwrap().to_string(), card(&[&text]).unwrap().to_string());
    for (plain, sign, name) in [(" = 10\n", "\u{a0}= 10\n", "no-break space"), ("'", "’", "curved quote")] {
        assert!(card(&[&text.replace(plain, sign)]).unwrap_err().to_string().contains(name));
    }
}

#[test]
fn what_an_amendment_measures_takes_the_place_of_the_bases() {
    // The report of the amended `base` has the line for `key` that the card `whole` has.
    let check = |base: &str, keys: &str, whole: &[&str], key: &str| {
        let cloth = "mesh = { rectangle = [1, 1], cells = [1, 1] }\npin = [{ vertices = [0] }]";
        let workspace =
            Workspace::with_scene(&format!("[[cloth]]\n{cloth}\nfabric = {{ card = 'base.toml', {keys} }}"));
        workspace.write("base.toml", base);
        workspace.selvedge("run scene.toml --out out --set gravity=[0,0,0]", 0);
        let whole = card(whole).unwrap().to_string();
        let line = whole.lines().find(|line| line.starts_with(key)).unwrap();
        assert!(workspace.read("out/report.html").contains(line.split('#').next().unwrap().trim()), "{line}");
    };
    let direct = format!("{HEAD}stretch = 100\nshear = 10\nbending = 1e-6\n");
    let fast = format!("{HEAD}[fast]\nE100 = 1\nG = 30\n");
    check(&format!("{fast}B = 5"), "fast.C = 25", &[&fast, "C = 25"], "bending =");
    check(&direct, "fast.W = 100", &[&direct.replace("density", "fast.W = 100 #")], "density");
    let plate = "isotropic = { young = 1e7, poisson = 0.3 }";
    check(&direct, plate, &[HEAD, plate], "stretch =");
}
