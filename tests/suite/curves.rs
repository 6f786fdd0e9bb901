//! Measured laws: whole lab sheets, curves, loops and jamming.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use approx::assert_relative_eq;
use selvedge::{Bench, Card, Fabric, Fit, Readings, Strip};

use crate::cards::{FAST, HEAD, KES, YARNS, card, shown};
use crate::cases::GF_PER_CM;
use crate::common::*;
use crate::workspace::Workspace;

const SHEET: &str = "[kes]\nEMT = [3.02, 9.58]\nWT = [4.9, 13.5]\nRT = [68, 35]\nB = [0.033, 0.0164]\n2HB = [0.02, 0.008]\nG = 0.744\n2HG = 1.1\n2HG5 = 2.6\n";

fn assert_reads(readings: &Readings, name: &str, expected: [f64; 2], unit: f64) {
    assert_relative_eq!(
        readings.get(name)[..],
        expected.map(|value| value * unit)[..],
        max_relative = 0.01,
        epsilon = 0.0
    );
}

/// The area of the polygon through the last `count` points of each specimen's curve.
fn areas(readings: &Readings, count: usize) -> [f64; 2] {
    let area = |angle: usize| {
        let curve = readings.specimens().nth(angle).unwrap().1;
        let sides = curve[curve.len().saturating_sub(count)..].windows(2);
        sides.map(|ends| (ends[1].0 - ends[0].0) * (ends[0].1 + ends[1].1) / 2.0).sum()
    };
    [area(0), area(1)]
}

#[test]
fn a_kes_card_gives_back_its_sheet_and_the_ledgers_loss_is_the_loops_area() {
    let card = card(&[HEAD, SHEET]).unwrap();
    assert_eq!(card.warnings(), [""; 0]);
    let pulled = Strip::default().run(card.fabric(), &YARNS).unwrap();
    assert_reads(&pulled, "extension", [3.02, 9.58], 0.01);
    assert_reads(&pulled, "work", [4.9, 13.5], GF_PER_CM);
    assert_reads(&pulled, "recovery", [68.0, 35.0], 0.01);
    assert_relative_eq!(pulled.get("loss")[..], areas(&pulled, usize::MAX)[..], max_relative = 0.03);

    let sheared = Bench::ShearCycle.run(card.fabric(), &YARNS).unwrap();
    assert_reads(&sheared, "shear_rigidity", [0.744; 2], GF_PER_CM.to_degrees());
    assert_reads(&sheared, "hysteresis", [1.1; 2], GF_PER_CM);
    assert_reads(&sheared, "hysteresis_5", [2.6; 2], GF_PER_CM);
    assert_reads(&sheared, "loss", areas(&sheared, 129), 1.0);

    let bent = Bench::BendingCycle.run(card.fabric(), &YARNS).unwrap();
    assert_reads(&bent, "bending_rigidity", [0.033, 0.0164], 1e-4 * GF_PER_CM);
    assert_reads(&bent, "hysteresis", [0.02, 0.008], 0.01 * GF_PER_CM);
    assert_relative_eq!(bent.get("loss")[..], areas(&bent, 101)[..], max_relative = 0.02);
}

#[test]
fn sheets_are_read_as_labs_write_them() {
    let same = |text: &str| {
        let values = |card: Card| {
            Vec::from_iter(
                card.to_string()
                    .lines()
                    .map(|line| line.split('#').next().unwrap().trim().to_owned())
                    .filter(|line| !line.is_empty()),
            )
        };
        assert_eq!(values(card(&[text]).unwrap()), values(card(&[HEAD, SHEET]).unwrap()), "{text}");
    };
    let whole = [HEAD, SHEET].concat();
    same(&whole.replace("EMT = [3.02, 9.58]", "em-1 = 3.02\nEM_weft = \"9.58 %\""));
    same(
        &whole
            .replace("[4.9, 13.5]", "[\"4.9 g.cm/cm2\", \"13.5 gfcm/cm²\"]")
            .replace("0.744", "\"0.744 gf/(cm degree)\""),
    );
    same(&[SHEET, "W = 16.2\nTo = 0.44\nMIU = [0.2, 0.21]\nSMD = 4\nLC = 0.3\nWC = 0.2\nRC = 55\n"].concat());
    let original = card(&[&whole]).unwrap();
    let [first, again] = [&original, &card(&[&original.to_string()]).unwrap()]
        .map(|card| Strip::default().run(card.fabric(), &[0.5]).unwrap());
    for name in ["extension", "work", "recovery"] {
        assert_relative_eq!(again.get(name)[0], first.get(name)[0], max_relative = 1e-3);
    }
    for (from, to, expected) in [
        ("G = 0.744", "G = 0.744\nEM = 3", "a second time"),
        ("B = [0.033, 0.0164]", "B1 = 0.033", "one yarn only"),
        ("68", "680", "impossible"),
        ("[0.033,", "[\"0.033 mm\",", "a bare number is in gf cm2/cm"),
    ] {
        let error = card(&[&whole.replace(from, to)]).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }

    let knit = "[kes]\nEM = [12, 25]\nB = 0.01\nG = 0.5\n";
    assert!(card(&[HEAD, knit, "WT = [1.2, 2.4]\n"]).unwrap().warnings().concat().contains("kes.load"));
    let heavy = card(&[HEAD, knit, "WT = [80, 90]\n"]).unwrap_err().to_string();
    assert!(heavy.contains("WT") && heavy.contains("LT of 2.67"), "{heavy}");
    let [light, standard] =
        ["load = 50\n", ""].map(|load| shown(&card(&[HEAD, knit, load]).unwrap(), "stretch")[0]);
    assert_relative_eq!(standard / light, 10.0, max_relative = 1e-4);

    let fast =
        card(&[HEAD, "[fast]\nE5 = [0.2, 0]\nE20 = 0.6\nE100 = 2\nB = 5\nEB5 = 4\nRS = -0.5\n"]).unwrap();
    let pulled = Bench::Tensile.run(fast.fabric(), &YARNS).unwrap();
    assert_relative_eq!(pulled.get("extension_5")[0], 0.002, max_relative = 1e-3);
    assert_reads(&pulled, "extension_100", [0.02; 2], 1.0);
}

/// A jersey whose extension is `a ln(1 + F/F₀)`, for a force in N/m.
fn jersey(force: f64) -> f64 {
    0.2 * (force / 6.0).ln_1p()
}

#[test]
fn a_card_takes_its_curves_from_a_testers_cycles_a_table_or_its_crimp() {
    let workspace = Workspace::new();
    // The way back has 0.6 of the force, so that share of the work returns.
    let cycle = |top: f64| {
        let forces = (0..=300).map(move |step| top * (f64::from(step) / 300.0).powi(3));
        let rows =
            forces.clone().map(|force| (force, force)).chain(forces.rev().map(|force| (force, 0.6 * force)));
        String::from_iter(
            rows.map(|(force, read)| {
                format!("{};{}\n", 200.0 * jersey(force), read / 20.0).replace('.', ",")
            }),
        )
    };
    workspace.write(
        "pull.csv",
        &format!("Specimen 1\nElongation;Load\nmm;N/5cm\n{}{}", cycle(100.0), cycle(500.0)),
    );
    let text = "shear = 30\nbending_curve = [[50, 2e-4], [\"1.5 /cm\", 4e-4], [300, 5.5e-4]]\nstretch_curve.warp = { file = \"pull.csv\", length = \"20 cm\" }\n\
        stretch_curve.weft = { crimp = \"4 %\", slack = 200, taut = \"20 kN/m\" }\n";
    workspace.write("card.toml", &[HEAD, text].concat());
    let card = Card::load(workspace.path("card.toml")).unwrap();
    assert_relative_eq!(shown(&card, "recovery")[..], [0.6, 1.0][..], max_relative = 0.01);
    let (pulled, scale) =
        (Bench::Tensile.run(card.fabric(), &YARNS).unwrap(), 0.04 / (1.0 / 200.0 - 1.0 / 2e4));
    for (name, load) in [("extension_5", 5.0), ("extension_100", 100.0), ("extension_500", 500.0)] {
        let force: f64 = load * GF_PER_CM;
        assert_reads(
            &pulled,
            name,
            [jersey(force), force / 2e4 + 0.04 * (1.0 - (-force / scale).exp())],
            1.0,
        );
    }
    assert_reads(
        &Bench::BendingCycle.run(card.fabric(), &YARNS).unwrap(),
        "bending_rigidity",
        [2e-6; 2],
        1.0,
    );

    for (from, to, expected) in [
        ("4e-4]", "1e-4]", "does not rise"),
        ("pull.csv", "none.csv", "cannot be read"),
        (", length = \"20 cm\"", "", "specimen's `length`"),
        ("slack = 200", "slack = 3e4", "no stiffer"),
        ("shear = 30", "shear = 30\njamming = 40", "with its unit"),
        ("shear = 30", "shear = 30\nrecovery = 60", "0.2 to 1"),
        ("shear = 30", "shear = 30\ncoupling = 100", "slack yarns"),
    ] {
        workspace.write("card.toml", &[HEAD, &text.replace(from, to)].concat());
        let error = Card::load(workspace.path("card.toml")).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    workspace.write("card.toml", &[HEAD, "stretch = 9000\n", text].concat());
    assert!(Card::load(workspace.path("card.toml")).unwrap().warnings()[0].contains("multiplies the forces"));
}

#[test]
fn a_fit_follows_a_knits_curve_and_widens_its_error_where_the_law_cannot() {
    let curve = |loads: &[f64]| Vec::from_iter(loads.iter().map(|&force| (jersey(force), force)));
    let start = card(&[HEAD, "stretch = 500\nshear = 30\nbending = 2e-6\n"]).unwrap();
    let fit = |loads: &[f64]| {
        Fit::default().vary("stretch.weft").tensile(FRAC_PI_2, &curve(loads)).run(&start, |_| ()).unwrap()
    };
    // None of the loads that are checked was fitted.
    let pulled = Bench::Tensile
        .run(fit(&[2.0, 7.0, 15.0, 35.0, 70.0, 150.0, 300.0, 550.0]).card().fabric(), &[FRAC_PI_2])
        .unwrap();
    for &(extension, force) in pulled.specimens().next().unwrap().1 {
        assert_relative_eq!(extension, jersey(force), max_relative = 0.02, epsilon = 1e-9);
    }
    assert!(fit(&[20.0, 500.0]).factors().next().unwrap().2.unwrap() > 0.2);
}

#[test]
fn a_weave_jams_and_a_run_says_when_it_leaves_what_was_measured() {
    let workspace = Workspace::new();
    let bias = |keys: &str| {
        workspace.write("card.toml", &[HEAD, "bending = 2e-6\nshear = 30\n", keys].concat());
        workspace.selvedge("lab tensile card.toml --angle 45 --out out", 0);
        let summary = workspace.summary();
        (summary["health"]["shear_angle_degrees"].as_f64().unwrap(), summary["warnings"].to_string())
    };
    let (free, jammed) =
        (bias("stretch = 2e4\njamming = false\n"), bias("stretch = 2e4\njamming = \"35 deg\"\n"));
    assert!(free.0 > 70.0 && free.1.contains("`jamming`"), "{free:?}");
    assert!((25.0..35.0).contains(&jammed.0) && jammed.1 == "[]", "{jammed:?}");
    let assumed = bias("stretch = 2e4\n");
    assert!((jammed.0..45.0).contains(&assumed.0) && assumed.1.contains("only assumed"), "{assumed:?}");
    let beyond = bias("stretch_curve = [[0.005, 20], [0.01, 100]]\njamming = \"35 deg\"\n").1;
    assert!(beyond.contains("was measured to 1.0 %"), "{beyond}");
}

fn solved(text: &str) -> selvedge::State {
    scene_of(text).simulation().run().unwrap().clone()
}

const KNIT: &str =
    "density = 0.16, thickness = 2e-4, bending = 1e-7, stretch_curve = [[0.1, 4], [0.25, 15], [0.5, 70]]";

/// Laplace's law. At 25 % the band's tension is 15 N for each metre of its width at rest.
#[test]
fn a_knit_band_presses_a_cylinder_with_its_tension_over_the_radius() {
    let (radius, rest) = (0.05, 0.04);
    let ring = |radius: f64| {
        let vertex = |index: usize| {
            let (sin, cos) = (TAU * (index % 48) as f64 / 48.0).sin_cos();
            format!("v {} {} {}\n", radius * cos, 0.005 * (index / 48) as f64, radius * sin)
        };
        let face = |index: usize| {
            let next = index - index % 48 + (index + 1) % 48;
            format!("f {} {} {} {}\n", index + 1, next + 1, next + 49, index + 49)
        };
        String::from_iter((0..5 * 48).map(vertex).chain((0..4 * 48).map(face)))
    };
    let workspace = Workspace::new();
    workspace.write("rest.obj", &ring(rest));
    workspace.write("start.obj", &ring(1.02 * radius));
    let state = solved(&format!(
        "gravity = [0, 0, 0]\n[[cloth]]\nmesh = {:?}\nstart = {:?}\nremesh = false\nwarp = [0, 1, 0]\nfabric = {{ {KNIT}, shear = 30 }}\n\
         [[obstacle]]\ncylinder = {{ ends = [[0, -1, 0], [0, 1, 0]], radius = {} }}\nfriction = 0.3\n",
        workspace.path("rest.obj"),
        workspace.path("start.obj"),
        radius - 2e-4,
    ));
    let pressures = state.cloths().next().unwrap().field(selvedge::Field::BodyPressure).values;
    assert_relative_eq!(pressures[96..144].iter().sum::<f64>() / 48.0, 15.0 / radius, max_relative = 0.02);
}

/// A first loading does not feel the loops, on any mesh that a solve goes through. Flat triangles come near only if they do not lock.
#[test]
fn a_bias_strip_has_one_force_on_adapting_flat_and_the_labs_meshes() {
    let weave = "density = 0.1, thickness = 1e-4, bending = 5e-6, stretch_curve = [[0.005, 8], [0.02, 100]], shear_curve = [[0.3, 0.5], [0.55, 4], [0.7, 40]]";
    let force = |mesh: &str, keys: &str| {
        let state = solved(&format!(
            "gravity = [0, 0, 0]\nsolve.max_unknowns = 10000\n[[cloth]]\nmesh = {{ rectangle = [0.08, 0.05]{mesh} }}\nfabric = {{ {weave}{keys} }}\nwarp = [1, 0, 1]\nself_contact = false\n\
             pin = [{{ box = [[-1, -1, -1], [1, 1, 1]], axes = \"y\" }}, {{ line = [[0, 0, 0], [0, 0, 0.05]] }},\n\
             {{ name = \"jaw\", line = [[0.08, 0, 0], [0.08, 0, 0.05]], move = [0.012, 0, 0] }}]\n"
        ));
        state.support("jaw").unwrap().force().x / 0.05
    };
    let (elastic, loops) = (force("", ""), ", recovery = 0.5, shear_recovery = 0.2");
    assert_relative_eq!(force("", loops), elastic, max_relative = 0.01);
    assert_relative_eq!(force(", cells = [48, 30]", loops), elastic, max_relative = 0.15);
    let fabric = Fabric::woven(0.1, 1e-4, [1.0; 2], 1.0, [5e-6; 2])
        .stretch_curves([&[(0.005, 8.0), (0.02, 100.0)]; 2])
        .shear_curve(&[(0.3, 0.5), (0.55, 4.0), (0.7, 40.0)]);
    let pulled = Strip::default().size(0.08, 0.05).load(elastic).run(&fabric, &[FRAC_PI_4]).unwrap();
    assert_relative_eq!(pulled.get("extension")[0], 0.15, max_relative = 0.03);
}

#[test]
fn a_drapes_range_grows_with_the_doubt_in_its_card() {
    let cards = [&[HEAD, "bending = 5e-6\n", KES][..], &[HEAD, KES, FAST], &[HEAD, KES], &[HEAD, FAST]]
        .map(|parts| card(parts).unwrap());
    let drape = selvedge::Cusick::default().edge(0.03).specimens(1).run(cards[0].fabric(), || ()).unwrap();
    let [direct, both, kes, fast] = cards.map(|card| drape.range(&card));
    assert!(
        both[0] < direct[0]
            && direct[0] < drape.coefficient()
            && drape.coefficient() < direct[1]
            && direct[1] < both[1]
    );
    assert!(kes == fast && kes[0] < both[0] && kes[1] > both[1]);
}
