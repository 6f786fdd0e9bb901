//! Pattern pieces in a DXF file. By the conventions of AAMA and ASTM D6673, a block is a piece in one size, and its texts say which.

use std::collections::{HashMap, HashSet};

use super::dxf::{Block, Drawing, Entity, Form};
use super::file::{Choice, Fault, MOST_PIECES, PatternFile, PatternPiece, too_many_pieces};
use super::layers::{CUT_LINE, Drawn, SEWING_LINE};
use super::rings::aligned;
use super::{dxf, plain, scale, sides};
use crate::geometry::mesh::corners_of;
use crate::units;
use crate::units::LENGTH;

/// How a file that this engine has written begins. Its unit is beyond doubt.
pub const OWN_MARK: &str = "999\nselvedge\n";

/// A block that is a piece, with the layer of its cut line.
#[derive(Clone, Copy)]
struct Shape<'a> {
    block: &'a Block,
    outline: &'a str,
}

impl<'a> Shape<'a> {
    fn stated(self, key: &str) -> Option<&'a str> {
        stated(&self.block.entities, key)
    }

    fn is_of(self, size: &str) -> bool {
        self.stated("size").is_some_and(|its| its.eq_ignore_ascii_case(size))
    }

    /// A graded piece's block is named after it and its size, if no text names it.
    fn name(self) -> &'a str {
        let name = self.block.name.as_str();
        let stem =
            self.stated("size").and_then(|size| name.strip_suffix(size)?.strip_suffix(['_', '-', ' ']));
        self.stated("piecename").or(stem).unwrap_or(name)
    }

    fn points(self) -> usize {
        self.block.entities.iter().filter(|entity| matches!(entity.form, Form::Point(_))).count()
    }

    /// The longer side of its outline's box, in the file's unit.
    fn extent(self) -> f64 {
        let lines = self
            .block
            .entities
            .iter()
            .filter(|entity| entity.layer == self.outline && entity.points().len() > 1);
        let [low, high] = corners_of(lines.flat_map(|entity| entity.points().iter().copied()));
        (high - low).max()
    }
}

pub fn sizes(text: &str) -> Result<Vec<String>, Fault> {
    let drawing = dxf::read(text)?;
    Ok(sizes_of(&shapes_of(&drawing)).into_iter().map(String::from).collect())
}

fn sizes_of<'a>(shapes: &[Shape<'a>]) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    shapes
        .iter()
        .filter_map(|shape| shape.stated("size"))
        .filter(|size| seen.insert(size.to_ascii_lowercase()))
        .collect()
}

pub fn read(text: &str, choice: Choice<'_>) -> Result<PatternFile, Fault> {
    let (mut drawing, mut pattern) = (dxf::read(text)?, PatternFile::default());
    let mut drawn = Vec::new();
    if drawing.is_plain {
        let loose = plain::pieces(&drawing.loose, &mut pattern.notes)?;
        drawn = plain::with_inserted(loose, std::mem::take(&mut drawing.inserted), &mut pattern.notes)?;
    }
    let mut shapes = Vec::from_iter(
        drawn
            .iter()
            .filter_map(|block| Some(Shape { block, outline: plain::outline_layer(&block.entities)? })),
    );
    // Blocks that are never inserted count only in AAMA's form, or if nothing is drawn.
    if shapes.is_empty() {
        shapes = shapes_of(&drawing);
    }
    if shapes.is_empty() {
        let remedy = "export it as AAMA or ASTM DXF, or draw each piece as a closed polyline";
        return Err(Fault::new("has no pattern pieces", remedy));
    }
    let about_file =
        |key| stated(&drawing.loose, key).or_else(|| shapes.iter().find_map(|shape| shape.stated(key)));
    let named = about_file("units").and_then(|name| match name.to_lowercase().as_str() {
        "metric" => Some(1e-3),
        "english" | "imperial" => Some(0.0254),
        symbol => units::factor(symbol, LENGTH).ok(),
    });
    let unit = match choice.unit.or(named.filter(|_| text.starts_with(OWN_MARK))) {
        Some(unit) => unit,
        None => {
            let extent = shapes.iter().map(|shape| shape.extent()).fold(0.0, f64::max);
            scale::of_drawing(extent, named.into_iter().chain(drawing.unit).collect(), &mut pattern.notes)?
        }
    };
    let sample_size = about_file("samplesize");
    let chosen = of_size(&shapes, choice.size, sample_size, &mut pattern.notes)?;
    if chosen.len() > MOST_PIECES {
        return Err(too_many_pieces());
    }
    let samples = samples_of(&shapes, sample_size);
    for shape in chosen {
        let is_other = |sample: &Shape<'_>| shape.stated("size").is_some_and(|size| !sample.is_of(size));
        let sample = samples.get(shape.name()).copied().filter(is_other);
        let quantity = shape.stated("quantity").or(sample.and_then(|sample| sample.stated("quantity")));
        // Right and left copies are counted apart, as in `1,1`.
        let copies =
            quantity.unwrap_or_default().split(',').filter_map(|count| count.trim().parse::<u16>().ok());
        let piece = piece(shape, sample, unit).unwrap_or_else(PatternPiece::broken);
        pattern.pieces.push(PatternPiece {
            name: shape.name().into(),
            quantity: copies.map(usize::from).sum(),
            ..piece
        });
    }
    Ok(pattern)
}

/// For each graded piece by name, its shape in the `sample_size`, or else that with the most marks.
fn samples_of<'a>(shapes: &[Shape<'a>], sample_size: Option<&str>) -> HashMap<&'a str, Shape<'a>> {
    let mut samples = HashMap::new();
    for &shape in shapes.iter().filter(|shape| shape.stated("size").is_some()) {
        let rank = (sample_size.is_some_and(|size| shape.is_of(size)), shape.points());
        let best = samples.entry(shape.name()).or_insert((rank, shape));
        if rank > best.0 {
            *best = (rank, shape);
        }
    }
    samples.into_iter().map(|(name, (_, shape))| (name, shape)).collect()
}

/// The blocks of a `drawing` that are pieces. In a file that does not name its pieces, an outline may be on any layer.
fn shapes_of<'a>(drawing: &'a Drawing) -> Vec<Shape<'a>> {
    let blocks = &drawing.blocks;
    let is_aama = stated(&drawing.loose, "stylename").is_some()
        || blocks.iter().any(|block| stated(&block.entities, "piecename").is_some());
    let shape = |block: &'a Block| {
        let has_lines = |layer: &&str| {
            block.entities.iter().any(|entity| {
                entity.layer == *layer && matches!(entity.form, Form::Line(_) | Form::Unsupported(_))
            })
        };
        let numbered = [CUT_LINE, SEWING_LINE].into_iter().find(has_lines);
        Some(Shape {
            block,
            outline: numbered.or_else(|| plain::outline_layer(&block.entities).filter(|_| !is_aama))?,
        })
    };
    blocks.iter().filter_map(shape).collect()
}

/// A size that marks its own corners keeps them, if they are as many as its `sample` has.
fn piece(shape: Shape<'_>, sample: Option<Shape<'_>>, unit: f64) -> Result<PatternPiece, Fault> {
    let drawn = |shape: Shape<'_>| Drawn::new(&shape.block.entities, shape.outline, unit);
    let mut sized = drawn(shape)?;
    let Some(sample) = sample else { return sides::piece(&sized, &sized) };
    let sample = drawn(sample).map_err(|fault| fault.within("in its sample size"))?;
    sized.ring = aligned(&sized.ring, &sample.ring);
    let count = |piece: &PatternPiece| (piece.outline.edges.len(), piece.notches.len());
    let wanted = count(&sides::piece(&sample, &sample)?);
    let is_marked = !(sized.turn_points.is_empty() && sized.notches.is_empty());
    let as_marked = sides::piece(&sized, &sized).ok().filter(|piece| is_marked && count(piece) == wanted);
    as_marked.map_or_else(|| sides::piece(&sized, &sample), Ok)
}

/// The value in a text such as `Piece Name: Front`, whose `key` has no spaces or capitals. `\P` parts the lines of one text.
fn stated<'a>(entities: &'a [Entity], key: &str) -> Option<&'a str> {
    let texts = entities
        .iter()
        .filter_map(|entity| if let Form::Text(text, _) = &entity.form { Some(text) } else { None });
    texts.flat_map(|text| text.split("\\P")).find_map(|text| {
        let (name, value) = text.split_once(':')?;
        (name.replace([' ', '_'], "").eq_ignore_ascii_case(key))
            .then(|| value.trim())
            .filter(|value| !value.is_empty())
    })
}

/// The shapes of the `chosen` size or else of the `sample` size, and those that have none.
fn of_size<'a>(
    shapes: &[Shape<'a>],
    chosen: Option<&str>,
    sample: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<Vec<Shape<'a>>, Fault> {
    let sizes = sizes_of(shapes);
    if chosen.is_none() && sizes.len() < 2 {
        return Ok(shapes.into());
    }
    let size = chosen.or(sample).filter(|size| sizes.iter().any(|known| known.eq_ignore_ascii_case(size)));
    let size = size.ok_or_else(|| {
        let problem = chosen.map_or("has several sizes".into(), |size| format!("has no size {size:?}"));
        Fault::new(problem, format!("give the cloth a `size`; the file has {sizes:?}"))
    })?;
    notes.extend(
        chosen.is_none().then(|| format!("its sample size {size:?} is used; `size` chooses among {sizes:?}")),
    );
    Ok(shapes.iter().copied().filter(|shape| shape.stated("size").is_none() || shape.is_of(size)).collect())
}
