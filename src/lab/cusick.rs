//! Cusick's drape test (ISO 9073-9): a disc of cloth hangs from between two smaller ones.

use std::f64::consts::PI;

use nalgebra::Rotation3;
use serde::{Deserialize, Serialize};

use super::shadow::Shadow;
use super::{LabError, Log};
use crate::description::{Cloth, Imperfection, Pin, Selection, Settings, Sought, require};
use crate::geometry::mesh::{Curve, Shape};
use crate::material::{Card, Fabric};
use crate::numerics::math::{Vec3, is_positive};
use crate::numerics::sorting::Sorting;
use crate::results::{ProbeGradient, shadow_gradient};
use crate::solve::RunOptions;
use crate::state::State;

/// The radius of the discs that hold the specimen.
pub const SUPPORT: f64 = 0.09;
/// Folds end at the rim in sharp points, so a stated mesh's edges are this many times shorter there.
const RIM: f64 = 3.0;
/// The imperfection's amplitude over the overhang: about half the depth of a real fold.
const IMPERFECTION: f64 = 1.0 / 3.0;
/// A crest counts as a fold if it stands out by this share of the overhang.
const LEAST_FOLD: f64 = 0.05;
/// Twice the standard deviation that is assumed between real tests of one fabric.
const BETWEEN_TESTS: f64 = 0.03;
/// Twice the standard deviation that is assumed between specimens, if only one is solved.
const BETWEEN_SPECIMENS: f64 = 0.02;
const MAX_SPECIMENS: usize = 1000;
const MAX_FOLDS: usize = 40;

/// How a drape test is run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cusick {
    pub(crate) diameter: f64,
    pub(crate) edge: Option<f64>,
    pub(crate) grid: bool,
    seed: u64,
    pub(crate) specimens: usize,
    folds: Option<usize>,
    #[serde(skip)]
    options: RunOptions,
}

impl Default for Cusick {
    /// Four specimens of 30 cm, on meshes that adapt.
    fn default() -> Self {
        Self {
            diameter: 0.3,
            edge: None,
            grid: false,
            seed: 0,
            specimens: 4,
            folds: None,
            options: RunOptions::default(),
        }
    }
}

#[derive(Debug)]
pub struct Specimen {
    pub seed: u64,
    pub state: State,
    pub shadow: Shadow,
    pub coefficient: f64,
    pub fold_depths: Vec<f64>,
    pub shape_error: Option<f64>,
    /// The estimate of the error that the mesh leaves in the coefficient.
    pub coefficient_error: Option<f64>,
}

/// The specimens of a drape test.
#[derive(Debug)]
pub struct Drape {
    pub(crate) test: Cusick,
    pub(crate) specimens: Vec<Specimen>,
    /// The specimens whose solves failed, by their seeds.
    pub(crate) failures: Vec<(u64, LabError)>,
    pub(crate) log: Log,
}

impl Cusick {
    /// Sets the specimen's diameter (m). The standard has 24 cm for limp cloth, 30 cm, and 36 cm for stiff.
    #[must_use]
    pub fn diameter(self, diameter: f64) -> Self {
        Self { diameter, ..self }
    }

    /// Chooses flat triangles that do not adapt, with this edge length away from the support's rim (m).
    #[must_use]
    pub fn edge(self, edge: f64) -> Self {
        Self { edge: Some(edge), ..self }
    }

    /// Chooses a grid along the yarns, or an irregular mesh.
    #[must_use]
    pub fn grid(self, grid: bool) -> Self {
        Self { grid, ..self }
    }

    /// Sets the seed of the first specimen's imperfection and mesh. The others follow it.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of specimens.
    #[must_use]
    pub fn specimens(self, specimens: usize) -> Self {
        Self { specimens, ..self }
    }

    /// Starts every specimen from this many folds, and not from random waves alone.
    #[must_use]
    pub fn folds(self, folds: usize) -> Self {
        Self { folds: Some(folds), ..self }
    }

    /// Sets how it starts, and how it is stopped.
    #[must_use]
    pub fn options(self, options: RunOptions) -> Self {
        Self { options, ..self }
    }

    /// Drapes the specimens side by side, and calls `done` as each ends. It fails only if all of them do.
    pub fn run(&self, fabric: &Fabric, done: impl Fn() + Sync) -> Result<Drape, LabError> {
        self.check(fabric)?;
        let seeds: Vec<_> = (0..self.specimens as u64).map(|index| self.seed.wrapping_add(index)).collect();
        let mut log = Log::new(&self.options);
        let results = log.side_by_side(&seeds, |&seed, log| {
            let specimen = self.drape(fabric, seed, log);
            done();
            specimen
        });
        let mut drape = Drape { test: self.clone(), specimens: Vec::new(), failures: Vec::new(), log };
        for (seed, result) in seeds.into_iter().zip(results) {
            match result {
                Ok(specimen) => drape.specimens.push(specimen),
                Err(error) => drape.failures.push((seed, error)),
            }
        }
        drape.failures.order_by_key(|failure| !failure.1.is_stop());
        if drape.specimens.is_empty() { Err(drape.failures.remove(0).1) } else { Ok(drape) }
    }

    fn check(&self, fabric: &Fabric) -> Result<(), LabError> {
        require(
            fabric.bends(),
            "a fabric with no bending rigidity has no drape coefficient",
            "give `bending`",
        )?;
        let problem = format!("a specimen of {} m does not suit the 18 cm support", self.diameter);
        require(
            (0.2..=0.5).contains(&self.diameter),
            problem,
            "give a diameter from 20 cm to 50 cm, with its unit",
        )?;
        require(
            self.edge.is_none_or(|edge| is_positive(edge) && edge <= self.diameter / 2.0 - SUPPORT),
            format!("edges of {} m cannot mesh the specimen", self.edge.unwrap_or_default()),
            "give a length below the overhang, with its unit, such as 5mm",
        )?;
        require(
            (1..=MAX_SPECIMENS).contains(&self.specimens),
            "the number of specimens is out of range",
            "give 1 to 1000",
        )?;
        Ok(require(
            self.folds.is_none_or(|folds| (2..=MAX_FOLDS).contains(&folds)),
            "the number of folds is out of range",
            "give 2 to 40",
        )?)
    }

    /// Only the overhang is meshed: the discs clamp it at their rim.
    fn drape(&self, fabric: &Fabric, seed: u64, log: &mut Log) -> Result<Specimen, LabError> {
        let (radius, rim) = (self.diameter / 2.0, Curve::circle([0.0; 2], SUPPORT));
        let ring = Shape::disc(radius, self.edge.unwrap_or(radius)).hole(rim.clone()).seed(seed);
        let ring = if self.grid { ring.grid(Vec3::x()) } else { ring };
        let cloth = match self.edge {
            Some(edge) => Cloth::new("specimen", ring.guide(rim, edge / RIM).mesh()?, fabric.clone()),
            None => Cloth::shaped("specimen", ring, fabric.clone()),
        };
        let waves = Imperfection::new(IMPERFECTION * (radius - SUPPORT), seed);
        let cloth = cloth
            .imperfection(self.folds.into_iter().fold(waves, Imperfection::folds))
            .pin(Pin::new(Selection::Sphere(Vec3::zeros(), SUPPORT)).clamp(true));
        // The test asks for a shadow's area, which folds keep as they slide round. A mesh may leave in it the deviation of real tests.
        let ring_area = PI * (radius * radius - SUPPORT * SUPPORT);
        let sought = Sought {
            read: |facets| Shadow::new(facets.iter().copied(), SUPPORT).area,
            error: ring_area * BETWEEN_TESTS / 2.0,
        };
        let simulation =
            log.solve(cloth, 1.0, Settings { sought: Some(sought), ..Settings::equilibrium() })?;

        let shadow = Shadow::new(simulation.state().facets().into_iter(), SUPPORT);
        Ok(Specimen {
            seed,
            coefficient: (shadow.area - PI * SUPPORT * SUPPORT) / ring_area,
            coefficient_error: simulation.adaptation.sought_error().map(|error| error / ring_area),
            fold_depths: shadow.fold_depths(LEAST_FOLD * (radius - SUPPORT)),
            shape_error: simulation.shape_error(),
            shadow,
            state: simulation.state().clone(),
        })
    }
}

impl Drape {
    /// The mean drape coefficient: the share of the overhang's area that its shadow has.
    pub fn coefficient(&self) -> f64 {
        self.mean_and_spread(|specimen| specimen.coefficient).0
    }

    /// The sample standard deviation of the drape coefficient, of two or more specimens.
    pub fn spread(&self) -> Option<f64> {
        self.mean_and_spread(|specimen| specimen.coefficient).1
    }

    /// The estimate of the error that meshes which adapt leave in the mean coefficient. Their errors are alike, so it is the mean of the specimens'.
    pub fn error(&self) -> Option<f64> {
        let sum: Option<f64> = self.specimens.iter().map(|specimen| specimen.coefficient_error).sum();
        sum.map(|sum| sum / self.specimens.len() as f64)
    }

    /// The interval in which a measurement is expected, for the `card` that was draped. It adds, as squares, twice the spread of the specimens, that of
    /// real tests, the meshes' error, and what the card's readings leave open of its stiffness in bending.
    pub fn range(&self, card: &Card) -> [f64; 2] {
        let mean = self.coefficient().clamp(0.0, 1.0);
        let scatter = self.spread().map_or(BETWEEN_SPECIMENS, |spread| 2.0 * spread).hypot(BETWEEN_TESTS);
        let scatter = scatter.hypot(self.error().unwrap_or(0.0));
        let [below, above] = card.rigidity_doubt.map(|logarithm| {
            // D/(1 − D) of a coefficient D is in proportion to the rigidity. The validation page has that of this rig's own drapes.
            let shadow = mean * logarithm.exp();
            (shadow / (shadow + 1.0 - mean) - mean).hypot(scatter)
        });
        [(mean - below).max(0.0), (mean + above).min(1.0)]
    }

    /// Each specimen's drape coefficient, number of folds and state.
    pub fn specimens(&self) -> impl Iterator<Item = (f64, usize, &State)> {
        self.specimens
            .iter()
            .map(|specimen| (specimen.coefficient, specimen.fold_depths.len(), &specimen.state))
    }

    /// Why the specimens that are missing failed.
    pub fn failures(&self) -> impl Iterator<Item = &LabError> {
        self.failures.iter().map(|failure| &failure.1)
    }

    /// Each specimen, and the mean coefficient's gradient in it.
    pub(crate) fn gradients(&self) -> Vec<(State, ProbeGradient)> {
        let rim =
            |degrees: i32| Rotation3::new(Vec3::y() * f64::from(degrees).to_radians()) * Vec3::x() * SUPPORT;
        let support = Vec::from_iter(
            (0..360).step_by(5).map(|degrees| [Vec3::zeros(), rim(degrees), rim(degrees + 5)]),
        );
        let rings =
            PI * ((self.test.diameter / 2.0).powi(2) - SUPPORT * SUPPORT) * self.specimens.len() as f64;
        let gradient = |Specimen { state, .. }: &Specimen| {
            let mut gradient = shadow_gradient(&Vec::from_iter(state.cloths()), Vec3::y(), &support);
            gradient.x.iter_mut().for_each(|entry| *entry /= rings);
            (state.clone(), gradient)
        };
        self.specimens.iter().map(gradient).collect()
    }

    /// The stated edge, or else the mean one of the first specimen's first mesh.
    pub(crate) fn edge(&self) -> f64 {
        self.test.edge.unwrap_or_else(|| self.specimens[0].state.model.flat().0.pieces[0].mean_edge())
    }

    /// The largest of the specimens' estimated errors in shape.
    pub(crate) fn shape_error(&self) -> Option<f64> {
        self.specimens.iter().filter_map(|specimen| specimen.shape_error).reduce(f64::max)
    }

    /// The mean and, of two or more specimens, the sample standard deviation.
    pub(crate) fn mean_and_spread(&self, of: impl Fn(&Specimen) -> f64) -> (f64, Option<f64>) {
        let count = self.specimens.len() as f64;
        let mean = self.specimens.iter().map(&of).sum::<f64>() / count;
        let squares: f64 = self.specimens.iter().map(|specimen| (of(specimen) - mean).powi(2)).sum();
        (mean, (count > 1.0).then(|| (squares / (count - 1.0)).sqrt()))
    }
}
