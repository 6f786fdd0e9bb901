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

use super::element::{Configuration, Element, Local};
use super::set::Slider;
use super::{Elastic, Fold, Node, YarnFrame};
use crate::math::{Vec3, barrier};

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
    stiffness: Matrix3<f64>,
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
        Self { nodes, points, sides, stiffness: on_rotations(frame, rigidity), slider: None }
    }

    /// Adds friction of the rigidity `F`, which slips when `κᵀ F κ` reaches `limit`. `index` is the place of its set.
    pub fn with_friction(
        self,
        index: usize,
        frame: &YarnFrame,
        (rigidity, limit): (Matrix3<f64>, f64),
    ) -> Self {
        let slider =
            Slider { index, stiffness: on_rotations(frame, &rigidity), limit: (limit * frame.area).sqrt() };
        Self { slider: Some(Box::new(slider)), ..self }
    }

    /// If it has friction: the place of its set, that set after a step that ends `at`, and the energy lost in that.
    pub fn slide(&self, at: &Configuration<'_>) -> Option<(usize, Vec3, f64)> {
        let (slider, strain) = self.slider(at, self.rotations(at)[0])?;
        let (change, loss) = slider.slide(strain);
        Some((slider.index, at.sets[slider.index] + change, loss))
    }

    fn slider(&self, at: &Configuration<'_>, rotations: Vec3) -> Option<(&Slider, Vec3)> {
        let slider = self.slider.as_deref()?;
        Some((slider, rotations - at.sets.get(slider.index)?))
    }

    /// Opens `local` with the derivatives of an energy `W(r)`, given `moments = W′` and `stiffness = W″`.
    fn respond(
        &self,
        at: &Configuration<'_>,
        [slopes, curvatures]: [Vec3; 2],
        moments: Vec3,
        stiffness: Matrix3<f64>,
        local: &mut Local,
    ) {
        local.open(2 * self.points + self.nodes.len());
        local.open_strains::<3>();
        for (index, side) in self.sides.iter().enumerate() {
            if let Some((fold, _)) = &side.fold {
                fold.derive(
                    fold.corners(at, &self.nodes),
                    index,
                    slopes[index],
                    moments[index] * slopes[index],
                    local,
                );
                if curvatures[index] != 0.0 {
                    local
                        .add_strain_square(index, moments[index] * curvatures[index] / slopes[index].powi(2));
                }
            }
            if let Some((place, factor)) = side.slope {
                local.set_strain_gradient(index, place, factor);
            }
        }
        local.add_material(moments.into(), stiffness.into());
    }

    /// For each side, `r` and its first two derivatives by the dihedral angle.
    fn rotations(&self, at: &Configuration<'_>) -> [Vec3; 3] {
        let mut rotations = [Vec3::zeros(); 3];
        for (index, side) in self.sides.iter().enumerate() {
            if let Some((fold, share)) = &side.fold {
                for (rotation, value) in
                    rotations.iter_mut().zip(stiffened(fold.turn(at, fold.corners(at, &self.nodes))))
                {
                    rotation[index] = share * value;
                }
            }
            if let Some((place, factor)) = side.slope {
                rotations[0][index] += factor * at.layout.scalar(at.x, self.nodes[place - 2 * self.points]);
            }
        }
        rotations
    }
}

/// `S`, for a rigidity in the axes of `frame`.
fn on_rotations(frame: &YarnFrame, rigidity: &Matrix3<f64>) -> Matrix3<f64> {
    let curvatures = Matrix3::from_columns(
        &[0, 1, 2].map(|side| frame.across(side) * frame.sides[side].norm() / frame.area),
    );
    curvatures.transpose() * rigidity * curvatures * frame.area
}

/// The turn itself up to [`SHARP`], with its first two derivatives.
fn stiffened(turn: f64) -> [f64; 3] {
    let (range, sign) = (PI - SHARP, turn.signum());
    let [value, slope, curvature] = barrier((PI - turn.abs()) / range);
    [turn + sign * range * value, 1.0 - slope, sign * curvature / range]
}

impl Elastic for Plate {
    fn strain(&self, at: &Configuration<'_>) -> Vec3 {
        self.rotations(at)[0]
    }

    fn energy_about(&self, at: &Configuration<'_>, rest: Vec3) -> f64 {
        let strain = self.strain(at) - rest;
        strain.dot(&(self.stiffness * strain)) / 2.0
    }

    fn derive_about(&self, at: &Configuration<'_>, rest: Vec3, local: &mut Local) {
        let [rotations, slopes, curvatures] = self.rotations(at);
        self.respond(at, [slopes, curvatures], self.stiffness * (rotations - rest), self.stiffness, local);
    }
}

impl Element for Plate {
    fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    fn energy(&self, at: &Configuration<'_>) -> f64 {
        let [rotations, ..] = self.rotations(at);
        rotations.dot(&(self.stiffness * rotations)) / 2.0
            + self.slider(at, rotations).map_or(0.0, |(slider, strain)| slider.energy(strain))
    }

    fn derive(&self, at: &Configuration<'_>, local: &mut Local) {
        let [rotations, slopes, curvatures] = self.rotations(at);
        let (friction, holding) =
            self.slider(at, rotations).map(|(slider, strain)| slider.respond(strain)).unwrap_or_default();
        self.respond(
            at,
            [slopes, curvatures],
            self.stiffness * rotations + friction,
            self.stiffness + holding,
            local,
        );
    }
}
