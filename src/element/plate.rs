//! Plate bending with a free rotation on each edge (Morley, 1971; Grinspun and others, 2006).
//!
//! The surface's normal at the middle of edge `i` is turned from the triangle's by
//! `rᵢ = θᵢ/2 ± φᵢ`, where `θᵢ` is the change of dihedral angle and `φᵢ` the edge's own unknown. Then
//!
//! ```text
//! κ = Σ rᵢ (lᵢ/A) tᵢ ⊗ tᵢ,     E = ½ A κᵀ B κ = ½ rᵀ S r
//! ```
//!
//! with `tᵢ` the edge's in-plane normal at rest. Because `φᵢ` is free, the two triangles share the
//! angle in whatever way balances their moments, and any constant curvature is exact on any mesh.

use std::f64::consts::PI;

use nalgebra::Matrix3;

use super::barrier::barrier;
use super::bending_friction::{Slider, Sliders};
use super::damper::Elastic;
use super::dihedral::{Fold, Folds};
use super::interface::{Configuration, Element, Nature, Pack, Stencil};
use super::layout::Node;
use super::local::Local;
use super::material::{LawPoint, MaterialPoint, MaterialPoints};
use super::strain_operator::YarnFrame;
use crate::material::SharedLaw;
use crate::numerics::lanes::{LANES, Lanes, Line, Real, Triple};
use crate::numerics::math::Vec3;

/// The turn past which an edge stiffens, to infinity at π. Beyond π the angle would wrap round and
/// the energy jump; no mesh resolves a fold this sharp.
const SHARP: f64 = 0.75 * PI;

/// What turns the normal at one side of a triangle.
#[derive(Clone, Copy, Default)]
pub struct Side {
    /// The fold, and the share of it that this triangle takes.
    pub fold: Option<(Fold, f64)>,
    /// The place of `φ`'s unknown in the element's gradient, and `∂r` by that unknown.
    pub slope: Option<(usize, f64)>,
}

pub struct Plate {
    nodes: Vec<Node>,
    points: usize,
    sides: [Side; 3],
    material: MaterialPoint,
    slider: Option<Box<Slider>>,
}

impl Plate {
    /// `nodes` has `points` points, then the edges' scalars. `rigidity` is `B` in the axes of `frame`.
    pub fn new(
        nodes: Vec<Node>,
        points: usize,
        sides: [Side; 3],
        frame: &YarnFrame,
        rigidity: &Matrix3<f64>,
    ) -> Self {
        Self {
            nodes,
            points,
            sides,
            material: MaterialPoint::new(on_rotations(frame, rigidity), None),
            slider: None,
        }
    }

    /// Replaces the linear law. `first` is the place of its history in the model's.
    pub fn with_law(self, law: &SharedLaw, first: usize, frame: &YarnFrame) -> Self {
        let law = LawPoint::new(law, curvature_map(frame), frame.area, first);
        Self { material: MaterialPoint::new(self.material.stiffness, Some(law)), ..self }
    }

    /// Adds friction of the rigidity `F`, which slips when `κᵀ F κ` reaches `limit`. `first` is the place of its plastic
    /// curvature in the model's history.
    pub fn with_friction(
        self,
        first: usize,
        frame: &YarnFrame,
        (rigidity, limit): (Matrix3<f64>, f64),
    ) -> Self {
        let slider = Slider::new(
            first,
            curvature_map(frame),
            on_rotations(frame, &rigidity),
            (limit * frame.area).sqrt(),
        );
        Self { slider: Some(Box::new(slider)), ..self }
    }

    /// Moves its part of the `history` on to a step's end. Returns the energy lost to friction, and that lost in its law.
    pub fn update(&self, at: &Configuration<'_>, history: &mut [f64]) -> [f64; 2] {
        let rotation = |Side { fold, slope }: Side| {
            let turn = |fold: Fold| stiffened(fold.turn(|point| at.point(self.nodes[point])))[0];
            let scalar = |place: usize| at.layout.scalar(at.x, self.nodes[place - 2 * self.points]);
            fold.map_or(0.0, |(fold, share)| share * turn(fold))
                + slope.map_or(0.0, |(place, factor)| factor * scalar(place))
        };
        let rotations = || Vec3::from(self.sides.map(rotation));
        let to_friction = self.slider.as_ref().map_or(0.0, |slider| slider.update(rotations(), history));
        [to_friction, self.material.update(rotations, history)]
    }
}

/// Takes the side rotations `r` to the curvature `κ`, in the axes of `frame`.
pub fn curvature_map(frame: &YarnFrame) -> Matrix3<f64> {
    Matrix3::from_columns(&[0, 1, 2].map(|side| frame.across(side) * frame.sides[side].norm() / frame.area))
}

/// `S`, for a rigidity in the axes of `frame`.
fn on_rotations(frame: &YarnFrame, rigidity: &Matrix3<f64>) -> Matrix3<f64> {
    let curvatures = curvature_map(frame);
    curvatures.transpose() * rigidity * curvatures * frame.area
}

/// The turn itself up to [`SHARP`], with its first two derivatives.
#[inline(always)]
fn stiffened<V: Real>(turn: V) -> [V; 3] {
    let (range, one) = (PI - SHARP, turn.splat(1.0));
    let [value, slope, curvature] = barrier((-turn.abs() + PI) * (1.0 / range));
    let sign = turn.if_below(turn.splat(0.0), -one, one);
    [turn + sign * value * range, one - slope, sign * curvature * (1.0 / range)]
}

impl Element for Plate {
    type Pack = Plates;

    fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    fn describe(&self, shape: &mut Vec<usize>) {
        shape.extend([usize::from(self.slider.is_some()), self.material.kind()]);
        for side in &self.sides {
            shape.extend([side.slope.map_or(0, |slope| slope.0), usize::from(side.fold.is_some())]);
            side.fold.inspect(|fold| fold.0.describe(shape));
        }
    }

    fn pack(plates: [&Self; LANES]) -> Plates {
        let sides = |index: usize| Sides {
            folds: all(plates.map(|plate| plate.sides[index].fold.as_ref()))
                .map(|folds| (Folds::new(folds.map(|fold| &fold.0)), folds.map(|fold| fold.1))),
            slopes: all(plates.map(|plate| plate.sides[index].slope))
                .map(|slopes| (slopes[0].0, slopes.map(|slope| slope.1))),
        };
        Plates {
            sides: [0, 1, 2].map(sides),
            material: MaterialPoints::new(plates.map(|plate| &plate.material)),
            sliders: all(plates.map(|plate| plate.slider.as_deref()))
                .map(|sliders| Box::new(Sliders::new(sliders))),
        }
    }
}

/// A part that the plates of a pack either all have or all lack.
fn all<T: Copy>(parts: [Option<T>; LANES]) -> Option<[T; LANES]> {
    parts[0].map(|first| parts.map(|part| part.unwrap_or(first)))
}

/// Eight of [`Side`].
struct Sides {
    folds: Option<(Folds, Line)>,
    slopes: Option<(usize, Line)>,
}

pub struct Plates {
    sides: [Sides; 3],
    material: MaterialPoints,
    sliders: Option<Box<Sliders>>,
}

impl Plates {
    /// For each side, `r` and its first two derivatives by the dihedral angle.
    #[inline(always)]
    fn rotations<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> [Triple<V>; 3] {
        let mut rotations = [Triple([zero; 3]); 3];
        for (index, side) in self.sides.iter().enumerate() {
            if let Some((folds, share)) = &side.folds {
                let turn = folds.turn(zero, stencil);
                let is_sharp = zero.splat(SHARP).is_any_below(turn.abs());
                let values = if is_sharp { stiffened(turn) } else { [turn, zero.splat(1.0), zero] };
                for (rotation, value) in rotations.iter_mut().zip(values) {
                    rotation.0[index] = zero.load(share) * value;
                }
            }
            if let Some((place, factor)) = &side.slopes {
                rotations[0].0[index] += zero.load(factor) * zero.load(&stencil.x[*place]);
            }
        }
        rotations
    }

    #[inline(always)]
    fn sliders(&self, at: &Configuration<'_>) -> Option<&Sliders> {
        self.sliders.as_deref().filter(|_| !at.history.is_empty())
    }

    /// Fills `local` with the derivatives of an energy `W(r)`, given `moments = W′` and `stiffness = W″`.
    #[inline(never)]
    fn respond<V: Lanes>(
        &self,
        x: &[Line],
        [Triple(slopes), Triple(curvatures), Triple(moments)]: [Triple<V>; 3],
        stiffness: [Triple<V>; 3],
        local: &mut Local<'_>,
    ) {
        slopes[0].enter(
            #[inline(always)]
            || {
                let (zero, mut wings) = (slopes[0].splat(0.0), [None; 3]);
                local.clear_strains::<V, 3>(zero);
                for (index, side) in self.sides.iter().enumerate() {
                    if let Some((folds, _)) = &side.folds {
                        wings[index].insert(folds.wings(zero, x)).add_gradient::<3>(
                            index,
                            slopes[index],
                            local,
                        );
                    }
                    if let Some((place, factor)) = side.slopes {
                        local.strains::<3>()[place][index] = factor;
                    }
                }
                local.set_material(moments, [stiffness[0].0, stiffness[1].0, stiffness[2].0]);
                for (index, wings) in wings.iter().enumerate() {
                    let Some(wings) = wings else { continue };
                    wings.add_curvature(moments[index] * slopes[index], local);
                    if !local.hessian.is_empty() && zero.is_any_below(curvatures[index].abs()) {
                        local.add_strain_square(
                            index,
                            moments[index] * curvatures[index] / (slopes[index] * slopes[index]),
                        );
                    }
                }
            },
        )
    }
}

impl Elastic for Plates {
    type Strains<V: Lanes> = Triple<V>;

    #[inline(always)]
    fn strain<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> Triple<V> {
        self.rotations(zero, stencil)[0]
    }

    #[inline(always)]
    fn energy_about<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, rest: Triple<V>) -> V {
        self.material.linear.half_form(self.strain(zero, stencil) - rest)
    }

    #[inline(always)]
    fn derive_about<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, rest: Triple<V>, local: &mut Local<'_>) {
        let ([rotations, slopes, curvatures], stiffness) =
            (self.rotations(zero, stencil), self.material.linear.load(zero));
        self.respond(stencil.x, [slopes, curvatures, (rotations - rest).by(&stiffness)], stiffness, local);
    }
}

impl Pack for Plates {
    const NATURE: Nature = Nature::Soft;

    #[inline(always)]
    fn energy<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> V {
        let rotations = self.strain(zero, stencil);
        let energy = self.material.energy(rotations, stencil.at);
        let Some(sliders) = self.sliders(stencil.at) else { return energy };
        energy + sliders.respond(zero, rotations, stencil.at.history).0
    }

    #[inline(always)]
    fn derive<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, local: &mut Local<'_>) -> bool {
        let [rotations, slopes, curvatures] = self.rotations(zero, stencil);
        let (mut moments, mut stiffness) = self.material.respond(zero, rotations, stencil.at);
        if let Some(sliders) = self.sliders(stencil.at) {
            let (_, friction, holding) = sliders.respond(zero, rotations, stencil.at.history);
            moments += friction;
            stiffness = [stiffness[0] + holding[0], stiffness[1] + holding[1], stiffness[2] + holding[2]];
        }
        self.respond(stencil.x, [slopes, curvatures, moments], stiffness, local);
        true
    }
}
