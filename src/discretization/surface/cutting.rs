//! Meshes a cloth's panels, and finds their sides.

use nalgebra::Affine3;

use crate::description::{CutCloth, Lips, ModelError, Panel, Part, Stage};
use crate::discretization::rims::rim;
use crate::geometry::mesh::{Contour, Curve, Mesh, Shape, Surface, length};
use crate::numerics::math::Vec2;
use crate::numerics::sorting::Sorting;

/// An edge of a curved outline that is shorter than this share of the mesh's is too short to get a vertex at each end.
/// Pattern tools leave such edges where seams nearly meet, and each would need hundreds of tiny triangles round it.
const SHORT: f64 = 0.25;

/// The mesh follows a line if it misses its ends and its length by less than this share of that. Ends are moved onto an outline that is near.
const ASTRAY: f64 = 0.05;

/// A named stretch of a panel's outline, or a line inside it.
pub struct Side {
    /// The panel's, and its own.
    pub names: [String; 2],
    /// In order, until the seams are closed.
    pub vertices: Vec<usize>,
}

impl Side {
    pub fn full_name(&self) -> String {
        self.names.join(".")
    }
}

/// One mesh of all the panels, each triangle's panel, and the named sides.
pub fn cut_panels(cloth: &CutCloth) -> Result<(Mesh, Vec<usize>, Vec<Side>), ModelError> {
    let (mut positions, mut triangles, mut uvs, mut panel_of, mut sides) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let strengthened =
        if let Stage::StandIn(followed) = &cloth.stage { followed.clone() } else { cloth.strengthened() };
    for (index, (panel, corners)) in cloth.panels.iter().zip(merged_corners(cloth)).enumerate() {
        let (part, first) = (Part::Listed("panel", index), positions.len());
        let Some(shape) = panel.shape().map(|shape| shape.merging(&corners.stands_for)) else { continue };
        let is_unique = cloth.panels[..index].iter().all(|other| other.name != panel.name);
        part.require(
            is_unique && is_plain(&panel.name),
            format!("the name {:?} is taken or cannot be used", panel.name),
            "give each panel its own name, with no dot or leading minus",
        )?;
        let warp = panel.grain.map_or(cloth.warp.xy(), |angle| Vec2::new(angle.cos(), angle.sin()));
        let guides =
            panel.lines.iter().map(|line| Curve::line(line.1.iter().map(|&point| point.into()).collect()));
        let shape = guides.fold(shape, |shape, guide| shape.guide(guide, f64::MAX));
        let rims = Vec::from_iter(
            strengthened.iter().filter_map(|selection| rim(&shape, &Affine3::identity(), selection)),
        );
        let meshed = |shape: &Shape| shape.mesh_along(warp.try_normalize(0.0));
        let guided = (!rims.is_empty())
            .then(|| meshed(&rims.iter().fold(shape.clone(), Shape::following)).ok())
            .flatten();
        let mesh = guided.filter(Mesh::is_sound).map_or_else(|| meshed(&shape), Ok).map_err(|error| {
            part.error(format!("panel {:?}: {error}", panel.name), "check the shape's points and lengths")
        })?;
        for (name, vertices) in outline_sides(panel, &shape, &corners, &mesh, part)? {
            sides.push(Side {
                names: [panel.name.clone(), name],
                vertices: vertices.iter().map(|vertex| first + vertex).collect(),
            });
        }
        triangles.extend(mesh.triangles.iter().map(|corners| corners.map(|vertex| first + vertex)));
        panel_of.resize(triangles.len(), index);
        positions.extend(mesh.positions);
        uvs.extend(mesh.uvs);
    }
    let mesh = Mesh::new(positions, triangles)
        .map_err(|error| Part::Key("mesh").error(error, "give a mesh, or at least one panel"))?;
    Ok((Mesh { uvs, ..mesh }, panel_of, sides))
}

fn is_plain(name: &str) -> bool {
    !(name.is_empty() || name.contains('.') || name.starts_with('-'))
}

/// Which of an outline's corners get a vertex.
#[derive(Default)]
struct Corners {
    outline: Contour,
    /// For each edge.
    is_short: Vec<bool>,
    /// For each corner: itself, or the other end of a short edge.
    stands_for: Vec<usize>,
}

impl Corners {
    fn new(shape: &Shape) -> Self {
        let outline = shape.contour();
        let is_short =
            outline.edges.iter().map(|edge| shape.is_curved() && length(edge) < SHORT * shape.edge());
        Self { is_short: is_short.collect(), stands_for: (0..outline.edges.len()).collect(), outline }
    }

    /// A corner takes part in one merger at most, so that a run of short edges is not lost whole.
    fn can_merge(&self, edge: usize) -> bool {
        let count = self.stands_for.len();
        let is_single = |corner: usize| self.stands_for.iter().filter(|&&other| other == corner).count() == 1;
        self.is_short[edge] && count > 3 && is_single(edge) && is_single((edge + 1) % count)
    }

    /// The sharper corner stays.
    fn merge(&mut self, edge: usize) {
        let mut ends = [edge, (edge + 1) % self.stands_for.len()];
        ends.order_by(|&a, &b| self.outline.turn_at(a).total_cmp(&self.outline.turn_at(b)));
        self.stands_for[ends[0]] = ends[1];
    }
}

/// Merges the ends of short edges. Where one is a whole lip, that is done for both lips or for neither.
fn merged_corners(cloth: &CutCloth) -> Vec<Corners> {
    let mut panels: Vec<_> =
        cloth.panels.iter().map(|panel| panel.shape().map(Corners::new).unwrap_or_default()).collect();
    for seam in &cloth.seams {
        let Lips::Sides(lips) = &seam.lips else { continue };
        let lips = lips.iter().map(|names| {
            let sides = names.iter().filter_map(|name| cloth.side(name));
            let edges = |(panel, ends): (usize, _)| {
                panels[panel].outline.between(ends).into_iter().map(move |edge| (panel, edge))
            };
            Vec::from_iter(sides.flat_map(edges))
        });
        let lips = Vec::from_iter(lips);
        if let [&[first], &[second]] = Vec::from_iter(lips.iter().map(Vec::as_slice))[..]
            && first.0 != second.0
            && [first, second].iter().all(|&(panel, edge)| panels[panel].can_merge(edge))
        {
            [first, second].iter().for_each(|&(panel, edge)| panels[panel].merge(edge));
        }
        for lip in lips {
            if lip.iter().all(|&(panel, edge)| panels[panel].is_short[edge]) {
                lip.iter().for_each(|&(panel, edge)| panels[panel].is_short[edge] = false);
            }
        }
    }
    for corners in &mut panels {
        for edge in 0..corners.is_short.len() {
            if corners.can_merge(edge) {
                corners.merge(edge);
            }
        }
    }
    panels
}

fn outline_sides(
    panel: &Panel,
    shape: &Shape,
    corners: &Corners,
    mesh: &Mesh,
    part: Part,
) -> Result<Vec<(String, Vec<usize>)>, ModelError> {
    let surface = mesh.clean().map_err(|error| part.error(error, "give shorter edges"))?.surface;
    let (places, is_anticlockwise) = (shape.corners(), corners.outline.signed_area() > 0.0);
    let vertex_at = |corner: usize| {
        let place = places.get(*corners.stands_for.get(corner)?)?;
        let vertices = surface.triangles.as_flattened().iter().zip(surface.uvs.as_flattened());
        vertices
            .min_by(|a, b| (a.1 - place).norm().total_cmp(&(b.1 - place).norm()))
            .map(|nearest| *nearest.0)
    };
    let side = |(name, ends): &(String, [usize; 2])| {
        part.require(is_plain(name), format!("{name:?} cannot name a side"), "use no dot or leading minus")?;
        let vertices = match ends.map(vertex_at) {
            [Some(from), Some(to)]
                if from == to && ends[1] == (ends[0] + 1) % places.len() && places.len() > 1 =>
            {
                Some(vec![from])
            }
            [from, to] => from.zip(to).and_then(|(from, to)| surface.rim(from, to, is_anticlockwise)),
        };
        let missing = || {
            part.error(
                format!(
                    "side {name:?} runs between the corners {ends:?}, but the outline has {}",
                    places.len()
                ),
                "count the outline's corners from zero",
            )
        };
        Ok((name.clone(), vertices.ok_or_else(missing)?))
    };
    let line = |(name, points): &(String, Vec<Vec2>)| {
        let is_unique = panel.sides.iter().all(|side| side.0 != *name);
        part.require(
            is_plain(name) && is_unique,
            format!("{name:?} cannot name a line"),
            "use no dot or leading minus, and no side's name",
        )?;
        let astray = || {
            part.error(
                format!("the line {name:?} leaves the panel, or has no length"),
                "give two or more points of the panel, in its own axes",
            )
        };
        Ok((name.clone(), along_line(&surface, points).ok_or_else(astray)?))
    };
    let corners =
        panel.corners.iter().map(|(name, corner)| Ok((name.clone(), Vec::from_iter(vertex_at(*corner)))));
    panel.sides.iter().map(side).chain(panel.lines.iter().map(line)).chain(corners).collect()
}

/// The vertices on a line through points of the UVs, in order, if edges lead all along it.
fn along_line(surface: &Surface, points: &[Vec2]) -> Option<Vec<usize>> {
    let mut places = vec![Vec2::zeros(); surface.positions.len()];
    surface
        .triangles
        .as_flattened()
        .iter()
        .zip(surface.uvs.as_flattened())
        .for_each(|(&vertex, &uv)| places[vertex] = uv);
    let flat = Surface { positions: places.iter().map(|place| place.push(0.0)).collect(), ..surface.clone() };
    let nearest = |point: Vec2| {
        (0..places.len()).min_by(|&a, &b| (places[a] - point).norm().total_cmp(&(places[b] - point).norm()))
    };
    let mut line = vec![nearest(*points.first()?)?];
    for ends in points.windows(2) {
        let way = flat.way(line[line.len() - 1], nearest(ends[1])?)?;
        let (found, wanted) =
            (Vec::from_iter(way.iter().map(|&vertex| places[vertex])), (ends[1] - ends[0]).norm());
        let miss = (found[0] - ends[0]).norm()
            + (found[found.len() - 1] - ends[1]).norm()
            + (length(&found) - wanted).abs();
        (miss <= ASTRAY * wanted).then_some(())?;
        line.extend(&way[1..]);
    }
    (line.len() > 1).then_some(line)
}
