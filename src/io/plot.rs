//! Line plots as SVG.

#![allow(missing_docs, reason = "public only to the validation page")]

use std::io;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;

const PANEL_SIZE: (u32, u32) = (900, 380);
const LEGEND_WIDTH: u32 = 220;
/// The most letters of a name that fit in it.
const LEGEND_LETTERS: usize = 27;
/// What the margins, the labels and the title take of a panel's width and height.
const FRAME: (u32, u32) = (112, 104);
const SHORT: f64 = 1.0;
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

pub struct Axis {
    pub label: String,
    pub scale: Scale,
}

impl Scale {
    pub fn axis(self, label: impl Into<String>) -> Axis {
        Axis { label: label.into(), scale: self }
    }

    fn place(self, value: f64) -> f64 {
        if self == Self::Log { value.log10() } else { value }
    }

    /// The range to draw, and at most how many ticks fit in it.
    fn range(self, places: impl Iterator<Item = f64>) -> (Range<f64>, usize) {
        let (low, high) = places
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), place| (low.min(place), high.max(place)));
        let (low, high) = if low <= high { (low, high) } else { (0.0, 1.0) };
        let range = match self {
            Self::Count => 0.0..(1.03 * high).max(1.0),
            // A span of less than a decade is not padded out to whole ones.
            Self::Log if high - low < SHORT => (low - 0.1).min(high - 0.4)..high + 0.1,
            Self::Log => low.floor()..high.ceil().max(low.floor() + 1.0),
            Self::Linear | Self::SameAsX => {
                let margin = (0.03 * (high - low)).max(1e-5 * high.abs()).max(1e-30);
                low - margin..high + margin
            }
        };
        let ticks =
            if matches!(self, Self::Linear | Self::SameAsX) || (self == Self::Log && high - low < SHORT) {
                10
            } else {
                ((range.end - range.start) as usize + 1).min(10)
            };
        (range, ticks)
    }

    fn tick(self, place: f64, range: &Range<f64>) -> String {
        let place = if place.abs() < 1e-9 * (range.end - range.start) { 0.0 } else { place };
        let rounded: f64 = format!("{place:.6e}").parse().unwrap_or(place);
        match self {
            Self::Log if range.start.fract() != 0.0 => format!("{:.1e}", 10_f64.powf(place)),
            Self::Log => format!("1e{rounded}"),
            _ if rounded == 0.0 || (1e-2..1e5).contains(&range.start.abs().max(range.end.abs())) => {
                format!("{rounded}")
            }
            _ => format!("{rounded:e}"),
        }
    }
}

pub struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
    /// A guide or a known answer, drawn dashed and grey.
    pub reference: bool,
}

impl Series {
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect(), reference: false }
    }

    pub fn reference(self) -> Self {
        Self { reference: true, ..self }
    }
}

pub struct Panel {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

impl Panel {
    pub fn new(title: impl Into<String>, x: Axis, y: Axis, series: impl IntoIterator<Item = Series>) -> Self {
        Self { title: title.into(), x, y, series: series.into_iter().collect() }
    }
}

/// Draws the panels one below another.
pub fn svg(panels: &[Panel]) -> io::Result<String> {
    let mut text = String::new();
    {
        let height = |panel: &Panel| {
            if panel.y.scale == Scale::SameAsX { PANEL_SIZE.0 - LEGEND_WIDTH } else { PANEL_SIZE.1 }
        };
        let page = SVGBackend::with_string(&mut text, (PANEL_SIZE.0, panels.iter().map(height).sum()))
            .into_drawing_area();
        page.fill(&WHITE).map_err(io::Error::other)?;
        let mut rest = page.clone();
        for panel in panels {
            let area;
            (area, rest) = rest.split_vertically(height(panel));
            draw(panel, &area).map_err(io::Error::other)?;
        }
        page.present().map_err(io::Error::other)?;
    }
    Ok(text)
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
    let (mut x_range, x_ticks) = panel.x.scale.range(lines.iter().flatten().map(|point| point.0));
    let (mut y_range, y_ticks) = panel.y.scale.range(lines.iter().flatten().map(|point| point.1));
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
    let (plot, legend) = area.split_horizontally(PANEL_SIZE.0 - LEGEND_WIDTH);
    let mut chart = ChartBuilder::on(&plot)
        .caption(&panel.title, (FONT, 20))
        .margin(14)
        .x_label_area_size(46)
        .y_label_area_size(84)
        .build_cartesian_2d(x_range.clone(), y_range.clone())?;
    chart
        .configure_mesh()
        .x_labels(x_ticks)
        .y_labels(y_ticks)
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .x_label_formatter(&|&x| panel.x.scale.tick(x, &x_range))
        .y_label_formatter(&|&y| panel.y.scale.tick(y, &y_range))
        .x_desc(&panel.x.label)
        .y_desc(&panel.y.label)
        .label_style((FONT, 15))
        .axis_desc_style((FONT, 17))
        .draw()?;

    let mut colors = COLORS.iter().cycle();
    for (row, (series, points)) in panel.series.iter().zip(lines).enumerate() {
        let height = 52 + (300 / panel.series.len()).min(22) as i32 * row as i32;
        let sample = vec![(0, height), (22, height)];
        if series.reference {
            let style = BLACK.mix(0.55).stroke_width(1);
            chart.draw_series(DashedLineSeries::new(points, 6, 4, style))?;
            legend.draw(&plotters::element::DashedPathElement::new(sample, 6, 4, style))?;
        } else if let Some(color) = colors.next() {
            if points.len() <= MARKED_POINTS {
                chart.draw_series(points.iter().map(|&point| Circle::new(point, 3, color.filled())))?;
            }
            chart.draw_series(LineSeries::new(points, color.stroke_width(2)))?;
            legend.draw(&PathElement::new(sample, color.stroke_width(2)))?;
        }
        let spare = series.name.chars().count().saturating_sub(LEGEND_LETTERS);
        let name = if spare > 0 {
            ['…'].into_iter().chain(series.name.chars().skip(spare + 1)).collect()
        } else {
            series.name.clone()
        };
        legend.draw(&Text::new(name, (28, height - 6), (FONT, 15)))?;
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
