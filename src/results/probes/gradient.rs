//! The gradients of the probes' readings, from which an adjoint solve starts.

use super::probe::seen_along;
use super::shadow;
use super::side::Side;
use crate::description::{Observable, Probe, SideReading, TOTAL};
use crate::discretization::Support;
use crate::element::Node;
use crate::numerics::math::{Vec3, add_scaled};
use crate::results::loads::aerodynamics::Resultants;
use crate::results::{ClothState, Section};
use crate::state::State;

/// How a reading changes with each part of a state. What it does not depend on is empty.
#[derive(Clone, Default)]
pub struct ProbeGradient {
    /// By each unknown.
    pub x: Vec<f64>,
    /// By the supports' force, and by the wind's, on each unknown.
    pub reaction: Vec<f64>,
    pub wind: Vec<f64>,
    /// The obstacle and the axis of the force that it is.
    pub obstacle: Option<(usize, usize)>,
}

impl State {
    fn spread(&self, weights: impl IntoIterator<Item = (Node, Vec3)>) -> Vec<f64> {
        let (layout, mut sums) = (&self.model.0.potential.layout, vec![0.0; self.x.len()]);
        weights
            .into_iter()
            .for_each(|(node, vector)| add_scaled(&mut sums[layout.unknowns(node)], 1.0, vector.as_slice()));
        sums
    }

    fn gradient_by_points(&self, weights: impl IntoIterator<Item = (Node, Vec3)>) -> ProbeGradient {
        ProbeGradient { x: self.spread(weights), ..ProbeGradient::default() }
    }

    /// The gradient of a support's or an obstacle's force along an axis.
    fn force_gradient(&self, name: &str, axis: usize) -> Option<ProbeGradient> {
        let (constraints, mut reaction) = (&self.model.0.constraints, vec![0.0; self.x.len()]);
        let mut supports =
            constraints.supports.iter().chain(constraints.handles.iter().map(|handle| &handle.support));
        let Some(Support { unknowns, .. }) = supports.find(|support| support.name == name) else {
            let obstacle = self.obstacles().position(|obstacle| obstacle.name() == name)?;
            return Some(ProbeGradient { obstacle: Some((obstacle, axis)), ..ProbeGradient::default() });
        };
        let holders = self.holders();
        unknowns
            .iter()
            .filter(|held| held.1 == axis)
            .for_each(|&(unknown, _)| reaction[unknown] = 1.0 / holders[unknown].max(1.0));
        Some(ProbeGradient { reaction, ..ProbeGradient::default() })
    }

    /// An energy's gradient. A loss has none, nor has an energy from which friction in the fabric has taken its share.
    fn energy_gradient(&self, name: &str) -> Option<ProbeGradient> {
        let (potential, at) = (&self.model.0.potential, self.current());
        let has_yielded =
            *self.history != *self.past.history && ["total", "membrane", "bending"].contains(&name);
        let mut x =
            if name == "total" { potential.gradient(&at) } else { potential.term_gradient(&at, name) };
        if ["total", "contact"].contains(&name) && !self.contact.gradient.is_empty() {
            add_scaled(&mut x, 1.0, &self.contact.gradient);
        }
        (!has_yielded && self.energies().entry(name).is_none())
            .then_some(ProbeGradient { x, ..ProbeGradient::default() })
    }
}

impl ClothState<'_> {
    fn section_gradient(&self, height: f64, read: fn(Section) -> f64) -> Option<ProbeGradient> {
        let slopes = self.probed_slice(height)?.slopes(read)?;
        Some(
            self.state.gradient_by_points(
                slopes.into_iter().map(|(vertex, slope)| (self.piece.node(vertex), slope)),
            ),
        )
    }

    /// The gradient of `Σ w · x` over some vertices of the mesh.
    pub(crate) fn slope(&self, weights: impl IntoIterator<Item = (usize, Vec3)>) -> ProbeGradient {
        let of_vertex = |(vertex, weight): (usize, Vec3)| {
            self.nodes_of(vertex).into_iter().flatten().map(move |(node, share)| (node, weight * share))
        };
        self.state.gradient_by_points(weights.into_iter().flat_map(of_vertex))
    }
}

/// The gradient of the area of the cloths' shadow along a unit `direction`, together with some `fixed` triangles.
pub fn shadow_gradient(cloths: &[ClothState<'_>], direction: Vec3, fixed: &[[Vec3; 3]]) -> ProbeGradient {
    let (state, axes) = (cloths[0].state, seen_along(direction));
    let of_cloth = |cloth: &ClothState<'_>| {
        Vec::from_iter(
            cloth
                .piece
                .surface
                .triangles
                .iter()
                .map(|corners| corners.map(|vertex| cloth.piece.node(vertex))),
        )
    };
    let nodes = Vec::from_iter(cloths.iter().flat_map(of_cloth));
    let places = nodes.iter().map(|corners| corners.map(|node| state.point(node)));
    let triangles =
        Vec::from_iter(places.chain(fixed.iter().copied()).map(|corners| corners.map(|at| axes * at)));
    let slopes = shadow::slopes(&triangles).into_iter().flatten().map(|slope| axes.tr_mul(&slope));
    state.gradient_by_points(nodes.iter().flatten().copied().zip(slopes))
}

impl Probe {
    /// Whether its readings follow from the positions alone, whatever the cut.
    pub(crate) fn is_of_shape(&self) -> bool {
        matches!(self.target, Observable::Vertex(_) | Observable::Shadow(_))
    }

    /// One for each reading. There are none if it is not smooth, as a peak is not.
    pub(crate) fn slopes(&self, state: &State) -> Option<Vec<ProbeGradient>> {
        let cloths = self.cloths(state);
        let nodes = || cloths.iter().flat_map(|cloth| cloth.piece.nodes.clone());
        let axes = || (0..3).filter(|&axis| self.axes[axis]);
        let along = |axis: usize, weights: &[(Node, f64)]| {
            state.spread(weights.iter().map(|&(node, weight)| (node, Vec3::ith(axis, weight))))
        };
        let of_place = |weights: &[(Node, f64)]| {
            axes().map(|axis| ProbeGradient { x: along(axis, weights), ..ProbeGradient::default() }).collect()
        };
        Some(match &self.target {
            Observable::Side(name) if self.reading == SideReading::Length => {
                vec![state.gradient_by_points(Side::of(&cloths, name)?.lengthening())]
            }
            Observable::Side(_) if self.reading != SideReading::Mean => return None,
            Observable::Point(_)
            | Observable::Vertex(_)
            | Observable::CenterOfMass
            | Observable::Side(..) => of_place(&self.place(&cloths)?),
            Observable::Reaction(name) if name == TOTAL => {
                let anchors =
                    state.model.0.constraints.anchors.iter().copied().filter(|_| self.cloth.is_none());
                let weights = Vec::from_iter(nodes().chain(anchors).map(|node| (node, 1.0)));
                axes()
                    .map(|axis| ProbeGradient { reaction: along(axis, &weights), ..ProbeGradient::default() })
                    .collect()
            }
            Observable::Reaction(name) => {
                axes().map(|axis| state.force_gradient(name, axis)).collect::<Option<_>>()?
            }
            Observable::Energy(name) => vec![state.energy_gradient(name)?],
            Observable::Member(name) => {
                vec![ProbeGradient { x: state.member(name)?.slope(), ..ProbeGradient::default() }]
            }
            Observable::Air(load) => {
                let resultants = Resultants::of(cloths.iter().copied())?;
                let is_vector = resultants.resolved()?.load(*load).0.len() > 1;
                let slope = |part: usize| {
                    let [x, wind] = resultants
                        .slopes(|air| air.load(*load).0[part])?
                        .map(|by_vertex| state.spread(by_vertex));
                    Some(ProbeGradient { x, wind, ..ProbeGradient::default() })
                };
                if is_vector { axes().map(slope).collect::<Option<_>>()? } else { vec![slope(0)?] }
            }
            Observable::Shadow(direction) => {
                vec![shadow_gradient(&cloths, direction.try_normalize(0.0)?, &[])]
            }
            Observable::Camber(height) => {
                vec![cloths.first()?.section_gradient(*height, |section| section.camber)?]
            }
            Observable::Twist(height) => {
                vec![cloths.first()?.section_gradient(*height, |section| section.twist)?]
            }
            Observable::YarnStrain | Observable::PeakStress | Observable::PeakDisplacement => return None,
        })
    }
}
