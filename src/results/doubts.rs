//! Where a state leans on a law outside what that can describe.

use super::ClothState;
use super::colouring::yarn_strains;
use crate::numerics::math::Vec3;
use crate::state::State;

/// Real yarns buckle long before they shorten by this share.
const SHORTENING: f64 = 0.1;
/// Compression matters if it is over the first share of the greatest stress, on over the second share of the area.
const COMPRESSION: [f64; 2] = [0.05, 0.02];
/// The wind's force is lift if its part across the wind is over this share of its part along it.
const LIFT: f64 = 0.5;

pub struct Doubt {
    pub name: &'static str,
    pub finding: String,
}

impl State {
    pub(crate) fn doubts(&self) -> Vec<Doubt> {
        let of_cloth = |cloth: ClothState<'_>| {
            let findings = [("Shortening", cloth.shortening()), ("Compression", cloth.compression())];
            let name = cloth.name().to_owned();
            findings.into_iter().filter_map(move |(kind, finding)| {
                Some(Doubt { name: kind, finding: format!("cloth {name:?}: {}", finding?) })
            })
        };
        self.cloths().filter(|cloth| cloth.piece.is_sheet()).flat_map(of_cloth).collect()
    }

    /// If there is wind: whether its net force is much of it lift.
    pub(crate) fn has_lift(&self) -> Option<bool> {
        let model = &self.model.0;
        let along = model.airs.iter().find_map(|air| air.velocity.try_normalize(0.0))?;
        let nodes =
            model.pieces.iter().flat_map(|piece| piece.nodes.clone()).filter(|_| !self.air[0].is_empty());
        let force: Vec3 = nodes.map(|node| model.potential.layout.point(&self.air[0], node)).sum();
        Some(force.cross(&along).norm() > LIFT * force.dot(&along).abs())
    }
}

impl ClothState<'_> {
    fn shortening(&self) -> Option<String> {
        let strains = self.piece.strains(&self.state.current()).into_iter().map(yarn_strains);
        let most = strains.map(|[warp, weft, _]| -warp.min(weft)).fold(0.0, f64::max);
        (most > SHORTENING).then(|| {
            format!(
                "a yarn is shortened by {:.0} %, far outside the law's range: real cloth would buckle",
                100.0 * most
            )
        })
    }

    /// With no rigidity, only the mesh keeps a sheet from wrinkling.
    fn compression(&self) -> Option<String> {
        let piece = self.piece;
        if piece.fabric_of.iter().all(|&fabric| piece.fabrics[fabric].bends()) {
            return None;
        }
        // The principal stresses are (N₁ + N₂)/2 ± r.
        let circle =
            |stress: Vec3| ((stress.x + stress.y) / 2.0, stress.z.hypot((stress.x - stress.y) / 2.0));
        let circles = Vec::from_iter(piece.stresses(&self.state.current()).into_iter().map(circle));
        let greatest = circles.iter().map(|(mean, radius)| mean.abs() + radius).fold(0.0, f64::max);
        // Less is the rounding of a sheet that bears nothing.
        let least = 1e-9 * piece.fabrics[0].shear;
        let (mut pressed, mut whole) = (0.0, 0.0);
        for (patch, (mean, radius)) in piece.patches.iter().zip(circles) {
            let is_pressed = radius - mean > (COMPRESSION[0] * greatest).max(least);
            let area = piece.area(&patch.triangles);
            whole += area;
            pressed += area * f64::from(is_pressed && !piece.fabric(patch.triangles[0]).bends());
        }
        (pressed > COMPRESSION[1] * whole).then(|| {
            format!(
                "{:.0} % of it is in compression, which a sheet with no bending rigidity cannot bear, so its wrinkles and stresses follow the mesh; give `bending`",
                100.0 * pressed / whole
            )
        })
    }
}
