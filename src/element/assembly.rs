//! Parallel sums over elements whose result does not depend on the number of threads.
//!
//! Each thread owns a run of unknowns. It evaluates every pack that touches the run, in a
//! fixed order, and adds only to what it owns. The banded order keeps the packs that two
//! threads both evaluate to a thin seam.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::dof_map::{DofMap, Share};
use super::interface::{Configuration, Element, Nature, Pack, Stencil};
use super::layout::{Layout, Node};
use super::local::Local;
use crate::numerics::lanes::{LANES, Lanes, Line, Lines, total, with_lanes};
use crate::numerics::linear::{Graph, Pattern};
use crate::numerics::sorting::Sorting;
use crate::numerics::threads;

/// Energies are summed in chunks of this many packs, then chunk by chunk.
const CHUNK: usize = 12;

/// Elements of one type, before the unknowns are numbered.
pub trait Elements: Send {
    fn couple(&self, graph: &mut Graph);
    /// With no `pattern`, they give no Hessian.
    fn pack(&self, layout: &Layout, pattern: Option<&Pattern>) -> Box<dyn Batch>;
}

impl<E: Element> Elements for Arc<[E]> {
    fn couple(&self, graph: &mut Graph) {
        self.iter().for_each(|element| graph.couple(element.nodes()));
    }

    fn pack(&self, layout: &Layout, pattern: Option<&Pattern>) -> Box<dyn Batch> {
        let eights = alike_eights(self.len(), layout, &|index, shape| {
            self[index].describe(shape);
            self[index].nodes()
        });
        let pack = |group: &Vec<usize>| {
            let elements = std::array::from_fn(|lane| &self[group[lane.min(group.len() - 1)]]);
            let pattern = pattern.filter(|_| E::Pack::NATURE != Nature::Linear);
            (DofMap::new(elements.map(E::nodes), group.len(), layout, pattern), E::pack(elements))
        };
        let packs = threads::map_many(&eights, CHUNK, pack);
        let most = |size: fn(&DofMap) -> usize| packs.iter().map(|pack| size(&pack.0)).max().unwrap_or(0);
        Box::new(Packs { unknowns: most(DofMap::unknowns), hessian_size: most(DofMap::hessian_size), packs })
    }
}

/// Adds an element's shape, given its index, and returns its nodes.
type Describe<'a> = dyn Fn(usize, &mut Vec<usize>) -> &'a [Node] + 'a;

/// Groups of up to eight elements of one shape, in the order of their first unknowns.
fn alike_eights(count: usize, layout: &Layout, describe: &Describe<'_>) -> Vec<Vec<usize>> {
    let mut alike = BTreeMap::<Vec<usize>, Vec<_>>::new();
    for index in 0..count {
        let mut shape = vec![0; 2];
        let places = describe(index, &mut shape).iter().map(|&node| layout.place(node));
        (shape[0], shape[1]) = (places.len(), places.clone().map(|place| place.width as usize).sum());
        alike.entry(shape).or_default().push((places.map(|place| place.offset).min(), index));
    }
    alike.values_mut().for_each(|elements| elements.order_by_key(|element| element.0));
    let mut eights: Vec<_> = alike.values().flat_map(|elements| elements.chunks(LANES)).collect();
    eights.order_by_key(|elements| elements[0].0);
    eights.iter().map(|elements| elements.iter().map(|element| element.1).collect()).collect()
}

/// Packs of one type. The loops are here so that they are compiled for each type.
pub trait Batch: Send + Sync {
    fn energy(&self, at: &Configuration<'_>) -> f64;
    fn safe_fraction(&self, at: &Configuration<'_>, step: &[f64]) -> f64;
    /// Adds the derivatives, or the overshoot of a `step`.
    fn add_to(&self, share: &mut Share<'_>, at: &Configuration<'_>, step: Option<&[f64]>);
}

struct Packs<P> {
    /// In the order of their first unknowns.
    packs: Vec<(DofMap, P)>,
    /// The most that any has.
    unknowns: usize,
    hessian_size: usize,
}

impl<P: Pack> Batch for Packs<P> {
    fn energy(&self, at: &Configuration<'_>) -> f64 {
        let of_chunk = |packs| with_lanes!(|zero| self.sum_energies(zero, packs, at));
        threads::map(self.packs.chunks(CHUNK), of_chunk).iter().sum()
    }

    fn safe_fraction(&self, at: &Configuration<'_>, step: &[f64]) -> f64 {
        if P::NATURE != Nature::Barrier {
            return f64::INFINITY;
        }
        let of_chunk = |packs| with_lanes!(|zero| self.least_fractions(zero, packs, at, step));
        threads::map(self.packs.chunks(CHUNK), of_chunk).into_iter().flatten().fold(f64::INFINITY, f64::min)
    }

    fn add_to(&self, share: &mut Share<'_>, at: &Configuration<'_>, step: Option<&[f64]>) {
        if step.is_none() || matches!(P::NATURE, Nature::Stiff | Nature::Barrier) {
            with_lanes!(|zero| self.add(zero, share, at, step));
        }
    }
}

impl<P: Pack> Packs<P> {
    #[inline(always)]
    fn sum_energies<V: Lanes>(&self, zero: V, packs: &[(DofMap, P)], at: &Configuration<'_>) -> f64 {
        let (mut sum, mut room) = (zero, Lines::zeros(3 * self.unknowns));
        for (dof_map, pack) in packs {
            sum += pack.energy(zero, read::<P>(dof_map, at, &mut room)).masked(0..dof_map.count);
        }
        total(&sum.line())
    }

    #[inline(always)]
    fn least_fractions<V: Lanes>(
        &self,
        zero: V,
        packs: &[(DofMap, P)],
        at: &Configuration<'_>,
        step: &[f64],
    ) -> Line {
        let (mut least, mut room) = (zero.splat(f64::INFINITY), Lines::zeros(4 * self.unknowns));
        let (for_step, room) = room.split_at_mut(self.unknowns);
        for (dof_map, pack) in packs {
            least = least.min(pack.safe_fraction(
                zero,
                read::<P>(dof_map, at, room),
                dof_map.read(step, for_step),
            ));
        }
        least.line()
    }

    #[inline(always)]
    fn add<V: Lanes>(&self, zero: V, share: &mut Share<'_>, at: &Configuration<'_>, step: Option<&[f64]>) {
        let hessian_size = if share.columns.is_some() { self.hessian_size } else { 0 };
        let mut room = Lines::zeros((6 + P::STRAINS) * self.unknowns + hessian_size);
        let (hessian, room) = room.split_at_mut(hessian_size);
        let (strains, room) = room.split_at_mut(P::STRAINS * self.unknowns);
        let [gradient, for_from, for_step, room] = split(room, self.unknowns);
        let end = self.packs.partition_point(|pack| pack.0.reach[0] < share.unknowns.end);
        for (dof_map, pack) in &self.packs[..end] {
            if dof_map.reach[1] < share.unknowns.start {
                continue;
            }
            let mut stencil = read::<P>(dof_map, at, room);

            let mut local = Local {
                points: dof_map.points,
                gradient: &mut gradient[..dof_map.unknowns()],
                hessian: &mut hessian[..dof_map.hessian_size().min(hessian_size)],
                strains,
            };
            local.gradient.fill(zero.line());
            let acts = if let Some(step) = step {
                pack.overshoot(zero, stencil, dof_map.read(step, for_step), &mut local)
            } else {
                if let (Some(lag), Nature::Stiff) = (at.lag, P::NATURE) {
                    stencil.lag = Some([dof_map.read(lag.from, for_from), dof_map.read(lag.step, for_step)]);
                }
                pack.derive(zero, stencil, &mut local)
            };
            if acts {
                dof_map.add(zero, &mut local, share);
            }
        }
    }
}

/// `room` must hold three times the pack's unknowns.
#[inline(always)]
fn read<'a, P: Pack>(dof_map: &DofMap, at: &'a Configuration<'a>, room: &'a mut [Line]) -> Stencil<'a> {
    let [x, last, earlier] = split(room, dof_map.unknowns());
    let mut stencil = Stencil { at, x: dof_map.read(at.x, x), lag: None, past: [&[]; 2] };
    if let (Some(past_steps), true) = (at.past_steps, P::IS_DAMPER) {
        stencil.past[0] = dof_map.read(past_steps.past[0], last);
        if past_steps.share != 0.0 {
            stencil.past[1] = dof_map.read(past_steps.past[1], earlier);
        }
    }
    stencil
}

/// Parts of `size` lines, of which the last takes the rest.
#[inline(always)]
fn split<const N: usize>(mut room: &mut [Line], size: usize) -> [&mut [Line]; N] {
    std::array::from_fn(|index| {
        let size = if index + 1 == N { room.len() } else { size };
        room.split_off_mut(..size).expect("there is room for each part")
    })
}
