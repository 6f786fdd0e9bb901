//! Descriptions of a flat pattern's pieces, and of the seams between them.

use crate::document::{InputError, Table};
use crate::geometry::mesh::Shape;
use crate::material::Fabric;
use crate::numerics::math::{Vec2, Vec3};
use crate::schema::{Context, Via};

/// The label of the edges that are a garment's waist.
pub const WAIST: &str = "waist";
/// A typical zip's mass per length (kg/m).
const ZIP_WEIGHT: f64 = 0.015;
/// A typical zip's bending length (m).
const ZIP_BENDING_LENGTH: f64 = 0.06;

keys! {
    /// One flat piece of a cloth. It is a shape, a piece of the cloth's `pattern`, or a part of a `mesh` that rests as its UVs.
    #[also(PieceChoice)]
    pub struct Panel(flat cut: Cut;) {
        /// Seams and selections know it by this, so all but a part of a mesh must have one.
        default name: String = String::new();
        /// The part of a human figure that it goes on, which places it. If the cloth lists no seams, they are found too.
        optional on: Site => on(site);
        /// Its fabric, if that is not the cloth's.
        optional fabric: Fabric => fabric(fabric);
        /// The angle from its first axis to the warp, toward the second (rad). By default the cloth's warp is read as `[u, v, 0]`.
        optional grain: f64 [ANGLE] => grain(angle);
        /// Stretches of its outline by their names, as in `{ hem = [0, 1] }`. Each runs from one corner to another, in the corners' order.
        list sides: (String, [usize; 2]);
        /// Lines inside it by their names, as in `{ pocket = [[u, v], ...] }`. The mesh follows them, and they serve as sides do.
        /// Those of a pattern's piece are measured from the middle of its bounding box.
        list lines: (String, Vec<Vec2>) [LENGTH];
        /// The corners of its outline that can be selected as sides are.
        hidden corners: Vec<(String, usize)>;
        /// The points at which its drawing has notches.
        list notches: Vec2 [LENGTH];
        /// Further lines of its drawing, which the mesh does not follow.
        list inner_lines "marks": Vec<Vec2> [LENGTH];
    }

    /// Which piece of a pattern a panel is.
    pub struct PieceChoice() {
        /// The piece of the cloth's `pattern` that it is cut from, which may be cut any number of times. The default is its `name`.
        optional piece: String;
        /// Whether it is that piece's mirror image.
        default mirror: bool = false;
    }

    pub struct CutKeys() {
        flat shape: Option<Shape>;
        /// It is the island of the mesh's UVs that is nearest to this point.
        optional nearest: Vec3 [LENGTH];
        /// It is these faces of the mesh, counted from one.
        optional faces: Vec<usize> [RATIO, positive];
    }

    /// Joins two or more lines, its lips, vertex to vertex. The longer are gathered into the shortest. Two lips carry bending as whole cloth does.
    /// Further lips, and those that are sewn to a line inside a panel, are flaps: they turn freely, unless the seam has an angle or a stiffness.
    pub struct Seam(
        flat lips: Lips;
        /// How every later lip runs to the first: with their first ends together, or first to last, as for panels that are drawn side by side.
        required direction: Direction;
    ) {
        /// The angle (rad) at which the second lip rests, or else each flap. At zero it goes straight on from the first lip's panel, or from the left
        /// of a line. A positive one lifts it toward that panel's normal.
        optional angle: f64 [ANGLE] => angle(angle);
        /// The moment per length that turns those by a radian (N). Zero makes a free hinge. With an angle, the default is that of whole cloth.
        optional stiffness: f64 [FORCE] => stiffness(stiffness);
        /// Whether its lips are meant to differ in length, as where one is gathered or a band is stretched on. That then gets no warning.
        default gathered: bool = false => gathered(is_meant);
        /// The mass per length of its thread and allowances (kg/m).
        optional weight: f64 [LINEAR_DENSITY] => weight(weight);
        /// Its lips are joined only at so many buttons, which are evenly spaced from end to end. One alone is in the middle.
        optional buttons: usize [RATIO, positive] => buttons(count);
        /// Whether it is a closed zip: a light one of nylon coil, which weighs 15 g/m and has a bending length of 6 cm. A `weight` scales it.
        default zip: bool = false => zip(is_zip);
    }
}

#[derive(Clone, Debug)]
pub enum Cut {
    Shape(Box<Shape>),
    /// The island of the mesh's UVs that is nearest to a point.
    Island(Vec3),
    Faces(Vec<usize>),
}

impl Via for Cut {
    type Keys = CutKeys;

    fn from_keys(keys: CutKeys, table: Table<'_>, _: &mut Context) -> Result<Self, InputError> {
        match (keys.shape, keys.nearest, keys.faces) {
            (Some(shape), None, None) => Ok(Self::Shape(Box::new(shape))),
            (None, Some(point), None) => Ok(Self::Island(point)),
            (None, None, Some(faces)) => Ok(Self::Faces(faces)),
            _ => Err(table.error(
                "is not one piece",
                "give exactly one of: rectangle, disc, polygon, outline; or for a part of a mesh, nearest or faces",
            )),
        }
    }

    fn to_keys(&self) -> CutKeys {
        match self {
            Self::Shape(shape) => CutKeys { shape: Some(Shape::clone(shape)), ..CutKeys::stating() },
            Self::Island(point) => CutKeys { nearest: Some(*point), ..CutKeys::stating() },
            Self::Faces(faces) => CutKeys { faces: Some(faces.clone()), ..CutKeys::stating() },
        }
    }
}

impl Panel {
    /// A piece of a [sewn](super::Cloth::sewn) cloth. It starts where its shape is placed.
    pub fn new(name: impl Into<String>, shape: Shape) -> Self {
        Self { name: name.into(), ..Self::stating(Cut::Shape(Box::new(shape))) }
    }

    /// For a cloth that rests as its [UVs](super::Rest::Uv): the island that is nearest to `point` (m) in the mesh.
    pub fn island(point: impl Into<Vec3>) -> Self {
        Self::stating(Cut::Island(point.into()))
    }

    pub(crate) fn shape(&self) -> Option<&Shape> {
        if let Cut::Shape(shape) = &self.cut { Some(shape) } else { None }
    }

    /// Puts the origin of its shape at `origin` (m), and the shape's axes along two perpendicular directions.
    #[must_use]
    pub fn place(self, origin: impl Into<Vec3>, axes: [impl Into<Vec3>; 2]) -> Self {
        self.with_shape(|shape| shape.place(origin, axes))
    }

    /// [Wraps](Shape::wrap) its shape round a cylinder.
    #[must_use]
    pub fn wrap(self, radius: f64) -> Self {
        self.with_shape(|shape| shape.wrap(radius))
    }

    pub(crate) fn with_shape(self, change: impl FnOnce(Shape) -> Shape) -> Self {
        match self.cut {
            Cut::Shape(shape) => Self { cut: Cut::Shape(Box::new(change(*shape))), ..self },
            _ => self,
        }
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

/// A part of the body. Left and right are the wearer's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Site {
    /// The front of a top, a dress or a skirt, or half of it.
    Front,
    /// Its back, or half of it.
    Back,
    /// A sleeve in one piece.
    LeftArm,
    /// The other sleeve.
    RightArm,
    /// A leg in one piece, or its front or its back.
    LeftLeg,
    /// The other leg.
    RightLeg,
    /// A neckband or a collar.
    Neck,
    /// A waistband, or the band at a top's hem.
    Waist,
}

choices!(Site: "front" => Front, "back" => Back, "left arm" => LeftArm, "right arm" => RightArm, "left leg" => LeftLeg, "right leg" => RightLeg, "neck" => Neck, "waist" => Waist);

impl Site {
    pub(crate) fn is_band(self) -> bool {
        matches!(self, Self::Neck | Self::Waist)
    }
}

/// Which ends of a seam's lips meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// The first end of one meets the first end of the other.
    Same,
    /// The first end of one meets the last end of the other, as it does for panels that are drawn side by side.
    Opposite,
}

choices!(Direction: "same" => Same, "opposite" => Opposite);

#[derive(Clone, Debug)]
pub enum Lips {
    Sides(Vec<Vec<String>>),
    Vertices(Vec<Vec<usize>>),
}

one_of! {
    Lips {
        /// Its lips, as in `["a.right", "b.left"]`. Each may be a list of sides, and a leading `-` reverses one.
        "sides": Vec<Vec<String>> [RATIO, or_one] = (lips) => (Self::Sides(lips));
        /// Its lips, each through some vertices: by the shorter way along the boundary, or along edges to and from an inner vertex.
        "vertices": Vec<Vec<usize>> = (lips) => (Self::Vertices(lips));
    }
}

impl Seam {
    /// Each lip is a run of panels' sides, such as `"front.left"`. With a leading minus, a side runs backward.
    pub fn sides(first: &[&str], second: &[&str], direction: Direction) -> Self {
        Self::of_sides(&[first, second], direction)
    }

    /// Joins any number of lips, each a list of sides. Each runs in this `direction` to the first.
    pub fn of_sides(lips: &[&[&str]], direction: Direction) -> Self {
        let lips = lips.iter().map(|names| names.iter().map(ToString::to_string).collect());
        Self::stating(Lips::Sides(lips.collect()), direction)
    }

    /// Each lip goes through two or more of the mesh's vertices: by the shorter way along the boundary or, to and from an inner
    /// vertex, by the shortest along edges.
    pub fn vertices(first: Vec<usize>, second: Vec<usize>, direction: Direction) -> Self {
        Self::of_vertices(vec![first, second], direction)
    }

    /// Joins any number of lips, each through some vertices.
    pub fn of_vertices(lips: Vec<Vec<usize>>, direction: Direction) -> Self {
        Self::stating(Lips::Vertices(lips), direction)
    }

    /// Its mass per length, and the rigidity that it has along itself (N m²).
    pub(crate) fn tape(&self) -> [f64; 2] {
        let weight = self.weight.unwrap_or(if self.zip { ZIP_WEIGHT } else { 0.0 });
        // Peirce's bending length `c` is `(EI/w g)^⅓`.
        [weight, if self.zip { weight * 9.81 * ZIP_BENDING_LENGTH.powi(3) } else { 0.0 }]
    }

    /// Its name in messages: its number, and its sides if it has them.
    pub(crate) fn name(&self, index: usize) -> String {
        let Lips::Sides(lips) = &self.lips else { return format!("seam {index}") };
        format!("seam {index} ({})", Vec::from_iter(lips.iter().map(|names| names.join(" + "))).join(" to "))
    }
}
