//! What each hand-written part gains: whole solves with it, and with a library's in its place.
//!
//! They run on one thread, since faer is built without its own. Arguments may name the scenes. Other rounding gives other folds
//! and another number of iterations, so solves are compared by their time for each iteration and unknown.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use selvedge::Scene;
use selvedge::internals::Part;

const SCENES: [&str; 3] =
    ["examples/moon-flag.toml", "benches/scenes/swing.toml", "benches/scenes/table.toml"];

/// The seconds of a solve, and the sum of the unknowns over its iterations.
fn cost(scene: &Scene, off: &[Part]) -> Result<(f64, f64), Box<dyn Error>> {
    Part::turn_off(off);
    let (started, mut simulation) = (Instant::now(), scene.simulation());
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| simulation.run().map(drop))?;
    let (seconds, mut done, mut work) = (started.elapsed().as_secs_f64(), 0, 0);
    let levels = simulation.mesh_levels().iter().map(|level| (level.iterations, level.unknowns));
    for (iterations, unknowns) in levels.chain([(simulation.trace().len(), simulation.state().unknowns())]) {
        work += (iterations - done) * unknowns;
        done = iterations;
    }
    Ok((seconds, work as f64))
}

fn main() -> Result<(), Box<dyn Error>> {
    let files = Vec::from_iter(std::env::args().filter(|word| word.ends_with(".toml")));
    for file in if files.is_empty() { SCENES.map(String::from).to_vec() } else { files } {
        let scene = Scene::load(Path::new(env!("CARGO_MANIFEST_DIR")).join(&file), &[])?;
        let (seconds, work) = cost(&scene, &[])?;
        println!("{file}: {seconds:.1} s");
        for part in [Part::Factor, Part::Lanes] {
            let (without, its_work) = cost(&scene, &[part])?;
            let ratio = without / its_work / (seconds / work);
            println!("  without {part:?}: {without:.1} s, {ratio:.2} times as long for the same work");
        }
    }
    Ok(())
}
