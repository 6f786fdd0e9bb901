//! The tables that are read: pressures by face, and a result's velocities.

use std::path::Path;

use crate::document::{Column, DataTable, InputError};
use crate::numerics::math::Vec3;
use crate::numerics::sorting::Sorting;
use crate::units::{PRESSURE, RATIO, SPEED};

pub const VELOCITIES: [&str; 3] = ["velocity_x", "velocity_y", "velocity_z"];

/// In the order of the rows, or of the column `face`. That lists every face, so it may count from zero or from one.
pub fn read_pressures(path: &Path) -> Result<Vec<f64>, InputError> {
    let [pressure, face] = ["pressure", "face"].map(Column::Named);
    let table = DataTable::read(
        path,
        None,
        &[pressure],
        "give a row for each face, under the headings `face` and `pressure (Pa)`",
    )?;
    let pressures = table.column(pressure, PRESSURE)?;
    if !table.has(face) && table.mentions(&["face", "id", "index", "element", "triangle"]) {
        return Err(table.error("seems to number its rows, but not under `face`".into()));
    }
    if !table.has(face) {
        return Ok(pressures);
    }
    let mut rows: Vec<_> = table.column(face, RATIO)?.into_iter().zip(pressures).collect();
    rows.order_by(|a, b| a.0.total_cmp(&b.0));
    let first = usize::from(rows[0].0 != 0.0);
    match rows.iter().zip(first..).find(|(row, face)| row.0 != *face as f64) {
        Some((row, face)) => {
            Err(table
                .error(format!("lists face {} where face {face} is due; each must be there once", row.0)))
        }
        None => Ok(rows.into_iter().map(|row| row.1).collect()),
    }
}

pub fn read_velocities(path: &Path) -> Result<Vec<Vec3>, InputError> {
    let columns = VELOCITIES.map(Column::Named);
    let table = DataTable::read(path, None, &columns, "give the output folder of an earlier run")?;
    let [x, y, z] = columns.map(|column| table.column(column, SPEED));
    Ok(x?.into_iter().zip(y?).zip(z?).map(|((x, y), z)| Vec3::new(x, y, z)).collect())
}
