//! The rounds of an alteration, each a drape from scratch in a folder of its own, and the files that it ends with.

use std::path::Path;
use std::time::Instant;

use serde_json::{Value, json};

use super::findings::{Ending, Findings};
use crate::description::{Cloth, Sketch};
use crate::document::{parse, read_text};
use crate::geometry::mesh::{at_share, length};
use crate::io::animation::Animation;
use crate::io::exports::dxf::dxf;
use crate::io::exports::garment_code;
use crate::io::output::{Folder, RunError};
use crate::io::pictures::drawing::{self, Note};
use crate::io::report::fit_sheet::{hem_plot, in_cm};
use crate::io::report::page::{Page, Table, with_unit};
use crate::results::Check;
use crate::solve::{Iteration, RunOptions, STOPPED, Scene, Solution};
use crate::study::{Aim, Altering};

const SCENE: &str = "altered.toml";
const FILES: [&str; 4] = [SCENE, "altered.dxf", "altered.json", "altered.svg"];
/// So many rounds are taken if need be, and up to the second number while each leaves less than this share of the miss.
const ROUNDS: ([usize; 2], f64) = ([3, 8], 0.5);
/// A hem can be levelled only once the other aims no longer move it.
const MORE_ROUNDS: usize = 2;
/// The drawing names no change below this (m).
const VISIBLE: f64 = 5e-4;

/// A cut, and its drape.
struct Round {
    number: usize,
    change: Vec<f64>,
    cloth: Cloth,
    text: String,
    drape: Solution,
    aims: Vec<Aim>,
}

impl Round {
    fn miss(&self) -> f64 {
        self.aims.iter().map(Aim::miss).fold(0.0, f64::max)
    }
}

fn folder_of(round: usize) -> String {
    format!("round_{round}")
}

impl Scene {
    /// Changes the cut until the scene's `[alter]` is met, and writes the altered scene, its pattern and a report into the [folder](Folder::new) `out`.
    /// It tells `progress` what it is at. An aim that is not reached is a warning.
    pub fn alter(
        &self,
        out: impl AsRef<Path>,
        options: &RunOptions,
        progress: impl Fn(&str),
    ) -> Result<Findings, RunError> {
        let wanted = self.to_alter()?.0;
        let usual = ROUNDS.0[0]
            + if wanted.hem.is_some() && (wanted.plumb || wanted.ease.is_some()) { MORE_ROUNDS } else { 0 };
        let (started, folder) = (Instant::now(), Folder::take(out)?.sparing(self.origin.paths()));
        folder.guard(FILES)?;
        folder.reopen()?;
        FILES.iter().try_for_each(|name| folder.remove(name))?;
        if !options.resume {
            folder.clear_runs(&Vec::from_iter((1..=ROUNDS.0[1]).map(folder_of)))?;
        }
        let mut iterations = 0;
        let mut drape = |scene: &Scene, round: usize| {
            let inner = Folder::claim(folder.path(&folder_of(round)))?;
            let observe = &mut |at: &Iteration| {
                progress(&format!("round {round}: {} with {} unknowns", at.stage, at.unknowns))
            };
            let solution = scene.run_into(&inner.path(""), &options.afresh(), observe)?.0;
            iterations += solution.trace().len();
            Ok::<_, RunError>(solution)
        };
        let (first, mut page) =
            (drape(self, 0)?, Page { title: format!("{}: alteration", self.title()), ..Page::default() });
        let mut failure = first.failure().map(|error| {
            if first.is_stopped() { STOPPED.into() } else { format!("the first drape failed: {error}") }
        });
        let (mut entries, mut health) =
            (json!({ "study": "alter" }), first.simulation.statistics.health.clone());
        if failure.is_none() {
            let mut altering = Altering::new(&first)?;
            let (index, cloth, aims) = (altering.index, altering.original.clone(), altering.aims(&first));
            let (text, change) = (self.text_with_cut(index, &cloth)?, altering.change().into());
            let (mut rounds, mut share) =
                (vec![Round { number: 0, change, cloth, text, drape: first, aims }], 1.0);
            for number in 1..=ROUNDS.0[1] {
                let last = &rounds[rounds.len() - 1];
                let miss_before = last.miss();
                if miss_before <= 1.0 {
                    break;
                }
                if let Err(error) = altering.step(&last.drape, &last.change, share) {
                    failure = Some(format!("no altered cut could be found: {error}"));
                    break;
                }
                let (cloth, path) = (altering.altered(), folder.path(SCENE));
                let text = self.text_with_cut(index, &cloth)?;
                let draped = match parse(&text, &path.to_string_lossy())
                    .and_then(|root| Scene::of_values(&root, &path))
                {
                    Ok(scene) => {
                        let solved = drape(&scene, number)?;
                        solved.failure().map(ToString::to_string).map_or(Ok(solved), Err)
                    }
                    Err(refusal) => Err(refusal.to_string()),
                };
                match draped {
                    Ok(drape) => {
                        let (change, aims) = (altering.change().into(), altering.aims(&drape));
                        rounds.push(Round { number, change, cloth, text, drape, aims });
                        (share, failure) = (1.0, None);
                    }
                    Err(error) => {
                        (share, failure) =
                            (share / 2.0, Some(format!("no altered cut could be draped: {error}")))
                    }
                }
                if options.journal().cancellation.is_due() {
                    failure = Some(STOPPED.into());
                    break;
                }
                if number >= usual && rounds[rounds.len() - 1].miss() >= ROUNDS.1 * miss_before {
                    break;
                }
            }
            if rounds.len() > 1 {
                page.warnings.extend(failure.take_if(|failure| failure != STOPPED));
            }
            let best = rounds.iter().min_by(|a, b| a.miss().total_cmp(&b.miss()));
            if let Some(best) = best.filter(|_| rounds.len() > 1 || failure.is_none()) {
                health = best.drape.simulation.statistics.health.clone();
                self.write_cut(&folder, index, [&rounds[0], best], &mut page)?;
                entries = report(&folder, index, &rounds, best, &mut page)?;
            }
        }
        page.add_origin(&self.origin);
        Ending { started, iterations, health, failure }.write(&folder, page, entries)
    }

    /// The scene and the patterns of the `best` round, and its drawing over the `first`.
    fn write_cut(
        &self,
        folder: &Folder,
        index: usize,
        [first, best]: [&Round; 2],
        page: &mut Page,
    ) -> Result<(), RunError> {
        folder.write(SCENE, |out| out.write_all(best.text.as_bytes()))?;
        let sketches = [first, best]
            .map(|round| round.cloth.clone().expanded().ok().and_then(|cloth| cloth.any_sketch()));
        let [Some(old), Some(new)] = sketches else { return Ok(()) };
        folder.write(FILES[1], |out| out.write_all(&dxf(std::slice::from_ref(&new))))?;
        let key = "The old outlines are dashed. Each edge that has changed shows how far it has moved out (+) or in (−) at most, and in brackets how much longer it is, in mm.";
        let svg = drawing::annotated(&new, key, &changes(&old, &new));
        folder.write(FILES[3], |out| out.write_all(svg.as_bytes()))?;
        page.figures.push(svg);
        let stated = self.stated_anywhere();
        if let Some(path) =
            stated["cloth"][index]["pattern"].as_str().filter(|path| path.to_lowercase().ends_with(".json"))
        {
            let outlines = Vec::from_iter(
                old.panels.into_iter().zip(new.panels).map(|(old, new)| [old.outline, new.outline]),
            );
            let original = serde_json::from_str(&read_text(Path::new(path))?).unwrap_or_default();
            match garment_code::with_outlines(&original, &outlines) {
                Some(altered) => folder.write_json(FILES[2], &altered)?,
                None => page.warnings.push(
                    "GarmentCode's file is not written, since the scene cuts one of its pieces twice".into(),
                ),
            }
        }
        Ok(())
    }
}

fn changes(old: &Sketch, new: &Sketch) -> Vec<Note> {
    let mut notes = Vec::new();
    for (panel, (old, new)) in old.panels.iter().zip(&new.panels).enumerate() {
        for (edge, (before, after)) in old.outline.edges.iter().zip(&new.outline.edges).enumerate() {
            let moved = |share: f64| {
                (at_share(after, share) - at_share(before, share)).dot(&old.outline.outward(edge, share))
            };
            let moves = || (0..=32).map(|step| moved(f64::from(step) / 32.0));
            let extremes = [moves().fold(0.0, f64::min), moves().fold(0.0, f64::max)];
            let (longer, in_mm) = (length(after) - length(before), |length: f64| {
                format!("{:+.0}", 1e3 * length).replace('-', "−")
            });
            let mut words =
                Vec::from_iter(extremes.into_iter().filter(|moved| moved.abs() > VISIBLE).map(in_mm))
                    .join(" to ");
            words.extend((longer.abs() > VISIBLE).then(|| format!(" ({})", in_mm(longer))));
            notes.push(Note { panel, line: before.clone(), color: None, words });
        }
    }
    notes
}

/// Fills the page, and gives the summary's own entries.
fn report(
    folder: &Folder,
    index: usize,
    rounds: &[Round],
    best: &Round,
    page: &mut Page,
) -> Result<Value, RunError> {
    let shown = |aim: &Aim, value: f64| match aim.unit.as_str() {
        _ if value.is_nan() => "not found".into(),
        "m" if aim.tolerance >= 1e-3 => format!("{} cm", in_cm(value)),
        unit => with_unit(value, unit, 4),
    };
    let pairs = || rounds[0].aims.iter().zip(&best.aims);
    let rows = pairs().map(|(before, aim)| {
        let values = [aim.wanted, aim.tolerance, before.value, aim.value].map(|value| shown(aim, value));
        [aim.name.clone()]
            .into_iter()
            .chain(values)
            .chain([if aim.miss() <= 1.0 { "yes" } else { "no" }.into()])
            .collect()
    });
    page.answers.push(Table::new("Aims", &["aim", "wanted", "within", "before", "after", "reached"], rows));
    page.subtitle = format!(
        "The altered cut was draped from scratch in the folder {}, and the first cut in {}.",
        folder_of(best.number),
        folder_of(0)
    );
    page.checks = best.drape.checks().into_iter().skip(1).collect();
    page.warnings.extend(best.drape.warnings());
    let missed = best.aims.iter().filter(|aim| aim.miss() > 1.0);
    page.warnings.extend(missed.map(|aim| {
        format!(
            "the {} is {}, where {} was wanted; {} rounds came no nearer",
            aim.name,
            shown(aim, aim.value),
            shown(aim, aim.wanted),
            rounds.len() - 1
        )
    }));
    page.checks.push(Check::doubtful_if(
        best.miss() > 1.0,
        "Aims",
        if best.miss() > 1.0 { "Some were not reached." } else { "All were reached." },
    ));
    let history = rounds.iter().map(|round| {
        [round.number.to_string()]
            .into_iter()
            .chain(round.aims.iter().map(|aim| shown(aim, aim.value)))
            .collect()
    });
    let headings = Vec::from_iter(["round"].into_iter().chain(best.aims.iter().map(|aim| aim.name.as_str())));
    page.details.push(Table::new("Rounds", &headings, history));
    let (sheets, state) = (best.drape.fit_sheets(), best.drape.state());
    page.details.extend(sheets.iter().filter(|sheet| sheet.fit.is_worn).map(|sheet| sheet.table()));
    if let Some((before, after)) = rounds[0]
        .drape
        .state()
        .cloths()
        .nth(index)
        .zip(state.cloths().nth(index))
        .filter(|cloths| cloths.1.wearer().is_some())
    {
        page.add_figure(
            folder,
            "hem.svg",
            [hem_plot(after, [("before", &before.fit_sheet()), ("after", &after.fit_sheet())])],
        )?;
    }
    page.add_view(
        folder,
        &Animation::of([("before".into(), rounds[0].drape.state()), ("after".into(), state)]),
        state,
    )?;
    let aims = pairs().map(|(before, aim)| {
        json!({ "name": aim.name, "wanted": aim.wanted, "tolerance": aim.tolerance, "before": before.value, "after": aim.value, "reached": aim.miss() <= 1.0 })
    });
    let cloths = state.cloths().map(|cloth| {
        json!({ "name": cloth.name(), "fit": sheets.iter().find(|sheet| sheet.cloth.name() == cloth.name()).map(|sheet| sheet.summary()) })
    });
    Ok(json!({
        "study": "alter",
        "aims": Vec::from_iter(aims),
        "rounds": rounds.len() - 1,
        "folder": folder_of(best.number),
        "first_seconds": rounds[0].drape.duration().as_secs_f64(),
        "cloths": Vec::from_iter(cloths),
        "probes": best.drape.scene.quantities(state).into_iter().collect::<Value>(),
    }))
}
