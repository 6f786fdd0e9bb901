//! The lines of a text file, and names that stay plain text in XML and CSV.

use std::borrow::Cow;

/// Each line with its number, from one. A line may end in LF, CRLF or CR.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

/// For XML's text and attributes. XML cannot hold most control characters in any form, so they become spaces.
pub fn in_markup(name: &str) -> String {
    printable(name).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// With a space for each character that XML has no place for.
pub fn printable(name: &str) -> String {
    name.replace(|c: char| c.is_control() || c == '\u{fffe}' || c == '\u{ffff}', " ")
}

/// For a CSV cell, which a spreadsheet would run as a formula if it began like one.
pub fn in_cell(name: &str) -> Cow<'_, str> {
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']) && name.parse::<f64>().is_err();
    if is_formula { format!("'{name}").into() } else { name.into() }
}
