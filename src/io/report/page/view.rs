//! The viewer's data, as JSON that is safe inside a script element.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::io::animation::{Animation, Packed, Shot, Triangles, shown};
use crate::io::pictures::canvas::OBSTACLE;
use crate::io::pictures::preview::{CLOTHS, framed, view_of};
use crate::numerics::math::Vec3;
use crate::results::{FIELDS, FIT_FIELDS, FIT_SCALES, Field, GarmentFit, Legend};
use crate::state::State;

/// The fields that only the last shot has, besides a garment's fit.
const LAST_FIELDS: [(Field, Legend); 2] = [
    (Field::AirPressure, ("air_pressure", "air pressure", "Pa", 1.0)),
    (Field::Wrinkling, ("wrinkling", "wrinkling", "", 1.0)),
];

/// What is drawn over the last shot: the edges of seams, and places with their numbers.
#[derive(Default)]
pub struct Overlay {
    pub seams: Vec<[Vec3; 2]>,
    pub marks: Vec<(usize, Vec3)>,
}

pub fn packed(values: &Packed) -> Value {
    json!([values.range[0], values.range[1], BASE64_STANDARD.encode(values.shares.as_flattened())])
}

pub fn words(words: impl Iterator<Item = u32>) -> String {
    BASE64_STANDARD.encode(words.flat_map(u32::to_le_bytes).collect::<Vec<_>>())
}

pub fn corners(triangles: &Triangles) -> String {
    words(triangles.as_flattened().iter().copied())
}

/// `mesh` is the place of its triangles.
pub fn shot(shot: &Shot, mesh: usize) -> Value {
    let points = |points: &[[f32; 3]]| words(points.as_flattened().iter().map(|value| value.to_bits()));
    json!({
        "label": shot.label,
        "mesh": mesh,
        "ends": shot.ends,
        "positions": shot.positions.each_ref().map(packed),
        "fields": shot.fields.each_ref().map(packed),
        "pins": points(&shot.pins),
        "springs": points(shot.springs.as_flattened()),
        "obstacles": shot.obstacles,
        "poses": Vec::from_iter(shot.poses.iter().map(|pose| pose.as_ref().map(|axes| axes.each_ref().map(packed)))),
    })
}

fn legend((key, name, unit, factor): &Legend) -> Value {
    let names = (*key == "wrinkling").then_some(["taut", "wrinkled", "slack"]);
    json!({ "name": name, "unit": unit, "factor": factor, "isRooted": *key == "contact_pressure", "names": names })
}

/// What all the shots of an animation share.
pub fn stage(animation: &Animation, state: &State) -> Value {
    let scenery = animation.scenery(state).into_iter().map(|(points, triangles)| {
        let positions = [0, 1, 2].map(|axis| packed(&Packed::new(points.iter().map(|at| at[axis]))));
        json!({ "positions": positions, "triangles": corners(&triangles) })
    });
    json!({
        "upright": <[[f64; 3]; 3]>::from(state.model.0.upright().into_inner().transpose()),
        "isStatic": state.is_static,
        "view": view_of(state),
        "framed": framed(state),
        "colors": CLOTHS,
        "obstacle": OBSTACLE,
        "bounds": animation.bounds().map(<[f64; 3]>::from),
        "fields": FIELDS.each_ref().map(legend),
        "scenery": Vec::from_iter(scenery),
    })
}

/// `fits` has one for each cloth of `state`, which is that of the last shot, or none.
pub fn data(animation: &Animation, state: &State, fits: &[GarmentFit], overlay: &Overlay) -> String {
    // The stretch is among the fields of every shot.
    let of_fit = if fits.is_empty() { 0..0 } else { 1..FIT_FIELDS.len() };
    let mut last = Vec::from_iter(of_fit.map(|field| {
        (FIT_FIELDS[field], Vec::from_iter(fits.iter().flat_map(|fit| &fit.fields[field]).copied()))
    }));
    let applies = [
        state.cloths().any(|cloth| cloth.is_in_air()),
        state.cloths().any(|cloth| cloth.wrinkling().is_some()),
    ];
    for ((field, label), _) in LAST_FIELDS.into_iter().zip(applies).filter(|entry| entry.1) {
        let padded = state.fine_cloths().flat_map(|cloth| {
            cloth
                .field(field)
                .values
                .into_iter()
                .chain(std::iter::repeat(0.0))
                .take(cloth.mesh().positions().len())
        });
        last.push((label, padded.collect()));
    }
    let kept = if last.is_empty() { Vec::new() } else { shown(state).1 };
    // The last shot may be of another state, as in a study.
    last.retain(|_| animation.shots.last().is_some_and(|shot| shot.positions[0].shares.len() == kept.len()));
    let last_fields =
        last.iter().map(|(_, values)| packed(&Packed::new(kept.iter().map(|&vertex| values[vertex]))));
    let mut stage = stage(animation, state);
    stage["fields"] = FIELDS.iter().chain(last.iter().map(|field| &field.0)).map(legend).collect();
    for field in stage["fields"].as_array_mut().into_iter().flatten().filter(|_| !fits.is_empty()) {
        let scale = FIT_FIELDS.iter().zip(FIT_SCALES).find(|(legend, _)| field["name"] == legend.1);
        field["most"] = json!(scale.map(|scale| scale.1));
    }
    let floats = |points: &[Vec3]| words(points.iter().flatten().map(|&value| (value as f32).to_bits()));
    let (numbers, places): (Vec<_>, Vec<_>) = overlay.marks.iter().copied().unzip();
    let data = json!({
        "stage": stage,
        "overlay": { "seams": floats(overlay.seams.as_flattened()), "marks": floats(&places), "numbers": numbers },
        "lastFields": Vec::from_iter(last_fields),
        "meshes": Vec::from_iter(animation.meshes.iter().map(|mesh| corners(mesh))),
        "shots": Vec::from_iter(animation.shots.iter().zip(&animation.mesh_of).map(|(moment, &mesh)| shot(moment, mesh))),
    });
    data.to_string().replace('<', "\\u003c")
}
