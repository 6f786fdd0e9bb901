//! Which of a garment's panels are mirror images on its figure.

use nalgebra::Matrix2;

use crate::description::{CutCloth, Panel};
use crate::geometry::figure::Figure;
use crate::geometry::mesh::{Contour, at_share};
use crate::numerics::math::Vec2;

/// Outlines are the same if they are within this share of the figure's height, and are placed alike within that one.
const CONGRUENT: f64 = 1e-3;
const PLACED_ALIKE: f64 = 0.03;
/// The sine of the greatest angle between grains that are the same.
const SAME_GRAIN: f64 = 0.02;

/// The congruence that takes one shape to its image, which may be itself.
pub struct Mirror {
    pub shapes: [usize; 2],
    pub linear: Matrix2<f64>,
    shift: Vec2,
}

impl Mirror {
    pub fn image(&self, point: Vec2) -> Vec2 {
        self.linear * point + self.shift
    }
}

/// A panel that is cut on another grain than its image hangs otherwise, and has none.
pub fn mirrors(cloth: &CutCloth, figure: &Figure) -> Vec<Mirror> {
    let shapes = Vec::from_iter(cloth.shapes().map(|shape| (shape, shape.contour())));
    let warp = |shape: usize| {
        let grain = cloth.panels.get(shape).and_then(|panel: &Panel| panel.grain);
        grain.map_or(cloth.warp.xy().normalize(), |angle| Vec2::new(angle.cos(), angle.sin()))
    };
    let fabric = |shape: usize| cloth.panels.get(shape).and_then(|panel| panel.fabric.as_ref());
    let of_shape = |first: usize| {
        let samples = Vec::from_iter(
            shapes[first].1.edges.iter().flat_map(|edge| [0.0, 0.3, 0.7].map(|share| at_share(edge, share))),
        );
        let misplacement = |mirror: &Mirror| {
            let off = |&at: &Vec2| {
                let placed = shapes[first].0.position(at);
                let image = placed - figure.left * 2.0 * (placed - figure.centers[1]).dot(&figure.left);
                (shapes[mirror.shapes[1]].0.position(mirror.image(at)) - image).norm()
            };
            samples.iter().map(off).sum::<f64>() / samples.len() as f64
        };
        let is_true = |mirror: &Mirror| {
            let (second, outline) = (mirror.shapes[1], &shapes[mirror.shapes[1]].1);
            let is_on_outline = |at: Vec2| {
                let (edge, share) = outline.locate(at);
                (at_share(&outline.edges[edge], share) - at).norm() < CONGRUENT * figure.height
            };
            (mirror.linear * warp(first)).perp(&warp(second)).abs() < SAME_GRAIN
                && fabric(first) == fabric(second)
                && misplacement(mirror) < PLACED_ALIKE * figure.height
                && samples.iter().all(|&at| is_on_outline(mirror.image(at)))
        };
        let candidates = (first..shapes.len()).flat_map(|second| {
            congruences([first, second], [&shapes[first].1, &shapes[second].1], CONGRUENT * figure.height)
        });
        candidates.filter(is_true).min_by(|a, b| misplacement(a).total_cmp(&misplacement(b)))
    };
    (0..shapes.len()).filter_map(of_shape).collect()
}

/// Those that take the first outline's two farthest corners to corners of the second.
fn congruences(shapes: [usize; 2], outlines: [&Contour; 2], tolerance: f64) -> Vec<Mirror> {
    let [from, to] = outlines.map(|outline| {
        let corners = outline.corners();
        Vec::from_iter(corners.iter().flat_map(|&start| corners.iter().map(move |end| (start, end - start))))
    });
    let Some(&(start, chord)) = from.iter().max_by(|a, b| a.1.norm().total_cmp(&b.1.norm())) else {
        return Vec::new();
    };
    let frame = |along: Vec2, sense: f64| {
        Matrix2::new(along.x, -sense * along.y, along.y, sense * along.x) / along.norm()
    };
    let alike = to.into_iter().filter(|other| (other.1.norm() - chord.norm()).abs() < tolerance);
    let mirrors = alike.flat_map(|(image, along)| {
        [1.0, -1.0].map(|sense| {
            let linear = frame(along, sense) * frame(chord, 1.0).transpose();
            Mirror { shapes, linear, shift: image - linear * start }
        })
    });
    mirrors.filter(|mirror| shapes[0] != shapes[1] || mirror.linear.determinant() < 0.0).collect()
}
