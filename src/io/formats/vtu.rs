//! VTK's XML files: an unstructured grid, and a series of them in time.

use std::io;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::text::in_markup;
use crate::numerics::math::Vec3;

const TRIANGLE: u8 = 5;
const VERTEX: u8 = 1;

/// A name, the number of components, and those of each vertex in turn.
pub type Field = (&'static str, usize, Vec<f64>);

fn array(out: &mut dyn Write, kind: &str, name: &str, components: usize, bytes: Vec<u8>) -> io::Result<()> {
    let data = BASE64_STANDARD.encode([&(bytes.len() as u64).to_le_bytes(), &bytes[..]].concat());
    let components =
        if components > 1 { format!(r#" NumberOfComponents="{components}""#) } else { String::new() };
    writeln!(out, r#"<DataArray type="{kind}" Name="{name}"{components} format="binary">{data}</DataArray>"#)
}

fn floats<'a>(
    out: &mut dyn Write,
    name: &str,
    components: usize,
    values: impl Iterator<Item = &'a f64>,
) -> io::Result<()> {
    array(out, "Float64", name, components, values.flat_map(|value| value.to_le_bytes()).collect())
}

fn integers(out: &mut dyn Write, name: &str, values: impl Iterator<Item = usize>) -> io::Result<()> {
    array(out, "Int32", name, 1, values.flat_map(|value| (value as i32).to_le_bytes()).collect())
}

/// If there are no triangles, each vertex is a cell.
pub fn write(
    out: &mut dyn Write,
    positions: &[Vec3],
    triangles: &[[usize; 3]],
    fields: &[Field],
) -> io::Result<()> {
    let (corners, size, kind) = match triangles {
        [] => (Vec::from_iter(0..positions.len()), 1, VERTEX),
        _ => (triangles.as_flattened().to_vec(), 3, TRIANGLE),
    };
    let cells = corners.len() / size;
    writeln!(out, r#"<?xml version="1.0"?>"#)?;
    writeln!(
        out,
        r#"<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">"#
    )?;
    writeln!(
        out,
        r#"<UnstructuredGrid><Piece NumberOfPoints="{}" NumberOfCells="{cells}"><Points>"#,
        positions.len()
    )?;
    floats(out, "Points", 3, positions.iter().flatten())?;
    writeln!(out, "</Points><Cells>")?;
    integers(out, "connectivity", corners.into_iter())?;
    integers(out, "offsets", (1..=cells).map(|cell| size * cell))?;
    array(out, "UInt8", "types", 1, vec![kind; cells])?;
    writeln!(out, "</Cells><PointData>")?;
    for (name, components, values) in fields {
        floats(out, name, *components, values.iter())?;
    }
    writeln!(out, "</PointData></Piece></UnstructuredGrid></VTKFile>")
}

/// A PVD file, from each frame's time and path.
pub fn write_series(out: &mut dyn Write, frames: impl Iterator<Item = (f64, String)>) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<VTKFile type="Collection" version="1.0"><Collection>"#)?;
    for (time, path) in frames {
        writeln!(out, r#"<DataSet timestep="{time:?}" part="0" file="{}"/>"#, in_markup(&path))?;
    }
    writeln!(out, "</Collection></VTKFile>")
}
