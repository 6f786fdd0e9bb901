//! The sections on ordinary scenes with the default settings: whether they are solved, and whether their estimates hold.

use selvedge::{ClothState, Model, RunOptions, State};

use crate::cases::exact::intersections;
use crate::cases::{Solved, Vec3};
use crate::ordinary::{KINDS, Ordinary};
use crate::page::Section;
use crate::sections::each;

const SCENES: u64 = 120;
const COMPARED: u64 = 40;
/// A solve that takes longer is counted as slow (s).
const PATIENCE: f64 = 40.0;

/// A third of the area of each vertex's triangles, with the vertices at these `positions`.
fn areas(cloth: ClothState<'_>, positions: &[Vec3]) -> Vec<f64> {
    let mut areas = vec![0.0; positions.len()];
    for corners in cloth.mesh().triangles() {
        let [a, b, c] = corners.map(|vertex| positions[vertex]);
        corners.iter().for_each(|&vertex| areas[vertex] += (b - a).cross(&(c - a)).norm() / 6.0);
    }
    areas
}

/// The first thing that is wrong with a converged state.
fn fault(scene: &Ordinary, state: &State) -> Option<&'static str> {
    let weight = Model::GRAVITY * state.cloths().map(|cloth| cloth.mass()).sum::<f64>();
    let borne = state.reaction() + state.obstacles().map(|obstacle| obstacle.force()).sum::<Vec3>();
    let stretch = state.cloths().flat_map(|cloth| cloth.largest_length_ratio()).fold(0.0, f64::max);
    let faults = [
        (
            scene.kind != "under pressure" && (weight + borne).norm() > 2e-3 * weight.norm(),
            "its forces do not balance",
        ),
        (intersections(state, &[]) > 0, "it intersects"),
        (stretch > scene.limit, "it is past its limit"),
        (state.is_stable() != Some(true), "it is not stable"),
    ];
    faults.into_iter().find(|fault| fault.0).map(|fault| fault.1)
}

/// How one scene ended.
struct Ending {
    scene: Ordinary,
    has_converged: bool,
    is_wrong: bool,
    has_warning: bool,
    seconds: f64,
}

pub fn population() -> Solved<Section> {
    let endings = each(&Vec::from_iter(0..SCENES), |&seed| {
        let scene = Ordinary::new(seed)?;
        let run = scene.load(&[])?.solve(&RunOptions::default(), |_| ());
        let (has_converged, seconds) = (run.failure().is_none(), run.duration().as_secs_f64());
        let fault = has_converged.then(|| fault(&scene, run.state())).flatten();
        let notes = run.failure().map(ToString::to_string).into_iter().chain(fault.map(String::from));
        eprintln!(
            "seed {seed}, {}: {seconds:.1} s {:?}",
            scene.kind,
            Vec::from_iter(notes.chain(run.warnings()))
        );
        Ok(Ending {
            scene,
            has_converged,
            is_wrong: fault.is_some(),
            has_warning: !run.warnings().is_empty(),
            seconds,
        })
    })?;
    let row = |name: &str, is_of: &dyn Fn(&Ordinary) -> bool| {
        let mut own = Vec::from_iter(endings.iter().filter(|ending| is_of(&ending.scene)));
        own.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let count =
            |has: &dyn Fn(&Ending) -> bool| own.iter().filter(|ending| has(ending)).count().to_string();
        vec![
            name.to_owned(),
            own.len().to_string(),
            count(&|ending| ending.has_converged && ending.seconds <= PATIENCE),
            count(&|ending| ending.is_wrong),
            count(&|ending| ending.has_converged && ending.has_warning),
            format!("{:.1} / {:.0}", own[own.len() / 2].seconds, own[own.len() - 1].seconds),
        ]
    };
    let kinds = KINDS.map(|kind| row(kind, &|scene| scene.kind == kind));
    let totals = [row("those from a mesh file", &|scene| scene.is_from_file), row("all", &|_| true)];
    let header =
        ["scenes", "count", "converged in 40 s", "wrong", "with a warning", "seconds: median / most"];
    Ok(Section::new(&header, kinds.into_iter().chain(totals), Vec::new()))
}

/// The root mean square by area, over the vertices that both have.
fn distance(first: &State, second: &State) -> f64 {
    let (mut squares, mut whole) = (0.0, 0.0);
    for (first, second) in first.cloths().zip(second.cloths()) {
        let (here, there) = (first.positions(), second.positions());
        for ((here, there), area) in here.iter().zip(there).zip(areas(first, &here)) {
            (squares, whole) = (squares + area * (here - there).norm_squared(), whole + area);
        }
    }
    (squares / whole).sqrt()
}

pub fn estimates() -> Solved<Section> {
    let ratios = each(&Vec::from_iter(0..COMPARED), |&seed| {
        let scene = Ordinary::new(seed)?;
        let mut run = scene.load(&[])?.simulation();
        let Some(estimate) = run.run().is_ok().then(|| run.shape_error()).flatten() else { return Ok(None) };
        let asked = format!("solve.shape_error={:e}", estimate / 4.0);
        let mut finer = scene.load(&[&asked, "solve.max_unknowns=60000"])?.simulation();
        let ratio = finer.run().ok().map(|finer| distance(run.state(), finer) / estimate);
        eprintln!("seed {seed}, {}: {ratio:.2?} of {estimate:.1e} m", scene.kind);
        Ok(ratio)
    })?;
    let mut ratios = Vec::from_iter(ratios.into_iter().flatten());
    ratios.sort_by(f64::total_cmp);
    let within = |factor: f64| ratios.iter().filter(|&&ratio| ratio <= factor).count().to_string();
    let [median, most] = [ratios.len() / 2, ratios.len() - 1].map(|place| format!("{:.2}", ratios[place]));
    let header = [
        "scenes",
        "within the estimate",
        "within twice",
        "within five times",
        "distance / estimate: median",
        "most",
    ];
    Ok(Section::new(
        &header,
        [vec![ratios.len().to_string(), within(1.0), within(2.0), within(5.0), median, most]],
        Vec::new(),
    ))
}
