//! The elimination tree of an order, the length of each column of the factor, and the columns that are stored together.

use super::ordering::AdjacencyGraph;
use crate::numerics::math::places;
use crate::numerics::sorting::Sorting;

/// Columns join if the zeros that they then store are at most this share of their entries, plus [`FREE_ZEROS`].
const ZERO_SHARE: f64 = 0.06;
/// Joined columns may store this many zeros, however few their entries are.
const FREE_ZEROS: f64 = 400.0;

/// Everything is by place in `order`, in which each subtree is a run that ends with its root.
pub struct Elimination {
    pub order: Vec<usize>,
    parents: Vec<Option<usize>>,
    widths: Vec<usize>,
    /// The rows of each column, from its diagonal block down.
    heights: Vec<usize>,
}

/// Nodes whose columns are stored as one dense front, and the front that its remainder goes to.
pub struct Supernode {
    pub nodes: Vec<usize>,
    pub parent: Option<usize>,
}

impl Elimination {
    pub fn new(graph: &AdjacencyGraph, order: &[usize]) -> Self {
        let parents = tree(graph, order);
        let visits = postorder(&parents);
        let (visit_of, order) = (places(&visits), Vec::from_iter(visits.iter().map(|&place| order[place])));
        let parents: Vec<_> =
            visits.iter().map(|&place| parents[place].map(|parent| visit_of[parent])).collect();
        let widths = order.iter().map(|&node| graph.weights[node]).collect();
        Self { heights: heights(graph, &order, &parents), order, parents, widths }
    }

    /// The floating-point operations of a factorisation.
    pub fn work(&self) -> f64 {
        self.widths
            .iter()
            .zip(&self.heights)
            .map(|(&width, &height)| width as f64 * (height as f64).powi(2))
            .sum()
    }

    /// The entries of the factor.
    pub fn entries(&self) -> usize {
        self.widths.iter().zip(&self.heights).map(|(width, height)| width * height).sum()
    }

    /// Each subtree of the result is also a run that ends with its root.
    pub fn supernodes(&self) -> Vec<Supernode> {
        let count = self.order.len();
        let (mut widths, mut zeros, mut leaders) =
            (self.widths.clone(), vec![0; count], Vec::from_iter(0..count));
        let below = |place: usize| self.heights[place] - self.widths[place];
        let mut children = vec![Vec::new(); count];
        for place in 0..count {
            let mut its_children = std::mem::take(&mut children[place]);
            its_children.order_by_key(|&child| std::cmp::Reverse(below(child)));
            for child in its_children {
                let width = widths[place] + widths[child];
                let padding = zeros[place]
                    + zeros[child]
                    + widths[child] * (widths[place] + below(place) - below(child));
                if padding as f64 <= ZERO_SHARE * (width * (width / 2 + below(place))) as f64 + FREE_ZEROS {
                    (widths[place], zeros[place], leaders[child]) = (width, padding, place);
                }
            }
            self.parents[place].inspect(|&parent| children[parent].push(place));
        }
        (0..count).rev().for_each(|place| leaders[place] = leaders[leaders[place]]);
        let tops: Vec<_> = (0..count).filter(|&place| leaders[place] == place).collect();
        let index = |place: usize| tops.partition_point(|&top| top < leaders[place]);
        let mut supernodes: Vec<_> = tops
            .iter()
            .map(|&top| Supernode { nodes: Vec::new(), parent: self.parents[top].map(index) })
            .collect();
        (0..count).for_each(|place| supernodes[index(place)].nodes.push(self.order[place]));
        supernodes
    }
}

/// Liu's algorithm (1990).
fn tree(graph: &AdjacencyGraph, order: &[usize]) -> Vec<Option<usize>> {
    let (place_of, mut parents, mut ancestors) =
        (places(order), vec![None; order.len()], vec![None; order.len()]);
    for (place, &node) in order.iter().enumerate() {
        for &neighbour in graph.neighbours(node) {
            let mut earlier = place_of[neighbour];
            while earlier < place {
                let next = ancestors[earlier].replace(place);
                if next.is_none() {
                    parents[earlier] = Some(place);
                }
                earlier = next.unwrap_or(place);
            }
        }
    }
    parents
}

/// Each parent must come after its children.
fn postorder(parents: &[Option<usize>]) -> Vec<usize> {
    let mut sizes = vec![1; parents.len()];
    for (place, parent) in parents.iter().enumerate() {
        parent.inspect(|&parent| sizes[parent] += sizes[place]);
    }
    // Each subtree takes the last room that is left in its parent's run.
    let (mut visits, mut room, mut rest) = (vec![0; parents.len()], vec![0; parents.len()], parents.len());
    for place in (0..parents.len()).rev() {
        let end = parents[place].map_or(&mut rest, |parent| &mut room[parent]);
        let last = *end - 1;
        *end -= sizes[place];
        (visits[last], room[place]) = (place, last);
    }
    visits
}

/// A row is in the columns on the paths from its own entries up to itself. Its weight is added at each such entry and
/// taken off where two paths meet, so the sum over a subtree counts it once (Gilbert, Ng and Peyton, 1994).
fn heights(graph: &AdjacencyGraph, order: &[usize], parents: &[Option<usize>]) -> Vec<usize> {
    let (place_of, mut sums) = (places(order), vec![0_isize; order.len()]);
    let (mut last_entry, mut ancestors) = (vec![None; order.len()], Vec::from_iter(0..order.len()));
    for (place, &node) in order.iter().enumerate() {
        for &other in graph.neighbours(node).iter().filter(|&&other| place_of[other] > place).chain([&node]) {
            sums[place] += graph.weights[other] as isize;
            if let Some(mut meeting) = last_entry[other].replace(place) {
                while ancestors[meeting] != meeting {
                    ancestors[meeting] = ancestors[ancestors[meeting]];
                    meeting = ancestors[meeting];
                }
                sums[meeting] -= graph.weights[other] as isize;
            }
        }
        if let Some(parent) = parents[place] {
            sums[parent] += sums[place] - graph.weights[node] as isize;
            ancestors[place] = parent;
        }
    }
    sums.into_iter().map(|sum| sum as usize).collect()
}
