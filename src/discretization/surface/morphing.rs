//! A mesh that was made for one cut, moved onto another.

use std::collections::BTreeSet;

use super::given::Given;
use super::select::select;
use crate::description::{CutCloth, ModelError, Part, Selection};
use crate::geometry::mesh::{Morph, Shape};
use crate::numerics::math::{Vec2, Vec3};

/// A triangle's area may change by up to this factor.
const MOST_CHANGE: f64 = 2.0;

/// `given` is the surface of the `template`, and becomes that of the `cloth`.
pub fn morphed(mut given: Given, template: &CutCloth, cloth: &CutCloth) -> Result<Given, ModelError> {
    let unlike = || Part::Key("mesh").error("its cut is too unlike that of its mesh", "solve it afresh");
    let (shapes, old) = (Vec::from_iter(template.shapes().zip(cloth.shapes())), given.surface.clone());
    let stay = |places: Vec<Vec2>| Vec::from_iter(places.into_iter().map(|place| [place; 2]));
    let mut marks = Vec::from_iter(kept_places(template, &given).into_iter().map(stay));
    for ((marks, before), after) in marks.iter_mut().zip(&template.panels).zip(&cloth.panels) {
        for (before, after) in before.lines.iter().zip(&after.lines) {
            marks.extend(Morph::marks_along(&before.1, &after.1));
        }
    }
    let morph = |((before, after), marks): (&(&Shape, &Shape), &Vec<[Vec2; 2]>)| {
        let [from, to] = [before, after].map(|shape| [vec![shape.contour()], shape.holes()].concat());
        if from == to { Ok(None) } else { Morph::new(&from, &to, marks).map(Some).ok_or_else(unlike) }
    };
    let morphs = shapes.iter().zip(&marks).map(morph).collect::<Result<Vec<_>, _>>()?;
    let placement = if cloth.source.is_some() { cloth.placing.affine() } else { Default::default() };
    // A point's move in its shape, and in space.
    let moves = |shape: usize, uv: Vec2| {
        let shift = morphs[shape].as_ref().map_or(Vec2::zeros(), |morph| morph.shift(uv));
        (shift, placement * (shapes[shape].1.position(uv + shift) - shapes[shape].0.position(uv)))
    };
    // For each vertex, its copies in the shapes with their moves.
    let mut copies = vec![Vec::<(usize, Vec2, (Vec2, Vec3))>::new(); old.positions.len()];
    let mut uvs = old.uvs.clone();
    for (triangle, (corners, uvs)) in old.triangles.iter().zip(&mut uvs).enumerate() {
        let (shape, area) =
            (shape_of(cloth, &given, triangle), |[a, b, c]: [Vec2; 3]| (b - a).perp(&(c - a)));
        for (&vertex, uv) in corners.iter().zip(uvs.iter_mut()) {
            let known = copies[vertex].iter().find(|copy| (copy.0, copy.1) == (shape, *uv)).copied();
            let copy = known.unwrap_or_else(|| (shape, *uv, moves(shape, *uv)));
            copies[vertex].extend(known.is_none().then_some(copy));
            *uv += copy.2.0;
        }
        if !(1.0 / MOST_CHANGE..MOST_CHANGE).contains(&(area(*uvs) / area(old.uvs[triangle]))) {
            return Err(unlike());
        }
    }
    for (position, copies) in given.surface.positions.iter_mut().zip(&copies) {
        *position += copies.iter().map(|copy| copy.2.1 / copies.len() as f64).sum::<Vec3>();
    }
    for bow in &mut given.mesh.bows {
        let [from, to] = bow.ends.map(|end| copies[given.vertex_of[end]][0]);
        for third in 0..2 {
            let share = (third + 1) as f64 / 3.0;
            let (shift, moved) = moves(0, from.1.lerp(&to.1, share) + bow.bulge[third]);
            bow.points[third] += moved;
            bow.bulge[third] += shift - from.2.0.lerp(&to.2.0, share);
        }
    }
    given.mesh.positions = given.vertex_of.iter().map(|&vertex| given.surface.positions[vertex]).collect();
    if given.mesh.uvs.len() == uvs.len() {
        given.mesh.uvs.clone_from(&uvs);
    }
    given.surface.uvs = uvs;
    Ok(given)
}

fn shape_of(cloth: &CutCloth, given: &Given, triangle: usize) -> usize {
    match (&given.pattern, &cloth.source) {
        (Some(pattern), None) => pattern.fabric_of(given.surface.faces[triangle]) - 1,
        _ => 0,
    }
}

/// For each shape, where its kept vertices are in it.
pub fn kept_places(cloth: &CutCloth, given: &Given) -> Vec<Vec<Vec2>> {
    let (kept, mut places) = (kept_vertices(cloth, given), vec![Vec::new(); cloth.shapes().count()]);
    for (triangle, (corners, uvs)) in given.surface.triangles.iter().zip(&given.surface.uvs).enumerate() {
        let of_kept = corners.iter().zip(uvs).filter(|corner| kept.contains(corner.0));
        places[shape_of(cloth, given, triangle)].extend(of_kept.map(|corner| *corner.1));
    }
    places
}

/// The vertices on the rims of regions that are selected by their place, which a change of the cut does not move.
fn kept_vertices(cloth: &CutCloth, given: &Given) -> BTreeSet<usize> {
    let (strengthened, mut kept) = (cloth.strengthened(), BTreeSet::new());
    let is_placed =
        |selection: &&Selection| !matches!(selection, Selection::Side(_) | Selection::Vertices(_));
    for selection in cloth.selections().chain(&strengthened).filter(is_placed) {
        let inside = select(selection, given, Part::Key("mesh")).unwrap_or_default();
        for edge in &given.surface.edges {
            let [first, second] = edge.ends.map(|end| inside.binary_search(&end).is_ok());
            kept.extend((first != second).then_some(edge.ends[usize::from(second)]));
        }
    }
    kept
}
