//! What the engine derives from a scene file by rules that a release may change, as named arrays. The names are part of the checkpoint's format.

use std::sync::Arc;

use crate::description::{Cloth, Description, Material, Origin, Rest, WindModel};
use crate::document::Record;
use crate::material::{Card, Fabric};
use crate::solve::Scene;

pub struct Derived {
    /// Empty for a scene that a program has described, since the program has stated every value.
    pub cloths: Vec<OfCloth>,
    /// For each cloth, the edge of its first mesh if the engine chose that.
    pub edges: Vec<Option<f64>>,
}

pub struct OfCloth {
    /// Spring cloth has none.
    pub fabric: Option<Fabric>,
    pub panels: Vec<OfPanel>,
    /// Whether it is a lifting surface in its wind.
    pub lifts: bool,
    /// Whether it moves with the inertia of the air.
    pub carries_air: bool,
    /// Whether its membrane bears no compression.
    pub wrinkles: bool,
    pub allowance: f64,
    /// Whether its UVs were found to be in millimetres.
    pub is_cut: bool,
}

pub struct OfPanel {
    pub fabric: Option<Fabric>,
    pub grain: Option<f64>,
}

impl Derived {
    pub fn of(scene: &Scene) -> Self {
        let described = scene.origin.described.iter().filter(|_| scene.origin.digest.is_some());
        let cloths = described.flat_map(|described| &described.cloths).zip(&scene.model.0.setup.cloths).map(
            |(cloth, built)| OfCloth {
                allowance: built.allowance.filter(|_| built.rest == Rest::Uv).unwrap_or(0.0),
                is_cut: cloth.but_for_uvs.is_some(),
                fabric: cloth.material.fabric().cloned(),
                panels: cloth
                    .panels
                    .iter()
                    .map(|panel| OfPanel { fabric: panel.fabric.clone(), grain: panel.grain })
                    .collect(),
                wrinkles: cloth.wrinkles(),
                lifts: cloth.lifting_wind().is_some(),
                carries_air: cloth.carried_air().is_some() && !scene.settings.is_static(),
            },
        );
        let has_body = scene.origin.described.iter().any(|described| !described.obstacles.is_empty());
        Self { cloths: cloths.collect(), edges: Self::edges(scene, |cloth| cloth.first_edge(has_body)) }
    }

    pub fn edges(scene: &Scene, edge: impl Fn(&Cloth) -> f64) -> Vec<Option<f64>> {
        let cloths = scene.origin.described.iter().flat_map(|described| &described.cloths);
        cloths.map(|cloth| cloth.if_free().as_ref().map(&edge)).collect()
    }

    /// The `scene`, built anew with these values. There is none if they do not fit it.
    pub fn applied_to(self, scene: &Scene) -> Option<Scene> {
        let mut description = Description::clone(scene.origin.described.as_ref()?);
        let (cloths, mut cards) = (&mut description.cloths, Vec::new());
        (cloths.len() == self.edges.len()).then_some(())?;
        cloths.iter_mut().zip(self.edges).for_each(|(cloth, edge)| cloth.resumed_edge = edge);
        for (cloth, OfCloth { fabric, panels, lifts, carries_air, wrinkles, allowance, is_cut }) in
            cloths.iter_mut().zip(self.cloths)
        {
            let fabrics = fabric.iter().chain(panels.iter().filter_map(|panel| panel.fabric.as_ref()));
            cards.extend(fabrics.map(|fabric| Card::of(None, fabric.clone(), Vec::new()).to_string()));
            cloth.material = fabric.map_or(cloth.material.clone(), Material::Fabric);
            (cloth.panels.len() == panels.len()).then_some(())?;
            for (panel, OfPanel { fabric, grain }) in cloth.panels.iter_mut().zip(panels) {
                (panel.fabric, panel.grain) = (fabric, grain);
            }
            cloth.allowance = Some(allowance);
            cloth.wrinkling.get_or_insert(wrinkles);
            if let Some((rest, warp)) = cloth.but_for_uvs.take_if(|_| !is_cut) {
                (cloth.rest, cloth.warp, cloth.uv_unit) = (rest, warp, None);
            }
            let model = if lifts { WindModel::VortexLattice } else { WindModel::Drag };
            cloth.wind = cloth.wind.take().map(|wind| wind.model(model).added_mass(carries_air));
        }
        cards.dedup();
        let cards = if cards.is_empty() { scene.origin.cards.clone() } else { cards };
        let described = Some(Arc::new(description.clone()));
        let mut warnings = scene.warnings.clone();
        warnings.push(
            "the run goes on with the fabrics, grains, seams, first meshes and law of the wind that its checkpoint has, which this release would derive otherwise; \
             leave out --resume to have this release's"
                .into(),
        );
        let origin = Origin { described, cards, ..scene.origin.clone() };
        let Scene { model, probes, .. } = description.build().ok()?;
        Some(Scene { model, probes, warnings, origin, ..scene.clone() })
    }

    pub fn record(&self) -> Record {
        let mut record = Record::default();
        record.put_numbers("edges", self.edges.iter().map(|edge| edge.unwrap_or(0.0)).collect());
        for (index, OfCloth { fabric, panels, lifts, carries_air, wrinkles, allowance, is_cut }) in
            self.cloths.iter().enumerate()
        {
            let mut cloth = with_fabric(fabric.as_ref());
            cloth.put_integer("lifts", usize::from(*lifts));
            cloth.put_integer("carries_air", usize::from(*carries_air));
            cloth.put_integer("wrinkles", usize::from(*wrinkles));
            cloth.put_number("allowance", *allowance);
            cloth.put_integer("is_cut", usize::from(*is_cut));
            for (place, OfPanel { fabric, grain }) in panels.iter().enumerate() {
                let mut panel = with_fabric(fabric.as_ref());
                panel.put_numbers("grain", grain.iter().copied().collect());
                cloth.nest(&format!("panel/{place}"), panel);
            }
            record.nest(&format!("cloth/{index}"), cloth);
        }
        record
    }

    pub fn from_record(record: &Record) -> Option<Self> {
        let fabric =
            |owner: &Record| owner.part("fabric").map_or(Some(None), |fabric| fabric_of(&fabric).map(Some));
        let panel = |panel: &Record| Some(OfPanel { fabric: fabric(panel)?, grain: panel.number("grain") });
        let cloth = |cloth: &Record| {
            let panels = cloth.parts("panel").iter().map(panel).collect::<Option<_>>()?;
            let carries_air = cloth.integer("carries_air") == Some(1);
            Some(OfCloth {
                fabric: fabric(cloth)?,
                panels,
                lifts: cloth.integer("lifts")? != 0,
                carries_air,
                wrinkles: cloth.integer("wrinkles") == Some(1),
                allowance: cloth.number("allowance").unwrap_or(0.0),
                is_cut: cloth.integer("is_cut") == Some(1),
            })
        };
        let edges = record.numbers("edges")?.iter().map(|&edge| (edge > 0.0).then_some(edge)).collect();
        Some(Self { cloths: record.parts("cloth").iter().map(cloth).collect::<Option<_>>()?, edges })
    }
}

const CURVES: [&str; 5] =
    ["stretch_curve/0", "stretch_curve/1", "shear_curve", "bending_curve/0", "bending_curve/1"];

fn curves_mut(fabric: &mut Fabric) -> [&mut Vec<[f64; 2]>; 5] {
    let ([warp, weft], [bent_warp, bent_weft]) = (&mut fabric.curves.stretch, &mut fabric.curves.bending);
    [warp, weft, &mut fabric.curves.shear, bent_warp, bent_weft]
}

/// The start of a cloth's or a panel's record.
fn with_fabric(fabric: Option<&Fabric>) -> Record {
    let mut record = Record::default();
    if let Some(fabric) = fabric {
        record.nest("fabric", fabric_record(fabric.clone()));
    }
    record
}

fn fabric_record(mut fabric: Fabric) -> Record {
    let mut record = Record::default();
    fabric.constants_mut().into_iter().for_each(|(name, _, values)| record.put_numbers(name, values.into()));
    CURVES
        .iter()
        .zip(curves_mut(&mut fabric))
        .for_each(|(name, rows)| record.put_numbers(name, rows.concat()));
    record.put_numbers("losses", fabric.curves.losses.into());
    record.put_number("shear_friction", fabric.curves.shear_friction);
    record.put_numbers("jamming", fabric.curves.jamming.into_iter().collect());
    record.put_integer("is_jamming_assumed", fabric.curves.is_jamming_assumed.into());
    record
}

fn fabric_of(record: &Record) -> Option<Fabric> {
    let mut fabric = Fabric::woven(0.0, 0.0, [0.0; 2], 0.0, [0.0; 2]);
    (fabric.twist, fabric.limit) = (record.number("twist"), record.rows("limit")?.first().copied());
    for (name, _, values) in fabric.constants_mut() {
        values.copy_from_slice(record.numbers(name).filter(|stored| stored.len() == values.len())?);
    }
    for (name, rows) in CURVES.iter().zip(curves_mut(&mut fabric)) {
        *rows = record.rows(name)?.into();
    }
    let curves = &mut fabric.curves;
    (curves.losses, curves.shear_friction) =
        (*record.rows("losses")?.first()?, record.number("shear_friction")?);
    (curves.jamming, curves.is_jamming_assumed) =
        (record.number("jamming"), record.integer("is_jamming_assumed")? != 0);
    Some(fabric)
}
