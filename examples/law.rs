//! A material law from outside the crate: a weave whose yarns rub as it shears.
//!
//! A bias-cut strip is pulled and let go. It stays longer than it was, and the ledger has what was lost.

use selvedge::{
    Cloth, Description, Fabric, Force, Integrator, Law, Membrane, Pin, Probe, Response, RunOptions,
    Selection, Settings, Shape, Vector3,
};

/// Linear yarns. In shear, a spring acts beside a second one that is in series with a slider.
#[derive(Clone, Copy, Debug)]
pub struct ShearFriction {
    /// Along each yarn (N/m).
    pub stretch: f64,
    /// The first spring's stiffness, and the second's (N/m).
    pub shear: [f64; 2],
    /// The force per width at which the slider slips (N/m).
    pub friction: f64,
}

impl ShearFriction {
    /// The part of the shear that the second spring takes, given how far the slider had slipped.
    fn held(&self, shear: f64, slipped: f64) -> f64 {
        let most = self.friction / self.shear[1];
        (shear - slipped).clamp(-most, most)
    }
}

impl Law for ShearFriction {
    fn respond(&self, [warp, weft, shear]: [f64; 3], history: &[f64]) -> Response {
        let (stretch, [elastic, holding]) = (self.stretch, self.shear);
        let held = self.held(shear, history[0]);
        let slip = shear - history[0] - held;
        let stored =
            (stretch * (warp * warp + weft * weft) + elastic * shear * shear + holding * held * held) / 2.0;
        let tangent = elastic + if slip == 0.0 { holding } else { 0.0 };
        Response::new(
            stored + self.friction * slip.abs(),
            [stretch * warp, stretch * weft, elastic * shear + holding * held],
            [[stretch, 0.0, 0.0], [0.0, stretch, 0.0], [0.0, 0.0, tangent]],
        )
    }

    fn history_size(&self) -> usize {
        1
    }

    fn update(&self, [_, _, shear]: [f64; 3], history: &mut [f64]) {
        history[0] = shear - self.held(shear, history[0]);
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let law = ShearFriction { stretch: 5e3, shear: [40.0, 400.0], friction: 2.0 };
    let fabric = Fabric::woven(0.15, 3e-4, [law.stretch; 2], law.shear[0], [6e-6; 2]).membrane_law(law);
    let end = |x| Selection::Line(Vector3::new(x, 0.0, 0.0), Vector3::new(x, 0.0, 0.05));
    let between_plates = Pin::new(Selection::Sphere(Vector3::zeros(), 1.0)).axes([false, true, false]);
    let pull = [(0.0, 0.0), (1.0, 25.0), (2.0, 0.0)].map(|(time, force)| (time, Vector3::x() * force));
    let strip = Cloth::new("strip", Shape::rectangle([0.2, 0.05], 0.01).mesh()?, fabric)
        .warp(Vector3::new(1.0, 0.0, 1.0))
        .membrane(Membrane::ConstantStrain)
        .pin(between_plates)
        .pin(Pin::new(end(0.0)))
        .line_load(Force::keyframed(end(0.2), pull.into()));
    let scene =
        Description::new("bias strip", Settings::dynamic(0.05, 2.5).integrator(Integrator::BackwardEuler))
            .gravity([0.0; 3])
            .cloth(strip)
            .probe(Probe::point("end", [0.2, 0.0, 0.025]))
            .build()?;

    let solution = scene.solve(&RunOptions::default(), |_| ());
    if let Some(error) = solution.failure() {
        return Err(error.to_string().into());
    }
    let lengths = solution.probe("end_x").ok_or("the probe has no x")?;
    println!("pulled, it is {:.1} mm long", 1e3 * lengths.iter().copied().fold(0.0, f64::max));
    println!("let go, it is {:.1} mm long, and it was 200 mm", 1e3 * lengths[lengths.len() - 1]);
    let lost = solution.state().energies().entry("law_loss").ok_or("the law has no history")?;
    println!("its yarns have rubbed away {:.2} mJ", 1e3 * lost);
    Ok(())
}
