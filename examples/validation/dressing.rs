//! The sections on untangling, and on a body that deforms.

use selvedge::{Mesh, Scene, State};

use crate::cases::dressing::{disturbed, repair, united};
use crate::cases::exact::{faces, intersections};
use crate::cases::{Solved, Vec3, example, surfaces};
use crate::page::Section;
use crate::sections::each;

const TRIALS: u64 = 100;
/// How far the body is swollen or shifted at most (m).
const DISTURBANCE: f64 = 0.01;

/// The example's trunk, and its arms as they are in a state.
fn mannequin(state: &State) -> Solved<Mesh> {
    const TRUNK: [[f64; 2]; 13] = [
        [0.0, 0.7],
        [0.15, 0.7],
        [0.172, 0.8],
        [0.175, 0.88],
        [0.16, 0.97],
        [0.145, 1.06],
        [0.152, 1.15],
        [0.168, 1.25],
        [0.172, 1.32],
        [0.165, 1.38],
        [0.135, 1.425],
        [0.075, 1.455],
        [0.0, 1.46],
    ];
    let trunk = Mesh::revolved(&TRUNK, 0.02)?.placed([1.0, 1.0, 0.68], [0.0; 3], [0.0; 3])?;
    let arms = state.obstacles().find_map(|obstacle| obstacle.positions()).ok_or("no obstacle deforms")?;
    let triangles = Mesh::tube(&Vec::from_iter((0..8).map(|point| [f64::from(point), 0.0, 0.0, 0.1])))?
        .triangles()
        .into();
    united(&[trunk, Mesh::new(arms.into_iter().map(Vec3::from).collect(), triangles)?])
}

pub fn raised_arms() -> Solved<Section> {
    let mut simulation = Scene::load(example("raised-arms"), &[])?.simulation();
    let (mut found, mut imbalance) = (0, 0.0_f64);
    let entry = |state: &State, name| state.energies().entry(name).ok_or("the ledger lacks an entry");
    while simulation.step(|_| ())? {
        let body = mannequin(simulation.state())?;
        found += intersections(simulation.state(), &[faces(body.positions(), body.triangles())]);
        imbalance = imbalance.max(entry(simulation.state(), "imbalance")?.abs());
    }
    let work = entry(simulation.state(), "obstacle_work")?;
    let counts = [simulation.steps_done(), simulation.trace().len(), found].map(|count| count.to_string());
    let row = counts.into_iter().chain([format!("{work:.3}"), format!("{imbalance:.1e}")]).collect();
    Ok(Section::new(
        &["steps", "iterations", "intersections", "the arms' work (J)", "largest imbalance (J)"],
        [row],
        Vec::new(),
    ))
}

pub fn untangling() -> Solved<Section> {
    let mut simulation = Scene::load(example("raised-arms"), &["solve.duration=0.4"])?.simulation();
    let state = simulation.run()?;
    let shirt = surfaces(state).next().ok_or("there is no cloth")?;
    let (shirt, body) = (Mesh::new(shirt.positions(), shirt.mesh().triangles().into())?, mannequin(state)?);
    let trials = each(&Vec::from_iter(0..TRIALS), |&seed| {
        let (body, amount) = disturbed(&body, seed, DISTURBANCE)?;
        Ok(repair(&shirt, &body)
            .inspect_err(|error| eprintln!("seed {seed}: {error}"))
            .ok()
            .map(|repaired| (repaired, amount)))
    })?;
    let rows = ["swollen", "shifted"].into_iter().enumerate().map(|(kind, name)| {
        let repaired = Vec::from_iter(trials.iter().skip(kind).step_by(2).flatten());
        let mut ratios = Vec::from_iter(repaired.iter().map(|(repaired, amount)| repaired.distance / amount));
        ratios.sort_by(f64::total_cmp);
        let [median, most] =
            [ratios.get(ratios.len() / 2), ratios.last()].map(|ratio| ratio.copied().unwrap_or(f64::NAN));
        let found: usize = repaired.iter().map(|own| own.0.intersections).sum();
        vec![
            name.into(),
            (TRIALS / 2).to_string(),
            repaired.len().to_string(),
            found.to_string(),
            format!("{median:.1} / {most:.1}"),
        ]
    });
    Ok(Section::new(
        &["body", "trials", "repaired", "intersections", "longest move over the body's: median / most"],
        rows,
        Vec::new(),
    ))
}
