//! The flow round a lattice in one shape, its forces, and how those change with the shape.

use nalgebra::{DMatrix, DVector, Dyn, LU};

use super::grid::{Grid, Segment};
use super::induction::{Induction, Receiver};
use super::stall::{Stalled, Station, Strip, stalled};
use crate::element::wind::WindField;
use crate::numerics::math::Vec3;
use crate::numerics::threads;

/// A receiver's core, as a share of its cell's least height. The cell's own sides are at least a quarter of that away.
const CORE: f64 = 0.1;
const PER_TASK: usize = 16;

/// The air that lattices stand in.
#[derive(Clone)]
pub struct Stream {
    pub wind: WindField,
    pub density: f64,
    /// Whether the wind's base is a plane that no air crosses.
    pub has_mirror: bool,
}

pub struct Flow {
    pub(super) corners: Vec<Vec3>,
    /// At each control point.
    pub(super) tangents: Vec<[Vec3; 2]>,
    /// The control points and then the bound segments; and at each, the velocity that each ring induces, and the air's relative to it.
    pub(super) receivers: Vec<Receiver>,
    pub(super) influences: Vec<Vec<Vec3>>,
    pub(super) velocities: Vec<Vec3>,
    pub(super) factor: LU<f64, Dyn, Dyn>,
    pub(super) circulation: Vec<f64>,
    pub(super) stalled: Vec<Stalled>,
    /// The force on each corner in attached flow, per density.
    pub(super) attached: Vec<Vec3>,
}

pub(super) fn induction<'a>(grid: &'a Grid, stream: &Stream, corners: &'a [Vec3]) -> Induction<'a> {
    let span =
        |sheet| (corners[grid.corner(sheet, 0, grid.cells[1])] - corners[grid.corner(sheet, 0, 0)]).norm();
    let downwind =
        |line: &Segment| stream.wind.steady(corners[line.ends[0]]).try_normalize(0.0).unwrap_or_default();
    Induction {
        grid,
        corners,
        downwind: grid.wake.iter().map(downwind).collect(),
        wake_cores: (0..grid.sheets).map(|sheet| span(sheet) / grid.cells[1] as f64).collect(),
        mirror: stream.has_mirror.then_some([stream.wind.base, stream.wind.up]),
    }
}

/// A field at a ring's control point, and its tangents there.
fn on_ring(grid: &Grid, ring: usize, values: &[Vec3]) -> [Vec3; 3] {
    let stencil = grid.stencil(ring);
    [0, 1, 2].map(|part| stencil.iter().map(|(corner, weights)| values[*corner] * weights[part]).sum())
}

fn on_segment(segment: &Segment, values: &[Vec3]) -> Vec3 {
    values[segment.ends[0]].lerp(&values[segment.ends[1]], segment.share)
}

pub(super) fn along(segment: &Segment, values: &[Vec3]) -> Vec3 {
    values[segment.ends[1]] - values[segment.ends[0]]
}

fn induced(influence: &[Vec3], circulation: &[f64]) -> Vec3 {
    influence.iter().zip(circulation).map(|(velocity, &strength)| velocity * strength).sum()
}

/// Half of each bound segment's `force` goes to each of its ends.
fn at_corners(grid: &Grid, force: impl Fn(usize, &Segment) -> Vec3) -> Vec<Vec3> {
    let mut forces = vec![Vec3::zeros(); grid.sheets * grid.corners_per_sheet()];
    for (index, segment) in grid.bound.iter().enumerate() {
        let half = force(index, segment) / 2.0;
        segment.ends.iter().for_each(|&end| forces[end] += half);
    }
    forces
}

impl Flow {
    /// With the `corners` moving at their `speeds`, and the gusts of a `time`. Sheets that lie on each other give forces that are not finite.
    pub fn new(grid: &Grid, stream: &Stream, corners: Vec<Vec3>, speeds: &[Vec3], time: Option<f64>) -> Self {
        let (rings, per_sheet, wind) = (grid.rings(), grid.corners_per_sheet(), &stream.wind);
        let controls = Vec::from_iter((0..rings).map(|ring| on_ring(grid, ring, &corners)));
        let tangents = Vec::from_iter(controls.iter().map(|&[_, a, b]| [a, b]));
        let cores =
            Vec::from_iter(tangents.iter().map(|[a, b]| CORE * a.cross(b).norm() / a.norm().max(b.norm())));
        let of_rings = (0..rings).map(|ring| Receiver {
            at: controls[ring][0],
            sheet: ring * grid.sheets / rings,
            core: cores[ring],
        });
        let of_segments = grid.bound.iter().map(|segment| Receiver {
            at: on_segment(segment, &corners),
            sheet: segment.ends[0] / per_sheet,
            core: segment.rings.iter().flatten().map(|&ring| cores[ring]).fold(f64::INFINITY, f64::min),
        });
        let receivers = Vec::from_iter(of_rings.chain(of_segments));
        let induction = induction(grid, stream, &corners);
        let influences = threads::map_many(&receivers, PER_TASK, |receiver| induction.at(receiver));
        let receiver_speeds = (0..rings)
            .map(|ring| on_ring(grid, ring, speeds)[0])
            .chain(grid.bound.iter().map(|segment| on_segment(segment, speeds)));
        let gust = wind.gust(time);
        let mut velocities = Vec::from_iter(
            receivers
                .iter()
                .zip(receiver_speeds)
                .map(|(receiver, speed)| wind.steady(receiver.at) + gust - speed),
        );
        let normals = Vec::from_iter(tangents.iter().map(|[a, b]| a.cross(b)));
        let factor =
            DMatrix::from_fn(rings, rings, |point, ring| normals[point].dot(&influences[point][ring])).lu();
        let circulation = cancelling(&factor, rings, |ring| normals[ring].dot(&velocities[ring]));
        velocities
            .iter_mut()
            .zip(&influences)
            .for_each(|(velocity, influence)| *velocity += induced(influence, &circulation));
        let attached = at_corners(grid, |index, segment| {
            velocities[rings + index].cross(&along(segment, &corners)) * segment.strength(&circulation)
        });
        let stalled = stalled(grid, wind, &corners, &circulation);
        Self { corners, tangents, receivers, influences, velocities, factor, circulation, stalled, attached }
    }

    /// The force on each corner, per density.
    pub fn forces(&self, grid: &Grid) -> Vec<Vec3> {
        let mut forces = self.attached.clone();
        self.stalled.iter().for_each(|part| part.strip.add(grid, &part.outputs, &self.attached, &mut forces));
        forces
    }

    /// Each corner's value, times the share of its attached force that stall leaves.
    pub(super) fn scaled_by_stall(&self, grid: &Grid, values: &[Vec3]) -> Vec<Vec3> {
        let mut scaled = values.to_vec();
        for Stalled { strip, outputs, .. } in &self.stalled {
            strip
                .shares(grid)
                .for_each(|(corner, shares)| scaled[corner] += values[corner] * (shares[0] * outputs[0]));
        }
        scaled
    }

    /// The forces per area.
    pub fn tractions(&self, grid: &Grid) -> Vec<Vec3> {
        let mut areas = vec![0.0; self.corners.len()];
        for (ring, [a, b]) in self.tangents.iter().enumerate() {
            grid.stencil(ring).iter().for_each(|&(corner, _)| areas[corner] += a.cross(b).norm() / 4.0);
        }
        self.forces(grid).into_iter().zip(areas).map(|(force, area)| force / area).collect()
    }

    /// What a small move of the corners, and a small change of their speeds, add to the forces. It leaves out how the move changes each ring's
    /// influence, which is of second order in the sheet's slopes.
    pub fn response(&self, grid: &Grid, moves: &[Vec3], speeds: &[Vec3]) -> Vec<Vec3> {
        let change = cancelling(&self.factor, grid.rings(), |ring| {
            let ([a, b], [_, da, db]) = (self.tangents[ring], on_ring(grid, ring, moves));
            (da.cross(&b) + a.cross(&db)).dot(&self.velocities[ring])
                - a.cross(&b).dot(&on_ring(grid, ring, speeds)[0])
        });
        let attached = at_corners(grid, |index, segment| {
            let (velocity, line) = (self.velocities[grid.rings() + index], along(segment, &self.corners));
            let faster =
                induced(&self.influences[grid.rings() + index], &change) - on_segment(segment, speeds);
            velocity.cross(&line) * segment.strength(&change)
                + (faster.cross(&line) + velocity.cross(&along(segment, moves)))
                    * segment.strength(&self.circulation)
        });
        let mut forces = self.scaled_by_stall(grid, &attached);
        for Stalled { strip, jacobian, .. } in &self.stalled {
            strip.add(grid, &(jacobian * strip.inputs(grid, moves, &change)), &self.attached, &mut forces);
        }
        forces
    }

    pub fn stations(&self, grid: &Grid, wind: &WindField) -> Vec<Station> {
        let station =
            |strip: Strip| strip.station(grid, wind, &strip.inputs(grid, &self.corners, &self.circulation));
        Strip::all(grid).map(station).collect()
    }
}

/// The circulations that cancel a flux through each ring.
fn cancelling(factor: &LU<f64, Dyn, Dyn>, rings: usize, flux: impl Fn(usize) -> f64) -> Vec<f64> {
    let solution = factor.solve(&DVector::from_fn(rings, |ring, _| -flux(ring)));
    solution.map_or_else(|| vec![f64::NAN; rings], |solution| solution.data.into())
}
