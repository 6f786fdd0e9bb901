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
    let (started, (index, sizes)) = (Instant::now(), graded(root, path)?);
    let scenes = side_by_side(&sizes, |size| {
        Scene::of_values(&amended(root.clone(), &[&format!("cloth.{index}.size={}", json!(size))])?, path)
    });
    let Some(sample) = scenes.iter().flatten().next() else {
        return Err(scenes.into_iter().find_map(Result::err).expect("a graded pattern has sizes").into());
    };
    sample.settings.check_static()?;
    let folder = Folder::take(out)?;
    folder.reopen()?;
    // An earlier study may have had more sizes.
    let stale = (sizes.len()..).map(folder_of).take_while(|place| folder.path(place).exists());
    folder.clear_runs(&Vec::from_iter(stale), &sample.origin.paths())?;
    let drapes = side_by_side(&Vec::from_iter(0..sizes.len()), |&size| {
        let (scene, name) = (&scenes[size], &sizes[size]);
        let Ok(scene) = scene
            .as_ref()
            .map_err(drop)
            .and_then(|scene| if options.journal().cancellation.is_due() { Err(()) } else { Ok(scene) })
        else {
            return Ok(Err(scene.as_ref().err().map_or(STOPPED.into(), |error| error.to_string())));
        };
        let observe = &mut |at: &Iteration| {
            progress(&format!("size {name}: {} with {} unknowns", at.stage, at.unknowns))
        };
        let drape = scene
            .run_into(&Folder::claim(folder.path(&folder_of(size)))?.path(""), &options.afresh(), observe)?
            .0;
        Ok::<_, RunError>(drape.failure().map(ToString::to_string).map_or(Ok(drape), Err))
    });
    let drapes: Vec<Result<Solution, String>> = drapes.into_iter().collect::<Result<_, _>>()?;
    let name = &sample.model.0.pieces[index].name;
    let sheets =
        Vec::from_iter(drapes.iter().map(|drape| {
            drape.as_ref().ok()?.fit_sheets().into_iter().find(|sheet| sheet.cloth.name() == name)
        }));
    let stated = sample
        .origin
        .described
        .as_ref()
        .and_then(|described| described.alteration.as_ref())
        .map(Alteration::eases);
    let is_covered = |eases: &_| sheets.iter().flatten().any(|sheet| surplus(sheet, *eases).is_some());
    let wanted = stated.filter(is_covered).unwrap_or(WEARING_EASE.map(Some));
    let (best, can_be_worn) =
        (best(&sheets, wanted), sheets.iter().flatten().any(|sheet| sheet.fit.fault.is_none()));

    let mut page = Page {
        title: format!("{}: sizes", sample.title()),
        subtitle: "Each size has a report of its own, in the folder that the table names.".into(),
        ..Page::default()
    };
    page.estimates.push(match best.and_then(|best| Some((best, surplus(sheets[best].as_ref()?, wanted)?))) {
        Some((best, (surplus, _))) if surplus >= 0.0 => format!(
            "Size {} fits best: it is the smallest that can be worn and has the ease that is wanted.",
            sizes[best]
        ),
        Some((best, (surplus, level))) => format!(
            "Size {} fits best, though it lacks {} cm of ease at the {}.",
            sizes[best],
            in_cm(-surplus),
            LEVELS[level]
        ),
        None if can_be_worn => "No size goes round the bust, the waist or the hip, so none is chosen.".into(),
        None => "No size can be worn on this body.".into(),
    });
    let rows = sizes.iter().zip(&drapes).zip(&sheets).enumerate().map(|(place, ((size, drape), sheet))| {
        let eases = [0, 1, 2].map(|level| {
            sheet
                .as_ref()
                .and_then(|sheet| sheet.fit.girths[level].as_ref())
                .map_or("–".into(), |girth| in_cm(girth.ease()))
        });
        let finding = match (drape, sheet.as_ref().map(|sheet| (&sheet.fit.fault, surplus(sheet, wanted)))) {
            (Err(error), _) => format!("not draped: {}", error.lines().next().unwrap_or_default()),
            (_, Some((Some(fault), _))) => format!("too tight: {fault}"),
            _ if best == Some(place) => "fits best".into(),
            (_, Some((_, Some((surplus, level))))) if surplus < 0.0 => {
                format!("lacks {} cm at the {}", in_cm(-surplus), LEVELS[level])
            }
            (_, Some((_, Some((surplus, _))))) => {
                format!("at least {} cm roomier than is wanted", in_cm(surplus))
            }
            _ => "goes round no level of the body".into(),
        };
        [size.clone()].into_iter().chain(eases).chain([finding, folder_of(place)]).collect()
    });
    page.answers.push(
        Table::new(
            "Sizes",
            &["size", "bust's ease (cm)", "waist's ease (cm)", "hip's ease (cm)", "finding", "folder"],
            rows,
        )
        .in_words(),
    );
    let series = LEVELS.into_iter().enumerate().map(|(level, name)| {
        Series::new(
            name,
            sheets.iter().zip(1..).filter_map(|(sheet, place)| {
                Some((f64::from(place), 100.0 * sheet.as_ref()?.fit.girths[level].as_ref()?.ease()))
            }),
        )
    });
    let previews =
        sizes.iter().enumerate().filter(|size| drapes[size.0].is_ok()).filter_map(|(place, size)| {
            let caption = if best == Some(place) { format!("{size}: fits best") } else { size.clone() };
            Some((caption, std::fs::read(folder.path(&folder_of(place)).join("preview.png")).ok()?))
        });
    page.figures.push(gallery(&Vec::from_iter(previews)));
    page.add_figure(
        &folder,
        "ease.svg",
        [Panel::new(
            "Ease by size",
            Scale::Linear.axis("size, counted in the table's order"),
            Scale::Linear.axis("ease (cm)"),
            series,
        )],
    )?;
    let solved = || drapes.iter().flatten();
    let chosen = best.and_then(|best| drapes[best].as_ref().ok());
    if let Some(shown) = chosen {
        page.add_view(&folder, &Animation::of([("the best size".into(), shown.state())]), shown.state())?;
    }
    // The sizes that do not fit are expected to have faults.
    page.checks.push(Check::of_parts("The best size", chosen.iter().map(|drape| drape.verdict())));
    page.warnings.extend((!can_be_worn).then(|| "no size can be worn on this body".into()));
    page.warnings.extend(
        sizes.iter().zip(&drapes).filter_map(|(size, drape)| {
            Some(format!("size {size} was not draped: {}", drape.as_ref().err()?))
        }),
    );
    page.add_origin(&sample.origin);
    let listed = sizes.iter().zip(&drapes).zip(&sheets).enumerate().map(|(place, ((size, drape), sheet))| {
        let (fit, verdict) = (sheet.as_ref().map(Sheet::summary), drape.as_ref().ok().map(Solution::verdict));
        json!({ "size": size, "fit": fit, "verdict": verdict, "error": drape.as_ref().err(), "folder": folder_of(place) })
    });
    let entries =
        json!({ "study": "sizes", "sizes": Value::from_iter(listed), "best": best.map(|best| &sizes[best]) });
    let failure = match options.journal().cancellation.is_due() {
        true => Some(STOPPED.into()),
        false => solved().next().is_none().then(|| "no size could be draped".into()),
    };
    let health = chosen.map_or(Health::default(), |drape| drape.simulation.statistics.health.clone());
    let iterations = solved().map(|drape| drape.trace().len()).sum();
    let findings = Ending { started, iterations, health, failure }.write(&folder, page, entries)?;
    Ok(Findings {
        text: findings.text + &best.map_or(String::new(), |best| format!("best: {}\n", sizes[best])),
        ..findings
    })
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

/// The least of a garment's eases over the `wanted` ones, and at which level that is.
fn surplus(sheet: &Sheet<'_>, wanted: [Option<f64>; 3]) -> Option<(f64, usize)> {
    let surpluses =
        (0..3).filter_map(|level| Some((sheet.fit.girths[level].as_ref()?.ease() - wanted[level]?, level)));
    surpluses.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// Of the wearable sizes, that with the least surplus or, if each lacks some ease, the least lack.
fn best(sheets: &[Option<Sheet<'_>>], wanted: [Option<f64>; 3]) -> Option<usize> {
    let wearable = sheets.iter().enumerate().filter_map(|(size, sheet)| {
        Some((size, surplus(sheet.as_ref().filter(|sheet| sheet.fit.fault.is_none())?, wanted)?.0))
    });
    wearable
        .min_by(|a, b| (a.1 < 0.0).cmp(&(b.1 < 0.0)).then(a.1.abs().total_cmp(&b.1.abs())))
        .map(|best| best.0)
}
