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
        let panels = self.panels.iter().map(|panel| {
            let (shape, mut sides) = (panel.shape()?, Vec::<(Vec<String>, Polyline)>::new());
            let outline = shape.contour();
            for (name, line) in panel
                .sides
                .iter()
                .map(|(name, ends)| (name.clone(), outline.line(*ends)))
                .chain(panel.lines.clone())
            {
                match sides.iter_mut().find(|side| side.1 == line) {
                    Some(side) => side.0.push(name),
                    None => sides.extend((!line.is_empty()).then(|| (vec![name], line))),
                }
            }
            Some(PanelSketch {
                name: panel.name.clone(),
                outline,
                holes: shape.holes(),
                sides,
                grain: panel.grain.unwrap_or(self.warp.y.atan2(self.warp.x)),
                notches: panel.notches.clone(),
                inner_lines: panel.inner_lines.clone(),
            })
        });
        let panels = panels.collect::<Option<Vec<_>>>().filter(|panels| !panels.is_empty())?;
        let lip = |names: &Vec<String>| {
            let side = |name: &String| {
                let (panel, name) = name.strip_prefix('-').unwrap_or(name).split_once('.')?;
                let index = panels.iter().position(|known| known.name == panel)?;
                Some((
                    index,
                    panels[index]
                        .sides
                        .iter()
                        .find(|side| side.0.iter().any(|side_name| side_name == name))?
                        .1
                        .clone(),
                ))
            };
            Vec::from_iter(names.iter().filter_map(side))
        };
        let seams = self.seams.iter().enumerate().map(|(index, seam)| SeamSketch {
            name: seam.name(index),
            lips: if let Lips::Sides(lips) = &seam.lips {
                lips.iter().map(lip).collect()
            } else {
                Default::default()
            },
        });
        Some(Sketch { cloth: self.name.clone(), seams: seams.collect(), panels })
    }
}
