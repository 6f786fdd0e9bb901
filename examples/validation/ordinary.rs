//! Seeded static scenes that leave the mesh and every setting to the engine.

use std::fmt::Write;

use selvedge::{Scene, Shape};

use crate::cases::Solved;
use crate::cases::statics::{Dice, GATHERED, HOLDS, Hold, KINDS as HELD, LAID, Sheet, fabric};

pub const KINDS: [&str; 8] =
    [HELD[0], HELD[1], HELD[2], HELD[3], HELD[4], "creased", "in two layers", "sewn round a form"];
// Places in `KINDS`.
const CREASED: usize = 5;
const LAYERED: usize = 6;
const SEWN: usize = 7;

pub struct Ordinary {
    pub kind: &'static str,
    pub is_from_file: bool,
    pub limit: f64,
    toml: String,
    obj: String,
}

impl Ordinary {
    pub fn new(seed: u64) -> Solved<Self> {
        let (dice, kind) = (&mut Dice::new(seed), seed as usize % KINDS.len());
        let (density, bending_length) = (dice.between(0.05, 0.4), dice.between(0.012, 0.035));
        let width = bending_length * dice.between(6.0, 16.0);
        let sheet = Sheet { width, length: width * dice.between(0.6, 1.0), weight: 9.81 * density };
        let (fabric, limit) = fabric(dice, density, [bending_length; 2]);
        let mut scene =
            Self { kind: KINDS[kind], is_from_file: false, limit, toml: String::new(), obj: String::new() };
        if kind == SEWN {
            scene.toml = format!("[[cloth]]\n{fabric}{}", sewn(dice, sheet));
            return Ok(scene);
        }
        scene.is_from_file = dice.chance(1.0 / 3.0);
        let is_upright = kind == GATHERED;
        let mesh = if scene.is_from_file {
            scene.obj = file_of(sheet, width / dice.between(10.0, 60.0), is_upright)?;
            "'sheet.obj'".into()
        } else {
            let down = if is_upright { "[0, -1, 0]" } else { "[0, 0, 1]" };
            format!("{{ rectangle = [{width}, {}], axes = [[1, 0, 0], {down}] }}", sheet.length)
        };
        let hold: Hold =
            HOLDS.get(kind).copied().unwrap_or(if kind == CREASED { creased } else { HOLDS[LAID] });
        let warp = if dice.chance(0.25) { "[1, 1, 1]" } else { "[1, 0, 0]" };
        scene.toml =
            format!("[[cloth]]\nmesh = {mesh}\nwarp = {warp}\n{fabric}{}", hold(dice, sheet, is_upright));
        if kind == LAYERED {
            let (radius, [x, z]) = (0.4 * sheet.length, [width / 2.0, sheet.length / 2.0]);
            let disc = format!("{{ disc = {{ radius = {radius} }}, origin = [{x}, {}, {z}] }}", 0.01 * width);
            write!(scene.toml, "[[cloth]]\nname = 'upper'\nmesh = {disc}\nfriction = 0.4\n{fabric}")?;
        }
        Ok(scene)
    }

    pub fn load(&self, overrides: &[&str]) -> Solved<Scene> {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("sheet.obj"), &self.obj)?;
        std::fs::write(folder.path().join("scene.toml"), &self.toml)?;
        Ok(Scene::load(folder.path().join("scene.toml"), overrides)?)
    }
}

/// A grid with an even number of cells each way, so that it has lines through its middle.
fn file_of(Sheet { width, length, .. }: Sheet, edge: f64, is_upright: bool) -> Solved<String> {
    let cells = [width, length].map(|side| 2 * (side / edge / 2.0).ceil() as usize);
    let (mesh, mut text) = (Shape::cells([width, length], cells).mesh()?, String::new());
    for at in mesh.positions() {
        let [y, z] = if is_upright { [-at.z, 0.0] } else { [0.0, at.z] };
        writeln!(text, "v {} {y} {z}", at.x)?;
    }
    for [a, b, c] in mesh.triangles() {
        writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1)?;
    }
    Ok(text)
}

/// It is folded across its middle, and hangs by a side that runs along the fold or across it.
fn creased(dice: &mut Dice, Sheet { width, length, .. }: Sheet, _: bool) -> String {
    let (middle, angle) = (width / 2.0, dice.between(0.5, 2.6));
    let end = if dice.chance(0.5) { [width, 0.0, 0.0] } else { [0.0, 0.0, length] };
    format!(
        "crease = [{{ line = [[{middle}, 0, 0], [{middle}, 0, {length}]], angle = {angle} }}]
pin = [{{ line = [[0, 0, 0], {end:?}] }}]\n"
    )
}

/// Two flared panels are sewn into a skirt, which slides down a cone until it fits.
fn sewn(dice: &mut Dice, Sheet { width, length, .. }: Sheet) -> String {
    let (waist, height) = (0.18 * width, 0.6 * length);
    let top = waist * std::f64::consts::FRAC_PI_2;
    let hem = top * dice.between(1.2, 1.9);
    let outline = [[-hem, -height], [hem, -height], [top, 0.0], [-top, 0.0]];
    let panel = |name: &str, side: f64| {
        format!(
            "[[cloth.panel]]\nname = '{name}'\npolygon = {outline:?}\nsides = {{ right = [1, 2], left = [3, 0] }}
origin = [0, 0, {}]\naxes = [[{side}, 0, 0], [0, 1, 0]]\n",
            1.4 * waist * side
        )
    };
    let seam = |a: &str, b: &str| {
        format!("[[cloth.seam]]\nsides = ['{a}.right', '{b}.left']\ndirection = 'opposite'\n")
    };
    let profile = [[0.0, -0.7], [1.25, -0.7], [0.8, 0.2], [0.0, 0.2]].map(|[r, y]| [r * waist, y * height]);
    let form = format!("[[obstacle]]\nmesh = {{ revolve = {profile:?}, edge = {} }}\n", waist / 4.0);
    let friction = format!("friction = {}\n", dice.between(0.2, 0.7));
    let parts = [
        panel("front", 1.0),
        panel("back", -1.0),
        seam("front", "back"),
        seam("back", "front"),
        form,
        friction,
    ];
    format!("warp = [0, 1, 0]\n{}", parts.concat())
}
