//! Shaded triangles, drawn with a depth buffer.

use std::io;
use std::io::Write;
use std::ops::Range;

use rayon::prelude::*;

use crate::geometry::mesh::Mesh;
use crate::numerics::math::{Vec2, Vec3, bounds};
use crate::numerics::threads;

pub type Color = [f64; 3];

pub const OBSTACLE: Color = [208.0, 206.0, 200.0];
/// Samples along each side of a pixel.
const SAMPLES: usize = 2;
/// The rows of samples that one thread draws at a time.
const BAND: usize = 128;
/// Lines are this many samples nearer than they are.
const LIFT: f64 = 12.0;
/// An obstacle's face keeps its own normal at a vertex whose normal is further from it than this cosine.
const CREASE: f64 = 0.75;
/// Depths are averaged over a few cells, of which the picture's height has so many.
const CELLS: usize = 70;

/// The viridis map (van der Walt and Smith), which rises evenly in lightness from zero to one.
pub fn viridis(share: f64) -> Color {
    const STOPS: [[u8; 3]; 5] = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
    let place = 4.0 * share.clamp(0.0, 1.0);
    let stop = (place as usize).min(3);
    let [from, to] = [stop, stop + 1].map(|stop| Vec3::from(STOPS[stop].map(f64::from)));
    from.lerp(&to, place - stop as f64).into()
}

pub struct Canvas {
    size: [usize; 2],
    /// Nothing is drawn to the left or the right of these pixels.
    pub columns: [f64; 2],
    /// Each sample's nearness and colour.
    samples: Vec<(f32, [u8; 3])>,
}

impl Canvas {
    pub fn new(size: [usize; 2]) -> Self {
        let samples = vec![(f32::NEG_INFINITY, [255; 3]); size[0] * size[1] * SAMPLES * SAMPLES];
        Self { size, columns: [0.0, size[0] as f64], samples }
    }

    /// `mesh` is in pixels, with y up and z toward the eye. `color` is given a triangle's corners, their weights at a
    /// point, and whether its front is seen.
    pub fn draw(&mut self, mesh: &Mesh, color: impl Fn([usize; 3], Vec3, bool) -> Color + Sync) {
        self.draw_creased(mesh, f64::NEG_INFINITY, color);
    }

    /// Draws a mesh in grey, with its sharp edges kept.
    pub fn draw_obstacle(&mut self, mesh: &Mesh) {
        self.draw_creased(mesh, CREASE, |_, _, _| OBSTACLE);
    }

    fn draw_creased(
        &mut self,
        mesh: &Mesh,
        crease: f64,
        color: impl Fn([usize; 3], Vec3, bool) -> Color + Sync,
    ) {
        let [leftmost, rightmost] = self.columns.map(|column| column * SAMPLES as f64);
        let (normals, light) = (mesh.normals(), Vec3::new(-0.4, 0.6, 0.7).normalize());
        let [width, height] = self.size.map(|side| side * SAMPLES);
        let draw = |corners: &[usize; 3], rows: &Range<usize>, samples: &mut [(f32, [u8; 3])]| {
            let [a, b, c] = corners.map(|vertex| mesh.positions[vertex] * SAMPLES as f64);
            let (face, [low, high]) = ((b - a).cross(&(c - a)), bounds(&[a, b, c]));
            let shades = Vec3::from(corners.map(|vertex| {
                let normal = if normals[vertex].dot(&face) > crease * face.norm() {
                    normals[vertex]
                } else {
                    face.normalize()
                };
                // The light wraps round, so that what is turned from it still shows its shape.
                0.3 + 0.62 * (0.5 + 0.5 * normal.dot(&light) * face.z.signum()).powi(2)
                    + 0.15 * normal.z.abs()
            }));
            // The corners' weights are linear in x and y.
            let [sides_x, sides_y] = [0, 1]
                .map(|axis| Vec3::new(c[axis] - b[axis], a[axis] - c[axis], b[axis] - a[axis]) / face.z);
            let depths = Vec3::new(a.z, b.z, c.z);
            for y in (low.y.ceil() as usize).max(rows.start)..((high.y + 1.0) as usize).min(rows.end) {
                let at_left = Vec3::x() + sides_x * (y as f64 - a.y) + sides_y * a.x;
                let [mut left, mut right] = [low.x.max(leftmost), high.x.min(rightmost)];
                for (weight, slope) in at_left.iter().zip(&sides_y).filter(|side| *side.1 != 0.0) {
                    if *slope < 0.0 {
                        left = left.max(weight / slope)
                    } else {
                        right = right.min(weight / slope)
                    }
                }
                let row = &mut samples[(rows.end - 1 - y) * width..][..width];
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
                            color(*corners, weights, face.z > 0.0).map(|channel| (channel * shade) as u8),
                        );
                    }
                }
            }
        };
        threads::map(self.samples.chunks_mut(BAND * width).zip((0..).step_by(BAND)), |(samples, above)| {
            let rows = height - above - samples.len() / width..height - above;
            for corners in &mesh.triangles {
                let heights = corners.map(|vertex| mesh.positions[vertex].y * SAMPLES as f64);
                if heights.iter().any(|&y| y >= rows.start as f64)
                    && heights.iter().any(|&y| y < rows.end as f64)
                {
                    draw(corners, &rows, samples);
                }
            }
        });
    }

    /// A line between two points in pixels. It stands a little toward the eye, so that it shows on the cloth that it runs along.
    pub fn line(&mut self, [from, to]: [Vec3; 2], color: Color) {
        let ([width, height], pen) = (self.size.map(|side| side * SAMPLES), SAMPLES as i64);
        let steps = ((to - from).xy().norm() * SAMPLES as f64).clamp(1.0, 1e4).ceil();
        for at in (0..=steps as usize).map(|step| from.lerp(&to, step as f64 / steps) * SAMPLES as f64) {
            for (x, y) in
                (-pen..pen).flat_map(|x| (-pen..pen).map(move |y| (at.x + x as f64, at.y + y as f64)))
            {
                if (0.0..width as f64).contains(&x) && (0.0..height as f64).contains(&y) {
                    let (sample, nearness) = (
                        &mut self.samples[(height - 1 - y as usize) * width + x as usize],
                        (at.z + LIFT) as f32,
                    );
                    if nearness > sample.0 {
                        *sample = (nearness, color.map(|channel| channel as u8));
                    }
                }
            }
        }
    }

    /// Darkens what lies behind its surroundings, as the inside of a fold does (Luft, Colditz and Deussen, 2006).
    pub fn occlude(&mut self) {
        let [width, height] = self.size.map(|side| side * SAMPLES);
        let cell = height.div_ceil(CELLS);
        let [columns, rows] = [width, height].map(|side| side.div_ceil(cell) + 2);
        // Each cell's sum of depths, and their count.
        let mut sums = vec![Vec2::zeros(); columns * rows];
        for (y, row) in self.samples.chunks(width).enumerate() {
            for (samples, sum) in row.chunks(cell).zip(&mut sums[(y / cell + 1) * columns + 1..]) {
                samples
                    .iter()
                    .filter(|texel| texel.0.is_finite())
                    .for_each(|texel| *sum += Vec2::new(texel.0.into(), 1.0));
            }
        }
        for stride in [1, columns].repeat(3) {
            let beside = |at: usize| sums.get(at).copied().unwrap_or_default();
            sums = (0..sums.len())
                .map(|at| beside(at.wrapping_sub(stride)) + sums[at] + beside(at + stride))
                .collect();
        }
        let means = Vec::from_iter(sums.iter().map(|sum| sum.x / sum.y.max(1.0)));
        let between = |place: usize| {
            let place = (place as f64 + 0.5) / cell as f64 + 0.5;
            (place as usize, place.fract())
        };
        let across = Vec::from_iter((0..width).map(between));
        self.samples.par_chunks_mut(width).enumerate().for_each(|(y, samples)| {
            let (row, t) = between(y);
            for (sample, &(column, s)) in
                samples.iter_mut().zip(&across).filter(|texel| texel.0.0.is_finite())
            {
                let level = |at: usize| means[at] * (1.0 - s) + means[at + 1] * s;
                let mean =
                    level(row * columns + column) * (1.0 - t) + level((row + 1) * columns + column) * t;
                let behind = ((mean - f64::from(sample.0)).max(0.0) / (2 * cell) as f64).powi(2);
                sample.1 = sample
                    .1
                    .map(|channel| (f64::from(channel) * (1.0 - 0.5 * behind / (1.0 + behind))) as u8);
            }
        });
    }

    /// As a PNG file.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels())?;
        Ok(writer.finish()?)
    }

    pub fn pixels(&self) -> Vec<u8> {
        let mut sums = vec![[0_u16; 3]; self.size[0] * self.size[1]];
        for (y, row) in self.samples.chunks(self.size[0] * SAMPLES).enumerate() {
            for (samples, sum) in row.chunks(SAMPLES).zip(&mut sums[y / SAMPLES * self.size[0]..]) {
                samples.iter().for_each(|sample| {
                    (0..3).for_each(|channel| sum[channel] += u16::from(sample.1[channel]))
                });
            }
        }
        sums.as_flattened().iter().map(|&sum| (usize::from(sum) / (SAMPLES * SAMPLES)) as u8).collect()
    }
}
