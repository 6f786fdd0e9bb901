//! Where each node's unknowns sit in the flat vector.

use std::ops::Range;

use crate::numerics::linear::{Pattern, SymmetricMatrix};
use crate::numerics::math::Vec3;

/// A point with three unknowns, or a scalar with one. Every unknown is a length, so every entry of
/// the gradient is a force.
pub type Node = usize;

/// Hands out nodes while a model is built.
#[derive(Default)]
pub struct Nodes {
    widths: Vec<usize>,
}

impl Nodes {
    pub fn points(&mut self, count: usize) -> Range<Node> {
        let first = self.widths.len();
        self.widths.resize(first + count, 3);
        first..first + count
    }

    pub fn scalar(&mut self) -> Node {
        self.widths.push(1);
        self.widths.len() - 1
    }

    pub fn count(&self) -> usize {
        self.widths.len()
    }

    pub(super) fn width(&self, node: Node) -> usize {
        self.widths[node]
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub block: u32,
    pub offset: u32,
    pub width: u32,
}

#[derive(Debug, Clone)]
pub struct Layout(Vec<Place>);

impl Layout {
    /// `order` gives the node of each block of `pattern`.
    pub(super) fn new(pattern: &Pattern, order: &[Node]) -> Self {
        let mut places = vec![Place::default(); order.len()];
        for (block, &node) in order.iter().enumerate() {
            let unknowns = pattern.unknowns(block);
            places[node] =
                Place { block: block as u32, offset: unknowns.start as u32, width: unknowns.len() as u32 };
        }
        Self(places)
    }

    /// The `(row, column)` below the diagonal of the block that couples two nodes.
    pub fn block(&self, nodes: [Node; 2]) -> (usize, usize) {
        let [a, b] = nodes.map(|node| self.0[node].block as usize);
        (a.max(b), a.min(b))
    }

    /// Adds a dense Hessian over points, whose columns are `stride` apart. Each point has its place in it.
    pub fn add_blocks(
        &self,
        points: impl Iterator<Item = (usize, Node)> + Clone,
        dense: &[f64],
        stride: usize,
        matrix: &mut SymmetricMatrix,
    ) {
        let blocks = points.map(|(place, node)| (3 * place, self.0[node].block as usize));
        for (j, column) in blocks.clone() {
            for (i, row) in blocks.clone().filter(|row| row.1 >= column) {
                matrix.add_block(row, column, &dense[stride * j + i..], stride);
            }
        }
    }

    pub fn nodes(&self) -> Range<Node> {
        0..self.0.len()
    }

    /// Every unknown, in the order of the nodes.
    pub fn in_order(&self) -> impl Iterator<Item = usize> {
        self.nodes().flat_map(|node| self.unknowns(node))
    }

    /// The elements' own unknowns.
    pub fn scalars(&self) -> impl Iterator<Item = Node> {
        self.nodes().filter(|&node| self.0[node].width == 1)
    }

    #[inline(always)]
    pub(super) fn place(&self, node: Node) -> Place {
        self.0[node]
    }

    #[inline(always)]
    pub fn unknowns(&self, node: Node) -> Range<usize> {
        let Place { offset, width, .. } = self.0[node];
        offset as usize..(offset + width) as usize
    }

    #[inline(always)]
    pub fn scalar(&self, x: &[f64], node: Node) -> f64 {
        x[self.0[node].offset as usize]
    }

    #[inline(always)]
    pub fn point(&self, x: &[f64], node: Node) -> Vec3 {
        let offset = self.0[node].offset as usize;
        let point = &x[offset..offset + 3];
        Vec3::new(point[0], point[1], point[2])
    }
}
