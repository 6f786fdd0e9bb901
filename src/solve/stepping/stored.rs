//! A solve as named arrays. The names are part of the checkpoint's format.

use super::simulation::{Done, Phase, Simulation};
use super::statistics::{Dent, Statistics};
use super::track::Track;
use crate::description::Settings;
use crate::discretization::{Model, Repair};
use crate::document::Record;
use crate::numerics::linear::Order;
use crate::numerics::newton::Memory;
use crate::solve::adapting::adaptation::{Adaptation, MeshLevel};
use crate::solve::continuation::iterate::Iterate;
use crate::solve::continuation::log::Log;
use crate::solve::continuation::trace::Iteration;
use crate::solve::preparing::sewing;
use crate::state::{State, model_of};

impl Simulation {
    /// The trace is left to [`with_trace`], since it only grows.
    pub(crate) fn save(&self) -> Record {
        let mut record = self.sewing().map(sewing::Progress::to_record).unwrap_or_default();
        record.put_integers("costs", self.log.rows());
        if !self.is_dressed() {
            return record;
        }
        record.nest("state", self.state.to_record());
        record.nest("statistics", statistics_record(&self.statistics));
        record.nest("adaptation", adaptation_record(&self.adaptation));
        record.nest("track", self.track.to_record());
        record.put_integer("steps_done", self.steps_done);
        record.put_integer("budget", self.settings.max_unknowns);
        record.put_number("longest_substep", self.longest);
        let Memory { radius, shifts, reusable_drift, order } = self.solver.minimizer.memory();
        record.put_number("solver/radius", radius);
        record.put_numbers("solver/shifts", shifts.into());
        record.put_number("solver/reusable_drift", reusable_drift);
        record.put_integers("solver/fresh_at", vec![self.fresh_at.steps, self.fresh_at.iterations]);
        if let Some(order) = order {
            record.put_integers("solver/order", order.nodes.to_vec());
            record.put_number("solver/order_work", order.work);
        }
        self.iterate.iter().fold(record, |record, iterate| iterate.added_to(record))
    }

    /// The solve that a `record` holds, if that is of this model and these settings.
    pub(crate) fn restore(model: &Model, settings: Settings, record: &Record) -> Option<Self> {
        let log = Log::restored(trace_of(record)?, record.integers("costs").unwrap_or_default())?;
        let Some(stored) = record.part("state") else {
            let phase = Phase::Placed(sewing::Progress::from_record(record));
            return Some(Self { phase, log, ..Self::placed(model, settings) });
        };
        let state = State::from_record(&stored, &model_of(&stored, model)?, settings.is_static())?;
        let steps_done = record.integer("steps_done").filter(|&steps| steps <= settings.steps())?;
        let mut simulation = Self::at(state, settings);
        (simulation.steps_done, simulation.longest) = (steps_done, record.number("longest_substep")?);
        (simulation.statistics, simulation.log) = (statistics_of(&record.part("statistics")?)?, log);
        simulation.fresh_at = Done { steps: steps_done, iterations: simulation.log.trace.len() };
        // Without what the solver had learnt, the solve meets the same tolerance, but not with the same bits.
        if let Some((memory, [steps, iterations])) = record.part("solver").as_ref().and_then(memory_of) {
            simulation.solver.minimizer.recall(memory);
            simulation.fresh_at = Done { steps, iterations };
        }
        simulation.track = record.part("track").as_ref().and_then(Track::from_record).unwrap_or_default();
        if let Some(adaptation) = record.part("adaptation") {
            simulation.adaptation = adaptation_of(&adaptation, model)?;
        }
        if let Some(iterate) = record.part("midway") {
            simulation.iterate = Some(Iterate::from_record(&iterate, &simulation.state)?);
        }
        Some(simulation)
    }
}

/// Each mesh is a row of four counts, of which the last is spare, and one of three numbers. What is not known is negative.
fn adaptation_record(Adaptation { levels, coarser, shortfall }: &Adaptation) -> Record {
    let mut record = Record::default();
    let numbers = |level: &MeshLevel| {
        [level.change, level.shape_error, Some(level.indicator)].map(|number| number.unwrap_or(-1.0))
    };
    record.put_integers(
        "counts",
        levels.iter().flat_map(|level| [level.step, level.unknowns, level.iterations, 0]).collect(),
    );
    record.put_numbers("numbers", levels.iter().flat_map(numbers).collect());
    record.put_numbers("peak_stress", levels.iter().map(|level| level.peak_stress).collect());
    record.put_numbers("sought", levels.iter().map(|level| level.sought).collect());
    record.put_numbers("air", levels.iter().flat_map(|level| <[f64; 3]>::from(level.air)).collect());
    coarser.iter().for_each(|state| record.nest("coarser", state.to_record()));
    shortfall.iter().for_each(|reason| record.put_bytes("shortfall", reason.clone().into()));
    record
}

pub(super) fn adaptation_of(record: &Record, model: &Model) -> Option<Adaptation> {
    let rows = record.integers("counts")?.as_chunks::<4>().0.iter().zip(record.rows::<3>("numbers")?);
    let mut airs = record.rows::<3>("air").unwrap_or_default().iter();
    let mut peaks = record.numbers("peak_stress").unwrap_or_default().iter();
    let mut soughts = record.numbers("sought").unwrap_or_default().iter();
    let levels = rows.map(|(&[step, unknowns, iterations, _], &[change, shape_error, indicator])| {
        let air = airs.next().copied().unwrap_or_default().into();
        let [change, shape_error] = [change, shape_error].map(|number| (number >= 0.0).then_some(number));
        MeshLevel {
            step,
            unknowns,
            iterations,
            change,
            shape_error,
            indicator,
            peak_stress: peaks.next().copied().unwrap_or(f64::NAN),
            air,
            sought: soughts.next().copied().unwrap_or_default(),
        }
    });
    let coarser = match record.part("coarser") {
        Some(stored) => Some(State::from_record(&stored, &model_of(&stored, model)?, true)?),
        None => None,
    };
    Some(Adaptation { levels: levels.collect(), coarser, shortfall: record.text("shortfall") })
}

fn memory_of(record: &Record) -> Option<(Memory, [usize; 2])> {
    let order = record.integers("order").zip(record.number("order_work"));
    let memory = Memory {
        radius: record.number("radius")?,
        shifts: record.numbers("shifts")?.try_into().ok()?,
        reusable_drift: record.number("reusable_drift")?,
        order: order.map(|(nodes, work)| Order { nodes: nodes.into(), work }),
    };
    Some((memory, record.integers("fresh_at")?.try_into().ok()?))
}

impl Statistics {
    fn counts(&mut self) -> [(&'static str, &mut usize); 4] {
        [
            ("parts", &mut self.parts),
            ("rough_parts", &mut self.rough_parts),
            ("retries", &mut self.retries),
            ("saddles_left", &mut self.saddles_left),
        ]
    }

    fn extremes(&mut self) -> [(&'static str, &mut f64); 8] {
        [
            ("squeeze", &mut self.squeeze),
            ("peak_kinetic", &mut self.peak_kinetic),
            ("peak_supply", &mut self.peak_supply),
            ("sewn_strain", &mut self.sewn_strain),
            ("yarn_strain", &mut self.health.yarn_strain),
            ("shear_angle", &mut self.health.shear_angle),
            ("sharpest_turn", &mut self.health.sharpest_turn),
            ("coarse_share", &mut self.health.coarse.0),
        ]
    }
}

fn statistics_record(statistics: &Statistics) -> Record {
    let (mut record, mut copy, health) = (Record::default(), statistics.clone(), &statistics.health);
    copy.counts().into_iter().for_each(|(name, count)| record.put_integer(name, *count));
    copy.extremes().into_iter().for_each(|(name, value)| record.put_number(name, *value));
    record.put_integer("retaken", statistics.retaken);
    record.put_numbers("load_path", statistics.load_path.concat());
    record.put_numbers("limit_used", health.limit_used.into_iter().collect());
    record.put_numbers("linear_strains", health.linear.into_iter().flatten().collect());
    if let (beyond, Some(warning)) = &health.unmeasured {
        record.put_numbers("unmeasured", vec![*beyond]);
        record.put_bytes("unmeasured_warning", warning.clone().into());
    }
    if let Some(Repair { places, distance, held_distance }) = statistics.repair {
        record.put_numbers("repair", vec![places as f64, distance, held_distance]);
    }
    if let Some(Dent { obstacle, depth, place, time }) = statistics.dent {
        record.put_numbers("dent", vec![obstacle as f64, depth, place.x, place.y, place.z, time]);
    }
    health.coarse.1.iter().for_each(|warning| record.put_bytes("coarse_warning", warning.clone().into()));
    record
}

fn statistics_of(record: &Record) -> Option<Statistics> {
    let mut statistics = Statistics::default();
    for (name, count) in statistics.counts() {
        *count = record.integer(name)?;
    }
    for (name, value) in statistics.extremes() {
        *value = record.number(name)?;
    }
    statistics.retaken = record.integer("retaken").unwrap_or(0);
    statistics.load_path = record.rows("load_path").unwrap_or_default().into();
    statistics.health.limit_used = record.number("limit_used");
    statistics.health.linear = record.numbers("linear_strains").and_then(|strains| strains.try_into().ok());
    statistics.health.unmeasured =
        (record.number("unmeasured").unwrap_or(0.0), record.text("unmeasured_warning"));
    statistics.health.coarse.1 = record.text("coarse_warning");
    if let Some(&[places, distance, held_distance]) = record.numbers("repair") {
        statistics.repair = Some(Repair { places: places as usize, distance, held_distance });
    }
    if let Some(&[obstacle, depth, x, y, z, time]) = record.numbers("dent") {
        statistics.dent = Some(Dent { obstacle: obstacle as usize, depth, place: [x, y, z].into(), time });
    }
    Some(statistics)
}

/// Each iteration is a row of five counts, and one of seven numbers, in the order of `newton.csv`.
pub fn with_trace(mut record: Record, trace: &[Iteration]) -> Record {
    let (mut counts, mut numbers) = (Vec::new(), Vec::new());
    for ((step, time, iteration), values, work) in trace.iter().map(Iteration::row) {
        counts.extend([step, iteration].into_iter().chain(work));
        numbers.extend([time].into_iter().chain(values));
    }
    record.put_integers("trace/counts", counts);
    record.put_numbers("trace/numbers", numbers);
    record
}

fn trace_of(record: &Record) -> Option<Vec<Iteration>> {
    let rows =
        record.integers("trace/counts")?.as_chunks::<5>().0.iter().zip(record.rows::<7>("trace/numbers")?);
    let iteration =
        |(&[step, iteration, ref work @ ..], &[time, ref values @ ..]): (&[usize; 5], &[f64; 7])| {
            Iteration::from_row(((step, time, iteration), *values, *work))
        };
    Some(rows.map(iteration).collect())
}
