//! The builders of a cloth, and of what it is made of.

use std::path::PathBuf;

use pyo3::prelude::*;

use super::arguments::{Argument, Array, Given, Points, Vector, Word};
use super::builder::builder;
use super::work::quietly;
// A key's method names its type as the key's declaration does.
use crate::description::*;
use crate::geometry::mesh::{Curve, Mesh, Shape};
use crate::material::Fabric;
use crate::numerics::math::Vec3;

builder! {
    /// A fabric's constants, in SI units. Pairs are (warp, weft).
    PyFabric "Fabric" (Fabric);
    constructors {
        /// From its mass per area, thickness, stiffness along the yarns and in shear, and bending rigidity.
        fn woven(density: f64, thickness: f64, stretch: [f64; 2], shear: f64, bending: [f64; 2]);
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
        fn bending_friction(friction: [f64; 2]);
        /// Sets the largest length ratio along each yarn.
        fn limit(limit: [f64; 2]);
        /// Sets the share of the work of stretching each yarn that comes back.
        fn recovery(recovery: [f64; 2]);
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
        Ok(Self(Fabric::load(path)?))
    }

    /// Gives each yarn its rows of extension and force per width (N/m).
    fn stretch_curves(&self, warp: Points, weft: Points) -> Self {
        Self(self.0.clone().stretch_curves([&warp.pairs(), &weft.pairs()]))
    }

    /// Gives it rows of shear angle (rad) and force per width (N/m).
    fn shear_curve(&self, curve: Points) -> Self {
        Self(self.0.clone().shear_curve(&curve.pairs()))
    }

    /// Gives each yarn its rows of curvature (1/m) and moment per width (N m/m).
    fn bending_curves(&self, warp: Points, weft: Points) -> Self {
        Self(self.0.clone().bending_curves([&warp.pairs(), &weft.pairs()]))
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
    PyMesh "Mesh" (Mesh);
    constructors {}
    methods {}

    /// From n × 3 positions, and m × 3 indices that count from zero.
    #[new]
    fn new(py: Python<'_>, positions: Given<Vec<Vec3>>, triangles: Array<Vec<[usize; 3]>>) -> PyResult<Self> {
        quietly(py, || Ok(Self(Mesh::new(Vec::of(positions), triangles.0)?)))
    }

    /// Reads an OBJ, PLY or STL file, whose unit is so many metres.
    #[staticmethod]
    #[pyo3(signature = (path, unit = 1.0))]
    fn load(py: Python<'_>, path: PathBuf, unit: f64) -> PyResult<Self> {
        quietly(py, || Ok(Self(Mesh::load(path, unit)?)))
    }

    /// A surface of revolution about y, from rows of radius and height.
    #[staticmethod]
    fn revolved(py: Python<'_>, profile: Points, edge: f64) -> PyResult<Self> {
        quietly(py, || Ok(Self(Mesh::revolved(&profile.0, edge)?)))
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
    PyShape "Shape" (Shape);
    constructors {
        /// With a corner at the origin, and triangles of about this edge.
        fn rectangle(size: [f64; 2], edge: f64);
        /// A rectangle's grid.
        fn cells(size: [f64; 2], cells: [usize; 2]);
        /// About the origin.
        fn disc(radius: f64, edge: f64);
    }
    methods {
        /// Chooses among irregular meshes.
        fn seed(seed: u64);
        /// Lays squares along the warp wherever they fit.
        fn grid(warp: Vec3);
        /// Bends it round a cylinder of this radius.
        fn wrap(radius: f64);
        /// Puts its origin and its two axes in space.
        fn place(origin: Vec3, axes: [Vec3; 2]);
    }

    /// With no edge, the engine chooses the mesh.
    #[staticmethod]
    #[pyo3(signature = (corners, edge = None))]
    fn polygon(corners: Points, edge: Option<f64>) -> Self {
        let outline = Curve::polygon(corners.0);
        Self(edge.map_or_else(|| Shape::outlined(outline.clone()), |edge| Shape::new(outline.clone(), edge)))
    }

    /// Cuts a polygon out of it.
    fn hole(&self, corners: Points) -> Self {
        Self(self.0.clone().hole(Curve::polygon(corners.0)))
    }

    /// Makes the mesh follow a line, with edges of this length.
    fn guide(&self, points: Points, edge: f64) -> Self {
        Self(self.0.clone().guide(Curve::line(points.0), edge))
    }

    /// Its triangles.
    fn mesh(&self, py: Python<'_>) -> PyResult<PyMesh> {
        quietly(py, || Ok(PyMesh(self.0.mesh()?)))
    }
}

builder! {
    /// Some vertices, chosen where they rest.
    PySelection "Selection" (Selection);
    constructors {}
    methods {}

    /// By index, from zero.
    #[staticmethod]
    fn vertices(indices: Array<Vec<usize>>) -> Self {
        Self(Selection::Vertices(indices.0))
    }

    /// Those in or on the box with these opposite corners.
    #[staticmethod]
    fn r#box(low: Vector, high: Vector) -> Self {
        Self(Selection::Box(Vec3::of(low), Vec3::of(high)))
    }

    /// Those in or on a sphere.
    #[staticmethod]
    fn sphere(center: Vector, radius: f64) -> Self {
        Self(Selection::Sphere(Vec3::of(center), radius))
    }

    /// Those on a straight line.
    #[staticmethod]
    fn line(start: Vector, end: Vector) -> Self {
        Self(Selection::Line(Vec3::of(start), Vec3::of(end)))
    }

    /// The one that is nearest to a point.
    #[staticmethod]
    fn nearest(point: Vector) -> Self {
        Self(Selection::Nearest(Vec3::of(point)))
    }

    /// Those on the panels' sides of this name.
    #[staticmethod]
    fn side(name: String) -> Self {
        Self(Selection::Side(name))
    }
}

Pin! {{
    /// Holds vertices in place, or moves them.
    PyPin "Pin" (Pin);
    constructors {}
    methods {}

    #[new]
    fn new(vertices: PySelection) -> Self {
        Self(Pin::new(vertices.0))
    }
}}

Handle! {{
    /// Takes hold of vertices wherever they are, moves them, and lets go.
    PyHandle "Handle" (Handle);
    constructors {}
    methods {
        /// Is so far from where it took hold (m) at this time.
        fn keyframe(time: f64, displacement: Vec3);
    }

    #[new]
    fn new(name: String, vertices: PySelection) -> Self {
        Self(Handle::new(name, vertices.0))
    }
}}

builder! {
    /// A force of fixed direction on each selected vertex.
    PyForce "Force" (Force);
    constructors {
        /// One that never changes (N).
        fn steady(vertices: Selection, force: Vec3);
    }
    methods {}

    /// One that is linear between keys of time and force.
    #[staticmethod]
    fn keyframed(vertices: PySelection, keyframes: Vec<(f64, Vector)>) -> Self {
        Self(Force::keyframed(vertices.0, keyframes.into_iter().map(|key| (key.0, Vec3::of(key.1))).collect()))
    }
}

Spring! {{
    /// A spring, which is slack where its ends rest unless it is given a length.
    PySpring "Spring" (Spring);
    constructors {
        /// One from each selected vertex to a fixed point.
        fn anchored(vertices: Selection, anchor: Vec3, stiffness: f64);
        /// One from each selected vertex to the nearest of the others, which are of the named cloth.
        fn across(vertices: Selection, cloth: String, others: Selection, stiffness: f64);
    }
    methods {}

    #[new]
    fn new(ends: Array<[usize; 2]>, stiffness: f64) -> Self {
        Self(Spring::new(ends.0, stiffness))
    }
}}

Lattice! {{
    /// Equal masses (kg) on a grid, and the springs (N/m) between them.
    PyLattice "Lattice" (Lattice);
    constructors {}
    methods {
        /// Adds springs to the nodes that are two or three away.
        fn bending(stiffness: f64, reach: usize);
    }

    #[new]
    fn new(mass: f64, structural: f64) -> Self {
        Self(Lattice::new(mass, structural))
    }
}}

Member! {{
    /// A cable, a batten or a sheet.
    PyMember "Member" (Member);
    constructors {
        /// A cable or a tape along the selected edges.
        fn cable(name: String, vertices: Selection);
        /// A straight batten along them, of this rigidity (N m²).
        fn batten(name: String, vertices: Selection, rigidity: f64);
        /// A rope from one vertex to a fixed point.
        fn sheet(name: String, vertex: Selection, anchor: Vec3);
    }
    methods {
        /// Sets the length that it is cut to (m).
        fn length(length: f64);
        /// Cuts it to have this tension when it is as long as its line (N).
        fn tension(tension: f64);
        /// Keeps its tension at this, whatever its length (N).
        fn load(load: f64);
        /// Carries it on to a fixed point.
        fn anchor(point: Vec3);
    }
}}

Elastic! {{
    /// A band along the edges between some vertices, from its tension over its strain (N).
    PyElastic "Elastic" (Elastic);
    constructors {}
    methods {}

    #[new]
    fn new(vertices: PySelection, stiffness: f64) -> Self {
        Self(Elastic::new(vertices.0, stiffness))
    }
}}

Reinforcement! {{
    /// A patch: more layers of the cloth's own fabric on a region.
    PyReinforcement "Reinforcement" (Reinforcement);
    constructors {}
    methods {}

    #[new]
    fn new(region: PySelection, layers: f64) -> Self {
        Self(Reinforcement::new(region.0, layers))
    }
}}

Wind! {{
    /// Moving air, from its velocity (m/s).
    PyWind "Wind" (Wind);
    constructors {}
    methods {
        /// Adds gusts of this speed (m/s) and period (s).
        fn gusts(strength: f64, period: f64, seed: u64);
        /// Adds a plane that the air does not cross.
        fn mirror(point: Vec3, normal: Vec3);
        /// Makes it grow and turn with the height.
        fn profile(height: f64, exponent: f64, twist: f64);
        /// Moves the scene through it.
        fn boat(speed: f64, heading: Vec3);
    }

    #[new]
    fn new(velocity: Vector) -> Self {
        Self(Wind::new(Vec3::of(velocity)))
    }
}}

Sail! {{
    /// A sail's design, in metres and radians.
    PySail "Sail" (Sail);
    constructors {}
    methods {
        /// Sets how far the luff, the foot and the leech stand out.
        fn rounds(rounds: [f64; 3]);
        /// Adds the section at a share of the luff.
        fn section(height: f64, camber: f64, draft: f64, twist: f64);
        /// Places its tack, leans it aft, and turns it to leeward.
        fn place(tack: Vec3, rake: f64, angle: f64);
    }

    #[new]
    fn new(luff: f64, foot: f64) -> Self {
        Self(Sail::new(luff, foot))
    }
}}

Panel! {{
    /// One flat part of a sewing pattern.
    PyPanel "Panel" (Panel);
    constructors {}
    methods {
        /// Names the side between two of its corners.
        fn side(name: String, corners: [usize; 2]);
        /// Names a line inside it.
        fn line(name: String, points: Vec<[f64; 2]>);
    }

    #[new]
    fn new(name: String, shape: PyShape) -> Self {
        Self(Panel::new(name, shape.0))
    }
}}

Seam! {{
    /// Joins lips, each of which is a list of sides such as "front.left". They run in the "same" or the "opposite" direction.
    PySeam "Seam" (Seam);
    constructors {}
    methods {}

    #[new]
    fn new(lips: Vec<Vec<String>>, direction: Word<Direction>) -> Self {
        let lips = Vec::from_iter(lips.iter().map(|lip| Vec::from_iter(lip.iter().map(String::as_str))));
        Self(Seam::of_sides(&Vec::from_iter(lips.iter().map(Vec::as_slice)), direction.0))
    }
}}

Cloth! {{
    /// A mesh, its fabric, and what is attached to it, in SI units.
    PyCloth "Cloth" (Cloth);
    constructors {
        /// A flat one whose mesh the engine chooses.
        fn shaped(name: String, shape: Shape, fabric: Fabric);
        /// The same for a surface of revolution, from rows of radius and height.
        fn revolved(name: String, profile: Vec<[f64; 2]>, fabric: Fabric);
        /// Masses and springs on a rectangle's grid.
        fn of_springs(name: String, mesh: Mesh, lattice: Lattice);
    }
    methods {
        /// Adds a mass (kg) to each of some vertices.
        fn mass(vertices: Selection, mass: f64);
        /// Adds a cable, a batten or a sheet.
        fn member(member: Member);
        /// Sets the rest angle (rad) of the edges between some vertices.
        fn crease(vertices: Selection, angle: f64);
    }

    #[new]
    fn new(name: String, mesh: PyMesh, fabric: PyFabric) -> Self {
        Self(Cloth::new(name, mesh.0, fabric.0))
    }

    /// Of flat panels, which seams join.
    #[staticmethod]
    fn sewn(name: String, panels: Vec<PyPanel>, fabric: PyFabric) -> Self {
        Self(Cloth::sewn(name, panels.into_iter().map(Panel::of), fabric.0))
    }

    /// Of the panels that are cut from a design.
    #[staticmethod]
    fn sail(name: String, sail: PySail, fabric: PyFabric) -> PyResult<Self> {
        Ok(Self(Cloth::sail(name, &sail.0, fabric.0)?))
    }

    /// Slows each vertex at this rate (1/s).
    fn drag(&self, rate: f64) -> Self {
        Self(self.0.clone().drag(Drag::Rate(rate)))
    }

    /// Chooses among its stable states, by seeded waves of this amplitude (m) or by so many folds.
    #[pyo3(signature = (amplitude, seed = 0, folds = None))]
    fn imperfection(&self, amplitude: f64, seed: u64, folds: Option<usize>) -> Self {
        let waves = folds.into_iter().fold(Imperfection::new(amplitude, seed), Imperfection::folds);
        Self(self.0.clone().imperfection(waves))
    }
}}
