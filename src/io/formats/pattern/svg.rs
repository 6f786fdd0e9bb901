//! Pattern pieces in an SVG drawing. Its lines are sorted into the layers of a DXF file, by their names, classes and markers.

use std::collections::BTreeSet;
use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};
use svgtypes::{Length, ViewBox};

use super::dxf::{Entity, Form};
use super::file::{Choice, Fault, PatternFile, PatternPiece};
use super::layers::{CUT_LINE, Drawn, GRAIN_LINE, INNER_LINES, MIRROR_LINE, NOTCHES};
use super::rings::{area, encloses, is_closed, nearest};
use super::svg_shapes::{SAVE_AGAIN, Shape, link, metres, shapes, stated_name};
use super::{plain, scale, sides};
use crate::geometry::mesh::{Polyline, corners_of, length};
use crate::numerics::math::Vec2;

/// FreeSewing's classes for what is cut. All else in its drawings is a note, and `sa` is an allowance.
const MATERIALS: [&str; 6] = ["fabric", "lining", "interfacing", "canvas", "contrast", "various"];
/// A layer that is a number names no piece.
const NO_NAME: &str = "0";
/// A frame spans this share of the page both ways.
const FRAME: f64 = 0.9;
/// A ring with this share of a piece's area is its sewing line, or another size of it.
const ALIKE: f64 = 0.6;
/// A mark is a piece's if it lies inside that, or within this share of its outline's length.
const BESIDE: f64 = 0.01;

/// A notch, a grain line or a fold, with the layer that it belongs on.
struct Mark(&'static str, Polyline);

pub fn read(text: &str, choice: Choice<'_>) -> Result<PatternFile, Fault> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        Fault::new(format!("is not valid SVG: {error}"), SAVE_AGAIN).at_line(error.pos().row as usize)
    })?;
    if let Some(size) = choice.size {
        return Err(Fault::new(
            format!("has no size {size:?}"),
            "an SVG pattern is in one size; leave out `size`",
        ));
    }
    let (root, mut pattern) = (document.root_element(), PatternFile::default());
    let view = root.attribute("viewBox").and_then(|view| ViewBox::from_str(view).ok());
    let (mut entities, marks) = sorted(shapes(root)?, has_class(root, "freesewing"));
    if let Some(frame) = view.and_then(|view| frame(&entities, view)) {
        entities.remove(frame);
        pattern.notes.push("a rectangle that fills the page is taken as its frame, and left out".into());
    }
    let blocks = plain::pieces(&entities, &mut pattern.notes)?;
    let extent = blocks
        .iter()
        .map(|block| size(block.entities.iter().flat_map(Entity::points)).max())
        .reduce(f64::max);
    let extent =
        extent.ok_or_else(|| Fault::new("has no pattern pieces", "draw each piece as a closed path"))?;
    let unit = match (choice.unit, view.and_then(|view| unit_of(root, view))) {
        (Some(unit), _) => unit,
        (None, Some(unit)) => scale::of_drawing(extent, vec![unit], &mut pattern.notes)?,
        (None, None) => {
            let remedy = "give its width in mm or in; or give the cloth a `unit`, which is 0.0002646 at 96 pixels to the inch, and 0.0003528 at 72";
            return Err(Fault::new("has its size in pixels, which are of no one length", remedy));
        }
    };
    for block in blocks {
        let drawn = layered(&block.entities, &marks, &mut pattern.notes)
            .and_then(|entities| Drawn::new(&entities, CUT_LINE, unit));
        let piece = drawn.and_then(|drawn| sides::piece(&drawn, &drawn)).unwrap_or_else(PatternPiece::broken);
        pattern.pieces.push(PatternPiece { name: block.name, ..piece });
    }
    Ok(pattern)
}

/// The length of a user's unit, if the page has a true size. The `view` fits the page both ways.
fn unit_of(root: Node<'_, '_>, view: ViewBox) -> Option<f64> {
    let units = [("width", view.w), ("height", view.h)].into_iter().filter_map(|(key, span)| {
        let length = Length::from_str(root.attribute(key)?).ok()?;
        Some(length.number * metres(length.unit)? / span)
    });
    units.reduce(f64::min)
}

fn has_class(node: Node<'_, '_>, class: &str) -> bool {
    node.attribute("class").is_some_and(|classes| classes.split_whitespace().any(|its| its == class))
}

fn size<'a>(points: impl Iterator<Item = &'a Vec2>) -> Vec2 {
    let [low, high] = corners_of(points.copied());
    high - low
}

/// The marks, and the other lines. Each of those has its name as its layer, and its shape's number as its `line`.
fn sorted(shapes: Vec<Shape<'_>>, is_freesewing: bool) -> (Vec<Entity>, Vec<Mark>) {
    let (mut entities, mut marks) = (Vec::new(), Vec::new());
    let letters = |words: &str| words.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), "");
    for (number, Shape { node, name, lines }) in shapes.into_iter().enumerate() {
        let stated = ["class", "style", "marker-start", "marker-end"]
            .into_iter()
            .filter_map(|key| node.attribute(key));
        let described = letters(&String::from_iter(stated.chain([link(node)]).chain(stated_name(node))));
        let named = letters(name.unwrap_or_default());
        // A piece may be named "front, cut on fold" or "notched collar", and its darts are in its group.
        let is_open = lines.iter().any(|line| line.len() == 1 || !is_closed(line));
        let is = |word: &str| {
            (is_open && described.contains(word))
                || named
                    .strip_prefix(word)
                    .is_some_and(|rest| ["", "es", "line", "lines", "arrow"].contains(&rest))
        };
        let is_note =
            is_freesewing && (has_class(node, "sa") || !MATERIALS.iter().any(|class| has_class(node, class)));
        match [("cutonfold", MIRROR_LINE), ("grain", GRAIN_LINE), ("notch", NOTCHES[0])]
            .into_iter()
            .find(|kind| is(kind.0))
        {
            Some((_, layer)) => marks.extend(lines.into_iter().map(|line| Mark(layer, line))),
            None if is_note => {}
            None => entities.extend(lines.into_iter().map(|line| Entity {
                layer: name.unwrap_or(NO_NAME).into(),
                line: number,
                form: Form::Line(line),
            })),
        }
    }
    (entities, marks)
}

/// The rectangle that fills the page, if other rings are drawn and none is its sewing line.
fn frame(entities: &[Entity], view: ViewBox) -> Option<usize> {
    let is_frame = |entity: &Entity| {
        let (points, size) = (entity.points(), size(entity.points().iter()));
        points.len() == 5 && is_closed(points) && size.x > FRAME * view.w && size.y > FRAME * view.h
    };
    let rings = entities
        .iter()
        .filter(|entity| !is_frame(entity) && entity.points().len() > 2 && is_closed(entity.points()));
    let largest = rings.map(|ring| area(ring.points())).reduce(f64::max)?;
    let has_twin = entities.iter().filter(|entity| is_frame(entity)).count() > 1;
    entities
        .iter()
        .position(|entity| is_frame(entity) && !has_twin && largest < ALIKE * area(entity.points()))
}

/// A piece's entities and its marks, on AAMA's layers. Only the rings of its outline's own path are holes.
fn layered(entities: &[Entity], marks: &[Mark], notes: &mut Vec<String>) -> Result<Vec<Entity>, Fault> {
    let (outline, ring) = plain::largest_ring(entities)
        .ok_or_else(|| Fault::new("it has no outline", "draw it as a closed path"))?;
    let large = Vec::from_iter(
        entities
            .iter()
            .filter(|entity| is_closed(entity.points()) && area(entity.points()) > ALIKE * area(&ring)),
    );
    check_one_size(&large, outline, notes)?;
    let path = large
        .iter()
        .max_by(|a, b| area(a.points()).total_cmp(&area(b.points())))
        .filter(|path| path.layer == outline);
    let is_cut = |entity: &Entity| path.map_or(entity.layer == outline, |path| path.line == entity.line);
    let on = |layer: &str, form: Form| Entity { layer: layer.into(), line: 0, form };
    let mut layered = Vec::from_iter(
        entities
            .iter()
            .map(|entity| on(if is_cut(entity) { CUT_LINE } else { INNER_LINES }, entity.form.clone())),
    );
    layered.extend(marks_on(&ring, marks).into_iter().map(|(layer, form)| on(layer, form)));
    Ok(layered)
}

/// The `large` rings of a piece may be on one layer besides its `outline`, as a sewing line is. More are other sizes.
fn check_one_size(large: &[&Entity], outline: &str, notes: &mut Vec<String>) -> Result<(), Fault> {
    let layers = BTreeSet::from_iter(large.iter().map(|entity| &*entity.layer));
    match Vec::from_iter(layers.into_iter().filter(|&name| name != outline))[..] {
        [] => {}
        [inner] => notes.push(format!(
            "{inner:?} lies just inside {outline:?}, as a sewing line does; if it is another size, hide one of them"
        )),
        ref names => {
            let problem = format!("it has the outlines {names:?} inside it, as of other sizes");
            return Err(Fault::new(problem, "hide the layers of all sizes but one"));
        }
    }
    Ok(())
}

/// The fold, the grain line and the notches of the piece with this `ring`, each with its layer.
fn marks_on(ring: &[Vec2], marks: &[Mark]) -> Vec<(&'static str, Form)> {
    let reach = BESIDE * length(ring);
    let middle = |line: &Polyline| corners_of(line.iter().copied()).iter().sum::<Vec2>() / 2.0;
    let inside = |layer: &'static str| {
        marks
            .iter()
            .filter(move |mark| mark.0 == layer)
            .map(|mark| &mark.1)
            .filter(|line| encloses(ring, middle(line), reach))
    };
    // The longest line of an arrow is its shaft.
    let shaft = |layer| {
        inside(layer)
            .map(|line| [line[0], line[line.len() - 1]])
            .max_by(|a, b| length(a).total_cmp(&length(b)))
    };
    // A fold's arrow is drawn beside the fold.
    let foot = |point: Vec2| {
        let (index, share, _) = nearest(ring, point);
        ring[index].lerp(&ring[index + 1], share)
    };
    let fold = shaft(MIRROR_LINE).map(|ends| ends.map(foot));
    let grain = shaft(GRAIN_LINE).filter(|ends| ends[0] != ends[1]).or(fold);
    let lines = [(MIRROR_LINE, fold), (GRAIN_LINE, grain)]
        .into_iter()
        .filter_map(|(layer, ends)| Some((layer, Form::Line(ends?.into()))));
    // A notch that is far from the outline marks a dart's point or a pocket.
    let notches = inside(NOTCHES[0]).map(middle).filter(|&point| nearest(ring, point).2 < reach);
    lines.chain(notches.map(|point| (NOTCHES[0], Form::Point(point)))).collect()
}
