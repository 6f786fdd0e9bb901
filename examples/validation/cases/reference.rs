//! Two of Cusick's drapes whose answers are known from two independent methods: conforming quartic splines, which are too stiff,
//! and curved triangles, which are too soft. The woven's shape is an extract of that of the splines.

use std::f64::consts::FRAC_PI_4;

use selvedge::{Cloth, Curve, Fabric, Imperfection, Model, Pin, Selection, Shape, State};

use super::drape::{FOLD_DEPTH, SPECIMEN, SUPPORT};
use super::{Equilibrium, Solved, Triangles, Vec3, equilibrium, surfaces};

/// The drape coefficient and the energy (J), each with its uncertainty.
pub const WOVEN: [[f64; 2]; 2] = [[0.329, 0.002], [-1.5154e-3, 5e-8]];
pub const FILM: [[f64; 2]; 2] = [[0.42, 0.01], [-1.0725e-3, 5.5e-6]];

#[derive(Clone, Copy)]
pub struct Reference {
    /// The film starts from six regular folds, and the woven from its known shape.
    pub is_film: bool,
    /// Of the first mesh: in the bulk, and at the support's rim.
    pub edges: [f64; 2],
    pub seed: u64,
    /// The factor on the yarns' stiffness.
    pub stiffer: f64,
    pub triangles: Triangles,
}

impl Reference {
    pub fn woven(edges: [f64; 2], triangles: Triangles) -> Self {
        Self { is_film: false, edges, seed: 0, stiffer: 1.0, triangles }
    }

    pub fn cloth(&self) -> Solved<Cloth> {
        let disc = Shape::disc(SPECIMEN, self.edges[0]).seed(self.seed);
        let mesh = disc.guide(Curve::circle([0.0; 2], SUPPORT), self.edges[1]).mesh()?;
        let cloth = if self.is_film {
            let fabric = Fabric::woven(0.135, 1e-4, [2e3 * self.stiffer; 2], 1e3, [3e-6; 2]);
            Cloth::new("film", mesh, fabric).imperfection(Imperfection::new(FOLD_DEPTH, self.seed).folds(6))
        } else {
            let start = mesh.positions().iter().map(|&rest| woven_at(rest)).collect();
            let fabric = Fabric::woven(0.162, 4e-4, [8e3 * self.stiffer; 2], 42.0, [2.5e-6; 2]);
            Cloth::new("woven", mesh, fabric).start(start)
        };
        Ok(cloth.pin(Pin::new(Selection::Sphere(Vec3::zeros(), SUPPORT))))
    }

    pub fn solve(&self) -> Solved<Equilibrium> {
        equilibrium(self.cloth()?, Model::GRAVITY, self.triangles)
    }
}

/// Where the woven has the material that rests at a point. It is linear between the table's entries.
pub fn woven_at(rest: Vec3) -> Vec3 {
    let (radius, angle) = (rest.norm(), rest.z.atan2(rest.x));
    if radius < SUPPORT + 1e-9 {
        return rest;
    }
    let within = (angle + FRAC_PI_4).rem_euclid(2.0 * FRAC_PI_4) - FRAC_PI_4;
    let split = |place: f64, cells: usize| {
        let cell = ((place * cells as f64) as usize).min(cells - 1);
        (cell, place * cells as f64 - cell as f64)
    };
    let (ray, across) = split(within.abs() / FRAC_PI_4, RAYS);
    let (ring, along) = split((radius - SUPPORT) / (SPECIMEN - SUPPORT), RINGS);
    let entry = |ray: usize, ring: usize| match ring.checked_sub(1) {
        Some(ring) => Vec3::from(SECTOR[ray][ring].map(f64::from)) * 1e-5,
        None => Vec3::x() * SUPPORT,
    };
    let on_ray = |ray| entry(ray, ring).lerp(&entry(ray, ring + 1), along);
    let (own, (sin, cos)) = (on_ray(ray).lerp(&on_ray(ray + 1), across), angle.sin_cos());
    let tangential = own.y * within.signum();
    Vec3::new(own.x * cos - tangential * sin, own.z, own.x * sin + tangential * cos)
}

/// Gives where a state has the material that rests at a point.
pub fn sampler(state: &State) -> impl Fn(Vec3) -> Vec3 {
    let triangles = Vec::from_iter(surfaces(state).flat_map(|cloth| {
        let (rest, now) = (cloth.mesh().positions(), cloth.positions());
        cloth
            .mesh()
            .triangles()
            .iter()
            .map(move |corners| corners.map(|vertex| (rest[vertex].xz(), now[vertex])))
    }));
    move |point| {
        let mut best = (f64::NEG_INFINITY, Vec3::zeros());
        for corners in &triangles {
            let from = corners.map(|corner| corner.0 - point.xz());
            let areas = Vec3::from_fn(|corner, _| from[(corner + 1) % 3].perp(&from[(corner + 2) % 3]));
            let weights = areas / areas.sum();
            if weights.min() > best.0 {
                best = (weights.min(), (0..3).map(|corner| corners[corner].1 * weights[corner]).sum());
            }
        }
        best.1
    }
}

/// The root mean square by mass of the distance between two shapes of the whole disc, at the table's own points (m).
pub fn distance(first: impl Fn(Vec3) -> Vec3, second: impl Fn(Vec3) -> Vec3) -> f64 {
    let (width, mut sum) = ((SPECIMEN - SUPPORT) / RINGS as f64, 0.0);
    for (ray, ring) in (0..8 * RAYS).flat_map(|ray| (1..=RINGS).map(move |ring| (ray, ring))) {
        let (radius, (sin, cos)) =
            (SUPPORT + width * ring as f64, (FRAC_PI_4 * ray as f64 / RAYS as f64).sin_cos());
        let (rest, share) = (Vec3::new(cos, 0.0, sin) * radius, if ring == RINGS { 0.5 } else { 1.0 });
        sum += share * 2.0 * radius * width * (first(rest) - second(rest)).norm_squared();
    }
    (sum / (8 * RAYS) as f64).sqrt() / SPECIMEN
}

const RAYS: usize = 16;
const RINGS: usize = 10;

/// The 45° from the warp, which are mirrored at both ends. For each ray and each ring past the support: the radial,
/// tangential and upward position, in units of 10 µm.
#[rustfmt::skip]
const SECTOR: [[[i16; 3]; RINGS]; RAYS + 1] = [
    [[9516, 0, -278], [9994, 0, -641], [10486, 0, -985], [10930, 0, -1387], [11331, 0, -1834],
     [11720, 0, -2290], [12104, 0, -2752], [12484, 0, -3216], [12863, 0, -3681], [13243, 0, -4146]],
    [[9536, 2, -247], [10031, 4, -587], [10501, 14, -959], [10900, 22, -1406], [11270, 27, -1878],
     [11630, 30, -2358], [11984, 32, -2843], [12331, 30, -3332], [12673, 23, -3825], [13008, 10, -4323]],
    [[9560, 2, -203], [10058, 7, -531], [10423, 18, -1006], [10741, 11, -1515], [11054, 1, -2028],
     [11361, -14, -2543], [11664, -34, -3061], [11961, -61, -3582], [12253, -96, -4105], [12541, -136, -4630]],
    [[9577, 1, -150], [9878, -48, -641], [10133, -87, -1182], [10412, -105, -1713], [10687, -127, -2245],
     [10959, -154, -2780], [11227, -187, -3316], [11491, -224, -3853], [11753, -265, -4391], [12015, -307, -4930]],
    [[9537, -5, -212], [9645, -113, -786], [9797, -202, -1359], [10023, -248, -1913], [10264, -281, -2461],
     [10507, -312, -3009], [10750, -343, -3557], [10992, -375, -4105], [11234, -406, -4652], [11477, -437, -5200]],
    [[9476, -16, -302], [9574, -98, -884], [9609, -196, -1475], [9732, -272, -2057], [9907, -329, -2628],
     [10103, -374, -3194], [10310, -411, -3756], [10522, -443, -4316], [10739, -470, -4874], [10958, -495, -5432]],
    [[9420, -18, -368], [9509, -76, -958], [9524, -147, -1554], [9578, -213, -2148], [9682, -272, -2736],
     [9816, -322, -3319], [9969, -366, -3897], [10134, -404, -4473], [10310, -435, -5045], [10494, -462, -5616]],
    [[9377, -12, -412], [9447, -47, -1007], [9471, -88, -1606], [9506, -129, -2204], [9569, -168, -2800],
     [9655, -204, -3393], [9758, -239, -3983], [9873, -271, -4571], [9996, -302, -5157], [10127, -331, -5742]],
    [[9353, -3, -435], [9419, -12, -1032], [9446, -24, -1632], [9478, -37, -2232], [9530, -50, -2830],
     [9599, -62, -3426], [9679, -74, -4021], [9768, -86, -4615], [9862, -98, -5208], [9960, -110, -5800]],
    [[9353, 8, -434], [9418, 25, -1032], [9444, 42, -1632], [9480, 57, -2231], [9542, 71, -2828],
     [9624, 84, -3422], [9722, 96, -4015], [9831, 106, -4605], [9954, 114, -5193], [10089, 119, -5778]],
    [[9375, 16, -410], [9441, 60, -1006], [9467, 106, -1606], [9521, 148, -2202], [9616, 184, -2794],
     [9740, 215, -3380], [9883, 241, -3962], [10043, 260, -4540], [10218, 273, -5114], [10402, 280, -5685]],
    [[9419, 20, -364], [9491, 90, -956], [9530, 163, -1552], [9630, 225, -2140], [9785, 270, -2718],
     [9967, 304, -3289], [10167, 327, -3854], [10380, 341, -4415], [10601, 348, -4973], [10825, 352, -5529]],
    [[9485, 15, -294], [9563, 111, -880], [9664, 198, -1466], [9853, 252, -2031], [10076, 284, -2587],
     [10314, 304, -3138], [10560, 316, -3686], [10812, 322, -4230], [11066, 325, -4774], [11321, 327, -5317]],
    [[9551, 2, -209], [9702, 106, -774], [9935, 153, -1323], [10196, 175, -1862], [10466, 189, -2398],
     [10739, 199, -2931], [11015, 205, -3464], [11293, 209, -3995], [11572, 212, -4526], [11851, 214, -5057]],
    [[9565, 0, -191], [9987, 4, -612], [10273, 26, -1136], [10566, 39, -1659], [10863, 48, -2179],
     [11162, 54, -2698], [11464, 57, -3217], [11767, 58, -3734], [12071, 58, -4252], [12375, 57, -4768]],
    [[9547, -2, -228], [10033, -5, -584], [10454, -8, -1020], [10813, -14, -1503], [11154, -18, -1998],
     [11490, -22, -2496], [11825, -28, -2995], [12158, -34, -3494], [12490, -41, -3994], [12821, -47, -4494]],
    [[9540, 0, -241], [10018, 0, -606], [10468, 0, -1011], [10886, 0, -1453], [11258, 0, -1928],
     [11619, 0, -2410], [11973, 0, -2897], [12324, 0, -3385], [12673, 0, -3874], [13020, 0, -4364]],
];
