//! A cloth's surface and all that is tied to its vertices and edges, refined and torn together.

use std::collections::HashMap;
use std::f64::consts::PI;

use super::attached;
use super::lattice;
use super::supports::Pinned;
use crate::description::{Crease, CutCloth, ModelError, Part, Selection};
use crate::discretization::damage::Damage;
use crate::discretization::surface::given::Given;
use crate::discretization::surface::joints::Joints;
use crate::discretization::surface::select::{listed, select};
use crate::discretization::surface::smooth;
use crate::element::YarnFrame;
use crate::geometry::mesh::cubic::Net;
use crate::geometry::mesh::{Edge, MAX_VERTICES, Mesh, Smooth, Surface};
use crate::numerics::math::{Vec3, is_finite};

/// Edges, each by its [key](Edge::key).
pub type Line = Vec<[usize; 2]>;

/// A cloth's surface at one level of refinement, with all that is tied to its vertices and edges.
pub struct Level {
    pub surface: Surface,
    /// The surface as it was meshed, if it has been morphed since.
    pub unmorphed: Option<Surface>,
    pub pinned: Pinned,
    /// What the surface follows, if it has been refined along true curves.
    pub smooth: Option<Smooth>,
    pub creases: Vec<Line>,
    /// One for each line load.
    pub loaded: Vec<Line>,
    pub elastics: Vec<Line>,
    /// The sides that a probe can follow.
    pub sides: Vec<Line>,
    /// One for each member that is no sheet; and its length in a mesh that was given, if that is all that is known of its curve.
    pub members: Vec<Line>,
    pub member_lengths: Vec<Option<f64>>,
    pub joints: Joints,
    /// For each vertex, its displacement and its velocity at the start, and the vertex that it was before any tear.
    pub offsets: Vec<Vec3>,
    pub velocities: Vec<Vec3>,
    pub origins: Vec<usize>,
}

impl Level {
    /// The finest level that the cloth asks for.
    pub fn new(cloth: &CutCloth, given: &Given, sides: Vec<Line>) -> Result<Self, ModelError> {
        let fits = given.surface.triangles.len() as f64 * 4_f64.powf(cloth.refine as f64)
            <= 2.0 * MAX_VERTICES as f64
            && cloth.refine <= 16;
        Part::Key("refine").require(
            fits,
            "the mesh would have over four million vertices",
            "refine fewer times: each makes four triangles of one",
        )?;
        let along_edges = cloth.members().filter(|member| member.0.is_along_edges());
        let members = lines(along_edges.map(|(member, part)| (&member.vertices, part)), given)?;
        let (has_curves, positions) = (smooth::has_curves(cloth, given), &given.surface.positions);
        let is_polygon = !has_curves && given.pattern.is_none();
        let length = |line: &Line| line.iter().map(|&[a, b]| (positions[a] - positions[b]).norm()).sum();
        let mut level = Self {
            member_lengths: members.iter().map(|line| is_polygon.then(|| length(line))).collect(),
            surface: given.surface.clone(),
            unmorphed: None,
            pinned: Pinned::new(cloth, given)?,
            smooth: (cloth.refine > 0 && (has_curves || (is_polygon && is_tensioned(cloth))))
                .then(|| smooth::of(cloth, given, &given.surface, &members)),
            creases: creases(cloth, given)?,
            loaded: lines(listed("line_load", &cloth.line_loads, |load| &load.vertices), given)?,
            elastics: lines(listed("elastic", &cloth.elastics, |elastic| &elastic.vertices), given)?,
            members,
            sides,
            joints: given.joints.clone(),
            offsets: vec![Vec3::zeros(); given.surface.positions.len()],
            velocities: attached::velocities(cloth, given)?,
            origins: Vec::new(),
        };
        // A start may be a result on any of the levels.
        let mut starts = [cloth.start_positions(), cloth.start_velocities.as_deref()];
        for times in 0..=cloth.refine {
            // A sewn cloth's start says more of its shape than the panels' places do.
            let is_sewn = !cloth.seams.is_empty() && cloth.start_positions().is_some();
            level = if times > 0 { level.refined(is_sewn) } else { level };
            level.start(given, cloth.is_free(), &mut starts);
        }
        if let Some(start) = starts.into_iter().flatten().next() {
            let remedy = format!(
                "give a finite value for each of the mesh's {} vertices; a cloth that has torn has more",
                level.vertex_of(given).len()
            );
            return Err(
                Part::Key("start").error(format!("{} vertices do not make a start", start.len()), remedy)
            );
        }
        Ok(Self { origins: (0..level.offsets.len()).collect(), ..level })
    }

    /// Takes those of the start's positions and velocities that are for this level's vertices. The result of a cloth that
    /// `is_free` has the nodes of cubic triangles after them.
    fn start(&mut self, given: &Given, is_free: bool, starts: &mut [Option<&[Vec3]>; 2]) {
        let vertex_of = self.vertex_of(given);
        let inner = if is_free { 2 * self.surface.edges.len() + self.surface.triangles.len() } else { 0 };
        let counts = [vertex_of.len(), vertex_of.len() + inner];
        let [positions, velocities] = starts.each_mut().map(|start| {
            let values =
                start.take_if(|values| counts.contains(&values.len()) && values.iter().all(is_finite));
            vertex_of.iter().copied().zip(values.unwrap_or_default()).collect::<HashMap<_, _>>()
        });
        positions
            .into_iter()
            .for_each(|(vertex, position)| self.offsets[vertex] = position - self.surface.positions[vertex]);
        velocities.into_iter().for_each(|(vertex, velocity)| self.velocities[vertex] += velocity);
    }

    /// With `on_chords`, the new vertices start half way along their edges.
    fn refined(mut self, on_chords: bool) -> Self {
        let coarse = self.surface;
        let mut surface = coarse.refined();
        self.smooth = self.smooth.map(|smooth| smooth.follow(&mut surface, coarse.positions.len()));
        self.pinned.refine(&coarse);
        for values in [&mut self.offsets, &mut self.velocities] {
            coarse
                .edges
                .iter()
                .for_each(|edge| values.push((values[edge.ends[0]] + values[edge.ends[1]]) / 2.0));
        }
        for (edge, middle) in coarse.edges.iter().zip(coarse.positions.len()..).filter(|_| on_chords) {
            self.offsets[middle] +=
                coarse.positions[edge.ends[0]] + coarse.along(edge) / 2.0 - surface.positions[middle];
        }
        let middles: HashMap<_, _> =
            coarse.edges.iter().map(Edge::key).zip(coarse.positions.len()..).collect();
        for line in
            [&mut self.creases, &mut self.loaded, &mut self.elastics, &mut self.members, &mut self.sides]
                .into_iter()
                .flatten()
        {
            *line = line.iter().flat_map(|key| key.map(|end| [end, middles[key]])).collect();
        }
        let halves =
            self.joints.iter().flat_map(|(key, joint)| key.map(|end| ([end, middles[key]], joint.clone())));
        Self { surface, joints: halves.collect(), ..self }
    }

    /// Splits the vertices that have torn, and leaves out a lattice's triangles whose springs have broken.
    /// Returns the `frames` of the triangles that are left.
    pub fn tear(
        &mut self,
        cloth: &CutCloth,
        given: &Given,
        damage: &Damage,
        frames: Vec<YarnFrame>,
    ) -> Vec<YarnFrame> {
        for &(vertex, _) in &damage.splits {
            self.pinned.copy(vertex, self.origins.len());
            self.origins.push(self.origins[vertex]);
            self.offsets.push(self.offsets[vertex]);
            self.velocities.push(self.velocities[vertex]);
        }
        if !damage.splits.is_empty() {
            self.surface = self.surface.split(&damage.splits);
        }
        let Some(kept) = lattice::sound_triangles(cloth, given, damage) else { return frames };
        self.surface = self.surface.with_only(&kept);
        kept.into_iter().map(|triangle| frames[triangle]).collect()
    }

    pub fn starts(&self) -> Vec<Vec3> {
        self.surface.positions.iter().zip(&self.offsets).map(|(rest, offset)| rest + offset).collect()
    }

    /// The velocities at the start, as a net on each triangle of its `surface`. They are linear within one.
    pub fn velocity_nets(&self, surface: &Surface) -> Vec<Net<3>> {
        Surface { positions: self.velocities.clone(), ..surface.clone() }
            .nets(&vec![Default::default(); surface.edges.len()])
    }

    pub fn key_before_tears(&self, edge: &Edge) -> [usize; 2] {
        let [a, b] = edge.ends.map(|end| self.origins[end]);
        [a.min(b), a.max(b)]
    }

    /// The edges of a `line`, in its order, each with its share of what is sewn there. The two lips of an edge that has torn have half each.
    pub fn lips_of(&self, line: &[[usize; 2]]) -> Vec<(&Edge, f64)> {
        let mut lips = HashMap::<_, _>::from_iter(line.iter().map(|&key| (key, Vec::new())));
        for edge in &self.surface.edges {
            lips.entry(self.key_before_tears(edge)).and_modify(|lips| lips.push(edge));
        }
        let shared = |key| lips[key].iter().map(|&edge| (edge, 1.0 / lips[key].len() as f64));
        line.iter().flat_map(shared).collect()
    }

    /// For each edge, the rest angle of its crease.
    pub fn crease_angles(&self, cloth: &CutCloth) -> Vec<Option<f64>> {
        let lines = self.creases.iter().zip(&cloth.creases);
        let angles: HashMap<_, _> =
            lines.flat_map(|(line, crease)| line.iter().map(|&key| (key, crease.angle))).collect();
        self.surface.edges.iter().map(|edge| angles.get(&self.key_before_tears(edge)).copied()).collect()
    }

    /// The surface's vertex for each that is written out: those that were given, then the new ones.
    fn vertex_of(&self, given: &Given) -> Vec<usize> {
        given
            .vertex_of
            .iter()
            .copied()
            .chain(given.surface.positions.len()..self.surface.positions.len())
            .collect()
    }

    /// The mesh to write out, and the surface's vertex for each of its own.
    pub fn output(&self, given: &Given) -> (Mesh, Vec<usize>) {
        if let Some((original, _)) = &given.laid {
            return (original.mesh.clone(), Vec::new());
        }
        let vertex_of = self.vertex_of(given);
        let is_as_given = vertex_of == given.vertex_of && self.surface.triangles == given.surface.triangles;
        (
            if is_as_given {
                given.mesh.clone()
            } else {
                Mesh::of_surface(&self.surface, &vertex_of, given.mesh.unit)
            },
            vertex_of,
        )
    }
}

/// A prestress is borne by curvature, and a polygon has all of that at its corners. So such a mesh is refined along a smooth surface.
fn is_tensioned(cloth: &CutCloth) -> bool {
    cloth.prestress.is_some() || cloth.members().any(|(member, _)| member.is_along_edges())
}

fn creases(cloth: &CutCloth, given: &Given) -> Result<Vec<Line>, ModelError> {
    let mut lines = Vec::new();
    for (index, Crease { vertices, angle }) in cloth.creases.iter().enumerate() {
        let part = Part::Listed("crease", index);
        part.require(
            angle.abs() < PI,
            format!("a fold of {angle} rad would pass through itself"),
            "give an angle between -180 and 180 degrees, such as \"90 deg\"",
        )?;
        let vertices = select(vertices, given, part)?;
        let is_along = |edge: &&Edge| {
            edge.second.is_some() && edge.ends.iter().all(|end| vertices.binary_search(end).is_ok())
        };
        lines.push(given.surface.edges.iter().filter(is_along).map(Edge::key).collect::<Line>());
        part.require(
            !lines[index].is_empty(),
            "no inner edge joins two of its vertices",
            "make the mesh follow the crease, as a shape's `guide` does",
        )?;
    }
    Ok(lines)
}

/// An inner edge of a triangle that is selected whole is in a region or cuts a corner, and is no part of a line.
fn lines<'a>(
    selections: impl Iterator<Item = (&'a Selection, Part)>,
    given: &Given,
) -> Result<Vec<Line>, ModelError> {
    let mut lines = Vec::new();
    for (index, (selection, part)) in selections.enumerate() {
        let surface = &given.surface;
        let vertices = select(selection, given, part)?;
        let has = |vertex: usize| vertices.binary_search(&vertex).is_ok();
        let is_along = |edge: &&Edge| {
            edge.ends.into_iter().all(has)
                && (edge.second.is_none() || !edge.wings().any(|wing| has(surface.tip(wing))))
        };
        lines.push(surface.edges.iter().filter(is_along).map(Edge::key).collect::<Line>());
        part.require(
            !lines[index].is_empty(),
            "no line of edges joins its vertices",
            "select every vertex along a rim or a guide",
        )?;
    }
    Ok(lines)
}

/// For each line load, the ends of each of its edges, each with half that edge's rest length.
pub fn loaded_lengths(level: &Level, frames: &[YarnFrame]) -> Vec<Vec<(usize, f64)>> {
    let halves = |(edge, share): (&Edge, f64)| {
        let length = frames[edge.first.triangle].sides[edge.first.corner].norm();
        edge.ends.map(|end| (end, share * length / 2.0))
    };
    level.loaded.iter().map(|line| level.lips_of(line).into_iter().flat_map(halves).collect()).collect()
}
