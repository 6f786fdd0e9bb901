use approx::assert_relative_eq;

use super::advance::Path;
use super::near::Near;
use super::pair::{Kind, Pair};
use super::placement::Points;
use super::world::{ClothSurface, World};
use crate::geometry::mesh::Shape;
use crate::numerics::math::{Random, Vec3};

const KINDS: [Kind; 3] = [Kind::PointFace, Kind::EdgeEdge, Kind::PointEdge];

fn corners(kind: Kind, random: &mut Random) -> [Vec3; 4] {
    let mut corners = [(); 4].map(|()| random.vector());
    if kind == Kind::PointEdge {
        corners[3] = corners[2];
    }
    corners
}

#[test]
fn no_sampled_points_are_closer_than_the_closest() {
    let mut random = Random::new(0);
    for kind in KINDS.repeat(100) {
        let mut corners = corners(kind, &mut random);
        // Parallel edges, and a face with its corners in line.
        if random.fraction() < 0.2 && kind != Kind::PointEdge {
            corners[3] = corners[2] + (corners[1] - corners[usize::from(kind == Kind::PointFace) * 2]) * 0.5;
        }
        let [a, b, c, d] = corners;
        let shares = || (0..=60).map(|step| step as f64 / 60.0);
        let sampled = shares().flat_map(|s| shares().map(move |t| (s, t))).map(|(s, t)| match kind {
            Kind::EdgeEdge => (a.lerp(&b, s) - c.lerp(&d, t)).norm(),
            _ => (a - b.lerp(&c.lerp(&d, t), s)).norm(),
        });
        let excess = sampled.fold(f64::INFINITY, f64::min) - kind.closest(&corners).distance;
        assert!((-1e-12..0.04).contains(&excess), "{kind:?} {corners:?}: {excess}");
    }
}

#[test]
fn the_gap_stays_open_until_the_impact_and_is_nearly_closed_then() {
    let (mut random, mut impacts) = (Random::new(1), 0);
    for kind in KINDS.repeat(400) {
        let path =
            Path { kind, from: corners(kind, &mut random), to: corners(kind, &mut random), core: 0.05 };
        let gap = |time: f64| {
            kind.closest(&[0, 1, 2, 3].map(|index| path.from[index].lerp(&path.to[index], time))).distance
                - 0.05
        };
        if gap(0.0) > 0.0 {
            let impact = path.impact(1e-3);
            assert!((0..=500).all(|step| gap(impact.unwrap_or(1.0) * step as f64 / 500.0) > 0.0));
            assert!(impact.is_none_or(|time| gap(time) < 1e-3));
            impacts += usize::from(impact.is_some());
        }
    }
    assert!(impacts > 100);
}

#[test]
fn a_long_slide_at_a_tiny_gap_is_no_impact() {
    let from = [
        Vec3::new(-40.0, 1e-5, 0.0),
        Vec3::new(-99.0, 0.0, -99.0),
        Vec3::x() * 99.0,
        Vec3::new(-99.0, 0.0, 99.0),
    ];
    let mut path = Path { kind: Kind::PointFace, from, to: from, core: 0.0 };
    path.to[0].x = 40.0;
    assert_eq!(path.impact(1e-5), None);
    path.to[0].y = -1e-5;
    assert_relative_eq!(path.impact(1e-5).unwrap(), 0.45, epsilon = 0.051);
}

fn sheet(thickness: f64) -> (World, Points, Vec<[u32; 3]>) {
    let surface = Shape::rectangle([1.0; 2], 0.07).mesh().unwrap().clean().unwrap().surface;
    let world = World::new(
        &[ClothSurface {
            surface: &surface,
            thickness,
            touches_itself: true,
            beads: Vec::new(),
            parted: Vec::new(),
            stitched: Vec::new(),
        }],
        &[],
    );
    let triangles = surface.triangles.iter().map(|corners| corners.map(|vertex| vertex as u32)).collect();
    (world, Points { cloth: surface.positions, obstacles: Vec::new() }, triangles)
}

#[test]
fn the_search_finds_each_pair_that_brute_force_does_once() {
    let (world, flat, triangles) = sheet(0.02);
    let at = folded(&flat, 0.02);
    let mut edges: Vec<_> = triangles
        .iter()
        .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
        .map(|[a, b]| [a.min(b), a.max(b)])
        .collect();
    edges.sort_unstable();
    edges.dedup();
    let with_faces = (0..at.cloth.len() as u32)
        .flat_map(|point| triangles.iter().map(move |&[a, b, c]| (Kind::PointFace, [point, a, b, c])));
    let with_edges = edges.iter().flat_map(|a| {
        edges.iter().filter(move |b| a < b).map(|b| (Kind::EdgeEdge, [a[0], a[1], b[0], b[1]]))
    });
    let touches = |pair: &Pair| {
        !world.are_joined(pair.sides()[0], pair.sides()[1]) && world.gap(&at, pair).1 < world.range(pair)
    };
    let expected =
        with_faces.chain(with_edges).map(|(kind, points)| Pair { kind, points }).filter(touches).count();
    assert!(expected > 1000);
    assert_eq!(world.near(&at).into_iter().filter(touches).count(), expected);
}

#[test]
fn a_wild_step_keeps_no_more_than_one_impact_for_each_simplex() {
    let ((world, from, triangles), mut random) = (sheet(1e-3), Random::new(2));
    let to =
        Points { cloth: from.cloth.iter().map(|_| 100.0 * random.vector()).collect(), obstacles: Vec::new() };
    let sweep = world.sweep(&from, &to);
    assert!(sweep.safe_fraction() < 1.0);
    assert!(sweep.hits().count() <= 2 * from.cloth.len() + triangles.len());
    assert!(Near::default().along(&world, [&from, &to]).is_none());
}

/// A sheet that is folded to and fro, with its layers `spacing` apart for each metre of cloth.
fn folded(flat: &Points, spacing: f64) -> Points {
    let fold = |at: &Vec3| Vec3::new((9.0 * at.x).sin() / 9.0, spacing * at.x, at.z);
    Points { cloth: flat.cloth.iter().map(fold).collect(), obstacles: Vec::new() }
}

#[test]
fn a_list_that_is_kept_along_a_walk_misses_no_pair() {
    let ((world, flat, _), mut random, mut kept) = (sheet(0.01), Random::new(3), Near::default());
    let (mut at, mut touching) = (folded(&flat, 0.05), 0);
    for step in 0..40 {
        let (mut to, reach) = (at.clone(), [0.001, 0.02, 0.004][step % 3]);
        to.cloth.iter_mut().skip(step).step_by(1 + step % 7).for_each(|to| *to += reach * random.vector());
        let listed = kept.along(&world, [&at, &to]).unwrap();
        let share = random.fraction();
        at.cloth.iter_mut().zip(&to.cloth).for_each(|(at, to)| *at = at.lerp(to, share));
        for pair in world.near(&at).iter().filter(|pair| world.gap(&at, pair).1 < world.range(pair)) {
            assert!(listed.iter().any(|entry| entry.0 == *pair), "step {step}: {pair:?}");
            touching += 1;
        }
    }
    assert!(touching > 1000);
}

#[test]
fn a_step_that_grazes_a_layer_is_deflected_along_free_axes_only() {
    let (world, flat, _) = sheet(1e-3);
    let square = |at: &Vec3| {
        let (along, radius) = (at.x - 0.5, 0.1);
        // Two straight layers, joined by half a turn.
        let angle = (along / radius).clamp(-1.57, 1.57);
        let beyond = along.abs() - radius * angle.abs();
        Vec3::new(
            radius * angle.cos() - beyond,
            radius * angle.sin() * if beyond > 0.1 { 0.02 } else { 1.0 },
            at.z,
        )
    };
    let from = Points { cloth: flat.cloth.iter().map(square).collect(), obstacles: Vec::new() };
    let point = flat.cloth.iter().position(|at| (at - Vec3::new(0.88, 0.0, 0.5)).norm() < 0.06).unwrap();
    let mut to = from.clone();
    to.cloth[point] += Vec3::new(0.01, -0.005, 0.0);
    assert!(world.sweep(&from, &to).safe_fraction() < 1.0);
    let (aimed, mut free) = (to.clone(), vec![Vec3::zeros(); to.cloth.len()]);
    free[point] = Vec3::y();
    world.deflect(&mut Near::default(), &from, &mut to, &free).unwrap();
    assert!(world.sweep(&from, &to).safe_fraction() > 1.0);
    // It ends between the layers.
    assert!(to.cloth[point].y.abs() < from.cloth[point].y, "{}", to.cloth[point].y);
    to.cloth[point].y = aimed.cloth[point].y;
    assert!(to == aimed);
    // A push along one axis is long where a normal is across it. Along the normals, the point keeps most of its way down.
    free[point] = Vec3::repeat(1.0);
    world.deflect(&mut Near::default(), &from, &mut to, &free).unwrap();
    assert!(world.sweep(&from, &to).safe_fraction() > 1.0);
    assert!(from.cloth[point].y - to.cloth[point].y > 2e-3, "{}", to.cloth[point]);
}
