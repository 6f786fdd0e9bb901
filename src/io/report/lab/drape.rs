//! The drape test's results.

use std::f64::consts::TAU;
use std::fmt;
use std::path::Path;

use serde_json::json;

use super::{finish, open, page};
use crate::document::number;
use crate::io::animation::Animation;
use crate::io::output::error::RunError;
use crate::io::plot::{Panel, Scale, Series};
use crate::io::report::page::{Page, Table};
use crate::lab::{Drape, SUPPORT, Specimen};
use crate::material::Card;
use crate::results::{Check, Grade};

/// More shadows than this cannot be told apart.
const SHADOWS_SHOWN: usize = 8;
/// The name, factor and decimals of each of a drape's statistics.
const SHOWN: [(&str, f64, usize); 3] =
    [("drape coefficient", 1.0, 3), ("folds", 1.0, 1), ("fold depth (mm)", 1e3, 1)];

fn mean_depth(specimen: &Specimen) -> f64 {
    specimen.fold_depths.iter().fold(0.0, |sum, depth| sum + depth) / specimen.fold_depths.len().max(1) as f64
}

impl Drape {
    /// Each reported quantity's key, mean and spread.
    fn statistics(&self) -> [(&'static str, (f64, Option<f64>)); 3] {
        [
            ("drape_coefficient", self.mean_and_spread(|specimen| specimen.coefficient)),
            ("folds", self.mean_and_spread(|specimen| specimen.fold_depths.len() as f64)),
            ("fold_depth", self.mean_and_spread(mean_depth)),
        ]
    }

    /// Writes the results of testing `card` into the folder `out`, and returns the warnings.
    pub fn write(&self, out: impl AsRef<Path>, card: &Card) -> Result<Vec<String>, RunError> {
        let folder = open(out.as_ref(), card)?;
        let mut specimens = Vec::new();
        for specimen in &self.specimens {
            let file = format!("specimen_{}.obj", specimen.seed);
            folder.write_meshes(&specimen.state, |_| file.clone())?;
            folder.write_fine_meshes(&specimen.state, |_| format!("specimen_{}_fine.obj", specimen.seed))?;
            specimens.push(json!({
                "seed": specimen.seed,
                "drape_coefficient": specimen.coefficient,
                "drape_coefficient_error": specimen.coefficient_error,
                "folds": specimen.fold_depths.len(),
                "fold_depths": specimen.fold_depths,
                "unknowns": specimen.state.unknowns(),
                "shape_error": specimen.shape_error,
                "stable": specimen.state.is_stable(),
                "reaction": specimen.state.reaction().as_slice(),
                "mesh": file,
            }));
        }
        let mut page = self.page(card);
        page.add_figure(&folder, "shadows.svg", self.panels())?;
        let animation = Animation::of(
            self.specimens.iter().map(|specimen| (format!("seed {}", specimen.seed), &specimen.state)),
        );
        page.add_view(&folder, &animation, &self.specimens[0].state)?;
        let mut entries = json!({ "test": "cusick", "diameter": self.test.diameter, "edge": self.edge(), "shape_error": self.shape_error(), "mesh": if self.test.grid { "grid" } else { "irregular" } });
        for (key, (mean, spread)) in self.statistics() {
            (entries[key], entries[format!("{key}_spread")]) = (json!(mean), json!(spread));
        }
        entries["drape_coefficient_error"] = json!(self.error());
        entries["drape_range"] = json!(self.range(card));
        (entries["reaction"], entries["specimens"]) = (specimens[0]["reaction"].clone(), json!(specimens));
        let failures =
            self.failures.iter().map(|(seed, error)| format!("the specimen of seed {seed}: {error}"));
        finish(&folder, card, &self.log, failures.reduce(|all, next| all + "\n" + &next), entries, page)
    }

    fn meshes(&self) -> String {
        match self.error().zip(self.shape_error()) {
            Some((error, of_shape)) => format!(
                "on meshes that leave an estimated error of {error:.3} in the coefficient and {:.1} mm in the shape",
                1e3 * of_shape
            ),
            None => format!("with edges of {:.1} mm", 1e3 * self.edge()),
        }
    }

    fn page(&self, card: &Card) -> Page {
        let means =
            self.statistics().into_iter().zip(SHOWN).map(|((_, (mean, spread)), (name, factor, digits))| {
                vec![
                    name.into(),
                    format!("{:.digits$}", mean * factor),
                    spread.map_or("–".into(), |spread| format!("{:.digits$}", spread * factor)),
                ]
            });
        let subtitle = format!(
            "Specimens of {} cm on an 18 cm support, {}.",
            number(100.0 * self.test.diameter),
            self.meshes()
        );
        let mut page = page(
            "Cusick drape test",
            card,
            subtitle,
            Table::new("Over the specimens", &["quantity", "mean", "standard deviation"], means),
        );
        let range = self.range(card).map(|end| format!("{end:.3}")).into();
        page.answers.push(Table::new("Where a measured coefficient is expected", &["from", "to"], [range]));
        let each = self.specimens.iter().map(|specimen| {
            vec![
                specimen.seed.to_string(),
                format!("{:.3}", specimen.coefficient),
                specimen.fold_depths.len().to_string(),
            ]
        });
        page.details.push(Table::new("Specimens", &["seed", "drape coefficient", "folds"], each));
        let stable =
            self.specimens.iter().filter(|specimen| specimen.state.is_stable() == Some(true)).count();
        let grade = if stable == self.specimens.len() { Grade::Good } else { Grade::Bad };
        page.checks.push(Check::new(
            grade,
            "Stable",
            format!("{stable} of {} specimens have no negative curvature.", self.specimens.len()),
        ));
        page.inputs.push(("The test".into(), format!("{:#?}", self.test)));
        page
    }

    fn panels(&self) -> [Panel; 2] {
        let polar = |radii: &[f64]| -> Vec<_> {
            let angle = |ray: usize| TAU * (ray as f64 + 0.5) / radii.len() as f64;
            (0..=radii.len()).step_by(4).map(|ray| (angle(ray), 1e3 * radii[ray % radii.len()])).collect()
        };
        let series = |place: fn((f64, f64)) -> (f64, f64)| {
            let shadows = self.specimens.iter().take(SHADOWS_SHOWN).map(|specimen| {
                let name = format!("seed {}: {:.3}", specimen.seed, specimen.coefficient);
                Series::new(name, polar(&specimen.shadow.outline).into_iter().map(place))
            });
            let circles =
                [("support", SUPPORT), ("specimen", self.test.diameter / 2.0)].map(|(name, radius)| {
                    Series::new(name, polar(&[radius; 720]).into_iter().map(place)).reference()
                });
            Vec::from_iter(shadows.chain(circles))
        };
        [
            Panel::new(
                "Shadows, with their drape coefficients",
                Scale::Linear.axis("along the warp (mm)"),
                Scale::SameAsX.axis("along the weft (mm)"),
                series(|(angle, radius)| (radius * angle.cos(), radius * angle.sin())),
            ),
            Panel::new(
                "Shadows, unrolled",
                Scale::Linear.axis("angle from the warp (degrees)"),
                Scale::Linear.axis("radius (mm)"),
                series(|(angle, radius)| (angle.to_degrees(), radius)),
            ),
        ]
    }
}

impl fmt::Display for Drape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ((_, (mean, spread)), (name, factor, digits)) in self.statistics().into_iter().zip(SHOWN) {
            let spread = spread.map(|spread| format!(" ± {:.digits$}", spread * factor)).unwrap_or_default();
            writeln!(f, "{name:<19}{:.digits$}{spread}", mean * factor)?;
        }
        writeln!(f, "{:<19}{}, {}", "specimens", self.specimens.len(), self.meshes())
    }
}
