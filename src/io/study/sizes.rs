//! Every size of a graded pattern on one body, and which of them fits.

use std::path::Path;
use std::time::Instant;

use serde_json::{Value, json};

use super::findings::{Ending, Findings};
use crate::description::{Alteration, ModelError};
use crate::document::InputError;
use crate::geometry::figure::LEVELS;
use crate::io::animation::Animation;
use crate::io::formats::pattern::PatternFile;
use crate::io::output::{Folder, RunError};
use crate::io::pictures::gallery::gallery;
use crate::io::plot::{Panel, Scale, Series};
use crate::io::report::fit_sheet::{Sheet, in_cm};
use crate::io::report::page::{Page, Table};
use crate::io::scene::{amended, overridden};
use crate::numerics::effort::side_by_side;
use crate::results::{Check, Health};
use crate::solve::{Iteration, RunOptions, STOPPED, Scene, Solution};

/// The least ease with which one can breathe and sit in woven cloth, at the bust, the waist and the hip, by the rule of thumb of pattern cutting (m).
const WEARING_EASE: [f64; 3] = [0.05, 0.025, 0.05];

/// Drapes each size of the graded pattern in a scene's file, with `overrides` as for [`Scene::load`], and writes into the [folder](Folder::new) `out` which fits best.
/// That is the smallest that can be worn and has the ease of the scene's `[alter]`, or else the usual one. It tells `progress` what it is at.
pub fn study_sizes(
    scene: impl AsRef<Path>,
    overrides: &[&str],
    out: impl AsRef<Path>,
    options: &RunOptions,
    progress: impl Fn(&str) + Sync,
) -> Result<Findings, RunError> {
    sizes_of(&overridden(scene.as_ref(), overrides)?, scene.as_ref(), out.as_ref(), options, &progress)
}

/// `root` has the values of the scene at `path`.
pub fn sizes_of(
    root: &crate::document::Value,
    path: &Path,
    out: &Path,
    options: &RunOptions,
    progress: &(dyn Fn(&str) + Sync),
) -> Result<Findings, RunError> {
    let (started, (index, names)) = (Instant::now(), graded(root, path)?);
    let scenes = side_by_side(&names, |size| {
        Scene::of_values(&amended(root.clone(), &[&format!("cloth.{index}.size={}", json!(size))])?, path)
    });
    let Some(sample) = scenes.iter().flatten().next() else {
        return Err(scenes.into_iter().find_map(Result::err).expect("a graded pattern has sizes").into());
    };
    sample.settings.check_static()?;
    let folder = Folder::take(out)?.sparing(sample.origin.paths());
    folder.reopen()?;
    // An earlier study may have had more sizes.
    let stale = (names.len()..).map(folder_of).take_while(|place| folder.path(place).exists());
    folder.clear_runs(&Vec::from_iter(stale))?;
    let drapes = side_by_side(&Vec::from_iter(0..names.len()), |&place| match &scenes[place] {
        Err(error) => Ok(Err(error.to_string())),
        Ok(_) if options.journal().cancellation.is_due() => Ok(Err(STOPPED.into())),
        Ok(scene) => {
            let observe = &mut |at: &Iteration| {
                progress(&format!("size {}: {} with {} unknowns", names[place], at.stage, at.unknowns))
            };
            let inner = Folder::claim(folder.path(&folder_of(place)))?;
            let drape = scene.run_into(&inner.path(""), &options.afresh(), observe)?.0;
            Ok::<_, RunError>(drape.failure().map(ToString::to_string).map_or(Ok(drape), Err))
        }
    });
    let drapes: Vec<Result<Solution, String>> = drapes.into_iter().collect::<Result<_, _>>()?;
    let cloth = &sample.model.0.pieces[index].name;
    let sizes = Vec::from_iter(names.iter().zip(&drapes).enumerate().map(|(place, (name, drape))| {
        let sheet = drape.iter().flat_map(Solution::fit_sheets).find(|sheet| sheet.cloth.name() == cloth);
        Size { name, folder: folder_of(place), drape, sheet }
    }));
    let stated = sample
        .origin
        .described
        .as_ref()
        .and_then(|described| described.alteration.as_ref())
        .map(Alteration::eases);
    let is_covered = |eases: &_| sizes.iter().any(|size| size.surplus(*eases).is_some());
    let wanted = stated.filter(is_covered).unwrap_or(WEARING_EASE.map(Some));
    let best = best(&sizes, wanted);
    let page = page(&folder, sample, &sizes, best, wanted)?;

    let listed = Value::from_iter(sizes.iter().map(Size::summary));
    let entries = json!({ "study": "sizes", "sizes": listed, "best": best.map(|best| best.name) });
    let solved = || drapes.iter().flatten();
    let failure = match options.journal().cancellation.is_due() {
        true => Some(STOPPED.into()),
        false => solved().next().is_none().then(|| "no size could be draped".into()),
    };
    let chosen = best.and_then(|best| best.drape.as_ref().ok());
    let health = chosen.map_or(Health::default(), |drape| drape.simulation.statistics.health.clone());
    let iterations = solved().map(|drape| drape.trace().len()).sum();
    let findings = Ending { started, iterations, health, failure }.write(&folder, page, entries)?;
    let text = findings.text + &best.map_or(String::new(), |best| format!("best: {}\n", best.name));
    Ok(Findings { text, ..findings })
}

/// The ease that is wanted at each level of the body.
type Eases = [Option<f64>; 3];

struct Size<'a> {
    name: &'a str,
    folder: String,
    /// Or why there is none.
    drape: &'a Result<Solution, String>,
    sheet: Option<Sheet<'a>>,
}

impl Size<'_> {
    fn ease(&self, level: usize) -> Option<f64> {
        Some(self.sheet.as_ref()?.fit.girths[level].as_ref()?.ease())
    }

    fn can_be_worn(&self) -> bool {
        self.sheet.as_ref().is_some_and(|sheet| sheet.fit.fault.is_none())
    }

    /// The least of its eases over the `wanted` ones, and at which level that is.
    fn surplus(&self, wanted: Eases) -> Option<(f64, usize)> {
        let surpluses = (0..3).filter_map(|level| Some((self.ease(level)? - wanted[level]?, level)));
        surpluses.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn row(&self, is_best: bool, wanted: Eases) -> Vec<String> {
        let eases = [0, 1, 2].map(|level| self.ease(level).map_or("–".into(), in_cm));
        let fault = self.sheet.as_ref().and_then(|sheet| sheet.fit.fault.as_ref());
        let finding = match (self.drape, fault, self.surplus(wanted)) {
            (Err(error), ..) => format!("not draped: {}", error.lines().next().unwrap_or_default()),
            (_, Some(fault), _) => format!("too tight: {fault}"),
            _ if is_best => "fits best".into(),
            (.., Some((surplus, level))) if surplus < 0.0 => {
                format!("lacks {} cm at the {}", in_cm(-surplus), LEVELS[level])
            }
            (.., Some((surplus, _))) => format!("at least {} cm roomier than is wanted", in_cm(surplus)),
            _ => "goes round no level of the body".into(),
        };
        [self.name.into()].into_iter().chain(eases).chain([finding, self.folder.clone()]).collect()
    }

    fn summary(&self) -> Value {
        json!({
            "size": self.name,
            "fit": self.sheet.as_ref().map(Sheet::summary),
            "verdict": self.drape.as_ref().ok().map(Solution::verdict),
            "error": self.drape.as_ref().err(),
            "folder": self.folder,
        })
    }
}

/// The report on the `sizes` of a `scene`, whose figures are written into the `folder`.
fn page(
    folder: &Folder,
    scene: &Scene,
    sizes: &[Size<'_>],
    best: Option<&Size<'_>>,
    wanted: Eases,
) -> Result<Page, RunError> {
    let is_best = |size: &Size<'_>| best.is_some_and(|best| best.folder == size.folder);
    let can_be_worn = sizes.iter().any(Size::can_be_worn);
    let mut page = Page {
        title: format!("{}: sizes", scene.title()),
        subtitle: "Each size has a report of its own, in the folder that the table names.".into(),
        ..Page::default()
    };
    page.estimates.push(match best.and_then(|best| Some((best.name, best.surplus(wanted)?))) {
        Some((name, (surplus, _))) if surplus >= 0.0 => format!(
            "Size {name} fits best: it is the smallest that can be worn and has the ease that is wanted."
        ),
        Some((name, (surplus, level))) => format!(
            "Size {name} fits best, though it lacks {} cm of ease at the {}.",
            in_cm(-surplus),
            LEVELS[level]
        ),
        None if can_be_worn => "No size goes round the bust, the waist or the hip, so none is chosen.".into(),
        None => "No size can be worn on this body.".into(),
    });
    let headings = ["size", "bust's ease (cm)", "waist's ease (cm)", "hip's ease (cm)", "finding", "folder"];
    let rows = sizes.iter().map(|size| size.row(is_best(size), wanted));
    page.answers.push(Table::new("Sizes", &headings, rows).in_words());

    let previews = sizes.iter().filter(|size| size.drape.is_ok()).filter_map(|size| {
        let caption = if is_best(size) { format!("{}: fits best", size.name) } else { size.name.into() };
        Some((caption, std::fs::read(folder.path(&size.folder).join("preview.png")).ok()?))
    });
    page.figures.push(gallery(&Vec::from_iter(previews)));
    let series = LEVELS.into_iter().enumerate().map(|(level, name)| {
        let point = |(size, place): (&Size<'_>, i32)| Some((f64::from(place), 100.0 * size.ease(level)?));
        Series::new(name, sizes.iter().zip(1..).filter_map(point))
    });
    let order = Scale::Linear.axis("size, counted in the table's order");
    page.add_figure(
        folder,
        "ease.svg",
        [Panel::new("Ease by size", order, Scale::Linear.axis("ease (cm)"), series)],
    )?;
    let chosen = best.and_then(|best| best.drape.as_ref().ok());
    if let Some(shown) = chosen {
        page.add_view(folder, &Animation::of([("the best size".into(), shown.state())]), shown.state())?;
    }

    // The sizes that do not fit are expected to have faults.
    page.checks.push(Check::of_parts("The best size", chosen.iter().map(|drape| drape.verdict())));
    page.warnings.extend((!can_be_worn).then(|| "no size can be worn on this body".into()));
    let failure =
        |size: &Size<'_>| Some(format!("size {} was not draped: {}", size.name, size.drape.as_ref().err()?));
    page.warnings.extend(sizes.iter().filter_map(failure));
    page.add_origin(&scene.origin);
    Ok(page)
}

/// A size's name may be any text, so its folder has its number.
fn folder_of(size: usize) -> String {
    format!("size_{}", size + 1)
}

/// The first cloth whose pattern is graded, and its sizes.
fn graded(root: &crate::document::Value, path: &Path) -> Result<(usize, Vec<String>), RunError> {
    for (index, cloth) in (0..).map_while(|index| Some((index, root.at(&format!("cloth.{index}"))?))) {
        let Some(file) = cloth.get("pattern") else { continue };
        let sizes: Result<_, InputError> =
            PatternFile::sizes(&path.parent().unwrap_or(Path::new("")).join(file.text()?));
        if let Some(sizes) = Some(sizes?).filter(|sizes| sizes.len() > 1) {
            return Ok((index, sizes));
        }
    }
    Err(ModelError::new(
        "no cloth has a pattern of several sizes",
        "give a graded DXF file as a cloth's `pattern`",
    )
    .into())
}

/// Of the wearable sizes, that with the least surplus or, if each lacks some ease, the least lack.
fn best<'a, 'b>(sizes: &'a [Size<'b>], wanted: Eases) -> Option<&'a Size<'b>> {
    let wearable = sizes.iter().filter(|size| size.can_be_worn());
    let surpluses = wearable.filter_map(|size| Some((size, size.surplus(wanted)?.0)));
    surpluses
        .min_by(|a, b| (a.1 < 0.0).cmp(&(b.1 < 0.0)).then(a.1.abs().total_cmp(&b.1.abs())))
        .map(|best| best.0)
}
