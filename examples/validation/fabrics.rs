//! The sections on measured fabrics.

use std::path::Path;

use selvedge::internals::{Panel, Scale, Series};
use selvedge::{Bench, Card, Cusick, Drape, Fabric, RawReadings, Strip};

use crate::cases::{GF_PER_CM, Solved};
use crate::page::Section;

/// The bundled cards, and the drape coefficients that Petrak and others measured.
const MEASURED: [(&str, f64); 3] =
    [("polyester-twill", 0.222), ("wool-plain", 0.319), ("polyester-viscose", 0.647)];

/// Makes a card from a bundled one's head, `[kes]` and `[fast]`.
type Rule = fn([&str; 3]) -> String;

const RULES: [(&str, Rule); 4] = [
    ("both", |parts| parts.concat()),
    ("KES alone", |[head, kes, _]| [head, kes].concat()),
    ("FAST alone", |[head, _, fast]| [head, fast].concat()),
    ("both, `\"kes-fast\"`", |[head, kes, fast]| {
        [head, "bending_friction = \"kes-fast\"\n", kes, fast].concat()
    }),
];

fn card(name: &str, rule: Rule) -> Solved<Card> {
    let text = std::fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("examples/fabrics/{name}.toml")),
    )?;
    let (kes, fast) = text.find("[kes]").zip(text.find("[fast]")).ok_or("the card lacks a table")?;
    card_of(&rule([&text[..kes], &text[kes..fast], &text[fast..]]))
}

fn card_of(text: &str) -> Solved<Card> {
    let card = tempfile::NamedTempFile::new()?;
    std::fs::write(&card, text)?;
    Ok(Card::load(&card)?)
}

fn draped(fabric: &Fabric) -> Solved<Drape> {
    let drape = Cusick::default().run(fabric, || ())?;
    let failure = drape.failures().next().map(ToString::to_string);
    failure.map_or(Ok(drape), |failure| Err(failure.into()))
}

pub fn drapes() -> Solved<Section> {
    let measured = ["measured".into()]
        .into_iter()
        .chain(MEASURED.map(|fabric| fabric.1.to_string()))
        .chain([String::new()]);
    let mut rows = vec![measured.collect()];
    let mut series = vec![Series::new("measured", MEASURED.map(|fabric| (fabric.1, fabric.1))).reference()];
    for (label, rule) in RULES {
        let (mut row, mut points) = (vec![label.to_owned()], Vec::new());
        for (name, measured) in MEASURED {
            let card = card(name, rule)?;
            let drape = draped(card.fabric())?;
            let (mean, [low, high]) = (drape.coefficient(), drape.range(&card));
            row.push(format!("{mean:.3} ({low:.3} to {high:.3})"));
            eprintln!("{label}, {name}: {}", row[row.len() - 1]);
            points.push((measured, mean));
        }
        row.push(format!(
            "{:.3}",
            (points.iter().map(|point| (point.1 - point.0).powi(2)).sum::<f64>() / 3.0).sqrt()
        ));
        rows.push(row);
        series.push(Series::new(label.replace(['`', '"'], ""), points));
    }
    let panel = Panel::new(
        "Drape coefficients",
        Scale::Linear.axis("measured"),
        Scale::Linear.axis("predicted"),
        series,
    );
    Ok(Section::new(&["tables", MEASURED[0].0, MEASURED[1].0, MEASURED[2].0, "RMSE"], rows, vec![panel]))
}

/// How a drape coefficient follows the rigidity, which [`Drape::range`] rests on.
pub fn rigidity() -> Solved<Section> {
    let (mut rows, mut last) = (Vec::new(), None);
    for rigidity in [2e-6, 6e-6, 18e-6, 54e-6] {
        let mean = draped(&Fabric::woven(0.16, 4e-4, [6e3, 3e3], 40.0, [rigidity; 2]))?.coefficient();
        let here = (f64::ln(rigidity), (mean / (1.0 - mean)).ln());
        let slope = last
            .replace(here)
            .map(|last: (f64, f64)| format!("{:.2}", (here.1 - last.1) / (here.0 - last.0)));
        rows.push(vec![format!("{:.0}", 1e6 * rigidity), format!("{mean:.3}"), slope.unwrap_or_default()]);
    }
    Ok(Section::new(&["B (µN m)", "coefficient D", "slope of ln(D/(1 − D)) against ln B"], rows, Vec::new()))
}

/// A made-up KES sheet, and what the simulated instruments read from its card along the warp.
pub fn loops() -> Solved<Section> {
    // Each has its rig, its name there, and its unit in SI.
    let sheet = [
        ("EMT", 3.02, 0, "extension", 0.01),
        ("WT", 4.9, 0, "work", GF_PER_CM),
        ("RT", 68.0, 0, "recovery", 0.01),
        ("G", 0.744, 1, "shear_rigidity", GF_PER_CM.to_degrees()),
        ("2HG", 1.1, 1, "hysteresis", GF_PER_CM),
        ("2HG5", 2.6, 1, "hysteresis_5", GF_PER_CM),
        ("B", 0.033, 2, "bending_rigidity", 1e-4 * GF_PER_CM),
        ("2HB", 0.02, 2, "hysteresis", 0.01 * GF_PER_CM),
    ];
    let lines = String::from_iter(sheet.map(|entry| format!("{} = {}\n", entry.0, entry.1)));
    let card = card_of(&format!("format = 1\ndensity = 0.16\nthickness = 4e-4\n[kes]\n{lines}"))?;
    let (fabric, warp) = (card.fabric(), &[0.0]);
    let read = [
        Strip::default().run(fabric, warp)?,
        Bench::ShearCycle.run(fabric, warp)?,
        Bench::BendingCycle.run(fabric, warp)?,
    ];
    let rows = sheet.map(|(key, given, rig, name, unit)| {
        vec![key.into(), given.to_string(), format!("{:.4}", read[rig].get(name)[0] / unit)]
    });
    let plots = [
        ("A pull and its return", "extension (%)", 100.0),
        ("A cycle of shear", "angle (degrees)", 1_f64.to_degrees()),
    ];
    let panels = plots.into_iter().zip(&read).map(|((title, axis, factor), readings)| {
        let points = readings.specimens().flat_map(|specimen| specimen.1).map(|(x, y)| (factor * x, *y));
        Panel::new(
            title,
            Scale::Linear.axis(axis),
            Scale::Linear.axis("force (N/m)"),
            [Series::new("warp", Vec::from_iter(points))],
        )
    });
    Ok(Section::new(&["reading", "the sheet", "simulated"], rows, panels.collect()))
}

/// The cupro's strips, beside those of the card that is fitted to them.
pub fn strips() -> Solved<Section> {
    let fitted = RawReadings::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/validation/cupro.json"))?
        .fit(|_| ())?;
    let (mut rows, mut series) = (Vec::new(), Vec::new());
    for marks in Vec::from_iter(fitted.residuals()).chunks(5) {
        let name =
            marks[0].0.trim_start_matches("extension of the ").split(" at ").next().unwrap_or_default();
        let cells = marks
            .iter()
            .map(|(_, measured, fitted)| format!("{:.2} ({:.2})", 100.0 * fitted, 100.0 * measured));
        rows.push([name.to_owned()].into_iter().chain(cells).collect());
        series.push(Series::new(
            name,
            marks.iter().map(|(_, measured, fitted)| (100.0 * measured, 100.0 * (fitted / measured - 1.0))),
        ));
    }
    let panel = Panel::new(
        "The cupro's strips",
        Scale::Log.axis("measured extension (%)"),
        Scale::Linear.axis("miss (% of the extension)"),
        series,
    );
    Ok(Section::new(&["", "half of pull 1", "end of pull 1", "2", "3", "4"], rows, vec![panel]))
}
