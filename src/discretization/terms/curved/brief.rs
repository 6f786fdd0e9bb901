//! What a mesh that is laid on a cloth must follow.

use std::collections::{BTreeMap, HashMap};

use super::shell::start_nets;
use crate::description::{CutCloth, FarEnd, ModelError, Part, Reinforcement, Selection};
use crate::discretization::surface::given::Given;
use crate::discretization::surface::select::{listed, select};
use crate::discretization::surface::smooth;
use crate::discretization::terms::layers::distance_from;
use crate::discretization::terms::refinement::Level;
use crate::discretization::terms::springs::near_ends;
use crate::discretization::terms::supports::edges_within;
use crate::geometry::mesh::cubic::Net;
use crate::geometry::mesh::{Bound, Brief, Edge, Mark, Remeshing, Smooth};
use crate::numerics::math::Vec3;

/// A box or a sphere that holds no triangle is meant to pick vertices, unless it reaches this share of the new edge into one.
const REACH: f64 = 0.25;
/// UVs that break at more than this share of the edges are no texture that a mesh could keep.
const MOST_SEAMS: f64 = 0.25;

/// The `level` is that of the `given` mesh. The `cloths` are all of the model's. There is none if it would take more than the `most` triangles.
pub fn remeshing(
    (cloth, cloths): (&CutCloth, &[CutCloth]),
    (given, level): (&Given, &Level),
    (edge, most): (f64, usize),
) -> Result<Option<Remeshing>, ModelError> {
    let surface = &given.surface;
    let smooth = smooth::of(cloth, given, surface, &level.members);
    let in_pattern = given.pattern.as_ref().map(|pattern| {
        let to_size = |(net, &face): (&Net<2>, &usize)| net.map(|uv| (uv * pattern.scale(face)).push(0.0));
        Vec::from_iter(smooth.uvs.iter().zip(&surface.faces).map(to_size))
    });
    let brief = Brief {
        surface,
        rest: in_pattern.as_ref().unwrap_or(&smooth.places),
        start: &start_nets(cloth, level, &smooth)?,
        lines: lines(cloth, given, level, &smooth),
        points: points(cloth, cloths, given)?,
        marks: regions(cloth).map(|region| mark(region, given, edge)).collect::<Result<_, _>>()?,
        edge,
        most_triangles: most,
    };
    Ok(brief.remeshed())
}

/// Whether a laid mesh has the given one's UVs.
pub fn keeps_uvs(given: &Given) -> bool {
    let surface = &given.surface;
    let seams = || {
        surface.edges.iter().filter(|edge| edge.second.is_some() && surface.wings_of_island(edge).is_none())
    };
    given.pattern.is_some()
        || !surface.uvs.is_empty() && (seams().count() as f64) <= MOST_SEAMS * surface.edges.len() as f64
}

/// A selection that stands for all that lies between its vertices.
pub struct Region<'a> {
    selection: &'a Selection,
    pub part: Part,
    patch: Option<&'a Reinforcement>,
}

pub fn regions(cloth: &CutCloth) -> impl Iterator<Item = Region<'_>> {
    let plain = |(selection, part)| Region { selection, part, patch: None };
    let pins = listed("pin", &cloth.pins, |pin| &pin.vertices);
    let handles = listed("handle", &cloth.handles, |handle| &handle.vertices);
    let patches = listed("patch", &cloth.reinforcements, |patch| &patch.region).zip(&cloth.reinforcements);
    let patches = patches.map(|((selection, part), patch)| Region { selection, part, patch: Some(patch) });
    let trailing = cloth.trailing_edge.iter().map(|edge| (edge, Part::Key("trailing_edge")));
    pins.chain(handles).map(plain).chain(patches).chain(trailing.map(plain))
}

fn mark<'a>(
    Region { selection, part, patch }: Region<'_>,
    given: &Given,
    edge: f64,
) -> Result<Mark<'a>, ModelError> {
    let (surface, vertices) = (&given.surface, select(selection, given, part)?);
    let (bounds, radius): (Vec<Bound<'a>>, _) = match (selection, patch.and_then(|patch| patch.radius)) {
        (_, Some(radius)) => {
            let distance = distance_from(surface, &vertices);
            (vec![Box::new(move |at| distance(at) - radius)], radius)
        }
        (&Selection::Sphere(center, radius), _) => {
            (vec![Box::new(move |at: Vec3| (at - center).norm() - radius)], radius)
        }
        (Selection::Box(a, b), _) => {
            let faces = |axis: usize| -> [Bound<'a>; 2] {
                let (low, high) = (a[axis].min(b[axis]), a[axis].max(b[axis]));
                [Box::new(move |at| low - at[axis]), Box::new(move |at| at[axis] - high)]
            };
            ((0..3).flat_map(faces).collect(), f64::INFINITY)
        }
        _ => (Vec::new(), f64::INFINITY),
    };
    let has = |vertex: &usize| vertices.binary_search(vertex).is_ok();
    let reaches_into = |triangle: usize| {
        let (corners, centre) =
            (surface.triangles[triangle], surface.corners(triangle).iter().sum::<Vec3>() / 3.0);
        let is_deep = |corner: Vec3| {
            let share = REACH * edge / (centre - corner).norm();
            share <= 1.0 && bounds.iter().all(|bound| bound(corner.lerp(&centre, share)) <= 0.0)
        };
        corners.iter().all(has)
            || corners.into_iter().filter(has).any(|vertex| is_deep(surface.positions[vertex]))
    };
    if !bounds.is_empty() && (patch.is_some() || (0..surface.triangles.len()).any(reaches_into)) {
        return Ok(Mark::Region { bounds, radius });
    }
    Ok(Mark::Listed { edges: edges_within(surface, &vertices), vertices })
}

/// The vertices that something acts on one by one.
fn points(cloth: &CutCloth, cloths: &[CutCloth], given: &Given) -> Result<Vec<usize>, ModelError> {
    let partners = cloths.iter().flat_map(|owner| {
        owner.springs.iter().filter_map(|spring| match &spring.far_end {
            Some(FarEnd::Nearest(to)) if *to.cloth.as_ref().unwrap_or(&owner.name) == cloth.name => {
                Some(&to.vertices)
            }
            _ => None,
        })
    });
    let selections = (cloth.forces.iter().map(|force| &force.vertices))
        .chain(cloth.masses.iter().map(|mass| &mass.vertices))
        .chain(cloth.members().filter(|member| !member.0.is_along_edges()).map(|member| &member.0.vertices))
        .chain(partners);
    let part = Part::Key("remesh");
    let ends = cloth.springs.iter().map(|spring| near_ends(spring, given, part));
    Ok(selections
        .map(|selection| select(selection, given, part))
        .chain(ends)
        .collect::<Result<Vec<_>, _>>()?
        .concat())
}

/// For each edge, a number that tells what runs along it or changes across it. It is zero if nothing does.
fn lines(cloth: &CutCloth, given: &Given, level: &Level, smooth: &Smooth) -> Vec<usize> {
    let (surface, has_uvs, mut along) = (&given.surface, keeps_uvs(given), HashMap::<_, Vec<usize>>::new());
    let all =
        [&level.creases, &level.loaded, &level.elastics, &level.members, &level.sides].into_iter().flatten();
    for (index, line) in all.enumerate() {
        line.iter().for_each(|&key| along.entry(key).or_default().push(index));
    }
    let pressure = |triangle: usize| cloth.face_pressures.as_ref()?.get(surface.faces[triangle] - 1);
    let is_border = |edge: &Edge| {
        let is_broken = match &given.pattern {
            Some(pattern) => !pattern.runs_across(surface, edge),
            None => smooth.is_fold(surface, edge) || has_uvs && surface.wings_of_island(edge).is_none(),
        };
        is_broken || edge.wings().any(|wing| pressure(wing.triangle) != pressure(edge.first.triangle))
    };
    let mut kinds = BTreeMap::from([((Vec::new(), None, false), 0)]);
    let kind = |edge: &Edge| {
        let joint = level.joints.get(&edge.key()).map(|joint| {
            [joint.angle, joint.stiffness, Some(joint.weight)].map(|value| value.map(f64::to_bits))
        });
        let count = kinds.len();
        *kinds.entry((along.remove(&edge.key()).unwrap_or_default(), joint, is_border(edge))).or_insert(count)
    };
    surface.edges.iter().map(kind).collect()
}
