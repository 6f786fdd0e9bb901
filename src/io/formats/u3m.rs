//! The raw readings in a U3M physics file.

use std::path::Path;

use serde_json::Value;

use super::u3m_material::physics;
use crate::document::InputError;
use crate::lab::{Direction, RawReadings, Trial};
use crate::material::Rows;
use crate::units::STANDARD_GRAVITY;

const CENTIMETRE: f64 = 0.01;
const GRAM_FORCE: f64 = 1e-3 * STANDARD_GRAVITY;

/// A value, and the keys that lead to it.
#[derive(Clone)]
struct Place<'a> {
    file: &'a str,
    key: String,
    value: &'a Value,
}

impl Place<'_> {
    fn get(&self, key: &str) -> Self {
        Self { file: self.file, key: format!("{}.{key}", self.key), value: &self.value[key] }
    }

    fn error(&self, problem: &str, remedy: &str) -> InputError {
        InputError::new(self.file, None, format!("`{}` {problem}", &self.key[1..]), remedy)
    }

    fn positive(&self, remedy: &str) -> Result<f64, InputError> {
        number(self.value)
            .filter(|&value| value > 0.0)
            .ok_or_else(|| self.error("is not a number above zero", remedy))
    }

    fn strokes(&self) -> Result<Vec<Rows>, InputError> {
        let (samples, remedy) = (
            self.get("samplesTree"),
            "give a list for each stroke, of distances (cm) and forces (gf) in turn",
        );
        let stroke = |stroke: &Value| {
            let numbers: Vec<f64> = stroke.as_array()?.iter().map(number).collect::<Option<_>>()?;
            let (rows, rest) = numbers.as_chunks();
            let in_si = |&[distance, force]: &[f64; 2]| [distance * CENTIMETRE, force * GRAM_FORCE];
            (rest.is_empty() && !rows.is_empty()).then(|| rows.iter().map(in_si).collect())
        };
        let strokes = samples.value.as_array().filter(|strokes| !strokes.is_empty());
        let strokes = strokes.ok_or_else(|| samples.error("has no strokes", remedy))?.iter().enumerate();
        let refuse = |index: usize| {
            samples
                .error(&format!("has a stroke, number {}, that is not pairs of numbers", index + 1), remedy)
        };
        strokes.map(|(index, entry)| stroke(entry).ok_or_else(|| refuse(index))).collect()
    }

    /// A test that was left out, or has no samples, is none.
    fn trial(&self, key: &str) -> Result<Option<Trial>, InputError> {
        let test = self.get(key);
        if test.value.is_null() || test.value["samplesTree"].as_array().is_some_and(Vec::is_empty) {
            return Ok(None);
        }
        let width = if test.value["width"].is_null() { self } else { &test }.get("width");
        let [length, width] =
            [test.get("length"), width].map(|size| size.positive("give the specimen's size in cm"));
        let (length, width) = (length? * CENTIMETRE, width? * CENTIMETRE);
        if !(0.01..=100.0).contains(&(length / width)) {
            return Err(test
                .error("is over 100 times as long as it is wide, or the reverse", "give both sizes in cm"));
        }
        Ok(Some(Trial { length, width, strokes: test.strokes()? }))
    }

    fn direction(&self, name: &'static str) -> Result<Direction, InputError> {
        let strips = Vec::from_iter([self.trial("S1")?, self.trial("S2")?].into_iter().flatten());
        let loops = [(self.trial("U1")?, true), (self.trial("D1")?, false), (self.trial("D2")?, false)];
        let loops =
            Vec::from_iter(loops.into_iter().filter_map(|(trial, is_upward)| Some((trial?, is_upward))));
        if strips.is_empty() || loops.is_empty() {
            let remedy = "measure the warp, the weft and the bias, each with a strip (S1 or S2) and a loop (U1, D1 or D2)";
            return Err(self.error(
                &format!("has no {name} {}", if strips.is_empty() { "strip" } else { "loop" }),
                remedy,
            ));
        }
        Ok(Direction { name, strips, loops })
    }
}

/// A finite number, which a file may have written as text.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.is_finite())
}

impl RawReadings {
    /// Reads the `raw_data` of a U3M physics file, as Browzwear's Fabric Analyzer writes it. A `.u3m` or `.u3ma` file leads to its own.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        let (root, file) = physics(path.as_ref())?;
        let root = Place { file: &file, key: String::new(), value: &root };
        let (raw, custom) = (root.get("raw_data"), root.get("custom").get("browzwear"));
        if !raw.value.is_object() {
            return Err(
                raw.error("is missing", "give a U3M material's physics file, exported with its raw readings")
            );
        }
        let mass = raw
            .get("M")
            .positive("give the mass in g/m2")
            .or_else(|error| custom.get("mass").positive("").map_err(|_| error));
        // The gauge's first sample is its lightest.
        let gauged =
            raw.get("T").strokes().ok().map(|strokes| strokes[0][0][0]).filter(|&thickness| thickness > 0.0);
        let stated = number(custom.get("thickness").value)
            .filter(|&thickness| thickness > 0.0)
            .map(|thickness| 1e-3 * thickness);
        let thickness = gauged
            .or(stated)
            .ok_or_else(|| raw.get("T").error("gives no thickness", "measure it, and export the file again"));
        Ok(Self {
            name: custom.get("name").value.as_str().map(str::to_owned),
            density: 1e-3 * mass?,
            thickness: thickness?,
            directions: [
                raw.get("L").direction("warp")?,
                raw.get("W").direction("weft")?,
                raw.get("B").direction("bias")?,
            ],
            options: Default::default(),
        })
    }
}
