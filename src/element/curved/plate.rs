//! The cubic triangle's bending: the law and the fibres' friction at six material points, on its [curvature](super::bend).

use std::array::from_fn;
use std::sync::Arc;

use nalgebra::Matrix3;

use super::bend::{self, Bends, CurvedSide};
use super::kinks::Penalties;
use super::membrane::Materials;
use super::rest::RestShape;
use super::tensors::Tensors;
use crate::element::bending_friction::{Slider, Sliders};
use crate::element::damper::Elastic;
use crate::element::interface::{Configuration, Element, Nature, Pack, Stencil};
use crate::element::layout::Node;
use crate::element::local::Local;
use crate::element::material::MaterialPoint;
use crate::numerics::lanes::{LANES, Lanes};
use crate::numerics::math::Vec3;

pub struct CurvedPlate {
    /// Its own ten, the tips of its neighbours' wings, and then the slopes.
    nodes: Vec<Node>,
    points: usize,
    sides: [CurvedSide; 3],
    shape: Arc<RestShape>,
    /// The smooth curvature at rest, and what the imperfection adds.
    rest: [[Vec3; 6]; 2],
    material: [MaterialPoint; 6],
    sliders: Option<Box<[Slider; 6]>>,
}

impl CurvedPlate {
    /// `nodes` has `points` points. It rests with no curvature inside.
    pub fn new(
        nodes: Vec<Node>,
        points: usize,
        sides: [CurvedSide; 3],
        shape: Arc<RestShape>,
        material: [MaterialPoint; 6],
    ) -> Self {
        Self { nodes, points, sides, shape, rest: Default::default(), material, sliders: None }
    }

    /// It rests with the curvature of its rest shape.
    pub fn curved(self) -> Self {
        Self { rest: [self.shape.smooth_curvatures(&self.shape.net), self.rest[1]], ..self }
    }

    /// The imperfection is the change of curvature from the first to the second of these places of each node.
    pub fn with_imperfection(self, places: impl Fn(Node) -> [Vec3; 2]) -> Self {
        let [plain, wavy] = [0, 1].map(|kind| {
            let points = Vec::from_iter(self.nodes[..self.points].iter().map(|&node| places(node)[kind]));
            self.parts(&points, Default::default())
        });
        let change = from_fn(|point| wavy[0][point] + wavy[1][point] - plain[0][point] - plain[1][point]);
        Self { rest: [self.rest[0], change], ..self }
    }

    /// Adds friction of the rigidity `F`, which slips when `κᵀ F κ` reaches `limit`. `first` gives the place of each material
    /// point's plastic curvature in the model's history.
    pub fn with_friction(
        self,
        first: impl Fn(usize) -> usize,
        (rigidity, limit): (Matrix3<f64>, f64),
    ) -> Self {
        let slider = |point: usize| {
            let area = self.shape.areas[point];
            Slider::new(first(point), Matrix3::identity(), rigidity * area, (limit * area).sqrt())
        };
        Self { sliders: Some(Box::new(from_fn(slider))), ..self }
    }

    fn least_rigidity(&self) -> f64 {
        self.material[0].stiffness.diagonal().xy().min() / self.shape.areas[0]
    }

    /// The smooth curvature, and that of the kinks.
    fn parts(&self, points: &[Vec3], slopes: [Vec3; 3]) -> [[Vec3; 6]; 2] {
        [
            self.shape.smooth_curvatures(&from_fn(|node| points[node])),
            self.shape.kinks(&self.sides, points, slopes),
        ]
    }

    fn parts_at(&self, at: &Configuration<'_>) -> [[Vec3; 6]; 2] {
        let points = Vec::from_iter(self.nodes[..self.points].iter().map(|&node| at.point(node)));
        let slopes = |(first, factor): (usize, f64)| {
            Vec3::from_fn(|gauss, _| {
                factor * at.layout.scalar(at.x, self.nodes[first + gauss - 2 * self.points])
            })
        };
        self.parts(&points, self.sides.map(|side| side.slopes.map(slopes).unwrap_or_default()))
    }

    /// What its kinks alone would store. The true surface has none, so that is a measure of its error.
    pub fn kink_energy(&self, at: &Configuration<'_>) -> f64 {
        let kinks = self.material.iter().zip(self.parts_at(at)[1]);
        kinks.map(|(point, kink)| kink.dot(&(point.stiffness * kink)) / 2.0).sum()
    }

    /// Moves its part of the `history` on to a step's end. Returns the energy lost to friction, and that lost in its law.
    pub fn update(&self, at: &Configuration<'_>, history: &mut [f64]) -> [f64; 2] {
        let ([smooth, kinks], mut losses) = (self.parts_at(at), [0.0; 2]);
        for point in 0..6 {
            let curvature = smooth[point] + kinks[point] - self.rest[0][point];
            losses[0] +=
                self.sliders.as_ref().map_or(0.0, |sliders| sliders[point].update(curvature, history));
            losses[1] += self.material[point].update(|| curvature, history);
        }
        losses
    }
}

impl Element for CurvedPlate {
    type Pack = CurvedPlates;

    fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    fn describe(&self, shape: &mut Vec<usize>) {
        shape.extend([usize::from(self.sliders.is_some()), self.material[0].kind()]);
        shape.extend(self.sides.iter().flat_map(|side| [side.tip, side.slopes.map_or(0, |slopes| slopes.0)]));
    }

    fn pack(plates: [&Self; LANES]) -> CurvedPlates {
        let sliders = |first: &[Slider; 6]| {
            let all = plates.map(|plate| plate.sliders.as_deref().unwrap_or(first));
            Box::new(from_fn(|point| Sliders::new(all.map(|sliders| &sliders[point]))))
        };
        CurvedPlates {
            bends: Bends::new(
                plates.map(|plate| &*plate.shape),
                plates.map(|plate| &plate.sides),
                plates.map(|plate| plate.rest),
            ),
            penalties: Penalties::new(plates.map(|plate| &*plate.shape), plates.map(Self::least_rigidity)),
            material: Materials::new(plates.map(|plate| &plate.material)),
            sliders: plates[0].sliders.as_deref().map(sliders),
        }
    }
}

pub struct CurvedPlates {
    bends: Bends,
    penalties: Penalties,
    material: Materials,
    sliders: Option<Box<[Sliders; 6]>>,
}

impl CurvedPlates {
    #[inline(always)]
    fn sliders(&self, at: &Configuration<'_>) -> &[Sliders] {
        match &self.sliders {
            Some(sliders) if !at.history.is_empty() => &sliders[..],
            _ => &[],
        }
    }
}

impl Elastic for CurvedPlates {
    type Strains<V: Lanes> = Tensors<V>;

    #[inline(always)]
    fn strain<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> Tensors<V> {
        self.bends.curvatures(zero, stencil).0
    }

    #[inline(always)]
    fn energy_about<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, rest: Tensors<V>) -> V {
        self.material.energy_about(zero, &self.strain(zero, stencil), &rest)
    }

    #[inline(always)]
    fn derive_about<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, rest: Tensors<V>, local: &mut Local<'_>) {
        self.bends.derive(
            stencil.x,
            self.material.respond_about(zero, &self.strain(zero, stencil), &rest),
            [[zero; 9]; 2],
            local,
        );
    }
}

impl Pack for CurvedPlates {
    const NATURE: Nature = Nature::Soft;
    const STRAINS: usize = bend::STRAINS;

    #[inline(always)]
    fn energy<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> V {
        let (curvatures, kinks) = self.bends.curvatures(zero, stencil);
        let mut energy = self.material.energy(zero, &curvatures, stencil.at);
        for (sliders, &curvature) in self.sliders(stencil.at).iter().zip(&curvatures) {
            energy += sliders.respond(zero, curvature, stencil.at.history).0;
        }
        energy + self.penalties.energy(if stencil.at.penalized { kinks } else { [zero; 9] })
    }

    #[inline(always)]
    fn derive<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, local: &mut Local<'_>) -> bool {
        let (curvatures, kinks) = self.bends.curvatures(zero, stencil);
        let (mut moments, mut tangents) = self.material.respond(zero, &curvatures, stencil.at);
        for (point, sliders) in self.sliders(stencil.at).iter().enumerate() {
            let (_, friction, holding) = sliders.respond(zero, curvatures[point], stencil.at.history);
            moments[point] += friction;
            for (row, holding) in tangents[point].iter_mut().zip(holding) {
                *row += holding;
            }
        }
        let penalty = self.penalties.respond(if stencil.at.penalized { kinks } else { [zero; 9] });
        self.bends.derive(stencil.x, (moments, tangents), penalty, local);
        true
    }
}
