//! Point caches, which Blender's Mesh Cache modifier plays: a header, and then each frame's vertices.

use std::fs::File;
use std::io;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;

use crate::document::InputError;
use crate::numerics::math::{Vec3, is_finite};

const HEADER: u64 = 32;
const SIGNATURE: &[u8] = b"POINTCACHE2\0";
/// The size of a vertex.
const BYTES: usize = 12;

/// What a cache's header says, once its length has borne that out.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub vertices: usize,
    pub frames: usize,
}

fn refusal(path: &Path, problem: impl std::fmt::Display) -> InputError {
    InputError::new(path.display(), None, problem, "check the path, or export the PC2 cache again")
}

/// So many bytes from a place in a file, and its length.
fn read_at(path: &Path, place: u64, count: usize) -> Result<(Vec<u8>, u64), InputError> {
    let read = || {
        let (mut file, mut bytes) = (File::open(path)?, vec![0; count]);
        file.seek(SeekFrom::Start(place))?;
        file.read_exact(&mut bytes)?;
        Ok((bytes, file.metadata()?.len()))
    };
    read().map_err(|error: io::Error| refusal(path, format!("cannot be read: {error}")))
}

impl Layout {
    pub fn of(path: &Path) -> Result<Self, InputError> {
        let (header, length) = read_at(path, 0, HEADER as usize)?;
        let words =
            header.strip_prefix(SIGNATURE).ok_or_else(|| refusal(path, "is no PC2 cache"))?.as_chunks().0;
        let [vertices, frames] = [1, 4].map(|word| u32::from_le_bytes(words[word]) as usize);
        let whole = (length - HEADER).checked_div((BYTES * vertices) as u64).unwrap_or(0);
        if frames == 0 || whole < frames as u64 {
            return Err(refusal(
                path,
                format!("it holds {whole} whole frames of {vertices} vertices, and its header says {frames}"),
            ));
        }
        Ok(Self { vertices, frames })
    }

    pub fn read(self, path: &Path, frame: usize) -> Result<Vec<Vec3>, InputError> {
        let (bytes, _) =
            read_at(path, HEADER + (frame * BYTES * self.vertices) as u64, BYTES * self.vertices)?;
        let vertices = bytes.as_chunks::<4>().0.as_chunks::<3>().0.iter();
        let points = Vec::from_iter(
            vertices.map(|vertex| Vec3::from(vertex.map(|value| f64::from(f32::from_le_bytes(value))))),
        );
        match points.iter().position(|point| !is_finite(point)) {
            Some(vertex) => Err(refusal(
                path,
                format!("vertex {vertex} of frame {frame}, counted from zero, is not finite"),
            )),
            None => Ok(points),
        }
    }
}

/// Makes `positions` the last frame of `file`, after the first `earlier` that it has.
pub fn append(file: &mut File, earlier: usize, positions: &[Vec3]) -> io::Result<()> {
    let frame: Vec<_> = positions.iter().flatten().flat_map(|&value| (value as f32).to_le_bytes()).collect();
    let end = HEADER + (earlier * frame.len()) as u64;
    if earlier > 0 && file.metadata()?.len() < end {
        return Err(io::Error::other("its earlier frames are missing"));
    }
    file.set_len(end)?;
    // The version, the vertices, the first frame's number, the frames' spacing and their count.
    let words = [1, positions.len() as u32, 0_f32.to_bits(), 1_f32.to_bits(), earlier as u32 + 1];
    file.write_all(&[SIGNATURE, words.map(u32::to_le_bytes).as_flattened()].concat())?;
    file.seek(SeekFrom::Start(end))?;
    file.write_all(&frame)
}
