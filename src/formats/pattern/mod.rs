//! Sewing patterns, as pattern tools write them.

mod astm;
mod dxf;
mod garment_code;

use std::fmt::Display;
use std::path::Path;

use crate::document::{InputError, read_text};
use crate::math::{Vec2, Vec3};
use crate::mesh::contour::{Contour, Polyline};

/// The label of the edges that are a garment's waist.
pub const WAIST: &str = "waist";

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
    /// Where its origin and its axes lie, with y up.
    pub placement: Option<(Vec3, [Vec3; 2])>,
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
struct Fault {
    line: Option<usize>,
    problem: String,
    remedy: String,
}

impl Fault {
    fn new(problem: impl Display, remedy: impl Display) -> Self {
        Self { line: None, problem: problem.to_string(), remedy: remedy.to_string() }
    }

    /// The same, of a part such as a panel or an edge.
    fn within(self, part: impl Display) -> Self {
        Self { problem: format!("{part}: {}", self.problem), ..self }
    }
}

impl PatternFile {
    /// Whether the file's ending is that of a pattern.
    pub fn is_one(path: &Path) -> bool {
        has_ending(path, "json") || has_ending(path, "dxf")
    }

    pub fn load(path: &Path, choice: Choice<'_>) -> Result<Self, InputError> {
        let read = if has_ending(path, "json") {
            garment_code::read(&read_text(path)?, choice)
        } else if has_ending(path, "dxf") {
            astm::read(&read_text(path)?, choice)
        } else {
            Err(Fault::new(
                "is not a kind of pattern that can be read",
                "give GarmentCode's .json, or a .dxf file",
            ))
        };
        read.and_then(Self::checked)
            .map_err(|fault| InputError::new(path.display(), fault.line, fault.problem, fault.remedy))
    }

    fn checked(mut self) -> Result<Self, Fault> {
        for index in 0..self.pieces.len() {
            let piece = &self.pieces[index];
            piece.outline.check().map_err(|problem| {
                Fault::new(
                    format!("panel {:?}: {problem}", piece.name),
                    "mend the outline in the pattern's own tool",
                )
            })?;
            let plain = plain_name(&piece.name);
            let mut names = [plain.clone()].into_iter().chain((2..).map(|count| format!("{plain}_{count}")));
            let earlier = &self.pieces[..index];
            let name = names.find(|name| earlier.iter().all(|other| other.name != *name)).unwrap_or_default();
            if name != piece.name {
                self.notes.push(format!("the piece {:?} is named {name:?} here", piece.name));
                self.pieces[index].name = name;
            }
        }
        Ok(self)
    }
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// In a seam, a dot parts a panel from its side and a minus reverses that.
fn plain_name(name: &str) -> String {
    let name = name.trim().trim_start_matches('-').replace(|c: char| c == '.' || c.is_control(), "_");
    if name.is_empty() { "piece".into() } else { name }
}
