//! The states that a report shows, coarsely stored and few enough for one small file.

use std::collections::HashMap;
use std::sync::Arc;

use nalgebra::Matrix3;

use crate::description::{Form, Obstacle};
use crate::element::Node;
use crate::geometry::collision::Placement;
use crate::geometry::mesh::Mesh;
use crate::numerics::math::{Vec3, bounds, extent};
use crate::numerics::sorting::Sorting;
use crate::state::State;

const MAX_SHOTS: usize = 150;
const MAX_BYTES: usize = 6_000_000;
/// Cloth with more vertices is shown with its near vertices joined.
const MAX_VERTICES: usize = 60_000;
/// The most vertices that are shown of an obstacle that deforms, which is in every shot.
const MAX_POSED: usize = 10_000;

/// More springs or pins than these would hide the cloth.
const MAX_SPRINGS: usize = 2000;
const MAX_PINS: usize = 400;

/// Numbers as shares of the way from the least to the greatest, in 16 bits.
pub struct Packed {
    pub range: [f64; 2],
    pub shares: Vec<[u8; 2]>,
}

impl Packed {
    pub fn new(values: impl Iterator<Item = f64> + Clone) -> Self {
        let [low, high] = [f64::min, f64::max]
            .map(|pick| values.clone().filter(|value| value.is_finite()).reduce(pick).unwrap_or(0.0));
        Self {
            range: [low, high],
            shares: values
                .map(|value| (((value - low) / (high - low) * 65535.0).round() as u16).to_le_bytes())
                .collect(),
        }
    }

    pub fn get(&self, index: usize) -> f64 {
        self.range[0]
            + (self.range[1] - self.range[0]) * f64::from(u16::from_le_bytes(self.shares[index])) / 65535.0
    }
}

fn unpacked(positions: &[Packed; 3]) -> Vec<Vec3> {
    (0..positions[0].shares.len())
        .map(|vertex| Vec3::from_fn(|axis, _| positions[axis].get(vertex)))
        .collect()
}

/// Every cloth at one moment.
pub struct Shot {
    pub label: String,
    pub positions: [Packed; 3],
    /// For each cloth, how many of the vertices are its own or an earlier one's. It is empty in an earlier release's checkpoint.
    pub ends: Vec<usize>,
    pub fields: [Packed; 5],
    /// Where the supports hold.
    pub pins: Vec<[f32; 3]>,
    /// The ends of the springs that are shown, and of the members' edges.
    pub springs: Vec<[[f32; 3]; 2]>,
    /// Each obstacle's linear map by columns, and its shift.
    pub obstacles: Vec<[[f64; 3]; 4]>,
    /// For each obstacle, where the vertices of its [scenery](Animation::scenery) are, if it deforms.
    pub poses: Vec<Option<[Packed; 3]>>,
}

pub type Triangles = Vec<[u32; 3]>;

impl Shot {
    fn new(label: String, state: &State) -> (Self, Triangles) {
        let ((positions, kept, triangles), mut fields) = (shown(state), <[Vec<f64>; 5]>::default());
        for cloth in state.fine_cloths() {
            fields.iter_mut().zip(cloth.fields()).for_each(|(all, of_cloth)| all.extend(of_cloth));
        }
        let (model, layout) = (&*state.model.0, &state.model.0.potential.layout);
        let place = |node| layout.point(&state.x, node).cast::<f32>().into();
        let pins = held_nodes(state);
        let springs = model.springs.named.iter().filter(|spring| spring.2).map(|spring| spring.1.nodes);
        let edges = model.members.iter().flat_map(|member| member.path.windows(2));
        let lines = springs.take(MAX_SPRINGS).chain(edges.map(|ends| [ends[0], ends[1]]));
        let placed = |index: usize| {
            let placement = &state.contact.obstacles[index];
            let [x, y, z] = <[[f64; 3]; 3]>::from(placement.linear);
            [x, y, z, placement.shift.into()]
        };
        let pose = |(obstacle, placement): (&Obstacle, &Placement)| {
            let (Form::Mesh(mesh), Some(pose)) = (&obstacle.form, &placement.pose) else { return None };
            let kept = simplified(&mesh.positions, &mesh.triangles, MAX_POSED).0;
            Some([0, 1, 2].map(|axis| Packed::new(kept.iter().map(|&vertex| pose.points[vertex][axis]))))
        };
        let ends = state.fine_cloths().scan(0, |count, cloth| {
            *count += cloth.mesh().positions().len();
            Some(kept.partition_point(|vertex| vertex < count))
        });
        let shot = Self {
            ends: ends.collect(),
            poses: model.setup.obstacles.iter().zip(&state.contact.obstacles).map(pose).collect(),
            label,
            positions: [0, 1, 2].map(|axis| Packed::new(kept.iter().map(|&vertex| positions[vertex][axis]))),
            fields: fields.map(|values| Packed::new(kept.iter().map(|&vertex| values[vertex]))),
            pins: pins.iter().step_by(pins.len() / MAX_PINS + 1).map(|&node| place(node)).collect(),
            springs: lines.map(|ends| ends.map(place)).collect(),
            obstacles: (0..model.constraints.obstacles.len()).map(placed).collect(),
        };
        (shot, triangles)
    }

    pub fn points(&self) -> Vec<Vec3> {
        unpacked(&self.positions)
    }

    /// Where an obstacle's vertices are, given where they rest.
    pub fn obstacle(&self, index: usize, rest: &[Vec3]) -> Vec<Vec3> {
        let [x, y, z, shift] = self.obstacles[index];
        let rigid = || rest.iter().map(|at| Matrix3::from([x, y, z]) * at + Vec3::from(shift)).collect();
        self.poses[index].as_ref().map_or_else(rigid, unpacked)
    }

    /// About what it adds to a report, if its triangles are shared.
    fn bytes(&self) -> usize {
        16 * self.positions[0].shares.len()
            + 12 * (self.pins.len() + 2 * self.springs.len())
            + 200 * self.obstacles.len()
            + self.poses.iter().flatten().map(|pose| 6 * pose[0].shares.len()).sum::<usize>()
    }
}

/// The nodes that a support, a handle that has moved or a hand's pin holds.
fn held_nodes(state: &State) -> Vec<Node> {
    let (constraints, layout) = (&state.model.0.constraints, &state.model.0.potential.layout);
    let handles = constraints.handles.iter().zip(&state.handle_moves).filter(|(_, moved)| moved.is_some());
    let mut is_held = vec![false; state.x.len()];
    for support in constraints.supports.iter().chain(handles.map(|(handle, _)| &handle.support)) {
        support.unknowns.iter().for_each(|&(unknown, _)| is_held[unknown] = true);
    }
    for (&spot, &is_pinned) in &state.touch.pins {
        is_held[state.unknowns_of(spot)].fill(is_pinned);
    }
    layout.nodes().filter(|&node| is_held[layout.unknowns(node)].contains(&true)).collect()
}

/// Shots at equal spacing, which doubles whenever there are too many.
#[derive(Clone, Default)]
pub struct Animation {
    pub shots: Vec<Arc<Shot>>,
    /// The triangles of each shot, as a place in `meshes`.
    pub mesh_of: Vec<usize>,
    pub meshes: Vec<Arc<Triangles>>,
    pub doublings: u32,
}

impl Animation {
    /// Takes the shot of a `step` if one is due. The last step's is always due.
    pub fn offer(&mut self, step: usize, is_last: bool, label: String, state: &State) {
        if is_last || step.trailing_zeros() >= self.doublings {
            let (shot, triangles) = Shot::new(label, state);
            self.add(Arc::new(shot), Arc::new(triangles));
        }
        while self.shots.len() > 2 && (self.shots.len() > MAX_SHOTS || self.bytes() > MAX_BYTES) {
            let whole = std::mem::replace(self, Self { doublings: self.doublings + 1, ..Self::default() });
            for index in (0..whole.shots.len())
                .filter(|index| index % 2 == 0 || (is_last && index + 1 == whole.shots.len()))
            {
                self.add(whole.shots[index].clone(), whole.meshes[whole.mesh_of[index]].clone());
            }
        }
    }

    fn add(&mut self, shot: Arc<Shot>, triangles: Arc<Triangles>) {
        if self.meshes.last() != Some(&triangles) {
            self.meshes.push(triangles);
        }
        self.shots.push(shot);
        self.mesh_of.push(self.meshes.len() - 1);
    }

    fn bytes(&self) -> usize {
        self.shots.iter().map(|shot| shot.bytes()).chain(self.meshes.iter().map(|mesh| 12 * mesh.len())).sum()
    }

    /// An animation of a few states, each with its label.
    pub fn of<'a>(states: impl IntoIterator<Item = (String, &'a State)>) -> Self {
        let (mut animation, mut states) = (Self::default(), states.into_iter().enumerate().peekable());
        while let Some((index, (label, state))) = states.next() {
            animation.offer(index, states.peek().is_none(), label, state);
        }
        animation
    }

    /// The corners of the box that holds the cloth in every shot.
    pub fn bounds(&self) -> [Vec3; 2] {
        let corners = self
            .shots
            .iter()
            .flat_map(|shot| [0, 1].map(|end| Vec3::from_fn(|axis, _| shot.positions[axis].range[end])));
        bounds(&corners.collect::<Vec<_>>())
    }

    /// The obstacles of `state` where they rest, as vertices and triangles.
    pub fn scenery(&self, state: &State) -> Vec<(Vec<Vec3>, Triangles)> {
        let placements = &state.contact.obstacles;
        let lighter = |(mesh, placement): (Option<Mesh>, &Placement)| {
            let (mesh, most) =
                (mesh?, if placement.pose.is_some() { MAX_POSED } else { MAX_VERTICES / placements.len() });
            let (kept, triangles) = simplified(&mesh.positions, &mesh.triangles, most);
            Some((kept.iter().map(|&vertex| mesh.positions[vertex]).collect(), triangles))
        };
        state
            .model
            .0
            .outlines(self.bounds())
            .zip(placements)
            .map(|placed| lighter(placed).unwrap_or_default())
            .collect()
    }
}

/// The vertices of all the cloths, those of them that a shot keeps, and its triangles.
pub fn shown(state: &State) -> (Vec<Vec3>, Vec<usize>, Triangles) {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for cloth in state.fine_cloths() {
        triangles.extend(
            cloth.mesh().triangles().iter().map(|corners| corners.map(|vertex| positions.len() + vertex)),
        );
        positions.extend(cloth.positions());
    }
    let (kept, triangles) = simplified(&positions, &triangles, MAX_VERTICES);
    (positions, kept, triangles)
}

/// The vertices to keep, and the triangles between them. If there are over `most`, one is kept in each cell of a grid.
fn simplified(positions: &[Vec3], triangles: &[[usize; 3]], most: usize) -> (Vec<usize>, Triangles) {
    let (mut kept, mut place_of) = (Vec::from_iter(0..positions.len()), Vec::from_iter(0..positions.len()));
    let mut cell = extent(positions) / (4.0 * (most as f64).sqrt());
    while kept.len() > most.max(8) && cell.is_finite() {
        let mut cells = HashMap::new();
        kept.clear();
        for (vertex, at) in positions.iter().enumerate() {
            place_of[vertex] =
                *cells.entry(at.map(|value| (value / cell).floor() as i64)).or_insert_with(|| {
                    kept.push(vertex);
                    kept.len() - 1
                });
        }
        cell *= 1.5;
    }
    let mut joined: Vec<_> = triangles
        .iter()
        .map(|corners| corners.map(|vertex| place_of[vertex] as u32))
        .filter(|[a, b, c]| a != b && b != c && c != a)
        .collect();
    if kept.len() < positions.len() {
        joined.order_by(Ord::cmp);
        joined.dedup();
    }
    (kept, joined)
}
