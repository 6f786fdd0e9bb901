//! What an element is, and what it is given.
//!
//! Elements are described one at a time, and evaluated in packs of eight, one in each lane.

use super::layout::{Layout, Node};
use super::local::Local;
use crate::numerics::lanes::{LANES, Lanes, Line};
use crate::numerics::math::Vec3;
use crate::numerics::newton::Lag;

/// Values of the unknowns, and the moment at which loads act on them.
#[derive(Clone, Copy)]
pub struct Configuration<'a> {
    pub layout: &'a Layout,
    pub x: &'a [f64],
    pub lag: Option<Lag<'a>>,
    pub time: f64,
    /// The share of every load that is applied.
    pub load_factor: f64,
    /// Whether the rest angles include the imperfection.
    pub imperfect: bool,
    /// The material's history at the start of the step. If it is empty, laws see zeros and bending has no friction.
    pub history: &'a [f64],
    /// With none, dampers are idle.
    pub past_steps: Option<PastSteps<'a>>,
    /// Whether the limit on extension acts.
    pub limited: bool,
    /// The share of its range below which the limit's barrier goes on as a parabola. It is above zero only on the way in from outside.
    pub limit_floor: f64,
    /// The factor on the stress that smooths a wrinkling membrane's law. It is above one only on the way to an equilibrium.
    pub smoothing: f64,
    /// Whether the sharp kinks of cubic triangles are penalised. Without that, the energy is quadratic in the elements' own unknowns.
    pub penalized: bool,
}

impl Configuration<'_> {
    #[inline]
    pub fn point(&self, node: Node) -> Vec3 {
        self.layout.point(self.x, node)
    }

    #[inline]
    pub fn between(&self, from: Node, to: Node) -> Vec3 {
        self.point(to) - self.point(from)
    }
}

pub trait Element: Send + Sync {
    type Pack: Pack;

    /// Points first, then scalars. A node may appear more than once.
    fn nodes(&self) -> &[Node];

    /// Adds what must be alike in all the elements of a pack, besides their numbers of points and scalars.
    fn describe(&self, _shape: &mut Vec<usize>) {}

    fn pack(elements: [&Self; LANES]) -> Self::Pack;
}

/// A pack's own unknowns, in the order of its nodes.
#[derive(Clone, Copy)]
pub struct Stencil<'a> {
    pub at: &'a Configuration<'a>,
    pub x: &'a [Line],
    /// The last point and the step from it, for the derivatives of a stiff pack.
    pub lag: Option<[&'a [Line]; 2]>,
    /// The unknowns of the past steps, for a damper.
    pub past: [&'a [Line]; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Nature {
    /// It has no Hessian.
    Linear,
    Soft,
    /// It has a lag and an overshoot.
    Stiff,
    /// It has an overshoot and a safe fraction.
    Barrier,
}

/// The energies of eight elements, and their exact derivatives. Each method must be inlined.
pub trait Pack: Send + Sync + 'static {
    const NATURE: Nature;
    const IS_DAMPER: bool = false;
    /// The most strains whose gradients it keeps at once.
    const STRAINS: usize = 3;

    fn energy<V: Lanes>(&self, zero: V, stencil: Stencil<'_>) -> V;

    /// Fills `local`, unless it returns that all is zero.
    fn derive<V: Lanes>(&self, zero: V, stencil: Stencil<'_>, local: &mut Local<'_>) -> bool;

    /// Fills `local` with the gradient `∇eᵀ k (e(x + step) − e − ∇e·step)`, for a stiffness `k` in a strain `e`.
    #[inline(always)]
    fn overshoot<V: Lanes>(
        &self,
        _zero: V,
        _stencil: Stencil<'_>,
        _step: &[Line],
        _local: &mut Local<'_>,
    ) -> bool {
        false
    }

    /// The share of `step` at which the energy becomes infinite; any value above one if that is.
    #[inline(always)]
    fn safe_fraction<V: Lanes>(&self, zero: V, _stencil: Stencil<'_>, _step: &[Line]) -> V {
        zero.splat(f64::INFINITY)
    }
}

/// What the rates of strain in a time step follow from.
#[derive(Clone, Copy)]
pub struct PastSteps<'a> {
    /// `α`.
    pub rate: f64,
    /// The unknowns at the start of this step, and of the one before.
    pub past: [&'a [f64]; 2],
    /// `γ`, in `e* = eₙ + γ (eₙ − eₙ₋₁)`.
    pub share: f64,
}

impl PastSteps<'_> {
    /// A pack's `past` unknowns, each with the weight of its strain in `e*`.
    #[inline(always)]
    pub(super) fn weigh<'a>(
        &self,
        past: [&'a [Line]; 2],
    ) -> impl Iterator<Item = (&'a [Line], f64)> + use<'a> {
        past.into_iter().zip([1.0 + self.share, -self.share]).filter(|part| part.1 != 0.0)
    }
}
