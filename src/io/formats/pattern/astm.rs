//! Pattern pieces in a DXF file, by the conventions of AAMA and ASTM D6673: a block is a piece, and a layer's number
//! says what its lines mean.

use std::f64::consts::PI;

use super::dxf;
use super::dxf::{Block, Entity, Form};
use super::file::{Choice, Fault, PatternFile, PatternPiece};
use crate::geometry::mesh::{Contour, Polyline, length, turn};
use crate::numerics::math::Vec2;

const CUT_LINE: &str = "1";
const TURN_POINTS: &str = "2";
/// Slits, and ASTM's T, castle, check and U notches.
const NOTCHES: [&str; 5] = ["4", "80", "81", "82", "83"];
const MIRROR_LINE: &str = "6";
const GRAIN_LINE: &str = "7";
const INNER_LINES: &str = "8";
const CUT_OUTS: &str = "11";
const SEWING_LINE: &str = "14";

/// Points are one if they are within this share of their outline's length. Files carry as few as two decimals.
const COINCIDENT: f64 = 1e-4;
/// An outline has a corner where it turns by more than this (rad), whether or not a turn point marks it.
const SHARP: f64 = 0.7;
/// A mirror line may miss the outline by this share of that's length.
const ON_MIRROR: f64 = 1e-3;

pub fn read(text: &str, choice: Choice<'_>) -> Result<PatternFile, Fault> {
    let drawing = dxf::read(text)?;
    let is_outline = |entity: &Entity| {
        [CUT_LINE, SEWING_LINE].contains(&&*entity.layer)
            && matches!(entity.form, Form::Line(_) | Form::Other(_))
    };
    let blocks: Vec<_> =
        drawing.blocks.iter().filter(|block| block.entities.iter().any(is_outline)).collect();
    if blocks.is_empty() {
        let remedy =
            "export it as AAMA or ASTM DXF, in which each piece is a block with its outline on layer 1";
        return Err(Fault::new("has no pattern pieces", remedy));
    }
    let about_file = |key| {
        stated(&drawing.loose, key).or_else(|| blocks.iter().find_map(|block| stated(&block.entities, key)))
    };
    let unit = match (choice.unit, about_file("units").map(str::to_lowercase).as_deref()) {
        (Some(unit), _) => unit,
        (None, Some("metric")) => 1e-3,
        (None, Some("english")) => 0.0254,
        _ => {
            let remedy = "name it in a scene, whose cloth has a `unit` such as \"mm\"";
            return Err(Fault::new("does not say that its units are METRIC or ENGLISH", remedy));
        }
    };
    let mut pattern = PatternFile::default();
    for block in of_size(blocks.clone(), choice.size, about_file("samplesize"), &mut pattern.notes)? {
        let name = stated(&block.entities, "piecename").unwrap_or(&block.name);
        let piece =
            piece(name, &block.entities, unit).map_err(|fault| fault.within(format!("panel {name:?}")))?;
        let quantity = stated(&block.entities, "quantity").unwrap_or_default();
        if quantity.split(',').filter_map(|count| count.trim().parse::<f64>().ok()).sum::<f64>() > 1.0 {
            pattern
                .notes
                .push(format!("the piece {name:?} has the quantity {quantity}; give each copy a panel"));
        }
        pattern.pieces.push(piece);
    }
    Ok(pattern)
}

/// The value in a text such as `Piece Name: Front`, whose `key` has no spaces or capitals.
fn stated<'a>(entities: &'a [Entity], key: &str) -> Option<&'a str> {
    entities.iter().find_map(|entity| {
        let Form::Text(text) = &entity.form else { return None };
        let (own, value) = text.split_once(':')?;
        (own.replace([' ', '_'], "").eq_ignore_ascii_case(key))
            .then(|| value.trim())
            .filter(|value| !value.is_empty())
    })
}

/// The blocks of the `chosen` size or else of the `sample` size, and those that have none.
fn of_size<'a>(
    mut blocks: Vec<&'a Block>,
    chosen: Option<&str>,
    sample: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<Vec<&'a Block>, Fault> {
    let mut sizes: Vec<&str> = Vec::new();
    for size in blocks.iter().filter_map(|block| stated(&block.entities, "size")) {
        sizes.extend((!sizes.iter().any(|known| known.eq_ignore_ascii_case(size))).then_some(size));
    }
    if chosen.is_none() && sizes.len() < 2 {
        return Ok(blocks);
    }
    let size = chosen.or(sample).filter(|size| sizes.iter().any(|known| known.eq_ignore_ascii_case(size)));
    let size = size.ok_or_else(|| {
        let problem = chosen.map_or("has several sizes".into(), |size| format!("has no size {size:?}"));
        Fault::new(problem, format!("give the cloth a `size`; the file has {sizes:?}"))
    })?;
    notes.extend(
        chosen.is_none().then(|| format!("its sample size {size:?} is used; `size` chooses among {sizes:?}")),
    );
    blocks.retain(|block| stated(&block.entities, "size").is_none_or(|own| own.eq_ignore_ascii_case(size)));
    Ok(blocks)
}

fn piece(name: &str, entities: &[Entity], unit: f64) -> Result<PatternPiece, Fault> {
    let on = |layer: &'static str| entities.iter().filter(move |entity| entity.layer == layer);
    for entity in [CUT_LINE, SEWING_LINE, CUT_OUTS].into_iter().flat_map(on) {
        if let Form::Other(kind) = &entity.form {
            let problem = format!("a {kind} on layer {} is not supported", entity.layer);
            return Err(Fault {
                line: Some(entity.line),
                ..Fault::new(problem, "export its curves as polylines")
            });
        }
    }
    let lines = |layer| -> Vec<Polyline> {
        let line =
            |entity: &Entity| if let Form::Line(ways) = &entity.form { ways.concat() } else { Vec::new() };
        let scaled = on(layer).map(|entity| {
            let mut points: Polyline = line(entity).iter().map(|point| point * unit).collect();
            points.dedup();
            points
        });
        scaled.filter(|points| points.len() > 1).collect()
    };
    // A notch may be drawn as a line, which starts on the outline.
    let points = |layer| {
        let point = |entity: &Entity| if let Form::Point(at) = entity.form { Some(at * unit) } else { None };
        Vec::from_iter(on(layer).filter_map(point).chain(lines(layer).iter().map(|line| line[0])))
    };
    let ends = |layer| lines(layer).first().map(|line| [line[0], line[line.len() - 1]]);
    let (mirror, turn_points) = (ends(MIRROR_LINE), points(TURN_POINTS));
    let layer = if lines(SEWING_LINE).is_empty() { CUT_LINE } else { SEWING_LINE };
    let mut ring = only_ring(lines(layer), mirror).map_err(|fault| fault.within(format!("layer {layer}")))?;
    let mut piece = PatternPiece {
        name: name.into(),
        notches: NOTCHES.into_iter().flat_map(points).collect(),
        inner_lines: lines(INNER_LINES),
        grain: ends(GRAIN_LINE).map(|[from, to]| (to.y - from.y).atan2(to.x - from.x).rem_euclid(PI)),
        ..PatternPiece::default()
    };
    let (mut marks, mut holes) = (turn_points, joined(lines(CUT_OUTS)));
    // A cut-out that is not closed is a slash.
    piece.inner_lines.extend(holes.extract_if(.., |hole| !is_closed(hole)));
    if let Some(mirror) = mirror
        && let Some(whole) = unfolded(&ring, mirror)?
    {
        let image = |line: &Polyline| Polyline::from_iter(line.iter().map(|&point| reflected(point, mirror)));
        for points in [&mut marks, &mut piece.notches] {
            points.extend(image(points));
        }
        for lines in [&mut holes, &mut piece.inner_lines] {
            lines.extend(Vec::from_iter(lines.iter().map(image)));
        }
        ring = whole;
    }
    piece.notches = piece.notches.iter().map(|&notch| split_at(&mut ring, notch)).collect();
    marks.extend(&piece.notches);
    piece.outline = cornered(&ring, &marks);
    piece.holes = holes.iter().map(|hole| cornered(hole, &[])).collect();
    Ok(piece)
}

fn is_closed(line: &Polyline) -> bool {
    line.len() > 3 && (line[0] - line[line.len() - 1]).norm() <= COINCIDENT * length(line)
}

/// Joins the lines that share an end.
fn joined(mut lines: Vec<Polyline>) -> Vec<Polyline> {
    let (reach, mut chains) = (COINCIDENT * lines.iter().map(|line| length(line)).sum::<f64>(), Vec::new());
    while !lines.is_empty() {
        let mut chain = lines.remove(0);
        // It grows from its last end, and is turned round to grow from its first.
        for _ in 0..2 {
            while !is_closed(&chain) {
                let meets = |point: &Vec2| (point - chain[chain.len() - 1]).norm() <= reach;
                let is_next = |line: &Polyline| meets(&line[0]) || meets(&line[line.len() - 1]);
                let Some(mut next) = lines.iter().position(is_next).map(|index| lines.remove(index)) else {
                    break;
                };
                if !meets(&next[0]) {
                    next.reverse();
                }
                chain.extend(&next[1..]);
            }
            chain.reverse();
        }
        chains.push(chain);
    }
    chains
}

/// The one closed line that the `lines` make, with its first point again as its last. Half a piece may be open along its `mirror`.
fn only_ring(lines: Vec<Polyline>, mirror: Option<[Vec2; 2]>) -> Result<Polyline, Fault> {
    const REMEDY: &str = "close the outline in the pattern's own tool";
    let [mut ring] = <[_; 1]>::try_from(joined(lines)).map_err(|chains| {
        Fault::new(format!("its outline is in {} parts that do not meet", chains.len()), REMEDY)
    })?;
    let (last, reach) = (ring.len() - 1, ON_MIRROR * length(&ring));
    if is_closed(&ring) {
        ring[last] = ring[0];
    } else if mirror
        .is_some_and(|mirror| [0, last].iter().all(|&end| offset(ring[end], mirror).abs() <= reach))
    {
        ring.push(ring[0]);
    } else {
        return Err(Fault::new(
            format!("its outline has a gap of {:.1} mm", 1e3 * (ring[0] - ring[last]).norm()),
            REMEDY,
        ));
    }
    Ok(ring)
}

/// The distance to the left of a line.
fn offset(point: Vec2, [from, to]: [Vec2; 2]) -> f64 {
    (to - from).normalize().perp(&(point - from))
}

fn reflected(point: Vec2, [from, to]: [Vec2; 2]) -> Vec2 {
    let along = (to - from).normalize();
    point - Vec2::new(-along.y, along.x) * (2.0 * offset(point, [from, to]))
}

/// The whole of a piece that is drawn as its half. There is none if it is drawn whole.
fn unfolded(ring: &Polyline, mirror: [Vec2; 2]) -> Result<Option<Polyline>, Fault> {
    let (points, reach) = (&ring[1..], ON_MIRROR * length(ring));
    let is_off = |point: &Vec2| offset(*point, mirror).abs() > reach;
    if [1.0, -1.0].iter().all(|side| points.iter().any(|&point| side * offset(point, mirror) > reach)) {
        return Ok(None);
    }
    // The fold is the longest stretch of the outline that runs along the mirror line.
    let first_off = points.iter().position(is_off).unwrap_or(0);
    let mut points = [&points[first_off..], &points[..first_off]].concat();
    let folds = points.split(is_off).filter(|run| run.len() > 1);
    let fold = folds.max_by(|a, b| length(a).total_cmp(&length(b))).map(<[_]>::to_vec).ok_or_else(|| {
        Fault::new("its mirror line is not along its outline", "draw the mirror line on the piece's fold")
    })?;
    let after = points.iter().position(|point| Some(point) == fold.last()).unwrap_or(0);
    points.rotate_left(after);
    points.truncate(points.len() + 2 - fold.len());
    let image: Polyline =
        points[1..points.len() - 1].iter().rev().map(|&point| reflected(point, mirror)).collect();
    Ok(Some([&points, &image, &points[..1]].concat()))
}

/// The point of the `ring` that is nearest to a notch, which is made one of its vertices.
fn split_at(ring: &mut Polyline, notch: Vec2) -> Vec2 {
    let foot = |ends: &[Vec2]| {
        let along = ends[1] - ends[0];
        ends[0] + along * ((notch - ends[0]).dot(&along) / along.norm_squared()).clamp(0.0, 1.0)
    };
    let feet = ring.windows(2).map(foot).enumerate();
    let Some((index, foot)) = feet.min_by(|a, b| (a.1 - notch).norm().total_cmp(&(b.1 - notch).norm()))
    else {
        return notch;
    };
    let reach = COINCIDENT * length(ring);
    ring[index..=index + 1].iter().copied().find(|end| (end - foot).norm() <= reach).unwrap_or_else(|| {
        ring.insert(index + 1, foot);
        foot
    })
}

/// A ring as edges between its corners, which are at the `marks` and wherever it turns sharply.
fn cornered(ring: &Polyline, marks: &[Vec2]) -> Contour {
    let (points, reach) = (&ring[..ring.len() - 1], COINCIDENT * length(ring));
    let at = |index: usize| points[index % points.len()];
    let distance = |index: usize, mark: &Vec2| (points[index] - mark).norm();
    let marked = marks.iter().filter_map(|mark| {
        let nearest = (0..points.len()).min_by(|&a, &b| distance(a, mark).total_cmp(&distance(b, mark)));
        nearest.filter(|&index| distance(index, mark) <= reach)
    });
    let is_sharp =
        |&index: &usize| turn([at(index + points.len() - 1), at(index), at(index + 1)]).abs() > SHARP;
    let mut corners: Vec<_> = (0..points.len()).filter(is_sharp).chain(marked).collect();
    corners.sort_unstable();
    corners.dedup();
    corners.extend(corners.is_empty().then_some(0));
    corners.push(corners[0] + points.len());
    Contour { edges: corners.windows(2).map(|ends| (ends[0]..=ends[1]).map(at).collect()).collect() }
}
