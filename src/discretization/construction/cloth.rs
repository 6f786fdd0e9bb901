//! One cloth's nodes and terms.

use std::sync::Arc;

use crate::description::{Bending, CutCloth, Material, ModelError, Part, Source};
use crate::discretization::constraints::PinRotation;
use crate::discretization::curved::{Curved, Output};
use crate::discretization::damage::Damage;
use crate::discretization::model::Curving;
use crate::discretization::piece::{Elements, Flat, Patch, Piece, Springs};
use crate::discretization::surface::given::Given;
use crate::discretization::surface::morphing::morphed;
use crate::discretization::surface::pattern::Pattern;
use crate::discretization::surface::{joints, seams, sides};
use crate::discretization::terms::bending::RestBending;
use crate::discretization::terms::curved::Shell;
use crate::discretization::terms::layers::Layers;
use crate::discretization::terms::parts::{Parts, Vertex};
use crate::discretization::terms::refinement::{Level, loaded_lengths};
use crate::discretization::terms::supports::Supports;
use crate::discretization::terms::track::Track;
use crate::discretization::terms::{
    air, attached, bending, curved, elastic, handles, lattice, members, membrane, springs, stiffening, track,
    wrinkling,
};
use crate::element::{Weight, YarnFrame};
use crate::geometry::mesh::{Edge, MeshError, Surface, cubic};
use crate::material::Fabric;
use crate::numerics::math::{Vec3, is_finite, is_non_negative, is_positive, sum};

/// A cloth as it was given, the names of its sides, and its finest level of flat triangles, whose vertices may have other `starts`.
pub fn given(
    cloth: &CutCloth,
    starts: &[Vec3],
    gravity: Vec3,
    warnings: &mut Vec<String>,
) -> Result<(Given, Vec<[String; 2]>, Level), ModelError> {
    if let Some(template) = cloth.unmorphed() {
        let (given, _, first) = self::given(&template, starts, gravity, warnings)?;
        let given = morphed(given, &template, cloth)?;
        let (side_names, sides) = sides::lines(&given, gravity);
        // The start moves as the places of the shapes do, and the pins with it.
        let level = Level {
            offsets: first.offsets,
            unmorphed: Some(first.surface),
            ..Level::new(cloth, &given, sides)?
        };
        return Ok((given, side_names, level));
    }
    check(cloth)?;
    members::check(cloth)?;
    let given = Given::new(cloth, warnings)?;
    let mut given = if cloth.seams.is_empty() { given } else { seams::close(cloth, given, warnings)? };
    joints::add_junctions(&given.surface, given.pattern.is_some(), &mut given.joints);
    check_tearing(cloth, &given)?;
    let (side_names, sides) = sides::lines(&given, gravity);
    let mut level = Level::new(cloth, &given, sides)?;
    for (vertex, start) in starts.iter().enumerate() {
        level.offsets[vertex] = start - level.surface.positions[vertex];
    }
    Ok((given, side_names, level))
}

/// A cloth that is meshed and has its nodes, but no elements yet.
struct Bare {
    given: Given,
    /// The one that has the piece's surface.
    level: Level,
    shell: Option<Shell>,
    supports: Supports,
    piece: Piece,
    /// Those of its cubic triangles; see [`Curved::outputs`].
    outputs: Option<Vec<Output>>,
    /// For each line load, its vertices, each with the length that it bears.
    lengths: Vec<Vec<(usize, f64)>>,
}

/// `index` is the cloth's place in the model.
fn bare(
    cloth: &CutCloth,
    (index, damage): (usize, &Damage),
    curving: Option<&Curving>,
    gravity: Vec3,
    parts: &mut Parts,
) -> Result<Bare, ModelError> {
    let starts = curving.map_or(&[][..], |curving| &curving.starts[index]);
    let (mut given, side_names, mut level) = given(cloth, starts, gravity, &mut parts.warnings)?;
    if let Some(remeshing) = curving.and_then(|curving| curving.remeshings[index].as_ref()) {
        (given, level) = curved::lay(cloth, (given, level), remeshing)?;
    }
    let layers = Layers::new(cloth, &given)?;
    let fabrics = &layers.fabrics;
    Part::Key("fabric").require(
        cloth.bending == Bending::Plate || fabrics.iter().all(|fabric| fabric.bending_law.is_none()),
        "hinges have no curvature to give to a bending law",
        "use the plate",
    )?;
    let frames_of = |surface: &Surface, of_pattern: &dyn Fn(&Pattern) -> Vec<YarnFrame>| match &given.pattern
    {
        Some(pattern) => Ok(of_pattern(pattern)),
        None => projected_frames(cloth, &fabrics[0], surface),
    };
    // A tear changes neither the rest shape nor the masses and loads.
    let frames = frames_of(&level.surface, &|pattern| pattern.frames(&level.surface))?;
    let lengths = loaded_lengths(&level, &frames);
    let mut frames = level.tear(cloth, &given, damage, frames);
    let mut lengths = if damage.splits.is_empty() { lengths } else { loaded_lengths(&level, &frames) };
    let (mut mesh, mut vertex_of) = level.output(&given);
    let cuts = curving.and_then(|curving| Some((curving.cuts[index].as_ref()?, curving.tautness)));
    let shell = cuts.map(|cuts| {
        // Cuts are counted from the triangles' longest sides, which a morph must leave as they were.
        let first = level.unmorphed.as_ref().unwrap_or(&level.surface);
        let as_meshed = frames_of(first, &|pattern| pattern.gathered_frames(first))?;
        Shell::new(cloth, &given, &level, [&frames, &as_meshed], cuts)
    });
    let shell = shell.transpose()?;
    if let Some(shell) = &shell {
        level = shell.level(&level);
        frames = frames_of(&level.surface, &|_| shell.frames())?;
        lengths = loaded_lengths(&level, &frames);
        lengths.iter_mut().flatten().for_each(|(node, length)| *length *= shell.line_share(*node));
    }
    let supports = Supports::new(cloth, &level.surface, &level.starts(), &level.pinned, &mut parts.warnings)?;
    let mut outputs = shell.as_ref().and_then(|shell| curved::outputs(&given, shell, &supports));
    if let Some(shell) = shell.as_ref().filter(|_| given.is_free && outputs.is_none()) {
        let (shown, places) = shell.shown(cloth.coarsening, mesh.unit, &supports);
        (mesh, outputs) = (shown, Some(places));
    }
    if let Some(outputs) = &outputs {
        vertex_of = outputs.iter().map(Output::nearest_node).collect();
    }
    // Every finer mesh has the nodes of the first.
    outputs.take_if(|_| given.laid.is_none() && cloth.coarsening == 0);
    (mesh.groups, mesh.trims) =
        (given.groups(cloth), cloth.mesh.as_ref().and_then(|mesh| mesh.trims.clone()));
    let fabric_of = layers.of_triangles(&level.surface, &given);
    let piece = Piece {
        index,
        name: cloth.name.clone(),
        mesh,
        vertex_of,
        origins: level.origins.clone(),
        nodes: parts.nodes.points(level.surface.positions.len()),
        frames,
        prestretches: layers.prestretches(cloth)?,
        fabrics: layers.fabrics,
        bases: layers.bases,
        tension_fields: Vec::new(),
        patches: patches(&level.surface, &given, &fabric_of),
        fabric_of,
        surface: level.surface.clone(),
        folds: Vec::new(),
        elements: Elements::Springs(Springs::default()),
        seams: given.seams.clone(),
        sides: side_names.into_iter().zip(std::mem::take(&mut level.sides)).collect(),
        panel_names: given
            .pattern
            .is_some()
            .then(|| cloth.panels.iter().map(|panel| panel.name.clone()).collect()),
    };
    Ok(Bare { given, level, shell, supports, piece, outputs, lengths })
}

/// `damage` comes with the cloth's place in the model.
pub fn add(
    cloth: &CutCloth,
    damage: (usize, &Damage),
    curving: Option<&Curving>,
    gravity: Vec3,
    parts: &mut Parts,
) -> Result<(Piece, Given, Vec<Track>), ModelError> {
    let Bare { given, level, mut shell, supports, mut piece, outputs, lengths } =
        bare(cloth, damage, curving, gravity, parts)?;
    let tracks = track::tracks(cloth, &given, (&level, shell.as_ref()), &piece, &supports)?;
    if cloth.prestress.is_some() {
        prestretch(&mut piece, shell.as_mut());
    }
    piece.tension_fields = wrinkling::fields(cloth, &piece, gravity)?;
    let per_element = if shell.is_some() { cubic::FACETS.len() } else { 1 };
    let resting = RestBending::new(cloth, &level, &piece, &supports, per_element)?;
    let mut line_masses = vec![0.0; piece.nodes.len()];
    let share = |node| shell.as_ref().map_or(1.0, |shell| shell.line_share(node));
    elastic::add_weights(&level, &piece, share, &mut line_masses);
    track::add_weights(cloth, &tracks, share, &mut line_masses);
    let folds = bending::folds(&piece, &supports, &resting);
    piece.folds = folds.iter().flatten().copied().collect();
    if let Some(shell) = shell {
        let mut curved = curved::add(cloth, shell, &piece, (&supports, &resting), parts);
        if given.laid.is_none() {
            curved.fine.groups.clone_from(&piece.mesh.groups);
        }
        piece.elements = Elements::Cubic(
            Curved { laid: given.laid.as_ref().map(|laid| laid.1.clone()), outputs, ..curved }.into(),
        );
    } else {
        let membranes = membrane::add(cloth, &piece, (&supports, &level.starts()), parts);
        let limited = membrane::add_limit(cloth, &piece, parts);
        if !membranes.is_empty() {
            piece.elements = Elements::Flat(Flat { membranes, limited });
        }
        membrane::add_collapse(&piece, parts);
        bending::add(cloth, &piece, (&supports, &resting), folds, parts);
    }
    let springs = lattice::add(cloth, damage, &given, &piece, parts);
    if !piece.is_sheet() {
        piece.elements = Elements::Springs(Springs(springs));
    }
    parts.airs.extend(air::air(cloth, &given, &piece, gravity)?);
    parts.lifters.extend(air::lifter(cloth, &given, &level, piece.index)?);
    stiffening::add(cloth, &level, &piece, &supports, parts);
    elastic::add(cloth, &level, &piece, parts)?;
    let masses = sum(&attached::masses(cloth, &given, &piece)?, &line_masses);
    let weights = masses
        .iter()
        .zip(piece.nodes.clone())
        .map(|(mass, node)| Weight { node: [node], force: gravity * *mass });
    parts.terms.add_load("gravity", weights.collect());
    let loose = springs::loose_vertices(cloth, &given, &masses);
    attached::add_forces(cloth, &given, &piece, &loose, lengths, parts)?;
    handles::add(cloth, &piece, &level.pinned, &supports, &loose, parts)?;

    add_vertices(cloth, (&given, &level), &piece, &supports, (&masses, &loose), parts)?;
    Ok((piece, given, tracks))
}

/// Adds each vertex's start, mass and support, and the edges between them. Those that are `loose` stay where they are.
fn add_vertices(
    cloth: &CutCloth,
    (given, level): (&Given, &Level),
    piece: &Piece,
    supports: &Supports,
    (masses, loose): (&[f64], &[bool]),
    parts: &mut Parts,
) -> Result<(), ModelError> {
    let loose_count =
        loose.iter().filter(|&&loose| loose).count().saturating_sub(given.original().idle.len());
    if loose_count > 0 {
        parts
            .warnings
            .push(format!("{loose_count} vertices belong to no triangle or spring, and stay where they are"));
    }
    let starts = level.starts();
    for (vertex, drag) in attached::drags(cloth, given, piece, masses)?.into_iter().enumerate() {
        let (node, start) = (piece.node(vertex), starts[vertex]);
        let held = if loose[vertex] { [Some(0.0); 3] } else { supports.held[vertex] };
        parts.rotations.extend(supports.turns[vertex].map(|[pivot, turn]| PinRotation {
            node,
            arm: start - pivot,
            turn,
        }));
        parts.vertices.push(Vertex {
            node,
            start,
            velocity: level.velocities[vertex],
            held,
            mass: masses[vertex],
            drag,
        });
    }
    if piece.is_sheet() {
        let edges = piece.surface.edges.iter();
        parts.links.extend(edges.map(|edge| (edge.ends.map(|end| piece.node(end)), piece.rest_length(edge))));
    }
    // Pins that would stretch it across a gap let go while it is sewn.
    let lets_go = cloth.is_unsewn() && piece.has_gaps();
    parts
        .warnings
        .extend(supports.stretched_edge(piece, &starts).filter(|_| !cloth.seams.is_empty() && !lets_go));
    Ok(())
}

fn check(cloth: &CutCloth) -> Result<(), ModelError> {
    Part::Key("remesh").require(
        cloth.remesh != Some(true) || (cloth.refine == 0 && matches!(cloth.source, Some(Source::Listed(_)))),
        "the engine lays its own mesh only on a mesh of triangles that is not refined",
        "leave out `refine`; to have a shape's mesh chosen, leave out its `edge` or `cells`",
    )?;
    Part::Key("warp").require(
        is_finite(&cloth.warp),
        "the direction is not finite",
        "give three finite components",
    )?;
    Part::Key("allowance").require(
        cloth.allowance.is_none_or(is_non_negative),
        "the allowance is no width",
        "give zero or more",
    )?;
    Part::Key("damping").require(
        is_non_negative(cloth.damping),
        format!("a damping of {} s would add energy", cloth.damping),
        "give zero or more",
    )?;
    Part::Key("tear").require(
        cloth.tear.is_none_or(is_positive),
        "the cloth would tear at rest",
        "give a strain above zero, such as \"20 %\"",
    )
}

fn check_tearing(cloth: &CutCloth, given: &Given) -> Result<(), ModelError> {
    if cloth.tear.is_none() {
        return Ok(());
    }
    let surface = &given.surface;
    let faces = |edge: &Edge| {
        Some([edge.first, edge.second?, *edge.more.first()?].map(|wing| surface.faces[wing.triangle]))
    };
    if let Some(faces) = surface.edges.iter().find_map(faces) {
        return Err(
            Part::Key("tear").error(MeshError::NonManifold { faces }, "leave out `tear`, or the flap")
        );
    }
    Part::Key("tear").require(
        given.joints.is_empty(),
        "a seam with an angle, a stiffness or a weight cannot tear",
        "leave out `tear`, or those",
    )
}

/// Cuts each triangle smaller by its prestretch.
fn prestretch(piece: &mut Piece, shell: Option<&mut Shell>) {
    for (triangle, shape) in shell.into_iter().flat_map(|shell| &mut shell.shapes).enumerate() {
        *shape = Arc::new(shape.prestretched(piece.prestretch(cubic::first_facet(triangle))));
    }
    piece.frames = piece
        .frames
        .iter()
        .enumerate()
        .map(|(triangle, frame)| frame.prestretched(piece.prestretch(triangle)))
        .collect();
}

fn projected_frames(
    cloth: &CutCloth,
    fabric: &Fabric,
    surface: &Surface,
) -> Result<Vec<YarnFrame>, ModelError> {
    let (isotropic, is_lattice) = (fabric.is_isotropic(), matches!(cloth.material, Material::Lattice(_)));
    // A grid's first two vertices lie along its first axis.
    let warp = if is_lattice { surface.positions[1] - surface.positions[0] } else { cloth.warp };
    let frame = |triangle| {
        let corners = surface.corners(triangle);
        let any_direction = || YarnFrame::new(corners, corners[1] - corners[0]).filter(|_| isotropic);
        YarnFrame::new(corners, warp).or_else(any_direction).ok_or_else(|| {
            let problem = format!(
                "the warp {:?} has no direction in the plane of face {}",
                warp.as_slice(),
                surface.faces[triangle]
            );
            Part::Key("warp").error(problem, "set `warp` to a direction that is nowhere normal to the cloth")
        })
    };
    (0..surface.triangles.len()).map(frame).collect()
}

fn patches(surface: &Surface, given: &Given, fabric_of: &[usize]) -> Vec<Patch> {
    let joined = |edge: usize| {
        let edge = &surface.edges[edge];
        !edge.is_junction()
            && edge.wings().all(|wing| fabric_of[wing.triangle] == fabric_of[edge.first.triangle])
            && given.pattern.as_ref().is_none_or(|pattern| pattern.runs_across(surface, edge))
    };
    let of_vertex = |(vertex, star): (usize, Vec<usize>)| {
        surface.fans(&star, joined).into_iter().map(move |triangles| Patch { vertex, triangles })
    };
    surface.stars().into_iter().enumerate().flat_map(of_vertex).collect()
}
