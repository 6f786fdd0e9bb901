//! The results of the tests on a strip or a square.

use std::fmt;
use std::path::Path;

use serde_json::{Value, json};

use super::{finish, open, page};
use crate::document::rounded;
use crate::io::animation::Animation;
use crate::io::output::error::RunError;
use crate::io::plot::{Panel, Scale, Series};
use crate::io::report::page::Table;
use crate::lab::{Readings, Test};
use crate::material::Card;

impl Readings {
    /// Writes the results of testing `card` into the folder `out`, and returns the warnings.
    pub fn write(&self, out: impl AsRef<Path>, card: &Card) -> Result<Vec<String>, RunError> {
        let (test, columns, x, y) = match self.test {
            Test::Cantilever => (
                "cantilever",
                ["x", "y"],
                (Scale::Linear.axis("reach (mm)"), 1e3),
                (Scale::SameAsX.axis("height (mm)"), 1e3),
            ),
            Test::Tensile | Test::Strip => (
                if matches!(self.test, Test::Strip) { "strip" } else { "tensile" },
                ["extension", "force"],
                (Scale::Linear.axis("extension (%)"), 100.0),
                (Scale::Linear.axis("force per width (N/m)"), 1.0),
            ),
            Test::Bending => (
                "bending",
                ["curvature", "moment"],
                (Scale::Linear.axis("curvature (1/m)"), 1.0),
                (Scale::Linear.axis("moment per width (mN m/m)"), 1e3),
            ),
            Test::Shear => (
                "shear",
                ["shear_angle", "force"],
                (Scale::Linear.axis("shear angle (degrees)"), 1_f64.to_degrees()),
                (Scale::Linear.axis("force per width (N/m)"), 1.0),
            ),
        };
        let (folder, mut results, mut series) = (open(out.as_ref(), card)?, Vec::new(), Vec::new());
        for cut in &self.cuts {
            let degrees = degrees(cut.angle);
            folder.write_meshes(&cut.state, |_| format!("{test}_{degrees}.obj"))?;
            folder.write(&format!("{test}_{degrees}.csv"), |out| {
                writeln!(out, "{}", columns.join(","))?;
                cut.curve.iter().try_for_each(|(x, y)| writeln!(out, "{x:?},{y:?}"))
            })?;
            let values = cut.values.iter().map(|&(name, value, _)| (name, value));
            results.push(Value::from_iter([("angle_degrees", degrees)].into_iter().chain(values)));
            series.push(Series::new(
                format!("{degrees}° to the warp"),
                cut.curve.iter().map(|point| (point.0 * x.1, point.1 * y.1)),
            ));
        }
        let panel = Panel::new(format!("The {test} test"), x.0, y.0, series);
        let rows = self.cuts.iter().flat_map(|cut| {
            cut.values.iter().map(|value| {
                vec![
                    format!("{}°", degrees(cut.angle)),
                    value.0.replace('_', " "),
                    in_lab_units(value.1, value.2),
                ]
            })
        });
        let mut page = page(
            &panel.title,
            card,
            "One specimen at each angle to the warp.".into(),
            Table::new("Readings", &["angle", "reading", "value"], rows),
        );
        page.add_figure(&folder, &format!("{test}.svg"), [panel])?;
        let animation = Animation::of(
            self.cuts.iter().map(|cut| (format!("{}° to the warp", degrees(cut.angle)), &cut.state)),
        );
        self.cuts.first().map_or(Ok(()), |cut| page.add_view(&folder, &animation, &cut.state))?;
        finish(
            &folder,
            card,
            &self.log,
            (!self.failures.is_empty()).then(|| self.failures.join("\n")),
            json!({ "test": test, "specimens": results }),
            page,
        )
    }
}

fn in_lab_units(value: f64, unit: &str) -> String {
    match unit {
        "" => format!("{:.3} %", 100.0 * value),
        "m" => format!("{:.2} mm", 1e3 * value),
        "N m" => format!("{:.3} uN m", 1e6 * value),
        "N m/m" => format!("{:.4} mN m/m", 1e3 * value),
        "J/m2" => format!("{} J/m2", rounded(value, 4)),
        "1" => format!("{value:.3}"),
        _ => format!("{value:.2} {unit}"),
    }
}

/// Without the rounding of a trip through radians.
fn degrees(angle: f64) -> f64 {
    (angle.to_degrees() * 1e6).round() / 1e6
}

impl fmt::Display for Readings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cut in &self.cuts {
            let shown =
                cut.values.iter().map(|&(name, value, unit)| format!("{name} {}", in_lab_units(value, unit)));
            writeln!(f, "{:>4}°  {}", degrees(cut.angle), shown.collect::<Vec<_>>().join(", "))?;
        }
        Ok(())
    }
}
