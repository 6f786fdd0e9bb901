//! The dotted path of keys that leads to a value.

use std::fmt;
use std::sync::Arc;

/// A message shows so many characters of a name.
const SHOWN: usize = 100;

/// Each key shares its table's path, so a document's keys take no more memory than its text.
#[derive(Clone, Debug, Default)]
pub struct Key(Option<Arc<(Key, String)>>);

impl Key {
    pub fn child(&self, name: &str) -> Self {
        Self(Some(Arc::new((self.clone(), name.into()))))
    }

    pub fn is_root(&self) -> bool {
        self.0.is_none()
    }
}

impl From<&str> for Key {
    fn from(path: &str) -> Self {
        Self::default().child(path)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((table, name)) = self.0.as_deref() else { return Ok(()) };
        let (dot, rest) =
            (if table.is_root() { "" } else { "." }, name.chars().nth(SHOWN).map_or("", |_| "…"));
        write!(f, "{table}{dot}{name:.SHOWN$}{rest}")
    }
}
