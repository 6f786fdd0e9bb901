use std::fmt;

use crate::numerics::math::Vec3;

/// A scene, card or mesh that cannot be used: where, why, and what to do about it.
#[derive(Clone, Debug, thiserror::Error)]
pub struct InputError {
    file: String,
    line: Option<usize>,
    problem: String,
    remedy: String,
    crossing: Box<[[Vec3; 3]]>,
}

impl InputError {
    pub(crate) fn new(
        file: impl fmt::Display,
        line: Option<usize>,
        problem: impl fmt::Display,
        remedy: impl fmt::Display,
    ) -> Self {
        Self {
            file: file.to_string(),
            line,
            problem: problem.to_string(),
            remedy: remedy.to_string(),
            crossing: Box::default(),
        }
    }

    pub(crate) fn showing(self, crossing: Box<[[Vec3; 3]]>) -> Self {
        Self { crossing, ..self }
    }

    /// The corners of the triangles that intersect at the start (m), if that is the fault.
    pub fn intersecting_triangles(&self) -> &[[Vec3; 3]] {
        &self.crossing
    }

    /// The file at fault, or the override that replaced its value.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line at fault, counted from one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}\n  help: {}", self.problem, self.remedy)
    }
}
