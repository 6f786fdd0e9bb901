//! Where a state leans on a law outside what that can describe.

use super::check::Warning;
use crate::document::{YARNS, rounded};
use crate::numerics::math::Vec3;
use crate::results::ClothState;
use crate::results::fields::colouring::yarn_strains;
use crate::results::fields::principal::principal;
use crate::results::loads::aerodynamics::Aerodynamics;
use crate::state::State;

/// Real yarns buckle long before they shorten by this share.
const SHORTENING: f64 = 0.1;
/// Compression counts where it is over this share of the greatest stress.
const COMPRESSION_OF_PEAK: f64 = 0.05;
/// Compression matters if it counts on over this share of the area.
const COMPRESSED_AREA: f64 = 0.02;
/// The compression that a wrinkling law has left matters above this share of the tension.
const RESIDUE: f64 = 0.01;
/// A prestress is lost if less than this share of it is left, on average.
const PRESTRESS_KEPT: f64 = 0.8;
/// The wind's force is lift if its part across the wind is over this share of its part along it.
const LIFT: f64 = 0.5;

impl State {
    pub(crate) fn warnings(&self) -> Vec<Warning> {
        let of_cloth = |cloth: ClothState<'_>| {
            let findings = [
                ("Shortening", cloth.shortening()),
                ("Compression", cloth.compression()),
                ("Gathering", cloth.gathering()),
                ("Prestress", cloth.lost_prestress()),
            ];
            let name = cloth.name().to_owned();
            findings.into_iter().filter_map(move |(kind, finding)| {
                Some(Warning { name: kind, finding: format!("cloth {name:?}: {}", finding?) })
            })
        };
        self.cloths()
            .filter(|cloth| cloth.piece.is_sheet())
            .flat_map(of_cloth)
            .chain(self.flow_warnings())
            .collect()
    }

    /// If some cloth has the drag law in a wind: whether their net force is much of it lift.
    pub(crate) fn has_lift(&self) -> Option<bool> {
        let cloths =
            self.cloths().zip(&self.model.0.setup.cloths).filter(|entry| entry.1.lifting_wind().is_none());
        Aerodynamics::of(cloths.map(|entry| entry.0)).map(|air| air.lift > LIFT * air.drag.abs())
    }
}

impl ClothState<'_> {
    fn shortening(&self) -> Option<String> {
        let strains = self
            .piece
            .resolved_strains(&self.state.current())
            .into_iter()
            .map(|strain| yarn_strains(strain.0));
        let most = strains.map(|[warp, weft, _]| -warp.min(weft)).fold(0.0, f64::max);
        (most > SHORTENING).then(|| {
            format!(
                "a yarn is shortened by {:.0} %, far outside the law's range: real cloth would buckle",
                100.0 * most
            )
        })
    }

    /// A stress that is not in balance on the shape that was given relaxes at once, as a hoop's does on a cylinder.
    fn lost_prestress(&self) -> Option<String> {
        let (piece, stated) = (self.piece, self.state.model.0.setup.cloths[self.piece.index].prestress?);
        let areas = Vec::from_iter(piece.patches.iter().map(|patch| piece.area(&patch.triangles)));
        let stresses = piece.stresses(&self.state.current());
        let mean = stresses.iter().zip(&areas).map(|(stress, &area)| stress * area).sum::<Vec3>()
            / areas.iter().sum::<f64>();
        let yarn = (0..2).find(|&yarn| stated[yarn] > 0.0 && mean[yarn] < PRESTRESS_KEPT * stated[yarn])?;
        Some(format!(
            "its prestress along the {} has fallen from {} to {} N/m on average, since its shape, supports and loads do not bear it; \
             give a shape on which it is in balance, which for an even prestress has no mean curvature, and hold every edge",
            YARNS[yarn],
            rounded(stated[yarn], 4),
            rounded(mean[yarn], 3)
        ))
    }

    /// Wrinkles are no longer small where the trace of stiffness that they have bears much.
    fn gathering(&self) -> Option<String> {
        self.residual_compression().filter(|&share| share > RESIDUE).map(|share| {
            format!(
                "it gathers so much that the wrinkling law is left with a compression of {:.1} % of the tension; real cloth would fold or flap there",
                100.0 * share
            )
        })
    }

    /// With no rigidity, only the mesh keeps a sheet from wrinkling.
    fn compression(&self) -> Option<String> {
        let piece = self.piece;
        if piece.wrinkles() || piece.fabric_of.iter().all(|&fabric| piece.fabrics[fabric].bends()) {
            return None;
        }
        let stresses = Vec::from_iter(piece.stresses(&self.state.current()).into_iter().map(principal));
        let greatest = stresses.as_flattened().iter().fold(0.0, |most, stress| stress.abs().max(most));
        // Less is the rounding of a sheet that bears nothing.
        let least = 1e-9 * piece.fabrics[0].shear;
        let (mut pressed, mut whole) = (0.0, 0.0);
        for (patch, [_, smaller]) in piece.patches.iter().zip(stresses) {
            let is_pressed = -smaller > (COMPRESSION_OF_PEAK * greatest).max(least);
            let area = piece.area(&patch.triangles);
            whole += area;
            pressed += area * f64::from(is_pressed && !piece.fabric(patch.triangles[0]).bends());
        }
        (pressed > COMPRESSED_AREA * whole).then(|| {
            format!(
                "{:.0} % of it is in compression, which a sheet with no bending rigidity cannot bear, so its wrinkles and stresses follow the mesh; give `bending`, or set wrinkling = true",
                100.0 * pressed / whole
            )
        })
    }
}
