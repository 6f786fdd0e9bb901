//! Files as bytes, and as text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::error::InputError;

/// The largest file that is read (bytes).
pub const MAX_SIZE: u64 = 1 << 30;

/// The problem of text that [is garbled](is_garbled), and its remedy.
pub const NOT_UTF8: &str = "has a character that was lost, because the file is not saved as UTF-8";
pub const SAVE_AS_UTF8: &str =
    "save the file with the encoding UTF-8; a spreadsheet calls that \"CSV UTF-8\"";

/// A file's contents.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, InputError> {
    let unreadable = |error| {
        InputError::new(
            path.display(),
            None,
            format!("cannot be read: {error}"),
            "check the path and the file's permissions",
        )
    };
    let (file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    // A pipe has no size until it has been read.
    let fits = file.metadata().map_err(unreadable)?.len() <= MAX_SIZE
        && file.take(MAX_SIZE + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 <= MAX_SIZE;
    if fits {
        Ok(bytes)
    } else {
        Err(InputError::new(path.display(), None, "is larger than 1 GiB", "give a smaller file"))
    }
}

/// A text file's contents, [decoded](decode).
pub fn read_text(path: &Path) -> Result<String, InputError> {
    read_bytes(path).map(|bytes| decode(&bytes))
}

/// Text from UTF-8, or from UTF-16 with its mark. Other bytes [garble](is_garbled) it, which matters only where the text is used.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Whether decoding lost a character of `text`.
pub fn is_garbled(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

/// A file's ending in lower case, without the dot. It is empty if the file has none.
pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
