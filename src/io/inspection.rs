//! What can be told of a scene, a mesh, a pattern or a card without a solve.

use std::fmt;
use std::path::Path;

use super::exports::dxf;
use super::formats::pattern::PatternFile;
use super::pattern::sketch_of_file;
use super::pictures::drawing;
use super::scene::{Draft, overridden, sketches};
use crate::description::{Census, Cloth, Demand, Direction, Form, Lips, Settings, Sketch, bytes_at_most};
use crate::discretization::Model;
use crate::document;
use crate::document::{InputError, rounded};
use crate::geometry::figure::LEVELS;
use crate::geometry::mesh::{Count, Mesh, Surface};
use crate::material::{Card, Fabric};
use crate::numerics::math::{Groups, bounds, extent};
use crate::solve::Scene;
use crate::state::State;

/// With more vertices than this, `check` does not build a scene or a mesh.
const LARGE: f64 = 5e4;

/// The findings on a file that can be used. It displays as its facts, without the warnings.
#[derive(Clone, Debug, Default)]
pub struct Inspection {
    facts: String,
    warnings: Vec<String>,
}

impl Inspection {
    /// The inspection of a mesh or a pattern by its file's ending, of a scene if the file has cloths, and else of a card.
    /// `overrides` are for a scene, as in [`Scene::load`].
    pub fn of_file(path: impl AsRef<Path>, overrides: &[&str]) -> Result<Self, InputError> {
        let path = path.as_ref();
        let is_mesh = is_mesh(path);
        let has_scene_key = |root: document::Value| {
            ["cloth", "solve", "obstacle", "gravity"].iter().any(|key| root.get(key).is_some())
        };
        if !is_mesh && !PatternFile::is_one(path) && path.exists() && has_scene_key(document::load(path)?) {
            return Self::of_scene_file(path, overrides);
        }
        refuse_overrides(path, overrides)?;
        if is_mesh {
            Mesh::load(path, 1.0).map(Self::of_mesh)
        } else if PatternFile::is_one(path) {
            let (sketch, warnings) = sketch_of_file(path)?;
            let mut found = Self { facts: "pattern\n".into(), warnings };
            sketch.iter().for_each(|sketch| found.note_pattern(sketch));
            Ok(found)
        } else {
            Card::load(path).map(|card| Self { facts: card.to_string(), warnings: card.warnings })
        }
    }

    /// The flat pattern of a pattern file or of a scene's panels as an SVG document, with the names and lengths of its
    /// sides and seams. Nothing is meshed for it, so a scene whose seams are wrong or missing is drawn too.
    pub fn pattern_svg(path: impl AsRef<Path>, overrides: &[&str]) -> Result<String, InputError> {
        Ok(drawing::svg(&flat_patterns(path.as_ref(), overrides)?))
    }

    /// The flat pattern as an AAMA DXF file for a cutter, at its true size and with no seam allowance. It is bytes, since its text is not UTF-8.
    pub fn pattern_dxf(path: impl AsRef<Path>, overrides: &[&str]) -> Result<Vec<u8>, InputError> {
        Ok(dxf::dxf(&flat_patterns(path.as_ref(), overrides)?))
    }

    /// What was repaired, or is doubtful.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn note(&mut self, name: &str, fact: impl fmt::Display) {
        self.facts += &format!("  {name:<16}{fact}\n");
    }

    /// Notes the seams of a cloth whose panels are placed on the body, as a scene would list them.
    fn note_found_seams(&mut self, cloth: &Cloth) {
        for seam in cloth.seams.iter().filter(|_| cloth.panels.iter().any(|panel| panel.on.is_some())) {
            let Lips::Sides(lips) = &seam.lips else { continue };
            let direction = if seam.direction == Direction::Same { "same" } else { "opposite" };
            self.note(
                "",
                format!("{{ sides = {lips:?}, direction = {direction:?}, gathered = {} }},", seam.gathered),
            );
        }
    }

    fn note_groups(&mut self, mesh: &Mesh) {
        for (name, faces) in &mesh.groups {
            let is_trim = mesh
                .trims
                .as_ref()
                .is_some_and(|trims| faces.first().is_some_and(|face| trims.faces.contains(face)));
            self.note(
                "group",
                format!(
                    "{name:?}: {} faces{}",
                    faces.len(),
                    if is_trim { ", which ride on the cloth" } else { "" }
                ),
            );
        }
    }

    /// A large scene is only read, since building it would take long.
    fn of_scene_file(path: &Path, overrides: &[&str]) -> Result<Self, InputError> {
        let root = overridden(path, overrides)?;
        let draft = Draft::read(&root, path)?;
        let description = &draft.description;
        // A cloth that cannot be sized is refused, at its key, when it is built.
        let sized = description.cloths.iter().cloned().map(|cloth| cloth.sized(&description.obstacles));
        let cloths = sized.collect::<Result<Vec<_>, _>>().unwrap_or_default();
        Ok(match Demand::of(&cloths).filter(|demand| demand.vertices() > LARGE) {
            Some(demand) => Self::of_draft(&draft, &cloths, &demand),
            None => Self::of_scene(&draft.build(&root)?),
        })
    }

    fn of_scene(scene: &Scene) -> Self {
        let mut found = Self { facts: format!("{}\n", scene.settings), warnings: scene.warnings().to_vec() };
        let (model, start) = (&*scene.model.0, State::start(&scene.model, scene.settings.is_static()));
        // Until panels that lie apart are sewn, only their stand-in has their shapes.
        let shapes = model.start.unsewn.as_ref().map_or(&model.pieces, |unsewn| &unsewn.model.0.pieces);
        for (index, (piece, cloth)) in model.pieces.iter().zip(start.cloths()).enumerate() {
            found.facts += &format!("cloth {:?}\n", piece.name);
            found.note_size(&piece.mesh);
            model.setup.cloths[index].mesh.iter().for_each(|mesh| found.note_groups(mesh));
            found.note("mass", format!("{} kg", rounded(cloth.mass(), 4)));
            found.note_quality(&shapes[index].surface);
            model.sketch(index).iter().for_each(|sketch| found.note_pattern(sketch));
            found.note_found_seams(&model.setup.cloths[index]);
            let lengths = piece
                .fabric_of
                .iter()
                .map(|&fabric| &piece.fabrics[fabric])
                .filter(|fabric| fabric.bends() && !piece.wrinkles())
                .flat_map(Fabric::bending_lengths);
            let edge = (!scene.settings.curves(&model.setup.cloths[index])).then(|| piece.mean_edge());
            found.note_bending_length(&piece.name, lengths.reduce(f64::min), edge);
        }
        found.note_obstacles(&scene.model);
        found.facts += "solve\n";
        found.note("start", start_of(&scene.model));
        found.note("unknowns", start.unknowns());
        found.note_memory(&model.demand(), &scene.settings);
        if model.setup.cloths.iter().any(|cloth| scene.settings.curves(cloth)) {
            let (budget, gigabytes) =
                (scene.settings.max_unknowns, rounded(bytes_at_most(scene.settings.max_unknowns) / 1e9, 2));
            found.note("", format!("that is for this first mesh; cut to the budget of {budget} unknowns, it needs up to {gigabytes} GB"));
        }
        found
    }

    fn note_obstacles(&mut self, model: &Model) {
        let model = &*model.0;
        for (index, (motion, obstacle)) in
            model.constraints.obstacles.iter().zip(&model.setup.obstacles).enumerate()
        {
            self.facts += &format!("obstacle {:?}\n", motion.name);
            if let Form::Mesh(mesh) = &obstacle.form {
                self.note_groups(mesh);
            }
            let Some((_, figure)) = model.setup.figures.iter().find(|entry| entry.0 == index) else {
                continue;
            };
            self.note(
                "figure",
                format!(
                    "{} m tall, facing {:.2?}",
                    rounded(figure.height, 3),
                    figure.front.add_scalar(0.0).as_slice()
                ),
            );
            for ((name, level), girth) in LEVELS.into_iter().zip(figure.levels()).zip(figure.girths) {
                self.note(name, format!("{girth:.3} m round, at {level:.3} m"));
            }
        }
    }

    fn of_draft(draft: &Draft, cloths: &[Cloth], demand: &Demand) -> Self {
        let mut found = Self {
            facts: format!("{}\n", draft.description.settings),
            warnings: draft.context.warnings.clone(),
        };
        for cloth in cloths {
            let Census { name, size, mass, bending_length, .. } = cloth.census();
            found.facts += &format!("cloth {name:?}\n");
            found.note(
                "mesh",
                format!("about {:.0} vertices, {:.0} triangles", size.vertices, size.triangles),
            );
            mass.iter().for_each(|&mass| found.note("mass", format!("{} kg", rounded(mass, 4))));
            found.note_area(size);
            cloth.sketch().iter().for_each(|sketch| found.note_pattern(sketch));
            let edge = (!draft.description.settings.curves(cloth)).then(|| size.edge());
            found.note_bending_length(&name, bending_length, edge);
        }
        found.facts += "solve\n";
        found.note("obstacles", draft.description.obstacles.len());
        found.note(
            "start",
            "not checked, nor are the supports: that needs the whole model, which a run builds",
        );
        found.note_memory(demand, &draft.description.settings);
        let refusal = demand.check(draft.description.settings.factorizes()).err();
        found.warnings.extend(refusal.map(|error| format!("a run would be refused: {error}")));
        found
    }

    fn note_area(&mut self, size: Count) {
        self.note("area", format!("{} m2", rounded(size.area, 4)));
        self.note("edges", format!("about {} mm", rounded(1e3 * size.edge(), 2)));
    }

    /// There is no `edge` if the engine chooses the mesh.
    fn note_bending_length(&mut self, cloth: &str, length: Option<f64>, edge: Option<f64>) {
        let Some(length) = length else { return };
        self.note("bending length", format!("{} mm", rounded(1e3 * length, 3)));
        let Some(edge) = edge else {
            return self.note(
                "triangles",
                "cubic, of the engine's choice; a solve will need more unknowns and memory",
            );
        };
        let coarse = format!(
            "cloth {cloth:?}: its edges are {:.1} times the bending length, so it cannot form its real folds; half of it is enough",
            edge / length
        );
        self.warnings.extend((edge > length).then_some(coarse));
    }

    fn note_memory(&mut self, demand: &Demand, settings: &Settings) {
        let gigabytes = rounded(demand.bytes(settings.factorizes()) / 1e9, 2);
        self.note("memory", format!("about {gigabytes} GB, and more where cloth touches cloth"));
    }

    fn of_mesh(mesh: Mesh) -> Self {
        let mut found =
            Self { facts: "mesh, read in metres\n".into(), warnings: Vec::from_iter(mesh.doubtful_size()) };
        found.note_size(&mesh);
        found.note_groups(&mesh);
        found.note("UVs", if mesh.uvs.is_empty() { "none" } else { "yes" });
        if mesh.positions.len() as f64 > LARGE {
            found.note_area(mesh.count());
            found.note("as cloth", "not checked: that needs the whole model, which a run builds");
            found.warnings.extend(mesh.notes.iter().flat_map(|notes| notes.warnings()));
            return found;
        }
        if let Ok(cleaned) = mesh.clean() {
            found.note_quality(&cleaned.surface);
        }
        // Any isotropic sheet that is thin beside its size shows the mesh's own faults.
        let fabric = Fabric::isotropic(0.1, 1e-5 * extent(&mesh.positions), 1e9, 0.3);
        let is_bare = mesh.triangles.is_empty();
        match Model::new([Cloth::new("mesh", mesh, fabric)], Model::GRAVITY) {
            Ok(model) => found.warnings.extend(
                model.warnings().iter().map(|warning| warning.trim_start_matches("cloth \"mesh\": ").into()),
            ),
            Err(_) if is_bare => {
                found.warnings.push("it has no faces, so it can only be the ends of springs".into())
            }
            Err(error) => found.warnings.push(format!(
                "it can be an obstacle, but not cloth as it is: {}\n  help: {}",
                error.problem, error.remedy
            )),
        }
        found
    }

    fn note_pattern(&mut self, sketch: &Sketch) {
        for panel in &sketch.panels {
            let (area, grain) = (rounded(panel.area(), 6), panel.grain.to_degrees());
            self.note(
                "panel",
                format!("{:?}: {area} m2, warp at {grain:.2}°, {} sides", panel.name, panel.sides.len()),
            );
        }
        self.note("seams", sketch.seams.len());
    }

    fn note_size(&mut self, mesh: &Mesh) {
        let [low, high] = bounds(&mesh.positions);
        self.note("mesh", format!("{} vertices, {} triangles", mesh.positions.len(), mesh.triangles.len()));
        self.note(
            "size",
            format!("{} m", Vec::from_iter((high - low).iter().map(|&side| rounded(side, 4))).join(" × ")),
        );
    }

    fn note_quality(&mut self, surface: &Surface) {
        let lengths: Vec<_> = surface.edges.iter().map(|edge| surface.along(edge).norm()).collect();
        let (mean, triangles) =
            (lengths.iter().sum::<f64>() / lengths.len().max(1) as f64, 0..surface.triangles.len());
        let angles = triangles.clone().map(|triangle| surface.corners(triangle)).flat_map(|[a, b, c]| {
            [(b - a).angle(&(c - a)), (c - b).angle(&(a - b)), (a - c).angle(&(b - c))]
        });
        if let Some(sharpest) = angles.reduce(f64::min) {
            let mut groups = Groups::new(surface.triangles.len());
            surface.edges.iter().for_each(|edge| {
                edge.wings().for_each(|wing| groups.join(edge.first.triangle, wing.triangle))
            });
            let [shortest, longest] =
                [f64::min, f64::max].map(|pick| rounded(1e3 * lengths.iter().copied().fold(mean, pick), 3));
            self.note(
                "area",
                format!("{} m2", rounded(triangles.map(|triangle| surface.area(triangle)).sum(), 4)),
            );
            self.note("pieces", groups.labels().into_iter().max().unwrap_or(0) + 1);
            self.note(
                "edges",
                format!("{} mm on the mean, from {shortest} to {longest}", rounded(1e3 * mean, 3)),
            );
            self.note("sharpest corner", format!("{:.1}°", sharpest.to_degrees()));
        }
    }
}

/// Whether the cloth starts clear, in words.
fn start_of(model: &Model) -> String {
    let start = &model.0.start;
    if let Some(repair) = start.repair {
        format!("untangled in {} places, by up to {} mm", repair.places, rounded(1e3 * repair.distance, 3))
    } else if start.unsewn.as_ref().is_some_and(|unsewn| unsewn.model.0.start.is_tangled) {
        "its panels will be untangled".into()
    } else {
        "no intersections".into()
    }
}

fn flat_patterns(path: &Path, overrides: &[&str]) -> Result<Vec<Sketch>, InputError> {
    let sketches = if PatternFile::is_one(path) {
        refuse_overrides(path, overrides)?;
        Vec::from_iter(sketch_of_file(path)?.0)
    } else if is_mesh(path) {
        Vec::new()
    } else {
        sketches(path, overrides)?
    };
    if sketches.is_empty() {
        let remedy = "give a pattern file, or a scene with a `pattern`, a `sail` or panels";
        return Err(InputError::new(path.display(), None, "has no flat pattern to draw", remedy));
    }
    Ok(sketches)
}

fn is_mesh(path: &Path) -> bool {
    ["obj", "ply", "stl", "gltf", "glb"].contains(&document::ending(path).as_str())
}

fn refuse_overrides(path: &Path, overrides: &[&str]) -> Result<(), InputError> {
    match overrides {
        [] => Ok(()),
        _ => Err(InputError::new(
            path.display(),
            None,
            "is not a scene, so it has no keys to set",
            "leave out --set",
        )),
    }
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.facts)
    }
}
