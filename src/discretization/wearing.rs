//! Which of a garment's panels are on which of its wearer's limbs, and whether it is worn as they say.

use std::collections::BTreeMap;
use std::ops::Range;

use super::model::Discretization;
use super::piece::Piece;
use crate::description::{ModelError, Part};
use crate::geometry::figure::{Figure, Limb};
use crate::numerics::math::{Groups, Vec3, bounds};

/// What is sewn beside a figure spans from and to these shares of its height.
const SIZES: Range<f64> = 0.02..4.0;
/// What is smaller than this share of a figure's height, or has a single opening, need not be worn on the trunk.
const GARMENT: f64 = 0.35;
/// A garment's middle is within this share of a figure's height from its axis.
const NEAR: f64 = 0.25;
/// A garment's middle is between these shares of a figure's height above its waist.
const RISES: Range<f64> = -0.6..0.4;

/// A connected part of a piece whose seams are open.
pub struct PlacedPanel {
    pub vertices: Vec<usize>,
    pub middle: Vec3,
    /// The side of the arm that it is placed on, if it is on one.
    pub arm: Option<usize>,
}

pub fn placed_panels(open: &Piece, figure: &Figure) -> Vec<PlacedPanel> {
    let (surface, mut panels) = (&open.surface, BTreeMap::<_, Vec<_>>::new());
    let mut groups = Groups::new(surface.positions.len());
    surface.edges.iter().for_each(|edge| groups.join(edge.ends[0], edge.ends[1]));
    (0..surface.positions.len())
        .for_each(|vertex| panels.entry(groups.leader(vertex)).or_default().push(vertex));
    let placed = |vertices: Vec<usize>| {
        let points = Vec::from_iter(vertices.iter().map(|&vertex| surface.positions[vertex]));
        PlacedPanel {
            middle: points.iter().sum::<Vec3>() / points.len() as f64,
            arm: figure.arm_of(&points),
            vertices,
        }
    };
    panels.into_values().map(placed).collect()
}

/// The nearest of the `figures` to a piece, with how far the piece's middle is from its waist.
fn nearest<'a>(piece: &Piece, figures: &'a [(usize, Figure)]) -> Option<(&'a (usize, Figure), Vec3)> {
    let middle = bounds(&piece.surface.positions).iter().sum::<Vec3>() / 2.0;
    let apart = figures.iter().map(|entry| (entry, middle - entry.1.centers[1]));
    apart.min_by(|a, b| a.1.norm().total_cmp(&b.1.norm()))
}

/// Whether what is `away` from a figure's waist is near enough to its trunk or its legs to go round them.
fn is_near(figure: &Figure, away: Vec3) -> bool {
    let rise = away.dot(&figure.up);
    (away - figure.up * rise).norm() < NEAR * figure.height && RISES.contains(&(rise / figure.height))
}

/// The figure that a piece is placed round. A glove, a hat or a bag has none.
pub fn wearer<'a>(piece: &Piece, figures: &'a [(usize, Figure)]) -> Option<&'a Figure> {
    let ((_, figure), away) = nearest(piece, figures)?;
    let has_side = |side| piece.surface.positions.iter().any(|&at| figure.side_of(at) == side);
    (is_near(figure, away) && has_side(0) && has_side(1)).then_some(figure)
}

/// A garment that nothing else holds must be placed round a figure, if there is one.
pub fn check_placement(model: &Discretization, piece: &Piece) -> Result<(), ModelError> {
    let cloth = &model.setup.cloths[piece.index];
    let is_loose = cloth.pins.is_empty() && cloth.handles.is_empty() && cloth.springs.is_empty();
    let Some(((obstacle, figure), away)) = nearest(piece, &model.setup.figures).filter(|_| is_loose) else {
        return Ok(());
    };
    let [low, high] = bounds(&piece.surface.positions);
    let (size, height, name) =
        ((high - low).max(), figure.height, &model.constraints.obstacles[*obstacle].name);
    Part::Key("panel").require(
        SIZES.contains(&(size / height)),
        format!("its panels span {size:.3} m, and the figure {name:?} is {height:.3} m tall, so they are in different units"),
        "give the obstacle's `unit`, such as \"cm\", or the pattern's",
    )?;
    let is_garment = size > GARMENT * height && openings(piece).len() > 1;
    let waist = figure.centers[1];
    Part::Key("panel").require(
        !is_garment || is_near(figure, away),
        format!("the figure {name:?} is not where its panels are: those are round {:.2?} m, and its waist is at {:.2?}", (waist + away).as_slice(), waist.as_slice()),
        "give the obstacle a `move`, so that it stands between them",
    )
}

/// What is wrong with the way in which a garment is worn, given its `open` piece and where that one's vertices are once it is sewn.
pub fn fault(open: &Piece, points: &[Vec3], figure: &Figure) -> Option<String> {
    let (seams, [bust, ..]) = (&open.seams, figure.levels());
    let waist = seams.waist.iter().map(|&vertex| points[vertex].dot(&figure.up)).sum::<f64>()
        / seams.waist.len() as f64;
    if waist > (bust + figure.neck.0.dot(&figure.up)) / 2.0 || waist < figure.crotch {
        return Some(format!(
            "its waist is at {waist:.2} m, and the figure's at {:.2} m",
            figure.levels()[1]
        ));
    }
    let placed =
        |edges: &Vec<[usize; 2]>| Vec::from_iter(edges.iter().map(|ends| ends.map(|end| points[end])));
    let openings = Vec::from_iter(openings(open).iter().map(placed));
    let passed =
        |limb: &Limb| Vec::from_iter((0..openings.len()).filter(|&index| passes(limb, &openings[index])));
    let (arms, legs) = (figure.arms.each_ref().map(passed), figure.legs.each_ref().map(passed));
    for side in placed_panels(open, figure).iter().filter_map(|panel| panel.arm) {
        let is_cuff = |opening: &usize| !arms[1 - side].contains(opening) && !legs[side].contains(opening);
        if !arms[side].iter().any(is_cuff) {
            return Some(format!("the {} arm is not in its sleeve", ["left", "right"][side]));
        }
    }
    let is_low = |opening: &&Vec<[Vec3; 2]>| {
        opening.iter().all(|edge| edge[0].dot(&figure.up) < figure.legs[0].root().dot(&figure.up))
    };
    let are_apart = legs.iter().all(|passed| !passed.is_empty()) && legs[0] != legs[1];
    let is_lined_skirt =
        legs[0] == legs[1] && legs[0].iter().filter(|&&index| is_low(&&openings[index])).count() == 2;
    (openings.iter().filter(is_low).count() == 2 && !are_apart && !is_lined_skirt)
        .then(|| "the legs do not each leave by an opening of their own".into())
}

/// The connected groups of edges that no seam closes. Their ends are vertices of the `open` piece.
pub(super) fn openings(open: &Piece) -> Vec<Vec<[usize; 2]>> {
    // A piece whose lips are joined already lists none.
    let joined = |end: usize| open.seams.joined.get(end).copied().unwrap_or(end);
    let mut counts = BTreeMap::<_, (usize, [usize; 2])>::new();
    for edge in &open.surface.edges {
        let [a, b] = edge.ends.map(joined);
        counts.entry([a.min(b), a.max(b)]).or_insert((0, edge.ends)).0 += edge.wings().count();
    }
    counts.retain(|_, count| count.0 == 1);
    let (mut groups, mut openings) =
        (Groups::new(open.surface.positions.len()), BTreeMap::<_, Vec<_>>::new());
    counts.keys().for_each(|&[a, b]| groups.join(a, b));
    for (key, (_, ends)) in counts {
        openings.entry(groups.leader(key[0])).or_default().push(ends);
    }
    openings.into_values().collect()
}

/// Whether a limb's axis, drawn on past both of its ends, goes an odd number of times through the fan that spans an `opening`.
fn passes(limb: &Limb, opening: &[[Vec3; 2]]) -> bool {
    let (mut axis, along) = (Vec::from_iter(limb.0.iter().map(|station| station.0)), limb.direction());
    let (root, tip) = (axis[0], axis[axis.len() - 1]);
    axis.insert(0, root - along * 2.0 * limb.radius());
    axis.push(tip + along * (tip - root).norm());
    let middle = opening.as_flattened().iter().sum::<Vec3>() / (2 * opening.len()) as f64;
    let volume = |[a, b, c, d]: [Vec3; 4]| (b - a).cross(&(c - a)).dot(&(d - a));
    let pierces = |ends: &[Vec3], &[a, b]: &[Vec3; 2]| {
        let sides =
            [[a, b], [b, middle], [middle, a]].map(|[from, to]| volume([ends[0], ends[1], from, to]) > 0.0);
        sides[0] == sides[1]
            && sides[1] == sides[2]
            && volume([a, b, middle, ends[0]]) * volume([a, b, middle, ends[1]]) < 0.0
    };
    axis.windows(2).map(|ends| opening.iter().filter(|edge| pierces(ends, edge)).count()).sum::<usize>() % 2
        == 1
}
