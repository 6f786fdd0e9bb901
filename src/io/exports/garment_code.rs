//! GarmentCode's specification with other outlines. All else in it stays as it was.
//!
//! Its edges are single curves, so one that no cubic follows is cut into several, and so is the edge that it is stitched to.

use nalgebra::{Matrix2, Rotation2};
use serde_json::{Value, json};

use crate::geometry::mesh::{Contour, at_share, bezier, length, nearest_share};
use crate::numerics::math::Vec2;

/// How far a cubic may stray from its edge (m), and the most that stand for one edge.
const STRAY: f64 = 2e-4;
const MOST_PARTS: usize = 16;

/// A panel's place in the file, and one of its edges.
type Lip = (usize, usize);

/// The `original` with new outlines. `outlines` has each panel's old and new one, in the file's order. There is no result if they are not of its panels.
pub fn with_outlines(original: &Value, outlines: &[[Contour; 2]]) -> Option<Value> {
    let (mut out, panels) = (original.clone(), original["pattern"]["panels"].as_object()?);
    (panels.len() == outlines.len()).then_some(())?;
    let lip = |lip: &Value| {
        Some((panels.keys().position(|name| lip["panel"] == **name)?, lip["edge"].as_u64()? as usize))
    };
    let stitches = original["pattern"]["stitches"].as_array().into_iter().flatten();
    let stitches: Vec<_> =
        stitches.map(|stitch| Some((stitch, [lip(&stitch[0])?, lip(&stitch[1])?]))).collect::<Option<_>>()?;
    let mut parts = Vec::from_iter(outlines.iter().map(parts_of));
    for &(_, [first, second]) in &stitches {
        let most = *parts[first.0].get(first.1)?.max(parts[second.0].get(second.1)?);
        (parts[first.0][first.1], parts[second.0][second.1]) = (most, most);
    }
    let is_absolute = original["properties"]["curvature_coords"] == "absolute";
    for (((name, panel), pair), parts) in panels.iter().zip(outlines).zip(&parts) {
        out["pattern"]["panels"][name] = redrawn(panel, pair, parts, is_absolute)?;
    }
    out["pattern"]["stitches"] =
        stitches.into_iter().flat_map(|(stitch, lips)| split(stitch, lips, &parts)).collect();
    Some(out)
}

/// Whether an `edge` has the shape that it had.
fn is_kept([old, new]: &[Contour; 2], edge: usize) -> bool {
    old.edges[edge].len() == new.edges[edge].len() && is_similar(&old.edges[edge], &new.edges[edge])
}

/// How many cubics each edge of the new outline needs.
fn parts_of(pair: &[Contour; 2]) -> Vec<usize> {
    let parts = |edge: usize| {
        (1..MOST_PARTS).find(|&count| cubics(&pair[1].edges[edge], count).1 < STRAY).unwrap_or(MOST_PARTS)
    };
    (0..pair[1].edges.len()).map(|edge| if is_kept(pair, edge) { 1 } else { parts(edge) }).collect()
}

/// A `panel` with the new outline of a `pair`, each edge of it in so many `parts`.
fn redrawn(panel: &Value, pair: &[Contour; 2], parts: &[usize], is_absolute: bool) -> Option<Value> {
    let corner = |edge: &Value| {
        serde_json::from_value::<Vec2>(panel["vertices"][edge["endpoints"][0].as_u64()? as usize].clone())
            .ok()
    };
    let edges = panel["edges"].as_array().filter(|edges| edges.len() == parts.len())?;
    let to_file = similarity(&pair[0].corners(), &edges.iter().map(corner).collect::<Option<Vec<_>>>()?)?;
    let (count, mut vertices, mut written) = (parts.iter().sum::<usize>(), Vec::new(), Vec::new());
    for (index, (edge, line)) in edges.iter().zip(&pair[1].edges).enumerate() {
        for cubic in cubics(line, parts[index]).0 {
            let ([from, first, second, to], mut edge) = (cubic.map(&to_file), edge.clone());
            let relative = |at: Vec2| {
                Vec2::new((to - from).dot(&(at - from)), (to - from).perp(&(at - from)))
                    / (to - from).norm_squared()
            };
            let controls = [first, second].map(|at| if is_absolute { at } else { relative(at) });
            let is_circle = edge["curvature"]["type"] == "circle"
                && (length(line) - length(&pair[0].edges[index])).abs() > STRAY;
            if line.len() > 2 && (parts[index] > 1 || !is_kept(pair, index) || is_absolute || is_circle) {
                edge["curvature"] = json!({ "type": "cubic", "params": controls });
            }
            edge["endpoints"] = json!([vertices.len(), (vertices.len() + 1) % count]);
            vertices.push(from);
            written.push(edge);
        }
    }
    let mut panel = panel.clone();
    (panel["vertices"], panel["edges"]) = (json!(vertices), written.into());
    Some(panel)
}

/// A `stitch` as one for each part of its `lips`. `parts` has their counts, by panel and edge.
fn split(stitch: &Value, lips: [Lip; 2], parts: &[Vec<usize>]) -> Vec<Value> {
    let count = parts[lips[0].0][lips[0].1];
    let [first, second] = lips.map(|(panel, edge)| parts[panel][..edge].iter().sum::<usize>());
    let of_part = |part: usize| {
        // Lips run opposite ways, but where a right side is sewn to a wrong one.
        let other = if stitch[2].is_null() { count - 1 - part } else { part };
        let mut stitch = stitch.clone();
        (stitch[0]["edge"], stitch[1]["edge"]) = (json!(first + part), json!(second + other));
        stitch
    };
    (0..count).map(of_part).collect()
}

/// Whether one line is the other, but for where its ends are.
fn is_similar(old: &[Vec2], new: &[Vec2]) -> bool {
    let [before, after] = [old, new].map(|line| line[line.len() - 1] - line[0]);
    let turn = Rotation2::rotation_between(&before, &after).into_inner() * (after.norm() / before.norm());
    old.iter().zip(new).all(|(from, to)| (turn * (from - old[0]) - (to - new[0])).norm() < STRAY)
}

/// The map from a panel's corners to a file's, which may be scaled, moved and mirrored in x.
fn similarity(from: &[Vec2], to: &[Vec2]) -> Option<impl Fn(Vec2) -> Vec2 + use<>> {
    let (start, image, scale) = (*from.first()?, *to.first()?, length(to) / length(from));
    let facing =
        from.iter().zip(to).map(|(from, to)| (from.x - start.x) * (to.x - image.x)).sum::<f64>().signum();
    Some(move |at: Vec2| image + (at - start).component_mul(&Vec2::new(facing, 1.0)) * scale)
}

/// The Bézier points of so many cubics along equal parts of a `line`, and how far they stray from it.
fn cubics(line: &[Vec2], count: usize) -> (Vec<[Vec2; 4]>, f64) {
    const SAMPLES: usize = 16;
    let (mut all, mut farthest) = (Vec::new(), 0.0_f64);
    for part in 0..count {
        let shares = Vec::from_iter((0..=SAMPLES).map(|step| step as f64 / SAMPLES as f64));
        let points =
            Vec::from_iter(shares.iter().map(|share| at_share(line, (part as f64 + share) / count as f64)));
        // Least squares for the two control points, with the parameter going as the length.
        let (mut normal, mut right) = (Matrix2::zeros(), Matrix2::zeros());
        for (&t, point) in shares.iter().zip(&points) {
            let weights = Vec2::new(1.0 - t, t) * (3.0 * t * (1.0 - t));
            normal += weights * weights.transpose();
            right +=
                (point - points[0] * (1.0 - t).powi(3) - points[SAMPLES] * t.powi(3)) * weights.transpose();
        }
        let controls = right * normal.try_inverse().unwrap_or_default();
        let cubic = [points[0], controls.column(0).into(), controls.column(1).into(), points[SAMPLES]];
        let curve = bezier(&cubic);
        farthest = points
            .iter()
            .map(|&at| (at_share(&curve, nearest_share(&curve, at)) - at).norm())
            .fold(farthest, f64::max);
        all.push(cubic);
    }
    (all, farthest)
}
