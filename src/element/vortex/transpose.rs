//! The exact Jacobian of a steady flow's forces by its corners, transposed. It is [`Flow::new`] and [`Flow::forces`], differentiated backward.

use nalgebra::{DMatrix, DVector};

use super::flow::{Flow, Stream, along, induction};
use super::grid::Grid;
use super::stall::Stalled;
use crate::numerics::math::Vec3;
use crate::numerics::threads;

const PER_TASK: usize = 16;

pub struct Transpose {
    /// The derivative of the air's velocity at each receiver by each corner, at a fixed circulation: a column for each component of
    /// the velocity. It is a small part of the whole, so single precision does.
    slopes: DMatrix<f32>,
    /// `L` and `U` of the influences.
    factors: [DMatrix<f64>; 2],
}

impl Transpose {
    pub fn new(flow: &Flow, grid: &Grid, stream: &Stream) -> Self {
        let (induction, wind) = (induction(grid, stream, &flow.corners), &stream.wind);
        let of_receiver = |&index: &usize| {
            let receiver = &flow.receivers[index];
            let (mut by_corners, by_place) = induction.slopes(receiver, &flow.circulation, wind);
            let by_place = by_place + wind.with_shear(receiver.at)[1] * wind.up.transpose();
            match index.checked_sub(grid.rings()).map(|segment| grid.bound[segment]) {
                None => grid
                    .stencil(index)
                    .iter()
                    .for_each(|(corner, shares)| by_corners[*corner] += by_place * shares[0]),
                Some(segment) => {
                    by_corners[segment.ends[0]] += by_place * (1.0 - segment.share);
                    by_corners[segment.ends[1]] += by_place * segment.share;
                }
            }
            let mut columns = Vec::with_capacity(9 * by_corners.len());
            for axis in 0..3 {
                columns
                    .extend(by_corners.iter().flat_map(|slope| [0, 1, 2].map(|by| slope[(axis, by)] as f32)));
            }
            columns
        };
        let columns = threads::map_many(&Vec::from_iter(0..flow.receivers.len()), PER_TASK, of_receiver);
        Self {
            slopes: DMatrix::from_vec(3 * flow.corners.len(), 3 * columns.len(), columns.concat()),
            factors: [flow.factor.l(), flow.factor.u()],
        }
    }

    /// The gradient of `Σ w · F` over the corners, per density.
    pub fn times(&self, flow: &Flow, grid: &Grid, weights: &[Vec3]) -> Vec<Vec3> {
        let (rings, mut by_corners) = (grid.rings(), vec![Vec3::zeros(); weights.len()]);
        let (mut by_velocities, mut by_rings) =
            (vec![Vec3::zeros(); flow.velocities.len()], DVector::<f64>::zeros(rings));
        for Stalled { strip, jacobian, .. } in &flow.stalled {
            let (slopes, (corners, its_rings)) =
                (jacobian.tr_mul(&strip.gather(grid, weights, &flow.attached)), strip.places(grid));
            (0..4).for_each(|place| by_corners[corners[place]] += slopes.fixed_rows::<3>(3 * place));
            (0..2).for_each(|place| by_rings[its_rings[place]] += slopes[12 + place]);
        }
        let weights = flow.scaled_by_stall(grid, weights);
        for (segment, receiver) in grid.bound.iter().zip(rings..) {
            let (weight, strength) = (
                (weights[segment.ends[0]] + weights[segment.ends[1]]) / 2.0,
                segment.strength(&flow.circulation),
            );
            let (velocity, line) = (flow.velocities[receiver], along(segment, &flow.corners));
            by_velocities[receiver] = line.cross(&weight) * strength;
            for (side, sign) in [(0, 1.0), (1, -1.0)] {
                by_corners[segment.ends[side]] -= weight.cross(&velocity) * (sign * strength);
                segment.rings[side]
                    .iter()
                    .for_each(|&ring| by_rings[ring] += sign * weight.dot(&velocity.cross(&line)));
            }
            let influences = by_rings.as_mut_slice().iter_mut().zip(&flow.influences[receiver]);
            influences.for_each(|(sum, influence)| *sum += influence.dot(&by_velocities[receiver]));
        }
        // The multipliers of the condition that no air crosses a ring.
        self.factors[1].tr_solve_upper_triangular_mut(&mut by_rings);
        self.factors[0].tr_solve_lower_triangular_mut(&mut by_rings);
        flow.factor.p().inv_permute_rows(&mut by_rings);
        for (ring, (&multiplier, [a, b])) in by_rings.iter().zip(&flow.tangents).enumerate() {
            let by_normal = flow.velocities[ring] * -multiplier;
            by_velocities[ring] = a.cross(b) * -multiplier;
            for (corner, [_, first, second]) in grid.stencil(ring) {
                by_corners[corner] += b.cross(&by_normal) * first + by_normal.cross(a) * second;
            }
        }
        let largest = by_velocities.iter().fold(f64::MIN_POSITIVE, |most, slope| slope.amax().max(most));
        let scaled = by_velocities.iter().flatten().map(|value| (value / largest) as f32);
        let product = &self.slopes * DVector::from_iterator(self.slopes.ncols(), scaled);
        by_corners
            .iter_mut()
            .flatten()
            .zip(&product)
            .for_each(|(sum, &entry)| *sum += largest * f64::from(entry));
        by_corners
    }
}

#[test]
fn it_agrees_with_differences() {
    use crate::element::wind::WindField;
    use crate::numerics::math::Random;

    let (grid, mut random) = (Grid::new([3, 6], 2), Random::new(1));
    let wind = WindField {
        velocity: Vec3::new(5.0, 0.0, 1.5),
        profile: Some([4.0, 0.2, 0.3]),
        gusts: Vec::new(),
        base: -Vec3::y() * 0.4,
        up: Vec3::y(),
        speed: 1.0,
        heading: -Vec3::x(),
    };
    let (stream, mut corners) = (Stream { wind, density: 1.0, has_mirror: true }, Vec::new());
    for (sheet, row, column) in (0..56).map(|corner| (corner / 28, corner / 7 % 4, corner % 7)) {
        let (u, v) = (grid.station(0, f64::from(row)), grid.station(1, f64::from(column)));
        corners.push(
            Vec3::new(u * (1.0 - 0.4 * v), 2.0 * v, 0.4 * u * (1.0 - u))
                + Vec3::new(1.2, 0.0, -0.6) * f64::from(sheet),
        );
    }
    let [weights, moves] = [(); 2].map(|()| Vec::from_iter(corners.iter().map(|_| random.vector())));
    let flow = |step: f64| {
        let moved = corners.iter().zip(&moves).map(|(at, direction)| at + direction * step).collect();
        Flow::new(&grid, &stream, moved, &[Vec3::zeros(); 56], None)
    };
    let work =
        |forces: Vec<Vec3>, along: &[Vec3]| forces.iter().zip(along).map(|(a, b)| a.dot(b)).sum::<f64>();
    let [ahead, behind] = [1e-6, -1e-6].map(|step| work(flow(step).forces(&grid), &weights));
    assert!((1..12).contains(&flow(0.0).stalled.len()), "some strips are to stall, and some not");
    let gradient = Transpose::new(&flow(0.0), &grid, &stream).times(&flow(0.0), &grid, &weights);
    approx::assert_relative_eq!(work(gradient, &moves), (ahead - behind) / 2e-6, max_relative = 1e-4);
}
