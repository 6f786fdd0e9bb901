//! What reports and their tables say.

use approx::assert_relative_eq;

use crate::common::*;
use crate::workspace::Workspace;

/// The numbers under a `heading`, in the rows that start with `first`.
fn column(table: &str, first: &str, heading: &str) -> Vec<f64> {
    let index = table.lines().next().unwrap().split(',').position(|own| own == heading).unwrap();
    let rows = table.lines().filter(|row| row.starts_with(first));
    rows.map(|row| row.split(',').nth(index).unwrap().parse().unwrap()).collect()
}

fn run(command: &str, scene: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("scene.toml", scene);
    workspace.selvedge(&format!("{command} scene.toml --out out"), 0);
    workspace
}

#[test]
fn a_probe_follows_the_hem_of_a_sheet_and_of_a_skirt() {
    let probes = "probe = [{ side = 'hem', axes = 'xy' }, { name = 'rim', side = 'hem', read = 'length' },
        { name = 'top', side = 'outline', read = 'highest', axes = 'y' }]\n";
    let read = |mesh: &str, probes: &str| {
        let pin = "pin = [{ box = [[-9, -9, -9], [9, 9, 9]], move = [1, 2, 0] }]";
        let scene = scene_with(
            &format!("{probes}[[cloth]]\nmesh = {mesh}\nfabric = 'shirting'\nwarp = [0, 1, 0]\n{pin}"),
            &[],
        )?;
        let quantities = scene.quantities(scene.simulation().run().unwrap());
        Ok::<_, selvedge::InputError>(Vec::from_iter(quantities.into_iter().map(|own| own.1)))
    };
    let sheet = "{ rectangle = [2, 1], cells = [3, 2], axes = [[1, 0, 0], [0, 1, 0]] }";
    assert_relative_eq!(read(sheet, probes).unwrap()[..], [2.0, 2.0, 2.0, 3.0][..], epsilon = 1e-9);
    let holed = "{ polygon = [[0, 0], [2, 0.2], [2, 1], [0, 1]], edge = 0.2, axes = [[1, 0, 0], [0, 1, 0]], hole = [{ circle = { center = [0.5, 0.2], radius = 0.1 } }] }";
    assert_relative_eq!(
        read(holed, probes).unwrap()[..],
        [2.0, 2.1, 2_f64.hypot(0.2), 3.0][..],
        epsilon = 1e-9
    );
    let skirt = read("{ revolve = [[0.5, 0], [0.2, 1]], edge = 0.1 }", probes).unwrap();
    assert_relative_eq!(skirt[..], [1.0, 2.0, std::f64::consts::PI, 3.0][..], max_relative = 3e-3);
    let refusal = read(sheet, "probe = [{ side = 'cuff' }]\n").unwrap_err().to_string();
    assert!(refusal.contains("probe.side") && refusal.contains("hem"), "{refusal}");
}

#[test]
fn a_report_has_its_title_and_the_spring_that_bears_most() {
    let spring = |stiffness: usize| {
        format!("{{ vertices = [1], anchor = [2, 0, 0], length = 0.5, stiffness = {stiffness} }}")
    };
    let springs = Vec::from_iter((1..=20).map(spring)).join(", ");
    let workspace = run(
        "run",
        &format!(
            "title = 'Rig <i>7</i>'\ngravity = [0, 0, 0]\nsolve.load_steps = 2\n[[cloth]]\nfabric = 'shirting'
            mesh = {{ rectangle = [1, 1], cells = [1, 1] }}\nspring = [{springs}]
            pin = [{{ name = 'frame', box = [[0, 0, 0], [1, 1, 1]], move = [-0.5, 0, 0] }}]"
        ),
    );
    let (report, forces) = (workspace.read("out/report.html"), workspace.read("out/forces.svg"));
    assert!(report.contains("Rig &lt;i&gt;7") && !report.contains("<i>7"));
    // Each spring is stretched by 1 m, and 1 + 2 + … + 20 = 210.
    assert!(report.contains("Force of frame") && report.contains(">210 N<"));
    assert!(
        forces.contains("spring19") && !forces.contains("spring0") && forces.contains("of 20"),
        "{forces}"
    );
}

#[test]
fn an_energy_study_finds_what_each_integrator_takes_from_a_fall() {
    let scene = "solve = { mode = 'dynamic', dt = 0.1, duration = 1 }\n[[cloth]]\nfabric = 'shirting'
        mesh = { rectangle = [1, 1], cells = [1, 1] }";
    let workspace = run("study energy", scene);
    let (ledger, curves) = (workspace.read("out/ledger.csv"), workspace.read("out/energy.csv"));
    // Backward Euler loses m (g h)²/2 in each step, and Newmark's rule is exact.
    let (lost, kinetic) = (10.0 * 0.135 * 0.981_f64.powi(2) / 2.0, 0.135 * 9.81_f64.powi(2) / 2.0);
    assert_relative_eq!(
        column(&ledger, "backward-euler,numerical_loss", "joules")[0],
        lost,
        max_relative = 1e-5
    );
    assert_relative_eq!(column(&curves, "backward-euler", "total_change")[10], -lost, max_relative = 1e-5);
    assert_relative_eq!(column(&curves, "newmark", "kinetic")[10], kinetic, max_relative = 1e-5);
    assert!(column(&ledger, "newmark,numerical_loss", "joules")[0].abs() < 1e-6);
    assert!(Workspace::new().refusal("study energy scene.toml --out out").contains("static"));
}

#[test]
fn a_studys_table_has_its_levels_in_real_units() {
    let scene = "probe = [{ name = 'tip', point = [0, -1, 0], axes = 'y' }]\n[[cloth]]\nfabric = 'shirting'
        mesh = { rectangle = [1, 1], cells = [2, 2], axes = [[1, 0, 0], [0, -1, 0]] }
        pin = [{ line = [[0, 0, 0], [1, 0, 0]] }]";
    let table = run("study mesh", scene).read("out/levels.csv");
    // A grid has two sides for each diagonal.
    for (edge, cell) in column(&table, "tip", "edge").into_iter().zip([0.5, 0.25, 0.125]) {
        assert_relative_eq!(edge, cell * (2.0 + 2_f64.sqrt()) / 3.0, max_relative = 0.1);
    }
    assert_eq!(column(&table, "tip", "level"), [0.0, 1.0, 2.0]);
}

#[test]
fn a_saved_state_starts_with_its_velocities_and_without_its_broken_springs() {
    let scene =
        "gravity = [0, 0, 0]\nsolve = { integrator = 'backward-euler', dt = 0.5, duration = 1 }\nprobe = [{ vertex = 3 }]
        [[cloth]]\nmesh = { rectangle = [1, 1], cells = [1, 1] }\nlattice = { mass = 1, structural = 100 }
        start_velocities = [[0, 0, 0], [0, 0, 0], [0, 0, 0], [2, 0, 0]]\nbroken = [0, 1, 2, 3]";
    assert_relative_eq!(
        run("run", scene).summary()["probes"]["vertex_x"].as_f64().unwrap(),
        3.0,
        max_relative = 1e-9
    );
    for (from, to) in [("[0, 1, 2, 3]", "[4]"), ("[0, 0, 0], [2, 0, 0]", "[2, 0, 0]")] {
        assert!(scene_with(&scene.replace(from, to), &[]).is_err(), "{to}");
    }
}
