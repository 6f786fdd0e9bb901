//! The sections on lifting surfaces, wrinkling membranes and members.

use std::f64::consts::TAU;

use selvedge::{RunOptions, Scene};

use crate::cases::rigging::{self, BALLOON, ELASTICA};
use crate::cases::sails::{self, AEROSANDBOX, ARCH_TENSION, WARREN};
use crate::cases::{Solved, Triangles, example};
use crate::page::Section;

fn compared(rows: Vec<(String, f64, f64)>) -> Section {
    let row = |(name, found, known): (String, f64, f64)| {
        vec![
            name,
            format!("{found:.4}"),
            format!("{known:.4}"),
            format!("{:+.2} %", 100.0 * (found / known - 1.0)),
        ]
    };
    Section::new(&["quantity", "selvedge", "known", "difference"], rows.into_iter().map(row), Vec::new())
}

fn named(case: &str, names: &[&str], found: &[f64], known: &[f64]) -> Vec<(String, f64, f64)> {
    names
        .iter()
        .zip(found)
        .zip(known)
        .map(|((name, &found), &known)| (format!("{case}: {name}"), found, known))
        .collect()
}

pub fn lift() -> Solved<Section> {
    let rows = [
        named("Warren-12", &["slope of lift", "slope of moment"], &sails::warren()?, &WARREN),
        named(
            "plate of 1,000 chords",
            &["slope of lift", "centre of effort"],
            &sails::long_plate(1e3)?,
            &[TAU, 0.25],
        ),
        named("elliptic wing", &["induced drag over Prandtl's"], &[sails::elliptic_drag()?], &[1.0]),
        named("long sail", &["tension over ½ρU²c"], &[sails::arch_tension()?], &[ARCH_TENSION]),
        named("rigid sail", &["lift (m²)", "drag (m²)", "moment (m³)"], &sails::rigid_sail()?, &AEROSANDBOX),
    ];
    Ok(compared(rows.concat()))
}

pub fn membranes() -> Solved<Section> {
    let mut rows = Vec::new();
    for (kind, triangles, edge, cells) in
        [("flat", Triangles::Default, 0.06, 24), ("cubic", Triangles::Cubic, 0.15, 8)]
    {
        let [tension, _, angle] = rigging::sheared_sheet(triangles)?;
        rows.extend(named(
            &format!("balloon, {kind}"),
            &["radius", "thickness"],
            &rigging::balloon(edge, triangles)?,
            &BALLOON,
        ));
        rows.extend(named(
            &format!("sheared sheet, {kind}"),
            &["tension over Etγ/2", "angle (°)"],
            &[tension, angle],
            &[1.0, 45.0],
        ));
        rows.extend(named(
            &format!("batten, {kind}"),
            &["tip back", "tip across"],
            &rigging::elastica(cells, triangles)?,
            &ELASTICA,
        ));
    }
    Ok(compared(rows))
}

pub fn canopy() -> Solved<Section> {
    let meshes = [
        ("as given", 0, Triangles::Default),
        ("refined once", 1, Triangles::Default),
        ("refined twice", 2, Triangles::Default),
        ("cubic", 0, Triangles::Cubic),
    ];
    let row = |(name, refine, triangles): (&str, usize, Triangles)| {
        let mut cells = vec![name.to_owned()];
        for is_sliding in [false, true] {
            let errors = rigging::canopy_errors(
                rigging::canopy(|cable| cable.sliding(is_sliding))?.refine(refine),
                triangles,
            )?;
            cells.extend(errors.map(|error| format!("{:.2} %", 100.0 * error)));
        }
        Ok(cells)
    };
    let rows = meshes.into_iter().map(row).collect::<Solved<Vec<_>>>()?;
    Ok(Section::new(
        &["mesh", "fixed: stress", "fixed: cable", "sliding: stress", "sliding: cable"],
        rows,
        Vec::new(),
    ))
}

/// Each bundled rig with the defaults, and again with a finer lattice and a finer mesh.
pub fn rigs() -> Solved<Section> {
    let mut rows = Vec::new();
    for name in ["sail", "sloop"] {
        for (settings, overrides) in [
            ("default", &[][..]),
            ("finer", &["wind.cells=[20,36]", "solve.shape_error=0.3mm", "solve.max_unknowns=40000"]),
        ] {
            let scene = Scene::load(example(name), overrides)?;
            let solution = scene.solve(&RunOptions::default(), |_| ());
            solution.failure().map_or(Ok(()), |error| Err(error.to_string()))?;
            let (state, error) =
                (solution.state(), solution.air_force_error().ok_or("there is no estimate")?);
            let air = state.aerodynamics().ok_or("there is no wind")?;
            let weight = state.cloths().map(|cloth| cloth.mass()).sum::<f64>() * selvedge::Model::GRAVITY;
            rows.push(vec![
                format!("`{name}`, {settings}"),
                state.unknowns().to_string(),
                solution.trace().len().to_string(),
                format!("{:.1} ± {error:.1}", air.side_force),
                format!("{:.1}", air.drive),
                format!("{:.0e}", (air.force + weight + state.reaction()).norm() / air.force.norm()),
                format!("{:.1}", solution.duration().as_secs_f64()),
            ]);
        }
    }
    Ok(Section::new(
        &["scene", "unknowns", "iterations", "side force (N)", "drive (N)", "imbalance", "seconds"],
        rows,
        Vec::new(),
    ))
}
