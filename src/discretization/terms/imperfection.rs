//! A smooth, seeded waviness. It is a function of position, so every mesh of a cloth gets the same.

use std::f64::consts::TAU;

use super::supports::Supports;
use crate::description::{Imperfection, ModelError, Part};
use crate::geometry::mesh::Surface;
use crate::numerics::math::{Random, Vec3, extent, is_positive};

const WAVES: usize = 24;
/// The longest wave fits this often into the cloth's diagonal.
const FEWEST_WAVELENGTHS: f64 = 1.0;
/// The shortest wave fits this often into the cloth's diagonal.
const MOST_WAVELENGTHS: f64 = 6.0;
/// The random waves' share of the amplitude beside regular folds.
const BESIDE_FOLDS: f64 = 0.3;

/// Each vertex's displacement along its normal. It grows from zero at the supports.
pub fn displacements(
    imperfection: Option<&Imperfection>,
    surface: &Surface,
    supports: &Supports,
) -> Result<Vec<Vec3>, ModelError> {
    let Some(&Imperfection { amplitude, seed, folds }) = imperfection else {
        return Ok(vec![Vec3::zeros(); surface.positions.len()]);
    };
    if !is_positive(amplitude) {
        return Err(Part::Key("imperfection")
            .error(format!("an amplitude of {amplitude} m has no effect"), "give a length above zero"));
    }
    let mut random = Random::new(seed);
    let (center, axis) = center_and_axis(surface);
    let unit = TAU / extent(&surface.positions);
    let mut wave = |_| {
        let number = FEWEST_WAVELENGTHS + (MOST_WAVELENGTHS - FEWEST_WAVELENGTHS) * random.fraction();
        (random.vector().normalize() * number * unit, TAU * random.fraction())
    };
    let waves: Vec<_> = (0..WAVES).map(&mut wave).collect();
    let first_crest = axis.cross(&random.vector());
    let height = |at: Vec3| {
        let rough = waves.iter().map(|(wave, phase)| (wave.dot(&at) + phase).cos()).sum::<f64>()
            / (WAVES as f64).sqrt();
        let azimuth = axis.cross(&first_crest).dot(&at).atan2(first_crest.dot(&at));
        folds.map_or(rough, |folds| (folds as f64 * azimuth).cos() + BESIDE_FOLDS * rough)
    };

    let distances = surface.distances_from(|vertex| supports.held[vertex].iter().all(Option::is_some));
    let farthest =
        distances.iter().copied().filter(|distance| distance.is_finite()).fold(f64::MIN_POSITIVE, f64::max);
    let normals = surface.normals();
    let displacement = |vertex: usize| {
        let growth = (distances[vertex] / farthest).min(1.0);
        normals[vertex] * amplitude * growth * height(surface.positions[vertex] - center)
    };
    Ok((0..surface.positions.len()).map(displacement).collect())
}

/// The centroid, and the axis that folds go round: the mean normal or, for a tube that has none, y.
fn center_and_axis(surface: &Surface) -> (Vec3, Vec3) {
    let triangles = || 0..surface.triangles.len();
    let area: f64 = triangles().map(|triangle| surface.area(triangle)).sum();
    let moment: Vec3 = triangles()
        .map(|triangle| surface.corners(triangle).iter().sum::<Vec3>() * surface.area(triangle) / 3.0)
        .sum();
    let normal: Vec3 = triangles().map(|triangle| surface.area_vector(triangle)).sum();
    (moment / area.max(f64::MIN_POSITIVE), normal.try_normalize(0.1 * area).unwrap_or(Vec3::y()))
}
