//! Puts a section's table and plot into the validation page.

use std::fs;
use std::path::Path;

use selvedge::internals::{Panel, svg};

use crate::cases::Solved;

pub struct Section {
    pub table: String,
    pub panels: Vec<Panel>,
}

impl Section {
    pub fn new(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>, panels: Vec<Panel>) -> Self {
        let lines = [header.join(" | "), vec!["---"; header.len()].join(" | ")]
            .into_iter()
            .chain(rows.into_iter().map(|row| row.join(" | ")));
        Self { table: lines.map(|line| format!("| {line} |\n")).collect(), panels }
    }
}

/// Replaces what stands between `<!-- name -->` and `<!-- end -->`.
pub fn publish(name: &str, section: &Section) -> Solved<()> {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let mut content = section.table.clone();
    if !section.panels.is_empty() {
        fs::write(docs.join(format!("figures/{name}.svg")), svg(&section.panels)?)?;
        content += &format!("\n![{name}](figures/{name}.svg)\n");
    }
    let (path, opening) = (docs.join("validation.md"), format!("<!-- {name} -->\n"));
    let page = fs::read_to_string(&path)?;
    let (before, rest) = page.split_once(&opening).ok_or("the page has no place for this section")?;
    let (_, after) = rest.split_once("<!-- end -->").ok_or("the section has no end")?;
    Ok(fs::write(path, format!("{before}{opening}{content}<!-- end -->{after}"))?)
}
