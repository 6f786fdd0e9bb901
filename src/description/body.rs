//! An obstacle that is a human figure.

use super::error::{ModelError, Part};
use super::obstacle::{Form, Obstacle};
use crate::geometry::figure::{Figure, LEVELS, MEASURED_AT, USUAL_GIRTHS, mannequin};
use crate::geometry::mesh::Mesh;
use crate::numerics::math::{Vec3, is_positive};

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
    /// With y up.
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

impl Obstacle {
    /// A smooth figure in an A pose, with the girths of its bust, its waist and its hip (m). It stands on the origin with y up, and faces +z.
    pub fn mannequin(height: f64, [bust, waist, hip]: [f64; 3]) -> Result<Self, ModelError> {
        let mesh = Mannequin { height, bust: Some(bust), waist: Some(waist), hip: Some(hip) }.mesh()?;
        Ok(Self::measured(mesh, Vec3::y()))
    }

    /// A mannequin's `mesh`, which stands along `up`.
    pub(crate) fn measured(mesh: Mesh, up: Vec3) -> Self {
        let heights = || mesh.positions.iter().map(|at| at.dot(&up));
        let [floor, top] = [f64::min, f64::max].map(|pick| heights().reduce(pick).unwrap_or(0.0));
        let [bust, waist, hip] = MEASURED_AT.map(|share| Some(floor + share * (top - floor)));
        Self { levels: Some(Levels { bust, waist, hip }), ..Self::mesh(mesh) }
    }

    /// What is found of it as it is given, if it is a human figure.
    pub(crate) fn figure(&self, up: Vec3) -> Option<Figure> {
        let (Form::Mesh(mesh), Levels { bust, waist, hip }) = (&self.form, self.levels.unwrap_or_default())
        else {
            return None;
        };
        Figure::of(mesh, up, self.facing, [bust, waist, hip])
    }
}

/// The first of the `obstacles` that is a figure, with its place among them.
pub fn wearer(obstacles: &[Obstacle], gravity: Vec3) -> Option<(usize, Figure)> {
    let up = (-gravity).try_normalize(0.0).unwrap_or(Vec3::y());
    obstacles.iter().enumerate().find_map(|(index, obstacle)| Some((index, obstacle.figure(up)?)))
}
