//! The carrier, opened along all that the new mesh must follow: outlines, junctions, lines and the rims of marks.

use std::f64::consts::PI;

use super::carrier::Carrier;
use super::walk::Walk;
use crate::geometry::mesh::surface::{Edge, Wing};
use crate::numerics::math::{Groups, Vec3};

/// A line that turns by more than this at a vertex (rad) has a corner there.
const CORNER: f64 = 0.5;
/// A line is a polygon, with a corner, where its turn times the length of an old edge beside it is more than this share of the new edge.
const POLYGON: f64 = 0.05;

/// The triangles round a vertex from one line to the next, or all of them if it is on none.
#[derive(Clone)]
pub struct Wedge {
    pub vertex: usize,
    /// A triangle of it, and the vertex's corner in that.
    pub home: Wing,
    pub normal: Vec3,
    /// The side along which a line leaves it, in the sense of the winding.
    pub onward: Option<Wing>,
    /// The marks that have its vertex, and not its triangles.
    pub touched: Vec<usize>,
}

pub struct Opened {
    /// Its points are the wedges, at rest.
    pub sheet: Walk,
    pub wedges: Vec<Wedge>,
    /// For each vertex: its neighbours along lines, each with the edge to it; and whether it must stay.
    pub arms: Vec<Vec<(usize, usize)>>,
    pub is_corner: Vec<bool>,
}

impl Opened {
    pub fn new(carrier: &Carrier<'_>) -> Self {
        let surface = &carrier.surface;
        let slot = |wing: Wing, step: usize| 3 * wing.triangle + (wing.corner + step) % 3;
        let (mut groups, mut arms) =
            (Groups::new(3 * surface.triangles.len()), vec![Vec::new(); surface.positions.len()]);
        let mut lines = Vec::new();
        for (index, edge) in surface.edges.iter().enumerate() {
            if let Some(second) = edge.second.filter(|_| !is_line(carrier, edge)) {
                groups.join(slot(edge.first, 1), slot(second, 2));
                groups.join(slot(edge.first, 2), slot(second, 1));
            } else {
                (0..2).for_each(|end| arms[edge.ends[end]].push((edge.ends[1 - end], index)));
                lines.extend(edge.wings());
            }
        }
        let labels = groups.labels();
        let (mut wedges, mut points, mut angles) = (Vec::new(), Vec::new(), Vec::new());
        for (slot, &label) in labels.iter().enumerate() {
            let (triangle, corner) = (slot / 3, slot % 3);
            let [at, next, last] = [0, 1, 2].map(|step| carrier.shards[triangle].rest[(corner + step) % 3]);
            if label == wedges.len() {
                let (mut touched, within) =
                    (carrier.marks(triangle, &[corner]), carrier.marks(triangle, &[0, 1, 2]));
                touched.retain(|mark| !within.contains(mark));
                let (vertex, home) = (surface.triangles[triangle][corner], Wing { triangle, corner });
                wedges.push(Wedge { vertex, home, normal: Vec3::zeros(), onward: None, touched });
                points.push(at);
                angles.push(0.0);
            }
            wedges[label].normal += (next - at).cross(&(last - at));
            angles[label] += (next - at).angle(&(last - at));
        }
        lines.into_iter().for_each(|wing| wedges[labels[slot(wing, 1)]].onward = Some(wing));
        let (mut is_corner, mut counts) = (vec![false; arms.len()], vec![0; arms.len()]);
        for (wedge, angle) in wedges.iter_mut().zip(angles) {
            wedge.normal = wedge.normal.try_normalize(0.0).unwrap_or_default();
            counts[wedge.vertex] += 1;
            is_corner[wedge.vertex] |= match arms[wedge.vertex][..] {
                [] => !wedge.touched.is_empty(),
                [a, b] => {
                    !runs_on(carrier, wedge, [a.1, b.1].map(|edge| &surface.edges[edge]), (PI - angle).abs())
                }
                _ => true,
            };
        }
        // Walks that touch at a vertex have more wedges there than a line has wings.
        for (vertex, arms) in arms.iter().enumerate() {
            is_corner[vertex] |=
                counts[vertex] != arms.first().map_or(1, |arm| surface.edges[arm.1].wings().count());
        }
        carrier.brief.points.iter().for_each(|&vertex| is_corner[vertex] = true);
        Self { sheet: Walk::new(points, labels.as_chunks().0.to_vec()), wedges, arms, is_corner }
    }

    /// Whether an edge between two wedges would join vertices of a mark across what that has not.
    pub fn is_shortcut(&self, a: usize, b: usize) -> bool {
        self.wedges[a].touched.iter().any(|mark| self.wedges[b].touched.contains(mark))
    }

    /// The sine of the least angle of a triangle of wedges, lessened as it leans from their normals. It is negative if it is turned over.
    pub fn quality(&self, corners: [usize; 3]) -> f64 {
        let [a, b, c] = corners.map(|wedge| self.sheet.points[wedge]);
        let (normal, squares) =
            ((b - a).cross(&(c - a)), Vec3::from([b - a, c - b, a - c].map(|side| side.norm_squared())));
        let area = Vec3::from(corners.map(|wedge| self.wedges[wedge].normal.dot(&normal))).min();
        area * (squares.min() / squares.product().max(f64::MIN_POSITIVE)).sqrt()
    }
}

fn is_line(carrier: &Carrier<'_>, edge: &Edge) -> bool {
    let marks = carrier.marks_along(edge.first);
    edge.is_junction()
        || carrier.line(edge) != 0
        || !marks.is_empty() && edge.wings().any(|wing| carrier.marks(wing.triangle, &[0, 1, 2]) != marks)
}

/// Whether two `edges` that meet at a wedge, and `turn` there, are one smooth line.
fn runs_on(carrier: &Carrier<'_>, wedge: &Wedge, edges: [&Edge; 2], turn: f64) -> bool {
    let kind = |edge: &Edge| (edge.wings().count(), carrier.line(edge), carrier.marks_along(edge.first));
    let old_length = |edge: &Edge| {
        carrier.parent(edge.first).map_or(0.0, |Wing { triangle, corner }| {
            let net = &carrier.brief.rest[triangle];
            (net[(corner + 1) % 3] - net[(corner + 2) % 3]).norm()
        })
    };
    let is_old = wedge.vertex < carrier.brief.surface.positions.len();
    let is_polygon =
        is_old && edges.iter().any(|edge| turn * old_length(edge) > POLYGON * carrier.brief.edge);
    turn <= CORNER
        && !is_polygon
        && kind(edges[0]) == kind(edges[1])
        && kind(edges[0]).2 == carrier.marks(wedge.home.triangle, &[wedge.home.corner])
}
