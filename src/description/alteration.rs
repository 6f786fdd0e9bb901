//! What a cut is to be altered for.

use serde_json::json;

use crate::document::{InputError, Value};
use crate::schema::{Context, Definitions, Json, Stated, Unit};
use crate::units::{LENGTH, RATIO};

keys! {
    /// What `selvedge alter` changes a cut to meet. A run ignores it.
    pub struct Alteration() {
        /// The cloth to alter, if several are cut from flat shapes.
        optional cloth: String;
        /// `"level"`, or the height that the hem is to have all round.
        optional hem: Hem;
        /// Whether the side seams are to hang straight.
        default plumb: bool = false;
        /// How much larger than the body the garment is to be. `study sizes` also chooses by it.
        optional ease: Ease;
        /// The values that the probes' readings are to have, as in `{ tip_y = "-5 cm" }`.
        list probes: (String, Wanted);
    }

    /// A garment's girths less the body's. They may be negative.
    pub struct Ease() {
        /// At the bust.
        optional bust: f64 [LENGTH];
        /// At the waist.
        optional waist: f64 [LENGTH];
        /// At the hip.
        optional hip: f64 [LENGTH];
    }
}

impl Alteration {
    /// The ease that is wanted at the bust, the waist and the hip.
    pub(crate) fn eases(&self) -> [Option<f64>; 3] {
        self.ease.as_ref().map_or([None; 3], |ease| [ease.bust, ease.waist, ease.hip])
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Hem {
    Level,
    At(f64),
}

impl Stated for Hem {
    fn read(value: &Value, _: Unit, _: &mut Context) -> Result<Self, InputError> {
        let unknown = |_| value.error("is no hem", "give \"level\", or a height such as \"55 cm\"");
        if value.says("level") {
            Ok(Self::Level)
        } else {
            value.quantity(LENGTH).map(Self::At).map_err(unknown)
        }
    }

    fn write(&self, _: Unit) -> Json {
        if let Self::At(height) = self { json!(height) } else { json!("level") }
    }

    fn schema(_: Unit, _: &mut Definitions) -> Json {
        json!({ "type": ["number", "string"] })
    }
}

/// A number in SI or a quantity with its unit, as text. Its dimension is known only once its probe is read.
#[derive(Clone, Debug)]
pub struct Wanted(pub String);

impl Stated for Wanted {
    fn read(value: &Value, _: Unit, _: &mut Context) -> Result<Self, InputError> {
        let number = || value.quantity(RATIO).map(|number| number.to_string());
        value.as_text().map_or_else(number, |text| Ok(text.into())).map(Self)
    }

    fn write(&self, _: Unit) -> Json {
        json!(self.0)
    }

    fn schema(_: Unit, _: &mut Definitions) -> Json {
        json!({ "type": ["number", "string"] })
    }
}
