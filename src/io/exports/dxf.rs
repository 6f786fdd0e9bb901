//! A flat pattern as an AAMA DXF file, at its true size in millimetres. Each panel is a block, with no seam allowance.

use std::fmt::Display;

use crate::description::{PanelSketch, Sketch};
use crate::geometry::mesh::{Contour, middle, shelved};
use crate::io::formats::pattern::{OWN_MARK, escaped};
use crate::io::pictures::drawing::half_grain_line;
use crate::numerics::math::Vec2;

/// The layers of the cut line, its turn points, its notches, the grain, inner lines and cut-outs.
const CUT_LINE: u8 = 1;
const TURN_POINTS: u8 = 2;
const NOTCHES: u8 = 4;
const GRAIN_LINE: u8 = 7;
const INNER_LINES: u8 = 8;
const CUT_OUTS: u8 = 11;
/// The height of text, and the depth of a notch's slit (mm).
const HEIGHT: f64 = 10.0;
const NOTCH_DEPTH: f64 = 4.0;
/// The file is DXF R12 in Windows-1252, and in millimetres.
const HEADER: [(&str, u16, &str); 4] = [
    ("$ACADVER", 1, "AC1009"),
    ("$DWGCODEPAGE", 3, "ANSI_1252"),
    ("$INSUNITS", 70, "4"),
    ("$MEASUREMENT", 70, "1"),
];

/// The file's text, to which each group adds its code and its value.
struct Groups(String);

impl Groups {
    fn put(&mut self, code: u16, value: impl Display) -> &mut Self {
        self.0 += &format!("{code}\n{value}\n");
        self
    }

    fn point(&mut self, code: u16, at: Vec2) -> &mut Self {
        self.put(code, format!("{:.3}", 1e3 * at.x)).put(code + 10, format!("{:.3}", 1e3 * at.y))
    }

    fn entity(&mut self, kind: &str, layer: u8, at: Vec2) -> &mut Self {
        self.put(0, kind).put(8, layer).point(10, at)
    }

    fn text(&mut self, at: Vec2, words: &str) {
        self.entity("TEXT", CUT_LINE, at).put(40, HEIGHT).put(1, words.replace(char::is_control, " "));
    }

    fn polyline(&mut self, layer: u8, points: impl Iterator<Item = Vec2>, is_closed: bool) {
        self.entity("POLYLINE", layer, Vec2::zeros()).put(66, 1).put(70, u8::from(is_closed));
        points.for_each(|at| _ = self.entity("VERTEX", layer, at));
        self.put(0, "SEQEND");
    }

    fn panel(&mut self, panel: &PanelSketch, name: &str, shift: Vec2) {
        let (moved, center) =
            (|contour: &Contour| contour.mapped(|at| at + shift), middle(&panel.outline) + shift);
        self.polyline(CUT_LINE, moved(&panel.outline).points(), true);
        panel.holes.iter().for_each(|hole| self.polyline(CUT_OUTS, moved(hole).points(), true));
        panel
            .inner_lines
            .iter()
            .for_each(|line| self.polyline(INNER_LINES, line.iter().map(|at| at + shift), false));
        panel.outline.corners().iter().for_each(|at| _ = self.entity("POINT", TURN_POINTS, at + shift));
        for &notch in &panel.notches {
            // AAMA has a notch's depth in its z, its width in its thickness, and its direction in its angle.
            let angle = format!("{:.2}", inward(&panel.outline, notch).to_degrees());
            self.entity("POINT", NOTCHES, notch + shift).put(30, NOTCH_DEPTH).put(39, 0).put(50, angle);
        }
        let half = half_grain_line(panel);
        self.entity("LINE", GRAIN_LINE, center - half).point(11, center + half);
        self.text(center, &format!("Piece Name: {name}"));
    }
}

/// The angle of the direction into a panel, at the corner that is nearest to a `notch`.
fn inward(outline: &Contour, notch: Vec2) -> f64 {
    let (edges, distance) = (&outline.edges, |edge: &usize| (outline.edges[*edge][0] - notch).norm());
    let after = (0..edges.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
    let before = &edges[(after + edges.len() - 1) % edges.len()];
    let steps = [edges[after][1] - edges[after][0], edges[after][0] - before[before.len() - 2]];
    let along = (steps[0].normalize() + steps[1].normalize()) * outline.signed_area().signum();
    along.x.atan2(-along.y).rem_euclid(std::f64::consts::TAU)
}

/// With several cloths, a piece is named after its cloth too.
pub fn dxf(sketches: &[Sketch]) -> Vec<u8> {
    let panels = Vec::from_iter(
        sketches.iter().flat_map(|sketch| sketch.panels.iter().map(move |panel| (&sketch.cloth, panel))),
    );
    let (shifts, mut out) =
        (shelved(panels.iter().map(|panel| panel.1.outline.points())), Groups(OWN_MARK.into()));
    out.put(0, "SECTION").put(2, "HEADER");
    HEADER.into_iter().for_each(|(name, code, value)| _ = out.put(9, name).put(code, value));
    out.put(0, "ENDSEC").put(0, "SECTION").put(2, "BLOCKS");
    for (index, ((cloth, panel), shift)) in panels.iter().zip(shifts).enumerate() {
        out.entity("BLOCK", CUT_LINE, Vec2::zeros()).put(2, format!("PIECE{index}")).put(70, 0);
        out.panel(
            panel,
            &if sketches.len() > 1 { format!("{cloth} {}", panel.name) } else { panel.name.clone() },
            shift,
        );
        out.put(0, "ENDBLK");
    }
    out.put(0, "ENDSEC").put(0, "SECTION").put(2, "ENTITIES");
    (0..panels.len())
        .for_each(|index| _ = out.entity("INSERT", CUT_LINE, Vec2::zeros()).put(2, format!("PIECE{index}")));
    out.text(Vec2::zeros(), "Units: METRIC");
    out.put(0, "ENDSEC").put(0, "EOF");
    escaped(&out.0)
}
