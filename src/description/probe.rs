//! The quantities that a run follows, and that a study gives error bars.

use crate::document::{InputError, Table};
use crate::numerics::math::Vec3;
use crate::schema::{ByHand, Context, Keys, Unit, refuse_keys};

/// The `reaction` of all the supports together.
pub(crate) const TOTAL: &str = "total";

keys! {
    /// A quantity to follow from step to step. A vector gives one reading for each axis, such as `tip_x`.
    #[by_hand]
    pub struct Probe(flat target: Observable;) {
        /// The default is the name of its member, its load or its side, or else the key of what it measures.
        default name: String = String::new();
        /// What is read of a `side`: its mean position by length, that of its lowest or its highest point, or its length.
        default reading "read": SideReading = SideReading::Mean;
        /// The only cloth that is measured.
        optional cloth: String => cloth(name: impl Into<String>);
        /// The axes that are read of a vector.
        default axes: [bool; 3] = [true; 3] => axes(axes);
    }
}

/// What a probe measures.
#[derive(Clone, Debug)]
pub enum Observable {
    Point(Vec3),
    Vertex(usize),
    CenterOfMass,
    Reaction(String),
    Energy(String),
    YarnStrain,
    Shadow(Vec3),
    PeakStress,
    PeakDisplacement,
    Member(String),
    Air(AirLoad),
    Side(String),
    Camber(f64),
    Twist(f64),
}

one_of! {
    Observable {
        /// The position of the material that rests nearest to this point, on any mesh.
        "point": Vec3 [LENGTH] = (point) => (Self::Point(point));
        /// The position of a vertex of the first cloth.
        "vertex": usize = (vertex) => (Self::Vertex(vertex));
        /// The centre of mass.
        "center": Center = (Center::Mass) => (Self::CenterOfMass);
        /// The force of a named pin, handle or obstacle, or with `"total"` of all the supports.
        "reaction": String = (name) => (Self::Reaction(name));
        /// A column of `energy.csv`, such as `"bending"`.
        "energy": String = (column) => (Self::Energy(column));
        /// The largest extension along a yarn.
        "strain": Strain = (Strain::Yarn) => (Self::YarnStrain);
        /// The area of the shadow along a direction, from 4,096 exact cuts.
        "shadow": Vec3 = (direction) => (Self::Shadow(direction));
        /// The largest principal force per width.
        "stress": Extreme = (Extreme::Peak) => (Self::PeakStress);
        /// The farthest move of a vertex from its start.
        "displacement": Extreme = (Extreme::Peak) => (Self::PeakDisplacement);
        /// The greatest force in the cable, the batten or the sheet of this name.
        "member": String = (name) => (Self::Member(name));
        /// One of the wind's loads.
        "air": AirLoad = (load) => (Self::Air(load));
        /// A panel's side, or the `"hem"` or the `"outline"` of any cloth.
        "side": String = (name) => (Self::Side(name));
        /// The depth over the chord of a sail's level section, at this share of its height.
        "camber": f64 = (height) => (Self::Camber(height));
        /// The turn of such a section from the foot as it was placed, toward the side of the camber.
        "twist": f64 = (height) => (Self::Twist(height));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Center {
    Mass,
}

choices!(Center: "mass" => Mass);

#[derive(Clone, Copy, PartialEq)]
enum Strain {
    Yarn,
}

choices!(Strain: "yarn" => Yarn);

#[derive(Clone, Copy, PartialEq)]
enum Extreme {
    Peak,
}

choices!(Extreme: "peak" => Peak);

impl ByHand for Probe {
    fn by_hand(table: Table<'_>, context: &mut Context) -> Result<Self, InputError> {
        let (key, value) = table.one_of(&Observable::names())?;
        if key != "side" {
            refuse_keys(table, &["read"], "only a `side` has a `read`", "leave it out")?;
        }
        let name = if ["member", "air", "side"].contains(&key) { value.text()? } else { key };
        Self::new(name, Observable::read_keys(table, Unit::NONE, context)?).amend(
            (table, Unit::NONE),
            &[],
            context,
        )
    }
}

/// What a probe reads of a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

choices!(SideReading: "mean" => Mean, "lowest" => Lowest, "highest" => Highest, "length" => Length);

/// One of the [wind's loads](crate::Aerodynamics).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

choices!(AirLoad:
    "force" => Force, "moment" => Moment, "lift" => Lift, "drag" => Drag, "drive" => Drive, "side_force" => SideForce,
    "heeling_moment" => HeelingMoment, "center_of_effort" => CenterOfEffort,
);

impl Probe {
    pub(crate) fn new(name: impl Into<String>, target: Observable) -> Self {
        Self { name: name.into(), ..Self::stating(target) }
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
    pub fn point(name: impl Into<String>, point: impl Into<Vec3>) -> Self {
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
        Self::new(name, Observable::Reaction(of.unwrap_or(TOTAL).into()))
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
    pub fn shadow(name: impl Into<String>, direction: impl Into<Vec3>) -> Self {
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

    /// The camber of a sail's [section](crate::Section) at a share of its height.
    pub fn camber(name: impl Into<String>, height: f64) -> Self {
        Self::new(name, Observable::Camber(height))
    }

    /// The twist of a sail's [section](crate::Section) at a share of its height (rad).
    pub fn twist(name: impl Into<String>, height: f64) -> Self {
        Self::new(name, Observable::Twist(height))
    }

    /// Follows the panels' sides of a name. Any cloth also has an `"outline"`, and a `"hem"`, which is its lowest rim at rest.
    pub fn side(name: impl Into<String>, side: impl Into<String>, reading: SideReading) -> Self {
        Self { reading, ..Self::new(name, Observable::Side(side.into())) }
    }
}
