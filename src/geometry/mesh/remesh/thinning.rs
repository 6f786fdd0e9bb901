//! Takes vertices out of the carrier by collapsing edges, and flips edges to keep the triangles well shaped.

use super::opened::Opened;
use crate::geometry::mesh::surface::sides_of;
use crate::numerics::math::Random;
use crate::numerics::sorting::Sorting;

/// A collapse may leave triangles of this quality, or of half that of the worst that it replaces.
const POOREST: f64 = 0.01;
/// A shortcut is flipped away if that leaves triangles of this quality.
const PASSABLE: f64 = 0.1;
/// A vertex that cannot go is tried again once its neighbours have gone.
const MAX_PASSES: usize = 20;
/// The most flips that are tried, for each edge that is to be looked at.
const MAX_FLIPS: usize = 100;

pub struct Thinned {
    /// Their corners are wedges.
    pub triangles: Vec<[usize; 3]>,
    /// For each wedge, one near it that is left.
    pub heirs: Vec<usize>,
    /// For each vertex that is left, its neighbours along lines.
    pub arms: Vec<Vec<usize>>,
}

struct Thinning<'a> {
    opened: &'a Opened,
    mesh: Thinned,
    /// The triangles that are left round each vertex.
    stars: Vec<Vec<usize>>,
}

/// A vertex that is not `kept` stays only where the topology or the surface's curvature needs it.
pub fn thin(opened: &Opened, kept: &[bool]) -> Thinned {
    let mut stars = vec![Vec::new(); kept.len()];
    opened.wedges.iter().zip(&opened.sheet.stars).for_each(|(wedge, star)| stars[wedge.vertex].extend(star));
    let mesh = Thinned {
        triangles: opened.sheet.triangles.clone(),
        heirs: (0..opened.wedges.len()).collect(),
        arms: opened.arms.iter().map(|arms| arms.iter().map(|arm| arm.0).collect()).collect(),
    };
    let (mut thinning, mut random) = (Thinning { opened, mesh, stars }, Random::new(0));
    // In a random order the mesh thins evenly, and no vertex gathers a great fan.
    let mut left = Vec::from_iter(
        (0..kept.len()).filter(|&vertex| !kept[vertex]).map(|vertex| (random.fraction(), vertex)),
    );
    left.order_by(|a, b| a.0.total_cmp(&b.0));
    for _ in 0..MAX_PASSES {
        let count = left.len();
        thinning.flip_round(left.iter().map(|entry| entry.1).filter(|_| count < kept.len() / 10), false);
        left.retain(|entry| !thinning.remove(entry.1));
        if left.len() == count {
            break;
        }
    }
    thinning.flip_round(0..kept.len(), true);
    let Thinning { mut mesh, stars, .. } = thinning;
    let mut is_left = vec![false; mesh.triangles.len()];
    stars.into_iter().flatten().for_each(|triangle| is_left[triangle] = true);
    mesh.triangles =
        mesh.triangles.iter().zip(is_left).filter(|entry| entry.1).map(|entry| *entry.0).collect();
    let last = |wedge: usize| {
        std::iter::successors(Some(wedge), |&at| Some(mesh.heirs[at]).filter(|&heir| heir != at)).last()
    };
    Thinned { heirs: (0..mesh.heirs.len()).filter_map(last).collect(), ..mesh }
}

impl Thinning<'_> {
    fn vertices(&self, triangle: usize) -> [usize; 3] {
        self.mesh.triangles[triangle].map(|wedge| self.opened.wedges[wedge].vertex)
    }

    /// A triangle's wedges, from that of a `vertex` on.
    fn wedges_from(&self, vertex: usize, triangle: usize) -> [usize; 3] {
        let first = self.vertices(triangle).iter().position(|&other| other == vertex).unwrap_or(0);
        [0, 1, 2].map(|step| self.mesh.triangles[triangle][(first + step) % 3])
    }

    fn wings(&self, a: usize, b: usize) -> impl Iterator<Item = usize> {
        self.stars[a].iter().copied().filter(move |&triangle| self.vertices(triangle).contains(&b))
    }

    fn neighbours(&self, vertex: usize) -> Vec<usize> {
        let mut around = Vec::from_iter(
            self.stars[vertex]
                .iter()
                .flat_map(|&triangle| self.vertices(triangle))
                .filter(|&other| other != vertex),
        );
        around.sort_unstable();
        around.dedup();
        around
    }

    /// Each wedge of a `vertex`, with that of the `target` that takes its place.
    fn successors(&self, vertex: usize, target: usize) -> Vec<[usize; 2]> {
        self.wings(vertex, target)
            .map(|wing| [vertex, target].map(|end| self.wedges_from(end, wing)[0]))
            .collect()
    }

    /// The least quality that moving a `vertex` onto a `target` would leave.
    fn quality_after(&self, vertex: usize, target: usize) -> f64 {
        let successors = self.successors(vertex, target);
        let moved = self.stars[vertex].iter().filter(|&&triangle| !self.vertices(triangle).contains(&target));
        moved
            .map(|&triangle| self.opened.quality(replaced(self.mesh.triangles[triangle], &successors)))
            .fold(1.0, f64::min)
    }

    /// Collapses the best of a vertex's edges, which must be along its line if it is on one.
    fn remove(&mut self, vertex: usize) -> bool {
        let (around, arms) = (self.neighbours(vertex), self.mesh.arms[vertex].clone());
        if matches!(arms[..], [a, b] if self.mesh.arms[a].contains(&b)) {
            return false;
        }
        let now = self.stars[vertex]
            .iter()
            .map(|&triangle| self.opened.quality(self.mesh.triangles[triangle]))
            .fold(1.0, f64::min);
        let targets = if arms.is_empty() { &around } else { &arms };
        let mut ranked =
            Vec::from_iter(targets.iter().map(|&target| (self.quality_after(vertex, target), target)));
        ranked.order_by(|a, b| b.0.total_cmp(&a.0));
        // The link condition: the ends share no neighbours but the tips of the edge's wings.
        let keeps_topology = |target: usize| {
            self.neighbours(target).iter().filter(|other| around.contains(other)).count()
                == self.wings(vertex, target).count()
        };
        let sound = ranked.into_iter().take_while(|entry| entry.0 > POOREST.min(now / 2.0));
        let Some(target) = sound.map(|entry| entry.1).find(|&target| keeps_topology(target)) else {
            return false;
        };
        let successors = self.successors(vertex, target);
        for triangle in std::mem::take(&mut self.stars[vertex]) {
            let corners = self.vertices(triangle);
            if corners.contains(&target) {
                corners.iter().for_each(|&corner| self.stars[corner].retain(|&other| other != triangle));
            } else {
                self.mesh.triangles[triangle] = replaced(self.mesh.triangles[triangle], &successors);
                self.stars[target].push(triangle);
            }
        }
        successors.into_iter().for_each(|[wedge, heir]| self.mesh.heirs[wedge] = heir);
        if let [a, b] = arms[..] {
            for [end, other] in [[a, b], [b, a]] {
                self.mesh.arms[end].iter_mut().filter(|arm| **arm == vertex).for_each(|arm| *arm = other);
            }
        }
        self.flip_round([target], false);
        true
    }

    /// Flips the edges of the triangles round some `vertices`, and those that this disturbs, while the least angle grows.
    fn flip_round(&mut self, vertices: impl IntoIterator<Item = usize>, minds_marks: bool) {
        let triangles = vertices.into_iter().flat_map(|vertex| &self.stars[vertex]);
        let mut edges = Vec::from_iter(triangles.map(|&triangle| self.vertices(triangle)).flat_map(sides_of));
        for _ in 0..MAX_FLIPS * edges.len() {
            let Some([a, b]) = edges.pop() else { break };
            edges.extend(
                self.flip(a, b, minds_marks).into_iter().flat_map(|[c, d]| [[a, c], [c, b], [b, d], [d, a]]),
            );
        }
    }

    /// Returns the new edge's ends, if it has flipped the edge.
    fn flip(&mut self, a: usize, b: usize, minds_marks: bool) -> Option<[usize; 2]> {
        let vertex = |wedge: usize| self.opened.wedges[wedge].vertex;
        let wing = |step: usize| {
            self.stars[a].iter().copied().find(|&triangle| vertex(self.wedges_from(a, triangle)[step]) == b)
        };
        let (left, right) = (wing(1).filter(|_| !self.mesh.arms[a].contains(&b))?, wing(2)?);
        let ([start, end, tip], other_tip) = (self.wedges_from(a, left), self.wedges_from(a, right)[1]);
        let (flipped, tips) =
            ([[tip, start, other_tip], [other_tip, end, tip]], [tip, other_tip].map(vertex));
        let [before, after] = [[left, right].map(|triangle| self.mesh.triangles[triangle]), flipped]
            .map(|[first, second]| self.opened.quality(first).min(self.opened.quality(second)));
        let is_better = match [[start, end], [tip, other_tip]]
            .map(|[a, b]| minds_marks && self.opened.is_shortcut(a, b))
        {
            [true, false] => after > PASSABLE.min(before),
            [false, true] => false,
            _ => after > before + 1e-9,
        };
        if !is_better || self.wings(tips[0], tips[1]).next().is_some() {
            return None;
        }
        (self.mesh.triangles[left], self.mesh.triangles[right]) = (flipped[0], flipped[1]);
        for (loses, gains, triangle) in [(a, tips[0], right), (b, tips[1], left)] {
            self.stars[loses].retain(|&other| other != triangle);
            self.stars[gains].push(triangle);
        }
        Some(tips)
    }
}

fn replaced(corners: [usize; 3], successors: &[[usize; 2]]) -> [usize; 3] {
    corners.map(|wedge| successors.iter().find(|pair| pair[0] == wedge).map_or(wedge, |pair| pair[1]))
}
