//! The lines that an SVG document shows, in its user's unit with y up.

use std::collections::HashMap;
use std::f64::consts::PI;
use std::str::FromStr;

use nalgebra::Matrix3;
use roxmltree::Node;
use simplecss::{AttributeOperator, DeclarationTokenizer, PseudoClass, StyleSheet};
use svgtypes::{
    Length, LengthUnit, PathParser, PathSegment, PointsParser, SimplePathSegment, SimplifyingPathParser,
    Transform,
};

use super::file::Fault;
use crate::geometry::mesh::{Polyline, arc, bezier};
use crate::numerics::math::Vec2;

pub const SAVE_AGAIN: &str = "save it again as plain SVG";
/// Elements may be nested or used to this depth, and may make this many elements and points in all.
const DEEPEST: usize = 64;
const MOST_DRAWN: usize = 2_000_000;
/// No page is this many units across. An arc that is would be cut into curves without end.
const FARTHEST: f64 = 1e9;

/// One element. A `use` of a notch is a line of one point.
pub struct Shape<'a> {
    pub node: Node<'a, 'a>,
    /// The element's name, or else that of the nearest group that has one.
    pub name: Option<&'a str>,
    pub lines: Vec<Polyline>,
}

pub fn shapes<'a>(root: Node<'a, 'a>) -> Result<Vec<Shape<'a>>, Fault> {
    let mut page = Page { by_id: HashMap::new(), sheet: StyleSheet::new(), shapes: Vec::new(), drawn: 0 };
    for node in root.descendants() {
        page.by_id.extend(node.attribute("id").map(|id| (id, node)));
        if node.parent_element().is_some_and(|parent| parent.has_tag_name("style")) {
            page.sheet.parse_more(node.text().unwrap_or_default());
        }
    }
    let upright = Matrix3::new_nonuniform_scaling(&Vec2::new(1.0, -1.0));
    root.children().try_for_each(|child| page.add(child, upright, None, 0))?;
    Ok(page.shapes)
}

struct Page<'a> {
    by_id: HashMap<&'a str, Node<'a, 'a>>,
    sheet: StyleSheet<'a>,
    shapes: Vec<Shape<'a>>,
    drawn: usize,
}

impl<'a> Page<'a> {
    fn add(
        &mut self,
        node: Node<'a, 'a>,
        outer: Matrix3<f64>,
        name: Option<&'a str>,
        depth: usize,
    ) -> Result<(), Fault> {
        self.drawn += 1;
        let fault = |problem: &str| {
            Fault::new(problem, SAVE_AGAIN)
                .at_line(node.document().text_pos_at(node.range().start).row as usize)
        };
        if depth > DEEPEST || self.drawn > MOST_DRAWN {
            return Err(fault("draws too much, or uses an element inside itself"));
        }
        if !node.is_element()
            || self.property(node, "display") == Some("none")
            || self.property(node, "visibility") == Some("hidden")
        {
            return Ok(());
        }
        let Transform { a, b, c, d, e, f } =
            Transform::from_str(node.attribute("transform").unwrap_or_default())
                .map_err(|error| fault(&format!("has a transform that cannot be read: {error}")))?;
        let (transform, name) =
            (outer * Matrix3::new(a, c, e, b, d, f, 0.0, 0.0, 1.0), stated_name(node).or(name));
        let mut lines = match node.tag_name().name() {
            "g" | "a" | "switch" => {
                return node.children().try_for_each(|child| self.add(child, transform, name, depth + 1));
            }
            "use" => {
                let at = Vec2::from(
                    numbers(node, ["x", "y"]).ok_or_else(|| fault("has a place that is no number"))?,
                );
                if !link(node).contains("notch") {
                    let used = self.by_id.get(link(node)).copied();
                    return used.map_or(Ok(()), |used| {
                        self.add(used, transform * Matrix3::new_translation(&at), name, depth + 1)
                    });
                }
                vec![vec![at]]
            }
            _ => lines(node).ok_or_else(|| fault("has a shape that cannot be read"))?,
        };
        for point in lines.iter_mut().flatten() {
            (*point, self.drawn) = (transform.transform_point(&(*point).into()).coords, self.drawn + 1);
        }
        if !lines.iter().flatten().all(|point| point.norm() < FARTHEST) {
            return Err(fault("has a shape of an absurd size"));
        }
        self.shapes.push(Shape { node, name, lines });
        Ok(())
    }

    /// A property from the node's `style`, or else from the style sheet, or else from an attribute.
    fn property(&self, node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
        let rules = self.sheet.rules.iter().filter(|rule| {
            rule.declarations.iter().any(|its| its.name == name) && rule.selector.matches(&Styled(node))
        });
        let stated = rules
            .flat_map(|rule| rule.declarations.iter().copied())
            .chain(DeclarationTokenizer::from(node.attribute("style").unwrap_or_default()));
        stated.filter(|its| its.name == name).last().map(|its| its.value).or(node.attribute(name))
    }
}

struct Styled<'a>(Node<'a, 'a>);

impl simplecss::Element for Styled<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.has_tag_name(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, _: PseudoClass<'_>) -> bool {
        false
    }
}

/// The id of what it uses.
pub fn link<'a>(node: Node<'a, 'a>) -> &'a str {
    node.attributes()
        .find(|attribute| attribute.name() == "href")
        .map_or("", |link| link.value().trim_start_matches('#'))
}

/// A node's label, or an id that no editor has made up. FreeSewing's ids end with the part's name.
pub fn stated_name<'a>(node: Node<'a, 'a>) -> Option<&'a str> {
    let name = node
        .attributes()
        .find(|attribute| attribute.name() == "label")
        .map(|label| label.value())
        .or(node.attribute("id"))?;
    let stem = name
        .trim_end_matches(|letter: char| letter.is_ascii_digit() || "-_ ".contains(letter))
        .to_lowercase();
    let is_made_up = [node.tag_name().name(), "path", "layer", "fs", ""].contains(&&*stem);
    if name.starts_with("fs-") { name.rsplit('.').next() } else { Some(name) }.filter(|_| !is_made_up)
}

/// The length of a unit that is no pixel and no share.
pub fn metres(unit: LengthUnit) -> Option<f64> {
    match unit {
        LengthUnit::Mm => Some(1e-3),
        LengthUnit::Cm => Some(1e-2),
        LengthUnit::In => Some(0.0254),
        LengthUnit::Pt => Some(0.0254 / 72.0),
        LengthUnit::Pc => Some(0.0254 / 6.0),
        _ => None,
    }
}

/// Some attributes as lengths in the user's unit. One that is missing is zero.
fn numbers<const N: usize>(node: Node<'_, '_>, keys: [&str; N]) -> Option<[f64; N]> {
    let number = |key: &str| {
        let length = Length::from_str(node.attribute(key).unwrap_or("0"))
            .ok()
            .filter(|length| length.unit != LengthUnit::Percent)?;
        Some(length.number * metres(length.unit).map_or(1.0, |metres| metres * 96.0 / 0.0254))
    };
    keys.map(number).into_iter().collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// A shape's lines, unless it is malformed. An element that is no shape has no lines, and nor has a background.
fn lines(node: Node<'_, '_>) -> Option<Vec<Polyline>> {
    let points = || {
        Polyline::from_iter(
            PointsParser::from(node.attribute("points").unwrap_or_default()).map(|(x, y)| Vec2::new(x, y)),
        )
    };
    let ellipse = |[x, y, across, down]: [f64; 4]| {
        let halves = [1.0, -1.0].map(|side| arc([Vec2::x() * side, Vec2::x() * -side], PI));
        halves.concat().iter().map(|at| Vec2::new(x + across * at.x, y + down * at.y)).collect()
    };
    let mut lines = match node.tag_name().name() {
        "path" => path(node.attribute("d").unwrap_or_default())?,
        "polyline" => vec![points()],
        "polygon" => vec![points().into_iter().chain(points().first().copied()).collect()],
        "line" => vec![vec![numbers(node, ["x1", "y1"])?.into(), numbers(node, ["x2", "y2"])?.into()]],
        "rect" if node.attribute("width") != Some("100%") => {
            let [x, y, width, height] = numbers(node, ["x", "y", "width", "height"])?;
            vec![
                [[x, y], [x + width, y], [x + width, y + height], [x, y + height], [x, y]]
                    .map(Vec2::from)
                    .into(),
            ]
        }
        "circle" => vec![ellipse(numbers(node, ["cx", "cy", "r", "r"])?)],
        "ellipse" => vec![ellipse(numbers(node, ["cx", "cy", "rx", "ry"])?)],
        _ => Vec::new(),
    };
    lines.iter_mut().for_each(Vec::dedup);
    lines.retain(|line| line.len() > 1);
    Some(lines)
}

fn path(data: &str) -> Option<Vec<Polyline>> {
    for segment in PathParser::from(data) {
        if let PathSegment::EllipticalArc { rx, ry, x, y, .. } = segment.ok()? {
            // Radii that are too short are scaled up together, so their ratio counts too.
            [rx, ry, x, y, rx / ry, ry / rx]
                .iter()
                .all(|size| size.abs() < FARTHEST || rx * ry == 0.0)
                .then_some(())?;
        }
    }
    let (mut lines, mut line, mut count) = (Vec::new(), Polyline::new(), 0);
    for segment in SimplifyingPathParser::from(data) {
        let (last, known, at) = (line.last().copied().unwrap_or_default(), line.len(), Vec2::new);
        match segment.ok()? {
            SimplePathSegment::MoveTo { x, y } => lines.push(std::mem::replace(&mut line, vec![at(x, y)])),
            SimplePathSegment::LineTo { x, y } => line.push(at(x, y)),
            SimplePathSegment::Quadratic { x1, y1, x, y } => {
                line.extend(bezier(&[last, at(x1, y1), at(x, y)]))
            }
            SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => {
                line.extend(bezier(&[last, at(x1, y1), at(x2, y2), at(x, y)]))
            }
            SimplePathSegment::ClosePath => line.extend(line.first().copied()),
        }
        count += line.len().saturating_sub(known);
        (count <= MOST_DRAWN && line.last().is_none_or(|end| end.norm() < FARTHEST)).then_some(())?;
    }
    lines.push(line);
    Some(lines)
}
