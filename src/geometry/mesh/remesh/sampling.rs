//! Chooses the carrier's vertices that the new mesh keeps.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::carrier::Carrier;
use super::opened::Opened;

/// No inner vertex is nearer to another than this share of its size. The mean edge is then about the size.
const SPACING: f64 = 0.85;
/// A vertex's distance is followed out to this many sizes.
const REACH: f64 = 1.5;

/// For each vertex, whether it is kept.
pub fn kept(carrier: &Carrier<'_>, opened: &Opened) -> Vec<bool> {
    let mut kept = opened.is_corner.clone();
    along_lines(carrier, opened, &mut kept);
    between_lines(carrier, opened, &mut kept);
    kept
}

/// Divides each line evenly, from corner to corner.
fn along_lines(carrier: &Carrier<'_>, opened: &Opened, kept: &mut [bool]) {
    let (edges, mut is_walked) = (&carrier.surface.edges, vec![false; carrier.surface.edges.len()]);
    let mut marks = vec![Vec::new(); kept.len()];
    opened.wedges.iter().for_each(|wedge| marks[wedge.vertex].extend(&wedge.touched));
    // What is left after the corners are loops without any.
    for start in (0..kept.len()).filter(|&vertex| opened.is_corner[vertex]).chain(0..kept.len()) {
        for &first in &opened.arms[start] {
            // Each vertex, with its distance from the start in sizes.
            let (mut way, mut arm) = (vec![(start, 0.0)], Some(first));
            while let Some((next, edge)) = arm.filter(|arm| !std::mem::replace(&mut is_walked[arm.1], true)) {
                let size = edges[edge].ends.iter().map(|&end| carrier.sizes[end]).sum::<f64>() / 2.0;
                way.push((next, way[way.len() - 1].1 + carrier.length(&edges[edge]) / size));
                arm = opened.arms[next].iter().copied().find(|arm| arm.1 != edge && !opened.is_corner[next]);
            }
            let [_, .., (end, length)] = way[..] else { continue };
            let of_line = carrier.marks_along(edges[first.1].first);
            let is_shortcut =
                marks[start].iter().any(|mark: &usize| marks[end].contains(mark) && !of_line.contains(mark));
            let count = length.round().max(if start == end { 3.0 } else { 1.0 + f64::from(is_shortcut) });
            for aim in (0..count as usize).map(|part| length * part as f64 / count) {
                let after = way.partition_point(|entry| entry.1 < aim).max(1);
                kept[way[after - usize::from(aim - way[after - 1].1 < way[after].1 - aim)].0] = true;
            }
        }
    }
}

/// Advances from the lines, always to the nearest vertex that has room.
fn between_lines(carrier: &Carrier<'_>, opened: &Opened, kept: &mut [bool]) {
    let (sheet, wedges) = (&opened.sheet, &opened.wedges);
    // For each wedge, its distance in sizes from the nearest that is kept. Such numbers sort as their bits do.
    let mut room = vec![f64::INFINITY; wedges.len()];
    let mut front =
        BinaryHeap::from_iter((0..wedges.len()).map(|wedge| {
            Reverse((if kept[wedges[wedge].vertex] { 0 } else { f64::INFINITY.to_bits() }, wedge))
        }));
    while let Some(Reverse((bits, source))) = front.pop() {
        let vertex = wedges[source].vertex;
        if bits != 0 && (bits != room[source].to_bits() || !opened.arms[vertex].is_empty()) {
            continue;
        }
        (kept[vertex], room[source]) = (true, 0.0);
        let mut reached = vec![source];
        while let Some(wedge) = reached.pop() {
            for next in sheet.stars[wedge].iter().flat_map(|&triangle| sheet.triangles[triangle]) {
                let size = (carrier.sizes[vertex] + carrier.sizes[wedges[next].vertex]) / 2.0;
                let distance = (sheet.points[next] - sheet.points[source]).norm() / size;
                if distance < room[next].min(REACH) {
                    room[next] = distance;
                    reached.push(next);
                    front.extend((distance >= SPACING).then_some(Reverse((distance.to_bits(), next))));
                }
            }
        }
    }
}
