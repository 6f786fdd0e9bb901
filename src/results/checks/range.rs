//! How a cloth's strains lie in the range that its fabric was measured in.

use crate::document::YARNS;
use crate::material::Fabric;
use crate::numerics::math::Vec3;
use crate::numerics::sorting::Sorting;
use crate::results::ClothState;
use crate::results::fields::colouring::yarn_strains;

/// An assumed angle of jamming matters once it acts on this share of the cloth. Any support or seam shears a small place that far.
const WIDESPREAD: f64 = 0.05;

/// The extremes of one cloth.
#[derive(Default)]
pub struct Reach {
    /// The largest extension and angle of shear.
    pub all: [f64; 2],
    /// The largest strains of what has a linear law. On cubic triangles, places within a quarter of the gauge do not count.
    pub linear: [f64; 2],
    /// The largest strain over the last one that was measured, and words for it.
    pub measured: (f64, String),
}

impl Reach {
    /// Keeps a `value` over the `last` one that was measured, with `words` for it, if no ratio so far is greater.
    fn compare(&mut self, value: f64, last: f64, words: impl FnOnce() -> String) {
        if value / last > self.measured.0 {
            self.measured = (value / last, words());
        }
    }

    fn compare_shear(&mut self, shear: f64, last: f64, what: &str) {
        self.compare(shear, last, || {
            format!("the yarns shear by {:.0}°, and {what} {:.0}°", shear.to_degrees(), last.to_degrees())
        });
    }

    /// Compares the shear that a wide part of the cloth has with the assumed start of its jamming. Each strain comes with its area.
    fn see_assumed<'a>(&mut self, strains: impl Iterator<Item = (f64, &'a Fabric, f64)>) {
        let (mut whole, mut jamming) = (0.0, Vec::new());
        for (shear, Fabric { curves, .. }, area) in strains {
            let angle = curves.jamming.filter(|_| curves.is_jamming_assumed && curves.shear.is_empty());
            jamming.extend(angle.filter(|angle| shear > angle / 2.0).map(|angle| [shear, angle / 2.0, area]));
            whole += area;
        }
        if let Some([shear, onset, _]) = exceeded_on(WIDESPREAD * whole, jamming) {
            self.compare_shear(shear, onset, "are only assumed to begin to jam at");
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
                Some(&[last, _]) => self.compare(extension, last, || {
                    let [extension, last] = [extension, last].map(|value| 100.0 * value);
                    format!(
                        "the {} stretches by {extension:.1} %, and was measured to {last:.1} %",
                        YARNS[yarn]
                    )
                }),
                None => self.linear[0] = self.linear[0].max(extension),
            }
        }
        match (curves.shear.last(), curves.jamming) {
            (Some(&[last, _]), _) => self.compare_shear(shear, last, "were measured to"),
            (None, Some(_)) => {}
            (None, None) => self.linear[1] = self.linear[1].max(shear),
        }
    }
}

/// The row with the greatest value that is reached on more than an `area`. Each row begins with its value, and ends with its area.
fn exceeded_on<const N: usize>(mut area: f64, mut rows: Vec<[f64; N]>) -> Option<[f64; N]> {
    rows.order_by(|a, b| b[0].total_cmp(&a[0]));
    rows.into_iter().find(|row| {
        area -= row[N - 1];
        area < 0.0
    })
}

impl ClothState<'_> {
    pub(crate) fn reach(&self) -> Reach {
        let (piece, mut reach) = (self.piece, Reach::default());
        let fabrics = || piece.patches.iter().map(|patch| piece.fabric(patch.triangles[0]));
        let strains = piece.resolved_strains(&self.state.current());
        strains.iter().for_each(|&(strain, fabric)| reach.see(fabric, yarn_strains(strain)));
        let area = |index: usize| match piece.curved() {
            Some(curved) => curved.membranes[index].rest.area(),
            None => piece.area(&piece.patches[index].triangles),
        };
        // The strain at a seam's corner or a point support grows without end as the triangles there shrink.
        if let Some(curved) = piece.curved() {
            let linear = |(index, &(strain, fabric)): (usize, &(Vec3, &Fabric))| {
                let mut alone = Reach::default();
                alone.see(fabric, yarn_strains(strain));
                (alone.linear, area(index))
            };
            let linear = Vec::from_iter(strains.iter().enumerate().map(linear));
            reach.linear = [0, 1].map(|kind| {
                let rows = linear.iter().map(|(strains, area)| [strains[kind], *area]).collect();
                exceeded_on((curved.gauge / 4.0).powi(2), rows).map_or(0.0, |[strain, _]| strain)
            });
        }
        let with_laws = strains.iter().enumerate().filter(|(_, (_, fabric))| !fabric.has_own_membrane());
        reach.see_assumed(
            with_laws.map(|(index, &(strain, fabric))| (yarn_strains(strain)[2].abs(), fabric, area(index))),
        );
        if piece.fabrics.iter().any(|fabric| fabric.curves.has_bending()) {
            let (bends, areas) = (self.bends(), self.areas());
            for (fabric, patch) in fabrics().zip(&piece.patches) {
                let curvature = bends[patch.vertex] / areas[patch.vertex];
                for &[last, _] in fabric.curves.bending.iter().filter_map(|rows| rows.last()) {
                    reach.compare(curvature, last, || {
                        format!("it bends to {curvature:.0} /m, and was measured to {last:.0} /m")
                    });
                }
            }
        }
        reach
    }
}
