//! The forces of the supports, the members and the wind, and the sections of a sail.

pub mod aerodynamics;
pub mod attachment;
pub mod member;
pub mod section;
pub mod support;
