//! The builders of a scene, and of all that it has but its cloths.

use std::path::PathBuf;

use pyo3::prelude::*;

use super::arguments::{Argument, Array, Axes, Choice, Triple, Vector};
use super::builder::builder;
use super::cloths::{Cloth, Mesh};
use super::work::quietly;
use crate::description;
use crate::numerics::linear::LinearSolver;

builder! {
    /// A body that cloth cannot enter, in metres.
    Obstacle(description::Obstacle);
    constructors {
        /// Everything behind a plane.
        fn plane(point: Vector, normal: Vector);
        /// A ball.
        fn sphere(center: Vector, radius: f64);
        /// Triangles. A closed mesh is solid.
        fn mesh(mesh: Mesh);
    }
    methods {
        /// Names it in reports and probes.
        fn name(name: String);
        /// Sets its coefficient of friction.
        fn friction(friction: f64);
        /// Sets the point that it turns about.
        fn pivot(pivot: Vector);
        /// At this time it is turned, about an axis whose length is the angle, and then displaced.
        fn keyframe(time: f64, displacement: Vector, turn: Vector);
        /// At this time its mesh's vertices are at these positions.
        fn pose(time: f64, positions: Array<Vec<[f64; 3]>>);
    }

    /// A bar with round ends.
    #[staticmethod]
    fn capsule(start: Vector, end: Vector, radius: f64) -> Self {
        Self(description::Obstacle::capsule([start.value(), end.value()], radius))
    }

    /// A bar with flat ends.
    #[staticmethod]
    fn cylinder(start: Vector, end: Vector, radius: f64) -> Self {
        Self(description::Obstacle::cylinder([start.value(), end.value()], radius))
    }

    /// A box along the axes.
    #[staticmethod]
    fn cuboid(low: Vector, high: Vector) -> Self {
        Self(description::Obstacle::cuboid([low.value(), high.value()]))
    }
}

builder! {
    /// A quantity to follow. A vector gives a reading for each axis, such as "tip_x".
    Probe(description::Probe);
    constructors {
        /// The position of the material that rests nearest to a point.
        fn point(name: String, point: Triple);
        /// The position of a vertex.
        fn vertex(name: String, vertex: usize);
        /// The centre of mass.
        fn center_of_mass(name: String);
        /// A column of the energy's table, such as "bending".
        fn energy(name: String, column: String);
        /// The largest extension of a yarn.
        fn yarn_strain(name: String);
        /// The area of the shadow along a direction.
        fn shadow(name: String, direction: Triple);
        /// The greatest principal force per width.
        fn peak_stress(name: String);
        /// The farthest that any cloth has moved.
        fn peak_displacement(name: String);
        /// The greatest force in a member.
        fn member(name: String, member: String);
        /// A side, such as "hem": its "mean", "lowest" or "highest" position, or its "length".
        fn side(name: String, side: String, reading: Choice<description::SideReading>);
        /// One of the wind's loads, such as "side_force".
        fn air(name: String, load: Choice<description::AirLoad>);
    }
    methods {
        /// Measures only this cloth.
        fn cloth(name: String);
        /// Reads only some of x, y and z.
        fn axes(axes: Axes);
    }

    /// The force of a support or an obstacle, or else of all the supports.
    #[staticmethod]
    #[pyo3(signature = (name, of = None))]
    fn reaction(name: String, of: Option<&str>) -> Self {
        Self(description::Probe::reaction(name, of))
    }
}

builder! {
    /// What to solve for, and how closely.
    Settings(description::Settings);
    constructors {
        /// A stable equilibrium.
        fn equilibrium();
        /// The same, under loads that rise in so many steps.
        fn load_steps(steps: usize);
        /// A motion (s).
        fn dynamic(dt: f64, duration: f64);
    }
    methods {
        /// Sets the residual, as a share of the loads and reactions.
        fn tolerance(tolerance: f64);
        /// Sets the iterations before a step is cut in two.
        fn max_iterations(count: usize);
        /// Chooses "backward-euler", "bdf2" or "newmark".
        fn integrator(integrator: Choice<description::Integrator>);
        /// Cuts steps into parts that each err by less than this (m).
        fn step_error(error: f64);
        /// Adapts the mesh until the shape errs by less than this (m).
        fn shape_error(error: f64);
        /// Sets the most unknowns that a mesh may be cut to.
        fn max_unknowns(count: usize);
        /// Solves from so many imperfections.
        fn seeds(count: usize);
        /// Chooses "cholesky", "block-jacobi" or "direct".
        fn linear_solver(solver: Choice<LinearSolver>);
    }
}

builder! {
    /// What a run writes into its folder besides its results.
    Output(description::Output);
    constructors {}
    methods {
        /// Adds frames as "obj", "vtu" or "pc2".
        fn frames(format: Choice<description::Frames>);
        /// Sets the steps between frames.
        fn every(steps: usize);
        /// Adds the last state as "vtu", "glb" or "hessian".
        fn export(format: Choice<description::Export>);
        /// Cuts each cloth at these shares of its height.
        fn sections(heights: Array<Vec<f64>>, mast: Triple);
    }

    #[new]
    fn new() -> Self {
        Self(description::Output::default())
    }
}

builder! {
    /// All that a scene file can state, under the Earth's gravity with y up. It is checked when it is solved.
    Scene(description::Description);
    constructors {}
    methods {
        /// Adds a cloth.
        fn cloth(cloth: Cloth);
        /// Adds an obstacle.
        fn obstacle(obstacle: Obstacle);
        /// Adds a probe.
        fn probe(probe: Probe);
        /// Sets gravity (m/s²).
        fn gravity(gravity: Triple);
        /// Replaces the settings.
        fn settings(settings: Settings);
        /// Sets what a run writes besides its results.
        fn output(output: Output);
    }

    #[new]
    #[pyo3(signature = (name = "scene", settings = None))]
    fn new(name: &str, settings: Option<Settings>) -> Self {
        Self(description::Description::new(name, settings.map_or_else(description::Settings::equilibrium, Settings::value)))
    }

    /// Reads a scene file and all that it names, so that it can be added to or sent elsewhere.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        quietly(py, || Ok(Self(description::Description::load(path, &[])?)))
    }
}
