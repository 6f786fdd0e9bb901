//! What a stage of sewing minimises: the stand-in's energy, a drag, and threads that pull.
//!
//! A thread is a spring of no length, `E = k |P (x − y)|²/2`, where `y` is another point or a fixed place and `P` keeps
//! the directions in which it acts. Each stage sets `k` so that the thread starts with a given force, whatever its
//! length. So far lips move steadily, and those that have met are held ever more stiffly.

use nalgebra::{Matrix2, Matrix3};

use crate::element::{Layout, Node};
use crate::numerics::linear::SymmetricMatrix;
use crate::numerics::math::Vec3;
use crate::solve::continuation::sprung::Springs;
use crate::state::State;

/// A thread stiffens no more once it is this share of its tolerance long.
const TAUT: f64 = 0.2;

#[derive(Clone, Copy)]
pub enum End {
    Point(Node),
    Fixed(Vec3),
    /// It is to be at this place or beyond it, along this unit direction.
    Beyond(Vec3, Vec3),
}

#[derive(Clone, Copy)]
pub struct Thread {
    pub node: Node,
    pub end: End,
    /// `P`.
    pub directions: Matrix3<f64>,
    /// The length of lip that it stands for.
    pub width: f64,
    /// It is closed when it is shorter than this.
    pub tolerance: f64,
}

impl Thread {
    /// How much it has yet to close.
    pub fn gap(&self, layout: &Layout, x: &[f64]) -> f64 {
        match self.end {
            End::Beyond(_, direction) => (-self.span(layout, x).dot(&direction)).max(0.0),
            _ => self.span(layout, x).norm(),
        }
    }

    fn span(&self, layout: &Layout, x: &[f64]) -> Vec3 {
        let end = match self.end {
            End::Point(node) => layout.point(x, node),
            End::Fixed(place) | End::Beyond(place, _) => place,
        };
        self.directions * (layout.point(x, self.node) - end)
    }

    fn nodes(&self) -> impl Iterator<Item = (usize, Node)> + Clone {
        let other = if let End::Point(node) = self.end { Some((1, node)) } else { None };
        [(0, self.node)].into_iter().chain(other)
    }
}

pub struct Pulled {
    /// How far one iteration may move a point. The search for impacts is slow on longer steps, which it would cut short.
    reach: f64,
    /// Each with its `k`.
    threads: Vec<(Thread, f64)>,
}

impl Pulled {
    /// Each thread starts with the force `pull` per width, but for those that have gone beyond their ends.
    pub fn new<'t>(from: &State, threads: impl Iterator<Item = &'t Thread>, pull: f64, reach: f64) -> Self {
        let (layout, x) = (&from.model.0.potential.layout, &from.x);
        let stiffened = threads.filter_map(|thread| match (thread.end, thread.gap(layout, x)) {
            (End::Beyond(..), 0.0) => None,
            (_, gap) => Some((*thread, pull * thread.width / gap.max(TAUT * thread.tolerance))),
        });
        Self { threads: stiffened.collect(), reach }
    }
}

impl Springs for Pulled {
    fn energy(&self, from: &State, x: &[f64]) -> f64 {
        let layout = &from.model.0.potential.layout;
        self.threads
            .iter()
            .map(|(thread, stiffness)| stiffness * thread.span(layout, x).norm_squared() / 2.0)
            .sum()
    }

    fn linearize(
        &self,
        from: &State,
        x: &[f64],
        gradient: &mut [f64],
        hessian: &mut SymmetricMatrix,
        loads: &mut [f64],
    ) {
        let layout = &from.model.0.potential.layout;
        for (thread, stiffness) in &self.threads {
            let tension = thread.span(layout, x) * *stiffness;
            for ((_, node), sign) in thread.nodes().zip([1.0, -1.0]) {
                for (unknown, force) in layout.unknowns(node).zip(&tension) {
                    gradient[unknown] += sign * force;
                    loads[unknown] += force.abs();
                }
            }
            let blocks = Matrix2::new(1.0, -1.0, -1.0, 1.0).kronecker(&(thread.directions * *stiffness));
            layout.add_blocks(thread.nodes(), blocks.as_slice(), 6, hessian);
        }
    }

    fn reach(&self) -> f64 {
        self.reach
    }
}
