//! The forces in cables, battens and sheets.

use crate::discretization::BuiltMember;
use crate::numerics::math::Vec3;
use crate::state::State;

/// A strain that is below that of any cable that is taut.
const STEP: f64 = 1e-7;

/// One [member](crate::Member) of a [`State`].
#[derive(Clone, Copy)]
pub struct MemberState<'a> {
    state: &'a State,
    pub(crate) built: &'a BuiltMember,
}

impl<'a> MemberState<'a> {
    /// The member's name.
    pub fn name(&self) -> &'a str {
        &self.built.name
    }

    /// The points that it runs through (m), anchors included.
    pub fn path(&self) -> Vec<Vec3> {
        self.built.path.iter().map(|&node| self.state.point(node)).collect()
    }

    /// Each short length of it, and its tension.
    fn strands(&self) -> impl Iterator<Item = [f64; 2]> {
        let at = self.state.current();
        self.built
            .strands
            .iter()
            .zip(&self.built.laws)
            .map(move |(strand, law)| law.state(strand.operator.strain(&at).into()))
    }

    /// From end to end: the distance along it (m), and the tension there (N). Compression is negative.
    pub fn tensions(&self) -> Vec<[f64; 2]> {
        let middle = |passed: &mut f64, [length, tension]: [f64; 2]| {
            *passed += length;
            Some([*passed - length / 2.0, tension])
        };
        self.strands().scan(0.0, middle).collect()
    }

    /// The one of its [tensions](Self::tensions) that is farthest from zero (N).
    pub fn force(&self) -> f64 {
        self.strands()
            .map(|strand| strand[1])
            .fold(0.0, |most, tension| if tension.abs() > most.abs() { tension } else { most })
    }

    /// The gradient of its [force](Self::force), by central differences over the few unknowns of its strand.
    pub(crate) fn slope(&self) -> Vec<f64> {
        let (state, force, mut slope) = (self.state, self.force(), vec![0.0; self.state.x.len()]);
        let index = self.strands().position(|strand| strand[1] == force).unwrap_or(0);
        let (operator, law, mut x) =
            (&self.built.strands[index].operator, &self.built.laws[index], state.x.clone());
        for unknown in operator.nodes().iter().flat_map(|&node| state.model.0.potential.layout.unknowns(node))
        {
            let [ahead, behind, _] = [STEP, -STEP, 0.0].map(|step| {
                x[unknown] = state.x[unknown] + step * law.span;
                law.state(operator.strain(&state.configuration(&x, state.time)).into())[1]
            });
            slope[unknown] = (ahead - behind) / (2.0 * STEP * law.span);
        }
        slope
    }

    /// The length of its path (m).
    pub fn length(&self) -> f64 {
        self.strands().map(|strand| strand[0]).sum()
    }

    /// A batten's greatest bending moment (N m), or zero.
    pub fn moment(&self) -> f64 {
        self.built.bends.iter().map(|bend| bend.moment(&self.state.current())).fold(0.0, f64::max)
    }

    /// How far it is from the straight line between its ends, at most (m).
    pub fn sag(&self) -> f64 {
        let path = self.path();
        let along = (path[path.len() - 1] - path[0]).try_normalize(0.0).unwrap_or_default();
        path[1..path.len() - 1].iter().map(|at| (at - path[0]).cross(&along).norm()).fold(0.0, f64::max)
    }

    /// The force, the least tension, the length, the sag and the moment.
    pub(crate) fn figures(&self) -> [f64; 5] {
        let least = self.strands().map(|strand| strand[1]).fold(f64::INFINITY, f64::min);
        [self.force(), least, self.length(), self.sag(), self.moment()]
    }
}

/// The keys of a member's [figures](MemberState::figures).
pub const MEMBER_FIGURES: [&str; 5] = ["force", "least_tension", "length", "sag", "moment"];

impl State {
    /// The cables, tapes, battens and sheets, cloth by cloth.
    pub fn members(&self) -> impl Iterator<Item = MemberState<'_>> {
        self.model.0.members.iter().map(|built| MemberState { state: self, built })
    }

    /// The member of that name.
    pub fn member(&self, name: &str) -> Option<MemberState<'_>> {
        self.members().find(|member| member.name() == name)
    }
}
