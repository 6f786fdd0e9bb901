//! The sections on the reference drapes, and on how well errors are estimated.

use selvedge::internals::{Panel, Scale, Series};
use selvedge::{Integrator, Model};

use crate::cases::reference::{Reference, WOVEN, distance, sampler, woven_at};
use crate::cases::strip::Strip;
use crate::cases::studied::{Claim, Studied};
use crate::cases::{Equilibrium, Solved, Triangles, drape};
use crate::page::Section;
use crate::sections::each;

/// The shape error that the drapes ask for (m).
const ASKED: f64 = 1e-3;
// The edges of first meshes, in the bulk and at the support's rim.
const COARSEST: [f64; 2] = [0.03, 0.03];
const FIRST: [f64; 2] = [0.02, 0.01];

fn mm(length: f64) -> String {
    format!("{:.2}", 1e3 * length)
}

fn edges(reference: &Reference) -> String {
    format!("{} / {}", 1e3 * reference.edges[0], 1e3 * reference.edges[1])
}

fn error_of_woven(found: &Equilibrium) -> f64 {
    distance(sampler(&found.state), woven_at)
}

/// The solves are timed, so each has the machine to itself.
pub fn convergence() -> Solved<Section> {
    /// A smaller error in the coefficient is within the reference's own, and is drawn as this.
    const KNOWN_TO: f64 = 0.002;
    let flat = [[12.0, 6.0], [8.0, 4.0], [6.0, 2.0], [4.0, 1.5], [3.0, 1.0]]
        .map(|edges| Reference::woven(edges.map(|edge| 1e-3 * edge), Triangles::Default));
    let cubic = [5, 10, 20, 40, 80]
        .map(|thousands| Reference::woven(COARSEST, Triangles::Within(ASKED / 4.0, 1000 * thousands)));
    let (mut rows, mut series) = (Vec::new(), [(); 4].map(|()| Vec::new()));
    for (name, references) in [("flat", &flat[..]), ("cubic, adapting", &cubic[..])] {
        let mut points = Vec::new();
        for reference in references {
            let found = reference.solve()?;
            let (error, unknowns) = (error_of_woven(&found), found.unknowns());
            let mesh = match reference.triangles {
                Triangles::Within(..) => "the engine's".into(),
                _ => format!("{} mm", edges(reference)),
            };
            let coefficient = format!("{:.3}", drape::coefficient(&found.state));
            let seconds = format!("{:.1}", found.seconds);
            rows.push(vec![name.into(), mesh, unknowns.to_string(), seconds, coefficient, mm(error)]);
            eprintln!("{:?}", rows[rows.len() - 1]);
            let miss = (drape::coefficient(&found.state) - WOVEN[0][0]).abs().max(KNOWN_TO);
            points.push(([unknowns as f64, found.seconds], [miss, 1e3 * error]));
        }
        for (index, series) in series.iter_mut().enumerate() {
            let points = points.iter().map(|(costs, errors)| (costs[index % 2], errors[index / 2]));
            series.push(Series::new(name, points));
        }
    }
    let panels = series.into_iter().enumerate().map(|(index, series)| {
        Panel::new(
            format!("The woven drape, whose coefficient is {}", WOVEN[0][0]),
            Scale::Log.axis(["unknowns", "seconds"][index % 2]),
            Scale::Log.axis(["error in the coefficient", "error in the shape (mm)"][index / 2]),
            series,
        )
    });
    let header = ["triangles", "mesh", "unknowns", "seconds", "coefficient", "error (mm)"];
    Ok(Section::new(&header, rows, panels.collect()))
}

pub fn references() -> Solved<Section> {
    let woven = |edges, seed| Reference { seed, ..Reference::woven(edges, Triangles::Within(ASKED, 40_000)) };
    let film = |edges, seed| Reference {
        is_film: true,
        triangles: Triangles::Within(ASKED, 60_000),
        ..woven(edges, seed)
    };
    let cases = [
        film(FIRST, 0),
        woven([0.03, 0.015], 0),
        woven(FIRST, 0),
        woven(FIRST, 1),
        woven([0.016, 0.016], 2),
        woven([0.012, 0.006], 3),
        Reference { stiffer: 10.0, triangles: Triangles::Adapting(ASKED), ..woven(FIRST, 0) },
    ];
    let rows = each(&cases, |case| {
        let found = case.solve()?;
        let error = if case.is_film {
            let finer = Reference { triangles: Triangles::Within(ASKED / 4.0, 130_000), ..*case }.solve()?;
            mm(distance(sampler(&found.state), sampler(&finer.state)))
        } else if case.stiffer == 1.0 {
            mm(error_of_woven(&found))
        } else {
            String::new()
        };
        let name = if case.is_film {
            "film"
        } else if case.stiffer == 1.0 {
            "woven"
        } else {
            "woven, 10 K"
        };
        let row = vec![
            name.into(),
            edges(case),
            case.seed.to_string(),
            found.unknowns().to_string(),
            drape::folds(&found.state).to_string(),
            format!("{:.3}", drape::coefficient(&found.state)),
            format!("{:.4}", 1e3 * found.state.energies().total()),
            found.estimate.map(mm).unwrap_or_default(),
            error,
        ];
        eprintln!("{row:?}, in {:.0} s", found.seconds);
        Ok(row)
    })?;
    let header = [
        "fabric",
        "first mesh (mm)",
        "seed",
        "unknowns",
        "folds",
        "coefficient",
        "energy (mJ)",
        "estimate (mm)",
        "error (mm)",
    ];
    Ok(Section::new(&header, rows, Vec::new()))
}

pub fn estimates() -> Solved<Section> {
    let cases = [10.0, 100.0].map(|gamma| [1e-4, 1e-5, 1e-6].map(|asked| (gamma, asked)));
    let rows = each(cases.as_flattened(), |&(gamma, asked)| {
        let strip = Strip { stretch: 2e5, triangles: Triangles::Adapting(asked), ..Strip::new(gamma, 0.02) };
        let found = strip.solve(Model::GRAVITY)?;
        let lengths = [asked, found.estimate.unwrap_or(f64::NAN), strip.shape_error(&found.state)];
        let [asked, estimate, error] = lengths.map(|length| format!("{:.2}", 1e6 * length));
        Ok(vec![gamma.to_string(), asked, found.unknowns().to_string(), estimate, error])
    })?;
    Ok(Section::new(&["Γ", "asked for (µm)", "unknowns", "estimate (µm)", "error (µm)"], rows, Vec::new()))
}

pub fn studies() -> Solved<Section> {
    let strips = |edges: [f64; 3], triangles| {
        (0..3)
            .flat_map(|row| edges.map(|edge| Studied::strip(row, edge, triangles)))
            .collect::<Solved<Vec<_>>>()
    };
    let plates =
        |triangles| [0.3, 0.2, 0.1].map(|edge| Studied::plate(edge, triangles)).into_iter().collect();
    let drapes = |edges: &[f64], triangles| {
        let references = edges.iter().map(|&edge| Reference::woven([edge, edge / 2.0], triangles));
        references
            .flat_map(|own| [false, true].map(|is_film| Studied::drape(Reference { is_film, ..own })))
            .collect()
    };
    let bobs = |integrator| {
        let runs = [0.1, 0.03, 0.005]
            .map(|dt| [0.3, 0.9, 2.1].map(|duration| Studied::bob(integrator, dt, duration)));
        runs.into_iter().flatten().collect()
    };
    let groups: [(&str, Solved<Vec<Studied>>); 9] = [
        ("cantilevers, flat", strips([0.02, 0.01, 0.005], Triangles::Default)),
        ("cantilevers, cubic", strips([0.04, 0.02, 0.014], Triangles::Cubic)),
        ("Navier's plate, flat", plates(Triangles::Default)),
        ("Navier's plate, cubic", plates(Triangles::Cubic)),
        ("drapes, flat", drapes(&[0.024, 0.018, 0.014], Triangles::Default)),
        ("drapes, cubic", drapes(&[0.04, 0.03], Triangles::Cubic)),
        ("a mass on a spring, backward Euler", bobs(Integrator::BackwardEuler)),
        ("the same, BDF2", bobs(Integrator::Bdf2)),
        ("the same, Newmark", bobs(Integrator::Newmark)),
    ];
    let row = |name: &str, claims: &[Claim]| {
        let counts = [true, false].map(|is_bar| {
            let own = || claims.iter().filter(|claim| claim.is_bar == is_bar);
            format!("{} of {}", own().filter(|claim| claim.miss <= claim.half_width).count(), own().count())
        });
        let mut shares = Vec::from_iter(claims.iter().map(|claim| claim.miss / claim.half_width));
        shares.sort_by(f64::total_cmp);
        let shares = [shares.len() / 2, shares.len() - 1].map(|place| format!("{:.2}", shares[place]));
        Vec::from_iter([name.to_owned()].into_iter().chain(counts).chain(shares))
    };
    let (mut rows, mut all) = (Vec::new(), Vec::new());
    for (name, cases) in groups {
        let claims = Vec::from_iter(each(&cases?, Studied::claims)?.into_iter().flatten());
        rows.push(row(name, &claims));
        eprintln!("{:?}", rows[rows.len() - 1]);
        all.extend(claims);
    }
    rows.push(row("all", &all));
    let header =
        ["cases", "error bars that hold", "estimates that hold", "miss / half-width: median", "largest"];
    Ok(Section::new(&header, rows, Vec::new()))
}
