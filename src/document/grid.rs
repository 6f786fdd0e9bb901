//! The cells of a CSV file or of a workbook, as text.

use std::io::Cursor;
use std::path::Path;

use calamine::{Data, Reader, Style, Xlsx, XlsxError};

use super::error::InputError;
use super::text::{MAX_SIZE, decode, ending, read_bytes};

/// What may part the cells of a row. NumPy parts them with spaces.
const DELIMITERS: [u8; 4] = *b";\t, ";

#[derive(Clone)]
pub struct Row {
    /// Counted from one.
    pub line: usize,
    /// There is at least one, and the last is not empty.
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", String::as_str)
    }

    /// A spreadsheet's errors start with the same mark as a comment, as `#DIV/0!`, `#N/A` and `####` do.
    pub fn is_comment(&self) -> bool {
        self.cells[0].strip_prefix('#').is_some_and(|rest| {
            let is_shouted = rest.starts_with(char::is_uppercase)
                && !rest.contains(|c: char| c.is_lowercase() || c == ' ');
            !(is_shouted || (2..=12).contains(&rest.len()) && rest.bytes().all(|byte| byte == b'#'))
        })
    }
}

/// One way to see a file as rows: a workbook's sheet, or a text that is parted at one delimiter.
pub struct Grid {
    pub sheet: Option<String>,
    pub is_spaced: bool,
    /// The rows that are not empty.
    pub rows: Vec<Row>,
}

pub fn read(path: &Path) -> Result<Vec<Grid>, InputError> {
    let (bytes, ending) = (read_bytes(path)?, ending(path));
    let refuse = |problem| InputError::new(path.display(), None, problem, "save the table as CSV or .xlsx");
    match ending.as_str() {
        "xlsx" | "xlsm" => sheets(&bytes).map_err(|error| refuse(format!("is no sound workbook: {error}"))),
        "xls" | "xlsb" | "ods" | "numbers" | "pdf" => {
            Err(refuse(format!("is a .{ending} file, which is an unknown kind of table")))
        }
        _ => {
            let text = decode(&bytes).replace("\r\n", "\n").replace('\r', "\n");
            Ok(DELIMITERS.map(|delimiter| parted(&text, delimiter)).into())
        }
    }
}

/// The cells are read one by one, since a sheet's whole range may be vast and empty.
fn sheets(bytes: &[u8]) -> Result<Vec<Grid>, XlsxError> {
    let (mut book, mut grids, mut size) = (Xlsx::new(Cursor::new(bytes))?, Vec::new(), 0);
    for name in book.sheet_names() {
        let mut reader = match book.worksheet_cells_reader(&name) {
            Err(XlsxError::NotAWorksheet(_)) => continue,
            other => other?,
        };
        let mut rows = Vec::<Row>::new();
        let in_per_cent = Vec::from_iter(reader.styles().iter().map(shows_per_cent));
        while let Some((cell, style)) = reader.next_cell_with_style_id()? {
            let (line, column) = (cell.get_position().0 as usize + 1, cell.get_position().1 as usize);
            let text = match Data::from(cell.get_value().clone()) {
                Data::Float(share) if in_per_cent.get(style) == Some(&true) => format!("{} %", 100.0 * share),
                value => value.to_string().trim().to_owned(),
            };
            if text.is_empty() {
                continue;
            }
            let mut row = rows.pop_if(|row| row.line == line).unwrap_or(Row { line, cells: Vec::new() });
            let width = row.cells.len().max(column + 1);
            size += text.len() + size_of::<String>() * (width - row.cells.len());
            if size as u64 > MAX_SIZE {
                return Err(XlsxError::Unexpected("its cells take over 1 GiB"));
            }
            row.cells.resize(width, String::new());
            row.cells[column] = text;
            rows.push(row);
        }
        grids.push(Grid { sheet: Some(name), is_spaced: false, rows });
    }
    Ok(grids)
}

/// Whether a style shows a share as a percentage. A sign in quotes, or after a backslash, is only text.
fn shows_per_cent(style: &Style) -> bool {
    style.number_format.as_ref().is_some_and(|format| {
        format.format_code.split('"').step_by(2).any(|code| code.replace("\\%", "").contains('%'))
    })
}

fn parted(text: &str, delimiter: u8) -> Grid {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        let mut cells: Vec<_> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        if delimiter == b' ' {
            // Spaces come in runs, and a unit in brackets belongs to the heading before it.
            cells.retain(|cell| !cell.is_empty());
            cells.dedup_by(|next, last| {
                let is_part = next.starts_with(['(', '[']) || last == "#";
                is_part.then(|| last.extend([" ", next])).is_some()
            });
        }
        while cells.pop_if(|cell| cell.trim_matches([' ', ',', ';', '\t']).is_empty()).is_some() {}
        // The reader counts a record from the blank lines before it.
        let (line, byte) = record.position().map(|start| (start.line() as usize, start.byte() as usize))?;
        let blanks = text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count();
        (!cells.is_empty()).then_some(Row { line: line + blanks, cells })
    };
    Grid {
        sheet: None,
        is_spaced: delimiter == b' ',
        rows: reader.records().flatten().filter_map(row).collect(),
    }
}
