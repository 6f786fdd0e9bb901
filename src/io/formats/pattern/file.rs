//! A pattern's pieces and seams, and why a file has none.

use std::fmt::Display;
use std::path::Path;

use crate::document::InputError;
use crate::geometry::mesh::{Contour, Polyline};
use crate::numerics::math::{Vec2, Vec3};

/// The most pieces in one size, and the most sides of one.
pub const MOST_PIECES: usize = 1000;
pub const MOST_SIDES: usize = 1000;

/// A pattern's pieces and seams, in metres.
#[derive(Debug, Default)]
pub struct PatternFile {
    pub pieces: Vec<PatternPiece>,
    pub stitches: Vec<Stitch>,
    /// What was assumed or left out, in words.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct PatternPiece {
    pub name: String,
    pub outline: Contour,
    pub holes: Vec<Contour>,
    /// Edges that have a name besides their number.
    pub labels: Vec<(usize, String)>,
    pub notches: Vec<Vec2>,
    pub inner_lines: Vec<Polyline>,
    /// The angle from the first axis to the warp.
    pub grain: Option<f64>,
    /// Whether it is drafted lying on its side, as a sleeve is, so that its warp is a quarter turn from the others'.
    pub is_sideways: bool,
    /// How many the file says to cut.
    pub quantity: usize,
    /// Why it cannot be cut. That matters only if it is used.
    pub fault: Option<Fault>,
    /// Where its origin and its axes lie, with y up.
    pub placement: Option<(Vec3, [Vec3; 2])>,
}

impl PatternPiece {
    pub fn broken(fault: Fault) -> Self {
        Self { fault: Some(fault), ..Self::default() }
    }
}

/// Two edges that are sewn together.
#[derive(Debug)]
pub struct Stitch {
    /// Each is a piece's place in the pattern, and its edge.
    pub lips: [(usize, usize); 2],
    /// Whether their first ends meet.
    pub is_parallel: bool,
}

/// What a scene may say of a file that does not say it itself.
#[derive(Clone, Copy, Default)]
pub struct Choice<'a> {
    /// One of a graded pattern's sizes.
    pub size: Option<&'a str>,
    /// The length of the file's unit.
    pub unit: Option<f64>,
}

/// Why a pattern is refused.
#[derive(Clone, Debug)]
pub struct Fault {
    pub line: Option<usize>,
    pub problem: String,
    pub remedy: String,
}

impl Fault {
    pub fn new(problem: impl Display, remedy: impl Display) -> Self {
        Self { line: None, problem: problem.to_string(), remedy: remedy.to_string() }
    }

    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub fn in_file(self, path: &Path) -> InputError {
        InputError::new(path.display(), self.line, self.problem, self.remedy)
    }

    /// This fault, in a part such as a panel or an edge.
    pub fn within(self, part: impl Display) -> Self {
        Self { problem: format!("{part}: {}", self.problem), ..self }
    }
}

pub fn too_many_pieces() -> Fault {
    Fault::new(format!("has over {MOST_PIECES} pieces"), "export the pieces of one garment")
}

/// A name with no dot and no leading minus: in a seam, those part a panel from its side, and reverse the side.
pub fn plain_name(name: &str) -> String {
    let name = name.trim().trim_start_matches('-').replace(|c: char| c == '.' || c.is_control(), "_");
    if name.is_empty() { "piece".into() } else { name }
}
