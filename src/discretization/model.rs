//! A model: cloths and obstacles, as unknowns, energy terms and constraints.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::added_mass::AddedMass;
use super::constraints::{Constraints, Hanger};
use super::damage::{Breakable, Damage};
use super::history::HistoryLayout;
use super::lifting::Lifting;
use super::member::BuiltMember;
use super::piece::Piece;
use crate::description::{Demand, Force, GRAVITY, Setup, Sketch};
use crate::element::{Air, Contact, Potential, Spring};
use crate::geometry::collision::Points;
use crate::geometry::figure::Figure;
use crate::geometry::mesh::{Cuts, Remeshing};
use crate::numerics::math::{Vec3, add_scaled};
use crate::numerics::newton::Space;

/// Cloths with their supports and loads, checked and ready to solve. It never changes, and clones
/// share it.
#[derive(Clone)]
pub struct Model(pub(crate) Arc<Discretization>);

/// Every vector of numbers here has an entry for each unknown.
pub struct Discretization {
    pub setup: Arc<Setup>,
    /// What has torn of each cloth since it was described.
    pub damage: Vec<Damage>,
    /// How it is made of flat triangles, if some cloth has cubic ones.
    pub curving: Option<Curving>,
    /// One for each cloth.
    pub pieces: Vec<Piece>,
    pub potential: Potential,
    pub history: HistoryLayout,
    pub springs: TrackedSprings,
    /// The unknowns, with no handle holding.
    pub space: Arc<Space>,
    pub constraints: Constraints,
    pub contact: Contact,
    pub airs: Vec<Air>,
    /// Found when a motion or its modes first need it.
    pub(super) added_mass: OnceLock<Vec<AddedMass>>,
    pub lifting: Option<Arc<Lifting>>,
    pub members: Vec<BuiltMember>,
    /// The `c` of the force `−c v`.
    pub drag: Vec<f64>,
    pub start: Start,
    /// A length that spans the cloths, their moves and the obstacles.
    pub reach: f64,
    pub warnings: Vec<String>,
}

/// How a model with cubic triangles is made of one with flat triangles.
#[derive(Clone)]
pub struct Curving {
    /// The cubic triangles are cut from its meshes, or from ones that are laid on those.
    pub flat: Model,
    /// For each cloth: where the flat mesh's vertices start, the mesh that is laid on it if any, and the cuts unless it stays flat.
    pub starts: Arc<[Vec<Vec3>]>,
    pub remeshings: Vec<Option<Arc<Remeshing>>>,
    pub cuts: Vec<Option<Cuts>>,
    /// The factor on the triangles' stabilisation, from one up. Cloth that bears its load by stretching needs its whole stiffness, and has less to lose by locking.
    pub tautness: f64,
}

/// The initial conditions.
pub struct Start {
    pub x: Vec<f64>,
    pub velocity: Vec<f64>,
    /// Whether it has seams that were only just closed.
    pub is_newly_sewn: bool,
    /// If panels lie apart, the stand-in that draws them together. `x` is then no state to solve from.
    pub unsewn: Option<Unsewn>,
    /// Whether it intersects, and is to be untangled. `x` is then no state to solve from either.
    pub is_tangled: bool,
    /// What untangling it took, if it has been untangled.
    pub repair: Option<Repair>,
}

/// What untangling a start took.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Repair {
    /// The pairs of faces that crossed.
    pub places: usize,
    /// The longest move of any vertex, and of any that a support holds (m).
    pub distance: f64,
    pub held_distance: f64,
}

impl Repair {
    pub fn and(self, other: Self) -> Self {
        Self {
            places: self.places + other.places,
            distance: self.distance.max(other.distance),
            held_distance: self.held_distance.max(other.held_distance),
        }
    }
}

/// The springs that are followed one by one.
pub struct TrackedSprings {
    /// The springs that a cloth describes, each with its description's name and whether it is whole.
    pub named: Vec<(String, Spring, bool)>,
    pub breakable: Vec<Breakable>,
}

/// A stand-in for a model whose panels lie apart.
pub struct Unsewn {
    /// It has the same cloths and obstacles. Those with nothing to sew are held still.
    pub model: Model,
    /// For each of its points that is pinned on a lip: where it is to go, and one for each axis that is held.
    pub anchors: Vec<(usize, Vec3, Vec3)>,
    pub hangers: Vec<Hanger>,
    /// For each cloth, the figure that it is placed round.
    pub wearers: Vec<Option<Figure>>,
}

/// Against `gravity`, or y if there is none.
pub fn up(gravity: Vec3) -> Vec3 {
    (-gravity).try_normalize(0.0).unwrap_or(Vec3::y())
}

impl Discretization {
    pub fn demand(&self) -> Demand {
        let cloths = self.pieces.iter().zip(&self.setup.cloths);
        Demand::of_built(cloths.map(|(piece, cloth)| (piece.nodes.len(), &cloth.cloth)))
    }

    pub fn sketch(&self, cloth: usize) -> Option<Sketch> {
        self.setup.cloths[cloth].sketch()
    }

    pub fn has_imperfection(&self) -> bool {
        self.setup.cloths.iter().any(|cloth| cloth.imperfection.is_some())
    }

    /// The factor on the wrinkling membranes' smoothing at which all have their most. It is one if there are none.
    pub fn most_smoothing(&self) -> f64 {
        let fields = self.pieces.iter().flat_map(|piece| &piece.tension_fields);
        fields.map(|field| field.smoothing[1] / field.smoothing[0]).fold(1.0, f64::max)
    }

    /// The mean edge of the elements of all the sheets, at rest. A cubic triangle's edge is three of its facets'.
    pub fn mean_edge(&self) -> f64 {
        let (mut sum, mut count) = (0.0, 0.0);
        for piece in self.pieces.iter().filter(|piece| piece.is_sheet()) {
            let (edges, parts) =
                (piece.surface.edges.len() as f64, if piece.curved().is_some() { 3.0 } else { 1.0 });
            (sum, count) = (sum + piece.mean_edge() * edges / parts, count + edges / (parts * parts));
        }
        sum / count
    }

    /// Against gravity, or y if there is none.
    pub fn up(&self) -> Vec3 {
        up(self.setup.gravity)
    }

    /// The points of contact, with the cloths at `x` and the obstacles where they start.
    pub fn starting_points(&self, x: &[f64]) -> Points {
        self.contact.points(&self.potential.layout, x, &self.constraints.first_placements())
    }

    /// Whether its seams were drawn together round obstacles.
    pub fn is_worn(&self) -> bool {
        !self.constraints.obstacles.is_empty() && self.setup.cloths.iter().any(|cloth| cloth.is_drawn())
    }

    /// Whether its cloths are each sewn as if the others were not there, and then put in the order of their layers.
    pub fn is_layered(&self) -> bool {
        self.setup.cloths.iter().any(|cloth| cloth.untangle == Some(true) || cloth.layer.is_some())
    }

    pub fn seam_name(&self, cloth: usize, seam: usize) -> String {
        self.setup.cloths[cloth].seams[seam].name(seam)
    }

    /// A body of contact in words, with the panel that has one of its points.
    pub fn owner_of(&self, body: usize, point: Option<u32>) -> String {
        let Some(piece) = self.pieces.get(body) else {
            return format!("obstacle {:?}", self.constraints.obstacles[body - self.pieces.len()].name);
        };
        let vertex = point.map(|point| self.contact.nodes[point as usize] - piece.nodes.start);
        let triangle = vertex
            .and_then(|vertex| piece.surface.triangles.iter().position(|corners| corners.contains(&vertex)));
        let panel = triangle.and_then(|triangle| piece.panel(triangle));
        match panel.map(|panel| &self.setup.cloths[body].panels[panel].name).filter(|name| !name.is_empty()) {
            Some(panel) => format!("panel {panel:?} of cloth {:?}", piece.name),
            None => format!("cloth {:?}", piece.name),
        }
    }

    pub fn broken_springs(&self) -> usize {
        self.damage.iter().map(|damage| damage.broken.len()).sum()
    }

    fn forces(&self) -> impl Iterator<Item = Vec<(f64, Vec3)>> {
        self.setup
            .cloths
            .iter()
            .flat_map(|cloth| cloth.forces.iter().chain(&cloth.line_loads))
            .map(Force::keyframes)
    }

    /// The time of each key of each force, and whether the force jumps there.
    pub fn force_keys(&self) -> impl Iterator<Item = (f64, bool)> {
        self.forces().flat_map(|keys| {
            Vec::from_iter(keys.chunk_by(|a, b| a.0 == b.0).map(|keys| (keys[0].0, keys.len() > 1)))
        })
    }

    /// The times of the keyframes of each force, handle and obstacle.
    pub fn keyframe_times(&self) -> impl Iterator<Item = Vec<f64>> {
        let times = |keys: &[(f64, Vec3)]| Vec::from_iter(keys.iter().map(|key| key.0));
        let turns = self.constraints.obstacles.iter().map(move |motion| times(&motion.turn.0));
        let paths = self.constraints.handles.iter().map(move |handle| times(&handle.schedule.path.0));
        self.forces().map(move |keys| times(&keys)).chain(turns).chain(paths)
    }

    /// The least time between two keyframes of one path, of the pairs that start before `end`. Jumps do not count.
    pub fn shortest_keyframe_gap(&self, end: f64) -> f64 {
        let times = Vec::from_iter(self.keyframe_times());
        let pairs = times.iter().flat_map(|times| times.windows(2)).filter(|pair| pair[0] < end);
        pairs.map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).fold(f64::INFINITY, f64::min)
    }

    /// Whether a handle or an obstacle follows more than one leg of a path, so that equal load steps need not move it equally.
    pub fn has_uneven_moves(&self) -> bool {
        let is_uneven =
            |keys: &[(f64, Vec3)]| keys.len() > 2 || keys.first().is_some_and(|first| first.0 > 0.0);
        self.constraints.handles.iter().any(|handle| is_uneven(&handle.schedule.path.0))
            || self
                .constraints
                .obstacles
                .iter()
                .any(|motion| motion.poses.is_some() || is_uneven(&motion.turn.0))
    }

    /// Whether the scene moves a pin, a handle or an obstacle.
    pub fn has_moves(&self) -> bool {
        let constraints = &self.constraints;
        constraints.travel.iter().any(|&way| way != 0.0)
            || !(constraints.rotations.is_empty() && constraints.handles.is_empty())
            || constraints.obstacles.iter().any(|motion| motion.poses.is_some() || motion.turn.0.len() > 1)
    }

    /// The start, with the held unknowns `progress` of the way through their moves.
    pub fn pinned_at(&self, progress: f64) -> Vec<f64> {
        let mut x = self.start.x.clone();
        add_scaled(&mut x, progress, &self.constraints.travel);
        for rotation in &self.constraints.rotations {
            add_scaled(
                &mut x[self.potential.layout.unknowns(rotation.node)],
                1.0,
                rotation.displacement(progress).as_slice(),
            );
        }
        x
    }
}

impl Model {
    /// The Earth's gravity in m/s², with y up.
    pub const GRAVITY: Vec3 = GRAVITY;

    /// What was repaired or ignored in the input.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cloths: Vec<_> = self.0.pieces.iter().map(|piece| &piece.name).collect();
        f.debug_struct("Model").field("cloths", &cloths).field("unknowns", &self.0.start.x.len()).finish()
    }
}
