//! The places that some of a motion's vertices go through, which its [check](super::checking) is held against.

use crate::description::Settings;
use crate::discretization::Model;
use crate::document::Record;
use crate::numerics::math::Vec3;
use crate::state::State;

/// So many vertices are followed, each of which stands for the same mass.
const FOLLOWED: usize = 200;
/// Their places are kept after about so many steps at most.
const MOMENTS: usize = 50;

#[derive(Clone, Default)]
pub struct Track {
    /// Each one's cloth, and its vertex in the mesh that was given.
    vertices: Vec<[usize; 2]>,
    /// A time, and their places then.
    pub(super) moments: Vec<(f64, Vec<Vec3>)>,
}

/// What the check of a motion found.
#[derive(Clone, Copy)]
pub struct MotionError {
    /// The estimate at its worst time, as long as the two motions were alike.
    pub worst: f64,
    /// When they ceased to be, or the check failed.
    pub parted_at: Option<f64>,
}

impl Track {
    /// Chooses the vertices, before any can tear. A motion that is resumed with no track keeps none, since that would miss its worst time.
    pub(super) fn begin(&mut self, start: &State, settings: &Settings) {
        if start.time == 0.0 && !settings.is_endless && !settings.is_check {
            self.vertices = followed(start.model.flat());
        }
    }

    /// Takes note of the `state` after so many steps. A check's steps are twice as long, so only even numbers will do, and the end.
    pub(super) fn follow(&mut self, state: &State, done: usize, settings: &Settings) {
        let steps = settings.steps();
        let is_due = done == steps || done.is_multiple_of(2 * steps.div_ceil(2 * MOMENTS));
        if is_due && !self.vertices.is_empty() {
            self.moments.push((state.time, self.places(state)));
        }
    }

    pub(super) fn places(&self, state: &State) -> Vec<Vec3> {
        let cloths = Vec::from_iter(state.cloths().map(|cloth| cloth.positions()));
        self.vertices.iter().filter_map(|&[cloth, vertex]| cloths.get(cloth)?.get(vertex).copied()).collect()
    }

    pub(super) fn to_record(&self) -> Record {
        let mut record = Record::default();
        record.put_integers("vertices", self.vertices.concat());
        record.put_numbers("times", self.moments.iter().map(|moment| moment.0).collect());
        record.put_numbers(
            "places",
            self.moments.iter().flat_map(|moment| &moment.1).flatten().copied().collect(),
        );
        record
    }

    pub(super) fn from_record(record: &Record) -> Option<Self> {
        let vertices = record.integers("vertices")?.as_chunks().0.to_vec();
        let places = record.rows::<3>("places")?.chunks(vertices.len().max(1));
        let places = places.map(|places| places.iter().map(|&place| place.into()).collect());
        Some(Self { moments: record.numbers("times")?.iter().copied().zip(places).collect(), vertices })
    }
}

/// The vertices at equal steps of the running sum of the masses.
fn followed(model: &Model) -> Vec<[usize; 2]> {
    let (model, mut sums, mut total) = (&*model.0, Vec::new(), 0.0);
    for piece in &model.pieces {
        for (given, &vertex) in piece.vertex_of.iter().enumerate() {
            total += model.space.mass[model.potential.layout.unknowns(piece.node(vertex)).start];
            sums.push((total, [piece.index, given]));
        }
    }
    let at = |share: f64| sums.get(sums.partition_point(|sum| sum.0 < share * total)).map(|sum| sum.1);
    (0..FOLLOWED).filter_map(|index| at((index as f64 + 0.5) / FOLLOWED as f64)).collect()
}
