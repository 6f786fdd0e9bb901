//! Named arrays, in which checkpoints are stored.
//!
//! A reader asks for what it knows by name, so a later release can add arrays, and can change its own types freely.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The variants and their order are part of the checkpoint's format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Array {
    Numbers(Vec<f64>),
    Integers(Vec<usize>),
    Bytes(Vec<u8>),
}

/// Names are paths, such as `state/cloth/0/triangles`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record(BTreeMap<String, Array>);

impl Record {
    pub fn put_numbers(&mut self, name: &str, numbers: Vec<f64>) {
        self.0.insert(name.into(), Array::Numbers(numbers));
    }

    pub fn put_integers(&mut self, name: &str, integers: Vec<usize>) {
        self.0.insert(name.into(), Array::Integers(integers));
    }

    pub fn put_bytes(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.insert(name.into(), Array::Bytes(bytes));
    }

    pub fn put_number(&mut self, name: &str, number: f64) {
        self.put_numbers(name, vec![number]);
    }

    pub fn put_integer(&mut self, name: &str, integer: usize) {
        self.put_integers(name, vec![integer]);
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn numbers(&self, name: &str) -> Option<&[f64]> {
        if let Array::Numbers(numbers) = self.0.get(name)? { Some(numbers) } else { None }
    }

    pub fn integers(&self, name: &str) -> Option<&[usize]> {
        if let Array::Integers(integers) = self.0.get(name)? { Some(integers) } else { None }
    }

    pub fn bytes(&self, name: &str) -> Option<&[u8]> {
        if let Array::Bytes(bytes) = self.0.get(name)? { Some(bytes) } else { None }
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.numbers(name)?.first().copied()
    }

    pub fn integer(&self, name: &str) -> Option<usize> {
        self.integers(name)?.first().copied()
    }

    /// The numbers in rows of `N`.
    pub fn rows<const N: usize>(&self, name: &str) -> Option<&[[f64; N]]> {
        Some(self.numbers(name)?.as_chunks().0)
    }

    pub fn text(&self, name: &str) -> Option<String> {
        String::from_utf8(self.bytes(name)?.into()).ok()
    }

    /// Adds all that `other` has, in the place of any array of the same name.
    pub fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Adds all that `part` has, under `name/`.
    pub fn nest(&mut self, name: &str, part: Self) {
        self.0.extend(part.0.into_iter().map(|(key, array)| (format!("{name}/{key}"), array)));
    }

    /// A copy of what is under `name/`, if anything is.
    pub fn part(&self, name: &str) -> Option<Self> {
        let prefix = format!("{name}/");
        let inside =
            |(key, array): (&String, &Array)| Some((key.strip_prefix(&prefix)?.into(), array.clone()));
        Some(Self(self.0.range(prefix.clone()..).map_while(inside).collect()))
            .filter(|part| !part.0.is_empty())
    }

    /// What is under `name/0/`, `name/1/` and so on.
    pub fn parts(&self, name: &str) -> Vec<Self> {
        (0..).map_while(|index| self.part(&format!("{name}/{index}"))).collect()
    }
}
