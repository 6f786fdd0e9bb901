//! Cuts a polygon into triangles.

use crate::numerics::math::Vec3;

/// A triangle with less than this share of the polygon's area has none.
const FLAT: f64 = 1e-9;

/// The triangles, as places in `corners`. There are none if the polygon crosses itself.
pub fn triangulate(corners: &[Vec3]) -> Option<Vec<[usize; 3]>> {
    let count = corners.len();
    let fan = |hub: usize| {
        (1..count - 1).map(move |step| [hub, hub + step, hub + step + 1].map(|corner| corner % count))
    };
    let area = |[a, b, c]: [usize; 3]| (corners[b] - corners[a]).cross(&(corners[c] - corners[a]));
    let normal: Vec3 = fan(0).map(area).sum();
    let share = |triangle: [usize; 3]| area(triangle).dot(&normal) / normal.norm_squared();
    let hub_with = |least: f64| {
        (0..count)
            .find(|&hub| fan(hub).all(|triangle| count == 3 || share(triangle) >= least))
            .map(|hub| fan(hub).collect())
    };
    // One with no area is left for the checks of the whole mesh.
    let collapsed = || fan(0).all(|triangle| area(triangle) == Vec3::zeros()).then(|| fan(0).collect());
    hub_with(FLAT).or_else(|| clip_ears(corners, share)).or_else(|| hub_with(0.0)).or_else(collapsed)
}

/// Cuts off, again and again, a corner whose triangle holds no other corner.
fn clip_ears(corners: &[Vec3], share: impl Fn([usize; 3]) -> f64) -> Option<Vec<[usize; 3]>> {
    let (mut left, mut triangles, mut start) = (Vec::from_iter(0..corners.len()), Vec::new(), 0);
    while left.len() >= 3 {
        let ear = |place: usize| [0, 1, 2].map(|step| left[(place + step) % left.len()]);
        let is_ear = |&place: &usize| {
            let [a, b, c] = ear(place);
            let is_inside = |&other: &usize| {
                [a, b, c].iter().all(|&corner| corners[corner] != corners[other])
                    && [[a, b], [b, c], [c, a]].iter().all(|&[from, to]| share([from, to, other]) > -FLAT)
            };
            share([a, b, c]) >= FLAT && !left.iter().any(is_inside)
        };
        start = (start..start + left.len()).find(is_ear)? % left.len();
        triangles.push(ear(start));
        left.remove((start + 1) % left.len());
    }
    Some(triangles)
}
