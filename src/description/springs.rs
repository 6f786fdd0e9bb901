//! Descriptions of springs, and of cloth that is made of them.

use super::selection::Selection;
use crate::numerics::math::Vec3;

keys! {
    /// A spring between two `vertices`, or one from each selected vertex to an `anchor` or `to` another selection. Its tension is
    /// `k (l − L)(1 + β ε²) + c dl/dt`, with `ε = (l − L)/L`.
    pub struct Spring(
        flat vertices: Selection;
        /// Its `k`.
        required stiffness: f64 [STIFFNESS, positive, varied];
    ) {
        flat far_end: Option<FarEnd>;
        /// Its `β`.
        default stiffening: f64 [RATIO, varied] = 0.0 => stiffening(stiffening);
        /// Its rest length `L` (m). By default it is slack where its ends rest.
        optional length: f64 [LENGTH, positive, varied] => length(length);
        /// Its `c` (N s/m).
        default damping: f64 [DAMPING] = 0.0 => damping(damping);
        /// Whether it is a cable, which never pushes, even with its damper.
        default is_cable "cable": bool = false => cable(is_cable);
        /// The strain `ε` past which it breaks.
        optional tear: f64 [RATIO, positive] => tear(strain);
    }

    /// The vertices at the far ends of springs.
    pub struct Partners(flat vertices: Selection;) {
        /// Their cloth. The default is the spring's own.
        optional cloth: String;
    }

    /// Equal masses on a rectangle of `cells`, and the springs between them. Its triangles only meet the air and contact. The springs are the model,
    /// so it cannot be refined.
    pub struct Lattice(
        /// The mass of each node.
        required mass: f64 [MASS, positive, varied];
        /// The stiffness to the next node along each axis.
        required structural: f64 [STIFFNESS, positive, varied];
    ) {
        /// The stiffness along both diagonals of each cell (N/m).
        default shear: f64 [STIFFNESS, varied] = 0.0 => shear(stiffness);
        /// The stiffness to the node that is `reach` away along each axis.
        default bending: f64 [STIFFNESS, varied] = 0.0;
        /// It is 2 or 3.
        default reach: usize [RATIO, positive] = 2;
        /// Every spring's `β`.
        default stiffening: f64 [RATIO, varied] = 0.0 => stiffening(stiffening);
        /// Every spring's `c` (N s/m).
        default damping: f64 [DAMPING] = 0.0 => damping(damping);
        /// Its thickness in contact (m).
        default thickness: f64 [LENGTH, positive, varied] = 1e-3 => thickness(thickness);
    }
}

#[derive(Clone, Debug)]
pub enum FarEnd {
    Anchor(Vec3),
    Nearest(Partners),
}

one_of! {
    FarEnd {
        /// A fixed point.
        "anchor": Vec3 [LENGTH] = (point) => (Self::Anchor(point));
        /// Other vertices, of which each spring goes to the nearest.
        "to": Partners = (partners) => (Self::Nearest(partners));
    }
}

impl Spring {
    /// A linear spring of stiffness `k` (N/m) between two vertices, slack where they rest.
    pub fn new(ends: [usize; 2], stiffness: f64) -> Self {
        Self::stating(Selection::Vertices(ends.into()), stiffness)
    }

    /// One from each selected vertex to a fixed point (m).
    pub fn anchored(vertices: Selection, anchor: impl Into<Vec3>, stiffness: f64) -> Self {
        Self { far_end: Some(FarEnd::Anchor(anchor.into())), ..Self::stating(vertices, stiffness) }
    }

    /// One from each selected vertex to the nearest of the `others`, which are of the cloth named `cloth`.
    pub fn across(vertices: Selection, cloth: impl Into<String>, others: Selection, stiffness: f64) -> Self {
        let partners = Partners { vertices: others, cloth: Some(cloth.into()) };
        Self { far_end: Some(FarEnd::Nearest(partners)), ..Self::stating(vertices, stiffness) }
    }
}

impl Lattice {
    /// Nodes of `mass` (kg), each joined to the next along both axes by a spring of stiffness `structural` (N/m).
    pub fn new(mass: f64, structural: f64) -> Self {
        Self::stating(mass, structural)
    }

    /// Adds springs of this stiffness (N/m) to the nodes that are `reach` away along the axes: two or three.
    #[must_use]
    pub fn bending(self, bending: f64, reach: usize) -> Self {
        Self { bending, reach, ..self }
    }
}
