//! A mesh that is laid on a cloth's, as named arrays. It is stored whole, so that a later release may lay meshes in another way.

use crate::document::Record;
use crate::geometry::mesh::{Place, Remeshing, Surface, Wing};

pub fn record(laid: &Remeshing) -> Record {
    // Zero stands for none.
    let from_one = |index: Option<usize>| index.map_or(0, |index| index + 1);
    let mut record = Record::default();
    record.put_integers("triangles", laid.triangles.concat());
    record.put_integers("copies", laid.copies.iter().copied().map(from_one).collect());
    let sides = laid.parents.iter().flatten().map(|side| side.map(|side| 3 * side.triangle + side.corner));
    record.put_integers("parents", sides.map(from_one).collect());
    for (name, places) in
        [("homes", &Vec::from_iter(laid.homes.iter().flatten().copied().map(Some))), ("places", &laid.places)]
    {
        let triangles = places.iter().map(|place| place.map(|place| place.triangle));
        record.put_integers(&format!("{name}/triangle"), triangles.map(from_one).collect());
        record.put_numbers(
            &format!("{name}/weights"),
            places.iter().flatten().flat_map(|place| &place.at).copied().collect(),
        );
    }
    for (index, [vertices, triangles]) in laid.marked.iter().enumerate() {
        record.put_integers(&format!("mark/{index}/vertices"), vertices.clone());
        record.put_integers(&format!("mark/{index}/triangles"), triangles.clone());
    }
    record
}

/// There is none if it does not fit the `given` surface.
pub fn remeshing(record: &Record, given: &Surface) -> Option<Remeshing> {
    let below = |record: &Record, name: &str, end: usize| {
        record.integers(name).filter(|all| all.iter().all(|&index| index < end)).map(Vec::from)
    };
    let optional = |name: &str, count: usize| {
        Some(Vec::from_iter(below(record, name, count + 1)?.iter().map(|index| index.checked_sub(1))))
    };
    let places = |name: &str, count: usize| {
        let mut weights = record.rows::<3>(&format!("{name}/weights"))?.iter();
        let mut place = |triangle| Some(Place { triangle, at: (*weights.next()?).into() });
        Some(Vec::from_iter(
            optional(&format!("{name}/triangle"), count)?.into_iter().map(|triangle| place(triangle?)),
        ))
    };
    let copies = optional("copies", given.positions.len())?;
    let triangles = below(record, "triangles", copies.len())?.as_chunks().0.to_vec();
    let sides = optional("parents", 3 * given.triangles.len())?;
    let wing = |side: Option<usize>| side.map(|side| Wing { triangle: side / 3, corner: side % 3 });
    let marked = |mark: &Record| {
        Some([below(mark, "vertices", copies.len())?, below(mark, "triangles", triangles.len())?])
    };
    let laid = Remeshing {
        homes: places("homes", given.triangles.len())?
            .into_iter()
            .collect::<Option<Vec<_>>>()?
            .as_chunks()
            .0
            .to_vec(),
        parents: sides.as_chunks().0.iter().map(|sides| sides.map(wing)).collect(),
        places: places("places", triangles.len())?,
        marked: record.parts("mark").iter().map(marked).collect::<Option<_>>()?,
        copies,
        triangles,
    };
    let count = laid.triangles.len();
    ([laid.homes.len(), laid.parents.len(), laid.places.len()] == [count, count, given.positions.len()])
        .then_some(laid)
}
