//! The meshes of a glTF or GLB file, as they rest. The crate for it panics on some broken files.

use std::path::Path;

use base64::Engine;
use nalgebra::{Matrix4, Quaternion, UnitQuaternion};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::soup::Soup;
use crate::document::{InputError, read_bytes};
use crate::numerics::math::{Vec2, Vec3};

const EXPORT_AGAIN: &str = "export it again, as triangles with no compression";
/// The codes of triangles, and of the types of numbers.
const TRIANGLES: u64 = 4;
const BYTE: u64 = 5121;
const SHORT: u64 = 5123;
const INTEGER: u64 = 5125;
const FLOAT: u64 = 5126;

struct File {
    root: Value,
    buffers: Vec<Vec<u8>>,
}

/// A `.gltf` file's buffers may be in its `folder`.
pub fn parse(bytes: &[u8], folder: &Path, soup: &mut Soup) -> Result<(), InputError> {
    let [text, blob] = chunks(bytes).ok_or_else(|| soup.error(None, "is cut short", EXPORT_AGAIN))?;
    let root: Value = serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text))
        .map_err(|error| soup.error(None, format!("is not glTF: {error}"), EXPORT_AGAIN))?;
    let buffer = |buffer: &Value| match buffer["uri"].as_str() {
        None => Ok(blob.to_vec()),
        Some(uri) => match uri.strip_prefix("data:").and_then(|data| data.split_once(',')) {
            Some((_, data)) => base64::engine::general_purpose::STANDARD
                .decode(data)
                .map_err(|_| soup.error(None, "has a broken buffer", EXPORT_AGAIN)),
            None => read_bytes(&folder.join(&*percent_decode_str(uri).decode_utf8_lossy())),
        },
    };
    let file = File { buffers: list(&root["buffers"]).iter().map(buffer).collect::<Result<_, _>>()?, root };
    let (nodes, scene) =
        (list(&file.root["nodes"]), &file.root["scenes"][index(&file.root["scene"]).unwrap_or(0)]);
    let mut waiting =
        Vec::from_iter(list(&scene["nodes"]).iter().rev().map(|node| (node, Matrix4::identity())));
    // Each node has one parent at most, so none is met twice.
    for _ in 0..=nodes.len() {
        let Some((number, parent)) = waiting.pop() else { return Ok(()) };
        let node = file.item("nodes", number);
        let placement = parent * transform(node);
        waiting.extend(list(&node["children"]).iter().rev().map(|child| (child, placement)));
        let mesh = file.item("meshes", &node["mesh"]);
        for primitive in list(&mesh["primitives"]) {
            let names = [node, mesh, file.item("materials", &primitive["material"])]
                .map(|owner| owner["name"].as_str());
            soup.labels = names.into_iter().flatten().map(Into::into).collect();
            // A skinned mesh rests where its own vertices are.
            file.add(primitive, if node["skin"].is_null() { placement } else { Matrix4::identity() }, soup)?;
        }
    }
    Err(soup.error(None, "has a node that is its own descendant", EXPORT_AGAIN))
}

/// The JSON, and the binary chunk of a GLB file.
fn chunks(bytes: &[u8]) -> Option<[&[u8]; 2]> {
    fn chunk<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
        let length = u32::from_le_bytes(*rest.split_off(..8)?.first_chunk()?);
        rest.split_off(..length as usize)
    }
    if !bytes.starts_with(b"glTF") {
        return Some([bytes, &[]]);
    }
    let mut rest = bytes.get(12..)?;
    Some([chunk(&mut rest)?, if rest.is_empty() { rest } else { chunk(&mut rest)? }])
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn index(value: &Value) -> Option<usize> {
    usize::try_from(value.as_u64()?).ok()
}

fn transform(node: &Value) -> Matrix4<f64> {
    fn numbers<const N: usize>(value: &Value) -> Option<[f64; N]> {
        list(value).iter().map(Value::as_f64).collect::<Option<Vec<_>>>()?.try_into().ok()
    }
    let [x, y, z, w] = numbers(&node["rotation"]).unwrap_or([0.0, 0.0, 0.0, 1.0]);
    let parts = Matrix4::new_translation(&numbers(&node["translation"]).unwrap_or([0.0; 3]).into())
        * UnitQuaternion::from_quaternion(Quaternion::new(w, x, y, z)).to_homogeneous()
        * Matrix4::new_nonuniform_scaling(&numbers(&node["scale"]).unwrap_or([1.0; 3]).into());
    numbers::<16>(&node["matrix"]).map_or(parts, |matrix| Matrix4::from_column_slice(&matrix))
}

impl File {
    fn item(&self, kind: &str, number: &Value) -> &Value {
        index(number).map_or(&Value::Null, |index| &self.root[kind][index])
    }

    /// The numbers of the accessor with this `number`, in rows of a `width`.
    fn numbers(&self, number: &Value, width: usize) -> Option<Vec<f64>> {
        let accessor =
            Some(self.item("accessors", number)).filter(|accessor| accessor["sparse"].is_null())?;
        let (view, kind) =
            (self.item("bufferViews", &accessor["bufferView"]), accessor["componentType"].as_u64()?);
        let size =
            [(BYTE, 1), (SHORT, 2), (INTEGER, 4), (FLOAT, 4)].into_iter().find(|known| known.0 == kind)?.1;
        let offset = |owner: &Value| index(&owner["byteOffset"]).unwrap_or(0);
        let bytes =
            self.buffers.get(index(&view["buffer"])?)?.get(offset(view)..)?.get(offset(accessor)..)?;
        let (count, stride) =
            (index(&accessor["count"])?, index(&view["byteStride"]).unwrap_or(0).max(width * size));
        let rows = bytes
            .chunks(stride)
            .take(count)
            .map(|row| row.get(..width * size))
            .collect::<Option<Vec<_>>>()?;
        // Whole numbers may stand for shares of their range, as those of compact UVs do.
        let range = if accessor["normalized"] == true { 256_f64.powi(size as i32) - 1.0 } else { 1.0 };
        let value = |bytes: &[u8]| {
            let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
            if kind == FLOAT { f32::from_bits(bits).into() } else { f64::from(bits) / range }
        };
        (rows.len() == count).then(|| rows.iter().flat_map(|row| row.chunks(size).map(value)).collect())
    }

    fn add(&self, primitive: &Value, placement: Matrix4<f64>, soup: &mut Soup) -> Result<(), InputError> {
        if primitive["mode"].as_u64().is_some_and(|mode| mode != TRIANGLES) {
            soup.remark(1, "left out # set of lines, points, strips or fans");
            return Ok(());
        }
        let (first, attributes) = (soup.vertices(), &primitive["attributes"]);
        let unread = soup.error(None, "has a mesh whose vertices cannot be read", EXPORT_AGAIN);
        let Some(positions) = self.numbers(&attributes["POSITION"], 3) else { return Err(unread) };
        let count = positions.len() / 3;
        let corners = match &primitive["indices"] {
            Value::Null => Some(Vec::from_iter(0..count)),
            number => self
                .numbers(number, 1)
                .map(|corners| corners.into_iter().map(|corner| corner as usize).collect()),
        };
        let corners = corners.filter(|corners| corners.iter().all(|&corner| corner < count)).ok_or(unread)?;
        for &position in positions.as_chunks::<3>().0 {
            soup.add_vertex((placement * Vec3::from(position).push(1.0)).xyz(), None)?;
        }
        let uvs = self.numbers(&attributes["TEXCOORD_0"], 2).filter(|uvs| uvs.len() == 2 * count);
        soup.uvs.resize(first, Vec2::repeat(f64::NAN));
        soup.uvs.extend(uvs.iter().flat_map(|uvs| uvs.as_chunks().0).map(|&[u, v]| Vec2::new(u, 1.0 - v)));
        for &[a, b, c] in corners.as_chunks().0 {
            let corners = if placement.determinant() < 0.0 { [a, c, b] } else { [a, b, c] };
            soup.add_face(corners.map(|corner| (first + corner, Some(first + corner))).into(), None)?;
        }
        Ok(())
    }
}
