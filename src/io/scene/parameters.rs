//! What a scene's equilibrium is differentiated by, under the keys that `--set` takes.
//!
//! Of a scene that was read, those are the numbers that it and its cards state. Of one that a program described, they are those that are not zero.

use std::collections::BTreeMap;
use std::path::Path;

use super::hooks::hooks;
use crate::description::{Material, ModelDescription};
use crate::discretization::Support;
use crate::document::{InputError, Value};
use crate::material::{Fabric, Input, card_of, inputs, read_card};
use crate::numerics::math::Vec3;
use crate::solve::{NUDGE, Scene};
use crate::state::State;
use crate::study::{Change, Parameter};
use crate::units::RATIO;

pub fn parameters(scene: &Scene, state: &State) -> Result<Vec<Parameter>, InputError> {
    let (stated, description) = (scene.origin.stated.as_deref(), &*state.model.0.description);
    let (mut all, mut sources) = (Vec::new(), BTreeMap::new());
    if let Some((root, folder)) = stated {
        for (path, site) in fabric_sites(root, description) {
            all.extend(of_card((root, folder), &path, site, &mut sources)?);
        }
    }
    let has_one_wind = description.cloths.windows(2).all(|pair| pair[0].wind == pair[1].wind);
    let spelled = |keys: &[String]| match stated {
        Some((root, _)) => {
            keys.iter().find(|key| root.at(key).is_some_and(Value::is_plain)).map(|key| root.spelling(key))
        }
        None => Some(by_name(
            description,
            keys.iter().find(|key| has_one_wind && key.starts_with("wind.")).unwrap_or(&keys[0]),
        )),
    };
    all.extend(of_numbers(description, stated.is_some(), &spelled));
    all.extend(of_supports(state, &spelled));
    all.extend(stated.map(|(root, _)| of_hooks(root, state)).transpose()?.into_iter().flatten());
    Ok(all)
}

/// The key with its cloth's name in place of its index.
fn by_name(description: &ModelDescription, key: &str) -> String {
    let named = key.strip_prefix("cloth.").and_then(|rest| {
        let (index, rest) = rest.split_once('.')?;
        Some(format!("cloth.{}.{rest}", description.cloths[index.parse::<usize>().ok()?].name))
    });
    named.unwrap_or_else(|| key.into())
}

type Spelled<'a> = dyn Fn(&[String]) -> Option<String> + 'a;

/// A cloth, and the panel if the fabric is a panel's.
type Site = (usize, Option<usize>);

/// The key of each fabric that a scene states, and whose it is.
pub fn fabric_sites(root: &Value, description: &ModelDescription) -> Vec<(String, Site)> {
    let mut sites = Vec::new();
    for (index, cloth) in description.cloths.iter().enumerate() {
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
        let nudge = move |description: &mut ModelDescription| match panel {
            Some(panel) => description.cloths[cloth].panels[panel].fabric = Some(nudged.clone()),
            None => description.cloths[cloth].material = Material::Fabric(nudged.clone()),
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

/// Numbers under one key, as each cloth's copy of the wind is, change together.
fn of_numbers(description: &ModelDescription, is_stated: bool, spelled: &Spelled<'_>) -> Vec<Parameter> {
    let (mut description, mut groups) = (description.clone(), Vec::<(String, Vec<usize>)>::new());
    let numbers = description.numbers();
    for (index, number) in numbers.iter().enumerate() {
        let is_wanted = if is_stated {
            !number.keys[0].contains(".fabric.")
        } else {
            *number.value != 0.0 || number.scale > 0.0
        };
        let Some(key) = spelled(&number.keys).filter(|_| is_wanted) else { continue };
        match groups.iter_mut().find(|group| group.0 == key) {
            Some(group) => group.1.push(index),
            None => groups.push((key, vec![index])),
        }
    }
    let parameter = |(key, places): (String, Vec<usize>)| {
        let (first, value) = (&numbers[places[0]], *numbers[places[0]].value);
        let step = NUDGE * Some(value.abs().max(first.scale)).filter(|&size| size > 0.0).unwrap_or(1.0);
        let nudge = move |description: &mut ModelDescription| {
            let mut numbers = description.numbers();
            places.iter().for_each(|&place| *numbers[place].value += step);
        };
        Parameter {
            key,
            unit: first.unit,
            value,
            change: Change::Model(step, Box::new(nudge)),
            uncertainty: None,
        }
    };
    groups.into_iter().map(parameter).collect()
}

/// The pins, which are the first of the supports, by cloth.
fn pins(state: &State) -> impl Iterator<Item = &[Support]> {
    let (model, mut rest) = (&*state.model.0, &state.model.0.constraints.supports[..]);
    model.description.cloths.iter().map(move |cloth| rest.split_off(..cloth.pins.len()).unwrap_or_default())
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
    for (index, (cloth, supports)) in model.description.cloths.iter().zip(pins(state)).enumerate() {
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
            add(at, "m", handle.keyframes.last().map(|key| key.1), &|rate| {
                moved(&built.support, rate).collect()
            });
        }
    }
    found
}

/// The `fullness` of each row. A hook's move is linear in one over that.
fn of_hooks(root: &Value, state: &State) -> Result<Vec<Parameter>, InputError> {
    let mut found = Vec::new();
    for (index, supports) in pins(state).enumerate() {
        for (place, row) in
            (0..).map_while(|place| Some((place, root.at(&format!("cloth.{index}.hooks.{place}"))?)))
        {
            let Some(value) = row.get("fullness").map(|fullness| fullness.quantity(RATIO)).transpose()?
            else {
                continue;
            };
            let mut fuller = row.clone();
            fuller.set(&format!("fullness={:e}", 2.0 * value), ("", ""))?;
            let moves =
                hooks(row, place)?.into_iter().zip(hooks(&fuller, place)?).flat_map(|(pin, other)| {
                    let rate = (other.displacement.unwrap_or_default()
                        - pin.displacement.unwrap_or_default())
                        * (2.0 / value);
                    let found = supports.iter().find(|support| Some(&support.name) == pin.name.as_ref());
                    found.into_iter().flat_map(move |support| moved(support, rate))
                });
            let key = root.spelling(&format!("cloth.{index}.hooks.{place}.fullness"));
            found.push(Parameter {
                key,
                unit: "",
                value,
                change: Change::Moves(moves.collect()),
                uncertainty: None,
            });
        }
    }
    Ok(found)
}
