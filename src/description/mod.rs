//! Everything that a user can state, as plain data. Its serde form is the scene file, and each key is declared once, with its field.

mod alteration;
#[macro_use]
mod attachments;
mod body;
#[macro_use]
mod cloth;
mod cut;
mod demand;
mod error;
mod figures;
mod hooks;
mod listed;
#[macro_use]
mod member;
#[macro_use]
mod obstacle;
mod origin;
#[macro_use]
mod output;
#[macro_use]
mod panel;
mod pose;
#[macro_use]
mod probe;
mod reshape;
#[macro_use]
mod sail;
#[macro_use]
mod scene;
mod selection;
#[macro_use]
mod settings;
mod shape;
mod sketch;
mod source;
#[macro_use]
mod springs;
mod tailoring;
#[macro_use]
mod wind;

pub use alteration::{Alteration, Hem};
pub use attachments::{Course, Crease, Drag, Elastic, Force, Handle, Imperfection, Mass, Pin, Velocity};
pub use body::Mannequin;
pub use cloth::{Bending, Cloth, Material, Membrane, PatternSource, Rest};
pub use cut::{CutCloth, NamedLines, Setup, Stage, Template};
pub use demand::{Census, Demand, bytes_at_most, memory_for_growth};
pub(crate) use error::require;
pub use error::{ModelError, Part};
pub use hooks::Hooks;
pub use member::{Member, Reinforcement, Trim};
pub use obstacle::{Deforming, FRICTION, Form, Obstacle};
pub use origin::{BUDGETS, Origin, digest};
pub use output::{Export, Frames, Output, Sections};
pub use panel::{Cut, CutKeys, Direction, Lips, Panel, PieceChoice, Seam, Site, WAIST};
pub use pose::{Pose, Recording};
pub use probe::{AirLoad, Probe, SideReading};
pub(crate) use probe::{Observable, TOTAL};
pub use sail::Sail;
pub use scene::{Description, GRAVITY, SceneWide};
pub use selection::Selection;
pub use settings::{Integrator, MAX_SEEDS, MAX_UNKNOWNS, Settings, Sought, Timing};
pub use shape::Location;
pub use sketch::{PanelSketch, Sketch};
pub use source::{Meshed, Placing, SHAPE_REMEDY, Source};
pub use springs::{FarEnd, Lattice, Spring};
pub use wind::{Gusts, Profile, Wind, WindModel};
