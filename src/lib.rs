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
mod journal;
mod lab;
mod lanes;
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
mod threads;
mod units;

pub use document::InputError;
#[doc(hidden)]
pub use document::{parse_angle, parse_length};
pub use fabric::{Card, Fabric};
pub use formats::columns::read_tensile_curve;
pub use inspection::Inspection;
#[doc(hidden)]
pub use journal::Journal;
pub use lab::{Bench, Cusick, Drape, Fit, Fitted, LabError, Readings};
pub use linear::LinearSolver;
pub use measure::{ClothState, Energies, ObstacleState, Section, SupportState};
pub use mesh::{Curve, Mesh, MeshError, Shape};
pub use model::{
    Bending, Cloth, Direction, Drag, Force, Handle, Imperfection, Lattice, Membrane, Model, ModelError,
    Obstacle, Panel, Pin, Rest, Seam, Selection, Spring, State, Wind,
};
pub use nalgebra::Vector3;
pub use nalgebra_sparse::CscMatrix;
pub use report::{Folder, RunError, RunOptions};
pub use scene::Scene;
pub use solve::{Cause, Integrator, Iteration, Settings, Simulation, SolveError};
#[doc(hidden)]
pub use study::compare_solvers_with;
pub use study::{Findings, Quantity, Refinement, Sweep, compare_solvers};
