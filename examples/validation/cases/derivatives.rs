//! Adjoint derivatives beside central differences of whole solves.

use std::time::Instant;

use selvedge::{RunOptions, Scene, Solution};

use super::Solved;

/// The step of each difference, as a share of the value, or of the largest component of its vector.
const STEP: f64 = 1e-4;
/// The step in a number of a cut, in SI. It is no share, since that number may be zero.
const CUT_STEP: f64 = 1e-5;
/// A derivative counts as at least this share of the reading's largest, each times its value. Differences have no digits below that.
const SLIGHT: f64 = 1e-3;

pub struct Case {
    pub name: &'static str,
    pub scene: &'static str,
    /// The key of its edge, and the length in the tests and at full size.
    pub edges: (&'static str, [f64; 2]),
    /// If its folds must be kept: the overrides that take the moves out of a solve that starts from the equilibrium.
    pub warm: Option<&'static [&'static str]>,
}

pub const CANTILEVER: Case = Case {
    name: "cantilever",
    scene: r#"
        probe = [{ name = "tip", point = [0.1, 0, 0.01], axes = "xy" }, { energy = "bending" }, { reaction = "root", axes = "y" }]
        [[cloth]]
        mesh = { rectangle = [0.1, 0.02] }
        fabric = { density = 0.2, thickness = 3e-4, stretch = 2000, shear = 1000, bending = 1.962e-4 }
        pin = [{ name = "root", box = [[0, 0, 0], [0, 0, 0.02]], clamp = true }]
        line_load = [{ box = [[0.1, 0, 0], [0.1, 0, 0.02]], force = [0.02, -0.01, 0.005] }]
        spring = [{ nearest = [0.1, 0, 0], anchor = [0.1, 0.05, 0], stiffness = 0.004, length = 0.05 }]"#,
    edges: ("cloth.mesh.edge", [0.005, 0.001]),
    warm: None,
};

pub const DRAPE: Case = Case {
    name: "folded drape",
    scene: r#"
        probe = [{ name = "sag", point = [0.25, 0.5, 0], axes = "y" }, { reaction = "left", axes = "x" }, { energy = "bending" }]
        [[cloth]]
        mesh = { rectangle = [0.5, 0.5], axes = [[1, 0, 0], [0, 1, 0]] }
        fabric = { density = 0.2, thickness = 5e-4, stretch = [8000, 4000], shear = 60, bending = 6e-5 }
        imperfection = { amplitude = 0.01 }
        pin = [{ name = "left", nearest = [0, 0.5, 0], move = [0.05, 0, 0] }, { name = "right", nearest = [0.5, 0.5, 0], move = [-0.05, 0, 0] }]"#,
    edges: ("cloth.mesh.edge", [0.04, 0.008]),
    warm: Some(&[
        "cloth.pin.left.move=[0,0,0]",
        "cloth.pin.right.move=[0,0,0]",
        "cloth.imperfection.amplitude=1e-12",
    ]),
};

pub const SPHERE: Case = Case {
    name: "on a sphere",
    scene: r#"
        obstacle = [{ name = "ball", sphere = { center = [0.14, -0.103, 0.16], radius = 0.1 }, friction = 0 }]
        probe = [{ name = "corner", point = [0.3, 0, 0.3] }, { reaction = "ball", axes = "xy" }]
        [[cloth]]
        mesh = { rectangle = [0.3, 0.3] }
        fabric = { density = 0.2, thickness = 1e-3, stretch = [3000, 2000], shear = 100, bending = [4e-4, 3e-4] }
        pin = [{ name = "near", nearest = [0, 0, 0], move = [0.01, -0.03, 0.01] }, { name = "far", nearest = [0.3, 0, 0], move = [-0.01, -0.03, 0.01] }, { nearest = [0.15, 0, 0.3] }]"#,
    edges: ("cloth.mesh.edge", [0.025, 0.005]),
    warm: Some(&["cloth.pin.near.move=[0,0,0]", "cloth.pin.far.move=[0,0,0]"]),
};

pub const SAIL: Case = Case {
    name: "sail",
    scene: r#"
        wind = { model = "vortex-lattice", velocity = [5.6, 0, 2.1], profile = { height = 3, exponent = 0.11 }, mirror = { point = [0, -0.5, 0] } }
        probe = [{ air = "side_force" }, { air = "lift" }, { air = "center_of_effort", axes = "y" }, { member = "line" }]
        [[cloth]]
        fabric = { density = 0.17, thickness = 2.2e-4, stretch = [1.2e5, 1.8e5], shear = 1.2e4, bending = 3e-4 }
        wrinkling = true
        pin = [{ side = "luff" }, { side = "foot" }, { side = "head" }]
        tape = [{ name = "line", side = "leech", stiffness = 1e5, tension = 500 }]
        sail = { luff = 4.4, foot = 2.6, head = 0.25, angle = 0.12, sections = [{ height = 0, camber = 0 }, { height = 0.5, camber = 0.07 }, { height = 1, camber = 0 }] }"#,
    edges: ("cloth.sail.edge", [0.4, 0.04]),
    warm: None,
};

/// Nothing is chosen by a place on its outline, which a change of the cut would leave.
pub const TONGUE: Case = Case {
    name: "clamped tongue",
    scene: r#"
        probe = [{ name = "middle", point = [0.071, 0, 0.013], axes = "xy" }, { energy = "bending" }, { reaction = "root", axes = "y" }]
        [[cloth]]
        mesh = { polygon = [[0, 0], [0.1, 0.005], [0.09, 0.02], [0, 0.03]] }
        fabric = { density = 0.2, thickness = 3e-4, stretch = 2000, shear = 1000, bending = 2e-4 }
        pin = [{ name = "root", box = [[-1, -1, -1], [0.01, 1, 1]] }]"#,
    edges: ("cloth.mesh.edge", [0.008, 0.002]),
    warm: None,
};

pub const SEWN: Case = Case {
    name: "sewn tube",
    scene: r#"
        probe = [{ center = "mass" }, { energy = "bending" }]
        [[cloth]]
        fabric = { density = 0.2, thickness = 3e-4, stretch = 3000, shear = 100, bending = 1e-3 }
        seam = [{ sides = ["f.r", "b.l"], direction = "opposite" }, { sides = ["f.l", "b.r"], direction = "opposite" }]
        pin = [{ side = "f.top" }]
        [[cloth.panel]]
        name = "f"
        outline = [[-0.02, 0], { to = [0.22, 0], through = [0.1, -0.02] }, [0.2, 0.15], [0, 0.15]]
        sides = { r = [1, 2], top = [2, 3], l = [3, 0] }
        axes = [[1, 0, 0], [0, 1, 0]]
        [[cloth.panel]]
        name = "b"
        edge = 0.05
        polygon = [[-0.02, 0], [0.32, 0], [0.3, 0.15], [0, 0.15]]
        sides = { r = [1, 2], l = [3, 0] }
        origin = [0.25, 0, -0.06]
        axes = [[-1, 0, 0], [0, 1, 0]]"#,
    edges: ("cloth.panel.f.edge", [0.05, 0.02]),
    warm: None,
};

/// Its panels have the same flat coordinates along their seam.
pub const HALVES: Case = Case {
    name: "seamed shelf",
    scene: r#"
        probe = [{ center = "mass" }]
        [[cloth]]
        fabric = { density = 0.2, thickness = 3e-4, stretch = 2000, shear = 1000, bending = 2e-4 }
        allowance = 0.01
        seam = [{ sides = ["a.in", "b.in"], direction = "same" }]
        pin = [{ side = "root", clamp = true }]
        panel = [
            { name = "a", polygon = [[0, 0], [0, 0.06], [0.02, 0.06], [0.02, 0]], sides = { in = [0, 1], root = [3, 0] } },
            { name = "b", polygon = [[0, 0], [0, 0.06], [-0.02, 0.06], [-0.02, 0]], sides = { in = [0, 1], root = [3, 0] }, edge = 0.01, origin = [-0.001, 0, 0] },
        ]"#,
    edges: ("cloth.panel.a.edge", [0.01, 0.005]),
    warm: None,
};

pub struct Comparison {
    pub unknowns: usize,
    pub derivatives: usize,
    /// The largest relative difference, and its reading and key.
    pub worst: (f64, String),
    /// The time of the derivatives over that of the solve.
    pub cost: f64,
}

fn is_of_cut(key: &str) -> bool {
    [".sail.", ".mesh.", ".panel.", ".reshape."].iter().any(|step| key.contains(step))
}

/// A probe's reading in the first of two solutions, less that in the second.
fn difference(ends: &[Solution; 2], probe: &str) -> Solved<f64> {
    let [ahead, behind] = ends.each_ref().map(|end| end.probe(probe).and_then(|mut own| own.pop()));
    Ok(ahead.zip(behind).map(|(ahead, behind)| ahead - behind).ok_or("a probe is gone")?)
}

fn solved(text: &str, overrides: &[String], options: &RunOptions) -> Solved<Solution> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("scene.toml"), text)?;
    let scene =
        Scene::load(folder.path().join("scene.toml"), &Vec::from_iter(overrides.iter().map(String::as_str)))?;
    let solution = scene.solve(options, |_| ());
    let failure = solution.failure().map(ToString::to_string);
    failure.map_or(Ok(solution), |error| Err(error.into()))
}

impl Case {
    /// Compares the derivatives by the cut, on the coarse mesh, with solves that start from the equilibrium.
    pub fn compare_cut(&self, overrides: &[&str]) -> Solved<Comparison> {
        let mut overrides = Vec::from_iter(overrides.iter().map(ToString::to_string));
        overrides.push(format!("{}={}", self.edges.0, self.edges.1[0]));
        overrides.push("solve.tolerance=1e-10".into());
        let (started, base) = (Instant::now(), solved(self.scene, &overrides, &RunOptions::default())?);
        let (solving, found) = (started.elapsed(), base.sensitivities()?);
        let (cost, options) = (
            (started.elapsed() - solving).div_duration_f64(solving),
            RunOptions::default().start_from(&base),
        );
        let rows = Vec::from_iter(found.rows().iter().filter(|row| is_of_cut(&row.key)));
        let mut worst = (0.0, String::new());
        for first in rows.iter().filter(|row| row.probe == rows[0].probe) {
            let [ahead, behind] = [CUT_STEP, -CUT_STEP].map(|step| {
                solved(
                    self.scene,
                    &[&overrides[..], &[format!("{}={:e}", first.key, first.value + step)]].concat(),
                    &options,
                )
            });
            let ends = [ahead?, behind?];
            for row in rows.iter().filter(|row| row.key == first.key) {
                let slope = difference(&ends, &row.probe)? / (2.0 * CUT_STEP);
                let others = rows.iter().filter(|other| other.probe == row.probe);
                let largest = others.map(|other| other.derivative.abs()).fold(0.0, f64::max);
                let error = (row.derivative - slope).abs() / slope.abs().max(SLIGHT * largest);
                if error > worst.0 || error.is_nan() {
                    worst = (error, format!("{} by {}", row.probe, row.key));
                }
            }
        }
        Ok(Comparison { unknowns: base.state().unknowns(), derivatives: rows.len(), worst, cost })
    }

    /// Compares all other derivatives, on the coarse (0) or the fine (1) `mesh`.
    pub fn compare(&self, mesh: usize, overrides: &[&str]) -> Solved<Comparison> {
        let mut overrides = Vec::from_iter(overrides.iter().map(ToString::to_string));
        overrides.push(format!("{}={}", self.edges.0, self.edges.1[mesh]));
        let (started, base) = (Instant::now(), solved(self.scene, &overrides, &RunOptions::default())?);
        let (solving, found) = (started.elapsed(), base.sensitivities()?);
        let cost = (started.elapsed() - solving).div_duration_f64(solving);
        let rows = Vec::from_iter(found.rows().iter().filter(|row| !is_of_cut(&row.key)));
        overrides.push("solve.tolerance=1e-10".into());
        if let Some(still) = self.warm {
            let positions = base.state().cloths().flat_map(|cloth| cloth.positions()).map(<[f64; 3]>::from);
            overrides.extend(
                still
                    .iter()
                    .map(ToString::to_string)
                    .chain([format!("cloth.start={:?}", Vec::from_iter(positions))]),
            );
        }
        let size_of = |key: &str| {
            let stem = key.trim_end_matches(['0', '1', '2']);
            rows.iter()
                .filter(|row| row.key.trim_end_matches(['0', '1', '2']) == stem)
                .map(|row| row.value.abs())
                .fold(0.0, f64::max)
        };
        let mut worst = (0.0, String::new());
        for first in rows.iter().filter(|row| row.probe == rows[0].probe) {
            let (key, size) = (&first.key, size_of(&first.key));
            let middle = if self.warm.is_some() && key.contains(".move.") { 0.0 } else { first.value };
            let [ahead, behind] = [STEP, -STEP].map(|step| {
                solved(
                    self.scene,
                    &[&overrides[..], &[format!("{key}={:e}", middle + step * size)]].concat(),
                    &RunOptions::default(),
                )
            });
            let ends = [ahead?, behind?];
            for row in rows.iter().filter(|row| row.key == *key) {
                let change = difference(&ends, &row.probe)? / (2.0 * STEP);
                let others = rows.iter().filter(|other| other.probe == row.probe);
                let largest =
                    others.map(|other| (other.derivative * size_of(&other.key)).abs()).fold(0.0, f64::max);
                let error = (row.derivative * size - change).abs() / change.abs().max(SLIGHT * largest);
                if error > worst.0 || error.is_nan() {
                    worst = (error, format!("{} by {key}", row.probe));
                }
            }
        }
        Ok(Comparison { unknowns: base.state().unknowns(), derivatives: rows.len(), worst, cost })
    }
}
