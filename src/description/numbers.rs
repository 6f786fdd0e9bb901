//! The numbers of a description that an equilibrium has a derivative by: its fabrics, loads, springs and members.

use super::attachments::Force;
use super::cloth::{Cloth, Material};
use super::member::{Member, MemberKind, Trim};
use super::scene::ModelDescription;
use super::wind::Wind;
use crate::document::YARNS;
use crate::material::Fabric;
use crate::numerics::math::Vec3;

/// A member with no tension is nudged as if it had this strain.
const USUAL_STRAIN: f64 = 1e-3;

pub struct Number<'a> {
    /// Each key under which a scene can state it, the most particular first. Lists are stepped into by index.
    pub keys: Vec<String>,
    pub unit: &'static str,
    pub value: &'a mut f64,
    /// The size of what it is a part of, or zero.
    pub scale: f64,
}

#[derive(Default)]
struct List<'a>(Vec<Number<'a>>);

impl ModelDescription {
    /// In an order that does not depend on their values.
    pub fn numbers(&mut self) -> Vec<Number<'_>> {
        let mut list = List::default();
        list.vector(&["gravity".into()], "m/s2", &mut self.gravity);
        for (index, cloth) in self.cloths.iter_mut().enumerate() {
            list.cloth(&format!("cloth.{index}"), cloth);
        }
        list.0
    }
}

impl<'a> List<'a> {
    fn one(&mut self, key: String, unit: &'static str, value: &'a mut f64) {
        self.0.push(Number { keys: vec![key], unit, value, scale: 0.0 });
    }

    fn table<const N: usize>(&mut self, at: &str, entries: [(&str, &'static str, Option<&'a mut f64>); N]) {
        for (key, unit, value) in entries {
            value.into_iter().for_each(|value| self.one(format!("{at}.{key}"), unit, value));
        }
    }

    fn vector(&mut self, keys: &[String], unit: &'static str, vector: &'a mut Vec3) {
        let scale = Some(vector.norm()).filter(|&size| size > 0.0).unwrap_or(1.0);
        for (axis, value) in vector.iter_mut().enumerate() {
            self.0.push(Number {
                keys: keys.iter().map(|key| format!("{key}.{axis}")).collect(),
                unit,
                value,
                scale,
            });
        }
    }

    fn cloth(&mut self, at: &str, cloth: &'a mut Cloth) {
        match &mut cloth.material {
            Material::Fabric(fabric) => self.fabric(&format!("{at}.fabric"), fabric),
            Material::Lattice(lattice) => self.table(
                &format!("{at}.lattice"),
                [
                    ("mass", "kg", Some(&mut lattice.mass)),
                    ("structural", "N/m", Some(&mut lattice.structural)),
                    ("shear", "N/m", Some(&mut lattice.shear).filter(|stiffness| **stiffness > 0.0)),
                    ("bending", "N/m", Some(&mut lattice.bending).filter(|stiffness| **stiffness > 0.0)),
                    ("stiffening", "", Some(&mut lattice.stiffening)),
                    ("thickness", "m", Some(&mut lattice.thickness)),
                ],
            ),
        }
        for (index, panel) in cloth.panels.iter_mut().enumerate() {
            panel
                .fabric
                .iter_mut()
                .for_each(|fabric| self.fabric(&format!("{at}.panel.{index}.fabric"), fabric));
        }
        self.one(format!("{at}.pressure"), "Pa", &mut cloth.pressure);
        for (yarn, value) in cloth.prestress.iter_mut().flatten().enumerate() {
            let keys = vec![format!("{at}.prestress.{yarn}"), format!("{at}.prestress")];
            self.0.push(Number { keys, unit: "N/m", value, scale: 0.0 });
        }
        cloth.wind.iter_mut().for_each(|wind| self.wind(at, wind));
        self.forces(&format!("{at}.force"), "N", &mut cloth.forces);
        self.forces(&format!("{at}.line_load"), "N/m", &mut cloth.line_loads);
        for (index, mass) in cloth.masses.iter_mut().enumerate() {
            self.one(format!("{at}.mass.{index}.mass"), "kg", &mut mass.1);
        }
        for (index, spring) in cloth.springs.iter_mut().enumerate() {
            self.table(
                &format!("{at}.spring.{index}"),
                [
                    ("stiffness", "N/m", Some(&mut spring.stiffness)),
                    ("stiffening", "", Some(&mut spring.stiffening)),
                    ("length", "m", spring.length.as_mut()),
                ],
            );
        }
        for (index, elastic) in cloth.elastics.iter_mut().enumerate() {
            let entries =
                [("stiffness", "N", Some(&mut elastic.stiffness)), ("length", "m", elastic.length.as_mut())];
            self.table(&format!("{at}.elastic.{index}"), entries);
        }
        let kinds = Vec::from_iter(cloth.members.iter().map(|member| member.kind.key()));
        for (index, member) in cloth.members.iter_mut().enumerate() {
            let place = kinds[..index].iter().filter(|&&kind| kind == kinds[index]).count();
            self.member(&format!("{at}.{}.{place}", kinds[index]), member);
        }
    }

    fn fabric(&mut self, at: &str, fabric: &'a mut Fabric) {
        for (key, unit, values) in fabric.constants_mut() {
            let is_pair = values.len() == 2;
            for (yarn, value) in YARNS.iter().zip(values) {
                self.one(
                    if is_pair { format!("{at}.{key}.{yarn}") } else { format!("{at}.{key}") },
                    unit,
                    value,
                );
            }
        }
    }

    fn forces(&mut self, at: &str, unit: &'static str, forces: &'a mut [Force]) {
        for (index, force) in forces.iter_mut().enumerate() {
            let Some((last, key)) = force.keyframes.iter_mut().enumerate().next_back() else { continue };
            self.vector(
                &[format!("{at}.{index}.force"), format!("{at}.{index}.keyframes.{last}.force")],
                unit,
                &mut key.1,
            );
        }
    }

    fn wind(&mut self, at: &str, wind: &'a mut Wind) {
        let keys = |key: &str| vec![format!("{at}.wind.{key}"), format!("wind.{key}")];
        self.vector(&keys("velocity"), "m/s", &mut wind.velocity);
        let [across, along] = &mut wind.coefficients;
        let (exponent, twist) = wind.profile.as_mut().map(|[_, exponent, twist]| (exponent, twist)).unzip();
        for (key, unit, value) in [
            ("density", "kg/m3", Some(&mut wind.density)),
            ("coefficients.0", "", Some(across)),
            ("coefficients.1", "", Some(along)),
            ("profile.exponent", "", exponent),
            ("profile.twist", "rad", twist),
            ("boat.speed", "m/s", wind.boat.as_mut().map(|boat| &mut boat.0)),
        ] {
            self.0.extend(value.map(|value| Number { keys: keys(key), unit, value, scale: 0.0 }));
        }
    }

    fn member(&mut self, at: &str, member: &'a mut Member) {
        let usual = USUAL_STRAIN * member.stiffness.unwrap_or(0.0);
        let (key, unit, value, scale) = match &mut member.trim {
            Trim::Length(length) => ("length", "m", length, 0.0),
            Trim::Tension(tension) => ("tension", "N", tension, usual),
            Trim::Load(load) => ("load", "N", load, 0.0),
        };
        self.0.push(Number { keys: vec![format!("{at}.{key}")], unit, value, scale });
        let rigidity =
            if let MemberKind::Batten(rigidity) = &mut member.kind { Some(rigidity) } else { None };
        self.table(
            at,
            [
                ("stiffness", "N", member.stiffness.as_mut()),
                ("bending", "N m2", rigidity),
                ("weight", "kg/m", Some(&mut member.weight)),
            ],
        );
    }
}
