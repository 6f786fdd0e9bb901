//! An implicit cloth engine for accurate, converged drapes.
//!
//! Describe a [`Cloth`], make a [`Model`] of it, step a [`Simulation`] and read its [`State`]:
//!
//! ```
//! use selvedge::{Cloth, Fabric, Model, Pin, Selection, Settings, Shape, Simulation};
//!
//! let mesh = Shape::cells([1.0, 1.0], [10, 10]).mesh()?;
//! let fabric = Fabric::woven(0.22, 3e-4, [2e4, 2e4], 500.0, [2e-4, 2e-4]);
//! let corners = Selection::Vertices(vec![0, 10, 110, 120]);
//! let model = Model::new([Cloth::new("sheet", mesh, fabric).pin(Pin::new(corners))], Model::GRAVITY)?;
//!
//! let mut simulation = Simulation::new(&model, Settings::equilibrium())?;
//! let weight = simulation.run()?.reaction().y;
//! assert!((weight - 0.22 * 9.81).abs() < 1e-5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Scene`] reads the same things from TOML, and [`Scene::run`] writes the folder that the
//! `selvedge run` command does. Everything is in SI units, and y is up.

mod collision;
mod document;
mod effort;
mod energy;
mod fabric;
mod formats;
mod inspection;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod lab;
mod linear;
mod math;
mod measure;
mod mesh;
mod model;
mod newton;
mod plot;
mod report;
mod scene;
mod solve;
mod study;
mod units;

pub use document::{InputError, parse_angle, parse_length};
pub use fabric::{Card, Fabric};
pub use formats::columns::read_tensile_curve;
pub use inspection::Inspection;
pub use lab::{Bench, Cusick, Drape, Fit, Fitted, LabError, Readings};
pub use linear::LinearSolver;
pub use measure::{ClothState, Energies, ObstacleState, Section, SupportState};
pub use mesh::{Curve, Mesh, MeshError, Shape};
pub use model::{
    Bending, Cloth, Direction, Drag, Force, Handle, Imperfection, Lattice, Membrane, Model, ModelError,
    Obstacle, Panel, Pin, Rest, Seam, Selection, Spring, State, Wind,
};
pub use nalgebra::Vector3;
pub use report::{Folder, RunError, RunOptions};
pub use scene::Scene;
pub use solve::{Cause, Integrator, Iteration, Settings, Simulation, SolveError};
pub use study::{Findings, Quantity, Refinement, Sweep, compare_solvers};
