//! The trunk, the neck and the limbs of a figure that stands with its arms away from its sides, from its sections alone.
//!
//! Lengths here are shares of its height, so its unit does not matter.

use std::collections::HashMap;
use std::f64::consts::TAU;

use nalgebra::Matrix3;

use crate::geometry::mesh::{Mesh, Ring};
use crate::numerics::math::Vec3;

/// The trunk is cut at steps of this.
const STEP: f64 = 0.005;
/// The levels at which the trunk is measured, in the order that they have everywhere.
pub const LEVELS: [&str; 3] = ["bust", "waist", "hip"];
/// Where each of the [`LEVELS`] is sought, in shares of the neck's height, which suits a child too.
const SOUGHT: [[f64; 2]; 3] = [[0.82, 0.88], [0.69, 0.79], [0.5, 0.66]];
/// The hip is in the middle of the levels that have this share of the greatest girth.
const PLATEAU: f64 = 0.99;
/// A section of the trunk that is wider than this many times its waist has an arm in it.
const WITH_ARM: f64 = 1.45;
/// The shoulder's joint is about this far from the middle.
const SHOULDER_ASIDE: f64 = 0.1;
/// The shoulder's joint is about this far below the neck.
const SHOULDER_DROP: f64 = 0.07;
/// A limb's section has its centre within this of where it is sought.
const LIMB_OFFSET: f64 = 0.07;
/// A limb's section has less than this girth.
const LIMB_GIRTH: f64 = 0.5;
/// Seen from the front, a sleeve's middle is within this of its arm.
const SLEEVE_OFFSET: f64 = 0.06;
/// Seen from the front, all of a sleeve is within this of its arm.
const SLEEVE_REACH: f64 = 0.2;
/// A direction within this cosine of an axis is meant to be that axis.
const ALIGNED: f64 = 0.995;

/// Points along its middle from the trunk outward, each with its radius.
#[derive(Clone, Debug)]
pub struct Limb(pub Vec<(Vec3, f64)>);

#[derive(Clone, Debug)]
pub struct Figure {
    /// Unit vectors. Left is its own.
    pub left: Vec3,
    pub up: Vec3,
    pub front: Vec3,
    pub height: f64,
    /// The centre of the trunk and its girth, at each of the [`LEVELS`].
    pub centers: [Vec3; 3],
    pub girths: [f64; 3],
    /// How far the trunk reaches along `front`, behind and before.
    pub depth: [f64; 2],
    /// The centre of the neck where it is narrowest, and its radius.
    pub neck: (Vec3, f64),
    /// How high the crotch is along `up`.
    pub crotch: f64,
    /// The left one first.
    pub arms: [Limb; 2],
    pub legs: [Limb; 2],
}

impl Limb {
    pub fn root(&self) -> Vec3 {
        self.0[0].0
    }

    /// Away from the trunk.
    pub fn direction(&self) -> Vec3 {
        (self.0[self.0.len() - 1].0 - self.root()).normalize()
    }

    pub fn radius(&self) -> f64 {
        self.0.iter().map(|station| station.1).fold(0.0, f64::max)
    }
}

/// A mesh in the frame of the figure that it may be.
struct Standing {
    mesh: Mesh,
    /// On the floor, between its legs.
    foot: Vec3,
    axes: [Vec3; 3],
    height: f64,
}

impl Figure {
    /// The figure that a `mesh` is, if it has a neck, two arms and two legs. It faces the way of its feet, unless that is stated. Stated `levels` are
    /// heights along the unit `up`.
    pub fn of(mesh: &Mesh, up: Vec3, facing: Option<Vec3>, levels: [Option<f64>; 3]) -> Option<Self> {
        let body = Standing::of(mesh, up, facing)?;
        let ([left, _, front], height) = (body.axes, body.height);
        let level_of = |ring: &Ring| (ring.points[0] - body.foot).dot(&up) / height;
        let trunks = |[low, high]: [f64; 2]| {
            let levels = (0..=((high - low) / STEP) as usize).map(|step| low + STEP * step as f64);
            Vec::from_iter(levels.filter_map(|level| body.trunk(level)))
        };
        let least = |rings: &[Ring], of: &dyn Fn(&Ring) -> f64| {
            rings.iter().min_by(|a, b| of(a).total_cmp(&of(b))).map(level_of)
        };
        let width = |ring: &Ring| ring.span(left)[1] - ring.span(left)[0];

        let neck = body.trunk(least(&trunks([0.78, 0.92]), &Ring::girth)?)?;
        let [mut busts, waists, hips] =
            SOUGHT.map(|range| trunks(range.map(|share| share * level_of(&neck))));
        // The narrowest place is often at the ribs, and the small of the back below the waistband.
        let waist = (least(&waists, &Ring::girth)? + least(&waists, &|ring| -ring.span(front)[0])?) / 2.0;
        let most_width = WITH_ARM * width(&body.trunk(waist)?);
        busts.retain(|ring| width(ring) < most_width);
        let greatest = hips.iter().map(Ring::girth).reduce(f64::max)?;
        let fullest =
            Vec::from_iter(hips.iter().filter(|ring| ring.girth() > PLATEAU * greatest).map(level_of));
        let found = [
            least(&busts, &|ring| -ring.span(front)[1])?,
            waist,
            fullest.iter().sum::<f64>() / fullest.len() as f64,
        ];
        let rings = [0, 1, 2].map(|index| {
            body.trunk(levels[index].map_or(found[index], |level| (level - body.foot.dot(&up)) / height))
        });
        let [Some(bust), Some(waist), Some(hip)] = rings else { return None };
        (neck.girth() < 0.7 * bust.girth()).then_some(())?;

        let crotch = level_of(hips.first()?);
        let spans = || busts.iter().chain(&waists).chain(&hips).map(|ring| ring.span(front));
        Some(Self {
            left,
            up,
            front,
            height,
            centers: [&bust, &waist, &hip].map(Ring::center),
            girths: [&bust, &waist, &hip].map(Ring::girth),
            depth: spans().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?,
            neck: (neck.center(), neck.girth() / TAU),
            crotch: body.foot.dot(&up) + crotch * height,
            arms: [body.arm(1.0, neck.center())?, body.arm(-1.0, neck.center())?],
            legs: [body.leg(1.0, crotch)?, body.leg(-1.0, crotch)?],
        })
    }

    /// How high each of the [`LEVELS`] is along `up`.
    pub fn levels(&self) -> [f64; 3] {
        self.centers.map(|center| center.dot(&self.up))
    }

    /// Zero if a point is on its left, and one on its right.
    pub fn side_of(&self, point: Vec3) -> usize {
        usize::from((point - self.centers[1]).dot(&self.left) < 0.0)
    }

    /// The side of the arm that a panel with these `points` is on, if it is on one.
    pub fn arm_of(&self, points: &[Vec3]) -> Option<usize> {
        let middle = points.iter().sum::<Vec3>() / points.len() as f64;
        let side = self.side_of(middle);
        let (arm, under) = (&self.arms[side], self.under_arm(side));
        let off = |at: Vec3| (at - arm.root()).dot(&under).abs() / self.height;
        let is_on_arm = (middle - arm.root()).dot(&arm.direction()) > 0.0
            && off(middle) < SLEEVE_OFFSET
            && points.iter().all(|&at| off(at) < SLEEVE_REACH && self.side_of(at) == side);
        is_on_arm.then_some(side)
    }

    /// The unit direction from an arm's middle to its underside.
    pub fn under_arm(&self, side: usize) -> Vec3 {
        let across = self.front.cross(&self.arms[side].direction()).normalize();
        across * -across.dot(&self.up).signum()
    }
}

impl Standing {
    fn of(mesh: &Mesh, up: Vec3, facing: Option<Vec3>) -> Option<Self> {
        // Files split vertices along their seams, which would part the sections.
        let (copies, mut places, mut positions) = (mesh.first_copies(), HashMap::new(), Vec::new());
        let mut place = |vertex: usize| {
            *places.entry(copies[vertex]).or_insert_with(|| {
                positions.push(mesh.positions[vertex]);
                positions.len() - 1
            })
        };
        let triangles = Vec::from_iter(mesh.triangles.iter().map(|corners| corners.map(&mut place)));
        let mesh = Mesh::new(positions, triangles).ok()?;
        let span = |points: &[Vec3], axis: Vec3| Ring { points: points.into(), normal: up }.span(axis);
        let [floor, top] = span(&mesh.positions, up);
        let between = |low: f64, high: f64| {
            let is_between = |at: &&Vec3| (low..=high).contains(&((at.dot(&up) - floor) / (top - floor)));
            Vec::from_iter(mesh.positions.iter().filter(is_between).copied())
        };
        let middle = |points: &[Vec3], axis: Vec3| span(points, axis).iter().sum::<f64>() / 2.0;

        // The arms make it widest from side to side.
        let upper = Vec::from_iter(between(0.4, 1.0).iter().map(|at| at - up * at.dot(&up)));
        let mean = upper.iter().sum::<Vec3>() / upper.len() as f64;
        let spread: Matrix3<f64> = upper.iter().map(|at| (at - mean) * (at - mean).transpose()).sum();
        let spread = Some(spread).filter(|spread| spread.trace().is_normal())?.symmetric_eigen();
        let wide: Vec3 = spread.eigenvectors.column(spread.eigenvalues.imax()).into();
        let across = if wide.amax() > ALIGNED { Vec3::ith(wide.iamax(), 1.0) } else { wide };
        let deep = across.cross(&up).normalize();
        let toes = middle(&between(0.0, 0.03), deep) - middle(&between(0.07, 0.15), deep);
        let front = deep * facing.map_or(toes, |facing| facing.dot(&deep)).signum();
        let left = up.cross(&front);
        let foot =
            up * floor + left * middle(&between(0.0, 0.45), left) + front * middle(&between(0.5, 0.7), front);
        foot.iter().all(|part| part.is_finite()).then_some(Self {
            mesh,
            foot,
            axes: [left, up, front],
            height: top - floor,
        })
    }

    fn rings_at(&self, level: f64) -> Vec<Ring> {
        self.mesh.rings(self.foot + self.axes[1] * level * self.height, self.axes[1])
    }

    /// The largest section that reaches well to both sides of the middle. Below the crotch there is none.
    fn trunk(&self, level: f64) -> Option<Ring> {
        let (middle, margin) = (self.foot.dot(&self.axes[0]), 0.02 * self.height);
        let straddles = |ring: &Ring| {
            ring.span(self.axes[0])[0] < middle - margin && ring.span(self.axes[0])[1] > middle + margin
        };
        self.rings_at(level).into_iter().filter(straddles).max_by(|a, b| a.girth().total_cmp(&b.girth()))
    }

    /// The section of a limb that is near a `point`.
    fn station(&self, point: Vec3, normal: Vec3) -> Option<(Vec3, f64)> {
        let rings = self.mesh.rings(point, normal);
        let stations = rings.iter().map(|ring| (ring.center(), ring.girth()));
        let near = stations.filter(|&(center, girth)| {
            (center - point).norm() < LIMB_OFFSET * self.height && girth < LIMB_GIRTH * self.height
        });
        near.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(center, girth)| (center, girth / TAU))
    }

    /// `sense` is one for the left, and minus one for the right.
    fn arm(&self, sense: f64, neck: Vec3) -> Option<Limb> {
        let ([left, up, front], reach) = (self.axes, |at: &&Vec3| sense * at.dot(&self.axes[0]));
        let tip = *self.mesh.positions.iter().max_by(|a, b| reach(a).total_cmp(&reach(b)))?;
        let joint = neck + (left * sense * SHOULDER_ASIDE - up * SHOULDER_DROP) * self.height;
        let along = (tip - joint).try_normalize(0.2 * self.height)?;
        let stations = Vec::from_iter(
            (2..8).filter_map(|tenths| self.station(joint.lerp(&tip, 0.1 * f64::from(tenths) + 0.03), along)),
        );
        let &(upper, radius) = stations.first().filter(|_| stations.len() >= 3)?;
        Some(Limb([vec![(joint + front * (upper - joint).dot(&front), radius)], stations].concat()))
    }

    fn leg(&self, sense: f64, crotch: f64) -> Option<Limb> {
        let ([left, up, _], mut stations) = (self.axes, Vec::<(Vec3, f64)>::new());
        for level in (1..=7).rev().map(|eighths| crotch * f64::from(eighths) / 8.0) {
            let beside = stations.last().map_or(self.foot + left * sense * 0.06 * self.height, |last| last.0);
            let point = beside + up * (level * self.height - (beside - self.foot).dot(&up));
            stations.extend(
                self.station(point, up)
                    .filter(|station| sense * (station.0 - self.foot).dot(&left) > station.1 / 2.0),
            );
        }
        (stations.len() >= 4).then_some(Limb(stations))
    }
}
