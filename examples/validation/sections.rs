//! Each section's runs, table and plot.

use selvedge::internals::{Panel, Scale, Series};
use selvedge::{Bending, Membrane};

use crate::cases::drape::{self, Drape};
use crate::cases::shells::{BENCHMARKS, Row};
use crate::cases::strip::{GREENHILL, Strip};
use crate::cases::wrinkles::Pattern::{Grid, Irregular, Stretched};
use crate::cases::{Elements, Solved, wrinkles};
use crate::page::Section;

type Solve = fn() -> Solved<Section>;

pub const ALL: [(&str, Solve); 12] = [
    ("cantilever", cantilever),
    ("locking", locking),
    ("shells", shells),
    ("buckling", buckling),
    ("drape", drapes),
    ("wrinkles", wrinkled),
    ("intersections", crate::contact::intersections),
    ("friction", crate::contact::friction),
    ("fabrics", crate::fabrics::drapes),
    ("random", crate::robustness::random_scenes),
    ("statics", crate::robustness::random_statics),
    ("mutations", crate::robustness::mutated_files),
];

const ELEMENTS: [(&str, Elements); 3] = [
    ("defaults", Elements(Membrane::LockingFree, Bending::Plate)),
    ("hinge law", Elements(Membrane::LockingFree, Bending::Hinge)),
    ("constant strain", Elements(Membrane::ConstantStrain, Bending::Plate)),
];

/// Solves the cases in order, one on each core: that is faster than sharing every solve.
pub fn each<C: Sync, T: Send>(cases: &[C], solve: impl Fn(&C) -> Solved<T> + Sync) -> Solved<Vec<T>> {
    selvedge::internals::side_by_side(cases, solve).into_iter().collect()
}

fn percent(share: f64) -> String {
    format!("{:.3} %", 100.0 * share)
}

fn row(labels: &[&str], cells: impl IntoIterator<Item = String>) -> Vec<String> {
    labels.iter().map(ToString::to_string).chain(cells).collect()
}

fn cantilever() -> Solved<Section> {
    const EDGES: [f64; 3] = [5e-3, 2.5e-3, 1.25e-3];
    let (mut rows, mut panels) = (Vec::new(), Vec::new());
    for gamma in [1.0, 10.0] {
        let woven = Strip { stretch: 2e5, shear_ratio: 0.025, ..Strip::new(gamma, 0.0) };
        let warp = Strip { cross_rigidity: 0.25, ..woven };
        let cuts = [
            ("defaults", "warp", warp),
            ("defaults", "weft", Strip { cross_rigidity: 4.0, cut: 90.0, ..woven }),
            ("defaults", "bias", Strip { cut: 45.0, ..woven }),
            (ELEMENTS[1].0, "warp", Strip { elements: ELEMENTS[1].1, ..warp }),
            (ELEMENTS[2].0, "warp", Strip { elements: ELEMENTS[2].1, ..warp }),
        ];
        let mut series = Vec::new();
        for (name, cut, strip) in cuts {
            let errors = each(&EDGES, |&edge| Strip { edge, ..strip }.mean_tip_error())?;
            let order = format!("{:.2}", (errors[0] / errors[2]).log2() / 2.0);
            rows.push(row(
                &[&gamma.to_string(), name, cut],
                errors.iter().copied().map(percent).chain([order]),
            ));
            series.push(Series::new(
                format!("{name}, {cut}"),
                EDGES.map(|edge| 1e3 * edge).into_iter().zip(errors),
            ));
        }
        series.push(Series::new("order 2", [(1.25, 1e-5), (5.0, 16e-5)]).reference());
        panels.push(Panel {
            title: format!("Heavy cantilever, Γ = {gamma}"),
            x: Scale::Log.axis("edge (mm)"),
            y: Scale::Log.axis("tip error / length"),
            series,
        });
    }
    Ok(Section::new(&["Γ", "elements", "cut", "5 mm", "2.5 mm", "1.25 mm", "order"], rows, panels))
}

fn locking() -> Solved<Section> {
    const STRETCHES: [f64; 4] = [2e3, 2e4, 2e5, 2e6];
    let (mut rows, mut series) = (Vec::new(), Vec::new());
    for (fabric, shear_ratio, cut) in
        [("isotropic", 0.5, 0.0), ("woven, warp", 0.025, 0.0), ("woven, bias", 0.025, 45.0)]
    {
        for (name, elements) in ELEMENTS {
            let errors = each(&STRETCHES, |&stretch| {
                Strip { stretch, shear_ratio, cut, elements, ..Strip::new(100.0, 2.5e-3) }.tip_error()
            })?;
            rows.push(row(&[fabric, name], errors.iter().copied().map(percent)));
            series.extend((shear_ratio == 0.5).then(|| Series::new(name, STRETCHES.into_iter().zip(errors))));
        }
    }
    let panel = Panel {
        title: "Isotropic cantilever, Γ = 100".into(),
        x: Scale::Log.axis("K (N/m)"),
        y: Scale::Log.axis("tip error / length"),
        series,
    };
    Ok(Section::new(&["fabric", "elements", "K = 2e3 N/m", "2e4", "2e5", "2e6"], rows, vec![panel]))
}

fn shells() -> Solved<Section> {
    let (mut rows, mut panels) = (Vec::new(), Vec::new());
    for benchmark in &BENCHMARKS {
        let curves = each(&ELEMENTS, |(_, elements)| benchmark.curve(benchmark.edge, *elements))?;
        let mut series = Vec::new();
        for (index, column) in benchmark.columns.into_iter().enumerate() {
            let errors =
                curves.iter().map(|curve| format!("{:.2} %", 100.0 * benchmark.errors(curve)[index]));
            rows.push(row(&[benchmark.name, &benchmark.edge.to_string(), column], errors));
            let line = |name: &str, curve: &[Row]| {
                Series::new(name, curve.iter().map(|row| (row[index + 1], row[0])))
            };
            series.extend([line(column, &curves[0]), line("published", benchmark.reference).reference()]);
        }
        panels.push(Panel {
            title: benchmark.name.into(),
            x: Scale::Linear.axis("displacement (m)"),
            y: Scale::Linear.axis("load / full load"),
            series,
        });
    }
    Ok(Section::new(
        &["shell", "edge", "displacement", ELEMENTS[0].0, ELEMENTS[1].0, ELEMENTS[2].0],
        rows,
        panels,
    ))
}

fn buckling() -> Solved<Section> {
    let gammas =
        each(&ELEMENTS, |&(_, elements)| Strip { elements, ..Strip::new(1.0, 2.5e-3) }.buckling_gamma())?;
    let rows = ELEMENTS.iter().zip(gammas).map(|((name, _), gamma)| {
        row(&[name], [format!("{gamma:.3}"), format!("{:+.1} %", 100.0 * (gamma / GREENHILL - 1.0))])
    });
    Ok(Section::new(&["elements", "Γ", "error"], rows, Vec::new()))
}

fn drapes() -> Solved<Section> {
    let coarse = Drape { rim: 1e-3, ..Drape::new(6e-3) };
    let with =
        |choice: usize, drape: Drape| (ELEMENTS[choice].0, Drape { elements: ELEMENTS[choice].1, ..drape });
    let (grid, stiff) = (Drape { grid: true, ..coarse }, Drape { stretch: 8e4, ..coarse });
    let setups = [
        with(0, grid),
        with(0, coarse),
        with(0, Drape::new(3e-3)),
        with(0, stiff),
        with(0, Drape::new(6e-3)),
        with(1, coarse),
        with(2, coarse),
        with(2, stiff),
    ];
    let specimens: Vec<_> = setups
        .iter()
        .flat_map(|&(_, drape)| (0..5).map(move |seed| Drape { seed: Some(seed), ..drape }))
        .collect();
    let results = each(&specimens, |specimen| {
        let state = specimen.solve()?;
        let coefficient = drape::coefficient(&state);
        eprintln!("a specimen has the drape coefficient {coefficient:.3}");
        Ok((coefficient, drape::folds(&state), drape::hem(&state)))
    })?;

    let (mut rows, mut series) = (Vec::new(), Vec::new());
    for ((name, drape), results) in setups.iter().zip(results.chunks(5)) {
        let mesh = format!("{} {} mm", if drape.grid { "grid" } else { "irregular" }, 1e3 * drape.edge);
        let mean = results.iter().map(|result| result.0).sum::<f64>() / 5.0;
        let deviation = (results.iter().map(|result| (result.0 - mean).powi(2)).sum::<f64>() / 4.0).sqrt();
        let folds: Vec<_> = results.iter().map(|result| result.1.to_string()).collect();
        rows.push(row(
            &[name, &mesh],
            [
                format!("{} mm", 1e3 * drape.rim),
                drape.stretch.to_string(),
                format!("{mean:.3}"),
                format!("{deviation:.3}"),
                folds.join(", "),
            ],
        ));
        if *name == ELEMENTS[0].0 && (drape.stretch, drape.rim) == (coarse.stretch, coarse.rim) {
            let hem = &results[0].2;
            series.push(Series::new(
                mesh,
                hem.iter()
                    .enumerate()
                    .map(|(index, at)| (360.0 * index as f64 / (hem.len() - 1) as f64, 1e3 * at.xz().norm())),
            ));
        }
    }
    let panel = Panel {
        title: "The hem, with the default elements and seed 0".into(),
        x: Scale::Linear.axis("place round the flat specimen (degrees)"),
        y: Scale::Linear.axis("distance from the axis (mm)"),
        series,
    };
    Ok(Section::new(
        &["elements", "mesh", "rim", "K (N/m)", "mean coefficient", "standard deviation", "folds"],
        rows,
        vec![panel],
    ))
}

fn wrinkled() -> Solved<Section> {
    const STEP: f64 = 0.25e-3;
    let setups = [
        (0, Irregular, 2e-3),
        (0, Irregular, 3e-3),
        (0, Stretched, 1.5e-3),
        (0, Stretched, 2e-3),
        (0, Grid, 2.5e-3),
        (0, Grid, 3.5e-3),
        (1, Stretched, 2e-3),
        (2, Stretched, 2e-3),
    ];
    let steps = wrinkles::MEASURED.map(|measured| (measured.0 / STEP).round() as usize);
    let profiles = each(&setups, |&(choice, pattern, edge)| {
        let states = wrinkles::shear(wrinkles::MEASURED[1].0, steps[1], pattern, edge, ELEMENTS[choice].1)?;
        Ok(steps.map(|step| wrinkles::mid_line(&states[step - 1])))
    })?;

    let mut rows = vec![row(&["measured", ""], wrinkles::MEASURED.map(|measured| measured.1.to_string()))];
    let mut series = Vec::new();
    for (index, ((choice, pattern, edge), profiles)) in setups.into_iter().zip(profiles).enumerate() {
        let mesh = format!("{pattern:?} {} mm", 1e3 * edge).to_lowercase();
        rows.push(row(
            &[ELEMENTS[choice].0, &mesh],
            profiles.iter().map(|profile| wrinkles::count(profile).to_string()),
        ));
        if index == 0 || index == 2 {
            series.push(Series::new(mesh, profiles[1].iter().map(|(x, height)| (1e3 * x, 1e3 * height))));
        }
    }
    let panel = Panel {
        title: "The mid-line at 3 mm of shear".into(),
        x: Scale::Linear.axis("x (mm)"),
        y: Scale::Linear.axis("height (mm)"),
        series,
    };
    Ok(Section::new(&["elements", "mesh", "1 mm of shear", "3 mm"], rows, vec![panel]))
}
