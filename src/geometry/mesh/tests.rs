use std::f64::consts::PI;

use approx::assert_relative_eq;

use super::error::MeshError;
use super::shape::{Curve, Shape};
use super::surface::Surface;
use super::triangles::Mesh;
use crate::numerics::math::Vec3;

fn surface(shape: Shape) -> Surface {
    let cleaned = shape.mesh().unwrap().clean().unwrap();
    assert_eq!(cleaned.repairs, [""; 0]);
    cleaned.surface
}

fn total_area(surface: &Surface) -> f64 {
    (0..surface.triangles.len()).map(|triangle| surface.area(triangle)).sum()
}

fn smallest_angle(surface: &Surface) -> f64 {
    let angles = (0..surface.triangles.len()).flat_map(|triangle| {
        let [a, b, c] = surface.corners(triangle);
        [(b - a).angle(&(c - a)), (c - b).angle(&(a - b)), (a - c).angle(&(b - c))]
    });
    angles.fold(PI, f64::min).to_degrees()
}

fn mean_edge(surface: &Surface, counts: impl Fn(Vec3) -> bool) -> f64 {
    let edges =
        surface.edges.iter().filter(|edge| edge.ends.iter().all(|&end| counts(surface.positions[end])));
    let lengths: Vec<_> = edges.map(|edge| surface.along(edge).norm()).collect();
    lengths.iter().sum::<f64>() / lengths.len() as f64
}

#[test]
fn a_polygon_with_holes_is_filled_with_good_triangles_of_the_size_asked() {
    for seed in 0..8 {
        let ell =
            Curve::polygon(vec![[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]]);
        let window = Curve::polygon(vec![[0.3, 1.2], [0.3, 1.7], [0.7, 1.7], [0.7, 1.2]]);
        let surface =
            surface(Shape::new(ell, 0.05).hole(window).hole(Curve::circle([1.4, 0.5], 0.25)).seed(seed));
        assert_relative_eq!(total_area(&surface), 3.0 - 0.2 - PI / 16.0, max_relative = 1e-3);
        assert_relative_eq!(mean_edge(&surface, |_| true), 0.05, max_relative = 0.04);
        assert!(smallest_angle(&surface) > 28.0, "{}", smallest_angle(&surface));
        // Euler: V − E + F = 1 − holes.
        assert_eq!(surface.positions.len() + surface.triangles.len() + 1, surface.edges.len());
    }
}

#[test]
fn a_mesh_follows_its_guides_and_is_graded_toward_them() {
    for shape in [Shape::disc(0.15, 0.01), Shape::disc(0.15, 0.01).grid(Vec3::new(2.0, 0.0, 1.0))] {
        let surface = surface(shape.guide(Curve::circle([0.0; 2], 0.09), 0.002));
        assert_relative_eq!(
            mean_edge(&surface, |at| (at.norm() - 0.09).abs() < 1e-12),
            0.002,
            max_relative = 0.02
        );
        assert!(mean_edge(&surface, |at| at.norm() > 0.125) > 0.009);
        assert!(smallest_angle(&surface) > 22.0, "{}", smallest_angle(&surface));
        for edge in &surface.edges {
            let [a, b] = edge.ends.map(|end| surface.positions[end].norm() - 0.09);
            assert!(a * b > -1e-14, "an edge crosses the guide");
        }
    }
}

#[test]
fn guides_may_cross_each_other_and_run_along_or_off_the_boundary() {
    let shape = Shape::rectangle([1.0, 0.5], 0.05)
        .guide(Curve::line(vec![[0.0, 0.0], [0.0, 0.5]]), 0.02)
        .guide(Curve::line(vec![[0.5, -1.0], [0.5, 1.0]]), 0.05)
        .guide(Curve::circle([0.6, 0.5], 0.25), 0.05)
        .guide(Curve::line(vec![[0.2, 0.2]]), 0.01);
    let surface = surface(shape);
    assert_relative_eq!(total_area(&surface), 0.5, max_relative = 1e-12);
    assert!(surface.positions.contains(&Vec3::new(0.2, 0.0, 0.2)));
    assert_eq!(surface.positions.iter().filter(|at| at.x == 0.0).count(), 26);
    assert!(smallest_angle(&surface) > 20.0, "{}", smallest_angle(&surface));
}

#[test]
fn thin_rings_keep_their_area() {
    let beside_a_hole =
        Shape::disc(0.5, 0.1).hole(Curve::circle([0.0; 2], 0.2)).guide(Curve::circle([0.0; 2], 0.21), 0.1);
    assert_relative_eq!(total_area(&surface(beside_a_hole)), PI * (0.25 - 0.04), max_relative = 0.003);
    // Both circles become regular polygons of 16 sides.
    let hoop = surface(Shape::disc(0.5, 0.2).hole(Curve::circle([0.0; 2], 0.48)));
    assert_relative_eq!(
        total_area(&hoop),
        8.0 * (PI / 8.0).sin() * (0.25 - 0.48 * 0.48),
        max_relative = 1e-9
    );
}

#[test]
fn a_guide_that_nearly_meets_another_curve_makes_no_needles() {
    let lines = [0.3535, 0.353_553, 0.3536].map(|end| vec![[-end; 2], [end; 2]]);
    for points in lines.into_iter().chain([vec![[0.3, 0.399_999]], vec![[-1.0, 1e-4], [1.0, 1e-4]]]) {
        let angle = smallest_angle(&surface(Shape::disc(0.5, 0.1).guide(Curve::line(points.clone()), 0.1)));
        assert!(angle > 20.0, "{points:?}: {angle}");
    }
}

#[test]
fn a_grid_runs_along_the_warp() {
    let warp = Vec3::new(0.8, 0.0, 0.6);
    let surface = surface(Shape::disc(1.0, 0.1).grid(warp));
    let inner =
        surface.edges.iter().filter(|edge| edge.ends.iter().all(|&end| surface.positions[end].norm() < 0.7));
    for edge in inner {
        let angle = surface.along(edge).angle(&warp).to_degrees() / 45.0;
        assert!((angle - angle.round()).abs() < 1e-6);
    }
}

#[test]
fn impossible_shapes_are_refused() {
    let bow_tie = Curve::polygon(vec![[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]]);
    for shape in [
        Shape::new(bow_tie, 0.1),
        Shape::new(Curve::polygon(vec![[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]]), 0.1),
        Shape::new(Curve::polygon(vec![]), 0.1),
        Shape::disc(-1.0, 0.1),
        Shape::disc(1.0, 1e-6),
        Shape::disc(1.0, f64::NAN),
        Shape::disc(1.0, 0.1).hole(Curve::circle([3.0, 0.0], 0.5)),
        Shape::disc(1.0, 0.1).hole(Curve::circle([0.8, 0.0], 0.5)),
        Shape::disc(1.0, 0.1).place(Vec3::zeros(), [Vec3::x(); 2]),
        Shape::cells([1.0; 2], [usize::MAX; 2]),
        Shape::cells([1.0; 2], [2, 0]),
    ] {
        assert!(matches!(shape.mesh(), Err(MeshError::Shape(_))), "{shape:?}");
    }
}

fn mesh(points: &[[f64; 3]], triangles: &[[usize; 3]]) -> Mesh {
    Mesh::new(points.iter().map(|&point| point.into()).collect(), triangles.to_vec()).unwrap()
}

#[test]
fn cleaning_collapses_zero_edges_and_mends_the_winding() {
    let points = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    let cleaned = mesh(&points, &[[0, 1, 3], [1, 2, 3], [2, 3, 4], [3, 1, 0]]).clean().unwrap();
    assert_eq!(cleaned.vertex_of, [0, 1, 1, 2, 3]);
    assert_eq!(cleaned.surface.faces, [1, 3]);
    assert_eq!(cleaned.surface.area_vector(0), cleaned.surface.area_vector(1));
    assert_eq!(cleaned.repairs.len(), 3);
}

#[test]
fn a_needle_is_named() {
    let repairs = mesh(&[[0.0; 3], [1.0, 0.0, 0.0], [1.0, 1e-3, 0.0]], &[[0, 1, 2]]).clean().unwrap().repairs;
    assert!(repairs[0].contains("needles") && repairs[0].contains("face 1"), "{repairs:?}");
}

#[test]
fn surfaces_that_cannot_be_cloth_are_refused_by_face() {
    let points = [
        [0.0, 0.0, 0.0],
        [1.0, 0.0, 0.0],
        [0.0, 1.0, 0.0],
        [0.0, 0.0, 1.0],
        [1.0, 1.0, 1.0],
        [2.0, 0.0, 0.0],
    ];
    let error = |triangles: &[[usize; 3]]| mesh(&points, triangles).clean().err().unwrap();
    assert_eq!(error(&[[0, 1, 2], [0, 1, 5]]), MeshError::Sliver { face: 2 });
    let junction = mesh(&points, &[[0, 1, 2], [0, 1, 3], [0, 1, 4]]).clean().unwrap().surface;
    assert_eq!(junction.edges.iter().map(|edge| edge.wings().count()).max(), Some(3));
    assert!(matches!(
        error(&[[0, 1, 2], [1, 2, 3], [2, 3, 4], [3, 4, 0], [4, 0, 1]]),
        MeshError::OneSided { .. }
    ));
}

#[test]
fn solids_are_closed_and_face_outward() {
    let (top, corner) = (Vec3::new(1.0, 2.0, 2.0), Vec3::new(-1.0, 2.0, 3.0));
    for (mesh, volume) in [
        (Mesh::cuboid([Vec3::zeros(), corner]), 6.0),
        (Mesh::cylinder([Vec3::zeros(), top], 0.5, 1e-4), 0.75 * PI),
        (Mesh::revolved(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 4.0]], 0.04), 2.0 * PI),
    ] {
        let cleaned = mesh.unwrap().clean().unwrap();
        let surface = cleaned.surface;
        assert!(surface.edges.iter().all(|edge| edge.second.is_some()));
        assert!(!cleaned.repairs.iter().any(|repair| repair.contains("reversed")));
        let cones = (0..surface.triangles.len())
            .map(|triangle| surface.corners(triangle)[0].dot(&surface.area_vector(triangle)) / 3.0);
        approx::assert_relative_eq!(cones.sum::<f64>(), volume, max_relative = 1e-3);
    }
}
