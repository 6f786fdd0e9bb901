//! The phase after a description: cloths that are cut and meshed, with their obstacles.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::cloth::Cloth;
use super::obstacle::Obstacle;
use super::panel::{Cut, Panel};
use super::selection::Selection;
use super::source::Source;
use crate::geometry::figure::Figure;
use crate::geometry::mesh::{Mesh, Shape};
use crate::numerics::math::{Vec2, Vec3};
use crate::schema::{Stated, Unit, Visitor};
use crate::units::ACCELERATION;

/// What a model is assembled from.
#[derive(Clone, Debug)]
pub struct Setup {
    pub cloths: Vec<CutCloth>,
    pub obstacles: Vec<Obstacle>,
    /// The obstacles that are human figures, each with its index.
    pub figures: Vec<(usize, Figure)>,
    pub gravity: Vec3,
}

/// A cloth whose hooks are pins, whose sail is panels, and whose shapes all have an edge. It reads as that cloth.
#[derive(Clone, Debug)]
pub struct CutCloth {
    pub cloth: Cloth,
    /// Its first mesh, in its place, unless that is made from the panels.
    pub mesh: Option<Mesh>,
    pub stage: Stage,
    /// If its mesh was made for another cut and is morphed: that cut.
    pub template: Option<Arc<Template>>,
}

/// All of a cut that determines its mesh: each shape, with the lines in it.
#[derive(Clone, Debug)]
pub struct Template(pub Vec<(Shape, NamedLines)>);

pub type NamedLines = Vec<(String, Vec<Vec2>)>;

impl Cloth {
    /// The flat shapes that it is cut from: its mesh's, or else its panels'.
    pub(crate) fn shapes(&self) -> impl Iterator<Item = &Shape> {
        let of_mesh = if let Some(Source::Flat(shape)) = &self.source { Some(shape) } else { None };
        of_mesh.into_iter().chain(self.panels.iter().filter_map(Panel::shape))
    }

    pub(crate) fn shapes_mut(&mut self) -> impl Iterator<Item = &mut Shape> {
        let of_mesh = if let Some(Source::Flat(shape)) = &mut self.source { Some(shape) } else { None };
        let of_panels = self.panels.iter_mut().filter_map(|panel| match &mut panel.cut {
            Cut::Shape(shape) => Some(&mut **shape),
            _ => None,
        });
        of_mesh.into_iter().chain(of_panels)
    }
}

/// How far a cloth is on the way to a start that is closed and clear.
#[derive(Clone, Debug)]
pub enum Stage {
    /// It is as the user gave it.
    Given,
    /// It stands in for another while that is sewn or untangled. Its seams stay open, and its mesh follows what the other's does.
    StandIn(Vec<Selection>),
    /// Its vertices start where the stand-in's lips met.
    Drawn(Vec<Vec3>),
    /// It had nothing to sew, and its vertices start where they were untangled to.
    Untangled(Vec<Vec3>),
}

impl CutCloth {
    /// The cut that its mesh was made for.
    pub fn template(&self) -> Arc<Template> {
        let lines =
            |index: usize| self.panels.get(index).map(|panel| panel.lines.clone()).unwrap_or_default();
        let shapes = || self.shapes().enumerate().map(|(index, shape)| (shape.clone(), lines(index)));
        self.template.clone().unwrap_or_else(|| Template(shapes().collect()).into())
    }

    /// The cloth with the cut of its template, if its mesh is morphed.
    pub fn unmorphed(&self) -> Option<Self> {
        let (template, mut cloth) = (self.template.as_ref()?, Self { template: None, ..self.clone() });
        cloth.shapes_mut().zip(&template.0).for_each(|(shape, cut)| shape.clone_from(&cut.0));
        cloth.panels.iter_mut().zip(&template.0).for_each(|(panel, cut)| panel.lines.clone_from(&cut.1));
        Some(cloth)
    }

    /// Cuts its sail's panels anew, for a design that has changed slightly.
    pub fn redesign(&mut self) {
        let Some(sail) = &self.sail else { return };
        let mut designed = Cloth { panels: sail.pattern().unwrap_or_default().0, ..self.cloth.clone() };
        let names = designed.shape_names();
        designed.reshapes.retain(|entry| names.contains(&entry.0));
        let designed = designed.reshape().map_or(Vec::new(), |()| designed.panels);
        for (panel, new) in self.panels.iter_mut().zip(designed) {
            let edge = panel.shape().map_or(0.0, Shape::edge);
            *panel = Panel { fabric: panel.fabric.take(), ..new.with_shape(|shape| shape.with_edge(edge)) };
        }
    }

    /// Makes its mesh follow whatever is then changed in its shapes.
    pub fn keep_mesh(&mut self) {
        self.template = Some(self.template());
    }

    /// Where its vertices start, if that is not where its mesh has them.
    pub fn start_positions(&self) -> Option<&[Vec3]> {
        self.dressed_start().or(self.cloth.start.as_deref())
    }

    /// The start that sewing or untangling has given it.
    pub fn dressed_start(&self) -> Option<&[Vec3]> {
        if let Stage::Drawn(start) | Stage::Untangled(start) = &self.stage { Some(start) } else { None }
    }

    /// The same cloth, sewn or untangled to this `start`.
    pub fn dressed(&self, start: Vec<Vec3>) -> Self {
        let stage =
            if self.is_unsewn() || self.is_drawn() { Stage::Drawn(start) } else { Stage::Untangled(start) };
        Self { stage, ..self.clone() }
    }

    /// Whether it has seams, and no start at which they are closed.
    pub fn is_unsewn(&self) -> bool {
        !self.seams.is_empty() && self.start_positions().is_none()
    }

    pub fn is_drawn(&self) -> bool {
        matches!(self.stage, Stage::Drawn(_))
    }

    pub fn is_stand_in(&self) -> bool {
        matches!(self.stage, Stage::StandIn(_))
    }
}

impl Deref for CutCloth {
    type Target = Cloth;

    fn deref(&self) -> &Cloth {
        &self.cloth
    }
}

impl DerefMut for CutCloth {
    fn deref_mut(&mut self) -> &mut Cloth {
        &mut self.cloth
    }
}

impl Setup {
    /// Shows the `visitor` each number that an equilibrium has a derivative by, in an order that does not depend on their values.
    pub fn visit(&mut self, visitor: &mut Visitor<'_>) {
        self.gravity.visit("gravity", Unit::of(ACCELERATION).varied(), visitor);
        for (index, cut) in self.cloths.iter_mut().enumerate() {
            cut.cloth.visit(&format!("cloth.{index}"), Unit::NONE, visitor);
        }
    }
}
