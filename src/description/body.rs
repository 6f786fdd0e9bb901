//! The measurements of a human figure.

use super::error::{ModelError, Part};
use crate::geometry::figure::{LEVELS, USUAL_GIRTHS, mannequin};
use crate::geometry::mesh::Mesh;
use crate::numerics::math::is_positive;

/// A mannequin's girths may be from and to these multiples of the usual ones for its height.
const BUILDS: [f64; 2] = [0.65, 1.6];

keys! {
    /// A smooth figure in an A pose. It stands on the origin, and faces +z if y is up, or −y if z is.
    pub struct Mannequin(
        /// Its height.
        required height: f64 [LENGTH, positive];
    ) {
        /// The girth of its bust or chest. The default is 0.56 of its height.
        optional bust: f64 [LENGTH, positive];
        /// That of its waist. The default is 0.46 of its height.
        optional waist: f64 [LENGTH, positive];
        /// That of its hip. The default is 0.6 of its height.
        optional hip: f64 [LENGTH, positive];
    }

    /// The heights at which a figure is measured, from the scene's origin. Those that are left out are found.
    #[derive(Copy, Default)]
    pub struct Levels() {
        /// That of its bust.
        optional bust: f64 [LENGTH];
        /// That of its waist.
        optional waist: f64 [LENGTH];
        /// That of its hip.
        optional hip: f64 [LENGTH];
    }
}

impl Mannequin {
    /// Its surface, with y up.
    pub(crate) fn mesh(&self) -> Result<Mesh, ModelError> {
        let (part, stated) = (Part::Key("mannequin"), [self.bust, self.waist, self.hip]);
        part.require(is_positive(self.height), "it has no height", "give one such as \"168 cm\"")?;
        let girths = [0, 1, 2].map(|level| stated[level].unwrap_or(USUAL_GIRTHS[level] * self.height));
        for (level, girth) in girths.into_iter().enumerate() {
            let [least, most] = BUILDS.map(|build| build * USUAL_GIRTHS[level] * self.height);
            part.require(
                (least..=most).contains(&girth),
                format!("no figure of {} m has a {} of {girth} m", self.height, LEVELS[level]),
                format!("give a girth from {least:.2} to {most:.2} m, and check the units"),
            )?;
        }
        Ok(mannequin(self.height, girths))
    }
}
