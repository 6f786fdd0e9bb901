//! Finds each seam's lips, and closes them.

use std::collections::HashSet;

use super::given::Given;
use super::select;
use crate::description::{Cloth, Direction, Lips, ModelError, Part, Seam, Stage, WAIST};
use crate::discretization::piece::{Seams, Stitch};
use crate::geometry::mesh::{Mesh, Sewing, Surface};

/// A seam that gathers one lip by more than this factor is worth a warning.
const NOTABLE_GATHER: f64 = 1.25;
/// So is one whose ends would be this many times nearer in the other direction.
const TWISTED: f64 = 2.0;

type Lip = Vec<[usize; 2]>;

/// A stand-in's lips are only made to match.
pub fn close(cloth: &Cloth, mut given: Given, warnings: &mut Vec<String>) -> Result<Given, ModelError> {
    let (sewing, stitches) = matched(cloth, &given, warnings)?;
    for side in &mut given.sides {
        for [from, to, new] in &sewing.splits {
            if side.vertices.contains(from) && side.vertices.contains(to) {
                side.vertices.push(*new);
            }
        }
    }
    let unsound = |error| {
        let remedy = "check the seams' directions, and give a narrow panel shorter edges";
        Part::Seam(0).error(format!("once the seams are closed, {error}"), remedy)
    };
    let (open, joined) = (sewing.open().map_err(unsound)?, sewing.joined());
    let gaps = stitches
        .iter()
        .map(|stitch| (open.positions[stitch.ends[0]] - open.positions[stitch.ends[1]]).norm());
    let seams = Seams { gap: gaps.fold(0.0, f64::max), ..Seams::default() };
    if cloth.stage == Stage::StandIn && cloth.is_unsewn() {
        let waist =
            given.sides.iter().filter(|side| side.names[1] == WAIST).flat_map(|side| side.vertices.clone());
        let seams = Seams { waist: waist.collect(), joined, stitches, ..seams };
        let vertex_of = Vec::from_iter(0..open.positions.len());
        let mesh = Mesh::of_surface(&open, &vertex_of, given.mesh.unit);
        return Ok(Given { mesh, surface: open, vertex_of, seams, ..given });
    }

    let mut surface = sewing.closed().map_err(unsound)?;
    given.sides.iter_mut().flat_map(|side| &mut side.vertices).for_each(|known| *known = joined[*known]);
    let vertex_of: Vec<_> = match (&cloth.mesh, &mut given.pattern) {
        (None, Some(pattern)) => {
            pattern.renumber(&mut surface);
            (0..surface.positions.len()).collect()
        }
        // A file's vertices all stay, and those of the second lips are in no face.
        _ => {
            let own = Vec::from_iter(given.vertex_of.iter().map(|&earlier| joined[earlier]));
            let new = own.iter().max().map_or(0, |last| last + 1)..surface.positions.len();
            own.into_iter().chain(new).collect()
        }
    };
    let mesh = Mesh::of_surface(&surface, &vertex_of, given.mesh.unit);
    Ok(Given { mesh, surface, vertex_of, seams, ..given })
}

/// Gives the two lips of each seam vertices that match.
fn matched(
    cloth: &Cloth,
    given: &Given,
    warnings: &mut Vec<String>,
) -> Result<(Sewing, Vec<Stitch>), ModelError> {
    let (mut sewing, mut sewn, mut stitches) = (Sewing::new(&given.surface), HashSet::new(), Vec::new());
    for (index, seam) in cloth.seams.iter().enumerate() {
        let (part, name) = (Part::Seam(index), seam.name(index));
        let Some([first, second]) = lips(seam, given, part)? else { continue };
        let is_new = first.iter().chain(&second).all(|&[a, b]| sewn.insert([a.min(b), a.max(b)]));
        part.require(
            is_new,
            "sews an edge that is sewn already",
            "give each stretch of the boundary to one lip",
        )?;
        let ends = |lip: &Lip| [lip[0][0], lip[lip.len() - 1][1]].map(|end| given.surface.positions[end]);
        let ([a, b], [c, d]) = (ends(&first), ends(&second));
        if (a - c).norm() + (b - d).norm() > TWISTED * ((a - d).norm() + (b - c).norm()) {
            warnings.push(format!(
                "{name} may be twisted: its ends lie nearer each other in the other direction"
            ));
        }
        let known = sewing.joins.len();
        let [own, other] = sewing
            .sew([&first, &second], |face| given.pattern.as_ref().map_or(1.0, |pattern| pattern.scale(face)));
        let joins = sewing.joins[known..].iter().filter(|ends| ends[0] != ends[1]);
        stitches.extend(joins.map(|&ends| Stitch { seam: index, ends }));
        if own.max(other) > NOTABLE_GATHER * own.min(other) {
            warnings.push(format!("{name} gathers {:.4} m into {:.4} m", own.max(other), own.min(other)));
        }
    }
    sewing.keep_edges_apart();
    Ok((sewing, stitches))
}

/// With the second lip turned so that their first ends meet. There are none if both are too short for the mesh to have them.
fn lips(seam: &Seam, given: &Given, part: Part) -> Result<Option<[Lip; 2]>, ModelError> {
    let [first, second] = match &seam.lips {
        Lips::Sides(lips) => lips.each_ref().map(|names| along_sides(names, given, part)),
        Lips::Vertices(lips) => lips.each_ref().map(|vertices| through_vertices(vertices, given, part)),
    };
    let lips = [first?, if seam.direction == Direction::Same { second? } else { reversed(second?) }];
    let has_sides = matches!(&seam.lips, Lips::Sides(names) if names.iter().all(|names| !names.is_empty()));
    if has_sides && lips.iter().all(Vec::is_empty) {
        return Ok(None);
    }
    part.require(
        lips.iter().all(|lip| !lip.is_empty()),
        "has a lip with no length",
        "give each lip a side, or two vertices",
    )?;
    Ok(Some(lips))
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
                "list vertices of one rim, from the lip's first end to its last",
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
    let ways = [true, false].into_iter().filter_map(|with_winding| surface.rim(from, to, with_winding));
    ways.map(|way| edges(&way)).min_by(|a, b| length(a).total_cmp(&length(b))).filter(|_| from != to)
}
