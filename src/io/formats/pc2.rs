//! Point caches, which Blender's Mesh Cache modifier plays: a header, and then each frame's vertices.

use std::fs::File;
use std::io;
use std::io::{Seek, SeekFrom, Write};

use crate::numerics::math::Vec3;

const HEADER: u64 = 32;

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
    file.write_all(&[b"POINTCACHE2\0", words.map(u32::to_le_bytes).as_flattened()].concat())?;
    file.seek(SeekFrom::Start(end))?;
    file.write_all(&frame)
}
