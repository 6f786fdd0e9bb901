//! The alteration of a cut, by steps of Gauss–Newton between drapes.
//!
//! A hem, a girth and a side seam are differentiated as a fitter would: the cloth stays as it hangs, and its outline moves within it. That holds
//! over centimetres, where the equilibrium's own derivative holds only until the next fold shifts. A probe has the equilibrium's derivative.

mod aims;
mod least;
mod outlines;
mod symmetry;

pub use aims::Aim;

use self::aims::Aims;
use self::least::LeastSquares;
use self::outlines::Outlines;
use super::sensitivity::{Change, Parameter};
use crate::description::{Alteration, Cloth, CutCloth, ModelError, Observable, Part, Probe, Sail, Selection};
use crate::geometry::mesh::{Morph, Shape};
use crate::numerics::math::Vec2;
use crate::solve::{NUDGE, Scene, Solution};
use crate::state::State;

/// The passes that bring the seams' lengths, which are not linear in the change, to agree.
const PASSES: usize = 4;
/// A sail's twist (rad) counts as this much camber.
const OF_TWIST: f64 = 0.3;
/// A probe's row weighs this much, beside a change of one.
const FIRM: f64 = 100.0;

enum Freedoms {
    Outlines(Outlines),
    /// Each section's camber, and then each one's twist if that is free.
    Sections(Sail),
}

/// A cloth, and the change of its cut so far.
pub struct Altering {
    pub index: usize,
    /// As it was described, with the seams that were found.
    pub original: Cloth,
    aims: Aims,
    freedoms: Freedoms,
    change: Vec<f64>,
    /// The hem's root-mean-square miss in the last drape.
    hem_miss: f64,
    /// The number of drapes since the hem's miss last halved.
    stalled_drapes: usize,
}

impl Scene {
    /// What it is to be altered for, and the index and the description of the cloth to alter. Fails if there is nothing to alter.
    pub(crate) fn to_alter(&self) -> Result<(&Alteration, usize, Cloth), ModelError> {
        self.settings.check_static()?;
        let stated = self
            .origin
            .described
            .as_ref()
            .and_then(|described| Some((described, described.alteration.as_ref()?)));
        let asks = |wanted: &Alteration| {
            wanted.hem.is_some() || wanted.plumb || wanted.eases() != [None; 3] || !wanted.probes.is_empty()
        };
        let (described, wanted) = stated.filter(|stated| asks(stated.1)).ok_or_else(|| {
            ModelError::new(
                "the scene does not say what to alter for",
                "add a table [alter] with `hem`, `plumb`, `ease` or `probes`",
            )
        })?;
        let cloths = self.model.0.setup.cloths.iter().enumerate();
        let cut = Vec::from_iter(
            cloths.filter(|cloth| cloth.1.shapes().next().is_some() && cloth.1.material.fabric().is_some()),
        );
        let names = Vec::from_iter(cut.iter().map(|cloth| &cloth.1.name));
        let is_meant =
            |cloth: &&(usize, &CutCloth)| wanted.cloth.as_ref().is_none_or(|name| *name == cloth.1.name);
        let [&(index, _)] = Vec::from_iter(cut.iter().filter(is_meant))[..] else {
            return Err(match names.is_empty() {
                true => ModelError::new(
                    "no cloth is cut from flat shapes, and a mesh cannot be altered",
                    "give a `pattern`, panels or a shape",
                ),
                false => ModelError::new(
                    "it is not clear which cloth to alter",
                    format!("set alter.cloth to one of {names:?}"),
                ),
            });
        };
        let cloth = described.cloths[index].clone().with_found_seams()?;
        let is_of_garment = wanted.hem.is_some() || wanted.plumb || wanted.ease.is_some();
        Part::Key("alter").require(
            cloth.sail.as_ref().is_none_or(|sail| !is_of_garment && !sail.sections.is_empty()),
            "a sail is altered by its sections, to meet its probes' targets",
            "give it `sections`, and give only `probes` here",
        )?;
        let is_numbered = |probe: &Probe| matches!(probe.target, Observable::Vertex(_)) && index == 0;
        Part::Key("alter").require(
            !self.probes.iter().any(is_numbered)
                && !cloth.selections().any(|selection| matches!(selection, Selection::Vertices(_))),
            "vertices are chosen by their numbers, and an altered cut has another mesh",
            "choose them by `side` or by place, and give a probe a `point`",
        )?;
        aims::goals(self, wanted, &State::start(&self.model, true))?;
        Ok((wanted, index, cloth))
    }
}

impl Altering {
    /// `first` is the drape of the cut as it was.
    pub fn new(first: &Solution) -> Result<Self, ModelError> {
        let (wanted, index, original) = first.scene.to_alter()?;
        let aims = Aims::new(first, wanted, index)?;
        let has_twist = aims.probes(&first.scene).any(|probe| matches!(probe.target, Observable::Twist(_)));
        let (count, freedoms) = match &original.sail {
            Some(sail) => {
                let count = sail.sections.len() * (1 + usize::from(has_twist));
                (count, Freedoms::Sections(sail.clone()))
            }
            None => {
                let figure = first.state().cloths().nth(index).and_then(|cloth| cloth.wearer());
                let outlines = Outlines::new(
                    &first.scene.model.0.setup.cloths[index],
                    figure,
                    &aims.levers(first),
                    first.scene.model.kept_places(index)?,
                );
                (outlines.count(), Freedoms::Outlines(outlines))
            }
        };
        Ok(Self {
            index,
            original,
            aims,
            freedoms,
            change: vec![0.0; count],
            hem_miss: f64::INFINITY,
            stalled_drapes: 0,
        })
    }

    /// What is wanted, and what a `drape` has of it.
    pub fn aims(&self, drape: &Solution) -> Vec<Aim> {
        self.aims.met_by(drape)
    }

    pub fn change(&self) -> &[f64] {
        &self.change
    }

    /// Goes on from the `drape` of the cut with some `change`, by a `share` of the step that would meet the aims.
    pub fn step(&mut self, drape: &Solution, change: &[f64], share: f64) -> Result<(), ModelError> {
        let mut least = LeastSquares::new(change.len());
        for (slopes, miss) in self.aims.of_probes(drape, &self.parameters(drape))? {
            let size = slopes.iter().map(|slope| slope * slope).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
            least.toward(&Vec::from_iter(slopes.into_iter().enumerate()), change, miss, FIRM / size);
        }
        let mut next = change.to_vec();
        match &self.freedoms {
            Freedoms::Sections(sail) => {
                for index in 0..change.len() {
                    least.add(&[(index, 1.0)], 0.0, 1.0);
                    if (index + 1) % sail.sections.len() > 0 {
                        least.add(&[(index, 1.0), (index + 1, -1.0)], 0.0, 2.0);
                    }
                }
                next = least.solve()?;
            }
            Freedoms::Outlines(outlines) => {
                let now = outlines.contours(change);
                let rows = self.aims.rows(drape);
                let spans = || rows.iter().filter_map(|row| Some((row.span?, row.miss)));
                let rms = (spans().map(|(span, miss)| span * miss * miss).sum::<f64>()
                    / spans().map(|row| row.0).sum::<f64>())
                .sqrt();
                self.stalled_drapes = if rms < self.hem_miss / 2.0 { 1 } else { self.stalled_drapes + 1 };
                // A step toward the other aims moves the hem too, so the next drape's miss is no noise.
                let is_disturbed = rows.iter().any(|row| row.span.is_none() && row.miss.abs() > rms);
                self.hem_miss = if is_disturbed { f64::INFINITY } else { rms };
                for row in &rows {
                    // Once a hem gains little, its miss is mostly that of the folds. Its cut is then the mean of what each drape asks for.
                    let miss = row.span.map_or(row.miss, |_| row.miss / self.stalled_drapes as f64);
                    least.toward(&outlines.row(&now, &row.levers), change, miss, outlines.weight(row.span));
                }
                outlines.add_costs(&mut least);
                for _ in 0..PASSES {
                    let mut matched = least.clone();
                    outlines.match_seams(&next, &mut matched);
                    next = matched.solve()?;
                }
            }
        }
        self.change = change.iter().zip(next).map(|(from, to)| from + share * (to - from)).collect();
        Ok(())
    }

    /// Each freedom, as a nudge of the cut that a `drape` has.
    fn parameters(&self, drape: &Solution) -> Vec<Parameter> {
        let (index, cloth) = (self.index, &drape.state().model.0.setup.cloths[self.index]);
        let parameter = |freedom: usize| {
            let mut nudge = vec![0.0; self.change.len()];
            nudge[freedom] = NUDGE;
            let change = match &self.freedoms {
                Freedoms::Sections(_) => Change::of_cut(NUDGE, index, move |cloth| {
                    cloth.sail = cloth.sail.take().map(|sail| with_sections(sail, &nudge));
                    cloth.redesign();
                }),
                Freedoms::Outlines(outlines) => {
                    let shapes = cloth.shapes().enumerate();
                    let nudged = |(place, shape): (usize, &Shape)| {
                        Some(shape.with_outline(&outlines.moved(place, &shape.contour(), &nudge)?))
                    };
                    let shapes = Vec::from_iter(shapes.map(nudged));
                    Change::of_cut(NUDGE, index, move |cloth| {
                        let changed = cloth
                            .shapes_mut()
                            .zip(&shapes)
                            .filter_map(|(shape, nudged)| Some((shape, nudged.as_ref()?)));
                        changed.for_each(|(shape, nudged)| shape.clone_from(nudged));
                    })
                }
            };
            Parameter { key: freedom.to_string(), unit: "", value: 0.0, change, uncertainty: None }
        };
        let count = if self.aims.probes(&drape.scene).next().is_some() { self.change.len() } else { 0 };
        (0..count).map(parameter).collect()
    }

    /// The cloth with its cut changed. Its notches and the lines on it go with the cloth round them.
    pub fn altered(&self) -> Cloth {
        let mut cloth = self.original.clone();
        let outlines = match &self.freedoms {
            Freedoms::Sections(sail) => {
                return Cloth { sail: Some(with_sections(sail.clone(), &self.change)), ..cloth };
            }
            Freedoms::Outlines(outlines) => outlines,
        };
        cloth.reshapes.clear();
        let to_micron = |at: Vec2| at.map(|length| (1e6 * length).round() / 1e6);
        let contours =
            Vec::from_iter(outlines.contours(&self.change).iter().map(|contour| contour.mapped(to_micron)));
        for (panel, contour) in cloth.panels.iter_mut().zip(&contours) {
            let Some(morph) = panel
                .shape()
                .and_then(|shape| Morph::new(&[shape.contour()], std::slice::from_ref(contour), &[]))
            else {
                continue;
            };
            let lines = panel.lines.iter_mut().map(|line| &mut line.1).chain(&mut panel.inner_lines);
            lines.flatten().chain(&mut panel.notches).for_each(|at| *at = to_micron(*at + morph.shift(*at)));
        }
        cloth.shapes_mut().zip(&contours).for_each(|(shape, contour)| *shape = shape.with_outline(contour));
        cloth
    }
}

fn with_sections(mut sail: Sail, change: &[f64]) -> Sail {
    let (cambers, twists) = change.split_at(sail.sections.len());
    sail.sections.iter_mut().zip(cambers).for_each(|(section, more)| section.camber += more);
    sail.sections.iter_mut().zip(twists).for_each(|(section, more)| section.twist += more / OF_TWIST);
    sail
}
