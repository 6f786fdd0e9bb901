use std::fmt::{self, Display};

/// The part of a cloth's description that is at fault, with its index where there may be several.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Name,
    Mesh,
    Fabric,
    Warp,
    Drag,
    Start,
    Refine,
    Imperfection,
    Crease(usize),
    Pin(usize),
    Force(usize),
    Spring(usize),
    Mass(usize),
}

impl Part {
    /// The part's key in a scene, and its index under that key.
    pub fn key(self) -> (&'static str, Option<usize>) {
        match self {
            Self::Name => ("name", None),
            Self::Mesh => ("mesh", None),
            Self::Fabric => ("fabric", None),
            Self::Warp => ("warp", None),
            Self::Drag => ("drag", None),
            Self::Start => ("start", None),
            Self::Refine => ("refine", None),
            Self::Imperfection => ("imperfection", None),
            Self::Crease(index) => ("crease", Some(index)),
            Self::Pin(index) => ("pin", Some(index)),
            Self::Force(index) => ("force", Some(index)),
            Self::Spring(index) => ("spring", Some(index)),
            Self::Mass(index) => ("mass", Some(index)),
        }
    }

    pub(super) fn error(self, problem: impl Display, remedy: impl Display) -> ModelError {
        ModelError { part: Some(self), ..ModelError::new(problem, remedy) }
    }
}

/// A description that cannot be simulated: where, why, and what to do about it.
#[derive(Clone, Debug, thiserror::Error)]
pub struct ModelError {
    /// The cloth's index and name.
    pub(crate) cloth: Option<(usize, String)>,
    pub(crate) part: Option<Part>,
    pub(crate) problem: String,
    pub(crate) remedy: String,
}

impl ModelError {
    pub(crate) fn new(problem: impl Display, remedy: impl Display) -> Self {
        Self { cloth: None, part: None, problem: problem.to_string(), remedy: remedy.to_string() }
    }

    pub(crate) fn in_cloth(self, index: usize, name: &str) -> Self {
        Self { cloth: Some((index, name.into())), ..self }
    }
}

impl Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((_, name)) = &self.cloth {
            write!(f, "cloth {name:?}: ")?;
        }
        match self.part.map(Part::key) {
            Some((key, Some(index))) => write!(f, "{key} {index}: ")?,
            Some((key, None)) => write!(f, "{key}: ")?,
            None => {}
        }
        write!(f, "{}\n  help: {}", self.problem, self.remedy)
    }
}
