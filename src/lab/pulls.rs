//! The membrane's curves from strips that were stretched in cycles.
//!
//! Along a yarn, a long strip is strained evenly, and its first loading is the curve. On the bias the jaws hold back a wedge at each end, and
//! the yarns that bound it stretch. So the curve of shear is found by simulating that strip.

use nalgebra::DVector;

use super::fitted::{Comparison, Fitted, Measurement, Varied};
use super::least_squares::{minimize, misfit};
use super::raw::Trial;
use super::rig::Rig;
use super::strip::extension_at;
use super::{LabError, Log};
use crate::description::{ModelError, require};
use crate::material::{Card, Fabric, LEAST_RECOVERY, Measure, Recording, Rows};
use crate::state::State;

/// The uncertainty of a strip's extension.
struct Uncertainty {
    /// As a share of the extension.
    share: f64,
    /// As a share of the strip's length.
    least: f64,
}

const OF_LONG: Uncertainty = Uncertainty { share: 0.03, least: 0.0005 };
/// A short strip is mostly ends, where it slips in the jaws.
const OF_SHORT: Uncertainty = Uncertainty { share: 0.2, least: 0.0025 };
/// The rows of the curve of shear.
const KNOTS: usize = 6;
/// The factor from the force of one row of the curve of shear to the next's.
const KNOT_RATIO: f64 = 3.0;
/// On the bias, a hinged frame's force is about this share of the strip's. That only places the rows and starts the search.
const FRAME_FORCE: f64 = 0.4;
/// On the bias, the tangent of a hinged frame's angle is about this many times the strip's extension.
const FRAME_TANGENT: f64 = 4.0;
/// The change in the residuals, in uncertainties, that is not worth a step.
const ENOUGH: f64 = 0.3;

/// A strip's recording, tared, as extension and force per width.
pub struct Pulled {
    name: String,
    angle: f64,
    size: [f64; 2],
    rows: Rows,
    /// Where it is compared: half way through the first pull, and at the end of each.
    marks: Vec<(String, [f64; 2])>,
}

impl Pulled {
    pub fn new(direction: &str, angle: f64, trial: &Trial) -> Result<Self, ModelError> {
        let (name, tare) =
            (format!("{direction} strip of {:.0} mm", 1e3 * trial.length), trial.tare().unwrap_or(0.0));
        let row = |row: &[f64; 2]| [row[0] / trial.length - 1.0, (row[1] - tare) / trial.width];
        let pulls = Vec::from_iter(
            trial.strokes.iter().step_by(2).map(|stroke| Vec::from_iter(stroke.iter().map(row))),
        );
        let end = |pull: &Rows| pull.iter().copied().max_by(|a, b| a[1].total_cmp(&b[1])).unwrap_or_default();
        let half = end(&pulls[0])[1] / 2.0;
        let first = ("half of pull 1".into(), [Recording(&pulls[0]).first_at(half).unwrap_or(0.0), half]);
        let ends = pulls
            .iter()
            .enumerate()
            .map(|(index, pull)| (format!("the end of pull {}", index + 1), end(pull)));
        let marks =
            Vec::from_iter([first].into_iter().chain(ends).filter(|mark| mark.1[0] > 0.0 && mark.1[1] > 0.0));
        let rows = trial.strokes.iter().flatten().map(row).collect();
        let pulled = Self { name, angle, size: [trial.length, trial.width], rows, marks };
        require(
            !pulled.marks.is_empty() && !pulled.loading().is_empty(),
            format!("the {} is never pulled taut", pulled.name),
            "check its `length`, and that each sample is a distance in cm and then a force in gf",
        )?;
        Ok(pulled)
    }

    /// A strip that was a little taut at its stated length would start too stiff, so rows are dropped until it starts convex.
    fn loading(&self) -> Rows {
        let rows = Recording(&self.rows).loading();
        let starts_convex = |pair: &[[f64; 2]]| pair[0][1] * pair[1][0] <= pair[1][1] * pair[0][0];
        let mut rows = rows[rows.windows(2).position(starts_convex).unwrap_or(0)..].to_vec();
        rows.truncate(Measure::Stretch.rising(&rows));
        rows
    }

    fn load(&self) -> f64 {
        Recording(&self.rows).peak()
    }

    /// Its first pull or, if it `is_cycled`, that with its way back.
    fn simulate(
        &self,
        fabric: &Fabric,
        is_cycled: bool,
        log: &mut Log,
    ) -> Result<([Rows; 2], State), LabError> {
        Rig { fabric, angle: self.angle, log }.in_jaws(self.size, |jaws| {
            Ok([jaws.pull(self.load())?, if is_cycled { jaws.release()? } else { Vec::new() }])
        })
    }
}

fn measurement(name: String, value: f64, Uncertainty { share, least }: Uncertainty) -> Measurement {
    Measurement { name, value, uncertainty: (share * value).max(least) }
}

/// The strips of the warp, the weft and the bias.
pub struct Pulls(pub Vec<Vec<Pulled>>);

impl Pulls {
    fn long(&self, direction: usize) -> &Pulled {
        &self.0[direction][self.0[direction].len() - 1]
    }

    /// Gives the `fabric` its membrane, and compares every strip.
    pub fn fit(&self, mut fabric: Fabric, log: &mut Log, observe: impl Fn(f64)) -> Result<Fitted, LabError> {
        for yarn in 0..2 {
            fabric.set_stretch_curve(yarn, self.long(yarn).loading());
            fabric.curves.losses[yarn] = 1.0 - Recording(&self.long(yarn).rows).recovery().unwrap_or(1.0);
        }
        let (error, converged) = self.fit_shear(&mut fabric, log, observe)?;
        self.fit_recovery(&mut fabric, log)?;

        let strips = self.0.iter().flat_map(|of_direction| {
            of_direction.iter().rev().enumerate().map(|(index, strip)| (strip, index == 0))
        });
        let (strips, mut last) = (Vec::from_iter(strips), Log::new(&log.options));
        let cycles = last.side_by_side(&strips, |(strip, _), log| strip.simulate(&fabric, true, log));
        let (mut measurements, mut comparisons) = (Vec::new(), Vec::new());
        for (&(strip, is_long), cycle) in strips.iter().zip(cycles) {
            let (strokes, role) = (cycle?.0, if is_long { "" } else { ", left out of the fit" });
            for (place, [extension, force]) in &strip.marks {
                let name = format!("extension of the {} at {place}, {force:.1} N/m{role}", strip.name);
                let measured = measurement(name, *extension, if is_long { OF_LONG } else { OF_SHORT });
                measurements.push((measured, extension_at(&strokes[0], *force)));
            }
            let taut = Vec::from_iter(strip.rows.iter().copied().filter(|row| row[0] >= 0.0));
            comparisons
                .push(Comparison::tensile(format!("The {}{role}", strip.name), [&taut, &strokes.concat()]));
        }
        log.iterations += last.iterations;
        // The jaws' corners strain the yarns beyond what any strip was pulled to. That says nothing of the card.
        last.health.unmeasured = Default::default();
        let shear =
            Varied { name: "shear".into(), factor: 1.0, error, values: vec![fabric.shear], unit: "N/m" };
        let card = Card::of(None, fabric, Vec::new());
        Ok(Fitted { card, varied: vec![shear], measurements, comparisons, converged, log: last })
    }

    /// The rows' forces are fixed. The unknowns are the logarithms of the steps in the tangent of their angles, so any values give a
    /// curve that rises. Returns the first's error, and whether the search converged.
    fn fit_shear(
        &self,
        fabric: &mut Fabric,
        log: &mut Log,
        observe: impl Fn(f64),
    ) -> Result<(Option<f64>, bool), LabError> {
        let strip = self.long(2);
        let loading = strip.loading();
        let loads = Vec::from_iter((0..KNOTS).rev().map(|knot| strip.load() / KNOT_RATIO.powi(knot as i32)));
        let extensions =
            Vec::from_iter([0.0].into_iter().chain(loads.iter().map(|&load| extension_at(&loading, load))));
        let with = |logarithms: &DVector<f64>| {
            let (mut fabric, mut tangent) = (fabric.clone(), 0.0);
            let row = |knot: usize| {
                tangent += FRAME_TANGENT * (extensions[knot + 1] - extensions[knot]) * logarithms[knot].exp();
                [tangent.atan(), FRAME_FORCE * loads[knot]]
            };
            fabric.set_shear_curve((0..KNOTS).map(row).collect());
            fabric
        };
        let rows = Vec::from_iter(loading.iter().copied().chain(strip.marks.iter().map(|mark| mark.1)));
        let minimum = minimize(KNOTS, ENOUGH, LabError::is_stop, |logarithms| {
            let pull = &strip.simulate(&with(logarithms), false, log)?.0[0];
            let miss = |row: &[f64; 2]| {
                measurement(String::new(), row[0], OF_LONG).residual(extension_at(pull, row[1]))
            };
            // Neighbouring steps are expected to differ by less than a factor of e. That settles those which the strip does not feel.
            let roughness = logarithms.as_slice().windows(2).map(|pair| pair[1] - pair[0]);
            let residuals = DVector::from_vec(rows.iter().map(miss).chain(roughness).collect());
            observe(misfit(&residuals));
            Ok::<_, LabError>(residuals)
        })?;
        *fabric = with(&minimum.unknowns);
        Ok((minimum.errors[0], minimum.converged))
    }

    /// A first loading does not feel the recovery in shear, and the work that is stored at its end is linear in it.
    fn fit_recovery(&self, fabric: &mut Fabric, log: &mut Log) -> Result<(), LabError> {
        let Some(measured) = Recording(&self.long(2).rows).recovery() else { return Ok(()) };
        let most = 1.0 - LEAST_RECOVERY;
        let recovery = |&loss: &f64, log: &mut Log| {
            let energies =
                self.long(2).simulate(&fabric.clone().shear_recovery(1.0 - loss), false, log)?.1.energies();
            let stored = energies.term("membrane").unwrap_or(0.0);
            Ok(stored / (stored + energies.entry("law_loss").unwrap_or(0.0)))
        };
        let ends =
            log.side_by_side(&[0.0, most], recovery).into_iter().collect::<Result<Vec<f64>, LabError>>()?;
        let share = (ends[0] - measured) / (ends[0] - ends[1]);
        fabric.curves.losses[2] = if share > 0.0 { most * share.min(1.0) } else { 0.0 };
        Ok(())
    }
}
