//! From descriptions to an assembled model.

mod attached;
mod bending;
mod contact;
mod imperfection;
mod locking_free;
mod membrane;
mod metric;
mod refinement;
mod select;
mod supports;

use std::sync::Arc;

use bending::Memory;
use nalgebra_sparse::CscMatrix;
use refinement::{Given, Level};
use supports::Supports;

use super::motion::Orbit;
use super::{Assembled, Cloth, ModelError, Obstacle, Part, Piece, Rest};
use crate::energy::{Air, Nodes, Plate, Potential, Terms, Weight, YarnFrame};
use crate::linear::{LinearError, LinearSolver, Solver, SymmetricMatrix};
use crate::math::{Vec3, add_scaled, extent, is_finite};
use crate::mesh::Surface;
use crate::newton::Space;

/// What the cloths add to, one after another.
#[derive(Default)]
struct Parts {
    nodes: Nodes,
    terms: Terms,
    vertices: Vec<Vertex>,
    /// Pairs of nodes that an edge or a spring joins, with its length.
    links: Vec<([usize; 2], f64)>,
    airs: Vec<Air>,
    orbits: Vec<Orbit>,
    frictional: Vec<Arc<[Plate]>>,
    warnings: Vec<String>,
}

struct Vertex {
    node: usize,
    start: Vec3,
    velocity: Vec3,
    /// The final displacement along each held axis.
    held: [Option<f64>; 3],
    mass: f64,
    drag: f64,
}

pub fn assemble(cloths: &[Cloth], obstacles: &[Obstacle], gravity: Vec3) -> Result<Assembled, ModelError> {
    if cloths.is_empty() {
        return Err(ModelError::new("there is no cloth", "add a [[cloth]]"));
    }
    if !is_finite(&gravity) {
        return Err(ModelError::new("gravity is not finite", "give three finite components"));
    }
    let mut parts = Parts::default();
    let mut pieces: Vec<Piece> = Vec::new();
    for (index, cloth) in cloths.iter().enumerate() {
        let known = parts.warnings.len();
        let piece = check_name(&cloth.name, pieces.iter().map(|piece| &piece.name))
            .and_then(|()| add_cloth(cloth, gravity, &mut parts));
        pieces.push(piece.map_err(|error| error.in_cloth(index, &cloth.name))?);
        parts.warnings[known..]
            .iter_mut()
            .for_each(|warning| *warning = format!("cloth {:?}: {warning}", cloth.name));
    }

    let (contact, courses) = contact::build(cloths, &pieces, &parts, obstacles, gravity)?;
    let potential = Potential::new(&parts.nodes, parts.terms);
    let size = potential.pattern.size();
    let [mut start, mut velocity, mut travel, mut mass, mut drag] = [(); 5].map(|()| vec![0.0; size]);
    let (mut free, mut internal) = (vec![true; size], vec![true; size]);
    for vertex in &parts.vertices {
        for (axis, unknown) in potential.layout.unknowns(vertex.node).enumerate() {
            start[unknown] = vertex.start[axis];
            free[unknown] = vertex.held[axis].is_none();
            velocity[unknown] = if free[unknown] { vertex.velocity[axis] } else { 0.0 };
            internal[unknown] = false;
            travel[unknown] = vertex.held[axis].unwrap_or(0.0);
            mass[unknown] = vertex.mass;
            drag[unknown] = vertex.drag;
        }
    }
    let energies = potential.energies(&potential.at(&start, 0.0, 1.0));
    if let Some((term, _)) = energies.iter().find(|term| !term.1.is_finite()) {
        let remedy =
            "start within the extension limit, and check the sizes and units of the mesh and the fabric";
        return Err(ModelError::new(format!("the {term} energy is not finite at the start"), remedy));
    }
    let largest = pieces.iter().map(|piece| extent(&piece.surface.positions)).fold(0.0, f64::max);
    // A lone point mass has no size, and any length serves.
    let length = if largest > 0.0 { largest } else { 1.0 };
    let metric = metric::rotation_metric(&potential, &parts.links, length);
    if cloths
        .iter()
        .any(|cloth| cloth.start.is_some() || cloth.rest != Rest::Mesh || !cloth.creases.is_empty())
    {
        let singular = |_| {
            ModelError::new(
                "the elements cannot be set up",
                "check the mesh for slivers, and that it fits in memory",
            )
        };
        relax(&potential, &metric, internal, &mut start).map_err(singular)?;
    }
    let space = Space {
        pattern: potential.pattern.clone(),
        free,
        body: potential.pattern.components(),
        metric,
        length,
    };
    let has_imperfection = cloths.iter().any(|cloth| cloth.imperfection.is_some());
    let mut model = Assembled {
        pieces,
        potential,
        contact,
        courses,
        airs: parts.airs,
        velocity,
        orbits: parts.orbits,
        frictional: parts.frictional,
        reach: length,
        space,
        start,
        travel,
        mass,
        drag,
        has_imperfection,
        warnings: parts.warnings,
    };
    model.reach += contact::span(&model);
    contact::separate(&mut model, obstacles, gravity)?;
    Ok(model)
}

/// A name becomes a file's name, on systems that may ignore case.
fn check_name<'a>(name: &str, mut taken: impl Iterator<Item = &'a String>) -> Result<(), ModelError> {
    if name.is_empty()
        || name.len() > 200
        || name.starts_with('.')
        || name.chars().any(|c| c.is_control() || c == '/' || c == '\\' || c == ':')
    {
        return Err(Part::Name.error(
            format!("{name:?} cannot name a file"),
            "use 1 to 200 characters, with no slash, colon or leading dot",
        ));
    }
    if taken.any(|other| other.to_lowercase() == name.to_lowercase()) {
        return Err(Part::Name
            .error(format!("another cloth or obstacle is named {name:?}"), "give each its own name"));
    }
    Ok(())
}

fn add_cloth(cloth: &Cloth, gravity: Vec3, parts: &mut Parts) -> Result<Piece, ModelError> {
    cloth.fabric.check().map_err(|error| Part::Fabric.error(&error, error.remedy))?;
    let cleaned = cloth
        .mesh
        .clean()
        .map_err(|error| Part::Mesh.error(error, "remove or mend that face in a mesh editor"))?;
    parts.warnings.extend(cleaned.repairs);
    if cleaned.surface.triangles.is_empty() && cloth.springs.is_empty() && cloth.masses.is_empty() {
        return Err(Part::Mesh.error("the mesh has no triangles", "give a mesh with faces"));
    }
    let given = Given { surface: cleaned.surface, vertex_of: cleaned.vertex_of };
    let level = Level::new(cloth, &given)?;
    let (mesh, vertex_of) = level.output(&cloth.mesh, &given);
    let Level { surface, pinned, creases, offsets, velocities } = level;
    let supports = Supports::new(cloth, &surface, &pinned, &mut parts.warnings)?;
    let (nodes, frames) = (parts.nodes.points(surface.positions.len()), yarn_frames(cloth, &surface)?);
    let mut piece = Piece {
        name: cloth.name.clone(),
        mesh,
        surface,
        vertex_of,
        nodes,
        frames,
        fabric: cloth.fabric.clone(),
        folds: Vec::new(),
        membrane: Arc::default(),
    };

    piece.membrane = membrane::add(cloth, &piece, &supports, parts);
    let imperfection = imperfection::displacements(cloth.imperfection.as_ref(), &piece.surface, &supports)?;
    piece.folds = bending::add(cloth, &piece, &supports, &Memory { creases, imperfection }, parts);
    parts.airs.extend(attached::air(cloth, &piece)?);
    attached::add_springs(cloth, &given, &piece, parts)?;
    let masses = attached::masses(cloth, &given, &piece)?;
    let weights = masses
        .iter()
        .zip(piece.nodes.clone())
        .map(|(mass, node)| Weight { node: [node], force: gravity * *mass });
    parts.terms.add_load("gravity", weights.collect());
    let loose = attached::loose_vertices(cloth, &given, &masses);
    attached::add_forces(cloth, &given, &piece, &loose, parts)?;

    let loose_count = loose.iter().filter(|&&loose| loose).count();
    if loose_count > 0 {
        parts
            .warnings
            .push(format!("{loose_count} vertices belong to no triangle or spring, and stay where they are"));
    }
    for (vertex, drag) in attached::drags(cloth, &given, &masses)?.into_iter().enumerate() {
        let held = if loose[vertex] { [Some(0.0); 3] } else { supports.held[vertex] };
        let start = piece.surface.positions[vertex]
            + Vec3::from_fn(|axis, _| if held[axis].is_some() { 0.0 } else { offsets[vertex][axis] });
        let orbit = |[pivot, turn]: [Vec3; 2]| Orbit { node: piece.node(vertex), arm: start - pivot, turn };
        parts.orbits.extend(supports.turns[vertex].map(orbit));
        parts.vertices.push(Vertex {
            node: piece.node(vertex),
            start,
            velocity: velocities[vertex],
            held,
            mass: masses[vertex],
            drag,
        });
    }
    let edges = piece.surface.edges.iter();
    parts
        .links
        .extend(edges.map(|edge| (edge.ends.map(|end| piece.node(end)), piece.surface.along(edge).norm())));
    Ok(piece)
}

fn yarn_frames(cloth: &Cloth, surface: &Surface) -> Result<Vec<YarnFrame>, ModelError> {
    if !is_finite(&cloth.warp) {
        return Err(Part::Warp.error("the direction is not finite", "give three finite components"));
    }
    let isotropic = cloth.fabric.is_isotropic();
    let frame = |triangle| {
        let corners = surface.corners(triangle);
        let any_direction = || YarnFrame::new(corners, corners[1] - corners[0]).filter(|_| isotropic);
        YarnFrame::new(corners, cloth.warp).or_else(any_direction).ok_or_else(|| {
            let problem = format!(
                "the warp {:?} has no direction in the plane of face {}",
                cloth.warp.as_slice(),
                surface.faces[triangle]
            );
            Part::Warp.error(problem, "set `warp` to a direction that is nowhere normal to the cloth")
        })
    };
    (0..surface.triangles.len()).map(frame).collect()
}

/// Sets the elements' own unknowns, the `internal` ones, to their best for the vertices at `x`.
/// The energy is quadratic in them, so one solve does it.
fn relax(
    potential: &Potential,
    metric: &CscMatrix<f64>,
    internal: Vec<bool>,
    x: &mut [f64],
) -> Result<(), LinearError> {
    let (mut gradient, mut hessian) = (vec![0.0; x.len()], SymmetricMatrix::zeros(potential.pattern.clone()));
    potential.linearize(&potential.at(x, 0.0, 1.0), &mut gradient, &mut hessian);
    let mut solver = Solver::new(LinearSolver::Direct, potential.pattern.clone(), internal);
    solver.set_matrix(&hessian, 0.0, metric, false);
    add_scaled(x, -1.0, &solver.solve(&gradient, 0.0)?);
    Ok(())
}
