//! The checkpoints of releases 0.1.0 and 0.2.0, which do not keep what was derived for them.
//!
//! Each has only a hash, of the scene with its cards as that release resolved them. So the values are derived again here by that release's rules,
//! and the hash proves them right. Each rule is given as the card that leads today's rules to the same fabric. Whoever changes a rule, a default or a
//! bundled card undoes the change here; the stored checkpoints of every bundled card fail until then.

use std::path::Path;

use serde_json::json;

use super::derived::Derived;
use crate::description::{Cloth, WindModel, digest};
use crate::discretization::Model;
use crate::document::{InputError, Record, Value, ending};
use crate::io::scene::{fabric_sites, without_budget};
use crate::material::{
    BASE_KEY, Card, LabSheets, Measure, Recording, Rows, base_of, curve_of_yarn, dial_of, read_card, source,
};
use crate::numerics::math::fingerprint;
use crate::numerics::sorting::Sorting;
use crate::results::Row;
use crate::solve::Scene;
use crate::state::{State, model_of, nodal_arrays};

#[derive(Clone, Copy, PartialEq)]
pub enum Release {
    /// 0.1.0.
    First,
    /// 0.2.0.
    Second,
}

impl Release {
    /// What the old release derived for the `scene`, if it gave the scene this `hash`.
    pub fn derived(self, scene: &Scene, hash: u64) -> Option<Derived> {
        // Sewn cloth was meshed as for a body, whether it had one or not, and no mesh was finer for the sake of buckling or of a tear.
        let edges = Derived::edges(scene, |cloth| {
            let wrinkling = Some(cloth.wrinkling == Some(true));
            Cloth { wrinkling, gauge: None, ..cloth.clone() }.edge_with(true, 0.0)
        });
        let mut derived = Derived { edges, ..Derived::of(scene) };
        let (Some((root, folder)), Some(described)) =
            (scene.origin.stated.as_deref(), &scene.origin.described)
        else {
            // A program's scene was known by a hash of that release's own types, so only its meshes can tell it now.
            return (self == Self::Second).then_some(derived);
        };
        let mut cards = Vec::new();
        let mut sites = fabric_sites(root, &described.cloths);
        // A pattern's panels were read before its cloth's fabric.
        let has_pattern = |cloth: usize| root.at(&format!("cloth.{cloth}.pattern")).is_some();
        sites.order_by_key(|&(_, (cloth, panel))| {
            (cloth, has_pattern(cloth).then(|| panel.unwrap_or(usize::MAX)))
        });
        for (key, (cloth, panel)) in sites {
            let (card, cloth) = (self.card(root.at(&key)?, folder).ok()?, &mut derived.cloths[cloth]);
            let text = card.to_string();
            match panel {
                Some(panel) => cloth.panels.get_mut(panel)?.fabric = Some(card.fabric),
                None => cloth.fabric = Some(card.fabric),
            }
            cards.extend((!cards.contains(&text)).then_some(text));
        }
        for (index, (derived, cloth)) in derived.cloths.iter_mut().zip(&described.cloths).enumerate() {
            // Only a stated lattice lifted, no cloth carried air or wrinkled unasked, no seam had allowances, UVs had no unit of their own, and no panel of GarmentCode's had a grain of its own.
            let stated = root.at(&format!("cloth.{index}"))?;
            let model = stated.get("wind").or(root.get("wind")).and_then(|wind| wind.get("model"));
            (derived.carries_air, derived.allowance, derived.is_cut) = (false, 0.0, false);
            derived.wrinkles = cloth.wrinkling == Some(true);
            derived.lifts = model.is_some() && cloth.wind_model() == Some(WindModel::VortexLattice);
            if stated
                .get("pattern")
                .and_then(Value::as_text)
                .is_some_and(|path| ending(Path::new(path)) == "json")
            {
                let tables = || (0..).map_while(|place| stated.get("panel")?.item(place));
                for (derived, panel) in derived.panels.iter_mut().zip(&cloth.panels) {
                    let has_grain = |table: &Value| {
                        table.get("grain").is_some()
                            && table.get("name").and_then(Value::as_text) == Some(&panel.name)
                    };
                    derived.grain = derived.grain.filter(|_| tables().any(has_grain));
                }
            }
        }
        let lines = cards.iter().flat_map(|card| card.lines()).filter_map(|line| line.split('#').next());
        let lines = Vec::from_iter(lines.map(str::trim).filter(|line| !line.is_empty()));
        // The budget was part of the hash, so only one that is new to the scene can be told.
        [root.clone(), without_budget(root)]
            .iter()
            .any(|root| self.hash(root, &lines, scene) == hash)
            .then_some(derived)
    }

    fn hash(self, root: &Value, cards: &[&str], scene: &Scene) -> u64 {
        let files = scene.origin.files.iter().map(|file| file.1);
        if self == Self::Second {
            return digest(&json!([
                digest(&json!([root.to_json(), cards, Vec::from_iter(files)])),
                scene.origin.level
            ]));
        }
        let text = root.to_toml();
        let lines = text
            .lines()
            .chain(cards.iter().copied())
            .map(String::from)
            .chain(files.map(|file| format!("{file:x}")));
        fingerprint(Vec::from_iter(lines).join("\n").as_bytes())
    }

    /// The card that the old release's rules made of a scene's `fabric`.
    fn card(self, value: &Value, folder: &Path) -> Result<Card, InputError> {
        // A base card kept all that was not replaced key by key.
        let mut card = base_of(value, folder)?.unwrap_or_else(|| value.clone());
        if value.as_text().is_none() {
            card.overlay(value, BASE_KEY);
        }
        let density = read_card(&card, folder)?.fabric.density;
        let sheets = LabSheets { density, ..LabSheets::read(card.unchecked(), &mut Vec::new())? };
        let set = |card: &mut Value, assignment: String| card.set(&assignment, ("", ""));
        let has_loop = sheets.kes.get("2HB").is_some();
        match (sheets.kes_bending(), sheets.fast_bending()) {
            // A lone rigidity was taken as it was read, with no friction.
            (Some(_), None) if !has_loop => set(&mut card, "kes.2HB=0".into())?,
            (None, Some(([warp, weft], _))) => {
                set(&mut card, format!("kes.B=['{warp:e} N m', '{weft:e} N m']"))?;
                drop_readings(&mut card, "kes", &["2HB"]);
                set(&mut card, "kes.2HB=0".into())?;
            }
            // The friction between two rigidities was all of it, up to the moment at a curvature of 20 /m.
            (Some((slopes, _)), Some(_)) if self == Self::First && !has_loop => {
                let whole = sheets.friction_by_pair().unwrap_or_default().0;
                let [warp, weft] = [0, 1].map(|yarn| whole[yarn].min(20.0 * slopes[yarn]));
                if card.get("bending").or(card.get("bending_friction")).is_none() {
                    set(&mut card, format!("bending_friction=[{warp:e}, {weft:e}]"))?;
                }
            }
            _ => {}
        }
        if self == Self::First {
            drop_readings(&mut card, "kes", &["LT", "2HG", "2HG5"]);
        }
        let mut resolved = read_card(&card, folder)?;
        resolved.drop_default_jamming();
        untare(&mut resolved, &card, folder)?;
        Ok(resolved)
    }
}

fn drop_readings(card: &mut Value, sheet: &str, names: &[&str]) {
    let entries = card.get(sheet).and_then(|table| table.entries().ok()).unwrap_or_default();
    let keys = Vec::from_iter(entries.iter().map(|entry| entry.0.clone()));
    let is_named = |key: &&String| dial_of(sheet, key).is_some_and(|dial| names.contains(&dial.names[0]));
    keys.iter().filter(is_named).for_each(|key| card.remove_inside(sheet, key));
}

/// Gives the `resolved` form of a `card` the curves that its files had: not tared, with no points added where they soften, and
/// ended where a yarn's stress began to fall.
fn untare(resolved: &mut Card, card: &Value, folder: &Path) -> Result<(), InputError> {
    let (fabric, table) = (&mut resolved.fabric, card.unchecked());
    let is_stated = |key: &str, yarn: usize| {
        card.get(key)
            .is_some_and(|value| value.entries().is_err() || value.get(["warp", "weft"][yarn]).is_some())
    };
    let recorded = |curve: Option<&Value>, measure: Measure| {
        let file = curve.map(|curve| source(curve, measure, folder)).transpose()?.flatten();
        file.map(|(path, layout)| Ok(measure.read(&path, layout)?.0)).transpose()
    };
    for yarn in 0..2 {
        let stretch = fabric.stretch[yarn];
        if let Some(all) =
            recorded(curve_of_yarn(table, "stretch_curve", Measure::Stretch, yarn)?, Measure::Stretch)?
        {
            let mut rows = Recording(&all).thinned();
            let stresses = Vec::from_iter(rows.iter().map(|&row| Measure::Stretch.conjugate(row)[1]));
            rows.truncate(1 + stresses.windows(2).take_while(|pair| pair[0] < pair[1]).count());
            fabric.set_stretch_curve(yarn, rows);
            if let Some(recovery) = Recording(&all).recovery().filter(|_| !is_stated("recovery", yarn)) {
                fabric.curves.losses[yarn] = 1.0 - recovery;
            }
        }
        let curve = curve_of_yarn(table, "bending_curve", Measure::Bending, yarn)?;
        let rows: Option<Rows> = recorded(curve, Measure::Bending)?.map(|all| Recording(&all).thinned());
        fabric.curves.bending[yarn] = rows.unwrap_or(std::mem::take(&mut fabric.curves.bending[yarn]));
        fabric.stretch[yarn] = if is_stated("stretch", yarn) { stretch } else { fabric.stretch[yarn] };
    }
    if let Some(all) = recorded(card.get("shear_curve"), Measure::Shear)? {
        fabric.curves.shear = Recording(&all).thinned();
    }
    Ok(())
}

/// A record of 0.2.0 as this release would have written it.
pub fn migrate(record: Record, model: &Model) -> Record {
    let mut record = refitted(record, model);
    // Its peak supply also counted the energy that was stored.
    if let Some(peak) = record.number("statistics/peak_kinetic") {
        record.put_number("statistics/peak_supply", peak);
    }
    if let Some(energies) = with_limit_column(&record, model) {
        record.put_numbers("rows/energies", energies);
    }
    record
}

/// Gives a motion's `rows` the ledger of this release. They had no columns for impacts and changes of mesh, and counted a pull as a potential.
pub fn migrate_ledger(rows: &mut [Row], state: &State) -> Option<()> {
    let names = Vec::from_iter(state.energies().columns().map(|column| column.0));
    let [impact, force, work, total] = ["impact_loss", "force", "force_work", "total"]
        .map(|name| names.iter().position(|&column| column == name));
    let at_first = *rows.first()?.energies.get(force?)?;
    for energies in rows.iter_mut().map(|row| &mut row.energies).filter(|row| row.len() + 2 == names.len()) {
        energies.splice(impact?..impact?, [0.0; 2]);
        if state.is_pulled() {
            let potential = std::mem::take(&mut energies[force?]);
            energies[total?] -= potential;
            energies[work?] += at_first - potential;
        }
    }
    Some(())
}

/// Flat triangles with no limit gave the energies no column for one. So it was missing, or stood after the first cloth's terms.
fn with_limit_column(record: &Record, model: &Model) -> Option<Vec<f64>> {
    let model = model_of(&record.part("state")?, model)?.0;
    // The kinetic energy and the total come first.
    let column = |name| model.potential.place_of(name).map(|place| place + 2);
    let (limit, force) = (column("limit")?, column("force")?);
    let first = model.pieces.iter().position(|piece| piece.curved().is_some() || piece.has_limit());
    let energies = record.numbers("rows/energies").filter(|_| first != Some(0))?;
    let width =
        energies.len().checked_div(record.integers("rows/step")?.len()).filter(|&width| width > force)?;
    let mended = |row: &[f64]| {
        let mut row = row.to_vec();
        let energy = first.map_or(0.0, |_| row.remove(force));
        row.insert(limit, energy);
        row
    };
    Some(energies.chunks_exact(width).flat_map(mended).collect())
}

/// Flat triangles had more unknowns of their own along an edge that is held stretched. Where the numbers differ, all such unknowns start from
/// zero, and the next solve finds them again.
fn refitted(mut record: Record, model: &Model) -> Record {
    for name in ["state", "midway/from", "midway/iterate"] {
        let Some((stored, model)) =
            record.part(name).and_then(|stored| Some((stored.clone(), model_of(&stored, model)?)))
        else {
            continue;
        };
        let [_, (_, unknowns)] = nodal_arrays(&model.0);
        let (count, elements) = (unknowns.count(), stored.part("element").unwrap_or_default());
        if elements.numbers("position").is_some_and(|values| values.len() != count) {
            elements
                .names()
                .for_each(|field| record.put_numbers(&format!("{name}/element/{field}"), vec![0.0; count]));
            // The order of elimination was of the old unknowns. Without this number, the solver starts afresh.
            record.put_numbers("solver/radius", Vec::new());
        }
    }
    record
}
