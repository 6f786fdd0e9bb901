//! From descriptions to an assembled model.

mod attached;
mod bending;
mod membrane;
mod metric;
mod select;
mod supports;

use supports::Supports;

use super::{Assembled, Cloth, Drag, ModelError, Part, Piece};
use crate::energy::{Nodes, Potential, Terms, Weight, YarnFrame};
use crate::math::{Vec3, is_finite, is_non_negative};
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
    warnings: Vec<String>,
}

struct Vertex {
    node: usize,
    start: Vec3,
    /// The final displacement along each held axis.
    held: [Option<f64>; 3],
    mass: f64,
    drag: f64,
}

pub fn assemble(cloths: &[Cloth], gravity: Vec3) -> Result<Assembled, ModelError> {
    if cloths.is_empty() {
        return Err(ModelError::new("there is no cloth", "add a [[cloth]]"));
    }
    if !is_finite(&gravity) {
        return Err(ModelError::new("gravity is not finite", "give three finite components"));
    }
    let mut parts = Parts::default();
    let mut pieces = Vec::new();
    for (index, cloth) in cloths.iter().enumerate() {
        let known = parts.warnings.len();
        let piece = check_name(&cloth.name, &pieces).and_then(|()| add_cloth(cloth, gravity, &mut parts));
        pieces.push(piece.map_err(|error| error.in_cloth(index, &cloth.name))?);
        parts.warnings[known..]
            .iter_mut()
            .for_each(|warning| *warning = format!("cloth {:?}: {warning}", cloth.name));
    }

    let potential = Potential::new(&parts.nodes, parts.terms);
    let size = potential.pattern.size();
    let [mut start, mut travel, mut mass, mut drag] = [(); 4].map(|()| vec![0.0; size]);
    let mut free = vec![true; size];
    for vertex in &parts.vertices {
        for (axis, unknown) in potential.layout.unknowns(vertex.node).enumerate() {
            start[unknown] = vertex.start[axis];
            free[unknown] = vertex.held[axis].is_none();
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
    let metric = metric::rotation_metric(&potential, &parts.links, &pieces);
    let space = Space { pattern: potential.pattern.clone(), free, metric };
    Ok(Assembled { pieces, potential, space, start, travel, mass, drag, warnings: parts.warnings })
}

/// A name becomes a file's name, on systems that may ignore case.
fn check_name(name: &str, earlier: &[Piece]) -> Result<(), ModelError> {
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
    if earlier.iter().any(|piece| piece.name.to_lowercase() == name.to_lowercase()) {
        return Err(
            Part::Name.error(format!("another cloth is named {name:?}"), "give each cloth its own name")
        );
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
    let piece = Piece {
        name: cloth.name.clone(),
        mesh: cloth.mesh.clone(),
        nodes: parts.nodes.points(cleaned.surface.positions.len()),
        frames: yarn_frames(cloth, &cleaned.surface)?,
        surface: cleaned.surface,
        vertex_of: cleaned.vertex_of,
    };
    if piece.surface.triangles.is_empty() && cloth.springs.is_empty() && cloth.masses.is_empty() {
        return Err(Part::Mesh.error("the mesh has no triangles", "give a mesh with faces"));
    }
    let supports = Supports::new(cloth, &piece, &mut parts.warnings)?;
    let masses = attached::masses(cloth, &piece)?;
    let edges = piece.surface.edges.iter();
    parts
        .links
        .extend(edges.map(|edge| (edge.ends.map(|end| piece.node(end)), piece.surface.along(edge).norm())));

    membrane::add(cloth, &piece, parts);
    bending::add(cloth, &piece, &supports, parts);
    attached::add_springs(cloth, &piece, parts)?;
    let weights = masses
        .iter()
        .zip(piece.nodes.clone())
        .map(|(mass, node)| Weight { node: [node], force: gravity * *mass });
    parts.terms.add_load("gravity", weights.collect());
    let loose = attached::loose_vertices(cloth, &piece, &masses);
    attached::add_forces(cloth, &piece, &loose, parts)?;
    add_vertices(cloth, &piece, &supports, &masses, &loose, parts)?;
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

fn add_vertices(
    cloth: &Cloth,
    piece: &Piece,
    supports: &Supports,
    masses: &[f64],
    loose: &[bool],
    parts: &mut Parts,
) -> Result<(), ModelError> {
    let (rate, coefficient) = match cloth.drag {
        Drag::Rate(rate) => (rate, 0.0),
        Drag::Coefficient(coefficient) => (0.0, coefficient),
    };
    if !is_non_negative(rate + coefficient) {
        return Err(Part::Drag
            .error(format!("a drag of {} would add energy", rate + coefficient), "give zero or more"));
    }
    let loose_count = loose.iter().filter(|&&loose| loose).count();
    if loose_count > 0 {
        parts
            .warnings
            .push(format!("{loose_count} vertices belong to no triangle or spring, and stay where they are"));
    }
    for (vertex, start) in start_positions(cloth, piece)?.into_iter().enumerate() {
        let held = if loose[vertex] { [Some(0.0); 3] } else { supports.held[vertex] };
        let start = Vec3::from_fn(|axis, _| {
            if held[axis].is_some() { piece.surface.positions[vertex][axis] } else { start[axis] }
        });
        parts.vertices.push(Vertex {
            node: piece.node(vertex),
            start,
            held,
            mass: masses[vertex],
            drag: rate * masses[vertex] + coefficient,
        });
    }
    Ok(())
}

fn start_positions(cloth: &Cloth, piece: &Piece) -> Result<Vec<Vec3>, ModelError> {
    let mut positions = piece.surface.positions.clone();
    if let Some(start) = &cloth.start {
        if start.len() != piece.vertex_of.len() || !start.iter().all(is_finite) {
            let remedy =
                format!("give a finite position for each of the mesh's {} vertices", piece.vertex_of.len());
            return Err(Part::Start.error(format!("{} positions do not make a start", start.len()), remedy));
        }
        piece.vertex_of.iter().zip(start).for_each(|(&vertex, &position)| positions[vertex] = position);
    }
    Ok(positions)
}
