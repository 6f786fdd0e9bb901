//! Puts panels round their parts of a figure, near enough for their seams to be drawn together.

use std::f64::consts::PI;

use super::pieces::{Piece, is_collar};
use crate::description::cloth::Cloth;
use crate::description::error::{ModelError, Part};
use crate::description::panel::Site;
use crate::geometry::figure::Figure;
use crate::numerics::math::{Vec2, Vec3};

/// Panels stand this share of the figure's height clear of it and of each other.
const CLEAR: f64 = 0.02;
/// A panel goes at most this far round (rad), which leaves a gap between its lips.
const MOST_ROUND: f64 = 1.7 * PI;

impl Cloth {
    /// With each panel that is `on` a part of the `figure` placed there.
    pub(crate) fn placed_on(mut self, figure: Option<&Figure>) -> Result<Self, ModelError> {
        let pieces = self.pieces()?;
        for piece in &pieces {
            let figure = figure.ok_or_else(|| {
                Part::Listed("panel", piece.panel).error(
                    "it is `on` a part of the body, and no obstacle is a human figure",
                    "add a `mannequin`, or one mesh of a whole body that stands upright with its arms away from its sides",
                )
            })?;
            let Place { top, outward, up, radius } = place(piece, &pieces, figure);
            let anchor = Vec2::new(piece.upright.middle().x, piece.upright.bounds()[1].y);
            let panel = self.panels[piece.panel].clone().place(top, [up.cross(&outward), up]);
            self.panels[piece.panel] =
                panel.with_shape(|shape| shape.wrapped(radius).posed(piece.upright.frame, anchor));
        }
        Ok(self)
    }
}

struct Place {
    /// Where the middle of the piece's top is, and its unit directions there.
    top: Vec3,
    outward: Vec3,
    up: Vec3,
    radius: Option<f64>,
}

fn place(piece: &Piece, pieces: &[Piece], figure: &Figure) -> Place {
    let (&Figure { left, up, front, neck, crotch, depth, .. }, size) = (figure, piece.upright.size());
    let (clear, waist) = (CLEAR * figure.height, figure.centers[1]);
    let at_level = |point: Vec3, level: f64| point + up * (level - point.dot(&up));
    let wrapped = |center: Vec3, outward: Vec3, up: Vec3, least: f64| {
        let radius = least.max(size.x / MOST_ROUND);
        Place { top: center + outward * radius, outward, up, radius: Some(radius) }
    };
    let half_depth = (depth[1] - depth[0]) / 2.0;
    let axis = waist + front * (depth[0] + half_depth - waist.dot(&front));
    let top_of = |piece: &Piece| match (piece.site, piece.outer_runs()) {
        (Site::LeftLeg | Site::RightLeg, Some(runs)) => {
            let [from, to] = piece.upright.ends(&runs[0]);
            crotch - clear + piece.upright.bounds()[1].y - from.y.max(to.y)
        }
        _ if piece.has_shoulders() => neck.0.dot(&up) - clear / 2.0,
        _ => waist.dot(&up),
    };
    let side = usize::from(matches!(piece.site, Site::RightArm | Site::RightLeg));
    // A half stands beside the middle, on the viewer's right if its `sense` is one.
    let flat = |outward: Vec3, sense: f64| {
        let aside = up.cross(&outward) * sense * (size.x + clear / 2.0) / 2.0;
        Place {
            top: at_level(axis, top_of(piece)) + outward * (half_depth + 2.0 * clear) + aside,
            outward,
            up,
            radius: None,
        }
    };
    let sense = piece.half.map_or(0.0, |half| if half == 0 { 1.0 } else { -1.0 });
    match piece.site {
        Site::Front => flat(front, sense),
        Site::Back => flat(-front, sense),
        Site::LeftLeg | Site::RightLeg if piece.half.is_some() => {
            flat(if piece.half == Some(side) { -front } else { front }, -sense)
        }
        Site::LeftArm | Site::RightArm => {
            let (arm, along) = (&figure.arms[side], figure.arms[side].direction());
            let under = figure.under_arm(side);
            wrapped(arm.root() + along * clear, -under, -along, arm.radius() + clear)
        }
        Site::LeftLeg | Site::RightLeg => {
            let outward = if side == 0 { left } else { -left };
            let hip = axis + outward * (figure.legs[side].root() - axis).dot(&outward);
            wrapped(at_level(hip, top_of(piece)), outward, up, half_depth + clear)
        }
        Site::Neck => wrapped(
            neck.0 + up * size.y / 2.0,
            if is_collar(pieces) { -front } else { front },
            up,
            neck.1 + clear,
        ),
        Site::Waist => {
            let mut others = pieces.iter().filter(|other| [Site::Front, Site::LeftLeg].contains(&other.site));
            let level = match others.next() {
                Some(other) if other.has_shoulders() => top_of(other) - other.upright.size().y - clear,
                Some(other) => top_of(other) + size.y + clear / 2.0,
                None => waist.dot(&up),
            };
            wrapped(at_level(axis, level), front, up, figure.girths[1] / (2.0 * PI) + 1.5 * clear)
        }
    }
}
