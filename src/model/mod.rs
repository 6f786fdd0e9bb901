//! What is simulated: descriptions of cloths, the checked model made from them, and its state.

mod attachments;
mod build;
mod cloth;
mod demand;
mod error;
mod finer;
mod motion;
mod obstacle;
mod outline;
mod panel;
mod piece;
mod saved;
pub(crate) mod sketch;
mod springs;
mod state;
mod tearing;
#[cfg(test)]
mod tests;
pub(crate) mod unsewn;
mod waist;
mod wind;

use std::fmt;
use std::sync::Arc;

pub use attachments::{Drag, Force, Handle, Imperfection, Pin, Selection};
pub use cloth::{Bending, Cloth, Membrane, Rest};
pub(crate) use demand::{Census, Demand};
pub use error::ModelError;
pub(crate) use error::{Part, require};
pub(crate) use motion::{Schedule, Support};
pub use obstacle::Obstacle;
pub use panel::{Direction, Panel, Seam};
pub(crate) use piece::Piece;
pub(crate) use saved::SavedState;
pub use springs::{Lattice, Spring};
pub use state::State;
pub(crate) use state::{Bearing, Hold, Ledger, Past};
pub(crate) use tearing::Overload;
pub use wind::Wind;

use self::motion::{Course, Grasp, Orbit};
use self::tearing::{Breakable, Damage};
use self::unsewn::Unsewn;
use crate::collision::Placement;
use crate::energy::{Air, Contact, Node, Plate, Potential};
use crate::math::{Vec3, add_scaled};
use crate::newton::Space;

/// Cloths with their supports and loads, checked and ready to solve. It never changes, and clones
/// share it.
#[derive(Clone)]
pub struct Model(pub(crate) Arc<Assembled>);

struct Description {
    cloths: Vec<Cloth>,
    obstacles: Vec<Obstacle>,
    gravity: Vec3,
}

/// Every vector of numbers here has an entry for each unknown.
pub(crate) struct Assembled {
    /// What it was made from, and what has torn of each cloth since.
    description: Arc<Description>,
    damage: Vec<Damage>,
    breakables: Vec<Breakable>,
    pub pieces: Vec<Piece>,
    pub potential: Potential,
    pub contact: Contact,
    /// One for each obstacle.
    pub courses: Vec<Course>,
    pub orbits: Vec<Orbit>,
    /// The pins, then the springs' anchors.
    pub supports: Vec<Support>,
    pub anchors: Vec<Node>,
    pub handles: Vec<Grasp>,
    /// The first of each that a cloth describes, with its name and whether it is whole.
    pub springs: Vec<(String, crate::energy::Spring, bool)>,
    /// The plates of the cloths that have friction in bending, and the number of their sets.
    pub frictional: Vec<Arc<[Plate]>>,
    pub sets: usize,
    /// A length that spans the cloths, their moves and the obstacles.
    pub reach: f64,
    /// With no handle holding.
    pub space: Arc<Space>,
    pub airs: Vec<Air>,
    pub start: Vec<f64>,
    pub velocity: Vec<f64>,
    /// Each held unknown's displacement by the end of the solve.
    pub travel: Vec<f64>,
    pub drag: Vec<f64>,
    pub has_imperfection: bool,
    /// Whether the start has seams that were only just closed.
    pub is_newly_sewn: bool,
    /// If its panels lie apart, the stand-in that draws them together. Its own start is then no state to solve from.
    pub unsewn: Option<Unsewn>,
    pub warnings: Vec<String>,
}

impl Assembled {
    pub fn placements(&self, time: f64) -> Vec<Placement> {
        self.courses.iter().map(|course| course.placement(time)).collect()
    }

    /// Against gravity, or y if there is none.
    pub fn up(&self) -> Vec3 {
        (-self.description.gravity).try_normalize(0.0).unwrap_or(Vec3::y())
    }

    /// Whether its seams were drawn together round obstacles.
    pub fn is_worn(&self) -> bool {
        !self.courses.is_empty()
            && self.description.cloths.iter().any(|cloth| cloth.stage == cloth::Stage::Drawn)
    }

    pub fn seam_name(&self, cloth: usize, seam: usize) -> String {
        self.description.cloths[cloth].seams[seam].name(seam)
    }

    /// A body of contact in words, with the panel that has one of its points.
    pub fn owner_of(&self, body: usize, point: Option<u32>) -> String {
        let Some(piece) = self.pieces.get(body) else {
            return format!("obstacle {:?}", self.courses[body - self.pieces.len()].name);
        };
        let vertex = point.map(|point| self.contact.nodes[point as usize] - piece.nodes.start);
        let triangle =
            vertex.and_then(|vertex| piece.surface.triangles.iter().position(|own| own.contains(&vertex)));
        let panel = triangle.and_then(|triangle| piece.fabric_of[triangle].checked_sub(1));
        match panel
            .map(|panel| &self.description.cloths[body].panels[panel].name)
            .filter(|name| !name.is_empty())
        {
            Some(panel) => format!("panel {panel:?} of cloth {:?}", piece.name),
            None => format!("cloth {:?}", piece.name),
        }
    }

    pub fn broken_springs(&self) -> usize {
        self.damage.iter().map(|damage| damage.broken.len()).sum()
    }

    fn forces(&self) -> impl Iterator<Item = &Vec<(f64, Vec3)>> {
        self.description
            .cloths
            .iter()
            .flat_map(|cloth| cloth.forces.iter().chain(&cloth.line_loads))
            .map(|force| &force.keyframes)
    }

    /// The time of each key of each force, and whether the force jumps there.
    pub fn force_keys(&self) -> impl Iterator<Item = (f64, bool)> {
        self.forces()
            .flat_map(|keys| keys.chunk_by(|a, b| a.0 == b.0))
            .map(|keys| (keys[0].0, keys.len() > 1))
    }

    /// The least time between two keyframes of a force, a handle or an obstacle, of those that start before `end`. Jumps do not count.
    pub fn shortest_keyframe_gap(&self, end: f64) -> f64 {
        let paths = self
            .courses
            .iter()
            .map(|course| &course.turn.0)
            .chain(self.handles.iter().map(|handle| &handle.schedule.path.0));
        let gaps = self
            .forces()
            .chain(paths)
            .flat_map(|keys| keys.windows(2))
            .filter(|pair| pair[0].0 < end)
            .map(|pair| pair[1].0 - pair[0].0);
        gaps.filter(|&gap| gap > 0.0).fold(f64::INFINITY, f64::min)
    }

    /// When the last obstacle or handle stops.
    pub fn last_keyframe(&self) -> f64 {
        let paths = self
            .courses
            .iter()
            .map(|course| &course.turn)
            .chain(self.handles.iter().map(|handle| &handle.schedule.path));
        paths.map(|path| path.last_time()).filter(|time| time.is_finite()).fold(0.0, f64::max)
    }

    /// The start, with the held unknowns `progress` of the way through their moves.
    pub fn pinned_at(&self, progress: f64) -> Vec<f64> {
        let mut x = self.start.clone();
        add_scaled(&mut x, progress, &self.travel);
        for orbit in &self.orbits {
            add_scaled(
                &mut x[self.potential.layout.unknowns(orbit.node)],
                1.0,
                orbit.displacement(progress).as_slice(),
            );
        }
        x
    }
}

impl Model {
    /// The Earth's gravity in m/s², with y up.
    pub const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

    /// Checks the cloths and assembles them under `gravity` (m/s²).
    pub fn new(cloths: impl IntoIterator<Item = Cloth>, gravity: Vec3) -> Result<Self, ModelError> {
        Self::with_obstacles(cloths, [], gravity)
    }

    /// The same, with obstacles. A start that intersects is refused.
    pub fn with_obstacles(
        cloths: impl IntoIterator<Item = Cloth>,
        obstacles: impl IntoIterator<Item = Obstacle>,
        gravity: Vec3,
    ) -> Result<Self, ModelError> {
        let description =
            Description { cloths: Vec::from_iter(cloths), obstacles: Vec::from_iter(obstacles), gravity };
        Demand::of(&description.cloths).map_or(Ok(()), |demand| demand.check_model())?;
        let damage = vec![Damage::default(); description.cloths.len()];
        let mut assembled = build::assemble(Arc::new(description), damage)?;
        if assembled.description.cloths.iter().any(Cloth::is_unsewn) {
            unsewn::prepare(&mut assembled)?;
        } else {
            build::prepare_start(&mut assembled)?;
        }
        Ok(Self(Arc::new(assembled)))
    }

    /// What was repaired or ignored in the input.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cloths: Vec<_> = self.0.pieces.iter().map(|piece| &piece.name).collect();
        f.debug_struct("Model").field("cloths", &cloths).field("unknowns", &self.0.start.len()).finish()
    }
}
