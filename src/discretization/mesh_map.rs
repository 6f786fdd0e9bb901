//! How a new mesh of the same cloths lies on the old one. Whatever changes a mesh gives one of these, and the state's
//! transfer does the rest.

use super::model::Discretization;
use super::piece::{Patch, Piece};
use crate::element::{Node, POINTS, nearest_point};
use crate::geometry::mesh::cubic;
use crate::numerics::math::add_scaled;

pub struct MeshMap {
    /// For each new node, the old ones that it lies between, with their weights. An element's own unknown may have none.
    pub nodes: Vec<Vec<(Node, f64)>>,
    /// For each cloth and each of its new material points, the old one that is nearest.
    pub points: Vec<Vec<usize>>,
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

    /// For each new patch of a cloth of flat triangles, the old one that is nearest.
    pub fn patches(&self, [old, new]: [&Discretization; 2], cloth: usize) -> Vec<usize> {
        let (before, after) = (&old.pieces[cloth], &new.pieces[cloth]);
        let mut round = vec![Vec::new(); before.frames.len()];
        for (index, patch) in before.patches.iter().enumerate() {
            patch.triangles.iter().for_each(|&triangle| round[triangle].push(index));
        }
        let nearest = |patch: &Patch| {
            let is_source = |&&candidate: &&usize| {
                self.nodes[after.node(patch.vertex)]
                    .iter()
                    .any(|source| source.0 == before.node(before.patches[candidate].vertex))
            };
            let candidates = &round[self.points[cloth][patch.triangles[0]]];
            *candidates.iter().find(is_source).unwrap_or(&candidates[0])
        };
        after.patches.iter().map(nearest).collect()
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

    /// Both have the same first meshes, and the new one has cubic triangles wherever the old one has. A new node lies on the
    /// old facets or, if its cloth's root `is_smooth`, on the old cubic surface.
    pub fn of_recutting(
        [old, new]: [&Discretization; 2],
        is_smooth: impl Fn((usize, usize)) -> bool,
    ) -> Self {
        let mut map = Self::new([old, new], 1, |cloth| {
            let (before, after) = (&old.pieces[cloth], &new.pieces[cloth]);
            let mut nodes = Vec::from_iter(before.nodes.clone().map(|node| vec![(node, 1.0)]));
            let Some(curved) = after.curved() else { return nodes };
            let is_new = before.curved().is_none() && curved.laid.is_some();
            let known = if is_new { 0 } else { curved.mesh.first.positions.len() };
            nodes.truncate(known);
            nodes.resize(after.nodes.len(), Vec::new());
            for (node, root, at) in curved.mesh.homes().filter(|home| home.0 >= known) {
                if !nodes[node].is_empty() {
                    continue;
                }
                nodes[node] = match before.curved().filter(|_| is_smooth((cloth, root))) {
                    Some(coarse) => {
                        let (triangle, at) = coarse.mesh.locate(root, at);
                        coarse.membranes[triangle].nodes.into_iter().zip(cubic::shapes(at, &[])).collect()
                    }
                    None => before.under(after, root, at).into(),
                };
            }
            // A vertex of no triangle is a copy.
            let copies = curved.laid.iter().flat_map(|laid| &laid.remeshing.copies);
            for (weights, copy) in nodes.iter_mut().zip(copies).filter(|entry| entry.0.is_empty()) {
                weights.extend(copy.map(|vertex| (before.node(vertex), 1.0)));
            }
            nodes
        });
        for (after, before) in new.pieces.iter().zip(&old.pieces) {
            let Some(curved) = after.curved() else { continue };
            let nearest = |root: usize, at| match before.curved() {
                Some(coarse) => {
                    let (triangle, at) = coarse.mesh.locate(root, at);
                    6 * triangle + nearest_point(at)
                }
                None => curved.in_flat(root, at).0,
            };
            let cells = curved.mesh.cells.iter();
            map.points[after.index] = cells
                .flat_map(|cell| POINTS.map(|point| nearest(cell.root(), cell.in_root(point.0))))
                .collect();
        }
        map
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
        Self { nodes, points: new.pieces.iter().map(parents).collect() }
    }

    /// From values at the old unknowns to values at the new. A node with no weights gets zeros.
    pub fn interpolate(&self, [old, new]: [&Discretization; 2], values: &[f64]) -> Vec<f64> {
        let mut interpolated = vec![0.0; new.start.x.len()];
        for (node, weights) in self.nodes.iter().enumerate() {
            for &(source, weight) in weights {
                let of_node = &mut interpolated[new.potential.layout.unknowns(node)];
                add_scaled(of_node, weight, &values[old.potential.layout.unknowns(source)]);
            }
        }
        interpolated
    }
}
