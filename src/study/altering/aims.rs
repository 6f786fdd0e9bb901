//! What an alteration is to reach, and how far a drape is from that.

use crate::description::{Alteration, Hem, ModelError, Part, Probe};
use crate::geometry::figure::LEVELS;
use crate::results::{FitSheet, Hemline, Lever};
use crate::solve::{Scene, Solution};
use crate::state::State;
use crate::study::sensitivity::{Parameter, Target, why_not_smooth};
use crate::units::{ANGLE, AREA, FORCE, LENGTH, RATIO, STIFFNESS, quantity};

/// How near a hem's extremes must be to each other (m).
const LEVEL: f64 = 0.008;
/// How near a side seam must be to plumb (m).
const PLUMB: f64 = 0.008;
/// How near an ease must be to the one that is wanted (m).
const EASE: f64 = 0.003;
/// A probe is met once it is within this share of its first distance from its target.
const OF_MISS: f64 = 0.02;
/// A probe is also met once it is within this share of its target.
const OF_TARGET: f64 = 0.005;

/// One thing that is wanted, in SI.
pub struct Aim {
    pub name: String,
    pub unit: String,
    pub wanted: f64,
    /// It is not a number if the drape has no such thing.
    pub value: f64,
    pub tolerance: f64,
}

impl Aim {
    /// Its distance from what is wanted, in tolerances.
    pub fn miss(&self) -> f64 {
        Some((self.value - self.wanted).abs() / self.tolerance)
            .filter(|miss| !miss.is_nan())
            .unwrap_or(f64::INFINITY)
    }
}

/// A measure that is to grow by its `miss`. That of a point of the hem stands for a `span` of it.
pub struct Measure {
    pub levers: Vec<Lever>,
    pub miss: f64,
    pub span: Option<f64>,
}

pub struct Aims {
    cloth: usize,
    wanted: Alteration,
    /// The eases that were not stated are to stay as they were.
    eases: [Option<f64>; 3],
    goals: Vec<Goal>,
}

/// The value that a probe's reading is to have.
pub struct Goal {
    reading: String,
    wanted: f64,
    /// How far the cut as it was is from that value.
    first_miss: f64,
}

/// The goal of each reading that is `wanted`, with its miss in a `state`.
pub fn goals(scene: &Scene, wanted: &Alteration, state: &State) -> Result<Vec<Goal>, ModelError> {
    let (readings, part) = (scene.readings(state), Part::Key("alter"));
    let goal = |(name, text): (&String, &str)| {
        let names = Vec::from_iter(readings.iter().map(|reading| &reading.name));
        let reading = readings.iter().find(|reading| reading.name == *name);
        let reading = reading.ok_or_else(|| {
            part.error(format!("no probe reads {name:?}"), format!("give one of {names:?}"))
        })?;
        let dimensions =
            [("m", LENGTH), ("m2", AREA), ("N", FORCE), ("N/m", STIFFNESS), ("rad", ANGLE), ("m/m", RATIO)];
        let dimension = dimensions.into_iter().find(|entry| entry.0 == reading.unit);
        let value = text
            .parse()
            .ok()
            .or_else(|| quantity(text, dimension?.1).ok())
            .filter(|value: &f64| value.is_finite());
        let value = value.ok_or_else(|| {
            part.error(
                format!("{text:?} is no value of {name}"),
                format!("give a number, in {}", reading.unit),
            )
        })?;
        Ok(Goal { reading: name.clone(), wanted: value, first_miss: (value - reading.value).abs() })
    };
    wanted.probes.iter().map(|(name, text)| goal((name, &text.0))).collect()
}

fn mean_height(hem: &Hemline, drape: &Solution) -> f64 {
    let heights = hem.points.iter().map(|point| point.1 * point.0.dot(&drape.state().model.0.up()));
    heights.sum::<f64>() / hem.points.iter().map(|point| point.1).sum::<f64>()
}

impl Aims {
    /// Fails if the `first` drape does not have all that is to be altered.
    pub fn new(first: &Solution, wanted: &Alteration, cloth: usize) -> Result<Self, ModelError> {
        let goals = goals(&first.scene, wanted, first.state())?;
        let mut aims = Self { cloth, wanted: wanted.clone(), eases: wanted.eases(), goals };
        let (fit, part) = (aims.sheet(first), Part::Key("alter"));
        part.require(
            wanted.hem.is_none() || fit.hem.is_some(),
            "the cloth has no edge that hangs as a hem",
            "leave out `hem`",
        )?;
        part.require(
            !wanted.plumb || !fit.side_seams.is_empty(),
            "no seam hangs at the side of a figure",
            "leave out `plumb`",
        )?;
        for ((level, ease), girth) in LEVELS.into_iter().zip(&mut aims.eases).zip(&fit.girths) {
            part.require(
                ease.is_none() || girth.is_some(),
                format!("the garment does not go round the {level}"),
                format!("leave out `ease.{level}`"),
            )?;
            *ease = ease.or(girth
                .as_ref()
                .map(|girth| girth.ease())
                .filter(|_| wanted.plumb || wanted.ease.is_some()));
        }
        let shapes = Vec::from_iter(first.scene.model.0.setup.cloths[cloth].shapes());
        part.require(
            !aims.levers(first).iter().any(|lever| shapes[lever.shape].is_nearer_a_hole(lever.uv)),
            "what is to be altered is measured along a hole, and only outlines can change",
            "cut the piece in halves, so that the hole is part of their outlines",
        )?;
        for probe in aims.probes(&first.scene) {
            part.require(
                probe.slopes(first.state()).is_some(),
                why_not_smooth(probe),
                "aim at a smooth reading, such as a mean",
            )?;
        }
        Ok(aims)
    }

    fn sheet(&self, drape: &Solution) -> FitSheet {
        drape.state().cloths().nth(self.cloth).expect("an altered scene has the same cloths").fit_sheet()
    }

    /// The probes that have a reading with a goal.
    pub fn probes<'a>(&self, scene: &'a Scene) -> impl Iterator<Item = &'a Probe> {
        let is_of = |probe: &Probe, name: &str| {
            ["", "_x", "_y", "_z"].iter().any(|axis| name.strip_suffix(axis) == Some(&probe.name))
        };
        scene.probes.iter().filter(move |probe| self.goals.iter().any(|goal| is_of(probe, &goal.reading)))
    }

    pub fn met_by(&self, drape: &Solution) -> Vec<Aim> {
        let (fit, mut aims) = (self.sheet(drape), Vec::new());
        let mut length = |name: String, wanted: f64, value: Option<f64>, tolerance: f64| {
            aims.push(Aim { name, unit: "m".into(), wanted, value: value.unwrap_or(f64::NAN), tolerance });
        };
        if let Some(hem) = self.wanted.hem {
            length(
                "hem out of level".into(),
                0.0,
                fit.hem.as_ref().map(|hem| hem.range[1] - hem.range[0]),
                drape.spread().map_or(LEVEL, |spread| spread.shape.max(LEVEL)),
            );
            if let Hem::At(height) = hem {
                length(
                    "hem's height".into(),
                    height,
                    fit.hem.as_ref().map(|hem| mean_height(hem, drape)),
                    LEVEL / 2.0,
                );
            }
        }
        if self.wanted.plumb {
            let farthest = fit.side_seams.iter().map(|seam| seam.offset.abs()).reduce(f64::max);
            length("side seams out of plumb".into(), 0.0, farthest, PLUMB);
        }
        for ((level, ease), girth) in LEVELS.into_iter().zip(self.wanted.eases()).zip(&fit.girths) {
            if let Some(ease) = ease {
                length(format!("ease at the {level}"), ease, girth.as_ref().map(|girth| girth.ease()), EASE);
            }
        }
        let readings =
            Vec::from_iter(self.smooth_targets(drape).into_iter().flat_map(|target| target.readings));
        for &Goal { ref reading, wanted, first_miss } in &self.goals {
            let lost = Aim {
                name: reading.clone(),
                unit: String::new(),
                wanted,
                value: f64::NAN,
                tolerance: (OF_MISS * first_miss).max(OF_TARGET * wanted.abs()),
            };
            aims.push(match readings.iter().find(|entry| entry.0.name == lost.name) {
                Some((reading, _)) => Aim {
                    unit: reading.unit.clone(),
                    value: reading.value,
                    tolerance: lost.tolerance.max(1e-9 * reading.scale),
                    ..lost
                },
                None => lost,
            });
        }
        aims
    }

    /// The measures of the hem, the side seams and the girths.
    pub fn rows(&self, drape: &Solution) -> Vec<Measure> {
        let (fit, up, mut rows) = (self.sheet(drape), drape.state().model.0.up(), Vec::new());
        if let Some((wanted, hem)) = self.wanted.hem.zip(fit.hem) {
            let height = if let Hem::At(height) = wanted { height } else { mean_height(&hem, drape) };
            rows.extend(hem.points.into_iter().map(|(at, span, lever)| Measure {
                levers: vec![lever],
                miss: height - at.dot(&up),
                span: Some(span),
            }));
        }
        let seams = fit.side_seams.into_iter().filter(|_| self.wanted.plumb);
        rows.extend(seams.map(|seam| Measure { levers: seam.levers, miss: -seam.offset, span: None }));
        let girths = fit.girths.into_iter().zip(self.eases).filter_map(|(girth, ease)| girth.zip(ease));
        rows.extend(girths.map(|(girth, ease)| Measure {
            miss: ease - girth.ease(),
            levers: girth.levers,
            span: None,
        }));
        rows
    }

    /// Where on the outlines the aims are measured. A probe may depend on all of them.
    pub fn levers(&self, drape: &Solution) -> Vec<Lever> {
        self.rows(drape).into_iter().flat_map(|row| row.levers).filter(|_| self.goals.is_empty()).collect()
    }

    fn smooth_targets(&self, drape: &Solution) -> Vec<Target> {
        self.probes(&drape.scene).filter_map(|probe| Target::of(probe, drape.state())).collect()
    }

    /// For each goal: its reading's derivative by each of the `parameters`, and how much that is to grow.
    pub fn of_probes(
        &self,
        drape: &Solution,
        parameters: &[Parameter],
    ) -> Result<Vec<(Vec<f64>, f64)>, ModelError> {
        if self.goals.is_empty() {
            return Ok(Vec::new());
        }
        let found = drape.differentiate_targets(&self.smooth_targets(drape), parameters)?;
        let row = |Goal { reading: name, wanted, .. }: &Goal| {
            let slopes =
                parameters.iter().map(|parameter| found.derivative(name, &parameter.key).unwrap_or(0.0));
            Some((
                slopes.collect(),
                wanted - found.readings.iter().find(|reading| reading.name == *name)?.value,
            ))
        };
        Ok(self.goals.iter().filter_map(row).collect())
    }
}
