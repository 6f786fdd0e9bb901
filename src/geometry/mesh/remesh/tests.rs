use std::f64::consts::PI;

use approx::assert_relative_eq;

use super::*;
use crate::geometry::mesh::cubic::{self, Net};
use crate::geometry::mesh::surface::Surface;
use crate::numerics::math::{Random, Vec3};

/// A grid on the unit square with its inner vertices moved at random, and then mapped.
fn grid(cells: usize, seed: u64, map: impl Fn(f64, f64) -> Vec3) -> Surface {
    let (mut random, row) = (Random::new(seed), cells + 1);
    let point = |vertex: usize| {
        let shift = 0.2 * random.vector().cap_magnitude(1.0);
        let along = |index: usize, shift: f64| {
            (index as f64 + if (2 * index).is_multiple_of(cells) { 0.0 } else { shift }) / cells as f64
        };
        map(along(vertex % row, shift.x), along(vertex / row, shift.y))
    };
    let corners = (0..cells * cells).map(|cell| cell + cell / cells);
    let triangles =
        Vec::from_iter(corners.flat_map(|a| [[a, a + 1, a + row + 1], [a, a + row + 1, a + row]]));
    let faces = (1..=triangles.len()).collect();
    Surface::connect((0..row * row).map(point).collect(), triangles, faces, Vec::new())
}

fn level(u: f64, v: f64) -> Vec3 {
    Vec3::new(u, v, 0.0)
}

fn facets(surface: &Surface) -> Vec<Net<3>> {
    surface.nets(&vec![Default::default(); surface.edges.len()])
}

fn brief<'a>(surface: &'a Surface, nets: &'a [Net<3>], edge: f64) -> Brief<'a> {
    let (lines, (points, marks)) = (vec![0; surface.edges.len()], Default::default());
    Brief { surface, rest: nets, start: nets, lines, points, marks, edge, most_triangles: 5000 }
}

fn area(net: &Net<3>) -> f64 {
    let thirds = [Vec3::new(4.0, 1.0, 1.0), Vec3::new(1.0, 4.0, 1.0), Vec3::new(1.0, 1.0, 4.0)];
    let normals = thirds.map(|at| cubic::tangents(net, at / 6.0)).map(|[u, v]| u.cross(&v));
    normals.iter().map(|normal| normal.norm() / 6.0).sum()
}

#[test]
fn the_new_mesh_has_the_size_that_is_asked_for_and_the_old_vertices_lie_on_it() {
    for (cells, seed) in [(2, 1), (8, 2), (40, 3)] {
        let surface = grid(cells, seed, level);
        let old = facets(&surface);
        let new = brief(&surface, &old, 0.125).remeshed().unwrap();
        let nets = new.nets(&old);
        let equilateral = 1.0 / (0.125_f64.powi(2) * 3.0_f64.sqrt() / 4.0);
        assert_relative_eq!(nets.len() as f64, equilateral, max_relative = 0.3);
        assert_relative_eq!(nets.iter().map(area).sum::<f64>(), 1.0, epsilon = 1e-9);
        for (place, position) in new.places.iter().map(|place| place.unwrap()).zip(&surface.positions) {
            assert_relative_eq!(cubic::evaluate(&nets[place.triangle], place.at), position, epsilon = 1e-6);
        }
    }
}

#[test]
fn a_curved_surface_keeps_its_shape_and_its_topology() {
    let surface = grid(60, 4, |u, v| Vec3::new((PI * u).cos(), (PI * u).sin(), PI * v));
    let old = facets(&surface);
    let new = brief(&surface, &old, 0.5).remeshed().unwrap();
    let nets = new.nets(&old);
    assert!(nets.len() < 200, "{}", nets.len());
    for net in &nets {
        assert_relative_eq!(cubic::evaluate(net, Vec3::new(0.5, 0.3, 0.2)).xy().norm(), 1.0, epsilon = 2e-3);
    }
    let positions = new.at_vertices(&surface.positions, &nets);
    let laid = Surface::connect(positions, new.triangles, Vec::new(), Vec::new());
    assert_eq!(laid.positions.len() + laid.triangles.len(), laid.edges.len() + 1);
}

#[test]
fn a_line_and_a_point_stay() {
    let surface = grid(30, 5, level);
    let old = facets(&surface);
    let is_middle = |vertex: &usize| surface.positions[*vertex].x == 0.5;
    let lines = surface.edges.iter().map(|edge| usize::from(edge.ends.iter().all(is_middle))).collect();
    let new = Brief { lines, points: vec![225], ..brief(&surface, &old, 0.2) }.remeshed().unwrap();
    assert!(new.copies.contains(&Some(225)));
    for net in new.nets(&old) {
        assert!(net.iter().all(|at| at.x < 0.5 + 1e-12) || net.iter().all(|at| at.x > 0.5 - 1e-12));
    }
}

#[test]
fn a_region_has_its_own_outline_and_not_that_of_the_old_triangles() {
    let surface = grid(10, 6, level);
    let old = facets(&surface);
    let disc =
        Mark::Region { bounds: vec![Box::new(|at| (at - level(0.5, 0.5)).norm() - 0.27)], radius: 0.27 };
    let new = Brief { marks: vec![disc], ..brief(&surface, &old, 0.125) }.remeshed().unwrap();
    let nets = new.nets(&old);
    let inside: f64 = new.marked[0][1].iter().map(|&triangle| area(&nets[triangle])).sum();
    assert_relative_eq!(inside, PI * 0.27 * 0.27, max_relative = 0.01);
}

#[test]
fn there_is_no_mesh_past_the_most_triangles() {
    let surface = grid(4, 7, level);
    assert!(brief(&surface, &facets(&surface), 0.01).remeshed().is_none());
}
