//! A cloth's wind and pressure, and the vortex lattice of all the cloths.

use std::collections::HashMap;
use std::sync::Arc;

use super::refinement::Level;
use crate::description::{CutCloth, Gusts, ModelError, Part, Profile, Setup, Wind};
use crate::discretization::lifting::{Lifter, Lifting};
use crate::discretization::piece::Piece;
use crate::discretization::surface::given::Given;
use crate::discretization::surface::select::select;
use crate::element::{Air, Gust, Stream, WindField};
use crate::geometry::mesh::{PlanformError, Surface, cubic};
use crate::numerics::math::{Vec3, extent, is_finite, is_non_negative, is_positive};

/// The influences of so many rings take 450 MB.
const MAX_RINGS: usize = 2500;
/// A direction is level, and a cloth is clear of the mirror, to within this share.
const LEVEL: f64 = 1e-3;

pub fn air(cloth: &CutCloth, given: &Given, piece: &Piece, gravity: Vec3) -> Result<Option<Air>, ModelError> {
    let wind = cloth.wind.clone().unwrap_or(Wind::new(Vec3::zeros()).density(0.0));
    let (field, [across, along]) = (field(&wind, gravity)?, wind.coefficients);
    let (faces, by_face) =
        (given.mesh.faces.iter().copied().max().unwrap_or(0), cloth.face_pressures.as_deref());
    let count = by_face.map_or(faces, <[f64]>::len);
    Part::Key("pressure").require(
        count == faces,
        format!("there are {count} pressures for {faces} faces"),
        "give one for each face of the mesh",
    )?;
    let pressure = |face: usize| cloth.pressure + by_face.map_or(0.0, |pressures| pressures[face - 1]);
    Part::Key("pressure").require(
        (1..=faces).all(|face| pressure(face).is_finite()),
        "is not finite",
        "give a finite pressure",
    )?;
    let (vertices, facets) = match piece.curved() {
        Some(curved) => (curved.mesh.nodes.as_flattened(), cubic::FACETS.len()),
        None => (piece.surface.triangles.as_flattened(), 1),
    };
    let across = if cloth.lifting_wind().is_none() { across } else { 0.0 };
    Ok((wind.density > 0.0 || (1..=faces).any(|face| pressure(face) != 0.0)).then(|| Air {
        cloth: piece.index,
        nodes: vertices.iter().map(|&vertex| piece.node(vertex)).collect(),
        pressures: piece
            .surface
            .faces
            .iter()
            .step_by(facets)
            .map(|&face| pressure(given.original_face(face)))
            .collect(),
        is_cubic: piece.curved().is_some(),
        wind: field,
        resistance: [across, along].map(|coefficient| wind.density * coefficient / 2.0),
    }))
}

fn field(wind: &Wind, gravity: Vec3) -> Result<WindField, ModelError> {
    let &Wind { velocity, density, coefficients, gusts, profile, .. } = wind;
    Part::Key("wind").require(
        gusts.is_none_or(|Gusts { strength, period, .. }| is_non_negative(strength) && is_positive(period))
            && is_finite(&velocity)
            && [density, coefficients[0], coefficients[1]].into_iter().all(is_non_negative),
        "the wind is impossible",
        "give finite values, with no density, coefficient or gust below zero, and a period above zero",
    )?;
    Part::Key("wind").require(
        profile.is_none_or(|Profile { height, exponent, twist }| {
            is_positive(height) && (0.0..=1.0).contains(&exponent) && twist.abs() <= 1.6
        }),
        "its profile is impossible",
        "give a height above zero, an exponent from 0 to 1, such as 0.11, and a twist up to \"90 deg\"",
    )?;
    let against_gravity = (-gravity).try_normalize(0.0).unwrap_or(wind.up.axis());
    let (point, normal) = wind.mirror.map_or((Vec3::zeros(), against_gravity), |mirror| {
        (mirror.point, mirror.normal.unwrap_or(wind.up.axis()))
    });
    let up = normal.normalize() * if normal.dot(&against_gravity) < 0.0 { -1.0 } else { 1.0 };
    Part::Key("wind").require(
        is_finite(&up) && is_finite(&point),
        "its mirror is no plane",
        "give a point, and a normal that is not zero",
    )?;
    let (speed, heading) = wind.boat.map_or((0.0, -Vec3::x()), |boat| (boat.speed, boat.heading.normalize()));
    Part::Key("wind").require(
        wind.boat.is_none() || (is_non_negative(speed) && heading.dot(&up).abs() <= LEVEL),
        "the boat's speed is below zero, or its heading is not level",
        "give a level direction, such as [-1, 0, 0]",
    )?;
    Part::Key("wind").require(
        wind.mirror.is_none() || velocity.dot(&up).abs() <= LEVEL * velocity.norm(),
        "it blows through its mirror",
        "give a velocity along that plane",
    )?;
    let gusts = gusts.map_or(Vec::new(), |gusts| Gust::waves(gusts.strength, gusts.period, gusts.seed));
    let profile = profile.map(|profile| [profile.height, profile.exponent, profile.twist]);
    Ok(WindField { velocity, profile, gusts, base: up * up.dot(&point), up, speed, heading })
}

pub fn lifting(setup: &Setup, lifters: Vec<Lifter>, pieces: &[Piece]) -> Result<Option<Lifting>, ModelError> {
    let Some(wind) = setup.cloths.iter().find_map(|cloth| cloth.lifting_wind()) else { return Ok(None) };
    let (field, cells) = (field(wind, setup.gravity)?, wind.cells);
    let blame = |cloth: usize, error: ModelError| error.in_cloth(cloth, &pieces[cloth].name);
    for lifter in &lifters {
        check(&setup.cloths[lifter.cloth], lifter, wind, &field)
            .map_err(|error| blame(lifter.cloth, error))?;
    }
    let fits = |sheets: usize| {
        Part::Key("wind").require(
            cells[0] >= 3
                && cells[1] >= 6
                && cells[0].saturating_mul(cells[1]).saturating_mul(sheets) <= MAX_RINGS,
            format!("a lattice cannot have {cells:?} cells on each of {sheets} sails"),
            format!("give at least [3, 6], and at most {MAX_RINGS} cells in all"),
        )
    };
    fits(lifters.len())?;
    let stream = Stream { wind: field, density: wind.density, has_mirror: wind.mirror.is_some() };
    let lifting = Lifting::new(stream, cells, lifters, pieces).map_err(|(cloth, error)| {
        let (part, remedy) = match error {
            PlanformError::NotTrailing => (
                Part::Key("trailing_edge"),
                "select the whole of the side that the air leaves, or leave this out",
            ),
            _ => (
                Part::Key("wind"),
                "a vortex lattice needs an open sheet with the wind along it; else use model = \"drag\"",
            ),
        };
        blame(cloth, part.error(error, remedy))
    })?;
    fits(lifting.grid.sheets).map(|()| Some(lifting))
}

/// A lattice in the wind of another `setup`, which has the `new` pieces.
pub fn nudged(
    lifting: &Lifting,
    setup: &Setup,
    [old, new]: [&[Piece]; 2],
) -> Result<Arc<Lifting>, ModelError> {
    let is_recut = old.iter().zip(new).any(|(old, new)| old.surface.positions != new.surface.positions);
    let mut lifting = is_recut.then(|| lifting.recut(old, new)).flatten().unwrap_or_else(|| lifting.clone());
    if let Some(wind) = setup.cloths.iter().find_map(|cloth| cloth.lifting_wind()) {
        lifting.stream =
            Stream { wind: field(wind, setup.gravity)?, density: wind.density, ..lifting.stream };
    }
    Ok(Arc::new(lifting))
}

fn check(
    cloth: &CutCloth,
    Lifter { start, .. }: &Lifter,
    wind: &Wind,
    field: &WindField,
) -> Result<(), ModelError> {
    Part::Key("wind").require(
        cloth.lifting_wind().is_some_and(|its| Wind { model: wind.model, ..its.clone() } == *wind),
        "its wind differs from that of another lifting surface",
        "give them one [wind], since they act on each other",
    )?;
    Part::Key("wind").require(
        cloth.tear.is_none(),
        "a vortex lattice cannot follow cloth that tears",
        "leave out `tear`, or use model = \"drag\"",
    )?;
    Part::Key("wind").require(
        !start.triangles.is_empty(),
        "it has no triangles for a vortex lattice",
        "give it a wind of its own",
    )?;
    let reaches = |sense: f64| {
        let margin = LEVEL * extent(&start.positions);
        start.positions.iter().any(|at| sense * field.up.dot(&(at - field.base)) > margin)
    };
    Part::Key("wind").require(
        wind.mirror.is_none() || !(reaches(1.0) && reaches(-1.0)),
        "it passes through the wind's mirror",
        "put the mirror at the level of the sea or the deck, under the foot",
    )
}

/// The cloth as a lifting surface, if it is one.
pub fn lifter(
    cloth: &CutCloth,
    given: &Given,
    level: &Level,
    index: usize,
) -> Result<Option<Lifter>, ModelError> {
    let part = Part::Key("trailing_edge");
    if cloth.lifting_wind().is_none() {
        let remedy = "leave it out, or set the wind's `model`";
        part.require(cloth.trailing_edge.is_none(), "only a vortex lattice has one", remedy)?;
        return Ok(None);
    }
    let stated = cloth.trailing_edge.as_ref().map(|selection| select(selection, given, part)).transpose()?;
    let start = Surface { positions: level.starts(), ..level.surface.clone() };
    let trailing = stated.map(|vertices| along_rim(&start, &vertices, given.surface.positions.len()));
    Ok(Some(Lifter { cloth: index, start, trailing }))
}

/// Some of the `known` first vertices, with those that refinement has put between them on the boundary.
fn along_rim(surface: &Surface, vertices: &[usize], known: usize) -> Vec<usize> {
    let next = HashMap::<_, _>::from_iter(
        surface.edges.iter().filter(|edge| edge.second.is_none()).map(|edge| edge.ends.into()),
    );
    let mut all = vertices.to_vec();
    for first in vertices {
        let onward = || std::iter::successors(next.get(first), |&vertex| next.get(vertex)).take(next.len());
        if onward().find(|&&vertex| vertex < known).is_some_and(|last| vertices.contains(last)) {
            all.extend(onward().take_while(|&&vertex| vertex >= known));
        }
    }
    all.sort_unstable();
    all
}
