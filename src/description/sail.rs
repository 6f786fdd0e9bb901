//! A sail's design, and the flat panels that are cut from it.
//!
//! The designed surface has a section at each share of the luff, which runs to the same share of the leech. A panel is the ruled strip
//! between two sections, unrolled. So both lips of a seam are as long as its section, and the sail's fullness is in their curves.

use nalgebra::{Matrix3, Rotation3};

use super::error::{ModelError, Part};
use super::panel::{Direction, Panel, Seam};
use crate::geometry::mesh::{Contour, Polyline, Shape, Strip, bezier};
use crate::numerics::math::{Vec2, Vec3, is_finite, is_positive};
use crate::numerics::sorting::Sorting;
use crate::schema::Up;

/// The chords along a section. They miss its length by about 10⁻⁵.
const RUNGS: usize = 64;
/// The head's width, as a share of the foot, if none is stated.
const HEAD: f64 = 0.04;
/// Seams that are nearer than this share of the luff leave no panel between them.
const NARROWEST: f64 = 0.01;

keys! {
    /// A sail, by its edges and its sections. Its luff stands up, its foot runs aft along x, and with y up it fills toward z. Its cloth has the sides
    /// `luff`, `foot`, `leech` and `head`, the corners `tack` and `clew`, and the seams `seam1` and so on from the foot. Those under battens are also
    /// `batten1` and so on.
    pub struct Sail(
        /// The straight length of its luff.
        required luff: f64 [LENGTH, positive, varied];
        /// The straight length of its foot.
        required foot: f64 [LENGTH, positive, varied];
    ) {
        /// The distance from the clew to the top of the luff (m). By default the foot is level.
        optional leech: f64 [LENGTH, positive, varied] => leech(leech);
        /// The head's width (m). The default is 4 % of the foot.
        optional head: f64 [LENGTH, positive, varied] => head(head);
        /// How far the middle of the luff stands out from a straight line. A hollow is negative.
        default luff_round: f64 [LENGTH, varied] = 0.0;
        /// The same for the foot.
        default foot_round: f64 [LENGTH, varied] = 0.0;
        /// The same for the leech.
        default roach: f64 [LENGTH, varied] = 0.0;
        /// Its shape at some heights. With none it is flat.
        list sections: SailSection;
        /// About how many panels it is cut into.
        default panels: usize [RATIO, positive] = 6 => panels(panels);
        /// The shares of the luff at which there must be a seam, for a batten to lie along.
        default battens: Vec<f64> = Vec::new() => battens(battens);
        /// The length of the mesh's edges (m), which the engine otherwise chooses.
        optional edge: f64 [LENGTH, positive] => edge(edge);
        /// Where its tack is.
        default tack: Vec3 [LENGTH] = Vec3::zeros();
        /// How far its luff leans aft.
        default rake: f64 [ANGLE] = 0.0;
        /// Its turn about the luff, to leeward.
        default angle: f64 [ANGLE] = 0.0;
        /// Whether it fills the other way, as on the other tack.
        default is_mirrored "mirror": bool = false => mirrored(is_mirrored);
        flat up: Up;
    }

    /// A sail's designed shape at one height.
    pub struct SailSection(
        /// A share of the luff.
        required height: f64;
        /// Its depth over its chord.
        required camber: f64 [RATIO, varied];
    ) {
        /// The place of that depth, as a share of the chord.
        default draft: f64 [RATIO, varied] = 0.5;
        /// Its turn to leeward.
        default twist: f64 [ANGLE, varied] = 0.0;
    }
}

impl Sail {
    /// A flat one with a level foot, from the straight lengths of two edges (m).
    pub fn new(luff: f64, foot: f64) -> Self {
        Self::stating(luff, foot)
    }

    /// Sets how far the middles of the luff, the foot and the leech stand out from straight lines (m). A hollow is negative.
    #[must_use]
    pub fn rounds(self, [luff_round, foot_round, roach]: [f64; 3]) -> Self {
        Self { luff_round, foot_round, roach, ..self }
    }

    /// Adds the section at a share of the luff: its depth and the place of that, as shares of its chord, and its turn to leeward (rad).
    #[must_use]
    pub fn section(mut self, height: f64, camber: f64, draft: f64, twist: f64) -> Self {
        self.sections.push(SailSection { height, camber, draft, twist });
        self
    }

    /// Puts the tack at a point, leans the luff aft by `rake`, and turns the sail about it to leeward by `angle` (rad).
    #[must_use]
    pub fn place(self, tack: impl Into<Vec3>, rake: f64, angle: f64) -> Self {
        Self { tack: tack.into(), rake, angle, ..self }
    }

    /// Each section's height, with its camber, its draft and its twist, from the foot up.
    fn shapes(&self) -> Vec<(f64, Vec3)> {
        let shape = |at: &SailSection| (at.height, Vec3::new(at.camber, at.draft, at.twist));
        let mut shapes = Vec::from_iter(self.sections.iter().map(shape));
        shapes.order_by(|a, b| a.0.total_cmp(&b.0));
        shapes
    }

    fn check(&self) -> Result<(), ModelError> {
        let (part, lengths) =
            (Part::Key("sail"), [Some(self.luff), Some(self.foot), self.leech, self.head, self.edge]);
        part.require(
            lengths.into_iter().flatten().all(is_positive),
            "has an edge with no length",
            "give lengths above zero",
        )?;
        part.require(
            self.leech
                .is_none_or(|leech| leech < self.luff + self.foot && leech > (self.luff - self.foot).abs()),
            "its luff, foot and leech make no triangle",
            "check their lengths and units",
        )?;
        part.require(
            [self.luff_round, self.foot_round, self.roach]
                .iter()
                .all(|round| round.abs() <= self.luff.min(self.foot) / 2.0),
            "an edge is rounded by over half the sail's width",
            "give how far its middle stands out, such as \"5 cm\"",
        )?;
        part.require(
            is_finite(&self.tack) && self.rake.abs() < 1.4 && self.angle.abs() <= std::f64::consts::PI,
            "cannot be placed so",
            "give a rake below 80 degrees and an angle up to 180, with their unit, such as \"10 deg\"",
        )?;
        for (height, shape) in &self.shapes() {
            part.require(
                (0.0..=1.0).contains(height) && shape.x.abs() <= 0.5 && (0.1..=0.9).contains(&shape.y) && shape.z.abs() <= 1.4,
                format!("the section at a height of {height} is out of range"),
                "give a height from 0 to 1, a camber up to \"50 %\", a draft from \"10 %\" to \"90 %\", and a twist up to \"80 deg\"",
            )?;
        }
        part.require(
            self.shapes().windows(2).all(|pair| pair[1].0 - pair[0].0 >= NARROWEST),
            "two sections are at one height",
            "keep them 1 % of the luff apart",
        )?;
        part.require((1..=100).contains(&self.panels), "cannot be cut into so many panels", "give 1 to 100")?;
        part.require(
            self.stops().windows(2).all(|pair| pair[1] - pair[0] >= NARROWEST),
            "a batten is on another, or not between the foot and the head",
            "give shares of the luff, such as [0.3, 0.6]",
        )
    }

    /// The heights that must be a panel's edge.
    fn stops(&self) -> Vec<f64> {
        let mut battens = self.battens.clone();
        battens.order_by(f64::total_cmp);
        [&[0.0], &battens[..], &[1.0]].concat()
    }

    /// The heights of all the panels' edges.
    fn heights(&self) -> Vec<f64> {
        let between = |pair: &[f64]| {
            let (from, rise) = (pair[0], pair[1] - pair[0]);
            let count = (rise * self.panels as f64).round().max(1.0);
            (0..count as usize).map(move |step| from + rise * step as f64 / count)
        };
        self.stops().windows(2).flat_map(between).chain([1.0]).collect()
    }

    /// The camber, the draft and the twist. Between two sections it is a blend of the parabolas through each and its neighbours.
    fn shape_at(&self, height: f64) -> Vec3 {
        let sections = &self.shapes()[..];
        let [first, .., last] = sections else {
            return sections.first().map_or(Vec3::new(0.0, 0.5, 0.0), |only| only.1);
        };
        let height = height.clamp(first.0, last.0);
        let through = |middle: usize| -> Vec3 {
            let near = &sections[middle.saturating_sub(1).min(sections.len().saturating_sub(3))..];
            let near = &near[..near.len().min(3)];
            let weight = |at_height: f64| -> f64 {
                near.iter()
                    .filter(|other| other.0 != at_height)
                    .map(|other| (height - other.0) / (at_height - other.0))
                    .product()
            };
            near.iter().map(|(at_height, shape)| shape * weight(*at_height)).sum()
        };
        let next = sections.partition_point(|section| section.0 < height).max(1);
        let [below, above] = [next - 1, next].map(|index| sections[index].0);
        through(next - 1).lerp(&through(next), (height - below) / (above - below))
    }

    /// The points of a section, from the luff to the leech.
    fn section_at(&self, height: f64) -> Vec<Vec3> {
        // Across the luff, along it, and to leeward.
        let level = Vec2::new(self.rake.cos(), self.rake.sin());
        let rise = self
            .leech
            .map(|leech| (self.luff.powi(2) + self.foot.powi(2) - leech.powi(2)) / (2.0 * self.luff));
        let clew =
            rise.map_or(level * self.foot, |rise| Vec2::new((self.foot.powi(2) - rise.powi(2)).sqrt(), rise));
        let peak = Vec2::y() * self.luff + level * self.head.unwrap_or(HEAD * self.foot);
        let outward = Vec2::new(peak.y - clew.y, clew.x - peak.x).normalize();
        let arch = |share: f64| 4.0 * share * (1.0 - share);
        let front = Vec2::new(-self.luff_round * arch(height), self.luff * height);
        let chord = clew.lerp(&peak, height) + outward * (self.roach * arch(height)) - front;
        let [camber, draft, twist] = self.shape_at(height).into();
        let turn = |angle: f64| Rotation3::new(-Vec3::y() * angle);
        let mirror = Matrix3::from_diagonal(&Vec3::new(1.0, 1.0, if self.is_mirrored { -1.0 } else { 1.0 }));
        let to_scene = self.up.upright() * mirror * Rotation3::new(-Vec3::z() * self.rake) * turn(self.angle);
        let point = |rung: usize| {
            let share = rung as f64 / RUNGS as f64;
            // Two parabolas that meet at the draft, as in NACA's four-digit mean lines.
            let depth = 1.0 - ((share - draft) / if share < draft { draft } else { 1.0 - draft }).powi(2);
            let sag = if height == 0.0 { self.foot_round * arch(share) } else { 0.0 };
            let in_section = (chord * share - Vec2::y() * sag).push(camber * depth * chord.norm());
            self.tack + to_scene * (front.push(0.0) + turn(twist) * in_section)
        };
        (0..=RUNGS).map(point).collect()
    }

    /// The panel between two heights. Its weft runs along its leech, which bears the most.
    fn panel(&self, name: String, [lower, upper]: [f64; 2]) -> Result<Panel, ModelError> {
        let strip = Strip::new(&self.section_at(lower), &self.section_at(upper));
        let [bottom, mut top] = strip.rails();
        top.reverse();
        let side = |from: Vec2, to: Vec2, round: f64| -> Polyline {
            let outward = Vec2::new(to.y - from.y, from.x - to.x).normalize();
            let control = (from + to) / 2.0 + outward * (2.0 * round * (upper - lower).powi(2));
            if round == 0.0 { vec![from, to] } else { bezier(&[from, control, to]) }
        };
        let (leech, luff) =
            (side(bottom[RUNGS], top[0], self.roach), side(top[RUNGS], bottom[0], self.luff_round));
        let weft = top[0] - bottom[RUNGS];
        let outline = Contour { edges: vec![bottom, leech, top, luff] };
        outline.check().map_err(|fault| {
            Part::Key("sail").error(
                format!("panel {name} cannot be cut: {fault}"),
                "give it less twist, or less hollow edges",
            )
        })?;
        let edge = self.edge.unwrap_or(f64::MAX);
        let shape = Shape::new(outline.curve(edge), edge).moulded(strip);
        let panel = Panel::new(name, if self.edge.is_some() { shape } else { shape.freed() });
        Ok(panel.grain((-weft.x).atan2(weft.y)).side("leech", [1, 2]).side("luff", [3, 0]))
    }

    /// The mean normal of its designed surface.
    pub(crate) fn normal(&self) -> Option<Vec3> {
        let sections = self.heights().into_iter().map(|height| self.section_at(height));
        let chords = Vec::from_iter(sections.map(|points| [points[0], points[RUNGS]]));
        // Half the cross product of a quadrilateral's diagonals is its area.
        let areas = chords.windows(2).map(|ends| (ends[1][1] - ends[0][0]).cross(&(ends[1][0] - ends[0][1])));
        areas.sum::<Vec3>().try_normalize(0.0)
    }

    /// Its panels and seams, which start on its designed surface. It fails if the design is out of range.
    pub(crate) fn pattern(&self) -> Result<(Vec<Panel>, Vec<Seam>), ModelError> {
        self.check()?;
        let (heights, mut panels, mut seams) = (self.heights(), Vec::new(), Vec::new());
        let count = heights.len() - 1;
        for (below, ends) in heights.windows(2).enumerate() {
            let number = below + 1;
            let mut panel = self.panel(number.to_string(), [ends[0], ends[1]])?;
            panel = panel.side(if number == count { "head".into() } else { format!("seam{number}") }, [2, 3]);
            if below == 0 {
                panel.corners = vec![("tack".into(), 0), ("clew".into(), 1)];
                panel = panel.side("foot", [0, 1]);
            } else {
                let [upper, lower] = [below, number].map(|panel| format!("{panel}.seam{below}"));
                seams.push(Seam::sides(&[&upper], &[&lower], Direction::Opposite));
                panel = panel.side(format!("seam{below}"), [0, 1]);
            }
            if let Some(batten) = self.stops()[1..].iter().position(|&height| height == ends[0]) {
                panel = panel.side(format!("batten{}", batten + 1), [0, 1]);
            }
            panels.push(panel);
        }
        Ok((panels, seams))
    }
}
