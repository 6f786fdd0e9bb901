//! The builders of a cloth, and of what it is made of.

use std::path::PathBuf;

use pyo3::prelude::*;

use super::arguments::{Argument, Array, Axes, Choice, Curve, Pair, Triple, Vector, Vectors};
use super::builder::builder;
use super::work::quietly;
use crate::geometry::mesh;
use crate::{description, material};

builder! {
    /// A fabric's constants, in SI units. Pairs are (warp, weft).
    Fabric(material::Fabric);
    constructors {
        /// From its mass per area, thickness, stiffness along the yarns and in shear, and bending rigidity.
        fn woven(density: f64, thickness: f64, stretch: Pair, shear: f64, bending: Pair);
        /// A plate, from its mass per area, thickness, Young's modulus and Poisson's ratio.
        fn isotropic(density: f64, thickness: f64, young: f64, poisson: f64);
    }
    methods {
        /// Couples the strains of warp and weft (N/m).
        fn coupling(coupling: f64);
        /// Couples their curvatures (N m).
        fn bending_coupling(coupling: f64);
        /// Sets the twisting rigidity (N m).
        fn twist(twist: f64);
        /// Sets the frictional moment per width along each yarn (N m/m).
        fn bending_friction(friction: Pair);
        /// Sets the largest length ratio along each yarn.
        fn limit(limit: Pair);
        /// Sets the share of the work of stretching each yarn that comes back.
        fn recovery(recovery: Pair);
        /// The same in shear.
        fn shear_recovery(recovery: f64);
        /// Sets the force per width that friction adds to shear (N/m).
        fn shear_friction(friction: f64);
        /// Sets the angle of shear at which the yarns jam (rad).
        fn jamming(angle: f64);
    }

    /// Reads a card's file, or the bundled card of that name.
    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        Ok(Self(material::Fabric::load(path)?))
    }

    /// Gives each yarn its rows of extension and force per width (N/m).
    fn stretch_curves(&self, warp: Curve, weft: Curve) -> Self {
        Self(self.0.clone().stretch_curves([&warp.points(), &weft.points()]))
    }

    /// Gives it rows of shear angle (rad) and force per width (N/m).
    fn shear_curve(&self, curve: Curve) -> Self {
        Self(self.0.clone().shear_curve(&curve.points()))
    }

    /// Gives each yarn its rows of curvature (1/m) and moment per width (N m/m).
    fn bending_curves(&self, warp: Curve, weft: Curve) -> Self {
        Self(self.0.clone().bending_curves([&warp.points(), &weft.points()]))
    }

    /// Its constants by their keys in a card, each as one number or two.
    #[getter]
    fn constants(&self) -> std::collections::BTreeMap<&'static str, Vec<f64>> {
        let mut fabric = self.0.clone();
        fabric.constants_mut().into_iter().filter(|constant| !constant.2.is_empty()).map(|constant| (constant.0, constant.2.to_vec())).collect()
    }
}

builder! {
    /// Triangles, in metres.
    Mesh(mesh::Mesh);
    constructors {}
    methods {}

    /// From n × 3 positions, and m × 3 indices that count from zero.
    #[new]
    fn new(py: Python<'_>, positions: Vectors, triangles: Array<Vec<[usize; 3]>>) -> PyResult<Self> {
        quietly(py, || Ok(Self(mesh::Mesh::new(positions.value(), triangles.0)?)))
    }

    /// Reads an OBJ, PLY or STL file, whose unit is so many metres.
    #[staticmethod]
    #[pyo3(signature = (path, unit = 1.0))]
    fn load(py: Python<'_>, path: PathBuf, unit: f64) -> PyResult<Self> {
        quietly(py, || Ok(Self(mesh::Mesh::load(path, unit)?)))
    }

    /// A surface of revolution about y, from rows of radius and height.
    #[staticmethod]
    fn revolved(py: Python<'_>, profile: Curve, edge: f64) -> PyResult<Self> {
        quietly(py, || Ok(Self(mesh::Mesh::revolved(&profile.0, edge)?)))
    }

    /// Gives each triangle's corners their places in a flat pattern, as m × 3 × 2.
    fn with_uvs(&self, uvs: Array<Vec<[[f64; 2]; 3]>>) -> PyResult<Self> {
        Ok(Self(self.0.clone().with_uvs(uvs.0)?))
    }

    /// Its vertices.
    #[getter]
    fn positions(&self) -> Vec<[f64; 3]> {
        self.0.positions().iter().map(|&at| at.into()).collect()
    }

    /// Its triangles.
    #[getter]
    fn triangles(&self) -> Vec<[usize; 3]> {
        self.0.triangles().into()
    }
}

builder! {
    /// A flat region to be meshed. It lies in the plane of x and z unless it is placed.
    Shape(mesh::Shape);
    constructors {
        /// With a corner at the origin, and triangles of about this edge.
        fn rectangle(size: Pair, edge: f64);
        /// A rectangle's grid.
        fn cells(size: Pair, cells: Array<[usize; 2]>);
        /// About the origin.
        fn disc(radius: f64, edge: f64);
    }
    methods {
        /// Chooses among irregular meshes.
        fn seed(seed: u64);
        /// Lays squares along the warp wherever they fit.
        fn grid(warp: Vector);
        /// Bends it round a cylinder of this radius.
        fn wrap(radius: f64);
    }

    /// With no edge, the engine chooses the mesh.
    #[staticmethod]
    #[pyo3(signature = (corners, edge = None))]
    fn polygon(corners: Curve, edge: Option<f64>) -> Self {
        let outline = mesh::Curve::polygon(corners.0);
        Self(edge.map_or_else(|| mesh::Shape::outlined(outline.clone()), |edge| mesh::Shape::new(outline.clone(), edge)))
    }

    /// Cuts a polygon out of it.
    fn hole(&self, corners: Curve) -> Self {
        Self(self.0.clone().hole(mesh::Curve::polygon(corners.0)))
    }

    /// Makes the mesh follow a line, with edges of this length.
    fn guide(&self, points: Curve, edge: f64) -> Self {
        Self(self.0.clone().guide(mesh::Curve::line(points.0), edge))
    }

    /// Puts its origin and its two axes in space.
    fn place(&self, origin: Vector, axes: Array<[[f64; 3]; 2]>) -> Self {
        Self(self.0.clone().place(origin.value(), axes.0.map(Into::into)))
    }

    /// Its triangles.
    fn mesh(&self, py: Python<'_>) -> PyResult<Mesh> {
        quietly(py, || Ok(Mesh(self.0.mesh()?)))
    }
}

/// An infinite side of a box is put here (m), since JSON has no infinity.
const FAR: f64 = 1e30;

builder! {
    /// Some vertices, chosen where they rest.
    Selection(description::Selection);
    constructors {}
    methods {}

    /// By index, from zero.
    #[staticmethod]
    fn vertices(indices: Array<Vec<usize>>) -> Self {
        Self(description::Selection::Vertices(indices.0))
    }

    /// Those in or on the box with these opposite corners.
    #[staticmethod]
    fn r#box(low: Vector, high: Vector) -> Self {
        let [low, high] = [low, high].map(|corner| corner.value().map(|bound| bound.clamp(-FAR, FAR)));
        Self(description::Selection::Box(low, high))
    }

    /// Those in or on a sphere.
    #[staticmethod]
    fn sphere(center: Vector, radius: f64) -> Self {
        Self(description::Selection::Sphere(center.value(), radius))
    }

    /// Those on a straight line.
    #[staticmethod]
    fn line(start: Vector, end: Vector) -> Self {
        Self(description::Selection::Line(start.value(), end.value()))
    }

    /// The one that is nearest to a point.
    #[staticmethod]
    fn nearest(point: Vector) -> Self {
        Self(description::Selection::Nearest(point.value()))
    }

    /// Those on the panels' sides of this name.
    #[staticmethod]
    fn side(name: String) -> Self {
        Self(description::Selection::Side(name))
    }
}

builder! {
    /// Holds vertices in place, or moves them.
    Pin(description::Pin);
    constructors {}
    methods {
        /// Names it among the supports.
        fn name(name: String);
        /// Holds only some of x, y and z.
        fn axes(axes: Axes);
        /// Also holds the slope across the boundary.
        fn clamp(clamp: bool);
        /// Moves it steadily, by so much at the end (m).
        fn displacement(displacement: Vector);
        /// Turns it steadily, about an axis whose length is the angle.
        fn turn(turn: Vector);
    }

    #[new]
    fn new(vertices: Selection) -> Self {
        Self(description::Pin::new(vertices.0))
    }
}

builder! {
    /// Takes hold of vertices wherever they are, moves them, and lets go.
    Handle(description::Handle);
    constructors {}
    methods {
        /// Takes hold at this time (s), which may be infinite.
        fn grab(time: f64);
        /// Is so far from where it took hold (m) at this time.
        fn keyframe(time: f64, displacement: Vector);
        /// Lets go at this time.
        fn release(time: f64);
    }

    #[new]
    fn new(name: String, vertices: Selection) -> Self {
        Self(description::Handle::new(name, vertices.0))
    }
}

builder! {
    /// A force of fixed direction on each selected vertex.
    Force(description::Force);
    constructors {
        /// One that never changes (N).
        fn steady(vertices: Selection, force: Vector);
    }
    methods {}

    /// One that is linear between keys of time and force.
    #[staticmethod]
    fn keyframed(vertices: Selection, keyframes: Vec<(f64, Vector)>) -> Self {
        Self(description::Force::keyframed(vertices.0, keyframes.into_iter().map(|key| (key.0, key.1.value())).collect()))
    }
}

builder! {
    /// A spring, which is slack where its ends rest unless it is given a length.
    Spring(description::Spring);
    constructors {
        /// One from each selected vertex to a fixed point.
        fn anchored(vertices: Selection, anchor: Vector, stiffness: f64);
        /// One from each selected vertex to the nearest of the others, which are of the named cloth.
        fn across(vertices: Selection, cloth: String, others: Selection, stiffness: f64);
    }
    methods {
        /// Multiplies the tension by one plus this times the square of the strain.
        fn stiffening(stiffening: f64);
        /// Sets the length at rest (m).
        fn length(length: f64);
        /// Adds a damper (N s/m).
        fn damping(damping: f64);
        /// Makes it never push.
        fn cable(is_cable: bool);
        /// Sets the strain at which it breaks.
        fn tear(strain: f64);
    }

    #[new]
    fn new(ends: Array<[usize; 2]>, stiffness: f64) -> Self {
        Self(description::Spring::new(ends.0, stiffness))
    }
}

builder! {
    /// Equal masses (kg) on a grid, and the springs (N/m) between them.
    Lattice(description::Lattice);
    constructors {}
    methods {
        /// Adds springs along the diagonals.
        fn shear(stiffness: f64);
        /// Adds springs to the nodes that are two or three away.
        fn bending(stiffness: f64, reach: usize);
        /// Sets every spring's stiffening.
        fn stiffening(stiffening: f64);
        /// Sets every spring's damper (N s/m).
        fn damping(damping: f64);
        /// Sets the thickness in contact (m).
        fn thickness(thickness: f64);
    }

    #[new]
    fn new(mass: f64, structural: f64) -> Self {
        Self(description::Lattice::new(mass, structural))
    }
}

builder! {
    /// A cable, a batten or a sheet.
    Member(description::Member);
    constructors {
        /// A cable or a tape along the selected edges.
        fn cable(name: String, vertices: Selection);
        /// A straight batten along them, of this rigidity (N m²).
        fn batten(name: String, vertices: Selection, rigidity: f64);
        /// A rope from one vertex to a fixed point.
        fn sheet(name: String, vertex: Selection, anchor: Triple);
    }
    methods {
        /// Sets its tension over its strain (N).
        fn stiffness(stiffness: f64);
        /// Sets the length that it is cut to (m).
        fn length(length: f64);
        /// Cuts it to have this tension when it is as long as its line (N).
        fn tension(tension: f64);
        /// Keeps its tension at this, whatever its length (N).
        fn load(load: f64);
        /// Lets it slide in a pocket.
        fn sliding(is_sliding: bool);
        /// Carries it on to a fixed point.
        fn anchor(point: Triple);
        /// Sets its mass per length (kg/m).
        fn weight(weight: f64);
    }
}

builder! {
    /// Moving air, from its velocity (m/s).
    Wind(description::Wind);
    constructors {}
    methods {
        /// Chooses "drag" or "vortex-lattice".
        fn model(model: Choice<description::WindModel>);
        /// Sets the air's density (kg/m³).
        fn density(density: f64);
        /// Sets the drag coefficients across the cloth and along it.
        fn coefficients(coefficients: Pair);
        /// Adds gusts of this speed (m/s) and period (s).
        fn gusts(strength: f64, period: f64, seed: u64);
        /// Sets the lattice's cells along the chord and the span.
        fn cells(cells: Array<[usize; 2]>);
        /// Adds a plane that the air does not cross.
        fn mirror(point: Triple, normal: Triple);
        /// Makes it grow and turn with the height.
        fn profile(height: f64, exponent: f64, twist: f64);
        /// Moves the scene through it.
        fn boat(speed: f64, heading: Triple);
    }

    #[new]
    fn new(velocity: Vector) -> Self {
        Self(description::Wind::new(velocity.value()))
    }
}

builder! {
    /// A sail's design, in metres and radians.
    Sail(description::Sail);
    constructors {}
    methods {
        /// Sets the distance from the clew to the top of the luff.
        fn leech(leech: f64);
        /// Sets the head's width.
        fn head(head: f64);
        /// Sets how far the luff, the foot and the leech stand out.
        fn rounds(rounds: Triple);
        /// Adds the section at a share of the luff.
        fn section(height: f64, camber: f64, draft: f64, twist: f64);
        /// Sets about how many panels it has.
        fn panels(panels: usize);
        /// Puts seams for battens at these shares of the luff.
        fn battens(battens: Array<Vec<f64>>);
        /// Sets the length of the mesh's edges.
        fn edge(edge: f64);
        /// Places its tack, leans it aft, and turns it to leeward.
        fn place(tack: Triple, rake: f64, angle: f64);
        /// Puts it on the other tack.
        fn mirrored(is_mirrored: bool);
    }

    #[new]
    fn new(luff: f64, foot: f64) -> Self {
        Self(description::Sail::new(luff, foot))
    }
}

builder! {
    /// One flat part of a sewing pattern.
    Panel(description::Panel);
    constructors {}
    methods {
        /// Gives it a fabric of its own.
        fn fabric(fabric: Fabric);
        /// Turns its warp (rad).
        fn grain(angle: f64);
        /// Names the side between two of its corners.
        fn side(name: String, corners: Array<[usize; 2]>);
        /// Names a line inside it.
        fn line(name: String, points: Curve);
    }

    #[new]
    fn new(name: String, shape: Shape) -> Self {
        Self(description::Panel::new(name, shape.0))
    }
}

builder! {
    /// Joins lips, each of which is a list of sides such as "front.left". They run in the "same" or the "opposite" direction.
    Seam(description::Seam);
    constructors {}
    methods {
        /// Sets its angle at rest (rad).
        fn angle(angle: f64);
        /// Sets its stiffness against folding (N).
        fn stiffness(stiffness: f64);
        /// Sets its mass per length (kg/m).
        fn weight(weight: f64);
    }

    #[new]
    fn new(lips: Vec<Vec<String>>, direction: Choice<description::Direction>) -> Self {
        let lips = Vec::from_iter(lips.iter().map(|lip| Vec::from_iter(lip.iter().map(String::as_str))));
        Self(description::Seam::of_sides(&Vec::from_iter(lips.iter().map(Vec::as_slice)), direction.value()))
    }
}

builder! {
    /// A mesh, its fabric, and what is attached to it, in SI units.
    Cloth(description::Cloth);
    constructors {
        /// A flat one whose mesh the engine chooses.
        fn shaped(name: String, shape: Shape, fabric: Fabric);
        /// The same for a surface of revolution, from rows of radius and height.
        fn revolved(name: String, profile: Curve, fabric: Fabric);
        /// Masses and springs on a rectangle's grid.
        fn of_springs(name: String, mesh: Mesh, lattice: Lattice);
    }
    methods {
        /// Adds a pin.
        fn pin(pin: Pin);
        /// Adds a handle.
        fn handle(handle: Handle);
        /// Adds a force on each of some vertices.
        fn force(force: Force);
        /// Adds a force per length on the edges between them.
        fn line_load(load: Force);
        /// Adds a mass (kg) to each of some vertices.
        fn mass(vertices: Selection, mass: f64);
        /// Adds a spring.
        fn spring(spring: Spring);
        /// Adds a cable, a batten or a sheet.
        fn member(member: Member);
        /// Adds a seam.
        fn seam(seam: Seam);
        /// Sets the rest angle (rad) of the edges between some vertices.
        fn crease(vertices: Selection, angle: f64);
        /// Sets the direction of the warp.
        fn warp(warp: Vector);
        /// Chooses the rest shape: "mesh", "unbent" or "uv".
        fn rest(rest: Choice<description::Rest>);
        /// Chooses "locking-free" or "constant-strain" triangles.
        fn membrane(membrane: Choice<description::Membrane>);
        /// Chooses a "plate" or a "hinge" on each edge.
        fn bending(bending: Choice<description::Bending>);
        /// Joins vertices that coincide.
        fn weld(weld: bool);
        /// Cuts each triangle into four, so many times.
        fn refine(times: usize);
        /// Starts from these positions of its vertices.
        fn start(positions: Vectors);
        /// Starts with these velocities of its vertices.
        fn start_velocities(velocities: Vectors);
        /// Sets the time of its internal damping (s).
        fn damping(time: f64);
        /// Sets the extension at which it tears.
        fn tear(strain: f64);
        /// Puts it in a wind.
        fn wind(wind: Wind);
        /// States the side that the air leaves.
        fn trailing_edge(vertices: Selection);
        /// Pushes each triangle along its normal (Pa).
        fn pressure(pressure: f64);
        /// Makes it bear no compression.
        fn wrinkling(wrinkling: bool);
        /// Sets the force per width that it has along each yarn as it is given (N/m).
        fn prestress(prestress: Pair);
        /// Sets whether it touches itself.
        fn self_contact(self_contact: bool);
        /// Sets its coefficient of friction.
        fn friction(friction: f64);
        /// Repairs a start that intersects.
        fn untangle(untangle: bool);
        /// Sets its layer. Higher is further out.
        fn layer(layer: i64);
    }

    #[new]
    fn new(name: String, mesh: Mesh, fabric: Fabric) -> Self {
        Self(description::Cloth::new(name, mesh.0, fabric.0))
    }

    /// Of flat panels, which seams join.
    #[staticmethod]
    fn sewn(name: String, panels: Vec<Panel>, fabric: Fabric) -> Self {
        Self(description::Cloth::sewn(name, panels.into_iter().map(Panel::value), fabric.0))
    }

    /// Of the panels that are cut from a design.
    #[staticmethod]
    fn sail(name: String, sail: Sail, fabric: Fabric) -> PyResult<Self> {
        Ok(Self(description::Cloth::sail(name, &sail.0, fabric.0)?))
    }

    /// Slows each vertex at this rate (1/s).
    fn drag(&self, rate: f64) -> Self {
        Self(self.0.clone().drag(description::Drag::Rate(rate)))
    }

    /// Chooses among its stable states, by seeded waves of this amplitude (m) or by so many folds.
    #[pyo3(signature = (amplitude, seed = 0, folds = None))]
    fn imperfection(&self, amplitude: f64, seed: u64, folds: Option<usize>) -> Self {
        let waves = folds.into_iter().fold(description::Imperfection::new(amplitude, seed), description::Imperfection::folds);
        Self(self.0.clone().imperfection(waves))
    }
}
