//! A garment's fit sheet, in the summary and at the top of the report.

use serde_json::{Value, json};

use super::page::{Highlight, Table};
use crate::document::rounded;
use crate::geometry::figure::LEVELS;
use crate::io::plot::{Panel, Scale, Series};
use crate::numerics::math::Vec3;
use crate::numerics::sorting::Sorting;
use crate::results::{ClothState, FitSheet, Place};
use crate::solve::Solution;

/// Of the panels that are tight, and of those that gape, so many are listed and marked.
const LISTED: usize = 4;
pub const SIDES: [&str; 2] = ["left", "right"];

pub struct Sheet<'a> {
    pub cloth: ClothState<'a>,
    pub fit: FitSheet,
    /// That of the shape, with the spread between seeds if that is known.
    error: Option<f64>,
}

/// To a millimetre, with no minus before a zero.
pub fn in_cm(length: f64) -> String {
    format!("{:.1}", (1e3 * length).round() / 10.0 + 0.0)
}

impl Solution {
    /// One for each cloth that is on a body, or that has a pattern and something to lie on. A solve that has not ended has none.
    pub(crate) fn fit_sheets(&self) -> Vec<Sheet<'_>> {
        let spread = self.spread().map_or(0.0, |spread| spread.shape);
        let error =
            self.simulation.shape_error().or(self.simulation.motion_error()).map(|error| error.hypot(spread));
        let has_body = self.failure().is_none() && self.state().obstacles().next().is_some();
        let cloths = self.state().cloths().filter(|cloth| has_body && cloth.is_sheet());
        let sheets = cloths.map(|cloth| Sheet { cloth, fit: cloth.fit_sheet(), error });
        sheets.filter(|sheet| sheet.fit.is_worn || sheet.cloth.is_garment()).collect()
    }
}

impl Sheet<'_> {
    pub fn summary(&self) -> Value {
        let FitSheet { girths, hem, side_seams, tight, gapes, fault, needs_opening, .. } = &self.fit;
        let girths = LEVELS.into_iter().zip(girths).filter_map(|(level, girth)| {
            let girth = girth.as_ref()?;
            let error = self.error.map(|error| error * girth.taper);
            Some((
                level,
                json!({ "body": girth.body, "garment": girth.garment, "ease": girth.ease(), "error": error }),
            ))
        });
        let places =
            |places: &[Place], key: &str| {
                Value::from_iter(places.iter().map(
                    |place| json!({ "panel": place.panel, "at": place.at.as_slice(), key: place.value }),
                ))
            };
        json!({
            "wearable": fault.is_none(),
            "needs_opening": needs_opening,
            "girths": girths.collect::<Value>(),
            "hem": hem.as_ref().map(|hem| json!({ "lowest": hem.range[0], "highest": hem.range[1] })),
            "side_seams": side_seams.iter().map(|seam| (SIDES[seam.side], seam.offset)).collect::<Value>(),
            "tight": places(tight, "tension"),
            "gapes": places(gapes, "distance"),
        })
    }

    /// The shape's error times a `factor`, after a plus-or-minus sign. No tape reads less than a millimetre.
    fn give_or_take(&self, factor: f64) -> String {
        self.error.map_or(String::new(), |error| format!(" ± {}", in_cm((factor * error).max(1e-3))))
    }

    pub fn wearing(&self) -> String {
        match (&self.fit.fault, self.fit.needs_opening) {
            (Some(fault), _) => format!("It is too tight to wear: {fault}."),
            (None, true) => {
                "It can be worn, with a zip or buttons: its waist does not stretch over the hip or the bust."
                    .into()
            }
            (None, false) => "It can be put on and worn.".into(),
        }
    }

    pub fn highlights(&self) -> Vec<Highlight> {
        let (fit, name) = (&self.fit, self.cloth.name());
        let value = if fit.fault.is_some() { "too tight" } else { "wearable" };
        let note = if fit.needs_opening && fit.fault.is_none() { "with a zip or buttons" } else { "" };
        let eases = LEVELS.into_iter().zip(&fit.girths).filter_map(|(level, girth)| {
            let girth = girth.as_ref()?;
            let value = format!("{}{} cm", in_cm(girth.ease()), self.give_or_take(girth.taper));
            Some(Highlight {
                name: format!("Ease at the {level}"),
                value,
                note: format!("on a body of {} cm", in_cm(girth.body)),
            })
        });
        let hem = fit.hem.as_ref().map(|hem| Highlight {
            name: "Hem out of level by".into(),
            value: format!("{}{} cm", in_cm(hem.range[1] - hem.range[0]), self.give_or_take(1.0)),
            note: format!("from {} to {} cm high", in_cm(hem.range[0]), in_cm(hem.range[1])),
        });
        [Highlight { name: format!("Fit of {name}"), value: value.into(), note: note.into() }]
            .into_iter()
            .chain(eases)
            .chain(hem)
            .collect()
    }

    /// The places that the table lists, each with its number and what is found there.
    pub fn marks(&self) -> Vec<(usize, &Place, String)> {
        let tight = self
            .fit
            .tight
            .iter()
            .take(LISTED)
            .map(|place| (place, format!("tight, with {} N/m", rounded(place.value, 2))));
        let gapes = self
            .fit
            .gapes
            .iter()
            .take(LISTED)
            .map(|place| (place, format!("gapes by {} cm", in_cm(place.value))));
        (1..).zip(tight.chain(gapes)).map(|(number, (place, words))| (number, place, words)).collect()
    }

    pub fn table(&self) -> Table {
        let (fit, mut rows) = (&self.fit, vec![vec!["wearing".into(), self.wearing()]]);
        for (level, girth) in
            LEVELS.into_iter().zip(&fit.girths).filter_map(|entry| Some((entry.0, entry.1.as_ref()?)))
        {
            let [body, garment, ease] = [girth.body, girth.garment, girth.ease()].map(in_cm);
            let error = self.give_or_take(girth.taper);
            rows.push(vec![
                level.into(),
                format!("body {body} cm, garment {garment}{error} cm, ease {ease}{error} cm"),
            ]);
        }
        let error = self.give_or_take(1.0);
        rows.extend(fit.hem.iter().map(|hem| {
            vec![
                "hem".into(),
                format!(
                    "lowest {}{error} cm, highest {}{error} cm",
                    in_cm(hem.range[0]),
                    in_cm(hem.range[1])
                ),
            ]
        }));
        rows.extend(fit.side_seams.iter().map(|seam| {
            let way = if seam.offset > 0.0 { "forward" } else { "back" };
            vec![
                format!("{} side seam", SIDES[seam.side]),
                format!("swings {}{error} cm {way} from plumb", in_cm(seam.offset.abs())),
            ]
        }));
        rows.extend(self.marks().into_iter().map(|(number, place, words)| {
            vec![format!("mark {number}"), format!("{}: {words}", place.panel)]
        }));
        Table::new(&format!("Fit sheet of {}", self.cloth.name()), &["what", "finding"], rows).in_words()
    }
}

/// The heights of some hems all round, each with its name. `cloth` says which way is up and which is the front.
pub fn hem_plot<'a>(cloth: ClothState<'_>, hems: impl IntoIterator<Item = (&'a str, &'a FitSheet)>) -> Panel {
    let [left, up, front] = cloth.bearings();
    let series = hems.into_iter().filter_map(|(name, fit)| {
        let points = Vec::from_iter(fit.hem.as_ref()?.points.iter().map(|point| point.0));
        let middle = points.iter().sum::<Vec3>() / points.len() as f64;
        let round = |at: &Vec3| {
            ((at - middle).dot(&left).atan2((at - middle).dot(&front)).to_degrees(), 100.0 * at.dot(&up))
        };
        let mut points = Vec::from_iter(points.iter().map(round));
        points.order_by(|a, b| a.0.total_cmp(&b.0));
        Some(Series::new(name, points))
    });
    Panel::new(
        "The hem all round",
        Scale::Linear.axis("angle from the front toward the wearer's left (°)"),
        Scale::Linear.axis("height (cm)"),
        series,
    )
}
