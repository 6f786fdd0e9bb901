//! Parallel sums over elements whose result does not depend on the number of threads.
//!
//! Each thread owns a run of unknowns. It evaluates every element that touches the run, in a
//! fixed order, and adds only to what it owns. The banded order keeps the elements that two
//! threads both evaluate to a thin seam.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::element::{Configuration, Element, Local};
use super::{Layout, Node};
use crate::linear::{Columns, Graph, Pattern};
use crate::math::add_scaled;

/// Energies are summed in chunks of this many elements, then chunk by chunk.
const CHUNK: usize = 512;

/// One thread's part of the gradient and, if it is wanted, of the Hessian.
pub struct Share<'a> {
    pub unknowns: Range<usize>,
    pub gradient: &'a mut [f64],
    pub columns: Option<Columns<'a>>,
}

/// Where the elements of a batch add to the Hessian, in the order in which they are visited.
pub struct Plan {
    visits: Vec<Visit>,
    /// For each block: its slot, and its start in the element's own Hessian.
    blocks: Vec<[u32; 2]>,
}

struct Visit {
    element: u32,
    /// The offsets of its first and last nodes.
    reach: [u32; 2],
    /// Where its blocks of nine, three and one values start, and where they end.
    blocks: [u32; 4],
}

impl Plan {
    fn new<'a>(stencils: impl Iterator<Item = &'a [Node]>, layout: &Layout, pattern: &Pattern) -> Self {
        let reach = |nodes: &[Node]| {
            nodes
                .iter()
                .map(|&node| layout.place(node).offset)
                .fold([u32::MAX, 0], |[low, high], offset| [low.min(offset), high.max(offset)])
        };
        let mut stencils: Vec<_> =
            (0..).zip(stencils).map(|(element, nodes)| (reach(nodes), element, nodes)).collect();
        stencils.sort_unstable();
        let (mut plan, mut sizes) =
            (Self { visits: Vec::new(), blocks: Vec::new() }, [(); 3].map(|()| Vec::new()));
        for (reach, element, nodes) in stencils {
            let size: u32 = nodes.iter().map(|&node| layout.place(node).width).sum();
            let places = || {
                nodes.iter().scan(0, |end, &node| {
                    Some((layout.place(node), std::mem::replace(end, *end + layout.place(node).width)))
                })
            };
            for (column, j) in places() {
                for (row, i) in places().filter(|row| row.0.block >= column.block) {
                    let slot = pattern
                        .slot(row.block as usize, column.block as usize)
                        .expect("the pattern covers every stencil");
                    // By symmetry, a block's values can be read along whichever way they are adjacent.
                    let start = if row.width > column.width { j * size + i } else { i * size + j };
                    sizes[usize::from(row.width == 1) + usize::from(column.width == 1)]
                        .push([slot as u32, start]);
                }
            }
            let mut blocks = [plan.blocks.len() as u32; 4];
            for (size, end) in sizes.iter_mut().zip(&mut blocks[1..]) {
                plan.blocks.append(size);
                *end = plan.blocks.len() as u32;
            }
            plan.visits.push(Visit { element, reach, blocks });
        }
        plan.blocks.shrink_to_fit();
        plan
    }
}

impl Share<'_> {
    fn add_gradient(&mut self, layout: &Layout, nodes: &[Node], mut gradient: &[f64]) {
        for place in nodes.iter().map(|&node| layout.place(node)) {
            let own;
            (own, gradient) = gradient.split_at(place.width as usize);
            match self.gradient.get_mut((place.offset as usize).wrapping_sub(self.unknowns.start)..) {
                Some([x, y, z, ..]) if own.len() == 3 => {
                    (*x, *y, *z) = (*x + own[0], *y + own[1], *z + own[2])
                }
                Some([scalar, ..]) => *scalar += own[0],
                _ => {}
            }
        }
    }

    fn add_hessian(&mut self, plan: &Plan, visit: &Visit, local: &Local) {
        let Some(columns) = self.columns.as_mut().filter(|_| !local.hessian.is_empty()) else { return };
        let blocks = |size: usize| &plan.blocks[visit.blocks[size] as usize..visit.blocks[size + 1] as usize];
        add_blocks::<9, 3>(columns, blocks(0), local);
        add_blocks::<3, 3>(columns, blocks(1), local);
        add_blocks::<1, 1>(columns, blocks(2), local);
    }
}

/// For blocks of `N` values in rows of `WIDTH`.
#[inline]
fn add_blocks<const N: usize, const WIDTH: usize>(
    columns: &mut Columns<'_>,
    blocks: &[[u32; 2]],
    local: &Local,
) {
    for &[slot, start] in blocks {
        let Some(values) = columns.get::<N>(slot) else { continue };
        for (row, values) in values.as_chunks_mut::<WIDTH>().0.iter_mut().enumerate() {
            add_scaled(values, 1.0, &local.hessian[start as usize + row * local.gradient.len()..][..WIDTH]);
        }
    }
}

/// Elements of one type. The loops are here so that they are compiled for each type.
pub trait Batch: Send + Sync {
    fn couple(&self, graph: &mut Graph);
    fn plan(&self, layout: &Layout, pattern: &Pattern) -> Plan;
    fn energy(&self, at: &Configuration<'_>) -> f64;
    fn safe_fraction(&self, at: &Configuration<'_>, step: &[f64]) -> f64;
    #[cfg(feature = "internals")]
    fn evaluate(&self, at: &Configuration<'_>);
    /// Adds the derivatives, or the overshoot of a `step`.
    fn add_to(&self, plan: &Plan, share: &mut Share<'_>, at: &Configuration<'_>, step: Option<&[f64]>);
}

impl<E: Element> Batch for Arc<[E]> {
    fn couple(&self, graph: &mut Graph) {
        self.iter().for_each(|element| graph.couple(element.nodes()));
    }

    fn plan(&self, layout: &Layout, pattern: &Pattern) -> Plan {
        Plan::new(self.iter().map(E::nodes), layout, pattern)
    }

    fn energy(&self, at: &Configuration<'_>) -> f64 {
        let chunks: Vec<f64> = self
            .par_chunks(CHUNK)
            .map(|chunk| chunk.iter().map(|element| element.energy(at)).sum())
            .collect();
        chunks.iter().sum()
    }

    fn safe_fraction(&self, at: &Configuration<'_>, step: &[f64]) -> f64 {
        self.par_iter()
            .with_min_len(CHUNK)
            .map(|element| element.safe_fraction(at, step))
            .reduce(|| f64::INFINITY, f64::min)
    }

    #[cfg(feature = "internals")]
    fn evaluate(&self, at: &Configuration<'_>) {
        self.par_iter()
            .for_each_init(Local::default, |local, element| element.derive(at, std::hint::black_box(local)));
    }

    fn add_to(&self, plan: &Plan, share: &mut Share<'_>, at: &Configuration<'_>, step: Option<&[f64]>) {
        let (mut local, owned) =
            (Local { is_gradient_only: share.columns.is_none(), ..Local::default() }, share.unknowns.clone());
        let visits = plan.visits.iter().take_while(|visit| (visit.reach[0] as usize) < owned.end);
        for visit in visits.filter(|visit| visit.reach[1] as usize >= owned.start) {
            let element = &self[visit.element as usize];
            local.gradient.clear();
            match step {
                Some(step) => element.overshoot(at, step, &mut local),
                None => element.derive(at, &mut local),
            }
            if !local.gradient.is_empty() {
                share.add_gradient(at.layout, element.nodes(), &local.gradient);
                share.add_hessian(plan, visit, &local);
            }
        }
    }
}
