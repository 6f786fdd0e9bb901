//! What each hand-written part gains: whole solves with it, and with a library's in its place.
//!
//! Arguments that end in `.toml` take the place of the scenes. Other rounding gives other folds and another number of iterations, so
//! solves are compared by their time for each iteration and unknown.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use selvedge::Scene;
use selvedge::internals::Part;

const SCENES: [&str; 4] = [
    "benches/scenes/drape.toml",
    "benches/scenes/swing.toml",
    "benches/scenes/table.toml",
    "examples/long-skirt.toml",
];
const PARTS: [Part; 4] = [Part::Factor, Part::Lanes, Part::Thinning, Part::Spin];

/// The seconds of a solve, and the sum of the unknowns over its iterations.
fn cost(scene: &Scene) -> Result<(f64, f64), Box<dyn Error>> {
    let (started, mut simulation) = (Instant::now(), scene.simulation());
    simulation.run()?;
    let (seconds, mut done, mut work) = (started.elapsed().as_secs_f64(), 0, 0);
    let levels = simulation.mesh_levels().iter().map(|level| (level.iterations, level.unknowns));
    for (iterations, unknowns) in levels.chain([(simulation.trace().len(), simulation.state().unknowns())]) {
        work += (iterations - done) * unknowns;
        done = iterations;
    }
    Ok((seconds, work as f64))
}

fn main() -> Result<(), Box<dyn Error>> {
    let named = Vec::from_iter(std::env::args().filter(|word| word.ends_with(".toml")));
    for file in if named.is_empty() { SCENES.map(String::from).to_vec() } else { named } {
        let scene = Scene::load(Path::new(env!("CARGO_MANIFEST_DIR")).join(&file), &[] as &[&str])?;
        Part::turn_off(&[]);
        let (seconds, work) = cost(&scene)?;
        println!("{file}: {seconds:.1} s");
        for part in PARTS {
            Part::turn_off(&[part]);
            let (without, its_work) = cost(&scene)?;
            println!(
                "  without {part:?}: {without:.1} s, {:.2} times as long for the same work",
                without / its_work / (seconds / work)
            );
        }
    }
    Ok(())
}
