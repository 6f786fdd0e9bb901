//! A shaded picture of the last shot.

use std::io;
use std::io::Write;

use nalgebra::Rotation3;

use super::canvas::{Canvas, Color, OBSTACLE};
use crate::geometry::mesh::Mesh;
use crate::io::film::{Film, Triangles};
use crate::numerics::math::{Vec3, bounds, extent};
use crate::state::State;

const SIZE: [usize; 2] = [960, 640];
/// The view's turn about y and its tilt (rad), which the report's viewer starts from too.
pub const VIEW: [f64; 2] = [-0.6, 0.4];
/// Of the front and the back of cloth.
const COLORS: [Color; 2] = [[74.0, 134.0, 197.0], [104.0, 156.0, 208.0]];

/// Of springs and members.
const LINE: Color = [40.0, 40.0, 44.0];
/// An obstacle is shown whole unless that makes the picture this many times as large as the cloth.
const FRAMED: f64 = 2.0;

pub fn write(out: &mut dyn Write, film: &Film, state: &State) -> io::Result<()> {
    let mut canvas = Canvas::new(SIZE);
    if let Some((shot, triangles)) = film.shots.last().zip(film.meshes.last()) {
        let turn = Rotation3::new(Vec3::x() * VIEW[1])
            * Rotation3::new(Vec3::y() * VIEW[0])
            * state.model.0.upright();
        let cloth: Vec<_> = shot.points().iter().map(|at| turn * at).collect();
        let placed = |(index, (rest, triangles)): (usize, (Vec<Vec3>, _))| {
            (Vec::from_iter(shot.obstacle(index, &rest).iter().map(|at| turn * at)), triangles)
        };
        let obstacles: Vec<_> = film.scenery(state).into_iter().enumerate().map(placed).collect();
        let lines = Vec::from_iter(
            shot.springs.iter().map(|ends| ends.map(|end| turn * Vec3::from(end.map(f64::from)))),
        );
        let with_cloth = obstacles.iter().map(|obstacle| [bounds(&obstacle.0), bounds(&cloth)].concat());
        let framed = with_cloth
            .filter(|corners| extent(corners) < FRAMED * extent(&cloth))
            .flatten()
            .chain(bounds(&cloth))
            .chain(lines.as_flattened().iter().copied());
        let ([low, high], size) = (bounds(&framed.collect::<Vec<_>>()), SIZE.map(|side| side as f64));
        let scale = 0.88 * (size[0] / (high.x - low.x)).min(size[1] / (high.y - low.y)).min(1e12);
        let place = |at: &Vec3| (at - (low + high) / 2.0) * scale + Vec3::new(size[0], size[1], 0.0) / 2.0;
        lines.iter().for_each(|ends| canvas.line(ends.each_ref().map(place), LINE));
        let mut draw = |points: Vec<Vec3>, triangles: &Triangles, color: &dyn Fn(bool) -> Color| {
            let mesh = Mesh::new(
                points.iter().map(place).collect(),
                triangles.iter().map(|corners| corners.map(|vertex| vertex as usize)).collect(),
            );
            mesh.iter().for_each(|mesh| canvas.draw(mesh, |_, _, is_front| color(is_front)));
        };
        draw(cloth, triangles, &|is_front| COLORS[usize::from(!is_front)]);
        obstacles.into_iter().for_each(|(points, triangles)| draw(points, &triangles, &|_| OBSTACLE));
    }
    canvas.write(out)
}
