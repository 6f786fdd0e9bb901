//! A flat pattern as SVG: its panels side by side, with their sides, their seams and the lengths of those.

use crate::description::{PanelSketch, Sketch};
use crate::geometry::mesh::{Polyline, corners_of, divided, length, middle, shelved};
use crate::io::formats::text::in_markup;
use crate::numerics::math::Vec2;

/// In pixels.
const WIDTH: f64 = 1600.0;
const MARGIN: f64 = 40.0;
const LINE: f64 = 17.0;
/// A side that is drawn shorter than this has no room for its length.
const ROOMY: f64 = 56.0;
/// Okabe and Ito's colours, which seams take in turn.
const COLORS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
/// A report has other pictures beside this one, so each rule is for its class alone.
const STYLE: &str = ".flat text{font:11px sans-serif;text-anchor:middle;dominant-baseline:central;fill:#222;\
    paint-order:stroke;stroke:#fff;stroke-width:2.5px}.flat .name{font-size:14px;font-weight:bold}.flat .seam{font-weight:bold}\
    .flat .note{font-size:15px}.flat .row{text-anchor:start;font-size:12px}.flat .title{text-anchor:start;font-size:18px}\
    .flat path{fill:none;stroke:#222}.flat .panel{fill:#f4f1ea;fill-rule:evenodd}.flat .mark{stroke:#999}.flat .lip{stroke-width:3px}";

/// A line on a panel, with words beside it. With no colour it is dashed.
pub struct Note {
    pub panel: usize,
    pub line: Polyline,
    pub color: Option<String>,
    pub words: String,
}

pub fn svg(sketches: &[Sketch]) -> String {
    let (mut body, mut top) = (String::new(), MARGIN);
    for sketch in sketches {
        top = draw(sketch, top, &mut body);
    }
    framed(&body, top)
}

/// The panels with some `notes` on them, under a `key` to those.
pub fn annotated(sketch: &Sketch, key: &str, notes: &[Note]) -> String {
    let mut body = text("title", Vec2::new(MARGIN, MARGIN - 10.0), key, "");
    let (pens, bottom) = pens(sketch, 2.0 * MARGIN);
    body.extend(sketch.panels.iter().zip(&pens).map(|(panel, pen)| pen.cloth(panel)));
    for Note { panel, line, color, .. } in notes {
        let look = color.as_ref().map_or("stroke:#d55e00;stroke-dasharray:5 3".into(), |color| {
            format!("stroke:{color};stroke-width:7px")
        });
        body += &format!("<path style=\"{look}\" d=\"{}\"/>\n", pens[*panel].path(line));
    }
    for Note { panel, line, words, .. } in notes.iter().filter(|note| !note.words.is_empty()) {
        body += &text("note", pens[*panel].beside(line, 10, 16.0).0, words, "");
    }
    body.extend(
        sketch
            .panels
            .iter()
            .zip(&pens)
            .map(|(panel, pen)| text("name", pen.place(middle(&panel.outline)), &panel.name, "")),
    );
    framed(&body, bottom)
}

fn framed(body: &str, top: f64) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"flat\" width=\"{WIDTH}\" height=\"{top:.0}\" viewBox=\"0 0 {WIDTH} {top:.0}\">\n\
         <style>{STYLE}</style>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
    )
}

/// Draws from `top` down, and returns where the next may begin.
fn draw(sketch: &Sketch, top: f64, out: &mut String) -> f64 {
    *out += &text("title", Vec2::new(MARGIN, top - 10.0), &sketch.cloth, "");
    let key = "Inside a panel: each side's name and length (mm), and the warp. Arrows show how the sides run, dots are corners and rings are notches. Outside: the seams' numbers.";
    *out += &text("row", Vec2::new(MARGIN, top + 12.0), key, "");
    let (pens, bottom) = pens(sketch, top + 1.5 * MARGIN);
    let pen = |panel: usize| &pens[panel];
    sketch.panels.iter().enumerate().for_each(|(index, panel)| *out += &pen(index).cloth(panel));
    let rows = sketch.seams.len().div_ceil(2);
    for (index, seam) in sketch.seams.iter().enumerate() {
        let color = COLORS[index % COLORS.len()];
        for (panel, line) in seam.lips.iter().flatten().filter(|side| !side.1.is_empty()) {
            *out +=
                &format!("<path class=\"lip\" style=\"stroke:{color}\" d=\"{}\"/>\n", pen(*panel).path(line));
            *out += &text("seam", pen(*panel).beside(line, 12, -11.0).0, &index.to_string(), color);
        }
        let lengths =
            Vec::from_iter(seam.lengths().map(|length| format!("{:.1}", 1e3 * length))).join(" and ");
        let at =
            Vec2::new(MARGIN + WIDTH / 2.0 * (index / rows) as f64, bottom + LINE * (index % rows) as f64);
        *out += &text("row", at, &format!("{}: {lengths} mm", seam.name), color);
    }
    sketch.panels.iter().enumerate().for_each(|(index, panel)| *out += &pen(index).labels(panel));
    bottom + LINE * rows as f64 + MARGIN
}

/// A pen for each panel, to lay the panels side by side from `top` down, and the height at which they end.
fn pens(sketch: &Sketch, top: f64) -> (Vec<Pen>, f64) {
    let shifts = shelved(sketch.panels.iter().map(|panel| panel.outline.points()));
    let panels = || sketch.panels.iter().zip(&shifts);
    let [low, high] =
        corners_of(panels().flat_map(|(panel, shift)| panel.outline.points().map(move |at| at + shift)));
    let scale = (WIDTH - 2.0 * MARGIN) / (high.x - low.x).max((high.y - low.y) / 1.5);
    let pens = panels().map(|(panel, shift)| Pen {
        scale,
        origin: Vec2::new(MARGIN + scale * (shift.x - low.x), top + scale * (high.y - shift.y)),
        inward: panel.outline.signed_area().signum(),
    });
    (pens.collect(), top + scale * (high.y - low.y) + MARGIN)
}

fn text(class: &str, at: Vec2, words: &str, color: &str) -> String {
    let style = if color.is_empty() { String::new() } else { format!(" style=\"fill:{color}\"") };
    format!(
        "<text class=\"{class}\" x=\"{:.1}\" y=\"{:.1}\"{style}>{}</text>\n",
        at.x,
        at.y,
        in_markup(words)
    )
}

/// From the middle of a panel to one end of the line that shows its warp.
pub fn half_grain_line(panel: &PanelSketch) -> Vec2 {
    let [low, high] = corners_of(panel.outline.points());
    Vec2::new(panel.grain.cos(), panel.grain.sin()) * ((high - low).min() / 5.0)
}

/// Takes a panel's own coordinates to the page's.
struct Pen {
    scale: f64,
    origin: Vec2,
    /// One if the cloth is to the left of its outline, and else minus one.
    inward: f64,
}

impl Pen {
    fn place(&self, point: Vec2) -> Vec2 {
        self.origin + Vec2::new(point.x, -point.y) * self.scale
    }

    fn path(&self, line: &[Vec2]) -> String {
        let points = line.iter().map(|&point| self.place(point)).map(|at| format!("{:.1} {:.1}", at.x, at.y));
        format!("M{}", Vec::from_iter(points).join("L"))
    }

    /// On the page: the point this many pixels into the cloth from a side, some twentieths along it, and its direction there.
    fn beside(&self, line: &[Vec2], station: usize, pixels: f64) -> (Vec2, Vec2) {
        let points = divided(line, 20);
        let [before, middle, after] =
            [station - 1, station, station + 1].map(|index| self.place(points[index.min(points.len() - 1)]));
        let along = (after - before).try_normalize(0.0).unwrap_or(Vec2::x());
        (middle + Vec2::new(along.y, -along.x) * (self.inward * pixels), along)
    }

    fn cloth(&self, panel: &PanelSketch) -> String {
        let rings = [&panel.outline].into_iter().chain(&panel.holes);
        let rings = String::from_iter(rings.map(|ring| self.path(&Vec::from_iter(ring.points())) + "Z"));
        let marks = String::from_iter(panel.inner_lines.iter().map(|line| self.path(line)));
        let half = half_grain_line(panel);
        let warp = self.path(&[-half, half].map(|end| middle(&panel.outline) + end));
        format!(
            "<path class=\"panel\" d=\"{rings}\"/>\n<path class=\"mark\" d=\"{marks}\"/>\n<path stroke-dasharray=\"7 3\" d=\"{warp}\"/>\n"
        )
    }

    fn labels(&self, panel: &PanelSketch) -> String {
        let dot = |at: Vec2, look: &str| format!("<circle cx=\"{:.1}\" cy=\"{:.1}\" {look}/>\n", at.x, at.y);
        let corners = panel.outline.corners().into_iter().map(|at| dot(self.place(at), "r=\"2\""));
        let notches =
            panel.notches.iter().map(|&at| dot(self.place(at), "r=\"5\" fill=\"none\" stroke=\"#222\""));
        let mut out = String::from_iter(corners.chain(notches));
        // Boxes round the labels so far, each as its centre and its half size. A label moves along its side, and inward, until it is clear of them.
        let name = self.place(middle(&panel.outline));
        let mut taken = vec![(name, Vec2::new(4.2 * panel.name.chars().count() as f64, 8.0))];
        for (names, line) in &panel.sides {
            let mut words =
                if let [first, .., last] = &names[..] { format!("{first}/{last}") } else { names.concat() };
            let (tip, along) = self.beside(line, 10, 0.0);
            if length(line) * self.scale > ROOMY {
                words += &format!(": {:.0}", 1e3 * length(line));
                let [left, right] =
                    [1.0, -1.0].map(|side| tip - along * 8.0 + Vec2::new(along.y, -along.x) * (4.0 * side));
                out += &format!(
                    "<path d=\"M{:.1} {:.1}L{:.1} {:.1}L{:.1} {:.1}\"/>\n",
                    left.x, left.y, tip.x, tip.y, right.x, right.y
                );
            }
            let half = Vec2::new(3.1 * words.chars().count() as f64 + 1.0, 6.0);
            let places = (0..6).flat_map(|step| {
                let depth = 4.0 + half.dot(&along.yx().abs()) + 9.0 * f64::from(step);
                [10, 7, 14, 4, 17].map(|station| self.beside(line, station, depth).0)
            });
            let is_clear =
                |at: &Vec2| taken.iter().all(|(other, size)| ((at - other).abs() - half - size).max() > 0.0);
            let at = places.clone().find(is_clear).or(places.clone().next()).unwrap_or(tip);
            taken.push((at, half));
            out += &text("side", at, &words, "");
        }
        out + &text("name", name, &panel.name, "")
    }
}
