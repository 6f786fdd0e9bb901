//! The section on measured fabrics.

use std::path::Path;

use selvedge::internals::{Panel, Scale, Series};
use selvedge::{Cusick, Fabric};

use crate::cases::Solved;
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

fn fabric(name: &str, rule: Rule) -> Solved<Fabric> {
    let text = std::fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("examples/fabrics/{name}.toml")),
    )?;
    let (kes, fast) = text.find("[kes]").zip(text.find("[fast]")).ok_or("the card lacks a table")?;
    let card = tempfile::NamedTempFile::new()?;
    std::fs::write(&card, rule([&text[..kes], &text[kes..fast], &text[fast..]]))?;
    Ok(Fabric::load(&card)?)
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
            let drape = Cusick::default().run(&fabric(name, rule)?, || ())?;
            if let Some(failure) = drape.failures().next() {
                return Err(failure.to_string().into());
            }
            let (mean, folds) = (
                drape.coefficient(),
                drape.specimens().map(|specimen| specimen.1).sum::<usize>() as f64 / 4.0,
            );
            row.push(format!("{mean:.3} ± {:.3} ({folds:.1})", drape.spread().unwrap_or_default()));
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
    let panel = Panel {
        title: "Drape coefficients".into(),
        x: Scale::Linear.axis("measured"),
        y: Scale::Linear.axis("predicted"),
        series,
    };
    Ok(Section::new(&["tables", MEASURED[0].0, MEASURED[1].0, MEASURED[2].0, "RMSE"], rows, vec![panel]))
}
