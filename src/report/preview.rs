//! A shaded picture of the last shot, drawn with a depth buffer.

use std::io::{self, Write};

use nalgebra::{Matrix3, Rotation3};

use super::film::{Film, Triangles};
use crate::math::{Vec3, bounds, extent};
use crate::mesh::Mesh;
use crate::model::State;

const SIZE: [usize; 2] = [960, 640];
/// Samples along each side of a pixel.
const SAMPLES: usize = 2;
/// The view's turn about y and its tilt (rad), which the report's viewer starts from too.
pub const VIEW: [f64; 2] = [-0.6, 0.4];
/// Of the front and the back of cloth, and of obstacles.
const COLORS: [[f64; 3]; 3] = [[74.0, 134.0, 197.0], [104.0, 156.0, 208.0], [208.0, 206.0, 200.0]];
/// A face keeps its own normal at a vertex whose normal is further from it than this cosine.
const CREASE: f64 = 0.75;

/// An obstacle is shown whole unless that makes the picture this many times as large as the cloth.
const FRAMED: f64 = 2.0;

struct Canvas {
    /// Each sample's nearness and colour.
    samples: Vec<(f32, [u8; 3])>,
}

impl Canvas {
    /// `mesh` is in samples, with y up and z toward the eye. `color` is that of a front or a back.
    fn draw(&mut self, mesh: &Mesh, color: impl Fn(bool) -> [f64; 3]) {
        let (normals, light) = (mesh.normals(), Vec3::new(-0.4, 0.6, 0.7).normalize());
        let [width, height] = SIZE.map(|side| side * SAMPLES);
        for corners in &mesh.triangles {
            let [a, b, c] = corners.map(|vertex| mesh.positions[vertex]);
            let (face, [low, high]) = ((b - a).cross(&(c - a)), bounds(&[a, b, c]));
            let shades = Vec3::from(corners.map(|vertex| {
                let normal = if normals[vertex].dot(&face) > CREASE * face.norm() {
                    normals[vertex]
                } else {
                    face.normalize()
                };
                0.3 + 0.62 * (normal.dot(&light) * face.z.signum()).max(0.0) + 0.15 * normal.z.abs()
            }));
            let color = color(face.z > 0.0);
            // The corners' weights are linear in x and y.
            let [sides_x, sides_y] = [0, 1]
                .map(|axis| Vec3::new(c[axis] - b[axis], a[axis] - c[axis], b[axis] - a[axis]) / face.z);
            let depths = Vec3::new(a.z, b.z, c.z);
            for y in low.y.ceil() as usize..((high.y + 1.0) as usize).min(height) {
                let at_left = Vec3::x() + sides_x * (y as f64 - a.y) + sides_y * a.x;
                let [mut left, mut right] = [low.x, high.x];
                for (weight, slope) in at_left.iter().zip(&sides_y).filter(|side| *side.1 != 0.0) {
                    if *slope < 0.0 {
                        left = left.max(weight / slope)
                    } else {
                        right = right.min(weight / slope)
                    }
                }
                let row = &mut self.samples[(height - 1 - y) * width..][..width];
                for (x, sample) in row
                    .iter_mut()
                    .enumerate()
                    .take((right + 1.000_001) as usize)
                    .skip((left - 1e-6).ceil() as usize)
                {
                    let weights = at_left - sides_y * x as f64;
                    let (nearness, shade) = (weights.dot(&depths) as f32, weights.dot(&shades));
                    if nearness > sample.0 {
                        *sample = (
                            nearness,
                            [(color[0] * shade) as u8, (color[1] * shade) as u8, (color[2] * shade) as u8],
                        );
                    }
                }
            }
        }
    }

    fn pixels(&self) -> Vec<u8> {
        let mut sums = vec![[0_u16; 3]; SIZE[0] * SIZE[1]];
        for (y, row) in self.samples.chunks(SIZE[0] * SAMPLES).enumerate() {
            for (samples, sum) in row.chunks(SAMPLES).zip(&mut sums[y / SAMPLES * SIZE[0]..]) {
                samples.iter().for_each(|sample| {
                    (0..3).for_each(|channel| sum[channel] += u16::from(sample.1[channel]))
                });
            }
        }
        sums.as_flattened().iter().map(|&sum| (usize::from(sum) / (SAMPLES * SAMPLES)) as u8).collect()
    }
}

pub fn write(out: &mut dyn Write, film: &Film, state: &State) -> io::Result<()> {
    let mut canvas =
        Canvas { samples: vec![(f32::NEG_INFINITY, [255; 3]); SIZE[0] * SIZE[1] * SAMPLES * SAMPLES] };
    if let Some((shot, triangles)) = film.shots.last().zip(film.meshes.last()) {
        let turn = Rotation3::new(Vec3::x() * VIEW[1]) * Rotation3::new(Vec3::y() * VIEW[0]);
        let cloth: Vec<_> = shot.points().iter().map(|at| turn * at).collect();
        let placed = |((points, triangles), &[x, y, z, shift]): ((Vec<Vec3>, _), &[[f64; 3]; 4])| {
            (
                Vec::from_iter(
                    points.iter().map(|at| turn * (Matrix3::from([x, y, z]) * at + Vec3::from(shift))),
                ),
                triangles,
            )
        };
        let obstacles: Vec<_> = film.scenery(state).into_iter().zip(&shot.obstacles).map(placed).collect();
        let with_cloth = obstacles.iter().map(|obstacle| [bounds(&obstacle.0), bounds(&cloth)].concat());
        let framed = with_cloth
            .filter(|corners| extent(corners) < FRAMED * extent(&cloth))
            .flatten()
            .chain(bounds(&cloth));
        let ([low, high], size) =
            (bounds(&framed.collect::<Vec<_>>()), SIZE.map(|side| (side * SAMPLES) as f64));
        let scale = 0.88 * (size[0] / (high.x - low.x)).min(size[1] / (high.y - low.y)).min(1e12);
        let mut draw = |points: Vec<Vec3>, triangles: &Triangles, color: &dyn Fn(bool) -> [f64; 3]| {
            let placed = points
                .iter()
                .map(|at| (at - (low + high) / 2.0) * scale + Vec3::new(size[0], size[1], 0.0) / 2.0);
            let mesh = Mesh::new(
                placed.collect(),
                triangles.iter().map(|corners| corners.map(|vertex| vertex as usize)).collect(),
            );
            mesh.iter().for_each(|mesh| canvas.draw(mesh, color));
        };
        draw(cloth, triangles, &|is_front| COLORS[usize::from(!is_front)]);
        obstacles.into_iter().for_each(|(points, triangles)| draw(points, &triangles, &|_| COLORS[2]));
    }
    let mut encoder = png::Encoder::new(out, SIZE[0] as u32, SIZE[1] as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&canvas.pixels())?;
    Ok(writer.finish()?)
}
