//! Mesh files, by their endings.

use std::io;
use std::path::Path;

use super::soup::Soup;
use super::whole::write_whole;
use super::{obj, ply, stl};
use crate::document::{InputError, read_bytes, read_text};
use crate::geometry::mesh::Mesh;
use crate::numerics::math::is_positive;

impl Mesh {
    /// Reads an OBJ, PLY or STL file whose unit of length is `unit` metres. Polygons are cut into triangles.
    pub fn load(path: impl AsRef<Path>, unit: f64) -> Result<Self, InputError> {
        let (path, mut soup) = (path.as_ref(), Soup::new(path.as_ref().display().to_string(), unit));
        if !is_positive(unit) {
            return Err(soup.error(
                None,
                format!("cannot be in units of {unit} m"),
                "give a unit above zero",
            ));
        }
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("ply") => ply::parse(&read_bytes(path)?, &mut soup),
            Some("stl") => stl::parse(&read_bytes(path)?, &mut soup),
            _ => obj::parse(&read_text(path)?, &mut soup),
        }?;
        soup.into_mesh()
    }

    /// Writes an OBJ file, in the unit that the mesh was read in or else in metres.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        write_whole(path.as_ref(), false, |out| obj::write(out, self, &self.positions))
    }
}
