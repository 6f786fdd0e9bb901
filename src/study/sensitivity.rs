//! The derivative of each smooth probe of a static solve by each of its parameters, and the uncertainty that those leave in it.

use std::time::{Duration, Instant};

use crate::description::{CutCloth, ModelError, Probe, Setup, require};
use crate::numerics::math::{difference, dot};
use crate::numerics::sorting::Sorting;
use crate::numerics::threads;
use crate::results::{ProbeGradient, Reading};
use crate::solve::{Linearized, Multipliers, Residual, STOPPED, Solution};
use crate::state::State;

/// Within this share of a buckling load, a derivative holds over too small a range to be of use.
const NEAR_BUCKLING: f64 = 0.05;

pub type Nudge = Box<dyn Fn(&mut Setup) + Sync>;

pub struct Parameter {
    pub key: String,
    pub unit: &'static str,
    pub value: f64,
    pub change: Change,
    /// The number that was measured, which several may share, and its standard deviation.
    pub uncertainty: Option<(String, f64)>,
}

pub enum Change {
    /// Held unknowns, each with its derivative by the parameter.
    Moves(Vec<(usize, f64)>),
    /// A small step of it, and what that does to the description.
    Model(f64, Nudge),
}

impl Change {
    /// A `step` that changes the shapes of a `cloth`, whose mesh is morphed to follow them.
    pub fn of_cut(step: f64, cloth: usize, nudge: impl Fn(&mut CutCloth) + Sync + 'static) -> Self {
        let nudge = move |setup: &mut Setup| {
            setup.cloths[cloth].keep_mesh();
            nudge(&mut setup.cloths[cloth]);
        };
        Self::Model(step, Box::new(nudge))
    }
}

/// The derivative of one reading by one number, in SI units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sensitivity {
    /// The reading's name, such as `"tip_y"`.
    pub probe: String,
    /// The number's key, as `--set` spells it.
    pub key: String,
    /// The number.
    pub value: f64,
    /// Its unit.
    pub unit: &'static str,
    /// The change of the reading for each unit of that.
    pub derivative: f64,
}

/// What the uncertainties on the cards leave in one reading, if they are independent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Uncertainty {
    /// The reading's name.
    pub probe: String,
    /// Its standard deviation.
    pub deviation: f64,
    /// Each uncertain number's key, and the deviation that it alone would cause. The largest is first.
    pub causes: Vec<(String, f64)>,
}

/// The derivatives of an equilibrium, on its own mesh and in its own folds.
#[derive(Clone, Debug)]
pub struct Sensitivities {
    pub(crate) readings: Vec<Reading>,
    rows: Vec<Sensitivity>,
    uncertainties: Vec<Uncertainty>,
    buckling_margin: f64,
    warnings: Vec<String>,
    pub(crate) wall: Duration,
}

impl Sensitivities {
    /// One for each reading and each number.
    pub fn rows(&self) -> &[Sensitivity] {
        &self.rows
    }

    /// The derivative of a reading by a key.
    pub fn derivative(&self, probe: &str, key: &str) -> Option<f64> {
        self.rows.iter().find(|row| row.probe == probe && row.key == key).map(|row| row.derivative)
    }

    /// One for each reading, if any card states an uncertainty.
    pub fn uncertainties(&self) -> &[Uncertainty] {
        &self.uncertainties
    }

    /// The share by which the loads and moves would have to rise or fall for the softest mode to lose its stiffness, to first order.
    pub fn buckling_margin(&self) -> f64 {
        self.buckling_margin
    }

    /// What has no derivative, and what the derivatives leave out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn is_near_buckling(&self) -> bool {
        self.buckling_margin < NEAR_BUCKLING
    }
}

/// Some readings with their slopes, and their probe if they follow from more than the shape.
pub struct Target {
    pub readings: Vec<(Reading, ProbeGradient)>,
    pub probe: Option<Probe>,
}

impl Target {
    /// There is none if the `probe` is not smooth.
    pub fn of(probe: &Probe, state: &State) -> Option<Self> {
        let readings = probe.read(state)?.into_iter().zip(probe.slopes(state)?).collect();
        Some(Self { readings, probe: (!probe.is_of_shape()).then(|| probe.on_outline(state)) })
    }
}

/// In words, why a `probe` is no [`Target`].
pub fn why_not_smooth(probe: &Probe) -> String {
    format!("probe {:?} is a peak or has a loss in it, and so has no derivative", probe.name)
}

impl Solution {
    pub(crate) fn check_equilibrium(&self) -> Result<(), ModelError> {
        self.scene.settings.check_static()?;
        require(
            self.failure.is_none(),
            "a solve that has not converged has no derivatives",
            "mend its failure first",
        )
    }

    /// The derivatives of the scene's probes.
    pub(crate) fn differentiate(&self, parameters: &[Parameter]) -> Result<Sensitivities, ModelError> {
        let (state, mut targets, mut rough) = (self.state(), Vec::new(), Vec::new());
        for probe in &self.scene.probes {
            match Target::of(probe, state) {
                Some(target) => targets.push(target),
                None => rough.push(why_not_smooth(probe)),
            }
        }
        let mut found = self.differentiate_targets(&targets, parameters)?;
        found.warnings.extend(rough);
        Ok(found)
    }

    pub(crate) fn differentiate_targets(
        &self,
        targets: &[Target],
        parameters: &[Parameter],
    ) -> Result<Sensitivities, ModelError> {
        let (started, policy) = (Instant::now(), self.scene.settings.policy());
        let linearized = Linearized::new(self.state(), &policy, self.simulation.order())?;
        let (readings, slopes): (Vec<_>, Vec<_>) = targets
            .iter()
            .flat_map(|target| &target.readings)
            .map(|(reading, slope)| (reading.clone(), slope))
            .unzip();
        let multipliers = threads::map(slopes, |slope| linearized.solve(slope))
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?;
        let read = |response: &Residual| {
            let moved = difference(&response.state.x, &linearized.base.state.x);
            let of_target =
                |target: &Target| match target.probe.as_ref().and_then(|probe| probe.read(&response.state)) {
                    Some(readings) => Vec::from_iter(readings.into_iter().map(|reading| reading.value)),
                    None => Vec::from_iter(
                        target.readings.iter().map(|(_, slope)| dot(&slope.x, &moved[..slope.x.len()])),
                    ),
                };
            Vec::from_iter(targets.iter().flat_map(of_target))
        };
        let before = read(&linearized.base);
        let column = |parameter: &Parameter| match &parameter.change {
            Change::Moves(moves) => {
                let derivative = |multipliers: &Multipliers| {
                    moves.iter().map(|&(held, rate)| multipliers.by_move[held] * rate).sum()
                };
                Ok(multipliers.iter().map(derivative).collect())
            }
            Change::Model(step, nudge) => {
                require(!policy.cancellation.is_due(), STOPPED, "run it again")?;
                let nudged = linearized.nudged(nudge)?;
                let changes = read(&nudged).into_iter().zip(&before).zip(&multipliers);
                Ok(changes
                    .map(|((after, before), multipliers)| {
                        (after - before + multipliers.change(&linearized.base, &nudged)) / step
                    })
                    .collect())
            }
        };
        let (mut columns, mut warnings) = (Vec::<(_, Vec<f64>)>::new(), self.caveats());
        for (parameter, column) in
            parameters.iter().zip(threads::map::<_, Result<_, ModelError>>(parameters, column))
        {
            match column {
                Ok(column) => columns.push((parameter, column)),
                Err(error) => {
                    warnings.push(format!("there is no derivative by {}: {}", parameter.key, error.problem))
                }
            }
        }
        require(!policy.cancellation.is_due(), STOPPED, "run it again")?;
        let short = readings.iter().zip(&multipliers).filter(|entry| !entry.1.has_converged);
        warnings.extend(short.map(|(reading, _)| {
            format!("the adjoint solve of {} did not converge, so its derivatives are rough", reading.name)
        }));
        let buckling_margin = linearized.buckling_margin()?;
        warnings.extend((buckling_margin < NEAR_BUCKLING).then(|| {
            format!("the cloth is within {:.1} % of the load at which it buckles, so the derivatives hold only for smaller changes than that", 100.0 * buckling_margin)
        }));
        let rows = readings.iter().enumerate().flat_map(|(index, reading)| {
            columns.iter().map(move |(Parameter { key, value, unit, .. }, column)| Sensitivity {
                probe: reading.name.clone(),
                key: key.clone(),
                value: *value,
                unit,
                derivative: column[index],
            })
        });
        let uncertainties = readings.iter().enumerate().filter_map(|(index, reading)| {
            uncertainty(&reading.name, columns.iter().map(|(parameter, column)| (*parameter, column[index])))
        });
        let (rows, uncertainties) = (rows.collect(), uncertainties.collect());
        Ok(Sensitivities {
            readings,
            rows,
            uncertainties,
            buckling_margin,
            warnings,
            wall: started.elapsed(),
        })
    }

    fn caveats(&self) -> Vec<String> {
        let (state, contact) = (self.state(), &self.state().model.0.contact);
        let rubs = state.contact.pairs.iter().any(|active| contact.properties(&active.pair).friction > 0.0);
        let has_path = self.simulation.statistics.parts > 1 || !state.has_no_path();
        let caveats = [
            (
                rubs,
                "the derivatives take every contact with friction to stick where it is; they leave out that other values would have slid to another rest",
            ),
            (
                has_path && !state.history.is_empty(),
                "the derivatives hold the fabric's history as it was before the last step or stage; they leave out that other values would have yielded otherwise",
            ),
        ];
        caveats.into_iter().filter(|caveat| caveat.0).map(|caveat| caveat.1.into()).collect()
    }
}

fn uncertainty<'a>(
    probe: &str,
    derivatives: impl Iterator<Item = (&'a Parameter, f64)>,
) -> Option<Uncertainty> {
    let mut causes = Vec::<(String, f64)>::new();
    for ((source, deviation), derivative) in
        derivatives.filter_map(|(parameter, slope)| Some((parameter.uncertainty.as_ref()?, slope)))
    {
        match causes.iter_mut().find(|cause| cause.0 == *source) {
            Some(cause) => cause.1 += deviation * derivative,
            None => causes.push((source.clone(), deviation * derivative)),
        }
    }
    causes.iter_mut().for_each(|cause| cause.1 = cause.1.abs());
    causes.order_by(|a, b| b.1.total_cmp(&a.1));
    let deviation = causes.iter().map(|cause| cause.1).reduce(f64::hypot)?;
    Some(Uncertainty { probe: probe.into(), deviation, causes })
}
