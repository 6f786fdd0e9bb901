//! A cloth's `pattern`: a file's pieces and seams, as the scene chooses and places them.

use nalgebra::Affine3;

use super::reader::Reader;
use super::shape;
use crate::description::{Panel, Seam};
use crate::document::{InputError, Table, Value};
use crate::geometry::mesh::{contour, shelved};
use crate::io::formats::pattern::{Choice, PatternFile, PatternPiece};
use crate::io::pattern::{centered, mapped, panel, seams, turn_sleeves};
use crate::numerics::math::Vec3;
use crate::numerics::sorting::Sorting;
use crate::units::{ANGLE, LENGTH, RATIO};

const PANEL_KEYS: &[&str] =
    &["name", "piece", "mirror", "origin", "axes", "wrap", "edge", "sides", "lines", "fabric", "grain"];

impl Reader<'_> {
    /// The panels and the file's own seams, for the `cloth` of this `name`.
    pub fn pattern(
        &mut self,
        cloth: Table<'_>,
        name: &str,
        warp: Vec3,
    ) -> Result<(Vec<Panel>, Vec<Seam>), InputError> {
        let source = cloth.require("pattern")?;
        let size = cloth.optional("size", |size| {
            size.whole().map(|size| size.to_string()).or_else(|_| size.text().map(String::from))
        })?;
        let unit = cloth.get("unit").map(|_| super::mesh::unit(cloth)).transpose()?;
        let path = self.input(source, "a pattern: GarmentCode's JSON, or DXF")?;
        let mut file = PatternFile::load(&path, Choice { size: size.as_deref(), unit })?;
        turn_sleeves(&mut file, warp);
        let tables = cloth.each("panel", |panel| panel.table(PANEL_KEYS))?;
        let scale = cloth.optional("scale", |scale| scale.positive(RATIO))?.unwrap_or(1.0);
        file.pieces.iter_mut().for_each(|piece| *piece = mapped(piece, |point| point * scale));
        let edge = cloth.optional("edge", |edge| edge.positive(LENGTH))?;
        let seams = seams(&file);
        let placement = super::mesh::placement(cloth)? * self.upright;
        let listed: Vec<_> = tables
            .iter()
            .map(|&table| Ok((piece_of(table, &file)?, Some(table))))
            .collect::<Result<_, InputError>>()?;
        // A file that places its pieces has them all, and the scene only amends them.
        let unlisted = (0..file.pieces.len()).filter(|&piece| listed.iter().all(|entry| entry.0 != piece));
        let (mut chosen, unlisted) = (listed.clone(), Vec::from_iter(unlisted));
        if file.is_placed() || listed.is_empty() {
            chosen.extend(unlisted.into_iter().map(|piece| (piece, None)));
            chosen.order_by_key(|entry| entry.0);
        } else if !unlisted.is_empty() {
            let names = Vec::from_iter(unlisted.iter().map(|&piece| &file.pieces[piece].name));
            file.notes.push(format!("the pieces {names:?} are in no panel, and are left out"));
        }
        for (index, piece) in file.pieces.iter().enumerate() {
            let count = chosen.iter().filter(|entry| entry.0 == index).count();
            if let Some(fault) = piece.fault.clone().filter(|_| count > 0) {
                return Err(fault.in_file(&path));
            }
            file.notes.extend(piece.shortage(count).filter(|_| count > 0));
        }
        self.warnings.extend(file.notes.iter().map(|note| format!("cloth {name:?}: {note}")));
        let places = shelved(chosen.iter().map(|entry| file.pieces[entry.0].outline.points()));
        let panels = chosen.into_iter().zip(places).map(|((piece, table), place)| {
            let piece = &file.pieces[piece];
            let level = (Vec3::new(place.x, 0.0, -place.y) / scale, [Vec3::x(), -Vec3::z()]);
            let place = placed(piece.placement.unwrap_or(level), &placement);
            table.map_or_else(
                || Ok(panel(piece, edge, place, None)),
                |table| self.amended(piece, table, edge, place, name),
            )
        });
        Ok((panels.collect::<Result<_, _>>()?, seams))
    }

    /// A piece as a `[[cloth.panel]]` has it.
    fn amended(
        &mut self,
        piece: &PatternPiece,
        table: Table<'_>,
        edge: Option<f64>,
        (origin, axes): (Vec3, [Vec3; 2]),
        cloth: &str,
    ) -> Result<Panel, InputError> {
        let middle = contour::middle(&piece.outline);
        let is_mirrored = table.optional("mirror", Value::flag)? == Some(true);
        let centered_piece = centered(piece, table.require("name")?.text()?, is_mirrored);
        // A piece that the scene places stands upright, as it is drawn, unless it has `axes`.
        let default = match table.get("origin").filter(|_| piece.placement.is_none()) {
            Some(_) => [Vec3::x(), self.upright * Vec3::y()],
            None => axes,
        };
        let place = shape::place(table, (origin + axes[0] * middle.x + axes[1] * middle.y, default))?;
        let edge = table.optional("edge", |edge| edge.positive(LENGTH))?.or(edge);
        let panel =
            super::panels::with_sides(table, panel(&centered_piece, edge, place, shape::wrap(table)?))?;
        let panel = table.apply("fabric", |fabric| self.fabric(fabric, cloth), panel, Panel::fabric)?;
        table.apply("grain", |angle| angle.quantity(ANGLE), panel, Panel::grain)
    }
}

fn piece_of(table: Table<'_>, file: &PatternFile) -> Result<usize, InputError> {
    let pieces = Vec::from_iter(file.pieces.iter().map(|piece| piece.name.as_str()).zip(0..));
    table.get("piece").map_or_else(|| table.require("name"), Ok)?.choice(&pieces)
}

fn placed((origin, axes): (Vec3, [Vec3; 2]), placement: &Affine3<f64>) -> (Vec3, [Vec3; 2]) {
    (placement.transform_point(&origin.into()).coords, axes.map(|axis| (placement * axis).normalize()))
}
