//! Curves the thinned triangles onto the surface, and finds where they follow it too badly.

use std::collections::{BTreeSet, HashMap};

use super::carrier::Carrier;
use super::opened::Opened;
use super::remeshing::Remeshing;
use super::thinning::Thinned;
use super::walk::{Place, Walk, step_toward};
use crate::geometry::mesh::cubic::{self, Net};
use crate::geometry::mesh::surface::Wing;
use crate::numerics::math::Vec3;

/// A side may bulge by this share of the longest. It then turns through about 36°.
const BULGE: f64 = 0.07;
/// An old vertex may be off the new surface by this share of the triangle's longest side.
const DEVIATION: f64 = 0.03;
/// The least and the most deviation that is allowed, as shares of the edge that was asked for.
const DEVIATION_LIMITS: [f64; 2] = [0.005, 0.02];
/// The start is no part of the answer, and may be so many times as far off.
const AT_START: f64 = 5.0;
/// Curving may shrink a part of a triangle to this share of its area.
const SQUEEZE: f64 = 0.3;
/// A triangle is a sliver if the sine of its least angle is below this, unless it is in a sharp corner.
const SLIVER: f64 = 0.2;
/// A sliver asks for a size of this many times its height.
const SLIVER_HEIGHTS: f64 = 3.0;
/// A triangle that fits badly asks for this share of its longest side.
const SHRINK: f64 = 0.6;

pub struct Fit<'a> {
    carrier: &'a Carrier<'a>,
    opened: &'a Opened,
    /// The new triangles, between wedges.
    sheet: Walk,
    /// For each new triangle: its nodes' places on the carrier, its net at rest, and the carrier's first side along each that is on a line.
    homes: Vec<[Place; 10]>,
    nets: Vec<Net<3>>,
    lines: Vec<[Option<Wing>; 3]>,
    /// For each wedge, its place on the new triangles.
    places: Vec<Place>,
}

impl<'a> Fit<'a> {
    pub fn new(carrier: &'a Carrier<'a>, opened: &'a Opened, thinned: Thinned) -> Self {
        let Thinned { triangles, heirs, arms } = thinned;
        let sheet = Walk::new(opened.sheet.points.clone(), triangles);
        let mut fit = Self {
            carrier,
            opened,
            sheet,
            homes: Vec::new(),
            nets: Vec::new(),
            lines: Vec::new(),
            places: Vec::new(),
        };
        let (mut known, mut inner) = (vec![None; heirs.len()], HashMap::new());
        for (triangle, corners) in fit.sheet.triangles.iter().enumerate() {
            let mut homes: [Place; 10] = std::array::from_fn(|node| fit.home_of(corners[node % 3]));
            let lines = [0, 1, 2].map(|corner| {
                let ([from, first, second, to], wedges) = (cubic::side(corner), &opened.wedges);
                let [start, end] = [corners[from], corners[to]];
                let line =
                    wedges[start].onward.filter(|_| arms[wedges[start].vertex].contains(&wedges[end].vertex));
                known[start] = Some(Place { triangle, at: Vec3::ith(from, 1.0) });
                [homes[first], homes[second]] = if line.is_some() {
                    fit.along_line(Wing { triangle, corner }, &mut known)
                } else {
                    let mut third = |ends: [usize; 2]| *inner.entry(ends).or_insert_with(|| fit.third(ends));
                    [third([start, end]), third([end, start])]
                };
                line
            });
            let rim = fit.on(carrier.brief.rest, &homes);
            let centre =
                cubic::net([rim[0], rim[1], rim[2]], [0, 1, 2].map(|corner| cubic::bulge(&rim, corner)))
                    [cubic::CENTRE];
            homes[cubic::CENTRE] = opened.sheet.nearest_of([homes[3], homes[7]], centre);
            fit.nets.push(fit.on(carrier.brief.rest, &homes));
            fit.homes.push(homes);
            fit.lines.push(lines);
        }
        let place =
            |(wedge, known): (usize, Option<Place>)| known.unwrap_or_else(|| fit.locate(wedge, heirs[wedge]));
        Self { places: known.into_iter().enumerate().map(place).collect(), ..fit }
    }

    fn home_of(&self, wedge: usize) -> Place {
        let Wing { triangle, corner } = self.opened.wedges[wedge].home;
        Place { triangle, at: Vec3::ith(corner, 1.0) }
    }

    /// The values of the old triangles' `nets` at places on the carrier.
    fn on<const N: usize>(&self, nets: &[Net<3>], homes: &[Place; N]) -> [Vec3; N] {
        homes.map(|home| self.carrier.home(home)).map(|home| cubic::evaluate(&nets[home.triangle], home.at))
    }

    /// The carrier's place over the first third of a chord.
    fn third(&self, [from, to]: [usize; 2]) -> Place {
        let points = &self.sheet.points;
        self.opened
            .sheet
            .nearest_of([from, to].map(|end| self.home_of(end)), points[from].lerp(&points[to], 1.0 / 3.0))
    }

    /// The carrier's places at the thirds of the line along a `side`. The wedges on the way become `known`.
    fn along_line(&self, side: Wing, known: &mut [Option<Place>]) -> [Place; 2] {
        let between = |Wing { triangle, corner }: Wing, share: f64| Place {
            triangle,
            at: Vec3::ith((corner + 1) % 3, 1.0 - share) + Vec3::ith((corner + 2) % 3, share),
        };
        let [mut wedge, end] =
            [1, 2].map(|step| self.sheet.triangles[side.triangle][(side.corner + step) % 3]);
        let (surface, mut way, mut total) = (&self.carrier.surface, Vec::new(), 0.0);
        while let Some(wing) =
            self.opened.wedges[wedge].onward.filter(|_| wedge != end && way.len() < known.len())
        {
            let length = self.carrier.length(&surface.edges[surface.sides[wing.triangle][wing.corner]]);
            way.push((wedge, wing, total, length));
            (wedge, total) =
                (self.opened.sheet.triangles[wing.triangle][(wing.corner + 2) % 3], total + length);
        }
        way.iter().for_each(|&(wedge, _, gone, _)| known[wedge] = Some(between(side, gone / total)));
        [total / 3.0, 2.0 * total / 3.0].map(|aim| {
            let (_, wing, gone, length) = way[way.partition_point(|step| step.2 <= aim).max(1) - 1];
            between(wing, (aim - gone) / length)
        })
    }

    /// The nearest place to a wedge on the cubic triangles, by Gauss–Newton steps from that on the flat ones.
    fn locate(&self, wedge: usize, heir: usize) -> Place {
        let target = self.sheet.points[wedge];
        let mut place = self.sheet.nearest(self.sheet.stars[heir][0], target);
        for _ in 0..4 {
            let net = &self.nets[place.triangle];
            let at = place.at
                + step_toward(cubic::tangents(net, place.at), target - cubic::evaluate(net, place.at));
            if !at.sum().is_finite() {
                break;
            }
            let inside = at.sup(&Vec3::zeros());
            place.at = inside / inside.sum();
            if at.min() < 0.0 {
                place = self.across(place, at.imin()).unwrap_or(place);
            }
        }
        place
    }

    /// The same place in the triangle on the other side of the side that faces a `corner`, unless that is on a line.
    fn across(&self, Place { triangle, at }: Place, corner: usize) -> Option<Place> {
        let corners = self.sheet.triangles[triangle];
        let ends = [1, 2].map(|step| corners[(corner + step) % 3]);
        let mut around = self.sheet.stars[ends[0]].iter().filter(|_| self.lines[triangle][corner].is_none());
        let other =
            *around.find(|&&other| other != triangle && self.sheet.triangles[other].contains(&ends[1]))?;
        let weight =
            |wedge: usize| corners.iter().position(|&known| known == wedge).map_or(0.0, |corner| at[corner]);
        Some(Place { triangle: other, at: self.sheet.triangles[other].map(weight).into() })
    }

    fn side_lengths(&self, triangle: usize) -> Vec3 {
        let [a, b, c] = self.sheet.corners(triangle);
        Vec3::from([c - b, a - c, b - a].map(|side| side.norm()))
    }

    /// The shortest side of the old triangle under a new one. The old mesh tells of nothing finer, and only its kinks are left to follow.
    fn old_edge(&self, triangle: usize) -> f64 {
        let net = &self.carrier.brief.rest[self.carrier.home(self.homes[triangle][cubic::CENTRE]).triangle];
        Vec3::from([0, 1, 2].map(|corner| (net[corner] - net[(corner + 1) % 3]).norm())).min()
    }

    /// For each triangle, the most times that it is past any limit on its fit. That is infinite if it is unsound.
    fn excesses(&self) -> Vec<f64> {
        let brief = self.carrier.brief;
        let of_shape = |(triangle, net): (usize, &Net<3>)| {
            let (corners, flat) =
                (self.sheet.triangles[triangle], (net[1] - net[0]).cross(&(net[2] - net[0])));
            let is_squeezed = |node: usize| {
                let [u, v] = cubic::tangents(net, cubic::place(node));
                u.cross(&v).dot(&flat) <= SQUEEZE * flat.norm_squared()
            };
            let is_shortcut = |corner: usize| {
                self.lines[triangle][corner].is_none()
                    && self.opened.is_shortcut(corners[(corner + 1) % 3], corners[(corner + 2) % 3])
            };
            if (0..10).any(is_squeezed) || (0..3).any(is_shortcut) {
                return f64::INFINITY;
            }
            let bulge = (0..3)
                .flat_map(|corner| cubic::bulge(net, corner))
                .map(|offset| offset.norm())
                .fold(0.0, f64::max);
            bulge / (BULGE * self.side_lengths(triangle).max())
        };
        let mut excesses = Vec::from_iter(self.nets.iter().enumerate().map(of_shape));
        let starts = Vec::from_iter(self.homes.iter().map(|homes| self.on(brief.start, homes)));
        for (wedge, &Place { triangle, at }) in self.places.iter().enumerate() {
            let ([least, most], [start]) = (
                DEVIATION_LIMITS.map(|share| share * brief.edge),
                self.on(brief.start, &[self.home_of(wedge)]),
            );
            let off = (cubic::evaluate(&self.nets[triangle], at) - self.sheet.points[wedge]).norm();
            let off = off.max((cubic::evaluate(&starts[triangle], at) - start).norm() / AT_START);
            excesses[triangle] = excesses[triangle]
                .max(off / (DEVIATION * self.side_lengths(triangle).max()).clamp(least, most));
        }
        excesses
    }

    /// The carrier's sizes, lowered where the triangles fit badly or are slivers. There are none unless a triangle above the `finest` size
    /// is past a limit by more than the factor `lenience`.
    pub fn sizes_wanted(&self, finest: f64, lenience: f64) -> Option<Vec<f64>> {
        let (excesses, mut sizes, mut is_wanted) = (self.excesses(), self.carrier.sizes.clone(), false);
        let mut ask = |wedge: usize, size: f64, is_pressing: bool| {
            let (vertex, size) = (self.opened.wedges[wedge].vertex, size.max(finest));
            is_wanted |= is_pressing && size < self.carrier.sizes[vertex];
            sizes[vertex] = sizes[vertex].min(size);
        };
        let corners = self
            .sheet
            .triangles
            .iter()
            .zip(0..)
            .flat_map(|(corners, triangle)| corners.map(|wedge| (wedge, triangle)));
        for (wedge, triangle) in corners.chain(self.places.iter().map(|place| place.triangle).enumerate()) {
            let (excess, length) = (excesses[triangle], self.side_lengths(triangle).max());
            if excess > 1.0 && (excess.is_infinite() || length > self.old_edge(triangle)) {
                ask(wedge, SHRINK * length, excess > lenience);
            }
        }
        for (triangle, &corners) in self.sheet.triangles.iter().enumerate() {
            let (lengths, quality) = (self.side_lengths(triangle), self.opened.quality(corners));
            let is_in_corner =
                [1, 2].iter().all(|step| self.lines[triangle][(lengths.imin() + step) % 3].is_some());
            if quality < SLIVER && !is_in_corner {
                let [a, b, c] = self.sheet.corners(triangle);
                let height = (b - a).cross(&(c - a)).norm() / lengths.max();
                ask(
                    corners[lengths.imax()],
                    (SLIVER_HEIGHTS * height).min(SHRINK * lengths.max()),
                    lenience * quality < SLIVER,
                );
            }
        }
        is_wanted.then_some(sizes)
    }

    pub fn finish(self) -> Remeshing {
        let (carrier, wedges, old) =
            (self.carrier, &self.opened.wedges, self.carrier.brief.surface.positions.len());
        let mut places = vec![None; old];
        wedges
            .iter()
            .zip(&self.places)
            .filter(|entry| entry.0.vertex < old)
            .for_each(|(wedge, &place)| places[wedge.vertex] = Some(place));
        let corners = self.sheet.triangles.iter().flatten().map(|&wedge| wedges[wedge].vertex);
        let kept = Vec::from_iter(BTreeSet::from_iter(
            corners.chain((0..old).filter(|&vertex| places[vertex].is_none())),
        ));
        let number = |vertex: usize| kept.partition_point(|&other| other < vertex);
        let mut marked = vec![[BTreeSet::new(), BTreeSet::new()]; carrier.brief.marks.len()];
        for (triangle, corners) in self.sheet.triangles.iter().enumerate() {
            for wedge in corners.map(|wedge| &wedges[wedge]) {
                for mark in carrier.marks(wedge.home.triangle, &[wedge.home.corner]) {
                    marked[mark][0].insert(number(wedge.vertex));
                    marked[mark][1].extend((!wedge.touched.contains(&mark)).then_some(triangle));
                }
            }
        }
        Remeshing {
            triangles: self
                .sheet
                .triangles
                .iter()
                .map(|corners| corners.map(|wedge| number(wedges[wedge].vertex)))
                .collect(),
            copies: kept.iter().map(|&vertex| (vertex < old).then_some(vertex)).collect(),
            homes: self.homes.iter().map(|homes| homes.map(|home| carrier.home(home))).collect(),
            parents: self.lines.iter().map(|sides| sides.map(|side| carrier.parent(side?))).collect(),
            places,
            marked: marked.into_iter().map(|sets| sets.map(Vec::from_iter)).collect(),
        }
    }
}
