//! The forces of the pins, anchors and handles.

use crate::discretization::Support;
use crate::numerics::math::Vec3;
use crate::state::State;

/// One pin, spring's anchor or handle of a [`State`].
#[derive(Clone, Copy, Debug)]
pub struct SupportState<'a> {
    name: &'a str,
    force: Vec3,
    displacement: Vec3,
}

impl<'a> SupportState<'a> {
    /// Its own, or else one such as `"sail.pin0"` or `"sail.spring1"`.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Its force on the cloth (N). Pins that hold one vertex along one axis share that force equally.
    pub fn force(&self) -> Vec3 {
        self.force
    }

    /// How far a pin has moved its vertices on the mean, or a handle since it took hold (m). It is zero for a
    /// handle that does not hold.
    pub fn displacement(&self) -> Vec3 {
        self.displacement
    }
}

impl State {
    /// The pins, the springs' anchors and the handles, in that order.
    pub fn supports(&self) -> impl Iterator<Item = SupportState<'_>> {
        let model = &*self.model.0;
        let holders = self.holders();
        let fixed = model.constraints.supports.iter().map(move |support| SupportState {
            name: &support.name,
            force: sum(support, |unknown| self.reaction[unknown] / holders[unknown]),
            displacement: sum(support, |unknown| self.x[unknown] - model.start.x[unknown])
                .component_div(&sum(support, |_| 1.0).map(|count| count.max(1.0))),
        });
        let handles =
            model.constraints.handles.iter().zip(&self.handle_moves).map(|(handle, moved)| SupportState {
                name: &handle.support.name,
                force: moved
                    .map_or(Vec3::zeros(), |_| sum(&handle.support, |unknown| self.reaction[unknown])),
                displacement: moved.unwrap_or_default(),
            });
        fixed.chain(handles)
    }

    /// For each unknown, how many pins and anchors hold it.
    pub(crate) fn holders(&self) -> Vec<f64> {
        let mut holders = vec![0.0; self.x.len()];
        self.model
            .0
            .constraints
            .supports
            .iter()
            .flat_map(|support| &support.unknowns)
            .for_each(|held| holders[held.0] += 1.0);
        holders
    }

    /// For each description of springs: its name, how many it has, and the extension and elastic tension of the one that bears most.
    /// A broken one has no tension.
    pub(crate) fn springs(&self) -> impl Iterator<Item = (&str, usize, [f64; 2])> {
        self.model.0.springs.named.chunk_by(|a, b| a.0 == b.0).map(|alike| {
            let states = alike.iter().map(|(_, spring, is_whole)| {
                let extension = spring.length * spring.strain(&self.current());
                [extension, if *is_whole { spring.tension(spring.length + extension).0 } else { 0.0 }]
            });
            let most = states.max_by(|a, b| a[1].abs().total_cmp(&b[1].abs())).unwrap_or_default();
            (alike[0].0.as_str(), alike.len(), most)
        })
    }

    /// The support of that name.
    pub fn support(&self, name: &str) -> Option<SupportState<'_>> {
        self.supports().find(|support| support.name == name)
    }
}

fn sum(support: &Support, of: impl Fn(usize) -> f64) -> Vec3 {
    support.unknowns.iter().map(|&(unknown, axis)| Vec3::ith(axis, of(unknown))).sum()
}
