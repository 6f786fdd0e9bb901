//! STL, as text or binary. Its triangles share no vertices, so those that are equal are joined, in order of first use.

use std::collections::HashMap;

use super::obj::read_position;
use super::soup::{Corner, Soup};
use crate::document::{InputError, decode};
use crate::math::Vec3;

const HEADER: usize = 84;
const RECORD: usize = 50;

pub fn parse(bytes: &[u8], soup: &mut Soup) -> Result<(), InputError> {
    let mut known = HashMap::new();
    let mut corner = |soup: &mut Soup, position: Vec3, line| -> Result<Corner, InputError> {
        // Adding zero makes the two zeros one.
        let vertex = *known.entry(position.map(|value| (value + 0.0).to_bits())).or_insert(soup.vertices());
        if vertex == soup.vertices() {
            soup.add_vertex(position, line)?;
        }
        Ok((vertex, None))
    };
    // Binary files often start with "solid" too, but their count of triangles has a zero byte.
    let is_wide_text = |header: &[u8]| header[0] > 0xfd && decode(header).starts_with("solid");
    if let Some((header, records)) = bytes
        .split_first_chunk::<HEADER>()
        .filter(|(header, _)| header.contains(&0) && !is_wide_text(&header[..]))
    {
        let count = u32::from_le_bytes(header.as_chunks().0[20]) as usize;
        if records.len() / RECORD < count || count == 0 {
            return Err(soup.error(
                None,
                format!("should have {count} triangles, but has room for {}", records.len() / RECORD),
                "export the mesh again; the file may be cut short",
            ));
        }
        soup.check_size(0, count)?;
        let spare = records.len() - count * RECORD;
        soup.notes
            .extend((spare >= RECORD).then(|| format!("left out {spare} bytes after the last triangle")));
        for record in &records.as_chunks::<RECORD>().0[..count] {
            let position = |first: usize| {
                Vec3::from_fn(|axis, _| f32::from_le_bytes(record.as_chunks().0[first + axis]).into())
            };
            let corners = [3, 6, 9]
                .into_iter()
                .map(|first| corner(soup, position(first), None))
                .collect::<Result<_, _>>()?;
            soup.add_face(corners, None)?;
        }
        return Ok(());
    }
    let (text, mut corners, mut is_ended) = (decode(bytes), Vec::new(), false);
    for (line, statement) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let mut words = statement.split_whitespace();
        match words.next().map(str::to_lowercase).as_deref() {
            Some("vertex") => {
                let position = read_position(words).ok_or_else(|| {
                    soup.error(
                        Some(line),
                        format!("`{}` is not a vertex", statement.trim()),
                        "write `vertex x y z` with three numbers, and decimal points",
                    )
                })?;
                corners.push(corner(soup, position, Some(line))?);
                is_ended = false;
            }
            Some("endloop") => soup.add_face(std::mem::take(&mut corners), Some(line))?,
            Some("endsolid") => is_ended = corners.is_empty(),
            _ => {}
        }
    }
    if is_ended {
        Ok(())
    } else {
        Err(soup.error(
            None,
            "does not end with `endsolid`",
            "export the mesh again; the file may be cut short",
        ))
    }
}
