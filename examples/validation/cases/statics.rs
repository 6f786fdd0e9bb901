//! Seeded static scenes of 200 to 600 vertices, over real ranges of fabric and of size.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub const KINDS: [&str; 5] = ["hung", "gathered", "laid on an obstacle", "on springs", "under pressure"];
// Places in `KINDS`.
const HUNG: usize = 0;
pub const GATHERED: usize = 1;
pub const LAID: usize = 2;

pub struct RandomScene {
    pub kind: &'static str,
    pub has_wind: bool,
    pub toml: String,
}

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// Its logarithm is uniform.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low * (high / low).powf(self.0.random())
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.0.random::<f64>() < share
    }

    fn below(&mut self, count: u32) -> u32 {
        self.0.random_range(0..count)
    }
}

/// A rectangle's sides, and its weight per area.
#[derive(Clone, Copy)]
pub struct Sheet {
    pub width: f64,
    pub length: f64,
    pub weight: f64,
}

/// The keys that hold a sheet, given whether it is upright.
pub type Hold = fn(&mut Dice, Sheet, bool) -> String;
pub const HOLDS: [Hold; 5] = [hung, gathered, laid, on_springs, under_pressure];

pub fn scene(seed: u64) -> RandomScene {
    let (dice, kind) = (&mut Dice::new(seed), seed as usize % KINDS.len());
    let (width, density) = (dice.between(0.2, 3.0), dice.between(0.04, 0.5));
    let length = (width * dice.between(0.6, 1.6)).clamp(0.2, 3.0);
    let sheet = Sheet { width, length, weight: 9.81 * density };
    let edge = (width * length / (0.75_f64.sqrt() * dice.between(190.0, 520.0))).sqrt();
    let is_upright = kind == GATHERED || (kind == HUNG && dice.chance(0.3));
    let axes = if is_upright { "[[1, 0, 0], [0, -1, 0]]" } else { "[[1, 0, 0], [0, 0, 1]]" };
    let mut toml = format!(
        "[[cloth]]\nmesh = {{ rectangle = [{width}, {length}], edge = {edge}, seed = {seed}, axes = {axes} }}\n"
    );
    toml += &fabric(dice, density, [0.006, 0.04]).0;
    if dice.chance(0.25) {
        toml += &format!("friction = {}\n", dice.between(0.1, 0.6));
    }
    toml += &HOLDS[kind](dice, sheet, is_upright);
    let has_wind = kind != LAID && dice.chance(0.22);
    if has_wind {
        let (speed, (sin, cos)) = (dice.between(0.3, 10.0), dice.between(1.0, 536.0).ln().sin_cos());
        toml += &format!("[wind]\nvelocity = [{}, 0, {}]\n", speed * cos, speed * sin);
    }
    RandomScene { kind: KINDS[kind], has_wind, toml }
}

/// From a limp knit to a stiff canvas, with a bending length in a `range`. Also gives its limit on extension.
pub fn fabric(dice: &mut Dice, density: f64, range: [f64; 2]) -> (String, f64) {
    let (thickness, warp) = (density / dice.between(250.0, 900.0), dice.between(300.0, 1e5));
    let (weft, shear) = (warp * dice.between(0.3, 1.0), dice.between(15.0, 300.0).min(warp / 4.0));
    let bending = 9.81 * density * dice.between(range[0], range[1]).powi(3);
    let most = dice.chance(0.3).then(|| 1.0 + dice.between(0.03, 0.3));
    let limit = most.map_or(String::new(), |most| format!(", limit = {most}"));
    let card = format!(
        "fabric = {{ density = {density}, thickness = {thickness}, stretch = [{warp}, {weft}], shear = {shear}, bending = [{bending}, {}]{limit} }}\n",
        bending * dice.between(0.4, 1.0)
    );
    (card, most.unwrap_or(f64::INFINITY))
}

fn pin(selection: &str) -> String {
    format!("[[cloth.pin]]\n{selection}\n")
}

fn at(x: f64, z: f64) -> String {
    format!("nearest = [{x}, 0, {z}]")
}

fn corners(Sheet { width, length, .. }: Sheet) -> [[f64; 2]; 4] {
    [[0.0, 0.0], [width, 0.0], [0.0, length], [width, length]]
}

/// By one to four corners, by a side, or by its middle.
fn hung(dice: &mut Dice, sheet: Sheet, is_upright: bool) -> String {
    match dice.below(6) as usize {
        4 => pin(&format!("line = [[0, 0, 0], [{}, 0, 0]]\nclamp = {}", sheet.width, dice.chance(0.5))),
        5 if !is_upright => pin(&at(sheet.width / 2.0, sheet.length / 2.0)),
        more => {
            let count = 1 + more % if is_upright { 2 } else { 4 };
            corners(sheet)[..count].iter().map(|&[x, z]| pin(&at(x, z))).collect()
        }
    }
}

/// Two to five hooks along its top are drawn toward the first.
fn gathered(dice: &mut Dice, sheet: Sheet, _: bool) -> String {
    let (gaps, share) = (1 + dice.below(4), dice.between(0.1, 0.5));
    let hook = |index| {
        let x = sheet.width * f64::from(index) / f64::from(gaps);
        pin(&format!("{}\nmove = [{}, 0, 0]", at(x, 0.0), -share * x))
    };
    (0..=gaps).map(hook).collect()
}

/// On a ball, a round table, a box or a rail, above a floor that it may reach.
fn laid(dice: &mut Dice, Sheet { width, length, .. }: Sheet, _: bool) -> String {
    let size = width.min(length);
    let (radius, friction) = (size * dice.between(0.12, 0.3), dice.between(0.2, 0.7));
    let [x, z] = [width, length].map(|side| side * dice.between(0.47, 0.53));
    let (top, floor) = (-0.02 * size, -0.02 * size - 2.0 * radius * dice.between(1.0, 3.0));
    let (middle, thin) = (top - radius, radius / 3.0);
    let form = match dice.below(4) {
        0 => format!("sphere = {{ center = [{x}, {middle}, {z}], radius = {radius} }}"),
        1 => format!("cylinder = {{ ends = [[{x}, {middle}, {z}], [{x}, {top}, {z}]], radius = {radius} }}"),
        2 => format!(
            "box = [[{}, {floor}, {}], [{}, {top}, {}]]",
            x - radius,
            z - radius,
            x + radius,
            z + radius
        ),
        _ => format!(
            "capsule = {{ ends = [[{x}, {0}, {1}], [{x}, {0}, {2}]], radius = {thin} }}",
            top - thin,
            -size / 4.0,
            length + size / 4.0
        ),
    };
    let floor = format!("plane = {{ point = [0, {floor}, 0], normal = [0, 1, 0] }}");
    [form, floor].map(|form| format!("[[obstacle]]\n{form}\nfriction = {friction}\n")).concat()
}

/// Its corners hang from anchors above and outside them.
fn on_springs(dice: &mut Dice, sheet: Sheet, _: bool) -> String {
    let stiffness = sheet.weight * sheet.length * dice.between(1.0, 100.0);
    let (outward, cable) = (dice.between(0.02, 0.4), dice.chance(0.5));
    let spring = |[x, z]: [f64; 2]| {
        let [far_x, far_z] = [x + outward * (2.0 * x - sheet.width), z + outward * (2.0 * z - sheet.length)];
        let anchor = format!("anchor = [{far_x}, {}, {far_z}]", 0.2 * sheet.width);
        format!("[[cloth.spring]]\n{}\n{anchor}\nstiffness = {stiffness}\ncable = {cable}\n", at(x, z))
    };
    corners(sheet).map(spring).concat()
}

/// It is held by its corners, by two sides or by all four, and pressed up or down.
fn under_pressure(dice: &mut Dice, sheet: Sheet, _: bool) -> String {
    let pressure = sheet.weight * dice.between(2.0, 30.0) * if dice.chance(0.5) { 1.0 } else { -1.0 };
    let corners = corners(sheet);
    let side = |ends: &[usize; 2]| {
        let [[a, b], [c, d]] = ends.map(|end| corners[end]);
        pin(&format!("line = [[{a}, 0, {b}], [{c}, 0, {d}]]"))
    };
    let pins: String = match dice.below(3) as usize {
        0 => corners.iter().map(|&[x, z]| pin(&at(x, z))).collect(),
        pairs => [[0, 1], [2, 3], [0, 2], [1, 3]][..2 * pairs].iter().map(side).collect(),
    };
    format!("pressure = {pressure}\n{pins}")
}
