//! PLY, as text or binary in either order.

use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult};

use super::soup::Soup;
use crate::document::InputError;
use crate::math::{Vec2, Vec3};

const REMEDY: &str = "export the mesh again; the file may be cut short";

/// What is used of a vertex or a face.
struct Element {
    /// The position and the UV.
    numbers: [f64; 5],
    corners: Vec<i64>,
    /// Two for each corner.
    uvs: Vec<f32>,
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self { numbers: [f64::NAN; 5], corners: Vec::new(), uvs: Vec::new() }
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        fn widened<T: Into<i64>>(list: Vec<T>) -> Vec<i64> {
            list.into_iter().map(Into::into).collect()
        }
        let place = [&["x"][..], &["y"], &["z"], &["s", "u", "texture_u"], &["t", "v", "texture_v"]]
            .iter()
            .position(|names| names.contains(&name));
        let is_corners = ["vertex_indices", "vertex_index"].contains(&name);
        match (place, property) {
            (Some(place), Property::Double(value)) => self.numbers[place] = value,
            (Some(place), Property::Float(value)) => self.numbers[place] = value.into(),
            (Some(place), Property::Int(value)) => self.numbers[place] = value.into(),
            (Some(place), Property::Short(value)) => self.numbers[place] = value.into(),
            (Some(place), Property::UInt(value)) => self.numbers[place] = value.into(),
            (Some(place), Property::UShort(value)) => self.numbers[place] = value.into(),
            (Some(place), Property::Char(value)) => self.numbers[place] = value.into(),
            (Some(place), Property::UChar(value)) => self.numbers[place] = value.into(),
            (_, Property::ListChar(list)) if is_corners => self.corners = widened(list),
            (_, Property::ListInt(list)) if is_corners => self.corners = widened(list),
            (_, Property::ListUInt(list)) if is_corners => self.corners = widened(list),
            (_, Property::ListShort(list)) if is_corners => self.corners = widened(list),
            (_, Property::ListUShort(list)) if is_corners => self.corners = widened(list),
            (_, Property::ListUChar(list)) if is_corners => self.corners = widened(list),
            (_, Property::ListFloat(list)) if name == "texcoord" => self.uvs = list,
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

/// Without what the parser would stumble on: comments in any encoding, a byte-order mark and blank lines.
fn tidied(bytes: &[u8]) -> Vec<u8> {
    let mut lines =
        bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).split_inclusive(|&byte| byte == b'\n');
    let (mut tidied, mut is_binary) = (Vec::with_capacity(bytes.len()), false);
    for line in lines.by_ref().filter(|line| !line.trim_ascii().is_empty() && !line.starts_with(b"comment")) {
        tidied.extend(line);
        is_binary |= line.starts_with(b"format binary");
        if is_binary && line.starts_with(b"end_header") {
            break;
        }
    }
    lines.for_each(|data| tidied.extend(data));
    tidied
}

pub fn parse(bytes: &[u8], soup: &mut Soup) -> Result<(), InputError> {
    let (bytes, parser) = (&tidied(bytes)[..], Parser::<Element>::new());
    let unreadable = |error: ply_rs_bw::parser::ParseError| {
        soup.error(
            None,
            format!("is not valid PLY: {}", error.to_string().lines().next().unwrap_or_default()),
            REMEDY,
        )
    };
    let header = parser.read_ply_header(&mut &*bytes).map_err(unreadable)?;
    if let Some(element) =
        header.elements.values().find(|element| element.count > bytes.len() / element.properties.len().max(1))
    {
        return Err(soup.error(
            None,
            format!("has no room for its {} of `{}`", element.count, element.name),
            REMEDY,
        ));
    }
    let count = |name: &str| header.elements.get(name).map_or(0, |element| element.count);
    header.elements.values().try_for_each(|element| soup.check_size(count("vertex"), element.count))?;
    let payload = parser.read_ply(&mut &*bytes).map_err(unreadable)?.payload;
    for Element { numbers: [x, y, z, u, v], .. } in payload.get("vertex").into_iter().flatten() {
        soup.add_vertex(Vec3::new(*x, *y, *z), None)?;
        soup.uvs.push(Vec2::new(*u, *v));
    }
    for face in payload.get("face").into_iter().flatten() {
        let first = (face.uvs.len() == 2 * face.corners.len()).then_some(soup.uvs.len());
        soup.uvs.extend(face.uvs.as_chunks().0.iter().map(|&[u, v]| Vec2::new(u.into(), v.into())));
        if let Some(vertex) = face.corners.iter().find(|&&vertex| vertex < 0) {
            return Err(soup.error(
                None,
                format!("a face uses vertex {vertex}"),
                "count the vertices from zero",
            ));
        }
        let vertices = face.corners.iter().map(|&vertex| vertex as usize);
        soup.add_face(
            vertices
                .enumerate()
                .map(|(corner, vertex)| (vertex, Some(first.map_or(vertex, |first| first + corner))))
                .collect(),
            None,
        )?;
    }
    Ok(())
}
