//! Cubic triangles on a cloth's first mesh: their rest shapes, and all that is tied to their nodes.
//!
//! The geometry is fixed on the first mesh, as a cubic net on each triangle. Every finer mesh has exactly the same.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use nalgebra::UnitQuaternion;

use super::bands::{Band, bands};
use crate::description::{CutCloth, ModelError, Part};
use crate::discretization::curved::Output;
use crate::discretization::surface::given::Given;
use crate::discretization::surface::smooth;
use crate::discretization::terms::refinement::{Level, Line};
use crate::discretization::terms::supports::{Pinned, Supports, edges_within};
use crate::element::{RestShape, YarnFrame};
use crate::geometry::mesh::cubic::Net;
use crate::geometry::mesh::{CubicMesh, Cuts, Edge, Mesh, Smooth, Surface, cubic, swerves_in};
use crate::numerics::math::Vec3;

pub struct Shell {
    pub mesh: CubicMesh,
    /// One for each triangle.
    pub shapes: Vec<Arc<RestShape>>,
    /// For each root, its area as it was cut over that at rest. Gathering makes that more than one.
    pub fullness: Vec<f64>,
    /// For each root, the band that it is gathered in.
    pub bands: Vec<Option<Band>>,
    /// That of its [`Curving`](crate::discretization::Curving).
    pub tautness: f64,
    /// For each node.
    pub starts: Vec<Vec3>,
    smooth: Smooth,
    /// Each root's net at rest.
    rest: Vec<Net<3>>,
}

fn unsound(problem: impl std::fmt::Display) -> ModelError {
    Part::Key("mesh").error(
        format!("it cannot have cubic triangles: {problem}"),
        "give the first mesh shorter edges there",
    )
}

impl Shell {
    /// `first` has the first mesh, with these `frames` and its start. Each root is first cut across the side that is longest `as_meshed`.
    pub fn new(
        cloth: &CutCloth,
        given: &Given,
        first: &Level,
        [frames, as_meshed]: [&[YarnFrame]; 2],
        (cuts, tautness): (&Cuts, f64),
    ) -> Result<Self, ModelError> {
        let (surface, pattern) = (&first.surface, given.pattern.as_ref());
        let smooth =
            first.smooth.clone().unwrap_or_else(|| smooth::of(cloth, given, surface, &first.members));
        let rest =
            pattern.map_or_else(|| smooth.places.clone(), |pattern| pattern.rest_nets(surface, &smooth.uvs));
        let apexes = as_meshed.iter().map(|frame| Vec3::from(frame.sides.map(|side| side.norm())).imax());
        let mesh = CubicMesh::new(surface, apexes.collect(), cuts.clone());
        let warp = if pattern.is_some() { Vec3::x() } else { cloth.warp };
        let shapes = mesh.cells.iter().map(|cell| {
            let root = &rest[cell.root()];
            let shape = RestShape::new(
                cubic::restrict(&root.map(|at| at - root[0]), cell.corners),
                &[warp, root[1] - root[0]],
            );
            shape
                .map(Arc::new)
                .ok_or_else(|| unsound(format!("face {} folds over", surface.faces[cell.root()])))
        });
        let fullness = |(root, net): (usize, &Net<3>)| {
            pattern.map_or(1.0, |pattern| {
                2.0 * pattern.area(surface, root) / (net[1] - net[0]).cross(&(net[2] - net[0])).norm()
            })
        };
        let starts = match &given.laid {
            Some((_, laid)) => laid.starts.clone(),
            None => start_nets(cloth, first, &smooth)?,
        };
        Ok(Self {
            shapes: shapes.collect::<Result<_, _>>()?,
            fullness: rest.iter().enumerate().map(fullness).collect(),
            starts: mesh.sample(&first.starts(), &starts),
            bands: bands(first, pattern, &cloth.elastics, frames),
            tautness,
            mesh,
            smooth,
            rest,
        })
    }

    /// Its facets, with the supports, creases and loads of the `first` mesh spread over them.
    pub fn level(&self, first: &Level) -> Level {
        let (roots, mesh) = (&first.surface, &self.mesh);
        let surface = mesh.facets(mesh.sample(&roots.positions, &self.smooth.places), &self.smooth.uvs);
        let parent = |edge: &Edge| {
            let (root, corners) = mesh.facet_in_root(edge.first.triangle);
            let ends = corners[(edge.first.corner + 1) % 3] + corners[(edge.first.corner + 2) % 3];
            (0..3).find(|&corner| ends[corner] == 0.0).map(|corner| roots.sides[root][corner])
        };
        let on_edges =
            Vec::from_iter(surface.edges.iter().filter_map(|edge| Some((edge.key(), parent(edge)?))));
        let line = |line: &Line| {
            let keys = HashSet::<_>::from_iter(line);
            on_edges
                .iter()
                .filter(|entry| keys.contains(&roots.edges[entry.1].key()))
                .map(|entry| entry.0)
                .collect()
        };
        let pinned = |vertices: &Vec<usize>| {
            let is_held = edges_within(roots, vertices);
            let cells = mesh.cells.iter().zip(&mesh.nodes);
            let inside = cells.filter(|(cell, _)| roots.sides[cell.root()].iter().all(|&edge| is_held[edge]));
            let along = on_edges.iter().filter(|entry| is_held[entry.1]).flat_map(|entry| &entry.0);
            Vec::from_iter(BTreeSet::from_iter(
                vertices.iter().chain(along).chain(inside.flat_map(|entry| entry.1)).copied(),
            ))
        };
        let joint = |&(key, parent): &([usize; 2], usize)| {
            Some((key, first.joints.get(&roots.edges[parent].key())?.clone()))
        };
        Level {
            joints: on_edges.iter().filter_map(joint).collect(),
            elastics: first.elastics.iter().map(line).collect(),
            sides: first.sides.iter().map(line).collect(),
            members: first.members.iter().map(line).collect(),
            member_lengths: first.member_lengths.clone(),
            pinned: Pinned(first.pinned.0.iter().map(pinned).collect()),
            smooth: None,
            unmorphed: None,
            creases: first.creases.iter().map(line).collect(),
            loaded: first.loaded.iter().map(line).collect(),
            offsets: self.starts.iter().zip(&surface.positions).map(|(start, rest)| start - rest).collect(),
            velocities: mesh.sample(&first.velocities, &first.velocity_nets(roots)),
            origins: (0..surface.positions.len()).collect(),
            surface,
        }
    }

    /// The yarn axes of the facets of a flat pattern.
    pub fn frames(&self) -> Vec<YarnFrame> {
        self.mesh
            .on_facets(&self.rest)
            .into_iter()
            .map(|corners| YarnFrame::flat(corners.map(|at| at.xy())))
            .collect()
    }

    /// What a node bears of a line load, over the length of the facets' edges beside it: Simpson's three-eighths rule.
    pub fn line_share(&self, node: usize) -> f64 {
        if node < self.mesh.corners.positions.len() { 3.0 / 4.0 } else { 9.0 / 8.0 }
    }

    /// The nodes and facets of the first mesh after so many `halvings`, and each node's place on this mesh.
    pub fn shown(&self, halvings: usize, unit: f64, supports: &Supports) -> (Mesh, Vec<Output>) {
        let shown = self.mesh.uniform(halvings);
        let surface =
            shown.facets(shown.sample(&shown.first.positions, &self.smooth.places), &self.smooth.uvs);
        // The first mesh's vertices keep their numbers, also those of no triangle.
        let mut outputs = Vec::from_iter((0..shown.node_count()).map(Output::of_node));
        for (vertex, root, at) in shown.homes() {
            let (triangle, at) = self.mesh.locate(root, at);
            let output = Output { nodes: self.mesh.nodes[triangle], at, ..outputs[vertex] };
            outputs[vertex] = Output { is_held: supports.axes_held_at(&output).contains(&true), ..output };
        }
        (Mesh::of_surface(&surface, &Vec::from_iter(0..outputs.len()), unit), outputs)
    }
}

/// A start that is the rest shape keeps its curves. Another is made smooth, but along the axes that pins hold.
pub fn start_nets(cloth: &CutCloth, first: &Level, smooth: &Smooth) -> Result<Vec<Net<3>>, ModelError> {
    let (surface, placed) = (&first.surface, Surface { positions: first.starts(), ..first.surface.clone() });
    let resting = Vec::from_iter(surface.edges.iter().map(|edge| smooth.bulge(edge)));
    if cloth.start_positions().is_none() && cloth.seams.is_empty() {
        return Ok(placed.nets(&resting));
    }
    let swerves = match cloth.mesh {
        Some(_) if cloth.seams.is_empty() => {
            surface.edges.iter().zip(&resting).map(|(edge, &bulge)| surface.swerve(edge, bulge)).collect()
        }
        _ => swerves_in(surface, &smooth.uvs),
    };
    let (mut bulges, supports) = (
        placed.bulges(&swerves),
        Supports::new(cloth, surface, &placed.positions, &first.pinned, &mut Vec::new())?,
    );
    for ((edge, bulge), resting) in surface.edges.iter().zip(&mut bulges).zip(resting) {
        let turn =
            UnitQuaternion::rotation_between(&surface.along(edge), &placed.along(edge)).unwrap_or_default();
        for axis in (0..3).filter(|&axis| edge.ends.iter().all(|&end| supports.held[end][axis].is_some())) {
            (0..2).for_each(|third| bulge[third][axis] = (turn * resting[third])[axis]);
        }
    }
    Ok(placed.nets(&bulges))
}
