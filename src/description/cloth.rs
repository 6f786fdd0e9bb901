//! The description of one cloth.

use serde::{Deserialize, Serialize};

use super::attachments::{Drag, Elastic, Force, Handle, Imperfection, Pin, Selection};
use super::blank::{Blank, BlankForm};
use super::member::{Member, Reinforcement};
use super::panel::{Panel, Seam};
use super::springs::{Lattice, Spring};
use super::wind::{Wind, WindModel};
use crate::geometry::mesh::{Mesh, Shape};
use crate::material::Fabric;
use crate::numerics::math::Vec3;

/// Past this angle of attack a sail has mostly drag, and the drag law is as near to it as the model of stall is (rad).
const SQUARE_TO_WIND: f64 = 60_f64.to_radians();

/// The shape in which a cloth stores no energy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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

/// How in-plane strain is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Membrane {
    /// Strain at the scales that the mesh resolves, so that a stiff sheet bends as freely as it should.
    #[default]
    LockingFree,
    /// Each triangle's own strain. A stiff sheet locks: it comes out too stiff in bending.
    ConstantStrain,
}

/// How bending is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Bending {
    /// An orthotropic plate, which converges on any mesh.
    #[default]
    Plate,
    /// A spring on each edge's dihedral angle. Its answer depends on how the edges run.
    Hinge,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(clippy::large_enum_variant, reason = "a cloth has one, and it is nearly always the larger")]
pub enum Material {
    Fabric(Fabric),
    Lattice(Lattice),
}

/// How far a description is on the way to closed seams.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stage {
    /// It is as the user gave it.
    #[default]
    Given,
    /// It is a stand-in for sewing, whose seams stay open.
    StandIn,
    /// It starts where the stand-in's lips met.
    Drawn,
    /// It had nothing to sew, and starts where it was untangled to.
    Untangled,
}

/// A mesh, its fabric, and what is attached to it. Everything is in SI units.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cloth {
    pub(crate) name: String,
    /// Its mesh, unless it is made from the panels.
    pub(crate) mesh: Option<Mesh>,
    /// What that is made of, if the engine chooses it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) blank: Option<Blank>,
    pub(crate) material: Material,
    pub(crate) panels: Vec<Panel>,
    pub(crate) seams: Vec<Seam>,
    #[serde(skip)]
    pub(crate) stage: Stage,
    pub(crate) uv_unit: Option<f64>,
    pub(crate) weld: Option<bool>,
    pub(crate) rest: Rest,
    pub(crate) warp: Vec3,
    pub(crate) membrane: Membrane,
    pub(crate) bending: Bending,
    pub(crate) self_contact: bool,
    pub(crate) friction: Option<f64>,
    pub(crate) drag: Drag,
    pub(crate) damping: f64,
    pub(crate) tear: Option<f64>,
    pub(crate) start: Option<Vec<Vec3>>,
    pub(crate) start_velocities: Option<Vec<Vec3>>,
    pub(crate) velocities: Vec<(Selection, Vec3)>,
    pub(crate) wind: Option<Wind>,
    pub(crate) pressure: f64,
    pub(crate) face_pressures: Option<Vec<f64>>,
    pub(crate) refine: usize,
    pub(crate) imperfection: Option<Imperfection>,
    pub(crate) creases: Vec<(Selection, f64)>,
    pub(crate) pins: Vec<Pin>,
    pub(crate) handles: Vec<Handle>,
    pub(crate) forces: Vec<Force>,
    pub(crate) line_loads: Vec<Force>,
    pub(crate) springs: Vec<Spring>,
    pub(crate) masses: Vec<(Selection, f64)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) elastics: Vec<Elastic>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) untangle: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) layer: Option<i64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) wrinkling: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) prestress: Option<[f64; 2]>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) members: Vec<Member>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) reinforcements: Vec<Reinforcement>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) trailing_edge: Option<Selection>,
    /// The mean normal of its design, if it is a sail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) sail_normal: Option<Vec3>,
    /// The springs that are broken from the start, counted as they are made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) broken: Vec<usize>,
    /// In a stand-in, what the mesh of the cloth that it stands for has followed.
    #[serde(skip)]
    pub(crate) followed: Vec<Selection>,
}

impl Cloth {
    /// A free cloth with its warp along x. Its output files are named after `name`.
    pub fn new(name: impl Into<String>, mesh: Mesh, fabric: Fabric) -> Self {
        Self::of(name.into(), Some(mesh), Material::Fabric(fabric))
    }

    /// A flat cloth whose mesh and elements the engine chooses, whatever edge the shape has.
    pub fn shaped(name: impl Into<String>, shape: Shape, fabric: Fabric) -> Self {
        Self::of_blank(name.into(), Blank::new(BlankForm::Flat(Box::new(shape))), fabric)
    }

    /// A cloth that is a [surface of revolution](Mesh::revolved), on a mesh that the engine chooses.
    pub fn revolved(name: impl Into<String>, profile: Vec<[f64; 2]>, fabric: Fabric) -> Self {
        Self::of_blank(name.into(), Blank::new(BlankForm::Revolved(profile)), fabric)
    }

    pub(crate) fn of_blank(name: String, blank: Blank, fabric: Fabric) -> Self {
        Self { blank: Some(blank), ..Self::of(name, None, Material::Fabric(fabric)) }
    }

    /// A cloth of flat panels, which are of `fabric` unless they have their own. [Seams](Self::seam) join them.
    pub fn sewn(name: impl Into<String>, panels: impl IntoIterator<Item = Panel>, fabric: Fabric) -> Self {
        Self {
            panels: panels.into_iter().collect(),
            rest: Rest::Uv,
            ..Self::of(name.into(), None, Material::Fabric(fabric))
        }
    }

    /// Masses and springs on a rectangle of [cells](crate::Shape::cells), whose triangles only meet the air and contact.
    pub fn of_springs(name: impl Into<String>, mesh: Mesh, lattice: Lattice) -> Self {
        Self::of(name.into(), Some(mesh), Material::Lattice(lattice))
    }

    pub(crate) fn of(name: String, mesh: Option<Mesh>, material: Material) -> Self {
        Self {
            name,
            mesh,
            blank: None,
            material,
            panels: Vec::new(),
            seams: Vec::new(),
            stage: Stage::Given,
            uv_unit: None,
            weld: None,
            rest: Rest::default(),
            warp: Vec3::x(),
            membrane: Membrane::default(),
            bending: Bending::default(),
            self_contact: true,
            friction: None,
            drag: Drag::Rate(0.0),
            damping: 0.0,
            tear: None,
            start: None,
            start_velocities: None,
            velocities: Vec::new(),
            wind: None,
            pressure: 0.0,
            face_pressures: None,
            refine: 0,
            imperfection: None,
            creases: Vec::new(),
            pins: Vec::new(),
            handles: Vec::new(),
            forces: Vec::new(),
            line_loads: Vec::new(),
            springs: Vec::new(),
            masses: Vec::new(),
            elastics: Vec::new(),
            untangle: false,
            layer: None,
            wrinkling: false,
            prestress: None,
            members: Vec::new(),
            reinforcements: Vec::new(),
            trailing_edge: None,
            sail_normal: None,
            broken: Vec::new(),
            followed: Vec::new(),
        }
    }

    /// Whether the engine chooses its mesh.
    pub(crate) fn is_free(&self) -> bool {
        self.blank.is_some() || self.panels.iter().filter_map(Panel::shape).any(Shape::is_free)
    }

    /// Whether cubic triangles can stand for it.
    pub(crate) fn can_curve(&self) -> bool {
        matches!(self.material, Material::Fabric(_))
            && (self.membrane, self.bending, self.tear) == (Membrane::LockingFree, Bending::Plate, None)
    }

    /// The law of its wind. A sail lifts by default, unless it may tear, or the wind is too near its normal to have a leading edge.
    pub(crate) fn wind_model(&self) -> Option<WindModel> {
        let wind = self.wind.as_ref()?;
        let is_along = |normal: Vec3| normal.dot(&wind.apparent().normalize()).abs() < SQUARE_TO_WIND.sin();
        let lifts = self.sail_normal.is_some_and(is_along) && self.tear.is_none();
        Some(wind.model.unwrap_or(if lifts { WindModel::VortexLattice } else { WindModel::Drag }))
    }

    /// Its wind, if it is a lifting surface in that.
    pub(crate) fn lifting_wind(&self) -> Option<&Wind> {
        self.wind.as_ref().filter(|_| self.wind_model() == Some(WindModel::VortexLattice))
    }

    /// Whether it has seams, and no start at which they are closed.
    pub(crate) fn is_unsewn(&self) -> bool {
        !self.seams.is_empty() && self.start.is_none()
    }

    /// The panel and the corners of a side that a seam names.
    pub(crate) fn side(&self, name: &str) -> Option<(usize, [usize; 2])> {
        let (panel, side) = name.strip_prefix('-').unwrap_or(name).split_once('.')?;
        let index = self.panels.iter().position(|known| known.name == panel)?;
        Some((index, self.panels[index].sides.iter().find(|known| known.0 == side)?.1))
    }

    /// Chooses whether vertices that coincide are joined, as those that a file splits along its UV seams must be.
    /// By default they are not, and a file that has such vertices gets a warning.
    #[must_use]
    pub fn weld(self, weld: bool) -> Self {
        Self { weld: Some(weld), ..self }
    }

    /// Chooses the rest shape.
    #[must_use]
    pub fn rest(self, rest: Rest) -> Self {
        Self { rest, ..self }
    }

    /// Sets the length (m) of one unit of the UVs, which is otherwise found from the mesh's size.
    #[must_use]
    pub fn uv_unit(self, unit: f64) -> Self {
        Self { uv_unit: Some(unit), ..self }
    }

    /// Adds a panel.
    #[must_use]
    pub fn panel(mut self, panel: Panel) -> Self {
        self.panels.push(panel);
        self
    }

    /// Adds a seam.
    #[must_use]
    pub fn seam(mut self, seam: Seam) -> Self {
        self.seams.push(seam);
        self
    }

    /// Sets the warp's direction, which is projected onto each rest triangle. A flat pattern lies along x and y.
    #[must_use]
    pub fn warp(self, warp: Vec3) -> Self {
        Self { warp, ..self }
    }

    /// Chooses the membrane element.
    #[must_use]
    pub fn membrane(self, membrane: Membrane) -> Self {
        Self { membrane, ..self }
    }

    /// Chooses the bending element.
    #[must_use]
    pub fn bending(self, bending: Bending) -> Self {
        Self { bending, ..self }
    }

    /// Chooses whether the cloth is kept from passing through itself, as it is by default.
    /// It always touches obstacles and other cloths.
    #[must_use]
    pub fn self_contact(self, self_contact: bool) -> Self {
        Self { self_contact, ..self }
    }

    /// Chooses whether a start at which it intersects something is repaired by the least motion. By default it is refused.
    #[must_use]
    pub fn untangle(self, untangle: bool) -> Self {
        Self { untangle, ..self }
    }

    /// Of two cloths that are untangled, the one of the higher layer ends further out. The default is its place among the cloths, from zero.
    #[must_use]
    pub fn layer(self, layer: i64) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// Sets the coefficient of friction against cloth; two cloths take the mean of theirs. By default it is
    /// 0.3 against other cloths, and zero against itself.
    #[must_use]
    pub fn friction(self, friction: f64) -> Self {
        Self { friction: Some(friction), ..self }
    }

    /// Sets the drag on each vertex. There is none by default.
    #[must_use]
    pub fn drag(self, drag: Drag) -> Self {
        Self { drag, ..self }
    }

    /// Adds to each elastic stress `time` (s) times its rate. That leaves rigid motion alone, and gives a
    /// vibration of angular frequency `ω` the damping ratio `ω time/2`.
    #[must_use]
    pub fn damping(self, time: f64) -> Self {
        Self { damping: time, ..self }
    }

    /// Sets the extension, as a share of the length, past which it tears in a dynamic solve: that of a yarn, of a
    /// lattice's spring, or along any direction of an isotropic sheet.
    #[must_use]
    pub fn tear(self, strain: f64) -> Self {
        Self { tear: Some(strain), ..self }
    }

    /// Starts the solve with the mesh's vertices at `positions`, leaving the rest shape as it is.
    /// Pins hold their vertices there.
    #[must_use]
    pub fn start(self, positions: Vec<Vec3>) -> Self {
        Self { start: Some(positions), ..self }
    }

    /// Starts a dynamic solve with these velocities (m/s), one for each vertex.
    #[must_use]
    pub fn start_velocities(self, velocities: Vec<Vec3>) -> Self {
        Self { start_velocities: Some(velocities), ..self }
    }

    /// Adds to the selected vertices' velocity at the start of a dynamic solve (m/s). Pins overrule it.
    #[must_use]
    pub fn velocity(mut self, vertices: Selection, velocity: Vec3) -> Self {
        self.velocities.push((vertices, velocity));
        self
    }

    /// Puts the cloth in a wind. There is no air by default.
    #[must_use]
    pub fn wind(self, wind: Wind) -> Self {
        Self { wind: Some(wind), ..self }
    }

    /// Sets a pressure (Pa) that pushes each triangle along its normal, wherever that turns.
    #[must_use]
    pub fn pressure(self, pressure: f64) -> Self {
        Self { pressure, ..self }
    }

    /// Adds to that a pressure (Pa) for each face of the mesh's file, or else for each triangle.
    #[must_use]
    pub fn face_pressures(self, pressures: Vec<f64>) -> Self {
        Self { face_pressures: Some(pressures), ..self }
    }

    /// Cuts each triangle into four, `times` over. Selections still refer to the mesh as given,
    /// whose vertices keep their indices, and supports and creases spread along its edges.
    #[must_use]
    pub fn refine(self, times: usize) -> Self {
        Self { refine: times, ..self }
    }

    /// Sets the imperfection that chooses among a static solve's stable states.
    #[must_use]
    pub fn imperfection(self, imperfection: Imperfection) -> Self {
        Self { imperfection: Some(imperfection), ..self }
    }

    /// Gives the edges between the selected vertices a rest angle (rad). A positive angle lifts both
    /// sides toward the normal.
    #[must_use]
    pub fn crease(mut self, vertices: Selection, angle: f64) -> Self {
        self.creases.push((vertices, angle));
        self
    }

    /// Adds a support.
    #[must_use]
    pub fn pin(mut self, pin: Pin) -> Self {
        self.pins.push(pin);
        self
    }

    /// Adds a handle.
    #[must_use]
    pub fn handle(mut self, handle: Handle) -> Self {
        self.handles.push(handle);
        self
    }

    /// Adds a force per rest length (N/m) on the edges between its vertices.
    #[must_use]
    pub fn line_load(mut self, load: Force) -> Self {
        self.line_loads.push(load);
        self
    }

    /// Adds a point force.
    #[must_use]
    pub fn force(mut self, force: Force) -> Self {
        self.forces.push(force);
        self
    }

    /// Adds a spring or a cable.
    #[must_use]
    pub fn spring(mut self, spring: Spring) -> Self {
        self.springs.push(spring);
        self
    }

    /// Adds an elastic.
    #[must_use]
    pub fn elastic(mut self, elastic: Elastic) -> Self {
        self.elastics.push(elastic);
        self
    }

    /// Chooses whether the membrane bears no compression. Its wrinkles then need no mesh: they are a shortening that costs nothing.
    #[must_use]
    pub fn wrinkling(self, wrinkling: bool) -> Self {
        Self { wrinkling, ..self }
    }

    /// Sets the force per width along the warp and the weft (N/m) that it has in its rest shape, by cutting it that much smaller.
    #[must_use]
    pub fn prestress(self, prestress: [f64; 2]) -> Self {
        Self { prestress: Some(prestress), ..self }
    }

    /// Adds a cable, a batten or a sheet.
    #[must_use]
    pub fn member(mut self, member: Member) -> Self {
        self.members.push(member);
        self
    }

    /// Adds a patch.
    #[must_use]
    pub fn reinforcement(mut self, reinforcement: Reinforcement) -> Self {
        self.reinforcements.push(reinforcement);
        self
    }

    /// Selects the stretch of the boundary that sheds a vortex lattice's wake, which is otherwise found from the wind.
    #[must_use]
    pub fn trailing_edge(self, vertices: Selection) -> Self {
        Self { trailing_edge: Some(vertices), ..self }
    }

    /// Adds `mass` (kg) to each selected vertex.
    #[must_use]
    pub fn mass(mut self, vertices: Selection, mass: f64) -> Self {
        self.masses.push((vertices, mass));
        self
    }
}
