//! Lays cubic triangles of a chosen size on a surface, whatever triangles that came with.
//!
//! The surface is split until it is much finer than the new mesh, and is then thinned to some of its vertices. No step changes its
//! topology, and no vertex leaves it. Where the new triangles fit badly their size is lowered, and it is all done again.

mod brief;
mod carrier;
mod fit;
mod opened;
mod remeshing;
mod sampling;
#[cfg(test)]
mod tests;
mod thinning;
mod walk;

pub use brief::{Bound, Brief, Mark};
use carrier::Carrier;
use fit::Fit;
use opened::Opened;
pub use remeshing::Remeshing;
pub use walk::{Place, Walk};

const MAX_ROUNDS: i32 = 12;
/// Each round has new triangles, of which some are just past a limit. To ask for another, one must be further past by this factor each time.
const LENIENCE: f64 = 1.25;
/// No size is lowered below this share of the edge that was asked for.
const FINEST: f64 = 1.0 / 32.0;

impl Brief<'_> {
    /// There is none if it would need too many triangles.
    pub fn remeshed(&self) -> Option<Remeshing> {
        let mut carrier = Carrier::new(self);
        for round in 1.. {
            let opened = Opened::new(&carrier);
            let fit =
                Fit::new(&carrier, &opened, thinning::thin(&opened, &sampling::kept(&carrier, &opened)));
            let sizes =
                fit.sizes_wanted(FINEST * self.edge, LENIENCE.powi(round)).filter(|_| round < MAX_ROUNDS);
            let Some(sizes) = sizes else {
                return Some(fit.finish()).filter(|new| new.triangles.len() <= self.most_triangles);
            };
            carrier.resize(sizes)?;
        }
        None
    }
}
