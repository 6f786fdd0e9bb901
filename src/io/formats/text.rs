//! Names that stay plain text in other languages.

use std::borrow::Cow;

/// For XML's text and attributes.
pub fn in_markup(name: &str) -> String {
    name.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// For a CSV cell, which a spreadsheet would run as a formula if it began like one.
pub fn in_cell(name: &str) -> Cow<'_, str> {
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']) && name.parse::<f64>().is_err();
    if is_formula { format!("'{name}").into() } else { name.into() }
}
