//! STL, as text or binary. Its triangles share no vertices, so those that are equal are joined, in order of first use.

use std::collections::HashMap;

use super::obj::read_position;
use super::soup::{CUT_SHORT, Corner, Soup};
use super::text::numbered_lines;
use crate::document::{InputError, decode};
use crate::numerics::math::{Vec3, point_key};

const HEADER: usize = 84;
const RECORD: usize = 50;
/// A text file has reached its first vertex within so many bytes.
const OPENING: usize = 2000;

/// The vertex at each position that has been read, by the bits of that.
#[derive(Default)]
struct Vertices(HashMap<[u64; 3], usize>);

impl Vertices {
    fn corner(&mut self, soup: &mut Soup, position: Vec3, line: Option<usize>) -> Result<Corner, InputError> {
        let vertex = *self.0.entry(point_key(position)).or_insert(soup.vertices());
        if vertex == soup.vertices() {
            soup.add_vertex(position, line)?;
        }
        Ok((vertex, None))
    }
}

pub fn parse(bytes: &[u8], soup: &mut Soup) -> Result<(), InputError> {
    match bytes.split_first_chunk() {
        Some((header, records)) if is_binary(bytes) => parse_binary(header, records, soup),
        _ => parse_text(&decode(bytes), soup),
    }
}

fn parse_binary(header: &[u8; HEADER], records: &[u8], soup: &mut Soup) -> Result<(), InputError> {
    let (stated, room) = (u32::from_le_bytes(header.as_chunks().0[20]) as usize, records.len() / RECORD);
    // An exporter that cannot go back to its header leaves the count at zero, or too low.
    let count = if stated == 0 || records.len().is_multiple_of(RECORD) { room } else { stated };
    if room < stated || count == 0 {
        let problem = format!("should have {stated} triangles, but has room for {room}");
        return Err(soup.error(None, problem, CUT_SHORT));
    }
    soup.check_size(0, count)?;
    let spare = records.len() - count * RECORD;
    soup.remark(count - stated, "read # more triangles than its header states");
    soup.remark(if spare >= RECORD { spare } else { 0 }, "left out # bytes after the last triangle");
    let mut vertices = Vertices::default();
    for record in &records.as_chunks::<RECORD>().0[..count] {
        let position = |first: usize| {
            Vec3::from_fn(|axis, _| f32::from_le_bytes(record.as_chunks().0[first + axis]).into())
        };
        let corners = [3, 6, 9].into_iter().map(|first| vertices.corner(soup, position(first), None));
        let corners = corners.collect::<Result<_, _>>()?;
        soup.add_face(corners, None)?;
    }
    Ok(())
}

fn parse_text(text: &str, soup: &mut Soup) -> Result<(), InputError> {
    let (mut vertices, mut corners, mut is_ended) = (Vertices::default(), Vec::new(), false);
    for (line, statement) in numbered_lines(text) {
        let mut words = statement.split_whitespace();
        match words.next().map(|word| word.trim_matches('\0').to_lowercase()).as_deref() {
            Some("vertex") => {
                let position = read_position(words).ok_or_else(|| {
                    soup.error(
                        Some(line),
                        format!("`{}` is not a vertex", statement.trim()),
                        "write `vertex x y z` with three numbers, and decimal points",
                    )
                })?;
                corners.push(vertices.corner(soup, position, Some(line))?);
                is_ended = false;
            }
            Some("endloop" | "endfacet") if !corners.is_empty() => {
                soup.add_face(std::mem::take(&mut corners), Some(line))?
            }
            Some("endsolid") => is_ended = corners.is_empty(),
            _ => {}
        }
    }
    if is_ended { Ok(()) } else { Err(soup.error(None, "does not end with `endsolid`", CUT_SHORT)) }
}

/// Binary files often start with "solid" too, and the name in a text file may be padded with zeros.
fn is_binary(bytes: &[u8]) -> bool {
    let start = decode(&bytes[..bytes.len().min(OPENING)]).to_lowercase();
    bytes[..HEADER].contains(&0)
        && !(start.contains("facet") && start.contains("loop") && start.contains("vertex"))
}
