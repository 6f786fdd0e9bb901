//! Wavefront OBJ. The crates for it renumber vertices or drop line numbers, and scenes rely on both.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io;
use std::io::Write;

use super::soup::{Soup, has_uvs};
use super::text::numbered_lines;
use crate::document::InputError;
use crate::geometry::mesh::Mesh;
use crate::numerics::math::{Vec2, Vec3};
use crate::numerics::sorting::Sorting;

/// Statements that say nothing of the shape of the faces, or belong to a free-form curve or surface.
const IDLE: &str = "vn vp vc s mg mtllib maplib usemap bevel c_interp d_interp lod shadow_obj trace_obj \
    ctech stech cstype deg bmat step parm trim hole scrv sp con end";

/// Each names the faces that follow it. Exporters leave spaces in a name, so a `g` has only one.
const LABELS: [&str; 3] = ["o", "g", "usemtl"];

pub fn parse(text: &str, soup: &mut Soup) -> Result<(), InputError> {
    let (mut uvs, mut strays, mut free_forms, mut unknown) = (Vec::new(), 0, 0, Vec::new());
    soup.labels = vec![String::new(); LABELS.len()];
    for (line, statement) in statements(text) {
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => {
                let position = read_position(words).ok_or_else(|| {
                    soup.error(
                        Some(line),
                        format!("`{statement}` is not a vertex"),
                        "write `v x y z` with three numbers, and decimal points",
                    )
                })?;
                soup.add_vertex(position, Some(line))?;
            }
            // A faulty UV matters only to a flat pattern, which refuses its face.
            Some("vt") => {
                let mut next = || words.next().map(|word| word.parse().unwrap_or(f64::NAN));
                uvs.push(Vec2::new(next().unwrap_or(f64::NAN), next().unwrap_or(0.0)));
            }
            Some("f") => {
                let corner = |word: &str| {
                    Some((
                        read_index(word, soup.vertices())?,
                        word.split('/').nth(1).and_then(|word| read_index(word, uvs.len())),
                    ))
                };
                let remedy = "write `f a b c` with three or more vertex numbers, counted from 1";
                let Some(corners) = words.map(corner).collect() else {
                    return Err(soup.error(Some(line), format!("`{statement}` is not a face"), remedy));
                };
                soup.add_face(corners, Some(line))?;
            }
            Some(word) if LABELS.contains(&word) => {
                let kind = LABELS.iter().take_while(|&&label| label != word).count();
                soup.labels[kind] = Vec::from_iter(words).join(" ");
            }
            Some("l") => {
                let vertices = words
                    .map(|word| read_index(word, soup.vertices()).filter(|&vertex| vertex < soup.vertices()));
                match vertices.collect::<Option<Vec<_>>>().filter(|vertices| vertices.len() > 1) {
                    Some(vertices) => soup.lines.extend(vertices.windows(2).map(|ends| [ends[0], ends[1]])),
                    None => strays += 1,
                }
            }
            Some("p") => strays += 1,
            Some("curv" | "curv2" | "surf") => free_forms += 1,
            Some(word) if !IDLE.split(' ').any(|idle| idle == word) => unknown.push(line),
            _ => {}
        }
    }
    soup.uvs = uvs;
    soup.remark(strays, "left out # lines and points, which are no faces");
    soup.remark(free_forms, "left out # free-form curves and surfaces; export them as polygons");
    let first = unknown.first().unwrap_or(&0);
    soup.remark(unknown.len(), &format!("passed over # lines that are not OBJ; the first is line {first}"));
    Ok(())
}

/// Each statement with its first line's number, without comments and with continued lines joined.
fn statements(text: &str) -> impl Iterator<Item = (usize, String)> {
    let mut lines = numbered_lines(text).map(|(number, line)| (number, without_comment(line).trim()));
    std::iter::from_fn(move || {
        let (number, mut statement) = lines.next().map(|(number, line)| (number, line.to_owned()))?;
        // A path, as of a material file, may end with a backslash too.
        while statement.ends_with('\\') && statement.starts_with(['v', 'f', 'l']) {
            statement.pop();
            statement.extend([" ", lines.next().map_or("", |line| line.1)]);
        }
        Some((number, statement))
    })
}

/// In `-1.#IND00` and `1.#QNAN`, which are how Windows prints what is not a number, the mark starts no comment.
fn without_comment(line: &str) -> &str {
    let mut marks = line.match_indices('#').map(|mark| mark.0);
    &line[..marks.find(|&at| !line[..at].ends_with("1.")).unwrap_or(line.len())]
}

pub fn read_position<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Vec3> {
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

/// Writes `mesh` with its vertices at `positions`, in its own unit and without losing a bit.
pub fn write(out: &mut dyn Write, mesh: &Mesh, positions: &[Vec3]) -> io::Result<()> {
    for position in positions.iter().map(|position| position / mesh.unit) {
        writeln!(out, "v {:?} {:?} {:?}", position.x, position.y, position.z)?;
    }
    let (mut places, bits) = (HashMap::new(), |uv: &Vec2| [uv.x, uv.y].map(f64::to_bits));
    let trims = mesh.trims.iter().map(|trims| (&trims.triangles, &trims.faces, &trims.uvs));
    let parts = Vec::from_iter([(&mesh.triangles, &mesh.faces, &mesh.uvs)].into_iter().chain(trims));
    for uv in parts.iter().flat_map(|part| part.2).filter(|corners| has_uvs(corners)).flatten() {
        let next = places.len() + 1;
        if *places.entry(bits(uv)).or_insert(next) == next {
            writeln!(out, "vt {:?} {:?}", uv.x, uv.y)?;
        }
    }
    // A face is written in the smallest of its groups.
    let (mut groups, mut last) = (Vec::from_iter(&mesh.groups), None);
    groups.order_by_key(|group| Reverse(group.1.len()));
    let group_of = HashMap::<_, _>::from_iter(
        groups.into_iter().flat_map(|(name, faces)| faces.iter().map(move |face| (face, name))),
    );
    for (triangles, faces, uvs) in parts {
        for (triangle, (corners, face)) in triangles.iter().zip(faces).enumerate() {
            let group = group_of.get(face);
            if std::mem::replace(&mut last, group) != group {
                let name = group.map_or("default", |name| name);
                writeln!(
                    out,
                    "g {}",
                    name.replace(|letter: char| letter.is_whitespace() || letter == '#', "_")
                )?;
            }
            let [a, b, c] = corners.map(|vertex| vertex + 1);
            match uvs
                .get(triangle)
                .filter(|corners| has_uvs(corners))
                .map(|uvs| uvs.map(|uv| places[&bits(&uv)]))
            {
                Some([s, t, u]) => writeln!(out, "f {a}/{s} {b}/{t} {c}/{u}")?,
                None => writeln!(out, "f {a} {b} {c}")?,
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str, file: &str, unit: f64) -> Result<Mesh, InputError> {
        let mut soup = Soup::new(file.into(), unit);
        super::parse(text, &mut soup).and_then(|()| soup.into_mesh())
    }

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
        for fault in ["v 1 2", "v 1,5 2 3", "v nan 0 0", "v 0 0 1.#QNAN", "f 0 1 2", "f 1 2 9", "f 1 2 -9"] {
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
