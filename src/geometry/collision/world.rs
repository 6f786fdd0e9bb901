//! Everything that can touch, and the range within which each pair does.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::body::{Body, Solid, facets};
use super::closest::Closest;
use super::pair::{Kind, Pair};
use super::placement::{Placement, Points};
use crate::geometry::mesh::Surface;
use crate::numerics::math::{Groups, Vec3};

/// Neighbours in a cloth touch when they are this share of their rest distance apart. The tightest
/// fold that the thickness allows leaves them `2/π` of it.
const NEIGHBOURLY: f64 = 0.5;
/// Neighbours are within this many thicknesses along the mesh's edges, or an edge more.
const NEIGHBOURHOOD: f64 = 3.0;
/// A vertex may move this share of its shortest edge before a list of near pairs is out of date.
const SKIN: f64 = 0.1;

/// What contact needs of a cloth.
pub struct ClothSurface<'a> {
    pub surface: &'a Surface,
    pub thickness: f64,
    pub touches_itself: bool,
    /// Vertices in no triangle that touch things all the same.
    pub beads: Vec<usize>,
    /// Pairs of vertices that a tear has parted. They are neighbours still.
    pub parted: Vec<[usize; 2]>,
    /// Pairs of vertices that an open seam is to join. They count as one already, so that nothing keeps them apart.
    pub stitched: Vec<[usize; 2]>,
}

/// The cloths' points come first, and so do their bodies.
#[derive(Clone, Debug, Default)]
pub struct World {
    pub(super) bodies: Vec<Body>,
    pub(super) cloths: usize,
    /// Whether the cloths pass through each other, as layers do while they are sewn.
    pub(super) are_parted: bool,
    thinnest: f64,
    pub(super) rest: Vec<Vec3>,
    body_of: Vec<u32>,
    /// For each point of a cloth, how far it may move before a list of near pairs is out of date.
    pub(super) skin: Vec<f64>,
    /// The first of the points that rest in the same place, on the lips of a slit. They count as one.
    twin: Vec<u32>,
    /// For each point that is its own twin, its neighbours' twins in order.
    neighbours: Vec<Vec<u32>>,
    /// For each point of a cloth with open seams, the least distance across the cloth to what it is not joined to.
    /// That stands for its neighbours' distances at rest, where the lips lie apart.
    rooms: Vec<Option<f64>>,
    /// The shorter range of a pinned point against a body that it cannot be eased away from.
    tight: BTreeMap<(u32, usize), f64>,
    /// While a start is untangled: the points that may pass through a body. In one cloth, they pass only each other.
    pub exempt: HashSet<(u32, usize)>,
}

impl World {
    pub fn new(sheets: &[ClothSurface<'_>], solids: &[Solid]) -> Self {
        let mut world = Self::of_sheets(sheets);
        for solid in solids {
            let mut body = Body::obstacle(solid, &mut world.rest);
            body.resting = body.tree_at(&world.rest[body.span()]);
            world.add(body);
        }
        world
    }

    /// Its obstacles, with other cloths.
    pub fn with_sheets(&self, sheets: &[ClothSurface<'_>]) -> Self {
        let mut world = Self::of_sheets(sheets);
        for body in &self.bodies[self.cloths..] {
            world.add(body.renumbered(world.rest.len() as u32));
            world.rest.extend(body.points.clone().map(|point| self.rest[point as usize]));
        }
        world
    }

    fn of_sheets(sheets: &[ClothSurface<'_>]) -> Self {
        let thinnest = sheets.iter().map(|sheet| sheet.thickness).fold(f64::INFINITY, f64::min);
        let mut world = Self { cloths: sheets.len(), thinnest, ..Self::default() };
        sheets.iter().for_each(|sheet| world.add_sheet(sheet));
        world
    }

    fn add(&mut self, body: Body) {
        self.body_of.resize(body.points.end as usize, self.bodies.len() as u32);
        self.bodies.push(body);
    }

    fn add_sheet(&mut self, sheet: &ClothSurface<'_>) {
        let (surface, first) = (sheet.surface, self.rest.len() as u32);
        self.rest.extend(&surface.positions);
        let corners = surface.triangles.iter().copied().chain(sheet.beads.iter().map(|&bead| [bead; 3]));
        let corners: Vec<_> = corners.map(|corners| corners.map(|vertex| first + vertex as u32)).collect();
        self.add(Body {
            points: first..self.rest.len() as u32,
            facets: facets(&corners, &self.rest, |_| true),
            half_thickness: sheet.thickness / 2.0,
            touches_itself: sheet.touches_itself,
            ..Body::default()
        });

        let twins =
            if sheet.stitched.is_empty() { surface.twins() } else { leaders(surface, &sheet.stitched) };
        let heights = (!sheet.stitched.is_empty()).then(|| surface.least_heights());
        self.rooms.extend((0..twins.len()).map(|vertex| Some(heights.as_ref()?[vertex])));
        let mut links = vec![Vec::new(); twins.len()];
        let mut shortest = vec![f64::INFINITY; twins.len()];
        for edge in &surface.edges {
            let length = surface.along(edge).norm();
            for [from, to] in [edge.ends, [edge.ends[1], edge.ends[0]]] {
                links[twins[from]].push((twins[to], length));
                shortest[from] = shortest[from].min(length);
            }
        }
        for &[a, b] in &sheet.parted {
            links[twins[a]].push((twins[b], 0.0));
            links[twins[b]].push((twins[a], 0.0));
        }
        self.skin.extend(
            shortest.iter().map(|&edge| SKIN * if edge.is_finite() { edge } else { sheet.thickness }),
        );
        self.twin.extend(twins.iter().map(|&twin| first + twin as u32));
        let reach = if sheet.touches_itself { NEIGHBOURHOOD * sheet.thickness } else { 0.0 };
        self.neighbours.extend((0..twins.len()).map(|vertex| {
            neighbourhood(&links, vertex, reach).into_iter().map(|other| first + other as u32).collect()
        }));
    }

    #[inline]
    pub fn is_cloth(&self, point: u32) -> bool {
        (point as usize) < self.skin.len()
    }

    #[inline]
    pub fn body_of(&self, point: u32) -> usize {
        self.body_of[point as usize] as usize
    }

    /// A point's place among those of its obstacle, unless it is of cloth.
    pub fn vertex_of_obstacle(&self, point: u32) -> Option<usize> {
        (!self.is_cloth(point)).then(|| (point - self.bodies[self.body_of(point)].points.start) as usize)
    }

    /// The bodies of a pair's two simplices.
    #[inline]
    pub fn bodies_of(&self, pair: &Pair) -> [usize; 2] {
        [pair.points[0], pair.points[3]].map(|point| self.body_of(point))
    }

    /// The obstacle in a pair, counted among the obstacles.
    pub fn obstacle_of(&self, pair: &Pair) -> Option<usize> {
        self.bodies_of(pair).into_iter().find_map(|body| body.checked_sub(self.cloths))
    }

    /// Whether there is nothing that could touch.
    pub fn is_empty(&self) -> bool {
        self.bodies.len() == 1 && !self.bodies[0].touches_itself
    }

    pub fn point_count(&self) -> usize {
        self.rest.len()
    }

    #[inline(always)]
    pub fn position(&self, at: &Points, point: u32) -> Vec3 {
        match at.cloth.get(point as usize) {
            Some(&position) => position,
            None => self.placed_point(&at.obstacles, point),
        }
    }

    /// Where a point of an obstacle is.
    #[inline(always)]
    pub fn placed_point(&self, placements: &[Placement], point: u32) -> Vec3 {
        let body = self.body_of(point);
        match &placements[body - self.cloths] {
            Placement { pose: Some(pose), .. } => {
                pose.points[(point - self.bodies[body].points.start) as usize]
            }
            rigid => rigid.place(self.rest[point as usize]),
        }
    }

    /// The shortest edge at a point of cloth.
    pub(super) fn edge_at(&self, point: u32) -> f64 {
        self.skin[point as usize] / SKIN
    }

    #[inline]
    pub fn corners(&self, at: &Points, pair: &Pair) -> [Vec3; 4] {
        let [a, b, c, d] = pair.points;
        [self.position(at, a), self.position(at, b), self.position(at, c), self.position(at, d)]
    }

    pub fn positions(&self, at: &Points) -> Vec<Vec3> {
        (0..self.rest.len() as u32).map(|point| self.position(at, point)).collect()
    }

    pub fn resting_corners(&self, pair: &Pair) -> [Vec3; 4] {
        pair.points.map(|point| self.rest[point as usize])
    }

    /// The thickness of the thinnest cloth.
    pub fn thinnest(&self) -> f64 {
        self.thinnest
    }

    /// Whether a vertex is beside an obstacle's face, across a seam to another face in the same plane.
    pub fn is_past_flat_seam(&self, at: &Points, pair: &Pair) -> bool {
        let flat = &self.bodies[self.body_of(pair.points[3])].flat;
        if pair.kind != Kind::PointFace || flat.is_empty() {
            return false;
        }
        let ([_, a, b, c], closest) = (self.corners(at, pair), self.gap(at, pair).0);
        let nearest =
            || (1..4).filter(|&corner| closest.weights[corner] != 0.0).map(|corner| pair.points[corner]);
        // Right over the seam, rounding must not leave the vertex with neither face.
        let is_beside = closest.normal.cross(&(b - a).cross(&(c - a)).normalize()).norm() > 1e-6;
        is_beside
            && nearest().min().zip(nearest().max()).is_some_and(|(low, high)| flat.contains(&[low, high]))
    }

    /// The closest points, and the gap between them: their distance, less a sphere's or capsule's radius.
    pub fn gap(&self, at: &Points, pair: &Pair) -> (Closest, f64) {
        let closest = pair.kind.closest(&self.corners(at, pair));
        (closest, closest.distance - self.core(pair))
    }

    #[inline]
    pub(super) fn core(&self, pair: &Pair) -> f64 {
        self.bodies_of(pair).into_iter().map(|body| self.bodies[body].core).sum()
    }

    /// Half the thickness of each cloth in the pair.
    #[inline]
    pub fn full_range(&self, pair: &Pair) -> f64 {
        self.bodies_of(pair).into_iter().map(|body| self.bodies[body].half_thickness).sum()
    }

    /// The gap at which a pair begins to touch. It is zero for one that never does.
    pub fn range(&self, pair: &Pair) -> f64 {
        let ([first, second], bodies) = (pair.sides(), self.bodies_of(pair));
        if !self.exempt.is_empty() {
            let is_exempt =
                |side: &[u32], body| side.iter().any(|&point| self.exempt.contains(&(point, body)));
            let count = usize::from(is_exempt(first, bodies[1])) + usize::from(is_exempt(second, bodies[0]));
            if count > usize::from(bodies[0] == bodies[1]) {
                return 0.0;
            }
        }
        let mut range = self.full_range(pair);
        let are_neighbours = |a: u32, b: u32| {
            self.neighbours[self.twin[a as usize] as usize].binary_search(&self.twin[b as usize]).is_ok()
        };
        if bodies[0] == bodies[1] && first.iter().any(|&a| second.iter().any(|&b| are_neighbours(a, b))) {
            let room = pair.points.iter().filter_map(|&point| self.rooms[point as usize]).reduce(f64::min);
            let resting = room.unwrap_or_else(|| pair.kind.closest(&self.resting_corners(pair)).distance);
            // The lips of a slit may also meet between their vertices.
            range = if resting > 1e-6 * range { range.min(NEIGHBOURLY * resting) } else { 0.0 };
        }
        range.min(self.tightest(first, bodies[1])).min(self.tightest(second, bodies[0]))
    }

    fn tightest(&self, points: &[u32], body: usize) -> f64 {
        points
            .iter()
            .filter_map(|&point| self.tight.get(&(point, body)))
            .fold(f64::INFINITY, |a, &b| a.min(b))
    }

    /// Shortens the range between `body` and every simplex that has `point`.
    pub fn tighten(&mut self, point: u32, body: usize, range: f64) {
        self.tight.insert((point, body), range.min(self.tightest(&[point], body)));
    }

    /// Its neighbours stay those of the thickness that it was built with.
    pub fn set_thickness(&mut self, cloth: usize, thickness: f64) {
        self.bodies[cloth].half_thickness = thickness / 2.0;
    }

    /// Lets the cloths pass through each other.
    pub fn part_cloths(&mut self) {
        self.are_parted = true;
    }

    /// Takes over the shortened ranges of a world whose cloths had fewer points.
    pub fn inherit(&mut self, earlier: &Self) {
        for (&(point, body), &range) in &earlier.tight {
            let its_body = earlier.body_of(point);
            self.tighten(
                point - earlier.bodies[its_body].points.start + self.bodies[its_body].points.start,
                body,
                range,
            );
        }
    }

    /// Whether two simplices of one cloth have a point in common.
    #[inline]
    pub(super) fn are_joined(&self, first: &[u32], second: &[u32]) -> bool {
        first.iter().any(|&a| second.iter().any(|&b| self.twin[a as usize] == self.twin[b as usize]))
    }
}

/// For each vertex, the first of those that it is stitched to.
fn leaders(surface: &Surface, stitched: &[[usize; 2]]) -> Vec<usize> {
    let mut groups = Groups::new(surface.positions.len());
    stitched.iter().for_each(|&[a, b]| groups.join(a, b));
    (0..surface.positions.len()).map(|vertex| groups.leader(vertex)).collect()
}

/// The vertices within `reach` of `center` along the links, and those one link further, in order.
fn neighbourhood(links: &[Vec<(usize, f64)>], center: usize, reach: f64) -> Vec<usize> {
    let mut distances = HashMap::from([(center, 0.0)]);
    let mut front = std::collections::VecDeque::from([center]);
    while let Some(vertex) = front.pop_front() {
        for &(next, length) in &links[vertex] {
            let distance = distances[&vertex] + length;
            if distances.get(&next).is_none_or(|&known| distance < known) {
                distances.insert(next, distance);
                front.extend((distance < reach).then_some(next));
            }
        }
    }
    let mut vertices: Vec<_> = distances.into_keys().collect();
    vertices.sort_unstable();
    vertices
}
