//! Selections, resolved to vertices of a surface.

use std::collections::BTreeSet;

use super::given::Given;
use crate::description::{ModelError, Part, Selection};
use crate::numerics::math::{Vec3, bounds, extent, is_finite};

/// A vertex this share of the mesh's extent outside a region still counts: mesh files
/// carry about seven digits.
const MARGIN: f64 = 1e-6;
/// A line has no inside, so it also forgives this share of the shortest edge, for rounded coordinates.
const LINE_MARGIN: f64 = 0.1;

/// The selected vertices, in order and each once. `part` takes the blame if there are none.
pub fn select(selection: &Selection, given: &Given, part: Part) -> Result<Vec<usize>, ModelError> {
    if let Some((original, laid)) = &given.laid {
        let kept = select(selection, original, part)?.into_iter().filter_map(|vertex| laid.copy_of(vertex));
        let marked = laid.marked(part).into_iter().flat_map(|marked| &marked[0]).copied();
        return Ok(BTreeSet::from_iter(kept.chain(marked)).into_iter().collect());
    }
    let positions = &given.surface.positions;
    let margin = MARGIN * extent(positions);
    let all = || (0..positions.len()).filter(|vertex| !given.idle.contains(vertex));
    let within = |inside: &dyn Fn(Vec3) -> bool| all().filter(|&vertex| inside(positions[vertex])).collect();
    let mut vertices: Vec<usize> = match selection {
        Selection::Vertices(listed) => {
            listed.iter().map(|&index| vertex(index, given, part)).collect::<Result<_, _>>()?
        }
        Selection::Box(a, b) => {
            within(&|at| (a.inf(b) - at).sup(&(at - a.sup(b))).iter().all(|&outside| outside <= margin))
        }
        Selection::Sphere(center, radius) => within(&|at| (at - center).norm() <= radius + margin),
        Selection::Nearest(point) => {
            nearest(positions, all(), *point).filter(|_| is_finite(point)).into_iter().collect()
        }
        Selection::Side(name) => {
            let named: Vec<_> = given
                .sides
                .iter()
                .filter(|side| side.names[1] == *name || side.full_name() == *name)
                .collect();
            if named.is_empty() {
                return Err(no_side(name, given, part));
            }
            named.iter().flat_map(|side| &side.vertices).copied().collect()
        }
        Selection::Line(a, b) => {
            let shortest =
                given.surface.edges.iter().map(|edge| given.surface.along(edge).norm()).reduce(f64::min);
            let margin = margin.max(LINE_MARGIN * shortest.unwrap_or(0.0));
            within(&|at| distance_to_segment(at, [*a, *b]) <= margin)
        }
    };
    vertices.sort_unstable();
    vertices.dedup();
    if vertices.is_empty() {
        let [low, high] = bounds(positions);
        let remedy = format!("the mesh spans {:.4?} to {:.4?} m", low.as_slice(), high.as_slice());
        return Err(part.error("selects no vertex", format!("choose a place on the cloth; {remedy}")));
    }
    Ok(vertices)
}

/// The selection of each entry of a list, with the part that takes the blame for it. `key` is the list's in a scene.
pub fn listed<'a, T>(
    key: &'static str,
    list: &'a [T],
    selection: fn(&T) -> &Selection,
) -> impl Iterator<Item = (&'a Selection, Part)> {
    list.iter().enumerate().map(move |(index, entry)| (selection(entry), Part::Listed(key, index)))
}

pub fn distance_to_segment(point: Vec3, [a, b]: [Vec3; 2]) -> f64 {
    let share = (point - a).dot(&(b - a)) / (b - a).norm_squared().max(f64::MIN_POSITIVE);
    (point - a.lerp(&b, share.clamp(0.0, 1.0))).norm()
}

/// The surface's vertex for the mesh's vertex `index`.
pub fn vertex(index: usize, given: &Given, part: Part) -> Result<usize, ModelError> {
    if given.laid.is_some() {
        return Ok(select(&Selection::Vertices(vec![index]), given, part)?[0]);
    }
    part.require(
        !given.is_free,
        "names a vertex by its number, in a mesh that the engine chooses",
        "select it by its place, or give `edge`",
    )?;
    let remedy = || format!("count from 0 to {}, in the mesh's order", given.vertex_of.len() - 1);
    given
        .vertex_of
        .get(index)
        .copied()
        .ok_or_else(|| part.error(format!("there is no vertex {index}"), remedy()))
}

pub fn nearest(positions: &[Vec3], among: impl Iterator<Item = usize>, point: Vec3) -> Option<usize> {
    among.min_by(|&a, &b| (positions[a] - point).norm().total_cmp(&(positions[b] - point).norm()))
}

pub fn no_side(name: &str, given: &Given, part: Part) -> ModelError {
    let names: Vec<_> = given.sides.iter().map(|side| side.full_name()).collect();
    part.error(
        format!("no panel has a side {name:?}"),
        format!("name it in a panel's `sides`; there are {names:?}"),
    )
}
