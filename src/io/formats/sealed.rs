//! Bytes followed by their fingerprint, so that damage shows.

use std::io;
use std::io::Write;

use crate::numerics::math::fingerprint;

pub fn write(out: &mut dyn Write, bytes: &[u8]) -> io::Result<()> {
    out.write_all(bytes)?;
    out.write_all(&fingerprint(bytes).to_le_bytes())
}

/// The bytes that were written, if they are whole.
pub fn open(file: &[u8]) -> Option<&[u8]> {
    let (bytes, sum) = file.split_last_chunk()?;
    (fingerprint(bytes) == u64::from_le_bytes(*sum)).then_some(bytes)
}
