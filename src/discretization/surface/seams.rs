//! Finds each seam's lips, and closes them.

use std::collections::{HashMap, HashSet};
use std::f64::consts::PI;

use super::given::Given;
use super::joints::{Joint, Joints};
use super::select;
use crate::description::{CutCloth, Direction, Lips, ModelError, Part, Seam, WAIST};
use crate::discretization::piece::{Seams, Stitch};
use crate::geometry::mesh::{Edge, Lip, Mesh, Sewing, Surface};
use crate::numerics::math::{is_non_negative, range_of};

/// A seam that gathers one lip by more than this factor is worth a warning.
const NOTABLE_GATHER: f64 = 1.25;
/// A seam whose ends would be this many times nearer in the other direction is worth a warning.
const TWISTED: f64 = 2.0;
const MOST_BUTTONS: usize = 100;

/// The seams, with the lips of each given vertices that match.
struct Matched {
    sewing: Sewing,
    stitches: Vec<Stitch>,
    /// For each seam.
    lips: Vec<Vec<Lip>>,
}

/// A stand-in's lips are only made to match.
pub fn close(cloth: &CutCloth, mut given: Given, warnings: &mut Vec<String>) -> Result<Given, ModelError> {
    let Matched { sewing, stitches, lips } = matched(cloth, &given, warnings)?;
    for side in &mut given.sides {
        for [from, to, new] in &sewing.splits {
            if side.vertices.contains(from) && side.vertices.contains(to) {
                side.vertices.push(*new);
            }
        }
    }
    let unsound = |error| {
        let remedy = "check the seams' directions, and give a narrow panel shorter edges";
        Part::Key("seam").error(format!("once the seams are closed, {error}"), remedy)
    };
    let (open, joined) = (sewing.open(), sewing.joined());
    let gaps = stitches
        .iter()
        .map(|stitch| (open.positions[stitch.ends[0]] - open.positions[stitch.ends[1]]).norm());
    let seams = Seams { gap: gaps.fold(0.0, f64::max), ..Seams::default() };
    if cloth.is_stand_in() && cloth.is_unsewn() {
        let waist =
            given.sides.iter().filter(|side| side.names[1] == WAIST).flat_map(|side| side.vertices.clone());
        let seams = Seams { waist: waist.collect(), joined, stitches, ..seams };
        let vertex_of = Vec::from_iter(0..open.positions.len());
        let mesh = Mesh::of_surface(&open, &vertex_of, given.mesh.unit);
        return Ok(Given { mesh, surface: open, vertex_of, seams, ..given });
    }

    let mut surface = sewing.closed().map_err(unsound)?;
    given.sides.iter_mut().flat_map(|side| &mut side.vertices).for_each(|known| *known = joined[*known]);
    given.idle = given.idle.iter().map(|&vertex| joined[vertex]).collect();
    let vertex_of: Vec<_> = match (&cloth.mesh, &mut given.pattern) {
        (None, Some(pattern)) => {
            pattern.renumber(&mut surface);
            (0..surface.positions.len()).collect()
        }
        // A file's vertices all stay, and those of the second lips are in no face.
        _ => {
            let of_given = Vec::from_iter(given.vertex_of.iter().map(|&earlier| joined[earlier]));
            let new = of_given.iter().max().map_or(0, |last| last + 1)..surface.positions.len();
            of_given.into_iter().chain(new).collect()
        }
    };
    let mesh = Mesh::of_surface(&surface, &vertex_of, given.mesh.unit);
    let joints = joints(cloth, &lips, (&open, &surface.faces), &joined);
    Ok(Given { mesh, surface, vertex_of, seams, joints, ..given })
}

/// The joints of the seams that have flaps, or state more than their lips. `faces` has those that the `open` surface's triangles have once it is closed.
fn joints(
    cloth: &CutCloth,
    lips: &[Vec<Lip>],
    (open, faces): (&Surface, &[usize]),
    joined: &[usize],
) -> Joints {
    let (edges, mut joints) =
        (HashMap::<_, _>::from_iter(open.edges.iter().map(|edge| (edge.key(), edge))), Joints::new());
    for (seam, lips) in cloth.seams.iter().zip(lips).filter(|entry| entry.0.buttons.is_none()) {
        let [weight, rigidity] = seam.tape();
        let joint = |index: usize| {
            let lip_edges = lips
                .iter()
                .map(|lip| edges.get(&key(lip[index])).copied())
                .collect::<Option<Vec<&Edge>>>()?;
            let inner = lip_edges.iter().position(|edge| edge.second.is_some());
            let is_plain = inner.is_none() && lip_edges.len() == 2;
            if is_plain && states_no_joint(seam) {
                return None;
            }
            // Of an inner line's two wings, the base is on its left.
            let first = inner.unwrap_or(0);
            let base = lip_edges[first].wings().min_by_key(|&wing| open.ends(wing) != lips[first][index])?;
            let is_flap =
                |lip: &usize| inner.map_or(*lip >= 2.min(lip_edges.len() - 1), |inner| *lip != inner);
            let flaps = (0..lip_edges.len())
                .filter(is_flap)
                .flat_map(|lip| lip_edges[lip].wings())
                .map(|wing| faces[wing.triangle]);
            let joint = Joint {
                base: faces[base.triangle],
                flaps: flaps.collect(),
                angle: seam.angle.or(Some(0.0)),
                stiffness: seam.stiffness.or((!is_plain && seam.angle.is_none()).then_some(0.0)),
                weight,
                rigidity,
            };
            Some((key(lips[0][index].map(|end| joined[end])), joint))
        };
        joints.extend((0..lips.first().map_or(0, Vec::len)).filter_map(joint));
    }
    joints
}

/// Whether it has no angle, stiffness, weight or zip.
fn states_no_joint(seam: &Seam) -> bool {
    [seam.angle, seam.stiffness, seam.weight] == [None; 3] && !seam.zip
}

fn key([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

fn matched(cloth: &CutCloth, given: &Given, warnings: &mut Vec<String>) -> Result<Matched, ModelError> {
    let mut matched = Matched { sewing: Sewing::new(&given.surface), stitches: Vec::new(), lips: Vec::new() };
    let (Matched { sewing, stitches, lips: all }, mut sewn) = (&mut matched, HashSet::new());
    for (index, seam) in cloth.seams.iter().enumerate() {
        let (part, name) = (Part::Listed("seam", index), seam.name(index));
        check(seam, part)?;
        let lips = lips(seam, given, part)?;
        part.require(
            lips.iter().flatten().all(|&ends| sewn.insert(key(ends))),
            "sews an edge that is sewn already",
            "give each stretch of the boundary to one lip; where three meet, list them all in one seam",
        )?;
        let ends = |lip: &Lip| [lip[0][0], lip[lip.len() - 1][1]].map(|end| given.surface.positions[end]);
        let is_twisted = |lip: &Lip| {
            let ([a, b], [c, d]) = (ends(&lips[0]), ends(lip));
            (a - c).norm() + (b - d).norm() > TWISTED * ((a - d).norm() + (b - c).norm())
        };
        if lips.iter().any(is_twisted) {
            warnings.push(format!(
                "{name} may be twisted: its ends lie nearer each other in the other direction"
            ));
        }
        let (known, scale) =
            (sewing.joins.len(), |face| given.pattern.as_ref().map_or(1.0, |pattern| pattern.scale(face)));
        let (lips, lengths): (_, Vec<_>) = sewing.sew(&lips, seam.buttons, scale).into_iter().unzip();
        let joins = sewing.joins[known..].iter().filter(|ends| ends[0] != ends[1]);
        stitches.extend(joins.map(|&ends| Stitch { seam: index, ends }));
        let [shortest, longest] = range_of(lengths.iter().copied());
        if longest > NOTABLE_GATHER * shortest && !seam.gathered {
            warnings.push(format!("{name} gathers {longest:.4} m into {shortest:.4} m"));
        }
        all.push(lips);
    }
    sewing.keep_edges_apart();
    Ok(matched)
}

fn check(seam: &Seam, part: Part) -> Result<(), ModelError> {
    part.require(
        seam.buttons.is_none_or(|count| states_no_joint(seam) && (1..=MOST_BUTTONS).contains(&count)),
        "has buttons beside an angle, a stiffness, a weight or a zip, or an absurd number of them",
        format!("give from 1 to {MOST_BUTTONS} buttons, and none of those"),
    )?;
    part.require(
        seam.angle.is_none_or(|angle| angle.abs() <= PI),
        "would rest at an angle that passes through the cloth",
        "give one from -180 to 180 degrees, such as \"90 deg\"",
    )?;
    part.require(
        [seam.stiffness, seam.weight].into_iter().flatten().all(is_non_negative),
        "has a stiffness or a weight below zero",
        "give zero or more",
    )
}

/// With the later lips turned so that their first ends meet the first's. There are none if all are too short for the mesh to have them.
fn lips(seam: &Seam, given: &Given, part: Part) -> Result<Vec<Lip>, ModelError> {
    let mut lips = match &seam.lips {
        Lips::Sides(lips) => {
            lips.iter().map(|names| along_sides(names, given, part)).collect::<Result<Vec<_>, _>>()
        }
        Lips::Vertices(lips) => lips.iter().map(|vertices| through_vertices(vertices, given, part)).collect(),
    }?;
    part.require(lips.len() >= 2, "has fewer than two lips", "list two or more")?;
    if seam.direction == Direction::Opposite {
        lips[1..].iter_mut().for_each(|lip| *lip = reversed(std::mem::take(lip)));
    }
    let has_sides = matches!(&seam.lips, Lips::Sides(names) if names.iter().all(|names| !names.is_empty()));
    if has_sides && lips.iter().all(Vec::is_empty) {
        return Ok(Vec::new());
    }
    part.require(
        lips.iter().all(|lip| !lip.is_empty()),
        "has a lip with no length",
        "give each lip a side, or two vertices",
    )?;
    Ok(lips)
}

fn reversed(lip: Lip) -> Lip {
    lip.into_iter().rev().map(|[from, to]| [to, from]).collect()
}

fn edges(vertices: &[usize]) -> Lip {
    vertices.windows(2).map(|ends| [ends[0], ends[1]]).collect()
}

fn along_sides(names: &[String], given: &Given, part: Part) -> Result<Lip, ModelError> {
    let mut lip = Vec::new();
    for name in names {
        let side = given.sides.iter().find(|side| side.full_name() == name.strip_prefix('-').unwrap_or(name));
        let edges = edges(&side.ok_or_else(|| select::no_side(name, given, part))?.vertices);
        lip.extend(if name.starts_with('-') { reversed(edges) } else { edges });
    }
    Ok(lip)
}

fn through_vertices(vertices: &[usize], given: &Given, part: Part) -> Result<Lip, ModelError> {
    let mut lip = Vec::new();
    for ends in vertices.windows(2) {
        let [from, to] = [select::vertex(ends[0], given, part)?, select::vertex(ends[1], given, part)?];
        let missing = || {
            part.error(
                format!("no stretch of the boundary joins the vertices {ends:?}"),
                "list vertices of one rim or one inner line, from the lip's first end to its last",
            )
        };
        lip.extend(shorter_way(&given.surface, from, to).ok_or_else(missing)?);
    }
    Ok(lip)
}

fn shorter_way(surface: &Surface, from: usize, to: usize) -> Option<Lip> {
    let length = |lip: &Lip| {
        lip.iter().map(|&[a, b]| (surface.positions[a] - surface.positions[b]).norm()).sum::<f64>()
    };
    let is_inner =
        |vertex| !surface.edges.iter().any(|edge| edge.second.is_none() && edge.ends.contains(&vertex));
    if is_inner(from) || is_inner(to) {
        return surface.way(from, to).map(|way| edges(&way));
    }
    let ways = [true, false].into_iter().filter_map(|with_winding| surface.rim(from, to, with_winding));
    ways.map(|way| edges(&way)).min_by(|a, b| length(a).total_cmp(&length(b))).filter(|_| from != to)
}
