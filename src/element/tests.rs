//! Every element's derivatives against central differences, on seeded random states.

mod curved;

use std::f64::consts::PI;
use std::sync::Arc;

use approx::assert_relative_eq;
use nalgebra::{DMatrix, DVector, Matrix3, Rotation3};

use super::barrier::Barrier;
use super::collapse::Collapse;
use super::damper;
use super::dihedral::Fold;
use super::hinge::Hinge;
use super::interface::{Configuration, Element, PastSteps};
use super::layout::{Node, Nodes};
use super::limit::YarnLimit;
use super::load::{Keyframes, PointForce, Weight};
use super::membrane::Membrane;
use super::plate::{Plate, Side};
use super::potential::{Potential, Terms};
use super::rod::Bend;
use super::spring::{Dashpot, Spring};
use super::strain_operator::{StrainOperator, YarnFrame};
use super::strand::{Strand, StrandLaw};
use crate::numerics::linear::SymmetricMatrix;
use crate::numerics::math::{Random, Vec3};
use crate::numerics::newton::Lag;

/// Elements on their own, at one state.
struct Probe {
    potential: Potential,
    points: usize,
    x: DVector<f64>,
    /// Where the dampers' rates are taken from.
    past: Vec<f64>,
    limit_floor: f64,
}

impl Probe {
    fn new(element: impl Element + 'static, points: &[Vec3]) -> Self {
        Self::with_scalars(element, points, &[])
    }

    fn with_scalars(element: impl Element + 'static, points: &[Vec3], scalars: &[f64]) -> Self {
        Self::of_many(vec![element], points, scalars)
    }

    fn of_many(elements: Vec<impl Element + 'static>, points: &[Vec3], scalars: &[f64]) -> Self {
        let (mut nodes, mut terms) = (Nodes::default(), Terms::default());
        nodes.points(points.len());

        let scalars: Vec<_> = scalars.iter().map(|&value| (nodes.scalar(), value)).collect();
        terms.add("probed", elements);
        let potential = Potential::new(&nodes, terms, []);
        let mut probe = Self {
            x: DVector::zeros(potential.pattern.size()),
            potential,
            points: points.len(),
            past: Vec::new(),
            limit_floor: 0.0,
        };
        probe.x = probe.moved(|node, _| points[node]);
        scalars
            .into_iter()
            .for_each(|(node, value)| probe.x[probe.potential.layout.unknowns(node).start] = value);
        probe.past =
            probe.x.iter().zip(1..).map(|(value, index)| value + 0.05 * f64::from(index).sin()).collect();
        probe
    }

    fn moved(&self, to: impl Fn(Node, Vec3) -> Vec3) -> DVector<f64> {
        let (layout, mut x) = (&self.potential.layout, self.x.clone());
        for node in 0..self.points {
            x.as_mut_slice()[layout.unknowns(node)]
                .copy_from_slice(to(node, layout.point(self.x.as_slice(), node)).as_slice());
        }
        x
    }

    fn at<'a>(&'a self, x: &'a DVector<f64>) -> Configuration<'a> {
        const PLASTIC: &[f64] = &[0.1, -0.2, 0.05];
        Configuration {
            history: PLASTIC,
            limit_floor: self.limit_floor,
            past_steps: Some(PastSteps { rate: 30.0, past: [&self.past, self.x.as_slice()], share: 0.3 }),
            ..self.potential.at(x.as_slice(), 0.25, 0.7)
        }
    }

    fn energy(&self, x: &DVector<f64>) -> f64 {
        self.potential.energies(&self.at(x))[0].1
    }

    fn derivatives(&self, at: Configuration<'_>) -> (DVector<f64>, DMatrix<f64>) {
        let (mut gradient, mut sparse) =
            (0.0 * &self.x, SymmetricMatrix::zeros(self.potential.pattern.clone()));
        self.potential.linearize(&at, gradient.as_mut_slice(), &mut sparse);
        let mut hessian = DMatrix::zeros(self.x.len(), self.x.len());
        sparse.lower_entries().for_each(|(row, column, value)| hessian[(row, column)] = value);
        hessian.fill_upper_triangle_with_lower_triangle();
        (gradient, hessian)
    }

    /// `step` must be small beside the distance over which the energy changes its form.
    #[track_caller]
    fn check_derivatives(&self, step: f64) -> &Self {
        let (gradient, hessian) = self.derivatives(self.at(&self.x));
        assert!(gradient.norm() > 0.0, "the state does not exercise the element");
        for unknown in 0..self.x.len() {
            let [ahead, behind] = [step, -step].map(|step| {
                &self.x + DVector::from_fn(self.x.len(), |row, _| step * f64::from(row == unknown))
            });
            let slope = (self.energy(&ahead) - self.energy(&behind)) / (2.0 * step);
            assert_relative_eq!(
                gradient[unknown],
                slope,
                epsilon = 1e-6 * gradient.norm() + 1e-10 * hessian.norm()
            );
            let column =
                (self.derivatives(self.at(&ahead)).0 - self.derivatives(self.at(&behind)).0) / (2.0 * step);
            assert_relative_eq!(
                hessian.column(unknown).into_owned(),
                column,
                epsilon = 1e-6 * hessian.norm()
            );
        }
        self
    }

    #[track_caller]
    fn check_rigid_motion(&self, random: &mut Random) {
        let (turn, shift) = (Rotation3::new(2.0 * random.vector()), random.vector());
        assert_relative_eq!(
            self.energy(&self.moved(|_, point| turn * point + shift)),
            self.energy(&self.x),
            max_relative = 1e-6,
            epsilon = 0.0
        );
    }
}

fn seeds() -> impl Iterator<Item = Random> {
    (0..20).map(Random::new)
}

/// A scalene triangle in the plane z = 0, and its strain operator with the warp along x.
fn triangle(random: &mut Random) -> ([Vec3; 3], StrainOperator) {
    let corners = [Vec3::zeros(), Vec3::x(), Vec3::y()]
        .map(|corner| corner + random.vector().component_mul(&Vec3::new(0.2, 0.2, 0.0)));
    (corners, StrainOperator::triangle([0, 1, 2], &YarnFrame::new(corners, Vec3::x()).unwrap()))
}

/// The corners with the yarns stretched by `ratios` and at `angle` to each other, then turned at random.
fn deformed(corners: [Vec3; 3], ratios: [f64; 2], angle: f64, random: &mut Random) -> [Vec3; 3] {
    let turn = Rotation3::new(2.0 * random.vector());
    corners.map(|at| {
        turn * (Vec3::x() * at.x * ratios[0] + Vec3::new(angle.cos(), angle.sin(), 0.0) * at.y * ratios[1])
    })
}

fn membrane(operator: StrainOperator) -> Membrane {
    Membrane::linear(operator, Matrix3::new(9.0, 2.0, 0.0, 2.0, 4.0, 0.0, 0.0, 0.0, 0.5))
}

#[test]
fn membrane_derivatives() {
    for mut random in seeds() {
        let (corners, operator) = triangle(&mut random);
        let points = corners.map(|corner| corner + 0.5 * random.vector());
        Probe::new(membrane(operator), &points).check_derivatives(1e-5).check_rigid_motion(&mut random);
    }
}

#[test]
fn the_operator_reads_green_strain_in_yarn_axes() {
    let mut random = Random::new(0);
    let (corners, operator) = triangle(&mut random);
    let probe =
        Probe::new(membrane(operator.clone()), &deformed(corners, [1.55, 0.8], PI / 3.0, &mut random));
    assert_relative_eq!(
        operator.strain(&probe.at(&probe.x)),
        Vec3::new(0.70125, -0.18, 0.62),
        epsilon = 1e-13
    );
}

#[test]
fn a_lagged_hessian_leaves_out_the_stretch_of_a_linearised_turn() {
    let (corners, operator) = triangle(&mut Random::new(0));
    let probe = Probe::new(membrane(operator), &corners);
    let step = probe.moved(|_, point| Vec3::new(0.3, 0.0, 0.0).cross(&point));
    let x = &probe.x + &step;
    let lag = Some(Lag { from: probe.x.as_slice(), step: step.as_slice() });
    let (exact, lagged) =
        (probe.derivatives(probe.at(&x)), probe.derivatives(Configuration { lag, ..probe.at(&x) }));
    assert_eq!(exact.0, lagged.0);
    // With no stress, only the three strains have stiffness.
    assert_eq!((exact.1.rank(1e-9), lagged.1.rank(1e-9)), (6, 3));
}

fn limit(operator: StrainOperator) -> Barrier<YarnLimit> {
    Barrier { operator, bound: YarnLimit::new(0.5, [35.0, 20.0], [1.55, 1.1]) }
}

#[test]
fn limit_derivatives_close_to_the_limit() {
    for mut random in seeds() {
        for gap in [1e-2, 1e-3, 1e-4, 1e-5] {
            let (corners, operator) = triangle(&mut random);
            let points = deformed(corners, [1.55 - gap, 1.1 - gap / 2.0], 1.2, &mut random);
            Probe::new(limit(operator), &points)
                .check_derivatives(2e-4 * gap)
                .check_rigid_motion(&mut random);
        }
    }
}

#[test]
fn the_limit_is_idle_until_one_percent_and_infinite_past_the_bound() {
    let mut random = Random::new(0);
    let (corners, operator) = triangle(&mut random);
    let mut energy = |ratios| {
        let probe = Probe::new(limit(operator.clone()), &deformed(corners, ratios, 0.4, &mut random));
        probe.energy(&probe.x)
    };
    assert_eq!([energy([1.534, 1.088]), energy([0.1, 0.1])], [0.0; 2]);
    assert!(energy([1.535, 1.0]) > 0.0 && energy([1.0, 1.09]) > 0.0);
    assert_eq!([energy([1.5501, 1.0]), energy([1.0, 1.1001])], [f64::INFINITY; 2]);
}

#[test]
fn the_safe_step_ends_exactly_at_the_limit() {
    for mut random in seeds() {
        let (corners, operator) = triangle(&mut random);
        let probe = Probe::new(limit(operator), &corners);
        let step = DVector::from_fn(9, |_, _| random.signed());
        let safe = probe.potential.safe_fraction(&probe.at(&probe.x), step.as_slice());
        assert!(probe.energy(&(&probe.x + &step * safe * (1.0 - 1e-9))).is_finite());
        assert!(probe.energy(&(&probe.x + &step * safe * (1.0 + 1e-9))).is_infinite());
    }
}

#[test]
fn collapse_derivatives_and_safe_step() {
    for mut random in seeds() {
        let (corners, operator) = triangle(&mut random);
        let collapse =
            || Barrier { operator: operator.clone(), bound: Collapse::new(0.5, 2.0, Collapse::CRUSHED) };
        let points = deformed(corners, [1.2, 0.9], 0.025 + 0.015 * random.signed(), &mut random);
        Probe::new(collapse(), &points).check_derivatives(1e-6).check_rigid_motion(&mut random);

        // Mirroring flattens the triangle half way, and the area is 0.5 % of its own at 0.4975.
        let probe = Probe::new(collapse(), &corners);
        let mirror = probe.moved(|_, point| Vec3::new(0.0, -2.0 * point.y, 0.0));
        assert_relative_eq!(
            probe.potential.safe_fraction(&probe.at(&probe.x), mirror.as_slice()),
            0.4975,
            epsilon = 5e-4
        );
    }
}

/// From nearly flat to nearly closed, either way.
const ANGLES: [f64; 7] = [1e-7, -1e-3, 0.4, -1.5, 2.5, 3.1, 1e-5 - PI];

/// An edge and two tips, folded by `angle`.
fn folded(angle: f64, random: &mut Random) -> [Vec3; 4] {
    let turn = Rotation3::new(2.0 * random.vector());
    let mut tip =
        |direction: Vec3| Vec3::x() * (0.5 + random.signed()) + direction * (0.3 + random.fraction());
    [Vec3::zeros(), Vec3::x(), tip(Vec3::y()), tip(Vec3::new(0.0, -angle.cos(), angle.sin()))]
        .map(|point| turn * point)
}

#[test]
fn hinge_derivatives_from_flat_to_sharply_folded() {
    for mut random in seeds() {
        for angle in ANGLES {
            let points = folded(angle, &mut random);
            assert_relative_eq!(Fold::angle(points), angle, epsilon = 1e-12);
            for rest_angle in [0.0, 1.0] {
                let fold =
                    Fold { points: [0, 1, 2, 3], offset: Vec3::zeros(), rest_angle, imperfection: 0.0 };
                let hinge = Hinge { nodes: [0, 1, 2, 3], fold, stiffness: 3.0 };
                Probe::new(hinge, &points).check_derivatives(1e-7).check_rigid_motion(&mut random);
                let clamp =
                    Hinge { nodes: [0, 1, 2, 0], fold: Fold { offset: points[3], ..fold }, stiffness: 3.0 };
                Probe::new(clamp, &points[..3]).check_derivatives(1e-7);
            }
        }
    }
}

#[test]
fn full_and_partial_packs_that_share_nodes_sum_their_elements() {
    let mut random = Random::new(0);
    let points: Vec<_> = (0..11).map(|_| random.vector()).collect();
    let hinge = |index: usize| Hinge {
        nodes: [0, 1, 2, 3].map(|corner| (index + corner * (1 + index / 11)) % 11),
        fold: Fold { points: [0, 1, 2, 3], offset: Vec3::zeros(), rest_angle: 0.1, imperfection: 0.0 },
        stiffness: 1.0 + index as f64,
    };
    let energy =
        |hinge: Hinge| hinge.stiffness * hinge.fold.turn(|corner| points[hinge.nodes[corner]]).powi(2) / 2.0;
    let probe = Probe::of_many((0..19).map(hinge).collect(), &points, &[]);
    assert_relative_eq!(probe.energy(&probe.x), (0..19).map(hinge).map(energy).sum(), max_relative = 1e-12);
    probe.check_derivatives(1e-7);
}

#[test]
fn plate_derivatives_from_flat_to_sharply_folded() {
    for mut random in seeds() {
        for angle in [1e-7, -1e-3, 0.4, -1.5, 2.5, -3.0] {
            let (corners, _) = triangle(&mut random);
            let frame = YarnFrame::new(corners, Vec3::new(1.0, 0.4, 0.0)).unwrap();
            let flap = |side: usize| {
                let (from, to) = (corners[(side + 1) % 3], corners[(side + 2) % 3]);
                let outward = (to - from).cross(&Vec3::z());
                from.lerp(&to, 0.3) + outward * f64::cos(angle) + Vec3::z() * outward.norm() * f64::sin(angle)
            };
            let fold = |points| Fold { points, offset: Vec3::zeros(), rest_angle: 0.0, imperfection: 0.0 };
            // An inner edge, the edge of a pinned region, and a free edge.
            let sides = [
                Side { fold: Some((fold([1, 2, 0, 3]), 0.5)), slope: Some((15, -0.8)) },
                Side { fold: Some((fold([2, 0, 1, 4]), 1.0)), slope: None },
                Side { fold: None, slope: Some((16, 1.1)) },
            ];
            let plate = || {
                Plate::new(
                    (0..7).collect(),
                    5,
                    sides,
                    &frame,
                    &Matrix3::new(5.0, 1.0, 0.0, 1.0, 2.0, 0.0, 0.0, 0.0, 0.7),
                )
            };
            let points = [corners[0], corners[1], corners[2], flap(0), flap(1)];
            // With no friction, with friction that holds, and with friction that slips.
            let rubbing = |limit| {
                plate().with_friction(0, &frame, (Matrix3::from_diagonal(&Vec3::new(9.0, 4.0, 3.0)), limit))
            };
            for plate in [plate(), rubbing(1e9), rubbing(1e-4)] {
                Probe::with_scalars(plate, &points, &[0.1 * random.signed(), 0.1 * random.signed()])
                    .check_derivatives(1e-6)
                    .check_rigid_motion(&mut random);
            }
        }
    }
}

#[test]
fn derivatives_of_an_enhanced_mean_strain() {
    for mut random in seeds() {
        let ([a, b, c], first) = triangle(&mut random);
        let d = Vec3::new(1.2, 1.1, 0.0);
        let second = StrainOperator::triangle([2, 1, 3], &YarnFrame::new([c, b, d], Vec3::x()).unwrap());
        let mut operator = StrainOperator::mean([(first, 0.3), (second, 0.7)].into_iter());
        operator.enhance(4, random.vector());
        let points = [a, b, c, d].map(|corner| corner + 0.5 * random.vector());
        Probe::with_scalars(membrane(operator), &points, &[random.signed()])
            .check_derivatives(1e-5)
            .check_rigid_motion(&mut random);
        Probe::with_scalars(Membrane::penalty([(0, 1.0)], 3.0), &[], &[random.signed()])
            .check_derivatives(1e-4);
    }
}

#[test]
fn spring_derivatives_and_force() {
    let spring =
        || Spring { nodes: [0, 1], stiffness: 200.0, stiffening: 10.0, length: 1.0, is_cable: false };
    for mut random in seeds() {
        Probe::new(spring(), &[random.vector(), random.vector()])
            .check_derivatives(1e-6)
            .check_rigid_motion(&mut random);
    }
    let probe = Probe::new(spring(), &[Vec3::zeros(), 1.2 * Vec3::y()]);
    assert_relative_eq!(
        probe.derivatives(probe.at(&probe.x)).0.amax(),
        200.0 * 0.2 * 1.4,
        max_relative = 1e-13
    );
}

#[test]
fn damper_derivatives() {
    for mut random in seeds() {
        let (corners, operator) = triangle(&mut random);
        Probe::new(damper::Damper::beside(&[membrane(operator)].into(), 0.1).remove(0), &corners)
            .check_derivatives(1e-5);
        let fold = Fold { points: [0, 1, 2, 3], offset: Vec3::zeros(), rest_angle: 0.0, imperfection: 0.0 };
        let hinge = Hinge { nodes: [0, 1, 2, 3], fold, stiffness: 3.0 };
        Probe::new(damper::Damper::beside(&[hinge].into(), 0.1).remove(0), &folded(0.4, &mut random))
            .check_derivatives(1e-6);
        let spring = Spring { nodes: [0, 1], stiffness: 1.0, stiffening: 0.0, length: 1.0, is_cable: false };
        Probe::new(Dashpot { spring, damping: 2.0 }, &corners[..2]).check_derivatives(1e-6);
    }
}

#[test]
fn load_derivatives() {
    for mut random in seeds() {
        let force = Arc::new(Keyframes(vec![(0.0, random.vector()), (1.0, random.vector())]));
        Probe::new(PointForce { node: [0], rest: random.vector(), force, share: 0.3 }, &[random.vector()])
            .check_derivatives(1e-4);
        Probe::new(Weight { node: [0], force: random.vector() }, &[random.vector()]).check_derivatives(1e-4);
    }
}

#[test]
fn keyframes_interpolate_hold_and_jump() {
    let keys = Keyframes([(0.1, 1.0), (0.3, 3.0), (0.3, -1.0)].map(|(time, x)| (time, x * Vec3::x())).into());
    for (time, x) in [(0.0, 1.0), (0.2, 2.0), (0.1 + 0.2, 3.0), (0.31, -1.0), (f64::INFINITY, -1.0)] {
        assert_relative_eq!(keys.at(time).x, x, max_relative = 1e-12);
    }
}

#[test]
fn member_derivatives() {
    for mut random in seeds() {
        let rest = [0, 1, 2, 3].map(|node| (node, Vec3::x() * node as f64 + 0.1 * random.vector()));
        let points = rest.map(|point| 1.2 * point.1 + 0.1 * random.vector());
        for strand in [Strand::of_edge(&rest), Strand::of_edge(&rest[1..3])].concat() {
            let law = StrandLaw {
                span: strand.span(),
                length: 0.5 * strand.span(),
                stiffness: 3.0,
                load: 0.7,
                goes_slack: true,
            };
            let probe =
                Probe::with_scalars(strand.element(law, [(4, 1.0), (5, -1.0)]), &points, &[0.02, -0.03]);
            probe.check_derivatives(1e-6).check_rigid_motion(&mut random);
        }
        let bend =
            |nodes, inverses, clamped| Probe::new(Bend { nodes, inverses, clamped, stiffness: 2.0 }, &points);
        bend([0, 1, 2], [0.9, 1.3], Vec3::zeros()).check_derivatives(1e-6).check_rigid_motion(&mut random);
        bend([1, 1, 2], [0.0, 1.3], Vec3::y()).check_derivatives(1e-6);
    }
}
