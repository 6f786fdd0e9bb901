//! Translations that nothing resists and nothing drives, such as a stack's over a smooth floor.
//!
//! A step may hold any amount of them, and rounding would decide how much. Momentum decides instead: with no force along
//! such a direction, the centre of mass stays where it is.

use nalgebra::Matrix3;

use super::objective::Space;
use super::residual::ROUNDING;
use crate::numerics::linear::SymmetricMatrix;
use crate::numerics::math::{Groups, Vec3};

/// A net force below this share of the forces' magnitudes is the rounding of their sum. Any real load is far above
/// it.
const NO_FORCE: f64 = 1e-12;

/// Bodies that touch each other.
#[derive(Clone, Default)]
struct Cluster {
    /// The first unknown of each point.
    points: Vec<usize>,
    /// Against translation, and the sum of the diagonal that it is the small remainder of.
    stiffness: Matrix3<f64>,
    diagonal: f64,
    force: Vec3,
    forces: f64,
}

/// Each cluster's points, and the projection onto its neutral translations.
#[derive(Default)]
pub struct Neutral(Vec<(Vec<usize>, Matrix3<f64>)>);

impl Neutral {
    pub fn find(space: &Space, hessian: &SymmetricMatrix, gradient: &[f64], loads: &[f64]) -> Self {
        let blocks = (0..space.pattern.size_in_blocks()).map(|block| space.pattern.unknowns(block));
        let points =
            Vec::from_iter(blocks.filter(|unknowns| unknowns.len() == 3).map(|unknowns| unknowns.start));
        let mut held = vec![Vec3::zeros(); space.body.iter().max().map_or(0, |last| last + 1)];
        for (first, axis) in points.iter().flat_map(|&first| (0..3).map(move |axis| (first, axis))) {
            held[space.body[first]][axis] += f64::from(!space.free[first + axis]);
        }
        if held.iter().all(|held| held.min() > 0.0) {
            return Self::default();
        }
        let (mut groups, mut stiffnesses) = (Groups::new(held.len()), vec![Matrix3::zeros(); held.len()]);
        let bands = hessian.map_point_blocks(|blocks| {
            let (mut touching, mut sums) = (Vec::new(), vec![Matrix3::zeros(); held.len()]);
            for ([row, column], block) in blocks.filter(|entry| entry.1.iter().any(|&value| value != 0.0)) {
                let (block, bodies) =
                    (Matrix3::from_column_slice(block), [space.body[row], space.body[column]]);
                touching.extend((bodies[0] != bodies[1]).then_some(bodies));
                sums[bodies[0]] += if row == column { block } else { block + block.transpose() };
            }
            (touching, sums)
        });
        for (touching, sums) in bands {
            touching.into_iter().for_each(|[a, b]| groups.join(a, b));
            stiffnesses.iter_mut().zip(sums).for_each(|(stiffness, sum)| *stiffness += sum);
        }
        let (mut clusters, diagonal) =
            (vec![Cluster::default(); held.len()], Vec::from_iter(hessian.diagonal()));
        for first in points {
            let (cluster, of_point) = (&mut clusters[groups.leader(space.body[first])], first..first + 3);
            cluster.points.push(first);
            cluster.force += Vec3::from_column_slice(&gradient[of_point.clone()]);
            cluster.diagonal += of_point.clone().map(|unknown| diagonal[unknown].abs()).sum::<f64>();
            cluster.forces += of_point.map(|unknown| gradient[unknown].abs() + loads[unknown]).sum::<f64>();
        }
        let mut cluster_held = vec![Vec3::zeros(); held.len()];
        for (body, (stiffness, held)) in stiffnesses.into_iter().zip(held).enumerate() {
            clusters[groups.leader(body)].stiffness += stiffness;
            cluster_held[groups.leader(body)] += held;
        }
        Self(
            clusters
                .into_iter()
                .zip(cluster_held)
                .filter_map(|(cluster, held)| cluster.neutral(held))
                .collect(),
        )
    }

    /// Takes out of `step` the neutral part of each cluster's move of its centre of mass.
    pub fn remove_from(&self, space: &Space, step: &mut [f64]) {
        for (points, projection) in &self.0 {
            let moment =
                |&first: &usize| Vec3::from_column_slice(&step[first..first + 3]) * space.mass[first];
            let mass: f64 = points.iter().map(|&first| space.mass[first]).sum();
            let drift = projection * points.iter().map(moment).sum::<Vec3>() / mass.max(f64::MIN_POSITIVE);
            for (first, axis) in points.iter().flat_map(|&first| (0..3).map(move |axis| (first, axis))) {
                step[first + axis] -= if space.free[first + axis] { drift[axis] } else { 0.0 };
            }
        }
    }
}

impl Cluster {
    /// `held` counts the held unknowns along each axis.
    fn neutral(self, held: Vec3) -> Option<(Vec<usize>, Matrix3<f64>)> {
        let supports = Matrix3::from_diagonal(&held.map(|count| count.min(1.0) * self.diagonal));
        let eigen = (self.stiffness + supports).symmetric_eigen();
        let modes = eigen.eigenvectors.column_iter().zip(eigen.eigenvalues.iter());
        let neutral = modes.filter(|(way, stiffness)| {
            stiffness.abs() <= ROUNDING * self.diagonal
                && way.dot(&self.force).abs() <= NO_FORCE * self.forces
        });
        let projection = neutral.map(|(way, _)| way * way.transpose()).reduce(|sum, part| sum + part)?;
        (!self.points.is_empty()).then_some((self.points, projection))
    }
}
