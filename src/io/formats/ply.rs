//! PLY, as text or binary in either order.
//!
//! The crates for it refuse headers and numbers that common exporters write, or give no line numbers.

use super::soup::{CUT_SHORT, Corner, Soup};
use crate::document::InputError;
use crate::numerics::math::{Vec2, Vec3};

const CORNERS: &[&str] = &["vertex_indices", "vertex_index"];

/// A type of number, with its size in bytes.
#[derive(Clone, Copy, PartialEq)]
enum Scalar {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

const SCALARS: [(Scalar, [&str; 2]); 10] = [
    (Scalar::Signed(1), ["char", "int8"]),
    (Scalar::Unsigned(1), ["uchar", "uint8"]),
    (Scalar::Signed(2), ["short", "int16"]),
    (Scalar::Unsigned(2), ["ushort", "uint16"]),
    (Scalar::Signed(4), ["int", "int32"]),
    (Scalar::Unsigned(4), ["uint", "uint32"]),
    (Scalar::Signed(8), ["int64"; 2]),
    (Scalar::Unsigned(8), ["uint64"; 2]),
    (Scalar::Float(4), ["float", "float32"]),
    (Scalar::Float(8), ["double", "float64"]),
];

struct Property {
    name: String,
    /// The type of its length, if it is a list.
    length: Option<Scalar>,
    value: Scalar,
}

struct Element {
    name: String,
    count: usize,
    properties: Vec<Property>,
}

/// What is left of the file.
struct Reader<'a> {
    rest: &'a [u8],
    /// The number of the last line that was read.
    line: usize,
    /// In a binary file, whether the most significant byte comes first.
    is_big_endian: Option<bool>,
}

pub fn parse(bytes: &[u8], soup: &mut Soup) -> Result<(), InputError> {
    let rest = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut reader = Reader { rest, line: 0, is_big_endian: None };
    let elements = reader.header(soup)?;
    // A count that the file has no room for is refused below, and must not overflow before that.
    let of_vertices = elements.iter().filter(|element| element.name == "vertex");
    let vertices = of_vertices.map(|element| element.count.min(bytes.len())).sum();
    let mut corner_uvs = Vec::new();
    for element in &elements {
        if element.count > bytes.len() / element.properties.len().max(1) {
            let problem = format!("has no room for its {} of `{}`", element.count, element.name);
            return Err(soup.error(None, problem, CUT_SHORT));
        }
        soup.check_size(0, element.count)?;
        reader.element(element, (vertices, &mut corner_uvs), soup)?;
    }
    soup.uvs.extend(corner_uvs);
    let spare = reader.rest.iter().filter(|byte| !b"\0\t\n\r \x1a".contains(byte)).count();
    soup.remark(spare, "left out # bytes after the last element that the header lists");
    Ok(())
}

impl<'a> Reader<'a> {
    /// The next line that is not blank. Binary data may start with a line feed, so CRLF counts as one end only in text.
    fn next_line(&mut self) -> Option<String> {
        while !self.rest.is_empty() {
            let end = self.rest.iter().position(|byte| b"\n\r".contains(byte)).unwrap_or(self.rest.len());
            let (line, rest) = self.rest.split_at(end);
            self.rest = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
            self.line += 1;
            if !line.trim_ascii().is_empty() {
                return Some(String::from_utf8_lossy(line.trim_ascii()).to_lowercase());
            }
        }
        None
    }

    fn header(&mut self, soup: &mut Soup) -> Result<Vec<Element>, InputError> {
        if self.next_line().as_deref() != Some("ply") {
            return Err(soup.error(None, "does not start with `ply`", "give a PLY file, or its own ending"));
        }
        let (mut elements, mut strays) = (Vec::<Element>::new(), 0);
        while let Some(line) = self.next_line() {
            let faulty =
                || soup.error(Some(self.line), format!("`{line}` is not valid in a PLY header"), CUT_SHORT);
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["end_header", ..] => {
                    soup.remark(strays, "passed over # lines of the header that are not PLY");
                    return Ok(elements);
                }
                ["format", "ascii", ..] | ["comment" | "obj_info", ..] => {}
                ["format", "binary_little_endian", ..] => self.is_big_endian = Some(false),
                ["format", "binary_big_endian", ..] => self.is_big_endian = Some(true),
                ["element", name, count] => {
                    let count = count.parse().map_err(|_| faulty())?;
                    elements.push(Element { name: name.into(), count, properties: Vec::new() });
                }
                ["property", ref words @ ..] => {
                    let (element, property) = elements.last_mut().zip(property(words)).ok_or_else(faulty)?;
                    element.properties.push(property);
                }
                ["format" | "element", ..] => return Err(faulty()),
                _ => strays += 1,
            }
        }
        Err(soup.error(None, "has no `end_header`", CUT_SHORT))
    }

    /// Reads an element's records. UVs that faces give their corners are gathered apart, to follow those of the `vertices`.
    fn element(
        &mut self,
        element: &Element,
        (vertices, corner_uvs): (usize, &mut Vec<Vec2>),
        soup: &mut Soup,
    ) -> Result<(), InputError> {
        let place =
            |names: &[&str]| element.properties.iter().position(|property| names.contains(&&*property.name));
        let [x, y, z, u, v, corners, uvs] = [
            &["x"],
            &["y"],
            &["z"],
            &["s", "u", "texture_u"][..],
            &["t", "v", "texture_v"],
            CORNERS,
            &["texcoord"],
        ]
        .map(place);
        let name = element.name.as_str();
        match name {
            "vertex" if element.count > 0 && x.and(y).and(z).is_none() => {
                return Err(soup.error(None, "its vertices lack `x`, `y` or `z`", CUT_SHORT));
            }
            "face" | "tristrips" if element.count > 0 && corners.is_none() => {
                return Err(soup.error(None, "its faces have no `vertex_indices`", CUT_SHORT));
            }
            "vertex" | "face" | "tristrips" | "material" | "camera" => {}
            _ => soup.remark(element.count, &format!("left out # of `{name}`, which are no faces")),
        }
        let mut record = vec![Vec::new(); element.properties.len()];
        for index in 1..=if record.is_empty() { 0 } else { element.count } {
            let is_read = self.record(&element.properties, &mut record).is_some();
            let line = self.is_big_endian.is_none().then_some(self.line);
            if !is_read {
                let problem =
                    format!("{name} {index} of {} is not as the header describes it", element.count);
                return Err(soup.error(line, problem, CUT_SHORT));
            }
            let list = |place: Option<usize>| place.map_or(&[][..], |place| &record[place]);
            let [x, y, z, u, v] =
                [x, y, z, u, v].map(|place| list(place).first().copied().unwrap_or(f64::NAN));
            let (corners, uvs) = (list(corners), list(uvs));
            let is_index =
                |&&corner: &&f64| corner.fract() == 0.0 && corner >= -f64::from(name == "tristrips");
            if let Some(vertex) = corners.iter().find(|corner| !is_index(corner)) {
                return Err(soup.error(
                    line,
                    format!("a face uses vertex {vertex}"),
                    "count the vertices from zero",
                ));
            }
            let plain = |&vertex: &f64| -> Corner { (vertex as usize, Some(vertex as usize)) };
            match name {
                "vertex" => {
                    soup.add_vertex(Vec3::new(x, y, z), line)?;
                    soup.uvs.push(Vec2::new(u, v));
                }
                "face" if uvs.len() == 2 * corners.len() => {
                    let places = (vertices + corner_uvs.len()..).map(Some);
                    soup.add_face(corners.iter().map(|&vertex| vertex as usize).zip(places).collect(), line)?;
                    corner_uvs.extend(uvs.as_chunks().0.iter().copied().map(Vec2::from));
                }
                "face" => soup.add_face(corners.iter().map(plain).collect(), line)?,
                "tristrips" => strips(corners)
                    .try_for_each(|face| soup.add_face(face.iter().map(plain).collect(), line))?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Fills each property's values. In text, a record is a line.
    fn record(&mut self, properties: &[Property], record: &mut [Vec<f64>]) -> Option<()> {
        let mut lines = std::iter::from_fn(|| self.is_big_endian.is_none().then(|| self.next_line())?);
        let line = lines.find(|line| !line.starts_with("comment")).unwrap_or_default();
        let mut words = line.split_whitespace();
        let mut next = |scalar| match self.is_big_endian {
            Some(is_big_endian) => self.binary(scalar, is_big_endian),
            None if scalar == Scalar::Float(4) => words.next()?.parse::<f32>().ok().map(f64::from),
            None => words.next()?.parse().ok(),
        };
        for (property, values) in properties.iter().zip(record) {
            values.clear();
            let length = property.length.map_or(Some(1.0), &mut next).filter(|length| *length >= 0.0)?;
            for _ in 0..length as usize {
                values.push(next(property.value)?);
            }
        }
        words.next().is_none_or(|word| word.starts_with(['#', '{'])).then_some(())
    }

    fn binary(&mut self, scalar: Scalar, is_big_endian: bool) -> Option<f64> {
        let (Scalar::Signed(size) | Scalar::Unsigned(size) | Scalar::Float(size)) = scalar;
        let bytes: &'a [u8] = self.rest.split_off(..size)?;
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) };
        Some(match scalar {
            Scalar::Signed(_) => ((bits << (64 - 8 * size)).cast_signed() >> (64 - 8 * size)) as f64,
            Scalar::Unsigned(_) => bits as f64,
            Scalar::Float(4) => f32::from_bits(bits as u32).into(),
            Scalar::Float(_) => f64::from_bits(bits),
        })
    }
}

/// From the words after `property`. A name may have any characters, spaces too.
fn property(words: &[&str]) -> Option<Property> {
    let scalar = |name: &str| SCALARS.iter().find(|known| known.1.contains(&name)).map(|known| known.0);
    let (length, words) = match words {
        ["list", length, rest @ ..] => (Some(scalar(length)?), rest),
        _ => (None, words),
    };
    let (value, name) = words.split_first()?;
    Some(Property { name: name.join(" "), length, value: scalar(value)? })
}

/// The triangles of strips that −1 parts. Every other one is turned, and one with a repeated corner only links two runs.
fn strips(corners: &[f64]) -> impl Iterator<Item = [f64; 3]> {
    let triangles = corners.split(|&corner| corner < 0.0).flat_map(|strip| strip.windows(3).enumerate());
    triangles
        .map(|(index, three)| [three[index % 2], three[1 - index % 2], three[2]])
        .filter(|[a, b, c]| a != b && b != c && c != a)
}
