//! The ways in which flat shapes may change, and what each change costs.
//!
//! An edge moves by `u(s) = (1 − s) c₀ + s c₁ + n(s) Σ aₖ sin kπs`, where `s` is the share of its length, `c` are its corners' moves and `n` is its normal.

use std::f64::consts::PI;
use std::ops::Range;

use super::least::{LeastSquares, Row};
use super::symmetry::{Mirror, mirrors};
use crate::description::{CutCloth, Lips};
use crate::geometry::figure::Figure;
use crate::geometry::mesh::{Contour, at_share, length};
use crate::numerics::math::Vec2;
use crate::results::Lever;

/// The shortest half wave of a change, as a share of the side of a square of the cloth's area. Shorter ones would follow the folds.
const REACH: f64 = 1.0 / 6.0;
const MOST_WAVES: f64 = 12.0;
/// What a miss of an aim weighs, beside a move of the outline by as much.
const AIM: f64 = 50.0;
/// The weight of seams that differ, darts that bend and pins that move.
const MATCHED: f64 = 3000.0;
/// The weight of a difference between left and right.
const MIRRORED: f64 = 300.0;
/// The weight of a move far from where the aims are measured, or across the middle of the body.
const RELUCTANT: f64 = 30.0;
/// A straight edge is on the middle of the body if both its ends are placed within this share of the body's height of that.
const MIDDLE: f64 = 0.01;

struct Edge {
    /// The freedoms at which its corners' moves begin, and those of its waves.
    corners: [usize; 2],
    waves: Range<usize>,
    is_dart: bool,
    is_in_middle: bool,
}

/// A shape's place, and an edge's in that.
type Site = (usize, usize);

pub struct Outlines {
    first: Vec<Contour>,
    edges: Vec<Vec<Edge>>,
    /// The edges of each lip of each seam.
    seams: Vec<Vec<Vec<Site>>>,
    mirrors: Vec<Mirror>,
    /// For each shape, where the aims are measured in it. With none in any, all of the outline is as free.
    measured: Vec<Vec<Vec2>>,
    /// For each shape, the points that must not move.
    kept: Vec<Vec<Vec2>>,
    /// The length over which a change is smooth.
    reach: f64,
}

impl Outlines {
    pub fn new(cloth: &CutCloth, figure: Option<&Figure>, levers: &[Lever], kept: Vec<Vec<Vec2>>) -> Self {
        let first = Vec::from_iter(cloth.shapes().map(|shape| shape.contour()));
        let reach = REACH * first.iter().map(|contour| contour.signed_area().abs()).sum::<f64>().sqrt();
        let lip = |names: &Vec<String>| {
            let sides = names.iter().map(|name| cloth.side(name)).collect::<Option<Vec<_>>>()?;
            Some(Vec::from_iter(sides.into_iter().flat_map(|(shape, ends)| {
                first[shape].between(ends).into_iter().map(move |edge| (shape, edge))
            })))
        };
        let seams = Vec::from_iter(cloth.seams.iter().filter_map(|seam| match &seam.lips {
            Lips::Sides(lips) => Some(Vec::from_iter(lips.iter().filter_map(lip))),
            Lips::Vertices(_) => None,
        }));
        let (mut edges, mut count) = (Vec::new(), 0);
        for (index, (shape, contour)) in cloth.shapes().zip(&first).enumerate() {
            let (corners, sides) = (count, contour.edges.len());
            count += 2 * sides;
            let edge = |(edge, line): (usize, &Vec<Vec2>)| {
                let is_beside = |lip: &Vec<Site>| {
                    [1, sides - 1].iter().any(|step| *lip == [(index, (edge + step) % sides)])
                };
                let is_dart = seams
                    .iter()
                    .any(|lips| lips.contains(&vec![(index, edge)]) && lips.iter().any(is_beside));
                let is_in_middle = figure.is_some_and(|figure| {
                    let aside = |&at: &Vec2| (shape.position(at) - figure.centers[1]).dot(&figure.left).abs();
                    line.len() == 2 && line.iter().all(|at| aside(at) < MIDDLE * figure.height)
                });
                let waves = if is_dart || is_in_middle {
                    0
                } else {
                    (length(line) / reach).round().min(MOST_WAVES) as usize
                };
                count += waves;
                Edge {
                    corners: [edge, (edge + 1) % sides].map(|corner| corners + 2 * corner),
                    waves: count - waves..count,
                    is_dart,
                    is_in_middle,
                }
            };
            edges.push(Vec::from_iter(contour.edges.iter().enumerate().map(edge)));
        }
        let measured = (0..first.len())
            .map(|shape| levers.iter().filter(|lever| lever.shape == shape).map(|lever| lever.uv).collect());
        let mirrors = figure.map_or(Vec::new(), |figure| mirrors(cloth, figure));
        Self { measured: measured.collect(), first, edges, seams, mirrors, kept, reach }
    }

    pub fn count(&self) -> usize {
        self.edges.last().and_then(|edges| edges.last()).map_or(0, |edge| edge.waves.end)
    }

    /// The freedoms that move a point, each with its move.
    fn basis(&self, (shape, edge): Site, share: f64) -> impl Iterator<Item = (usize, Vec2)> + use<> {
        let (Edge { corners, waves, .. }, normal) =
            (&self.edges[shape][edge], self.first[shape].outward(edge, share));
        let corners = corners
            .iter()
            .zip([1.0 - share, share])
            .flat_map(|(&first, weight)| [0, 1].map(|axis| (first + axis, Vec2::ith(axis, weight))));
        let waves = waves
            .clone()
            .zip(1..)
            .map(move |(freedom, order)| (freedom, normal * (PI * f64::from(order) * share).sin()));
        Vec::from_iter(corners).into_iter().chain(waves)
    }

    /// A point's move along a `direction`.
    fn along(&self, site: Site, share: f64, direction: Vec2) -> Row {
        self.basis(site, share).map(|(freedom, moves)| (freedom, moves.dot(&direction))).collect()
    }

    /// The `contour` of a shape after a `change`, unless that leaves it alone.
    pub fn moved(&self, shape: usize, contour: &Contour, change: &[f64]) -> Option<Contour> {
        let (edges, floor) =
            (&self.edges[shape], change.iter().fold(0.0, |most, part| part.abs().max(most)) / 200.0);
        if change[edges[0].corners[0]..edges[edges.len() - 1].waves.end].iter().all(|&part| part == 0.0) {
            return None;
        }
        // A straight edge stays straight, unless it bends by enough to be seen.
        let bends = |edge: usize| {
            contour.edges[edge].len() > 2
                || change[edges[edge].waves.clone()].iter().any(|wave| wave.abs() > floor)
        };
        let shift = |edge: usize, share: f64| {
            self.basis((shape, edge), share).map(|(freedom, moves)| moves * change[freedom]).sum()
        };
        Some(contour.shifted(shift, bends))
    }

    pub fn contours(&self, change: &[f64]) -> Vec<Contour> {
        let moved = |(shape, first): (usize, &Contour)| {
            self.moved(shape, first, change).unwrap_or_else(|| first.clone())
        };
        self.first.iter().enumerate().map(moved).collect()
    }

    /// The sum of some `levers`, which are on the `contours` that the shapes have now.
    pub fn row(&self, contours: &[Contour], levers: &[Lever]) -> Row {
        let of_lever = |&Lever { shape, uv, rate }: &Lever| {
            let (edge, share) = contours[shape].locate(uv);
            self.along((shape, edge), share, rate)
        };
        levers.iter().flat_map(of_lever).collect()
    }

    /// The weight of an aim's row, which may stand for a `span` of the outline.
    pub fn weight(&self, span: Option<f64>) -> f64 {
        AIM * span.map_or(1.0, |span| (span / self.reach).sqrt())
    }

    fn sites(&self) -> impl Iterator<Item = (Site, &Edge, &[Vec2])> {
        let shapes = self.edges.iter().zip(&self.first).enumerate();
        shapes.flat_map(|(shape, (edges, contour))| {
            edges
                .iter()
                .zip(&contour.edges)
                .enumerate()
                .map(move |(index, (edge, line))| ((shape, index), edge, &line[..]))
        })
    }

    /// How dear a move of a point is. It is cheapest where an aim is measured, so that a hem is levelled at the hem.
    fn reluctance(&self, shape: usize, point: Vec2) -> f64 {
        let nearest = self.measured[shape].iter().map(|at| (at - point).norm()).fold(f64::INFINITY, f64::min);
        if self.measured.iter().all(Vec::is_empty) {
            1.0
        } else {
            (1.0 + (nearest / self.reach).powi(2)).min(RELUCTANT)
        }
    }

    pub fn add_costs(&self, least: &mut LeastSquares) {
        self.add_smoothness(least);
        self.hold_kept_points(least);
        self.add_symmetry(least);
    }

    /// Adds the squares of the outline's move, stretch, bend and kinks, each over the reach.
    fn add_smoothness(&self, least: &mut LeastSquares) {
        for (site, edge, line) in self.sites() {
            let span = (length(line) / self.reach).max(1e-3);
            for axis in 0..2 {
                for (corner, share) in edge.corners.into_iter().zip([0.0, 1.0]) {
                    least.add(
                        &[(corner + axis, 1.0)],
                        0.0,
                        (span / 2.0).sqrt() * self.reluctance(site.0, at_share(line, share)),
                    );
                }
                let stiffness = if edge.is_dart { MATCHED } else { span.sqrt().recip() };
                least.add(&[(edge.corners[0] + axis, -1.0), (edge.corners[1] + axis, 1.0)], 0.0, stiffness);
            }
            for (freedom, order) in edge.waves.clone().zip(1..) {
                let bend = (PI * f64::from(order) / span).powi(2) / PI;
                least.add(
                    &[(freedom, 1.0)],
                    0.0,
                    (span / 2.0).sqrt() * bend.hypot(self.reluctance(site.0, at_share(line, 0.5))),
                );
            }
            for share in [0.0, 1.0].into_iter().filter(|_| edge.is_in_middle) {
                least.add(
                    &self.along(site, share, self.first[site.0].outward(site.1, share)),
                    0.0,
                    RELUCTANT,
                );
            }
            let next = (site.0, (site.1 + 1) % self.edges[site.0].len());
            least.add(&[self.turn(site, 1.0, -1.0), self.turn(next, 0.0, 1.0)].concat(), 0.0, 0.3);
        }
    }

    fn hold_kept_points(&self, least: &mut LeastSquares) {
        for (shape, &at) in
            self.kept.iter().enumerate().flat_map(|(shape, kept)| kept.iter().map(move |at| (shape, at)))
        {
            let (edge, share) = self.first[shape].locate(at);
            let is_on_outline =
                (at_share(&self.first[shape].edges[edge], share) - at).norm() < self.reach / 100.0;
            for axis in (0..2).filter(|_| is_on_outline) {
                least.add(&self.along((shape, edge), share, Vec2::ith(axis, 1.0)), 0.0, MATCHED);
            }
        }
    }

    /// Adds the squares of the difference between left and right.
    fn add_symmetry(&self, least: &mut LeastSquares) {
        for mirror in &self.mirrors {
            for (site, edge, line) in self.sites().filter(|entry| entry.0.0 == mirror.shapes[0]) {
                let count = 2 * edge.waves.len() + 2;
                for (share, axis) in (0..count)
                    .flat_map(|step| [0, 1].map(|axis| (step as f64 / count as f64, Vec2::ith(axis, 1.0))))
                {
                    let (other, there) =
                        self.first[mirror.shapes[1]].locate(mirror.image(at_share(line, share)));
                    let row = [
                        self.along(site, share, axis),
                        self.along((mirror.shapes[1], other), there, -mirror.linear * axis),
                    ];
                    least.add(&row.concat(), 0.0, MIRRORED / (count as f64).sqrt());
                }
            }
        }
    }

    /// An edge's turn at one `end`, over the reach and times a `factor`.
    fn turn(&self, site: Site, end: f64, factor: f64) -> Row {
        let (contour, step) = (&self.first[site.0], 0.02);
        let normal = contour.outward(site.1, end) * factor * self.reach
            / (step * length(&contour.edges[site.1]).max(self.reach / 2.0));
        let from = end * (1.0 - step);
        [self.along(site, from, -normal), self.along(site, from + step, normal)].concat()
    }

    /// Asks, to first order about some `change`, that the lips of each seam keep the ratio of their lengths.
    pub fn match_seams(&self, change: &[f64], least: &mut LeastSquares) {
        const CHORDS: usize = 32;
        let now = self.contours(change);
        let of_lip = |lip: &Vec<Site>, contours: &[Contour]| {
            lip.iter().map(|&(shape, edge)| length(&contours[shape].edges[edge])).sum::<f64>()
        };
        let lengthening = |lip: &Vec<Site>, factor: f64| {
            let mut sums = vec![0.0; change.len()];
            for (&site, chord) in lip.iter().flat_map(|site| (0..CHORDS).map(move |chord| (site, chord))) {
                let shares = [chord, chord + 1].map(|end| end as f64 / CHORDS as f64);
                let [from, to] = shares.map(|share| at_share(&now[site.0].edges[site.1], share));
                let tangent = (to - from).try_normalize(0.0).unwrap_or_default() * factor;
                let row = [self.along(site, shares[0], -tangent), self.along(site, shares[1], tangent)];
                row.into_iter().flatten().for_each(|(freedom, rate)| sums[freedom] += rate);
            }
            Row::from_iter(sums.into_iter().enumerate().filter(|entry| entry.1 != 0.0))
        };
        for (first, other) in
            self.seams.iter().flat_map(|lips| lips.iter().skip(1).map(|other| (&lips[0], other)))
        {
            let ratio = of_lip(first, &self.first) / of_lip(other, &self.first).max(f64::MIN_POSITIVE);
            let row = [lengthening(first, 1.0), lengthening(other, -ratio)].concat();
            least.toward(&row, change, ratio * of_lip(other, &now) - of_lip(first, &now), MATCHED);
        }
    }
}
