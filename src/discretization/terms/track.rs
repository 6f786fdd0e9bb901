//! The way that a member takes along a mesh's edges.

use std::collections::{BTreeMap, HashSet};

use super::curved::Shell;
use super::refinement::{Level, Line};
use super::supports::Supports;
use crate::description::{CutCloth, ModelError, Part};
use crate::discretization::piece::Piece;
use crate::discretization::surface::given::Given;
use crate::discretization::surface::select::select;
use crate::element::{Node, Strand};
use crate::geometry::mesh::Edge;
use crate::geometry::mesh::cubic;
use crate::numerics::math::Vec3;

pub struct Track {
    /// In order. A loop has its first again as its last, and a sheet has only one.
    pub vertices: Vec<usize>,
    /// The lengths between the vertices, before any prestress.
    pub lengths: Vec<f64>,
    pub strands: Vec<Strand>,
    /// What the strands' spans are multiplied by to measure the line as it was given. A refined polygon is a little longer than that.
    pub as_given: f64,
    /// For each edge, whether pins hold both its ends.
    pub is_held: Vec<bool>,
    /// At each end that a pin clamps, the direction into the member.
    pub clamps: [Option<Vec3>; 2],
}

/// One for each member. The piece's frames are not yet prestretched.
pub fn tracks(
    cloth: &CutCloth,
    given: &Given,
    (level, shell): (&Level, Option<&Shell>),
    piece: &Piece,
    supports: &Supports,
) -> Result<Vec<Track>, ModelError> {
    let (mut lines, starts) = (level.members.iter().zip(&level.member_lengths), level.starts());
    let track = |(member, part): (&crate::description::Member, Part)| {
        let Some((line, stated)) = member.is_along_edges().then(|| lines.next()).flatten() else {
            let vertices = select(&member.vertices, given, part)?;
            let problem = format!("is made fast to {} vertices", vertices.len());
            part.require(vertices.len() == 1, problem, "select one, with `nearest` or a sail's corner")?;
            return Ok(Track {
                vertices,
                lengths: Vec::new(),
                strands: Vec::new(),
                as_given: 1.0,
                is_held: Vec::new(),
                clamps: [None; 2],
            });
        };
        let (vertices, edges) = in_order(line, piece).ok_or_else(|| {
            part.error(
                "its edges branch, or are in several runs",
                "select one unbroken line, and give each other one its own entry",
            )
        })?;
        let per_edge = if shell.is_some() { 3 } else { 1 };
        let strands = edges.chunks(per_edge).enumerate().flat_map(|(index, facets)| {
            Strand::of_edge(&at_rest(&vertices[index * per_edge..][..=per_edge], facets, piece, shell))
        });
        let (strands, last) = (Vec::from_iter(strands), vertices.len() - 1);
        let clamp = |[end, next]: [usize; 2]| {
            supports
                .is_clamped(vertices[end])
                .then(|| (starts[vertices[next]] - starts[vertices[end]]).normalize())
        };
        Ok(Track {
            lengths: edges.iter().map(|edge| piece.rest_length(edge)).collect(),
            as_given: stated.map_or(1.0, |length| length / strands.iter().map(Strand::span).sum::<f64>()),
            strands,
            is_held: edges.iter().map(|edge| supports.move_as_one(&edge.ends)).collect(),
            clamps: [[0, 1], [last, last - 1]].map(clamp),
            vertices,
        })
    };
    cloth.members().map(track).collect()
}

/// The vertices and the edges of a line that is one run or one loop. It starts at a vertex of the first mesh, since those have the lowest numbers.
fn in_order<'a>(line: &Line, piece: &'a Piece) -> Option<(Vec<usize>, Vec<&'a Edge>)> {
    let (keys, mut stars) = (
        HashSet::<_>::from_iter(line.iter().map(|&[a, b]| [a.min(b), a.max(b)])),
        BTreeMap::<_, Vec<_>>::new(),
    );
    for edge in piece.surface.edges.iter().filter(|edge| keys.contains(&edge.key())) {
        edge.ends.iter().for_each(|&end| stars.entry(end).or_default().push(edge));
    }
    stars.values().all(|star| star.len() <= 2).then_some(())?;
    let (mut vertices, mut edges) =
        (vec![*stars.iter().min_by_key(|star| star.1.len())?.0], Vec::<&Edge>::new());
    for index in 0..keys.len() {
        let is_new =
            |edge: &&&Edge| edges.iter().take(1).chain(edges.last()).all(|known| known.key() != edge.key());
        let edge = *stars[&vertices[index]].iter().find(is_new)?;
        vertices.push(edge.ends[0] + edge.ends[1] - vertices[index]);
        edges.push(edge);
    }
    Some((vertices, edges))
}

/// The nodes of one triangle's edge, each with its place in that triangle at rest.
fn at_rest(vertices: &[usize], facets: &[&Edge], piece: &Piece, shell: Option<&Shell>) -> Vec<(Node, Vec3)> {
    let triangle = cubic::triangle_of(facets[0].first.triangle);
    let place = |(index, vertex): (usize, &usize)| match shell {
        Some(shell) => shell.shapes[triangle]
            .node(shell.mesh.nodes[triangle].iter().position(|node| node == vertex).unwrap_or(0)),
        None => Vec3::x() * (index as f64 * piece.rest_length(facets[0])),
    };
    vertices.iter().enumerate().map(|entry| (piece.node(*entry.1), place(entry))).collect()
}

/// Adds the members' mass to the vertices' `masses`. `share` is what a vertex bears, over half the length of the edges beside it.
pub fn add_weights(cloth: &CutCloth, tracks: &[Track], share: impl Fn(usize) -> f64, masses: &mut [f64]) {
    for ((member, _), track) in cloth.members().zip(tracks) {
        for (ends, length) in track.vertices.windows(2).zip(&track.lengths) {
            ends.iter().for_each(|&end| masses[end] += member.weight * share(end) * length / 2.0);
        }
    }
}
