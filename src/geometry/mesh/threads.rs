//! The seams that loose edges stand for, as Blender's sewing springs do.

use std::collections::{BTreeSet, VecDeque};

use super::surface::{Edge, Surface, edge_key};

/// Threads are of one seam if at most this many edges lie between them on each lip.
const SPACING: usize = 3;

/// The vertices of the two lips, with their first ends together.
pub type Lips = [Vec<usize>; 2];

impl Surface {
    /// The seams that the `threads` stand for, and how many of those are of no seam.
    pub fn seams_of(&self, threads: &[[usize; 2]]) -> (Vec<Lips>, usize) {
        let mut next = [(); 2].map(|()| vec![None; self.positions.len()]);
        for Edge { ends: [from, to], .. } in self.boundary_edges() {
            (next[0][*from], next[1][*to]) = (Some(*to), Some(*from));
        }
        let mut left = BTreeSet::from_iter(threads.iter().copied().map(edge_key));
        let count = left.len();
        self.edges.iter().for_each(|edge| _ = left.remove(&edge.key()));
        left.retain(|ends| ends[0] != ends[1] && ends.iter().all(|&end| next[0][end].is_some()));
        let (ends, unusable) = (BTreeSet::from_iter(left.iter().flatten().copied()), count - left.len());
        let onward = |vertex: usize, way: usize| {
            std::iter::successors(next[way][vertex], |&at| next[way][at])
                .take(SPACING)
                .find(|at| ends.contains(at))
        };
        let mut seams = Vec::new();
        // The rims of pieces that face the same way run against each other, so that is tried first.
        for turn in [1, 0] {
            let after = |[a, b]: [usize; 2], way: usize| {
                let (c, d) = (onward(a, way), onward(b, way ^ turn));
                [Some(a).zip(d), c.zip(Some(b)), c.zip(d)].into_iter().flatten().map(<[usize; 2]>::from)
            };
            for first in left.clone() {
                let mut run = VecDeque::from_iter(left.take(&first));
                while let Some(thread) =
                    run.back().and_then(|&last| after(last, 0).find(|&next| left.remove(&edge_key(next))))
                {
                    run.push_back(thread);
                }
                while let Some(thread) =
                    run.front().and_then(|&last| after(last, 1).find(|&next| left.remove(&edge_key(next))))
                {
                    run.push_front(thread);
                }
                let mut whole = Vec::from(run.clone());
                if whole.len() > 2 && after(whole[whole.len() - 1], 0).any(|thread| thread == whole[0]) {
                    whole.push(whole[0]);
                }
                // A dart goes on to its point, which has no thread.
                for way in [0, 1] {
                    let Some(&[a, b]) = whole.last() else { continue };
                    whole
                        .extend(next[way][a].filter(|&at| next[way ^ turn][b] == Some(at)).map(|at| [at; 2]));
                    whole.reverse();
                }
                let mut lips = [0, 1].map(|lip| Vec::from_iter(whole.iter().map(|thread| thread[lip])));
                lips.iter_mut().for_each(Vec::dedup);
                if lips.iter().all(|lip| lip.len() > 1) {
                    seams.push(lips);
                } else {
                    left.extend(run.into_iter().map(edge_key));
                }
            }
        }
        (seams, unusable + left.len())
    }
}
