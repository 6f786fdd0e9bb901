//! Cusick's drape test: a 30 cm disc of woven cloth, held on an 18 cm disc.

use std::f64::consts::{PI, TAU};

use selvedge::{Cloth, Curve, Fabric, Imperfection, Model, Pin, Selection, Shape, State};

use super::{Elements, Solved, Triangles, Vec3, crests, equilibrium, positions, surfaces};

pub const SPECIMEN: f64 = 0.15;
pub const SUPPORT: f64 = 0.09;
/// The imperfection's amplitude: about half the depth of a real fold.
pub const FOLD_DEPTH: f64 = 0.02;

/// A drape on flat triangles of 12 mm, with yarns of this stiffness (N/m) and an eight-fold imperfection of this `seed`.
#[allow(dead_code, reason = "only the tests use it")]
pub fn coarse(stretch: f64, seed: u64) -> Solved<State> {
    const EDGE: f64 = 0.012;
    let mesh = Shape::disc(SPECIMEN, EDGE).guide(Curve::circle([0.0; 2], SUPPORT), EDGE / 3.0).mesh()?;
    let cloth = Cloth::new("drape", mesh, Fabric::woven(0.162, 4e-4, [stretch; 2], 42.0, [2.5e-6; 2]))
        .imperfection(Imperfection::new(FOLD_DEPTH, seed).folds(8))
        .pin(Pin::new(Selection::Sphere(Vec3::zeros(), SUPPORT)));
    Ok(equilibrium(Elements::default().on(cloth), Model::GRAVITY, Triangles::Default)?.state)
}

/// `(shadow − support)/(specimen − support)`. The shadow is the union of the projected triangles,
/// summed over thin strips.
pub fn coefficient(state: &State) -> f64 {
    const STRIPS: usize = 3200;
    const WIDTH: f64 = 1e-4;
    let (at, mut strips) = (positions(state), vec![Vec::new(); STRIPS]);
    for corners in surfaces(state).flat_map(|cloth| cloth.mesh().triangles()) {
        let mut corners = corners.map(|vertex| (at[vertex].z / WIDTH + STRIPS as f64 / 2.0, at[vertex].x));
        corners.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [low, middle, high] = corners;
        for (index, strip) in
            strips.iter_mut().enumerate().take(high.0.ceil() as usize).skip(low.0.ceil() as usize)
        {
            let cross = |a: (f64, f64), b: (f64, f64)| a.1 + (b.1 - a.1) * (index as f64 - a.0) / (b.0 - a.0);
            let (long, short) = (
                cross(low, high),
                if (index as f64) < middle.0 { cross(low, middle) } else { cross(middle, high) },
            );
            strip.push((long.min(short), long.max(short)));
        }
    }
    let mut shadow = 0.0;
    for (index, mut spans) in strips.into_iter().enumerate() {
        let half_chord =
            (SUPPORT.powi(2) - ((index as f64 - STRIPS as f64 / 2.0) * WIDTH).powi(2)).max(0.0).sqrt();
        spans.push((-half_chord, half_chord));
        spans.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut reached = f64::NEG_INFINITY;
        for (start, end) in spans {
            shadow += (end - start.max(reached)).max(0.0) * WIDTH;
            reached = reached.max(end);
        }
    }
    (shadow / PI - SUPPORT * SUPPORT) / (SPECIMEN * SPECIMEN - SUPPORT * SUPPORT)
}

/// The specimen's outer edge, in order and closed.
pub fn hem(state: &State) -> Vec<Vec3> {
    let rest = surfaces(state).flat_map(|cloth| cloth.mesh().positions());
    let on_hem = rest.zip(positions(state)).filter(|(rest, _)| rest.norm() > SPECIMEN - 1e-5);
    let mut hem: Vec<_> = on_hem.map(|(rest, now)| (rest.z.atan2(rest.x).rem_euclid(TAU), now)).collect();
    hem.sort_by(|a, b| a.0.total_cmp(&b.0));
    hem.iter().chain(hem.first()).map(|point| point.1).collect()
}

/// The folds that stand out by more than 5 mm.
pub fn folds(state: &State) -> usize {
    let mut radii: Vec<_> = hem(state).iter().map(|at| at.xz().norm()).collect();
    let innermost = (0..radii.len()).min_by(|&a, &b| radii[a].total_cmp(&radii[b])).unwrap_or(0);
    radii.rotate_left(innermost);
    crests(radii.iter().chain(radii.first()).copied(), 5e-3)
}
