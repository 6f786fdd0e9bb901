//! Materials: laws from strain to stress, the constants of a fabric, and the cards that state them.

mod cantilever;
mod card;
mod convert;
mod fabric;
mod lab_sheet;
mod law;

pub use card::{BASE_KEY, Card, read_fabric};
pub use fabric::{Fabric, FabricConstants};
pub use lab_sheet::GF_PER_CM;
pub use law::{Law, Response, SharedLaw};
