//! Descriptions of springs, and of cloth that is made of them.

use serde::{Deserialize, Serialize};

use super::attachments::Selection;
use crate::numerics::math::Vec3;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ends {
    Pair([usize; 2]),
    Anchored(Selection, Vec3),
    /// With the other cloth's name.
    Across(Selection, String, Selection),
}

/// A spring whose tension is `k (l − L)(1 + β ε²) + c l̇`, with `ε = (l − L)/L`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spring {
    pub(crate) ends: Ends,
    pub(crate) stiffness: f64,
    pub(crate) stiffening: f64,
    pub(crate) length: Option<f64>,
    pub(crate) damping: f64,
    pub(crate) is_cable: bool,
    pub(crate) tear: Option<f64>,
}

impl Spring {
    /// A linear spring of stiffness `k` (N/m) between two vertices, slack where they rest.
    pub fn new(ends: [usize; 2], stiffness: f64) -> Self {
        Self {
            ends: Ends::Pair(ends),
            stiffness,
            stiffening: 0.0,
            length: None,
            damping: 0.0,
            is_cable: false,
            tear: None,
        }
    }

    /// One from each selected vertex to a fixed point (m).
    pub fn anchored(vertices: Selection, anchor: Vec3, stiffness: f64) -> Self {
        Self { ends: Ends::Anchored(vertices, anchor), ..Self::new([0; 2], stiffness) }
    }

    /// One from each selected vertex to the nearest of the `others`, which are of the cloth named `cloth`.
    pub fn across(vertices: Selection, cloth: impl Into<String>, others: Selection, stiffness: f64) -> Self {
        Self { ends: Ends::Across(vertices, cloth.into(), others), ..Self::new([0; 2], stiffness) }
    }

    /// Sets `β`.
    #[must_use]
    pub fn stiffening(self, stiffening: f64) -> Self {
        Self { stiffening, ..self }
    }

    /// Sets the rest length `L` (m).
    #[must_use]
    pub fn length(self, length: f64) -> Self {
        Self { length: Some(length), ..self }
    }

    /// Sets `c` (N s/m).
    #[must_use]
    pub fn damping(self, damping: f64) -> Self {
        Self { damping, ..self }
    }

    /// Makes it a cable, which never pushes and has no tension while it is slack.
    #[must_use]
    pub fn cable(self, is_cable: bool) -> Self {
        Self { is_cable, ..self }
    }

    /// Sets the strain `ε` past which it breaks.
    #[must_use]
    pub fn tear(self, strain: f64) -> Self {
        Self { tear: Some(strain), ..self }
    }
}

/// Equal masses on a grid, and the [springs](Spring) between them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lattice {
    pub(crate) mass: f64,
    pub(crate) structural: f64,
    pub(crate) shear: f64,
    pub(crate) bending: f64,
    pub(crate) reach: usize,
    pub(crate) stiffening: f64,
    pub(crate) damping: f64,
    pub(crate) thickness: f64,
}

impl Lattice {
    /// Nodes of `mass` (kg), each joined to the next along both axes by a spring of stiffness `structural` (N/m).
    pub fn new(mass: f64, structural: f64) -> Self {
        Self {
            mass,
            structural,
            shear: 0.0,
            bending: 0.0,
            reach: 2,
            stiffening: 0.0,
            damping: 0.0,
            thickness: 1e-3,
        }
    }

    /// Adds springs of this stiffness (N/m) along both diagonals of each cell.
    #[must_use]
    pub fn shear(self, shear: f64) -> Self {
        Self { shear, ..self }
    }

    /// Adds springs of this stiffness (N/m) to the nodes that are `reach` away along the axes: two or three.
    #[must_use]
    pub fn bending(self, bending: f64, reach: usize) -> Self {
        Self { bending, reach, ..self }
    }

    /// Sets every spring's `β`.
    #[must_use]
    pub fn stiffening(self, stiffening: f64) -> Self {
        Self { stiffening, ..self }
    }

    /// Sets every spring's `c` (N s/m).
    #[must_use]
    pub fn damping(self, damping: f64) -> Self {
        Self { damping, ..self }
    }

    /// Sets the thickness that contact uses (m). The default is 1 mm.
    #[must_use]
    pub fn thickness(self, thickness: f64) -> Self {
        Self { thickness, ..self }
    }
}
