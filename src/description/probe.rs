//! The quantities that a run follows, and that a study gives error bars.

use serde::{Deserialize, Serialize};

use crate::numerics::math::Vec3;

/// What a probe measures.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Observable {
    Point(Vec3),
    Vertex(usize),
    CenterOfMass,
    Reaction(Option<String>),
    Energy(String),
    YarnStrain,
    Shadow(Vec3),
    PeakStress,
    PeakDisplacement,
    Member(String),
    Air(AirLoad),
    Side(String, SideReading),
}

/// What a probe reads of a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SideReading {
    /// Its mean position, by its length at rest.
    Mean,
    /// The position of its lowest vertex.
    Lowest,
    /// The position of its highest point.
    Highest,
    /// Its length.
    Length,
}

/// One of the [wind's loads](crate::Aerodynamics).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum AirLoad {
    /// A vector.
    Force,
    /// A vector, about the origin.
    Moment,
    /// Across the apparent wind.
    Lift,
    /// Along it.
    Drag,
    /// Along the heading.
    Drive,
    /// Across the heading, to leeward.
    SideForce,
    /// About the heading, to leeward.
    HeelingMoment,
    /// A point.
    CenterOfEffort,
}

/// A quantity to follow from step to step. A vector gives one reading for each axis, such as `tip_x`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Probe {
    pub(crate) name: String,
    pub(crate) target: Observable,
    pub(crate) cloth: Option<String>,
    pub(crate) axes: [bool; 3],
}

impl Probe {
    pub(crate) fn new(name: impl Into<String>, target: Observable) -> Self {
        Self { name: name.into(), target, cloth: None, axes: [true; 3] }
    }

    /// What is followed in a scene that has no probes.
    pub(crate) fn defaults(has_sails: bool) -> Vec<Self> {
        let of_sails = [Self::air("drive", AirLoad::Drive), Self::air("side_force", AirLoad::SideForce)];
        [Self::center_of_mass("center"), Self::energy("energy", "total")]
            .into_iter()
            .chain(of_sails.into_iter().filter(|_| has_sails))
            .collect()
    }

    /// The position of the material that rests nearest to `point` (m).
    pub fn point(name: impl Into<String>, point: [f64; 3]) -> Self {
        Self::new(name, Observable::Point(point.into()))
    }

    /// The position of a vertex, counted from zero in the mesh's order.
    pub fn vertex(name: impl Into<String>, vertex: usize) -> Self {
        Self::new(name, Observable::Vertex(vertex))
    }

    /// The position of the centre of mass.
    pub fn center_of_mass(name: impl Into<String>) -> Self {
        Self::new(name, Observable::CenterOfMass)
    }

    /// The force of the support or obstacle that is named, or else of all the supports.
    pub fn reaction(name: impl Into<String>, of: Option<&str>) -> Self {
        Self::new(name, Observable::Reaction(of.map(Into::into)))
    }

    /// A column of `energy.csv`, such as `"bending"`.
    pub fn energy(name: impl Into<String>, column: impl Into<String>) -> Self {
        Self::new(name, Observable::Energy(column.into()))
    }

    /// The largest extension of a yarn.
    pub fn yarn_strain(name: impl Into<String>) -> Self {
        Self::new(name, Observable::YarnStrain)
    }

    /// The area of the shadow along a direction.
    pub fn shadow(name: impl Into<String>, direction: [f64; 3]) -> Self {
        Self::new(name, Observable::Shadow(direction.into()))
    }

    /// The greatest principal force per width.
    pub fn peak_stress(name: impl Into<String>) -> Self {
        Self::new(name, Observable::PeakStress)
    }

    /// The farthest that any of the cloth is from where it started.
    pub fn peak_displacement(name: impl Into<String>) -> Self {
        Self::new(name, Observable::PeakDisplacement)
    }

    /// The greatest force along a [member](crate::Member). Compression is negative.
    pub fn member(name: impl Into<String>, member: impl Into<String>) -> Self {
        Self::new(name, Observable::Member(member.into()))
    }

    /// One of the wind's loads.
    pub fn air(name: impl Into<String>, load: AirLoad) -> Self {
        Self::new(name, Observable::Air(load))
    }

    /// Follows the panels' sides of a name. Any cloth also has an `"outline"`, and a `"hem"`, which is its lowest rim at rest.
    pub fn side(name: impl Into<String>, side: impl Into<String>, reading: SideReading) -> Self {
        Self::new(name, Observable::Side(side.into(), reading))
    }

    /// Measures only the cloth of this name.
    #[must_use]
    pub fn cloth(self, name: impl Into<String>) -> Self {
        Self { cloth: Some(name.into()), ..self }
    }

    /// Reads only some of x, y and z.
    #[must_use]
    pub fn axes(self, axes: [bool; 3]) -> Self {
        Self { axes, ..self }
    }
}
