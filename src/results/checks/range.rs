//! How a cloth's strains lie in the range that its fabric was measured in.

use crate::document::YARNS;
use crate::material::Fabric;
use crate::results::ClothState;
use crate::results::fields::colouring::yarn_strains;

/// The extremes of one cloth.
#[derive(Default)]
pub struct Reach {
    /// The largest extension and angle of shear.
    pub all: [f64; 2],
    /// The largest strains of what has a linear law.
    pub linear: [f64; 2],
    /// The largest strain over the last one that was measured, and words for it.
    pub measured: (f64, String),
}

impl Reach {
    fn hold(&mut self, value: f64, last: f64, words: impl FnOnce() -> String) {
        if value / last > self.measured.0 {
            self.measured = (value / last, words());
        }
    }

    fn see(&mut self, fabric: &Fabric, [warp, weft, shear]: [f64; 3]) {
        let (curves, shear) = (&fabric.curves, shear.abs());
        self.all = [self.all[0].max(warp.max(weft)), self.all[1].max(shear)];
        if fabric.has_own_membrane() {
            return;
        }
        for (yarn, extension) in [warp, weft].into_iter().enumerate() {
            match curves.stretch[yarn].last() {
                Some(&[last, _]) => self.hold(extension, last, || {
                    let [extension, last] = [extension, last].map(|value| 100.0 * value);
                    format!(
                        "the {} stretches by {extension:.1} %, and was measured to {last:.1} %",
                        YARNS[yarn]
                    )
                }),
                None => self.linear[0] = self.linear[0].max(extension),
            }
        }
        let words = |last: f64, what: &str| {
            format!("the yarns shear by {:.0}°, and {what} {:.0}°", shear.to_degrees(), last.to_degrees())
        };
        match (curves.shear.last(), curves.jamming) {
            (Some(&[last, _]), _) => self.hold(shear, last, || words(last, "were measured to")),
            (None, Some(angle)) if curves.is_jamming_assumed => {
                self.hold(shear, angle / 2.0, || words(angle / 2.0, "are only assumed to begin to jam at"));
            }
            (None, Some(_)) => {}
            (None, None) => self.linear[1] = self.linear[1].max(shear),
        }
    }
}

impl ClothState<'_> {
    pub(crate) fn reach(&self) -> Reach {
        let (piece, mut reach) = (self.piece, Reach::default());
        let fabrics = || piece.patches.iter().map(|patch| piece.fabric(patch.triangles[0]));
        for (strain, fabric) in piece.resolved_strains(&self.state.current()) {
            reach.see(fabric, yarn_strains(strain));
        }
        if piece.fabrics.iter().any(|fabric| fabric.curves.has_bending()) {
            let (bends, areas) = (self.bends(), self.areas());
            for (fabric, patch) in fabrics().zip(&piece.patches) {
                let curvature = bends[patch.vertex] / areas[patch.vertex];
                for &[last, _] in fabric.curves.bending.iter().filter_map(|rows| rows.last()) {
                    reach.hold(curvature, last, || {
                        format!("it bends to {curvature:.0} /m, and was measured to {last:.0} /m")
                    });
                }
            }
        }
        reach
    }
}
