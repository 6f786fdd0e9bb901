//! The key `up`, which a table takes from its scene unless it states it.

use super::context::{Context, Up};
use super::tables::Via;
use crate::document::{InputError, Table};

/// The key's word. [`Up`] cannot be that too, since it is stated as a group of keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    Y,
    Z,
}

choices!(Axis: "y" => Y, "z" => Z);

keys! {
    pub struct UpKey() {
        /// The axis that is up. It is y for a scene that does not state it, and the scene's for a table within that.
        optional up: Axis;
    }
}

impl Via for Up {
    type Keys = UpKey;

    fn from_keys(keys: UpKey, _: Table<'_>, context: &mut Context) -> Result<Self, InputError> {
        Ok(keys.up.map_or(context.up, |axis| if axis == Axis::Z { Self::Z } else { Self::Y }))
    }

    fn to_keys(&self) -> UpKey {
        UpKey { up: Some(if *self == Self::Z { Axis::Z } else { Axis::Y }) }
    }
}
