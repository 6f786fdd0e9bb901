//! How a new mesh of the same cloths lies on the old one. Whatever changes a mesh gives one of these, and the state's
//! transfer does the rest.

use super::model::Discretization;
use super::piece::Piece;
use crate::element::Node;
use crate::numerics::math::add_scaled;

pub struct MeshMap {
    /// For each new node, the old ones that it lies between, with their weights. An element's own unknown may have none.
    pub nodes: Vec<Vec<(Node, f64)>>,
    /// For each cloth and each of its new triangles, the old one that holds its centre.
    pub triangles: Vec<Vec<usize>>,
}

impl MeshMap {
    /// A new vertex is a copy of the one that split. If none did, the elements' own unknowns are the same too.
    pub fn of_tear(whole: &Discretization, torn: &Discretization) -> Self {
        let mut map = Self::new([whole, torn], 1, |cloth| {
            let mut origins = Vec::from_iter(whole.pieces[cloth].nodes.clone());
            for (vertex, _) in &torn.damage[cloth].splits[whole.damage[cloth].splits.len()..] {
                origins.push(origins[*vertex]);
            }
            origins.into_iter().map(|node| vec![(node, 1.0)]).collect()
        });
        let has_split =
            whole.pieces.iter().zip(&torn.pieces).any(|(before, after)| before.nodes != after.nodes);
        if !has_split && whole.start.x.len() == torn.start.x.len() {
            map.nodes = whole.potential.layout.nodes().map(|node| vec![(node, 1.0)]).collect();
        }
        map
    }

    /// Each triangle has become four, with a new vertex in the middle of each edge. A lattice has stayed as it was.
    pub fn of_refinement(coarse: &Discretization, fine: &Discretization) -> Self {
        Self::new([coarse, fine], 4, |cloth| {
            let piece = &coarse.pieces[cloth];
            let middles =
                piece.surface.edges.iter().map(|edge| edge.ends.map(|end| (piece.node(end), 0.5)).into());
            piece.nodes.clone().map(|node| vec![(node, 1.0)]).chain(middles).collect()
        })
    }

    /// `vertices` gives the weights of a cloth's new vertices. Each triangle has so many `children`, which follow each other.
    fn new(
        [old, new]: [&Discretization; 2],
        children: usize,
        vertices: impl Fn(usize) -> Vec<Vec<(Node, f64)>>,
    ) -> Self {
        let mut nodes = vec![Vec::new(); new.potential.layout.nodes().len()];
        for (&from, &to) in old.constraints.anchors.iter().zip(&new.constraints.anchors) {
            nodes[to] = vec![(from, 1.0)];
        }
        for piece in &new.pieces {
            piece.nodes.clone().zip(vertices(piece.index)).for_each(|(node, weights)| nodes[node] = weights);
        }
        let parents = |piece: &Piece| (0..piece.frames.len()).map(|triangle| triangle / children).collect();
        Self { nodes, triangles: new.pieces.iter().map(parents).collect() }
    }

    /// From values at the old unknowns to values at the new. A node with no weights gets zeros.
    pub fn interpolate(&self, [old, new]: [&Discretization; 2], values: &[f64]) -> Vec<f64> {
        let mut interpolated = vec![0.0; new.start.x.len()];
        for (node, weights) in self.nodes.iter().enumerate() {
            for &(source, weight) in weights {
                let own = &mut interpolated[new.potential.layout.unknowns(node)];
                add_scaled(own, weight, &values[old.potential.layout.unknowns(source)]);
            }
        }
        interpolated
    }
}
