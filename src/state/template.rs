//! The cut that a stored state's mesh was made for, by which a scene of another cut takes that mesh over.

use serde_json::json;

use crate::description::{CutCloth, NamedLines, Setup, Stage, Template};
use crate::discretization::Model;
use crate::document::Record;
use crate::geometry::mesh::Shape;
use crate::numerics::math::Vec3;

/// Each shape with its edge and its lines, and the halvings from the first mesh to the one that is written out.
type Stored = (Vec<(Shape, f64, NamedLines)>, usize);

pub fn record(model: &Model) -> Record {
    let mut record = Record::default();
    for (index, cloth) in model.0.setup.cloths.iter().enumerate() {
        let cuts = Vec::from_iter(
            cloth.template().0.iter().map(|(shape, lines)| json!([shape, shape.edge(), lines])),
        );
        record.put_bytes(
            &format!("cloth/{index}/template"),
            json!([cuts, cloth.coarsening]).to_string().into(),
        );
        record.put_numbers(&format!("cloth/{index}/bending_length"), Vec::from_iter(cloth.bending_length()));
    }
    record.put_integer("is_morphed", model.is_morphed().into());
    record.put_integer("contact_points", model.0.contact.world.point_count());
    record
}

/// The `described` model, with the first meshes and the sewn starts of a state's `record`. There is none if it has other parts, or asks for another mesh.
pub fn morphed_model(record: &Record, described: &Model) -> Option<Model> {
    let (stored, mut setup) = (record.parts("cloth"), Setup::clone(&described.0.setup));
    (stored.len() == setup.cloths.len()).then_some(())?;
    for (cloth, stored) in setup.cloths.iter_mut().zip(&stored) {
        let (cuts, coarsening): Stored = serde_json::from_slice(stored.bytes("template")?).ok()?;
        (cuts.len() == cloth.shapes().count()).then_some(())?;
        let is_meshed_alike = |(asked, (shape, edge, _)): (&Shape, &(Shape, f64, _))| {
            (asked.is_free(), asked.seed, asked.grid) == (shape.is_free(), shape.seed, shape.grid)
                && (asked.is_free()
                    || asked.cells.zip(shape.cells).map_or(asked.edge() == *edge, |cells| cells.0 == cells.1))
        };
        cloth.shapes().zip(&cuts).all(is_meshed_alike).then_some(())?;
        let cut = |(asked, (shape, edge, lines)): (&Shape, (Shape, f64, _))| {
            (asked.cut_as(&if shape.is_free() { shape.with_edge(edge) } else { shape }), lines)
        };
        let template =
            Some(Template(cloth.shapes().zip(cuts).map(cut).collect())).filter(|cuts| !cuts.0.is_empty());
        *cloth = CutCloth { template: template.map(Into::into), stage: Stage::Given, ..cloth.clone() };
        cloth.coarsening = coarsening;
        if let Some(unmorphed) = cloth.unmorphed() {
            cloth.mesh = unmorphed.cloth.cut().ok()?.mesh;
        }
        if let Some(start) = stored.rows::<3>("sewn_start") {
            *cloth = cloth.dressed(start.iter().copied().map(Vec3::from).collect());
        }
    }
    Model::taken_over(setup).ok()
}
