//! Eight gauges of one shape, and the derivatives of any energy of their strains.

use super::Gauge;
use super::local::Local;
use crate::lanes::{LANES, Lanes, Line, Triple, transposed};

#[repr(align(64))]
struct Bars {
    rest_squared: Line,
    weight: [Line; 3],
    from: usize,
    to: usize,
}

#[repr(align(64))]
struct Reliefs([Line; 3]);

pub struct Gauges {
    bars: Box<[Bars]>,
    reliefs: Box<[Reliefs]>,
}

impl Gauges {
    pub fn new(gauges: [&Gauge; LANES]) -> Self {
        let bars = |index: usize| {
            let bars = gauges.map(|gauge| &gauge.bars[index]);
            Bars {
                rest_squared: bars.map(|bar| bar.rest_squared),
                weight: transposed(bars.map(|bar| bar.weight)),
                from: bars[0].from,
                to: bars[0].to,
            }
        };
        let reliefs = |index: usize| Reliefs(transposed(gauges.map(|gauge| gauge.reliefs[index])));
        Self {
            bars: (0..gauges[0].bars.len()).map(bars).collect(),
            reliefs: (0..gauges[0].reliefs.len()).map(reliefs).collect(),
        }
    }

    #[inline(always)]
    fn relief<V: Lanes>(&self, zero: V, values: &[Line]) -> Triple<V> {
        let mut sum = Triple([zero; 3]);
        for (relief, scalar) in self.reliefs.iter().zip(&values[values.len() - self.reliefs.len()..]) {
            sum = sum.plus_scaled(Triple::load(zero, &relief.0), zero.load(scalar));
        }
        sum
    }

    /// Along `x + t step` the strain is exactly `strain + t rate + t² excess`.
    #[inline(always)]
    pub fn strain<V: Lanes>(&self, zero: V, x: &[Line]) -> Triple<V> {
        let mut sum = Triple([zero; 3]);
        for bar in &self.bars {
            let span = Triple::between(zero, x, bar.from, bar.to);
            sum = sum.plus_scaled(
                Triple::load(zero, &bar.weight),
                (span.dot(span) - zero.load(&bar.rest_squared)) * 0.5,
            );
        }
        sum + self.relief(zero, x)
    }

    #[inline(always)]
    pub fn rate<V: Lanes>(&self, zero: V, x: &[Line], step: &[Line]) -> Triple<V> {
        let mut sum = self.relief(zero, step);
        for bar in &self.bars {
            let (span, change) =
                (Triple::between(zero, x, bar.from, bar.to), Triple::between(zero, step, bar.from, bar.to));
            sum = sum.plus_scaled(Triple::load(zero, &bar.weight), span.dot(change));
        }
        sum
    }

    #[inline(always)]
    pub fn excess<V: Lanes>(&self, zero: V, step: &[Line]) -> Triple<V> {
        let mut sum = Triple([zero; 3]);
        for bar in &self.bars {
            let change = Triple::between(zero, step, bar.from, bar.to);
            sum = sum.plus_scaled(Triple::load(zero, &bar.weight), change.dot(change) * 0.5);
        }
        sum
    }

    /// Fills `local` with the gradient `∇eᵀ stress`.
    #[inline(always)]
    pub fn pull<V: Lanes>(&self, zero: V, x: &[Line], stress: Triple<V>, local: &mut Local<'_>) {
        for bar in &self.bars {
            let tension = Triple::load(zero, &bar.weight).dot(stress);
            local.add_pull(bar.from, bar.to, Triple::between(zero, x, bar.from, bar.to) * tension);
        }
        for (gradient, relief) in local.gradient[3 * local.points..].iter_mut().zip(&self.reliefs) {
            *gradient = Triple::load(zero, &relief.0).dot(stress).line();
        }
    }

    /// Fills `local` with the derivatives of an energy `W(e)`, given `stress = W′` and
    /// `stiffness = W″`. The Hessian is `∇eᵀ W″ ∇e + geometric · ∇²e`, exact if `geometric = W′`.
    #[inline(always)]
    pub fn derive<V: Lanes>(
        &self,
        zero: V,
        x: &[Line],
        [stress, geometric]: [Triple<V>; 2],
        stiffness: [Triple<V>; 3],
        local: &mut Local<'_>,
    ) {
        if local.hessian.is_empty() {
            return self.pull(zero, x, stress, local);
        }
        local.clear_strains::<V, 3>(zero);
        for (place, relief) in (3 * local.points..).zip(&self.reliefs) {
            local.strains()[place] = relief.0;
        }
        for bar in &self.bars {
            let span = Triple::between(zero, x, bar.from, bar.to);
            for strain in 0..3 {
                let gradient = span * zero.load(&bar.weight[strain]);
                local.add_strain_gradient::<V, 3>(strain, bar.to, gradient);
                local.add_strain_gradient::<V, 3>(strain, bar.from, -gradient);
            }
        }
        local.set_material(stress.0, [stiffness[0].0, stiffness[1].0, stiffness[2].0]);
        for bar in &self.bars {
            local.add_tension(bar.from, bar.to, Triple::load(zero, &bar.weight).dot(geometric));
        }
    }
}
