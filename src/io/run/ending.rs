//! The files that a run ends with.

use std::time::Instant;

use super::summary;
use crate::description::Export;
use crate::discretization::Piece;
use crate::document::{number, rounded};
use crate::io::animation::Animation;
use crate::io::exports::frames;
use crate::io::exports::tables::{write_columns, write_load_path, write_named, write_trace, write_vertices};
use crate::io::output::error::RunError;
use crate::io::output::folder::{Folder, SUMMARY};
use crate::io::report::figures;
use crate::io::report::fit;
use crate::io::report::fit_sheet::{Sheet, hem_plot};
use crate::io::report::highlights;
use crate::io::report::page::view::Overlay;
use crate::io::report::page::{Page, Table, with_unit};
use crate::io::report::rig;
use crate::numerics::math::{Vec3, bounds};
use crate::results::{GarmentFit, MEMBER_FIGURES, Reading, budget};
use crate::solve::{MeshLevel, Range, Scene, Solution, Spread};
use crate::state::State;

const TABLES: [&str; 7] = ["energy", "probes", "contact", "supports", "members", "path", "newton"];
/// A figure with nothing to show is removed, so every run touches each of these.
const FIGURES: [&str; 8] = ["hem", "path", "probes", "forces", "members", "strain", "energy", "convergence"];

/// The tables, the figures and the export that a run of the `scene` may replace, so that an input of such a name is refused before the solve.
pub fn replaced_names(scene: &Scene) -> impl Iterator<Item = String> + use<> {
    let glb = scene.output.exports.contains(&Export::Glb).then(|| "scene.glb".into());
    let tables = TABLES.map(|name| format!("{name}.csv"));
    let of_cloth = |piece: &Piece| {
        ["vertices.csv", "fit.csv", "fit.svg"].map(|ending| format!("{}_{ending}", piece.name))
    };
    let of_cloths = Vec::from_iter(scene.model.0.pieces.iter().flat_map(of_cloth));
    tables.into_iter().chain(FIGURES.map(|name| format!("{name}.svg"))).chain(glb).chain(of_cloths)
}

pub struct Report<'a> {
    pub solution: &'a Solution,
    pub folder: &'a Folder,
    pub animation: &'a Animation,
}

impl Report<'_> {
    /// Writes the tables, the meshes, the exports of `scene`, the report and the summary. `started` is when the work began.
    pub fn write(&self, scene: &Scene, started: Instant) -> Result<(), RunError> {
        let (folder, Solution { rows, scene: Scene { settings, .. }, .. }) = (self.folder, self.solution);
        let (state, trace) = (self.solution.state(), self.solution.trace());
        let (readings, sheets) = (self.solution.scene.readings(state), self.solution.fit_sheets());
        let write_data = || {
            self.write_tables(&readings)?;
            folder.write_meshes(state, |name| format!("{name}.obj"))?;
            folder.write_fine_meshes(state, |name| format!("{name}_fine.obj"))?;
            frames::finish(folder, scene, state, self.solution.simulation.steps_done())
        };
        let (written, ((mut summary, fits), mut page)) =
            rayon::join(write_data, || (summary::summary(self.solution, &sheets), self.page(&readings)));
        written?;
        page.estimates.extend(budget::in_words(rows, state));
        let overlay = self.open_with(&sheets, &mut page)?;
        self.write_fits(&fits, &mut page)?;
        page.add_fitted_view(folder, self.animation, state, &fits, &overlay)?;
        // A straight line from the start to the end of one step tells nothing.
        let has_path = rows.len() > 2;
        let most = |otherwise| if has_path { usize::MAX } else { otherwise };
        page.add_figure(folder, "path.svg", figures::load_path(self.solution.simulation.load_path()))?;
        page.add_first_of(folder, "probes.svg", figures::probes(rows, &readings, settings), most(0))?;
        page.add_first_of(folder, "forces.svg", figures::forces(rows, state), most(0))?;
        page.add_figure(folder, "members.svg", figures::members(rows, state, settings))?;
        page.add_figure(folder, "strain.svg", figures::strain(state))?;
        page.add_first_of(folder, "energy.svg", figures::energy(rows, state, trace, settings), most(1))?;
        page.add_figure(folder, "convergence.svg", figures::convergence(trace, settings))?;
        page.write(folder)?;
        // Written last, so that a folder with a summary is complete.
        let wall = started.elapsed();
        (summary["wall_seconds"], summary["stages"]) =
            (wall.as_secs_f64().into(), summary::stages(self.solution, wall));
        folder.write_json(SUMMARY, &summary)?;
        folder.tidy_list()
    }

    /// Puts the garments' fit `sheets` first, and gives what the view is to draw of them.
    fn open_with(&self, sheets: &[Sheet<'_>], page: &mut Page) -> Result<Overlay, RunError> {
        let worn = || sheets.iter().filter(|sheet| sheet.fit.is_worn);
        page.highlights.splice(..0, worn().flat_map(Sheet::highlights));
        page.answers.splice(..0, worn().map(Sheet::table));
        let hems = worn()
            .next()
            .map(|first| hem_plot(first.cloth, worn().map(|sheet| (sheet.cloth.name(), &sheet.fit))));
        page.add_figure(self.folder, "hem.svg", hems)?;
        Ok(Overlay {
            seams: sheets.iter().flat_map(|sheet| &sheet.fit.seams).copied().collect(),
            marks: worn().flat_map(Sheet::marks).map(|(number, place, _)| (number, place.at)).collect(),
        })
    }

    /// `fits` has one for each cloth, or none.
    fn write_fits(&self, fits: &[GarmentFit], page: &mut Page) -> Result<(), RunError> {
        let (state, mut rows) = (self.solution.state(), Vec::new());
        for (cloth, of_cloth) in state.fine_cloths().zip(fits).filter(|entry| entry.0.is_garment()) {
            let [table, picture] = ["csv", "svg"].map(|ending| format!("{}_fit.{ending}", cloth.name()));
            self.folder.write(&table, |out| fit::write_table(out, of_cloth))?;
            self.folder.write(&picture, |out| {
                let svg = fit::svg(state, cloth, of_cloth)?;
                out.write_all(svg.as_bytes()).map(|()| page.figures.push(svg))
            })?;
            rows.extend(fit::rows(cloth, of_cloth));
        }
        page.answers.push(Table::new("Fit", &["cloth", "quantity", "mean", "greatest", "at (m)"], rows));
        Ok(())
    }

    fn write_tables(&self, readings: &[Reading]) -> Result<(), RunError> {
        let (folder, rows, state) = (&self.folder, &self.solution.rows, self.solution.state());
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
        let names = Vec::from_iter(state.members().map(|member| member.name()));
        if !names.is_empty() {
            let headings = format!("member,{}", MEMBER_FIGURES.join(","));
            folder
                .write("members.csv", |out| write_named(out, rows, &headings, &names, |row| &row.members))?;
        }
        let path = self.solution.simulation.load_path();
        if path.len() > 1 {
            folder.write("path.csv", |out| write_load_path(out, path))?;
        }
        folder.write("newton.csv", |out| write_trace(out, self.solution.trace()))
    }

    fn page(&self, readings: &[Reading]) -> Page {
        let (state, settings) = (self.solution.state(), self.solution.scene.settings());
        // With no probes of its own, a scene has some that nobody asked for.
        let described = self.solution.scene.origin.described.as_ref();
        let asked =
            if described.is_some_and(|described| described.probes.is_empty()) { &[] } else { readings };
        let values = asked
            .iter()
            .map(|reading| vec![reading.name.clone(), with_unit(reading.value, &reading.unit, 6)]);
        let mut page = Page {
            title: self.solution.scene.title(),
            opens_with_view: true,
            highlights: highlights::of(self.solution, asked),
            subtitle: settings.to_string(),
            answers: vec![
                Table::new("Probes, at the end", &["probe", "value"], values),
                forces_table(self.solution),
                sections_table(&self.solution.scene, state),
            ],
            details: vec![cloths_table(state)],
            checks: self.solution.checks(),
            warnings: self.solution.warnings(),
            ..Page::default()
        };
        page.answers.extend(rig::tables(state));
        page.answers.extend(self.solution.spread().as_ref().map(spread_table));
        page.details.push(meshes_table(self.solution.simulation.mesh_levels()));
        page.add_origin(&self.solution.scene.origin);
        page
    }
}

fn forces_table(solution: &Solution) -> Table {
    let tolerance = solution.scene.settings().tolerance;
    let row = |(name, force): (&str, Vec3)| {
        // What is left of a component that cancels is below the solver's tolerance.
        let component = |&part: &f64| number(if part.abs() < tolerance * force.norm() { 0.0 } else { part });
        [name.into(), number(force.norm())].into_iter().chain(force.iter().map(component)).collect()
    };
    let rows = highlights::forces(solution).into_iter().map(row);
    Table::new("Forces on the cloth (N)", &["from", "magnitude", "x", "y", "z"], rows)
}

fn sections_table(scene: &Scene, state: &State) -> Table {
    let rows = state.cloths().flat_map(|cloth| {
        summary::sections(scene, cloth).into_iter().map(move |(height, section)| {
            let values = [
                100.0 * height,
                section.chord,
                100.0 * section.camber,
                100.0 * section.draft,
                section.twist.to_degrees(),
            ];
            [cloth.name().into()].into_iter().chain(values.map(|value| rounded(value, 4))).collect()
        })
    });
    let headings = [
        "cloth",
        "height (%)",
        "chord (m)",
        "camber (% of the chord)",
        "draft (% of the chord)",
        "twist (°)",
    ];
    Table::new("Sections", &headings, rows)
}

fn cloths_table(state: &State) -> Table {
    let cell = |value| rounded(value, 4);
    let rows = state.fine_cloths().map(|cloth| {
        let [low, high] = bounds(&cloth.stresses());
        let ranges = [0, 1, 2].map(|part| format!("{} to {}", cell(low[part]), cell(high[part])));
        let sizes = [cloth.name().into(), cloth.mesh().positions().len().to_string(), cell(cloth.mass())];
        sizes.into_iter().chain(ranges).collect()
    });
    let headings =
        ["name", "vertices", "mass (kg)", "along the warp (N/m)", "along the weft (N/m)", "in shear (N/m)"];
    Table::new("Cloths, and their stresses in the axes of the yarns", &headings, rows)
}

fn spread_table(spread: &Spread) -> Table {
    let row = |Range { reading, mean, deviation, bounds: [least, most] }: &Range| {
        let values = [number(*mean), rounded(*deviation, 2), number(*least), number(*most)];
        [format!("{} ({})", reading.name, reading.unit)].into_iter().chain(values).collect()
    };
    let headings = ["quantity", "mean", "standard deviation", "least", "greatest"];
    Table::new("Over the seeds", &headings, spread.readings.iter().map(row))
}

fn meshes_table(levels: &[MeshLevel]) -> Table {
    let row = |level: &MeshLevel| {
        let counts = [level.step, level.unknowns, level.iterations].map(|count| count.to_string());
        let lengths = [level.change, level.shape_error]
            .map(|length| length.map_or("–".into(), |metres| rounded(1e3 * metres, 2)));
        counts.into_iter().chain(lengths).collect()
    };
    let headings = ["step", "unknowns", "iterations so far", "change (mm)", "estimate (mm)"];
    Table::new("Meshes", &headings, levels.iter().map(row))
}
