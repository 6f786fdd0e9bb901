//! The fit sheet: a garment's measures, where it is tight and where it gapes, and whether it can be worn.

use std::collections::BTreeMap;

use super::girths::Girth;
use super::outline::{Hemline, SideSeam};
use super::worn::Worn;
use crate::document::rounded;
use crate::numerics::math::Vec3;
use crate::numerics::sorting::Sorting;
use crate::results::ClothState;
use crate::results::fields::colouring::larger_extension;
use crate::state::State;

/// Cloth is tight from this tension along a yarn (N/m). It is the 20 gf/cm at which FAST measures extension.
const TIGHT: f64 = 19.6;
/// Cloth is overstretched from this tension along a yarn (N/m). It is the 100 gf/cm that FAST takes as the greatest load of wear.
const OVERSTRETCHED: f64 = 98.1;
/// The body is rigid, and flesh would give way by about this share of a girth. So cloth that is stretched by less is not overstretched.
const GIVE: f64 = 0.05;
/// A garment is overstretched if so much of it is, about a palm (m²).
const PALM: f64 = 0.01;
/// More pressure than this on the waist is felt as severe (Pa; Makabe, Momota, Mitsuno and Ueda, 1993).
const SEVERE: f64 = 2460.0;
/// An opening gapes where it stands this far off the body (m).
const GAPE: f64 = 0.025;
/// Peaks that are nearer than this, as on the two sides of a seam, are one (m).
const APART: f64 = 0.03;

/// The place in a panel where something is greatest.
pub struct Place {
    pub panel: String,
    pub at: Vec3,
    pub value: f64,
}

pub struct FitSheet {
    /// At the bust, the waist and the hip.
    pub girths: [Option<Girth>; 3],
    pub hem: Option<Hemline>,
    pub side_seams: Vec<SideSeam>,
    /// With their tensions (N/m), the greatest first.
    pub tight: Vec<Place>,
    /// With their distances from the body (m), the greatest first.
    pub gapes: Vec<Place>,
    /// Why it cannot be worn, if it cannot.
    pub fault: Option<String>,
    /// Whether its waist cannot be stretched over the hip or the bust, and no seam has a zip or buttons.
    pub needs_opening: bool,
    /// Whether it is on a body at all.
    pub is_worn: bool,
    pub seams: Vec<[Vec3; 2]>,
}

impl ClothState<'_> {
    pub(crate) fn fit_sheet(&self) -> FitSheet {
        let worn = Worn::of(*self);
        let (girths, tensions) = (worn.girths(), worn.tensions());
        let is_worn = worn.figure.is_some() || girths.iter().any(Option::is_some);
        let triangles = self.piece.surface.triangles.iter().enumerate();
        let tight = triangles
            .flat_map(|(triangle, corners)| corners.map(|vertex| (triangle, vertex, tensions[vertex])));
        let (world, placements) = (&self.state.model.0.contact.world, &self.state.contact.obstacles);
        // A slit in a hem is meant to be open.
        let is_hem = |rim: &[&_]| 2 * rim.iter().filter(|edge| worn.faces_down(edge)).count() > rim.len();
        let openings = worn.rims().into_iter().filter(|rim| is_worn && !is_hem(rim)).flatten();
        let gaps = openings.map(|edge| {
            (edge.first.triangle, edge.ends[0], world.distance(placements, worn.points[edge.ends[0]]))
        });
        let seams = self.piece.surface.edges.iter().filter(|edge| self.piece.is_seam(edge));
        FitSheet {
            hem: worn.hem(),
            side_seams: worn.side_seams(),
            tight: worn.peaks(tight, TIGHT),
            gapes: worn.peaks(gaps, GAPE),
            fault: is_worn.then(|| worn.fault(&tensions)).flatten(),
            needs_opening: worn.needs_opening(&girths),
            seams: seams.map(|edge| edge.ends.map(|end| worn.points[end])).collect(),
            is_worn,
            girths,
        }
    }
}

impl State {
    /// One for each garment that is too tight for its figure.
    pub(crate) fn fit_warnings(&self) -> impl Iterator<Item = String> {
        self.cloths().filter(|cloth| cloth.wearer().is_some() && cloth.is_sheet()).filter_map(|cloth| {
            let worn = Worn::of(cloth);
            Some(format!("cloth {:?} is too tight to wear: {}", cloth.name(), worn.fault(&worn.tensions())?))
        })
    }
}

impl Worn<'_> {
    /// The greater of the yarns' tensions, at each vertex.
    fn tensions(&self) -> Vec<f64> {
        self.cloth.stresses().iter().map(|stress| stress.x.max(stress.y)).collect()
    }

    /// Each panel's greatest of some values, each at a triangle's vertex, if that is above the `least`.
    fn peaks(&self, values: impl Iterator<Item = (usize, usize, f64)>, least: f64) -> Vec<Place> {
        let mut peaks = BTreeMap::new();
        for (triangle, vertex, value) in values.filter(|entry| entry.2 > least) {
            let peak = peaks.entry(self.name(triangle)).or_insert((vertex, value));
            *peak = if value > peak.1 { (vertex, value) } else { *peak };
        }
        let places = peaks.into_iter().map(|(panel, (vertex, value))| Place {
            panel: panel.into(),
            at: self.points[vertex],
            value,
        });
        let mut places = Vec::from_iter(places);
        places.order_by(|a, b| b.value.total_cmp(&a.value));
        let mut apart = Vec::<Place>::new();
        for place in places {
            if apart.iter().all(|greater| (greater.at - place.at).norm() > APART) {
                apart.push(place);
            }
        }
        apart
    }

    fn fault(&self, tensions: &[f64]) -> Option<String> {
        // For each panel: its area, the part of that which is overstretched, and the body's force on it.
        let (pressures, mut panels) = (self.cloth.body_pressures(), BTreeMap::<_, Vec3>::new());
        let strains = self.cloth.yarn_strains();
        let is_over =
            |vertex: usize| tensions[vertex] > OVERSTRETCHED && larger_extension(&strains[vertex]) > GIVE;
        for (triangle, corners) in self.piece.surface.triangles.iter().enumerate() {
            let of_corner = |&vertex: &usize| Vec3::new(1.0, f64::from(is_over(vertex)), pressures[vertex]);
            *panels.entry(self.name(triangle)).or_default() +=
                corners.iter().map(of_corner).sum::<Vec3>() * self.piece.area(&[triangle]);
        }
        let worst = |by: fn(&Vec3) -> f64| {
            panels.iter().map(|(name, sums)| (*name, by(sums))).max_by(|a, b| a.1.total_cmp(&b.1))
        };
        let (stretched, pressing) = (worst(|sums| sums.y)?, worst(|sums| sums.z / sums.x)?);
        let area: f64 = panels.values().map(|sums| sums.y).sum();
        let overstretched = || {
            format!(
                "{} cm² of it bear over {:.0} N/m, most of them in {:?}",
                rounded(1e4 * area, 2),
                OVERSTRETCHED,
                stretched.0
            )
        };
        let presses =
            || format!("{:?} presses on the body with {} kPa", pressing.0, rounded(1e-3 * pressing.1, 2));
        (area > PALM).then(overstretched).or_else(|| (pressing.1 > SEVERE).then(presses))
    }

    fn needs_opening(&self, girths: &[Option<Girth>; 3]) -> bool {
        let seams = &self.cloth.state.model.0.setup.cloths[self.piece.index].seams;
        let (Some(figure), Some(waist)) = (self.figure, &girths[1]) else { return false };
        let softest =
            self.piece.fabrics.iter().flat_map(|fabric| fabric.stretch).fold(f64::INFINITY, f64::min);
        let stretched = waist.garment * (1.0 + OVERSTRETCHED / softest);
        let can_open = !waist.is_closed || seams.iter().any(|seam| seam.zip || seam.buttons.is_some());
        !can_open && stretched < figure.girths[0].min(figure.girths[2])
    }
}
