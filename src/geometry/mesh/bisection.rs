//! A mesh of cubic triangles, cut from a first one by newest-vertex bisection (Mitchell, 1991).
//!
//! A triangle is only ever halved in one way, from its newest vertex, so each first triangle is the root of a binary tree.
//! Any such mesh is then a set of cuts. It has four shapes of triangle for each root, however deep it goes.

use std::collections::{BTreeSet, HashMap};

use nalgebra::SVector;

use super::cubic;
use super::cubic::{FACETS, Net};
use super::surface::{Surface, Wing, edge_key, sides_of};
use crate::numerics::math::Vec3;

/// After this many halvings, edges are a million times shorter than the first mesh's.
const MAX_DEPTH: u32 = 40;

/// A place in the trees: a root, and a one followed by a bit for each half that was taken.
pub type Branch = (usize, usize);
/// The triangles that are to be halved. Others are too, as far as the mesh needs to have no hanging vertex.
pub type Cuts = BTreeSet<Branch>;

#[derive(Clone, Copy)]
pub struct Cell {
    pub branch: Branch,
    /// The corners' places in the root. The next cut goes from the first.
    pub corners: [Vec3; 3],
}

impl Cell {
    pub fn root(&self) -> usize {
        self.branch.0
    }

    pub fn depth(&self) -> u32 {
        self.branch.1.ilog2()
    }

    /// From a place in it to that in its root.
    pub fn in_root(&self, at: Vec3) -> Vec3 {
        cubic::within(self.corners, at)
    }

    /// Asks for the cuts that make it so many `levels` finer, or coarser.
    pub fn request(&self, levels: i32, cuts: &mut Cuts) {
        let ((root, path), its_depth) = (self.branch, self.depth());
        for depth in 0..its_depth.saturating_add_signed(levels).min(MAX_DEPTH) {
            let paths = match depth.checked_sub(its_depth) {
                Some(below) => path << below..(path + 1) << below,
                None => path >> (its_depth - depth)..(path >> (its_depth - depth)) + 1,
            };
            cuts.extend(paths.map(|path| (root, path)));
        }
    }
}

pub struct CubicMesh {
    pub cuts: Cuts,
    /// The mesh of its roots, whose vertices come first among its nodes.
    pub first: Surface,
    /// The triangles between the corners.
    pub corners: Surface,
    /// One for each triangle of `corners`.
    pub cells: Vec<Cell>,
    /// Each triangle's nodes. The corners come first among them all, then two for each edge, and then the centres.
    pub nodes: Vec<[usize; 10]>,
    /// For each root, the corner that its first cut goes from.
    apexes: Vec<usize>,
    leaves: HashMap<Branch, usize>,
}

fn halves<T: Copy>([apex, b, c]: [T; 3], middle: T) -> [[T; 3]; 2] {
    [[middle, apex, b], [middle, c, apex]]
}

fn roots(apexes: &[usize]) -> impl Iterator<Item = Cell> {
    let corners = |apex: usize| [0, 1, 2].map(|step| Vec3::ith((apex + step) % 3, 1.0));
    apexes.iter().enumerate().map(move |(root, &apex)| Cell { branch: (root, 1), corners: corners(apex) })
}

/// Each triangle with its corners, and where those are.
fn leaves(first: &Surface, apexes: &[usize], cuts: &Cuts) -> (Vec<(Cell, [usize; 3])>, Vec<Vec3>) {
    let with_vertices =
        |cell: Cell| (cell, cell.corners.map(|corner| first.triangles[cell.root()][corner.imax()]));
    let mut leaves = Vec::from_iter(roots(apexes).map(with_vertices));
    let (mut positions, mut middles) = (first.positions.clone(), HashMap::new());
    // Each pass that cuts nothing new but hanging vertices only spreads those, which ends.
    let mut count = 0;
    while std::mem::replace(&mut count, leaves.len()) < leaves.len() {
        for (cell, [a, b, c]) in std::mem::take(&mut leaves) {
            let hangs = sides_of([a, b, c]).into_iter().any(|side| middles.contains_key(&edge_key(side)));
            if !hangs && !cuts.contains(&cell.branch) {
                leaves.push((cell, [a, b, c]));
                continue;
            }
            let middle = *middles.entry(edge_key([b, c])).or_insert_with(|| {
                positions.push((positions[b] + positions[c]) / 2.0);
                positions.len() - 1
            });
            let places = halves(cell.corners, (cell.corners[1] + cell.corners[2]) / 2.0);
            let half =
                |half: usize| Cell { branch: (cell.root(), 2 * cell.branch.1 + half), corners: places[half] };
            leaves.extend([half(0), half(1)].into_iter().zip(halves([a, b, c], middle)));
        }
    }
    (leaves, positions)
}

impl CubicMesh {
    /// `apexes` has, for each triangle of `first`, the corner that faces its longest side.
    pub fn new(first: &Surface, apexes: Vec<usize>, cuts: Cuts) -> Self {
        let (leaves, positions) = leaves(first, &apexes, &cuts);
        let (cells, triangles): (Vec<_>, _) = leaves.into_iter().unzip();
        let faces = cells.iter().map(|cell| first.faces[cell.root()]).collect();
        let corners = Surface::connect(positions, triangles, faces, Vec::new());
        let nodes = (0..cells.len()).map(|triangle| nodes_of(&corners, triangle)).collect();
        let leaves = cells.iter().map(|cell| cell.branch).zip(0..).collect();
        Self { cuts, first: first.clone(), corners, cells, nodes, apexes, leaves }
    }

    pub fn roots(&self) -> impl Iterator<Item = Cell> {
        roots(&self.apexes)
    }

    /// How many triangles it would have with other `cuts`.
    pub fn count_with(&self, cuts: &Cuts) -> usize {
        leaves(&self.first, &self.apexes, cuts).0.len()
    }

    /// Its first mesh, with each triangle halved so often.
    pub fn uniform(&self, halvings: usize) -> Self {
        let mut cuts = Cuts::new();
        self.roots().for_each(|root| root.request(halvings as i32, &mut cuts));
        Self::new(&self.first, self.apexes.clone(), cuts)
    }

    pub fn node_count(&self) -> usize {
        self.corners.positions.len() + 2 * self.corners.edges.len() + self.cells.len()
    }

    /// The triangle that holds a place in a root, and the place in that.
    pub fn locate(&self, root: usize, at: Vec3) -> (usize, Vec3) {
        let (mut path, [mut a, mut b, mut c]) = (1, [0, 1, 2].map(|step| at[(self.apexes[root] + step) % 3]));
        while !self.leaves.contains_key(&(root, path)) {
            (path, [a, b, c]) =
                if b >= c { (2 * path, [2.0 * c, a, b - c]) } else { (2 * path + 1, [2.0 * b, c - b, a]) };
        }
        (self.leaves[&(root, path)], Vec3::new(a, b, c))
    }

    /// Each node, with a root and its place in that, once for each of its triangles.
    pub fn homes(&self) -> impl Iterator<Item = (usize, usize, Vec3)> {
        self.cells.iter().zip(&self.nodes).flat_map(|(cell, nodes)| {
            (0..10).map(move |node| (nodes[node], cell.root(), cell.in_root(cubic::place(node))))
        })
    }

    /// The nodes' values, given the first mesh's at its vertices and a net on each root.
    pub fn sample(&self, at_vertices: &[Vec3], nets: &[Net<3>]) -> Vec<Vec3> {
        let mut values = at_vertices.to_vec();
        values.resize(self.node_count(), Vec3::zeros());
        for (node, root, at) in self.homes().filter(|home| home.0 >= at_vertices.len()) {
            values[node] = cubic::evaluate(&nets[root], at);
        }
        values
    }

    /// The corners of each facet, nine after nine, given a net on each root.
    pub fn on_facets<const D: usize>(&self, nets: &[Net<D>]) -> Vec<[SVector<f64, D>; 3]> {
        let of_cells =
            self.cells.iter().filter_map(|cell| Some(cubic::restrict(nets.get(cell.root())?, cell.corners)));
        of_cells.flat_map(|net| FACETS.map(|facet| facet.map(|node| net[node]))).collect()
    }

    /// The flat triangles between the nodes, nine after nine.
    pub fn facets(&self, positions: Vec<Vec3>, uvs: &[Net<2>]) -> Surface {
        let triangles = self.nodes.iter().flat_map(|nodes| FACETS.map(|facet| facet.map(|node| nodes[node])));
        let faces = self.corners.faces.iter().flat_map(|&face| [face; 9]).collect();
        Surface::connect(positions, triangles.collect(), faces, self.on_facets(uvs))
    }

    /// A facet's root, and its corners' places in that.
    pub fn facet_in_root(&self, facet: usize) -> (usize, [Vec3; 3]) {
        let cell = &self.cells[cubic::triangle_of(facet)];
        (cell.root(), cubic::corners_of(facet).map(|place| cell.in_root(place)))
    }
}

fn nodes_of(surface: &Surface, triangle: usize) -> [usize; 10] {
    let first = surface.positions.len();
    std::array::from_fn(|node| match node {
        0..3 => surface.triangles[triangle][node],
        3..9 => {
            let (corner, is_second) = ((node - 3) / 2, (node - 3) % 2 == 1);
            let is_along = surface.sign(Wing { triangle, corner }) > 0.0;
            first + 2 * surface.sides[triangle][corner] + usize::from(is_second == is_along)
        }
        _ => first + 2 * surface.edges.len() + triangle,
    })
}
