//! Three shells in large rotation. The problems and the reference curves are those of K. Y. Sze,
//! X. H. Liu and S. H. Lo, Finite Elements in Analysis and Design 40 (2004) 1551, as transcribed
//! in TianYangEPFL/fenicsx-shells.

use std::f64::consts::{FRAC_PI_2, TAU};

use selvedge::{Cloth, Curve, Fabric, Force, Pin, Selection, Shape, State};

use super::{Elements, Solved, Triangles, Vec3, bent, equilibria, mean_of, plane, positions, side};

/// The share of the full load, and two displacements.
pub type Row = [f64; 3];

pub struct Benchmark {
    pub name: &'static str,
    pub columns: [&'static str; 2],
    /// The mesh's edge on the validation page.
    pub edge: f64,
    pub reference: &'static [Row],
    /// The edge of cubic triangles, which gives them at most a quarter of the unknowns.
    pub cubic_edge: f64,
    set_up: fn(f64) -> Solved<Shell>,
}

/// Gives the two displacements.
type Reader = Box<dyn Fn(&State) -> [f64; 2]>;

struct Shell {
    cloth: Cloth,
    steps: usize,
    read: Reader,
}

impl Benchmark {
    /// The displacements at the reference's loads, and the number of unknowns.
    pub fn solve(&self, edge: f64, elements: Elements, triangles: Triangles) -> Solved<(Vec<Row>, usize)> {
        let Shell { cloth, steps, read } = (self.set_up)(edge)?;
        let found = equilibria(elements.on(cloth), Vec3::zeros(), steps, triangles)?;
        let row = |&[load, ..]: &Row| {
            let [first, second] = read(&found[(load * steps as f64).round() as usize - 1].state);
            [load, first, second]
        };
        Ok((self.reference.iter().map(row).collect(), found[steps - 1].unknowns()))
    }

    /// The largest miss in each column, over that column's largest value.
    pub fn errors(&self, curve: &[Row]) -> [f64; 2] {
        [1, 2].map(|column| {
            let miss = curve
                .iter()
                .zip(self.reference)
                .map(|(ours, theirs)| (ours[column] - theirs[column]).abs())
                .fold(0.0, f64::max);
            miss / self.reference.iter().map(|row| row[column]).fold(0.0, f64::max)
        })
    }
}

pub const BENCHMARKS: [Benchmark; 3] = [
    Benchmark {
        name: "Cantilever under end shear",
        columns: ["shortening", "deflection"],
        edge: 0.25,
        reference: CANTILEVER,
        cubic_edge: 2.6,
        set_up: cantilever,
    },
    Benchmark {
        name: "Pinched hemisphere",
        columns: ["outward at A", "inward at B"],
        edge: 0.3,
        reference: HEMISPHERE,
        cubic_edge: 1.45,
        set_up: hemisphere,
    },
    Benchmark {
        name: "Slit annular plate",
        columns: ["inner corner", "outer corner"],
        edge: 0.4,
        reference: ANNULUS,
        cubic_edge: 1.8,
        set_up: annulus,
    },
];

fn vertices(side: &[(usize, f64)]) -> Selection {
    Selection::Vertices(side.iter().map(|vertex| vertex.0).collect())
}

fn cantilever(edge: f64) -> Solved<Shell> {
    let mesh = Shape::rectangle([10.0, 1.0], edge).mesh()?;
    let cloth = Cloth::new("cantilever", mesh, Fabric::isotropic(1.0, 0.1, 1.2e6, 0.0))
        .pin(Pin::new(plane(0, 0.0)).clamp(true))
        .line_load(Force::steady(plane(0, 10.0), 4.0 * Vec3::y()));
    let read = |state: &State| {
        let tip = mean_of(state, 10.0);
        [10.0 - tip.x, tip.y]
    };
    Ok(Shell { cloth, steps: 20, read: Box::new(read) })
}

/// A quarter, between two planes of symmetry. It is meshed flat and projected stereographically,
/// which keeps the triangles' shapes; `edge` is their size at the equator.
fn hemisphere(edge: f64) -> Solved<Shell> {
    const RADIUS: f64 = 10.0;
    let (size, hole) = (edge / RADIUS, 9_f64.to_radians().tan());
    let arc = |radius: f64| {
        let sides = (2.0 / (1.0 + radius * radius) * FRAC_PI_2 * radius / size).ceil() as usize;
        (0..=sides)
            .map(move |step| FRAC_PI_2 * step as f64 / sides as f64)
            .map(move |angle| [radius * angle.cos(), radius * angle.sin()])
    };
    let flat = Shape::new(Curve::polygon(arc(1.0).chain(arc(hole).rev()).collect()), size).mesh()?;
    let mesh = bent(&flat, |at| {
        Vec3::new(2.0 * at.x, 1.0 - at.norm_squared(), 2.0 * at.z) * RADIUS / (1.0 + at.norm_squared())
    })?;
    let vertex = |direction: Vec3| {
        mesh.positions()
            .iter()
            .position(|at| (at - direction * RADIUS).norm() < 1e-9)
            .ok_or("no vertex at a load")
    };
    let (a, b) = (vertex(Vec3::x())?, vertex(Vec3::z())?);
    let cloth = Cloth::new("hemisphere", mesh, Fabric::isotropic(1.0, 0.04, 6.825e7, 0.3))
        .pin(Pin::new(plane(0, 0.0)).axes([true, false, false]).clamp(true))
        .pin(Pin::new(plane(2, 0.0)).axes([false, false, true]).clamp(true))
        .pin(Pin::new(Selection::Vertices(vec![a])).axes([false, true, false]))
        .force(Force::steady(Selection::Vertices(vec![a]), 200.0 * Vec3::x()))
        .force(Force::steady(Selection::Vertices(vec![b]), -200.0 * Vec3::z()));
    let read = move |state: &State| [positions(state)[a].x - RADIUS, RADIUS - positions(state)[b].z];
    Ok(Shell { cloth, steps: 20, read: Box::new(read) })
}

/// A rectangle as long as the ring's middle circle, bent round until its ends meet.
fn annulus(edge: f64) -> Solved<Shell> {
    let flat = Shape::rectangle([8.0 * TAU, 4.0], edge).mesh()?;
    let mesh = bent(&flat, |at| Vec3::new((at.x / 8.0).cos(), 0.0, (at.x / 8.0).sin()) * (6.0 + at.z))?;
    let (held, lifted) = (side(&flat, 0.0), side(&flat, 8.0 * TAU));
    let cloth = Cloth::new("annulus", mesh, Fabric::isotropic(1.0, 0.03, 21e6, 0.0))
        .pin(Pin::new(vertices(&held)).clamp(true))
        .line_load(Force::steady(vertices(&lifted), 0.8 * Vec3::y()));
    let corners = [lifted[0].0, lifted[lifted.len() - 1].0];
    let read = move |state: &State| corners.map(|corner| positions(state)[corner].y);
    Ok(Shell { cloth, steps: 40, read: Box::new(read) })
}

#[rustfmt::skip]
const CANTILEVER: &[Row] = &[
    [0.05, 0.026, 0.663], [0.1, 0.103, 1.309], [0.15, 0.224, 1.922], [0.2, 0.381, 2.493],
    [0.25, 0.563, 3.015], [0.3, 0.763, 3.488], [0.35, 0.971, 3.912], [0.4, 1.184, 4.292],
    [0.45, 1.396, 4.631], [0.5, 1.604, 4.933], [0.55, 1.807, 5.202], [0.6, 2.002, 5.444],
    [0.65, 2.19, 5.66], [0.7, 2.37, 5.855], [0.75, 2.541, 6.031], [0.8, 2.705, 6.19],
    [0.85, 2.861, 6.335], [0.9, 3.01, 6.467], [0.95, 3.151, 6.588], [1.0, 3.286, 6.698],
];

#[rustfmt::skip]
const HEMISPHERE: &[Row] = &[
    [0.05, 0.855, 0.955], [0.1, 1.499, 1.84], [0.15, 1.969, 2.604], [0.2, 2.321, 3.261],
    [0.25, 2.596, 3.833], [0.3, 2.819, 4.339], [0.35, 3.002, 4.79], [0.4, 3.158, 5.196],
    [0.45, 3.291, 5.565], [0.5, 3.406, 5.902], [0.55, 3.508, 6.212], [0.6, 3.598, 6.497],
    [0.65, 3.678, 6.761], [0.7, 3.75, 7.006], [0.75, 3.816, 7.234], [0.8, 3.875, 7.448],
    [0.85, 3.929, 7.647], [0.9, 3.979, 7.835], [0.95, 4.025, 8.011], [1.0, 4.067, 8.178],
];

#[rustfmt::skip]
const ANNULUS: &[Row] = &[
    [0.025, 1.305, 1.789], [0.05, 2.455, 3.37], [0.075, 3.435, 4.72], [0.1, 4.277, 5.876],
    [0.125, 5.007, 6.872], [0.15, 5.649, 7.736], [0.2, 6.725, 9.16], [0.25, 7.602, 10.288],
    [0.3, 8.34, 11.213], [0.35, 8.974, 11.992], [0.4, 9.529, 12.661], [0.45, 10.023, 13.247],
    [0.5, 10.468, 13.768], [0.55, 10.876, 14.24], [0.6, 11.257, 14.674], [0.65, 11.62, 15.081],
    [0.7, 11.97, 15.469], [0.75, 12.31, 15.842], [0.8, 12.642, 16.202], [0.85, 12.966, 16.55],
    [0.9, 13.282, 16.886], [0.95, 13.59, 17.212], [1.0, 13.891, 17.528],
];
