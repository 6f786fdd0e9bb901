//! The files that a run ends with.

use serde_json::Value;

use super::history::{write_columns, write_named, write_trace, write_vertices};
use super::page::{self, Check, Grade, Page, Table, number};
use super::{Run, RunError, SUMMARY, exports, figures, fit, summary};
use crate::math::Vec3;
use crate::measure::{GarmentFit, Reading};
use crate::solve::SolveError;

impl Run<'_> {
    pub(super) fn write_results(&self, failure: Option<&SolveError>) -> Result<(), RunError> {
        let (folder, rows, state, trace, settings) = (
            &self.folder,
            &self.rows,
            self.simulation.state(),
            self.simulation.trace(),
            self.scene.settings(),
        );
        let readings = self.scene.readings(state);
        self.write_tables(&readings)?;
        folder.write_meshes(state, |name| format!("{name}.obj"))?;
        exports::finish(folder, self.scene, state, self.simulation.steps_done())?;
        let mut summary =
            summary::summary(self.scene, &self.simulation, rows, failure, self.started.elapsed());
        let mut page = self.page(&readings, &summary);
        let is_worn = self.simulation.is_ready() && state.cloths().any(|cloth| cloth.is_garment());
        let fits: Vec<_> = state.cloths().filter(|_| is_worn).map(|cloth| cloth.fit()).collect();
        self.write_fits(&fits, &mut page, &mut summary)?;
        page.add_fitted_view(folder, &self.film, state, &fits)?;
        page.add_figure(folder, "probes.svg", figures::probes(rows, &readings, settings))?;
        page.add_figure(folder, "forces.svg", figures::forces(rows, state))?;
        page.add_figure(folder, "strain.svg", figures::strain(state))?;
        page.add_figure(folder, "energy.svg", figures::energy(rows, state, trace, settings))?;
        page.add_figure(folder, "convergence.svg", figures::convergence(trace, settings))?;
        page.write(folder)?;
        // Written last, so that a folder with a summary is complete.
        summary["wall_seconds"] = self.started.elapsed().as_secs_f64().into();
        folder.write_json(SUMMARY, &summary)?;
        folder.tidy_list()
    }

    /// `fits` has one for each cloth, or none.
    fn write_fits(&self, fits: &[GarmentFit], page: &mut Page, summary: &mut Value) -> Result<(), RunError> {
        let (state, mut rows) = (self.simulation.state(), Vec::new());
        for (index, (cloth, own)) in
            state.cloths().zip(fits).enumerate().filter(|entry| entry.1.0.is_garment())
        {
            let [table, picture] = ["csv", "svg"].map(|ending| format!("{}_fit.{ending}", cloth.name()));
            self.folder.write(&table, |out| fit::write_table(out, own))?;
            self.folder.write(&picture, |out| {
                let svg = fit::svg(state, cloth, own)?;
                out.write_all(svg.as_bytes()).map(|()| page.figures.push((picture.clone(), svg)))
            })?;
            summary["cloths"][index]["fit"] = fit::summary(cloth, own);
            rows.extend(fit::rows(cloth, own));
        }
        page.answers.push(Table::new("Fit", &["cloth", "quantity", "mean", "greatest", "at (m)"], rows));
        Ok(())
    }

    fn write_tables(&self, readings: &[Reading]) -> Result<(), RunError> {
        let (folder, rows, state) = (&self.folder, &self.rows, self.simulation.state());
        for cloth in state.cloths() {
            folder.write(&format!("{}_vertices.csv", cloth.name()), |out| write_vertices(out, cloth))?;
        }
        let names = Vec::from_iter(state.energies().columns().map(|column| column.0));
        folder.write("energy.csv", |out| write_columns(out, rows, &names, |row| &row.energies))?;
        let names = Vec::from_iter(readings.iter().map(|reading| reading.name.as_str()));
        folder.write("probes.csv", |out| write_columns(out, rows, &names, |row| &row.probes))?;
        let names = Vec::from_iter(state.obstacles().map(|obstacle| obstacle.name()));
        folder.write("contact.csv", |out| {
            write_named(out, rows, "obstacle,force_x,force_y,force_z", &names, |row| &row.forces)
        })?;
        let (names, headings) = (
            Vec::from_iter(state.supports().map(|support| support.name())),
            "support,force_x,force_y,force_z,move_x,move_y,move_z",
        );
        folder.write("supports.csv", |out| write_named(out, rows, headings, &names, |row| &row.supports))?;
        folder.write("newton.csv", |out| write_trace(out, self.simulation.trace()))
    }

    fn page(&self, readings: &[Reading], summary: &Value) -> Page {
        let (state, settings) = (self.simulation.state(), self.scene.settings());
        let values = readings
            .iter()
            .map(|reading| vec![reading.name.clone(), number(reading.value), reading.unit.clone()]);
        let forces = state
            .supports()
            .map(|support| (support.name(), support.force()))
            .chain(state.obstacles().map(|obstacle| (obstacle.name(), obstacle.force())));
        // What is left of a component that cancels is below the solver's tolerance.
        let shown = |(name, force): (&str, Vec3)| {
            [name.into()]
                .into_iter()
                .chain(force.iter().map(|&part| {
                    number(if part.abs() < settings.goal.tolerance * force.norm() { 0.0 } else { part })
                }))
                .collect()
        };
        let cloths = || summary["cloths"].as_array().into_iter().flatten();
        let cell = |value: &Value| {
            value
                .as_f64()
                .map_or_else(|| value.as_str().unwrap_or_default().into(), |value| page::rounded(value, 4))
        };
        let sections = cloths().flat_map(|cloth| {
            let row = move |section: &Value| {
                [&cloth["name"]]
                    .into_iter()
                    .chain(["height", "chord", "camber", "draft", "twist_degrees"].map(|key| &section[key]))
                    .map(cell)
                    .collect()
            };
            cloth["sections"].as_array().into_iter().flatten().map(row)
        });
        let sizes = cloths().map(|cloth| {
            let ranges = ["n1", "n2", "n12"].map(|key| {
                format!(
                    "{} to {}",
                    cell(&cloth["stress_range"][key][0]),
                    cell(&cloth["stress_range"][key][1])
                )
            });
            [cell(&cloth["name"]), cloth["vertices"].to_string(), cell(&cloth["mass"])]
                .into_iter()
                .chain(ranges)
                .collect()
        });
        let mut page = Page {
            title: if self.scene.origin.name.is_empty() {
                "Cloth".into()
            } else {
                self.scene.origin.name.clone()
            },
            subtitle: settings.to_string(),
            answers: vec![
                Table::new("At the end", &["quantity", "value", "unit"], values),
                Table::new("Forces on the cloth (N)", &["from", "x", "y", "z"], forces.map(shown)),
                Table::new(
                    "Sections",
                    &["cloth", "height", "chord (m)", "camber", "draft", "twist (°)"],
                    sections,
                ),
            ],
            details: vec![Table::new(
                "Cloths",
                &["name", "vertices", "mass (kg)", "N₁ (N/m)", "N₂ (N/m)", "N₁₂ (N/m)"],
                sizes,
            )],
            checks: page::of_solve(&self.simulation, summary["error"].as_str()),
            warnings: [self.scene.warnings(), &self.simulation.warnings()].concat(),
            ..Page::default()
        };
        page.checks.push(Check::new(
            Grade::Note,
            "Error bar",
            "One run has none. A study of the mesh or of the time step gives it.",
        ));
        page.add_origin(&self.scene.origin);
        page
    }
}
