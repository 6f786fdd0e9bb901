//! Hangs a sheet by its corners through the library, and writes the results to `out/drape`.

use selvedge::{Cloth, Fabric, Model, Pin, Scene, Selection, Settings, Shape};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mesh = Shape::cells([1.0, 1.0], [30, 30]).mesh()?;
    let sailcloth = Fabric::woven(0.22, 3e-4, [2e4, 2e4], 500.0, [2e-4, 2e-4]).coupling(2e3);
    let corners = Selection::Vertices(vec![0, 30, 930, 960]);
    let cloth = Cloth::new("sheet", mesh, sailcloth).pin(Pin::new(corners));
    let scene = Scene::new(Model::new([cloth], Model::GRAVITY)?, Settings::equilibrium())?;

    let simulation =
        scene.run("out/drape", |iteration| println!("residual {:.1e}", iteration.relative_residual))?;
    for cloth in simulation.state().cloths() {
        let sag = cloth.positions().iter().map(|at| -at.y).fold(0.0, f64::max);
        println!(
            "the {} sags {:.1} mm, and its pins carry {:.4} N",
            cloth.name(),
            1e3 * sag,
            cloth.reaction().y
        );
    }
    Ok(())
}
