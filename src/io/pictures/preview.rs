//! A shaded picture of the last shot.

use std::io;
use std::io::Write;

use nalgebra::Rotation3;

use super::canvas::{Canvas, Color};
use crate::geometry::mesh::Mesh;
use crate::io::animation::{Animation, Triangles};
use crate::numerics::math::{Vec3, bounds, extent};
use crate::state::State;

const SIZE: [usize; 2] = [960, 640];
/// The colours of each cloth in turn: the face that is seen most, and the other.
pub const CLOTHS: [[Color; 2]; 4] = [
    [[84.0, 146.0, 212.0], [244.0, 214.0, 164.0]],
    [[222.0, 112.0, 84.0], [236.0, 226.0, 190.0]],
    [[74.0, 176.0, 140.0], [226.0, 208.0, 226.0]],
    [[164.0, 124.0, 200.0], [214.0, 232.0, 190.0]],
];
/// The faces that are seen are counted in a picture that is this many times smaller.
const THUMBNAIL: usize = 16;
/// The colour of springs and members.
const LINE: Color = [40.0, 40.0, 44.0];

/// The view's turn about y and its tilt (rad), which the report's viewer starts from too. A figure is seen from nearly its own height.
pub fn view_of(state: &State) -> [f64; 2] {
    if state.model.0.setup.figures.is_empty() { [-0.6, 0.4] } else { [-0.5, 0.1] }
}

/// An obstacle is shown whole unless that makes the picture this many times as large as the cloth.
pub fn framed(state: &State) -> f64 {
    if state.model.0.setup.figures.is_empty() { 2.0 } else { 5.0 }
}

pub fn write(out: &mut dyn Write, animation: &Animation, state: &State) -> io::Result<()> {
    let mut canvas = Canvas::new(SIZE);
    if let Some((shot, triangles)) = animation.shots.last().zip(animation.meshes.last()) {
        let view = view_of(state);
        let turn = Rotation3::new(Vec3::x() * view[1])
            * Rotation3::new(Vec3::y() * view[0])
            * state.model.0.upright();
        let cloth: Vec<_> = shot.points().iter().map(|at| turn * at).collect();
        let placed = |(index, (rest, triangles)): (usize, (Vec<Vec3>, _))| {
            (Vec::from_iter(shot.obstacle(index, &rest).iter().map(|at| turn * at)), triangles)
        };
        let obstacles: Vec<_> = animation.scenery(state).into_iter().enumerate().map(placed).collect();
        let lines = Vec::from_iter(
            shot.springs.iter().map(|ends| ends.map(|end| turn * Vec3::from(end.map(f64::from)))),
        );
        let with_cloth = obstacles.iter().map(|obstacle| [bounds(&obstacle.0), bounds(&cloth)].concat());
        let shown = with_cloth
            .filter(|corners| extent(corners) < framed(state) * extent(&cloth))
            .flatten()
            .chain(bounds(&cloth))
            .chain(lines.as_flattened().iter().copied());
        let ([low, high], size) = (bounds(&shown.collect::<Vec<_>>()), SIZE.map(|side| side as f64));
        let scale = 0.88 * (size[0] / (high.x - low.x)).min(size[1] / (high.y - low.y)).min(1e12);
        let place = |at: &Vec3| (at - (low + high) / 2.0) * scale + Vec3::new(size[0], size[1], 0.0) / 2.0;
        let mesh = |points: &[Vec3], triangles: &Triangles| {
            let triangles = triangles.iter().map(|corners| corners.map(|vertex| vertex as usize));
            Mesh::new(points.iter().map(place).collect(), triangles.collect()).ok()
        };
        mesh(&cloth, triangles).into_iter().for_each(|mesh| draw_cloths(&mut canvas, mesh, &shot.ends));
        obstacles
            .iter()
            .filter_map(|obstacle| mesh(&obstacle.0, &obstacle.1))
            .for_each(|mesh| canvas.draw_obstacle(&mesh));
        canvas.occlude();
        lines.iter().for_each(|ends| canvas.line(ends.each_ref().map(place), LINE));
    }
    canvas.write(out)
}

/// `ends` parts the vertices among the cloths.
fn draw_cloths(canvas: &mut Canvas, mesh: Mesh, ends: &[usize]) {
    let cloth_of = |vertex: usize| ends.partition_point(|&end| end <= vertex);
    let small = mesh.mapped(|at| at / THUMBNAIL as f64);
    let shows_front = |cloth: usize| {
        let mut thumbnail = Canvas::new(SIZE.map(|side| side / THUMBNAIL));
        thumbnail.draw(&small, |corners, _, is_front| {
            [is_front, !is_front, false]
                .map(|is_on| 255.0 * f64::from(is_on && cloth_of(corners[0]) == cloth))
        });
        thumbnail
            .pixels()
            .chunks(3)
            .map(|pixel| (i32::from(pixel[0]) - i32::from(pixel[1])).signum())
            .sum::<i32>()
            >= 0
    };
    let fronts = Vec::from_iter((0..ends.len().max(1)).map(shows_front));
    canvas.draw(&mesh, |corners, _, is_front| {
        let cloth = cloth_of(corners[0]);
        CLOTHS[cloth % CLOTHS.len()][usize::from(is_front != fronts[cloth])]
    });
}
