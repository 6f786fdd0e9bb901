//! The union of a cloth's pins.

use crate::description::{CutCloth, ModelError, Part};
use crate::discretization::curved::Output;
use crate::discretization::piece::Piece;
use crate::discretization::surface::given::Given;
use crate::discretization::surface::select::{listed, select};
use crate::geometry::mesh::{Edge, Surface, Wing};
use crate::numerics::math::{Vec3, bounds, is_finite};

/// A pinned edge that is longer than in the pattern by this share is worth a warning.
pub const STRETCHED: f64 = 0.02;

/// Each pin's vertices in order, then each handle's.
pub struct Pinned(pub Vec<Vec<usize>>);

impl Pinned {
    pub fn new(cloth: &CutCloth, given: &Given) -> Result<Self, ModelError> {
        let pins = listed("pin", &cloth.pins, |pin| &pin.vertices);
        let handles = listed("handle", &cloth.handles, |handle| &handle.vertices);
        let selected = pins.chain(handles).map(|(selection, part)| select(selection, given, part));
        selected.collect::<Result<_, _>>().map(Self)
    }

    /// Gives a `new` vertex, which is the last, to whatever has `vertex`.
    pub fn copy(&mut self, vertex: usize, new: usize) {
        self.0
            .iter_mut()
            .filter(|vertices| vertices.binary_search(&vertex).is_ok())
            .for_each(|vertices| vertices.push(new));
    }

    /// Gives each pin the middle of every edge of `coarse` between two of its own vertices.
    pub fn refine(&mut self, coarse: &Surface) {
        for vertices in self.0.iter_mut().filter(|vertices| vertices.len() > 1) {
            let inside = edges_within(coarse, vertices).into_iter().zip(coarse.positions.len()..);
            vertices.extend(inside.filter(|entry| entry.0).map(|entry| entry.1));
        }
    }
}

/// For each edge, whether a pin of these `vertices` holds it.
pub fn edges_within(surface: &Surface, vertices: &[usize]) -> Vec<bool> {
    let has = |vertex: usize| vertices.binary_search(&vertex).is_ok();
    let has_tip = |wing: Wing| has(surface.tip(wing));
    // The edge that cuts off the corner of a line of pins is not part of the line.
    let cuts_corner = |edge: &Edge| {
        edge.wings().any(|wing| surface.is_ear(wing.triangle) && has_tip(wing)) && !edge.wings().all(has_tip)
    };
    surface.edges.iter().map(|edge| edge.ends.into_iter().all(has) && !cuts_corner(edge)).collect()
}

pub struct Supports {
    /// For each vertex, the final displacement along each held axis.
    pub held: Vec<[Option<f64>; 3]>,
    /// For each vertex that a pin turns, the pivot and the turn.
    pub turns: Vec<Option<[Vec3; 2]>>,
    /// For each vertex, the axes held by pins that clamp.
    clamped: Vec<[bool; 3]>,
}

impl Supports {
    /// Pins hold the vertices at their `starts`.
    pub fn new(
        cloth: &CutCloth,
        surface: &Surface,
        starts: &[Vec3],
        pinned: &Pinned,
        warnings: &mut Vec<String>,
    ) -> Result<Self, ModelError> {
        let count = surface.positions.len();
        let mut supports =
            Self { held: vec![[None; 3]; count], turns: vec![None; count], clamped: vec![[false; 3]; count] };
        supports.add_moves(cloth, surface, pinned, warnings)?;
        supports.add_turns(cloth, starts, pinned)?;
        let has_batten = !cloth.battens.is_empty();
        let has_slope_held = supports.vertices_with_slope_held(surface);
        for (index, (pin, vertices)) in cloth.pins.iter().zip(&pinned.0).enumerate() {
            if pin.clamp && !has_batten && !vertices.iter().any(|&vertex| has_slope_held[vertex]) {
                warnings.push(format!(
                    "pin {index} clamps nothing, because none of its vertices is on a clamped boundary edge"
                ));
            }
        }
        Ok(supports)
    }

    fn add_moves(
        &mut self,
        cloth: &CutCloth,
        surface: &Surface,
        pinned: &Pinned,
        warnings: &mut Vec<String>,
    ) -> Result<(), ModelError> {
        // A pin that states a move overrules one that is silent, but not another that states one.
        let mut moved_by = vec![[None; 3]; self.held.len()];
        for (index, (pin, vertices)) in cloth.pins.iter().zip(&pinned.0).enumerate() {
            let part = Part::Listed("pin", index);
            if !pin.axes.contains(&true)
                || pin.displacement.is_some_and(|displacement| !is_finite(&displacement))
            {
                return Err(part.error(
                    "holds no axis, or moves without bound",
                    "hold at least one of x, y and z, and give a finite move",
                ));
            }
            if (0..3).any(|axis| {
                !pin.axes[axis] && pin.displacement.is_some_and(|displacement| displacement[axis] != 0.0)
            }) {
                warnings.push(format!(
                    "pin {index} does not hold every axis of its move; the rest of the move is ignored"
                ));
            }
            for &vertex in vertices {
                for axis in (0..3).filter(|&axis| pin.axes[axis]) {
                    self.clamped[vertex][axis] |= pin.clamp;
                    let held = self.held[vertex][axis].get_or_insert(0.0);
                    let Some(displacement) = pin.displacement else { continue };
                    if let Some(other) =
                        moved_by[vertex][axis].replace(index).filter(|_| *held != displacement[axis])
                    {
                        let problem = format!(
                            "moves the vertex at {:?} differently from pin {other}",
                            surface.positions[vertex].as_slice()
                        );
                        return Err(part.error(problem, "give the shared vertices to one of the two pins"));
                    }
                    *held = displacement[axis];
                }
            }
        }
        Ok(())
    }

    fn add_turns(&mut self, cloth: &CutCloth, starts: &[Vec3], pinned: &Pinned) -> Result<(), ModelError> {
        for (index, (pin, vertices)) in cloth.pins.iter().zip(&pinned.0).enumerate() {
            let Some(turn) = pin.turn else { continue };
            let is_taken =
                |&vertex: &usize| self.turns[vertex].is_some() || self.clamped[vertex].contains(&true);
            if !is_finite(&turn) || pin.axes.contains(&false) || vertices.iter().any(is_taken) {
                return Err(Part::Listed("pin", index).error(
                    "cannot turn a roller, a clamp, or vertices that another pin turns",
                    "hold all three axes and give a finite turn; to hold the slope too, pin whole triangles",
                ));
            }
            let [low, high] = bounds(&vertices.iter().map(|&vertex| starts[vertex]).collect::<Vec<_>>());
            vertices.iter().for_each(|&vertex| self.turns[vertex] = Some([(low + high) / 2.0, turn]));
        }
        Ok(())
    }

    fn vertices_with_slope_held(&self, surface: &Surface) -> Vec<bool> {
        let mut marks = vec![false; self.held.len()];
        let on_edges =
            surface.edges.iter().filter(|edge| self.clamped_axes(edge).is_some()).flat_map(|edge| edge.ends);
        let in_regions =
            surface.triangles.iter().filter(|corners| self.move_as_one(*corners)).flatten().copied();
        on_edges.chain(in_regions).for_each(|vertex| marks[vertex] = true);
        marks
    }

    /// A warning if pins hold an edge stretched, as where they close a gap between panels.
    pub fn stretched_edge(&self, piece: &Piece, starts: &[Vec3]) -> Option<String> {
        let strain = |edge: &Edge| {
            (starts[edge.ends[0]] - starts[edge.ends[1]]).norm() / piece.rest_length(edge) - 1.0
        };
        let pinned = piece.surface.edges.iter().filter(|edge| self.move_as_one(&edge.ends));
        let worst =
            pinned.max_by(|a, b| strain(a).total_cmp(&strain(b))).filter(|edge| strain(edge) > STRETCHED)?;
        Some(format!(
            "pins hold the edge at {:.4?} m stretched by {:.0} %; place the panels so that their pinned sides meet",
            starts[worst.ends[0]].as_slice(),
            100.0 * strain(worst)
        ))
    }

    /// Whether a triangle is pinned whole, and is not just the corner between two lines of pins.
    pub fn is_pinned_region(&self, surface: &Surface, triangle: usize) -> bool {
        let pinned = |triangle: usize| self.move_as_one(&surface.triangles[triangle]);
        let mut beside = surface.sides[triangle].iter().flat_map(|&edge| surface.edges[edge].wings());
        pinned(triangle) && (!surface.is_ear(triangle) || beside.all(|wing| pinned(wing.triangle)))
    }

    /// Whether the vertices are held along every axis and never move apart.
    pub fn move_as_one(&self, vertices: &[usize]) -> bool {
        let motion = |vertex: usize| (self.held[vertex], self.turns[vertex]);
        let first = motion(vertices[0]);
        first.0.iter().all(Option::is_some) && vertices.iter().all(|&vertex| motion(vertex) == first)
    }

    /// The axes along which all the nodes that make an `output` are held.
    pub fn axes_held_at(&self, output: &Output) -> [bool; 3] {
        [0, 1, 2].map(|axis| output.weights().all(|(node, _)| self.held[node][axis].is_some()))
    }

    pub fn is_clamped(&self, vertex: usize) -> bool {
        self.clamped[vertex] == [true; 3]
    }

    /// If the slope across this boundary edge is held, the axes that the clamp holds at both ends.
    pub fn clamped_axes(&self, edge: &Edge) -> Option<[bool; 3]> {
        let axes = [0, 1, 2].map(|axis| edge.ends.iter().all(|&end| self.clamped[end][axis]));
        (edge.second.is_none() && axes.contains(&true)).then_some(axes)
    }
}
