//! Seeded mutations of valid files, for every reader. Each must be read or refused.

use std::fs;
use std::path::Path;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use selvedge::{Card, Inspection, RawReadings, Scene, read_tensile_curve};

/// What a mutation inserts, or puts in the place of a number.
const WORDS: &[&str] = &[
    "0",
    "-1",
    "1",
    "2",
    "3",
    "0.5",
    "-0.0",
    "1e-300",
    "1e-30",
    "1e30",
    "1e150",
    "1e308",
    "nan",
    "inf",
    "4294967295",
    "9223372036854775807",
    "-9223372036854775808",
    "\"\"",
    "[]",
    "{}",
    "[0, 0, 0]",
    "true",
    "/",
    "\\\n",
    "\r",
    "\n",
    "\0",
    "é",
    "^-128",
    "%",
    ",",
    ";",
    "\"",
];

pub const SVG: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="60cm" height="40cm" viewBox="0 0 600 400">
<defs><circle id="notch" r="2"/></defs><rect width="100%" height="100%"/>
<g id="front" transform="translate(20 20)"><path id="path1" d="M0 -10H210V310H0z"/><polygon points="0,0 200,0 200,300 0,300"/>
<path class="cut-on-fold" d="M0 50h15v200h-15"/><use href="#notch" x="200" y="100"/></g>
<g id="godet" transform="translate(300 100) scale(2)"><path d="M0 0h50a50 50 0 0 1 -50 50z"/><line id="grainline" x1="5" y1="25" x2="25" y2="5"/></g></svg>"##;

/// Two triangles with threads between them, and a button.
const SEWN: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 -0.1 0\nv 1 -0.1 0\nv 0 -1 0\nv 0.2 0.2 0.01\nv 0.22 0.2 0.01\nv 0.2 0.22 0.01\nf 1 2 3\nf 4 6 5\nl 1 4\nl 2 5\ng button\nf 7 8 9\n";

const CARD: &str = r#"density = "135 g/m2"
thickness = 0.0004
limit = [1.5, 1.6]
coupling = 20
kes = { EM = [3.1, "9.5 %"], B = [0.03, 0.02], G = 0.7 }
fast = { E100 = [1.4, 4.9], G = "33 N/m" }
"#;

const CURVES: &str = r#"stretch_curve.warp = [[0.01, 5], ["3 %", "2 N/5cm"]]
stretch_curve.weft = { crimp = 0.04, slack = 200, taut = 2e4 }
bending_curve = [[50, 2e-4], [150, 4e-4]]
recovery = { warp = 0.6 }
jamming = "40 deg"
kes = { W = 16, T0 = 0.4, EM-1 = 3, EM-2 = 5, load = 250, WT = 2.5, RT = 60, G = 0.7, 2HG = 1, 2HG5 = 2.5 }
"#;

/// A triangle with sides of one along x and z. Its node is doubled and turned about y by a right angle, inside one that is moved up.
const GLTF: &str = r#"{"scenes": [{"nodes": [0]}], "nodes": [{"translation": [0, 1, 0], "children": [1]},
{"name": "part", "mesh": 0, "scale": [2, 2, 2], "rotation": [0, 0.70710678, 0, 0.70710678]}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3}, {"bufferView": 0, "byteOffset": 36, "componentType": 5123, "count": 3}],
"bufferViews": [{"buffer": 0, "byteLength": 42}],
"buffers": [{"uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAAAAAIA/AAABAAIA"}]}"#;

/// A GLB file of that text, with the buffer in a binary chunk.
fn glb(text: &str) -> Vec<u8> {
    let text = [&text[..text.find("\"uri\"").unwrap_or(0)], "}]}"].concat();
    let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0].map(f32::to_le_bytes).concat();
    let chunk = |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
    let chunks =
        [chunk(b"JSON", text.as_bytes()), chunk(b"BIN\0", &[&corners[..], &[0, 0, 1, 0, 2, 0]].concat())]
            .concat();
    [&b"glTF\x02\0\0\0"[..], &(12 + chunks.len() as u32).to_le_bytes(), &chunks].concat()
}

const CYCLES: &str = "strain,load\n%,N/5cm\n0,0\n1,1\n2,5\n1.5,1\n0.2,0\n2.1,5\n3,20\n2,3\n0.4,0.1\n";

const PANELS: &str = r#"wind = { velocity = [1, 0, 2], gusts = { strength = 1, period = 2 } }
output = { sections = { heights = [0.5] }, every = 2 }
probe = [{ point = [1, 0, 1] }, { name = "s", shadow = [0, 1, 0] }, { vertex = 2 }]
[[cloth]]
fabric = "shirting"
tear = 0.2
refine = 0
seam = [{ sides = ["a.right", "b.left"], direction = "opposite" }]
pin = [{ side = "a.right", move = [0, 1, 0] }]
line_load = [{ side = "b.left", force = [0, 1, 0] }]
handle = [{ nearest = [0, 0, 0], grab = 1, keyframes = [{ time = 2, move = [1, 0, 0] }], release = 3 }]
panel = [{ name = "a", rectangle = [1, 1], edge = 0.5, sides = { right = [1, 2] }, grain = 1 },
  { name = "b", polygon = [[1, 0], [2, 0], [2, 1], [1, 1]], edge = 0.4, sides = { left = [3, 0] }, hole = [{ circle = { center = [1.5, 0.5], radius = 0.2 } }] }]
[[cloth]]
name = "springs"
mesh = { rectangle = [1, 1], cells = [2, 3], origin = [0, 2, 0] }
lattice = { mass = "2 g", structural = 3, shear = 1, bending = 1, reach = 3 }
spring = [{ vertices = [0], to = { cloth = "cloth", vertices = [1] }, stiffness = 2 }]
[[obstacle]]
capsule = { ends = [[0, -2, 0], [1, -2, 0]], radius = 1 }
"#;

/// Two panels of a pillow in GarmentCode's form, 20 cm wide and 10 cm high, with an edge of each kind.
pub const PATTERN: &str = r#"{"properties": {"units_in_meter": 100}, "pattern": {"panels": {
"front": {"translation": [0, 0, 5], "rotation": [0, 0, 0], "vertices": [[0, 0], [20, 0], [20, 10], [0, 10]], "edges": [
  {"endpoints": [0, 1], "curvature": {"type": "circle", "params": [10, 0, 1]}}, {"endpoints": [1, 2]},
  {"endpoints": [2, 3], "label": "lower_interface", "curvature": {"type": "quadratic", "params": [[0.5, -0.3]]}}, {"endpoints": [3, 0]}]},
"back": {"translation": [20, 0, -5], "rotation": [0, 180, 0], "vertices": [[0, 0], [20, 0], [20, 10], [0, 10]], "edges": [
  {"endpoints": [0, 1], "curvature": [0.5, 0.15]}, {"endpoints": [1, 2]},
  {"endpoints": [2, 3], "curvature": {"type": "cubic", "params": [[0, -0.1], [1, -0.1]]}}, {"endpoints": [3, 0]}]}},
"stitches": [[{"panel": "front", "edge": 1}, {"panel": "back", "edge": 3}], [{"panel": "front", "edge": 3}, {"panel": "back", "edge": 1}]]}}"#;

/// A graded ASTM file with half of a yoke, 10 mm inside its cut line. In the size M that half is 100 by 200 mm, with a
/// cut-out and a notch; in L it is 1.5 times as wide.
pub fn graded_dxf() -> String {
    let text = |words: &str| format!("0 TEXT 8 1 10 0 20 0 1 {words} ");
    let line = |layer: u8, closed: u8, points: &[[f64; 2]]| {
        let vertices =
            String::from_iter(points.iter().map(|[x, y]| format!("0 VERTEX 8 {layer} 10 {x} 20 {y} ")));
        format!("0 POLYLINE 8 {layer} 66 1 70 {closed} {vertices}0 SEQEND ")
    };
    let block = |(size, width): (&str, f64)| {
        [
            format!("0 BLOCK 2 yoke_{size} "),
            text("Piece~Name:~Yoke") + &text(&format!("Size:~{size}")),
            line(1, 1, &[[0.0, -10.0], [width + 10.0, -10.0], [width + 10.0, 210.0], [0.0, 210.0]]),
            line(14, 0, &[[width, 200.0], [0.0, 200.0]])
                + &line(14, 0, &[[0.0, 0.0], [width, 0.0], [width, 200.0]]),
            "0 LWPOLYLINE 8 11 70 1 10 40 20 100 42 1 10 60 20 100 42 1 ".into(),
            format!("0 POINT 8 4 10 {} 20 50 ", width + 10.0),
            "0 LINE 8 6 10 0 20 0 11 0 21 200 0 LINE 8 7 10 20 20 20 11 50 21 50 0 ENDBLK ".into(),
        ]
        .concat()
    };
    let (blocks, about) =
        ([("M", 100.0), ("L", 150.0)].map(block).concat(), text("Units:~Metric") + &text("Sample~Size:~M"));
    let groups = format!("0 SECTION 2 BLOCKS {blocks}0 ENDSEC 0 SECTION 2 ENTITIES {about}0 ENDSEC 0 EOF ");
    groups.replace(' ', "\n").replace('~', " ")
}

/// Two panels as a plain drawing has them: in a code page, in centimetres, mirrored, with an arc, and with a block inside a block.
pub fn plain_dxf() -> String {
    let groups = "0 SECTION 2 HEADER 9 $DWGCODEPAGE 3 ANSI_1251 9 $INSUNITS 70 5 0 ENDSEC 0 SECTION 2 BLOCKS \
        0 BLOCK 2 eye 10 1 20 1 0 CIRCLE 8 0 10 1 20 1 40 2 0 ENDBLK \
        0 BLOCK 2 R\\U+00FCck 0 LWPOLYLINE 8 cut 70 1 230 -1 10 0 20 0 10 -30 20 0 10 -30 20 40 10 0 20 40 \
        0 INSERT 8 cut 2 eye 10 15 20 20 41 2 42 2 50 30 0 ENDBLK \
        0 BLOCK 2 cap 0 ARC 8 cut 10 0 20 0 40 10 50 0 51 180 0 LINE 8 cut 10 -10 20 0 11 10 21 0 0 ENDBLK \
        0 ENDSEC 0 SECTION 2 ENTITIES 0 INSERT 2 R\\U+00FCck 10 0 20 0 0 INSERT 2 cap 10 50 20 0 41 -2 42 2 0 ENDSEC 0 EOF ";
    groups.replace(' ', "\n")
}

/// A zip archive of these files.
pub fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).expect("the names differ");
        std::io::Write::write_all(&mut writer, bytes).expect("memory takes it");
    }
    writer.finish().expect("memory takes it").into_inner()
}

/// A worksheet's XML, from rows of cells that commas part.
pub fn worksheet(table: &str) -> String {
    let row = |(line, cells): (usize, &str)| {
        let cell = |(column, text): (char, &str)| match text.parse::<f64>() {
            Ok(_) => format!("<c r=\"{column}{line}\"><v>{text}</v></c>"),
            Err(_) => format!("<c r=\"{column}{line}\" t=\"inlineStr\"><is><t>{text}</t></is></c>"),
        };
        format!("<row r=\"{line}\">{}</row>", String::from_iter(('B'..='Z').zip(cells.split(',')).map(cell)))
    };
    format!(
        "<worksheet><sheetData>{}</sheetData></worksheet>",
        String::from_iter((1..).zip(table.lines()).map(row))
    )
}

/// An `.xlsx` file of these worksheets, which are named `S0`, `S1` and so on.
pub fn workbook(sheets: &[&[u8]]) -> Vec<u8> {
    const SCHEMA: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let each = |entry: &dyn Fn(usize) -> String| String::from_iter((0..sheets.len()).map(entry));
    let listed =
        each(&|index| format!("<sheet name=\"S{index}\" sheetId=\"{}\" r:id=\"r{index}\"/>", index + 1));
    let targets = each(&|index| {
        format!(
            "<Relationship Id=\"r{index}\" Type=\"{SCHEMA}/worksheet\" Target=\"worksheets/s{index}.xml\"/>"
        )
    });
    let parts = [
        (
            "_rels/.rels",
            format!(
                "<Relationships><Relationship Id=\"r\" Type=\"{SCHEMA}/officeDocument\" Target=\"xl/workbook.xml\"/></Relationships>"
            ),
        ),
        ("xl/workbook.xml", format!("<workbook xmlns:r=\"{SCHEMA}\"><sheets>{listed}</sheets></workbook>")),
        // The style 1 shows a percentage.
        (
            "xl/styles.xml",
            "<styleSheet><cellXfs><xf numFmtId=\"0\"></xf><xf numFmtId=\"10\"></xf></cellXfs></styleSheet>"
                .into(),
        ),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{targets}</Relationships>")),
    ];
    let names = Vec::from_iter((0..sheets.len()).map(|index| format!("xl/worksheets/s{index}.xml")));
    let files = parts.iter().map(|(name, text)| (*name, text.as_bytes()));
    archive(&Vec::from_iter(files.chain(names.iter().map(String::as_str).zip(sheets.iter().copied()))))
}

/// A U3M material that names its physics file.
pub const MATERIAL: &str =
    r#"{"schema": "1.1", "material": {"physics": {"weight": 100, "devices": {"fab": "data/physics.json"}}}}"#;

/// A `.u3ma` file of a material and its physics.
pub fn material_archive(material: &[u8], physics: &str) -> Vec<u8> {
    archive(&[("Twill/Twill.u3m", material), ("Twill/data/physics.json", physics.as_bytes())])
}

const HOOKS: &str = r#"title = "A curtain"
probe = [{ side = "hem", read = "lowest" }, { side = "outline", read = "length" }]
solve = { stride = 0.02, path_tolerance = "1 %" }
[[cloth]]
fabric = "shirting"
mesh = { rectangle = [1, 1], cells = [4, 4] }
hooks = [{ name = "rail", line = [[0, 0, 0], [1, 0, 0]], count = 5, fullness = 2, pleat = [0, "2 cm", 0] }]
"#;

const SAVED: &str = r#"solve = { mode = "dynamic", dt = 0.1, duration = 1 }
[[cloth]]
mesh = { rectangle = [1, 1], cells = [1, 1] }
lattice = { mass = 1, structural = 100, shear = 10 }
start = [[0, 0, 0], [1, 0, 0], [0, 0.1, 1], [1, 0.2, 1]]
start_velocities = [[0, 0, 0], [0, 1, 0], [0, 0, 1], ["2 cm/s", 0, 0]]
broken = [1, 4]
"#;

const CURVED: &str = r#"up = "z"
[[cloth]]
fabric = "shirting"
pin = [{ side = "hem" }]
seam = [{ sides = ["a.left", "a.right"], direction = "opposite" }]
[[cloth.panel]]
name = "a"
outline = [[0, 0], { to = [1, 0], through = [0.5, -0.1] }, [1, 1], { to = [0, 1], control = [[0.7, 1.2], [0.3, 0.9]] }]
sides = { hem = [0, 1], right = [1, 2], left = [3, 0] }
edge = 0.3
wrap = 0.2
[[obstacle]]
mesh = { revolve = [[0, 0], [1, 1], [0, 2]], edge = 1 }
scale = [1, 2, 1]
turn = [0, 1, 0]
move = [5, 0, 0]
"#;

const FLAPS: &str = r#"[[cloth]]
fabric = "shirting"
layer = 2
pin = [{ side = "a.left" }]
elastic = [{ side = "a.pocket", stiffness = 5, length = 0.4 }]
seam = [{ sides = ["a.right", "b.left", "c.left"], direction = "opposite", angle = 1, stiffness = 0.01, weight = 0.002 },
  { sides = ["a.pocket", "d.left"], direction = "opposite" }]
panel = [{ name = "a", rectangle = [1, 1], edge = 0.5, sides = { right = [1, 2], left = [3, 0] }, lines = { pocket = [[0.5, 0.2], [0.5, 0.8]] } },
  { name = "b", rectangle = [1, 1], edge = 0.4, origin = [1, 0, 0], sides = { left = [3, 0] } },
  { name = "c", rectangle = [1, 1], edge = 0.3, origin = [1, 0.1, 0], axes = [[0, 1, 0], [0, 0, 1]], sides = { left = [3, 0] } },
  { name = "d", rectangle = [0.3, 0.6], edge = 0.3, origin = [0.5, 0.1, 0.2], axes = [[0, 1, 0], [0, 0, 1]], sides = { left = [3, 0] } }]
[[obstacle]]
mesh.tube = [[0, -2, 0, 0.5], [1, -2, 0, 0.4]]
keyframes = [{ time = 0 }, { time = 1, mesh.tube = [[0, -2, 0, 0.5], [1, -3, 0, 0.4]] }]
"#;

const SAIL: &str = r#"probe = [{ air = "drive" }, { member = "stay" }, { stress = "peak" }, { displacement = "peak" }]
[wind]
model = "vortex-lattice"
velocity = [5, 0, 2]
cells = [3, 6]
mirror = { point = [0, -1, 0], normal = [0, 1, 0] }
profile = { height = 10, exponent = 0.1, twist = 0.1 }
boat = { speed = 2, heading = [-1, 0, 0] }
[[cloth]]
fabric = { card = "sailcloth", uncertainty = { density = "2 %", stretch = ["5 %", "900 N/m"] } }
wrinkling = true
prestress = [1, 2]
trailing_edge = { side = "leech" }
pin = [{ side = "tack", clamp = true }]
cable = [{ name = "stay", side = "luff", stiffness = 1e5, tension = 9, sliding = true, anchors = [[1, 4, 0]], weight = 0.1 }]
tape = [{ side = "leech", stiffness = 1e3, length = 3 }]
batten = [{ side = "batten1", bending = 2 }]
sheet = [{ side = "clew", anchor = [3, 0, 0], load = 50 }]
patch = [{ side = "clew", radius = 0.8, layers = 2 }]
[cloth.sail]
luff = 3
foot = 2
leech = 3.4
head = 0.5
roach = 0.1
foot_round = 0.1
luff_round = 0.02
panels = 2
battens = [0.5]
edge = 0.9
rake = 0.1
angle = 0.2
tack = [0, 0, 0]
sections = [{ height = 0, camber = 0.05 }, { height = 0.5, camber = 0.1, draft = 0.4, twist = 0.1 }]
"#;

/// A point cache of these frames.
pub fn pc2(frames: &[Vec<[f32; 3]>]) -> Vec<u8> {
    let words = [1, frames[0].len() as u32, 0, 1_f32.to_bits(), frames.len() as u32];
    let values = frames.iter().flatten().flatten().flat_map(|value| value.to_le_bytes());
    b"POINTCACHE2\0"
        .iter()
        .copied()
        .chain(words.into_iter().flat_map(u32::to_le_bytes))
        .chain(values)
        .collect()
}

/// A square as a binary STL file.
pub fn binary_stl(corners: [[f32; 3]; 4]) -> Vec<u8> {
    let record = |triangle: [usize; 3]| {
        [[0.0; 3]]
            .into_iter()
            .chain(triangle.map(|corner| corners[corner]))
            .flatten()
            .flat_map(f32::to_le_bytes)
            .chain([0; 2])
    };
    format!("{:80}", "solid")
        .bytes()
        .chain(2_u32.to_le_bytes())
        .chain(record([0, 1, 2]))
        .chain(record([0, 2, 3]))
        .collect()
}

/// A square as a PLY file in one of its three formats.
pub fn ply(format: &str, corners: [[f32; 3]; 4]) -> Vec<u8> {
    let head = format!(
        "ply\nformat {format} 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nproperty uchar red\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
    );
    let word = if format == "binary_big_endian" { u32::to_be_bytes } else { u32::to_le_bytes };
    let body: Vec<u8> = match format {
        "ascii" => (corners.map(|[x, y, z]| format!("{x} {y} {z} 9\n")).concat() + "4 0 1 2 3\n").into(),
        _ => corners
            .iter()
            .flat_map(|at| at.iter().flat_map(|value| word(value.to_bits())).chain([9]))
            .chain([4])
            .chain((0..4).flat_map(word))
            .collect(),
    };
    [head.into_bytes(), body].concat()
}

/// Each valid file's name and bytes.
pub fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let square = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0, 0.0, 1.0]];
    let text = |text: &str| text.as_bytes().to_vec();
    vec![
        (
            "mesh.obj",
            text(
                "v 0 0 0\nv 2 0 0\nv 2 0 2\nv 1 0 1\nv 0 0 2\nv 3 1 1\nvt 0 0\nvt 1 0\nvt 1 1\nf 1 2 3 4 5\nf 3/1 2/2 -1/3\nl 1 2\n",
            ),
        ),
        (
            "text.stl",
            text(
                "solid\nfacet normal 0 1 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 1\nendloop\nendfacet\nendsolid\n",
            ),
        ),
        ("binary.stl", binary_stl(square)),
        ("text.ply", ply("ascii", square)),
        ("binary.ply", ply("binary_big_endian", square)),
        ("table.csv", text("title\nextension (%);force (gf/cm)\n0;0\n3.5;500\n")),
        ("card.toml", text(CARD)),
        ("curves.toml", text(CURVES)),
        ("cycles.csv", text(CYCLES)),
        ("physics.json", text(&super::analyzer::physics(2))),
        ("scene.toml", text(PANELS)),
        ("curved.toml", text(CURVED)),
        ("hooks.toml", text(HOOKS)),
        ("saved.toml", text(SAVED)),
        ("flaps.toml", text(FLAPS)),
        ("sail.toml", text(SAIL)),
        ("poses.pc2", pc2(&[square.into(), square.map(|[x, _, z]| [x, 0.5, z]).into()])),
        ("pattern.json", text(PATTERN)),
        ("pattern.dxf", text(&graded_dxf())),
        ("plain.dxf", text(&plain_dxf())),
        ("sheet.xml", text(&worksheet("Pull 1\nStroke (%),Load (N/m)\n0,0\n3.5,500\nTotal,500"))),
        ("table.xlsx", workbook(&[worksheet("extension,force\n0.1,5").as_bytes()])),
        ("material.u3m", text(MATERIAL)),
        ("packed.u3ma", material_archive(MATERIAL.as_bytes(), &super::analyzer::physics(2))),
        ("pressure.csv", text("face,pressure (kPa)\n1,0.5\n0,-2\n")),
        ("mesh.gltf", text(GLTF)),
        ("mesh.glb", glb(GLTF)),
        ("drawing.svg", text(SVG)),
        ("sewn.obj", text(SEWN)),
    ]
}

fn mutated(mut bytes: Vec<u8>, random: &mut ChaCha8Rng) -> Vec<u8> {
    for _ in 0..random.random_range(1..4) {
        let (at, word) = (random.random_range(0..=bytes.len()), WORDS[random.random_range(0..WORDS.len())]);
        let end = (at + random.random_range(1..12)).min(bytes.len());
        let number = (at..bytes.len()).find(|&start| bytes[start].is_ascii_digit()).map(|start| {
            start
                ..(start..bytes.len())
                    .find(|&end| !b"0123456789.".contains(&bytes[end]))
                    .unwrap_or(bytes.len())
        });
        let (range, new): (_, Vec<u8>) = match (random.random_range(0..10), number) {
            (0, _) => (at..end, Vec::new()),
            (1, _) => (at..at, bytes[at..end].into()),
            (2, _) => (at..(at + 1).min(end), vec![random.random()]),
            (3, _) => (at..at, word.into()),
            (_, Some(number)) => (number, word.into()),
            (_, None) => (at..bytes.len(), Vec::new()),
        };
        bytes.splice(range, new);
    }
    bytes
}

/// Whether one mutation of a sample is accepted, or its bytes if the reader panics.
pub fn attempt(folder: &Path, (name, bytes): &(&str, Vec<u8>), seed: u64) -> Result<bool, String> {
    let (path, bytes) = (folder.join(name), mutated(bytes.clone(), &mut ChaCha8Rng::seed_from_u64(seed)));
    fs::write(&path, &bytes).map_err(|error| error.to_string())?;
    let is_read_through = |scene: &str| {
        let path = path.with_extension("toml");
        fs::write(&path, scene).is_ok() && Scene::load(&path, &[]).is_ok()
    };
    let read = || match *name {
        "table.csv" | "table.xlsx" => read_tensile_curve(&path).is_ok(),
        // An archive's checksums would refuse any change to what is in it, so that is packed afterwards.
        "sheet.xml" => {
            let path = path.with_extension("xlsx");
            fs::write(&path, workbook(&[&bytes])).is_ok() && read_tensile_curve(&path).is_ok()
        }
        "material.u3m" => {
            let path = path.with_extension("u3ma");
            fs::write(&path, material_archive(&bytes, &super::analyzer::physics(2))).is_ok()
                && RawReadings::load(&path).is_ok()
        }
        "card.toml" | "curves.toml" => Card::load(&path).is_ok(),
        "cycles.csv" => {
            let text =
                "density = 0.1\nthickness = 1e-4\nshear = 30\nbending = 1e-6\nstretch_curve = 'cycles.csv'";
            fs::write(path.with_extension("toml"), text).is_ok()
                && Card::load(path.with_extension("toml")).is_ok()
        }
        "physics.json" | "packed.u3ma" => RawReadings::load(&path).is_ok(),
        "pressure.csv" => is_read_through(
            "cloth = [{ fabric = 'shirting', mesh = { rectangle = [1, 1], cells = [1, 1] }, pin = [{ vertices = [0] }], pressure = 'pressure.csv' }]",
        ),
        "poses.pc2" => is_read_through(
            "cloth = [{ fabric = 'shirting', mesh = { rectangle = [1, 1], cells = [1, 1], origin = [0, 1, 0] } }]\n\
            obstacle = [{ mesh = { rectangle = [1, 1], cells = [1, 1] }, poses = 'poses.pc2' }]",
        ),
        "scene.toml" => Scene::load(&path, &[]).is_ok(),
        "pattern.json" | "pattern.dxf" | "plain.dxf" | "drawing.svg" => {
            let scene = folder.join(name).with_extension("toml");
            let text = format!(
                "solve = {{ mode = 'dynamic', dt = 1, duration = 1 }}\ncloth = [{{ pattern = {name:?}, fabric = 'shirting', edge = 0.05 }}]"
            );
            // A changed unit can ask for millions of vertices, which this only counts.
            let is_built = fs::write(&scene, text).is_ok() && Inspection::of_file(&scene, &[]).is_ok();
            Inspection::pattern_svg(&path, &[]).is_ok() && is_built
        }
        _ => Inspection::of_file(&path, &[]).is_ok(),
    };
    std::panic::catch_unwind(read)
        .map_err(|_| format!("{name} with the seed {seed}:\n{}", String::from_utf8_lossy(&bytes)))
}
