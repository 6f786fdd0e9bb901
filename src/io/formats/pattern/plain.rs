//! The pieces of a drawing that follows no convention: each closed line that no other encloses, with what lies in it.

use std::collections::BTreeMap;

use super::dxf::{Block, Entity, Form};
use super::file::{Fault, MOST_PIECES, too_many_pieces};
use super::rings::{COINCIDENT, area, encloses, is_closed, joined};
use crate::geometry::mesh::{Polyline, corners_of, length};
use crate::numerics::math::Vec2;
use crate::numerics::sorting::Sorting;

/// A line that is further outside a piece than this share of its outline's length does not belong to the piece.
const MARGIN: f64 = 1e-3;
/// A block that lies on a piece is a mark if it has less than this share of the piece's area.
const MARK: f64 = 0.2;

/// The lines of each layer, joined. Each comes with its layer.
fn chains(entities: &[Entity]) -> Vec<(&str, Polyline)> {
    let mut layers = BTreeMap::<&str, Vec<Polyline>>::new();
    for entity in entities.iter().filter(|entity| entity.points().len() > 1) {
        layers.entry(&entity.layer).or_default().push(entity.points().into());
    }
    let of_layer = |(layer, lines): (_, Vec<Polyline>)| {
        let reach = COINCIDENT * lines.iter().map(|line| length(line)).fold(0.0, f64::max);
        joined(&lines, reach).into_iter().map(move |chain| (layer, chain))
    };
    layers.into_iter().flat_map(of_layer).collect()
}

/// The largest closed line, with its layer.
pub fn largest_ring(entities: &[Entity]) -> Option<(&str, Polyline)> {
    chains(entities)
        .into_iter()
        .filter(|chain| is_closed(&chain.1))
        .max_by(|a, b| area(&a.1).total_cmp(&area(&b.1)))
}

/// The layer of the largest closed line, if there is one.
pub fn outline_layer(entities: &[Entity]) -> Option<&str> {
    largest_ring(entities).map(|(layer, _)| layer)
}

/// The `loose` pieces, and then each of the `inserted` blocks that is a piece too. A small one that lies on a piece is a mark, such as a button, and gets a note.
pub fn with_inserted(
    loose: Vec<Block>,
    inserted: Vec<Block>,
    notes: &mut Vec<String>,
) -> Result<Vec<Block>, Fault> {
    let (first_inserted, blocks) = (loose.len(), Vec::from_iter(loose.into_iter().chain(inserted)));
    let rings =
        blocks.iter().enumerate().filter_map(|(index, block)| Some((index, largest_ring(&block.entities)?)));
    let mut rings =
        Vec::from_iter(rings.map(|(index, (layer, ring))| (index, area(&ring), Outline::new(layer, &ring))));
    rings.order_by(|a, b| b.1.total_cmp(&a.1));
    let (mut pieces, mut is_piece, mut marks) =
        (Vec::<(f64, Outline<'_>)>::new(), vec![false; blocks.len()], 0);
    for (index, area, outline) in rings {
        if index >= first_inserted
            && pieces.iter().any(|(whole, piece)| area < MARK * whole && piece.holds(&outline.ring))
        {
            marks += 1;
        } else if pieces.len() == MOST_PIECES {
            return Err(too_many_pieces());
        } else {
            is_piece[index] = true;
            pieces.push((area, outline));
        }
    }
    notes
        .extend((marks > 0).then(|| {
            format!("{marks} small blocks that lie on its pieces are taken as marks, and left out")
        }));
    let mut copies = BTreeMap::<String, usize>::new();
    let numbered = |(block, _): (Block, bool)| match copies
        .entry(block.name.clone())
        .and_modify(|count| *count += 1)
        .or_insert(1)
    {
        1 => block,
        count => Block { name: format!("{} {count}", block.name), ..block },
    };
    Ok(blocks.into_iter().zip(is_piece).filter(|(_, is_piece)| *is_piece).map(numbered).collect())
}

/// Each piece as a block, in the order of the file. It is named by its layer, unless that is a number or has several pieces. What may be
/// the outline of a further piece gets a note.
pub fn pieces(entities: &[Entity], notes: &mut Vec<String>) -> Result<Vec<Block>, Fault> {
    let (mut rings, open): (Vec<_>, Vec<_>) =
        chains(entities).into_iter().partition(|chain| is_closed(&chain.1));
    rings.retain(|ring| area(&ring.1) > 0.0);
    let mut rings = Vec::from_iter(rings.into_iter().map(|ring| (area(&ring.1), ring)));
    rings.order_by(|a, b| b.0.total_cmp(&a.0));
    let mut outlines = Vec::<Outline<'_>>::new();
    for (_, (layer, ring)) in rings {
        if !outlines.iter().any(|outline| outline.holds(&ring)) {
            outlines.push(Outline::new(layer, &ring));
        }
        if outlines.len() > MOST_PIECES {
            return Err(too_many_pieces());
        }
    }
    let mut contents = vec![Vec::new(); outlines.len()];
    for entity in entities {
        // Pieces that touch share a line's end, but not its layer and all its length.
        let holders = (0..outlines.len()).filter(|&index| outlines[index].holds(entity.points()));
        if let Some(index) = holders.min_by_key(|&index| outlines[index].layer != entity.layer) {
            contents[index].push(entity.clone());
        }
    }
    let strays = open
        .iter()
        .filter(|chain| chain.1.len() > 2 && !outlines.iter().any(|outline| outline.holds(&chain.1)));
    let curves = entities.iter().filter(|entity| matches!(entity.form, Form::Unsupported(_)));
    let lost = strays.count() + curves.count();
    notes.extend(
        (lost > 0)
            .then(|| format!("{lost} splines, or open lines that lie outside the pieces, are left out")),
    );
    let mut pieces = Vec::from_iter(outlines.iter().zip(contents));
    pieces.order_by_key(|piece| piece.1.first().map(|entity| entity.line));
    let block = |((outline, entities), number): ((&Outline<'_>, _), usize)| {
        let is_name = outline.layer.parse::<u32>().is_err()
            && outlines.iter().filter(|other| other.layer == outline.layer).count() == 1;
        Block { name: if is_name { outline.layer.into() } else { format!("piece {number}") }, entities }
    };
    Ok(pieces.into_iter().zip(1..).map(block).collect())
}

struct Outline<'a> {
    layer: &'a str,
    ring: Polyline,
    bounds: [Vec2; 2],
    margin: f64,
}

impl<'a> Outline<'a> {
    /// Points that are within the margin of the one before are left out, so a test takes the same time however many the `ring` has.
    fn new(layer: &'a str, ring: &[Vec2]) -> Self {
        let (margin, mut kept) = (MARGIN * length(ring), ring.to_vec());
        kept.dedup_by(|later, earlier| (*later - *earlier).norm() < margin);
        kept.push(ring[0]);
        Self { layer, ring: kept, bounds: corners_of(ring.iter().copied()), margin }
    }

    /// It is judged by the ends of the `points`, and by the middles of a few of their steps.
    fn holds(&self, points: &[Vec2]) -> bool {
        let [low, high] = self.bounds;
        let is_inside = |point: Vec2| {
            (point - low).min().min((high - point).min()) >= -self.margin
                && encloses(&self.ring, point, self.margin)
        };
        let middles = points.windows(2).step_by(points.len() / 8 + 1).map(|ends| (ends[0] + ends[1]) / 2.0);
        !points.is_empty() && [points[0], points[points.len() - 1]].into_iter().chain(middles).all(is_inside)
    }
}
