//! The one transfer of a state to another mesh of the same cloths. Tearing, refinement and warm starts all use it.
//!
//! Positions and velocities are interpolated. A material point takes the nearest one's history, which is in yarn axes. Contact pairs
//! do not outlive their mesh, so the friction that they have mobilised is spread to the old vertices, interpolated, and
//! gathered by the new pairs. The past steps are dropped but for the acceleration, and a second-order integrator starts afresh.

use super::contact::ActivePair;
use super::current::State;
use crate::discretization::{Discretization, MeshMap, Model, PATCH_HISTORY};
use crate::element::{Node, PairModel};
use crate::geometry::collision::{Pair, Points};
use crate::numerics::math::Vec3;

/// The cosine of 60°. Contacts of one vertex whose normals differ by more are with different faces, or on its two sides.
const SAME_FACE: f64 = 0.5;

impl State {
    pub(crate) fn transferred(&self, model: &Model, map: &MeshMap) -> Self {
        self.transferred_to(model, map, map.interpolate([&self.model.0, &model.0], &self.x))
    }

    /// This state on another `model`, with the unknowns at `x`.
    pub(super) fn transferred_to(&self, model: &Model, map: &MeshMap, x: Vec<f64>) -> Self {
        let (old, new) = (&*self.model.0, &*model.0);
        let mut state = Self {
            model: model.clone(),
            x,
            velocity: map.interpolate([old, new], &self.velocity),
            reaction: self.reaction_on(new, map),
            history: self.history_on(new, map).into(),
            air: Default::default(),
            damping: Vec::new(),
            stable: None,
            ..self.clone()
        };
        (state.contact.pairs, state.contact.gradient) = (self.pairs_of(&state, map).into(), Vec::new());
        state.hold(self.handle_moves.iter().map(Option::is_some));
        if !self.is_static && !self.past.acceleration.is_empty() {
            state.past.acceleration = map.interpolate([old, new], &self.past.acceleration);
        }
        state
    }

    /// A force is no density, so each stays whole on the first copy of its node, and their sum is kept.
    fn reaction_on(&self, new: &Discretization, map: &MeshMap) -> Vec<f64> {
        let (mut left, mut reaction) = (self.reaction.clone(), vec![0.0; new.start.x.len()]);
        for (node, weights) in map.nodes.iter().enumerate() {
            if let [(source, _)] = weights[..] {
                let sources = &mut left[self.model.0.potential.layout.unknowns(source)];
                reaction[new.potential.layout.unknowns(node)].swap_with_slice(sources);
            }
        }
        reaction
    }

    fn history_on(&self, new: &Discretization, map: &MeshMap) -> Vec<f64> {
        let mut history = vec![0.0; new.history.size()];
        for field in &new.history.fields {
            let Some(old) = self.model.0.history.field(field.cloth, field.name) else { continue };
            let patches =
                (field.name == PATCH_HISTORY).then(|| map.patches([&self.model.0, new], field.cloth));
            let parents = patches.as_ref().unwrap_or(&map.points[field.cloth]);
            for (of_point, parent) in history[field.range.clone()].chunks_mut(field.width).zip(parents) {
                of_point
                    .copy_from_slice(&self.history[old.range.start + parent * old.width..][..field.width]);
            }
        }
        history
    }

    /// The pairs of the `new` state that inherit some elastic slip, in order.
    fn pairs_of(&self, new: &Self, map: &MeshMap) -> Vec<ActivePair> {
        if self.contact.pairs.iter().all(|active| active.slip == Vec3::zeros()) {
            return Vec::new();
        }
        // For each old node: how it touched, the share of its friction's limit that was mobilised, and its normal force.
        let (old_points, mut samples) =
            (self.contact_points(), vec![Vec::new(); self.model.0.potential.layout.nodes().len()]);
        for active in self.contact.pairs.iter() {
            let mobilised = active.slip / self.model.0.contact.properties(&active.pair).elastic_limit;
            for corner in corners(&self.model.0, &old_points, &active.pair) {
                samples[corner.node].push((corner, mobilised * corner.sign, corner.weight * active.force));
            }
        }
        let (contact, points) = (&new.model.0.contact, new.contact_points());
        let inherit = |pair: Pair| {
            contact.energy(&points, &pair, 1.0).filter(|energy| energy.is_finite())?;
            let (mut sum, mut total) = (Vec3::zeros(), 0.0);
            for corner in corners(&new.model.0, &points, &pair) {
                for &(source, share) in &map.nodes[corner.node] {
                    for (_, mobilised, force) in
                        samples[source].iter().filter(|sample| sample.0.is_like(&corner))
                    {
                        let weight = corner.weight * share * force;
                        (sum, total) = (sum + mobilised * corner.sign * weight, total + weight);
                    }
                }
            }
            (total > 0.0).then(|| ActivePair {
                pair,
                force: PairModel::new(contact, &points, pair, 1.0, None).force,
                slip: sum / total * contact.properties(&pair).elastic_limit,
            })
        };
        contact.world.near(&points).into_iter().filter_map(inherit).collect()
    }
}

/// A contact as one of its vertices of cloth has it.
#[derive(Clone, Copy)]
struct Corner {
    node: Node,
    /// Its barycentric weight at the point of contact.
    weight: f64,
    /// A pair's slip is its first side's, relative to its second. This is one on the first side, and minus one on the second.
    sign: f64,
    other_body: usize,
    /// From that body to the vertex.
    normal: Vec3,
}

impl Corner {
    fn is_like(&self, other: &Self) -> bool {
        self.other_body == other.other_body && self.normal.dot(&other.normal) > SAME_FACE
    }
}

fn corners(model: &Discretization, at: &Points, pair: &Pair) -> impl Iterator<Item = Corner> {
    let (closest, bodies) = (model.contact.world.gap(at, pair).0, model.contact.world.bodies_of(pair));
    let on_first_side = pair.sides()[0].len();
    model.contact.stencil(pair).map(move |(corner, node)| {
        let (sign, other_body) = if corner < on_first_side { (1.0, bodies[1]) } else { (-1.0, bodies[0]) };
        Corner {
            node,
            weight: closest.weights[corner].abs(),
            sign,
            other_body,
            normal: closest.normal * sign,
        }
    })
}
