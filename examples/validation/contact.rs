//! The sections on contact and friction.

use selvedge::Scene;

use crate::cases::contact::{self, BUNDLED, Watched};
use crate::cases::exact::Shape;
use crate::cases::{Solved, Vec3};
use crate::page::Section;
use crate::sections::each;

const STEPS: [f64; 5] = [0.001, 0.003, 0.01, 0.03, 0.1];
const SEEDS: u64 = 10;

enum Case {
    Bundled(&'static str),
    Benchmark,
    Twisted,
    /// The step, and the cells of flat triangles.
    Drops(f64, Option<usize>),
}

pub fn intersections() -> Solved<Section> {
    let cases: Vec<_> = BUNDLED
        .map(Case::Bundled)
        .into_iter()
        .chain([Case::Benchmark, Case::Twisted])
        .chain(STEPS.map(|dt| Case::Drops(dt, Some(9))))
        .chain(STEPS[2..].iter().map(|&dt| Case::Drops(dt, None)))
        .collect();
    let rows = each(&cases, |case| {
        let (name, runs): (_, Vec<_>) = match *case {
            Case::Bundled(name) => (format!("`{name}`"), vec![contact::bundled(name, &[])?]),
            Case::Benchmark => {
                let scene =
                    Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/scenes/sphere.toml"), &[])?;
                let ball = Shape::Ball(Vec3::zeros(), 0.25);
                (
                    "the benchmark's sheet on a sphere".into(),
                    vec![contact::watch(scene.simulation(), &[ball])?],
                )
            }
            Case::Twisted => ("strip twisted two turns".into(), vec![contact::twisted_strip(0.007)?]),
            Case::Drops(dt, cells) => (
                format!(
                    "{SEEDS} random drops, {}, {} ms",
                    if cells.is_some() { "flat" } else { "cubic" },
                    dt * 1e3
                ),
                (0..SEEDS).map(|seed| contact::random_drop(seed, dt, cells)).collect::<Solved<_>>()?,
            ),
        };
        let total = |count: fn(&Watched) -> usize| runs.iter().map(count).sum::<usize>().to_string();
        let last = &runs[0].last;
        let weight = 9.81 * last.cloths().map(|cloth| cloth.mass()).sum::<f64>();
        let borne = last.obstacles().map(|obstacle| obstacle.force().y).sum::<f64>() / weight;
        let borne = if matches!(case, Case::Bundled(_)) { format!("{borne:.4}") } else { String::new() };
        Ok(vec![
            name,
            total(|run| run.frames),
            total(|run| run.iterations),
            total(|run| run.intersections),
            borne,
        ])
    })?;
    Ok(Section::new(
        &["scene", "frames", "Newton iterations", "intersections", "last contact force / weight"],
        rows,
        Vec::new(),
    ))
}

pub fn friction() -> Solved<Section> {
    let rows = each(&[0.2, 0.5, 1.0], |&friction| {
        let mut row = vec![friction.to_string()];
        for share in [0.97, 0.995] {
            row.push(format!("{:.2} mm", 1e3 * contact::incline(friction, share * friction)?[0]));
        }
        for slope in [1.01, 1.5].map(|share| share * friction) {
            let theory = 9.81 * (slope - friction) / f64::hypot(1.0, slope);
            row.push(format!("{:.5}", contact::incline(friction, slope)?[1] / theory));
        }
        Ok(row)
    })?;
    Ok(Section::new(
        &["μ", "travel at tan θ = 0.97 μ", "at 0.995 μ", "acceleration / theory at 1.01 μ", "at 1.5 μ"],
        rows,
        Vec::new(),
    ))
}
