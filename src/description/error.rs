use std::fmt;
use std::fmt::Display;

use crate::numerics::math::Vec3;

/// The part of a description that is at fault, by its key in a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Key(&'static str),
    /// An entry of the list under a key.
    Listed(&'static str, usize),
}

impl Part {
    pub fn key(self) -> (&'static str, Option<usize>) {
        match self {
            Self::Key(key) => (key, None),
            Self::Listed(key, index) => (key, Some(index)),
        }
    }

    pub(crate) fn error(self, problem: impl Display, remedy: impl Display) -> ModelError {
        ModelError { part: Some(self), ..ModelError::new(problem, remedy) }
    }

    /// Refuses this part unless something `holds` of it.
    pub(crate) fn require(
        self,
        holds: bool,
        problem: impl Display,
        remedy: impl Display,
    ) -> Result<(), ModelError> {
        if holds { Ok(()) } else { Err(self.error(problem, remedy)) }
    }
}

/// A description that cannot be simulated: where, why, and what to do about it.
#[derive(Clone, Debug, thiserror::Error)]
pub struct ModelError {
    /// `"cloth"`, `"obstacle"` or `"probe"`, with its index and name.
    pub(crate) owner: Option<Box<(&'static str, usize, String)>>,
    pub(crate) part: Option<Part>,
    pub(crate) problem: String,
    pub(crate) remedy: String,
    pub(crate) crossing: Box<[[Vec3; 3]]>,
}

impl ModelError {
    pub(crate) fn new(problem: impl Display, remedy: impl Display) -> Self {
        Self {
            owner: None,
            crossing: Box::default(),
            part: None,
            problem: problem.to_string(),
            remedy: remedy.to_string(),
        }
    }

    pub(crate) fn in_cloth(self, index: usize, name: &str) -> Self {
        Self { owner: Some(Box::new(("cloth", index, name.into()))), ..self }
    }

    pub(crate) fn in_obstacle(self, index: usize, name: &str) -> Self {
        Self { owner: Some(Box::new(("obstacle", index, name.into()))), ..self }
    }

    pub(crate) fn in_probe(self, index: usize, name: &str) -> Self {
        Self { owner: Some(Box::new(("probe", index, name.into()))), ..self }
    }

    /// The corners of the triangles that intersect at the start (m), if that is the fault.
    pub fn intersecting_triangles(&self) -> &[[Vec3; 3]] {
        &self.crossing
    }
}

impl Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((kind, _, name)) = self.owner.as_deref() {
            write!(f, "{kind} {name:?}: ")?;
        }
        match self.part.map(Part::key) {
            Some((key, Some(index))) => write!(f, "{key} {index}: ")?,
            Some((key, None)) => write!(f, "{key}: ")?,
            None => {}
        }
        write!(f, "{}\n  help: {}", self.problem, self.remedy)
    }
}

/// Refuses a description unless something `holds` of it.
pub(crate) fn require(holds: bool, problem: impl Display, remedy: &str) -> Result<(), ModelError> {
    if holds { Ok(()) } else { Err(ModelError::new(problem, remedy)) }
}
