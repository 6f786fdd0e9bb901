//! Sewing patterns, as pattern tools write them.

mod astm;
mod dxf;
mod dxf_text;
mod file;
mod garment_code;
mod layers;
mod plain;
mod rings;
mod scale;
mod sides;
mod svg;
mod svg_shapes;

pub use astm::OWN_MARK;
pub use dxf_text::escaped;
pub use file::{Choice, PatternFile, PatternPiece};

use std::collections::HashSet;
use std::path::Path;

use self::file::{Fault, MOST_SIDES, plain_name};
use crate::document::{InputError, NOT_UTF8, SAVE_AS_UTF8, ending, is_garbled, read_bytes, read_text};

impl PatternFile {
    /// Whether the file's ending is that of a pattern.
    pub fn is_one(path: &Path) -> bool {
        ["json", "dxf", "svg"].contains(&ending(path).as_str())
    }

    /// A broken piece has its [fault](PatternPiece::fault). The file is refused for that only if it uses every piece, or has no sound one.
    pub fn load(path: &Path, choice: Choice<'_>) -> Result<Self, InputError> {
        let read = match ending(path).as_str() {
            "json" => garment_code::read(&read_text(path)?, choice),
            "dxf" => astm::read(&dxf_text::text_of(&read_bytes(path)?), choice),
            "svg" => svg::read(&read_text(path)?, choice),
            _ => Err(Fault::new(
                "is an unknown kind of pattern",
                "give GarmentCode's .json, or a .dxf or .svg file",
            )),
        };
        read.and_then(Self::checked).map_err(|fault| fault.in_file(path))
    }

    /// The sizes of a graded pattern, in its order. Only a DXF file has any.
    pub fn sizes(path: &Path) -> Result<Vec<String>, InputError> {
        match ending(path).as_str() {
            "dxf" => astm::sizes(&dxf_text::text_of(&read_bytes(path)?)).map_err(|fault| fault.in_file(path)),
            _ => Ok(Vec::new()),
        }
    }

    /// Whether it places its pieces, and so has no piece to spare.
    pub fn is_placed(&self) -> bool {
        self.pieces.iter().all(|piece| piece.placement.is_some())
    }

    /// Leaves out the broken pieces, with a note of each.
    pub fn without_faults(mut self) -> Self {
        let faults =
            self.pieces.extract_if(.., |piece| piece.fault.is_some()).filter_map(|piece| piece.fault);
        self.notes.extend(faults.map(|fault| format!("{}, so it is left out", fault.problem)));
        self
    }

    fn checked(mut self) -> Result<Self, Fault> {
        let mut taken = HashSet::new();
        for piece in &mut self.pieces {
            if is_garbled(&piece.name) {
                return Err(Fault::new(format!("the name {:?} {NOT_UTF8}", piece.name), SAVE_AS_UTF8));
            }
            let fault = piece.fault.take().or_else(|| piece.check().err());
            piece.fault = fault.map(|fault| fault.within(format!("panel {:?}", piece.name)));
            let plain = plain_name(&piece.name);
            let mut names = [plain.clone()].into_iter().chain((2..).map(|count| format!("{plain}_{count}")));
            let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
            if name != piece.name {
                self.notes.push(format!("the piece {:?} is named {name:?} here", piece.name));
                piece.name = name;
            }
        }
        let faults = Vec::from_iter(self.pieces.iter().filter_map(|piece| piece.fault.as_ref()));
        match faults.first() {
            Some(&fault) if self.is_placed() || faults.len() == self.pieces.len() => Err(fault.clone()),
            _ => Ok(self),
        }
    }
}

impl PatternPiece {
    fn check(&self) -> Result<(), Fault> {
        let fault = |problem| Fault::new(problem, "mend the outline in the pattern's own tool");
        if self.outline.edges.len() > MOST_SIDES {
            return Err(fault(format!("its outline has over {MOST_SIDES} corners")));
        }
        self.outline.check().map_err(fault)
    }

    /// A note, if the file says to cut more than `count` of it.
    pub fn shortage(&self, count: usize) -> Option<String> {
        let (name, quantity) = (&self.name, self.quantity);
        (count < quantity)
            .then(|| format!("the piece {name:?} has the quantity {quantity}; give each copy a panel"))
    }
}
