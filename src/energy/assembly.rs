//! Parallel sums over elements whose result does not depend on the number of threads.
//!
//! Each thread owns a run of unknowns. It evaluates every element that touches the run, in the
//! elements' order, and adds only to what it owns. The banded order keeps the elements that two
//! threads both evaluate to a thin seam.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::element::{Configuration, Element, Local};
use super::{Layout, Node};
use crate::linear::{Columns, Graph};

/// Energies are summed in chunks of this many elements, then chunk by chunk.
const CHUNK: usize = 512;

/// One thread's part of the gradient and, if it is wanted, of the Hessian.
pub struct Share<'a> {
    pub unknowns: Range<usize>,
    pub gradient: &'a mut [f64],
    pub columns: Option<Columns<'a>>,
}

impl Share<'_> {
    fn owns(&self, layout: &Layout, node: Node) -> bool {
        self.unknowns.contains(&(layout.place(node).offset as usize))
    }

    fn add(&mut self, layout: &Layout, nodes: &[Node], local: &Local) {
        let size = local.gradient.len();
        let mut column_start = 0;
        for &node in nodes {
            let column = layout.place(node);
            let width = column.width as usize;
            if self.owns(layout, node) {
                let owned = &mut self.gradient[column.offset as usize - self.unknowns.start..][..width];
                owned.iter_mut().zip(&local.gradient[column_start..]).for_each(|(sum, value)| *sum += value);
                if let (Some(columns), false) = (&mut self.columns, local.hessian.is_empty()) {
                    let mut start = column_start * size;
                    for row in nodes.iter().map(|&other| layout.place(other)) {
                        if row.block >= column.block {
                            columns.add_block(
                                row.block as usize,
                                column.block as usize,
                                &local.hessian[start..],
                                size,
                            );
                        }
                        start += row.width as usize;
                    }
                }
            }
            column_start += width;
        }
    }
}

/// Elements of one type. The loops are here so that they are compiled for each type.
pub trait Batch: Send + Sync {
    fn couple(&self, graph: &mut Graph);
    fn energy(&self, at: &Configuration<'_>) -> f64;
    fn safe_fraction(&self, at: &Configuration<'_>, step: &[f64]) -> f64;
    #[cfg(feature = "internals")]
    fn evaluate(&self, at: &Configuration<'_>);
    /// Adds the derivatives, or the overshoot of a `step`.
    fn add_to(&self, share: &mut Share<'_>, at: &Configuration<'_>, step: Option<&[f64]>);
}

impl<E: Element> Batch for Arc<[E]> {
    fn couple(&self, graph: &mut Graph) {
        self.iter().for_each(|element| graph.couple(element.nodes()));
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

    fn add_to(&self, share: &mut Share<'_>, at: &Configuration<'_>, step: Option<&[f64]>) {
        let mut local = Local::default();
        for element in self.iter() {
            if !element.nodes().iter().any(|&node| share.owns(at.layout, node)) {
                continue;
            }
            local.gradient.clear();
            match step {
                Some(step) => element.overshoot(at, step, &mut local),
                None => element.derive(at, &mut local),
            }
            if !local.gradient.is_empty() {
                share.add(at.layout, element.nodes(), &local);
            }
        }
    }
}
