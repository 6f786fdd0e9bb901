//! Lays cubic triangles of a chosen size on a surface, whatever triangles that came with.
//!
//! The surface is split until it is much finer than the new mesh, and is then thinned to some of its vertices. No step changes its
//! topology, and no vertex leaves it. Where the new triangles fit badly their size is lowered, and it is all done again.

mod carrier;
mod fit;
mod opened;
mod sampling;
#[cfg(test)]
mod tests;
mod thinning;
mod walk;

use carrier::Carrier;
use fit::Fit;
use opened::Opened;
pub use walk::{Place, Walk};

use super::cubic::{self, Net};
use super::surface::{Surface, Wing};
use crate::numerics::math::Vec3;

const MAX_ROUNDS: i32 = 12;
/// Each round has new triangles, of which some are just past a limit. To ask for another, one must be further past by this factor each time.
const LENIENCE: f64 = 1.25;
/// No size is lowered below this share of the edge that was asked for.
const FINEST: f64 = 1.0 / 32.0;

/// What the new mesh must follow.
pub struct Brief<'a> {
    pub surface: &'a Surface,
    /// Each triangle's shape at rest, in which lengths are measured. Triangles must agree on each side that is no line.
    pub rest: &'a [Net<3>],
    /// Each triangle's shape at the start, which is followed more loosely.
    pub start: &'a [Net<3>],
    /// For each edge: zero, or the kind of line that it is part of. Outlines and junctions are kept in any case.
    pub lines: Vec<usize>,
    /// The vertices that must stay.
    pub points: Vec<usize>,
    pub marks: Vec<Mark<'a>>,
    pub edge: f64,
    pub most_triangles: usize,
}

/// A signed distance, which is negative inside.
pub type Bound<'a> = Box<dyn Fn(Vec3) -> f64 + 'a>;

/// A part of the surface that is to be made of whole vertices, edges and triangles.
pub enum Mark<'a> {
    /// Its vertices in order, and whether it has each edge. It has each triangle whose three edges it has.
    Listed { vertices: Vec<usize>, edges: Vec<bool> },
    /// What is inside all the `bounds`, none of which is curved more sharply than by the `radius`.
    Region { bounds: Vec<Bound<'a>>, radius: f64 },
}

/// The new mesh, and how it lies on the old.
pub struct Remeshing {
    pub triangles: Vec<[usize; 3]>,
    /// For each vertex, the old one that it is.
    pub copies: Vec<Option<usize>>,
    /// Where each triangle's nodes are on the old surface.
    pub homes: Vec<[Place; 10]>,
    /// For each side of each triangle, an old side that it runs along, if it is part of a line or an outline.
    pub parents: Vec<[Option<Wing>; 3]>,
    /// Where each old vertex is on the new triangles, unless it had none.
    pub places: Vec<Option<Place>>,
    /// For each mark, its vertices and its triangles, in order.
    pub marked: Vec<[Vec<usize>; 2]>,
}

impl Brief<'_> {
    /// There is none if it would need too many triangles.
    pub fn remeshed(&self) -> Option<Remeshing> {
        let mut carrier = Carrier::new(self);
        for round in 1.. {
            let opened = Opened::new(&carrier);
            let fit =
                Fit::new(&carrier, &opened, thinning::thin(&opened, &sampling::kept(&carrier, &opened)));
            let sizes =
                fit.sizes_wanted(FINEST * self.edge, LENIENCE.powi(round)).filter(|_| round < MAX_ROUNDS);
            let Some(sizes) = sizes else {
                return Some(fit.finish()).filter(|new| new.triangles.len() <= self.most_triangles);
            };
            carrier.resize(sizes)?;
        }
        None
    }
}

impl Remeshing {
    /// The nets on the new triangles that pass through those on the old.
    pub fn nets<const D: usize>(&self, old: &[Net<D>]) -> Vec<Net<D>> {
        let homes = self.homes.iter().filter(|_| !old.is_empty());
        homes.map(|homes| homes.map(|home| cubic::evaluate(&old[home.triangle], home.at))).collect()
    }

    /// The new vertices' values, given the `old` vertices' and the new triangles' `nets`.
    pub fn at_vertices(&self, old: &[Vec3], nets: &[Net<3>]) -> Vec<Vec3> {
        let mut values = vec![Vec3::zeros(); self.copies.len()];
        for (corners, net) in self.triangles.iter().zip(nets) {
            corners.iter().zip(net).for_each(|(&vertex, &value)| values[vertex] = value);
        }
        self.copies.iter().zip(values).map(|(copy, value)| copy.map_or(value, |vertex| old[vertex])).collect()
    }
}
