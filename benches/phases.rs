//! Each phase's share of the time on the benchmark scenes, and the factorisation's rate beside faer's dense one.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use faer::{Mat, Side};
use rayon::prelude::*;
use selvedge::Scene;
use selvedge::internals::costs;

const SCENES: [(&str, &[&str]); 6] = [
    ("examples/cantilever.toml", &[]),
    ("benches/scenes/swing.toml", &["solve.duration=0.25"]),
    ("benches/scenes/drape.toml", &[]),
    ("benches/scenes/sphere.toml", &["solve.duration=0.25"]),
    ("examples/moon-flag.toml", &["solve.duration=1"]),
    ("benches/scenes/hung.toml", &[]),
];

/// With one dense Cholesky factorisation on each thread at once, in operations a second.
fn dense_rate() -> f64 {
    let size = 2000;
    let matrix = Mat::from_fn(size, size, |row, column| if row == column { size as f64 } else { 0.5 });
    let rate = |_| {
        let (started, threads) = (Instant::now(), rayon::current_num_threads());
        assert!((0..threads).into_par_iter().all(|_| matrix.llt(Side::Lower).is_ok()));
        threads as f64 * (size as f64).powi(3) / 3.0 / started.elapsed().as_secs_f64()
    };
    (0..5).map(rate).fold(0.0, f64::max)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("faer's dense factor: {:.0} Gflop/s", dense_rate() / 1e9);
    for (file, overrides) in SCENES {
        let scene = Scene::load(Path::new(env!("CARGO_MANIFEST_DIR")).join(file), overrides)?;
        let (started, mut simulation) = (Instant::now(), scene.simulation());
        simulation.run()?;
        let (wall, (phases, operations)) = (started.elapsed().as_secs_f64(), costs(&simulation));
        let shares: String = phases
            .iter()
            .map(|(name, seconds)| format!("{name} {:.0} %, ", 100.0 * seconds / wall))
            .collect();
        let factoring: f64 =
            phases.iter().filter(|phase| phase.0 == "factorization").map(|phase| phase.1).sum();
        println!("{file}: {wall:.2} s; {shares}{:.1} Gflop/s", operations / factoring / 1e9);
    }
    Ok(())
}
