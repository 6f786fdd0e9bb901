//! Fills a region with well-shaped constrained Delaunay triangles.

use std::collections::HashSet;
use std::f64::consts::TAU;

use spade::{ConstrainedDelaunayTriangulation, DelaunayTriangulation, Point2, Triangulation as _};

use super::region::Region;
use super::wireframe::{self, Wireframe};
use crate::geometry::mesh::error::MeshError;
use crate::numerics::math::{Random, Vec2};

/// Scattered points keep this many edge lengths apart. They then pack as densely as the vertices
/// of equilateral triangles with that edge.
const SPACING: f64 = 0.77;
/// The least distance from a curve, in edge lengths.
const CLEARANCE: f64 = 0.6;
const DARTS_PER_POINT: usize = 24;
const SMOOTHING_PASSES: usize = 8;

const TANGLED: MeshError = MeshError::Shape("shorter edges where its curves come close to each other");

/// Points, and the triangles between them.
pub type Triangulation = (Vec<Vec2>, Vec<[usize; 3]>);

/// `grain` is the direction of a square grid to use wherever it fits.
pub fn triangulate(region: &Region, grain: Option<Vec2>, seed: u64) -> Result<Triangulation, MeshError> {
    let wireframe = wireframe::trace(region);
    let mut points = wireframe.points.clone();
    points.extend(grain.iter().flat_map(|&grain| grid(region, grain)));
    let fixed = points.len();
    scatter(region, &mut points, seed)?;
    let connect = |points: &[Vec2]| delaunay(region, points, &wireframe, grain.unwrap_or(Vec2::x()));
    for _ in 0..SMOOTHING_PASSES {
        let triangles = connect(&points)?;
        smooth(region, &mut points, &triangles, fixed);
    }
    let triangles = connect(&points)?;
    if triangles.is_empty() {
        return Err(MeshError::Shape("an outline that encloses some area"));
    }
    if triangles.as_flattened().iter().collect::<HashSet<_>>().len() < points.len() {
        return Err(TANGLED);
    }
    Ok((points, triangles))
}

fn grid(region: &Region, grain: Vec2) -> Vec<Vec2> {
    let [low, high] = region.bounds;
    let across = Vec2::new(-grain.y, grain.x);
    let range = |axis: Vec2| {
        let (middle, reach) = (axis.dot(&(low + high)) / 2.0, axis.abs().dot(&(high - low)) / 2.0);
        ((middle - reach) / region.edge).floor() as i64..=((middle + reach) / region.edge).ceil() as i64
    };
    let all = range(across)
        .flat_map(|j| range(grain).map(move |i| (grain * i as f64 + across * j as f64) * region.edge));
    all.filter(|&point| {
        region.contains(point)
            && region.clearance(point, region.edge) >= SPACING * region.edge
            && region.size(point) == region.edge
    })
    .collect()
}

/// Poisson-disc sampling that grows outward from the points already there (Bridson, 2007).
fn scatter(region: &Region, points: &mut Vec<Vec2>, seed: u64) -> Result<(), MeshError> {
    // Spade refuses numbers that are tiny but not zero, so keep the coordinates away from zero.
    let corner = region.bounds[0] - Vec2::repeat(region.edge);
    let site = |point: Vec2| Point2::new(point.x - corner.x, point.y - corner.y);
    let mut placed =
        DelaunayTriangulation::<Point2<f64>>::bulk_load(points.iter().copied().map(site).collect())
            .map_err(|_| TANGLED)?;
    let mut random = Random::new(seed);
    let mut next = 0;
    while let Some(&parent) = points.get(next) {
        next += 1;
        let reach = SPACING * region.size(parent);
        for _ in 0..DARTS_PER_POINT {
            let angle = TAU * random.fraction();
            let dart = parent + Vec2::new(angle.cos(), angle.sin()) * reach * (1.0 + 0.4 * random.fraction());
            if !region.contains(dart) {
                continue;
            }
            let size = region.size(dart);
            let crowded = placed
                .nearest_neighbor(site(dart))
                .is_some_and(|near| near.position().distance_2(site(dart)) < (SPACING * size).powi(2));
            if !crowded && region.clearance(dart, size) >= CLEARANCE * size {
                placed.insert(site(dart)).map_err(|_| TANGLED)?;
                points.push(dart);
            }
        }
    }
    Ok(())
}

fn delaunay(
    region: &Region,
    points: &[Vec2],
    wireframe: &Wireframe,
    grain: Vec2,
) -> Result<Vec<[usize; 3]>, MeshError> {
    // A slight skew gives every square of a grid the same diagonal, which rounding would not.
    const SKEW: f64 = 1e-6;
    let corner = region.bounds[0] - Vec2::repeat(region.edge);
    let skewed = points.iter().map(|point| point - corner - grain * SKEW * grain.perp(&(point - corner)));
    let mut tangled = false;
    let sites = skewed.map(|point| Point2::new(point.x, point.y)).collect();
    let cdt = ConstrainedDelaunayTriangulation::<Point2<f64>>::try_bulk_load_cdt(
        sites,
        wireframe.edges.clone(),
        |_| tangled = true,
    )
    .map_err(|_| TANGLED)?;
    if tangled || cdt.num_vertices() != points.len() {
        return Err(TANGLED);
    }
    // Spreading inward from the hull, each boundary edge that is crossed leads onto or off the cloth.
    let mut inside = vec![None; cdt.num_all_faces()];
    let mut pending: Vec<_> = cdt.convex_hull().map(|edge| (edge.rev(), false)).collect();
    while let Some((edge, from_inside)) = pending.pop() {
        let Some(face) = edge.face().as_inner().filter(|face| inside[face.index()].is_none()) else {
            continue;
        };
        let is_inside =
            from_inside != wireframe.boundary.contains(&edge.vertices().map(|vertex| vertex.index()));
        inside[face.index()] = Some(is_inside);
        pending.extend(face.adjacent_edges().map(|side| (side.rev(), is_inside)));
    }
    let cloth = cdt.inner_faces().filter(|face| inside[face.index()] == Some(true));
    Ok(cloth.map(|face| face.vertices().map(|vertex| vertex.index())).collect())
}

/// Moves each loose point to the centroid of its triangles, weighted by `area/size³`, which evens
/// out the triangles and keeps the grading.
fn smooth(region: &Region, points: &mut [Vec2], triangles: &[[usize; 3]], fixed: usize) {
    let mut sums = vec![(Vec2::zeros(), 0.0); points.len()];
    for corners in triangles {
        let [a, b, c] = corners.map(|vertex| points[vertex]);
        let center = (a + b + c) / 3.0;
        let weight = (b - a).perp(&(c - a)) / region.size(center).powi(3);
        for &vertex in corners {
            sums[vertex].0 += center * weight;
            sums[vertex].1 += weight;
        }
    }
    for (point, (moment, weight)) in points.iter_mut().zip(sums).skip(fixed) {
        let moved = moment / weight;
        let size = region.size(moved);
        if region.contains(moved) && region.clearance(moved, size) >= CLEARANCE * size {
            *point = moved;
        }
    }
}
