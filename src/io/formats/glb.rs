//! Binary glTF 2.0, in metres with y up.

use std::io;
use std::io::Write;

use serde_json::{Value, json};

use crate::geometry::mesh::Mesh;
use crate::numerics::math::{Vec3, bounds};

const FLOAT: u32 = 5126;
const UNSIGNED: u32 = 5125;

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Returns the accessor's index.
    fn add(&mut self, kind: &str, component: u32, count: usize, words: impl Iterator<Item = u32>) -> usize {
        let (index, start) = (self.views.len(), self.bytes.len());
        self.bytes.extend(words.flat_map(u32::to_le_bytes));
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start }));
        self.accessors
            .push(json!({ "bufferView": index, "componentType": component, "count": count, "type": kind }));
        index
    }

    fn add_vectors(&mut self, vectors: &[Vec3]) -> usize {
        let index = self.add(
            "VEC3",
            FLOAT,
            vectors.len(),
            vectors.iter().flatten().map(|&value| (value as f32).to_bits()),
        );
        let [low, high] = bounds(vectors).map(|corner| json!(corner.cast::<f32>().as_slice()));
        (self.accessors[index]["min"], self.accessors[index]["max"]) = (low, high);
        index
    }

    /// A vertex has one UV here, so it is repeated for each further one.
    fn add_mesh(&mut self, mesh: &Mesh) -> Value {
        let (mut vertices, mut uvs) =
            (Vec::from_iter(0..mesh.positions.len()), vec![None; mesh.positions.len()]);
        let (mut corners, mut copies) =
            (mesh.triangles.as_flattened().to_vec(), std::collections::HashMap::new());
        for (corner, uv) in
            corners.iter_mut().zip(mesh.uvs.as_flattened()).filter(|(_, uv)| uv.norm().is_finite())
        {
            let uv = [uv.x, 1.0 - uv.y].map(|value| (value as f32).to_bits());
            if *uvs[*corner].get_or_insert(uv) != uv {
                *corner = *copies.entry((*corner, uv)).or_insert_with(|| {
                    vertices.push(*corner);
                    uvs.push(Some(uv));
                    vertices.len() - 1
                });
            }
        }
        let mut add = |values: &[Vec3]| {
            self.add_vectors(&vertices.iter().map(|&vertex| values[vertex]).collect::<Vec<_>>())
        };
        let mut attributes = json!({ "POSITION": add(&mesh.positions) });
        if corners.is_empty() {
            return json!({ "attributes": attributes, "mode": 0 });
        }
        attributes["NORMAL"] = add(&mesh.normals()).into();
        if !mesh.uvs.is_empty() {
            attributes["TEXCOORD_0"] =
                self.add("VEC2", FLOAT, uvs.len(), uvs.iter().flat_map(|uv| uv.unwrap_or_default())).into();
        }
        json!({ "attributes": attributes, "indices": self.add("SCALAR", UNSIGNED, corners.len(), corners.iter().map(|&corner| corner as u32)), "material": 0 })
    }
}

pub fn write(out: &mut dyn Write, meshes: &[(&str, Mesh)]) -> io::Result<()> {
    let mut buffer = Buffer::default();
    let described: Vec<_> = meshes
        .iter()
        .map(|(name, mesh)| json!({ "name": name, "primitives": [buffer.add_mesh(mesh)] }))
        .collect();
    let document = json!({
        "asset": { "version": "2.0", "generator": concat!("selvedge ", env!("CARGO_PKG_VERSION")) },
        "scene": 0,
        "scenes": [{ "nodes": Vec::from_iter(0..meshes.len()) }],
        "nodes": Vec::from_iter(meshes.iter().enumerate().map(|(index, mesh)| json!({ "name": mesh.0, "mesh": index }))),
        "meshes": described,
        "materials": [{ "doubleSided": true, "pbrMetallicRoughness": { "metallicFactor": 0 } }],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [whole, first, second] = [28 + text.len() + buffer.bytes.len(), text.len(), buffer.bytes.len()]
        .map(|size| (size as u32).to_le_bytes());
    [b"glTF", &2_u32.to_le_bytes(), &whole, &first, b"JSON", &text[..], &second, b"BIN\0", &buffer.bytes]
        .iter()
        .try_for_each(|part| out.write_all(part))
}
