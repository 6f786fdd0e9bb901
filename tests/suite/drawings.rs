//! DXF files as pattern tools and CAD programs write them.

use std::f64::consts::PI;

use approx::assert_relative_eq;
use selvedge::Inspection;

use crate::cases::fuzz::{PATTERN, plain_dxf};
use crate::workspace::Workspace;

fn text(words: &str) -> String {
    format!("0 TEXT 8 1 10 0 20 0 1 {} ", words.replace(' ', "~"))
}

fn line(layer: &str, is_closed: bool, points: &[[f64; 2]]) -> String {
    let points = String::from_iter(points.iter().map(|[x, y]| format!("10 {x} 20 {y} ")));
    format!("0 LWPOLYLINE 8 {layer} 70 {} {points}", u8::from(is_closed))
}

fn rectangle(layer: &str, [left, bottom, right, top]: [f64; 4]) -> String {
    line(layer, true, &[[left, bottom], [right, bottom], [right, top], [left, top]])
}

fn block(name: &str, entities: &str) -> String {
    format!("0 BLOCK 2 {name} {entities}0 ENDBLK ")
}

fn file(header: &str, blocks: &str, entities: &str) -> String {
    format!("0 SECTION 2 HEADER {header}0 ENDSEC 0 SECTION 2 BLOCKS {blocks}0 ENDSEC 0 SECTION 2 ENTITIES {entities}0 ENDSEC 0 EOF ")
        .replace(' ', "\n")
        .replace('~', " ")
}

fn metric(entities: &str) -> String {
    file("", &block("Front", entities), &text("Units: METRIC"))
}

/// What `check` finds in a scene whose cloth has this pattern and these keys, or in the file alone: the facts and the warnings, or the error.
fn found(name: &str, bytes: &[u8], keys: Option<&str>) -> String {
    let workspace = Workspace::new();
    workspace.write(name, bytes);
    let cloth = format!("gravity = [0, 0, 0]\n[[cloth]]\npattern = {name:?}\nfabric = 'shirting'\n");
    workspace.write("scene.toml", &(cloth + keys.unwrap_or_default()));
    match Inspection::of_file(workspace.path(keys.map_or(name, |_| "scene.toml")), &[]) {
        Ok(found) => format!("{found}{}", found.warnings().join("\n")),
        Err(error) => error.to_string(),
    }
}

fn alone(dxf: &str) -> String {
    found("p.dxf", dxf.as_bytes(), None)
}

#[track_caller]
fn assert_areas(found: &str, expected: &[f64]) {
    let area = |line: &str| line.split_once(" m2, warp")?.0.rsplit(' ').next()?.parse().ok();
    let areas = Vec::<f64>::from_iter(found.lines().filter_map(area));
    assert_eq!(areas.len(), expected.len(), "{found}");
    assert_relative_eq!(areas[..], expected[..], max_relative = 5e-4);
}

/// The length of each of the first panel's sides, as the drawing labels them.
fn sides(dxf: &str, size: &str) -> Vec<String> {
    let workspace = Workspace::new();
    workspace.write("p.dxf", dxf);
    workspace.write("s.toml", &format!("[[cloth]]\npattern = 'p.dxf'\nfabric = 'shirting'\nsize = '{size}'"));
    let svg = Inspection::pattern_svg(workspace.path("s.toml"), &[]).unwrap();
    let label = |side: usize| Some(svg.split_once(&format!(">{side}: "))?.1.split('<').next()?.to_owned());
    (0..).map_while(label).collect()
}

#[test]
fn every_size_has_the_sides_notches_and_quantity_of_the_sample() {
    // The shoulder turns by 27° in M, which only its turn point makes a corner, and by 45° in L.
    let outline = |width: f64, rise: f64| {
        vec![[0.0, 0.0], [width, 0.0], [width, 500.0], [width - 200.0, 500.0 + rise], [0.0, 500.0 + rise]]
    };
    let marks = "0 POINT 8 4 10 100 20 0 0 POINT 8 2 10 200 20 600 ".to_owned() + &text("Quantity: 1,1");
    let nest_of = |sample: &[[f64; 2]], large: &[[f64; 2]]| {
        let size = |name: &str, points: &[[f64; 2]], marks: &str| {
            block(
                &format!("F_{name}"),
                &(text("Piece Name: Front")
                    + &text(&format!("Size: {name}"))
                    + &line("1", true, points)
                    + marks),
            )
        };
        file(
            "",
            &(size("L", large, "") + &size("M", sample, &marks)),
            &(text("Units: METRIC") + &text("Sample Size: M")),
        )
    };
    let nest = |large: &[[f64; 2]]| nest_of(&outline(400.0, 100.0), large);
    let graded = nest(&outline(480.0, 200.0));
    assert_eq!(sides(&graded, "M"), ["100", "300", "500", "224", "200", "600"]);
    assert_eq!(sides(&graded, "L"), ["120", "360", "500", "283", "280", "700"]);
    assert!(found("p.dxf", graded.as_bytes(), Some("size = 'L'")).contains("quantity 2"));
    let both = "size = 'L'\npanel = [{ name = 'a', piece = 'Front' }, { name = 'b', piece = 'front' }]";
    assert!(!found("p.dxf", graded.as_bytes(), Some(both)).contains("quantity"));

    let mut elsewhere = outline(480.0, 200.0);
    elsewhere.rotate_left(3);
    assert_eq!(sides(&nest(&elsewhere), "L"), sides(&graded, "L"));
    elsewhere.reverse();
    assert_eq!(sides(&nest(&elsewhere), "L"), sides(&graded, "L"));

    // Gerber repeats points, which another size may part, and draws a notch as a slit whose lips cross by a hair.
    let repeated = |width: f64, [parted, crossed]: [f64; 2]| {
        let slit = [[300.0 + crossed, 0.0], [300.0, 10.0], [300.0 - crossed, 0.0]];
        let rest = [[width, 0.0], [width, parted], [width, 500.0], [width - 200.0, 600.0], [0.0, 600.0]];
        [&[[0.0, 0.0]], &slit[..], &rest].concat()
    };
    let slit = nest_of(&repeated(400.0, [0.0; 2]), &repeated(480.0, [40.0, 0.02]));
    for size in ["size = 'M'", "size = 'L'"] {
        let found = found("p.dxf", slit.as_bytes(), Some(size));
        assert!(found.contains(", 7 sides"), "{found}");
    }

    // With a point more, the corners are paired, and the notch keeps its share of its edge.
    let mut recut =
        outline(400.0, 100.0).iter().map(|point| point.map(|value| 1.5 * value)).collect::<Vec<_>>();
    recut.insert(2, [600.0, 100.0]);
    assert_eq!(sides(&nest(&recut), "L"), ["150", "450", "750", "335", "300", "900"]);
}

#[test]
fn the_sewing_line_is_the_ring_just_inside_the_cut_line() {
    let (cut, net) = (rectangle("1", [0.0, 0.0, 320.0, 540.0]), [10.0, 30.0, 310.0, 530.0]);
    let (pocket, hem) = ([40.0, 300.0, 160.0, 440.0], [[10.0, 60.0], [310.0, 60.0]]);
    for layer in ["14", "8", "1"] {
        assert_areas(&alone(&metric(&(cut.clone() + &rectangle(layer, net)))), &[0.15]);
    }
    for layer in ["14", "8"] {
        let stitches = rectangle(layer, pocket) + &line(layer, false, &hem);
        assert_areas(&alone(&metric(&(cut.clone() + &stitches))), &[0.32 * 0.54]);
        assert_areas(&alone(&metric(&(stitches + &cut + &rectangle(layer, net)))), &[0.15]);
    }
    let open = line("14", false, &[[10.0, 30.0], [310.0, 30.0], [310.0, 530.0], [10.0, 530.0], [10.0, 35.0]]);
    assert!(alone(&metric(&(cut + &open))).contains("layer 14: its outline has a gap of 5.0 mm"));
}

#[test]
fn units_transforms_and_names_are_honoured() {
    let plain = alone(&plain_dxf());
    assert_areas(&plain, &[0.12 - PI * 0.04 * 0.04, PI * 0.02]);
    assert!(plain.contains("\"Rück\""), "{plain}");
    let cyrillic = plain_dxf()
        .replace("cap", "@")
        .bytes()
        .map(|byte| if byte == b'@' { 0xc6 } else { byte })
        .collect::<Vec<_>>();
    assert!(found("p.dxf", &cyrillic, None).contains("\"Ж\""));

    // A mirrored outline is in its own plane, and a LINE is in the drawing's.
    let outline = line("1", true, &[[0.0, 0.0], [300.0, 0.0], [0.0, 400.0]])
        + "230 -1 0 LINE 8 7 10 -10 20 10 11 -50 21 50 ";
    assert!(alone(&metric(&outline)).contains("warp at 135.00°"));
    let turned = file("9 $INSUNITS 70 4 ", &block("F", &outline), "0 INSERT 2 F 10 0 20 0 41 -1 50 15 ");
    assert!(alone(&turned).contains("warp at 60.00°"));
}

#[test]
fn closed_polylines_are_pieces_though_they_touch() {
    let loose = rectangle("Foot", [0.0, 0.0, 2500.0, 900.0])
        + &rectangle("Head", [0.0, 900.0, 1500.0, 1700.0])
        + &rectangle("Head", [100.0, 1000.0, 300.0, 1200.0]);
    let found = alone(&file("", "", &loose));
    assert_areas(&found, &[2.25, 1.2 - 0.04]);
    assert!(found.contains("\"Foot\"") && found.contains("read in mm"), "{found}");
}

#[test]
fn a_back_step_is_mended_and_a_broken_piece_matters_only_if_it_is_used() {
    let stepped = line(
        "1",
        true,
        &[[0.0, 0.0], [300.0, 0.0], [300.0, 400.0], [149.9, 400.01], [150.0, 399.99], [0.0, 400.0]],
    );
    let crossed = line("1", true, &[[0.0, 0.0], [300.0, 400.0], [300.0, 0.0], [0.0, 300.0]]);
    let dxf = file("", &(block("Good", &stepped) + &block("Bad", &crossed)), &text("Units: METRIC"));
    let sketch = alone(&dxf);
    assert_areas(&sketch, &[0.12]);
    assert!(sketch.contains("4 sides") && sketch.contains("\"Bad\": edge 0: crosses"), "{sketch}");
    assert_areas(&found("p.dxf", dxf.as_bytes(), Some("panel = [{ name = 'Good' }]")), &[0.12]);
    assert_areas(&found("p.dxf", dxf.as_bytes(), Some("panel = [{ name = 'Bad' }]")), &[]);
}

#[test]
fn pieces_of_an_absurd_size_are_refused_until_the_unit_is_stated() {
    let (small, large) =
        (metric(&rectangle("1", [0.0, 0.0, 45.0, 80.0])), metric(&rectangle("1", [0.0, 0.0, 450.0, 800.0])));
    assert!(alone(&small).contains("0.8 m with \"cm\""));
    assert!(alone(&large.replace("METRIC", "ENGLISH")).contains("20.3 m long"));
    assert_areas(&found("p.dxf", small.as_bytes(), Some("unit = 'cm'")), &[0.36]);
    assert_areas(&found("p.dxf", small.as_bytes(), Some("unit = 'MM'")), &[0.0036]);
}

#[test]
fn a_written_file_has_its_unit_its_code_page_and_its_notches() {
    let workspace = Workspace::new();
    workspace.write(
        "p.dxf",
        &metric(
            &(text("Piece Name: Ärmel 袖")
                + &rectangle("1", [0.0, 0.0, 200.0, 300.0])
                + "0 POINT 8 4 10 200 20 100 "),
        ),
    );
    let bytes = Inspection::pattern_dxf(workspace.path("p.dxf"), &[]).unwrap();
    let latin = String::from_iter(bytes.iter().map(|&byte| char::from(byte)));
    for part in [
        "$INSUNITS\n70\n4\n",
        "$DWGCODEPAGE\n3\nANSI_1252\n",
        "Name: Ärmel \\U+8896\n",
        "30\n4\n39\n0\n50\n180.00\n",
    ] {
        assert!(latin.contains(part), "{part} in {latin}");
    }
    assert!(found("again.dxf", &bytes, None).contains("\"Ärmel 袖\": 0.06 m2, warp at 90.00°, 5 sides"));
}

#[test]
fn a_sleeve_has_its_warp_along_the_arm_and_a_cuff_stays_a_band() {
    let pattern = PATTERN
        .replace("\"front\"", "\"left_sleeve_f\"")
        .replace("\"back\"", "\"sl_left_cuff_f\"")
        .replace("{\"translation", "{\"label\": \"arm\", \"translation");
    let grains = |keys| {
        let found = found("p.json", pattern.as_bytes(), keys);
        Vec::from_iter(found.split("warp at ").skip(1).map(|rest| rest.split('°').next().unwrap().to_owned()))
    };
    assert_eq!(grains(None), ["0.00", "90.00"]);
    assert_eq!(grains(Some("warp = [1, 1, 0]")), ["135.00", "45.00"]);
}

#[test]
fn control_characters_make_no_broken_xml() {
    let workspace = Workspace::new();
    workspace.write("s.toml", "[[cloth]]\nfabric = 'shirting'\npanel = [{ name = \"a\\u0002\\uFFFF\", rectangle = [1, 1], sides = { \"b\\u0007\" = [0, 1] } }]");
    let svg = Inspection::pattern_svg(workspace.path("s.toml"), &[]).unwrap();
    assert!(
        svg.contains(">a  <")
            && svg.chars().all(|letter| letter == '\n' || (' '..'\u{fffe}').contains(&letter))
    );
}

#[test]
fn a_plain_drawing_has_the_pieces_that_it_shows() {
    let blocks = block("Old", &rectangle("0", [0.0, 0.0, 300.0, 300.0]))
        + &block("Button", &rectangle("0", [0.0, 0.0, 16.0, 16.0]))
        + &block("Cuff", &rectangle("0", [0.0, 0.0, 200.0, 100.0]));
    let inserts = "0 INSERT 8 0 2 Button 10 50 20 50 0 INSERT 8 0 2 Cuff 10 500 20 0 0 INSERT 8 0 2 Cuff 10 500 20 200 41 0.5 42 0.5 ";
    let hole = "0 ELLIPSE 8 Front 10 200 20 300 11 0 21 100 40 0.5 41 0 42 6.283185307179586 ";
    let found = alone(&file(
        "9 $INSUNITS 70 4 ",
        &blocks,
        &(rectangle("Front", [0.0, 0.0, 400.0, 600.0]) + hole + inserts),
    ));
    assert_areas(&found, &[0.24 - PI * 0.1 * 0.05, 0.02, 0.005]);
    assert!(found.contains("\"Cuff 2\"") && found.contains("1 small blocks"), "{found}");
}

#[test]
fn a_name_in_a_chinese_code_page_is_not_taken_for_utf_8() {
    let dxf = file(
        "9 $INSUNITS 70 4 9 $DWGCODEPAGE 3 ANSI_936 ",
        &block("@", &rectangle("1", [0.0, 0.0, 400.0, 600.0])),
        "",
    );
    let (before, after) = dxf.split_once('@').unwrap();
    for name in [&b"\xc7\xb0\xc6\xac"[..], "前片".as_bytes()] {
        assert!(found("p.dxf", &[before.as_bytes(), name, after.as_bytes()].concat(), None).contains("前片"));
    }
}
