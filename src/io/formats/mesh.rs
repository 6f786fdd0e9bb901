//! Mesh files, by their endings.

use std::io;
use std::path::Path;

use super::soup::Soup;
use super::whole::write_whole;
use super::{gltf, obj, ply, stl};
use crate::document::{InputError, ending, read_bytes, read_text};
use crate::geometry::mesh::Mesh;
use crate::numerics::math::is_positive;

impl Mesh {
    /// Reads an OBJ, PLY, STL, glTF or GLB file whose unit of length is `unit` metres. Polygons are cut into triangles.
    pub fn load(path: impl AsRef<Path>, unit: f64) -> Result<Self, InputError> {
        let (path, mut soup) = (path.as_ref(), Soup::new(path.as_ref().display().to_string(), unit));
        if !is_positive(unit) {
            return Err(soup.error(
                None,
                format!("cannot be in units of {unit} m"),
                "give a unit above zero",
            ));
        }
        let ending = ending(path);
        match ending.as_str() {
            "ply" => ply::parse(&read_bytes(path)?, &mut soup)?,
            "stl" => stl::parse(&read_bytes(path)?, &mut soup)?,
            "gltf" | "glb" => gltf::parse(&read_bytes(path)?, path.parent().unwrap_or(path), &mut soup)?,
            "obj" | "" => obj::parse(&read_text(path)?, &mut soup)?,
            _ => {
                // An OBJ file may have been saved under another ending.
                let problem = format!("is a .{ending} file, which is an unknown kind of mesh");
                let unknown = soup.error(None, problem, "export it as OBJ, PLY, STL or glTF");
                return obj::parse(&read_text(path)?, &mut soup)
                    .and_then(|()| soup.into_mesh())
                    .or(Err(unknown));
            }
        }
        soup.into_mesh()
    }

    /// Writes an OBJ file, in the unit that the mesh was read in or else in metres.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        write_whole(path.as_ref(), false, |out| obj::write(out, self, &self.positions))
    }
}
