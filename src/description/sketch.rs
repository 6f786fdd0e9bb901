//! A cloth's flat pattern as it is described, to be drawn and measured. Nothing is meshed for it.

use super::cloth::Cloth;
use super::panel::{Lips, Panel};
use crate::geometry::mesh::{Contour, Polyline, length};
use crate::numerics::math::Vec2;

pub struct Sketch {
    pub cloth: String,
    pub panels: Vec<PanelSketch>,
    pub seams: Vec<SeamSketch>,
}

pub struct PanelSketch {
    pub name: String,
    pub outline: Contour,
    pub holes: Vec<Contour>,
    /// Each named stretch of the outline and each named line, with all its names.
    pub sides: Vec<(Vec<String>, Polyline)>,
    /// The angle from the first axis to the warp.
    pub grain: f64,
    pub notches: Vec<Vec2>,
    pub inner_lines: Vec<Polyline>,
}

pub struct SeamSketch {
    pub name: String,
    /// The sides of each lip, each with its panel. Those that do not exist are left out.
    pub lips: Vec<Vec<(usize, Polyline)>>,
}

impl PanelSketch {
    /// There is none for a part of a mesh.
    fn of(panel: &Panel, grain: f64) -> Option<Self> {
        let shape = panel.shape()?;
        let outline = shape.contour();
        let stretches = panel.sides.iter().map(|(name, ends)| (name.clone(), outline.line(*ends)));
        let mut sides = Vec::<(Vec<String>, Polyline)>::new();
        for (name, line) in stretches.chain(panel.lines.clone()).filter(|side| !side.1.is_empty()) {
            match sides.iter_mut().find(|side| side.1 == line) {
                Some(side) => side.0.push(name),
                None => sides.push((vec![name], line)),
            }
        }
        Some(Self {
            name: panel.name.clone(),
            outline,
            holes: shape.holes(),
            sides,
            grain,
            notches: panel.notches.clone(),
            inner_lines: panel.inner_lines.clone(),
        })
    }

    pub fn area(&self) -> f64 {
        self.outline.signed_area().abs() - self.holes.iter().map(|hole| hole.signed_area().abs()).sum::<f64>()
    }
}

impl SeamSketch {
    pub fn lengths(&self) -> impl Iterator<Item = f64> {
        self.lips.iter().map(|sides| sides.iter().fold(0.0, |sum, side| sum + length(&side.1)))
    }
}

impl Cloth {
    /// Its outlines, also if it is one shape and has no panels.
    pub(crate) fn any_sketch(&self) -> Option<Sketch> {
        self.sketch().or_else(|| {
            let shape = self.shapes().next()?;
            let warp = Vec2::from(shape.axes.map(|axis| axis.normalize().dot(&self.warp)));
            Self {
                panels: vec![Panel::new(&self.name, shape.clone()).grain(warp.y.atan2(warp.x))],
                ..self.clone()
            }
            .sketch()
        })
    }

    /// Its outlines, if it is made of panels that are shapes.
    pub(crate) fn sketch(&self) -> Option<Sketch> {
        let panels = self.panels.iter().map(|panel| PanelSketch::of(panel, self.grain_of(panel)));
        let panels = panels.collect::<Option<Vec<_>>>().filter(|panels| !panels.is_empty())?;
        let side = |name: &String| {
            let (index, name) = self.locate_side(name)?;
            let (_, line) =
                panels[index].sides.iter().find(|side| side.0.iter().any(|known| known == name))?;
            Some((index, line.clone()))
        };
        let seams = self.seams.iter().enumerate().map(|(index, seam)| SeamSketch {
            name: seam.name(index),
            lips: match &seam.lips {
                Lips::Sides(lips) => lips.iter().map(|lip| lip.iter().filter_map(side).collect()).collect(),
                Lips::Vertices(_) => Vec::new(),
            },
        });
        Some(Sketch { cloth: self.name.clone(), seams: seams.collect(), panels })
    }
}
