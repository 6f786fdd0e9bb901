//! Descriptions of what strengthens a cloth: cables, tapes, battens, sheets and patches.

use serde::{Deserialize, Serialize};

use super::attachments::Selection;
use super::error::Part;
use crate::numerics::math::Vec3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MemberKind {
    Cable,
    Tape,
    /// With its rigidity.
    Batten(f64),
    Sheet,
}

impl MemberKind {
    /// In a scene.
    pub fn key(self) -> &'static str {
        match self {
            Self::Cable => "cable",
            Self::Tape => "tape",
            Self::Batten(_) => "batten",
            Self::Sheet => "sheet",
        }
    }
}

/// How tightly a member is set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trim {
    Length(f64),
    Tension(f64),
    Load(f64),
}

/// A cable, a tape, a batten or a sheet. Those that run along edges follow them as the mesh is refined.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    pub(crate) name: String,
    pub(crate) kind: MemberKind,
    pub(crate) vertices: Selection,
    pub(crate) stiffness: Option<f64>,
    pub(crate) trim: Trim,
    pub(crate) is_sliding: bool,
    pub(crate) anchors: Vec<Vec3>,
    pub(crate) weight: f64,
}

impl Member {
    pub(crate) fn new(name: impl Into<String>, kind: MemberKind, vertices: Selection) -> Self {
        Self {
            name: name.into(),
            kind,
            vertices,
            stiffness: None,
            trim: Trim::Tension(0.0),
            is_sliding: false,
            anchors: Vec::new(),
            weight: 0.0,
        }
    }

    /// A cable or a tape along the edges between the selected vertices. It never pushes.
    pub fn cable(name: impl Into<String>, vertices: Selection) -> Self {
        Self::new(name, MemberKind::Cable, vertices)
    }

    /// A straight batten or spar along them, with the bending rigidity `EI` (N m²) in every direction.
    pub fn batten(name: impl Into<String>, vertices: Selection, rigidity: f64) -> Self {
        Self::new(name, MemberKind::Batten(rigidity), vertices)
    }

    /// A rope from one vertex to a fixed point (m).
    pub fn sheet(name: impl Into<String>, vertex: Selection, anchor: [f64; 3]) -> Self {
        Self::new(name, MemberKind::Sheet, vertex).anchor(anchor)
    }

    /// Sets its tension over its strain, `EA` (N). Only a batten, and a member with a [load](Self::load), can do without.
    #[must_use]
    pub fn stiffness(self, stiffness: f64) -> Self {
        Self { stiffness: Some(stiffness), ..self }
    }

    /// Sets the length that it is cut to (m), which is otherwise that of its line.
    #[must_use]
    pub fn length(self, length: f64) -> Self {
        Self { trim: Trim::Length(length), ..self }
    }

    /// Cuts it to have this tension (N) when it is as long as its line.
    #[must_use]
    pub fn tension(self, tension: f64) -> Self {
        Self { trim: Trim::Tension(tension), ..self }
    }

    /// Keeps its tension at `load` (N), whatever its length, as a weight over a pulley would.
    #[must_use]
    pub fn load(self, load: f64) -> Self {
        Self { trim: Trim::Load(load), ..self }
    }

    /// Lets a cable slide in a pocket without friction, so that it has one tension. Only its ends are fixed.
    #[must_use]
    pub fn sliding(self, is_sliding: bool) -> Self {
        Self { is_sliding, ..self }
    }

    /// Carries a cable on from the nearer end of its line to a fixed point (m).
    #[must_use]
    pub fn anchor(mut self, point: [f64; 3]) -> Self {
        self.anchors.push(point.into());
        self
    }

    /// Sets its mass per length along the cloth (kg/m).
    #[must_use]
    pub fn weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }
}

/// Each with the part that takes the blame for it.
pub fn with_parts(members: &[Member]) -> impl Iterator<Item = (&Member, Part)> {
    members.iter().enumerate().map(|(index, member)| {
        let key = member.kind.key();
        (member, Part::Listed(key, members[..index].iter().filter(|other| other.kind.key() == key).count()))
    })
}

/// A patch: more layers of the cloth's own fabric on a region, with the same grain.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reinforcement {
    pub(crate) region: Selection,
    pub(crate) radius: Option<f64>,
    pub(crate) layers: f64,
}

impl Reinforcement {
    /// Adds `layers` to the triangles whose middles are in a box or a sphere, or else whose vertices are all selected.
    pub fn new(region: Selection, layers: f64) -> Self {
        Self { region, radius: None, layers }
    }

    /// Covers all that is within `radius` (m) of the selected corner or side instead.
    #[must_use]
    pub fn radius(self, radius: f64) -> Self {
        Self { radius: Some(radius), ..self }
    }
}
