//! The cubic Lagrange triangle. Places in it are barycentric.

use nalgebra::SVector;

use crate::numerics::math::Vec3;

/// Each node's place, in thirds: the corners, two on the side that faces each corner, and the centre.
const THIRDS: [[usize; 3]; 10] = [
    [3, 0, 0],
    [0, 3, 0],
    [0, 0, 3],
    [0, 2, 1],
    [0, 1, 2],
    [1, 0, 2],
    [2, 0, 1],
    [2, 1, 0],
    [1, 2, 0],
    [1, 1, 1],
];

/// The nine flat triangles between the nodes.
pub const FACETS: [[usize; 3]; 9] =
    [[0, 7, 6], [7, 8, 9], [8, 1, 3], [6, 9, 5], [9, 3, 4], [5, 4, 2], [7, 9, 6], [8, 3, 9], [9, 4, 5]];

/// The node that is on no side.
pub const CENTRE: usize = 9;

/// The triangle that has a facet. A mesh's facets are numbered triangle by triangle.
pub fn triangle_of(facet: usize) -> usize {
    facet / FACETS.len()
}

pub fn first_facet(triangle: usize) -> usize {
    FACETS.len() * triangle
}

/// The places of a facet's corners in its triangle.
pub fn corners_of(facet: usize) -> [Vec3; 3] {
    FACETS[facet % FACETS.len()].map(place)
}

/// A value at each node.
pub type Net<const D: usize> = [SVector<f64, D>; 10];
/// How far a curve is from its chord, a third and two thirds of the way along.
pub type Bulge<const D: usize> = [SVector<f64, D>; 2];

pub fn place(node: usize) -> Vec3 {
    Vec3::from(THIRDS[node].map(|thirds| thirds as f64 / 3.0))
}

/// The nodes along the side that faces a corner, in the sense of the winding.
pub const fn side(corner: usize) -> [usize; 4] {
    [(corner + 1) % 3, 3 + 2 * corner, 4 + 2 * corner, (corner + 2) % 3]
}

/// The shape functions, differentiated along each of up to two `directions`.
pub fn shapes(at: Vec3, directions: &[Vec3]) -> [f64; 10] {
    // Each is a product of three factors (3λ − m)/(m + 1), of which a derivative replaces one by its slope.
    THIRDS.map(|thirds| {
        let mut jet = [1.0, 0.0, 0.0, 0.0];
        for (axis, m) in (0..3).flat_map(|axis| (0..thirds[axis]).map(move |m| (axis, m as f64))) {
            let slope = |index: usize| directions.get(index).map_or(0.0, |along| 3.0 * along[axis]);
            let ([value, u, v], [f, by_u, by_v, by_both]) = ([3.0 * at[axis] - m, slope(0), slope(1)], jet);
            jet = [
                f * value,
                by_u * value + f * u,
                by_v * value + f * v,
                by_both * value + by_u * v + by_v * u,
            ]
            .map(|term| term / (m + 1.0));
        }
        jet[[0, 1, 3][directions.len()]]
    })
}

/// The sum of the nodes' values times their `weights`.
pub fn combine<const D: usize>(net: &Net<D>, weights: &[f64; 10]) -> SVector<f64, D> {
    net.iter().zip(weights).map(|(value, &weight)| value * weight).sum()
}

/// It is summed about a corner, so that what is constant stays so to the bit.
pub fn evaluate<const D: usize>(net: &Net<D>, at: Vec3) -> SVector<f64, D> {
    net[0] + combine(&net.map(|value| value - net[0]), &shapes(at, &[]))
}

/// Its derivatives from the first corner toward the others.
pub fn tangents(net: &Net<3>, at: Vec3) -> [Vec3; 2] {
    [Vec3::y(), Vec3::z()].map(|toward| combine(net, &shapes(at, &[toward - Vec3::x()])))
}

/// The net of the part with these `corners`.
pub fn restrict<const D: usize>(net: &Net<D>, corners: [Vec3; 3]) -> Net<D> {
    std::array::from_fn(|node| evaluate(net, within(corners, place(node))))
}

/// The point with these `weights` of three corners.
pub fn within<const D: usize>(corners: [SVector<f64, D>; 3], weights: Vec3) -> SVector<f64, D> {
    corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z
}

/// The net with these corners and sides. Its centre is where any quadratic map would have it.
pub fn net<const D: usize>(corners: [SVector<f64, D>; 3], bulges: [Bulge<D>; 3]) -> Net<D> {
    let bulges = bulges.as_flattened();
    std::array::from_fn(|node| match node {
        0..3 => corners[node],
        3..9 => {
            let [from, inner, _, to] = side((node - 3) / 2);
            corners[from]
                + (corners[to] - corners[from]) * ((1 + node - inner) as f64 / 3.0)
                + bulges[node - 3]
        }
        _ => within(corners, place(node)) + bulges.iter().sum::<SVector<f64, D>>() / 4.0,
    })
}

/// The bulge of the side that faces a corner.
pub fn bulge<const D: usize>(net: &Net<D>, corner: usize) -> Bulge<D> {
    let [from, first, second, to] = side(corner).map(|node| net[node]);
    [first - from - (to - from) / 3.0, second - to + (to - from) / 3.0]
}

/// The nodes of the facet that holds a place, each with its weight there.
pub fn on_facet(at: Vec3) -> [(usize, f64); 3] {
    let weights = |facet: &[usize; 3]| {
        let [a, b, c] = facet.map(place);
        Vec3::new(at.dot(&b.cross(&c)), at.dot(&c.cross(&a)), at.dot(&a.cross(&b))) * 9.0
    };
    let facet =
        FACETS.iter().max_by(|a, b| weights(a).min().total_cmp(&weights(b).min())).unwrap_or(&FACETS[0]);
    let weights = weights(facet);
    [0, 1, 2].map(|corner| (facet[corner], weights[corner].max(0.0)))
}

pub fn nearest_node(at: Vec3) -> usize {
    on_facet(at).into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |most| most.0)
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn a_cubic_and_its_derivatives_are_exact() {
        let cubic = |at: Vec3| SVector::from([at.x * at.y * at.y + 2.0 * at.z.powi(3) - at.y]);
        let net = std::array::from_fn(|node| cubic(place(node)));
        let (at, u, v) = (Vec3::new(0.2, 0.3, 0.5), Vec3::new(-1.0, 1.0, 0.0), Vec3::new(-1.0, 0.0, 1.0));
        let found = [&[][..], &[u], &[u, v], &[v, v]].map(|along| combine(&net, &shapes(at, along)).x);
        assert_abs_diff_eq!(found[..], [cubic(at).x, -0.09 + 0.12 - 1.0, -0.6, 6.0][..], epsilon = 1e-12);
        let on_facet: Vec3 = on_facet(at).iter().map(|&(node, weight)| place(node) * weight).sum();
        assert_abs_diff_eq!(on_facet, at, epsilon = 1e-12);
    }
}
