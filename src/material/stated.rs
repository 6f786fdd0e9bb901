//! A fabric in a scene. It is read as any card is, and written as a card with every digit.

use serde_json::json;

use super::amending::BASE_KEY;
use super::card::{KEYS, base_of, names_file, read_fabric};
use super::curves::Rows;
use super::fabric::Fabric;
use crate::document::{InputError, Value, YARNS};
use crate::schema::{Context, Definitions, Entries, Json, Number, Stated, Unit, Visitor};

/// The key under which a law of a program's own is written, so that a checkpoint tells it from another. It cannot be read back.
const OWN_LAWS: &str = "own_laws";

impl Stated for Fabric {
    const HAS_KEYS: bool = true;

    fn read(value: &Value, _: Unit, context: &mut Context) -> Result<Self, InputError> {
        if let Some(laws) = value.get(OWN_LAWS) {
            return Err(
                laws.error("a law is code, and cannot be read back", "give it to the fabric in the program")
            );
        }
        let card = read_fabric(value, &context.folder)?;
        context.warn_of_cloth(&card.warnings);
        context.inputs.extend(card.files.iter().cloned());
        if names_file(value, &context.folder) {
            context.card_files.extend(base_of(value, &context.folder)?.map(|file| file.to_json()));
        }
        let text = card.to_string();
        context.cards.extend((!context.cards.contains(&text)).then_some(text));
        Ok(card.fabric)
    }

    fn write(&self, _: Unit) -> Json {
        let (mut card, curves) = (Entries::new(), &self.curves);
        for (key, _, values) in
            self.clone().constants_mut().into_iter().filter(|constant| !constant.2.is_empty())
        {
            card.insert(key.into(), if let [only] = values { json!(only) } else { json!(values) });
        }
        let of_yarns = |rows: &[Rows; 2]| {
            let curved = YARNS.iter().zip(rows).filter(|yarn| !yarn.1.is_empty());
            Some(Entries::from_iter(curved.map(|(yarn, rows)| (yarn.to_string(), json!(rows)))))
                .filter(|table| !table.is_empty())
                .map(Json::from)
        };
        let ([warp, weft, shear], laws) = (curves.losses, [&self.membrane_law, &self.bending_law]);
        let others = [
            ("stretch_curve", of_yarns(&curves.stretch)),
            ("bending_curve", of_yarns(&curves.bending)),
            ("shear_curve", (!curves.shear.is_empty()).then(|| json!(curves.shear))),
            ("recovery", (warp != 0.0 || weft != 0.0).then(|| json!([1.0 - warp, 1.0 - weft]))),
            ("shear_recovery", (shear != 0.0).then(|| json!(1.0 - shear))),
            ("shear_friction", (curves.shear_friction != 0.0).then(|| json!(curves.shear_friction))),
            ("jamming", curves.jamming.map(Json::from).or(self.has_yarns().then_some(json!(false)))),
            ("jamming_is_assumed", curves.is_jamming_assumed.then_some(json!(true))),
            (OWN_LAWS, laws.iter().any(|law| law.is_some()).then(|| json!(format!("{laws:?}")))),
        ];
        card.extend(others.into_iter().filter_map(|(key, value)| Some((key.into(), value?))));
        card.into()
    }

    fn schema(_: Unit, definitions: &mut Definitions) -> Json {
        let keys =
            [(BASE_KEY, "A card that this table amends: a path, or a bundled name.")].iter().chain(KEYS);
        let properties =
            Entries::from_iter(keys.map(|&(key, doc)| (key.into(), json!({ "description": doc }))));
        let card = json!({
            "description": "A fabric's card.", "type": ["string", "object"], "properties": properties, "additionalProperties": false,
        });
        definitions.insert("Card".into(), card);
        json!({ "$ref": "#/$defs/Card" })
    }

    fn visit(&mut self, key: &str, _: Unit, visitor: &mut Visitor<'_>) {
        for (name, unit, values) in self.constants_mut() {
            let is_pair = values.len() == 2;
            for (yarn, value) in YARNS.iter().zip(values) {
                let key = &if is_pair { format!("{key}.{name}.{yarn}") } else { format!("{key}.{name}") };
                visitor(Number { key, unit, value, scale: 0.0 });
            }
        }
    }
}

serde_as_stated!(Fabric);
