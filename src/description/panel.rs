//! Descriptions of a flat pattern's pieces, and of the seams between them.

use serde::{Deserialize, Serialize};

use crate::geometry::mesh::Shape;
use crate::material::Fabric;
use crate::numerics::math::{Vec2, Vec3};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cut {
    Shape(Box<Shape>),
    /// The island of the mesh's UVs that is nearest to a point.
    Island(Vec3),
}

/// One flat piece of a cloth.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Panel {
    pub(crate) name: String,
    pub(crate) cut: Cut,
    pub(crate) fabric: Option<Fabric>,
    pub(crate) grain: Option<f64>,
    pub(crate) sides: Vec<(String, [usize; 2])>,
    /// The lines inside it that can be sewn to, or selected as sides are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) lines: Vec<(String, Vec<Vec2>)>,
    /// The corners of its outline that can be selected as sides are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) corners: Vec<(String, usize)>,
    /// What a pattern file draws on it.
    pub(crate) notches: Vec<Vec2>,
    pub(crate) inner_lines: Vec<Vec<Vec2>>,
}

impl Panel {
    /// A piece of a [sewn](super::Cloth::sewn) cloth. It starts where its shape is placed.
    pub fn new(name: impl Into<String>, shape: Shape) -> Self {
        Self { name: name.into(), cut: Cut::Shape(Box::new(shape)), ..Self::island(Vec3::zeros()) }
    }

    /// For a cloth that rests as its [UVs](super::Rest::Uv): the island that is nearest to `point` (m) in the mesh.
    pub fn island(point: Vec3) -> Self {
        Self {
            name: String::new(),
            cut: Cut::Island(point),
            fabric: None,
            grain: None,
            sides: Vec::new(),
            lines: Vec::new(),
            corners: Vec::new(),
            notches: Vec::new(),
            inner_lines: Vec::new(),
        }
    }

    pub(crate) fn marked(self, notches: Vec<Vec2>, inner_lines: Vec<Vec<Vec2>>) -> Self {
        Self { notches, inner_lines, ..self }
    }

    pub(crate) fn shape(&self) -> Option<&Shape> {
        if let Cut::Shape(shape) = &self.cut { Some(shape) } else { None }
    }

    /// Puts the origin of its shape at `origin` (m), and the shape's axes along two perpendicular directions.
    #[must_use]
    pub fn place(self, origin: [f64; 3], axes: [[f64; 3]; 2]) -> Self {
        self.with_shape(|shape| shape.place(origin.into(), axes.map(Vec3::from)))
    }

    /// [Wraps](Shape::wrap) its shape round a cylinder.
    #[must_use]
    pub fn wrap(self, radius: f64) -> Self {
        self.with_shape(|shape| shape.wrap(radius))
    }

    pub(crate) fn with_shape(self, change: impl FnOnce(Shape) -> Shape) -> Self {
        match self.cut {
            Cut::Shape(shape) => Self { cut: Cut::Shape(Box::new(change(*shape))), ..self },
            Cut::Island(_) => self,
        }
    }

    /// Cuts it from another fabric than the cloth's.
    #[must_use]
    pub fn fabric(self, fabric: Fabric) -> Self {
        Self { fabric: Some(fabric), ..self }
    }

    /// Sets the angle (rad) from its first axis to the warp, toward the second.
    #[must_use]
    pub fn grain(self, angle: f64) -> Self {
        Self { grain: Some(angle), ..self }
    }

    /// Names the outline from one corner to another, in the order of the corners, which count from zero.
    #[must_use]
    pub fn side(mut self, name: impl Into<String>, corners: [usize; 2]) -> Self {
        self.sides.push((name.into(), corners));
        self
    }

    /// Names a line through points of its shape (m), which the mesh follows. It serves as a side does, so a pocket can be sewn to it.
    #[must_use]
    pub fn line(mut self, name: impl Into<String>, points: Vec<[f64; 2]>) -> Self {
        self.lines.push((name.into(), points.into_iter().map(Vec2::from).collect()));
        self
    }
}

/// Which ends of a seam's lips meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    /// The first end of one meets the first end of the other.
    Same,
    /// The first end of one meets the last end of the other, as it does for panels that are drawn side by side.
    Opposite,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lips {
    Sides(Vec<Vec<String>>),
    Vertices(Vec<Vec<usize>>),
}

/// Joins two or more lines, its lips, vertex to vertex. The longer are gathered into the shortest.
///
/// Two lips carry bending as whole cloth does. Further lips, and those that are sewn to a line inside a panel, are flaps:
/// they turn freely, unless the seam has an [angle](Self::angle) or a [stiffness](Self::stiffness).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Seam {
    pub(crate) lips: Lips,
    pub(crate) direction: Direction,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) angle: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) stiffness: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) weight: Option<f64>,
}

impl Seam {
    fn new(lips: Lips, direction: Direction) -> Self {
        Self { lips, direction, angle: None, stiffness: None, weight: None }
    }

    /// Each lip is a run of panels' sides, such as `"front.left"`. With a leading minus, a side runs backward.
    pub fn sides(first: &[&str], second: &[&str], direction: Direction) -> Self {
        Self::of_sides(&[first, second], direction)
    }

    /// Joins any number of lips, each a list of sides. Each runs in this `direction` to the first.
    pub fn of_sides(lips: &[&[&str]], direction: Direction) -> Self {
        let lips = lips.iter().map(|names| names.iter().map(ToString::to_string).collect());
        Self::new(Lips::Sides(lips.collect()), direction)
    }

    /// Each lip goes through two or more of the mesh's vertices: by the shorter way along the boundary or, to and from an inner
    /// vertex, by the shortest along edges.
    pub fn vertices(first: Vec<usize>, second: Vec<usize>, direction: Direction) -> Self {
        Self::of_vertices(vec![first, second], direction)
    }

    /// Joins any number of lips, each through some vertices.
    pub fn of_vertices(lips: Vec<Vec<usize>>, direction: Direction) -> Self {
        Self::new(Lips::Vertices(lips), direction)
    }

    /// Sets the angle (rad) at which the second lip rests, or else each flap. At zero it goes straight on from the first, and a positive
    /// one lifts it toward the first's normal.
    #[must_use]
    pub fn angle(self, angle: f64) -> Self {
        Self { angle: Some(angle), ..self }
    }

    /// Sets the moment per length that turns those by a radian (N). Zero makes a free hinge.
    #[must_use]
    pub fn stiffness(self, stiffness: f64) -> Self {
        Self { stiffness: Some(stiffness), ..self }
    }

    /// Sets the mass per length of its thread and allowances (kg/m).
    #[must_use]
    pub fn weight(self, weight: f64) -> Self {
        Self { weight: Some(weight), ..self }
    }

    /// With its number, and its sides if it has them.
    pub(crate) fn name(&self, index: usize) -> String {
        match &self.lips {
            Lips::Sides(lips) => {
                format!(
                    "seam {index} ({})",
                    Vec::from_iter(lips.iter().map(|names| names.join(" + "))).join(" to ")
                )
            }
            Lips::Vertices(_) => format!("seam {index}"),
        }
    }
}

/// The label of the edges that are a garment's waist.
pub const WAIST: &str = "waist";
