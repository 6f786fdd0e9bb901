//! Sewing patterns, as pattern tools write them.

mod astm;
mod dxf;
mod file;
mod garment_code;

pub use file::{Choice, PatternFile, PatternPiece};

use std::path::Path;

use self::file::{Fault, plain_name};
use crate::document::{InputError, read_text};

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
