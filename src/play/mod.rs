//! A scene that is solved as it is watched and pulled on, in a page that is served to this machine alone.

mod dials;
mod frame;
mod player;
mod save;
mod server;
mod session;

pub use server::Play;
