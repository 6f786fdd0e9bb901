//! The edges along which a vertex splits.

use std::collections::HashSet;

use crate::discretization::Piece;
use crate::geometry::mesh::Surface;
use crate::numerics::math::Vec3;
use crate::state::current::State;

/// The splits that open a crack at each vertex, along its direction. A vertex beside an earlier crack waits.
pub fn splits(state: &State, piece: &Piece, cracks: &[(usize, Vec3)]) -> Vec<(usize, Vec<usize>)> {
    let (surface, at) = (&piece.surface, state.current());
    let stars = surface.stars();
    let (mut cut, mut reached, mut ends) = (HashSet::new(), HashSet::new(), Vec::new());
    for &(vertex, along) in cracks {
        if reached.contains(&vertex) {
            continue;
        }
        reached.extend(stars[vertex].iter().flat_map(|&triangle| surface.triangles[triangle]));
        let run = |other: usize| {
            (at.point(piece.node(other)) - at.point(piece.node(vertex))).normalize().dot(&along)
        };
        ends.push(vertex);
        for edge in edges(surface, vertex, &stars[vertex], run) {
            cut.insert(edge);
            ends.extend(surface.edges[edge].ends);
        }
    }
    // A crack that reaches the boundary or another crack parts its far end too.
    ends.sort_unstable();
    ends.dedup();
    ends.retain(|&end| !state.holds(piece, end));
    let fans = |end: usize| {
        surface.fans(&stars[end], |edge| !cut.contains(&edge)).into_iter().skip(1).map(move |fan| (end, fan))
    };
    ends.into_iter().flat_map(fans).collect()
}

/// `run` tells how well the way to a neighbour agrees with the crack's direction. Inside the sheet, a crack goes both
/// ways. At the boundary it goes one way, and away from the crack that led there.
fn edges(surface: &Surface, vertex: usize, star: &[usize], run: impl Fn(usize) -> f64) -> Vec<usize> {
    if surface.fans(star, |_| true).len() > 1 {
        return Vec::new();
    }
    let spokes = star
        .iter()
        .flat_map(|&triangle| surface.sides[triangle])
        .filter(|&edge| surface.edges[edge].ends.contains(&vertex));
    let with_run = spokes.map(|edge| (edge, run(surface.edges[edge].ends.iter().sum::<usize>() - vertex)));
    let (inner, rim): (Vec<_>, Vec<_>) = with_run.partition(|spoke| surface.edges[spoke.0].second.is_some());
    let best = |score: &dyn Fn(f64) -> f64| {
        inner.iter().max_by(|a, b| score(a.1).total_cmp(&score(b.1))).map(|spoke| spoke.0)
    };
    let behind = rim.iter().map(|spoke| spoke.1).sum::<f64>() / 2.0;
    let chosen = if rim.is_empty() {
        [best(&|run| run), best(&|run| -run)]
    } else {
        [best(&|run| (run - behind).abs()), None]
    };
    chosen.into_iter().flatten().collect()
}
