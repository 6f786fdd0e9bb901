//! Makes room for cloth between thighs that touch, and between an arm and the chest.

use super::anatomy::Figure;
use crate::geometry::collision::Lone;
use crate::geometry::mesh::Mesh;
use crate::numerics::math::Vec3;

// These lengths are shares of the figure's height.

/// The room that is left beside two layers of cloth.
const ROOM: f64 = 0.002;
/// Every armpit and crotch closes to a crease. Limbs touch if they leave no room for longer than this.
const CREASE: f64 = 0.02;
/// The deepest that one limb may lie in another.
const OVERLAP: f64 = 0.03;
/// Thighs meet within this of the middle.
const THIGHS: f64 = 0.04;
/// An arm meets the chest within this of the middle, and further out than [`THIGHS`].
const ARMPITS: f64 = 0.17;
/// A gap that has this share of its room is left as it is, so a figure is parted only once.
const ENOUGH: f64 = 0.8;

impl Figure {
    /// How far each vertex of its `mesh` is to yield, so that cloth of this `thickness` can go round each limb. There is nothing if no limbs touch.
    pub fn parting(&self, mesh: &Mesh, thickness: f64) -> Option<Vec<Vec3>> {
        let ([_, waist, hip], room) = (self.levels(), 2.0 * thickness + ROOM * self.height);
        let level = |vertex: usize| mesh.positions[vertex].dot(&self.up);
        let aside = |vertex: usize| (mesh.positions[vertex] - self.centers[1]).dot(&self.left) / self.height;
        let (knee, shoulder) = (self.crotch - 0.2 * self.height, self.arms[0].root().dot(&self.up));
        let regions = [
            (-THIGHS..THIGHS, knee..hip),
            (THIGHS..ARMPITS, waist..shoulder),
            (-ARMPITS..-THIGHS, waist..shoulder),
        ];
        let firsts = mesh.first_copies();
        let (lone, mut gaps) = (Lone::new(&mesh.with_copies_joined()), Vec::new());
        for (across, levels) in regions {
            let is_inside = |&vertex: &usize| {
                firsts[vertex] == vertex && across.contains(&aside(vertex)) && levels.contains(&level(vertex))
            };
            let found =
                lone.gaps((0..mesh.positions.len()).filter(is_inside), 2.0 * room, OVERLAP * self.height);
            let tight = || found.iter().filter(|gap| gap.width < ENOUGH * room).map(|gap| level(gap.vertex));
            if tight().fold(f64::MIN, f64::max) - tight().fold(f64::MAX, f64::min) > CREASE * self.height {
                gaps.extend(found);
            }
        }
        let dents = (!gaps.is_empty()).then(|| lone.dents(&gaps, room))?;
        Some(firsts.into_iter().map(|first| dents[first]).collect())
    }
}
