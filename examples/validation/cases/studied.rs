//! Studies of the mesh and of the time step whose limits are known.

use std::f64::consts::{FRAC_PI_2, PI};

use selvedge::{
    Cloth, Description, Fabric, Integrator, Mesh, Pin, Probe, Refinement, RunOptions, Selection, Settings,
    Shape, Spring,
};

use super::drape::{SPECIMEN, SUPPORT};
use super::reference::{FILM, Reference, WOVEN};
use super::strip::{ELASTICA, LENGTH, Strip, WIDTH};
use super::{Solved, Triangles, Vec3};

pub struct Studied {
    description: Description,
    study: Refinement,
    /// Each quantity's limit, and how well that is known.
    truths: Vec<[f64; 2]>,
}

/// What a study said of one quantity.
pub struct Claim {
    pub is_bar: bool,
    /// From the middle of the bar or the estimate to the nearest value that the truth may have.
    pub miss: f64,
    pub half_width: f64,
}

impl Studied {
    fn of_mesh(cloth: Cloth, triangles: Triangles, probes: Vec<(Probe, [f64; 2])>) -> Self {
        let (probes, truths): (Vec<_>, _) = probes.into_iter().unzip();
        let description = Description::new("case", triangles.settings(1)).cloth(cloth);
        Self {
            description: probes.into_iter().fold(description, Description::probe),
            study: Refinement::mesh(),
            truths,
        }
    }

    /// The strip stretches by some 5e-8 m, which the elastica does not.
    pub fn strip(row: usize, edge: f64, triangles: Triangles) -> Solved<Self> {
        let (gamma, [reach, drop]) = ELASTICA[row];
        let tip = |name, axes| Probe::point(name, [LENGTH, 0.0, WIDTH]).axes(axes);
        let probes = vec![
            (tip("reach", [true, false, false]), [reach * LENGTH, 1e-7]),
            (tip("drop", [false, true, false]), [-drop * LENGTH, 1e-7]),
        ];
        Ok(Self::of_mesh(Strip { stretch: 2e5, ..Strip::new(gamma, edge) }.cloth()?, triangles, probes))
    }

    /// Navier's simply supported plate of 1 m × 0.6 m, whose energy is minus half the work of its weight.
    pub fn plate(edge: f64, triangles: Triangles) -> Solved<Self> {
        let ([a, b], rigidity, weight) = ([1.0, 0.6], 1.0, 9.81e-3);
        let odd = || (1..400).step_by(2).map(f64::from);
        let term = |m: f64, n: f64| {
            let amplitude =
                16.0 * weight / (PI.powi(6) * m * n * rigidity * ((m / a).powi(2) + (n / b).powi(2)).powi(2));
            -weight * amplitude * a * b / (2.0 * FRAC_PI_2 * FRAC_PI_2 * m * n)
        };
        let energy: f64 = odd().flat_map(|m| odd().map(move |n| term(m, n))).sum();
        let fabric = Fabric::woven(1e-3, 1e-3, [100.0; 2], 50.0, [rigidity; 2]);
        let corners = [[0.0, 0.0], [a, 0.0], [a, b], [0.0, b], [0.0, 0.0]].map(|[x, z]| Vec3::new(x, 0.0, z));
        let pins = corners.windows(2).map(|side| Pin::new(Selection::Line(side[0], side[1])));
        let cloth =
            pins.fold(Cloth::new("plate", Shape::rectangle([a, b], edge).mesh()?, fabric), Cloth::pin);
        Ok(Self::of_mesh(cloth, triangles, vec![(Probe::energy("energy", "total"), [energy, 0.0])]))
    }

    pub fn drape(reference: Reference) -> Solved<Self> {
        let [[coefficient, doubt], energy] = if reference.is_film { FILM } else { WOVEN };
        let ring = PI * (SPECIMEN * SPECIMEN - SUPPORT * SUPPORT);
        let probes = vec![
            (
                Probe::shadow("shadow", [0.0, 1.0, 0.0]),
                [PI * SUPPORT * SUPPORT + coefficient * ring, doubt * ring],
            ),
            (Probe::energy("energy", "total"), energy),
        ];
        Ok(Self::of_mesh(reference.cloth()?, reference.triangles, probes))
    }

    /// A mass of 1 kg that is let go on a slack spring of 100 N/m is at `−(g/100)(1 − cos 10 t)`.
    pub fn bob(integrator: Integrator, dt: f64, duration: f64) -> Solved<Self> {
        let (point, only) = (Mesh::new(vec![Vec3::zeros()], Vec::new())?, || Selection::Vertices(vec![0]));
        let bob = Cloth::new("bob", point, super::contact::shirting(3e-4))
            .mass(only(), 1.0)
            .spring(Spring::anchored(only(), Vec3::y(), 100.0));
        let description = Description::new("bob", Settings::dynamic(dt, duration).integrator(integrator));
        Ok(Self {
            description: description.cloth(bob).probe(Probe::vertex("bob", 0).axes([false, true, false])),
            study: Refinement::time(),
            truths: vec![[-0.0981 * (1.0 - (10.0 * duration).cos()), 0.0]],
        })
    }

    pub fn claims(&self) -> Solved<Vec<Claim>> {
        let found = self.study.solve(&self.description.clone().build()?, &RunOptions::default(), |_| ())?;
        if let Some(failure) = found.failure() {
            return Err(failure.into());
        }
        let claims = found.quantities().iter().zip(&self.truths).map(|(own, [truth, doubt])| {
            let bar = own.extrapolated.zip(own.error);
            let (middle, half_width) =
                bar.or(own.values.last().copied().zip(own.estimate)).ok_or("it has no estimate")?;
            let claim =
                Claim { is_bar: bar.is_some(), miss: ((middle - truth).abs() - doubt).max(0.0), half_width };
            if claim.miss > half_width {
                eprintln!("{truth} is outside {own:?}");
            }
            Ok(claim)
        });
        claims.collect()
    }
}
