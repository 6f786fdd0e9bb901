//! A cloth of cubic triangles.

mod bands;
mod brief;
mod laying;
mod membrane;
mod plates;
mod rims;
mod shell;

pub use brief::remeshing;
pub use laying::{lay, outputs};
pub use shell::Shell;

use super::bending::RestBending;
use super::parts::Parts;
use super::supports::Supports;
use crate::description::CutCloth;
use crate::discretization::curved::Curved;
use crate::discretization::piece::Piece;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::cubic;

/// `piece` has the shell's facets as its surface.
pub fn add(
    cloth: &CutCloth,
    shell: Shell,
    piece: &Piece,
    (supports, resting): (&Supports, &RestBending),
    parts: &mut Parts,
) -> Curved {
    let is_rigid = Vec::from_iter(shell.mesh.nodes.iter().map(|nodes| supports.move_as_one(nodes)));
    let membranes = membrane::add(cloth, &shell, piece, parts);
    let (plates, bent) =
        plates::Plates { cloth, shell: &shell, piece, supports, resting, is_rigid: &is_rigid }.add(parts);
    let [mut masses, mut areas] = [(); 2].map(|()| vec![0.0; piece.nodes.len()]);
    for (triangle, nodes) in shell.mesh.nodes.iter().enumerate() {
        let density = piece.fabric(cubic::first_facet(triangle)).density
            * shell.fullness[shell.mesh.cells[triangle].root()];
        for (&node, area) in nodes.iter().zip(shell.shapes[triangle].node_areas()) {
            masses[node] += density * area;
            areas[node] += area;
        }
    }
    let fine = Mesh::of_surface(&piece.surface, &Vec::from_iter(0..piece.nodes.len()), piece.mesh.unit);
    let gauge = cloth.gauge_for(shell.shapes.iter().map(|shape| shape.area()).sum());
    Curved {
        mesh: shell.mesh,
        laid: None,
        outputs: None,
        fine,
        membranes,
        plates,
        bent,
        is_rigid,
        masses,
        areas,
        gauge,
        last_stresses: Default::default(),
        last_strains: Default::default(),
    }
}
