use approx::assert_relative_eq;

use super::model::Model;
use crate::description::{Bending, Cloth, Pin, Selection, Spring};
use crate::geometry::mesh::Shape;
use crate::material::Fabric;
use crate::numerics::linear::SymmetricMatrix;
use crate::numerics::math::{Random, Vec3, add_scaled, dot};

/// Checks what the elements' own tests cannot: the stencils, their places, and the parallel sum.
#[test]
fn an_assembled_model_has_exact_derivatives_along_random_directions() {
    let side = |x: f64| Selection::Box(Vec3::new(x, -1.0, -1.0), Vec3::new(x, 1.0, 1.0));
    for (seed, bending) in [(0, Bending::Plate), (1, Bending::Hinge)] {
        let fabric =
            Fabric::woven(0.2, 3e-4, [90.0, 40.0], 2.0, [3e-6, 1e-6]).coupling(9.0).bending_coupling(4e-7);
        let cloth =
            Cloth::new("sheet", Shape::rectangle([1.0, 0.6], 0.08).seed(seed).mesh().unwrap(), fabric)
                .warp(Vec3::new(2.0, 0.0, 1.0));
        let cloth =
            cloth.bending(bending).pin(Pin::new(side(0.0)).clamp(true)).spring(Spring::new([1, 3], 1e-3));
        let model = Model::new([cloth], 1e-4 * Model::GRAVITY).unwrap();
        let (potential, mut random) = (&model.0.potential, Random::new(seed));
        let mut noise = || model.0.start.x.iter().map(|_| 0.005 * random.signed()).collect::<Vec<_>>();
        let (offset, direction) = (noise(), noise());
        let evaluate = |along: f64| {
            let mut x = model.0.start.x.clone();
            add_scaled(&mut x, 1.0, &offset);
            add_scaled(&mut x, along, &direction);
            let (mut gradient, mut hessian) = (x.clone(), SymmetricMatrix::zeros(potential.pattern.clone()));
            let at = potential.at(&x, 0.0, 1.0);
            potential.linearize(&at, &mut gradient, &mut hessian);
            (potential.energies(&at).iter().map(|term| term.1).sum::<f64>(), gradient, hessian)
        };
        let [behind, here, ahead] = [-1e-4, 0.0, 1e-4].map(evaluate);
        assert_relative_eq!(dot(&here.1, &direction), (ahead.0 - behind.0) / 2e-4, max_relative = 1e-7);
        let difference: Vec<_> =
            ahead.1.iter().zip(&behind.1).map(|(ahead, behind)| (ahead - behind) / 2e-4).collect();
        assert_relative_eq!(here.2.times(&direction)[..], difference[..], epsilon = 1e-8);
    }
}
