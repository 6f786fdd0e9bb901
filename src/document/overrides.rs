//! Changes laid over a parsed document.

use std::collections::HashMap;

use super::error::InputError;
use super::parse::parse_value;
use super::value::{Data, Value, YARNS};

const MAX_DEPTH: usize = 16;

impl Value {
    /// Applies `KEY=VALUE`, where the key is a dotted path. An item of a list is reached by its
    /// index or its `name`, or needs no step if it is the only one.
    ///
    /// `shorthand` names a key whose text stands for a table, and the key that the text takes in
    /// that table, so that a path can go on through it.
    pub fn set(&mut self, assignment: &str, shorthand: (&str, &str)) -> Result<(), InputError> {
        let origin = format!("--set {assignment}");
        let refuse = |problem: String| {
            InputError::new(
                &origin,
                None,
                problem,
                "write KEY=VALUE, such as solve.dt=5ms or cloth.0.fabric.density=0.2",
            )
        };
        let (key, text) = assignment.split_once('=').ok_or_else(|| refuse("has no `=`".into()))?;
        let key = key.trim();
        let new = parse_value(text.trim(), &origin, key)?;
        let steps: Vec<_> = key.split(['.', '[', ']']).filter(|step| !step.is_empty()).collect();
        if !(1..=MAX_DEPTH).contains(&steps.len()) {
            return Err(refuse("has no key, or one that is too deep".into()));
        }
        let mut here = self;
        for (depth, step) in steps.iter().enumerate() {
            if depth > 0 && steps[depth - 1] == shorthand.0 && here.as_text().is_some() {
                here.data = Data::Table(vec![(shorthand.1.into(), here.clone())]);
            }
            if here.is_pair_for(step) {
                here.spell_out_pair();
            }
            let blank = Value {
                data: Data::Table(Vec::new()),
                key: steps[..=depth].join(".").as_str().into(),
                ..new.clone()
            };
            here = here
                .child(step, blank)
                .ok_or_else(|| refuse(format!("`{}` has no item `{step}`", steps[..depth].join("."))))?;
        }
        *here = new;
        Ok(())
    }

    /// Replaces this table's entries with those of `top`, key by key, leaving out `except`.
    pub fn overlay(&mut self, top: &Value, except: &str) {
        if top.entries().is_ok_and(|entries| entries.iter().any(|entry| self.is_pair_for(&entry.0))) {
            self.spell_out_pair();
        }
        let (Data::Table(below), Data::Table(entries)) = (&mut self.data, &top.data) else {
            return *self = top.clone();
        };
        let places = HashMap::<_, _>::from_iter(below.iter().map(|entry| entry.0.clone()).zip(0_usize..));
        for (key, value) in entries.iter().filter(|entry| entry.0 != except) {
            match places.get(key) {
                Some(&place) => below[place].1.overlay(value, ""),
                None => below.push((key.clone(), value.clone())),
            }
        }
    }

    /// Takes the value under `key` out of this table.
    pub fn remove(&mut self, key: &str) {
        if let Data::Table(entries) = &mut self.data {
            entries.retain(|entry| entry.0 != key);
        }
    }

    /// Takes `inner` out of the value under `key`, which may be a pair for the yarns. If that leaves nothing, `key` goes too.
    pub fn remove_inside(&mut self, key: &str, inner: &str) {
        let Data::Table(entries) = &mut self.data else { return };
        entries.retain_mut(|(name, value)| {
            if name != key {
                return true;
            }
            if value.is_pair_for(inner) {
                value.spell_out_pair();
            }
            value.remove(inner);
            !value.entries().is_ok_and(<[_]>::is_empty)
        });
    }

    /// Whether `step` names one yarn's value, and this is two values, or one for both.
    fn is_pair_for(&self, step: &str) -> bool {
        match &self.data {
            Data::List(items) => {
                items.len() == 2 && items.iter().all(Self::is_plain) && YARNS.contains(&step)
            }
            _ => self.is_plain() && YARNS.contains(&step),
        }
    }

    /// Whether it is a number or text.
    pub fn is_plain(&self) -> bool {
        matches!(self.data, Data::Text(_) | Data::Integer(_) | Data::Number(_))
    }

    /// The value at a dotted `path` of keys and indices.
    pub fn at(&self, path: &str) -> Option<&Value> {
        path.split('.').try_fold(self, |here, step| here.get(step).or_else(|| here.item(step.parse().ok()?)))
    }

    /// Such a path, with an item's name in place of its index wherever [`Self::set`] would understand that.
    pub fn spelling(&self, path: &str) -> String {
        let is_clear = |name: &&str| {
            name.starts_with(char::is_alphabetic)
                && name.trim() == *name
                && !name.contains(['.', '[', ']', '='])
        };
        let mut here = Some(self);
        let steps = path.split('.').map(|step| {
            here = here.and_then(|here| here.at(step));
            let name =
                here.filter(|_| step.parse::<usize>().is_ok()).and_then(|item| item.get("name")?.as_text());
            name.filter(is_clear).unwrap_or(step)
        });
        Vec::from_iter(steps).join(".")
    }

    fn spell_out_pair(&mut self) {
        let entry = |(yarn, name): (usize, &str)| (name.into(), self.item(yarn).unwrap_or(self).clone());
        self.data = Data::Table(YARNS.into_iter().enumerate().map(entry).collect());
    }

    /// The child that `step` names. A table that lacks it gains `blank`.
    fn child(&mut self, step: &str, blank: Value) -> Option<&mut Value> {
        match &mut self.data {
            Data::Table(entries) => {
                let index = entries.iter().position(|entry| entry.0 == step).unwrap_or_else(|| {
                    entries.push((step.into(), blank));
                    entries.len() - 1
                });
                Some(&mut entries[index].1)
            }
            Data::List(items) => {
                let named =
                    items.iter().position(|item| item.get("name").and_then(Value::as_text) == Some(step));
                match (step.parse().ok().or(named), items.as_mut_slice()) {
                    (Some(index), items) => items.get_mut(index),
                    (None, [only]) => only.child(step, blank),
                    (None, _) => None,
                }
            }
            _ => None,
        }
    }
}
