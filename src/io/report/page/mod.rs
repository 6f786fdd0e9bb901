//! `report.html`: one file that needs no other, and no network.

mod table;
pub mod view;

use std::io;

use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;

pub use self::table::{Table, with_unit};
use crate::description::Origin;
use crate::io::animation::Animation;
use crate::io::output::error::RunError;
use crate::io::output::folder::{Folder, REPORT};
use crate::io::pictures::preview;
use crate::io::plot;
use crate::io::plot::Panel;
use crate::results::{Check, GarmentFit, Verdict};
use crate::state::State;

/// A longer input is cut short.
const MAX_INPUT: usize = 1 << 20;

pub const STYLE: &str = include_str!("style.css");
pub const VIEWER: &str = concat!(include_str!("raster.js"), include_str!("viewer.js"));

/// A figure that opens the page.
#[derive(Serialize)]
pub struct Highlight {
    pub name: String,
    pub value: String,
    pub note: String,
}

#[derive(Default, Serialize)]
pub struct Page {
    pub title: String,
    pub subtitle: String,
    /// Sentences under the verdict: how wrong the result may be, or where a motion's energy went.
    pub estimates: Vec<String>,
    pub highlights: Vec<Highlight>,
    /// Whether the view comes before the tables, as it does in a run's report.
    pub opens_with_view: bool,
    /// The tables that open the page, and those that follow the figures.
    pub answers: Vec<Table>,
    pub details: Vec<Table>,
    pub checks: Vec<Check>,
    pub warnings: Vec<String>,
    /// Each with its title.
    pub inputs: Vec<(String, String)>,
    /// As SVG, which has its own title.
    pub figures: Vec<String>,
    pub view: Option<String>,
}

impl Page {
    /// Adds the panels that have something to show, and saves them as the file `name`.
    pub fn add_figure(
        &mut self,
        folder: &Folder,
        name: &str,
        panels: impl IntoIterator<Item = Panel>,
    ) -> Result<(), RunError> {
        self.add_first_of(folder, name, panels, usize::MAX)
    }

    /// Adds a figure, with only so many `rows` of its panels on the page.
    pub fn add_first_of(
        &mut self,
        folder: &Folder,
        name: &str,
        panels: impl IntoIterator<Item = Panel>,
        rows: usize,
    ) -> Result<(), RunError> {
        let panels: Vec<_> = panels
            .into_iter()
            .filter(|panel| panel.series.iter().any(|series| !series.points.is_empty()))
            .collect();
        if panels.is_empty() && !["energy.svg", "convergence.svg"].contains(&name) {
            return folder.remove(name);
        }
        folder.write(name, |out| {
            for row in plot::rows(&panels).take(rows) {
                self.figures.push(plot::svg(row)?);
            }
            out.write_all(plot::svg(&panels)?.as_bytes())
        })
    }

    /// Adds the 3D view, and saves the last shot as `preview.png`. The obstacles are those of `state`.
    pub fn add_view(
        &mut self,
        folder: &Folder,
        animation: &Animation,
        state: &State,
    ) -> Result<(), RunError> {
        self.add_fitted_view(folder, animation, state, &[], &view::Overlay::default())
    }

    /// Adds the view, with the fit of each of its cloths.
    pub fn add_fitted_view(
        &mut self,
        folder: &Folder,
        animation: &Animation,
        state: &State,
        fits: &[GarmentFit],
        overlay: &view::Overlay,
    ) -> Result<(), RunError> {
        let mut drawn = Ok(());
        rayon::join(
            || self.view = (!animation.shots.is_empty()).then(|| view::data(animation, state, fits, overlay)),
            || drawn = folder.write("preview.png", |out| preview::write(out, animation, state)),
        );
        drawn
    }

    pub fn add_origin(&mut self, origin: &Origin) {
        let text = origin
            .text
            .chars()
            .take(MAX_INPUT)
            .chain((origin.text.chars().count() > MAX_INPUT).then_some('…'));
        self.inputs.extend(
            (!origin.text.is_empty()).then(|| ("The scene, with its overrides".into(), text.collect())),
        );
        self.inputs.extend(origin.cards.iter().map(|card| ("A fabric, in SI units".into(), card.clone())));
        let files = origin.files.iter().map(|(path, fingerprint)| {
            format!("{fingerprint:016x}  {}\n", path.file_name().unwrap_or_default().display())
        });
        self.inputs.extend(
            (!origin.files.is_empty())
                .then(|| ("The files that it names, with their FNV-1a hashes".into(), files.collect())),
        );
    }

    pub fn write(&self, folder: &Folder) -> Result<(), RunError> {
        let verdict = Verdict::of(&self.checks, &self.warnings);
        let context = minijinja::context! {
            page => minijinja::Value::from(Serde(self)),
            verdict => verdict.to_string(),
            grade => minijinja::Value::from(Serde(verdict.grade())),
            concerns => Verdict::concerns(&self.checks, &self.warnings).join(", "),
            version => env!("CARGO_PKG_VERSION"),
            style => STYLE,
            script => [VIEWER, include_str!("report.js")].concat(),
        };
        // The template's name turns on the escaping of every value.
        let html = Environment::new().render_named_str(REPORT, include_str!("report.html"), context);
        folder.write(REPORT, |out| out.write_all(html.map_err(io::Error::other)?.as_bytes()))
    }
}
