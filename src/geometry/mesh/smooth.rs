//! The smooth surface that a mesh stands for, as a cubic net on each of its triangles.

use std::collections::BTreeSet;

use nalgebra::{Matrix5, Vector5};

use super::cubic;
use super::cubic::{Bulge, Net};
use super::refine::{SMOOTH, quartered};
use super::surface::{Edge, Surface, Wing};
use crate::numerics::math::{Vec2, Vec3};

/// A side that swerves by more than this share of its triangle's height would fold that over, and stays straight.
const MAX_SWERVE: f64 = 0.2;

/// Neighbours tell a quadric if the least eigenvalue of its normal equations is above this share of the greatest.
const LEAST_SPREAD: f64 = 1e-5;

#[derive(Clone)]
pub struct Smooth {
    pub places: Vec<Net<3>>,
    /// Empty if the surface has no UVs.
    pub uvs: Vec<Net<2>>,
}

/// A side's bulge within the surface, along its chord and to the left of it, in lengths of the chord.
pub type Swerve = Bulge<2>;

impl Smooth {
    /// `exact` gives an edge's bulge where that is known, and `cut` a side's in the UVs. Other edges follow the normals.
    pub fn new(
        surface: &Surface,
        exact: impl Fn(&Edge) -> Option<Bulge<3>>,
        cut: impl Fn(Wing) -> Option<Bulge<2>>,
    ) -> Self {
        let net = |(triangle, &corners): (usize, &[Vec2; 3])| {
            let bulge = |corner: usize| {
                let [tip, from, to] = [0, 1, 2].map(|step| corners[(corner + step) % 3]);
                let room = MAX_SWERVE * (to - from).perp(&(tip - from)).abs();
                let fits =
                    |bulge: &Bulge<2>| bulge.iter().all(|offset| (to - from).perp(offset).abs() <= room);
                cut(Wing { triangle, corner }).filter(fits).unwrap_or_default()
            };
            cubic::net(corners, [0, 1, 2].map(bulge))
        };
        let uvs = Vec::from_iter(surface.uvs.iter().enumerate().map(net));
        let mut bulges = surface.bulges(&swerves_in(surface, &uvs));
        for (bulge, edge) in bulges.iter_mut().zip(&surface.edges) {
            let fits = |bulge: &Bulge<3>| {
                let room =
                    edge.wings().map(|wing| 2.0 * surface.area(wing.triangle)).fold(f64::INFINITY, f64::min);
                let most = MAX_SWERVE * room / surface.along(edge).norm_squared();
                surface.swerve(edge, *bulge).iter().all(|offset| offset.y.abs() <= most)
            };
            *bulge = exact(edge).filter(fits).unwrap_or(*bulge);
        }
        Self { places: surface.nets(&bulges), uvs }
    }

    /// The smooth shape for the [refined](Surface::refined) surface, whose vertices from the `first` on are moved onto it.
    pub fn follow(&self, refined: &mut Surface, first: usize) -> Self {
        let smooth = Self { places: quarters(&self.places), uvs: quarters(&self.uvs) };
        for (corners, net) in refined.triangles.iter().zip(&smooth.places) {
            let new = corners.iter().zip(net).filter(|corner| *corner.0 >= first);
            new.for_each(|(&vertex, &place)| refined.positions[vertex] = place);
        }
        refined.uvs = smooth.uvs.iter().map(|net| [net[0], net[1], net[2]]).collect();
        smooth
    }

    /// Whether its triangles meet at a fold anywhere along an edge. Beside a sharp vertex they may, though the flat ones do not.
    pub fn is_fold(&self, surface: &Surface, edge: &Edge) -> bool {
        let normal = |Wing { triangle, corner }: Wing, step: usize| {
            let [u, v] = cubic::tangents(&self.places[triangle], cubic::place(cubic::side(corner)[step]));
            u.cross(&v).normalize()
        };
        let is_kinked = |second: Wing| {
            (0..4).any(|step| normal(edge.first, step).dot(&normal(second, 3 - step)) < SMOOTH)
        };
        surface.is_fold(edge) || edge.second.is_some_and(is_kinked)
    }

    pub fn bulge(&self, edge: &Edge) -> Bulge<3> {
        cubic::bulge(&self.places[edge.first.triangle], edge.first.corner)
    }
}

fn quarters<const D: usize>(nets: &[Net<D>]) -> Vec<Net<D>> {
    let corners = [Vec3::x(), Vec3::y(), Vec3::z()];
    let parts = quartered(corners, corners.map(|corner| (Vec3::repeat(1.0) - corner) / 2.0));
    nets.iter().flat_map(|net| parts.map(|part| cubic::restrict(net, part))).collect()
}

/// The swerve of a flat net's side, as if the net ran anticlockwise.
pub fn flat_swerve(net: &Net<2>, corner: usize) -> Swerve {
    let [tip, from, to] = [0, 1, 2].map(|step| net[(corner + step) % 3]);
    let (chord, sense) = (to - from, (to - from).perp(&(tip - from)).signum());
    cubic::bulge(net, corner)
        .map(|offset| Vec2::new(chord.dot(&offset), sense * chord.perp(&offset)) / chord.norm_squared())
}

/// Each edge's swerve, from nets in the UVs. A seam has the mean of its lips'.
pub fn swerves_in(surface: &Surface, uvs: &[Net<2>]) -> Vec<Swerve> {
    let of_wing = |wing: Wing| {
        let from_uvs = uvs.get(wing.triangle).map(|net| flat_swerve(net, wing.corner));
        from_uvs.filter(|offsets| offsets.iter().all(|offset| offset.norm().is_finite())).unwrap_or_default()
    };
    let of_edge = |edge: &Edge| match (
        of_wing(edge.first),
        edge.second.filter(|&wing| surface.sign(wing) < 0.0).map(of_wing),
    ) {
        ([a, b], Some([c, d])) => [(a - d) / 2.0, (b - c) / 2.0],
        (only, None) => only,
    };
    surface.edges.iter().map(of_edge).collect()
}

impl Surface {
    /// An edge's chord, and the same turned to the left within the surface.
    fn axes(&self, edge: &Edge) -> [Vec3; 2] {
        let normal: Vec3 =
            edge.wings().take(2).filter_map(|wing| self.area_vector(wing.triangle).try_normalize(0.0)).sum();
        [self.along(edge), normal.try_normalize(0.0).unwrap_or_default().cross(&self.along(edge))]
    }

    pub fn swerve(&self, edge: &Edge, bulge: Bulge<3>) -> Swerve {
        let [along, left] = self.axes(edge);
        bulge.map(|offset| Vec2::new(offset.dot(&along), offset.dot(&left)) / along.norm_squared())
    }

    /// At the boundary the triangles lie to one side, and their `rough` normal leans by the first order of their size. This is that of the
    /// quadric `z = a x + b y + c (x² + z²/2) + d x y + e (y² + z²/2)` through two rings of neighbours, which is exact on a sphere.
    fn fitted_normal(&self, vertex: usize, rough: Vec3, stars: &[Vec<usize>]) -> Option<Vec3> {
        let ring = |vertex: usize| {
            let is_smooth =
                |triangle: &&usize| self.area_vector(**triangle).normalize().dot(&rough) >= SMOOTH;
            stars[vertex].iter().filter(is_smooth).flat_map(|&triangle| self.triangles[triangle])
        };
        let near = BTreeSet::from_iter(ring(vertex).flat_map(ring).filter(|&other| other != vertex));
        let offsets =
            Vec::from_iter(near.iter().map(|&other| self.positions[other] - self.positions[vertex]));
        let size = offsets.iter().map(Vec3::norm).sum::<f64>() / offsets.len() as f64;
        let first = rough.cross(offsets.first()?).try_normalize(0.0)?;
        let (second, mut matrix, mut right) = (rough.cross(&first), Matrix5::zeros(), Vector5::zeros());
        for offset in offsets.iter().map(|offset| offset / size) {
            let [x, y, z] = [first, second, rough].map(|axis| axis.dot(&offset));
            let row = Vector5::new(x, y, x * x + z * z / 2.0, x * y, y * y + z * z / 2.0);
            let weight = offset.norm_squared().powi(-2);
            (matrix, right) = (matrix + row * row.transpose() * weight, right + row * z * weight);
        }
        let spread = matrix.try_symmetric_eigen(f64::EPSILON, 200)?.eigenvalues;
        let fit = matrix.cholesky().filter(|_| spread.min() > LEAST_SPREAD * spread.max())?.solve(&right);
        Some((rough - first * fit[0] - second * fit[1]).normalize())
            .filter(|normal| normal.dot(&rough) >= SMOOTH)
    }

    /// Each edge as the cubic that is square to the normals at its ends and has an even pace, with its swerve added.
    pub fn bulges(&self, swerves: &[Swerve]) -> Vec<Bulge<3>> {
        let stars = self.stars();
        let boundary = BTreeSet::from_iter(self.boundary_edges().flat_map(|edge| edge.ends));
        let amend = |vertex, rough| {
            boundary.get(&vertex).and_then(|_| self.fitted_normal(vertex, rough, &stars)).unwrap_or(rough)
        };
        let bulge = |(edge, swerve): (&Edge, &Swerve)| {
            let ([along, left], tilts) = (self.axes(edge), self.tilts(edge, &stars, amend));
            // An arc that leaves its chord by the angle β is longer by β²/6.
            let length =
                along.norm() + tilts.iter().map(Vec3::norm_squared).sum::<f64>() / (12.0 * along.norm());
            let [start, end] = tilts.map(|tilt| (along - tilt).normalize() * length - along);
            let arc = [start * 4.0 - end * 2.0, start * 2.0 - end * 4.0];
            let bulge =
                [0, 1].map(|third| arc[third] / 27.0 + along * swerve[third].x + left * swerve[third].y);
            if (bulge[0] + bulge[1]).norm().is_finite() { bulge } else { Bulge::default() }
        };
        self.edges.iter().zip(swerves).map(bulge).collect()
    }

    /// Each triangle's net, given each edge's bulge.
    pub fn nets(&self, bulges: &[Bulge<3>]) -> Vec<Net<3>> {
        let net = |triangle: usize| {
            let of_sides = [0, 1, 2].map(|corner| {
                let [first, second] = bulges[self.sides[triangle][corner]];
                if self.sign(Wing { triangle, corner }) > 0.0 { [first, second] } else { [second, first] }
            });
            cubic::net(self.corners(triangle), of_sides)
        };
        (0..self.triangles.len()).map(net).collect()
    }
}
