//! The cost of each phase of Newton's method, and of whole solves.
#![allow(missing_docs, reason = "criterion's macros define public items")]

use std::path::Path;
use std::time::Instant;

use criterion::{Criterion, criterion_group, criterion_main};
use selvedge::internals::Phases;
use selvedge::{LinearSolver, Scene};

fn scene(name: &str, overrides: &[&str]) -> Scene {
    Scene::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name), overrides)
        .expect("a bundled scene")
}

fn phases(criterion: &mut Criterion) {
    let state = scene("hammock.toml", &[]).simulation().run().expect("an equilibrium").clone();
    let [mut cholesky, mut jacobi, mut direct] =
        [LinearSolver::Cholesky, LinearSolver::BlockJacobi, LinearSolver::Direct]
            .map(|method| Phases::new(&state, method));
    criterion.bench_function("elements/energy", |bencher| bencher.iter(|| state.energies()));
    criterion.bench_function("elements/gradient", |bencher| bencher.iter(|| cholesky.gradient()));
    criterion.bench_function("assembly", |bencher| bencher.iter(|| cholesky.assemble()));
    criterion.bench_function("linear/new factor", |bencher| {
        bencher.iter(|| cholesky.solve(false).expect("a solution"))
    });
    criterion.bench_function("linear/kept factor", |bencher| {
        bencher.iter(|| cholesky.solve(true).expect("a solution"))
    });
    criterion.bench_function("linear/block jacobi", |bencher| {
        bencher.iter(|| jacobi.solve(false).expect("a solution"))
    });
    criterion
        .bench_function("linear/direct", |bencher| bencher.iter(|| direct.solve(false).expect("a solution")));
}

fn solves(criterion: &mut Criterion) {
    for (name, scene) in [
        ("cantilever", scene("cantilever.toml", &[])),
        ("hammock", scene("hammock.toml", &[])),
        ("moon flag, 0.25 s", scene("moon-flag.toml", &["solve.duration=0.25"])),
    ] {
        criterion.bench_function(&format!("solve/{name}"), |bencher| {
            bencher.iter(|| scene.simulation().run().expect("convergence").time())
        });
    }
}

/// Solves in which nothing touches, with and without the search for self-contact, turn and turn about.
fn searching(_: &mut Criterion) {
    let swing = ["solve.mode=dynamic", "solve.dt=10ms", "solve.duration=0.3", "cloth.pin.vertices=[0,30]"];
    let cheap = [&swing[..], &["cloth.membrane=constant-strain", "cloth.bending=hinge"]].concat();
    for (name, file, overrides) in [
        ("cantilever", "cantilever.toml", &[][..]),
        ("hammock", "hammock.toml", &[]),
        ("swing", "hammock.toml", &swing),
        ("swing, hinges and constant strain", "hammock.toml", &cheap),
    ] {
        let scenes = ["cloth.self_contact=true", "cloth.self_contact=false"]
            .map(|choice| scene(file, &[overrides, &[choice]].concat()));
        let seconds = |scene: &Scene| {
            let started = Instant::now();
            assert_eq!(scene.simulation().run().expect("convergence").energies().term("contact"), Some(0.0));
            started.elapsed().as_secs_f64()
        };
        let mut ratios = [(); 11].map(|()| seconds(&scenes[0]) / seconds(&scenes[1]));
        ratios.sort_by(f64::total_cmp);
        println!(
            "self-contact/{name}: {:+.0} % (quartiles {:.2} to {:.2})",
            100.0 * (ratios[5] - 1.0),
            ratios[2],
            ratios[8]
        );
    }
}

criterion_group! {
    name = engine;
    config = Criterion::default().sample_size(10).warm_up_time(std::time::Duration::from_secs(1)).measurement_time(std::time::Duration::from_secs(2));
    targets = searching, phases, solves
}
criterion_main!(engine);
