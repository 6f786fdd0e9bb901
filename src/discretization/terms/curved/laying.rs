//! Carries a cloth from the mesh that was given to the one that is laid on it, and finds the given vertices on that.

use std::collections::HashSet;
use std::sync::Arc;

use super::brief::{keeps_uvs, regions};
use super::shell::{Shell, start_nets};
use crate::description::{CutCloth, ModelError};
use crate::discretization::curved::Output;
use crate::discretization::surface::given::Given;
use crate::discretization::surface::joints::{Joint, Joints};
use crate::discretization::surface::laid::Laid;
use crate::discretization::surface::smooth;
use crate::discretization::terms::refinement::{Level, Line};
use crate::discretization::terms::supports::{Pinned, Supports};
use crate::geometry::mesh::{Edge, Remeshing, Smooth, Surface, Walk, Wing, cubic};
use crate::numerics::math::Vec3;

/// The `level` is that of the `given` mesh.
pub fn lay(
    cloth: &CutCloth,
    (given, level): (Given, Level),
    remeshing: &Arc<Remeshing>,
) -> Result<(Given, Level), ModelError> {
    let old = &given.surface;
    let smooth = smooth::of(cloth, &given, old, &level.members);
    let laid = Laid {
        remeshing: remeshing.clone(),
        parts: regions(cloth).map(|region| region.part).collect(),
        faces: remeshing.homes.iter().map(|homes| old.faces[homes[cubic::CENTRE].triangle]).collect(),
        starts: remeshing.nets(&start_nets(cloth, &level, &smooth)?),
        given: Walk::new(level.starts(), old.triangles.clone()),
    };
    let uvs = remeshing.nets(if keeps_uvs(&given) { &smooth.uvs } else { &[] });
    let smooth = Smooth { places: remeshing.nets(&smooth.places), uvs };
    let mut surface = Surface::connect(
        remeshing.at_vertices(&old.positions, &smooth.places),
        remeshing.triangles.clone(),
        laid.faces.clone(),
        smooth.uvs.iter().map(|net| [net[0], net[1], net[2]]).collect(),
    );
    let mut pattern = given.pattern.clone();
    if let Some(pattern) = &mut pattern {
        pattern.renumber(&mut surface);
    }
    // Joints and patches name triangles by their faces, so each needs its own.
    surface.faces = (1..=surface.triangles.len()).collect();

    // An old side that a wing runs along, with the key of its edge.
    let parent = |wing: Wing| {
        let side = remeshing.parents[wing.triangle][wing.corner]?;
        Some((side, old.edges[old.sides[side.triangle][side.corner]].key()))
    };
    let lines = |lines: &[Line]| {
        let line = |line: &Line| {
            let keys = HashSet::<_>::from_iter(line);
            let is_along = |edge: &&Edge| parent(edge.first).is_some_and(|parent| keys.contains(&parent.1));
            surface.edges.iter().filter(is_along).map(Edge::key).collect()
        };
        Vec::from_iter(lines.iter().map(line))
    };
    let joint = |edge: &Edge| {
        let faces = |has_role: fn(&Joint, usize) -> bool| {
            let plays = |(side, key): (Wing, _)| {
                level.joints.get(&key).is_some_and(|joint| has_role(joint, old.faces[side.triangle]))
            };
            Vec::from_iter(
                edge.wings().filter(|&wing| parent(wing).is_some_and(&plays)).map(|wing| wing.triangle + 1),
            )
        };
        let joint = level.joints.get(&parent(edge.first)?.1)?;
        let base = *faces(|joint, face| joint.base == face).first()?;
        Some((edge.key(), Joint { base, flaps: faces(|joint, face| joint.flaps.contains(&face)), ..*joint }))
    };
    let joints = Joints::from_iter(surface.edges.iter().filter_map(joint));
    let [creases, loaded, elastics, sides, members] =
        [&level.creases, &level.loaded, &level.elastics, &level.sides, &level.members].map(|old| lines(old));
    let speeds = level.velocity_nets(old);
    let starts = remeshing.at_vertices(&level.starts(), &laid.starts);
    let given = Given {
        mesh: given.mesh.clone(),
        surface: surface.clone(),
        vertex_of: Vec::new(),
        idle: Default::default(),
        pattern,
        sides: Vec::new(),
        seams: given.seams.clone(),
        joints: joints.clone(),
        is_free: false,
        laid: Some((given.into(), laid.into())),
    };
    let level = Level {
        pinned: Pinned::new(cloth, &given)?,
        smooth: Some(smooth),
        unmorphed: None,
        creases,
        loaded,
        elastics,
        sides,
        members,
        member_lengths: level.member_lengths,
        joints,
        offsets: starts.iter().zip(&surface.positions).map(|(start, rest)| start - rest).collect(),
        velocities: remeshing.at_vertices(&level.velocities, &remeshing.nets(&speeds)),
        origins: (0..starts.len()).collect(),
        surface,
    };
    Ok((given, level))
}

/// Where the vertices of the mesh that was given are on the `shell`, if that is laid on it.
pub fn outputs(given: &Given, shell: &Shell, supports: &Supports) -> Option<Vec<Output>> {
    let (original, laid) = given.laid.as_ref()?;
    let output = |&vertex: &usize| {
        let Some(place) = laid.remeshing.places[vertex] else {
            return Output { is_held: true, ..Output::of_node(laid.copy_of(vertex).unwrap_or(0)) };
        };
        let (triangle, at) = shell.mesh.locate(place.triangle, place.at);
        let output = Output { nodes: shell.mesh.nodes[triangle], at, offset: Vec3::zeros(), is_held: false };
        let are_held = supports.axes_held_at(&output);
        let off =
            laid.given.points[vertex] - cubic::evaluate(&output.nodes.map(|node| shell.starts[node]), at);
        Output {
            offset: off.component_mul(&Vec3::from(are_held.map(f64::from))),
            is_held: are_held.contains(&true),
            ..output
        }
    };
    Some(original.vertex_of.iter().map(output).collect())
}
