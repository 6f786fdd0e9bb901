//! Wavefront OBJ. The crates for it renumber vertices or drop line numbers, and scenes rely on both.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use crate::document::{InputError, read_text};
use crate::math::{Vec2, Vec3, is_finite, is_positive};
use crate::mesh::Mesh;

impl Mesh {
    /// Reads an OBJ file whose unit of length is `unit` metres. Polygons are cut into triangles.
    pub fn load(path: impl AsRef<Path>, unit: f64) -> Result<Self, InputError> {
        let path = path.as_ref();
        if !is_positive(unit) {
            return Err(InputError::new(
                path.display(),
                None,
                format!("cannot be in units of {unit} m"),
                "give a unit above zero",
            ));
        }
        if path
            .extension()
            .is_some_and(|extension| ["ply", "stl"].iter().any(|other| extension.eq_ignore_ascii_case(other)))
        {
            return Err(InputError::new(
                path.display(),
                None,
                "is not an OBJ file",
                "export the mesh as OBJ",
            ));
        }
        parse(&read_text(path)?, &path.display().to_string(), unit)
    }

    /// Writes an OBJ file, in the unit that the mesh was read in or else in metres.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let mut out = io::BufWriter::new(std::fs::File::create(path)?);
        write(&mut out, self, &self.positions)?;
        out.flush()
    }
}

fn parse(text: &str, file: &str, unit: f64) -> Result<Mesh, InputError> {
    let refuse = |line, problem: String, remedy: &str| InputError::new(file, Some(line), problem, remedy);
    let mut positions = Vec::new();
    let (mut polygons, mut uvs) = (Vec::new(), Vec::new());
    for (line, statement) in statements(text) {
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => {
                let position = read_position(words).map(|position| position * unit).filter(is_finite);
                positions.push(position.ok_or_else(|| {
                    refuse(
                        line,
                        format!("`{statement}` is not a vertex"),
                        "write `v x y z` with three finite numbers",
                    )
                })?);
            }
            // A faulty UV matters only to a flat pattern, which refuses its face.
            Some("vt") => {
                let mut next = || words.next().and_then(|word| word.parse().ok()).unwrap_or(f64::NAN);
                uvs.push(Vec2::new(next(), next()));
            }
            Some("f") => {
                let places: Vec<_> =
                    words.clone().map(|word| read_index(word.split('/').nth(1)?, uvs.len())).collect();
                let corners: Option<Vec<_>> = words.map(|word| read_index(word, positions.len())).collect();
                let remedy = "write `f a b c` with three or more vertex numbers, counted from 1";
                polygons.push((
                    line,
                    places,
                    corners
                        .filter(|corners| corners.len() >= 3)
                        .ok_or_else(|| refuse(line, format!("`{statement}` is not a face"), remedy))?,
                ));
            }
            _ => {}
        }
    }
    if positions.is_empty() {
        return Err(InputError::new(
            file,
            None,
            "has no vertices",
            "give an OBJ file with `v` and `f` lines",
        ));
    }
    let (mut triangles, mut faces, mut corner_uvs) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (line, places, corners)) in polygons.iter().enumerate() {
        if let Some(missing) = corners.iter().find(|&&vertex| vertex >= positions.len()) {
            let problem =
                format!("the face uses vertex {}, but the file has {}", missing + 1, positions.len());
            return Err(refuse(*line, problem, "export the mesh again; the file may be cut short"));
        }
        let cut = fan(corners, &positions).ok_or_else(|| {
            refuse(*line, "the polygon is too concave to cut".into(), "export the mesh as triangles")
        })?;
        let uv = |corner: usize| {
            places[corner].and_then(|place| uvs.get(place).copied()).unwrap_or(Vec2::repeat(f64::NAN))
        };
        triangles.extend(cut.iter().map(|triangle| triangle.map(|corner| corners[corner])));
        corner_uvs.extend(cut.iter().map(|triangle| triangle.map(uv)));
        faces.resize(triangles.len(), index + 1);
    }
    if !corner_uvs.iter().any(has_uvs) {
        corner_uvs.clear();
    }
    Ok(Mesh { positions, triangles, faces, uvs: corner_uvs, cells: None, unit })
}

fn has_uvs(corners: &[Vec2; 3]) -> bool {
    corners.iter().all(|uv| uv.norm().is_finite())
}

/// Each statement with its first line's number, without comments and with continued lines joined.
fn statements(text: &str) -> Vec<(usize, String)> {
    let mut statements: Vec<(usize, String)> = Vec::new();
    let mut continued = false;
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    for (index, line) in text.split(ending).enumerate() {
        let line = line.split('#').next().unwrap_or_default().trim();
        let content = line.trim_end_matches('\\');
        match statements.last_mut() {
            Some((_, statement)) if continued => statement.extend([" ", content]),
            _ => statements.push((index + 1, content.into())),
        }
        continued = content.len() < line.len();
    }
    statements
}

fn read_position<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Vec3> {
    let mut next = || words.next()?.parse().ok();
    Some(Vec3::new(next()?, next()?, next()?))
}

/// A negative index counts back from the `read` vertices so far.
fn read_index(word: &str, read: usize) -> Option<usize> {
    match word.split('/').next()?.parse::<isize>().ok()? {
        back @ ..0 => read.checked_add_signed(back),
        number => (number as usize).checked_sub(1),
    }
}

/// Triangles that fan out from a corner from which the whole polygon can be seen, as places in `corners`.
fn fan(corners: &[usize], positions: &[Vec3]) -> Option<Vec<[usize; 3]>> {
    let count = corners.len();
    let from = |hub: usize| {
        (1..count - 1).map(move |step| [hub, hub + step, hub + step + 1].map(|corner| corner % count))
    };
    let area = |triangle: [usize; 3]| {
        let [a, b, c] = triangle.map(|corner| positions[corners[corner]]);
        (b - a).cross(&(c - a))
    };
    let normal: Vec3 = from(0).map(area).sum();
    let hub_with = |least: f64| {
        (0..count).find(|&hub| {
            from(hub).all(|triangle| area(triangle).dot(&normal) >= least * normal.norm_squared())
        })
    };
    hub_with(1e-9).or_else(|| hub_with(0.0)).map(|hub| from(hub).collect())
}

/// Writes `mesh` with its vertices at `positions`, in its own unit and without losing a bit.
pub fn write(out: &mut dyn Write, mesh: &Mesh, positions: &[Vec3]) -> io::Result<()> {
    for position in positions.iter().map(|position| position / mesh.unit) {
        writeln!(out, "v {:?} {:?} {:?}", position.x, position.y, position.z)?;
    }
    let (mut places, bits) = (HashMap::new(), |uv: &Vec2| [uv.x, uv.y].map(f64::to_bits));
    for uv in mesh.uvs.iter().filter(|corners| has_uvs(corners)).flatten() {
        let next = places.len() + 1;
        if *places.entry(bits(uv)).or_insert(next) == next {
            writeln!(out, "vt {:?} {:?}", uv.x, uv.y)?;
        }
    }
    for (triangle, corners) in mesh.triangles.iter().enumerate() {
        let [a, b, c] = corners.map(|vertex| vertex + 1);
        match mesh
            .uvs
            .get(triangle)
            .filter(|corners| has_uvs(corners))
            .map(|uvs| uvs.map(|uv| places[&bits(&uv)]))
        {
            Some([s, t, u]) => writeln!(out, "f {a}/{s} {b}/{t} {c}/{u}")?,
            None => writeln!(out, "f {a} {b} {c}")?,
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_exporters_write() {
        let text = "mtllib gone.mtl\r\nv 0 0 0 0.5 0.5 0.5\r\nv\t2e+000 0 0 # corner\r\nv 0.5 \\\r\n 0.5 0\r\nv 0 2 0\r\nvt 0 0\r\nf 2/1 3/1/1 -1//1 -4\r\nl 1 2";
        let mesh = parse(text, "dart.obj", 0.01).unwrap();
        assert_eq!(mesh.positions[2], Vec3::new(0.005, 0.005, 0.0));
        // The quadrilateral is concave at vertex 2, so only the diagonal from there is inside it.
        assert_eq!(mesh.triangles, [[2, 3, 0], [2, 0, 1]]);
        assert_eq!(mesh.faces, [1, 1]);
    }

    #[test]
    fn faults_name_their_line() {
        for fault in ["v 1 2", "v 1,5 2 3", "v nan 0 0", "f 1 2", "f 0 1 2", "f 1 2 9", "f 1 2 -9"] {
            let error = parse(&format!("v 0 0 0\nv 1 0 0\n\n{fault}\nv 0 1 0"), "bad.obj", 1.0).unwrap_err();
            assert_eq!(error.line(), Some(4), "{fault}");
        }
    }

    #[test]
    fn writing_loses_nothing() {
        let positions = vec![Vec3::new(0.1 + 0.2, -1e-300, 1.0 / 3.0), Vec3::x(), Vec3::y()];
        let mut bytes = Vec::new();
        write(&mut bytes, &Mesh::new(positions.clone(), vec![[0, 1, 2]]).unwrap(), &positions).unwrap();
        let read = parse(std::str::from_utf8(&bytes).unwrap(), "out.obj", 1.0).unwrap();
        assert_eq!((read.positions, read.triangles), (positions, vec![[0, 1, 2]]));
    }
}
