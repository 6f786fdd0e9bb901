//! A garment's fit: its table, its summary, and its picture on the body and on the flat pattern.

use std::io;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use nalgebra::Rotation3;
use serde_json::{Value, json};

use crate::document::rounded;
use crate::geometry::mesh::{Mesh, corners_of, shelved};
use crate::io::formats::text::in_markup;
use crate::io::pictures::canvas::{Canvas, viridis};
use crate::numerics::math::{Vec2, Vec3, bounds};
use crate::results::{ClothState, FIT_FIELDS, FIT_SCALES, FlatPanel, GarmentFit};
use crate::state::State;

/// In pixels: a row's picture, the part of it that the three views share, and the heading above it.
const SIZE: [usize; 2] = [1400, 440];
const VIEWS_WIDTH: f64 = 800.0;
const HEADING: usize = 60;

pub fn write_table(out: &mut dyn Write, fit: &GarmentFit) -> io::Result<()> {
    writeln!(out, "vertex,{}", FIT_FIELDS.map(|field| field.0).join(","))?;
    let [stretch, pressure, distance] = &fit.fields;
    let mut table = csv::Writer::from_writer(out);
    (0..stretch.len()).try_for_each(|vertex| {
        table.serialize((vertex, stretch[vertex], pressure[vertex], distance[vertex]))
    })?;
    table.flush()
}

pub fn summary(cloth: ClothState<'_>, fit: &GarmentFit) -> Value {
    let positions = cloth.positions();
    let fields = FIT_FIELDS.iter().enumerate().map(|(index, field)| {
        let (mean, max, vertex) = fit.summary(index);
        (field.0, json!({ "mean": mean, "max": max, "at": positions[vertex].as_slice() }))
    });
    fields.collect()
}

/// A garment's fit, as rows of the report.
pub fn rows(cloth: ClothState<'_>, fit: &GarmentFit) -> Vec<Vec<String>> {
    let positions = cloth.positions();
    let row = |(index, (_, name, unit, factor)): (usize, (&str, &str, &str, f64))| {
        let (mean, max, vertex) = fit.summary(index);
        let [mean, max] = [mean, max].map(|value| rounded(factor * value, 3));
        vec![
            cloth.name().into(),
            format!("{name} ({unit})"),
            mean,
            max,
            Vec::from_iter(positions[vertex].iter().map(|at| format!("{at:.3}"))).join(", "),
        ]
    };
    FIT_FIELDS.into_iter().enumerate().map(row).collect()
}

/// A row for each field: the garment from the front, the side and the back, and its panels.
pub fn svg(state: &State, cloth: ClothState<'_>, fit: &GarmentFit) -> io::Result<String> {
    let (views, (flat, vertex_of, names)) = (views(state, cloth), flattened(&cloth.flat_panels()));
    let [width, height] = [SIZE[0], 3 * (SIZE[1] + HEADING)];
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"sans-serif\" font-size=\"16\"><rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>"
    );
    for (row, ((_, name, unit, factor), values)) in FIT_FIELDS.iter().zip(&fit.fields).enumerate() {
        let most = FIT_SCALES[row];
        let shares: Vec<_> = values.iter().map(|value| (value / most).max(0.0).sqrt()).collect();
        let mut canvas = Canvas::new(SIZE);
        for (columns, garment, bodies) in &views {
            canvas.columns = *columns;
            canvas.draw(garment, |corners, weights, _| {
                viridis(weights.dot(&Vec3::from(corners.map(|vertex| shares[vertex]))))
            });
            bodies.iter().for_each(|body| canvas.draw_obstacle(body));
        }
        canvas.columns = [0.0, SIZE[0] as f64];
        if let Some(flat) = &flat {
            canvas.draw(flat, |corners, weights, _| {
                viridis(weights.dot(&Vec3::from(corners.map(|corner| shares[vertex_of[corner]]))))
            });
        }
        let mut png = Vec::new();
        canvas.write(&mut png)?;
        out += &format!(
            "<g transform=\"translate(0 {})\"><text x=\"10\" y=\"32\" font-size=\"20\">{}: {name} ({unit})</text>{}\
             <image y=\"{HEADING}\" width=\"{width}\" height=\"{}\" href=\"data:image/png;base64,{}\"/>",
            row * (SIZE[1] + HEADING),
            in_markup(cloth.name()),
            legend(factor * most),
            SIZE[1],
            BASE64_STANDARD.encode(png)
        );
        for (name, at) in &names {
            let y = (SIZE[1] + HEADING) as f64 - at.y + 10.0;
            out += &format!(
                "<text x=\"{:.0}\" y=\"{y:.0}\" font-size=\"10\" text-anchor=\"middle\">{}</text>",
                at.x,
                in_markup(name)
            );
        }
        out += "</g>";
    }
    Ok(out + "</svg>\n")
}

fn legend(most: f64) -> String {
    const STEPS: u8 = 50;
    let (left, step) = (VIEWS_WIDTH + 30.0, 10.0);
    let swatches = (0..STEPS).map(|index| {
        let [red, green, blue] = viridis((f64::from(index) + 0.5) / f64::from(STEPS));
        let x = left + step * f64::from(index);
        format!("<rect x=\"{x}\" y=\"14\" width=\"{}\" height=\"14\" fill=\"rgb({red:.0},{green:.0},{blue:.0})\"/>", step + 1.0)
    });
    let ticks = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
        let (x, more) = (left + step * f64::from(STEPS) * share, if share == 1.0 { " or more" } else { "" });
        format!(
            "<text x=\"{x}\" y=\"46\" text-anchor=\"middle\">{}{more}</text>",
            rounded(most * share * share, 2)
        )
    });
    swatches.chain(ticks).collect()
}

/// For each view, the columns of pixels that it has, and the garment and the obstacles in pixels.
fn views(state: &State, cloth: ClothState<'_>) -> Vec<([f64; 2], Mesh, Vec<Mesh>)> {
    let (model, garment) = (&state.model.0, Mesh { positions: cloth.positions(), ..cloth.mesh().clone() });
    let bodies: Vec<_> =
        model.placed_outlines(bounds(&garment.positions), &state.contact.obstacles).flatten().collect();
    let turns = [0.0, -0.5, 1.0]
        .map(|half_turns| Rotation3::new(Vec3::y() * half_turns * std::f64::consts::PI) * model.upright());
    let boxes = turns.map(|turn| bounds(&garment.mapped(|at| turn * at).positions));
    let (widths, height) = (boxes.map(|[low, high]| high.x - low.x), boxes[0][1].y - boxes[0][0].y);
    let (total, mut left) = (widths.iter().sum::<f64>(), 0.0);
    let scale = (0.9 * VIEWS_WIDTH / total).min(0.85 * SIZE[1] as f64 / height).min(1e12);
    let view = |((turn, [low, high]), width): ((&Rotation3<f64>, [Vec3; 2]), f64)| {
        let columns = [left, left + VIEWS_WIDTH * width / total];
        let middle = Vec3::new(columns[0] + columns[1], SIZE[1] as f64, 0.0) / 2.0;
        let place = |mesh: &Mesh| mesh.mapped(|at| (turn * at - (low + high) / 2.0) * scale + middle);
        left = columns[1];
        (columns, place(&garment), bodies.iter().map(place).collect())
    };
    turns.iter().zip(boxes).zip(widths).map(view).collect()
}

/// The panels side by side in pixels, the garment's vertex for each of theirs, and the place below each panel for its name.
fn flattened(panels: &[FlatPanel]) -> (Option<Mesh>, Vec<usize>, Vec<(String, Vec2)>) {
    let points =
        |panel: &FlatPanel| Vec::from_iter(panel.triangles.as_flattened().iter().map(|corner| corner.1));
    let shifts = shelved(panels.iter().map(points));
    let placed: Vec<Vec<_>> = panels
        .iter()
        .zip(&shifts)
        .map(|(panel, shift)| points(panel).iter().map(|at| at + shift).collect())
        .collect();
    let ([low, high], room) = (
        corners_of(placed.iter().flatten().copied()),
        Vec2::new(SIZE[0] as f64 - VIEWS_WIDTH, SIZE[1] as f64),
    );
    let scale = 0.92 * room.component_div(&(high - low)).min();
    let pixel = |at: Vec2| (at - (low + high) / 2.0) * scale + room / 2.0 + Vec2::x() * VIEWS_WIDTH;
    let names = panels.iter().zip(&placed).map(|(panel, points)| {
        let [low, high] = corners_of(points.iter().copied());
        (panel.name.clone(), pixel(Vec2::new((low.x + high.x) / 2.0, low.y)))
    });
    let positions: Vec<_> = placed.iter().flatten().map(|&at| pixel(at).push(0.0)).collect();
    let triangles = (0..positions.len()).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    let vertex_of = panels.iter().flat_map(|panel| panel.triangles.as_flattened()).map(|corner| corner.0);
    (Mesh::new(positions, triangles).ok(), vertex_of.collect(), names.collect())
}
