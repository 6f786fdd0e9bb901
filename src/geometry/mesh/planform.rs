//! A sheet as a wind sees it: a leading edge, a trailing edge and two tips, with chords and spans between them.
//!
//! The sheet is projected onto its mean plane, with the first axis downwind. A Coons patch of the four edges then gives each share of
//! the chord and of the span a place on it.

use std::collections::BTreeMap;

use super::surface::Surface;
use crate::numerics::math::{Groups, Vec2, Vec3};

/// A tip runs downwind to within this slope, which is 20°. A steeper edge leads or trails.
const TIP_SLOPE: f64 = 0.364;
/// A tip takes no more than this share of the span, so that a slender delta keeps its leading edges.
const TIP_SPAN: f64 = 0.25;
/// The most of the area that may face against the mean normal.
const FOLDED: f64 = 0.05;
/// The least share of the wind that runs along the mean plane, which is 5° from square on.
const ALONG: f64 = 0.087;

#[derive(Debug, thiserror::Error)]
pub enum PlanformError {
    #[error("it is closed or folded over, so it is no lifting surface")]
    Folded,
    #[error("no wind blows along it, so it has no leading edge")]
    SquareOn,
    #[error("its trailing edge is not on the boundary, or faces the wind")]
    NotTrailing,
}

/// Points, each with its share of the way.
struct Rail(Vec<(f64, Vec2)>);

impl Rail {
    fn new(points: impl Iterator<Item = Vec2>, measure: fn(Vec2) -> f64) -> Self {
        let mut rail = Vec::<(f64, Vec2)>::new();
        points.for_each(|at| rail.push((rail.last().map_or(0.0, |last| last.0 + measure(at - last.1)), at)));
        let whole = rail[rail.len() - 1].0.max(f64::MIN_POSITIVE);
        Self(rail.into_iter().map(|(way, at)| (way / whole, at)).collect())
    }

    fn at(&self, share: f64) -> Vec2 {
        match self.0.partition_point(|point| point.0 < share) {
            0 => self.0[0].1,
            next if next == self.0.len() => self.0[next - 1].1,
            next => {
                let [(from, first), (to, second)] = [self.0[next - 1], self.0[next]];
                first.lerp(&second, (share - from) / (to - from))
            }
        }
    }
}

pub struct Planform<'a> {
    surface: &'a Surface,
    triangles: Vec<usize>,
    /// Each vertex of the surface, projected.
    points: Vec<Vec2>,
    /// The leading and the trailing edge, and the two tips.
    edges: [Rail; 2],
    tips: [Rail; 2],
}

impl<'a> Planform<'a> {
    /// One for each connected part. `trailing` has the sorted vertices of the trailing edges, if those are stated.
    pub fn all(
        surface: &'a Surface,
        wind: impl Fn(Vec3) -> Vec3,
        trailing: Option<&[usize]>,
    ) -> Result<Vec<Self>, PlanformError> {
        let (mut groups, mut parts) = (Groups::new(surface.triangles.len()), BTreeMap::<_, Vec<_>>::new());
        for edge in &surface.edges {
            edge.wings().for_each(|wing| groups.join(edge.first.triangle, wing.triangle));
        }
        (0..surface.triangles.len())
            .for_each(|triangle| parts.entry(groups.leader(triangle)).or_default().push(triangle));
        parts.into_values().map(|triangles| Self::new(surface, triangles, &wind, trailing)).collect()
    }

    fn new(
        surface: &'a Surface,
        triangles: Vec<usize>,
        wind: impl Fn(Vec3) -> Vec3,
        trailing: Option<&[usize]>,
    ) -> Result<Self, PlanformError> {
        let areas = || triangles.iter().map(|&triangle| surface.area_vector(triangle));
        let (normal, area) =
            (areas().sum::<Vec3>().normalize(), areas().map(|vector_area| vector_area.norm()).sum::<f64>());
        let facing: f64 = areas()
            .filter(|vector_area| vector_area.dot(&normal) > 0.0)
            .map(|vector_area| vector_area.norm())
            .sum();
        if facing < (1.0 - FOLDED) * area {
            return Err(PlanformError::Folded);
        }
        let moments = triangles
            .iter()
            .map(|&triangle| surface.corners(triangle).iter().sum::<Vec3>() * surface.area(triangle));
        let wind = wind(moments.sum::<Vec3>() / (3.0 * area));
        let span = normal.cross(&wind).try_normalize(ALONG * wind.norm()).ok_or(PlanformError::SquareOn)?;
        let axes = [span.cross(&normal), span];
        let points =
            Vec::from_iter(surface.positions.iter().map(|at| Vec2::from(axes.map(|axis| axis.dot(at)))));
        let rim = outer_rim(surface, &triangles, &points).ok_or(PlanformError::Folded)?;
        let outline = Vec::from_iter(rim.iter().map(|&vertex| points[vertex]));
        let mut corners = corners(&outline);
        if let Some(vertices) = trailing {
            corners = with_trailing(corners, &outline, |place| vertices.binary_search(&rim[place]).is_ok())?;
        }
        let way = |from: usize, to: usize| (from..=to).map(|place| outline[place % outline.len()]);
        let ([a, b, c, d], across, along) = (corners, |step: Vec2| step.y.abs(), |step: Vec2| step.norm());
        let edges = [Rail::new(way(d, a + outline.len()).rev(), across), Rail::new(way(b, c), across)];
        let tips = [Rail::new(way(a, b), along), Rail::new(way(c, d).rev(), along)];
        Ok(Self { surface, triangles, points, edges, tips })
    }

    /// The projected point at shares of the chord and of the span.
    pub fn point(&self, [chord, span]: [f64; 2]) -> Vec2 {
        let ruled = |span: f64| self.edges[0].at(span).lerp(&self.edges[1].at(span), chord);
        ruled(span) + (self.tips[0].at(chord) - ruled(0.0)).lerp(&(self.tips[1].at(chord) - ruled(1.0)), span)
    }

    /// The triangle that is nearest to a projected point, and its corners' weights there. The search walks from a triangle that is `near`.
    pub fn locate(&self, point: Vec2, near: Option<usize>) -> (usize, Vec3) {
        let mut triangle = near.unwrap_or(self.triangles[0]);
        for _ in 0..self.triangles.len().isqrt() * 4 {
            let weights = self.weights(triangle, point);
            if weights.min() >= 0.0 {
                return (triangle, weights);
            }
            let edge = &self.surface.edges[self.surface.sides[triangle][weights.imin()]];
            let Some(next) = edge.wings().find(|wing| wing.triangle != triangle) else { break };
            triangle = next.triangle;
        }
        let held = |&triangle: &usize| {
            let weights = self.weights(triangle, point).map(|weight| weight.max(0.0));
            let weights = weights / weights.sum();
            let found: Vec2 =
                self.corners(triangle).iter().zip(&weights).map(|(at, &weight)| at * weight).sum();
            ((found - point).norm_squared(), (triangle, weights))
        };
        let nearest = self
            .triangles
            .iter()
            .map(held)
            .filter(|entry| entry.0.is_finite())
            .min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map_or((triangle, Vec3::x()), |nearest| nearest.1)
    }

    fn corners(&self, triangle: usize) -> [Vec2; 3] {
        self.surface.triangles[triangle].map(|vertex| self.points[vertex])
    }

    fn weights(&self, triangle: usize, point: Vec2) -> Vec3 {
        let [a, b, c] = self.corners(triangle).map(|at| at - point);
        let areas = Vec3::new(b.perp(&c), c.perp(&a), a.perp(&b));
        areas / areas.sum()
    }
}

/// The vertices of the boundary's loop that encloses the most, anticlockwise.
fn outer_rim(surface: &Surface, triangles: &[usize], points: &[Vec2]) -> Option<Vec<usize>> {
    let of_part =
        surface.boundary_edges().filter(|edge| triangles.binary_search(&edge.first.triangle).is_ok());
    let (mut next, mut rims) = (BTreeMap::from_iter(of_part.map(|edge| edge.ends.into())), Vec::new());
    while let Some((first, second)) = next.pop_first() {
        let onward = std::iter::successors(Some(second), |vertex| next.remove(vertex));
        rims.push(Vec::from_iter([first].into_iter().chain(onward.take_while(|&vertex| vertex != first))));
    }
    let area = |rim: &Vec<usize>| -> f64 {
        rim.iter().zip(rim.iter().cycle().skip(1)).map(|(&from, &to)| points[from].perp(&points[to])).sum()
    };
    rims.into_iter().max_by(|a, b| area(a).total_cmp(&area(b)))
}

/// The places along an anticlockwise outline at which the first tip, the trailing edge, the second tip and the leading edge begin. They
/// rise, and wrap round.
fn corners(outline: &[Vec2]) -> [usize; 4] {
    let count = outline.len();
    let at = |place: usize| outline[place % count];
    let order = |a: &usize, b: &usize| at(*a).y.total_cmp(&at(*b).y);
    let low = (count..2 * count).min_by(order).unwrap_or(count);
    let high = (low..low + count).max_by(order).unwrap_or(low);
    let tip = |end: usize, sense: f64| {
        let is_along = |&from: &usize| {
            let (step, away) =
                (at(from + 1) - at(from), [from, from + 1].map(|place| (at(place).y - at(end).y).abs()));
            step.y.abs() <= TIP_SLOPE * sense * step.x
                && away[0].max(away[1]) <= TIP_SPAN * (at(high).y - at(low).y)
        };
        [
            end - (0..end).rev().take_while(is_along).count(),
            end + (end..end + count).take_while(is_along).count(),
        ]
    };
    let ([a, b], [c, d]) = (tip(low, 1.0), tip(high, -1.0));
    [a, b, c, d]
}

/// The corners, with the widest run of marked places as the trailing edge. The tips reach to it.
fn with_trailing(
    [a, _, _, d]: [usize; 4],
    outline: &[Vec2],
    is_marked: impl Fn(usize) -> bool,
) -> Result<[usize; 4], PlanformError> {
    let (places, y) = (Vec::from_iter(a..=d), |place: usize| outline[place % outline.len()].y);
    let runs = places.split(|place| !is_marked(place % outline.len()));
    let ends = runs.filter_map(|run| Some([*run.first()?, *run.last()?]));
    let width = |&[from, to]: &[usize; 2]| y(to) - y(from);
    let widest = ends
        .max_by(|p, q| width(p).total_cmp(&width(q)))
        .filter(|ends| width(ends) > TIP_SPAN * width(&[a, d]));
    widest.map(|[b, c]| [a, b, c, d]).ok_or(PlanformError::NotTrailing)
}
