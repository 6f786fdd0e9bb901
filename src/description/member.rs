//! Descriptions of what strengthens a cloth: cables, tapes, battens, sheets and patches.

use super::selection::Selection;
use crate::numerics::math::Vec3;

keys! {
    /// A cable, a tape, a batten or a sheet. Those that run along edges follow them as the mesh is refined.
    pub struct Member(flat vertices: Selection;) {
        /// Its name in tables and probes. The default is `CLOTH.cable0`, and so on.
        default name: String = String::new();
        /// Its tension over its strain, `EA` (N). Only a batten, and a member with a `load`, can do without.
        optional stiffness: f64 [FORCE, positive, varied] => stiffness(stiffness);
        flat trim: Option<Trim>;
        /// A batten's rigidity `EI` in every direction, which it must have.
        optional rigidity "bending": f64 [BEAM_RIGIDITY, positive, varied];
        /// The fixed point of a sheet, which it must have.
        optional made_fast "anchor": Vec3 [LENGTH];
        /// Fixed points to which a cable runs on, each from the nearer end of its line.
        list anchors: Vec3 [LENGTH];
        /// Whether a cable slides in a pocket without friction, so that it has one tension. Only its ends are then fixed.
        default is_sliding "sliding": bool = false => sliding(is_sliding);
        /// Its mass per length along the cloth (kg/m). A sheet has none.
        default weight: f64 [LINEAR_DENSITY, varied] = 0.0 => weight(weight);
    }

    /// A patch: more layers of the cloth's own fabric, with the same grain. It covers the triangles whose middles are in a box or a sphere, or
    /// else whose vertices are all selected.
    pub struct Reinforcement(
        flat region: Selection;
        /// The layers that it adds.
        required layers: f64 [RATIO, positive];
    ) {
        /// It then covers all that is within this distance (m) of the selected corner or side.
        optional radius: f64 [LENGTH, positive] => radius(radius);
    }
}

/// How tightly a member is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trim {
    Length(f64),
    Tension(f64),
    Load(f64),
}

one_of! {
    Trim {
        /// The length that it is cut to, which is otherwise that of its line.
        "length": f64 [LENGTH, positive, varied] = (length) => (Self::Length(length));
        /// Instead, the tension that it has when it is as long as its line.
        "tension": f64 [FORCE, varied] = (tension) => (Self::Tension(tension));
        /// Instead, a tension that a cable or a sheet keeps at any length.
        "load": f64 [FORCE, positive, varied] = (load) => (Self::Load(load));
    }
}

impl Member {
    /// A cable or a tape along the edges between the selected vertices. It never pushes.
    pub fn cable(name: impl Into<String>, vertices: Selection) -> Self {
        Self { name: name.into(), ..Self::stating(vertices) }
    }

    /// A straight batten or spar along them, with the bending rigidity `EI` (N m²) in every direction.
    pub fn batten(name: impl Into<String>, vertices: Selection, rigidity: f64) -> Self {
        Self { rigidity: Some(rigidity), ..Self::cable(name, vertices) }
    }

    /// A rope from one vertex to a fixed point (m).
    pub fn sheet(name: impl Into<String>, vertex: Selection, anchor: impl Into<Vec3>) -> Self {
        Self { made_fast: Some(anchor.into()), ..Self::cable(name, vertex) }
    }

    /// Sets the length that it is cut to (m), which is otherwise that of its line.
    #[must_use]
    pub fn length(self, length: f64) -> Self {
        Self { trim: Some(Trim::Length(length)), ..self }
    }

    /// Cuts it to have this tension (N) when it is as long as its line.
    #[must_use]
    pub fn tension(self, tension: f64) -> Self {
        Self { trim: Some(Trim::Tension(tension)), ..self }
    }

    /// Keeps its tension at `load` (N), whatever its length, as a weight over a pulley would.
    #[must_use]
    pub fn load(self, load: f64) -> Self {
        Self { trim: Some(Trim::Load(load)), ..self }
    }

    /// Carries a cable on from the nearer end of its line to a fixed point (m).
    #[must_use]
    pub fn anchor(mut self, point: impl Into<Vec3>) -> Self {
        self.anchors.push(point.into());
        self
    }

    pub(crate) fn trim(&self) -> Trim {
        self.trim.unwrap_or(Trim::Tension(0.0))
    }

    /// Whether it runs along edges, as all but a sheet do.
    pub(crate) fn is_along_edges(&self) -> bool {
        self.made_fast.is_none()
    }

    pub(crate) fn fixed_points(&self) -> Vec<Vec3> {
        self.made_fast.iter().chain(&self.anchors).copied().collect()
    }
}

impl Reinforcement {
    /// Adds `layers` to the triangles whose middles are in a box or a sphere, or else whose vertices are all selected.
    pub fn new(region: Selection, layers: f64) -> Self {
        Self::stating(region, layers)
    }
}
