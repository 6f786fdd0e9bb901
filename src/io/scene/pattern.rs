//! A cloth's `pattern`: a file's pieces and seams, as the scene chooses and places them.

use crate::description::{CutKeys, Location, Panel, PatternSource, PieceChoice, Placing, Seam};
use crate::document::{InputError, Table};
use crate::geometry::mesh::{contour, shelved};
use crate::io::formats::pattern::{Choice, PatternFile, PatternPiece};
use crate::io::pattern::{centered, mapped, panel, seams, turn_sleeves};
use crate::numerics::math::Vec3;
use crate::numerics::sorting::Sorting;
use crate::schema::{Context, Keys, Unit};
use crate::units::{LENGTH, RATIO};

/// The panels and the file's own seams, for a `cloth` that has this `warp`.
pub fn read(
    cloth: Table<'_>,
    placing: &Placing,
    warp: Vec3,
    context: &mut Context,
) -> Result<(Vec<Panel>, Vec<Seam>), InputError> {
    let PatternSource { size, edge, .. } = PatternSource::read_keys(cloth, Unit::NONE, context)?;
    let path = context.input(cloth.require("pattern")?, "a pattern: GarmentCode's JSON, DXF or SVG")?;
    let choice =
        Choice { size: size.as_ref().map(|size| size.0.as_str()), unit: placing.unit.map(|unit| unit.0) };
    let mut file = PatternFile::load(&path, choice)?;
    turn_sleeves(&mut file, warp);
    let scale = cloth.optional("scale", |scale| scale.positive(RATIO))?.unwrap_or(1.0);
    file.pieces.iter_mut().for_each(|piece| *piece = mapped(piece, |point| point * scale));
    let chosen = chosen(cloth, &mut file)?;
    for (index, piece) in file.pieces.iter().enumerate() {
        let count = chosen.iter().filter(|entry| entry.0 == index).count();
        if let Some(fault) = piece.fault.clone().filter(|_| count > 0) {
            return Err(fault.in_file(&path));
        }
        file.notes.extend(piece.shortage(count).filter(|_| count > 0));
    }
    context.warn_of_cloth(&file.notes);
    let placement = placing.affine() * context.up.upright();
    let places = shelved(chosen.iter().map(|entry| file.pieces[entry.0].outline.points()));
    let panels = chosen.into_iter().zip(places).map(|((piece, table), place)| {
        let piece = &file.pieces[piece];
        let level = (Vec3::new(place.x, 0.0, -place.y) / scale, [Vec3::x(), -Vec3::z()]);
        let (origin, axes) = piece.placement.unwrap_or(level);
        let place = (
            placement.transform_point(&origin.into()).coords,
            axes.map(|axis| (placement * axis).normalize()),
        );
        table.map_or_else(
            || Ok(panel(piece, edge, place, None)),
            |table| amended(piece, table, edge, place, context),
        )
    });
    Ok((panels.collect::<Result<_, _>>()?, seams(&file)))
}

/// The piece of each panel, with its table if it has one. A file that places its pieces has them all, and the scene only amends them.
fn chosen<'a>(
    cloth: Table<'a>,
    file: &mut PatternFile,
) -> Result<Vec<(usize, Option<Table<'a>>)>, InputError> {
    // The file gives the outline, so a panel has only the keys of a shape that place it and size its mesh.
    let (outline, placing) = (CutKeys::names(), [Location::names(), vec!["edge"]].concat());
    let keys = Vec::from_iter(
        Panel::names().into_iter().filter(|key| !outline.contains(key) || placing.contains(key)),
    );
    let pieces = Vec::from_iter(file.pieces.iter().map(|piece| piece.name.as_str()).zip(0..));
    let mut chosen = cloth.each("panel", |panel| {
        let table = panel.table(&keys)?;
        Ok((table.get("piece").map_or_else(|| table.require("name"), Ok)?.choice(&pieces)?, Some(table)))
    })?;
    let unlisted =
        Vec::from_iter((0..pieces.len()).filter(|&piece| chosen.iter().all(|entry| entry.0 != piece)));
    if file.is_placed() || chosen.is_empty() {
        chosen.extend(unlisted.into_iter().map(|piece| (piece, None)));
        chosen.order_by_key(|entry| entry.0);
    } else if !unlisted.is_empty() {
        let names = Vec::from_iter(unlisted.iter().map(|&piece| &file.pieces[piece].name));
        file.notes.push(format!("the pieces {names:?} are in no panel, and are left out"));
    }
    Ok(chosen)
}

/// A piece as a `[[cloth.panel]]` has it.
fn amended(
    piece: &PatternPiece,
    table: Table<'_>,
    edge: Option<f64>,
    (origin, axes): (Vec3, [Vec3; 2]),
    context: &mut Context,
) -> Result<Panel, InputError> {
    let (middle, location) =
        (contour::middle(&piece.outline), Location::read_keys(table, Unit::NONE, context)?);
    let is_mirrored = PieceChoice::read_keys(table, Unit::NONE, context)?.mirror;
    let centered_piece = centered(piece, table.require("name")?.text()?, is_mirrored);
    // A piece that the scene places stands upright, as it is drawn, unless it has `axes`.
    let stands = location.origin.is_some() && piece.placement.is_none();
    let usual = if stands { [Vec3::x(), context.up.axis()] } else { axes };
    let place = location.or((origin + axes[0] * middle.x + axes[1] * middle.y, usual), table)?;
    let edge = table.optional("edge", |edge| edge.positive(LENGTH))?.or(edge);
    panel(&centered_piece, edge, place, location.wrap).amend((table, Unit::NONE), &[], context)
}
