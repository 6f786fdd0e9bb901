//! Reads a piece's outline as a pattern cutter would: which way is up, and which edges are its hem, its armholes and so on.

use nalgebra::{Matrix2, Rotation2};

use crate::description::panel::{Panel, Site};
use crate::geometry::mesh::{Contour, corners_of, length, turn};
use crate::numerics::math::Vec2;

/// The outline has a corner where it turns by more than this (rad). Less is a notch or a point of its grading.
const CORNER: f64 = 0.6;
/// A dart's point turns inward by more than this (rad).
const DART_TURN: f64 = 2.3;
/// A dart's legs are equal to within this share.
const DART_MISMATCH: f64 = 0.15;

/// Edges of an outline that follow each other anticlockwise, as the piece is seen on the body.
pub type Run = Vec<usize>;

pub struct Upright {
    /// From the piece's own coordinates to those in which it is seen on the body, with y up.
    pub frame: Matrix2<f64>,
    /// The outline as it is seen on the body. Its edges keep their numbers and their directions.
    pub outline: Contour,
    /// From corner to corner, without the darts.
    pub runs: Vec<Run>,
    pub darts: Vec<[Run; 2]>,
}

/// The parts of a piece, anticlockwise from its hem.
pub struct Parts {
    pub hem: Run,
    /// The runs on the viewer's right from the hem up, and those on the left, likewise.
    pub flanks: [Vec<Run>; 2],
    pub top: Run,
}

impl Upright {
    /// A piece hangs along its `grain`, and a band lies along its length.
    pub fn of(panel: &Panel, site: Site, is_half: bool, grain: f64) -> Option<Self> {
        let contour = panel.shape()?.contour();
        let turned = |quarters: f64| {
            Self::new(&contour, Rotation2::new(quarters * std::f64::consts::FRAC_PI_2 - grain).into())
        };
        let size = turned(1.0).size();
        let first = if site.is_band() && size.y > size.x { 0.0 } else { 1.0 };
        let (piece, other) = (turned(first), turned(first + 2.0));
        let is_upright = match site {
            Site::Front | Site::Back => piece.is_low(&piece.longest_level_run()?),
            Site::LeftArm | Site::RightArm => !piece.is_low(&piece.longest_level_run()?),
            // Across from its outseam, half a leg has its rise above its inseam, and the rise is more hollow.
            Site::LeftLeg | Site::RightLeg if is_half => {
                let runs = &piece.runs;
                let height = |run: usize| piece.chord(&runs[run]).y.abs();
                let outseam = (0..runs.len()).max_by(|&a, &b| height(a).total_cmp(&height(b)))?;
                let [first, second] = [2, 3].map(|step| &runs[(outseam + step) % runs.len()]);
                let [rise, inseam] = if piece.hollow(first) > piece.hollow(second) {
                    [first, second]
                } else {
                    [second, first]
                };
                piece.ends(rise).iter().sum::<Vec2>().y > piece.ends(inseam).iter().sum::<Vec2>().y
            }
            // A leg is widest at the crotch.
            Site::LeftLeg | Site::RightLeg => {
                let widest = [-1.0, 1.0].map(|sense| {
                    piece.outline.points().max_by(|a, b| (sense * a.x).total_cmp(&(sense * b.x)))
                });
                widest[0]?.y + widest[1]?.y > 2.0 * piece.middle().y
            }
            // A collar's notches are on the edge that is sewn.
            Site::Neck | Site::Waist => {
                let Parts { hem, top, .. } = piece.parts([1, 1])?;
                hem.len() >= top.len()
            }
        };
        Some(if is_upright { piece } else { other })
    }

    fn new(contour: &Contour, frame: Matrix2<f64>) -> Self {
        let mut piece = Self {
            frame,
            outline: contour.mapped(|point| frame * point),
            runs: Vec::new(),
            darts: Vec::new(),
        };
        let mut edges = Vec::from_iter((0..contour.edges.len()).map(|edge| vec![edge]));
        if !piece.is_anticlockwise() {
            edges.reverse();
        }
        piece.runs = piece.joined(edges);
        for _ in 0..piece.runs.len() {
            let is_dart = |[a, b]: [&Run; 2]| {
                piece.turn_between(a, b) < -DART_TURN
                    && (piece.length(a) / piece.length(b) - 1.0).abs() < DART_MISMATCH
            };
            if piece.runs.len() > 4 && is_dart([&piece.runs[0], &piece.runs[1]]) {
                piece.darts.push([piece.runs.remove(0), piece.runs.remove(0)]);
            } else {
                piece.runs.rotate_left(1);
            }
        }
        piece.runs = piece.joined(piece.runs.clone());
        piece
    }

    pub fn mirrored(&self) -> Self {
        let (mirror, back) = (Matrix2::new(-1.0, 0.0, 0.0, 1.0), self.frame.transpose());
        Self::new(&self.outline.mapped(|point| back * point), mirror * self.frame)
    }

    pub fn is_anticlockwise(&self) -> bool {
        self.outline.signed_area() > 0.0
    }

    /// The `runs` that have no corner between them, as one.
    fn joined(&self, mut runs: Vec<Run>) -> Vec<Run> {
        let is_smooth = |a: &Run, b: &Run| self.turn_between(a, b).abs() < CORNER;
        let corner = (0..runs.len())
            .find(|&index| !is_smooth(&runs[(index + runs.len() - 1) % runs.len()], &runs[index]));
        runs.rotate_left(corner.unwrap_or(0));
        runs.chunk_by(is_smooth).map(<[Run]>::concat).collect()
    }

    /// Its points, in the order of the `run`.
    pub fn points(&self, run: &[usize]) -> Vec<Vec2> {
        let is_forward = self.is_anticlockwise();
        let of_edge = |&edge: &usize| {
            let points = self.outline.edges[edge].iter().copied();
            if is_forward { Vec::from_iter(points) } else { points.rev().collect() }
        };
        run.iter().flat_map(of_edge).collect()
    }

    pub fn ends(&self, run: &[usize]) -> [Vec2; 2] {
        let points = self.points(run);
        [points[0], points[points.len() - 1]]
    }

    /// From the start of a `run` to its end.
    fn chord(&self, run: &[usize]) -> Vec2 {
        let [from, to] = self.ends(run);
        to - from
    }

    pub fn length(&self, run: &[usize]) -> f64 {
        run.iter().map(|&edge| length(&self.outline.edges[edge])).sum()
    }

    /// How far a `run` lies inside its chord.
    pub fn hollow(&self, run: &[usize]) -> f64 {
        let [from, to] = self.ends(run);
        self.points(run).iter().map(|at| (to - from).normalize().perp(&(at - from))).fold(0.0, f64::max)
    }

    fn turn_between(&self, before: &[usize], after: &[usize]) -> f64 {
        let (before, after) = (self.points(before), self.points(after));
        turn([before[before.len() - 2] - before[before.len() - 1], Vec2::zeros(), after[1] - after[0]])
    }

    pub fn bounds(&self) -> [Vec2; 2] {
        corners_of(self.outline.points())
    }

    pub fn size(&self) -> Vec2 {
        self.bounds()[1] - self.bounds()[0]
    }

    pub fn middle(&self) -> Vec2 {
        self.bounds().iter().sum::<Vec2>() / 2.0
    }

    /// The longest of the runs whose ends are farther apart across than up.
    fn longest_level_run(&self) -> Option<Run> {
        let is_level = |run: &&Run| self.chord(run).iamax() == 0;
        self.runs.iter().filter(is_level).max_by(|a, b| self.length(a).total_cmp(&self.length(b))).cloned()
    }

    /// Whether it is at the bottom, where an outline runs to the right.
    fn is_low(&self, run: &[usize]) -> bool {
        self.chord(run).x > 0.0
    }

    /// With so many runs on the viewer's right, and on the left. The hem is the widest at the bottom.
    pub fn parts(&self, [right, left]: [usize; 2]) -> Option<Parts> {
        let width = |run: &Run| self.chord(run).x;
        let hem =
            (0..self.runs.len()).max_by(|&a, &b| width(&self.runs[a]).total_cmp(&width(&self.runs[b])))?;
        let mut runs = self.runs.clone();
        runs.rotate_left(hem);
        let top = runs.get(1 + right..runs.len().checked_sub(left)?).filter(|top| !top.is_empty())?.concat();
        let flanks = [runs[1..=right].into(), runs.iter().rev().take(left).cloned().collect()];
        Some(Parts { hem: runs[0].clone(), flanks, top })
    }

    /// A `run`'s two parts, from its corner that is the least by some `measure`.
    pub fn split(&self, run: &[usize], measure: impl Fn(Vec2) -> f64) -> [Run; 2] {
        let at = |index: &usize| measure(self.ends(&run[*index..])[0]);
        let index = (0..run.len()).min_by(|a, b| at(a).total_cmp(&at(b))).unwrap_or(0);
        [run[..index].into(), run[index..].into()]
    }
}
