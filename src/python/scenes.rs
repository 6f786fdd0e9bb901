//! The builders of a scene, and of all that it has but its cloths.

use std::path::PathBuf;

use pyo3::prelude::*;

use super::arguments::{Argument, Given, Vector};
use super::builder::builder;
use super::work::quietly;
// A key's method names its type as the key's declaration does.
use crate::description::*;
use crate::geometry::mesh::Mesh;
use crate::numerics::linear::LinearSolver;
use crate::numerics::math::Vec3;

Obstacle! {{
    /// A body that cloth cannot enter, in metres.
    PyObstacle "Obstacle" (Obstacle);
    constructors {
        /// Everything behind a plane.
        fn plane(point: Vec3, normal: Vec3);
        /// A ball.
        fn sphere(center: Vec3, radius: f64);
        /// Triangles. A closed mesh is solid.
        fn mesh(mesh: Mesh);
    }
    methods {
        /// At this time it is turned, about an axis whose length is the angle, and then displaced.
        fn keyframe(time: f64, displacement: Vec3, turn: Vec3);
        /// At this time its mesh's vertices are at these positions.
        fn pose(time: f64, positions: Vec<Vec3>);
    }

    /// A bar with round ends.
    #[staticmethod]
    fn capsule(start: Vector, end: Vector, radius: f64) -> Self {
        Self(Obstacle::capsule([Vec3::of(start), Vec3::of(end)], radius))
    }

    /// A bar with flat ends.
    #[staticmethod]
    fn cylinder(start: Vector, end: Vector, radius: f64) -> Self {
        Self(Obstacle::cylinder([Vec3::of(start), Vec3::of(end)], radius))
    }

    /// A box along the axes.
    #[staticmethod]
    fn cuboid(low: Vector, high: Vector) -> Self {
        Self(Obstacle::cuboid([Vec3::of(low), Vec3::of(high)]))
    }

    /// A smooth figure in an A pose, from its height and its girths. It stands on the origin with y up, and faces +z.
    #[staticmethod]
    fn mannequin(height: f64, bust: f64, waist: f64, hip: f64) -> PyResult<Self> {
        Ok(Self(Obstacle::mannequin(height, [bust, waist, hip])?))
    }
}}

Probe! {{
    /// A quantity to follow. A vector gives a reading for each axis, such as "tip_x".
    PyProbe "Probe" (Probe);
    constructors {
        /// The position of the material that rests nearest to a point.
        fn point(name: String, point: Vec3);
        /// The position of a vertex.
        fn vertex(name: String, vertex: usize);
        /// The centre of mass.
        fn center_of_mass(name: String);
        /// A column of the energy's table, such as "bending".
        fn energy(name: String, column: String);
        /// The largest extension of a yarn.
        fn yarn_strain(name: String);
        /// The area of the shadow along a direction.
        fn shadow(name: String, direction: Vec3);
        /// The greatest principal force per width.
        fn peak_stress(name: String);
        /// The farthest that any cloth has moved.
        fn peak_displacement(name: String);
        /// The greatest force in a member.
        fn member(name: String, member: String);
        /// A side, such as "hem": its "mean", "lowest" or "highest" position, or its "length".
        fn side(name: String, side: String, reading: SideReading);
        /// One of the wind's loads, such as "side_force".
        fn air(name: String, load: AirLoad);
    }
    methods {}

    /// The force of a support or an obstacle, or else of all the supports.
    #[staticmethod]
    #[pyo3(signature = (name, of = None))]
    fn reaction(name: String, of: Option<&str>) -> Self {
        Self(Probe::reaction(name, of))
    }

    /// The camber of a sail's section at a share of its height.
    #[staticmethod]
    fn camber(name: &str, height: f64) -> Self {
        Self(Probe::camber(name, height))
    }

    /// The twist of a sail's section at a share of its height (rad).
    #[staticmethod]
    fn twist(name: &str, height: f64) -> Self {
        Self(Probe::twist(name, height))
    }
}}

Settings! {{
    /// What to solve for, and how closely.
    PySettings "Settings" (Settings);
    constructors {
        /// A stable equilibrium.
        fn equilibrium();
        /// The same, under loads that rise in so many steps.
        fn load_steps(steps: usize);
        /// A motion (s).
        fn dynamic(dt: f64, duration: f64);
    }
    methods {}
}}

Output! {{
    /// What a run writes into its folder besides its results.
    PyOutput "Output" (Output);
    constructors {}
    methods {
        /// Cuts each cloth at these shares of its height.
        fn sections(heights: Vec<f64>, mast: Vec3);
    }

    #[new]
    fn new() -> Self {
        Self(Output::default())
    }
}}

Description! {{
    /// All that a scene file can state, under the Earth's gravity with y up. It is checked when it is solved.
    PyScene "Scene" (Description);
    constructors {}
    methods {}

    #[new]
    #[pyo3(signature = (name = "scene", settings = None))]
    fn new(name: &str, settings: Option<PySettings>) -> Self {
        Self(Description::new(name, settings.map_or_else(Settings::equilibrium, Settings::of)))
    }

    /// Reads a scene file and all that it names, so that it can be added to or sent elsewhere.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        quietly(py, || Ok(Self(Description::load(path, &[])?)))
    }
}}
