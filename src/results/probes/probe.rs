//! The quantities that a run follows, and that a study gives error bars.

use nalgebra::Matrix2x3;
use serde::{Deserialize, Deserializer, Serialize};

use super::shadow;
use super::side::Side;
use crate::description::{ModelError, Observable, Part, Probe, SideReading, TOTAL, require};
use crate::element::Node;
use crate::geometry::collision::Closest;
use crate::numerics::math::Vec3;
use crate::results::ClothState;
use crate::results::checks::health::Health;
use crate::results::loads::aerodynamics::Aerodynamics;
use crate::results::loads::section::Section;
use crate::state::State;

const SECTION: &str =
    "give a share of the height, such as 0.5, at which a level crosses the cloth's outline twice";
/// A point that is to follow the outline is put this share of the cloth's size beyond it, which is farther than a nudge.
const BEYOND: f64 = 1e-5;

/// One number from a probe, in SI.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reading {
    pub name: String,
    pub unit: String,
    /// It is not a number while there is nothing to read, which JSON holds as null.
    #[serde(deserialize_with = "number_or_null")]
    pub value: f64,
    /// What the solver's tolerance is a share of, for this quantity.
    pub scale: f64,
}

fn number_or_null<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or(f64::NAN))
}

impl Probe {
    pub(crate) fn cloths<'a>(&self, state: &'a State) -> Vec<ClothState<'a>> {
        state.cloths().filter(|cloth| self.cloth.as_ref().is_none_or(|name| name == cloth.name())).collect()
    }

    /// If it follows a place: the nodes that make it, each with its weight.
    pub(crate) fn place(&self, cloths: &[ClothState<'_>]) -> Option<Vec<(Node, f64)>> {
        let first = cloths.first()?;
        match self.target {
            Observable::Point(point) => Some(
                cloths.iter().map(|cloth| cloth.nearest(point)).min_by(|a, b| a.0.total_cmp(&b.0))?.1.into(),
            ),
            Observable::Vertex(vertex) => first.nodes_of(vertex),
            Observable::CenterOfMass => {
                let whole = cloths.iter().map(ClothState::mass).sum::<f64>().max(f64::MIN_POSITIVE);
                let shares =
                    cloths.iter().flat_map(|cloth| {
                        cloth.piece.nodes.clone().zip(
                            cloth.each_vertex(&cloth.state.model.0.space.mass).map(|mass| mass.x / whole),
                        )
                    });
                Some(shares.collect())
            }
            Observable::Side(ref name) => Some(Side::of(cloths, name)?.place(self.reading)),
            _ => None,
        }
    }

    /// This probe, but with a point on the outline moved so that it stays there while the cut is nudged.
    pub(crate) fn on_outline(&self, state: &State) -> Self {
        let (Observable::Point(point), cloths) = (&self.target, self.cloths(state)) else {
            return self.clone();
        };
        let inward = |(node, weight): (Node, f64)| {
            let piece = cloths.iter().map(|cloth| cloth.piece).find(|piece| piece.nodes.contains(&node))?;
            Some(piece.surface.inward(&piece.surface.positions)[node - piece.nodes.start] * weight)
        };
        let inward: Vec3 = self.place(&cloths).into_iter().flatten().filter_map(inward).sum();
        Self { target: Observable::Point(point - inward * BEYOND * state.space.length), ..self.clone() }
    }

    /// There are none if what it names is not in the state.
    pub(crate) fn read(&self, state: &State) -> Option<Vec<Reading>> {
        let cloths = self.cloths(state);
        let (first, length) = (cloths.first()?, state.space.length);
        let force =
            || state.reaction.iter().chain(&state.contact.gradient).map(|force| force.abs()).sum::<f64>();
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
        // The cloth may fall below a section's level. Its reading then keeps its column, and has no value.
        let of_section = |height: f64, read: fn(Section) -> f64| {
            first.probed_slice(height).and_then(|slice| slice.section()).map_or(f64::NAN, read)
        };
        Some(match &self.target {
            Observable::Side(name) if self.reading == SideReading::Length => {
                scalar(Side::of(&cloths, name)?.length(), "m", length)
            }
            Observable::Point(_)
            | Observable::Vertex(_)
            | Observable::CenterOfMass
            | Observable::Side(..) => {
                let part = |(node, weight): (Node, f64)| state.point(node) * weight;
                vector(self.place(&cloths)?.into_iter().map(part).sum(), "m", length)
            }
            Observable::Reaction(name) if name == TOTAL && self.cloth.is_some() => {
                vector(first.reaction(), "N", force())
            }
            Observable::Reaction(name) if name == TOTAL => vector(state.reaction(), "N", force()),
            Observable::Reaction(name) => {
                let of_obstacle =
                    || Some(state.obstacles().find(|obstacle| obstacle.name() == name)?.force());
                vector(state.support(name).map(|support| support.force()).or_else(of_obstacle)?, "N", force())
            }
            Observable::Energy(name) => {
                let energies: Vec<_> = state.energies().columns().collect();
                scalar(
                    energies.iter().find(|energy| energy.0 == name)?.1,
                    "J",
                    energies.iter().map(|energy| energy.1.abs()).fold(0.0, f64::max),
                )
            }
            Observable::YarnStrain => {
                let strain =
                    cloths.iter().map(|&cloth| Health::of_cloth(cloth).yarn_strain).fold(0.0, f64::max);
                scalar(strain, "m/m", strain)
            }
            Observable::PeakStress => {
                let stress = cloths.iter().map(|cloth| cloth.peak_stress().0).fold(f64::MIN, f64::max);
                scalar(stress, "N/m", stress.abs())
            }
            Observable::PeakDisplacement => {
                scalar(cloths.iter().map(ClothState::peak_displacement).fold(0.0, f64::max), "m", length)
            }
            Observable::Member(name) => scalar(state.member(name)?.force(), "N", force()),
            Observable::Air(load) => match Aerodynamics::of(cloths.iter().copied())?.load(*load) {
                (&[value], unit) => scalar(value, unit, force()),
                (values, unit) => {
                    vector(Vec3::from_row_slice(values), unit, if unit == "m" { length } else { force() })
                }
            },
            Observable::Camber(height) => scalar(of_section(*height, |section| section.camber), "m/m", 1.0),
            Observable::Twist(height) => scalar(of_section(*height, |section| section.twist), "rad", 1.0),
            Observable::Shadow(direction) => {
                scalar(shadow_area(&cloths, direction.try_normalize(0.0)?), "m2", length * length)
            }
        })
    }
}

impl ClothState<'_> {
    /// The distance from `point` to the nearest material at rest, and that one's nodes with their weights.
    fn nearest(&self, point: Vec3) -> (f64, [(Node, f64); 3]) {
        let (surface, node) = (&self.piece.surface, |vertex| self.piece.node(vertex));
        let alone = |vertex: usize| [1.0, 0.0, 0.0].map(|weight| (node(vertex), weight));
        let vertices =
            surface.positions.iter().enumerate().map(|(vertex, rest)| ((rest - point).norm(), alone(vertex)));
        let faces = surface.triangles.iter().map(|corners| {
            let [a, b, c] = corners.map(|vertex| surface.positions[vertex]);
            let closest = Closest::point_face(&[point, a, b, c]);
            (
                closest.distance,
                [0, 1, 2].map(|corner| (node(corners[corner]), closest.weights[corner + 1].abs())),
            )
        });
        vertices
            .chain(faces)
            .fold((f64::INFINITY, alone(0)), |nearest, next| if next.0 < nearest.0 { next } else { nearest })
    }
}

/// The projection onto a plane across a unit `direction`.
pub(crate) fn seen_along(direction: Vec3) -> Matrix2x3<f64> {
    let across = direction.cross(&Vec3::ith(direction.iamin(), 1.0)).normalize();
    Matrix2x3::from_rows(&[across.transpose(), direction.cross(&across).transpose()])
}

fn shadow_area(cloths: &[ClothState<'_>], direction: Vec3) -> f64 {
    let axes = seen_along(direction);
    let triangles = cloths.iter().flat_map(|cloth| {
        cloth
            .piece
            .surface
            .triangles
            .iter()
            .map(|corners| corners.map(|vertex| axes * cloth.point(&cloth.state.x, vertex)))
    });
    shadow::area(&triangles.collect::<Vec<_>>())
}

/// Refuses probes that name what is not in the state at the `start`, or whose readings would share a name.
pub fn check_probes(probes: &[Probe], start: &State) -> Result<(), ModelError> {
    let mut taken = vec!["step".to_owned(), "time".to_owned()];
    for (index, probe) in probes.iter().enumerate() {
        probe.check(start, &mut taken).map_err(|error| error.in_probe(index, &probe.name))?;
    }
    Ok(())
}

impl Probe {
    fn check(&self, start: &State, taken: &mut Vec<String>) -> Result<(), ModelError> {
        if let Some(name) = &self.cloth {
            let cloths = Vec::from_iter(start.cloths().map(|cloth| cloth.name()));
            let problem = format!("there is no cloth {name:?}");
            Part::Key("cloth").require(
                start.cloth(name).is_some(),
                problem,
                format!("give one of {cloths:?}"),
            )?;
            let is_of_all = match &self.target {
                Observable::Reaction(name) => name != TOTAL,
                target => matches!(target, Observable::Energy(_) | Observable::Member(_)),
            };
            require(!is_of_all, "this is not measured for one cloth", "leave out `cloth`")?;
        }
        let is_section = matches!(self.target, Observable::Camber(_) | Observable::Twist(_));
        let readings = self.read(start).filter(|readings| !(is_section && readings[0].value.is_nan()));
        for reading in readings.ok_or_else(|| self.missing(start))? {
            require(
                !self.name.is_empty()
                    && !self.name.contains(char::is_control)
                    && !taken.contains(&reading.name),
                format!("the name {:?} is empty, unprintable or taken", self.name),
                "give each probe its own `name`",
            )?;
            taken.push(reading.name);
        }
        Ok(())
    }

    fn missing(&self, start: &State) -> ModelError {
        let (key, remedy) = match self.target {
            Observable::Reaction(_) => {
                let supports = [TOTAL].into_iter().chain(start.supports().map(|support| support.name()));
                let names = supports.chain(start.obstacles().map(|obstacle| obstacle.name()));
                ("reaction", format!("give one of {:?}", Vec::from_iter(names)))
            }
            Observable::Energy(_) => {
                let names = start.energies().columns().map(|column| column.0);
                ("energy", format!("give one of {:?}", Vec::from_iter(names)))
            }
            Observable::Member(_) => (
                "member",
                format!("give one of {:?}", Vec::from_iter(start.members().map(|member| member.name()))),
            ),
            Observable::Side(..) => {
                let sides = start
                    .model
                    .0
                    .pieces
                    .iter()
                    .flat_map(|piece| &piece.sides)
                    .filter(|side| !side.1.is_empty());
                (
                    "side",
                    format!(
                        "give one of {:?}",
                        std::collections::BTreeSet::from_iter(sides.map(|side| &side.0[1]))
                    ),
                )
            }
            Observable::Air(_) => ("air", "put the cloth in a [wind] that blows".into()),
            Observable::Camber(_) => ("camber", SECTION.into()),
            Observable::Twist(_) => ("twist", SECTION.into()),
            Observable::Vertex(_) => ("vertex", "count from zero, in the mesh's order".into()),
            _ => ("shadow", "give a direction, such as [0, 1, 0]".into()),
        };
        Part::Key(key).error("is not in the scene", remedy)
    }
}
