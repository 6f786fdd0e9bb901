//! Tests through the public library and the command, in one binary so that they link once.

mod adapting;
mod air;
mod cards;
#[allow(dead_code, reason = "the validation page uses the rest")]
#[path = "../../examples/validation/cases/mod.rs"]
mod cases;
mod causes;
mod command;
mod common;
mod contact;
mod control;
mod cubic;
mod curves;
mod defaults;
mod deforming;
mod drawings;
mod dynamics;
mod files;
mod friction;
mod hooks;
mod input;
mod junctions;
mod lab;
#[allow(dead_code, reason = "its `main` is the example's")]
#[path = "../../examples/law.rs"]
mod law_example;
mod laws;
mod library;
mod lifting;
mod members;
mod membrane;
mod modes;
mod motion;
mod own_laws;
mod panels;
mod patterns;
mod pipeline;
mod placing;
mod plate;
mod prestress;
mod probes;
mod properties;
mod raw_readings;
mod recordings;
mod refinement;
mod releases;
mod remeshing;
mod reports;
mod resume;
mod sails;
mod sensitivity;
mod serialising;
mod sewing;
mod springs;
mod stability;
mod stall;
mod starts;
mod statics;
mod stopping;
mod studies;
mod tables;
mod tearing;
mod untangling;
mod verdicts;
mod workspace;
mod wrinkling;
