//! A flat pattern as an AAMA DXF file, at its true size in millimetres. Each panel is a block, with no seam allowance.

use std::fmt::Display;

use crate::description::{PanelSketch, Sketch};
use crate::geometry::mesh::{Contour, corners_of, middle, shelved};
use crate::numerics::math::Vec2;

/// The layers of the cut line, its turn points, its notches, the grain, inner lines, cut-outs and text.
const CUT_LINE: u8 = 1;
const TURN_POINTS: u8 = 2;
const NOTCHES: u8 = 4;
const GRAIN_LINE: u8 = 7;
const INNER_LINES: u8 = 8;
const CUT_OUTS: u8 = 11;
/// Of text (mm).
const HEIGHT: f64 = 10.0;

/// The file's text, to which each group adds its code and its value.
#[derive(Default)]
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
        for (layer, points) in [(TURN_POINTS, &panel.outline.corners()), (NOTCHES, &panel.notches)] {
            points.iter().for_each(|at| _ = self.entity("POINT", layer, at + shift));
        }
        let [low, high] = corners_of(panel.outline.points());
        let half = Vec2::new(panel.grain.cos(), panel.grain.sin()) * ((high - low).min() / 5.0);
        self.entity("LINE", GRAIN_LINE, center - half).point(11, center + half);
        self.text(center, &format!("Piece Name: {name}"));
    }
}

/// With several cloths, a piece is named after its cloth too.
pub fn dxf(sketches: &[Sketch]) -> String {
    let panels = Vec::from_iter(
        sketches.iter().flat_map(|sketch| sketch.panels.iter().map(move |panel| (&sketch.cloth, panel))),
    );
    let (shifts, mut out) = (shelved(panels.iter().map(|own| own.1.outline.points())), Groups::default());
    out.put(999, "selvedge").put(0, "SECTION").put(2, "BLOCKS");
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
    out.0
}
