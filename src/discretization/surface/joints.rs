//! What is known of the edges at which cloth is not simply whole: junctions, and seams that state more than their lips.

use std::collections::BTreeMap;

use crate::geometry::mesh::{Edge, Surface, Wing};

/// It names its wings by their faces, which every finer mesh keeps.
#[derive(Clone)]
pub struct Joint {
    /// The wing that angles are measured from. One that is neither this nor a flap goes on from it as whole cloth.
    pub base: usize,
    pub flaps: Vec<usize>,
    /// The angle of the flaps at rest. With none, they rest as they lie in the mesh.
    pub angle: Option<f64>,
    /// The stiffness of the hinge that each flap is on, as a moment per length and angle. With none, it is part of the cloth.
    pub stiffness: Option<f64>,
    /// Mass per length.
    pub weight: f64,
    /// The bending rigidity of a zip, along the edge.
    pub rigidity: f64,
}

/// By the edges' [keys](Edge::key).
pub type Joints = BTreeMap<[usize; 2], Joint>;

/// Adds the junctions that no seam has made. The cloth goes on between the wings that are of one island, if it `has_pattern`, and else
/// between those that lie straightest.
pub fn add_junctions(surface: &Surface, has_pattern: bool, joints: &mut Joints) {
    let joint = |edge: &Edge| {
        let normal = |wing: Wing| surface.area_vector(wing.triangle).normalize() * surface.sign(wing);
        let bend = |[first, second]: &[Wing; 2]| normal(*first).dot(&normal(*second));
        let straightest = || edge.couples().min_by(|a, b| bend(a).total_cmp(&bend(b)));
        let whole = has_pattern.then(|| surface.wings_of_island(edge)).flatten().or_else(straightest)?;
        let flaps = edge.wings().filter(|wing| whole.iter().all(|kept| kept.triangle != wing.triangle));
        let flaps = flaps.map(|wing| surface.faces[wing.triangle]).collect();
        Some(Joint {
            base: surface.faces[whole[0].triangle],
            flaps,
            angle: None,
            stiffness: None,
            weight: 0.0,
            rigidity: 0.0,
        })
    };
    let new = surface.edges.iter().filter(|edge| edge.is_junction() && !joints.contains_key(&edge.key()));
    joints.extend(Vec::from_iter(new.filter_map(|edge| Some((edge.key(), joint(edge)?)))));
}
