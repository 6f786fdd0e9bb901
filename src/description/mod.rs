//! Everything that a user can state, as plain data. Scene files and programs both fill it.

mod attachments;
mod blank;
mod cloth;
mod demand;
mod error;
mod obstacle;
mod origin;
mod output;
mod panel;
mod pose;
mod probe;
mod scene;
mod settings;
mod sketch;
mod springs;
mod wind;

pub use attachments::{Drag, Elastic, Force, Handle, Imperfection, Pin, Selection};
pub use blank::{Blank, BlankForm};
pub use cloth::{Bending, Cloth, Material, Membrane, Rest, Stage};
pub use demand::{Census, Demand};
pub(crate) use error::require;
pub use error::{ModelError, Part};
pub use obstacle::{FRICTION, Form, Obstacle};
pub use origin::{Origin, digest};
pub use output::{Export, Frames, Output};
pub use panel::{Cut, Direction, Lips, Panel, Seam, WAIST};
pub use pose::{Pose, Recording};
pub(crate) use probe::Observable;
pub use probe::Probe;
pub use scene::{Description, GRAVITY, ModelDescription};
pub use settings::{Integrator, MAX_SEEDS, Settings};
pub use sketch::{PanelSketch, Sketch};
pub use springs::{Ends, Lattice, Spring};
pub use wind::Wind;
