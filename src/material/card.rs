//! Fabric cards in TOML.

use std::path::{Path, PathBuf};

use super::amending::{BASE_KEY, amended};
use super::convert::{Derived, LabSheets};
use super::curve_keys::{BY_DEFAULT, CurveKeys};
use super::curves::Measure;
use super::fabric::{Fabric, Note, pair_text};
use super::inputs::{UNCERTAINTY, inputs};
use crate::document;
use crate::document::{InputError, Table, Value, YARNS};
use crate::units::{AREAL_DENSITY, FORCE, LENGTH, PRESSURE, RATIO, RIGIDITY, STIFFNESS};

/// Each key of a card, and what it means.
pub(super) const KEYS: &[(&str, &str)] = &[
    ("format", "The version of the format, which is 1."),
    ("name", "Its name in reports."),
    ("density", "Its mass per area."),
    ("thickness", "Its thickness in contact."),
    ("stretch", "The stiffness along each yarn, as a force per width."),
    ("coupling", "The stiffness that couples the strains of warp and weft."),
    ("shear", "The stiffness in shear, as a force per width."),
    ("bending", "The bending rigidity along each yarn."),
    ("bending_coupling", "The rigidity that couples the curvatures along warp and weft."),
    ("twist", "The twisting rigidity."),
    ("bending_friction", "The moment per width that friction adds to bending along each yarn."),
    ("limit", "The largest length ratio along each yarn."),
    ("stretch_curve", "Each yarn's extensions and forces per width: rows, a file, or its crimp."),
    ("shear_curve", "Angles of shear and forces per width: rows, or a file."),
    ("bending_curve", "Each yarn's curvatures and moments per width: rows, or a file."),
    ("recovery", "The share of the work of stretching each yarn that comes back."),
    ("shear_recovery", "The share of the work of shearing that comes back."),
    ("shear_friction", "The force per width that friction adds to shear."),
    (
        "jamming",
        "The angle of shear at which the yarns jam, or `false` if they never do. The default is 45°, but for a film or with a `shear_curve`.",
    ),
    ("jamming_is_assumed", "In a saved scene, whether nobody measured that angle."),
    ("isotropic", "A plate's `young` and `poisson`."),
    ("kes", "The readings of a KES sheet."),
    ("fast", "The readings of a FAST sheet."),
    (UNCERTAINTY, "The standard deviations of its numbers."),
];

const BUNDLED: &[(&str, &str)] = &[
    ("polyester-twill", include_str!("../../examples/fabrics/polyester-twill.toml")),
    ("wool-plain", include_str!("../../examples/fabrics/wool-plain.toml")),
    ("polyester-viscose", include_str!("../../examples/fabrics/polyester-viscose.toml")),
    ("cupro", include_str!("../../examples/fabrics/cupro.toml")),
    ("cotton-knit", include_str!("../../examples/fabrics/cotton-knit.toml")),
    ("sailcloth", include_str!("../../examples/fabrics/sailcloth.toml")),
    ("moon-flag", include_str!("../../examples/fabrics/moon-flag.toml")),
    ("shirting", include_str!("../../examples/fabrics/shirting.toml")),
    ("denim", include_str!("../../examples/fabrics/denim.toml")),
    ("chiffon", include_str!("../../examples/fabrics/chiffon.toml")),
    ("rib", include_str!("../../examples/fabrics/rib.toml")),
    ("lining", include_str!("../../examples/fabrics/lining.toml")),
    ("interfacing", include_str!("../../examples/fabrics/interfacing.toml")),
];

/// The least mass per volume of cloth (kg/m³).
const LIGHTEST_CLOTH: f64 = 20.0;
/// The most mass per volume of cloth (kg/m³).
const DENSEST_CLOTH: f64 = 2500.0;
/// The most mass per volume of any solid (kg/m³).
const DENSEST_SOLID: f64 = 23000.0;

/// A fabric, with where each of its constants came from.
///
/// It displays as a card in SI units, with the conversions as comments.
#[derive(Clone, Debug)]
pub struct Card {
    pub(crate) name: Option<String>,
    pub(crate) fabric: Fabric,
    /// The comment at the head of a bundled card, which has its credit.
    pub(crate) credit: String,
    pub(crate) notes: Vec<Note>,
    pub(crate) unused: Vec<String>,
    pub(crate) warnings: Vec<String>,
    /// The files of its curves.
    pub(crate) files: Vec<PathBuf>,
    /// The logarithms of the least and the greatest factor on its stiffness in bending that its readings allow.
    pub(crate) rigidity_doubt: [f64; 2],
}

impl Card {
    /// Takes out the jamming that it has only by default.
    pub(crate) fn drop_default_jamming(&mut self) {
        if self.notes.extract_if(.., |note| note.1 == BY_DEFAULT).count() > 0 {
            (self.fabric.curves.jamming, self.fabric.curves.is_jamming_assumed) = (None, false);
        }
    }

    pub(crate) fn of(name: Option<String>, fabric: Fabric, notes: Vec<Note>) -> Self {
        let (unused, warnings, files) = Default::default();
        Self { name, fabric, credit: String::new(), notes, unused, warnings, files, rigidity_doubt: [0.0; 2] }
    }

    /// Reads a card's file or, if there is none, the bundled card of that name.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        let path = path.as_ref();
        let (value, credit) =
            find_card(path, path, |problem, remedy| InputError::new(path.display(), None, problem, remedy))?;
        Ok(Self { credit, ..read_card(&value, Path::new(""))? })
    }

    /// The fabric.
    pub fn fabric(&self) -> &Fabric {
        &self.fabric
    }

    /// Readings that look like a slipped decimal point or a wrong unit.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl Fabric {
    /// Reads a fabric card, as [`Card::load`] does.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        Card::load(path).map(|card| card.fabric)
    }
}

/// Reads a scene's `fabric`: a path relative to `folder`, a bundled card's name, or a table.
pub fn read_fabric(value: &Value, folder: &Path) -> Result<Card, InputError> {
    read_card(&card_of(value, folder)?, folder)
}

/// The card that a scene's `fabric` stands for, with its amendments.
pub fn card_of(value: &Value, folder: &Path) -> Result<Value, InputError> {
    match base_of(value, folder)? {
        Some(base) if value.as_text().is_none() => amended(base, value),
        base => Ok(base.unwrap_or_else(|| value.clone())),
    }
}

/// The card that a scene's `fabric` names, if it names one.
pub fn base_of(value: &Value, folder: &Path) -> Result<Option<Value>, InputError> {
    let find = |reference: &Value| {
        let name = Path::new(reference.text()?);
        find_card(&folder.join(name), name, |problem, remedy| reference.error(problem, remedy))
            .map(|found| found.0)
    };
    reference(value).map(find).transpose()
}

/// Whether a scene's `fabric` names a card's file. A bundled card is the engine's, and not the user's.
pub fn names_file(value: &Value, folder: &Path) -> bool {
    reference(value).and_then(Value::as_text).is_some_and(|name| folder.join(name).is_file())
}

fn reference(value: &Value) -> Option<&Value> {
    value.as_text().map_or(value.get(BASE_KEY), |_| Some(value))
}

/// The card at `path`, or else the bundled one called `name` with its credit.
fn find_card(
    path: &Path,
    name: &Path,
    refuse: impl Fn(String, String) -> InputError,
) -> Result<(Value, String), InputError> {
    if path.is_file() && ["u3m", "u3ma"].contains(&document::ending(path).as_str()) {
        let remedy = format!(
            "make a card of its physics with `selvedge fit {} --out DIR`, and name DIR/fitted.toml",
            path.display()
        );
        return Err(refuse("a U3M material has raw readings, and is not yet a card".into(), remedy));
    }
    if path.is_file() {
        return Ok((document::load(path)?, String::new()));
    }
    let (name, text) =
        BUNDLED.iter().find(|card| name.as_os_str().eq_ignore_ascii_case(card.0)).ok_or_else(|| {
            let names: Vec<_> = BUNDLED.iter().map(|card| card.0).collect();
            refuse(
                format!("there is no file {} and no bundled card of that name", path.display()),
                format!("give a card's path, or one of: {}", names.join(", ")),
            )
        })?;
    Ok((
        document::parse(text, name)?,
        text.split_inclusive('\n').take_while(|line| line.starts_with('#')).collect(),
    ))
}

pub fn read_card(value: &Value, folder: &Path) -> Result<Card, InputError> {
    let card = value.table(&Vec::from_iter(KEYS.iter().map(|key| key.0)))?;
    card.check_format()?;
    let name = card.optional("name", Value::text)?.map(str::to_owned);
    let (mut doubts, mut notes) = (Vec::new(), Vec::new());
    let sheets = LabSheets::read(card, &mut doubts)?;
    let LabSheets { kes, fast, .. } = &sheets;
    let mut stated_or_read =
        |key, dimension, reading: Derived| match reading.filter(|_| card.get(key).is_none()) {
            Some(([warp, weft], quoted)) => {
                notes.push((key, format!("from {quoted}")));
                Ok((warp + weft) / 2.0)
            }
            None => card.require(key)?.quantity(dimension),
        };
    let density = stated_or_read("density", AREAL_DENSITY, kes.plain("W").or(fast.plain("W")))?;
    let thickness = stated_or_read("thickness", LENGTH, kes.plain("T0").or(fast.plain("T2")))?;
    let sheets = LabSheets { density, ..sheets };
    let lab = card.get("kes").or(card.get("fast"));
    let mut fabric = match (card.get("isotropic"), lab) {
        (Some(_), Some(lab)) => {
            return Err(lab.error("conflicts with `isotropic`", "give lab tables or [isotropic], not both"));
        }
        (Some(plate), None) => read_plate(plate, density, thickness, &mut notes)?,
        (None, _) => from_sheets(card, &sheets, thickness, &mut notes)?,
    };
    let mut curves = CurveKeys { folder, files: Vec::new(), warnings: Vec::new(), notes: Vec::new() };
    curves.apply(card, &mut fabric)?;
    check_complete(card, &fabric)?;
    apply_direct_values(card, &mut fabric)?;
    curves.assume_jamming(card, &mut fabric);
    if let Some((share, how)) = sheets.relative_twist().filter(|_| fabric.twist.is_none()) {
        if share <= 0.0 {
            let remedy = "give a bias rigidity above a quarter of the sum of the warp's and the weft's";
            return Err(lab.unwrap_or(value).error("`B_bias` leaves no rigidity in twisting", remedy));
        }
        fabric.twist = Some(share * (fabric.bending[0] * fabric.bending[1]).sqrt());
        notes.push(("twist", how));
    }
    let is_stated = |key: &str| card.get(key).is_some_and(|direct| !direct.says(FROM_PAIR));
    notes.retain(|note| !is_stated(note.0) && !is_stated(&format!("{}_curve", note.0)));
    notes.extend(curves.notes);
    fabric.check().map_err(|error| card.get(error.key).unwrap_or(value).error(&error, error.remedy))?;
    if card.get(UNCERTAINTY).is_some() {
        inputs(value, &fabric)?;
    }

    doubts.extend(sheets.disagreements());
    doubts.extend(unlikely_constants(&fabric, lab.is_some()));
    let warnings = doubts.into_iter().map(|doubt| doubt + "; check the decimal point and the unit");
    let rigidity_doubt = match ["bending", "bending_curve", "bending_friction"].into_iter().any(is_stated) {
        true => [0.0; 2],
        false => sheets.rigidity_doubt(card.get("bending_friction").is_some()),
    };
    Ok(Card {
        unused: sheets.unused(&notes),
        warnings: warnings.chain(curves.warnings).chain(scaled_curves(&fabric)).collect(),
        files: curves.files,
        rigidity_doubt,
        ..Card::of(name, fabric, notes)
    })
}

/// Refuses a card that gives a stiffness in no way: not directly, by a curve or by a reading.
fn check_complete(card: Table<'_>, fabric: &Fabric) -> Result<(), InputError> {
    for (key, constant, readings) in [
        ("stretch", fabric.stretch[0].min(fabric.stretch[1]), "kes.EM or fast.E100"),
        ("shear", fabric.shear, "kes.G, fast.G or fast.EB5"),
        ("bending", fabric.bending[0].min(fabric.bending[1]), "kes.B, fast.B or fast.C"),
    ] {
        if constant == UNKNOWN && card.get(key).is_none() {
            let remedy = format!("add `{key} = ...` or `{key}_curve`, or a lab table with {readings}");
            return Err(card.error(format!("`{key}` is missing"), remedy));
        }
    }
    Ok(())
}

/// In words, the constants that no material has together. What has a lab sheet must also weigh as cloth does.
fn unlikely_constants(fabric: &Fabric, has_lab_sheet: bool) -> Vec<String> {
    let Fabric { density, thickness, bending, .. } = *fabric;
    let (bulk, mut doubts) = (density / thickness, Vec::new());
    if bulk > DENSEST_SOLID || (has_lab_sheet && !(LIGHTEST_CLOTH..DENSEST_CLOTH).contains(&bulk)) {
        doubts.push(format!("a density of {density} kg/m2 and a thickness of {thickness} m make {bulk:.3e} kg/m3, which no cloth has"));
    }
    // No material's E/density is above a diamond's 4e8 m²/s², and B/(density t²) is a twelfth of it.
    if bending[0].max(bending[1]) > 4e7 * density * thickness * thickness {
        doubts.push(format!(
            "a bending rigidity of {} N m is beyond any solid of this weight and thickness",
            pair_text(bending)
        ));
    }
    doubts
}

/// A warning for each curve that a constant beside it scales by more than its rounding.
fn scaled_curves(fabric: &Fabric) -> Vec<String> {
    let (curves, mut warnings) = (&fabric.curves, Vec::new());
    let mut compare = |key: &str, measure: Measure, rows: &[[f64; 2]], constant: f64| {
        let factor = measure.constant(rows).map_or(1.0, |of_curve| constant / of_curve);
        if (factor - 1.0).abs() > 1e-3 {
            warnings.push(format!(
                "`{key}` multiplies the forces of its curve by {factor:.3}; leave it out to have the curve as it is"
            ));
        }
    };
    for (yarn, name) in YARNS.iter().enumerate() {
        compare(&format!("stretch.{name}"), Measure::Stretch, &curves.stretch[yarn], fabric.stretch[yarn]);
        compare(&format!("bending.{name}"), Measure::Bending, &curves.bending[yarn], fabric.bending[yarn]);
    }
    compare("shear", Measure::Shear, &curves.shear, fabric.shear);
    warnings
}

/// A constant that nothing has given yet.
const UNKNOWN: f64 = 0.0;

/// The `bending_friction` that asks for the difference between the two instruments.
const FROM_PAIR: &str = "kes-fast";

fn from_sheets(
    card: Table<'_>,
    sheets: &LabSheets,
    thickness: f64,
    notes: &mut Vec<Note>,
) -> Result<Fabric, InputError> {
    let mut take = |key: &'static str, derived: Derived| {
        derived.map(|(values, how)| {
            notes.push((key, how));
            values
        })
    };
    let stretch = take("stretch", sheets.stretch()).unwrap_or([UNKNOWN; 2]);
    let shear = take("shear", sheets.shear()).map_or(UNKNOWN, |shear| shear[0]);
    let bending = take("bending", sheets.bending()).unwrap_or([UNKNOWN; 2]);
    // A table of yarns only amends the rigidity.
    let is_derived = card.get("bending").is_none_or(|bending| bending.entries().is_ok());
    let friction = match card.get("bending_friction").filter(|friction| friction.says(FROM_PAIR)) {
        Some(request) => Some(sheets.friction_by_pair().filter(|_| is_derived).ok_or_else(|| {
            request.error(
                "needs a rigidity from a lab sheet",
                "give kes.B, fast.B or fast.C, and no direct `bending`",
            )
        })?),
        None => sheets.friction().filter(|_| is_derived),
    };
    let friction = take("bending_friction", friction).unwrap_or_default();
    let mut fabric =
        Fabric::woven(sheets.density, thickness, stretch, shear, bending).bending_friction(friction);
    let of_yarn = |yarn: &str| {
        card.get("stretch").is_none_or(|stated| stated.entries().is_ok() && stated.get(yarn).is_none())
    };
    if let Some((kes, problem)) =
        card.get("kes").zip(sheets.impossible_work()).filter(|_| YARNS.into_iter().any(of_yarn))
    {
        return Err(
            kes.error(problem, "check WT and EM, and give kes.load if the test did not go to 500 gf/cm")
        );
    }
    sheets.apply_curves(
        &mut fabric,
        [of_yarn(YARNS[0]), of_yarn(YARNS[1]), card.get("shear").is_none()],
        notes,
    );
    Ok(fabric)
}

fn read_plate(
    value: &Value,
    density: f64,
    thickness: f64,
    notes: &mut Vec<Note>,
) -> Result<Fabric, InputError> {
    let plate = value.table(&["young", "poisson"])?;
    let young = plate.require("young")?.positive(PRESSURE)?;
    let poisson = plate.require("poisson")?;
    let ratio = poisson.quantity(RATIO)?;
    if ratio <= -1.0 || ratio > 0.5 {
        return Err(poisson.error(
            format!("no isotropic solid has a Poisson's ratio of {ratio}"),
            "give a ratio above -1 and up to 0.5",
        ));
    }
    notes.push(("stretch", format!("K = E t/(1 − ν²), with E = {young:e} Pa and ν = {ratio}")));
    let formulas = [
        ("coupling", "ν K"),
        ("shear", "K (1 − ν)/2"),
        ("bending", "B = K t²/12"),
        ("bending_coupling", "ν B"),
    ];
    notes.extend(formulas.map(|(key, formula)| (key, formula.into())));
    Ok(Fabric::isotropic(density, thickness, young, ratio))
}

fn apply_direct_values(card: Table<'_>, fabric: &mut Fabric) -> Result<(), InputError> {
    // A yarn that a table leaves out keeps what the lab sheets gave it.
    let pair = |value: &Value, known: [f64; 2], dimension| {
        value.per_yarn(Some(known).filter(|known| *known != [0.0; 2]), |value| value.quantity(dimension))
    };
    fabric.stretch =
        card.optional("stretch", |value| pair(value, fabric.stretch, STIFFNESS))?.unwrap_or(fabric.stretch);
    fabric.coupling =
        card.optional("coupling", |value| value.quantity(STIFFNESS))?.unwrap_or(fabric.coupling);
    fabric.shear = card.optional("shear", |value| value.quantity(STIFFNESS))?.unwrap_or(fabric.shear);
    if let Some(bending) = card.optional("bending", |value| pair(value, fabric.bending, RIGIDITY))? {
        // A plate keeps its Poisson's ratio in bending when its rigidity is replaced.
        if fabric.bending_coupling != 0.0 {
            fabric.bending_coupling *= (bending[0] * bending[1]).sqrt() / fabric.bending[0];
        }
        fabric.bending = bending;
    }
    fabric.bending_coupling = card
        .optional("bending_coupling", |value| value.quantity(RIGIDITY))?
        .unwrap_or(fabric.bending_coupling);
    fabric.twist = card.optional("twist", |value| value.quantity(RIGIDITY))?;
    if let Some(friction) = card.get("bending_friction").filter(|friction| !friction.says(FROM_PAIR)) {
        fabric.bending_friction =
            friction.per_yarn(Some(fabric.bending_friction), |value| value.quantity(FORCE))?;
    }
    fabric.limit = card.optional("limit", |value| pair(value, [0.0; 2], RATIO))?;
    Ok(())
}
