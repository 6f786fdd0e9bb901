//! A flat pattern: each face's true size, grain and fabric.

use nalgebra::Rotation2;

use crate::description::{Cut, CutCloth, ModelError, Panel, Part};
use crate::element::YarnFrame;
use crate::geometry::mesh::cubic::Net;
use crate::geometry::mesh::{Edge, Surface, Wing, cubic, flat_swerve};
use crate::numerics::math::{Vec2, Vec3, is_finite, is_positive, range_of};
use crate::numerics::sorting::Sorting;

/// An island whose scale is further than this factor from the usual one was packed at a scale of its own.
const SAME_SCALE: f64 = 1.2;
/// UVs are doubtful if the ratio of an edge's length in them to that in space spreads by this factor, from its 5th to its 95th percentile.
const DOUBTFUL_SPREAD: f64 = 1.1;
/// UVs whose scale spreads by this factor are no pattern.
const MOST_SPREAD: f64 = 1.5;
/// A triangle lower than this share of its longest side has no area.
const FLAT: f64 = 1e-4;
/// Gathering may leave a triangle this share of the area that shortening its sides alone would.
const GATHERED: f64 = 0.3;
/// Lips whose lengths are within this share are eased together, and take their mean. So a seam's length is smooth in both.
const EASED: f64 = 0.01;

#[derive(Clone, Copy, Default)]
struct Face {
    /// Zero for the cloth's own, and one more than a panel's index for its.
    fabric: usize,
    /// The length of a unit of the UVs.
    scale: f64,
}

#[derive(Clone)]
pub struct Pattern {
    /// By the face's number.
    faces: Vec<Face>,
    /// For each fabric, the angle from the u axis to the warp.
    grains: Vec<f64>,
}

impl Pattern {
    /// `panel_of` has each face's panel.
    pub fn of_panels(cloth: &CutCloth, panel_of: &[usize]) -> Result<Self, ModelError> {
        let faces = panel_of.iter().map(|panel| Face { fabric: panel + 1, scale: 1.0 });
        Ok(Self { faces: [Face::default()].into_iter().chain(faces).collect(), grains: grains(cloth)? })
    }

    pub fn of_uvs(
        cloth: &CutCloth,
        surface: &Surface,
        warnings: &mut Vec<String>,
    ) -> Result<Self, ModelError> {
        const REMEDY: &str = "unwrap the mesh without stretch, or use rest = \"unbent\"";
        Part::Key("rest").require(!surface.uvs.is_empty(), "the mesh's faces have no UVs", REMEDY)?;
        let has_area = |&[a, b, c]: &[Vec2; 3]| {
            is_positive(
                area([a, b, c])
                    - FLAT * [b - a, c - b, a - c].iter().map(Vec2::norm_squared).fold(0.0, f64::max),
            )
        };
        if let Some(triangle) = surface.uvs.iter().position(|corners| !has_area(corners)) {
            let count = surface.uvs.iter().filter(|corners| !has_area(corners)).count();
            let problem = format!(
                "the UVs cannot be a flat pattern: those of {count} triangles are missing or have no area, the first in face {}",
                surface.faces[triangle]
            );
            return Err(Part::Key("rest").error(problem, REMEDY));
        }
        Part::Key("rest").require(
            cloth.uv_unit.is_none_or(is_positive),
            "the UVs' unit is no length",
            "give a length above zero",
        )?;
        let islands = surface.islands();
        let scales = island_scales(surface, &islands, cloth.uv_unit, warnings);
        let mut fabrics = vec![0; scales.len()];
        for (index, panel) in cloth.panels.iter().enumerate() {
            let Cut::Island(point) = panel.cut else { continue };
            let distance =
                |triangle: &usize| (surface.corners(*triangle).iter().sum::<Vec3>() / 3.0 - point).norm();
            let nearest = (0..islands.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
            let earlier = std::mem::replace(&mut fabrics[islands[nearest]], index + 1);
            Part::Listed("panel", index).require(
                earlier == 0 && is_finite(&point),
                "picks no island of its own",
                "give a point in the middle of each panel",
            )?;
        }
        let mut faces = vec![Face::default(); surface.faces.iter().max().map_or(0, |last| last + 1)];
        for (&face, &island) in surface.faces.iter().zip(&islands) {
            faces[face] = Face { fabric: fabrics[island], scale: scales[island] };
        }
        for (index, panel) in cloth.panels.iter().enumerate() {
            let Cut::Faces(numbers) = &panel.cut else { continue };
            for &number in numbers {
                let missing = || {
                    Part::Listed("panel", index)
                        .error(format!("there is no face {number}"), "count the faces from one")
                };
                faces.get_mut(number).ok_or_else(missing)?.fabric = index + 1;
            }
        }
        let pattern = Self { faces, grains: grains(cloth)? };
        let spread = if cloth.uv_unit.is_some() { 1.0 } else { pattern.spread(surface) };
        let finding = format!(
            "the ratio of the edges' lengths in the UVs and in space varies by a factor of {spread:.2}"
        );
        let remedy = format!("{REMEDY}; if they are true to size, give `uv_unit`");
        Part::Key("rest").require(
            spread <= MOST_SPREAD,
            format!("the UVs cannot be a flat pattern: {finding}"),
            remedy,
        )?;
        warnings.extend((spread > DOUBTFUL_SPREAD).then(|| format!("{finding}, so the start is strained")));
        Ok(pattern)
    }

    /// Gives each triangle of `surface` a face of its own.
    pub fn renumber(&mut self, surface: &mut Surface) {
        self.faces = [0].iter().chain(&surface.faces).map(|&face| self.faces[face]).collect();
        surface.faces = (1..self.faces.len()).collect();
    }

    pub fn fabric_of(&self, face: usize) -> usize {
        self.faces[face].fabric
    }

    pub fn scale(&self, face: usize) -> f64 {
        self.faces[face].scale
    }

    /// A triangle's area as it was cut.
    pub fn area(&self, surface: &Surface, triangle: usize) -> f64 {
        area(self.flat(surface, triangle))
    }

    /// The length to which a triangle's side was cut.
    pub fn cut_length(&self, surface: &Surface, wing: Wing) -> f64 {
        YarnFrame::flat(self.flat(surface, wing.triangle)).sides[wing.corner].norm()
    }

    /// Whether an edge has one piece of cloth on both sides, and no seam.
    pub fn runs_across(&self, surface: &Surface, edge: &Edge) -> bool {
        let fabric = |triangle: usize| self.fabric_of(surface.faces[triangle]);
        !edge.is_junction()
            && surface.wings_of_island(edge).is_some()
            && edge.wings().all(|wing| fabric(wing.triangle) == fabric(edge.first.triangle))
    }

    /// The rest triangles. An edge that has two lengths in the pattern gets the shorter, or their mean if they nearly agree.
    pub fn frames(&self, surface: &Surface) -> Vec<YarnFrame> {
        self.frames_of_arcs(surface, EASED, |_, _| 1.0)
    }

    /// The triangles in which such an edge always has the shorter length.
    pub fn gathered_frames(&self, surface: &Surface) -> Vec<YarnFrame> {
        self.frames_of_arcs(surface, 0.0, |_, _| 1.0)
    }

    /// The rest shapes with curved sides, given each triangle's net in the UVs. The warp is along x, and the weft along y.
    pub fn rest_nets(&self, surface: &Surface, uvs: &[Net<2>]) -> Vec<Net<3>> {
        let swerves = Vec::from_iter(uvs.iter().map(|net| [0, 1, 2].map(|corner| flat_swerve(net, corner))));
        // The curve t (1 − t)(a + b (1 − 2t)) is longer than its chord by a²/6 + b²/10.
        let arc = |triangle: usize, corner: usize| {
            let [first, second] = swerves[triangle][corner].map(|offset| offset.y * 9.0 / 4.0);
            1.0 + (first + second).powi(2) / 6.0 + (3.0 * (first - second)).powi(2) / 10.0
        };
        let net = |(YarnFrame { sides, .. }, swerves): (YarnFrame, &[[Vec2; 2]; 3])| {
            let bulge = |corner: usize| {
                let side = sides[corner];
                swerves[corner].map(|offset| side * offset.x + Vec2::new(-side.y, side.x) * offset.y)
            };
            cubic::net([Vec2::zeros(), sides[2], -sides[1]], [0, 1, 2].map(bulge)).map(|at| at.push(0.0))
        };
        self.frames_of_arcs(surface, EASED, arc).into_iter().zip(&swerves).map(net).collect()
    }

    /// `arc` gives the length of a triangle's side over that of its chord.
    fn frames_of_arcs(
        &self,
        surface: &Surface,
        eased: f64,
        arc: impl Fn(usize, usize) -> f64,
    ) -> Vec<YarnFrame> {
        let cut: Vec<_> = (0..surface.triangles.len())
            .map(|triangle| YarnFrame::flat(self.flat(surface, triangle)))
            .collect();
        let sewn = |edge: usize| {
            let wings = surface.edges[edge].wings();
            let lengths = wings
                .map(|wing| cut[wing.triangle].sides[wing.corner].norm() * arc(wing.triangle, wing.corner));
            let [least, most] = range_of(lengths.clone());
            if most < (1.0 + eased) * least { (least + most) / 2.0 } else { least }
        };
        let chords = |triangle: usize| {
            [0, 1, 2].map(|corner| sewn(surface.sides[triangle][corner]) / arc(triangle, corner))
        };
        cut.iter().enumerate().map(|(triangle, frame)| gathered(frame, chords(triangle))).collect()
    }

    /// A triangle's corners in metres along warp and weft, anticlockwise even if its island is mirrored.
    fn flat(&self, surface: &Surface, triangle: usize) -> [Vec2; 3] {
        let Face { fabric, scale } = self.faces[surface.faces[triangle]];
        let [a, b, c] = surface.uvs[triangle].map(|uv| Rotation2::new(-self.grains[fabric]) * uv * scale);
        let mirror = (b - a).perp(&(c - a)).signum();
        [a, b, c].map(|corner| Vec2::new(corner.x, mirror * corner.y))
    }

    fn spread(&self, surface: &Surface) -> f64 {
        let ratios = |triangle: usize| {
            let (flat, placed) = (self.flat(surface, triangle), surface.corners(triangle));
            [[0, 1], [1, 2], [2, 0]].map(|[a, b]| (flat[a] - flat[b]).norm() / (placed[a] - placed[b]).norm())
        };
        let mut ratios: Vec<_> = (0..surface.triangles.len()).flat_map(ratios).collect();
        ratios.order_by(f64::total_cmp);
        ratios[ratios.len() - 1 - ratios.len() / 20] / ratios[ratios.len() / 20]
    }
}

fn area([a, b, c]: [Vec2; 3]) -> f64 {
    (b - a).perp(&(c - a)).abs() / 2.0
}

fn grains(cloth: &CutCloth) -> Result<Vec<f64>, ModelError> {
    let has_direction = cloth.warp.xy().norm() > 1e-3 * cloth.warp.norm();
    Part::Key("warp").require(
        has_direction,
        "the warp has no direction in the flat pattern",
        "give [u, v, 0]",
    )?;
    let of_cloth = cloth.warp.y.atan2(cloth.warp.x);
    let of_panel = |(index, panel): (usize, &Panel)| {
        let grain = panel.grain.unwrap_or(of_cloth);
        Part::Listed("panel", index)
            .require(grain.is_finite(), "the grain is not finite", "give an angle")
            .map(|()| grain)
    };
    [Ok(of_cloth)].into_iter().chain(cloth.panels.iter().enumerate().map(of_panel)).collect()
}

/// The scales that give the islands their area in space. Those that nearly agree share one, which keeps their sizes in proportion.
fn island_scales(
    surface: &Surface,
    islands: &[usize],
    unit: Option<f64>,
    warnings: &mut Vec<String>,
) -> Vec<f64> {
    // In space, and in the UVs.
    let mut areas = vec![Vec2::zeros(); islands.iter().max().map_or(0, |last| last + 1)];
    if let Some(unit) = unit {
        return vec![unit; areas.len()];
    }
    for (triangle, &island) in islands.iter().enumerate() {
        areas[island] += Vec2::new(surface.area(triangle), area(surface.uvs[triangle]));
    }
    let scale = |areas: &Vec2| (areas.x / areas.y).sqrt();
    let largest = areas.iter().copied().max_by(|a, b| a.x.total_cmp(&b.x)).unwrap_or_default();
    let agrees = |areas: &Vec2| (scale(areas) / scale(&largest)).ln().abs() <= SAME_SCALE.ln();
    let usual = scale(&areas.iter().copied().filter(agrees).sum());
    let apart = areas.iter().filter(|areas| !agrees(areas)).count();
    warnings.extend((apart > 0).then(|| {
        format!("{apart} islands of the UVs have a scale of their own, and were each sized to the mesh")
    }));
    areas.iter().map(|areas| if agrees(areas) { usual } else { scale(areas) }).collect()
}

/// The triangle with these `lengths` that lies most nearly as the one that was cut. If there is none, or only a
/// sliver, it stays as it was cut and the difference is a strain.
fn gathered(cut: &YarnFrame, lengths: [f64; 3]) -> YarnFrame {
    let shrinkage: f64 = lengths.iter().zip(&cut.sides).map(|(length, side)| length / side.norm()).product();
    let [a, b, c] = lengths;
    let foot = (b * b + c * c - a * a) / (2.0 * c);
    let shape = YarnFrame::flat([
        Vec2::zeros(),
        Vec2::x() * c,
        Vec2::new(foot, (b * b - foot * foot).max(0.0).sqrt()),
    ]);
    if (shrinkage - 1.0).abs() < 1e-12 || shape.area < GATHERED * shrinkage * cut.area {
        return *cut;
    }
    let turn: Vec2 =
        shape.sides.iter().zip(&cut.sides).map(|(side, cut)| Vec2::new(side.dot(cut), side.perp(cut))).sum();
    YarnFrame { sides: shape.sides.map(|side| Rotation2::new(turn.y.atan2(turn.x)) * side), ..shape }
}
