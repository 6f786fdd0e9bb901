//! From the pieces of a pattern file to panels and seams.

use std::f64::consts::PI;
use std::path::Path;

use super::formats::pattern::{Choice, PatternFile, PatternPiece};
use crate::description::{Cloth, Direction, Panel, Seam, Sketch};
use crate::document::InputError;
use crate::geometry::mesh::{Contour, Shape, contour};
use crate::material::Fabric;
use crate::numerics::math::{Vec2, Vec3, is_positive};
use crate::numerics::sorting::Sorting;

/// The angle at which a lapel or a collar rests (rad). It leaves room for the cloth's thickness.
const TURNED_BACK: f64 = 160_f64.to_radians();
/// The origin and the axes of a panel that stands as it is drawn.
const UNPLACED: (Vec3, [Vec3; 2]) =
    (Vec3::new(0.0, 0.0, 0.0), [Vec3::new(1.0, 0.0, 0.0), Vec3::new(0.0, 1.0, 0.0)]);

/// A pattern file on its own, and what was assumed of it.
pub fn sketch_of_file(path: &Path) -> Result<(Option<Sketch>, Vec<String>), InputError> {
    let file = alone(PatternFile::load(path, Choice::default())?);
    let panels = file.pieces.iter().map(|piece| panel(piece, None, UNPLACED, None));
    // Nothing is built of it, so any fabric serves.
    let cloth = Cloth::sewn(
        path.file_stem().unwrap_or_default().to_string_lossy(),
        panels,
        Fabric::isotropic(1.0, 1.0, 1.0, 0.0),
    );
    Ok((seams(&file).into_iter().fold(cloth.warp(Vec3::y()), Cloth::seam).sketch(), file.notes))
}

/// A file that no scene chooses pieces from, with its warp along y.
fn alone(file: PatternFile) -> PatternFile {
    let mut file = file.without_faults();
    file.notes.extend(Vec::from_iter(file.pieces.iter().filter_map(|piece| piece.shortage(1))));
    turn_sleeves(&mut file, Vec3::y());
    file
}

/// Gives each piece that is drafted on its side the grain that the cloth's `warp` has in the others.
pub fn turn_sleeves(file: &mut PatternFile, warp: Vec3) {
    let grain = (warp.y.atan2(warp.x) - PI / 2.0).rem_euclid(PI);
    file.pieces.iter_mut().filter(|piece| piece.is_sideways).for_each(|piece| piece.grain = Some(grain));
}

pub fn mapped(piece: &PatternPiece, map: impl Fn(Vec2) -> Vec2) -> PatternPiece {
    let line = |points: &Vec<Vec2>| points.iter().copied().map(&map).collect();
    PatternPiece {
        outline: piece.outline.mapped(&map),
        holes: piece.holes.iter().map(|hole: &Contour| hole.mapped(&map)).collect(),
        notches: line(&piece.notches),
        inner_lines: piece.inner_lines.iter().map(line).collect(),
        ..piece.clone()
    }
}

/// A `piece` as a panel, meshed with the `stated` edge length if there is one. Each of its edges is a side, named by its number and by its label.
pub fn panel(
    piece: &PatternPiece,
    stated: Option<f64>,
    (origin, axes): (Vec3, [Vec3; 2]),
    wrap: Option<f64>,
) -> Panel {
    let edge = stated.unwrap_or(f64::MAX);
    let shape = Shape::new(piece.outline.curve(edge), edge).place(origin, axes).wrapped(wrap);
    let shape = piece.holes.iter().fold(shape, |shape, hole| shape.hole(hole.curve(edge)));
    let shape = if stated.is_some() { shape } else { shape.freed() };
    let (count, panel) = (piece.outline.edges.len(), Panel::new(&piece.name, shape));
    let names = (0..count).map(|edge| (edge, edge.to_string())).chain(piece.labels.iter().cloned());
    let panel = names.fold(panel, |panel, (edge, name)| panel.side(name, [edge, (edge + 1) % count]));
    Panel {
        grain: piece.grain,
        notches: piece.notches.clone(),
        inner_lines: piece.inner_lines.clone(),
        ..panel
    }
}

pub fn seams(file: &PatternFile) -> Vec<Seam> {
    let area = |piece: usize| file.pieces[piece].outline.signed_area().abs();
    let seams = file.stitches.iter().map(|stitch| {
        let mut lips = stitch.lips;
        // Of a right side that is sewn to a wrong one, the smaller piece lies back on the larger, as a lapel does.
        if stitch.is_parallel {
            lips.order_by(|a, b| area(b.0).total_cmp(&area(a.0)));
        }
        let [first, second] = lips.map(|(piece, edge)| format!("{}.{edge}", file.pieces[piece].name));
        let seam = Seam::sides(
            &[&first],
            &[&second],
            if stitch.is_parallel { Direction::Same } else { Direction::Opposite },
        );
        Seam { angle: stitch.is_parallel.then_some(TURNED_BACK), gathered: true, ..seam }
    });
    seams.collect()
}

/// A piece under another name, with the middle of its box at the origin.
pub fn centered(piece: &PatternPiece, name: &str, is_mirrored: bool) -> PatternPiece {
    let (middle, facing) = (contour::middle(&piece.outline), if is_mirrored { -1.0 } else { 1.0 });
    PatternPiece {
        name: name.into(),
        grain: piece.grain.map(|grain| (facing * grain).rem_euclid(PI)),
        ..mapped(piece, |point| (point - middle).component_mul(&Vec2::new(facing, 1.0)))
    }
}

/// A sewing pattern from GarmentCode's JSON or from a DXF or SVG file, for a [sewn](Cloth::sewn) cloth. Patterns are drafted
/// with the [warp](Cloth::warp) along y, and a sleeve of GarmentCode's gets it along the arm.
#[derive(Debug)]
pub struct SewingPattern(PatternFile);

impl SewingPattern {
    /// `size` chooses among the sizes of a graded pattern, and `unit` (m) overrules the file's own. A broken piece of a DXF file is left out, with a warning.
    pub fn load(path: impl AsRef<Path>, size: Option<&str>, unit: Option<f64>) -> Result<Self, InputError> {
        if let Some(unit) = unit.filter(|&unit| !is_positive(unit)) {
            let problem = format!("cannot be in units of {unit} m");
            return Err(InputError::new(path.as_ref().display(), None, problem, "give a unit above zero"));
        }
        PatternFile::load(path.as_ref(), Choice { size, unit }).map(alone).map(Self)
    }

    /// Every piece that the file places, with y up, to be meshed with sides of `edge` (m). With `None`, the engine chooses.
    pub fn placed_panels(&self, edge: impl Into<Option<f64>>) -> Vec<Panel> {
        let edge = edge.into();
        self.0.pieces.iter().filter_map(|piece| Some(panel(piece, edge, piece.placement?, None))).collect()
    }

    /// The panel `name`, cut from the `piece` of that name. It stands along x and y with its middle at the origin,
    /// until it is [placed](Panel::place).
    pub fn panel(
        &self,
        piece: &str,
        name: &str,
        edge: impl Into<Option<f64>>,
        is_mirrored: bool,
    ) -> Option<Panel> {
        let piece = self.0.pieces.iter().find(|known| known.name == piece)?;
        Some(panel(&centered(piece, name, is_mirrored), edge.into(), UNPLACED, None))
    }

    /// The file's own seams. A DXF file has none.
    pub fn seams(&self) -> Vec<Seam> {
        seams(&self.0)
    }

    /// What was assumed or left out.
    pub fn warnings(&self) -> &[String] {
        &self.0.notes
    }
}
