//! The section on adjoints.

use crate::cases::Solved;
use crate::cases::derivatives::{CANTILEVER, Case, Comparison, DRAPE, HALVES, SAIL, SEWN, SPHERE, TONGUE};
use crate::page::Section;

pub fn adjoints() -> Solved<Section> {
    let row = |(name, found): (String, Solved<Comparison>)| {
        let found = found?;
        let figures = [
            found.unknowns.to_string(),
            found.derivatives.to_string(),
            format!("{:.3} %", 100.0 * found.worst.0),
        ];
        Ok([&[name], &figures[..], &[format!("`{}`", found.worst.1), format!("{:.2}", found.cost)]].concat())
    };
    let of_values = |case: Case| (case.name.into(), case.compare(1, &[]));
    let of_cut = |case: Case| (format!("{}, by its cut", case.name), case.compare_cut(&[]));
    let found = [CANTILEVER, DRAPE, SPHERE, SAIL]
        .map(of_values)
        .into_iter()
        .chain([TONGUE, SEWN, HALVES].map(of_cut));
    let rows = found.map(row).collect::<Solved<Vec<_>>>()?;
    Ok(Section::new(
        &["case", "unknowns", "derivatives", "largest difference", "of", "time over the solve's"],
        rows,
        Vec::new(),
    ))
}
