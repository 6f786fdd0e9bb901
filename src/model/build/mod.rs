//! From descriptions to an assembled model.

mod attached;
mod bending;
mod cloth;
mod contact;
mod cutting;
mod given;
mod handles;
mod imperfection;
mod lattice;
mod locking_free;
mod membrane;
mod metric;
mod names;
mod pattern;
mod refinement;
mod seams;
mod select;
mod springs;
mod supports;

use std::sync::Arc;

use nalgebra_sparse::CscMatrix;

use self::names::{check_for_windows, check_name};
use super::cloth::Stage;
use super::motion::{Grasp, Orbit, Schedule};
use super::tearing::{Breakable, Damage};
use super::{Assembled, Description, ModelError, Part, Piece, Rest, Support};
use crate::energy::{Air, Configuration, Layout, Node, Nodes, Plate, Potential, Spring, Terms};
use crate::linear::{LinearError, LinearSolver, Pattern, Solver, SymmetricMatrix};
use crate::math::{Vec3, add_scaled, extent, is_finite};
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
    sets: usize,
    supports: Vec<Holder>,
    handles: Vec<(Holder, Schedule)>,
    anchors: Vec<Node>,
    springs: Vec<(String, Spring, bool)>,
    breakables: Vec<Breakable>,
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

/// A support's name, and the nodes and axes that it holds.
struct Holder(String, Vec<(Node, usize)>);

impl Holder {
    fn placed(self, layout: &Layout) -> Support {
        Support {
            name: self.0,
            unknowns: self
                .1
                .into_iter()
                .map(|(node, axis)| (layout.unknowns(node).start + axis, axis))
                .collect(),
        }
    }
}

impl Parts {
    /// Refuses a support's `name` that is empty or taken.
    fn check_support(&self, name: &str, part: Part) -> Result<(), ModelError> {
        let mut holders = self.supports.iter().chain(self.handles.iter().map(|handle| &handle.0));
        part.require(
            !name.is_empty() && !name.contains(char::is_control) && holders.all(|holder| holder.0 != name),
            format!("the name {name:?} is empty, unprintable or taken"),
            "give each pin and handle its own name",
        )
    }
}

pub(super) fn assemble(description: Arc<Description>, damage: Vec<Damage>) -> Result<Assembled, ModelError> {
    let Description { cloths, gravity, .. } = &*description;
    if cloths.is_empty() {
        return Err(ModelError::new("there is no cloth", "add a [[cloth]]"));
    }
    if !is_finite(gravity) {
        return Err(ModelError::new("gravity is not finite", "give three finite components"));
    }
    let mut parts = Parts::default();
    let (mut pieces, mut givens) = (Vec::<Piece>::new(), Vec::new());
    for (index, cloth) in cloths.iter().enumerate() {
        let known = parts.warnings.len();
        let added = check_name(&cloth.name, pieces.iter().map(|piece| &piece.name))
            .and_then(|()| check_for_windows(&cloth.name, &mut parts.warnings))
            .and_then(|()| cloth::add(cloth, (index, &damage[index]), *gravity, &mut parts));
        let (piece, given) = added.map_err(|error| error.in_cloth(index, &cloth.name))?;
        pieces.push(piece);
        givens.push(given);
        parts.warnings[known..]
            .iter_mut()
            .for_each(|warning| *warning = format!("cloth {:?}: {warning}", cloth.name));
    }

    for (index, cloth) in cloths.iter().enumerate() {
        springs::add(cloth, (index, &damage[index]), &pieces, &givens, &mut parts)
            .map_err(|error| error.in_cloth(index, &cloth.name))?;
    }

    let (contact, courses) = contact::build(&description, &pieces, &mut parts)?;
    let potential = Potential::new(&parts.nodes, parts.terms);
    let size = potential.pattern.size();
    let [mut start, mut velocity, mut travel, mut mass, mut drag] = [(); 5].map(|()| vec![0.0; size]);
    let mut free = vec![true; size];
    for vertex in &parts.vertices {
        for (axis, unknown) in potential.layout.unknowns(vertex.node).enumerate() {
            start[unknown] = vertex.start[axis];
            free[unknown] = vertex.held[axis].is_none();
            velocity[unknown] = if free[unknown] { vertex.velocity[axis] } else { 0.0 };

            travel[unknown] = vertex.held[axis].unwrap_or(0.0);
            mass[unknown] = vertex.mass;
            drag[unknown] = vertex.drag;
        }
    }
    let largest = pieces.iter().map(|piece| extent(&piece.surface.positions)).fold(0.0, f64::max);
    // A lone point mass has no size, and any length serves.
    let length = if largest > 0.0 { largest } else { 1.0 };
    let metric = metric::rotation_metric(&potential, &parts.links, length);
    let space = Space {
        pattern: with_stitches(&potential, &pieces),
        free,
        body: potential.pattern.components(),
        mass,
        metric,
        length,
    };
    let layout = &potential.layout;
    Ok(Assembled {
        supports: parts.supports.into_iter().map(|holder| holder.placed(layout)).collect(),
        handles: parts
            .handles
            .into_iter()
            .map(|(holder, schedule)| Grasp { support: holder.placed(layout), schedule })
            .collect(),
        has_imperfection: cloths.iter().any(|cloth| cloth.imperfection.is_some()),
        is_newly_sewn: cloths.iter().any(|cloth| cloth.is_unsewn() || cloth.stage == Stage::Drawn),
        unsewn: None,
        description,
        damage,
        breakables: parts.breakables,
        pieces,
        potential,
        contact,
        courses,
        anchors: parts.anchors,
        springs: parts.springs,
        airs: parts.airs,
        velocity,
        orbits: parts.orbits,
        frictional: parts.frictional,
        sets: parts.sets,
        reach: length,
        space: Arc::new(space),
        start,
        travel,
        drag,
        warnings: parts.warnings,
    })
}

/// The Hessian's pattern, with room for the threads that close open seams.
fn with_stitches(potential: &Potential, pieces: &[Piece]) -> Arc<Pattern> {
    let stitches = pieces.iter().flat_map(|piece| {
        piece
            .seams
            .stitches
            .iter()
            .map(|stitch| potential.layout.block(stitch.ends.map(|end| piece.node(end))))
    });
    let mut stitches = stitches.peekable();
    if stitches.peek().is_some() {
        Arc::new(potential.pattern.with(stitches))
    } else {
        potential.pattern.clone()
    }
}

/// Prepares a start whose seams are welded where the panels lie, and tells whether that is a valid one.
pub fn weld_in_place(model: &mut Assembled) -> bool {
    let points = model.contact.points(&model.potential.layout, &model.start, &model.placements(0.0));
    model.contact.world.crossings(&points).is_empty() && prepare_start(model).is_ok()
}

/// Checks the start, sets the elements' own unknowns, and opens every gap.
pub fn prepare_start(model: &mut Assembled) -> Result<(), ModelError> {
    let (potential, limited) = (&model.potential, !model.is_newly_sewn);
    let energies = potential.energies(&Configuration { limited, ..potential.at(&model.start, 0.0, 1.0) });
    if let Some((term, _)) = energies.iter().find(|term| !term.1.is_finite()) {
        if model.is_newly_sewn {
            let remedy =
                "check the seams' directions, and make a tube of two or more panels that face each other";
            return Err(ModelError::new("closing the seams folds the cloth flat onto itself", remedy));
        }
        let remedy =
            "start within the extension limit, and check the sizes and units of the mesh and the fabric";
        return Err(ModelError::new(format!("the {term} energy is not finite at the start"), remedy));
    }
    let mut cloths = model.description.cloths.iter();
    if cloths.any(|cloth| cloth.start.is_some() || cloth.rest != Rest::Mesh || !cloth.creases.is_empty()) {
        let singular = |error| match error {
            LinearError::OutOfMemory => {
                ModelError::new("the elements do not fit in memory", "use a coarser mesh")
            }
            _ => ModelError::new("the elements cannot be set up", "check the mesh for slivers"),
        };
        relax(potential, &model.space.metric, &mut model.start).map_err(singular)?;
    }
    model.reach += contact::span(model);
    contact::separate(model)
}

/// Sets the elements' own unknowns to their best for the vertices at `x`.
/// The energy is quadratic in them, so one solve does it.
pub fn relax(potential: &Potential, metric: &CscMatrix<f64>, x: &mut [f64]) -> Result<(), LinearError> {
    let (mut gradient, mut hessian) = (vec![0.0; x.len()], SymmetricMatrix::zeros(potential.pattern.clone()));
    potential.linearize(
        &Configuration { limited: false, ..potential.at(x, 0.0, 1.0) },
        &mut gradient,
        &mut hessian,
    );
    let mut internal = vec![false; x.len()];
    potential.layout.scalars().for_each(|node| internal[potential.layout.unknowns(node).start] = true);
    let mut solver = Solver::new(LinearSolver::Direct, potential.pattern.clone(), internal, metric);
    solver.set_matrix(&hessian, 0.0, false);
    add_scaled(x, -1.0, &solver.solve(&gradient, 0.0)?);
    Ok(())
}
