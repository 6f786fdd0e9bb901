//! Seeded mutations of valid files, for every reader. Each must be read or refused.

use std::fs;
use std::path::Path;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use selvedge::{Card, Inspection, Scene, read_tensile_curve};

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

const CARD: &str = r#"density = "135 g/m2"
thickness = 0.0004
limit = [1.5, 1.6]
coupling = 20
kes = { EM = [3.1, "9.5 %"], B = [0.03, 0.02], G = 0.7 }
fast = { E100 = [1.4, 4.9], G = "33 N/m" }
"#;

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
        ("scene.toml", text(PANELS)),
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
    let read = || match *name {
        "table.csv" => read_tensile_curve(&path).is_ok(),
        "card.toml" => Card::load(&path).is_ok(),
        "scene.toml" => Scene::load(&path, &[]).is_ok(),
        _ => Inspection::of_file(&path, &[]).is_ok(),
    };
    std::panic::catch_unwind(read)
        .map_err(|_| format!("{name} with the seed {seed}:\n{}", String::from_utf8_lossy(&bytes)))
}
