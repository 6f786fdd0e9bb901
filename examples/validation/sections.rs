//! The list of all sections, and those on strips, shells and wrinkles.

use selvedge::internals::{Panel, Scale, Series};
use selvedge::{Bending, Membrane, Model};

use crate::cases::shells::{BENCHMARKS, Row};
use crate::cases::strip::{GREENHILL, Strip};
use crate::cases::wrinkles::Pattern::{Grid, Irregular, Stretched};
use crate::cases::{Elements, Solved, Triangles, wrinkles};
use crate::page::Section;

type Solve = fn() -> Solved<Section>;

pub const ALL: [(&str, Solve); 27] = [
    ("convergence", crate::accuracy::convergence),
    ("references", crate::accuracy::references),
    ("estimates", crate::accuracy::estimates),
    ("ordinary", crate::defaults::population),
    ("held", crate::defaults::estimates),
    ("studies", crate::accuracy::studies),
    ("cantilever", cantilever),
    ("locking", locking),
    ("shells", shells),
    ("buckling", buckling),
    ("wrinkles", wrinkled),
    ("intersections", crate::contact::intersections),
    ("friction", crate::contact::friction),
    ("untangling", crate::dressing::untangling),
    ("arms", crate::dressing::raised_arms),
    ("fabrics", crate::fabrics::drapes),
    ("rigidity", crate::fabrics::rigidity),
    ("loops", crate::fabrics::loops),
    ("strips", crate::fabrics::strips),
    ("lift", crate::sails::lift),
    ("membranes", crate::sails::membranes),
    ("canopy", crate::sails::canopy),
    ("rigs", crate::sails::rigs),
    ("adjoints", crate::derivatives::adjoints),
    ("random", crate::robustness::random_scenes),
    ("statics", crate::robustness::random_statics),
    ("mutations", crate::robustness::mutated_files),
];

const ELEMENTS: [(&str, Elements); 3] = [
    ("flat", Elements(Membrane::LockingFree, Bending::Plate)),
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
    const FLAT: [f64; 3] = [5e-3, 2.5e-3, 1.25e-3];
    const CUBIC: [f64; 3] = [21e-3, 10.5e-3, 5.25e-3];
    let (mut rows, mut panels) = (Vec::new(), Vec::new());
    for gamma in [1.0, 10.0] {
        let woven = Strip { stretch: 2e5, shear_ratio: 0.025, ..Strip::new(gamma, 0.0) };
        let warp = Strip { cross_rigidity: 0.25, ..woven };
        let (weft, bias) = (Strip { cross_rigidity: 4.0, cut: 90.0, ..woven }, Strip { cut: 45.0, ..woven });
        let cubic = |strip| Strip { triangles: Triangles::Cubic, ..strip };
        let cuts = [
            ("cubic", "warp", cubic(warp)),
            ("cubic", "weft", cubic(weft)),
            ("cubic", "bias", cubic(bias)),
            (ELEMENTS[0].0, "warp", warp),
            (ELEMENTS[0].0, "weft", weft),
            (ELEMENTS[0].0, "bias", bias),
            (ELEMENTS[1].0, "warp", Strip { elements: ELEMENTS[1].1, ..warp }),
            (ELEMENTS[2].0, "warp", Strip { elements: ELEMENTS[2].1, ..warp }),
        ];
        let mut series = Vec::new();
        for (name, cut, strip) in cuts {
            let points = each(if strip.triangles == Triangles::Cubic { &CUBIC } else { &FLAT }, |&edge| {
                let strip = Strip { edge, ..strip };
                Ok((strip.solve(Model::GRAVITY)?.unknowns() as f64, strip.mean_tip_error()?))
            })?;
            let cells = points.iter().map(|(unknowns, error)| format!("{:.4} % ({unknowns})", 100.0 * error));
            rows.push(row(&[&gamma.to_string(), name, cut], cells));
            series.push(Series::new(format!("{name}, {cut}"), points));
        }
        panels.push(Panel::new(
            format!("Heavy cantilever, Γ = {gamma}"),
            Scale::Log.axis("unknowns"),
            Scale::Log.axis("tip error / length"),
            series,
        ));
    }
    Ok(Section::new(&["Γ", "elements", "cut", "coarse", "middle", "fine"], rows, panels))
}

/// Flat triangles of 2.5 mm, and cubic ones with a quarter of their unknowns.
fn strips(gamma: f64) -> Vec<(&'static str, Strip)> {
    let flat = ELEMENTS.map(|(name, elements)| (name, Strip { elements, ..Strip::new(gamma, 2.5e-3) }));
    [("cubic", Strip { triangles: Triangles::Cubic, ..Strip::new(gamma, 10.5e-3) })]
        .into_iter()
        .chain(flat)
        .collect()
}

fn locking() -> Solved<Section> {
    const STRETCHES: [f64; 4] = [2e3, 2e4, 2e5, 2e6];
    let (mut rows, mut series) = (Vec::new(), Vec::new());
    for (fabric, shear_ratio, cut) in
        [("isotropic", 0.5, 0.0), ("woven, warp", 0.025, 0.0), ("woven, bias", 0.025, 45.0)]
    {
        let adapting = Strip { triangles: Triangles::Adapting(2e-5), ..Strip::new(100.0, 0.02) };
        for (name, strip) in [("cubic, adapting", adapting)].into_iter().chain(strips(100.0)) {
            let errors =
                each(&STRETCHES, |&stretch| Strip { stretch, shear_ratio, cut, ..strip }.tip_error())?;
            rows.push(row(&[fabric, name], errors.iter().copied().map(percent)));
            series.extend((shear_ratio == 0.5).then(|| Series::new(name, STRETCHES.into_iter().zip(errors))));
        }
    }
    let panel = Panel::new(
        "Isotropic cantilever, Γ = 100",
        Scale::Log.axis("K (N/m)"),
        Scale::Log.axis("tip error / length"),
        series,
    );
    Ok(Section::new(&["fabric", "elements", "K = 2e3 N/m", "2e4", "2e5", "2e6"], rows, vec![panel]))
}

fn shells() -> Solved<Section> {
    let (mut rows, mut panels) = (Vec::new(), Vec::new());
    for benchmark in &BENCHMARKS {
        let flat = ELEMENTS.map(|(_, elements)| (benchmark.edge, elements, Triangles::Default));
        let setups = [&[(benchmark.cubic_edge, Elements::default(), Triangles::Cubic)][..], &flat].concat();
        let (curves, unknowns): (Vec<_>, Vec<_>) =
            each(&setups, |&(edge, elements, triangles)| benchmark.solve(edge, elements, triangles))?
                .into_iter()
                .unzip();
        rows.push(row(&[benchmark.name, "unknowns"], unknowns.iter().map(ToString::to_string)));
        let mut series = Vec::new();
        for (index, column) in benchmark.columns.into_iter().enumerate() {
            let errors =
                curves.iter().map(|curve| format!("{:.2} %", 100.0 * benchmark.errors(curve)[index]));
            rows.push(row(&["", column], errors));
            let line = |name: &str, curve: &[Row]| {
                Series::new(name, curve.iter().map(|row| (row[index + 1], row[0])))
            };
            series.extend([line(column, &curves[0]), line("published", benchmark.reference).reference()]);
        }
        panels.push(Panel::new(
            benchmark.name,
            Scale::Linear.axis("displacement (m)"),
            Scale::Linear.axis("load / full load"),
            series,
        ));
    }
    Ok(Section::new(&["shell", "", "cubic", ELEMENTS[0].0, ELEMENTS[1].0, ELEMENTS[2].0], rows, panels))
}

fn buckling() -> Solved<Section> {
    let rows = each(&strips(1.0), |(name, strip)| {
        let (gamma, unknowns) = (strip.buckling_gamma()?, strip.solve(Model::GRAVITY)?.unknowns());
        let error = format!("{:+.2} %", 100.0 * (gamma / GREENHILL - 1.0));
        Ok(row(&[name], [unknowns.to_string(), format!("{gamma:.3}"), error]))
    })?;
    Ok(Section::new(&["elements", "unknowns", "Γ", "error"], rows, Vec::new()))
}

fn wrinkled() -> Solved<Section> {
    const STEP: f64 = 0.25e-3;
    // With no pattern, the engine chooses the mesh from this seed.
    let setups = [
        (None, 0),
        (None, 1),
        (Some((Irregular, 2e-3)), 0),
        (Some((Stretched, 2e-3)), 0),
        (Some((Grid, 3.5e-3)), 0),
    ];
    let steps = wrinkles::MEASURED.map(|measured| (measured.0 / STEP).round() as usize);
    let profiles = each(&setups, |&(mesh, seed)| {
        let [light, heavy] = wrinkles::MEASURED.map(|measured| measured.0);
        let states = match mesh {
            Some((pattern, edge)) => {
                let states = wrinkles::shear(heavy, steps[1], pattern, edge)?;
                steps.map(|step| states[step - 1].clone())
            }
            None => [wrinkles::shear_adapting(light, seed)?, wrinkles::shear_adapting(heavy, seed)?],
        };
        Ok((states.each_ref().map(wrinkles::mid_line), states[1].unknowns()))
    })?;

    let mut rows =
        vec![row(&["measured", "", ""], wrinkles::MEASURED.map(|measured| measured.1.to_string()))];
    let mut series = Vec::new();
    for (index, ((mesh, seed), (profiles, unknowns))) in setups.into_iter().zip(profiles).enumerate() {
        let (triangles, mesh) = match mesh {
            Some((pattern, edge)) => ("flat", format!("{pattern:?} {} mm", 1e3 * edge).to_lowercase()),
            None => ("cubic", format!("the engine's, seed {seed}")),
        };
        rows.push(row(
            &[triangles, &mesh, &unknowns.to_string()],
            profiles.iter().map(|profile| wrinkles::count(profile).to_string()),
        ));
        if index == 0 || index == 2 {
            series.push(Series::new(mesh, profiles[1].iter().map(|(x, height)| (1e3 * x, 1e3 * height))));
        }
    }
    let panel = Panel::new(
        "The mid-line at 3 mm of shear",
        Scale::Linear.axis("x (mm)"),
        Scale::Linear.axis("height (mm)"),
        series,
    );
    Ok(Section::new(&["triangles", "mesh", "unknowns", "1 mm of shear", "3 mm"], rows, vec![panel]))
}
