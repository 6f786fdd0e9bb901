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
//! `selvedge run` command does. A [`Refinement`] gives its probes an error bar:
//!
//! ```
//! # let out = tempfile::tempdir()?;
//! let scene = selvedge::Scene::load("examples/cantilever.toml", &["cloth.mesh.edge=5mm"])?;
//! let findings = selvedge::Refinement::mesh().run(&scene, &out, |_| ())?;
//! let tip = findings.quantities().iter().find(|quantity| quantity.name == "tip_y").unwrap();
//! assert!((tip.extrapolated.unwrap() + 0.07002).abs() < tip.error.unwrap());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A host program drags cloth by a [`Handle`] between steps:
//!
//! ```
//! use selvedge::{Cloth, Fabric, Handle, Model, Selection, Settings, Shape, Simulation, Vector3};
//!
//! let cloth = Cloth::new("sheet", Shape::cells([0.1, 0.1], [3, 3]).mesh()?, Fabric::load("shirting")?)
//!     .handle(Handle::new("hand", Selection::Vertices(vec![0])));
//! let mut simulation = Simulation::new(&Model::new([cloth], Model::GRAVITY)?, Settings::dynamic(0.01, 1.0))?;
//! for step in 1..=5 {
//!     simulation.move_handle("hand", Vector3::y() * 0.002 * f64::from(step))?;
//!     simulation.step(|_| ())?;
//! }
//! assert!((simulation.state().cloth("sheet").unwrap().positions()[0].y - 0.01).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Everything is in SI units, and y is up unless gravity says otherwise. What is documented here keeps working in every later release.

// The Python module has the command too, which knows this crate by its name.
#[cfg(feature = "python")]
extern crate self as selvedge;

// The macros of `schema` and `description` are seen only by the modules that follow them.
#[macro_use]
mod schema;

#[cfg(feature = "python")]
mod cli;
#[macro_use]
mod description;
mod discretization;
mod document;
mod element;
mod forces;
mod geometry;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod io;
mod lab;
mod material;
mod numerics;
#[cfg(feature = "play")]
mod play;
#[cfg(feature = "python")]
mod python;
mod results;
mod solve;
mod state;
mod study;
mod units;

pub use description::{
    AirLoad, Bending, Cloth, Description, Direction, Drag, Elastic, Export, Force, Frames, Handle,
    Imperfection, Integrator, Lattice, Member, Membrane, ModelError, Obstacle, Output, Panel, Pin, Probe,
    Reinforcement, Rest, Sail, Seam, Selection, Settings, SideReading, Site, Spring, Wind, WindModel,
};
pub use discretization::Model;
pub use document::InputError;
#[doc(hidden)]
pub use document::{parse_angle, parse_length, parse_load};
pub use geometry::mesh::{Curve, Mesh, MeshError, Outline, Shape};
pub use io::SewingPattern;
pub use io::inspection::Inspection;
pub use io::output::{Folder, RunError};
pub use io::study::{Findings, compare_solvers, study_sizes};
pub use lab::{Bench, BenchTest, Cusick, Drape, Fit, Fitted, LabError, RawReadings, Readings, Strip};
pub use material::{Card, Fabric, FabricConstants, Law, Response, read_tensile_curve};
pub use nalgebra::Vector3;
pub use nalgebra_sparse::CscMatrix;
pub use numerics::linear::LinearSolver;
#[cfg(feature = "play")]
#[doc(hidden)]
pub use play::Play;
pub use results::{
    Aerodynamics, Check, ClothState, Energies, Field, FieldValues, Grade, MemberState, ObstacleState,
    Section, SupportState, Verdict,
};
pub use solve::{Cause, Iteration, MeshLevel, RunOptions, Scene, Simulation, Solution, SolveError};
pub use state::State;
pub use study::{
    Case, Convergence, Mode, Modes, Quantity, Refinement, Sensitivities, Sensitivity, SolverTrial, Sweep,
    Uncertainty,
};
