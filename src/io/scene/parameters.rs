//! What a scene's equilibrium is differentiated by, under the keys that `--set` takes.
//!
//! Of a scene that was read, those are the numbers that it and its cards state. Of one that a program described, they are those that are not zero.

use std::collections::BTreeMap;
use std::path::Path;

use super::cut_parameters::of_cuts;
use crate::description::{Cloth, Hooks, Material, Setup};
use crate::discretization::Support;
use crate::document::{InputError, Value};
use crate::material::{Fabric, Input, card_of, inputs, read_card};
use crate::numerics::math::Vec3;
use crate::schema::Number;
use crate::solve::{NUDGE, Scene};
use crate::state::State;
use crate::study::{Change, Parameter};

/// A tension is nudged as if it were at least this (N), since a smaller change would be lost in the length of a stiff member.
const USUAL_TENSION: f64 = 100.0;

pub fn parameters(scene: &Scene, state: &State) -> Result<Vec<Parameter>, InputError> {
    let (stated, setup) = (scene.origin.stated.as_deref(), &*state.model.0.setup);
    let (mut all, mut sources) = (Vec::new(), BTreeMap::new());
    if let Some((root, folder)) = stated {
        for (path, site) in fabric_sites(root, setup.cloths.iter().map(|cut| &cut.cloth)) {
            all.extend(of_card((root, folder), &path, site, &mut sources)?);
        }
    }
    let has_one_wind = setup.cloths.windows(2).all(|pair| pair[0].wind == pair[1].wind);
    let spelled = |keys: &[String]| match stated {
        Some((root, _)) => {
            keys.iter().find(|key| root.at(key).is_some_and(Value::is_plain)).map(|key| root.spelling(key))
        }
        None => Some(by_name(
            setup,
            keys.iter().find(|key| has_one_wind && key.starts_with("wind.")).unwrap_or(&keys[0]),
        )),
    };
    all.extend(of_numbers(setup, stated.is_some(), &spelled));
    all.extend(of_supports(state, &spelled));
    all.extend(of_hooks(state, &spelled));
    all.extend(of_cuts(setup, stated.map(|stated| &stated.0)));
    Ok(all)
}

/// The key with its cloth's name in place of its index.
fn by_name(setup: &Setup, key: &str) -> String {
    let named = key.strip_prefix("cloth.").and_then(|rest| {
        let (index, rest) = rest.split_once('.')?;
        Some(format!("cloth.{}.{rest}", setup.cloths[index.parse::<usize>().ok()?].name))
    });
    named.unwrap_or_else(|| key.into())
}

/// Picks the key under which a number is reported, among those that could state it. There is none if the scene states none of them.
type Spelled<'a> = dyn Fn(&[String]) -> Option<String> + 'a;

/// A cloth, and the panel if the fabric is a panel's.
type Site = (usize, Option<usize>);

/// The key of each fabric that a scene states, and whose it is.
pub fn fabric_sites<'a>(root: &Value, cloths: impl IntoIterator<Item = &'a Cloth>) -> Vec<(String, Site)> {
    let mut sites = Vec::new();
    for (index, cloth) in cloths.into_iter().enumerate() {
        sites.push((format!("cloth.{index}.fabric"), (index, None)));
        for (place, panel) in
            (0..).map_while(|place| Some((place, root.at(&format!("cloth.{index}.panel.{place}"))?)))
        {
            // A pattern's panels are in the order of its file.
            let name = panel.get("name").and_then(Value::as_text);
            let panel_index =
                cloth.panels.iter().position(|panel| Some(panel.name.as_str()) == name).unwrap_or(place);
            sites.push((format!("cloth.{index}.panel.{place}.fabric"), (index, Some(panel_index))));
        }
    }
    sites.retain(|site| root.at(&site.0).is_some());
    sites
}

/// `sources` has the first key of each number of each distinct card, so that cloths of one card share its errors.
fn of_card(
    (root, folder): (&Value, &Path),
    path: &str,
    (cloth, panel): Site,
    sources: &mut BTreeMap<[String; 2], String>,
) -> Result<Vec<Parameter>, InputError> {
    let Some(card) = root.at(path).map(|value| card_of(value, folder)).transpose()? else {
        return Ok(Vec::new());
    };
    let (fabric, at, mut found) = (read_card(&card, folder)?.fabric, root.spelling(path), Vec::new());
    for Input { key, source, value, dimension, factor, uncertainty } in inputs(&card, &fabric)? {
        let nudged = |step: f64| -> Option<(f64, Fabric)> {
            let mut card = card.clone();
            card.set(&format!("{key}={:e}", (value + step) / factor), ("", "")).ok()?;
            Some((step, read_card(&card, folder).ok()?.fabric))
        };
        // A value may be at the top of its range, and a reading may be one that no law uses.
        let Some((step, nudged)) =
            nudged(NUDGE * value).or_else(|| nudged(-NUDGE * value)).filter(|trial| trial.1 != fabric)
        else {
            continue;
        };
        let nudge = move |setup: &mut Setup| match panel {
            Some(panel) => setup.cloths[cloth].panels[panel].fabric = Some(nudged.clone()),
            None => setup.cloths[cloth].material = Material::Fabric(nudged.clone()),
        };
        let name = sources.entry([card.to_toml(), source.clone()]).or_insert(format!("{at}.{source}"));
        found.push(Parameter {
            key: format!("{at}.{key}"),
            unit: dimension.unit(),
            value,
            change: Change::Model(step, Box::new(nudge)),
            uncertainty: uncertainty.map(|deviation| (name.clone(), deviation)),
        });
    }
    Ok(found)
}

/// Each key under which a scene can state the number at this `path`, the most particular first.
fn keys_of(path: &str) -> Vec<String> {
    let of_scene = path.find(".wind.").map(|at| &path[at + 1..]);
    let of_both_yarns =
        path.rsplit_once('.').map(|parts| parts.0).filter(|pair| pair.ends_with(".prestress"));
    [path].into_iter().chain(of_scene).chain(of_both_yarns).map(String::from).collect()
}

/// The numbers under one key, which change together, as each cloth's copy of the wind does.
struct Group {
    key: String,
    paths: Vec<String>,
    unit: &'static str,
    value: f64,
    /// What the nudge is a share of.
    size: f64,
}

fn of_numbers(setup: &Setup, is_stated: bool, spelled: &Spelled<'_>) -> Vec<Parameter> {
    let mut groups = Vec::<Group>::new();
    setup.clone().visit(&mut |Number { key: path, unit, value, scale }| {
        let is_wanted = if is_stated { !path.contains(".fabric.") } else { *value != 0.0 || scale > 0.0 };
        let Some(key) = spelled(&keys_of(path)).filter(|_| is_wanted) else { return };
        let size = value.abs().max(if path.ends_with(".tension") { USUAL_TENSION } else { scale });
        let size = if size > 0.0 { size } else { 1.0 };
        match groups.iter_mut().find(|group| group.key == key) {
            Some(group) => group.paths.push(path.into()),
            None => groups.push(Group { key, paths: vec![path.into()], unit, value: *value, size }),
        }
    });
    let parameter = |Group { key, paths, unit, value, size }| {
        let nudge = move |setup: &mut Setup| {
            setup.visit(&mut |number| {
                if paths.iter().any(|path| path == number.key) {
                    *number.value += NUDGE * size;
                }
            });
            for (index, cloth) in setup.cloths.iter_mut().enumerate() {
                if paths[0].starts_with(&format!("cloth.{index}.sail.")) {
                    cloth.keep_mesh();
                    cloth.redesign();
                }
            }
        };
        Parameter {
            key,
            unit,
            value,
            change: Change::Model(NUDGE * size, Box::new(nudge)),
            uncertainty: None,
        }
    };
    groups.into_iter().map(parameter).collect()
}

/// The pins, which are the first of the supports, by cloth.
fn pins(state: &State) -> impl Iterator<Item = &[Support]> {
    let (model, mut rest) = (&*state.model.0, &state.model.0.constraints.supports[..]);
    model.setup.cloths.iter().map(move |cloth| rest.split_off(..cloth.pins.len()).unwrap_or_default())
}

fn moved(support: &Support, rate: Vec3) -> impl Iterator<Item = (usize, f64)> {
    support.unknowns.iter().map(move |&(unknown, axis)| (unknown, rate[axis]))
}

fn of_supports(state: &State, spelled: &Spelled<'_>) -> Vec<Parameter> {
    let (model, mut found) = (&*state.model.0, Vec::new());
    let mut add = |at: String, unit, vector: Option<Vec3>, moves: &dyn Fn(Vec3) -> Vec<(usize, f64)>| {
        for (axis, &value) in vector.iter().flatten().enumerate() {
            let (key, change) =
                (spelled(&[format!("{at}.{axis}")]), Change::Moves(moves(Vec3::ith(axis, 1.0))));
            found.extend(key.map(|key| Parameter { key, unit, value, change, uncertainty: None }));
        }
    };
    let mut handles = model.constraints.handles.iter();
    for (index, (cloth, supports)) in model.setup.cloths.iter().zip(pins(state)).enumerate() {
        for (place, (pin, support)) in cloth.pins.iter().zip(supports).enumerate() {
            let at = format!("cloth.{index}.pin.{place}");
            add(format!("{at}.move"), "m", pin.displacement, &|rate| moved(support, rate).collect());
            add(format!("{at}.turn"), "rad", pin.turn, &|rate| {
                let turning = model.constraints.rotations.iter().flat_map(|rotation| {
                    model.potential.layout.unknowns(rotation.node).zip(<[f64; 3]>::from(rotation.rate(rate)))
                });
                turning.filter(|entry| support.unknowns.iter().any(|held| held.0 == entry.0)).collect()
            });
        }
        for (place, (handle, built)) in cloth.handles.iter().zip(&mut handles).enumerate() {
            let at = format!(
                "cloth.{index}.handle.{place}.keyframes.{}.move",
                handle.keyframes.len().saturating_sub(1)
            );
            add(at, "m", handle.keyframes.last().map(|key| key.displacement), &|rate| {
                moved(&built.support, rate).collect()
            });
        }
    }
    found
}

/// The `fullness` of each row. A hook's move is linear in one over that.
fn of_hooks(state: &State, spelled: &Spelled<'_>) -> Vec<Parameter> {
    let mut found = Vec::new();
    for (index, (cloth, supports)) in state.model.0.setup.cloths.iter().zip(pins(state)).enumerate() {
        for (place, row) in cloth.hooks.iter().enumerate() {
            let Some(key) = spelled(&[format!("cloth.{index}.hooks.{place}.fullness")]) else { continue };
            let (value, fuller) = (row.fullness, Hooks { fullness: 2.0 * row.fullness, ..row.clone() });
            let [pins, others] = [row, &fuller].map(|row| row.pins(place).unwrap_or_default());
            let moves = pins.into_iter().zip(others).flat_map(|(pin, other)| {
                let rate = (other.displacement.unwrap_or_default() - pin.displacement.unwrap_or_default())
                    * (2.0 / value);
                let found = supports.iter().find(|support| Some(&support.name) == pin.name.as_ref());
                found.into_iter().flat_map(move |support| moved(support, rate))
            });
            found.push(Parameter {
                key,
                unit: "",
                value,
                change: Change::Moves(moves.collect()),
                uncertainty: None,
            });
        }
    }
    found
}
