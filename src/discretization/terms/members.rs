//! The elements of cables, battens and sheets.

use std::sync::Arc;

use super::parts::Parts;
use super::springs::add_anchor;
use super::track::Track;
use crate::description::{CutCloth, Member, ModelError, Part, Trim};
use crate::discretization::member::BuiltMember;
use crate::discretization::piece::Piece;
use crate::element::{Bend, Membrane, Node, Strand, StrandLaw};
use crate::numerics::math::{Vec3, is_finite, is_non_negative, is_positive};

/// A batten with no stiffness of its own is this many times as long as its radius of gyration, which is usual for battens and spars.
const SLENDERNESS: f64 = 300.0;

/// What does not depend on the mesh.
pub fn check(cloth: &CutCloth) -> Result<(), ModelError> {
    for (member, part) in cloth.members() {
        let rigidity = member.rigidity;
        part.require(
            member.stiffness.is_some() || rigidity.is_some() || matches!(member.trim(), Trim::Load(_)),
            "has no stiffness",
            "give its tension over its strain, as in stiffness = \"200 kN\"",
        )?;
        let is_trimmed = match member.trim() {
            Trim::Length(value) | Trim::Load(value) => is_positive(value),
            Trim::Tension(tension) => tension.is_finite() && (tension >= 0.0 || rigidity.is_some()),
        };
        part.require(
            is_trimmed
                && member.stiffness.into_iter().chain(rigidity).all(is_positive)
                && is_non_negative(member.weight)
                && member.fixed_points().iter().all(is_finite),
            "has an impossible value",
            "give a stiffness, a rigidity, a length and a load above zero; only a batten's tension can be below",
        )?;
        part.require(
            rigidity.is_none()
                || !(member.is_sliding
                    || matches!(member.trim(), Trim::Load(_))
                    || !member.fixed_points().is_empty()),
            "a batten cannot slide, keep a load or run on to an anchor",
            "give it a length or a tension, and hold it with pins or sheets",
        )?;
        part.require(
            cloth.tear.is_none(),
            "cannot follow cloth that tears",
            "leave out `tear`, or use springs",
        )?;
    }
    Ok(())
}

pub fn add(cloth: &CutCloth, tracks: &[Track], piece: &Piece, parts: &mut Parts) -> Result<(), ModelError> {
    for ((member, part), track) in cloth.members().zip(tracks) {
        let name = &member.name;
        part.require(
            !name.is_empty()
                && !name.contains(char::is_control)
                && parts.members.iter().all(|other| other.name != *name),
            format!("the name {name:?} is empty, unprintable or taken"),
            "give each cable, tape, batten and sheet its own name",
        )?;
        let (path, strands, line) = anchored(member, part, track, piece, parts)?;
        let laws = laws(member, &strands, line, part)?;
        let (strands, laws) = elements(member, &strands, laws, parts);
        let bends = bends(member, track, &path);
        parts.terms.add_shared("member", &strands);
        parts.terms.add("member", bends.clone());
        parts.members.push(BuiltMember {
            name: name.clone(),
            cloth: piece.index,
            kind: part.key().0,
            path,
            strands,
            laws,
            bends,
        });
    }
    Ok(())
}

/// Its nodes and strands with those that run on to its anchors, and the length of them all as it was given.
fn anchored(
    member: &Member,
    part: Part,
    track: &Track,
    piece: &Piece,
    parts: &mut Parts,
) -> Result<(Vec<Node>, Vec<Strand>, f64), ModelError> {
    let (mut path, mut strands) =
        (Vec::from_iter(track.vertices.iter().map(|&vertex| piece.node(vertex))), track.strands.clone());
    let mut line = track.as_given * strands.iter().map(Strand::span).sum::<f64>();
    let ends = [0, path.len() - 1].map(|end| (path[end], piece.surface.positions[track.vertices[end]]));
    let mut is_taken = [false; 2];
    for (index, &point) in member.fixed_points().iter().enumerate() {
        let end = usize::from((ends[1].1 - point).norm() < (ends[0].1 - point).norm());
        let distance = (ends[end].1 - point).norm();
        part.require(
            is_positive(distance) && !std::mem::replace(&mut is_taken[end], true),
            "has an anchor that is on its end, or two that are nearest to one end",
            "give each end at most one, a little way off; to hold the end itself, pin it",
        )?;
        let name = if member.fixed_points().len() == 1 {
            member.name.clone()
        } else {
            format!("{}.anchor{index}", member.name)
        };
        parts.check_support(&name, part)?;
        let anchor = add_anchor(name, point, parts);
        parts.links.push(([anchor, ends[end].0], distance));
        path.insert(end * path.len(), anchor);
        let place = end * strands.len();
        strands.splice(place..place, Strand::of_edge(&[(anchor, point), ends[end]]));
        line += distance;
    }
    Ok((path, strands, line))
}

/// Each strand has its share of the member's length. `line` is their length as it was given.
fn laws(member: &Member, strands: &[Strand], line: f64, part: Part) -> Result<Vec<StrandLaw>, ModelError> {
    let rigidity = member.rigidity.unwrap_or(0.0);
    let stiffness = member.stiffness.unwrap_or(rigidity * (SLENDERNESS / line).powi(2));
    let (ratio, stiffness, load) = match member.trim() {
        Trim::Length(length) => (length / line, stiffness, 0.0),
        Trim::Tension(tension) => (1.0 / (1.0 + tension / stiffness), stiffness, 0.0),
        Trim::Load(load) => (1.0, 0.0, load),
    };
    part.require(
        is_positive(ratio),
        "would be crushed by its own compression",
        "give it less, or more stiffness",
    )?;
    let law = |strand: &Strand| {
        let (span, length) = (strand.span(), strand.span() * ratio);
        StrandLaw { span, length, stiffness: stiffness / length, load, goes_slack: rigidity == 0.0 }
    };
    Ok(strands.iter().map(law).collect())
}

/// In a cable that slides, an unknown length slips past the end of each strand, which evens their tensions. They would leave those unknowns
/// undecided if they went slack. So they have half the cable's compliance and never do, and a take-up at its end has the other half, and does.
fn elements(
    member: &Member,
    strands: &[Strand],
    laws: Vec<StrandLaw>,
    parts: &mut Parts,
) -> (Arc<[Membrane]>, Vec<StrandLaw>) {
    if !member.is_sliding || matches!(member.trim(), Trim::Load(_)) {
        return (strands.iter().zip(&laws).map(|(strand, &law)| strand.element(law, [])).collect(), laws);
    }
    let slips = Vec::from_iter(strands.iter().map(|_| parts.nodes.scalar()));
    let stiffness = 2.0 / laws.iter().map(|law| 1.0 / law.stiffness).sum::<f64>();
    let take_up = StrandLaw { span: 0.0, length: 0.0, stiffness, load: 0.0, goes_slack: true };
    parts.terms.add("member", vec![Strand::default().element(take_up, [(slips[slips.len() - 1], -1.0)])]);
    let laws = Vec::from_iter(laws.into_iter().map(|law| StrandLaw {
        stiffness: 2.0 * law.stiffness,
        goes_slack: false,
        ..law
    }));
    let element = |index: usize| {
        let before = index.checked_sub(1).map(|before| (slips[before], -1.0));
        strands[index].element(laws[index], before.into_iter().chain([(slips[index], 1.0)]))
    };
    ((0..strands.len()).map(element).collect(), laws)
}

fn bends(member: &Member, track: &Track, path: &[Node]) -> Vec<Bend> {
    let Some(rigidity) = member.rigidity else { return Vec::new() };
    let (lengths, count, is_loop) = (&track.lengths, track.lengths.len(), path.first() == path.last());
    // An edge that is pinned does not bend, so it is no part of the length that a node stands for.
    let free = |edge: usize| if track.is_held[edge] { 0.0 } else { lengths[edge] / 2.0 };
    let inner = (0..count - usize::from(!is_loop)).map(|edge| [edge, (edge + 1) % count]);
    let inner = inner.filter(|&[a, b]| free(a) + free(b) > 0.0).map(|[a, b]| Bend {
        nodes: [path[a], path[b], path[b + 1]],
        inverses: [1.0 / lengths[a], 1.0 / lengths[b]],
        clamped: Vec3::zeros(),
        stiffness: rigidity / (free(a) + free(b)),
    });
    let ends = [(0, [0, 1]), (count - 1, [count, count - 1])].into_iter().zip(track.clamps);
    let clamped =
        ends.filter(|end| free(end.0.0) > 0.0 && !is_loop).filter_map(|((edge, [end, next]), direction)| {
            Some(Bend {
                nodes: [path[end], path[end], path[next]],
                inverses: [0.0, 1.0 / lengths[edge]],
                clamped: direction?,
                stiffness: rigidity / free(edge),
            })
        });
    inner.chain(clamped).collect()
}
