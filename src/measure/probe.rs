//! The quantities that a run follows, and that a study gives error bars.

use serde::{Deserialize, Serialize};

use super::{ClothState, Health, shadow};
use crate::collision::Closest;
use crate::math::{Vec2, Vec3};
use crate::model::State;

/// What a probe measures.
#[derive(Clone, Debug)]
pub enum Target {
    /// The position of the material that rests nearest to a point.
    Point(Vec3),
    Vertex(usize),
    CenterOfMass,
    /// The force of a support or an obstacle, or of all supports.
    Reaction(Option<String>),
    Energy(String),
    YarnStrain,
    /// Along a direction.
    Shadow(Vec3),
}

#[derive(Clone, Debug)]
pub struct Probe {
    pub name: String,
    pub target: Target,
    /// Only this one counts.
    pub cloth: Option<String>,
    /// Those of a vector that are read.
    pub axes: [bool; 3],
}

/// One number from a probe, in SI.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reading {
    pub name: String,
    pub unit: String,
    pub value: f64,
    /// What the solver's tolerance is a share of, for this quantity.
    pub scale: f64,
}

impl Probe {
    /// What is followed in a scene that has none.
    pub fn defaults() -> Vec<Self> {
        let probe =
            |(name, target): (&str, Target)| Self { name: name.into(), target, cloth: None, axes: [true; 3] };
        [("center", Target::CenterOfMass), ("energy", Target::Energy("total".into()))].map(probe).into()
    }

    /// There are none if what it names is not in the state.
    pub fn read(&self, state: &State) -> Option<Vec<Reading>> {
        let cloths: Vec<_> = state
            .cloths()
            .filter(|cloth| self.cloth.as_ref().is_none_or(|name| name == cloth.name()))
            .collect();
        let (first, length) = (cloths.first()?, state.space.length);
        let force =
            || state.reaction.iter().chain(&state.bearing.gradient).map(|force| force.abs()).sum::<f64>();
        let scalar = |value, unit: &str, scale| {
            vec![Reading { name: self.name.clone(), unit: unit.into(), value, scale }]
        };
        let vector = |vector: Vec3, unit: &str, scale| {
            let along = |axis: usize| Reading {
                name: format!("{}_{}", self.name, ["x", "y", "z"][axis]),
                unit: unit.into(),
                value: vector[axis],
                scale,
            };
            (0..3).filter(|&axis| self.axes[axis]).map(along).collect()
        };
        Some(match &self.target {
            Target::Point(point) => vector(
                cloths.iter().map(|cloth| cloth.follow(*point)).min_by(|a, b| a.0.total_cmp(&b.0))?.1,
                "m",
                length,
            ),
            Target::Vertex(vertex) => {
                vector(first.point(&state.x, *first.piece.vertex_of.get(*vertex)?), "m", length)
            }
            Target::CenterOfMass => vector(center_of_mass(&cloths), "m", length),
            Target::Reaction(None) if self.cloth.is_some() => vector(first.reaction(), "N", force()),
            Target::Reaction(None) => vector(state.reaction(), "N", force()),
            Target::Reaction(Some(name)) => {
                let of_obstacle =
                    || Some(state.obstacles().find(|obstacle| obstacle.name() == name)?.force());
                vector(state.support(name).map(|support| support.force()).or_else(of_obstacle)?, "N", force())
            }
            Target::Energy(name) => {
                let energies: Vec<_> = state.energies().columns().collect();
                scalar(
                    energies.iter().find(|energy| energy.0 == name)?.1,
                    "J",
                    energies.iter().map(|energy| energy.1.abs()).fold(0.0, f64::max),
                )
            }
            Target::YarnStrain => {
                let strain =
                    cloths.iter().map(|&cloth| Health::of_cloth(cloth).yarn_strain).fold(0.0, f64::max);
                scalar(strain, "m/m", strain)
            }
            Target::Shadow(direction) => {
                scalar(shadow_area(&cloths, direction.try_normalize(0.0)?), "m2", length * length)
            }
        })
    }
}

impl ClothState<'_> {
    /// The distance from `point` to the nearest material at rest, and where that is now.
    fn follow(&self, point: Vec3) -> (f64, Vec3) {
        let surface = &self.piece.surface;
        let vertices = surface
            .positions
            .iter()
            .enumerate()
            .map(|(vertex, rest)| ((rest - point).norm(), self.point(&self.state.x, vertex)));
        let faces = surface.triangles.iter().map(|corners| {
            let [a, b, c] = corners.map(|vertex| surface.positions[vertex]);
            let closest = Closest::point_face(&[point, a, b, c]);
            (
                closest.distance,
                (0..3)
                    .map(|corner| {
                        self.point(&self.state.x, corners[corner]) * closest.weights[corner + 1].abs()
                    })
                    .sum(),
            )
        });
        vertices
            .chain(faces)
            .fold((f64::INFINITY, point), |nearest, next| if next.0 < nearest.0 { next } else { nearest })
    }
}

fn center_of_mass(cloths: &[ClothState<'_>]) -> Vec3 {
    let moments = cloths.iter().flat_map(|cloth| {
        cloth.each_vertex(&cloth.state.x).zip(cloth.each_vertex(&cloth.state.model.0.space.mass))
    });
    moments.map(|(at, mass)| at * mass.x).sum::<Vec3>()
        / cloths.iter().map(ClothState::mass).sum::<f64>().max(f64::MIN_POSITIVE)
}

fn shadow_area(cloths: &[ClothState<'_>], direction: Vec3) -> f64 {
    let across = direction.cross(&Vec3::ith(direction.iamin(), 1.0)).normalize();
    let project = |at: Vec3| Vec2::new(at.dot(&across), at.dot(&direction.cross(&across)));
    let triangles = cloths.iter().flat_map(|cloth| {
        cloth
            .piece
            .surface
            .triangles
            .iter()
            .map(|corners| corners.map(|vertex| project(cloth.point(&cloth.state.x, vertex))))
    });
    shadow::area(&triangles.collect::<Vec<_>>())
}
