//! The values that sliders change in mid-run.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::description::{Cloth, Drag, Material, Wind};
use crate::discretization::Discretization;
use crate::material::Fabric;
use crate::numerics::math::Vec3;

/// A lattice's springs that are switched off keep this share of their stiffness, so that the broken ones keep their numbers.
const OFF: f64 = 1e-9;
/// The extensions at which a fabric that stiffens is given its curve.
const EXTENSIONS: [f64; 10] = [0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0];
/// The way that the wind blows in a scene that has none, with y up.
const BREEZE: Vec3 = Vec3::new(0.8, 0.0, 0.6);
/// The extension at which a cloth tears if it is not to. The page's slider ends there.
const NEVER: f64 = 100.0;
/// A scene says which way is up by its gravity, so one that is not up y keeps this trace of it (m/s²).
const WEIGHTLESS: f64 = 1e-9;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Dials {
    /// In m/s².
    pub gravity: f64,
    /// In m/s.
    pub wind: f64,
    /// Factors on the scene's.
    pub mass: f64,
    pub stiffness: f64,
    /// `β`: tension grows by this times the square of the strain.
    pub stiffening: f64,
    /// The rate of drag (1/s).
    pub damping: f64,
    /// The extension at which lattices, and sheets that have a `tear`, give way. There is none without such a cloth.
    pub tear: Option<f64>,
    /// Whether a lattice has those springs.
    pub shear: bool,
    pub bending: bool,
}

impl Dials {
    /// As the model has them.
    pub fn of(model: &Discretization) -> Self {
        let (first, nodes) = (&model.setup.cloths[0], model.pieces[0].nodes.clone());
        let sum = |values: &[f64]| {
            nodes.clone().map(|node| model.potential.layout.point(values, node).x).sum::<f64>()
        };
        let lattices = || {
            let materials = model.setup.cloths.iter().map(|cloth| &cloth.material);
            materials.filter_map(
                |material| if let Material::Lattice(lattice) = material { Some(lattice) } else { None },
            )
        };
        Self {
            gravity: model.setup.gravity.norm(),
            wind: model
                .setup
                .cloths
                .iter()
                .find_map(|cloth| cloth.wind.as_ref())
                .map_or(0.0, |wind| wind.velocity.norm()),
            mass: 1.0,
            stiffness: 1.0,
            stiffening: if let Material::Lattice(lattice) = &first.material {
                lattice.stiffening
            } else {
                0.0
            },
            damping: sum(&model.drag) / sum(&model.space.mass).max(f64::MIN_POSITIVE),
            tear: model
                .setup
                .cloths
                .iter()
                .find(|cloth| can_tear(cloth))
                .map(|cloth| cloth.tear.unwrap_or(NEVER)),
            shear: lattices().any(|lattice| lattice.shear > 0.0),
            bending: lattices().any(|lattice| lattice.bending > 0.0),
        }
    }

    /// With the values that the page has sent, by their names.
    pub fn turned(&self, values: Map<String, Value>) -> Option<Self> {
        let mut all = json!(self);
        all.as_object_mut()?.extend(values);
        serde_json::from_value(all).ok()
    }

    /// Sets these on the `gravity` and the `cloths` of a `model` that had the `first` dials. What has not been touched stays as each cloth had it.
    pub fn apply<'a>(
        &self,
        first: &Self,
        model: &Discretization,
        gravity: &mut Vec3,
        cloths: impl Iterator<Item = &'a mut Cloth>,
    ) {
        *gravity = -model.up() * self.gravity.max(WEIGHTLESS * f64::from(model.up() != Vec3::y()));
        for cloth in cloths {
            if self.wind != first.wind {
                let wind = cloth.wind.get_or_insert(Wind::new(Vec3::zeros()));
                wind.velocity =
                    wind.velocity.try_normalize(0.0).unwrap_or(model.upright().inverse() * BREEZE)
                        * self.wind;
            }
            if self.damping != first.damping {
                cloth.drag = Drag::Rate(self.damping);
            }
            if self.tear != first.tear && can_tear(cloth) {
                cloth.tear = self.tear;
            }
            cloth.masses.iter_mut().for_each(|attached| attached.mass *= self.mass);
            let members = [&mut cloth.cables, &mut cloth.tapes, &mut cloth.battens];
            members.into_iter().flatten().for_each(|member| member.weight *= self.mass);
            self.apply_to_material(cloth, Some(self.stiffening).filter(|&factor| factor != first.stiffening));
        }
    }

    fn apply_to_material(&self, cloth: &mut Cloth, stiffening: Option<f64>) {
        let of_panels = cloth.panels.iter_mut().filter_map(|panel| panel.fabric.as_mut());
        of_panels.for_each(|fabric| self.apply_to_fabric(fabric, stiffening));
        match &mut cloth.material {
            Material::Fabric(fabric) => self.apply_to_fabric(fabric, stiffening),
            Material::Lattice(lattice) => {
                lattice.mass *= self.mass;
                lattice.structural *= self.stiffness;
                lattice.shear *= self.stiffness * if self.shear { 1.0 } else { OFF };
                lattice.bending *= self.stiffness * if self.bending { 1.0 } else { OFF };
                lattice.stiffening = stiffening.unwrap_or(lattice.stiffening);
            }
        }
    }

    /// A yarn that has a measured curve keeps its shape.
    fn apply_to_fabric(&self, fabric: &mut Fabric, stiffening: Option<f64>) {
        for (key, _, values) in fabric.constants_mut() {
            let factor = match key {
                "density" => self.mass,
                "thickness" | "limit" => 1.0,
                _ => self.stiffness,
            };
            values.iter_mut().for_each(|value| *value *= factor);
        }
        let curves = &mut fabric.curves;
        curves.shear_friction *= self.stiffness;
        let rows = curves.stretch.iter_mut().chain(&mut curves.bending).chain([&mut curves.shear]);
        rows.flatten().for_each(|row| row[1] *= self.stiffness);
        for yarn in 0..2 {
            let Some(stiffening) =
                stiffening.filter(|&factor| factor > 0.0 && fabric.curves.stretch[yarn].is_empty())
            else {
                continue;
            };
            // The linear law's force is K λ (λ² − 1)/2.
            let force = |extension: f64| {
                fabric.stretch[yarn]
                    * (1.0 + extension)
                    * (extension + extension * extension / 2.0)
                    * (1.0 + stiffening * extension * extension)
            };
            fabric.set_stretch_curve(yarn, EXTENSIONS.map(|extension| [extension, force(extension)]).into());
        }
    }
}

/// A sheet with no `tear` may have triangles of a kind that cannot tear.
fn can_tear(cloth: &Cloth) -> bool {
    cloth.tear.is_some() || matches!(cloth.material, Material::Lattice(_))
}
