//! Files that appear whole or not at all.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::{fs, io};

/// The ending of a file that is still being written.
pub const DRAFT: &str = ".selvedge-draft";

/// A `durable` file is on the disk before it replaces the last.
pub fn write_whole(
    path: &Path,
    durable: bool,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(".{}{DRAFT}", std::process::id()));
    let written = File::create(&draft).map(BufWriter::new).and_then(|mut out| {
        fill(&mut out)?;
        out.flush()?;
        if durable { out.get_ref().sync_all() } else { Ok(()) }
    });
    // The first error is the one to report.
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
