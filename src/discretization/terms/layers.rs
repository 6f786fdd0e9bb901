//! A cloth's fabrics: its own, its panels', and those with the layers of patches.

use std::collections::HashMap;

use super::lattice;
use crate::description::{CutCloth, Material, ModelError, Part, Reinforcement, Selection};
use crate::discretization::surface::given::Given;
use crate::discretization::surface::select::{distance_to_segment, select};
use crate::geometry::mesh::Surface;
use crate::material::Fabric;
use crate::numerics::math::{Vec2, Vec3, is_non_negative, is_positive};

pub struct Layers {
    pub fabrics: Vec<Fabric>,
    /// For each fabric: zero if it is made of the cloth's own, and one more than a panel's index if of its.
    pub bases: Vec<usize>,
    /// The fabric of each face that has a patch.
    patched: HashMap<usize, usize>,
}

impl Layers {
    pub fn new(cloth: &CutCloth, given: &Given) -> Result<Self, ModelError> {
        let mut fabrics = plain(cloth, given)?;
        let (mut bases, mut patched, mut known) =
            (Vec::from_iter(0..fabrics.len()), HashMap::new(), HashMap::new());
        let mut added = vec![0.0; given.surface.triangles.len()];
        for (index, patch) in cloth.reinforcements.iter().enumerate() {
            let part = Part::Listed("patch", index);
            part.require(
                cloth.material.fabric().is_some()
                    && fabrics
                        .iter()
                        .all(|fabric| fabric.membrane_law.is_none() && fabric.bending_law.is_none()),
                "cannot add layers of springs, or of a program's own law",
                "sew in a panel of another fabric",
            )?;
            covered(patch, given, part)?.into_iter().for_each(|triangle| added[triangle] += patch.layers);
        }
        for (&face, layers) in given.surface.faces.iter().zip(added).filter(|entry| entry.1 > 0.0) {
            let base = base_of(given, face);
            let fabric = known.entry((base, layers.to_bits())).or_insert_with(|| {
                fabrics.push(fabrics[base].layered(1.0 + layers));
                bases.push(base);
                fabrics.len() - 1
            });
            patched.insert(face, *fabric);
        }
        Ok(Self { fabrics: fabrics.into_iter().map(Fabric::with_laws).collect(), bases, patched })
    }

    /// Each triangle's place in `fabrics`, on any level.
    pub fn of_triangles(&self, surface: &Surface, given: &Given) -> Vec<usize> {
        surface
            .faces
            .iter()
            .map(|face| self.patched.get(face).copied().unwrap_or_else(|| base_of(given, *face)))
            .collect()
    }

    /// For each fabric, its yarns' length ratios under the cloth's prestress. A patch is stretched as the cloth under it is.
    pub fn prestretches(&self, cloth: &CutCloth) -> Result<Vec<Vec2>, ModelError> {
        let (part, Some(stress)) = (Part::Key("prestress"), cloth.prestress) else {
            return Ok(vec![Vec2::repeat(1.0); self.bases.len()]);
        };
        part.require(
            cloth.material.fabric().is_some(),
            "springs cannot have it",
            "pin the lattice stretched",
        )?;
        let impossible = || {
            part.error(
                format!("the fabric cannot bear {stress:?} N/m"),
                "give zero or more, such as \"2 kN/m\"",
            )
        };
        let of = |&base: &usize| {
            self.fabrics[base].stretch_under(stress).filter(|_| stress.into_iter().all(is_non_negative))
        };
        self.bases.iter().map(|base| of(base).ok_or_else(impossible)).collect()
    }
}

fn base_of(given: &Given, face: usize) -> usize {
    given.pattern.as_ref().map_or(0, |pattern| pattern.fabric_of(face))
}

/// The cloth's own, then each panel's.
fn plain(cloth: &CutCloth, given: &Given) -> Result<Vec<Fabric>, ModelError> {
    let checked = |fabric: &Fabric, part: Part| {
        fabric.check().map(|()| fabric.clone()).map_err(|error| part.error(&error, error.remedy))
    };
    let of_cloth = match &cloth.material {
        Material::Fabric(fabric) => fabric,
        Material::Lattice(lattice) => return Ok(vec![lattice::stand_in(cloth, lattice, given)?]),
    };
    let panels = cloth.panels.iter().enumerate().map(|(index, panel)| {
        checked(panel.fabric.as_ref().unwrap_or(of_cloth), Part::Listed("panel", index))
    });
    [checked(of_cloth, Part::Key("fabric"))].into_iter().chain(panels).collect()
}

/// The triangles under a patch.
fn covered(patch: &Reinforcement, given: &Given, part: Part) -> Result<Vec<usize>, ModelError> {
    part.require(
        is_positive(patch.layers) && patch.layers <= 100.0 && patch.radius.is_none_or(is_positive),
        "has no size, or no layers, or over a hundred",
        "give the layers that it adds, and a radius above zero",
    )?;
    if let Some([_, triangles]) = given.laid.as_ref().and_then(|laid| laid.1.marked(part)) {
        return Ok(triangles.clone());
    }
    let (surface, vertices) = (&given.surface, select(&patch.region, given, part)?);
    let (has, distance) =
        (|vertex: &usize| vertices.binary_search(vertex).is_ok(), distance_from(surface, &vertices));
    let is_covered = |&triangle: &usize| {
        let middle = surface.corners(triangle).iter().sum::<Vec3>() / 3.0;
        match (patch.radius, &patch.region) {
            (Some(radius), _) => distance(middle) <= radius,
            (_, Selection::Sphere(center, radius)) => (middle - center).norm() <= *radius,
            (_, Selection::Box(a, b)) => {
                (a.inf(b) - middle).sup(&(middle - a.sup(b))).max() <= 1e-9 * (a - b).norm()
            }
            _ => surface.triangles[triangle].iter().all(has),
        }
    };
    let triangles = Vec::from_iter((0..surface.triangles.len()).filter(is_covered));
    part.require(
        !triangles.is_empty(),
        "covers no triangle",
        "give a larger region, or a `radius` about a corner or a side",
    )?;
    Ok(triangles)
}

/// The distance from some `vertices`, which are in order, and from the edges between them.
pub fn distance_from(surface: &Surface, vertices: &[usize]) -> impl Fn(Vec3) -> f64 + use<> {
    let edges = surface
        .edges
        .iter()
        .map(|edge| edge.ends)
        .filter(|ends| ends.iter().all(|end| vertices.binary_search(end).is_ok()));
    let lines = Vec::from_iter(
        edges
            .chain(vertices.iter().map(|&vertex| [vertex; 2]))
            .map(|ends| ends.map(|end| surface.positions[end])),
    );
    move |point| lines.iter().map(|&ends| distance_to_segment(point, ends)).fold(f64::INFINITY, f64::min)
}
