//! A cable, a batten or a sheet of a model.

use std::sync::Arc;

use crate::element::{Bend, Membrane, Node, StrandLaw};

pub struct BuiltMember {
    pub name: String,
    pub cloth: usize,
    /// Its key in a scene.
    pub kind: &'static str,
    /// The nodes that it runs through, anchors included.
    pub path: Vec<Node>,
    /// In order, each with its law.
    pub strands: Arc<[Membrane]>,
    pub laws: Vec<StrandLaw>,
    pub bends: Vec<Bend>,
}
