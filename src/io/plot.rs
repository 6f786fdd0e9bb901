//! Line plots as SVG.

#![allow(missing_docs, reason = "public only to the validation page")]

use std::io;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::formats::text::printable;
use super::ticks::Ticks;

const PANEL_SIZE: (u32, u32) = (900, 380);
/// Three of these stand side by side.
const SMALL: (u32, u32) = (300, 320);
const LEGEND_WIDTH: u32 = 220;
/// The most letters of a name that fit on a line of it.
const LEGEND_LETTERS: usize = 24;
/// What the margins, the labels and the title take of a panel's width and height.
const FRAME: (u32, u32) = (112, 104);
/// More lines than this cannot be told apart.
pub const LINES: usize = COLORS.len();
const FONT: &str = "sans-serif";
/// A line with more points is thinned, and one with few gets markers.
const MAX_POINTS: usize = 2000;
const MARKED_POINTS: usize = 60;
/// Okabe and Ito's palette, which colour-blind readers can tell apart, and four more.
const COLORS: [RGBColor; 12] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
    RGBColor(200, 190, 40),
    RGBColor(136, 34, 85),
    RGBColor(51, 34, 136),
    RGBColor(153, 153, 153),
    RGBColor(17, 90, 51),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Linear,
    /// Whole numbers, from zero.
    Count,
    Log,
    /// For y: linear, and at the scale of x, so that shapes are true.
    SameAsX,
}

#[derive(Clone)]
pub struct Axis {
    pub label: String,
    pub scale: Scale,
    /// If it has any, they stand at 1, 2, 3, … in the place of numbers.
    pub names: Vec<String>,
}

impl Scale {
    pub fn axis(self, label: impl Into<String>) -> Axis {
        Axis { label: label.into(), scale: self, names: Vec::new() }
    }

    fn place(self, value: f64) -> f64 {
        if self == Self::Log { value.log10() } else { value }
    }

    /// The range to draw.
    fn range(self, places: impl Iterator<Item = f64>) -> Range<f64> {
        let (low, high) = places
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), place| (low.min(place), high.max(place)));
        let (low, high) = if low <= high { (low, high) } else { (0.0, 1.0) };
        let margin = match self {
            Self::Count => return 0.0..(1.03 * high).max(1.0),
            Self::Log => (0.04 * (high - low)).max(0.08).max(0.25 - (high - low) / 2.0),
            Self::Linear | Self::SameAsX if low == 0.0 && high == 0.0 => 1.0,
            Self::Linear | Self::SameAsX => (0.03 * (high - low)).max(1e-5 * high.abs()).max(1e-300),
        };
        low - margin..high + margin
    }

    fn ticks(self, range: Range<f64>, most: f64) -> Ticks {
        match self {
            Self::Log => Ticks::logarithmic(range, most),
            _ => Ticks::linear(range, most, f64::from(self == Self::Count)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Stroke {
    Line,
    /// A guide or a known answer, which is dashed and grey.
    Reference,
    /// The region that the points go round.
    Band,
    /// Each two points are the ends of an error bar.
    Bars,
    /// The points alone.
    Dots,
}

pub struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
    stroke: Stroke,
}

impl Series {
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect(), stroke: Stroke::Line }
    }

    pub fn reference(self) -> Self {
        Self { stroke: Stroke::Reference, ..self }
    }

    pub fn dots(self) -> Self {
        Self { stroke: Stroke::Dots, ..self }
    }

    /// Upright error bars, each with its place and half its length.
    pub fn bars(name: &str, bars: impl IntoIterator<Item = ((f64, f64), f64)>) -> Self {
        let ends = bars.into_iter().flat_map(|((x, y), half)| [(x, y - half), (x, y + half)]);
        Self { stroke: Stroke::Bars, ..Self::new(name, ends) }
    }

    pub fn band(name: &str, [left, right]: [f64; 2], [low, high]: [f64; 2]) -> Self {
        Self {
            stroke: Stroke::Band,
            ..Self::new(name, [(left, low), (right, low), (right, high), (left, high)])
        }
    }
}

pub struct Panel {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    pub is_small: bool,
}

impl Panel {
    pub fn new(title: impl Into<String>, x: Axis, y: Axis, series: impl IntoIterator<Item = Series>) -> Self {
        Self { title: title.into(), x, y, series: series.into_iter().collect(), is_small: false }
    }

    /// A third as wide, with its legend inside.
    pub fn small(self) -> Self {
        Self { is_small: true, ..self }
    }

    /// As many panels as give each line a colour of its own.
    pub fn split(mut self) -> Vec<Self> {
        let mut panels = Vec::new();
        while !self.series.is_empty() {
            let series = self.series.drain(..self.series.len().min(LINES));
            panels.push(Self::new(&self.title, self.x.clone(), self.y.clone(), series));
        }
        panels
    }

    fn height(&self) -> u32 {
        match self.y.scale {
            _ if self.is_small => SMALL.1,
            Scale::SameAsX => PANEL_SIZE.0 - LEGEND_WIDTH,
            _ => PANEL_SIZE.1,
        }
    }
}

/// The panels that stand side by side, row by row.
pub fn rows(panels: &[Panel]) -> impl Iterator<Item = &[Panel]> {
    panels.chunk_by(|a, b| a.is_small && b.is_small).flat_map(|alike| alike.chunks(3))
}

/// Draws the panels one below another.
pub fn svg(panels: &[Panel]) -> io::Result<String> {
    let mut text = String::new();
    {
        let height = rows(panels).map(|row| row[0].height()).sum();
        let page = SVGBackend::with_string(&mut text, (PANEL_SIZE.0, height)).into_drawing_area();
        page.fill(&WHITE).map_err(io::Error::other)?;
        let mut rest = page.clone();
        for row in rows(panels) {
            let area;
            (area, rest) = rest.split_vertically(row[0].height());
            let areas =
                area.split_evenly((1, if row[0].is_small { (PANEL_SIZE.0 / SMALL.0) as usize } else { 1 }));
            row.iter()
                .zip(&areas)
                .try_for_each(|(panel, area)| draw(panel, area))
                .map_err(io::Error::other)?;
        }
        page.present().map_err(io::Error::other)?;
    }
    Ok(String::from_iter(text.lines().map(|line| printable(line) + "\n")))
}

fn draw(
    panel: &Panel,
    area: &DrawingArea<SVGBackend<'_>, Shift>,
) -> Result<(), DrawingAreaErrorKind<io::Error>> {
    let place = |series: &Series| {
        let placed = series.points.iter().map(|&(x, y)| (panel.x.scale.place(x), panel.y.scale.place(y)));
        thin(placed.filter(|(x, y)| x.is_finite() && y.is_finite()).collect())
    };
    let lines: Vec<_> = panel.series.iter().map(place).collect();
    let mut x_range = panel.x.scale.range(lines.iter().flatten().map(|point| point.0));
    let mut y_range = panel.y.scale.range(lines.iter().flatten().map(|point| point.1));
    if panel.y.scale == Scale::SameAsX {
        let (width, height) = area.dim_in_pixel();
        let pixels = [width - LEGEND_WIDTH - FRAME.0, height - FRAME.1].map(f64::from);
        let per_pixel =
            ((x_range.end - x_range.start) / pixels[0]).max((y_range.end - y_range.start) / pixels[1]);
        for (range, pixels) in [&mut x_range, &mut y_range].into_iter().zip(pixels) {
            let middle = (range.start + range.end) / 2.0;
            *range = middle - per_pixel * pixels / 2.0..middle + per_pixel * pixels / 2.0;
        }
    }
    let (plot, legend) = match panel.is_small {
        true => (
            area.clone(),
            area.margin(SMALL.1 - 92 - 22 * panel.series.len() as u32 - 18, 0, SMALL.0 - 110, 0),
        ),
        false => area.split_horizontally(PANEL_SIZE.0 - LEGEND_WIDTH),
    };
    let (size, across) = if panel.is_small { (13, 4.0) } else { (15, 7.0) };
    let x = if panel.x.names.is_empty() {
        panel.x.scale.ticks(x_range, across)
    } else {
        Ticks::named(&panel.x.names)
    };
    let y = panel.y.scale.ticks(y_range, 7.0);
    let mut chart = ChartBuilder::on(&plot)
        .caption(&panel.title, (FONT, size + 5))
        .margin(14)
        .x_label_area_size(46)
        .y_label_area_size(if panel.is_small { 66 } else { 84.max(28 + 8 * y.letters()) })
        .build_cartesian_2d(x.clone(), y.clone())?;
    chart
        .configure_mesh()
        .x_labels(40)
        .y_labels(40)
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .x_label_formatter(&|&place| x.text(place))
        .y_label_formatter(&|&place| y.text(place))
        .x_desc(format!("{}{}", panel.x.label, x.factor))
        .y_desc(format!("{}{}", panel.y.label, y.factor))
        .label_style((FONT, size))
        .axis_desc_style((FONT, size + 2))
        .draw()?;

    let names = Vec::from_iter(panel.series.iter().map(|series| wrapped(&series.name)));
    let spacing = (300 / names.iter().map(Vec::len).sum::<usize>().max(1)).min(22) as i32;
    let (mut colors, mut height) = (COLORS.iter().cycle(), 52);
    for ((series, points), name) in panel.series.iter().zip(lines).zip(names) {
        // A small panel's one line needs no name.
        let is_named = !panel.is_small || series.stroke != Stroke::Line;
        let sample = if is_named { vec![(0, height), (22, height)] } else { Vec::new() };
        match series.stroke {
            Stroke::Reference => {
                let style = BLACK.mix(0.55).stroke_width(1);
                chart.draw_series(DashedLineSeries::new(points, 6, 4, style))?;
                legend.draw(&plotters::element::DashedPathElement::new(sample, 6, 4, style))?;
            }
            Stroke::Band => {
                chart.draw_series([Polygon::new(points, COLORS[0].mix(0.15))])?;
                legend.draw(&PathElement::new(sample, COLORS[0].mix(0.15).stroke_width(12)))?;
            }
            Stroke::Bars => {
                let style = COLORS[0].mix(0.35).stroke_width(7);
                chart.draw_series(points.chunks(2).map(|ends| PathElement::new(ends, style)))?;
                legend.draw(&PathElement::new(sample, style))?;
            }
            Stroke::Dots => {
                let style = colors.next().unwrap_or(&BLACK).filled();
                chart.draw_series(points.iter().map(|&point| Circle::new(point, 4, style)))?;
                legend.draw(&Circle::new((11, height), 4, style))?;
            }
            Stroke::Line => {
                let color = colors.next().unwrap_or(&BLACK);
                if points.len() <= MARKED_POINTS {
                    chart.draw_series(points.iter().map(|&point| Circle::new(point, 3, color.filled())))?;
                }
                chart.draw_series(LineSeries::new(points, color.stroke_width(2)))?;
                legend.draw(&PathElement::new(sample, color.stroke_width(2)))?;
            }
        }
        for line in name {
            is_named
                .then(|| legend.draw(&Text::new(line, (28, height - 6), (FONT, size.min(spacing + 2)))))
                .transpose()?;
            height += spacing;
        }
    }
    Ok(())
}

/// Keeps the lowest and highest point of each short run, so that peaks survive.
fn thin(points: Vec<(f64, f64)>) -> Vec<(f64, f64)> {
    if points.len() <= MAX_POINTS {
        return points;
    }
    let extremes = |run: &[(f64, f64)]| {
        let by_height = |a: &usize, b: &usize| run[*a].1.total_cmp(&run[*b].1);
        let (low, high) =
            ((0..run.len()).min_by(by_height).unwrap_or(0), (0..run.len()).max_by(by_height).unwrap_or(0));
        [run[low.min(high)], run[low.max(high)]]
    };
    points.chunks(points.len().div_ceil(MAX_POINTS / 2)).flat_map(extremes).collect()
}

/// A name on as many lines of the legend as it needs, broken between its words and never at a decimal point.
fn wrapped(name: &str) -> Vec<String> {
    let (mut lines, letters) = (vec![String::new()], Vec::from_iter(name.chars()));
    let is_joined = |last: &char, next: &char| match last {
        '.' => next.is_ascii_digit(),
        _ => !" _".contains(*last),
    };
    for word in letters.chunk_by(is_joined) {
        for part in word.chunks(LEGEND_LETTERS) {
            match lines.last_mut().filter(|line| line.chars().count() + part.len() <= LEGEND_LETTERS) {
                Some(line) => line.extend(part),
                None => lines.push(part.iter().collect()),
            }
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_legend_keeps_its_numbers_whole() {
        assert_eq!(super::wrapped("density 0.2, duration 0.05"), ["density 0.2, duration ", "0.05"]);
    }
}
