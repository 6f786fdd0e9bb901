//! The description of one cloth.

use super::attachments::{Crease, Drag, Elastic, Force, Handle, Imperfection, Mass, Pin, Velocity};
use super::error::{ModelError, Part};
use super::hooks::Hooks;
use super::member::{Member, Reinforcement};
use super::panel::{Panel, Seam};
use super::reshape::Reshape;
use super::sail::Sail;
use super::selection::Selection;
use super::source::{Placing, Revolution, Source};
use super::springs::{Lattice, Spring};
use super::wind::{Wind, WindModel};

use crate::geometry::mesh::{Mesh, Shape};
use crate::material::Fabric;
use crate::numerics::math::Vec3;
use crate::schema::Label;

/// Past this angle of attack a sail has mostly drag, and the drag law is as near to it as the model of stall is (rad).
const SQUARE_TO_WIND: f64 = 60_f64.to_radians();

keys! {
    /// A mesh, its fabric, and what is attached to it. It is made of a `mesh`, of panels, of a `pattern` or of a `sail`.
    #[also(PatternSource)]
    #[by_hand]
    pub struct Cloth(flat material: Material;) {
        /// It names the output files. The default is the stem of its mesh's or its pattern's file, or else `cloth`.
        default name: String = String::new();
        /// A mesh file, or a shape.
        optional source "mesh": Source [RATIO, or_file];
        flat placing: Placing;
        /// A sail's design, from which its panels are cut.
        optional sail: Sail;
        /// A flat piece of its pattern.
        list panels "panel": Panel => panel(panel);
        /// Changes of its flat shapes, each under a panel's name, or under `mesh` for the cloth's own shape.
        list reshapes "reshape": (String, Reshape);
        /// A seam.
        list seams "seam": Seam => seam(seam);
        /// The width of the allowance on each lip of its seams (m), which stiffens them along their length. The default is 1 cm in a scene with a human figure, and else none.
        optional allowance: f64 [LENGTH] => allowance(width);
        /// Whether vertices within a millionth of the mesh's size are joined, as those that a file splits along its UV seams must be.
        /// By default they are not, and a file that has such vertices gets a warning.
        optional weld: bool => weld(weld);
        /// The shape in which it stores no energy: the mesh's lengths and angles, the same with no bend, or the flat pattern in its UVs.
        /// That of panels is always the last, and so is that of a file whose UVs are in millimetres, by default. A mesh with seams rests flat.
        default rest: Rest = Rest::Mesh => rest(rest);
        /// The length of one unit of the UVs (m), which is otherwise found from the mesh's size.
        optional uv_unit: f64 [LENGTH, positive] => uv_unit(unit);
        /// The warp's direction, which is projected onto each rest triangle. It may be normal to one only if the fabric is isotropic and has no limit.
        /// A flat pattern lies along x and y, and that of a pattern file has its warp along y by default.
        default warp: Vec3 = Vec3::x() => warp(warp: impl Into<Vec3>);
        /// How strain in its plane is measured. Constant strain locks a stiff sheet.
        default membrane: Membrane = Membrane::LockingFree => membrane(membrane);
        /// How bending is measured. The answer of hinges depends on how the edges run.
        default bending: Bending = Bending::Plate => bending(bending);
        /// Whether the membrane bears no compression. Its wrinkles then need no mesh: they are a shortening that costs nothing.
        /// It is on by default for a `sail`, unless that can tear.
        optional wrinkling: bool => wrinkling(wrinkling);
        /// The force per width along the warp and the weft (N/m) that it has in the shape that is given. It is cut that much smaller.
        optional prestress: [f64; 2] [STIFFNESS, or_one, varied] => prestress(prestress);
        /// Whether the engine lays its own mesh on the one that is given, and adapts that. The results still have the given vertices.
        /// By default it does so on a file's, unless that is refined. Hinges, constant strain and tearing always keep their triangles.
        optional remesh: bool => remesh(remesh);
        /// How often each triangle is cut into four. Selections still refer to the mesh as given, whose vertices keep their indices.
        default refine: usize = 0 => refine(times);
        /// Where the mesh's vertices start (m), which leaves the rest shape as it is. Pins hold them there. A scene may instead name a mesh file,
        /// or an earlier output folder, which gives velocities too unless anything tore in it.
        optional start: Vec<Vec3> [LENGTH, or_file] => start(positions);
        /// The velocity of each vertex at the start of a motion (m/s).
        optional start_velocities: Vec<Vec3> [SPEED] => start_velocities(velocities);
        /// The springs that are broken from the start, counted from zero, a lattice's first.
        list broken: usize;
        /// Waves that choose among a static solve's stable states.
        optional imperfection: Imperfection;
        /// Whether it is kept from passing through itself. It always touches obstacles and other cloths.
        default self_contact: bool = true => self_contact(self_contact);
        /// The coefficient of friction against cloth; two cloths take the mean of theirs. By default it is 0.3 against other cloths, and zero against itself.
        optional friction: f64 => friction(friction);
        /// Whether a start at which it intersects something is repaired by the least motion, or refused. By default, panels that are to be sewn are
        /// repaired, and so is cloth that is no deeper in an obstacle than a fiftieth of its size.
        optional untangle: bool => untangle(untangle);
        /// Of two cloths that are untangled, the one of the higher layer ends further out. The default is its place among the cloths, from zero.
        optional layer: i64 => layer(layer);
        /// The drag on each vertex.
        default drag: Drag = Drag::Rate(0.0);
        /// A time (s), by which the rate of each elastic stress is multiplied and added to it. That leaves rigid motion alone, and gives a
        /// vibration of angular frequency `ω` the damping ratio `ω time/2`.
        default damping: f64 [TIME] = 0.0 => damping(time);
        /// The extension, as a share of the length, past which it tears in a motion: that of a yarn, of a lattice's spring, or along any
        /// direction of an isotropic sheet. A sheet's is its mean over the `gauge`.
        optional tear: f64 [RATIO, positive] => tear(strain);
        /// The length over which the stress and the strain of cubic triangles, and the strain that tears a sheet, are averaged, so that a peak has a limit. The default is a tenth of the cloth's size.
        optional gauge: f64 [LENGTH, positive] => gauge(length);
        /// The wind that it is in. The default is the scene's.
        optional wind: Wind => wind(wind);
        /// The stretch of the boundary that sheds a vortex lattice's wake, which is otherwise found from the wind.
        optional trailing_edge: Selection => trailing_edge(vertices);
        /// A pressure (Pa) that pushes each triangle along its normal, which for a level shape is down. A scene may instead name a table with a row for
        /// each face, under `pressure (Pa)` and optionally `face`.
        default pressure: f64 [PRESSURE, varied] = 0.0 => pressure(pressure);
        /// A further pressure (Pa) for each face of the mesh's file, or else for each triangle.
        optional face_pressures: Vec<f64> [PRESSURE] => face_pressures(pressures);
        /// A support.
        list pins "pin": Pin => pin(pin);
        /// A row of hooks.
        list hooks: Hooks;
        /// A handle.
        list handles "handle": Handle => handle(handle);
        /// A force on each of some vertices (N).
        list forces "force": Force [FORCE, varied] => force(force);
        /// A force per rest length on the edges between some vertices (N/m).
        list line_loads "line_load": Force [STIFFNESS, varied] => line_load(load);
        /// A mass on each of some vertices.
        list masses "mass": Mass;
        /// A velocity of some vertices at the start.
        list velocities "velocity": Velocity;
        /// A crease.
        list creases "crease": Crease;
        /// A spring.
        list springs "spring": Spring => spring(spring);
        /// An elastic.
        list elastics "elastic": Elastic => elastic(elastic);
        /// A stay or an edge cable along the edges between some vertices. It never pushes.
        list cables "cable": Member;
        /// A cable that is sewn on.
        list tapes "tape": Member;
        /// A straight batten or spar along the edges between some vertices. A pin with `clamp` clamps it.
        list battens "batten": Member;
        /// A rope from one vertex to a fixed point.
        list sheets "sheet": Member;
        /// A patch.
        list reinforcements "patch": Reinforcement => reinforcement(reinforcement);
        /// The edge that the engine chose for its first mesh in a run that is resumed, if it would now choose another.
        hidden resumed_edge: Option<f64>;
        /// The halvings that lead from the first mesh that the engine chose to the one whose vertices are written out.
        hidden coarsening: usize;
        /// If its UVs were found to be in millimetres, the rest shape and the warp that it would have had otherwise.
        hidden but_for_uvs: Option<(Rest, Vec3)>;
    }

    /// The pattern file that a cloth's panels and seams are read from, and the parts of a mesh file.
    pub struct PatternSource() {
        /// A pattern's file: GarmentCode's `.json`, an `.svg`, or a `.dxf`, which is AAMA's, ASTM's or a plain drawing.
        optional pattern: String;
        /// One of the sizes of a graded pattern. The default is its sample size.
        optional size: Label;
        /// The mean length of the sides of a pattern's triangles. By default the engine chooses.
        optional edge: f64 [LENGTH, positive];
        /// The objects, groups or materials of a mesh file to keep, as `selvedge check` lists them. The default is the whole file.
        list groups: String;
    }
}

/// The shape in which a cloth stores no energy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rest {
    /// The mesh's lengths and angles.
    #[default]
    Mesh,
    /// The mesh's lengths, with no bend across any edge: cloth that was cut flat.
    Unbent,
    /// The flat pattern in the mesh's UVs, scaled to the mesh's size. The mesh is only the start.
    Uv,
}

choices!(Rest: "mesh" => Mesh, "unbent" => Unbent, "uv" => Uv);

/// How in-plane strain is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Membrane {
    /// Strain at the scales that the mesh resolves, so that a stiff sheet bends as freely as it should.
    #[default]
    LockingFree,
    /// Each triangle's own strain. A stiff sheet locks: it comes out too stiff in bending.
    ConstantStrain,
}

choices!(Membrane: "locking-free" => LockingFree, "constant-strain" => ConstantStrain);

/// How bending is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bending {
    /// An orthotropic plate, which converges on any mesh.
    #[default]
    Plate,
    /// A spring on each edge's dihedral angle. Its answer depends on how the edges run.
    Hinge,
}

choices!(Bending: "plate" => Plate, "hinge" => Hinge);

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a cloth has one, and it is nearly always the larger")]
pub enum Material {
    Fabric(Fabric),
    Lattice(Lattice),
}

one_of! {
    Material {
        /// A card: a path, a bundled name, or a table.
        "fabric": Fabric = (fabric) => (Self::Fabric(fabric));
        /// Masses and springs on a rectangle of `cells`.
        "lattice": Lattice = (lattice) => (Self::Lattice(lattice));
    }
}

impl Material {
    pub fn fabric(&self) -> Option<&Fabric> {
        if let Self::Fabric(fabric) = self { Some(fabric) } else { None }
    }
}

impl Cloth {
    /// A free cloth with its warp along x. Its output files are named after `name`.
    pub fn new(name: impl Into<String>, mesh: Mesh, fabric: Fabric) -> Self {
        Self::of(name, Some(Source::Listed(mesh)), Material::Fabric(fabric))
    }

    /// A flat cloth whose mesh and elements the engine chooses, whatever edge the shape has.
    pub fn shaped(name: impl Into<String>, shape: Shape, fabric: Fabric) -> Self {
        Self::of(name, Some(Source::Flat(shape.freed())), Material::Fabric(fabric))
    }

    /// A cloth that is a [surface of revolution](Mesh::revolved), on a mesh that the engine chooses.
    pub fn revolved(name: impl Into<String>, profile: Vec<[f64; 2]>, fabric: Fabric) -> Self {
        Self::of(name, Some(Source::Revolved(Revolution::stating(profile))), Material::Fabric(fabric))
    }

    /// A cloth of flat panels, which are of `fabric` unless they have their own. [Seams](Self::seam) join them.
    pub fn sewn(name: impl Into<String>, panels: impl IntoIterator<Item = Panel>, fabric: Fabric) -> Self {
        Self { panels: panels.into_iter().collect(), ..Self::of(name, None, Material::Fabric(fabric)) }
    }

    /// The panels and seams of a sail, which start on its designed surface. It fails if the design is out of range.
    pub fn sail(name: impl Into<String>, sail: &Sail, fabric: Fabric) -> Result<Self, ModelError> {
        sail.pattern().map(|_| Self { sail: Some(sail.clone()), ..Self::sewn(name, [], fabric) })
    }

    /// Masses and springs on a rectangle of [cells](crate::Shape::cells), whose triangles only meet the air and contact.
    pub fn of_springs(name: impl Into<String>, mesh: Mesh, lattice: Lattice) -> Self {
        Self::of(name, Some(Source::Listed(mesh)), Material::Lattice(lattice))
    }

    pub(crate) fn of(name: impl Into<String>, source: Option<Source>, material: Material) -> Self {
        let rest = if source.is_some() { Rest::Mesh } else { Rest::Uv };
        Self { name: name.into(), source, rest, ..Self::stating(material) }
    }

    /// Sets the drag on each vertex. There is none by default.
    #[must_use]
    pub fn drag(self, drag: Drag) -> Self {
        Self { drag, ..self }
    }

    /// Sets the imperfection that chooses among a static solve's stable states.
    #[must_use]
    pub fn imperfection(self, imperfection: Imperfection) -> Self {
        Self { imperfection: Some(imperfection), ..self }
    }

    /// Adds to the selected vertices' velocity at the start of a motion (m/s). Pins overrule it.
    #[must_use]
    pub fn velocity(mut self, vertices: Selection, velocity: impl Into<Vec3>) -> Self {
        self.velocities.push(Velocity::stating(vertices, velocity.into()));
        self
    }

    /// Gives the edges between the selected vertices a rest angle (rad). A positive angle lifts both sides toward the normal.
    #[must_use]
    pub fn crease(mut self, vertices: Selection, angle: f64) -> Self {
        self.creases.push(Crease::stating(vertices, angle));
        self
    }

    /// Adds `mass` (kg) to each selected vertex.
    #[must_use]
    pub fn mass(mut self, vertices: Selection, mass: f64) -> Self {
        self.masses.push(Mass::stating(vertices, mass));
        self
    }

    /// Adds a cable, a batten or a sheet.
    #[must_use]
    pub fn member(mut self, member: Member) -> Self {
        match (member.rigidity, member.made_fast) {
            (Some(_), _) => self.battens.push(member),
            (None, Some(_)) => self.sheets.push(member),
            (None, None) => self.cables.push(member),
        }
        self
    }

    /// Its cables, tapes, battens and sheets, each with the part that it is.
    pub(crate) fn members(&self) -> impl Iterator<Item = (&Member, Part)> {
        let lists = [
            ("cable", &self.cables),
            ("tape", &self.tapes),
            ("batten", &self.battens),
            ("sheet", &self.sheets),
        ];
        lists
            .into_iter()
            .flat_map(|(key, list)| list.iter().zip((0..).map(move |index| Part::Listed(key, index))))
    }

    /// With the pins that its hooks stand for, the panels and seams of its sail, and its shapes reshaped.
    pub(crate) fn expanded(mut self) -> Result<Self, ModelError> {
        for (index, row) in self.hooks.iter().enumerate() {
            self.pins.extend(row.pins(index)?);
        }
        if let Some((panels, seams)) = self.sail.as_ref().map(Sail::pattern).transpose()? {
            (self.panels, self.seams) = ([panels, self.panels].concat(), [seams, self.seams].concat());
        }
        self.reshape()?;
        Ok(self)
    }

    /// What `reshape` calls each of its shapes. A name that cannot be part of a key gives way to the panel's number.
    pub(crate) fn shape_names(&self) -> Vec<String> {
        let name = |place: usize| match self.panels.get(place).filter(|_| self.source.is_none()) {
            Some(panel) if panel.name.contains(['.', '[', ']', '=']) => place.to_string(),
            Some(panel) => panel.name.clone(),
            None => "mesh".into(),
        };
        (0..self.shapes().count()).map(name).collect()
    }

    /// Changes its shapes as its `reshape` says.
    pub(crate) fn reshape(&mut self) -> Result<(), ModelError> {
        let (names, part) = (self.shape_names(), Part::Key("reshape"));
        for (name, change) in self.reshapes.clone() {
            let place = names.iter().position(|known| *known == name);
            let shape = place.and_then(|place| self.shapes_mut().nth(place)).ok_or_else(|| {
                part.error(format!("the cloth has no flat shape {name:?}"), format!("name one of {names:?}"))
            })?;
            *shape = change.applied_to(shape, &name)?;
        }
        Ok(())
    }

    /// Whether the engine chooses its mesh.
    pub(crate) fn is_free(&self) -> bool {
        self.source.as_ref().is_some_and(Source::is_free)
            || self.panels.iter().filter_map(Panel::shape).any(Shape::is_free)
    }

    /// Whether its mesh only gives its shape, and the engine lays another on that.
    pub(crate) fn is_remeshed(&self) -> bool {
        let is_file = matches!(&self.source, Some(Source::Listed(mesh)) if mesh.notes.is_some());
        self.remesh.unwrap_or(is_file && self.refine == 0) && self.can_curve()
    }

    /// Whether cubic triangles can stand for it.
    pub(crate) fn can_curve(&self) -> bool {
        self.material.fabric().is_some()
            && (self.membrane, self.bending, self.tear) == (Membrane::LockingFree, Bending::Plate, None)
    }

    /// The thickness of its thickest fabric.
    pub(crate) fn thickness(&self) -> f64 {
        self.fabrics().map(|fabric| fabric.thickness).fold(0.0, f64::max)
    }

    fn fabrics(&self) -> impl Iterator<Item = &Fabric> {
        self.material.fabric().into_iter().chain(self.panels.iter().filter_map(|panel| panel.fabric.as_ref()))
    }

    /// Whether its membrane bears no compression. A sail's does not by default, since wrinkles in its slack parts would travel with the wind.
    pub(crate) fn wrinkles(&self) -> bool {
        self.wrinkling.unwrap_or(self.sail.is_some() && self.tear.is_none())
    }

    /// The least bending length of its fabrics, along either yarn. A cloth that wrinkles has none, since its folds are in its law.
    pub(crate) fn bending_length(&self) -> Option<f64> {
        let lengths = self.fabrics().flat_map(Fabric::bending_lengths);
        lengths.filter(|&length| length > 0.0 && !self.wrinkles()).reduce(f64::min)
    }

    /// The density of the air whose inertia it has, if it has any.
    pub(crate) fn carried_air(&self) -> Option<f64> {
        let wind = self.wind.as_ref().filter(|wind| wind.added_mass && self.material.fabric().is_some());
        wind.map(|wind| wind.density).filter(|&density| density > 0.0)
    }

    /// The law of its wind. A sail lifts by default, unless it may tear, or the wind is too near its normal to have a leading edge.
    pub(crate) fn wind_model(&self) -> Option<WindModel> {
        let wind = self.wind.as_ref()?;
        let is_along = |normal: Vec3| normal.dot(&wind.apparent().normalize()).abs() < SQUARE_TO_WIND.sin();
        let lifts = self.sail.as_ref().and_then(Sail::normal).is_some_and(is_along) && self.tear.is_none();
        Some(wind.model.unwrap_or(if lifts { WindModel::VortexLattice } else { WindModel::Drag }))
    }

    /// Its wind, if it is a lifting surface in that.
    pub(crate) fn lifting_wind(&self) -> Option<&Wind> {
        self.wind.as_ref().filter(|_| self.wind_model() == Some(WindModel::VortexLattice))
    }

    /// The angle from a `panel`'s first axis to the warp.
    pub(crate) fn grain_of(&self, panel: &Panel) -> f64 {
        panel.grain.unwrap_or(self.warp.y.atan2(self.warp.x))
    }

    /// The panel's index and the side's own name, from a name in a seam such as `"-front.hem"`.
    pub(super) fn locate_side<'a>(&self, name: &'a str) -> Option<(usize, &'a str)> {
        let (panel, side) = name.strip_prefix('-').unwrap_or(name).split_once('.')?;
        Some((self.panels.iter().position(|known| known.name == panel)?, side))
    }

    /// The panel and the corners of a side that a seam names.
    pub(crate) fn side(&self, name: &str) -> Option<(usize, [usize; 2])> {
        let (index, side) = self.locate_side(name)?;
        Some((index, self.panels[index].sides.iter().find(|known| known.0 == side)?.1))
    }
}
