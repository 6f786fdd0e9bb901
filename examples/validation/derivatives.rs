//! The section on adjoints.

use crate::cases::Solved;
use crate::cases::derivatives::{CANTILEVER, Case, DRAPE, SAIL, SPHERE};
use crate::page::Section;

pub fn adjoints() -> Solved<Section> {
    let row = |case: Case| {
        let found = case.compare(1, &[])?;
        let figures = [
            found.unknowns.to_string(),
            found.derivatives.to_string(),
            format!("{:.3} %", 100.0 * found.worst.0),
        ];
        Ok([
            &[case.name.into()],
            &figures[..],
            &[format!("`{}`", found.worst.1), format!("{:.2}", found.cost)],
        ]
        .concat())
    };
    let rows = [CANTILEVER, DRAPE, SPHERE, SAIL].into_iter().map(row).collect::<Solved<Vec<_>>>()?;
    Ok(Section::new(
        &["case", "unknowns", "derivatives", "largest difference", "of", "time over the solve's"],
        rows,
        Vec::new(),
    ))
}
