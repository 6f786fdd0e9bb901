//! Wrinkling membranes, cables and battens with known answers.

use selvedge::{Cloth, Fabric, Field, Force, Member, Mesh, Pin, Selection, Shape, State};

use super::sails::surface;
use super::{Solved, Triangles, Vec3, equilibrium, plane};

/// The radius and the thickness of a balloon of two inextensible discs, over theirs (Paulsen, 1994).
pub const BALLOON: [f64; 2] = [0.7628, 0.9139];
/// A cantilever's tip under `P L²/EI = 2`: how far it comes back, and goes along the load, over `L` (Bisshopp and Drucker, 1945).
pub const ELASTICA: [f64; 2] = [0.16064, 0.49346];
/// The canopy's prestress (N/m), and the radius of its edges (m).
pub const CANOPY: [f64; 2] = [2e3, 6.0];

fn at_rest(cloth: Cloth, triangles: Triangles) -> Solved<State> {
    Ok(equilibrium(cloth, Vec3::zeros(), triangles)?.state)
}

fn chosen(mesh: &Mesh, is_chosen: impl Fn(&Vec3) -> bool) -> Vec<usize> {
    (0..mesh.positions().len()).filter(|&vertex| is_chosen(&mesh.positions()[vertex])).collect()
}

/// The measures of [`BALLOON`], from one disc with its rim on rollers. The radius is the rim's mean.
pub fn balloon(edge: f64, triangles: Triangles) -> Solved<[f64; 2]> {
    let mesh = Shape::disc(1.0, edge).mesh()?;
    let rim = chosen(&mesh, |at| at.norm() > 1.0 - 1e-6);
    let cloth =
        Cloth::new("half", mesh, Fabric::isotropic(0.1, 1e-4, 1e10, 0.0)).wrinkling(true).pressure(100.0);
    let cloth = cloth.pin(Pin::new(Selection::Vertices(rim.clone())).axes([false, true, false]));
    let cloth = cloth.pin(Pin::new(Selection::Nearest(Vec3::zeros())).axes([true, false, true]));
    let cloth = cloth.pin(Pin::new(Selection::Nearest(Vec3::x())).axes([false, false, true]));
    let state = at_rest(cloth, triangles)?;
    let (half, count) = (state.cloth("half").ok_or("it is gone")?, rim.len() as f64);
    let positions = half.positions();
    let middle = rim.iter().map(|&vertex| positions[vertex]).sum::<Vec3>() / count;
    let radius = rim.iter().map(|&vertex| (positions[vertex] - middle).norm()).sum::<f64>() / count;
    Ok([radius, 2.0 * half.fine().positions().iter().map(|at| at.y.abs()).fold(0.0, f64::max)])
}

/// In the middle of a long sheet that is sheared by 0.2 %: the principal stresses over `E t γ/2`, and the larger's angle to the edges (degrees).
pub fn sheared_sheet(triangles: Triangles) -> Solved<[f64; 3]> {
    const SHEAR: f64 = 2e-3;
    let cloth = Cloth::new(
        "sheet",
        Shape::cells([4.0, 1.0], [24, 6]).mesh()?,
        Fabric::isotropic(0.035, 25e-6, 3.5e9, 0.31),
    );
    let moved = Pin::new(plane(2, 1.0)).displacement(Vec3::x() * SHEAR);
    let state = at_rest(cloth.wrinkling(true).pin(Pin::new(plane(2, 0.0))).pin(moved), triangles)?;
    let (sheet, middle) = (state.cloth("sheet").ok_or("it is gone")?, 3 * 25 + 12);
    let stresses = &sheet.field(Field::PrincipalStress).values[2 * middle..];
    let along = &sheet.field(Field::PrincipalDirections).values[6 * middle..];
    let tension = 3.5e9 * 25e-6 * SHEAR / 2.0;
    Ok([stresses[0] / tension, stresses[1] / tension, (along[2] / along[0]).atan().to_degrees()])
}

/// A batten along the edge of a limp ribbon.
pub fn elastica(cells: usize, triangles: Triangles) -> Solved<[f64; 2]> {
    let ribbon = Fabric::woven(0.1, 1e-4, [10.0; 2], 5.0, [1e-5; 2]);
    let cloth = Cloth::new("ribbon", Shape::cells([1.0, 0.05], [cells, 1]).mesh()?, ribbon)
        .member(Member::batten("batten", plane(2, 0.0), 1.0))
        .pin(Pin::new(plane(0, 0.0)).clamp(true))
        .force(Force::steady(Selection::Nearest(Vec3::x()), Vec3::y() * 2.0));
    let tip = at_rest(cloth, triangles)?.cloth("ribbon").ok_or("it is gone")?.positions()[cells];
    Ok([1.0 - tip.x, tip.y])
}

/// A level square of 4 m between four posts, whose edges are arcs with cables. Its mesh knows only its vertices.
pub fn canopy(cable: impl Fn(Member) -> Member) -> Solved<Cloth> {
    const CELLS: usize = 12;
    let [stress, radius] = CANOPY;
    let half_angle = (2.0 / radius).asin();
    // Along an edge from its middle, and in from its chord.
    let arc = |share: f64| {
        let (sin, cos) = (half_angle * (2.0 * share - 1.0)).sin_cos();
        [radius * sin, radius * (cos - half_angle.cos())]
    };
    let mesh = surface([CELLS; 2], |u, v| {
        let ([x, of_u], [z, of_v]) = (arc(u), arc(v));
        Vec3::new(x + of_v * (1.0 - 2.0 * u), 0.0, z + of_u * (1.0 - 2.0 * v))
    })?;
    let fabric = Fabric::woven(1.05, 8e-4, [8e5; 2], 2e4, [0.0; 2]).coupling(2.5e5);
    let posts = Selection::Vertices(vec![0, CELLS, CELLS * (CELLS + 1), CELLS * (CELLS + 2)]);
    let mut cloth = Cloth::new("canopy", mesh, fabric).prestress([stress; 2]).pin(Pin::new(posts));
    for (name, first, step) in
        [("a", 0, 1), ("b", CELLS * (CELLS + 1), 1), ("c", 0, CELLS + 1), ("d", CELLS, CELLS + 1)]
    {
        let side = Selection::Vertices((0..=CELLS).map(|index| first + index * step).collect());
        cloth = cloth.member(cable(Member::cable(name, side).stiffness(14e6).tension(stress * radius)));
    }
    Ok(cloth)
}

/// The worst miss of any principal stress, and of any tension in a cable, as shares of `N` and of `N R`.
pub fn canopy_errors(cloth: Cloth, triangles: Triangles) -> Solved<[f64; 2]> {
    let (state, [stress, radius]) = (at_rest(cloth, triangles)?, CANOPY);
    let stresses = state.cloth("canopy").ok_or("it is gone")?.fine().field(Field::PrincipalStress).values;
    let tensions = state.members().flat_map(|member| member.tensions()).map(|[_, tension]| tension / radius);
    Ok([stresses, tensions.collect()]
        .map(|values| values.iter().map(|value| (value / stress - 1.0).abs()).fold(0.0, f64::max)))
}
