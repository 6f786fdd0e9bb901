//! From panels as they were placed to a start that can be solved from: sewing, untangling, easing and the first cubic mesh.

pub mod dressing;
pub mod easing;
pub mod sewing;
pub mod untangling;
