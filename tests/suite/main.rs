//! Tests through the public library and the command, in one binary so that they link once.

mod command;
mod common;
mod dynamics;
mod input;
mod laws;
mod statics;
