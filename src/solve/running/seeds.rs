//! A static scene from other imperfections. The spread between their patterns of folds is no error: finer meshes do not shrink it.

use super::scene::Scene;
use super::solution::Solution;
use crate::description::Settings;
use crate::numerics::math::range_of;
use crate::results::Reading;

/// Over the seeds that converged, the scene's own among them.
pub struct Spread {
    pub count: usize,
    /// The root mean square of the distance between two shapes, over every pair and the vertices of the first meshes (m).
    pub shape: f64,
    pub readings: Vec<Range>,
}

pub struct Range {
    /// The first seed's.
    pub reading: Reading,
    pub mean: f64,
    /// The sample standard deviation.
    pub deviation: f64,
    pub bounds: [f64; 2],
}

impl Settings {
    /// How far each further seed is past the scene's own.
    pub(crate) fn seed_offsets(&self) -> std::ops::Range<usize> {
        1..if self.is_static() { self.seeds } else { 1 }
    }
}

impl Solution {
    /// The solves from the further [seeds](Settings::seeds), in order.
    pub fn other_seeds(&self) -> &[Self] {
        &self.others
    }

    /// Adds the solves from the further seeds. `solve` is given each one's offset and scene. To stop one stops the whole.
    pub(crate) fn with_other_seeds<E>(
        mut self,
        solve: &mut dyn FnMut(usize, &Scene) -> Result<Self, E>,
    ) -> Result<Self, E> {
        if self.failure.is_some() {
            return Ok(self);
        }
        for offset in self.scene.settings.seed_offsets() {
            let mut scene = self.scene.clone();
            (scene.settings.seeds, scene.origin.level) = (1, format!("seed {offset}"));
            scene.origin.name = format!("{}, seed + {offset}", scene.origin.name);
            match scene.model.reseeded(offset as u64) {
                Ok(model) => scene.model = model,
                Err(error) => {
                    self.scene.warnings.push(format!("no other seed could be tried: {error}"));
                    break;
                }
            }
            let other = solve(offset, &scene)?;
            if other.is_stopped() {
                return Ok(Self { failure: other.failure, ..self });
            }
            let failed =
                other.failure().map(|error| format!("seed + {offset} is left out of the spread: {error}"));
            self.scene.warnings.extend(failed);
            self.others.push(other);
        }
        Ok(self)
    }

    /// How far the seeds' results lie apart, if at least two have converged.
    pub(crate) fn spread(&self) -> Option<Spread> {
        let runs = Vec::from_iter([self].into_iter().chain(&self.others).filter(|run| run.failure.is_none()));
        let count = (runs.len() > 1).then_some(runs.len() as f64)?;
        let shapes = Vec::from_iter(
            runs.iter().map(|run| Vec::from_iter(run.state().cloths().flat_map(|cloth| cloth.positions()))),
        );
        let pairs = shapes.iter().flat_map(|a| shapes.iter().flat_map(move |b| a.iter().zip(b)));
        let squares: f64 = pairs.map(|(a, b)| (a - b).norm_squared()).sum();
        let readings = Vec::from_iter(runs.iter().map(|run| self.scene.readings(run.state())));
        let range = |reading: &Reading| {
            // A section that one seed's shape does not have leaves its reading without a spread.
            let value_in =
                |run: &Vec<Reading>| Some(run.iter().find(|other| other.name == reading.name)?.value);
            let values: Vec<f64> = readings.iter().map(value_in).collect::<Option<_>>()?;
            let mean = values.iter().sum::<f64>() / count;
            let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
            let bounds = range_of(values.iter().copied().chain([reading.value]));
            Some(Range { reading: reading.clone(), mean, deviation: variance.sqrt(), bounds })
        };
        Some(Spread {
            count: runs.len(),
            shape: (squares / (count * (count - 1.0) * shapes[0].len() as f64)).sqrt(),
            readings: readings[0].iter().filter_map(range).collect(),
        })
    }
}
